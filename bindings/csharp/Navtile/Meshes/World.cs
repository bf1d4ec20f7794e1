using System;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>An open world file, for one size of agent or several. It reads tiles only when asked.</summary>
    public sealed unsafe class World : Handle
    {
        private World(IntPtr made) : base(made) { }

        /// <summary>Opens a world file.</summary>
        public static World Open(string path)
        {
            IntPtr made;
            return new World(Made(nt_world_open(Utf8(path, nameof(path)), &made), &made));
        }

        /// <summary>Opens a copy of a world file that is in memory.</summary>
        public static World FromBytes(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* pinned = bytes)
            {
                IntPtr made;
                return new World(Made(nt_world_from_bytes(pinned, (nuint)bytes.Length, &made), &made));
            }
        }

        /// <summary>Puts re-baked tiles into a world file, in one atomic step.</summary>
        public static void ReplaceTiles(string path, Tiles tiles) => Check(nt_world_replace_tiles(Utf8(path, nameof(path)), tiles));

        /// <summary>Verifies every byte. It takes about as long as writing the file did.</summary>
        public void Verify() => Check(nt_world_check(this));

        /// <summary>Lists the tiles that have floor for one size, in ascending order.</summary>
        public TileCoord[] Tiles(int size = 0) =>
            Lists.ToArray<TileCoord>((items, capacity, count) => nt_world_tiles(this, Size(size, nameof(size)), items, capacity, count));

        /// <summary>Reads one tile of every size that has floor there, for <see cref="NavMesh.InsertTiles"/>.</summary>
        public Tiles ReadTile(TileCoord tile)
        {
            IntPtr made;
            return new Tiles(Made(nt_world_read_tile(this, tile, &made), &made));
        }

        private protected override void Destroy() => nt_world_destroy(handle);
    }
}
