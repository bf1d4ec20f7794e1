// navtile: a tiled, streaming navigation mesh. Y is up, and lengths are in the level's own units.
//
// Statuses. A call that can fail returns an NtStatus, and nt_last_error gives the cause. A call
// that fails writes no result, except for a list that is too long.
//
// Pointers. A null pointer gives NT_STATUS_NULL_POINTER, unless its comment allows one or it is an
// array of no items. Any other must point to what its type says, and must not overlap another
// that the call writes to. Strings are UTF-8 and end in a zero. No call keeps your pointer.
//
// Handles. Each is freed by its own nt_*_destroy, in any order. Destroying null does nothing.
//
// Results. You never free one. Pointers in a result belong to the handle that gave it, and are
// valid until that handle is next passed without const.
//
// Lists. A call with `capacity` and `count` copies into your array, and sets `count` to the length
// of the whole list. If that exceeds a `capacity` above 0, it gives NT_STATUS_BUFFER_TOO_SMALL,
// and the array holds the start. A string ends in a zero even then, and `count` includes its zero.
//
// Threads. Any thread may use any handle. While a call has a handle without const, no other call
// may have it. To query a mesh while it is edited, take a snapshot.

#ifndef NAVTILE_H
#define NAVTILE_H

// cbindgen generates this file from the Rust source. Do not edit it.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The crowd moves the agent, and carries it over off-mesh links.
#define NT_MOVEMENT_CROWD 0

// The crowd moves the agent on the floor, and hands it to the game at each off-mesh link.
#define NT_MOVEMENT_CROWD_ON_FLOOR 1

// The crowd gives only a velocity. The game moves the agent, and calls `nt_crowd_set_position`.
#define NT_MOVEMENT_GAME 2

// The state of a door or a link that everyone passes.
#define NT_DOOR_OPEN 0

// The state of a door or a link that no one passes.
#define NT_DOOR_SHUT 1

// `NT_DOOR_LOCKED + key` lets those pass whose filter holds that key, which is from 0 to 255.
#define NT_DOOR_LOCKED 2

// An outline of floor.
#define NT_OUTLINE_FLOOR 0

// An outline that blocks the floor inside it.
#define NT_OUTLINE_OBSTACLE 1

// An outline that gives its area to the floor inside it.
#define NT_OUTLINE_AREA 2

// A hole in the floor, obstacle or area that comes before it.
#define NT_OUTLINE_HOLE 3

// An open line of no thickness that blocks.
#define NT_OUTLINE_FENCE 4

// The shape of `nt_cylinder`.
#define NT_SHAPE_CYLINDER 0

// The shape of `nt_box`.
#define NT_SHAPE_BOX 1

// The shape of `nt_wall`.
#define NT_SHAPE_WALL 2

// The shape of `nt_prism`.
#define NT_SHAPE_PRISM 3

// In an option whose comment allows it, leaves the choice to navtile.
#define NT_AUTO -1.0

// How a call went.
typedef enum NtStatus {
    // It succeeded.
    NT_STATUS_OK = 0,
    // There is no answer, such as no floor near the position. Nothing is at fault.
    NT_STATUS_NOT_FOUND = 1,
    // A pointer was null.
    NT_STATUS_NULL_POINTER = 2,
    // A position, a measure or an option makes no sense.
    NT_STATUS_INVALID_ARGUMENT = 3,
    // What an id, a location or a path names is gone, or belongs to another mesh or crowd.
    NT_STATUS_STALE = 4,
    // The list is longer than your array, which holds its start.
    NT_STATUS_BUFFER_TOO_SMALL = 5,
    // The call needs the mesh itself, and was given a snapshot.
    NT_STATUS_SNAPSHOT = 6,
    // The system refused to open, read or write a file.
    NT_STATUS_IO = 7,
    // A file or its bytes are damaged, or of another kind or version.
    NT_STATUS_BAD_DATA = 8,
    // navtile itself is at fault. Destroy the handles that the call could change.
    NT_STATUS_INTERNAL = 9,
} NtStatus;

// What an agent is doing.
typedef enum NtAgentState {
    // It has no goal.
    NT_AGENT_STATE_IDLE = 0,
    // It walks towards its goal.
    NT_AGENT_STATE_MOVING = 1,
    // It has come to rest at its goal, or against agents that rest there.
    NT_AGENT_STATE_ARRIVED = 2,
    // It waits for its first path, for a way to open, or for its turn at a link.
    NT_AGENT_STATE_WAITING = 3,
    // It is crossing an off-mesh link.
    NT_AGENT_STATE_ON_LINK = 4,
    // There is no floor under it, or its tile is not loaded.
    NT_AGENT_STATE_LOST = 5,
} NtAgentState;

// What happened to an agent.
typedef enum NtEventKind {
    // It came to rest at its goal.
    NT_EVENT_KIND_ARRIVED = 0,
    // Its turn at a link has come. Unless the crowd carries it over, call `nt_crowd_finish_link`.
    NT_EVENT_KIND_AT_LINK = 1,
    // It has a path, but has come no nearer to its goal for a long time. It keeps trying.
    NT_EVENT_KIND_STUCK = 2,
    // There is no path to its goal, for `reason`. It tries again when that may have changed.
    NT_EVENT_KIND_NO_WAY = 3,
} NtEventKind;

// What a search found.
typedef enum NtOutcome {
    // The shortest path over the loaded tiles.
    NT_OUTCOME_COMPLETE = 0,
    // No goal can be reached, and the path leads as close as can be.
    NT_OUTCOME_PARTIAL = 1,
    // There is no path within the limit.
    NT_OUTCOME_OVER_LIMIT = 2,
    // There is no path, and loading more tiles would not make one.
    NT_OUTCOME_UNREACHABLE = 3,
    // There is no path yet, but loading more tiles may make one.
    NT_OUTCOME_NEEDS_TILES = 4,
    // There is no floor at an end, or within a goal's range.
    NT_OUTCOME_OFF_MESH = 5,
    // A search in slices is not over.
    NT_OUTCOME_SEARCHING = 6,
} NtOutcome;

// What a line shows.
typedef enum NtLineKind {
    // An edge with nothing beyond it.
    NT_LINE_KIND_WALL = 0,
    // An edge between two polygons of a tile.
    NT_LINE_KIND_INNER = 1,
    // An edge on the tile's border.
    NT_LINE_KIND_PORTAL = 2,
    // A stretch of the border where the tile is joined to its neighbour towards +x or +z.
    NT_LINE_KIND_SEAM = 3,
    // A part of the arch or an arrowhead of an off-mesh link.
    NT_LINE_KIND_LINK = 4,
} NtLineKind;

// What a follower tells its agent to do.
typedef enum NtAction {
    // It has no goal.
    NT_ACTION_IDLE = 0,
    // Go straight towards `target`.
    NT_ACTION_WALK = 1,
    // It stands at a link that leads to `target`: see `nt_follower_take_link`.
    NT_ACTION_TAKE_LINK = 2,
    // It is at its goal.
    NT_ACTION_ARRIVED = 3,
    // There is no path, for `reason`. It tries again when that may have changed.
    NT_ACTION_WAIT = 4,
    // There is no floor under it, or its tile is not loaded.
    NT_ACTION_LOST = 5,
} NtAction;

// A level that is ready to bake, for one size of agent or several.
typedef struct NtBaker NtBaker;

// Agents that walk to their goals and avoid each other.
typedef struct NtCrowd NtCrowd;

// The ways from everywhere to the nearest of some goals, on the mesh as it was when it began.
typedef struct NtField NtField;

// Where an agent may walk, what that costs, and which keys it holds. Whatever is given a filter
// takes a copy.
typedef struct NtFilter NtFilter;

// Keeps one agent's path valid as it moves and the mesh changes.
typedef struct NtFollower NtFollower;

// A Detour navmesh that has been read and checked.
typedef struct NtImport NtImport;

// Geometry to bake.
typedef struct NtLevel NtLevel;

// A navigation mesh for one size of agent or several, or a snapshot of one. Sizes are numbered
// from 0, and an edit is made in all of them or in none.
typedef struct NtMesh NtMesh;

// Plans routes over the summaries in a world file, for one size of agent.
typedef struct NtPlanner NtPlanner;

// The working memory of queries on one size of any mesh. Each thread needs its own.
typedef struct NtQuery NtQuery;

// A batch whose carving can run on another thread.
typedef struct NtRebuild NtRebuild;

// The way to one goal, across any number of tiles.
typedef struct NtRoute NtRoute;

// Loads and unloads the tiles of a world, for all its sizes.
typedef struct NtStreamer NtStreamer;

// Tiles on their way into a mesh or a world file, for every size.
typedef struct NtTiles NtTiles;

// An open world file, for one size of agent or several. It reads tiles only when asked.
typedef struct NtWorld NtWorld;

