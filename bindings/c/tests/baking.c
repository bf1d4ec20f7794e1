#include "check.h"
#include <stdio.h>

// Bakes a level and frees it. The floor must have this area, less what the radius erodes.
static NtMesh *bake(NtLevel *level, double area, double eroded) {
    NtBakeOptions options = nt_default_bake_options();
    NtBaker *baker;
    NtMesh *mesh;
    NtStats stats;
    char text[256];
    size_t count;
    OK(nt_level_warnings(level, text, sizeof text, &count));
    CHECK(count == 1 && text[0] == '\0');
    OK(nt_baker_create(level, &options, &baker));
    OK(nt_baker_bake(baker, &mesh));
    OK(nt_baker_warnings(baker, 0, text, sizeof text, &count));
    CHECK(count == strlen(text) + 1);
    OK(nt_mesh_stats(mesh, 0, &stats));
    CHECK(stats.area <= area + 0.5 && stats.area >= area - eroded - 0.5);
    nt_baker_destroy(baker);
    nt_level_destroy(level);
    return mesh;
}

static uint8_t area_at(const NtMesh *mesh, NtVec3 position) {
    NtQuery *query;
    NtLocation location;
    NtPolygonInfo info;
    OK(nt_query_create(0, &query));
    OK(nt_query_locate(query, mesh, position, &location));
    OK(nt_mesh_polygon(mesh, 0, location.polygon, &info));
    nt_query_destroy(query);
    return info.area;
}

static void triangles_and_terrain_bake_in_either_precision(void) {
    const float floats[] = {0, 0, 0, 0, 0, 8, 8, 0, 8, 8, 0, 0};
    const double doubles[] = {0, 0, 0, 0, 0, 8, 8, 0, 8, 8, 0, 0};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const uint8_t areas[] = {3, 4};
    const NtVec2 corner[] = {{5, 0}, {8, 0}, {8, 3}, {5, 3}};
    const NtVolume volume = {corner, 4, -1, 1, 9};
    NtTriangles triangles = nt_default_triangles();
    triangles.vertices.floats = floats;
    triangles.vertex_count = 4;
    triangles.indices = indices;
    triangles.triangle_count = 2;
    triangles.areas = areas;
    triangles.volumes = &volume;
    triangles.volume_count = 1;
    NtLevel *square, *terrain, *level;
    OK(nt_level_from_triangles(&triangles, &square));

    const double heights[] = {0, 0, 0, 0, 0, 0};
    NtHeightmap heightmap = nt_default_heightmap();
    heightmap.columns = 3;
    heightmap.rows = 2;
    heightmap.heights.doubles = heights;
    heightmap.spacing = 4;
    heightmap.origin = nt_vec3(8, 0, 0);
    OK(nt_level_from_heightmap(&heightmap, &terrain));

    const NtLevel *parts[] = {square, terrain};
    OK(nt_level_join(parts, 2, &level));
    NtMesh *mesh = bake(level, 64 + 32, 48 * 0.6);
    CHECK(area_at(mesh, nt_vec3(2, 0, 6)) == 3 && area_at(mesh, nt_vec3(6, 0, 4)) == 4);
    CHECK(area_at(mesh, nt_vec3(6, 0, 2)) == 9 && area_at(mesh, nt_vec3(14, 0, 2)) == 0);
    nt_mesh_destroy(mesh);
    nt_level_destroy(square);
    nt_level_destroy(terrain);

    triangles.vertices = (NtNumbers){NULL, doubles};
    triangles.volume_count = 0;
    triangles.is_walkable = true;
    OK(nt_level_from_triangles(&triangles, &level));
    nt_mesh_destroy(bake(level, 64, 0));
}

static void outlines_keep_their_holes(void) {
    const NtVec2 outer[] = {{0, 0}, {10, 0}, {10, 10}, {0, 10}};
    const NtVec2 hole[] = {{1, 1}, {3, 1}, {3, 3}, {1, 3}};
    const NtVec2 block[] = {{5, 5}, {8, 5}, {8, 8}, {5, 8}};
    const NtOutline outlines[] = {{NT_OUTLINE_FLOOR, outer, 4, 7},
                                  {NT_OUTLINE_HOLE, hole, 4, 0},
                                  {NT_OUTLINE_OBSTACLE, block, 4, 0}};
    NtLevel *level;
    GIVES(INVALID_ARGUMENT, nt_level_from_outlines(outlines + 1, 2, &level));
    OK(nt_level_from_outlines(outlines, 3, &level));
    NtMesh *mesh = bake(level, 100 - 4 - 9, 1);
    CHECK(area_at(mesh, nt_vec3(9, 0, 1)) == 7);
    nt_mesh_destroy(mesh);
}

