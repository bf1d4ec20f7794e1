using static Navtile.Native;

namespace Navtile
{
    // Facts about the mesh, and geometry to draw it with.
    public sealed unsafe partial class NavMesh
    {
        /// <summary>Gives what one size was baked with.</summary>
        public Settings Settings(int size = 0)
        {
            Settings settings;
            Check(nt_mesh_settings(this, Size(size, nameof(size)), &settings));
            return settings;
        }

        /// <summary>Counts what is loaded of one size.</summary>
        public Stats Stats(int size = 0)
        {
            Stats stats;
            Check(nt_mesh_stats(this, Size(size, nameof(size)), &stats));
            return stats;
        }

        /// <summary>Gives a hash of the loaded geometry and its doors, whatever the order of edits and loads was.</summary>
        public ulong Digest(int size = 0)
        {
            ulong digest;
            Check(nt_mesh_digest(this, Size(size, nameof(size)), &digest));
            return digest;
        }

        /// <summary>Gives the place of the tile that holds a position, loaded or not.</summary>
        public TileCoord TileAt(Vec3 position)
        {
            TileCoord tile;
            Check(nt_mesh_tile_at(this, position, &tile));
            return tile;
        }

        /// <summary>Lists the loaded tiles, in ascending order.</summary>
        public TileCoord[] Tiles(int size = 0) =>
            Lists.ToArray<TileCoord>((items, capacity, count) => nt_mesh_tiles(this, Size(size, nameof(size)), items, capacity, count));

        /// <summary>Lists the polygons of a tile.</summary>
        public PolygonId[] Polygons(TileCoord tile, int size = 0) =>
            Lists.ToArray<PolygonId>((items, capacity, count) =>
                nt_mesh_polygons(this, Size(size, nameof(size)), tile, items, capacity, count));

        /// <summary>Describes a polygon.</summary>
        public PolygonInfo Polygon(PolygonId polygon, int size = 0)
        {
            PolygonInfo info;
            Check(nt_mesh_polygon(this, Size(size, nameof(size)), polygon, &info));
            return info;
        }

        /// <summary>Lists the vertices of a polygon.</summary>
        public Vec3[] PolygonCorners(PolygonId polygon, int size = 0) =>
            Lists.ToArray<Vec3>((items, capacity, count) =>
                nt_mesh_polygon_corners(this, Size(size, nameof(size)), polygon, items, capacity, count));

        /// <summary>Finds the point of a polygon that is closest in plan to a position, at the height of its floor.</summary>
        public Location ClosestOn(PolygonId polygon, Vec3 position, int size = 0)
        {
            Location location;
            Check(nt_mesh_closest_on(this, Size(size, nameof(size)), polygon, position, &location));
            return location;
        }

        /// <summary>
        /// Gives a number that changes whenever a tile's polygons may have, so that you can keep its
        /// geometry until then. It is 0 for a tile that has no floor or is not loaded.
        /// </summary>
        public ulong DebugStamp(TileCoord tile, int size = 0)
        {
            ulong stamp;
            Check(nt_debug_stamp(this, Size(size, nameof(size)), tile, &stamp));
            return stamp;
        }

        /// <summary>Lists the triangles of a tile's floor.</summary>
        public DebugTriangle[] DebugTriangles(TileCoord tile, int size = 0) =>
            Lists.ToArray<DebugTriangle>((items, capacity, count) =>
                nt_debug_triangles(this, Size(size, nameof(size)), tile, items, capacity, count));

        /// <summary>Lists the edges of a tile's polygons, bent to follow the floor, and its seams.</summary>
        public DebugLine[] DebugLines(TileCoord tile, int size = 0) =>
            Lists.ToArray<DebugLine>((items, capacity, count) =>
                nt_debug_lines(this, Size(size, nameof(size)), tile, items, capacity, count));
    }
}
