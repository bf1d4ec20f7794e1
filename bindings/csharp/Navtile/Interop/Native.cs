using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Navtile
{
    // The conversions that every call shares. The other part of this class is generated.
    internal static unsafe partial class Native
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static void Check(Status status)
        {
            if (status != Status.Ok)
            {
                Throw(status);
            }
        }

        /// <summary>Checks a call to which finding nothing is an everyday answer.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static bool Found(Status status)
        {
            if (status == Status.NotFound)
            {
                return false;
            }
            Check(status);
            return true;
        }

        /// <summary>Checks a call that wrote a new handle to <paramref name="made"/>.</summary>
        internal static IntPtr Made(Status status, IntPtr* made)
        {
            Check(status);
            return *made;
        }

        private static void Throw(Status status) => throw new NavtileException(status, Text(nt_last_error()));

        /// <summary>Converts a count or an index, which would be vast in C if it were negative.</summary>
        internal static nuint Size(long value, string name) =>
            value >= 0 ? checked((nuint)value) : throw new ArgumentOutOfRangeException(name, value, "It is negative.");

        internal static string Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        /// <summary>Encodes a string for C, where a zero within it would cut it short.</summary>
        internal static byte[] Utf8(string text, string name)
        {
            if ((text ?? throw new ArgumentNullException(name)).Contains('\0'))
            {
                throw new ArgumentException("The string holds a zero character.", name);
            }
            return Encoding.UTF8.GetBytes(text + '\0');
        }
    }
}
