using System.Linq;
using System.Threading.Tasks;
using static Navtile.Tests.Checks;

namespace Navtile.Tests
{
    internal static class EditingTests
    {
        public static void ObstaclesCarveAndAreSaved()
        {
            using var mesh = Yard();
            ulong bare = mesh.Digest();
            var id = mesh.AddObstacle(Pillar.WithUser(9));
            Near(mesh.Stats().Area, 784, 0.5);
            Require(mesh.Rebuilt().Contains(mesh.TileAt(Middle)) && mesh.Obstacles().Single().Id == id);
            byte[] save = mesh.EditsToBytes();
            mesh.MoveObstacle(id, Shape.Prism(new Vec2[] { new(2, 2), new(8, 2), new(2, 8) }, 0, 2));
            Near(mesh.Stats().Area, 782, 0.5);
            mesh.RemoveObstacle(id);
            Require(mesh.Digest() == bare);
            mesh.RestoreEdits(save);
            Require(mesh.Obstacles().Single().User == 9);
        }

        public static void BatchesGiveTheirIds()
        {
            using var mesh = Yard();
            var edits = new[] { ObstacleEdit.Add(Pillar), ObstacleEdit.Add(Shape.Cylinder(West, 1, 2)) };
            mesh.Batch(edits);
            using var rebuild = mesh.Prepare(new[] { ObstacleEdit.Remove(edits[1].Id), ObstacleEdit.Move(edits[0].Id, Fence) });
            Task.Run(rebuild.Run).Wait();
            Require(mesh.Obstacles().Length == 2);
            mesh.Commit(rebuild);
            Require(mesh.Obstacles().Single().Id == edits[0].Id && mesh.Stats().Islands == 2);
        }

        public static void KeysOpenDoorsAndPaintCosts()
        {
            using var mesh = Yard();
            using var query = new Query();
            using var filter = new Filter();
            var door = mesh.AddDoor(Fence, DoorState.Locked + 3);
            Require(mesh.DoorState(door) == DoorState.Locked + 3 && mesh.Doors().Single().State == DoorState.Locked + 3);
            Require(query.FindPath(mesh, West, East).Outcome == Outcome.Unreachable);
            filter.SetKey(3, true);
            filter.SetCost(1, 5);
            query.SetFilter(filter);
            mesh.AddObstacle(Fence.Painting(1));
            Near(query.FindPath(mesh, West, East).Cost, 34, 0.5);
            query.SetFilter(null);
            mesh.SetDoor(door, DoorState.Open);
            Near(query.FindPath(mesh, West, East).Cost, 30);
        }

        public static void PathsTakeLinks()
        {
            using var mesh = Yard();
            using var query = new Query();
            mesh.AddObstacle(Fence);
            var link = new Link(new Vec3(18, 0, 10), new Vec3(22, 0, 10)) { User = 4, IsTwoWay = true };
            var id = mesh.AddLink(link);
            var path = query.FindPath(mesh, East, West);
            var crossing = path.Crossings.ToArray().Single();
            Require(crossing.Link == id && crossing.User == 4 && path.Points[crossing.Point] == link.To);
            Require(mesh.Links().Single().IsAttached && link.DebugLines().Length > 2);
            mesh.SetLink(id, DoorState.Shut);
            Require(!path.Holds(mesh) && mesh.Links().Single().State == DoorState.Shut);
        }

        public static void DebugTrianglesCoverTheFloor()
        {
            using var mesh = Yard();
            static double Area(DebugTriangle it) => (((it.B.Z - it.A.Z) * (it.C.X - it.A.X)) - ((it.B.X - it.A.X) * (it.C.Z - it.A.Z))) / 2;
            Near(mesh.Tiles().SelectMany(tile => mesh.DebugTriangles(tile)).Sum(Area), 800);
            mesh.AddObstacle(Pillar);
            Require(mesh.DebugLines(mesh.TileAt(Middle)).Any(line => line.Kind == LineKind.Wall));
        }
    }
}
