using System;
using System.Runtime.CompilerServices;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>
    /// The working memory of queries on one size of any mesh. Each thread needs its own. A span that
    /// it returns is overwritten by a later call.
    /// </summary>
    public sealed unsafe partial class Query : Searcher
    {
        private readonly ReusedArray<NtGoal> rawGoals = new();

        /// <summary>Makes a query for the size of agent with this number.</summary>
        public Query(int size = 0) : base(Create(size)) { }

        /// <summary>How many polygons the latest search entered.</summary>
        public long Expansions
        {
            get
            {
                nuint expansions;
                Check(nt_query_expansions(this, &expansions));
                return (long)expansions;
            }
        }

        /// <summary>Sets the filter of all later queries, and ends any search in slices. Null allows every area.</summary>
        public void SetFilter(Filter? filter) => Check(nt_query_set_filter(this.Renew(), filter ?? Filter.None));

        /// <summary>Finds the shortest path. That there is none is an outcome, and no exception.</summary>
        public NavPath FindPath(NavMesh mesh, Start start, Goal goal)
        {
            var from = Start.Raw(&start);
            var to = Goal.Raw(&goal);
            fixed (NtPath* path = &LatestPath)
            {
                Check(CallPath(mesh, &from, &to, path));
            }
            return new NavPath(this);
        }

        /// <summary>Finds a path, with options.</summary>
        public NavPath FindPath(NavMesh mesh, Start start, Goal goal, PathOptions? options) =>
            FindPath(mesh, start, new ReadOnlySpan<Goal>(&goal, 1), options);

        /// <summary>Finds the path to the nearest of any number of goals.</summary>
        public NavPath FindPath(NavMesh mesh, Start start, ReadOnlySpan<Goal> goals, PathOptions? options = null)
        {
            var settings = (options ?? PathOptions.Default).Raw;
            fixed (Goal* pinned = goals)
            fixed (NtGoal* raw = Goal.Raw(pinned, goals.Length, rawGoals))
            fixed (NtPath* path = &LatestPath)
            {
                Check(nt_query_path_with(this.Renew(), mesh, Start.Raw(&start), raw, (nuint)goals.Length, &settings, path));
            }
            return new NavPath(this);
        }

        /// <summary>Begins a search for <see cref="Resume"/> to run in slices.</summary>
        public void Begin(NavMesh mesh, Start start, ReadOnlySpan<Goal> goals, PathOptions? options = null)
        {
            var settings = (options ?? PathOptions.Default).Raw;
            fixed (Goal* pinned = goals)
            fixed (NtGoal* raw = Goal.Raw(pinned, goals.Length, rawGoals))
            {
                Check(nt_query_begin(this.Renew(), mesh, Start.Raw(&start), raw, (nuint)goals.Length, &settings));
            }
        }

        /// <summary>Searches about so many more polygons. The outcome is <c>Searching</c> until it is over.</summary>
        public NavPath Resume(NavMesh mesh, int budget)
        {
            fixed (NtPath* path = &LatestPath)
            {
                Check(nt_query_resume(this.Renew(), mesh, Size(budget, nameof(budget)), path));
            }
            return new NavPath(this);
        }

        /// <summary>Goes straight along the floor as far as the first wall. It is false from off the mesh.</summary>
        public bool TryRaycast(NavMesh mesh, Start start, Vec3 target, out Raycast ray) =>
            Cast(mesh, Start.Raw(&start), target, out ray, null);

        /// <summary>Casts a ray from a location, which it need not copy.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool TryRaycast(NavMesh mesh, in Location start, Vec3 target, out Raycast ray)
        {
            fixed (Location* location = &start)
            {
                return Cast(mesh, new NtStart { location = location }, target, out ray, null);
            }
        }

        /// <summary>Casts a ray, and also finds where on the floor it stopped.</summary>
        public bool TryRaycast(NavMesh mesh, Start start, Vec3 target, out Raycast ray, out Location end)
        {
            end = default;
            fixed (Location* found = &end)
            {
                return Cast(mesh, Start.Raw(&start), target, out ray, found);
            }
        }

        /// <summary>
        /// Moves as a character does: at a wall, what is left of the move goes along it. It is false
        /// from off the mesh.
        /// </summary>
        public bool TrySlide(NavMesh mesh, Start start, Vec3 target, out Slide slide)
        {
            slide = default;
            fixed (NtSlide* raw = &slide.Raw)
            {
                bool isFound = Found(nt_query_slide(this.Renew(), mesh, Start.Raw(&start), target, raw));
                slide.Loan = new Loan(this);
                return isFound;
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private bool Cast(NavMesh mesh, NtStart start, Vec3 target, out Raycast ray, Location* end)
        {
            ray = default;
            fixed (NtRay* raw = &ray.Raw)
            {
                var status = CallRaycast(mesh, &start, &target, raw, end);
                ray.Loan = new Loan(this);
                return Found(status);
            }
        }

        // .NET 8 copies structs with AVX, and clears that state only at the edges of a method. Left
        // uncleared, it slows the library's SSE code, so these two calls have methods of their own.
        [MethodImpl(MethodImplOptions.NoInlining)]
        private Status CallPath(NavMesh mesh, NtStart* start, NtGoal* goal, NtPath* path)
        {
            var status = nt_query_path(handle, Enter(mesh), *start, *goal, path);
            GC.KeepAlive(this);
            GC.KeepAlive(mesh);
            return status;
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private Status CallRaycast(NavMesh mesh, NtStart* start, Vec3* target, NtRay* ray, Location* end)
        {
            var status = nt_query_raycast(handle, Enter(mesh), *start, *target, ray, end);
            GC.KeepAlive(this);
            GC.KeepAlive(mesh);
            return status;
        }

        /// <summary>
        /// Begins a call that takes bare pointers, since counting references would cost a tenth of a
        /// short ray. The caller keeps the mesh from the finaliser, and the result's loan the query.
        /// </summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private IntPtr Enter(NavMesh mesh)
        {
            if (mesh == null || mesh.IsClosed || IsClosed)
            {
                Refuse(mesh);
            }
            Version++;
            return mesh!.DangerousGetHandle();
        }

        private void Refuse(NavMesh? mesh) =>
            throw (mesh == null
                ? new ArgumentNullException(nameof(mesh))
                : new ObjectDisposedException(IsClosed ? nameof(Query) : nameof(NavMesh)));

        private static IntPtr Create(int size)
        {
            IntPtr made;
            return Made(nt_query_create(Size(size, nameof(size)), &made), &made);
        }

        private protected override void Destroy() => nt_query_destroy(handle);
    }
}
