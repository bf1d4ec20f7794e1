/** The kinds of level. They are plain data, so they can be posted to a worker. */

import type { Glue } from "./engine.js";
import { noOthers, numbers, plan, type Vec2, type Vec3, wholeNumbers, x, y, z } from "./values.js";

/** A 3D level with Y up. A triangle that is counter-clockwise from above may be floor. */
export interface TriangleLevel {
  /** The x, y and z of each vertex. */
  positions: ArrayLike<number>;
  /** Three vertices for each triangle. Without them, each three positions in turn are one. */
  indices?: ArrayLike<number>;
  /** The area of each triangle's floor. */
  areas?: ArrayLike<number>;
  /** Whether it is a ready navmesh, which is taken as it is. */
  walkable?: boolean;
}

/** Terrain. The sample in column c of row r stands at x = c · spacing and z = r · spacing. */
export interface HeightmapLevel {
  columns: number;
  rows: number;
  spacing: number;
  /** Row by row. */
  heights: ArrayLike<number>;
  /** 1 for each sample that is left out, and otherwise 0. */
  holes?: ArrayLike<number>;
  origin?: Vec3;
}

/** A flat level of square cells, at height 0. */
export interface GridLevel {
  width: number;
  depth: number;
  /** Row by row, 1 for floor and 0 for wall. */
  cells: ArrayLike<number>;
  /** The area of each cell. */
  areas?: ArrayLike<number>;
  cellSize?: number;
  origin?: Vec2;
}

/** Each ring is the x and z of its corners. It may be concave, but not cross itself. */
export interface Polygon {
  outer: ArrayLike<number>;
  holes?: readonly ArrayLike<number>[];
  area?: number;
}

/** A flat level at height 0: the union of its floors, less its obstacles. */
export interface OutlineLevel {
  floors: readonly Polygon[];
  obstacles?: readonly Polygon[];
  /** Polygons that give their area to the floor under them. */
  areas?: readonly Polygon[];
  /** Lines of no thickness that block. */
  fences?: readonly ArrayLike<number>[];
  /** For a tile map, the width of its pixels and of its cells, which then lie exactly on the mesh. */
  pixelSize?: number | undefined;
  cellSize?: number | undefined;
}

/** Several levels of triangles and heightmaps make one, as terrain and its props do. */
export type Level =
  TriangleLevel | HeightmapLevel | GridLevel | OutlineLevel | readonly (TriangleLevel | HeightmapLevel)[];

/** @internal */
export function toLevel(glue: typeof Glue, level: Level): Glue.Level {
  if ("length" in level) {
    return glue.Level.join(Array.from(level, (part) => toLevel(glue, part)));
  }
  if ("positions" in level) {
    const { positions, indices, areas, walkable = false, ...rest } = level;
    noOthers(rest);
    const corners = indices && wholeNumbers<Uint32Array>("indices", indices, 2 ** 32 - 1);
    return glue.Level.triangles(
      numbers("positions", positions),
      corners,
      areas && numbers("areas", areas),
      walkable,
    );
  }
  if ("heights" in level) {
    const { columns, rows, spacing, heights, holes, origin: at = [0, 0, 0], ...rest } = level;
    noOthers(rest);
    const gaps = holes && wholeNumbers<Uint8Array>("holes", holes, 255);
    return glue.Level.heightmap(
      columns,
      rows,
      spacing,
      numbers("heights", heights),
      gaps,
      x(at),
      y(at),
      z(at),
    );
  }
  if ("cells" in level) {
    const { width, depth, cells, areas, cellSize = 1, origin = [0, 0], ...rest } = level;
    noOthers(rest);
    const floor = wholeNumbers<Uint8Array>("cells", cells, 255);
    return glue.Level.grid(width, depth, floor, areas && numbers("areas", areas), cellSize, ...plan(origin));
  }
  if ("floors" in level) {
    return toOutlines(glue, level);
  }
  throw new TypeError("a level needs `positions`, `heights`, `cells` or `floors`");
}

function toOutlines(glue: typeof Glue, level: OutlineLevel): Glue.Level {
  const { floors, obstacles = [], areas = [], fences = [], pixelSize, cellSize, ...rest } = level;
  noOthers(rest);
  const outlines = glue.Level.outlines(pixelSize, cellSize ?? pixelSize ?? 1);
  const add = (kind: Glue.OutlineKind, list: string, polygons: readonly Polygon[]): void => {
    polygons.forEach(({ outer, holes = [], area = 0, ...others }, number) => {
      try {
        noOthers(others);
        const rings = [outer, ...holes].map((ring) => Array.from(numbers("ring", ring)));
        const lengths = Uint32Array.from(rings, (ring) => ring.length);
        outlines.add_outline(kind, Float64Array.from(rings.flat()), lengths, area);
      } catch (cause) {
        throw new Error(`${list}[${number}]: ${(cause as Error).message}`, { cause });
      }
    });
  };
  add(glue.OutlineKind.Floor, "floors", floors);
  add(glue.OutlineKind.Obstacle, "obstacles", obstacles);
  add(glue.OutlineKind.Area, "areas", areas);
  add(
    glue.OutlineKind.Fence,
    "fences",
    fences.map((outer) => ({ outer })),
  );
  return outlines;
}
