using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;

namespace Navtile.Bench
{
    /// <summary>The C# side of the benchmark. bindings/c/bench/compare.rs starts it, and describes its work.</summary>
    internal sealed class Peer : IDisposable
    {
        private const int Agents = 100;

        private readonly Query query = new();
        private readonly NavMesh mesh;
        private readonly Case[] cases;
        private readonly Location[] located;
        private Crowd crowd = new();
        private double sum;

        private Peer(string worldFile, string casesFile)
        {
            using var world = World.Open(worldFile);
            mesh = NavMesh.Load(world);
            cases = MemoryMarshal.Cast<byte, Case>(File.ReadAllBytes(casesFile)).ToArray();
            located = cases.Select(it => query.Locate(mesh, it.Start)!.Value).ToArray();
        }

        public void Dispose()
        {
            crowd.Dispose();
            query.Dispose();
            mesh.Dispose();
        }

        private static void Main(string[] arguments)
        {
            CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
            using var peer = new Peer(arguments[0], arguments[1]);
            while (Console.ReadLine()?.Split(' ') is string[] request)
            {
                peer.Time(request[0], int.Parse(request[1], CultureInfo.InvariantCulture));
            }
        }

        private void Time(string name, int repeats)
        {
            Action work = name switch
            {
                "paths" => FindPaths,
                "rays" => CastRays,
                "located" => CastLocatedRays,
                "crowd" => StepCrowd,
                _ => throw new ArgumentException($"There is no work called {name}."),
            };
            if (name == "crowd")
            {
                RenewCrowd();
            }
            sum = 0;
            var watch = Stopwatch.StartNew();
            for (int i = 0; i < repeats; i++)
            {
                work();
            }
            Console.WriteLine($"{watch.Elapsed.TotalSeconds:R} {sum:R}");
        }

        private void FindPaths()
        {
            foreach (ref var it in cases.AsSpan())
            {
                sum += query.FindPath(mesh, it.Start, it.Goal).Length;
            }
        }

        private void CastRays()
        {
            foreach (ref var it in cases.AsSpan())
            {
                query.TryRaycast(mesh, it.Start, it.Target, out var ray);
                sum += ray.Share;
            }
        }

        private void CastLocatedRays()
        {
            for (int i = 0; i < cases.Length; i++)
            {
                query.TryRaycast(mesh, located[i], cases[i].Target, out var ray);
                sum += ray.Share;
            }
        }

        private void RenewCrowd()
        {
            crowd.Dispose();
            crowd = new Crowd();
            foreach (var it in cases.AsSpan(0, Agents))
            {
                crowd.SetGoal(mesh, crowd.AddAgent(mesh, it.Start), it.Goal);
            }
        }

        private void StepCrowd()
        {
            crowd.Step(mesh, 1.0 / 30);
            foreach (ref readonly var agent in crowd.Agents())
            {
                sum += agent.Position.X;
            }
        }

        [StructLayout(LayoutKind.Sequential)]
        private struct Case
        {
            public Vec3 Start;
            public Vec3 Goal;
            public Vec3 Target;
        }
    }
}
