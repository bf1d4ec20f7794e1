#include "check.h"

static NtMesh *mesh;
static NtQuery *query;

static void points_are_found(void) {
    const float floats[] = {5, 9, 20};
    NtVec3 above = nt_vec3_from_floats(floats);
    NtLocation location, closest;
    float xyz[3];
    GIVES(NOT_FOUND, nt_query_locate(query, mesh, above, &location));
    GIVES(NOT_FOUND,
          nt_query_locate_within(query, mesh, above, (NtSnapRange){1, 10, 1}, &location));
    OK(nt_query_locate_within(query, mesh, above, (NtSnapRange){1, 1, 10}, &location));
    OK(nt_query_floor_beneath(query, mesh, above, &location));
    OK(nt_vec3_to_floats(&location.position, 1, xyz));
    CHECK(xyz[0] == 5 && xyz[1] == 0 && xyz[2] == 20);
    OK(nt_mesh_closest_on(mesh, 0, location.polygon, EAST, &closest));
    CHECK(closest.position.x == 30 && nt_polygon_id_equals(closest.polygon, location.polygon));
    OK(nt_query_nearest(query, mesh, nt_vec3(95, 0, 20), 6, &location));
    CHECK(location.position.x == 90 && location.polygon.tile.x == 2);
    OK(nt_query_nearest_reachable(query, mesh, nt_start(WEST), nt_vec3(-3, 0, 7), 6, &location));
    CHECK(location.position.x == 0 && location.position.z == 7);

    uint64_t seed = 1;
    OK(nt_query_random_point(query, mesh, &seed, &location));
    OK(nt_query_random_reachable_point(query, mesh, nt_start(WEST), &seed, &closest));
    CHECK(location.position.x != closest.position.x);
    OK(nt_query_random_point_around(query, mesh, nt_start(MIDDLE), 3, &seed, &location));
    CHECK(hypot(location.position.x - MIDDLE.x, location.position.z - MIDDLE.z) <= 3.01);
}

static void paths_take_locations_ranges_and_options(void) {
    NtLocation west, east;
    NtPath path;
    NtPolygons corridor;
    NtVec3 points[8];
    size_t count;
    bool answer;
    OK(nt_query_locate(query, mesh, WEST, &west));
    OK(nt_query_locate(query, mesh, EAST, &east));
    OK(nt_query_path(query, mesh, nt_start_at(&west), nt_goal_at(&east), &path));
    CHECK(path.outcome == NT_OUTCOME_COMPLETE && path.point_count == 2 && path.points[1].x == 85);
    OK(nt_path_corridor(&path, &corridor));
    CHECK(corridor.count == 3 && nt_polygon_id_equals(corridor.ids[2], east.polygon));
    CHECK(!nt_polygon_id_equals(corridor.ids[1], east.polygon));
    OK(nt_path_is_cheapest(&path, &answer));
    CHECK(answer);
    OK(nt_path_drape(&path, mesh, 0, points, LENGTH(points), &count));
    CHECK(points[0].x == 5 && points[count - 1].x == 85);

    NtShape barrel = nt_cylinder(EAST, 2, 2);
    NtObstacleId id;
    OK(nt_mesh_add_obstacle(mesh, &barrel, &id));
    OK(nt_path_holds(&path, mesh, 0, &answer));
    CHECK(!answer);
    GIVES(STALE, nt_query_path(query, mesh, nt_start_at(&east), nt_goal(WEST), &path));
    OK(nt_query_path(query, mesh, nt_start(WEST), nt_goal_beside(id, 3), &path));
    NEAR(path.length, 75, 0.2);
    OK(nt_mesh_remove_obstacle(mesh, id));

    const NtGoal goals[] = {nt_goal(EAST), nt_goal_within(MIDDLE, 10)};
    NtPathOptions options = nt_default_path_options();
    OK(nt_query_begin(query, mesh, nt_start(WEST), goals, 2, &options));
    do OK(nt_query_resume(query, mesh, 1, &path));
    while (path.outcome == NT_OUTCOME_SEARCHING);
    CHECK(path.goal == 1);
    NEAR(path.length, 30, 0.01);
    OK(nt_query_expansions(query, &count));
    CHECK(count < 20);
    options.limit = 29;
    OK(nt_query_path_with(query, mesh, nt_start(WEST), goals, 2, &options, &path));
    CHECK(path.outcome == NT_OUTCOME_OVER_LIMIT && path.point_count == 0);
    GIVES(INVALID_ARGUMENT, nt_path_corridor(&path, &corridor));
}

static void rays_and_slides_meet_the_edge(void) {
    NtRay ray;
    NtLocation end;
    OK(nt_query_raycast(query, mesh, nt_start(WEST), EAST, &ray, NULL));
    CHECK(ray.share == 1 && !ray.hit.is_blocked && ray.polygons.count == 3);
    OK(nt_query_raycast(query, mesh, nt_start(EAST), nt_vec3(105, 0, 20), &ray, &end));
    CHECK(ray.share == 0.25 && ray.hit.is_blocked && ray.hit.normal.x == -1);
    CHECK(end.position.x == 90);
    GIVES(NOT_FOUND, nt_query_raycast(query, mesh, nt_start(nt_vec3(-9, 0, 0)), EAST, &ray, NULL));

    NtSlide slide;
    OK(nt_query_slide(query, mesh, nt_start(WEST), nt_vec3(-5, 0, 24), &slide));
    CHECK(slide.hit.is_blocked);
    NEAR(slide.end.position.x, 0, 0.01);
    NEAR(slide.end.position.z, 24, 0.01);
    OK(nt_query_slide(query, mesh, nt_start_at(&slide.end), MIDDLE, &slide));
    CHECK(!slide.hit.is_blocked && slide.end.position.x == 45);
}

