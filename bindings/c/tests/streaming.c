#include "check.h"
#include <stdio.h>

static const NtTileCoord EAST_TILE = {2, 0};

static size_t loaded_tiles(const NtMesh *mesh) {
    size_t count;
    OK(nt_mesh_tiles(mesh, 0, NULL, 0, &count));
    return count;
}

// Damages the first byte that belongs to EAST_TILE, wherever the format puts it.
static NtWorld *damaged_world(uint8_t *bytes, size_t count) {
    for (size_t at = 0;; at++) {
        CHECK(at < count);
        NtWorld *world;
        NtTiles *tiles;
        bytes[at] ^= 1;
        NtStatus opened = nt_world_from_bytes(bytes, count, &world);
        bytes[at] ^= 1;
        if (opened != NT_STATUS_OK) continue;
        if (nt_world_read_tile(world, EAST_TILE, &tiles) != NT_STATUS_OK) return world;
        nt_tiles_destroy(tiles);
        nt_world_destroy(world);
    }
}

static void a_failed_tile_has_a_message(uint8_t *bytes, size_t count) {
    const NtInterest east = {EAST, 0};
    NtWorld *world = damaged_world(bytes, count);
    NtStreamOptions options = nt_default_stream_options();
    NtStreamer *streamer;
    NtStreamReport report;
    NtMesh *mesh;
    GIVES(BAD_DATA, nt_world_check(world));
    options.seconds_per_update = NAN;
    GIVES(INVALID_ARGUMENT, nt_streamer_create(world, &options, &streamer));
    options.seconds_per_update = 1;
    OK(nt_streamer_create(world, &options, &streamer));
    OK(nt_mesh_for_world(world, &mesh));
    OK(nt_streamer_settle(streamer, mesh, &east, 1, &report));
    CHECK(report.failed_count == 1 && report.failed[0].tile.x == EAST_TILE.x);
    CHECK(strstr(report.failed[0].message, "tile") != NULL);
    nt_mesh_destroy(mesh);
    nt_streamer_destroy(streamer);
    nt_world_destroy(world);
}

static void a_world_loads_from_memory(const uint8_t *bytes, size_t count) {
    NtWorld *world;
    NtMesh *mesh;
    NtTiles *tiles;
    GIVES(BAD_DATA, nt_world_from_bytes(bytes, count - 1, &world));
    OK(nt_world_from_bytes(bytes, count, &world));
    OK(nt_world_check(world));
    OK(nt_world_tiles(world, 0, NULL, 0, &count));
    CHECK(count == 6);
    OK(nt_mesh_load(world, &mesh));
    OK(nt_mesh_links(mesh, 0, NULL, 0, &count));
    CHECK(count == 1);
    OK(nt_mesh_remove_tile(mesh, EAST_TILE));
    GIVES(NOT_FOUND, nt_mesh_remove_tile(mesh, EAST_TILE));
    CHECK(crossing(mesh, 0, NULL) == 0);
    OK(nt_world_read_tile(world, EAST_TILE, &tiles));
    nt_world_destroy(world);
    OK(nt_mesh_insert_tiles(mesh, tiles));
    CHECK(crossing(mesh, 0, NULL) == 80);
    nt_tiles_destroy(tiles);
    nt_mesh_destroy(mesh);
}

static void routes_cross_unloaded_tiles(NtPlanner *planner, const NtMesh *mesh) {
    NtRoute *route;
    NtWaypoints waypoints;
    NtOutcome outcome;
    NtTileCoord tiles[8];
    NtVec3 position;
    NtPath path;
    size_t count;
    bool is_outdated;
    OK(nt_planner_set_filter(planner, NULL));
    OK(nt_route_create(nt_goal(EAST), &route));
    GIVES(NOT_FOUND, nt_route_waypoints(route, &waypoints));
    OK(nt_planner_set_avoided(planner, (NtTileCoord){1, 0}, true));
    do OK(nt_planner_plan_slice(planner, mesh, route, WEST, 1, &outcome));
    while (outcome == NT_OUTCOME_SEARCHING);
    OK(nt_route_waypoints(route, &waypoints));
    NEAR(waypoints.length, 30 + 2 * hypot(25, 10), 1);
    OK(nt_planner_set_avoided(planner, (NtTileCoord){1, 0}, false));
    OK(nt_planner_plan(planner, mesh, route, WEST, &outcome));
    OK(nt_planner_is_outdated(planner, mesh, route, &is_outdated));
    CHECK(outcome == NT_OUTCOME_COMPLETE && !is_outdated);
    OK(nt_route_tiles(route, tiles, LENGTH(tiles), &count));
    CHECK(count == 3 && tiles[2].x == 2);
    OK(nt_route_position_at(route, 40, &position));
    NEAR(position.x, 45, 0.01);
    OK(nt_planner_follow(planner, mesh, route, WEST, &path));
    CHECK(path.outcome == NT_OUTCOME_PARTIAL && path.points[path.point_count - 1].x <= 30);
    nt_route_destroy(route);
}