// One size of agent. Start from `nt_default_agent_size`.
typedef struct NtAgentSize {
    // How far its centre stays from walls.
    double radius;
    // The headroom that it needs.
    double height;
    // The highest step that it takes.
    double climb;
    // The steepest ground that it walks, in degrees.
    double slope;
} NtAgentSize;

// The area of floor that is at least so steep.
typedef struct NtSlopeArea {
    // In degrees.
    double slope;
    // The area.
    uint8_t area;
} NtSlopeArea;

// How to bake. Start from `nt_default_bake_options`, in which every measure is `NT_AUTO`.
typedef struct NtBakeOptions {
    // How far the agent's centre stays from walls: by default 0.4, or 0 on a flat level.
    double radius;
    // The headroom that it needs: by default 1.8.
    double height;
    // The highest step that it takes: by default 0.5 for each 1.8 of its height.
    double climb;
    // The steepest ground that it walks: by default 45 degrees.
    double slope;
    // Several sizes of agent, in place of the four measures above.
    const struct NtAgentSize *sizes;
    // How many sizes there are, or 0 for the one above.
    size_t size_count;
    // The width of a tile.
    double tile_size;
    // The width of a voxel of a 3D level: by default a third of the radius.
    double voxel;
    // Generates links down ledges of up to this height: by default none.
    double drop;
    // Generates links over gaps of up to this width: by default none.
    double jump;
    // The areas of steep floor.
    const struct NtSlopeArea *slope_areas;
    // How many there are, up to 8.
    size_t slope_area_count;
} NtBakeOptions;

// A position or a direction. Y is up.
typedef struct NtVec3 {
    // Along the first axis of the plan.
    double x;
    // Up.
    double y;
    // Along the second axis of the plan.
    double z;
} NtVec3;

// A way that does not follow the floor, such as a ladder. Start from `nt_link`.
typedef struct NtLink {
    // Where it starts.
    struct NtVec3 from;
    // Where it leads.
    struct NtVec3 to;
    // What it costs, as a length. `NT_AUTO` is the distance between its ends.
    double cost;
    // Any number of yours, which paths report. Generated links have `UINT64_MAX`.
    uint64_t user;
    // The area by which filters know it. Generated drops have 254, and jumps 255.
    uint8_t area;
    // Whether it also leads back.
    bool is_two_way;
} NtLink;

// What goes into a world file. Start from `nt_default_write_options`.
typedef struct NtWriteOptions {
    // Off-mesh links to store.
    const struct NtLink *links;
    // How many there are.
    size_t link_count;
    // If there are any points here, only the floor that they reach is kept.
    const struct NtVec3 *keep;
    // How many there are.
    size_t keep_count;
    // Islands of at least this area are kept too, and others dropped. `NT_AUTO` sets no such rule.
    double min_area;
    // Whether to store the index that speeds up long paths. The default is true.
    bool has_index;
} NtWriteOptions;

// Names a piece of a baker's level.
typedef struct NtPieceId {
    // 0 is the level that the baker was made with.
    uint64_t value;
} NtPieceId;

// How a crowd works. Start from `nt_default_crowd_options`.
typedef struct NtCrowdOptions {
    // About how many polygons one step may search. The default is 6,000.
    size_t search_budget;
    // How many more for each agent of the crowd. The default is 2.
    size_t search_budget_per_agent;
} NtCrowdOptions;

// How to search. Start from `nt_default_path_options`.
typedef struct NtPathOptions {
    // The most that the path may cost, or `NT_AUTO` for no limit.
    double limit;
    // By about what share a path over unequal costs may be dearer, for a quicker search.
    double slack;
    // How far to keep from the corners of walls, beyond the agent's radius.
    double clearance;
    // How far points move aside at random, so that a group does not walk in single file.
    double variation;
    // Decides the variation. Give each agent its own.
    uint64_t seed;
    // Whether to lead to the closest reachable point when no goal can be reached.
    bool closest;
} NtPathOptions;

// How an agent walks. Start from `nt_default_agent_options`.
typedef struct NtAgentOptions {
    // How far it keeps from other agents. `NT_AUTO` is its mesh's, which alone keeps it from
    // walls.
    double radius;
    // `NT_AUTO` is its mesh's.
    double height;
    // Its top speed. The default is 1.5.
    double speed;
    // With `NT_AUTO` it gains its top speed in the time that it takes to walk its radius.
    double acceleration;
    // Where it may walk. Null allows every area.
    const struct NtFilter *filter;
    // The options of its paths.
    struct NtPathOptions path;
    // The number of its size in the mesh.
    size_t size;
    // It gives way to agents of a higher priority.
    int32_t priority;
    // The avoidance layers that it is in, one for each bit. The default is the first.
    uint32_t layers;
    // The layers that it avoids. The default is all.
    uint32_t avoids;
    // One of `NT_MOVEMENT_*`.
    uint32_t movement;
    // Whether it stays where it is while it is not walking, and others must go round.
    bool holds_ground;
} NtAgentOptions;

// Names an agent or a body until it is removed. All zeros name none.
typedef struct NtAgentId {
    // No other agent or body has the same, so compare ids by this.
    uint64_t serial;
    // For navtile's own use.
    uint32_t slot;
} NtAgentId;

// The shape of a body. Start from `nt_default_body_options`.
typedef struct NtBodyOptions {
    // The default is 0.4.
    double radius;
    // The default is 1.8.
    double height;
    // The avoidance layers that it is in, one for each bit. The default is the first.
    uint32_t layers;
} NtBodyOptions;

// The place of a tile, which holds every storey there.
typedef struct NtTileCoord {
    // The column.
    int32_t x;
    // The row.
    int32_t z;
} NtTileCoord;

// Names a polygon until its tile is rebuilt, replaced or unloaded. All zeros name none.
typedef struct NtPolygonId {
    // The tile that holds it.
    struct NtTileCoord tile;
    // Its place among the tile's polygons.
    uint32_t number;
    // Which version of the tile it belongs to.
    uint64_t generation;
} NtPolygonId;

// A point on the mesh. It spares a query the search for its start, and goes stale with its
// polygon. Copy it whole, and change no field.
typedef struct NtLocation {
    // Where it is, at the height of the floor.
    struct NtVec3 position;
    // For navtile's own use.
    int64_t internal_x;
    // For navtile's own use.
    int64_t internal_z;
    // The polygon that holds it.
    struct NtPolygonId polygon;
    // For navtile's own use.
    bool internal_flag;
} NtLocation;

// Names an obstacle or a paint until it is removed.
typedef struct NtObstacleId {
    // 0 names none.
    uint64_t value;
} NtObstacleId;

// Where a path leads: a point, or any floor within a range.
typedef struct NtGoal {
    // The point, or the middle of the range.
    struct NtVec3 position;
    // If this is not null, it is used instead of `position`.
    const struct NtLocation *location;
    // How near is near enough. With 0 the goal is the point, or as near to the obstacle as can be.
    double range;
    // If this names an obstacle, the range is measured from its shape instead.
    struct NtObstacleId beside;
} NtGoal;

// An agent as the latest step left it.
typedef struct NtAgent {
    // Its id.
    struct NtAgentId id;
    // Where it stands, at the height of the floor.
    struct NtVec3 position;
    // In units a second. For an agent that the game moves, it is the one to apply.
    struct NtVec3 velocity;
    // The corner that it is walking to, or else its position.
    struct NtVec3 corner;
    // How far it keeps from others.
    double radius;
    // What it is doing.
    enum NtAgentState state;
} NtAgent;

// Names an off-mesh link until it is removed.
typedef struct NtLinkId {
    // 0 names none.
    uint64_t value;
} NtLinkId;

// An event, with its details. Those that do not apply are zero.
typedef struct NtEvent {
    // Whom it happened to.
    struct NtAgentId agent;
    // What happened.
    enum NtEventKind kind;
    // Why there is no way.
    enum NtOutcome reason;
    // The link.
    struct NtLinkId link;
    // The link's number.
    uint64_t user;
    // Where the link starts.
    struct NtVec3 from;
    // Where the link leads.
    struct NtVec3 to;
} NtEvent;

// A triangle of the floor, counter-clockwise seen from above.
typedef struct NtDebugTriangle {
    // The first corner.
    struct NtVec3 a;
    // The second corner.
    struct NtVec3 b;
    // The third corner.
    struct NtVec3 c;
    // The polygon that it is part of, by which to find its island and its doors.
    struct NtPolygonId polygon;
    // The polygon's area.
    uint8_t area;
} NtDebugTriangle;

// A line to draw.
typedef struct NtDebugLine {
    // Where it starts.
    struct NtVec3 from;
    // Where it ends.
    struct NtVec3 to;
    // What it shows.
    enum NtLineKind kind;
} NtDebugLine;

// A position in plan.
typedef struct NtVec2 {
    // Along the first axis.
    double x;
    // Along the second axis.
    double z;
} NtVec2;

