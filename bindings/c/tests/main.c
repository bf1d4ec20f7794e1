// Calls every function of the header, on levels whose answers can be worked out by hand.
// Its argument is a Detour navmesh set, and it writes files into the current directory.

#include "check.h"
#include <stdio.h>
#include <stdlib.h>

const NtVec3 WEST = {5, 0, 20}, MIDDLE = {45, 0, 20}, EAST = {85, 0, 20};

void check(bool holds, const char *text, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\nlatest message: %s\n", file, line, text, nt_last_error());
    exit(1);
}

NtLevel *yard_level(void) {
    uint8_t cells[90 * 60];
    memset(cells, 1, sizeof cells);
    NtGrid grid = nt_default_grid();
    grid.width = 90;
    grid.depth = 60;
    grid.cells = cells;
    NtLevel *level;
    OK(nt_level_from_grid(&grid, &level));
    return level;
}

NtBaker *yard_baker(void) {
    NtLevel *level = yard_level();
    NtBakeOptions options = nt_default_bake_options();
    NtBaker *baker;
    OK(nt_baker_create(level, &options, &baker));
    nt_level_destroy(level);
    return baker;
}

NtMesh *yard_mesh(void) {
    NtBaker *baker = yard_baker();
    NtMesh *mesh;
    OK(nt_baker_bake(baker, &mesh));
    nt_baker_destroy(baker);
    return mesh;
}

NtShape barrier(void) {
    return nt_wall(nt_vec3(45, 0, -1), (NtVec2){45, 61}, 2, 2);
}

double crossing(const NtMesh *mesh, size_t size, const NtFilter *filter) {
    NtQuery *query;
    NtPath path;
    OK(nt_query_create(size, &query));
    OK(nt_query_set_filter(query, filter));
    OK(nt_query_path(query, mesh, nt_start(WEST), nt_goal(EAST), &path));
    nt_query_destroy(query);
    return path.length;
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    CHECK(*nt_last_error() == '\0');
    test_baking();
    test_edits();
    test_queries();
    test_agents();
    test_streaming();
    test_import(argv[1]);
    test_bad_input();
    printf("navtile %s passed\n", nt_version());
    return 0;
}
