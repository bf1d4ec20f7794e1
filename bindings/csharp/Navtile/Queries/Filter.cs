using System;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>
    /// Where an agent may walk, what that costs, and which keys it holds. Whatever is given a filter
    /// takes a copy.
    /// </summary>
    public sealed unsafe class Filter : Handle
    {
        /// <summary>Passes as a null pointer, where the runtime would refuse a null handle.</summary>
        internal static readonly Filter None = new(IntPtr.Zero);

        /// <summary>Makes a filter that allows every area at a cost of 1, and holds no key.</summary>
        public Filter() : base(Create()) { }

        private Filter(IntPtr made) : base(made) { }

        /// <summary>Allows an area, or makes it a wall.</summary>
        public void SetAllowed(byte area, bool isAllowed) => Check(nt_filter_set_allowed(this, area, isAllowed));

        /// <summary>Sets what a unit of length costs in an area, from 0 to 1e12.</summary>
        public void SetCost(byte area, double cost) => Check(nt_filter_set_cost(this, area, cost));

        /// <summary>Gives or takes a key to locked doors and links.</summary>
        public void SetKey(byte key, bool isHeld) => Check(nt_filter_set_key(this, key, isHeld));

        private static IntPtr Create()
        {
            IntPtr made;
            return Made(nt_filter_create(&made), &made);
        }

        private protected override void Destroy() => nt_filter_destroy(handle);
    }
}
