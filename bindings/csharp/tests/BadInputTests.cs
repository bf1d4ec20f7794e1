using System;
using static Navtile.Tests.Checks;

namespace Navtile.Tests
{
    internal static class BadInputTests
    {
        public static void TheLibraryNamesTheCause()
        {
            using var mesh = Yard();
            using var snapshot = mesh.Snapshot();
            using var query = new Query();
            using var crowd = new Crowd();
            ulong digest = mesh.Digest();
            Fails(Status.InvalidArgument, () => query.FindPath(mesh, new Vec3(double.NaN, 0, 0), East), "NaN");
            Fails(Status.InvalidArgument, () => query.FindPath(mesh, West, Goal.Beside(default)));
            Fails(Status.InvalidArgument, () => mesh.AddObstacle(Shape.Cylinder(Middle, -1, 2)), "radius");
            Fails(Status.InvalidArgument, () => mesh.AddObstacle(default));
            Fails(Status.InvalidArgument, () => mesh.Stats(size: 4), "4");
            Fails(Status.InvalidArgument, () => crowd.AddAgent(mesh, West, new AgentOptions { Movement = (Movement)77 }), "77");
            Fails(Status.InvalidArgument, () => crowd.Step(mesh, -1));
            Fails(Status.InvalidArgument, () => Level.FromTriangles(new float[9], new[] { 0, 1, -1 }));
            Fails(Status.Stale, () => crowd.Stop(default), "agent");
            Fails(Status.Stale, () => mesh.Batch(new[] { ObstacleEdit.Add(Pillar), ObstacleEdit.Remove(default) }), "obstacle");
            Fails(Status.Snapshot, () => snapshot.AddObstacle(Pillar), "snapshot");
            Fails(Status.Io, () => World.Open("né.nav"), "né.nav");
            Fails(Status.BadData, () => World.FromBytes(new byte[99]));
            Require(mesh.Digest() == digest && crowd.Agents().IsEmpty);
        }

        public static void WhatCCannotSeeIsCheckedFirst()
        {
            Throws<ArgumentException>(() => Level.FromGrid(9, 9, new byte[80]), "needs 81");
            Throws<ArgumentException>(() => Level.FromGrid(2, 2, new byte[4], new byte[3]), "areas");
            Throws<ArgumentException>(() => Level.FromHeightmap(65536, 65536, Array.Empty<float>()), "heights");
            Throws<ArgumentException>(() => Level.FromHeightmap(2, 2, new double[4], holes: new byte[1]), "holes");
            Throws<ArgumentException>(() => Level.FromTriangles(new float[8], new int[3]), "vertices");
            Throws<ArgumentException>(() => Level.FromTriangles(new float[9], new int[6], new byte[1]), "areas");
            Throws<ArgumentException>(() => World.Open("yard.nav\0.old"), "zero");
            Throws<ArgumentException>(() => ObstacleEdit.Move(default, Pillar), "no obstacle");
            Throws<ArgumentNullException>(() => World.Open(null!), "path");
            Throws<ArgumentOutOfRangeException>(() => _ = new Query(-1), "size");
            Throws<ArgumentOutOfRangeException>(() => _ = new CrowdOptions { SearchBudget = -1 }, "SearchBudget");
        }

        public static void NullAndDisposedHandlesThrow()
        {
            using var mesh = Yard();
            using var query = new Query();
            using var crowd = new Crowd();
            var filter = new Filter();
            filter.Dispose();
            Throws<ArgumentNullException>(() => query.FindPath(null!, West, East));
            Throws<ObjectDisposedException>(() => crowd.AddAgent(mesh, West, new AgentOptions { Filter = filter }));
            var disposed = new Query();
            disposed.Dispose();
            Throws<ObjectDisposedException>(() => disposed.TryRaycast(mesh, West, East, out _), "Query");
            mesh.Dispose();
            Throws<ObjectDisposedException>(() => crowd.Step(mesh, 1));
            Throws<ObjectDisposedException>(() => query.FindPath(mesh, West, East));
        }

        public static void AnExpiredResultThrows()
        {
            using var mesh = Yard();
            using var query = new Query();
            using var follower = new Follower();
            var uses = new Action[]
            {
                () => query.FindPath(mesh, East, West),
                () => query.TryRaycast(mesh, East, West, out _),
                () => query.Reachable(mesh, East, 5),
                () => query.SetFilter(null),
                () => follower.Update(mesh, query, West),
            };
            foreach (var use in uses)
            {
                var old = query.FindPath(mesh, West, East);
                use();
                Throws<InvalidOperationException>(() => old.Corridor(), "expired");
            }
            Throws<InvalidOperationException>(() => follower.SetPath(mesh, default), "empty");

            var path = query.FindPath(mesh, West, East);
            var points = path.Points;
            query.Dispose();
            Throws<ObjectDisposedException>(() => _ = path.Points, "Query");
            Require(points[1] == East);
        }

        public static void AResultKeepsItsQueryAlive()
        {
            static NavPath Find() => new Query().FindPath(Yard(), West, East);
            var path = Find();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Require(path.Points[1] == East && !path.Corridor().IsEmpty);
        }
    }
}
