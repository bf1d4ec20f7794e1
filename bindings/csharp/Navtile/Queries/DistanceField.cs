using System;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>The ways from everywhere to the nearest of some goals, on the mesh as it was when it began.</summary>
    public sealed unsafe class DistanceField : Searcher
    {
        private readonly ReusedArray<NtGoal> rawGoals = new();

        /// <summary>Makes a field with no goals.</summary>
        public DistanceField() : base(Create()) { }

        /// <summary>Begins a search from any number of goals.</summary>
        public void Begin(NavMesh mesh, ReadOnlySpan<Goal> goals, Filter? filter = null, int size = 0)
        {
            fixed (Goal* pinned = goals)
            fixed (NtGoal* raw = Goal.Raw(pinned, goals.Length, rawGoals))
            {
                Check(nt_field_begin(this.Renew(), mesh, Size(size, nameof(size)), raw, (nuint)goals.Length, filter ?? Filter.None));
            }
        }

        /// <summary>Searches for about so many more steps, and tells whether every point is settled.</summary>
        public bool Resume(int budget = int.MaxValue)
        {
            bool isSettled;
            Check(nt_field_resume(this.Renew(), Size(budget, nameof(budget)), &isSettled));
            return isSettled;
        }

        /// <summary>As <see cref="Resume"/>, but it heads for one point and stops once that is settled.</summary>
        public bool ResumeTowards(Start start, int budget = int.MaxValue)
        {
            bool isSettled;
            Check(nt_field_resume_towards(this.Renew(), Start.Raw(&start), Size(budget, nameof(budget)), &isSettled));
            return isSettled;
        }

        /// <summary>Gives the distance and the next corner from a point, or null.</summary>
        public Sample? Sample(Start start)
        {
            Sample found;
            return Found(nt_field_sample(this, Start.Raw(&start), &found)) ? found : null;
        }

        /// <summary>Gives the path from a point to its nearest goal. It first searches as far as that needs.</summary>
        public NavPath FindPath(Start start)
        {
            fixed (NtPath* path = &LatestPath)
            {
                Check(nt_field_path(this.Renew(), Start.Raw(&start), path));
            }
            return new NavPath(this);
        }

        private static IntPtr Create()
        {
            IntPtr made;
            return Made(nt_field_create(&made), &made);
        }

        private protected override void Destroy() => nt_field_destroy(handle);
    }
}
