using System;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>One change in a batch.</summary>
    public struct ObstacleEdit
    {
        /// <summary>The obstacle. For one that is added, the batch fills it in.</summary>
        public ObstacleId Id { get; internal set; }

        internal Shape? Shape { get; private set; }

        /// <summary>Adds an obstacle or a paint.</summary>
        public static ObstacleEdit Add(Shape shape) => new() { Shape = shape };

        /// <summary>Gives an obstacle another place or shape.</summary>
        public static ObstacleEdit Move(ObstacleId id, Shape shape) =>
            id != default ? new() { Id = id, Shape = shape } : throw new ArgumentException("It names no obstacle.", nameof(id));

        /// <summary>Removes an obstacle.</summary>
        public static ObstacleEdit Remove(ObstacleId id) => new() { Id = id };
    }

    /// <summary>A batch whose carving can run on another thread.</summary>
    public sealed class Rebuild : Handle
    {
        internal Rebuild(IntPtr made) : base(made) { }

        /// <summary>Carves the tiles, which is nearly all the work. It does not touch the mesh.</summary>
        public void Run() => Check(nt_rebuild_run(this));

        private protected override void Destroy() => nt_rebuild_destroy(handle);
    }
}
