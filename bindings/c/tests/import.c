#include "check.h"

void test_import(const char *detour_set) {
    const char *missing = "missing.bin", *other = "yard.nav";
    NtImport *detour;
    GIVES(IO, nt_import_read(&missing, 1, &detour));
    GIVES(BAD_DATA, nt_import_read(&other, 1, &detour));
    OK(nt_import_read(&detour_set, 1, &detour));

    NtDetourArea areas[256];
    char text[4096];
    size_t count;
    OK(nt_import_areas(detour, areas, LENGTH(areas), &count));
    CHECK(count > 0 && areas[0].flags != 0);
    OK(nt_import_warnings(detour, text, sizeof text, &count));
    CHECK(count == strlen(text) + 1);

    NtWriteOptions options = nt_default_write_options();
    NtWorld *world;
    NtMesh *baked, *loaded;
    NtStats baked_stats, loaded_stats;
    OK(nt_import_bake(detour, &baked));
    OK(nt_import_write(detour, "imported.nav", &options));
    OK(nt_world_open("imported.nav", &world));
    OK(nt_mesh_load(world, &loaded));
    OK(nt_mesh_stats(baked, 0, &baked_stats));
    OK(nt_mesh_stats(loaded, 0, &loaded_stats));
    CHECK(baked_stats.polygons > 100 && baked_stats.area == loaded_stats.area);
    nt_mesh_destroy(baked);
    nt_mesh_destroy(loaded);
    nt_world_destroy(world);
    nt_import_destroy(detour);
}
