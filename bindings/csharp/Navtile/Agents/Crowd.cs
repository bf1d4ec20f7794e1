using System;
using static Navtile.Native;

namespace Navtile
{
    /// <summary>
    /// Agents that walk to their goals and avoid each other. A span that it returns is overwritten by
    /// the next call of the same method.
    /// </summary>
    public sealed unsafe class Crowd : Handle
    {
        private readonly ReusedArray<CrowdAgent> agents = new();
        private readonly ReusedArray<float> positions = new();
        private readonly ReusedArray<Vec3> corners = new();
        private readonly ReusedArray<CrowdEvent> events = new();

        /// <summary>Makes an empty crowd.</summary>
        public Crowd(CrowdOptions? options = null) : base(Create((options ?? new CrowdOptions()).Raw)) { }

        /// <summary>How many agents wait for a search.</summary>
        public int Queued
        {
            get
            {
                nuint queued;
                Check(nt_crowd_queued(this, &queued));
                return (int)queued;
            }
        }

        /// <summary>Adds an agent with no goal, on the floor that a position snaps to. With none it is lost.</summary>
        public AgentId AddAgent(NavMesh mesh, Vec3 position, AgentOptions? options = null)
        {
            using var lease = (options ?? AgentOptions.Default).Lend(out var raw);
            AgentId id;
            Check(nt_crowd_add_agent(this, mesh, position, &raw, &id));
            return id;
        }

        /// <summary>Gives an agent other options. It keeps its place and its goal.</summary>
        public void SetOptions(NavMesh mesh, AgentId id, AgentOptions? options)
        {
            using var lease = (options ?? AgentOptions.Default).Lend(out var raw);
            Check(nt_crowd_set_options(this, mesh, id, &raw));
        }

        /// <summary>Adds a body, such as a player, which agents avoid and the crowd never moves.</summary>
        public AgentId AddBody(Vec3 position, BodyOptions? options = null)
        {
            var raw = (options ?? new BodyOptions()).Raw;
            AgentId id;
            Check(nt_crowd_add_body(this, position, &raw, &id));
            return id;
        }

        /// <summary>Tells where a body is, and how it moves, so that agents can foresee it.</summary>
        public void MoveBody(AgentId id, Vec3 position, Vec3 velocity) => Check(nt_crowd_move_body(this, id, position, velocity));

        /// <summary>Removes an agent or a body.</summary>
        public void Remove(AgentId id) => Check(nt_crowd_remove(this, id));

        /// <summary>Sets or moves an agent's goal. A chaser can call this every frame.</summary>
        public void SetGoal(NavMesh mesh, AgentId id, Goal goal) => Check(nt_crowd_set_goal(this, mesh, id, Goal.Raw(&goal)));

        /// <summary>Drops an agent's goal. One that is on a link crosses it first.</summary>
        public void Stop(AgentId id) => Check(nt_crowd_stop(this, id));

        /// <summary>Tells where the game has moved an agent. It slides there, and so passes no wall.</summary>
        public void SetPosition(NavMesh mesh, AgentId id, Vec3 position) => Check(nt_crowd_set_position(this, mesh, id, position));

        /// <summary>Puts an agent on the floor that a position snaps to, whatever lies between. It keeps its goal.</summary>
        public void Teleport(NavMesh mesh, AgentId id, Vec3 position) => Check(nt_crowd_teleport(this, mesh, id, position));

        /// <summary>Puts an agent that is on a link at its far end, and frees the link.</summary>
        public void FinishLink(AgentId id) => Check(nt_crowd_finish_link(this, id));

        /// <summary>Moves every agent on by some seconds, and renews the events.</summary>
        public void Step(NavMesh mesh, double seconds) => Check(nt_crowd_step(this, mesh, seconds));

        /// <summary>Gives one agent or body.</summary>
        public CrowdAgent Agent(AgentId id)
        {
            CrowdAgent agent;
            Check(nt_crowd_agent(this, id, &agent));
            return agent;
        }

        /// <summary>Lists all agents, without the bodies. Until one is removed, they are in the order of their adding.</summary>
        public ReadOnlySpan<CrowdAgent> Agents() =>
            agents.Fill(this, static (crowd, items, capacity, count) => nt_crowd_agents(crowd, items, capacity, count));

        /// <summary>Lists the x, y and z of each agent, in the order of <see cref="Agents"/>.</summary>
        public ReadOnlySpan<float> Positions() =>
            positions.Fill(this, static (crowd, items, capacity, count) => nt_crowd_positions(crowd, items, capacity, count));

        /// <summary>Lists the corners ahead of an agent, and its path's end.</summary>
        public ReadOnlySpan<Vec3> Corners(AgentId id) =>
            corners.Fill((crowd: this, id), static (state, items, capacity, count) =>
                nt_crowd_corners(state.crowd, state.id, items, capacity, count));

        /// <summary>Lists what happened in the latest step.</summary>
        public ReadOnlySpan<CrowdEvent> Events() =>
            events.Fill(this, static (crowd, items, capacity, count) => nt_crowd_events(crowd, items, capacity, count));

        private static IntPtr Create(NtCrowdOptions options)
        {
            IntPtr made;
            return Made(nt_crowd_create(&options, &made), &made);
        }

        private protected override void Destroy() => nt_crowd_destroy(handle);
    }
}
