/** The navmesh: its edits, its saves, and what there is to draw. */

import {
  type DoorState,
  fromState,
  type Link,
  type ObstacleEdits,
  type Shape,
  toLink,
  toShape,
  toState,
} from "./edits.js";
import { type Engine, engine, freed, type Glue } from "./engine.js";
import { type Filter, Query } from "./query.js";
import { type Bytes, bytes, noOthers } from "./values.js";

/** One size of agent. */
export interface AgentSize {
  radius: number;
  height: number;
  /** The highest step that it walks up. */
  climb: number;
  /** The steepest floor that it walks on, in degrees. */
  slope: number;
}

export interface Stats {
  /** The tiles that are loaded. */
  tiles: number;
  polygons: number;
  /** The floor's area in plan. */
  area: number;
}

/** What there is to draw of one tile. Points are x, y and z in world units. */
export interface TileGeometry {
  /** The floor, as three points for each triangle. */
  triangles: Float32Array;
  /** The area of each triangle. */
  areas: Uint8Array;
  /** The walls, as two points for each. */
  walls: Float32Array;
  /** The polygons' other edges. */
  edges: Float32Array;
  /** The triangles that lie under doors. */
  doorTriangles: Float32Array;
  /** The door of each of those. */
  doors: Float64Array;
}

/**
 * A navmesh, for one size of agent or several. Get one from `bake`, {@link NavMesh.load} or `Stream`.
 *
 * It is also the {@link Query} of its first size. An edit holds for all sizes, and shows at once in
 * every query and crowd. A call that throws has changed nothing.
 */
export class NavMesh extends Query {
  /** @internal */
  raw: Glue.Mesh;
  /** The width of a tile. Tile (x, z) starts at x and z times this. */
  readonly tileSize: number;
  /** The sizes of agent that it was baked for. */
  readonly sizes: readonly AgentSize[];

  /** @internal */
  constructor(engine: Engine, raw: Glue.Mesh) {
    super(engine, raw, 0);
    this.raw = raw;
    const reply = engine.open(raw.settings());
    this.tileSize = reply.number();
    this.sizes = reply.records(() => ({
      radius: reply.number(),
      height: reply.number(),
      climb: reply.number(),
      slope: reply.number(),
    }));
  }

  /** Loads every tile of a `.nav` file. */
  static load(world: Bytes): NavMesh {
    return new NavMesh(engine(), engine().glue.Mesh.load(bytes(world)));
  }

  /** Makes a query for a size and a filter. Keep it, since it holds the memory of its searches. */
  query({ size = 0, ...filter }: Filter & { size?: number } = {}): Query {
    const query = new Query(this.engine, this.raw, size);
    query.setFilter(filter);
    return query;
  }

  /** Carves a shape out of the floor, or paints its area. Gives its id. */
  addObstacle(shape: Shape): number {
    return this.#edit((batch, glue) => batch.add(toShape(glue, shape))).view()[0] as number;
  }

  moveObstacle(id: number, to: Shape): void {
    this.#edit((batch, glue) => batch.relocate(id, toShape(glue, to)));
  }

  removeObstacle(id: number): void {
    this.#edit((batch) => batch.remove(id));
  }

