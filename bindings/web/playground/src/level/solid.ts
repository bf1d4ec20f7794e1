/** Turns each kind of level into triangles to draw. */

import type { GridLevel, HeightmapLevel, OutlineLevel, Polygon, TriangleLevel } from "navtile";
import type { LevelFile } from "navtile/readers";
import { Color, ShapeUtils, Triangle, Vector2, Vector3 } from "three";
import type { Solid } from "./job.js";

const FLOOR = new Color(0xdcd5c2);
const STEEP = new Color(0xb9a48c);
const WALL = new Color(0x8a7d74);
/** A heightmap is drawn with at most about this many cells along a side. */
const MAX_CELLS = 512;

/** Collects coloured triangles. */
export class SolidBuilder {
  readonly #positions: number[] = [];
  readonly #colours: number[] = [];

  /** Adds a convex polygon. One that faces down is turned over, or it would lie in its own shadow. */
  face(colour: Color, ...corners: Vector3[]): void {
    const [a, b, c] = corners as [Vector3, Vector3, Vector3];
    if ((b.z - a.z) * (c.x - a.x) < (b.x - a.x) * (c.z - a.z) - 1e-9) corners.reverse();
    for (let last = 2; last < corners.length; last++) {
      for (const { x, y, z } of [corners[0], corners[last - 1], corners[last]] as Vector3[]) {
        this.#positions.push(x, y, z);
        this.#colours.push(colour.r, colour.g, colour.b);
      }
    }
  }

  /** Adds an upright face along an edge. It faces out of a ring that is counter-clockwise from above. */
  wall(colour: Color, from: Vector3, to: Vector3, height: number): void {
    this.face(colour, from, to, to.clone().setY(to.y + height), from.clone().setY(from.y + height));
  }

  /** Adds walls and a lid on a convex outline. */
  prism(side: Color, top: Color, outline: Vector3[], height: number): void {
    for (const [from, to] of sides(outline)) this.wall(side, from, to, height);
    this.face(top, ...outline.map((corner) => corner.clone().setY(corner.y + height)));
  }

  finish(isTwoSided: boolean): Solid {
    return {
      positions: new Float32Array(this.#positions),
      colours: new Float32Array(this.#colours),
      isTwoSided,
    };
  }
}

export function sides<T>(ring: readonly T[]): [T, T][] {
  return ring.map((corner, number) => [corner, ring[(number + 1) % ring.length] as T]);
}

export function solidOf(level: LevelFile["level"]): Solid {
  if ("positions" in level) return ofTriangles(level);
  if ("heights" in level) return ofHeightmap(level);
  return "cells" in level ? ofGrid(level) : ofOutlines(level);
}

/** Its faces have one side, as they do for the baker, so the camera sees in through ceilings. */
function ofTriangles({ positions, indices }: TriangleLevel): Solid {
  const corners = indices?.length ?? positions.length / 3;
  const solid = { positions: new Float32Array(3 * corners), colours: new Float32Array(3 * corners) };
  const [triangle, normal, colour] = [new Triangle(), new Vector3(), new Color()];
  const points = [triangle.a, triangle.b, triangle.c];
  for (let first = 0; first < corners; first += 3) {
    for (const [offset, point] of points.entries()) {
      point.fromArray(positions, 3 * (indices?.[first + offset] ?? first + offset));
      point.toArray(solid.positions, 3 * (first + offset));
    }
    colour.lerpColors(STEEP, FLOOR, triangle.getNormal(normal).y ** 4);
    for (let offset = 0; offset < 3; offset++) colour.toArray(solid.colours, 3 * (first + offset));
  }
  return { ...solid, isTwoSided: false };
}

function ofHeightmap({ columns, rows, spacing, heights, holes }: HeightmapLevel): Solid {
  const stride = Math.ceil(Math.max(columns, rows) / MAX_CELLS);
  const positions: number[] = [];
  for (let row = 0; row < rows - 1; row += stride) {
    for (let column = 0; column < columns - 1; column += stride) {
      const [right, below] = [Math.min(column + stride, columns - 1), Math.min(row + stride, rows - 1)];
      const [a, b] = [row * columns + column, row * columns + right];
      const [c, d] = [below * columns + column, below * columns + right];
      if ([a, b, c, d].some((sample) => holes?.[sample])) {
        continue;
      }
      for (const sample of [a, c, b, b, c, d]) {
        positions.push(
          (sample % columns) * spacing,
          heights[sample] ?? 0,
          Math.floor(sample / columns) * spacing,
        );
      }
    }
  }
  return ofTriangles({ positions });
}

/** Each run of wall cells in a row becomes one low block. */
function ofGrid({ width, depth, cells, cellSize = 1 }: GridLevel): Solid {
  const builder = new SolidBuilder();
  const at = (x: number, z: number): Vector3 => new Vector3(x * cellSize, 0, z * cellSize);
  builder.face(FLOOR, at(0, 0), at(0, depth), at(width, depth), at(width, 0));
  for (let z = 0; z < depth; z++) {
    for (let x = 0; x < width; x++) {
      const start = x;
      while (x < width && !cells[z * width + x]) x++;
      if (x > start) {
        builder.prism(WALL, STEEP, [at(start, z), at(start, z + 1), at(x, z + 1), at(x, z)], 0.8 * cellSize);
      }
    }
  }
  return builder.finish(true);
}

function ofOutlines({ floors, obstacles = [], fences = [], cellSize }: OutlineLevel): Solid {
  const builder = new SolidBuilder();
  const points = (ring: ArrayLike<number>): Vector2[] =>
    Array.from({ length: ring.length / 2 }, (_, number) => new Vector2().fromArray(ring, 2 * number));
  const raise = ({ x, y }: Vector2, height: number): Vector3 => new Vector3(x, height, y);

  const slab = ({ outer, holes = [] }: Polygon, colour: Color, bottom: number, top: number): void => {
    const [outline, gaps] = [points(outer), holes.map(points)];
    // This call drops a ring's repeated last point, so the corners are listed after it.
    const triangles = ShapeUtils.triangulateShape(outline, gaps);
    const corners = [outline, ...gaps].flat();
    for (const triangle of triangles) {
      builder.face(colour, ...triangle.map((corner) => raise(corners[corner] as Vector2, top)));
    }
    for (const [from, to] of [outline, ...gaps].flatMap(sides)) {
      builder.wall(WALL, raise(from, bottom), raise(to, bottom), top - bottom);
    }
  };

  const area = floors.reduce((sum, { outer }) => sum + Math.abs(ShapeUtils.area(points(outer))), 0);
  const height = cellSize ? 0.8 * cellSize : Math.sqrt(area) / 150;
  for (const floor of floors) slab(floor, FLOOR, -height, 0);
  for (const obstacle of obstacles) slab(obstacle, STEEP, 0, height);
  for (const [from, to] of fences.flatMap((fence) => sides(points(fence)).slice(0, -1))) {
    builder.wall(WALL, raise(from, 0), raise(to, 0), height);
  }
  return builder.finish(true);
}
