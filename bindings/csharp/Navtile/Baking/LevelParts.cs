using System;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>A prism that gives an area to the floor inside it.</summary>
    public sealed class AreaVolume
    {
        private readonly Vec2[] outline;
        private readonly NtVolume raw;

        /// <summary>Makes a prism between two heights, which may be infinite.</summary>
        public AreaVolume(ReadOnlySpan<Vec2> outline, double low, double high, byte area)
        {
            this.outline = outline.ToArray();
            raw = new NtVolume { low = low, high = high, area = area };
        }

        internal unsafe NtVolume Pin(Pins pins)
        {
            var pinned = raw;
            pinned.points = pins.Pin(outline, out pinned.point_count);
            return pinned;
        }
    }

    /// <summary>What an outline is.</summary>
    public enum OutlineKind : uint
    {
        /// <summary>It is floor.</summary>
        Floor = NT_OUTLINE_FLOOR,
        /// <summary>It blocks the floor inside it.</summary>
        Obstacle = NT_OUTLINE_OBSTACLE,
        /// <summary>It gives its area to the floor inside it.</summary>
        Area = NT_OUTLINE_AREA,
        /// <summary>It is a hole in the floor, obstacle or area that comes before it.</summary>
        Hole = NT_OUTLINE_HOLE,
        /// <summary>It is an open line of no thickness that blocks.</summary>
        Fence = NT_OUTLINE_FENCE,
    }

    /// <summary>One ring or line of a flat level.</summary>
    public sealed class Outline
    {
        private readonly Vec2[] points;
        private readonly NtOutline raw;

        /// <summary>Makes an outline, in either winding. The area is that of a floor, or the one that it gives.</summary>
        public Outline(OutlineKind kind, ReadOnlySpan<Vec2> points, byte area = 0)
        {
            this.points = points.ToArray();
            raw = new NtOutline { kind = (uint)kind, area = area };
        }

        internal unsafe NtOutline Pin(Pins pins)
        {
            var pinned = raw;
            pinned.points = pins.Pin(points, out pinned.point_count);
            return pinned;
        }
    }
}
