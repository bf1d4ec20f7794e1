using System;
using static Navtile.Native;

namespace Navtile
{
    public sealed unsafe partial class NavMesh
    {
        /// <summary>Carves an obstacle, or lays a paint, on the tiles that it touches now or whenever they load.</summary>
        public ObstacleId AddObstacle(in Shape shape)
        {
            fixed (Vec2* points = shape.Points)
            {
                var raw = shape.Raw(points);
                ObstacleId id;
                Check(nt_mesh_add_obstacle(this, &raw, &id));
                return id;
            }
        }

        /// <summary>Gives an obstacle another place or shape.</summary>
        public void MoveObstacle(ObstacleId id, in Shape shape)
        {
            fixed (Vec2* points = shape.Points)
            {
                var raw = shape.Raw(points);
                Check(nt_mesh_move_obstacle(this, id, &raw));
            }
        }

        /// <summary>Removes an obstacle, and restores the floor that only it covered.</summary>
        public void RemoveObstacle(ObstacleId id) => Check(nt_mesh_remove_obstacle(this, id));

        /// <summary>Lists the obstacles and paints, in no fixed order.</summary>
        public ObstacleInfo[] Obstacles() =>
            Lists.ToArray<ObstacleInfo>((items, capacity, count) => nt_mesh_obstacles(this, items, capacity, count));

        /// <summary>Lists the tiles that the latest change to obstacles or to doors' shapes rebuilt.</summary>
        public TileCoord[] Rebuilt() =>
            Lists.ToArray<TileCoord>((items, capacity, count) => nt_mesh_rebuilt(this, items, capacity, count));

        /// <summary>Makes many changes to obstacles, and rebuilds each tile once. If one fails, none is made.</summary>
        public void Batch(Span<ObstacleEdit> edits) => Edit(edits, rebuild: null);

        /// <summary>As <see cref="Batch"/>, but nothing changes until <see cref="Commit"/>. New ids are stale until then.</summary>
        public Rebuild Prepare(Span<ObstacleEdit> edits)
        {
            IntPtr made;
            Edit(edits, &made);
            return new Rebuild(made);
        }

        /// <summary>Makes all the changes of a prepared batch at once.</summary>
        public void Commit(Rebuild rebuild) => Check(nt_mesh_commit(this, rebuild));

        /// <summary>Prepares the edits if there is a place for the rebuild, and otherwise makes them.</summary>
        private void Edit(Span<ObstacleEdit> edits, IntPtr* rebuild)
        {
            using var pins = new Pins();
            var shapes = pins.Pin(new NtShape[edits.Length]);
            var raw = pins.Pin(new NtObstacleEdit[edits.Length], out var count);
            for (int i = 0; i < edits.Length; i++)
            {
                raw[i].id = edits[i].Id;
                if (edits[i].Shape is Shape shape)
                {
                    shapes[i] = shape.Raw(pins.Pin(shape.Points));
                    raw[i].shape = shapes + i;
                }
            }
            Check(rebuild == null ? nt_mesh_batch(this, raw, count) : nt_mesh_prepare(this, raw, count, rebuild));
            for (int i = 0; i < edits.Length; i++)
            {
                edits[i].Id = raw[i].id;
            }
        }
    }
}
