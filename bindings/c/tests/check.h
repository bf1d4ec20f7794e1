// What the tests share: checks that end the program, and one level.

#include <math.h>
#include <navtile.h>
#include <string.h>

#define CHECK(holds) check(holds, #holds, __FILE__, __LINE__)
#define GIVES(status, call) CHECK((call) == NT_STATUS_##status)
#define OK(call) GIVES(OK, call)
#define NEAR(value, expected, tolerance) CHECK(fabs((value) - (expected)) <= (tolerance))
#define SAYS(words) CHECK(strstr(nt_last_error(), words) != NULL)
#define LENGTH(array) (sizeof(array) / sizeof(array)[0])

void check(bool holds, const char *text, const char *file, int line);

// The yard is an open grid of 90 by 60 cells, in 3 by 2 tiles, for an agent of radius 0.
// The straight way from WEST to EAST is 80 long.
extern const NtVec3 WEST, MIDDLE, EAST;
NtLevel *yard_level(void);
NtBaker *yard_baker(void);
NtMesh *yard_mesh(void);

// A wall from side to side of the yard, through MIDDLE.
NtShape barrier(void);

// The length of the path from WEST to EAST, or 0 if there is none. `filter` may be null.
double crossing(const NtMesh *mesh, size_t size, const NtFilter *filter);

void test_baking(void);
void test_edits(void);
void test_queries(void);
void test_agents(void);
void test_streaming(void);
void test_import(const char *detour_set);
void test_bad_input(void);
