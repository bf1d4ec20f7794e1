using System;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>Plans routes over the summaries in a world file, for one size of agent.</summary>
    public sealed unsafe class Planner : Searcher
    {
        /// <summary>Makes a planner for the meshes that load their tiles from a world.</summary>
        public Planner(World world, int size = 0) : base(Create(world, size)) { }

        /// <summary>Sets the filter of all later routes. Null allows every area.</summary>
        public void SetFilter(Filter? filter) => Check(nt_planner_set_filter(this.Renew(), filter ?? Filter.None));

        /// <summary>Sets the budget that one <see cref="Follower.Travel"/> may spend on planning. The default is 2,000.</summary>
        public void SetSlice(int budget) => Check(nt_planner_set_slice(this.Renew(), Size(budget, nameof(budget))));

        /// <summary>Makes routes treat a tile as having no floor, or no longer: for one that failed to load.</summary>
        public void SetAvoided(TileCoord tile, bool isAvoided) => Check(nt_planner_set_avoided(this.Renew(), tile, isAvoided));

        /// <summary>Plans a route afresh. The outcome is complete, unreachable or off the mesh.</summary>
        public Outcome Plan(NavMesh mesh, Route route, Vec3 start)
        {
            Outcome outcome;
            Check(nt_planner_plan(this.Renew(), mesh, route, start, &outcome));
            return outcome;
        }

        /// <summary>As <see cref="Plan"/>, but after about so many steps it gives <c>Searching</c>, and the next call goes on.</summary>
        public Outcome PlanSlice(NavMesh mesh, Route route, Vec3 start, int budget)
        {
            Outcome outcome;
            Check(nt_planner_plan_slice(this.Renew(), mesh, route, start, Size(budget, nameof(budget)), &outcome));
            return outcome;
        }

        /// <summary>Tells whether a route has no plan, or an edit or a filter may have changed its best way.</summary>
        public bool IsOutdated(NavMesh mesh, Route route)
        {
            bool isOutdated;
            Check(nt_planner_is_outdated(this.Renew(), mesh, route, &isOutdated));
            return isOutdated;
        }

        /// <summary>Gives the path along a route as far as the loaded tiles go.</summary>
        public NavPath Follow(NavMesh mesh, Route route, Vec3 start)
        {
            fixed (NtPath* path = &LatestPath)
            {
                Check(nt_planner_follow(this.Renew(), mesh, route, start, path));
            }
            return new NavPath(this);
        }

        private static IntPtr Create(World world, int size)
        {
            IntPtr made;
            return Made(nt_planner_create(world, Size(size, nameof(size)), &made), &made);
        }

        private protected override void Destroy() => nt_planner_destroy(handle);
    }
}
