using System;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>A Detour navmesh that has been read and checked.</summary>
    public sealed unsafe class DetourImport : Handle
    {
        private DetourImport(IntPtr made) : base(made) { }

        /// <summary>
        /// Reads a RecastDemo or recast4j set, or a TrinityCore <c>.mmap</c> and <c>.mmtile</c> files.
        /// A <c>.mmap</c> that is given alone brings in all of its tiles from its folder.
        /// </summary>
        public static DetourImport Read(params string[] paths)
        {
            using var pins = new Pins();
            var raw = pins.Pin(paths, nameof(paths), out var count);
            IntPtr made;
            return new DetourImport(Made(nt_import_read(raw, count, &made), &made));
        }

        /// <summary>Lists the area of each combination of Detour's area and flags. A world file does not hold this list.</summary>
        public DetourArea[] Areas() => Lists.ToArray<DetourArea>((items, capacity, count) => nt_import_areas(this, items, capacity, count));

        /// <summary>Lists what was changed or left out.</summary>
        public string[] Warnings() => Lists.Lines((text, capacity, count) => nt_import_warnings(this, text, capacity, count));

        /// <summary>Makes a mesh of the polygons and the off-mesh connections.</summary>
        public NavMesh Bake()
        {
            IntPtr made;
            return new NavMesh(Made(nt_import_bake(this, &made), &made));
        }

        /// <summary>Writes the polygons and the off-mesh connections to a world file.</summary>
        public void Write(string path, WriteOptions? options = null)
        {
            using var pins = new Pins();
            var raw = (options ?? new WriteOptions()).Pin(pins);
            Check(nt_import_write(this, Utf8(path, nameof(path)), &raw));
        }

        private protected override void Destroy() => nt_import_destroy(handle);
    }
}
