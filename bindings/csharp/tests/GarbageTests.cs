using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using static Navtile.Tests.Checks;

namespace Navtile.Tests
{
    internal static class GarbageTests
    {
        public static void TheCounterSeesGarbage() => Require(GarbageOf(() => GC.KeepAlive(new byte[8])) > 0);

        public static void QueriesMakeNone()
        {
            using var mesh = Yard();
            using var query = new Query();
            using var field = new DistanceField();
            using var follower = new Follower();
            var pillar = mesh.AddObstacle(Pillar);
            var goals = new Goal[] { East, Goal.Beside(pillar) };
            var hull = new[] { new Vec3(0, 0, 0), new Vec3(0, 0, 20), Middle };
            var options = new PathOptions { Clearance = 0.5 };
            var offMesh = new Vec3(-50, 0, 0);
            Near(tolerance: 0, expected: 0, actual: GarbageOf(() =>
            {
                var start = query.Locate(mesh, West)!.Value;
                var path = query.FindPath(mesh, start, East, options);
                Require(!path.Points.IsEmpty && path.Crossings.IsEmpty && !path.Corridor().IsEmpty && !path.Drape(mesh).IsEmpty);
                Require(query.FindPath(mesh, West, East).Holds(mesh) && query.FindPath(mesh, West, goals).GoalIndex == 1);
                query.Begin(mesh, West, goals);
                query.Resume(mesh, 1000);
                Require(query.TryRaycast(mesh, start, East, out var ray, out _) && !ray.Polygons.IsEmpty);
                Require(query.TrySlide(mesh, West, East, out _) && !query.TryRaycast(mesh, offMesh, East, out _));
                Require(query.Nearest(mesh, offMesh, 1) == null && query.NearestWall(mesh, West, 9) != null);
                Require(!query.Walls(mesh, West, 9).IsEmpty && !query.Reachable(mesh, West, 9).IsEmpty);
                Require(!query.PolygonsWithin(mesh, West, hull).IsEmpty && !query.PolygonsOfGoal(mesh, East).IsEmpty);
                ulong seed = 1;
                Require(query.RandomPoint(mesh, ref seed) != null);
                field.Begin(mesh, goals);
                Require(field.Resume() && field.Sample(West) != null);
                follower.SetGoal(mesh, East);
                Require(follower.Update(mesh, query, West).Action == FollowerAction.Walk && !follower.Corners().IsEmpty);
                mesh.MoveObstacle(pillar, Pillar);
            }));
        }

        public static void CrowdStepsMakeNone()
        {
            using var mesh = Yard(new BakeOptions { Radius = 0.4 });
            using var crowd = new Crowd();
            var ids = Enumerable.Range(1, 19).Select(row => crowd.AddAgent(mesh, new Vec3(5, 0, row))).ToArray();
            var known = new HashSet<AgentId>(ids);
            Near(tolerance: 0, expected: 0, actual: GarbageOf(() =>
            {
                crowd.SetGoal(mesh, ids[0], East);
                crowd.Step(mesh, 1.0 / 30);
                Require(known.Contains(crowd.Agents()[18].Id) && crowd.Positions().Length == 57);
                Require(crowd.Events().IsEmpty && !crowd.Corners(ids[0]).IsEmpty && crowd.Agent(ids[0]).Id == ids[0]);
            }));
        }

        /// <summary>The first call may grow arrays and compile code, and is not counted.</summary>
        private static long GarbageOf(Action frame)
        {
            frame();
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < 100; i++)
            {
                frame();
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}
