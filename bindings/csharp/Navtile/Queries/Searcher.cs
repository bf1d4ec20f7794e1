using System;

namespace Navtile
{
    /// <summary>A handle that finds paths. Its results expire when it is next used.</summary>
    public abstract class Searcher : Handle
    {
        // The latest path, and the copies of its lists.
        internal NtPath LatestPath;
        internal readonly ReusedArray<Vec3> Points = new();
        internal readonly ReusedArray<Vec3> DrapedPoints = new();
        internal readonly ReusedArray<Crossing> Crossings = new();
        internal readonly ReusedArray<PolygonId> Polygons = new();

        private protected Searcher(IntPtr made) : base(made) { }

        /// <summary>Rises before every call that has this handle without <c>const</c> in C.</summary>
        internal long Version { get; set; }
    }

    internal static class Searchers
    {
        /// <summary>Ends the loans of a handle, as it is passed to a call that may change it.</summary>
        public static T Renew<T>(this T searcher) where T : Searcher
        {
            searcher.Version++;
            return searcher;
        }
    }
}
