using System;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Navtile.Tests
{
    /// <summary>The checks that the tests make, and the level that most of them use.</summary>
    internal static class Checks
    {
        // The yard is 40 by 20. Its pillar, a square of 4 in the middle, stands between West and East.
        public static readonly Vec3 West = new(5, 0, 10), Middle = new(20, 0, 10), East = new(35, 0, 10);
        public static readonly Shape Pillar = Shape.Box(Middle, new Vec3(4, 2, 4));
        public static readonly Shape Fence = Shape.Wall(new Vec3(20, 0, -1), new Vec2(20, 21), 1, 2);
        public static readonly double RoundPillar = (2 * Math.Sqrt((13 * 13) + (2 * 2))) + 4;

        public static string DetourSet { get; set; } = "";

        public static Baker YardBaker(BakeOptions? options = null)
        {
            using var level = Level.FromGrid(40, 20, Enumerable.Repeat((byte)1, 40 * 20).ToArray());
            return new Baker(level, options ?? new BakeOptions { TileSize = 8 });
        }

        public static NavMesh Yard(BakeOptions? options = null)
        {
            using var baker = YardBaker(options);
            return baker.Bake();
        }

        public static void Require(bool holds, [CallerLineNumber] int line = 0)
        {
            if (!holds)
            {
                throw new InvalidOperationException($"The check on line {line} failed.");
            }
        }

        public static void Near(double actual, double expected, double tolerance = 0.05, [CallerLineNumber] int line = 0)
        {
            if (!(Math.Abs(actual - expected) <= tolerance))
            {
                throw new InvalidOperationException($"Line {line} has {actual}, and expects {expected}.");
            }
        }

        public static T Throws<T>(Action call, string cause = "", [CallerLineNumber] int line = 0) where T : Exception
        {
            try
            {
                call();
            }
            catch (T error) when (error.Message.Contains(cause))
            {
                return error;
            }
            throw new InvalidOperationException($"Line {line} threw nothing.");
        }

        public static void Fails(Status status, Action call, string cause = "", [CallerLineNumber] int line = 0)
        {
            var error = Throws<NavtileException>(call, cause, line);
            Require(error.Status == status && error.Message.Length > 0, line);
        }
    }
}