// The true shape of an obstacle, a paint or a door: the mesh adds the agent's radius. Start from
// `nt_cylinder`, `nt_box`, `nt_wall` or `nt_prism`.
typedef struct NtShape {
    // One of `NT_SHAPE_*`.
    uint32_t kind;
    // The middle of the base, or the start of a wall. A prism uses only the y.
    struct NtVec3 position;
    // How far it rises from the position.
    double height;
    // The radius of a cylinder.
    double radius;
    // The whole size of a box along its own x, or the thickness of a wall.
    double width;
    // The whole size of a box along its own z.
    double depth;
    // How far a box's x axis is turned from the world's x towards its z.
    double radians;
    // The end of a wall.
    struct NtVec2 end;
    // The outline of a prism, which must not cross itself.
    const struct NtVec2 *points;
    // How many points that has.
    size_t point_count;
    // Whether it reaches all floor above and below, whatever its height.
    bool is_on_every_storey;
    // Whether it gives the floor `area`, and blocks nothing.
    bool is_paint;
    // The area that it paints.
    uint8_t area;
    // Any number of yours, by which to know it after it is saved and restored.
    uint64_t user;
} NtShape;

// Names a door until it is removed.
typedef struct NtDoorId {
    // 0 names none.
    uint64_t value;
} NtDoorId;

// A door that is in the mesh.
typedef struct NtDoorInfo {
    // Its id.
    struct NtDoorId id;
    // The number of its shape.
    uint64_t user;
    // One of `NT_DOOR_*`.
    uint32_t state;
} NtDoorInfo;

// Where a query starts.
typedef struct NtStart {
    // A position, which snaps to the mesh.
    struct NtVec3 position;
    // If this is not null, it is used instead.
    const struct NtLocation *location;
} NtStart;

// The way on from a point of a field.
typedef struct NtSample {
    // The cost of the way to the goal.
    double distance;
    // Where to walk straight to.
    struct NtVec3 corner;
    // The off-mesh link to take from that corner, if any.
    struct NtLinkId link;
    // Where that link leads.
    struct NtVec3 landing;
    // Which of the goals the way leads to, from 0.
    size_t goal;
} NtSample;

// Where a path takes an off-mesh link.
typedef struct NtCrossing {
    // The link leads from this one of the path's points to the next.
    size_t point;
    // The link.
    struct NtLinkId link;
    // The link's number.
    uint64_t user;
} NtCrossing;

// A path, borrowed from the handle that found it. It has no points unless it is complete or partial.
typedef struct NtPath {
    // What the search found.
    enum NtOutcome outcome;
    // The start, each corner and the end, at the height of the floor.
    const struct NtVec3 *points;
    // How many points there are.
    size_t point_count;
    // The off-mesh links that it takes, in order.
    const struct NtCrossing *crossings;
    // How many crossings there are.
    size_t crossing_count;
    // Its length in plan.
    double length;
    // Its length, unless areas or links have costs of their own.
    double cost;
    // Which of the goals it leads to, from 0.
    size_t goal;
    // For navtile's own use.
    const void *internal;
} NtPath;

// An action, with its details. Those that do not apply are zero.
typedef struct NtGuidance {
    // What to do.
    enum NtAction action;
    // Why it waits.
    enum NtOutcome reason;
    // The next corner, or the far end of the link.
    struct NtVec3 target;
    // The link.
    struct NtLinkId link;
    // The link's number.
    uint64_t user;
} NtGuidance;

// A corner ahead of a follower.
typedef struct NtCorner {
    // Where it is.
    struct NtVec3 position;
    // The off-mesh link that leads on from it, if any.
    struct NtLinkId link;
} NtCorner;

// The area that stands for one combination of Detour's area and flags.
typedef struct NtDetourArea {
    // The area in navtile, for filters.
    uint8_t area;
    // Detour's area.
    uint8_t detour_area;
    // Detour's flags.
    uint16_t flags;
} NtDetourArea;

// What one size of a mesh was baked with.
typedef struct NtSettings {
    // How many sizes the mesh has.
    size_t size_count;
    // The agent of this size.
    struct NtAgentSize agent;
    // The width of a tile.
    double tile_size;
    // The spacing of the lattice that vertices lie on.
    double step;
} NtSettings;

// What is loaded of one size.
typedef struct NtStats {
    // The tiles.
    size_t tiles;
    // Their polygons.
    size_t polygons;
    // Their connected parts.
    size_t islands;
    // Their floor in plan.
    double area;
} NtStats;

// What a polygon is.
typedef struct NtPolygonInfo {
    // Equal for the polygons that are connected.
    uint32_t island;
    // Its kind of ground. Where paints overlap, it is the highest of them.
    uint8_t area;
    // Whether a door lies over it.
    bool is_under_door;
} NtPolygonInfo;

// An array of numbers in either precision. Set one of the pointers.
typedef struct NtNumbers {
    // The numbers in single precision, or null.
    const float *floats;
    // The numbers in double precision, or null.
    const double *doubles;
} NtNumbers;

// A prism that gives an area to the floor inside it.
typedef struct NtVolume {
    // Its outline.
    const struct NtVec2 *points;
    // How many points that has.
    size_t point_count;
    // The height of its bottom, which may be infinite.
    double low;
    // The height of its top, which may be infinite.
    double high;
    // The area.
    uint8_t area;
} NtVolume;

// A 3D level. Start from `nt_default_triangles`.
typedef struct NtTriangles {
    // The x, y and z of each vertex.
    struct NtNumbers vertices;
    // How many vertices there are.
    size_t vertex_count;
    // Three vertices for each triangle, counter-clockwise seen from its front.
    const uint32_t *indices;
    // How many triangles there are.
    size_t triangle_count;
    // The area of each triangle, or null for plain ground.
    const uint8_t *areas;
    // Volumes that give areas.
    const struct NtVolume *volumes;
    // How many volumes there are.
    size_t volume_count;
    // Whether the triangles already are a navmesh, so that nothing is eroded.
    bool is_walkable;
} NtTriangles;

// A flat level of square cells. Start from `nt_default_grid`.
typedef struct NtGrid {
    // The number of cells along x.
    size_t width;
    // The number of cells along z.
    size_t depth;
    // Cell (x, z) is at `z * width + x`. It is blocked if 0, and otherwise floor.
    const uint8_t *cells;
    // The area of each cell, or null for plain ground.
    const uint8_t *areas;
    // The width of a cell. The default is 1.
    double cell_size;
    // The low corner of the first cell.
    struct NtVec2 origin;
} NtGrid;

// Terrain. Start from `nt_default_heightmap`.
typedef struct NtHeightmap {
    // The number of samples along x.
    size_t columns;
    // The number of samples along z.
    size_t rows;
    // The height of each sample, row by row.
    struct NtNumbers heights;
    // For each sample, anything but 0 leaves it out. It may be null.
    const uint8_t *holes;
    // The distance between samples. The default is 1.
    double spacing;
    // Where the first sample would stand if its height were 0.
    struct NtVec3 origin;
} NtHeightmap;

// One ring or line of a flat level.
typedef struct NtOutline {
    // One of `NT_OUTLINE_*`.
    uint32_t kind;
    // Its points, in either winding.
    const struct NtVec2 *points;
    // How many there are.
    size_t point_count;
    // The area of a floor, or the one that an area gives.
    uint8_t area;
} NtOutline;

// The area of a named part, material or layer of a file.
typedef struct NtNamedArea {
    // The name.
    const char *name;
    // The area.
    uint8_t area;
} NtNamedArea;

// How to read level files. Start from `nt_default_read_options`.
typedef struct NtReadOptions {
    // World units in one unit of the file. The default is 1.
    double scale;
    // Whether z points up in the file.
    bool is_z_up;
    // Whether the file already is a navmesh.
    bool is_walkable;
    // The names of the parts to leave out.
    const char *const *exclude;
    // How many of those there are.
    size_t exclude_count;
    // If there are any, the names of the only parts to take.
    const char *const *only;
    // How many of those there are.
    size_t only_count;
    // The areas of parts.
    const struct NtNamedArea *areas;
    // How many of those there are.
    size_t area_count;
    // The distance between the pixels of a heightmap, or `NT_AUTO` for any other file.
    double spacing;
    // The height of a heightmap's black.
    double black;
    // The height of a heightmap's white.
    double white;
} NtReadOptions;

// A link that is in the mesh.
typedef struct NtLinkInfo {
    // Its id.
    struct NtLinkId id;
    // The link as it was given.
    struct NtLink link;
    // One of `NT_DOOR_*`.
    uint32_t state;
    // Whether both its ends are on the mesh.
    bool is_attached;
    // Whether an end lies in a tile that is not loaded.
    bool needs_tiles;
} NtLinkInfo;

// A wall, at the height of the floor.
typedef struct NtWall {
    // Where it starts.
    struct NtVec3 from;
    // Where it ends.
    struct NtVec3 to;
} NtWall;

// The nearest point of a wall.
typedef struct NtNearestWall {
    // The point, at the height of the floor.
    struct NtVec3 position;
    // Of unit length and level, away from the wall.
    struct NtVec3 normal;
    // How far it is in plan.
    double distance;
} NtNearestWall;

