#include "check.h"
#include <stdlib.h>

static uint64_t digest(const NtMesh *mesh) {
    uint64_t value;
    OK(nt_mesh_digest(mesh, 0, &value));
    return value;
}

static void paths_bend_round_obstacles(NtMesh *mesh) {
    NtMesh *snapshot, *clone;
    OK(nt_mesh_snapshot(mesh, &snapshot));
    OK(nt_mesh_clone(mesh, &clone));

    // The box reaches from 40 to 50 in x, and from 14 to 26 in z.
    NtShape shape = nt_box(MIDDLE, nt_vec3(10, 2, 12), 0);
    NtObstacleId id;
    NtObstacleInfo info;
    NtTileCoord tile;
    size_t count;
    shape.user = 77;
    OK(nt_mesh_add_obstacle(mesh, &shape, &id));
    NEAR(crossing(mesh, 0, NULL), 10 + 2 * hypot(35, 6), 0.1);
    CHECK(crossing(snapshot, 0, NULL) == 80 && crossing(clone, 0, NULL) == 80);
    OK(nt_mesh_obstacles(mesh, &info, 1, &count));
    CHECK(count == 1 && info.id.value == id.value && info.user == 77);
    OK(nt_mesh_rebuilt(mesh, &tile, 1, &count));
    CHECK(count == 1 && tile.x == 1 && tile.z == 0);

    const NtVec2 diamond[] = {{45, 12}, {47, 20}, {45, 28}, {43, 20}};
    shape = nt_prism(diamond, 4, 10, 2);
    OK(nt_mesh_move_obstacle(mesh, id, &shape));
    CHECK(crossing(mesh, 0, NULL) == 80);
    shape.is_on_every_storey = true;
    OK(nt_mesh_move_obstacle(mesh, id, &shape));
    NEAR(crossing(mesh, 0, NULL), 2 * hypot(40, 8), 0.2);

    GIVES(SNAPSHOT, nt_mesh_remove_obstacle(snapshot, id));
    GIVES(STALE, nt_mesh_remove_obstacle(clone, id));
    OK(nt_mesh_remove_obstacle(mesh, id));
    GIVES(STALE, nt_mesh_remove_obstacle(mesh, id));
    OK(nt_mesh_shrink(mesh));
    OK(nt_mesh_survey(mesh));
    CHECK(digest(mesh) == digest(snapshot));
    nt_mesh_destroy(snapshot);
    nt_mesh_destroy(clone);
}

static void a_batch_is_whole_or_nothing(NtMesh *mesh) {
    NtShape wall = barrier();
    NtObstacleEdit edits[] = {{{0}, &wall}, {{UINT64_MAX}, NULL}};
    GIVES(STALE, nt_mesh_batch(mesh, edits, 2));
    CHECK(edits[0].id.value == 0 && crossing(mesh, 0, NULL) == 80);
    OK(nt_mesh_batch(mesh, edits, 1));
    CHECK(crossing(mesh, 0, NULL) == 0);

    NtRebuild *rebuild;
    edits[0].shape = NULL;
    OK(nt_mesh_prepare(mesh, edits, 1, &rebuild));
    OK(nt_rebuild_run(rebuild));
    CHECK(crossing(mesh, 0, NULL) == 0);
    OK(nt_mesh_commit(mesh, rebuild));
    GIVES(STALE, nt_mesh_commit(mesh, rebuild));
    CHECK(crossing(mesh, 0, NULL) == 80);
    nt_rebuild_destroy(rebuild);
}

static void filters_price_and_exclude_paint(NtMesh *mesh, NtQuery *query) {
    NtShape mud = barrier();
    mud.is_paint = true;
    mud.area = 3;
    NtObstacleId id;
    NtFilter *filter;
    NtPath path;
    OK(nt_mesh_add_obstacle(mesh, &mud, &id));
    OK(nt_filter_create(&filter));
    OK(nt_filter_set_cost(filter, 3, 6));
    GIVES(INVALID_ARGUMENT, nt_filter_set_cost(filter, 3, -2));
    OK(nt_query_set_filter(query, filter));
    OK(nt_query_path(query, mesh, nt_start(WEST), nt_goal(EAST), &path));
    NEAR(path.cost, 78 + 2 * 6, 1.5);
    OK(nt_filter_set_allowed(filter, 3, false));
    CHECK(crossing(mesh, 0, filter) == 0 && crossing(mesh, 0, NULL) == 80);
    OK(nt_query_set_filter(query, NULL));
    OK(nt_mesh_remove_obstacle(mesh, id));
    nt_filter_destroy(filter);
}

