/** The triangulation that tiles are built with, for use alone. */

import { type Engine, engine, freed, type Glue } from "./engine.js";
import { plan, type Vec2 } from "./values.js";

/**
 * A constrained Delaunay triangulation of a rectangle, which is edited in place.
 *
 * Coordinates are whole numbers within ±8,192. Points and constraints count their uses, so one that
 * was added twice must be removed twice. An edit that throws leaves the same triangles.
 */
export class Triangulation {
  readonly #engine: Engine = engine();
  #raw: Glue.Triangulation;

  constructor(min: Vec2, max: Vec2) {
    this.#raw = new this.#engine.glue.Triangulation(...plan(min), ...plan(max));
  }

  insert(point: Vec2): void {
    this.#raw.insert(...plan(point));
  }

  remove(point: Vec2): void {
    this.#raw.remove(...plan(point));
  }

  /** Adds a constraint. Two may cross only at a point that is already present. */
  enforce(from: Vec2, to: Vec2): void {
    this.#raw.enforce(...plan(from), ...plan(to));
  }

  release(from: Vec2, to: Vec2): void {
    this.#raw.release(...plan(from), ...plan(to));
  }

  /** The x and z of each triangle's three corners, and whether the edge from each corner is constrained. */
  triangles(): { corners: Int32Array; constrained: Uint8Array } {
    const reply = this.#engine.open(this.#raw.triangles());
    return { corners: new Int32Array(reply.view()), constrained: new Uint8Array(reply.view()) };
  }

  /** Gives its memory back now. Otherwise that happens when it is garbage collected. */
  free(): void {
    this.#raw.free();
    this.#raw = freed("triangulation");
  }
}
