/** Paths, rays, slides and points. */

import { type Engine, freed, type Glue } from "./engine.js";
import { noOthers, numbers, pairs, type Vec3, x, y, z } from "./values.js";

/** Where an agent or a query may go. */
export interface Filter {
  /** The areas that it never enters. */
  exclude?: readonly number[];
  /** The cost of a unit of length, by area. Any other area costs 1. */
  costs?: Readonly<Record<number, number>>;
  /** The keys that it holds to locked doors and links, from 0 to 255. */
  keys?: readonly number[];
}

/** A point, any floor within a distance of one, or any floor within a distance of an obstacle. */
export type Goal = Vec3 | { centre: Vec3; within: number } | { obstacle: number; within?: number };

export interface PathOptions {
  /** The most that the path may cost. */
  limit?: number;
  /** About the share by which a path over unequal costs may be dearer, for a quicker search. */
  slack?: number;
  /** Whether, if no goal can be reached, the path leads as close as it can. */
  closest?: boolean;
  /** How much room it leaves at corners, where there is any. */
  clearance?: number;
  /** How far its corners may stray, so that each `seed` has a way of its own. */
  variation?: number;
  seed?: number;
}

export interface QueryOptions extends PathOptions {
  /** Whether the path also gets its {@link Path.draped} points. */
  drape?: boolean;
}

export const STATUSES = ["complete", "partial", "overLimit", "needsTiles", "offMesh", "unreachable"] as const;

/** Only a path that is `complete` or `partial` has points. */
export type PathStatus = (typeof STATUSES)[number];

export interface Path {
  status: PathStatus;
  /** The x, y and z of its ends and corners. */
  points: Float64Array;
  /** Its length in plan, or infinity if there is no path. */
  length: number;
  /** Its cost under the filter. */
  cost: number;
  /** Which of several goals it leads to, or -1. */
  goal: number;
  /** The off-mesh links that it takes. */
  crossings: Crossing[];
  /** With the option `drape`, its points and those where the floor's slope changes, to draw it by. */
  draped?: Float64Array;
}

export interface Crossing {
  /** The link leads from this point of the path to the next. */
  point: number;
  link: number;
  /** The link's user number, or -1 if the bake generated it. */
  user: number;
}

/** How a slide or a ray ended. */
export interface Move {
  /** Where it ended, on the floor. */
  end: Float64Array;
  /** The normal of the wall that it met, if it met any. */
  normal: Float64Array | null;
}

export interface Ray extends Move {
  /** The share of the way that was clear. It is 1 if the ray reached its target. */
  share: number;
}

export interface Wall {
  position: Float64Array;
  normal: Float64Array;
  distance: number;
}

/** @internal */
export function toFilter(glue: typeof Glue, filter: Filter): Glue.Filter {
  const { exclude = [], costs = {}, keys = [], ...rest } = filter;
  noOthers(rest);
  return new glue.Filter(numbers("exclude", exclude), pairs(costs), numbers("keys", keys));
}

/** @internal */
export function toPathSettings(glue: typeof Glue, options: PathOptions): Glue.PathSettings {
  const { limit, slack = 0, closest = false, clearance = 0, variation = 0, seed = 0, ...rest } = options;
  noOthers(rest);
  return new glue.PathSettings(limit, slack, closest, clearance, variation, seed);
}

/** The module catches what `random` throws, but a BigInt would throw later, and leave the query locked. */
function guarded(random: () => number): () => number {
  return random === Math.random ? random : () => +random();
}

function isPoint(goal: Goal): goal is Vec3 {
  return !("centre" in goal || "obstacle" in goal);
}

export function toGoal(goal: Goal): [kind: number, x: number, y: number, z: number, within: number] {
  if (isPoint(goal)) {
    return [0, x(goal), y(goal), z(goal), 0];
  }
  if ("obstacle" in goal) {
    return [2, goal.obstacle, 0, 0, goal.within ?? 0];
  }
  return [1, x(goal.centre), y(goal.centre), z(goal.centre), goal.within];
}

/**
 * The questions of one size of agent under one filter. It always sees its mesh as that is now.
 *
 * A position snaps to the floor near it. Where there is none, a call gives `null`.
 */
export class Query {
  /** @internal */
  readonly engine: Engine;
  #raw: Glue.Query;

  /** @internal */
  constructor(engine: Engine, mesh: Glue.Mesh, size: number) {
    this.engine = engine;
    this.#raw = new engine.glue.Query(mesh, size);
  }

