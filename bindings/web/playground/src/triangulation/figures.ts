/** Makes figures, and finds the one under a pointer. */

import { sides } from "../level/solid.js";
import type { Figure, Point } from "./sketch.js";

/** The distances of each kind of shape's corners from its centre: a star, a hexagon, a square and a gear. */
const OUTLINES = [
  [1.15, 0.55, 1.15, 0.55, 1.15, 0.55, 1.15, 0.55, 1.15, 0.55],
  [1, 1, 1, 1, 1, 1],
  [1, 1, 1, 1],
  [1, 1, 0.6, 1, 1, 0.6, 1, 1, 0.6, 1, 1, 0.6],
];

export function shape(number: number, [x, y]: Point, [width, height]: Point): Figure {
  const reaches = OUTLINES[number % OUTLINES.length] as number[];
  const corners = reaches.map((reach, corner): Point => {
    const angle = 0.3 + (2 * Math.PI * corner) / reaches.length;
    const radius = 0.11 * reach * Math.min(width, height);
    return [Math.round(x + radius * Math.cos(angle)), Math.round(y + radius * Math.sin(angle))];
  });
  return { kind: "shape", corners };
}

/** Points of a low-discrepancy sequence, which spread evenly without forming a lattice. */
export function scattered(first: number, count: number, [width, height]: Point): Figure[] {
  const halton = (number: number, base: number): number =>
    number === 0 ? 0 : ((number % base) + halton(Math.floor(number / base), base)) / base;
  return Array.from({ length: count }, (_, offset) => {
    const number = first + offset + 1;
    const point: Point = [Math.round(width * halton(number, 2)), Math.round(height * halton(number, 3))];
    return { kind: "point", corners: [point] };
  });
}

export function firstFigures(size: Point): Figure[] {
  const at = (x: number, y: number): Point => [Math.round(x * size[0]), Math.round(y * size[1])];
  return [
    shape(0, at(0.25, 0.3), size),
    shape(1, at(0.72, 0.28), size),
    shape(3, at(0.75, 0.72), size),
    { kind: "constraint", corners: [at(0.1, 0.62), at(0.45, 0.85)] },
    ...scattered(0, 40, size),
  ];
}

/** Moves corners by as much of an offset as keeps them in the rectangle. */
export function shifted(corners: readonly Point[], offset: Point, size: Point): Point[] {
  const allowed = (axis: 0 | 1): number => {
    const values = corners.map((corner) => corner[axis]);
    return Math.min(Math.max(offset[axis], -Math.min(...values)), size[axis] - Math.max(...values));
  };
  const [dx, dy] = [allowed(0), allowed(1)];
  return corners.map(([x, y]) => [x + dx, y + dy]);
}

/** The figure that is nearest to a point, within `reach`. A shape counts with its inside. */
export function nearest(figures: readonly Figure[], point: Point, reach: number): Figure | undefined {
  const near = figures
    .map((figure) => ({ figure, gap: gap(figure, point) }))
    .filter(({ gap }) => gap < reach);
  return near.sort((a, b) => a.gap - b.gap)[0]?.figure;
}

function gap({ kind, corners }: Figure, [x, y]: Point): number {
  let [least, isInside] = [Number.POSITIVE_INFINITY, false];
  for (const [[ax, ay], [bx, by]] of sides(corners)) {
    const [dx, dy] = [bx - ax, by - ay];
    const share = Math.min(Math.max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1), 0), 1);
    least = Math.min(least, Math.hypot(ax + share * dx - x, ay + share * dy - y));
    if (ay > y !== by > y && x < ax + (dx * (y - ay)) / dy) isInside = !isInside;
  }
  return kind === "shape" && isInside ? 0 : least;
}
