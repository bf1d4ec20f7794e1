using System.Numerics;
using System.Runtime.CompilerServices;

namespace Navtile
{
    /// <summary>Where a query starts. A position or a <see cref="Location"/> converts to one.</summary>
    public unsafe struct Start
    {
        private Vec3 position;
        private Location location;
        private bool isLocated;

        /// <summary>A position, which snaps to the mesh.</summary>
        public static implicit operator Start(Vec3 position) => new() { position = position };

        /// <summary>A position, which snaps to the mesh.</summary>
        public static implicit operator Start(Vector3 position) => (Vec3)position;

        /// <summary>A location, which spares the search for the start.</summary>
        public static implicit operator Start(Location location) => new() { location = location, isLocated = true };

        /// <summary>The result points into <paramref name="start"/>.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static NtStart Raw(Start* start)
        {
            NtStart raw;
            raw.location = start->isLocated ? &start->location : null;
            raw.position = start->position;
            return raw;
        }
    }
}
