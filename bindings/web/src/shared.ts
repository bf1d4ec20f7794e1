/** What `navtile` and `navtile/runtime` both export. */

export { type AgentOptions, AgentState, type BodyOptions, Crowd, type CrowdEvent } from "./crowd.js";
export type { DoorState, Link, ObstacleEdits, Shape } from "./edits.js";
export type { WasmSource } from "./locate.js";
export { type AgentSize, NavMesh, type Stats, type TileGeometry } from "./mesh.js";
export type {
  Crossing,
  Filter,
  Goal,
  Move,
  Path,
  PathOptions,
  PathStatus,
  Query,
  QueryOptions,
  Ray,
  Wall,
} from "./query.js";
export type { RangeReader, WorldSource } from "./source.js";
export { type Interest, Stream, type StreamOptions, type StreamReport } from "./stream.js";
export { Triangulation } from "./triangulation.js";
export type { Bytes, Vec2, Vec3 } from "./values.js";