static void a_follower_travels(NtPlanner *planner, NtStreamer *streamer, NtMesh *mesh) {
    NtFollower *follower;
    NtGuidance guidance = {0};
    NtStreamReport report;
    NtTileCoord tiles[8];
    NtVec3 position = WEST;
    size_t count;
    OK(nt_planner_set_slice(planner, 100));
    OK(nt_follower_create(0, &follower));
    OK(nt_follower_set_goal(follower, mesh, nt_goal(EAST)));
    for (int frame = 0; guidance.action != NT_ACTION_ARRIVED; frame++) {
        CHECK(frame < 200);
        OK(nt_follower_travel(follower, mesh, planner, position, &guidance));
        OK(nt_follower_tiles_ahead(follower, tiles, LENGTH(tiles), &count));
        OK(nt_streamer_prefetch(streamer, tiles, count));
        OK(nt_streamer_settle(streamer, mesh, NULL, 0, &report));
        if (guidance.action == NT_ACTION_WALK) position.x = fmin(position.x + 1, guidance.target.x);
    }
    CHECK(position.x == EAST.x);
    nt_follower_destroy(follower);
}

static void a_replaced_tile_is_reloaded(NtBaker *baker, NtStreamer *streamer, NtMesh *mesh) {
    const NtInterest all = {MIDDLE, 100};
    NtStreamReport report;
    NtTiles *tiles;
    OK(nt_streamer_settle(streamer, mesh, &all, 1, &report));
    CHECK(crossing(mesh, 0, NULL) == 80);
    OK(nt_baker_set_cell(baker, 75, 19, false));
    OK(nt_baker_set_cell(baker, 75, 20, false));
    OK(nt_baker_rebake(baker, &tiles));
    OK(nt_world_replace_tiles("yard.nav", tiles));
    OK(nt_streamer_reload(streamer, EAST_TILE));
    OK(nt_streamer_settle(streamer, mesh, &all, 1, &report));
    CHECK(crossing(mesh, 0, NULL) > 80);
    nt_tiles_destroy(tiles);
}

void test_streaming(void) {
    NtBaker *baker = yard_baker();
    NtLink link = nt_link(nt_vec3(5, 0, 50), nt_vec3(8, 0, 50));
    NtWriteOptions write = nt_default_write_options();
    write.links = &link;
    write.link_count = 1;
    write.keep = &WEST;
    write.keep_count = 1;
    OK(nt_baker_write(baker, "yard.nav", &write));

    static uint8_t bytes[1 << 16];
    FILE *file = fopen("yard.nav", "rb");
    CHECK(file != NULL);
    size_t count = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    a_world_loads_from_memory(bytes, count);
    a_failed_tile_has_a_message(bytes, count);

    NtStreamOptions options = nt_default_stream_options();
    NtWorld *world;
    NtMesh *mesh;
    NtStreamer *streamer;
    NtPlanner *planner;
    NtStreamReport report;
    options.hysteresis = 0;
    OK(nt_world_open("yard.nav", &world));
    OK(nt_mesh_for_world(world, &mesh));
    OK(nt_streamer_create(world, &options, &streamer));
    OK(nt_planner_create(world, 0, &planner));
    nt_world_destroy(world);

    const NtInterest west = {WEST, 0};
    OK(nt_streamer_pin(streamer, EAST_TILE));
    OK(nt_streamer_settle(streamer, mesh, &west, 1, &report));
    CHECK(report.loaded_count == 2 && report.pending == 0 && report.memory > 0);
    OK(nt_streamer_unpin(streamer, EAST_TILE));
    OK(nt_streamer_update(streamer, mesh, &west, 1, &report));
    CHECK(report.unloaded_count == 1 && report.unloaded[0].x == 2 && loaded_tiles(mesh) == 1);

    routes_cross_unloaded_tiles(planner, mesh);
    a_follower_travels(planner, streamer, mesh);
    a_replaced_tile_is_reloaded(baker, streamer, mesh);
    nt_mesh_destroy(mesh);
    nt_planner_destroy(planner);
    nt_streamer_destroy(streamer);
    nt_baker_destroy(baker);
}
