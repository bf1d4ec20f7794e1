using System;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>The plan of a route. The route's next <see cref="Route.TryGetWaypoints"/> overwrites its spans.</summary>
    public ref struct Waypoints
    {
        /// <summary>The start, each corner, each point where it enters a tile, and the goal.</summary>
        public ReadOnlySpan<Vec3> Points { get; internal set; }

        /// <summary>The off-mesh links that it takes, in order.</summary>
        public ReadOnlySpan<Crossing> Crossings { get; internal set; }

        /// <summary>Its length in plan.</summary>
        public double Length { get; internal set; }

        /// <summary>Its length, unless areas or links have costs of their own.</summary>
        public double Cost { get; internal set; }
    }

    /// <summary>The way to one goal, across any number of tiles.</summary>
    public sealed unsafe class Route : Handle
    {
        private readonly ReusedArray<Vec3> points = new();
        private readonly ReusedArray<Crossing> crossings = new();
        private readonly ReusedArray<TileCoord> tiles = new();

        /// <summary>Makes a route that has yet to be planned.</summary>
        public Route(Goal goal) : base(Create(goal)) { }

        /// <summary>Gives the plan, if there is one.</summary>
        public bool TryGetWaypoints(out Waypoints waypoints)
        {
            NtWaypoints raw = default;
            bool hasPlan = Found(nt_route_waypoints(this, &raw));
            waypoints = new Waypoints
            {
                Points = points.Copy(raw.points, raw.point_count, this),
                Crossings = crossings.Copy(raw.crossings, raw.crossing_count, this),
                Length = raw.length,
                Cost = raw.cost,
            };
            return hasPlan;
        }

        /// <summary>Lists the tiles that lie ahead, in order. The next call overwrites the span.</summary>
        public ReadOnlySpan<TileCoord> Tiles() =>
            tiles.Fill(this, static (route, items, capacity, count) => nt_route_tiles(route, items, capacity, count));

        /// <summary>Gives the point that is so far along it in plan, or null if there is no plan.</summary>
        public Vec3? PositionAt(double distance)
        {
            Vec3 position;
            return Found(nt_route_position_at(this, distance, &position)) ? position : (Vec3?)null;
        }

        private static IntPtr Create(Goal goal)
        {
            IntPtr made;
            return Made(nt_route_create(Goal.Raw(&goal), &made), &made);
        }

        private protected override void Destroy() => nt_route_destroy(handle);
    }
}