// Each tile of the yard is one square polygon.
static void surroundings_are_listed(void) {
    const NtWall *walls;
    const NtReached *reached;
    NtNearestWall wall;
    NtPolygons polygons;
    size_t count;
    OK(nt_query_walls(query, mesh, nt_start(EAST), 6, &walls, &count));
    CHECK(count == 1 && walls->from.x == 90 && walls->to.x == 90 &&
          walls->from.z + walls->to.z == 30);
    OK(nt_query_nearest_wall(query, mesh, nt_start(WEST), 6, &wall));
    CHECK(wall.distance == 5 && wall.normal.x == 1 && wall.position.z == 20);
    GIVES(NOT_FOUND, nt_query_nearest_wall(query, mesh, nt_start(WEST), 4, &wall));
    OK(nt_query_polygons_around(query, mesh, nt_start(WEST), 11, &polygons));
    CHECK(polygons.count == 2 && polygons.ids[1].tile.x == 0 && polygons.ids[1].tile.z == 1);
    OK(nt_query_polygons_in_box(query, mesh, WEST, nt_vec3(35, 1, 35), &polygons));
    CHECK(polygons.count == 4);
    const NtVec3 corners[] = {WEST, EAST, {45, 0, 10}};
    OK(nt_query_polygons_within(query, mesh, nt_start(WEST), corners, 3, &polygons));
    CHECK(polygons.count == 3);
    OK(nt_query_polygons_of_goal(query, mesh, nt_goal(EAST), &polygons));
    CHECK(polygons.count == 1 && polygons.ids[0].tile.x == 2);
    OK(nt_query_reachable(query, mesh, nt_start(WEST), 26, &reached, &count));
    CHECK(count == 3 && reached[2].polygon.tile.x == 1 && reached[2].cost == 25);
}

static void a_field_leads_to_its_goal(void) {
    const NtGoal goals[] = {nt_goal(WEST), nt_goal(EAST)};
    NtField *field;
    NtSample sample;
    NtPath path;
    bool is_settled;
    OK(nt_field_create(&field));
    OK(nt_field_begin(field, mesh, 0, goals, 2, NULL));
    OK(nt_field_resume_towards(field, nt_start(MIDDLE), 0, &is_settled));
    CHECK(!is_settled);
    OK(nt_field_resume(field, SIZE_MAX, &is_settled));
    OK(nt_field_sample(field, nt_start(nt_vec3(55, 0, 60)), &sample));
    CHECK(is_settled && sample.goal == 1 && sample.corner.x == 85 && sample.link.value == 0);
    NEAR(sample.distance, 50, 0.01);
    OK(nt_field_path(field, nt_start(nt_vec3(8, 0, 24)), &path));
    NEAR(path.length, 5, 0.01);
    nt_field_destroy(field);
}

static void a_tile_is_drawn(void) {
    NtTileCoord tile;
    NtPolygonId polygon;
    NtVec3 corners[4];
    NtDebugTriangle triangles[2];
    NtDebugLine lines[64];
    size_t count, kinds[NT_LINE_KIND_LINK + 1] = {0};
    uint64_t stamp;
    OK(nt_mesh_tile_at(mesh, MIDDLE, &tile));
    CHECK(tile.x == 1 && tile.z == 0);
    OK(nt_mesh_polygons(mesh, 0, tile, &polygon, 1, &count));
    OK(nt_mesh_polygon_corners(mesh, 0, polygon, corners, 4, &count));
    CHECK(count == 4 && corners[0].x + corners[2].x == 90);
    OK(nt_debug_triangles(mesh, 0, tile, triangles, 2, &count));
    CHECK(count == 2 && nt_polygon_id_equals(triangles[1].polygon, polygon));
    OK(nt_debug_lines(mesh, 0, tile, lines, LENGTH(lines), &count));
    for (size_t i = 0; i < count; i++) kinds[lines[i].kind]++;
    CHECK(kinds[NT_LINE_KIND_SEAM] == 2 &&
          kinds[NT_LINE_KIND_WALL] + kinds[NT_LINE_KIND_PORTAL] == 4);
    NtLink link = nt_link(WEST, EAST);
    OK(nt_debug_link(&link, lines, LENGTH(lines), &count));
    CHECK(count > 2 && lines[0].kind == NT_LINE_KIND_LINK && lines[0].from.x == 5);
    OK(nt_debug_stamp(mesh, 0, tile, &stamp));
    CHECK(stamp != 0);
    OK(nt_debug_stamp(mesh, 0, (NtTileCoord){9, 9}, &stamp));
    CHECK(stamp == 0);
}

void test_queries(void) {
    mesh = yard_mesh();
    OK(nt_query_create(0, &query));
    points_are_found();
    paths_take_locations_ranges_and_options();
    rays_and_slides_meet_the_edge();
    surroundings_are_listed();
    a_field_leads_to_its_goal();
    a_tile_is_drawn();
    nt_query_destroy(query);
    nt_mesh_destroy(mesh);
}
