using System.IO;
using System.Linq;
using static Navtile.Tests.Checks;

namespace Navtile.Tests
{
    internal static class BakingTests
    {
        private static readonly float[] Square = { 0, 0, 0, 0, 0, 10, 10, 0, 10, 10, 0, 0 };
        private static readonly int[] Indices = { 0, 1, 2, 0, 2, 3 };

        public static void ThePackageMatchesItsLibrary()
        {
            Require(Library.Version == typeof(Library).Assembly.GetName().Version!.ToString(3));
            Require(new BakeOptions().Radius == Library.Auto && new WriteOptions().HasIndex);
            Require(new StreamOptions().Memory == 64 << 20 && new AgentOptions().Speed == 1.5);
        }

        public static void EveryKindOfLevelBakesToItsArea()
        {
            // The agent's radius comes off each side of a 3D level.
            const double Eroded = 9.2 * 9.2;
            Near(AreaOf(Level.FromTriangles(Square, Indices)), Eroded, 6);
            Near(AreaOf(Level.FromTriangles(Square.Select(it => 2.0 * it).ToArray(), Indices, isWalkable: true)), 400, 1);
            Near(AreaOf(Level.FromHeightmap(6, 6, new float[36], spacing: 2)), Eroded, 6);
            Near(AreaOf(Level.FromGrid(2, 2, new byte[] { 1, 1, 1, 0 }, cellSize: 3)), 27);
            Near(AreaOf(Level.FromOutlines(new Outline(OutlineKind.Floor, Ring(0, 10)), new Outline(OutlineKind.Hole, Ring(4, 6)))), 96);
            using var near = Level.FromTriangles(Square, Indices);
            using var far = Level.FromHeightmap(11, 11, new double[121], origin: new Vec3(30, 0, 0));
            Near(AreaOf(Level.Join(near, far)), 2 * Eroded, 12);

            File.WriteAllText("étage.obj", "v 0 0 0\nv 0 0 5\nv 5 0 5\nv 5 0 0\no floor\nf 1 2 3\no rug\nf 1 3 4\n");
            var options = new ReadOptions { Scale = 2, IsWalkable = true, Exclude = new[] { "rug" }, Areas = { ["floor"] = 3 } };
            Near(AreaOf(Level.Read("étage.obj", options)), 50, 1);
        }

        public static void AreasComeFromTrianglesAndVolumes()
        {
            using var level = Level.FromTriangles(Square, Indices, new byte[] { 1, 2 }, new[] { new AreaVolume(Ring(4, 6), -1, 1, 7) });
            using var baker = new Baker(level);
            using var mesh = baker.Bake();
            using var query = new Query();
            int AreaAt(double x, double z) => mesh.Polygon(query.Locate(mesh, new Vec3(x, 0, z))!.Value.Polygon).Area;
            Require(AreaAt(2, 8) == 1 && AreaAt(8, 2) == 2 && AreaAt(5, 5) == 7);
        }

        public static void EachSizeHasItsOwnFloor()
        {
            var giant = AgentSize.Person;
            giant.Radius = 2;
            using var mesh = Yard(new BakeOptions { Sizes = new[] { AgentSize.Person, giant } });
            using var query = new Query(size: 1);
            Require(mesh.Settings(1).SizeCount == 2 && mesh.Settings(1).Agent.Radius == 2);
            Near(query.NearestWall(mesh, West, 9)!.Value.Distance, 3, 0.2);
        }

        public static void ARebakeChangesTheMesh()
        {
            using var baker = YardBaker();
            using var mesh = baker.Bake();
            baker.SetCell(3, 3, isFloor: false);
            using var tiles = baker.Rebake();
            mesh.RebakeTiles(tiles);
            Near(mesh.Stats().Area, 799);
            Require(mesh.RevertTile(new TileCoord(0, 0)) && !mesh.RevertTile(new TileCoord(0, 0)));
            Near(mesh.Stats().Area, 800);
        }

        public static void ADetourSetImports()
        {
            using var detour = DetourImport.Read(DetourSet);
            detour.Write("imported.nav");
            using var world = World.Open("imported.nav");
            using NavMesh baked = detour.Bake(), loaded = NavMesh.Load(world);
            Require(detour.Areas()[0].Flags != 0 && baked.Stats().Polygons > 100);
            Near(loaded.Stats().Area, baked.Stats().Area);
        }

        private static Vec2[] Ring(double low, double high) => new Vec2[] { new(low, low), new(high, low), new(high, high), new(low, high) };

        private static double AreaOf(Level level)
        {
            using (level)
            {
                using var baker = new Baker(level);
                using var mesh = baker.Bake();
                return mesh.Stats().Area;
            }
        }
    }
}
