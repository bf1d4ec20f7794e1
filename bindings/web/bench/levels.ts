/** The levels, and seeded places on them. */

import { readFile } from "node:fs/promises";
import { bake, type GridLevel, type TriangleLevel } from "navtile";
import { readLevel } from "navtile/readers";
import { AGENT, type Point, type Triangles, VOXEL } from "./side.js";

const WALL_HEIGHT = 3;

export interface Scene {
  name: string;
  level: Triangles;
  /** Places on the largest island. */
  places: Point[];
  /** Places on it that are near each other, for a crowd. */
  district: Point[];
  /** Places with room all round, for an obstacle. */
  clearings: Point[];
  agents: number;
  /** How often a bake is timed. */
  bakes: number;
}

export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** A run of floor in a row is one quad. Walls have only their upright faces. */
function extruded({ width, depth, cells }: GridLevel): TriangleLevel {
  const positions: number[] = [];
  const quad = (a: Point, b: Point, c: Point, d: Point): void =>
    void positions.push(...a, ...b, ...c, ...a, ...c, ...d);
  const isFloor = (x: number, z: number): boolean =>
    x >= 0 && x < width && z >= 0 && z < depth && cells[z * width + x] === 1;
  const wall = (x: number, z: number, toX: number, toZ: number): void =>
    quad([x, 0, z], [x, WALL_HEIGHT, z], [toX, WALL_HEIGHT, toZ], [toX, 0, toZ]);
  for (let z = 0; z <= depth; z++) {
    for (let x = 0, start = 0; x <= width; x++) {
      if (isFloor(x, z) !== isFloor(x, z - 1)) wall(x, z, x + 1, z);
      if (isFloor(x, z) !== isFloor(x - 1, z)) {
        wall(x, z, x, z + 1);
        if (!isFloor(x, z)) quad([start, 0, z], [start, 0, z + 1], [x, 0, z + 1], [x, 0, z]);
        start = x;
      }
    }
  }
  return { positions };
}

export async function loadScene(path: string): Promise<Scene> {
  const { level: read } = await readLevel(path, await readFile(path));
  const { positions, indices } = "cells" in read ? extruded(read) : (read as TriangleLevel);
  const level = {
    positions: Float32Array.from(positions),
    indices: indices ? Uint32Array.from(indices) : Uint32Array.from(Array(positions.length / 3).keys()),
  };
  const mesh = bake(level, { ...AGENT, voxel: VOXEL });
  const random = seeded(1);
  const draw = (count: number, point: () => Float64Array | null): Point[] =>
    Array.from({ length: count }, () => [...(point() ?? [])] as Point);

  const anywhere = draw(3000, () => mesh.randomPoint(random));
  const joined = (hub: Point, all: Point[]): Point[] =>
    all.filter((it) => mesh.path(hub, it).status === "complete");
  const sample = anywhere.slice(0, 50);
  const hub = sample.reduce((best, it) =>
    joined(it, sample).length > joined(best, sample).length ? it : best,
  );
  const places = joined(hub, anywhere);
  const isLarge = mesh.stats().area > 50_000;
  return {
    name: path.replace(/^.*\/|\.\w+$/g, ""),
    level,
    places,
    district: isLarge ? draw(3000, () => mesh.randomPointAround(hub, 100, random)) : places,
    clearings: places.filter((at) => !mesh.nearestWall(at, 3)),
    agents: isLarge ? 1000 : 100,
    bakes: isLarge ? 1 : 15,
  };
}