  /** Sets the filter of all its later questions. */
  setFilter(filter: Filter): void {
    this.#raw.set_filter(toFilter(this.engine.glue, filter));
  }

  /** The shortest path, or where areas differ in cost, one close to the cheapest. */
  path(from: Vec3, to: Goal, options?: QueryOptions): Path {
    if (options || !isPoint(to)) {
      return this.pathToNearest(from, [to], options);
    }
    return this.#path(this.#raw.path(x(from), y(from), z(from), x(to), y(to), z(to)));
  }

  /** The path to whichever of the goals is the cheapest to reach. */
  pathToNearest(from: Vec3, goals: readonly Goal[], { drape = false, ...options }: QueryOptions = {}): Path {
    const list = numbers("goals", goals.flatMap(toGoal));
    const settings = toPathSettings(this.engine.glue, options);
    const path = this.#path(this.#raw.path_with(x(from), y(from), z(from), list, settings, drape));
    if (drape) {
      path.draped = path.points.length > 0 ? this.engine.list() : path.points;
    }
    return path;
  }

  /** Walks straight towards `to`, and stops at the first wall. */
  raycast(from: Vec3, to: Vec3): Ray | null {
    const address = this.#raw.raycast(x(from), y(from), z(from), x(to), y(to), z(to));
    if (!address) {
      return null;
    }
    const reply = this.engine.open(address);
    return { share: reply.number(), end: reply.point(), normal: reply.number() ? reply.point() : null };
  }

  /** Walks towards `to`, and along the walls that it meets. It can be a player's only collision. */
  slide(from: Vec3, to: Vec3): Move | null {
    const address = this.#raw.slide(x(from), y(from), z(from), x(to), y(to), z(to));
    if (!address) {
      return null;
    }
    const reply = this.engine.open(address);
    return { end: reply.point(), normal: reply.number() ? reply.point() : null };
  }

  /** The floor that a position snaps to, as the end of a path does. `out` saves an allocation. */
  locate(position: Vec3, out?: Float64Array): Float64Array | null {
    return this.#point(this.#raw.locate(x(position), y(position), z(position)), out);
  }

  /** The nearest floor in 3D, within `range`. */
  nearest(position: Vec3, range = Number.POSITIVE_INFINITY, out?: Float64Array): Float64Array | null {
    return this.#point(this.#raw.nearest(x(position), y(position), z(position), range), out);
  }

  /** The nearest wall within `radius`. */
  nearestWall(position: Vec3, radius: number): Wall | null {
    const address = this.#raw.nearest_wall(x(position), y(position), z(position), radius);
    if (!address) {
      return null;
    }
    const reply = this.engine.open(address);
    return { position: reply.point(), normal: reply.point(), distance: reply.number() };
  }

  /** A point of the floor, uniform by area. `random` gives numbers from 0 to 1. */
  randomPoint(random: () => number = Math.random): Float64Array | null {
    return this.#point(this.#raw.random_point(guarded(random)));
  }

  /** The same within `radius` of a position, on floor that leads there inside that circle. */
  randomPointAround(centre: Vec3, radius: number, random: () => number = Math.random): Float64Array | null {
    return this.#point(
      this.#raw.random_point_from(x(centre), y(centre), z(centre), +radius, guarded(random)),
    );
  }

  /** The same on all the floor that a path from a position can reach. */
  randomReachablePoint(from: Vec3, random: () => number = Math.random): Float64Array | null {
    return this.#point(this.#raw.random_point_from(x(from), y(from), z(from), undefined, guarded(random)));
  }

  /** Gives its memory back now. Otherwise that happens when it is garbage collected. */
  free(): void {
    this.#raw.free();
    this.#raw = freed("query or mesh");
  }

  #point(address: number, out?: Float64Array): Float64Array | null {
    return address ? this.engine.open(address).point(out) : null;
  }

  #path(address: number): Path {
    const reply = this.engine.open(address);
    const status = STATUSES[reply.number()] as PathStatus;
    if (status !== "complete" && status !== "partial") {
      const far = Number.POSITIVE_INFINITY;
      return { status, length: far, cost: far, goal: -1, points: new Float64Array(0), crossings: [] };
    }
    return {
      status,
      length: reply.number(),
      cost: reply.number(),
      goal: reply.number(),
      points: reply.list(),
      crossings: reply.records(() => ({ point: reply.number(), link: reply.number(), user: reply.number() })),
    };
  }
}