// Polygons that are borrowed from a handle.
typedef struct NtPolygons {
    // The polygons.
    const struct NtPolygonId *ids;
    // How many there are.
    size_t count;
} NtPolygons;

// A polygon within reach.
typedef struct NtReached {
    // The polygon.
    struct NtPolygonId polygon;
    // The cost of the path to its nearest point.
    double cost;
} NtReached;

// An obstacle or a paint that is in the mesh.
typedef struct NtObstacleInfo {
    // Its id.
    struct NtObstacleId id;
    // The number of its shape.
    uint64_t user;
} NtObstacleInfo;

// One change in a batch.
typedef struct NtObstacleEdit {
    // The obstacle to move or remove. With 0 one is added, and its id is written here.
    struct NtObstacleId id;
    // Its new shape, or null to remove it.
    const struct NtShape *shape;
} NtObstacleEdit;

// How far from a position to look for floor.
typedef struct NtSnapRange {
    // The distance in plan.
    double across;
    // How far above the position the floor may be.
    double up;
    // How far below the position the floor may be.
    double down;
} NtSnapRange;

// What a ray or a slide ran into.
typedef struct NtHit {
    // Of unit length, away from the wall. It is vertical if the target is on another storey.
    struct NtVec3 normal;
    // Whether it met a wall. If not, the other fields are zero.
    bool is_blocked;
    // Whether the wall is only the border of a tile that is not loaded.
    bool needs_tile;
} NtHit;

// What a ray met.
typedef struct NtRay {
    // How much of the segment is clear, from 0 to 1.
    double share;
    // What stopped it.
    struct NtHit hit;
    // The polygons that it crossed, borrowed from the query.
    struct NtPolygons polygons;
} NtRay;

// Where a slide ended.
typedef struct NtSlide {
    // The target, if nothing was in the way.
    struct NtLocation end;
    // The last wall that it met.
    struct NtHit hit;
    // The polygons that it crossed, borrowed from the query.
    struct NtPolygons polygons;
} NtSlide;

// The plan of a route, borrowed from it.
typedef struct NtWaypoints {
    // The start, each corner, each point where it enters a tile, and the goal.
    const struct NtVec3 *points;
    // How many points there are.
    size_t point_count;
    // The off-mesh links that it takes, in order.
    const struct NtCrossing *crossings;
    // How many crossings there are.
    size_t crossing_count;
    // Its length in plan.
    double length;
    // Its length, unless areas or links have costs of their own.
    double cost;
} NtWaypoints;

// How to stream. Start from `nt_default_stream_options`.
typedef struct NtStreamOptions {
    // The most bytes for loaded tiles. The default is 64 MiB.
    size_t memory;
    // The most tiles that an update links. The default is 32.
    size_t tiles_per_update;
    // An update links no further tile after this long. `NT_AUTO` sets no limit.
    double seconds_per_update;
    // The threads that read tiles. With 0 each update does. The default is 1.
    size_t threads;
    // How many tiles beyond an interest's radius a loaded tile stays. The default is 1.
    uint8_t hysteresis;
} NtStreamOptions;

// A place round which tiles are wanted.
typedef struct NtInterest {
    // Where it is. Its height plays no part.
    struct NtVec3 position;
    // How far round it.
    double radius;
} NtInterest;

// A tile that could not be loaded. It is not tried again while it stays in range.
typedef struct NtLoadFailure {
    // The tile.
    struct NtTileCoord tile;
    // The cause.
    const char *message;
} NtLoadFailure;

// What an update did, borrowed from the streamer.
typedef struct NtStreamReport {
    // The tiles that came into the mesh.
    const struct NtTileCoord *loaded;
    // How many came.
    size_t loaded_count;
    // The tiles that left it.
    const struct NtTileCoord *unloaded;
    // How many left.
    size_t unloaded_count;
    // The tiles that could not be loaded.
    const struct NtLoadFailure *failed;
    // How many failed.
    size_t failed_count;
    // How many wanted tiles have yet to come.
    size_t pending;
    // The bytes that count against the budget now.
    size_t memory;
    // Whether the next wanted tile does not fit in the budget.
    bool is_full;
} NtStreamReport;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// A person, in metres.
struct NtAgentSize nt_default_agent_size(void);

// The options that suit a person on a level in metres.
struct NtBakeOptions nt_default_bake_options(void);

// Prepares a copy of a level for baking.
enum NtStatus nt_baker_create(const struct NtLevel *level,
                              const struct NtBakeOptions *options,
                              struct NtBaker **baker);

// Frees a baker.
void nt_baker_destroy(struct NtBaker *baker);

// Bakes the whole level on all cores, into a new mesh.
enum NtStatus nt_baker_bake(const struct NtBaker *baker, struct NtMesh **mesh);

// Bakes the whole level on all cores into a world file, which replaces any old one in one step.
enum NtStatus nt_baker_write(const struct NtBaker *baker,
                             const char *path,
                             const struct NtWriteOptions *options);

// Lists what baking has doubted or left out for one size, as one string with a sentence on each
// line.
enum NtStatus nt_baker_warnings(const struct NtBaker *baker,
                                size_t size,
                                char *text,
                                size_t capacity,
                                size_t *count);

// Adds geometry of the level's own kind.
enum NtStatus nt_baker_add_piece(struct NtBaker *baker,
                                 const struct NtLevel *piece,
                                 struct NtPieceId *id);

// Gives a piece another place or shape.
enum NtStatus nt_baker_move_piece(struct NtBaker *baker,
                                  struct NtPieceId id,
                                  const struct NtLevel *piece);

// Takes a piece out of the level.
enum NtStatus nt_baker_remove_piece(struct NtBaker *baker, struct NtPieceId id);

// Makes a cell of a grid floor or blocked.
enum NtStatus nt_baker_set_cell(struct NtBaker *baker, size_t x, size_t z, bool is_floor);

// Gives a cell of a grid another area.
enum NtStatus nt_baker_set_cell_area(struct NtBaker *baker, size_t x, size_t z, uint8_t area);

// Bakes the tiles that edits have touched since the last re-bake, for `nt_mesh_rebake_tiles`.
enum NtStatus nt_baker_rebake(struct NtBaker *baker, struct NtTiles **tiles);

// Forgets which tiles edits have touched, as when a restored save already holds them.
enum NtStatus nt_baker_clear_stale(struct NtBaker *baker);

// Frees tiles.
void nt_tiles_destroy(struct NtTiles *tiles);

// Makes an empty crowd.
enum NtStatus nt_crowd_create(const struct NtCrowdOptions *options, struct NtCrowd **crowd);

// Frees a crowd.
void nt_crowd_destroy(struct NtCrowd *crowd);

// Adds an agent with no goal, on the floor that a position snaps to. With none it is lost.
enum NtStatus nt_crowd_add_agent(struct NtCrowd *crowd,
                                 const struct NtMesh *mesh,
                                 struct NtVec3 position,
                                 const struct NtAgentOptions *options,
                                 struct NtAgentId *id);

// Gives an agent other options. It keeps its place and its goal.
enum NtStatus nt_crowd_set_options(struct NtCrowd *crowd,
                                   const struct NtMesh *mesh,
                                   struct NtAgentId id,
                                   const struct NtAgentOptions *options);

// Adds a body, such as a player, which agents avoid and the crowd never moves.
enum NtStatus nt_crowd_add_body(struct NtCrowd *crowd,
                                struct NtVec3 position,
                                const struct NtBodyOptions *options,
                                struct NtAgentId *id);

// Tells where a body is, and how it moves, so that agents can foresee it.
enum NtStatus nt_crowd_move_body(struct NtCrowd *crowd,
                                 struct NtAgentId id,
                                 struct NtVec3 position,
                                 struct NtVec3 velocity);

// Removes an agent or a body.
enum NtStatus nt_crowd_remove(struct NtCrowd *crowd, struct NtAgentId id);

// Sets or moves an agent's goal. A chaser can call this every frame.
enum NtStatus nt_crowd_set_goal(struct NtCrowd *crowd,
                                const struct NtMesh *mesh,
                                struct NtAgentId id,
                                struct NtGoal goal);

// Drops an agent's goal. One that is on a link crosses it first.
enum NtStatus nt_crowd_stop(struct NtCrowd *crowd, struct NtAgentId id);

// Tells where the game has moved an agent. It slides there, and so passes no wall.
enum NtStatus nt_crowd_set_position(struct NtCrowd *crowd,
                                    const struct NtMesh *mesh,
                                    struct NtAgentId id,
                                    struct NtVec3 position);

// Puts an agent on the floor that a position snaps to, whatever lies between. It keeps its goal.
enum NtStatus nt_crowd_teleport(struct NtCrowd *crowd,
                                const struct NtMesh *mesh,
                                struct NtAgentId id,
                                struct NtVec3 position);

// Puts an agent that is on a link at its far end, and frees the link.
enum NtStatus nt_crowd_finish_link(struct NtCrowd *crowd, struct NtAgentId id);

