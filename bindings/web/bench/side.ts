/** What each library is asked to do, and the settings that they share. */

export type Point = [x: number, y: number, z: number];

export interface Triangles {
  positions: Float32Array;
  indices: Uint32Array;
}

/** The agent and the voxel of Recast's demo. */
export const AGENT = { radius: 0.6, height: 2, climb: 0.9, slope: 45 };
export const VOXEL = 0.3;
export const VOXEL_HEIGHT = 0.2;
export const OBSTACLE_RADIUS = 1;
export const SPEED = 3;
/** How far the peers search for the floor of a position, along each axis. */
export const REACH = 1;

export interface Library {
  name: string;
  /** From triangles to a mesh that answers queries. `tile` is in voxels. */
  bake(level: Triangles, tile: number): Side;
}

export interface Side {
  /** Gives the x, y and z of a path's corners. It may stop short of the goal. */
  path(from: Point, to: Point): () => ArrayLike<number>;
  /** The x of the nearest floor. */
  nearest(at: Point): number;
  /** The share of the way that is clear. */
  raycast(from: Point, to: Point): number;
  /** The x at which a move along the walls ends. */
  slide(from: Point, to: Point): number;
  /** The x of a random point near a position. */
  randomAround(at: Point, radius: number): number;
  /** Saves the mesh, and gives the work of loading it again. */
  loader(): () => void;
  /** A mesh of the same level that takes obstacles. */
  editable(): Editable;
  crowd(starts: readonly Point[]): Walkers;
  free(): void;
}

export interface Editable extends Pick<Side, "path"> {
  /** Carves a cylinder, until the mesh shows it. The result takes it out again. */
  add(at: Point): () => void;
}

export interface Walkers {
  setGoal(agent: number, to: Point): void;
  /** Steps, and gives the x, y and z of each agent. */
  step(seconds: number): ArrayLike<number>;
}
