using static Navtile.Native;

namespace Navtile
{
    public partial struct Link
    {
        /// <summary>Makes a one-way link that costs its length.</summary>
        public Link(Vec3 from, Vec3 to) => this = nt_link(from, to);

        /// <summary>Lists lines to draw: an arch, with an arrowhead at each end that it leads to.</summary>
        public readonly unsafe DebugLine[] DebugLines()
        {
            var link = this;
            return Lists.ToArray<DebugLine>((items, capacity, count) =>
            {
                var onStack = link;
                return nt_debug_link(&onStack, items, capacity, count);
            });
        }
    }
}
