// The C side of the benchmark. compare.rs starts it, and describes its work.

#define _POSIX_C_SOURCE 199309L

#include <navtile.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_CASES = 1000, AGENTS = 100 };

static struct { NtVec3 start, goal, target; } cases[MAX_CASES];
static NtLocation located[MAX_CASES];
static size_t case_count;
static NtMesh *mesh;
static NtQuery *query;
static NtCrowd *crowd;
static double sum;

static void check(NtStatus status) {
    if (status != NT_STATUS_OK) {
        fprintf(stderr, "%s\n", nt_last_error());
        exit(1);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void find_paths(void) {
    for (size_t i = 0; i < case_count; i++) {
        NtPath path;
        check(nt_query_path(query, mesh, nt_start(cases[i].start), nt_goal(cases[i].goal), &path));
        sum += path.length;
    }
}

static void cast_rays(void) {
    for (size_t i = 0; i < case_count; i++) {
        NtRay ray;
        check(nt_query_raycast(query, mesh, nt_start(cases[i].start), cases[i].target, &ray, NULL));
        sum += ray.share;
    }
}

static void cast_located_rays(void) {
    for (size_t i = 0; i < case_count; i++) {
        NtRay ray;
        check(nt_query_raycast(query, mesh, nt_start_at(&located[i]), cases[i].target, &ray, NULL));
        sum += ray.share;
    }
}

static void renew_crowd(void) {
    NtCrowdOptions options = nt_default_crowd_options();
    NtAgentOptions agent = nt_default_agent_options();
    nt_crowd_destroy(crowd);
    check(nt_crowd_create(&options, &crowd));
    for (size_t i = 0; i < AGENTS; i++) {
        NtAgentId id;
        check(nt_crowd_add_agent(crowd, mesh, cases[i].start, &agent, &id));
        check(nt_crowd_set_goal(crowd, mesh, id, nt_goal(cases[i].goal)));
    }
}

static void step_crowd(void) {
    NtAgent agents[AGENTS];
    size_t count;
    check(nt_crowd_step(crowd, mesh, 1.0 / 30.0));
    check(nt_crowd_agents(crowd, agents, AGENTS, &count));
    for (size_t i = 0; i < count; i++) sum += agents[i].position.x;
}

int main(int argc, char **argv) {
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
    if (!file) {
        fputs("usage: peer WORLD CASES\n", stderr);
        return 1;
    }
    case_count = fread(cases, sizeof cases[0], MAX_CASES, file);
    fclose(file);

    NtWorld *world;
    check(nt_world_open(argv[1], &world));
    check(nt_mesh_load(world, &mesh));
    nt_world_destroy(world);
    check(nt_query_create(0, &query));
    for (size_t i = 0; i < case_count; i++) {
        check(nt_query_locate(query, mesh, cases[i].start, &located[i]));
    }

    char name[16];
    int repeats;
    while (scanf("%15s %d", name, &repeats) == 2) {
        void (*work)(void) = step_crowd;
        if (strcmp(name, "paths") == 0) work = find_paths;
        if (strcmp(name, "rays") == 0) work = cast_rays;
        if (strcmp(name, "located") == 0) work = cast_located_rays;
        if (work == step_crowd) renew_crowd();
        sum = 0;
        double began = now();
        while (repeats-- > 0) work();
        printf("%.9f %.17g\n", now() - began, sum);
        fflush(stdout);
    }
    nt_crowd_destroy(crowd);
    nt_query_destroy(query);
    nt_mesh_destroy(mesh);
    return 0;
}
