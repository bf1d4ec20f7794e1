using System;
using static Navtile.Native;

namespace Navtile
{
    // The walls and polygons round a place. From a start that is off the mesh there are none.
    public sealed unsafe partial class Query
    {
        private readonly ReusedArray<Wall> walls = new();
        private readonly ReusedArray<Reached> reached = new();

        /// <summary>Gives the walls that a circle touches without leaving the floor.</summary>
        public ReadOnlySpan<Wall> Walls(NavMesh mesh, Start centre, double radius)
        {
            Wall* found;
            nuint count;
            var status = nt_query_walls(this.Renew(), mesh, Start.Raw(&centre), radius, &found, &count);
            return Found(status) ? walls.Copy(found, count, this) : default;
        }

        /// <summary>Finds the nearest of <see cref="Walls"/>, or null.</summary>
        public NearestWall? NearestWall(NavMesh mesh, Start centre, double radius)
        {
            NearestWall found;
            return Found(nt_query_nearest_wall(this.Renew(), mesh, Start.Raw(&centre), radius, &found)) ? found : null;
        }

        /// <summary>Gives the polygons that a circle reaches without leaving the floor, nearest first.</summary>
        public ReadOnlySpan<PolygonId> PolygonsAround(NavMesh mesh, Start centre, double radius)
        {
            NtPolygons found;
            return Copy(nt_query_polygons_around(this.Renew(), mesh, Start.Raw(&centre), radius, &found), &found);
        }

        /// <summary>Gives the polygons that touch the box between two opposite corners, connected or not.</summary>
        public ReadOnlySpan<PolygonId> PolygonsInBox(NavMesh mesh, Vec3 corner, Vec3 opposite)
        {
            NtPolygons found;
            return Copy(nt_query_polygons_in_box(this.Renew(), mesh, corner, opposite, &found), &found);
        }

        /// <summary>Gives the polygons that the convex hull of some corners reaches from a start within it.</summary>
        public ReadOnlySpan<PolygonId> PolygonsWithin(NavMesh mesh, Start start, ReadOnlySpan<Vec3> corners)
        {
            NtPolygons found;
            fixed (Vec3* hull = corners)
            {
                var status = nt_query_polygons_within(this.Renew(), mesh, Start.Raw(&start), hull, (nuint)corners.Length, &found);
                return Copy(status, &found);
            }
        }

        /// <summary>Gives the polygons on which a path to a goal could end.</summary>
        public ReadOnlySpan<PolygonId> PolygonsOfGoal(NavMesh mesh, Goal goal)
        {
            NtPolygons found;
            return Copy(nt_query_polygons_of_goal(this.Renew(), mesh, Goal.Raw(&goal), &found), &found);
        }

        /// <summary>Gives every polygon that a path reaches within a cost, cheapest first.</summary>
        public ReadOnlySpan<Reached> Reachable(NavMesh mesh, Start start, double cost)
        {
            Reached* found;
            nuint count;
            var status = nt_query_reachable(this.Renew(), mesh, Start.Raw(&start), cost, &found, &count);
            return Found(status) ? reached.Copy(found, count, this) : default;
        }

        private ReadOnlySpan<PolygonId> Copy(Status status, NtPolygons* found) =>
            Found(status) ? Polygons.Copy(found->ids, found->count, this) : default;
    }
}
