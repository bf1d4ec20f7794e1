using System.IO;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using static Navtile.Tests.Checks;

namespace Navtile.Tests
{
    internal static class QueryTests
    {
        public static void APathGoesRoundAnObstacle()
        {
            using var mesh = Yard();
            using var query = new Query();
            Near(query.FindPath(mesh, West, new Vector3(35, 0, 10)).Length, 30);
            var pillar = mesh.AddObstacle(Pillar);
            var start = query.Locate(mesh, West)!.Value;
            var path = query.FindPath(mesh, start, query.Locate(mesh, East)!.Value);
            Near(path.Length, RoundPillar);
            Require(path.Outcome == Outcome.Complete && path.IsCheapest() && path.Holds(mesh));
            Require(path.Points.Length == 4 && path.Points[3] == East && path.Drape(mesh)[0] == West);
            Require(path.Corridor()[0] == start.Polygon);

            Near(query.FindPath(mesh, West, Goal.Beside(pillar, 3)).Length, 10, 0.1);
            Require(query.FindPath(mesh, West, new Goal[] { East, Goal.Within(East, 5) }).GoalIndex == 1);
            Require(query.FindPath(mesh, West, East, new PathOptions { Limit = 20 }).Outcome == Outcome.OverLimit);
            Require(query.FindPath(mesh, West, new Vec3(20, 0, 23)).Points.IsEmpty);

            query.Begin(mesh, West, new Goal[] { East });
            while ((path = query.Resume(mesh, 1)).Outcome == Outcome.Searching) { }
            Near(path.Length, RoundPillar);
        }

        public static void RaysAndSlidesStopAtWalls()
        {
            using var mesh = Yard();
            using var query = new Query();
            mesh.AddObstacle(Pillar);
            Require(query.TryRaycast(mesh, West, East, out var ray, out var end));
            Near(ray.Share, 13.0 / 30, 0.01);
            Near(end.Position.X, 18);
            Require(ray.Hit.IsBlocked && !ray.Hit.NeedsTile && ray.Hit.Normal.X == -1 && ray.Polygons[^1] == end.Polygon);
            Require(query.TryRaycast(mesh, query.Locate(mesh, West)!.Value, East, out var located) && located.Share == ray.Share);
            Require(query.TrySlide(mesh, end, new Vec3(19, 0, 11), out var slide) && !slide.Polygons.IsEmpty);
            Near(slide.End.Position.X, 18);
            Near(slide.End.Position.Z, 11);
            Require(!query.TryRaycast(mesh, new Vec3(-50, 0, 0), East, out ray) && ray.Polygons.IsEmpty);
        }

        public static void SurroundingsAreFound()
        {
            using var mesh = Yard();
            using var query = new Query();
            var outside = new Vec3(-9, 0, 10);
            int all = mesh.Stats().Polygons;
            Require(query.Locate(mesh, outside) == null && query.Walls(mesh, outside, 1).IsEmpty);
            Near(query.Nearest(mesh, outside, 10)!.Value.Position.X, 0);
            Near(query.FloorBeneath(mesh, new Vec3(3, 90, 3))!.Value.Position.Y, 0);
            Require(query.Walls(mesh, West, 6)[0].From.X == 0);
            Require(query.PolygonsAround(mesh, Middle, 50).Length == all && query.Reachable(mesh, Middle, 50).Length == all);
            Require(query.PolygonsInBox(mesh, new Vec3(-1, -1, -1), new Vec3(41, 1, 21)).Length == all);
            ulong seed = 1;
            var first = query.RandomPointAround(mesh, Middle, 2, ref seed)!.Value.Position;
            Near(first.X, 20, 2);
            Require(query.RandomPointAround(mesh, Middle, 2, ref seed)!.Value.Position != first);
        }

        public static void AFieldLeadsToItsGoal()
        {
            using var mesh = Yard();
            using var field = new DistanceField();
            mesh.AddObstacle(Pillar);
            field.Begin(mesh, new Goal[] { East });
            Require(field.Resume());
            Near(field.Sample(West)!.Value.Distance, RoundPillar);
            Require(field.FindPath(West).Points.Length == 4);
        }

        public static void ThreadsQueryASnapshotWhileTheMeshChanges()
        {
            using var mesh = Yard();
            using var snapshot = mesh.Snapshot();
            Parallel.For(0, 8, index =>
            {
                if (index == 0)
                {
                    mesh.AddObstacle(Fence);
                }
                using var query = new Query();
                Near(query.FindPath(snapshot, West, East).Length, 30);
            });
        }

        public static void ARouteCrossesUnloadedGround()
        {
            using var baker = YardBaker();
            baker.Write("yard.nav");
            using var world = World.FromBytes(File.ReadAllBytes("yard.nav"));
            world.Verify();
            using var mesh = NavMesh.ForWorld(world);
            using var streamer = new Streamer(world, new StreamOptions { Hysteresis = 0 });
            var report = streamer.Settle(mesh, new[] { new Interest { Position = West, Radius = 1 } });
            Require(report.Loaded.ToArray().Contains(mesh.TileAt(West)) && report.Failed.IsEmpty && report.Memory > 0);
            Require(mesh.Tiles().Length < world.Tiles().Length);

            using var planner = new Planner(world);
            using var route = new Route(East);
            Require(!route.TryGetWaypoints(out _) && route.PositionAt(1) == null);
            Require(planner.Plan(mesh, route, West) == Outcome.Complete);
            Require(route.TryGetWaypoints(out var plan) && plan.Points[^1] == East && route.Tiles().Length >= 4);
            Near(plan.Length, 30, 3);
            Require(planner.Follow(mesh, route, West).Points[0] == West);
        }
    }
}
