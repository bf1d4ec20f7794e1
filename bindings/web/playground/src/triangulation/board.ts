/** Draws a sketch on a 2D canvas, and maps pointers onto it. */

import { sides } from "../level/solid.js";
import type { Spot } from "../page/gestures.js";
import type { Figure, Point, Sketch } from "./sketch.js";

/** The margin round the rectangle, in CSS pixels. */
const MARGIN = 14;
/** The length of the rectangle's longer side. */
const SPAN = 1200;

export class Board {
  /** The rectangle has the canvas's first proportions, and keeps them when the window changes. */
  readonly size: Point;
  readonly #canvas: HTMLCanvasElement;
  #triangles: ReturnType<Sketch["triangles"]> = [];
  #known = new Set<string>();
  #lit: Point[][] = [];

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
    const side = (length: number): number => Math.max(length - 2 * MARGIN, 100);
    const [width, height] = [side(canvas.clientWidth), side(canvas.clientHeight)];
    const scale = SPAN / Math.max(width, height);
    this.size = [Math.round(width * scale), Math.round(height * scale)];
  }

  /** The CSS pixels in one unit of the sketch. */
  get scale(): number {
    const { clientWidth, clientHeight } = this.#canvas;
    return Math.min((clientWidth - 2 * MARGIN) / this.size[0], (clientHeight - 2 * MARGIN) / this.size[1]);
  }

  /** The point of the rectangle that is nearest to a pointer. */
  pointAt({ x, y }: Spot): Point {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    const along = (fromMiddle: number, length: number): number =>
      Math.min(Math.max(Math.round(fromMiddle / this.scale + length / 2), 0), length);
    return [along(x - left - width / 2, this.size[0]), along(y - top - height / 2, this.size[1])];
  }

  /** Takes a sketch's triangles, and counts them and those among them that are new. */
  read(sketch: Sketch, lightsNew: boolean): { triangles: number; made: number } {
    this.#triangles = sketch.triangles();
    const all = this.#triangles.map(({ corners }) => ({
      corners,
      key: corners.map(String).sort().join(";"),
    }));
    this.#lit = all.filter(({ key }) => lightsNew && !this.#known.has(key)).map(({ corners }) => corners);
    this.#known = new Set(all.map(({ key }) => key));
    return { triangles: all.length, made: this.#lit.length };
  }

  /** A `draft` is a figure that is not in the sketch, since it is being drawn or was refused. */
  draw(figures: Iterable<Figure>, draft: Figure | null): void {
    const canvas = this.#canvas;
    const [context, scale] = [canvas.getContext("2d"), this.scale];
    if (!context || scale <= 0) {
      return;
    }
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    context.translate(canvas.width / 2, canvas.height / 2);
    context.scale(scale * devicePixelRatio, scale * devicePixelRatio);
    context.translate(-this.size[0] / 2, -this.size[1] / 2);
    context.lineJoin = "round";
    context.lineCap = "round";

    const trace = (corners: readonly Point[]): void => {
      context.beginPath();
      for (const corner of corners) context.lineTo(...corner);
      context.closePath();
    };
    const fill = (colour: string, corners: readonly Point[]): void => {
      context.fillStyle = colour;
      trace(corners);
      context.fill();
    };
    const stroke = (colour: string, pixels: number, corners: readonly Point[]): void => {
      context.strokeStyle = colour;
      context.lineWidth = pixels / scale;
      trace(corners);
      context.stroke();
    };

    context.fillStyle = "#15303f";
    context.fillRect(0, 0, ...this.size);
    for (const corners of this.#lit) fill("#1d566e", corners);
    for (const { kind, corners } of figures) if (kind === "shape") fill("#ffd16655", corners);
    for (const { corners } of this.#triangles) stroke("#5aa3be", 0.9, corners);
    for (const { corners, constrained } of this.#triangles) {
      for (const edge of sides(corners).filter((_, at) => constrained[at])) stroke("#ffd166", 2.5, edge);
    }
    for (const { kind, corners } of figures) {
      context.fillStyle = kind === "point" ? "#ffffff" : "#ffd166";
      for (const corner of corners) {
        context.beginPath();
        context.arc(...corner, 3.2 / scale, 0, 2 * Math.PI);
        context.fill();
      }
    }
    if (draft) stroke("#ff8a7a", 2, draft.corners);
  }
}