// Moves every agent on by some seconds, and renews the events.
enum NtStatus nt_crowd_step(struct NtCrowd *crowd, const struct NtMesh *mesh, double seconds);

// The options that suit a game.
struct NtCrowdOptions nt_default_crowd_options(void);

// A person who walks, and is as large as the mesh was baked for.
struct NtAgentOptions nt_default_agent_options(void);

// A person, in metres.
struct NtBodyOptions nt_default_body_options(void);

// Gives one agent or body.
enum NtStatus nt_crowd_agent(const struct NtCrowd *crowd,
                             struct NtAgentId id,
                             struct NtAgent *agent);

// Lists all agents, without the bodies. Until one is removed, they are in the order of their adding.
enum NtStatus nt_crowd_agents(const struct NtCrowd *crowd,
                              struct NtAgent *agents,
                              size_t capacity,
                              size_t *count);

// Lists the x, y and z of each agent as floats, in the order of `nt_crowd_agents`. `capacity` and
// `count` are in floats.
enum NtStatus nt_crowd_positions(const struct NtCrowd *crowd,
                                 float *xyz,
                                 size_t capacity,
                                 size_t *count);

// Lists the corners ahead of an agent, and its path's end.
enum NtStatus nt_crowd_corners(const struct NtCrowd *crowd,
                               struct NtAgentId id,
                               struct NtVec3 *corners,
                               size_t capacity,
                               size_t *count);

// Gives how many agents wait for a search.
enum NtStatus nt_crowd_queued(const struct NtCrowd *crowd, size_t *queued);

// Lists what happened in the latest step.
enum NtStatus nt_crowd_events(const struct NtCrowd *crowd,
                              struct NtEvent *events,
                              size_t capacity,
                              size_t *count);

// Gives a number that changes whenever a tile's polygons may have, so that you can keep its
// geometry until then. It is 0 for a tile that has no floor or is not loaded.
enum NtStatus nt_debug_stamp(const struct NtMesh *mesh,
                             size_t size,
                             struct NtTileCoord tile,
                             uint64_t *stamp);

// Lists the triangles of a tile's floor.
enum NtStatus nt_debug_triangles(const struct NtMesh *mesh,
                                 size_t size,
                                 struct NtTileCoord tile,
                                 struct NtDebugTriangle *triangles,
                                 size_t capacity,
                                 size_t *count);

// Lists the edges of a tile's polygons, bent to follow the floor, and its seams.
enum NtStatus nt_debug_lines(const struct NtMesh *mesh,
                             size_t size,
                             struct NtTileCoord tile,
                             struct NtDebugLine *lines,
                             size_t capacity,
                             size_t *count);

// Lists the lines of an off-mesh link: an arch, with an arrowhead at each end that it leads to.
enum NtStatus nt_debug_link(const struct NtLink *link,
                            struct NtDebugLine *lines,
                            size_t capacity,
                            size_t *count);

// Adds a door. `state` is one of `NT_DOOR_*`.
enum NtStatus nt_mesh_add_door(struct NtMesh *mesh,
                               const struct NtShape *shape,
                               uint32_t state,
                               struct NtDoorId *id);

// Opens, shuts or locks a door. No tile is rebuilt.
enum NtStatus nt_mesh_set_door(struct NtMesh *mesh, struct NtDoorId id, uint32_t state);

// Gives a door another place or shape. It keeps its state.
enum NtStatus nt_mesh_move_door(struct NtMesh *mesh,
                                struct NtDoorId id,
                                const struct NtShape *shape);

// Removes a door.
enum NtStatus nt_mesh_remove_door(struct NtMesh *mesh, struct NtDoorId id);

// Gives the state of a door.
enum NtStatus nt_mesh_door_state(const struct NtMesh *mesh, struct NtDoorId id, uint32_t *state);

// Lists the doors, in no fixed order.
enum NtStatus nt_mesh_doors(const struct NtMesh *mesh,
                            struct NtDoorInfo *doors,
                            size_t capacity,
                            size_t *count);

// Lists the doors that lie over a polygon.
enum NtStatus nt_mesh_doors_over(const struct NtMesh *mesh,
                                 size_t size,
                                 struct NtPolygonId polygon,
                                 struct NtDoorId *doors,
                                 size_t capacity,
                                 size_t *count);

// Makes a field with no goals.
enum NtStatus nt_field_create(struct NtField **field);

// Frees a field.
void nt_field_destroy(struct NtField *field);

// Begins a search from any number of goals. `filter` may be null.
enum NtStatus nt_field_begin(struct NtField *field,
                             const struct NtMesh *mesh,
                             size_t size,
                             const struct NtGoal *goals,
                             size_t goal_count,
                             const struct NtFilter *filter);

// Searches for about `budget` more steps, and tells whether every point is settled. `SIZE_MAX`
// finishes it.
enum NtStatus nt_field_resume(struct NtField *field, size_t budget, bool *is_settled);

// As `nt_field_resume`, but it heads for one point and stops once that is settled.
enum NtStatus nt_field_resume_towards(struct NtField *field,
                                      struct NtStart start,
                                      size_t budget,
                                      bool *is_settled);

// Gives the distance and the next corner from a point, or `NT_STATUS_NOT_FOUND`.
enum NtStatus nt_field_sample(const struct NtField *field,
                              struct NtStart start,
                              struct NtSample *sample);

// Gives the path from a point to its nearest goal. It first searches as far as that needs.
enum NtStatus nt_field_path(struct NtField *field, struct NtStart start, struct NtPath *path);

// Makes a filter that allows every area at a cost of 1, and holds no key.
enum NtStatus nt_filter_create(struct NtFilter **filter);

// Frees a filter.
void nt_filter_destroy(struct NtFilter *filter);

// Allows an area, or makes it a wall.
enum NtStatus nt_filter_set_allowed(struct NtFilter *filter, uint8_t area, bool is_allowed);

// Sets what a unit of length costs in an area, from 0 to 1e12.
enum NtStatus nt_filter_set_cost(struct NtFilter *filter, uint8_t area, double cost);

// Gives or takes a key, from 0 to 255, to locked doors and links.
enum NtStatus nt_filter_set_key(struct NtFilter *filter, uint16_t key, bool is_held);

// Makes a follower with no goal, for the size of agent with this number.
enum NtStatus nt_follower_create(size_t size, struct NtFollower **follower);

// Frees a follower.
void nt_follower_destroy(struct NtFollower *follower);

// Sets the options of its searches.
enum NtStatus nt_follower_set_options(struct NtFollower *follower,
                                      const struct NtPathOptions *options);

// Gives it a filter of its own. With null it uses that of the query that it is updated with.
enum NtStatus nt_follower_set_filter(struct NtFollower *follower, const struct NtFilter *filter);

// Sets how near it must come to its goal or to a link. The default is the agent's radius.
enum NtStatus nt_follower_set_reach(struct NtFollower *follower, double reach);

// Sets or moves the goal. A chaser can call this every frame.
enum NtStatus nt_follower_set_goal(struct NtFollower *follower,
                                   const struct NtMesh *mesh,
                                   struct NtGoal goal);

// Follows a copy of a path that was found elsewhere, such as in slices.
enum NtStatus nt_follower_set_path(struct NtFollower *follower,
                                   const struct NtMesh *mesh,
                                   const struct NtPath *path);

// Drops the goal.
enum NtStatus nt_follower_stop(struct NtFollower *follower);

// Makes the next update search afresh.
enum NtStatus nt_follower_replan(struct NtFollower *follower);

// Makes the next update find the agent wherever it is, after a teleport.
enum NtStatus nt_follower_relocate(struct NtFollower *follower);

// Takes the agent's position, and tells it what to do. The query may be of any size.
enum NtStatus nt_follower_update(struct NtFollower *follower,
                                 const struct NtMesh *mesh,
                                 struct NtQuery *query,
                                 struct NtVec3 position,
                                 struct NtGuidance *guidance);

// As `nt_follower_update`, for a goal anywhere in a streamed world.
enum NtStatus nt_follower_travel(struct NtFollower *follower,
                                 const struct NtMesh *mesh,
                                 struct NtPlanner *planner,
                                 struct NtVec3 position,
                                 struct NtGuidance *guidance);

// Lists the tiles that its travel needs next, most urgent first, for `nt_streamer_prefetch`.
enum NtStatus nt_follower_tiles_ahead(const struct NtFollower *follower,
                                      struct NtTileCoord *tiles,
                                      size_t capacity,
                                      size_t *count);

// Puts it at the far end of the link that it stands at, or gives `NT_STATUS_NOT_FOUND`. Move the
// agent to `landing` in your own time, and only then update again.
enum NtStatus nt_follower_take_link(struct NtFollower *follower, struct NtVec3 *landing);

// Gives where the latest update left the agent on the mesh, or `NT_STATUS_NOT_FOUND`.
enum NtStatus nt_follower_location(const struct NtFollower *follower, struct NtLocation *location);

