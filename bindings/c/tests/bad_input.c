#include "check.h"

static void null_changes_nothing(NtMesh *mesh, NtQuery *query) {
    NtShape wall = barrier();
    NtObstacleId id;
    NtPath path;
    NtWorld *world;
    size_t count;
    GIVES(NULL_POINTER, nt_mesh_add_obstacle(NULL, &wall, &id));
    SAYS("`mesh` is null");
    GIVES(NULL_POINTER, nt_mesh_add_obstacle(mesh, NULL, &id));
    GIVES(NULL_POINTER, nt_mesh_add_obstacle(mesh, &wall, NULL));
    CHECK(crossing(mesh, 0, NULL) == 80);
    wall = nt_prism(NULL, 4, 0, 1);
    GIVES(NULL_POINTER, nt_mesh_add_obstacle(mesh, &wall, &id));
    GIVES(NULL_POINTER, nt_world_open(NULL, &world));
    GIVES(NULL_POINTER, nt_mesh_tiles(mesh, 0, NULL, 3, &count));
    GIVES(INVALID_ARGUMENT, nt_query_path(query, mesh, nt_start_at(NULL), nt_goal(EAST), &path));
    GIVES(INVALID_ARGUMENT, nt_query_path(query, mesh, nt_start(WEST), nt_goal_at(NULL), &path));
    nt_mesh_destroy(NULL);
}

static void nonsense_is_refused(NtMesh *mesh, NtQuery *query) {
    NtShape shape = nt_cylinder(MIDDLE, -1, 2);
    NtObstacleId id = {0};
    NtPath path;
    NtStats stats;
    GIVES(INVALID_ARGUMENT, nt_mesh_add_obstacle(mesh, &shape, &id));
    SAYS("radius");
    shape.kind = 99;
    GIVES(INVALID_ARGUMENT, nt_mesh_add_obstacle(mesh, &shape, &id));
    SAYS("99");
    const NtGoal goals[] = {nt_goal(nt_vec3(1e300, 0, 0)), nt_goal(nt_vec3_from_floats(NULL)),
                            nt_goal_within(EAST, -1),      nt_goal_within(EAST, NAN),
                            nt_goal_beside(id, 1),         nt_goal_beside(id, 0)};
    for (size_t i = 0; i < LENGTH(goals); i++) {
        GIVES(INVALID_ARGUMENT, nt_query_path(query, mesh, nt_start(WEST), goals[i], &path));
    }
    GIVES(INVALID_ARGUMENT, nt_query_resume(query, mesh, 1, &path));
    GIVES(INVALID_ARGUMENT, nt_mesh_stats(mesh, 1, &stats));
}

static void bad_levels_and_files_are_refused(void) {
    const float vertices[9] = {0};
    const uint32_t indices[] = {0, 1, 3};
    NtTriangles triangles = nt_default_triangles();
    NtReadOptions options = nt_default_read_options();
    NtLevel *level;
    NtWorld *world;
    triangles.vertex_count = 3;
    triangles.indices = indices;
    triangles.triangle_count = 1;
    GIVES(NULL_POINTER, nt_level_from_triangles(&triangles, &level));
    triangles.vertices.floats = vertices;
    GIVES(INVALID_ARGUMENT, nt_level_from_triangles(&triangles, &level));
    triangles.vertex_count = SIZE_MAX;
    GIVES(INVALID_ARGUMENT, nt_level_from_triangles(&triangles, &level));
    GIVES(IO, nt_level_read("missing.obj", &options, &level));
    SAYS("missing.obj");
    GIVES(IO, nt_world_open("missing.nav", &world));
    GIVES(INVALID_ARGUMENT, nt_world_open("\xff", &world));
    GIVES(BAD_DATA, nt_world_from_bytes(NULL, 0, &world));
}

static void a_short_array_is_not_overrun(const NtMesh *mesh) {
    NtTileCoord tiles[3] = {{7, 7}, {7, 7}, {7, 7}};
    size_t count;
    GIVES(BUFFER_TOO_SMALL, nt_mesh_tiles(mesh, 0, tiles, 2, &count));
    CHECK(count == 6 && tiles[1].x != 7 && tiles[2].x == 7);
}

// The second triangle faces down, which gives a warning.
static void a_cut_string_still_ends(void) {
    const float vertices[] = {0, 0, 0, 0, 0, 9, 9, 0, 0, 20, 0, 0, 40, 0, 0, 20, 0, 20};
    const uint32_t indices[] = {0, 1, 2, 3, 4, 5};
    NtTriangles triangles = nt_default_triangles();
    NtBakeOptions options = nt_default_bake_options();
    NtLevel *level;
    NtBaker *baker;
    NtMesh *mesh;
    char text[] = "########";
    size_t count;
    triangles.vertices.floats = vertices;
    triangles.vertex_count = 6;
    triangles.indices = indices;
    triangles.triangle_count = 2;
    OK(nt_level_from_triangles(&triangles, &level));
    OK(nt_baker_create(level, &options, &baker));
    OK(nt_baker_bake(baker, &mesh));
    GIVES(BUFFER_TOO_SMALL, nt_baker_warnings(baker, 0, text, 4, &count));
    CHECK(count > 4 && strlen(text) == 3 && text[0] != '#' && text[4] == '#');
    nt_mesh_destroy(mesh);
    nt_baker_destroy(baker);
    nt_level_destroy(level);
}

// No id that the library gives out has such a number, so the lookup panics.
static void a_panic_is_a_status(const NtMesh *mesh, NtQuery *query) {
    NtLocation location = {0};
    NtPolygonInfo info;
    GIVES(STALE, nt_mesh_polygon(mesh, 0, location.polygon, &info));
    OK(nt_query_locate(query, mesh, WEST, &location));
    location.polygon.number = UINT32_MAX;
    GIVES(INTERNAL, nt_mesh_polygon(mesh, 0, location.polygon, &info));
    SAYS("panicked");
    CHECK(crossing(mesh, 0, NULL) == 80);
}

void test_bad_input(void) {
    NtMesh *mesh = yard_mesh();
    NtQuery *query;
    OK(nt_query_create(0, &query));
    null_changes_nothing(mesh, query);
    nonsense_is_refused(mesh, query);
    bad_levels_and_files_are_refused();
    a_short_array_is_not_overrun(mesh);
    a_cut_string_still_ends();
    a_panic_is_a_status(mesh, query);
    nt_query_destroy(query);
    nt_mesh_destroy(mesh);
}
