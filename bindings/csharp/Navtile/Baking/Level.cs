using System;
using System.Linq;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>Geometry to bake. It holds a copy of the arrays that it was made of.</summary>
    public sealed unsafe class Level : Handle
    {
        private Level(IntPtr made) : base(made) { }

        /// <summary>Makes a 3D level.</summary>
        /// <param name="vertices">The x, y and z of each vertex.</param>
        /// <param name="indices">Three vertices for each triangle, whose front is the side of (b - a) × (c - a).</param>
        /// <param name="areas">The area of each triangle, or none for plain ground.</param>
        /// <param name="volumes">Volumes that give areas.</param>
        /// <param name="isWalkable">Whether the triangles already are a navmesh, so that nothing is eroded.</param>
        public static Level FromTriangles(
            ReadOnlySpan<float> vertices, ReadOnlySpan<int> indices, ReadOnlySpan<byte> areas = default,
            AreaVolume[]? volumes = null, bool isWalkable = false)
        {
            fixed (float* numbers = vertices)
            {
                var count = Triples(vertices.Length, nameof(vertices));
                return FromTriangles(new NtNumbers { floats = numbers }, count, indices, areas, volumes, isWalkable);
            }
        }

        /// <summary>Makes a 3D level of vertices in double precision.</summary>
        public static Level FromTriangles(
            ReadOnlySpan<double> vertices, ReadOnlySpan<int> indices, ReadOnlySpan<byte> areas = default,
            AreaVolume[]? volumes = null, bool isWalkable = false)
        {
            fixed (double* numbers = vertices)
            {
                var count = Triples(vertices.Length, nameof(vertices));
                return FromTriangles(new NtNumbers { doubles = numbers }, count, indices, areas, volumes, isWalkable);
            }
        }

        /// <summary>Makes a flat level of square cells.</summary>
        /// <param name="width">The number of cells along x.</param>
        /// <param name="depth">The number of cells along z.</param>
        /// <param name="cells">Cell (x, z) is at <c>z * width + x</c>. It is blocked if 0, and otherwise floor.</param>
        /// <param name="areas">The area of each cell, or none for plain ground.</param>
        /// <param name="cellSize">The width of a cell.</param>
        /// <param name="origin">The low corner of the first cell.</param>
        public static Level FromGrid(
            int width, int depth, ReadOnlySpan<byte> cells, ReadOnlySpan<byte> areas = default,
            double cellSize = 1, Vec2 origin = default)
        {
            var raw = nt_default_grid();
            raw.width = Size(width, nameof(width));
            raw.depth = Size(depth, nameof(depth));
            raw.cell_size = cellSize;
            raw.origin = origin;
            CheckLength(cells.Length, (long)width * depth, nameof(cells));
            CheckOptional(areas, cells.Length, nameof(areas));
            fixed (byte* pinnedCells = cells, pinnedAreas = areas)
            {
                raw.cells = pinnedCells;
                raw.areas = pinnedAreas;
                IntPtr made;
                return new Level(Made(nt_level_from_grid(&raw, &made), &made));
            }
        }

        /// <summary>Makes a 3D level of terrain.</summary>
        /// <param name="columns">The number of samples along x.</param>
        /// <param name="rows">The number of samples along z.</param>
        /// <param name="heights">The height of each sample, row by row.</param>
        /// <param name="spacing">The distance between samples.</param>
        /// <param name="origin">Where the first sample would stand if its height were 0.</param>
        /// <param name="holes">For each sample, anything but 0 leaves it out.</param>
        public static Level FromHeightmap(
            int columns, int rows, ReadOnlySpan<float> heights, double spacing = 1, Vec3 origin = default,
            ReadOnlySpan<byte> holes = default)
        {
            CheckLength(heights.Length, (long)columns * rows, nameof(heights));
            fixed (float* numbers = heights)
            {
                return FromHeightmap(columns, rows, new NtNumbers { floats = numbers }, spacing, origin, holes);
            }
        }

        /// <summary>Makes a 3D level of heights in double precision.</summary>
        public static Level FromHeightmap(
            int columns, int rows, ReadOnlySpan<double> heights, double spacing = 1, Vec3 origin = default,
            ReadOnlySpan<byte> holes = default)
        {
            CheckLength(heights.Length, (long)columns * rows, nameof(heights));
            fixed (double* numbers = heights)
            {
                return FromHeightmap(columns, rows, new NtNumbers { doubles = numbers }, spacing, origin, holes);
            }
        }

        /// <summary>Makes a flat level of outlines.</summary>
        public static Level FromOutlines(params Outline[] outlines)
        {
            using var pins = new Pins();
            var raw = pins.Pin(outlines.Select(outline => outline.Pin(pins)).ToArray(), out var count);
            IntPtr made;
            return new Level(Made(nt_level_from_outlines(raw, count, &made), &made));
        }

        /// <summary>Reads a level in the format that its extension names.</summary>
        public static Level Read(string path, ReadOptions? options = null)
        {
            using var pins = new Pins();
            var raw = (options ?? new ReadOptions()).Pin(pins);
            IntPtr made;
            return new Level(Made(nt_level_read(Utf8(path, nameof(path)), &raw, &made), &made));
        }

        /// <summary>Makes one level of several 3D ones, such as a terrain and its props.</summary>
        public static Level Join(params Level[] parts)
        {
            using var pins = new Pins();
            var raw = pins.Pin(parts.Select(pins.Hold).ToArray(), out var count);
            IntPtr made;
            return new Level(Made(nt_level_join(raw, count, &made), &made));
        }

        /// <summary>Lists what the reader left out or doubts.</summary>
        public string[] Warnings() => Lists.Lines((text, capacity, count) => nt_level_warnings(this, text, capacity, count));

        private static Level FromTriangles(
            NtNumbers vertices, nuint vertexCount, ReadOnlySpan<int> indices, ReadOnlySpan<byte> areas,
            AreaVolume[]? volumes, bool isWalkable)
        {
            using var pins = new Pins();
            var raw = nt_default_triangles();
            raw.vertices = vertices;
            raw.vertex_count = vertexCount;
            raw.triangle_count = Triples(indices.Length, nameof(indices));
            raw.volumes = pins.Pin(volumes?.Select(volume => volume.Pin(pins)).ToArray(), out raw.volume_count);
            raw.is_walkable = Convert.ToByte(isWalkable);
            CheckOptional(areas, indices.Length / 3, nameof(areas));
            fixed (int* pinnedIndices = indices)
            fixed (byte* pinnedAreas = areas)
            {
                raw.indices = (uint*)pinnedIndices;
                raw.areas = pinnedAreas;
                IntPtr made;
                return new Level(Made(nt_level_from_triangles(&raw, &made), &made));
            }
        }

        private static Level FromHeightmap(
            int columns, int rows, NtNumbers heights, double spacing, Vec3 origin, ReadOnlySpan<byte> holes)
        {
            var raw = nt_default_heightmap();
            raw.columns = Size(columns, nameof(columns));
            raw.rows = Size(rows, nameof(rows));
            raw.heights = heights;
            raw.spacing = spacing;
            raw.origin = origin;
            CheckOptional(holes, columns * rows, nameof(holes));
            fixed (byte* pinnedHoles = holes)
            {
                raw.holes = pinnedHoles;
                IntPtr made;
                return new Level(Made(nt_level_from_heightmap(&raw, &made), &made));
            }
        }

        private static nuint Triples(int length, string name) =>
            length % 3 == 0 ? (nuint)(length / 3) : throw new ArgumentException($"Its length, {length}, is no multiple of 3.", name);

        /// <summary>C cannot see the length of a span, and would read beyond a short one.</summary>
        private static void CheckLength(int length, long needed, string name)
        {
            if (length != needed)
            {
                throw new ArgumentException($"It has {length} items, and needs {needed}.", name);
            }
        }

        private static void CheckOptional(ReadOnlySpan<byte> items, int needed, string name) =>
            CheckLength(items.Length, items.IsEmpty ? 0 : needed, name);

        private protected override void Destroy() => nt_level_destroy(handle);
    }
}
