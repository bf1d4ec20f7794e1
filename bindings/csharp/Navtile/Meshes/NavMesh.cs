using System;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>
    /// A navigation mesh for one size of agent or several, or a snapshot of one. Sizes are numbered
    /// from 0, and an edit is made in all of them or in none.
    /// </summary>
    public sealed unsafe partial class NavMesh : Handle
    {
        internal NavMesh(IntPtr made) : base(made) { }

        /// <summary>Makes a mesh with every tile of a world loaded.</summary>
        public static NavMesh Load(World world)
        {
            IntPtr made;
            return new NavMesh(Made(nt_mesh_load(world, &made), &made));
        }

        /// <summary>Makes a mesh of a world with no tile loaded, for a streamer to fill.</summary>
        public static NavMesh ForWorld(World world)
        {
            IntPtr made;
            return new NavMesh(Made(nt_mesh_for_world(world, &made), &made));
        }

        /// <summary>Makes a mesh that shares all tiles with this one, and is edited on its own.</summary>
        public NavMesh Clone()
        {
            IntPtr made;
            return new NavMesh(Made(nt_mesh_clone(this, &made), &made));
        }

        /// <summary>
        /// Takes the mesh as it is now, for other threads to query while it changes. It copies no tile.
        /// A snapshot serves every call but edits, saves, streaming and routes.
        /// </summary>
        public NavMesh Snapshot()
        {
            IntPtr made;
            return new NavMesh(Made(nt_mesh_snapshot(this, &made), &made));
        }

        /// <summary>Loads tiles in place of any others, and carves the obstacles out of them.</summary>
        public void InsertTiles(Tiles tiles) => Check(nt_mesh_insert_tiles(this, tiles));

        /// <summary>Unloads a tile, and tells whether it was loaded. Its obstacles stay in the mesh.</summary>
        public bool RemoveTile(TileCoord tile) => Found(nt_mesh_remove_tile(this, tile));

        /// <summary>Puts re-baked tiles in place of the world's, as an edit: they outlast unloading, and are saved.</summary>
        public void RebakeTiles(Tiles tiles) => Check(nt_mesh_rebake_tiles(this, tiles));

        /// <summary>Undoes the re-bake of a tile, and tells whether there was one.</summary>
        public bool RevertTile(TileCoord tile) => Found(nt_mesh_revert_tile(this, tile));

        /// <summary>Builds the index of the loaded tiles, which speeds up long paths and changes no answer.</summary>
        public void Survey() => Check(nt_mesh_survey(this));

        /// <summary>Frees the working memory that makes the next edit faster.</summary>
        public void Shrink() => Check(nt_mesh_shrink(this));

        /// <summary>Saves the obstacles, paints, doors, links and re-baked tiles.</summary>
        public byte[] EditsToBytes() =>
            Lists.ToArray<byte>((items, capacity, count) => nt_mesh_edits_to_bytes(this, items, capacity, count));

        /// <summary>Puts saved edits in place of the present ones. Find their ids by their <c>User</c> numbers.</summary>
        public void RestoreEdits(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* pinned = bytes)
            {
                Check(nt_mesh_restore_edits(this, pinned, (nuint)bytes.Length));
            }
        }

        /// <summary>Saves the edits to a file, which replaces any old one in one step.</summary>
        public void SaveEdits(string path) => Check(nt_mesh_save_edits(this, Utf8(path, nameof(path))));

        /// <summary>As <see cref="RestoreEdits"/>, from a file.</summary>
        public void LoadEdits(string path) => Check(nt_mesh_load_edits(this, Utf8(path, nameof(path))));

        private protected override void Destroy() => nt_mesh_destroy(handle);
    }
}
