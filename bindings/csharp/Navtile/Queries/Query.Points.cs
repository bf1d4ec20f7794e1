using static Navtile.Native;

namespace Navtile
{
    // The queries that find a point of the mesh. Each gives null if there is none.
    public sealed unsafe partial class Query
    {
        /// <summary>Finds where an agent at a position stands.</summary>
        public Location? Locate(NavMesh mesh, Vec3 position)
        {
            Location found;
            return Found(nt_query_locate(this, mesh, position, &found)) ? found : null;
        }

        /// <summary>Finds where an agent at a position stands, within a range of your own.</summary>
        public Location? Locate(NavMesh mesh, Vec3 position, SnapRange range)
        {
            Location found;
            return Found(nt_query_locate_within(this, mesh, position, range, &found)) ? found : null;
        }

        /// <summary>Finds the floor straight beneath a position, however far down.</summary>
        public Location? FloorBeneath(NavMesh mesh, Vec3 position)
        {
            Location found;
            return Found(nt_query_floor_beneath(this, mesh, position, &found)) ? found : null;
        }

        /// <summary>Finds the nearest point of the mesh within a range.</summary>
        public Location? Nearest(NavMesh mesh, Vec3 position, double range)
        {
            Location found;
            return Found(nt_query_nearest(this, mesh, position, range, &found)) ? found : null;
        }

        /// <summary>Finds the nearest point within a range that a path from a start reaches.</summary>
        public Location? NearestReachable(NavMesh mesh, Start start, Vec3 position, double range)
        {
            Location found;
            var status = nt_query_nearest_reachable(this.Renew(), mesh, Start.Raw(&start), position, range, &found);
            return Found(status) ? found : null;
        }

        /// <summary>Picks a point of the loaded floor, evenly by area. Each call moves the seed on.</summary>
        public Location? RandomPoint(NavMesh mesh, ref ulong seed)
        {
            Location found;
            fixed (ulong* state = &seed)
            {
                return Found(nt_query_random_point(this.Renew(), mesh, state, &found)) ? found : null;
            }
        }

        /// <summary>Picks a point of the floor that is reached within a circle.</summary>
        public Location? RandomPointAround(NavMesh mesh, Start centre, double radius, ref ulong seed)
        {
            Location found;
            fixed (ulong* state = &seed)
            {
                var status = nt_query_random_point_around(this.Renew(), mesh, Start.Raw(&centre), radius, state, &found);
                return Found(status) ? found : null;
            }
        }

        /// <summary>Picks a point of the floor that a path from a start reaches.</summary>
        public Location? RandomReachablePoint(NavMesh mesh, Start start, ref ulong seed)
        {
            Location found;
            fixed (ulong* state = &seed)
            {
                var status = nt_query_random_reachable_point(this.Renew(), mesh, Start.Raw(&start), state, &found);
                return Found(status) ? found : null;
            }
        }
    }
}