// Lists the corners ahead, and the path's end.
enum NtStatus nt_follower_corners(const struct NtFollower *follower,
                                  struct NtCorner *corners,
                                  size_t capacity,
                                  size_t *count);

// Lists the polygons ahead, from the agent's on.
enum NtStatus nt_follower_corridor(const struct NtFollower *follower,
                                   struct NtPolygonId *polygons,
                                   size_t capacity,
                                   size_t *count);

// A start at a position.
struct NtStart nt_start(struct NtVec3 position);

// A start at a location, which is read when the start is used. Null makes one that is refused.
struct NtStart nt_start_at(const struct NtLocation *location);

// A goal at a position.
struct NtGoal nt_goal(struct NtVec3 position);

// A goal at a location, which is read when the goal is used. Null makes one that is refused.
struct NtGoal nt_goal_at(const struct NtLocation *location);

// Any floor within `range` of a position, on its storey. The position need not be on the mesh.
struct NtGoal nt_goal_within(struct NtVec3 position, double range);

// Any floor within `range` of an obstacle's shape. An id of 0 makes a goal that is refused.
struct NtGoal nt_goal_beside(struct NtObstacleId obstacle, double range);

// Reads a RecastDemo or recast4j set, or a TrinityCore `.mmap` and `.mmtile` files. A `.mmap`
// that is given alone brings in all of its tiles from its folder.
enum NtStatus nt_import_read(const char *const *paths, size_t count, struct NtImport **detour);

// Frees an import.
void nt_import_destroy(struct NtImport *detour);

// Lists the areas. A world file does not hold this list.
enum NtStatus nt_import_areas(const struct NtImport *detour,
                              struct NtDetourArea *areas,
                              size_t capacity,
                              size_t *count);

// Lists what was changed or left out, as one string with a sentence on each line.
enum NtStatus nt_import_warnings(const struct NtImport *detour,
                                 char *text,
                                 size_t capacity,
                                 size_t *count);

// Makes a mesh of the polygons and the off-mesh connections.
enum NtStatus nt_import_bake(const struct NtImport *detour, struct NtMesh **mesh);

// Writes the polygons and the off-mesh connections to a world file, as `nt_baker_write` does.
enum NtStatus nt_import_write(const struct NtImport *detour,
                              const char *path,
                              const struct NtWriteOptions *options);

// Gives the settings of one size.
enum NtStatus nt_mesh_settings(const struct NtMesh *mesh, size_t size, struct NtSettings *settings);

// Counts what is loaded of one size.
enum NtStatus nt_mesh_stats(const struct NtMesh *mesh, size_t size, struct NtStats *stats);

// Gives a hash of the loaded geometry and its doors, whatever the order of edits and loads was.
enum NtStatus nt_mesh_digest(const struct NtMesh *mesh, size_t size, uint64_t *digest);

// Gives the place of the tile that holds a position, loaded or not.
enum NtStatus nt_mesh_tile_at(const struct NtMesh *mesh,
                              struct NtVec3 position,
                              struct NtTileCoord *tile);

// Lists the loaded tiles, in ascending order.
enum NtStatus nt_mesh_tiles(const struct NtMesh *mesh,
                            size_t size,
                            struct NtTileCoord *tiles,
                            size_t capacity,
                            size_t *count);

// Lists the polygons of a tile.
enum NtStatus nt_mesh_polygons(const struct NtMesh *mesh,
                               size_t size,
                               struct NtTileCoord tile,
                               struct NtPolygonId *polygons,
                               size_t capacity,
                               size_t *count);

// Describes a polygon, or gives `NT_STATUS_STALE`.
enum NtStatus nt_mesh_polygon(const struct NtMesh *mesh,
                              size_t size,
                              struct NtPolygonId polygon,
                              struct NtPolygonInfo *info);

// Lists the vertices of a polygon.
enum NtStatus nt_mesh_polygon_corners(const struct NtMesh *mesh,
                                      size_t size,
                                      struct NtPolygonId polygon,
                                      struct NtVec3 *corners,
                                      size_t capacity,
                                      size_t *count);

// Finds the point of a polygon that is closest in plan to a position, at the height of its floor.
enum NtStatus nt_mesh_closest_on(const struct NtMesh *mesh,
                                 size_t size,
                                 struct NtPolygonId polygon,
                                 struct NtVec3 position,
                                 struct NtLocation *location);

// No triangles.
struct NtTriangles nt_default_triangles(void);

// Makes a level of triangles.
enum NtStatus nt_level_from_triangles(const struct NtTriangles *triangles, struct NtLevel **level);

// No cells.
struct NtGrid nt_default_grid(void);

// Makes a level of a grid.
enum NtStatus nt_level_from_grid(const struct NtGrid *grid, struct NtLevel **level);

// No samples.
struct NtHeightmap nt_default_heightmap(void);

// Makes a 3D level of a heightmap.
enum NtStatus nt_level_from_heightmap(const struct NtHeightmap *heightmap, struct NtLevel **level);

// Makes a flat level of outlines.
enum NtStatus nt_level_from_outlines(const struct NtOutline *outlines,
                                     size_t count,
                                     struct NtLevel **level);

// The options that read a file as it is.
struct NtReadOptions nt_default_read_options(void);

// Reads a level in the format that its extension names: OBJ, glTF, PNG, GeoJSON or Moving AI.
enum NtStatus nt_level_read(const char *path,
                            const struct NtReadOptions *options,
                            struct NtLevel **level);

// Makes one level of several 3D ones, such as a terrain and its props.
enum NtStatus nt_level_join(const struct NtLevel *const *parts,
                            size_t count,
                            struct NtLevel **level);

// Lists what the reader left out or doubts, as one string with a sentence on each line.
enum NtStatus nt_level_warnings(const struct NtLevel *level,
                                char *text,
                                size_t capacity,
                                size_t *count);

// Frees a level.
void nt_level_destroy(struct NtLevel *level);

// A one-way link that costs its length.
struct NtLink nt_link(struct NtVec3 from, struct NtVec3 to);

// Adds an open link. Paths take it whenever both its ends are on the mesh.
enum NtStatus nt_mesh_add_link(struct NtMesh *mesh, const struct NtLink *link, struct NtLinkId *id);

// Opens, shuts or locks a link. `state` is one of `NT_DOOR_*`.
enum NtStatus nt_mesh_set_link(struct NtMesh *mesh, struct NtLinkId id, uint32_t state);

// Gives a link other ends or terms. It keeps its id and its state.
enum NtStatus nt_mesh_move_link(struct NtMesh *mesh, struct NtLinkId id, const struct NtLink *link);

// Removes a link.
enum NtStatus nt_mesh_remove_link(struct NtMesh *mesh, struct NtLinkId id);

// Lists the links of one size, usable or not, in no fixed order.
enum NtStatus nt_mesh_links(const struct NtMesh *mesh,
                            size_t size,
                            struct NtLinkInfo *links,
                            size_t capacity,
                            size_t *count);

// Makes a mesh with every tile of a world loaded.
enum NtStatus nt_mesh_load(const struct NtWorld *world, struct NtMesh **mesh);

// Makes a mesh of a world with no tile loaded, for a streamer to fill.
enum NtStatus nt_mesh_for_world(const struct NtWorld *world, struct NtMesh **mesh);

// Makes a mesh that shares all tiles with this one, and is edited on its own.
enum NtStatus nt_mesh_clone(const struct NtMesh *mesh, struct NtMesh **clone);

// Takes the mesh as it is now, for other threads to query while it changes. It copies no tile.
// A snapshot serves every call but edits, saves, streaming and routes. Free it as any mesh.
enum NtStatus nt_mesh_snapshot(const struct NtMesh *mesh, struct NtMesh **snapshot);

// Frees a mesh or a snapshot.
void nt_mesh_destroy(struct NtMesh *mesh);

// Loads tiles in place of any others, and carves the obstacles out of them.
enum NtStatus nt_mesh_insert_tiles(struct NtMesh *mesh, const struct NtTiles *tiles);

// Unloads a tile, or gives `NT_STATUS_NOT_FOUND`. Its obstacles stay in the mesh.
enum NtStatus nt_mesh_remove_tile(struct NtMesh *mesh, struct NtTileCoord tile);

// Puts re-baked tiles in place of the world's, as an edit: they outlast unloading, and are saved.
enum NtStatus nt_mesh_rebake_tiles(struct NtMesh *mesh, const struct NtTiles *tiles);

// Undoes the re-bake of a tile, or gives `NT_STATUS_NOT_FOUND`.
enum NtStatus nt_mesh_revert_tile(struct NtMesh *mesh, struct NtTileCoord tile);

// Lists the tiles that the latest change to obstacles or to doors' shapes rebuilt.
enum NtStatus nt_mesh_rebuilt(const struct NtMesh *mesh,
                              struct NtTileCoord *tiles,
                              size_t capacity,
                              size_t *count);

