using System;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>Loads and unloads the tiles of a world, for all its sizes.</summary>
    public sealed unsafe class Streamer : Handle
    {
        private readonly ReusedArray<TileCoord> loaded = new();
        private readonly ReusedArray<TileCoord> unloaded = new();

        /// <summary>Starts a streamer, for a mesh from <see cref="NavMesh.ForWorld"/>.</summary>
        public Streamer(World world, StreamOptions? options = null) : base(Create(world, (options ?? new StreamOptions()).Raw)) { }

        /// <summary>Does one frame's work, and never waits for a thread.</summary>
        public StreamReport Update(NavMesh mesh, ReadOnlySpan<Interest> interests)
        {
            fixed (Interest* pinned = interests)
            {
                NtStreamReport raw;
                Check(nt_streamer_update(this, mesh, pinned, (nuint)interests.Length, &raw));
                return Report(&raw);
            }
        }

        /// <summary>As <see cref="Update"/>, but it goes on until every wanted tile that fits has come or failed.</summary>
        public StreamReport Settle(NavMesh mesh, ReadOnlySpan<Interest> interests)
        {
            fixed (Interest* pinned = interests)
            {
                NtStreamReport raw;
                Check(nt_streamer_settle(this, mesh, pinned, (nuint)interests.Length, &raw));
                return Report(&raw);
            }
        }

        /// <summary>Loads a tile ahead of all others, and keeps it until it is unpinned as many times.</summary>
        public void Pin(TileCoord tile) => Check(nt_streamer_pin(this, tile));

        /// <summary>Undoes one pin, if there is one.</summary>
        public void Unpin(TileCoord tile) => Check(nt_streamer_unpin(this, tile));

        /// <summary>Wants these tiles too, after those round the interests. They replace the previous list.</summary>
        public void Prefetch(ReadOnlySpan<TileCoord> tiles)
        {
            fixed (TileCoord* pinned = tiles)
            {
                Check(nt_streamer_prefetch(this, pinned, (nuint)tiles.Length));
            }
        }

        /// <summary>Has the next update read a tile again: after a failure, or <see cref="World.ReplaceTiles"/>.</summary>
        public void Reload(TileCoord tile) => Check(nt_streamer_reload(this, tile));

        private StreamReport Report(NtStreamReport* raw)
        {
            var failed = raw->failed_count == 0 ? Array.Empty<LoadFailure>() : new LoadFailure[raw->failed_count];
            for (int i = 0; i < failed.Length; i++)
            {
                failed[i] = new LoadFailure(raw->failed[i]);
            }
            return new StreamReport
            {
                Loaded = loaded.Copy(raw->loaded, raw->loaded_count, this),
                Unloaded = unloaded.Copy(raw->unloaded, raw->unloaded_count, this),
                Failed = failed,
                Pending = (int)raw->pending,
                Memory = (long)raw->memory,
                IsFull = raw->is_full != 0,
            };
        }

        private static IntPtr Create(World world, NtStreamOptions options)
        {
            IntPtr made;
            return Made(nt_streamer_create(world, &options, &made), &made);
        }

        private protected override void Destroy() => nt_streamer_destroy(handle);
    }
}