static void a_file_is_read_with_its_options(void) {
    FILE *file = fopen("floor.obj", "w");
    CHECK(file != NULL);
    fputs("o lawn\nv 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nf 1 2 3 4\n", file);
    fclose(file);
    const NtNamedArea lawn = {"lawn", 5};
    NtReadOptions options = nt_default_read_options();
    options.scale = 2;
    options.areas = &lawn;
    options.area_count = 1;
    NtLevel *level;
    OK(nt_level_read("floor.obj", &options, &level));
    NtMesh *mesh = bake(level, 64, 32 * 0.6);
    CHECK(area_at(mesh, nt_vec3(6, 0, 6)) == 5);
    nt_mesh_destroy(mesh);
}

static void each_size_keeps_its_own_distance(void) {
    NtAgentSize sizes[] = {nt_default_agent_size(), nt_default_agent_size()};
    sizes[1].radius = 2;
    NtBakeOptions options = nt_default_bake_options();
    options.sizes = sizes;
    options.size_count = 2;
    NtLevel *level = yard_level();
    NtBaker *baker;
    NtMesh *mesh;
    NtSettings settings;
    OK(nt_baker_create(level, &options, &baker));
    OK(nt_baker_bake(baker, &mesh));
    OK(nt_mesh_settings(mesh, 1, &settings));
    CHECK(settings.size_count == 2 && settings.agent.radius == 2);

    // The wall leaves a gap of 3.
    NtShape wall = barrier();
    NtObstacleId id;
    wall.position.z = 3;
    OK(nt_mesh_add_obstacle(mesh, &wall, &id));
    CHECK(crossing(mesh, 0, NULL) > 80 && crossing(mesh, 1, NULL) == 0);
    nt_mesh_destroy(mesh);
    nt_baker_destroy(baker);
    nt_level_destroy(level);
}

static void rebake(NtBaker *baker, NtMesh *mesh) {
    NtTiles *tiles;
    OK(nt_baker_rebake(baker, &tiles));
    OK(nt_mesh_rebake_tiles(mesh, tiles));
    nt_tiles_destroy(tiles);
}

static void cells_are_rebaked(void) {
    NtBaker *baker = yard_baker();
    NtMesh *mesh = yard_mesh();
    OK(nt_baker_set_cell(baker, 75, 19, false));
    OK(nt_baker_set_cell(baker, 75, 20, false));
    OK(nt_baker_clear_stale(baker));
    rebake(baker, mesh);
    CHECK(crossing(mesh, 0, NULL) == 80);
    OK(nt_baker_set_cell_area(baker, 70, 5, 6));
    rebake(baker, mesh);
    CHECK(crossing(mesh, 0, NULL) > 80 && area_at(mesh, nt_vec3(70.5, 0, 5.5)) == 6);
    OK(nt_mesh_revert_tile(mesh, (NtTileCoord){2, 0}));
    GIVES(NOT_FOUND, nt_mesh_revert_tile(mesh, (NtTileCoord){2, 0}));
    CHECK(crossing(mesh, 0, NULL) == 80);
    nt_mesh_destroy(mesh);
    nt_baker_destroy(baker);
}

static NtLevel *strip(double west, double east) {
    const NtVec2 points[] = {{west, 15}, {east, 15}, {east, 25}, {west, 25}};
    const NtOutline outline = {NT_OUTLINE_FLOOR, points, 4, 0};
    NtLevel *level;
    OK(nt_level_from_outlines(&outline, 1, &level));
    return level;
}

static void pieces_are_rebaked(void) {
    NtLevel *bank = strip(0, 50), *bridge = strip(40, 90), *raft = strip(60, 90);
    NtBakeOptions options = nt_default_bake_options();
    NtBaker *baker;
    NtMesh *mesh;
    NtPieceId id;
    OK(nt_baker_create(bank, &options, &baker));
    OK(nt_baker_bake(baker, &mesh));
    OK(nt_baker_add_piece(baker, raft, &id));
    rebake(baker, mesh);
    CHECK(crossing(mesh, 0, NULL) == 0);
    OK(nt_baker_move_piece(baker, id, bridge));
    rebake(baker, mesh);
    NEAR(crossing(mesh, 0, NULL), 80, 0.01);
    OK(nt_baker_remove_piece(baker, id));
    GIVES(INVALID_ARGUMENT, nt_baker_remove_piece(baker, id));
    rebake(baker, mesh);
    CHECK(crossing(mesh, 0, NULL) == 0);
    nt_mesh_destroy(mesh);
    nt_baker_destroy(baker);
    nt_level_destroy(bank);
    nt_level_destroy(bridge);
    nt_level_destroy(raft);
}

void test_baking(void) {
    triangles_and_terrain_bake_in_either_precision();
    outlines_keep_their_holes();
    a_file_is_read_with_its_options();
    each_size_keeps_its_own_distance();
    cells_are_rebaked();
    pieces_are_rebaked();
}
