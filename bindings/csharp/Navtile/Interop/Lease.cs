using System;

namespace Navtile
{
    /// <summary>Keeps a handle alive while a struct holds its pointer, which the runtime cannot see.</summary>
    internal readonly struct Lease : IDisposable
    {
        private readonly Handle? handle;

        public Lease(Handle? handle)
        {
            bool isHeld = false;
            handle?.DangerousAddRef(ref isHeld);
            this.handle = handle;
        }

        public IntPtr Pointer => handle?.DangerousGetHandle() ?? IntPtr.Zero;

        public void Dispose() => handle?.DangerousRelease();
    }
}
