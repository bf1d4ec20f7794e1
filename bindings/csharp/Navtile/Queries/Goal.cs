using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>Where a path leads. A position or a <see cref="Location"/> converts to one.</summary>
    public unsafe struct Goal
    {
        private Start point;
        private double range;
        private ObstacleId beside;

        /// <summary>A position, which snaps to the mesh.</summary>
        public static implicit operator Goal(Vec3 position) => new() { point = position };

        /// <summary>A position, which snaps to the mesh.</summary>
        public static implicit operator Goal(Vector3 position) => (Vec3)position;

        /// <summary>A location, which spares the search for the goal.</summary>
        public static implicit operator Goal(Location location) => new() { point = location };

        /// <summary>Any floor within a range of a position, on its storey. It need not be on the mesh.</summary>
        public static Goal Within(Vec3 position, double range) => new() { point = position, range = range };

        /// <summary>Any floor within a range of an obstacle's shape, or as near to it as can be.</summary>
        public static Goal Beside(ObstacleId obstacle, double range = 0) =>
            new() { point = nt_goal_beside(obstacle, range).position, range = range, beside = obstacle };

        /// <summary>The result points into <paramref name="goal"/>.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static NtGoal Raw(Goal* goal)
        {
            var point = Start.Raw(&goal->point);
            return new() { position = point.position, location = point.location, range = goal->range, beside = goal->beside };
        }

        internal static Span<NtGoal> Raw(Goal* goals, int count, ReusedArray<NtGoal> memory)
        {
            var raw = memory.Take(count);
            for (int i = 0; i < count; i++)
            {
                raw[i] = Raw(goals + i);
            }
            return raw;
        }
    }
}
