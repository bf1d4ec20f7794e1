using System;
using System.Collections.Generic;
using System.Linq;
using static Navtile.Tests.Checks;

namespace Navtile.Tests
{
    internal static class AgentTests
    {
        public static void ACrowdWalksRoundAnObstacle()
        {
            using var mesh = Yard(new BakeOptions { Radius = 0.4 });
            using var crowd = new Crowd();
            mesh.AddObstacle(Pillar);
            var goals = new Dictionary<AgentId, Vec3>();
            // There are more agents than a list's first array holds.
            for (int row = 1; row < 20; row++)
            {
                var id = crowd.AddAgent(mesh, new Vec3(5, 0, row), new AgentOptions { Speed = 3 });
                goals[id] = new Vec3(30 + (row % 2 * 4), 0, row);
                crowd.SetGoal(mesh, id, goals[id]);
            }
            var arrived = new HashSet<AgentId>();
            for (int step = 0; step < 30 * 30; step++)
            {
                crowd.Step(mesh, 1.0 / 30);
                arrived.UnionWith(crowd.Events().ToArray().Where(it => it.Kind == EventKind.Arrived).Select(it => it.Agent));
            }
            Require(arrived.SetEquals(goals.Keys) && crowd.Agents().Length == 19 && crowd.Positions().Length == 57);
            foreach (var agent in crowd.Agents())
            {
                Near(agent.Position.X, goals[agent.Id].X, 1);
                Near(agent.Position.Z, goals[agent.Id].Z, 1);
            }
        }

        public static void AnAgentObeysItsFilter()
        {
            using var mesh = Yard(new BakeOptions { Radius = 0.4 });
            using var crowd = new Crowd();
            using var filter = new Filter();
            mesh.AddObstacle(Fence.Painting(1));
            filter.SetAllowed(1, false);
            var id = crowd.AddAgent(mesh, West, new AgentOptions { Filter = filter, Path = new PathOptions { Closest = true } });
            crowd.SetGoal(mesh, id, East);
            for (int step = 0; step < 300; step++)
            {
                crowd.Step(mesh, 0.1);
            }
            Near(crowd.Agent(id).Position.X, 19, 0.6);
        }

        public static void AFollowerLeadsFromCornerToCorner()
        {
            using var mesh = Yard();
            using var query = new Query();
            using var follower = new Follower();
            mesh.AddObstacle(Pillar);
            follower.SetPath(mesh, query.FindPath(mesh, West, East));
            var guidance = follower.Update(mesh, query, West);
            Require(follower.Corners().Length == 3 && follower.Location!.Value.Position == West && follower.TakeLink() == null);
            for (int corner = 0; corner < 3; corner++)
            {
                Require(guidance.Action == FollowerAction.Walk);
                guidance = follower.Update(mesh, query, guidance.Target);
            }
            Require(guidance.Action == FollowerAction.Arrived);
        }
    }
}
