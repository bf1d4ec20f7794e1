using System;
using System.Runtime.InteropServices;

namespace Navtile
{
    /// <summary>
    /// An object of the native library. Dispose of it, in any order: otherwise its memory is freed only
    /// when it is finalised. A call with a disposed handle throws.
    /// </summary>
    public abstract class Handle : SafeHandle
    {
        private protected Handle(IntPtr made) : base(IntPtr.Zero, ownsHandle: true) => SetHandle(made);

        /// <inheritdoc/>
        public sealed override bool IsInvalid => handle == IntPtr.Zero;

        /// <inheritdoc/>
        protected sealed override bool ReleaseHandle()
        {
            Destroy();
            return true;
        }

        private protected abstract void Destroy();
    }
}