static void keys_open_doors(NtMesh *mesh, NtQuery *query) {
    NtShape shape = barrier();
    NtDoorId id, over;
    NtDoorInfo info;
    NtFilter *filter;
    NtLocation location;
    uint32_t state;
    size_t count;
    OK(nt_filter_create(&filter));
    OK(nt_filter_set_key(filter, 9, true));
    OK(nt_mesh_add_door(mesh, &shape, NT_DOOR_OPEN, &id));
    OK(nt_query_locate(query, mesh, MIDDLE, &location));
    OK(nt_mesh_doors_over(mesh, 0, location.polygon, &over, 1, &count));
    CHECK(count == 1 && over.value == id.value);
    OK(nt_mesh_set_door(mesh, id, NT_DOOR_LOCKED + 9));
    CHECK(crossing(mesh, 0, NULL) == 0 && crossing(mesh, 0, filter) == 80);
    GIVES(INVALID_ARGUMENT, nt_mesh_set_door(mesh, id, NT_DOOR_LOCKED + 65536));
    OK(nt_mesh_doors(mesh, &info, 1, &count));
    CHECK(count == 1 && info.state == NT_DOOR_LOCKED + 9);
    OK(nt_mesh_set_door(mesh, id, NT_DOOR_SHUT));
    CHECK(crossing(mesh, 0, filter) == 0);
    shape = nt_cylinder(nt_vec3(45, 0, 50), 1, 2);
    OK(nt_mesh_move_door(mesh, id, &shape));
    OK(nt_mesh_door_state(mesh, id, &state));
    CHECK(state == NT_DOOR_SHUT && crossing(mesh, 0, NULL) == 80);
    OK(nt_mesh_remove_door(mesh, id));
    GIVES(STALE, nt_mesh_door_state(mesh, id, &state));
    nt_filter_destroy(filter);
}

static void links_lead_over_walls(NtMesh *mesh, NtQuery *query) {
    NtShape wall = barrier();
    NtLink link = nt_link(nt_vec3(42, 0, 20), nt_vec3(48, 0, 20));
    NtObstacleId obstacle;
    NtLinkId id;
    NtLinkInfo info;
    NtPath path;
    size_t count;
    OK(nt_mesh_add_obstacle(mesh, &wall, &obstacle));
    OK(nt_mesh_add_link(mesh, &link, &id));
    link.user = 5;
    link.cost = 16;
    OK(nt_mesh_move_link(mesh, id, &link));
    OK(nt_query_path(query, mesh, nt_start(WEST), nt_goal(EAST), &path));
    CHECK(path.cost == 90 && path.crossing_count == 1 && path.crossings[0].point == 1);
    CHECK(path.crossings[0].link.value == id.value && path.crossings[0].user == 5);
    OK(nt_mesh_set_link(mesh, id, NT_DOOR_SHUT));
    OK(nt_mesh_links(mesh, 0, &info, 1, &count));
    CHECK(info.is_attached && info.state == NT_DOOR_SHUT && info.link.cost == 16);
    CHECK(crossing(mesh, 0, NULL) == 0);
    OK(nt_mesh_remove_link(mesh, id));
    GIVES(STALE, nt_mesh_remove_link(mesh, id));
}

static void saves_restore_edits(const NtMesh *mesh) {
    size_t count;
    OK(nt_mesh_edits_to_bytes(mesh, NULL, 0, &count));
    uint8_t *bytes = malloc(count);
    OK(nt_mesh_edits_to_bytes(mesh, bytes, count, &count));
    OK(nt_mesh_save_edits(mesh, "edits"));
    NtMesh *from_bytes = yard_mesh(), *from_file = yard_mesh();
    GIVES(BAD_DATA, nt_mesh_restore_edits(from_bytes, bytes, count - 1));
    CHECK(digest(from_bytes) != digest(mesh));
    OK(nt_mesh_restore_edits(from_bytes, bytes, count));
    OK(nt_mesh_load_edits(from_file, "edits"));
    CHECK(digest(from_bytes) == digest(mesh) && digest(from_file) == digest(mesh));
    nt_mesh_destroy(from_bytes);
    nt_mesh_destroy(from_file);
    free(bytes);
}

void test_edits(void) {
    NtMesh *mesh = yard_mesh();
    NtQuery *query;
    OK(nt_query_create(0, &query));
    paths_bend_round_obstacles(mesh);
    a_batch_is_whole_or_nothing(mesh);
    filters_price_and_exclude_paint(mesh, query);
    keys_open_doors(mesh, query);
    links_lead_over_walls(mesh, query);
    saves_restore_edits(mesh);
    nt_mesh_destroy(mesh);
    nt_query_destroy(query);
}
