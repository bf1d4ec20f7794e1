#include "check.h"

static const NtVec3 TAKEOFF = {42, 0, 20}, LANDING = {48, 0, 20};

static void a_follower_takes_the_link(const NtMesh *mesh) {
    NtFollower *follower;
    NtQuery *query;
    NtGuidance guidance;
    NtLocation location;
    NtCorner corners[3];
    NtPolygonId polygons[8];
    NtPath path;
    NtVec3 landing;
    size_t count;
    NtPathOptions options = nt_default_path_options();
    OK(nt_query_create(0, &query));
    OK(nt_follower_create(0, &follower));
    OK(nt_follower_set_options(follower, &options));
    OK(nt_follower_set_filter(follower, NULL));
    OK(nt_follower_set_reach(follower, 0.5));
    OK(nt_follower_set_goal(follower, mesh, nt_goal(EAST)));
    OK(nt_follower_update(follower, mesh, query, WEST, &guidance));
    CHECK(guidance.action == NT_ACTION_WALK && guidance.target.x == TAKEOFF.x);
    OK(nt_follower_corners(follower, corners, 3, &count));
    CHECK(count == 3 && corners[0].link.value != 0 && corners[1].link.value == 0);
    OK(nt_follower_location(follower, &location));
    OK(nt_follower_corridor(follower, polygons, LENGTH(polygons), &count));
    CHECK(nt_polygon_id_equals(polygons[0], location.polygon));
    GIVES(NOT_FOUND, nt_follower_take_link(follower, &landing));

    OK(nt_follower_relocate(follower));
    OK(nt_follower_replan(follower));
    OK(nt_follower_update(follower, mesh, query, TAKEOFF, &guidance));
    CHECK(guidance.action == NT_ACTION_TAKE_LINK && guidance.user == 8);
    OK(nt_follower_take_link(follower, &landing));
    CHECK(landing.x == LANDING.x);
    OK(nt_follower_stop(follower));
    OK(nt_follower_update(follower, mesh, query, landing, &guidance));
    CHECK(guidance.action == NT_ACTION_IDLE);

    OK(nt_query_path(query, mesh, nt_start(landing), nt_goal(EAST), &path));
    OK(nt_follower_set_path(follower, mesh, &path));
    OK(nt_follower_update(follower, mesh, query, landing, &guidance));
    CHECK(guidance.action == NT_ACTION_WALK && guidance.target.x == EAST.x);
    nt_follower_destroy(follower);
    nt_query_destroy(query);
}

// Steps until something happens to an agent.
static NtEvent next_event(NtCrowd *crowd, const NtMesh *mesh) {
    NtEvent event;
    size_t count = 0;
    for (int step = 0; count == 0; step++) {
        CHECK(step < 500);
        OK(nt_crowd_step(crowd, mesh, 0.1));
        OK(nt_crowd_events(crowd, &event, 1, &count));
    }
    return event;
}

static void a_crowd_walks_to_its_goal(const NtMesh *mesh) {
    NtCrowdOptions options = nt_default_crowd_options();
    NtAgentOptions walker = nt_default_agent_options();
    NtBodyOptions player = nt_default_body_options();
    NtCrowd *crowd;
    NtAgentId idler, id, body;
    NtAgent agent, agents[2];
    NtVec3 corners[3];
    float xyz[6];
    size_t count;
    walker.radius = 0.4;
    OK(nt_crowd_create(&options, &crowd));
    OK(nt_crowd_add_agent(crowd, mesh, nt_vec3(5, 0, 50), &walker, &idler));
    OK(nt_crowd_add_agent(crowd, mesh, WEST, &walker, &id));
    OK(nt_crowd_add_body(crowd, MIDDLE, &player, &body));
    OK(nt_crowd_move_body(crowd, body, nt_vec3(20, 0, 20), nt_vec3(0, 0, 0)));
    walker.speed = 5;
    walker.movement = NT_MOVEMENT_CROWD_ON_FLOOR;
    OK(nt_crowd_set_options(crowd, mesh, id, &walker));
    OK(nt_crowd_set_goal(crowd, mesh, id, nt_goal(EAST)));
    OK(nt_crowd_step(crowd, mesh, 1));
    OK(nt_crowd_queued(crowd, &count));
    CHECK(count == 0);
    OK(nt_crowd_corners(crowd, id, corners, 3, &count));
    CHECK(count == 3 && corners[2].x == EAST.x);
    OK(nt_crowd_agent(crowd, id, &agent));
    CHECK(agent.state == NT_AGENT_STATE_MOVING && agent.radius == 0.4);
    NEAR(agent.velocity.x, 5, 0.1);

    NtEvent event = next_event(crowd, mesh);
    CHECK(event.kind == NT_EVENT_KIND_AT_LINK && event.agent.serial == id.serial);
    CHECK(event.user == 8 && event.from.x == TAKEOFF.x && event.to.x == LANDING.x);
    OK(nt_crowd_finish_link(crowd, id));
    CHECK(next_event(crowd, mesh).kind == NT_EVENT_KIND_ARRIVED);
    OK(nt_crowd_agents(crowd, agents, 2, &count));
    CHECK(count == 2 && agents[0].state == NT_AGENT_STATE_IDLE);
    CHECK(agents[1].state == NT_AGENT_STATE_ARRIVED && agents[1].id.slot == id.slot);
    NEAR(agents[1].position.x, EAST.x, 0.5);

    // The link leads only east.
    OK(nt_crowd_set_goal(crowd, mesh, id, nt_goal(WEST)));
    event = next_event(crowd, mesh);
    CHECK(event.kind == NT_EVENT_KIND_NO_WAY && event.reason == NT_OUTCOME_UNREACHABLE);
    OK(nt_crowd_stop(crowd, id));
    OK(nt_crowd_teleport(crowd, mesh, id, WEST));
    OK(nt_crowd_set_position(crowd, mesh, idler, nt_vec3(5.25, 0, 50)));
    OK(nt_crowd_positions(crowd, xyz, 6, &count));
    CHECK(count == 6 && xyz[0] == 5.25f && xyz[2] == 50 && xyz[3] == 5 && xyz[5] == 20);
    OK(nt_crowd_remove(crowd, id));
    GIVES(STALE, nt_crowd_agent(crowd, id, &agent));
    GIVES(STALE, nt_crowd_stop(crowd, (NtAgentId){0, 0}));
    GIVES(STALE, nt_crowd_stop(crowd, (NtAgentId){1, UINT32_MAX}));
    nt_crowd_destroy(crowd);
}

void test_agents(void) {
    NtMesh *mesh = yard_mesh();
    NtShape wall = barrier();
    NtLink link = nt_link(TAKEOFF, LANDING);
    NtObstacleId obstacle;
    NtLinkId id;
    link.user = 8;
    OK(nt_mesh_add_obstacle(mesh, &wall, &obstacle));
    OK(nt_mesh_add_link(mesh, &link, &id));
    a_follower_takes_the_link(mesh);
    a_crowd_walks_to_its_goal(mesh);
    nt_mesh_destroy(mesh);
}
