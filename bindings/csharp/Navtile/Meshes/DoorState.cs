using static Navtile.Native;

namespace Navtile
{
    /// <summary>Who passes a door or an off-mesh link.</summary>
    public enum DoorState : uint
    {
        /// <summary>Everyone passes.</summary>
        Open = NT_DOOR_OPEN,
        /// <summary>No one passes.</summary>
        Shut = NT_DOOR_SHUT,
        /// <summary><c>Locked + key</c> lets those pass whose filter holds that key, from 0 to 255.</summary>
        Locked = NT_DOOR_LOCKED,
    }
}
