using System;
using System.Linq;

namespace Navtile
{
    /// <summary>A C call that copies a list into an array. The state spares it a closure.</summary>
    internal unsafe delegate Status Lister<TState, T>(TState state, T* items, nuint capacity, nuint* count)
        where T : unmanaged;

    /// <summary>A C call that copies a list into an array.</summary>
    internal unsafe delegate Status Lister<T>(T* items, nuint capacity, nuint* count) where T : unmanaged;

    /// <summary>
    /// The managed memory behind the spans that one method returns. A span into native memory could
    /// outlive it, and nothing would tell.
    /// </summary>
    internal sealed unsafe class ReusedArray<T> where T : unmanaged
    {
        private T[] items = Array.Empty<T>();
        private long copiedVersion = -1;

        public Span<T> Take(int count)
        {
            if (count > items.Length)
            {
                items = new T[Math.Max(count, Math.Max(16, 2 * items.Length))];
            }
            return new Span<T>(items, 0, count);
        }

        /// <summary>Copies a list that <paramref name="owner"/> has just lent.</summary>
        public ReadOnlySpan<T> Copy(T* source, nuint count, Handle owner)
        {
            var copy = Take(checked((int)count));
            new ReadOnlySpan<T>(source, copy.Length).CopyTo(copy);
            GC.KeepAlive(owner);
            return copy;
        }

        /// <summary>Copies a list of a result when it is first read, so an unread one costs nothing.</summary>
        public ReadOnlySpan<T> CopyOnce(T* source, nuint count, Loan loan)
        {
            var owner = loan.Owner;
            if (copiedVersion != owner.Version)
            {
                Copy(source, count, owner);
                copiedVersion = owner.Version;
            }
            return new ReadOnlySpan<T>(items, 0, (int)count);
        }

        public ReadOnlySpan<T> Fill<TState>(TState state, Lister<TState, T> list)
        {
            // With a capacity of 0, C would only count.
            for (nuint count = 1; ;)
            {
                Take(checked((int)count));
                fixed (T* start = items)
                {
                    var status = list(state, start, (nuint)items.Length, &count);
                    if (status != Status.BufferTooSmall)
                    {
                        Native.Check(status);
                        return new ReadOnlySpan<T>(items, 0, (int)count);
                    }
                }
            }
        }
    }

    /// <summary>Lists in new arrays, for the handles that several threads may read at once.</summary>
    internal static unsafe class Lists
    {
        public static T[] ToArray<T>(Lister<T> list) where T : unmanaged =>
            new ReusedArray<T>().Fill(list, static (call, items, capacity, count) => call(items, capacity, count)).ToArray();

        public static string[] Lines(Lister<byte> list)
        {
            fixed (byte* text = ToArray(list))
            {
                return Native.Text(text).Split('\n', StringSplitOptions.RemoveEmptyEntries);
            }
        }
    }
}
