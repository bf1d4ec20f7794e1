using static Navtile.Native;

namespace Navtile
{
    /// <summary>Who moves an agent.</summary>
    public enum Movement : uint
    {
        /// <summary>The crowd moves the agent, and carries it over off-mesh links.</summary>
        Crowd = NT_MOVEMENT_CROWD,
        /// <summary>The crowd moves the agent on the floor, and hands it to the game at each off-mesh link.</summary>
        CrowdOnFloor = NT_MOVEMENT_CROWD_ON_FLOOR,
        /// <summary>The crowd gives only a velocity. The game moves the agent, and calls <c>SetPosition</c>.</summary>
        Game = NT_MOVEMENT_GAME,
    }

    public sealed partial class AgentOptions
    {
        internal static readonly AgentOptions Default = new();

        /// <summary>Where it may walk. Null allows every area.</summary>
        public Filter? Filter { get; set; }

        /// <summary>The options of its paths. Null leaves the defaults.</summary>
        public PathOptions? Path { get; set; }

        internal Lease Lend(out NtAgentOptions raw)
        {
            var filter = new Lease(Filter);
            raw = Raw;
            raw.filter = filter.Pointer;
            raw.path = Path?.Raw ?? raw.path;
            return filter;
        }
    }
}
