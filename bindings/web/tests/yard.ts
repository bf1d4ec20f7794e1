/** What the tests share. `REPOSITORY` names the checkout, whose files of each format version they read. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { type GridLevel, init, type TriangleLevel } from "navtile";

await init();

export const WEST = [5, 0, 10];
export const EAST = [35, 0, 10];

export const fromRepository = (path: string) => readFileSync(`${process.env.REPOSITORY}/${path}`);

export function grid(width: number, depth: number, isFloor = (_x: number, _z: number) => true): GridLevel {
  const cells = Uint8Array.from(
    { length: width * depth },
    (_, at) => +isFloor(at % width, Math.floor(at / width)),
  );
  return { width, depth, cells };
}

export function slab(x: number, z: number, toX: number, toZ: number, y = 0): TriangleLevel {
  const positions = Float32Array.of(x, y, z, x, y, toZ, toX, y, toZ, toX, y, z);
  return { positions, indices: Uint16Array.of(0, 1, 2, 0, 2, 3) };
}

export function assertNear(
  found: ArrayLike<number> | null | undefined,
  expected: number[],
  tolerance = 0.01,
) {
  const isNear = found && expected.every((value, at) => Math.abs((found[at] as number) - value) <= tolerance);
  assert.ok(isNear && found.length === expected.length, `${found} is not near ${expected}`);
}
