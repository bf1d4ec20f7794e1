using static Navtile.Native;

namespace Navtile
{
    // Doors and off-mesh links, which have the same states.
    public sealed unsafe partial class NavMesh
    {
        /// <summary>Adds a door.</summary>
        public DoorId AddDoor(in Shape shape, DoorState state)
        {
            fixed (Vec2* points = shape.Points)
            {
                var raw = shape.Raw(points);
                DoorId id;
                Check(nt_mesh_add_door(this, &raw, (uint)state, &id));
                return id;
            }
        }

        /// <summary>Opens, shuts or locks a door. No tile is rebuilt.</summary>
        public void SetDoor(DoorId id, DoorState state) => Check(nt_mesh_set_door(this, id, (uint)state));

        /// <summary>Gives a door another place or shape. It keeps its state.</summary>
        public void MoveDoor(DoorId id, in Shape shape)
        {
            fixed (Vec2* points = shape.Points)
            {
                var raw = shape.Raw(points);
                Check(nt_mesh_move_door(this, id, &raw));
            }
        }

        /// <summary>Removes a door.</summary>
        public void RemoveDoor(DoorId id) => Check(nt_mesh_remove_door(this, id));

        /// <summary>Gives the state of a door.</summary>
        public DoorState DoorState(DoorId id)
        {
            uint state;
            Check(nt_mesh_door_state(this, id, &state));
            return (DoorState)state;
        }

        /// <summary>Lists the doors, in no fixed order.</summary>
        public DoorInfo[] Doors() => Lists.ToArray<DoorInfo>((items, capacity, count) => nt_mesh_doors(this, items, capacity, count));

        /// <summary>Lists the doors that lie over a polygon.</summary>
        public DoorId[] DoorsOver(PolygonId polygon, int size = 0) =>
            Lists.ToArray<DoorId>((items, capacity, count) =>
                nt_mesh_doors_over(this, Size(size, nameof(size)), polygon, items, capacity, count));

        /// <summary>Adds an open link. Paths take it whenever both its ends are on the mesh.</summary>
        public LinkId AddLink(Link link)
        {
            LinkId id;
            Check(nt_mesh_add_link(this, &link, &id));
            return id;
        }

        /// <summary>Opens, shuts or locks a link.</summary>
        public void SetLink(LinkId id, DoorState state) => Check(nt_mesh_set_link(this, id, (uint)state));

        /// <summary>Gives a link other ends or terms. It keeps its id and its state.</summary>
        public void MoveLink(LinkId id, Link link) => Check(nt_mesh_move_link(this, id, &link));

        /// <summary>Removes a link.</summary>
        public void RemoveLink(LinkId id) => Check(nt_mesh_remove_link(this, id));

        /// <summary>Lists the links of one size, usable or not, in no fixed order.</summary>
        public LinkInfo[] Links(int size = 0) =>
            Lists.ToArray<LinkInfo>((items, capacity, count) => nt_mesh_links(this, Size(size, nameof(size)), items, capacity, count));
    }
}