// Builds the index of the loaded tiles, which speeds up long paths and changes no answer.
enum NtStatus nt_mesh_survey(struct NtMesh *mesh);

// Frees the working memory that makes the next edit faster.
enum NtStatus nt_mesh_shrink(struct NtMesh *mesh);

// Lists the bytes of a save: the obstacles, paints, doors, links and re-baked tiles.
enum NtStatus nt_mesh_edits_to_bytes(const struct NtMesh *mesh,
                                     uint8_t *bytes,
                                     size_t capacity,
                                     size_t *count);

// Puts saved edits in place of the present ones. Find their ids by their `user` numbers.
enum NtStatus nt_mesh_restore_edits(struct NtMesh *mesh, const uint8_t *bytes, size_t count);

// Saves the edits to a file, which replaces any old one in one step.
enum NtStatus nt_mesh_save_edits(const struct NtMesh *mesh, const char *path);

// As `nt_mesh_restore_edits`, from a file.
enum NtStatus nt_mesh_load_edits(struct NtMesh *mesh, const char *path);

// Gives the walls that a circle touches without leaving the floor, borrowed from the query.
enum NtStatus nt_query_walls(struct NtQuery *query,
                             const struct NtMesh *mesh,
                             struct NtStart centre,
                             double radius,
                             const struct NtWall **walls,
                             size_t *count);

// Finds the nearest of the walls of `nt_query_walls`, or gives `NT_STATUS_NOT_FOUND`.
enum NtStatus nt_query_nearest_wall(struct NtQuery *query,
                                    const struct NtMesh *mesh,
                                    struct NtStart centre,
                                    double radius,
                                    struct NtNearestWall *wall);

// Gives the polygons that a circle reaches without leaving the floor, nearest first.
enum NtStatus nt_query_polygons_around(struct NtQuery *query,
                                       const struct NtMesh *mesh,
                                       struct NtStart centre,
                                       double radius,
                                       struct NtPolygons *polygons);

// Gives the polygons that touch the box between two opposite corners, connected or not.
enum NtStatus nt_query_polygons_in_box(struct NtQuery *query,
                                       const struct NtMesh *mesh,
                                       struct NtVec3 a,
                                       struct NtVec3 b,
                                       struct NtPolygons *polygons);

// Gives the polygons that the convex hull of some corners reaches from a start within it.
enum NtStatus nt_query_polygons_within(struct NtQuery *query,
                                       const struct NtMesh *mesh,
                                       struct NtStart start,
                                       const struct NtVec3 *corners,
                                       size_t corner_count,
                                       struct NtPolygons *polygons);

// Gives the polygons on which a path to a goal could end.
enum NtStatus nt_query_polygons_of_goal(struct NtQuery *query,
                                        const struct NtMesh *mesh,
                                        struct NtGoal goal,
                                        struct NtPolygons *polygons);

// Gives every polygon that a path reaches within a cost, cheapest first, borrowed from the query.
enum NtStatus nt_query_reachable(struct NtQuery *query,
                                 const struct NtMesh *mesh,
                                 struct NtStart start,
                                 double cost,
                                 const struct NtReached **reached,
                                 size_t *count);

// An upright cylinder. `position` is the middle of its base.
struct NtShape nt_cylinder(struct NtVec3 position, double radius, double height);

// An upright box. `position` is the middle of its base, and `size` is its whole size.
struct NtShape nt_box(struct NtVec3 position, struct NtVec3 size, double radians);

// A straight wall with square ends, which stands at the height of `start`.
struct NtShape nt_wall(struct NtVec3 start, struct NtVec2 end, double thickness, double height);

// A polygon that rises from `bottom`. The points are read when the shape is used.
struct NtShape nt_prism(const struct NtVec2 *points,
                        size_t point_count,
                        double bottom,
                        double height);

// Carves an obstacle, or lays a paint, on the tiles that it touches now or whenever they load.
enum NtStatus nt_mesh_add_obstacle(struct NtMesh *mesh,
                                   const struct NtShape *shape,
                                   struct NtObstacleId *id);

// Gives an obstacle another place or shape.
enum NtStatus nt_mesh_move_obstacle(struct NtMesh *mesh,
                                    struct NtObstacleId id,
                                    const struct NtShape *shape);

// Removes an obstacle, and restores the floor that only it covered.
enum NtStatus nt_mesh_remove_obstacle(struct NtMesh *mesh, struct NtObstacleId id);

// Lists the obstacles and paints, in no fixed order.
enum NtStatus nt_mesh_obstacles(const struct NtMesh *mesh,
                                struct NtObstacleInfo *obstacles,
                                size_t capacity,
                                size_t *count);

// Makes many changes to obstacles, and rebuilds each tile once. If one fails, none is made.
enum NtStatus nt_mesh_batch(struct NtMesh *mesh, struct NtObstacleEdit *edits, size_t count);

// As `nt_mesh_batch`, but nothing changes until `nt_mesh_commit`. New ids are stale until then.
enum NtStatus nt_mesh_prepare(struct NtMesh *mesh,
                              struct NtObstacleEdit *edits,
                              size_t count,
                              struct NtRebuild **rebuild);

// Carves the tiles, which is nearly all the work. It does not touch the mesh.
enum NtStatus nt_rebuild_run(struct NtRebuild *rebuild);

// Makes all the changes of a prepared batch at once. The rebuild must still be destroyed.
enum NtStatus nt_mesh_commit(struct NtMesh *mesh, struct NtRebuild *rebuild);

// Frees a rebuild, committed or not.
void nt_rebuild_destroy(struct NtRebuild *rebuild);

// The options of the shortest path.
struct NtPathOptions nt_default_path_options(void);

// Finds the shortest path. That there is none is an outcome, and the status is `NT_STATUS_OK`.
enum NtStatus nt_query_path(struct NtQuery *query,
                            const struct NtMesh *mesh,
                            struct NtStart start,
                            struct NtGoal goal,
                            struct NtPath *path);

// Finds the path to the nearest of any number of goals, with options.
enum NtStatus nt_query_path_with(struct NtQuery *query,
                                 const struct NtMesh *mesh,
                                 struct NtStart start,
                                 const struct NtGoal *goals,
                                 size_t goal_count,
                                 const struct NtPathOptions *options,
                                 struct NtPath *path);

// Begins the search of `nt_query_path_with`, for `nt_query_resume` to run in slices.
enum NtStatus nt_query_begin(struct NtQuery *query,
                             const struct NtMesh *mesh,
                             struct NtStart start,
                             const struct NtGoal *goals,
                             size_t goal_count,
                             const struct NtPathOptions *options);

// Searches about `budget` more polygons. The outcome is `NT_OUTCOME_SEARCHING` until it is over.
enum NtStatus nt_query_resume(struct NtQuery *query,
                              const struct NtMesh *mesh,
                              size_t budget,
                              struct NtPath *path);

// Gives how many polygons the latest search entered.
enum NtStatus nt_query_expansions(const struct NtQuery *query, size_t *expansions);

// Gives the polygons that a path runs through. They expire with the path.
enum NtStatus nt_path_corridor(const struct NtPath *path, struct NtPolygons *polygons);

// Tells whether no path is cheaper, for certain.
enum NtStatus nt_path_is_cheapest(const struct NtPath *path, bool *is_cheapest);

// Tells whether a path's polygons and links are all unchanged, and none of its doors is shut.
enum NtStatus nt_path_holds(const struct NtPath *path,
                            const struct NtMesh *mesh,
                            size_t size,
                            bool *holds);

// Lists a path's points, and between them each place where the floor's slope changes.
enum NtStatus nt_path_drape(const struct NtPath *path,
                            const struct NtMesh *mesh,
                            size_t size,
                            struct NtVec3 *points,
                            size_t capacity,
                            size_t *count);

// Makes a query for the size of agent with this number, which is 0 on a mesh of one size.
enum NtStatus nt_query_create(size_t size, struct NtQuery **query);

// Frees a query.
void nt_query_destroy(struct NtQuery *query);

// Sets the filter of all later queries, and ends any search in slices. Null allows every area.
enum NtStatus nt_query_set_filter(struct NtQuery *query, const struct NtFilter *filter);

// Finds where an agent at a position stands, or gives `NT_STATUS_NOT_FOUND`.
enum NtStatus nt_query_locate(const struct NtQuery *query,
                              const struct NtMesh *mesh,
                              struct NtVec3 position,
                              struct NtLocation *location);

// As `nt_query_locate`, within a range of your own.
enum NtStatus nt_query_locate_within(const struct NtQuery *query,
                                     const struct NtMesh *mesh,
                                     struct NtVec3 position,
                                     struct NtSnapRange range,
                                     struct NtLocation *location);

// Finds the floor straight beneath a position, however far down, or gives `NT_STATUS_NOT_FOUND`.
enum NtStatus nt_query_floor_beneath(const struct NtQuery *query,
                                     const struct NtMesh *mesh,
                                     struct NtVec3 position,
                                     struct NtLocation *location);

