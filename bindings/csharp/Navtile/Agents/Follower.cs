using System;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>
    /// Keeps one agent's path valid as the game moves it and the mesh changes. A span that it returns
    /// is overwritten by the next call of the same method.
    /// </summary>
    public sealed unsafe class Follower : Handle
    {
        private readonly ReusedArray<Corner> corners = new();
        private readonly ReusedArray<PolygonId> corridor = new();
        private readonly ReusedArray<TileCoord> tiles = new();

        /// <summary>Makes a follower with no goal, for the size of agent with this number.</summary>
        public Follower(int size = 0) : base(Create(size)) { }

        /// <summary>Where the latest update left the agent on the mesh, or null.</summary>
        public Location? Location
        {
            get
            {
                Location found;
                return Found(nt_follower_location(this, &found)) ? found : null;
            }
        }

        /// <summary>Sets the options of its searches.</summary>
        public void SetOptions(PathOptions? options)
        {
            var raw = (options ?? PathOptions.Default).Raw;
            Check(nt_follower_set_options(this, &raw));
        }

        /// <summary>Gives it a filter of its own. With null it uses that of the query that it is updated with.</summary>
        public void SetFilter(Filter? filter) => Check(nt_follower_set_filter(this, filter ?? Filter.None));

        /// <summary>Sets how near it must come to its goal or to a link. The default is the agent's radius.</summary>
        public void SetReach(double reach) => Check(nt_follower_set_reach(this, reach));

        /// <summary>Sets or moves the goal. A chaser can call this every frame.</summary>
        public void SetGoal(NavMesh mesh, Goal goal) => Check(nt_follower_set_goal(this, mesh, Goal.Raw(&goal)));

        /// <summary>Follows a copy of a path that was found elsewhere, such as in slices.</summary>
        public void SetPath(NavMesh mesh, NavPath path)
        {
            using var lease = path.Lend(out var raw);
            Check(nt_follower_set_path(this, mesh, &raw));
        }

        /// <summary>Drops the goal.</summary>
        public void Stop() => Check(nt_follower_stop(this));

        /// <summary>Makes the next update search afresh.</summary>
        public void Replan() => Check(nt_follower_replan(this));

        /// <summary>Makes the next update find the agent wherever it is, after a teleport.</summary>
        public void Relocate() => Check(nt_follower_relocate(this));

        /// <summary>Takes the agent's position, and tells it what to do. The query may be of any size.</summary>
        public Guidance Update(NavMesh mesh, Query query, Vec3 position)
        {
            var renewed = (query ?? throw new ArgumentNullException(nameof(query))).Renew();
            Guidance guidance;
            Check(nt_follower_update(this, mesh, renewed, position, &guidance));
            return guidance;
        }

        /// <summary>As <see cref="Update"/>, for a goal anywhere in a streamed world.</summary>
        public Guidance Travel(NavMesh mesh, Planner planner, Vec3 position)
        {
            var renewed = (planner ?? throw new ArgumentNullException(nameof(planner))).Renew();
            Guidance guidance;
            Check(nt_follower_travel(this, mesh, renewed, position, &guidance));
            return guidance;
        }

        /// <summary>
        /// Puts it at the far end of the link that it stands at, and gives that end, or null if it
        /// stands at none. Move the agent there in your own time, and only then update again.
        /// </summary>
        public Vec3? TakeLink()
        {
            Vec3 landing;
            return Found(nt_follower_take_link(this, &landing)) ? landing : (Vec3?)null;
        }

        /// <summary>Lists the corners ahead, and the path's end.</summary>
        public ReadOnlySpan<Corner> Corners() =>
            corners.Fill(this, static (follower, items, capacity, count) => nt_follower_corners(follower, items, capacity, count));

        /// <summary>Lists the polygons ahead, from the agent's on.</summary>
        public ReadOnlySpan<PolygonId> Corridor() =>
            corridor.Fill(this, static (follower, items, capacity, count) => nt_follower_corridor(follower, items, capacity, count));

        /// <summary>Lists the tiles that its travel needs next, most urgent first, for <see cref="Streamer.Prefetch"/>.</summary>
        public ReadOnlySpan<TileCoord> TilesAhead() =>
            tiles.Fill(this, static (follower, items, capacity, count) => nt_follower_tiles_ahead(follower, items, capacity, count));

        private static IntPtr Create(int size)
        {
            IntPtr made;
            return Made(nt_follower_create(Size(size, nameof(size)), &made), &made);
        }

        private protected override void Destroy() => nt_follower_destroy(handle);
    }
}
