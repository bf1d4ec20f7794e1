/** Bakes levels. */

import { type Link, toLink } from "./edits.js";
import { type Engine, engine, freed, type Glue } from "./engine.js";
import { type Level, toLevel } from "./level.js";
import { type AgentSize, NavMesh } from "./mesh.js";
import { noOthers, pairs } from "./values.js";

/** The default agent is a person in metres: 0.4, 1.8, 0.5 and 45°. On a flat level its radius is 0. */
export interface BakeOptions extends Partial<AgentSize> {
  /** Several sizes of agent, in place of one. What a size leaves out comes from the options above. */
  sizes?: readonly Partial<AgentSize>[];
  /** The width of a tile. In 3D the default is 120 voxels. */
  tileSize?: number;
  /** In 3D, the width of a voxel. The default is a third of the radius. */
  voxel?: number;
  /** In 3D, generates one-way links down ledges of up to this height. */
  drop?: number;
  /** In 3D, generates two-way links over gaps of up to this width. */
  jump?: number;
  /** In 3D, the area of floor that is at least so steep, by its slope in degrees. */
  slopeAreas?: Readonly<Record<number, number>>;
}

export interface WorldOptions {
  /** Off-mesh links to store in the file. */
  links?: readonly Link[];
  /** Whether it holds the search's index, as it does by default. Without, it is far smaller, and long paths are slower. */
  index?: boolean;
}

/** Holds a level, bakes it, and re-bakes the tiles that its edits touch. */
export class Baker {
  /** The id of the piece that the baker was made with. */
  static readonly firstPiece = 0;
  readonly #engine: Engine = engine();
  #raw: Glue.Baker;

  /** It throws, with the likely cause, if the level has no floor. */
  constructor(level: Level, options: BakeOptions = {}) {
    const { glue } = this.#engine;
    if (!glue.Baker) {
      throw new Error('the baker is not loaded yet: await init() of "navtile" first');
    }
    const { sizes = [{}], tileSize, voxel, drop, jump, slopeAreas = {}, ...agent } = options;
    const settings = new glue.BakeSettings(tileSize, voxel, drop, jump, pairs(slopeAreas));
    for (const size of sizes) {
      const { radius, height, climb, slope, ...rest } = { ...agent, ...size };
      noOthers(rest);
      settings.add_size(radius, height, climb, slope);
    }
    this.#raw = new glue.Baker(toLevel(glue, level), settings);
  }

  /** Bakes the whole level as it now is. */
  bake(): NavMesh {
    return new NavMesh(this.#engine, this.#raw.bake());
  }

  /** The same, as the bytes of a `.nav` file. A worker can post these to the page. */
  bakeWorld({ links = [], index = true, ...rest }: WorldOptions = {}): Uint8Array<ArrayBuffer> {
    noOthers(rest);
    const raw = links.map((link) => toLink(this.#engine.glue, link));
    return this.#raw.bake_world(raw, index) as Uint8Array<ArrayBuffer>;
  }

  /** What the bakes so far have doubted, such as a floor that faces down. */
  warnings(): string[] {
    return this.#raw.warnings();
  }

  /** Adds geometry of the level's own kind, and gives its id. A grid has cells in place of pieces. */
  addPiece(piece: Level): number {
    return this.#raw.add_piece(toLevel(this.#engine.glue, piece));
  }

  movePiece(id: number, to: Level): void {
    this.#raw.move_piece(id, toLevel(this.#engine.glue, to));
  }

  removePiece(id: number): void {
    this.#raw.remove_piece(id);
  }

  setCell(x: number, z: number, isFloor: boolean): void {
    this.#raw.set_cell(x, z, isFloor);
  }

  setCellArea(x: number, z: number, area: number): void {
    this.#raw.set_cell_area(x, z, area);
  }

  /** Bakes the tiles that edits have touched since the last call, for `NavMesh.rebakeTiles`. */
  rebake(): Uint8Array<ArrayBuffer>[] {
    this.#raw.rebake();
    const tiles: Uint8Array<ArrayBuffer>[] = [];
    for (let tile = this.#raw.next_rebaked(); tile; tile = this.#raw.next_rebaked()) {
      tiles.push(tile as Uint8Array<ArrayBuffer>);
    }
    return tiles;
  }

  /** Gives its memory back now. Otherwise that happens when it is garbage collected. */
  free(): void {
    this.#raw.free();
    this.#raw = freed("baker");
  }
}

/** Bakes a level once. A {@link Baker} also gives its warnings, a file, and re-bakes. */
export function bake(level: Level, options?: BakeOptions): NavMesh {
  const baker = new Baker(level, options);
  try {
    return baker.bake();
  } finally {
    baker.free();
  }
}