// Finds the nearest point of the mesh within a range, or gives `NT_STATUS_NOT_FOUND`.
enum NtStatus nt_query_nearest(const struct NtQuery *query,
                               const struct NtMesh *mesh,
                               struct NtVec3 position,
                               double range,
                               struct NtLocation *location);

// As `nt_query_nearest`, on the floor that a path from `start` reaches.
enum NtStatus nt_query_nearest_reachable(struct NtQuery *query,
                                         const struct NtMesh *mesh,
                                         struct NtStart start,
                                         struct NtVec3 position,
                                         double range,
                                         struct NtLocation *location);

// Picks a point of the loaded floor, evenly by area, or gives `NT_STATUS_NOT_FOUND`. `seed` may
// start as any number, and each call moves it on.
enum NtStatus nt_query_random_point(struct NtQuery *query,
                                    const struct NtMesh *mesh,
                                    uint64_t *seed,
                                    struct NtLocation *location);

// As `nt_query_random_point`, on the floor that is reached within a circle.
enum NtStatus nt_query_random_point_around(struct NtQuery *query,
                                           const struct NtMesh *mesh,
                                           struct NtStart centre,
                                           double radius,
                                           uint64_t *seed,
                                           struct NtLocation *location);

// As `nt_query_random_point`, on the floor that a path from `start` reaches.
enum NtStatus nt_query_random_reachable_point(struct NtQuery *query,
                                              const struct NtMesh *mesh,
                                              struct NtStart start,
                                              uint64_t *seed,
                                              struct NtLocation *location);

// Goes straight along the floor as far as the first wall. It gives `NT_STATUS_NOT_FOUND` if the
// start is off the mesh. `end` is where it stopped, and may be null to save that work.
enum NtStatus nt_query_raycast(struct NtQuery *query,
                               const struct NtMesh *mesh,
                               struct NtStart start,
                               struct NtVec3 target,
                               struct NtRay *ray,
                               struct NtLocation *end);

// Moves as a character does: at a wall, what is left of the move goes along it. It gives
// `NT_STATUS_NOT_FOUND` if the start is off the mesh. The start may be at the `end` of `slide`.
enum NtStatus nt_query_slide(struct NtQuery *query,
                             const struct NtMesh *mesh,
                             struct NtStart start,
                             struct NtVec3 target,
                             struct NtSlide *slide);

// Makes a planner for the meshes that load their tiles from a world.
enum NtStatus nt_planner_create(const struct NtWorld *world,
                                size_t size,
                                struct NtPlanner **planner);

// Frees a planner.
void nt_planner_destroy(struct NtPlanner *planner);

// Sets the filter of all later routes. Null allows every area.
enum NtStatus nt_planner_set_filter(struct NtPlanner *planner, const struct NtFilter *filter);

// Sets the budget that one `nt_follower_travel` may spend on planning. The default is 2,000.
enum NtStatus nt_planner_set_slice(struct NtPlanner *planner, size_t budget);

// Makes routes treat a tile as having no floor, or no longer: for one that failed to load.
enum NtStatus nt_planner_set_avoided(struct NtPlanner *planner,
                                     struct NtTileCoord tile,
                                     bool is_avoided);

// Plans a route afresh. The outcome is complete, unreachable or off the mesh.
enum NtStatus nt_planner_plan(struct NtPlanner *planner,
                              const struct NtMesh *mesh,
                              struct NtRoute *route,
                              struct NtVec3 start,
                              enum NtOutcome *outcome);

// As `nt_planner_plan`, but after about `budget` steps it gives `NT_OUTCOME_SEARCHING`, and the
// next call goes on.
enum NtStatus nt_planner_plan_slice(struct NtPlanner *planner,
                                    const struct NtMesh *mesh,
                                    struct NtRoute *route,
                                    struct NtVec3 start,
                                    size_t budget,
                                    enum NtOutcome *outcome);

// Tells whether a route has no plan, or an edit or a filter may have changed its best way.
enum NtStatus nt_planner_is_outdated(struct NtPlanner *planner,
                                     const struct NtMesh *mesh,
                                     struct NtRoute *route,
                                     bool *is_outdated);

// Gives the path along a route as far as the loaded tiles go, borrowed from the planner.
enum NtStatus nt_planner_follow(struct NtPlanner *planner,
                                const struct NtMesh *mesh,
                                struct NtRoute *route,
                                struct NtVec3 start,
                                struct NtPath *path);

// Makes a route that has yet to be planned.
enum NtStatus nt_route_create(struct NtGoal goal, struct NtRoute **route);

// Frees a route.
void nt_route_destroy(struct NtRoute *route);

// Gives the plan of a route, or `NT_STATUS_NOT_FOUND`.
enum NtStatus nt_route_waypoints(const struct NtRoute *route, struct NtWaypoints *waypoints);

// Lists the tiles that lie ahead, in order.
enum NtStatus nt_route_tiles(const struct NtRoute *route,
                             struct NtTileCoord *tiles,
                             size_t capacity,
                             size_t *count);

// Gives the point that is `distance` along a route in plan, or `NT_STATUS_NOT_FOUND`.
enum NtStatus nt_route_position_at(const struct NtRoute *route,
                                   double distance,
                                   struct NtVec3 *position);

// The cause of this thread's latest status other than `NT_STATUS_OK`, or an empty string. It is
// valid until the next such status on this thread.
const char *nt_last_error(void);

// The library's version, such as "0.1.0".
const char *nt_version(void);

// The options that suit a game.
struct NtStreamOptions nt_default_stream_options(void);

// Starts a streamer, for a mesh from `nt_mesh_for_world`.
enum NtStatus nt_streamer_create(const struct NtWorld *world,
                                 const struct NtStreamOptions *options,
                                 struct NtStreamer **streamer);

// Frees a streamer. The mesh keeps its tiles.
void nt_streamer_destroy(struct NtStreamer *streamer);

// Does one frame's work, and never waits for a thread.
enum NtStatus nt_streamer_update(struct NtStreamer *streamer,
                                 struct NtMesh *mesh,
                                 const struct NtInterest *interests,
                                 size_t interest_count,
                                 struct NtStreamReport *report);

// As `nt_streamer_update`, but it goes on until every wanted tile that fits has come or failed.
enum NtStatus nt_streamer_settle(struct NtStreamer *streamer,
                                 struct NtMesh *mesh,
                                 const struct NtInterest *interests,
                                 size_t interest_count,
                                 struct NtStreamReport *report);

// Loads a tile ahead of all others, and keeps it until it is unpinned as many times.
enum NtStatus nt_streamer_pin(struct NtStreamer *streamer, struct NtTileCoord tile);

// Undoes one pin, if there is one.
enum NtStatus nt_streamer_unpin(struct NtStreamer *streamer, struct NtTileCoord tile);

// Wants these tiles too, after those round the interests. They replace the previous list.
enum NtStatus nt_streamer_prefetch(struct NtStreamer *streamer,
                                   const struct NtTileCoord *tiles,
                                   size_t count);

// Has the next update read a tile again: after a failure, or `nt_world_replace_tiles`.
enum NtStatus nt_streamer_reload(struct NtStreamer *streamer, struct NtTileCoord tile);

// Whether two ids are the same. They hold padding, so `memcmp` cannot tell.
bool nt_polygon_id_equals(struct NtPolygonId a, struct NtPolygonId b);

// Makes a vector.
struct NtVec3 nt_vec3(double x, double y, double z);

// Makes a vector of three floats. Null gives NaN, which every call refuses.
struct NtVec3 nt_vec3_from_floats(const float *xyz);

// Writes three floats to `xyz` for each of the vectors.
enum NtStatus nt_vec3_to_floats(const struct NtVec3 *vectors, size_t count, float *xyz);

// Opens a world file.
enum NtStatus nt_world_open(const char *path, struct NtWorld **world);

// Opens a copy of a world file that is in memory.
enum NtStatus nt_world_from_bytes(const uint8_t *bytes, size_t count, struct NtWorld **world);

// Frees a world. The meshes, streamers and planners that were made from it go on working.
void nt_world_destroy(struct NtWorld *world);

// Verifies every byte of a world. It takes about as long as writing it did.
enum NtStatus nt_world_check(const struct NtWorld *world);

// Lists the tiles that have floor for one size, in ascending order.
enum NtStatus nt_world_tiles(const struct NtWorld *world,
                             size_t size,
                             struct NtTileCoord *tiles,
                             size_t capacity,
                             size_t *count);

// Reads one tile of every size that has floor there, for `nt_mesh_insert_tiles`.
enum NtStatus nt_world_read_tile(const struct NtWorld *world,
                                 struct NtTileCoord tile,
                                 struct NtTiles **tiles);

// Puts re-baked tiles into a world file, in one atomic step.
enum NtStatus nt_world_replace_tiles(const char *path, const struct NtTiles *tiles);

// The options that write all floor, with its index.
struct NtWriteOptions nt_default_write_options(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* NAVTILE_H */
