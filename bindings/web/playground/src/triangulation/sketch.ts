/** Points, constraints and shapes in a triangulation. Each edit is made whole or not at all. */

import { Triangulation } from "navtile";
import { sides } from "../level/solid.js";
import { timed } from "../page/clock.js";

/** Both coordinates are whole numbers. */
export type Point = readonly [x: number, y: number];
export type Kind = "point" | "constraint" | "shape";

export interface Figure {
  readonly kind: Kind;
  corners: readonly Point[];
}

/** Each edit gives the milliseconds that it took. One that the library refuses throws its error. */
export class Sketch {
  readonly figures = new Set<Figure>();
  readonly #triangulation: Triangulation;

  constructor(size: Point) {
    this.#triangulation = new Triangulation([0, 0], size);
  }

  add(...figures: Figure[]): number {
    return timed(() => {
      for (const figure of figures) {
        this.#enter(figure);
        this.figures.add(figure);
      }
    });
  }

  remove(figure: Figure): number {
    this.figures.delete(figure);
    return timed(() => this.#leave(figure));
  }

  move(figure: Figure, corners: readonly Point[]): number {
    // A point where two constraints cross goes when either does, and they could not cross again without it.
    const pins = this.#pointsAlong(figure);
    for (const pin of pins) this.#triangulation.insert(pin);
    try {
      return timed(() => {
        this.#leave(figure);
        this.#enter({ ...figure, corners });
        figure.corners = corners;
      });
    } catch (error) {
      this.#enter(figure);
      throw error;
    } finally {
      for (const pin of pins) this.#triangulation.remove(pin);
    }
  }

  /** Each triangle's corners, and whether the edge from each corner is constrained. */
  triangles(): { corners: Point[]; constrained: boolean[] }[] {
    const { corners, constrained } = this.#triangulation.triangles();
    return Array.from({ length: constrained.length / 3 }, (_, triangle) => {
      const numbers = [3 * triangle, 3 * triangle + 1, 3 * triangle + 2];
      return {
        corners: numbers.map((at): Point => [corners[2 * at] as number, corners[2 * at + 1] as number]),
        constrained: numbers.map((at) => constrained[at] === 1),
      };
    });
  }

  free(): void {
    this.#triangulation.free();
  }

  #enter(figure: Figure): void {
    const entered: [Point, Point][] = [];
    try {
      if (figure.kind === "point") this.#triangulation.insert(figure.corners[0] as Point);
      for (const edge of edgesOf(figure)) {
        this.#triangulation.enforce(...edge);
        entered.push(edge);
      }
    } catch (error) {
      for (const edge of entered) this.#triangulation.release(...edge);
      throw error;
    }
  }

  #leave(figure: Figure): void {
    if (figure.kind === "point") this.#triangulation.remove(figure.corners[0] as Point);
    for (const edge of edgesOf(figure)) this.#triangulation.release(...edge);
  }

  /** The points that lie inside a figure's edges. */
  #pointsAlong(figure: Figure): Point[] {
    const edges = edgesOf(figure);
    const isInside = ([x, y]: Point, [[ax, ay], [bx, by]]: [Point, Point]): boolean =>
      (ax - x) * (by - y) === (ay - y) * (bx - x) && (ax - x) * (bx - x) + (ay - y) * (by - y) < 0;
    const points = edges.length > 0 ? this.triangles().flatMap(({ corners }) => corners) : [];
    return points.filter((point) => edges.some((edge) => isInside(point, edge)));
  }
}

function edgesOf({ kind, corners }: Figure): [Point, Point][] {
  return kind === "shape" ? sides(corners) : sides(corners).slice(0, -1);
}
