using System;
using System.Runtime.CompilerServices;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>
    /// What a search found. Its numbers last, but its lists and methods throw once the handle that
    /// found it has been used again. Keep the points with <c>Points.ToArray()</c>.
    /// </summary>
    public readonly unsafe struct NavPath
    {
        private readonly Loan loan;

        /// <summary>Wraps the path that a call has just written to the owner's <c>LatestPath</c>.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal NavPath(Searcher owner)
        {
            loan = new Loan(owner);
            Outcome = owner.LatestPath.outcome;
            Length = owner.LatestPath.length;
            Cost = owner.LatestPath.cost;
            GoalIndex = (int)owner.LatestPath.goal;
        }

        /// <summary>What the search found. There are points only if it is complete or partial.</summary>
        public Outcome Outcome { get; }

        /// <summary>Its length in plan.</summary>
        public double Length { get; }

        /// <summary>Its length, unless areas or links have costs of their own.</summary>
        public double Cost { get; }

        /// <summary>Which of the goals it leads to, from 0.</summary>
        public int GoalIndex { get; }

        /// <summary>The start, each corner and the end, at the height of the floor.</summary>
        public ReadOnlySpan<Vec3> Points
        {
            get
            {
                var owner = Owner;
                return owner.Points.CopyOnce(owner.LatestPath.points, owner.LatestPath.point_count, loan);
            }
        }

        /// <summary>The off-mesh links that it takes, in order.</summary>
        public ReadOnlySpan<Crossing> Crossings
        {
            get
            {
                var owner = Owner;
                return owner.Crossings.CopyOnce(owner.LatestPath.crossings, owner.LatestPath.crossing_count, loan);
            }
        }

        internal Searcher Owner => loan.Owner;

        /// <summary>Gives the polygons that it runs through.</summary>
        public ReadOnlySpan<PolygonId> Corridor()
        {
            using var lease = Lend(out var raw);
            NtPolygons polygons;
            Check(nt_path_corridor(&raw, &polygons));
            return Owner.Polygons.CopyOnce(polygons.ids, polygons.count, loan);
        }

        /// <summary>Tells whether no path is cheaper, for certain.</summary>
        public bool IsCheapest()
        {
            using var lease = Lend(out var raw);
            bool isCheapest;
            Check(nt_path_is_cheapest(&raw, &isCheapest));
            return isCheapest;
        }

        /// <summary>Tells whether its polygons and links are all unchanged, and none of its doors is shut.</summary>
        public bool Holds(NavMesh mesh, int size = 0)
        {
            using var lease = Lend(out var raw);
            bool holds;
            Check(nt_path_holds(&raw, mesh, Size(size, nameof(size)), &holds));
            return holds;
        }

        /// <summary>Gives its points, and between them each place where the floor's slope changes.</summary>
        public ReadOnlySpan<Vec3> Drape(NavMesh mesh, int size = 0) =>
            Owner.DrapedPoints.Fill((path: this, mesh, size: Size(size, nameof(size))), static (state, items, capacity, count) =>
            {
                using var lease = state.path.Lend(out var raw);
                return nt_path_drape(&raw, state.mesh, state.size, items, capacity, count);
            });

        internal Lease Lend(out NtPath raw)
        {
            raw = Owner.LatestPath;
            return new Lease(Owner);
        }
    }

    public sealed partial class PathOptions
    {
        internal static readonly PathOptions Default = new();
    }
}
