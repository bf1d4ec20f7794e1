using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Navtile
{
    /// <summary>Holds any number of arrays and handles in place for one call.</summary>
    internal sealed unsafe class Pins : IDisposable
    {
        private readonly List<GCHandle> arrays = new();
        private readonly List<Lease> leases = new();

        public T* Pin<T>(T[]? array) where T : unmanaged
        {
            if (array == null)
            {
                return null;
            }
            var pin = GCHandle.Alloc(array, GCHandleType.Pinned);
            arrays.Add(pin);
            return (T*)pin.AddrOfPinnedObject();
        }

        public T* Pin<T>(T[]? array, out nuint count) where T : unmanaged
        {
            count = (nuint)(array?.Length ?? 0);
            return Pin(array);
        }

        public byte* Pin(string text, string name) => Pin(Native.Utf8(text, name));

        public byte** Pin(string[]? texts, string name, out nuint count) =>
            (byte**)Pin(texts?.Select(text => (IntPtr)Pin(text, name)).ToArray(), out count);

        public IntPtr Hold(Handle handle)
        {
            var lease = new Lease(handle);
            leases.Add(lease);
            return lease.Pointer;
        }

        public void Dispose()
        {
            arrays.ForEach(pin => pin.Free());
            leases.ForEach(lease => lease.Dispose());
        }
    }
}
