using System;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>The true shape of an obstacle, a paint or a door: the mesh adds the agent's radius.</summary>
    public unsafe struct Shape
    {
        private NtShape raw;

        internal Vec2[]? Points { get; private set; }

        /// <summary>An upright cylinder. The position is the middle of its base.</summary>
        public static Shape Cylinder(Vec3 position, double radius, double height) =>
            new() { raw = nt_cylinder(position, radius, height) };

        /// <summary>
        /// An upright box. The position is the middle of its base, the size is its whole size, and its
        /// x axis is turned from the world's x towards its z.
        /// </summary>
        public static Shape Box(Vec3 position, Vec3 size, double radians = 0) => new() { raw = nt_box(position, size, radians) };

        /// <summary>A straight wall with square ends, which stands at the height of its start.</summary>
        public static Shape Wall(Vec3 start, Vec2 end, double thickness, double height) =>
            new() { raw = nt_wall(start, end, thickness, height) };

        /// <summary>A polygon that rises from a height. It must not cross itself.</summary>
        public static Shape Prism(ReadOnlySpan<Vec2> points, double bottom, double height) =>
            new() { raw = nt_prism(null, (nuint)points.Length, bottom, height), Points = points.ToArray() };

        /// <summary>Makes a copy that gives the floor an area, and blocks nothing.</summary>
        public readonly Shape Painting(byte area)
        {
            var copy = this;
            copy.raw.is_paint = 1;
            copy.raw.area = area;
            return copy;
        }

        /// <summary>Makes a copy that reaches all floor above and below, whatever its height.</summary>
        public readonly Shape OnEveryStorey()
        {
            var copy = this;
            copy.raw.is_on_every_storey = 1;
            return copy;
        }

        /// <summary>Makes a copy with a number of yours, by which to know it after it is saved and restored.</summary>
        public readonly Shape WithUser(ulong user)
        {
            var copy = this;
            copy.raw.user = user;
            return copy;
        }

        /// <summary>The caller has pinned <see cref="Points"/> at <paramref name="points"/>.</summary>
        internal readonly NtShape Raw(Vec2* points)
        {
            var pinned = raw;
            pinned.points = points;
            return pinned;
        }
    }
}