  /** Makes all the changes or none. Gives the ids of the obstacles that it added. */
  editObstacles({ add = [], move = [], remove = [], ...rest }: ObstacleEdits): Float64Array {
    noOthers(rest);
    return this.#edit((batch, glue) => {
      for (const shape of add) batch.add(toShape(glue, shape));
      for (const [id, to] of move) batch.relocate(id, toShape(glue, to));
      for (const id of remove) batch.remove(id);
    }).list();
  }

  /** The x and z of each tile that the latest change to obstacles or doors rebuilt. */
  rebuilt(): Int32Array {
    return new Int32Array(this.engine.open(this.raw.rebuilt()).view());
  }

  /** Adds a shape that blocks only those whom its state stops. Gives its id. */
  addDoor(shape: Shape, state: DoorState): number {
    return this.raw.add_door(toState(state), toShape(this.engine.glue, shape));
  }

  /** Opens, shuts or locks a door. It rebuilds no tile. */
  setDoor(id: number, state: DoorState): void {
    this.raw.set_door(id, toState(state));
  }

  doorState(id: number): DoorState {
    return fromState(this.raw.door_state(id));
  }

  moveDoor(id: number, to: Shape): void {
    this.raw.move_door(id, toShape(this.engine.glue, to));
  }

  removeDoor(id: number): void {
    this.raw.remove_door(id);
  }

  /** Adds an off-mesh link, which is open. Gives its id. */
  addLink(link: Link): number {
    return this.raw.add_link(toLink(this.engine.glue, link));
  }

  setLink(id: number, state: DoorState): void {
    this.raw.set_link(id, toState(state));
  }

  moveLink(id: number, to: Link): void {
    this.raw.move_link(id, toLink(this.engine.glue, to));
  }

  removeLink(id: number): void {
    this.raw.remove_link(id);
  }

  /** Puts the tiles of `Baker.rebake` in place of its own, all together. Obstacles and doors stay. */
  rebakeTiles(tiles: Iterable<Bytes>): void {
    const decoded = new this.engine.glue.Tiles();
    try {
      for (const tile of tiles) decoded.add(bytes(tile));
      this.raw.rebake_tiles(decoded);
    } finally {
      decoded.free();
    }
  }

  /** Builds the search's index again. Re-bakes that add floor make long paths slower until then. */
  survey(): void {
    this.raw.survey();
  }

  /** Its obstacles, doors, links and re-baked tiles, for {@link restoreEdits}. */
  saveEdits(): Uint8Array<ArrayBuffer> {
    return this.raw.save_edits() as Uint8Array<ArrayBuffer>;
  }

  /** Puts saved edits in place of the present ones. {@link listEdits} then gives their ids. */
  restoreEdits(save: Bytes): void {
    this.raw.restore_edits(bytes(save));
  }

  /** The id and the user number of each obstacle, door and link, in turn. */
  listEdits(size = 0): { obstacles: Float64Array; doors: Float64Array; links: Float64Array } {
    const reply = this.engine.open(this.raw.list_edits(size));
    return { obstacles: reply.list(), doors: reply.list(), links: reply.list() };
  }

  stats(size = 0): Stats {
    const reply = this.engine.open(this.raw.stats(size));
    return { tiles: reply.number(), polygons: reply.number(), area: reply.number() };
  }

  /** A hash of its loaded tiles, which is the same on every platform. */
  digest(size = 0): bigint {
    return this.raw.digest(size);
  }

  /** The x, the z and the stamp of each loaded tile, in turn. The stamp changes when the tile does. */
  tiles(size = 0): Float64Array {
    return this.engine.open(this.raw.tiles(size)).list();
  }

  /** The geometry of a tile, unless it is not loaded. */
  tileGeometry(x: number, z: number, size = 0): TileGeometry | null {
    const address = this.raw.tile_geometry(size, x, z);
    if (!address) {
      return null;
    }
    const reply = this.engine.open(address);
    return {
      triangles: new Float32Array(reply.view()),
      areas: new Uint8Array(reply.view()),
      walls: new Float32Array(reply.view()),
      edges: new Float32Array(reply.view()),
      doorTriangles: new Float32Array(reply.view()),
      doors: reply.list(),
    };
  }

  /** An arrow for each link, as two points for each of its lines. */
  linkGeometry(size = 0): { open: Float32Array; barred: Float32Array } {
    const reply = this.engine.open(this.raw.link_geometry(size));
    return { open: new Float32Array(reply.view()), barred: new Float32Array(reply.view()) };
  }

  /** Gives its memory back as soon as its queries, crowds and stream have been freed too. */
  override free(): void {
    super.free();
    this.raw.free();
    this.raw = freed("mesh");
  }

  #edit(collect: (batch: Glue.Batch, glue: typeof Glue) => void): Engine {
    const batch = new this.engine.glue.Batch();
    collect(batch, this.engine.glue);
    return this.engine.open(this.raw.edit_obstacles(batch));
  }
}
