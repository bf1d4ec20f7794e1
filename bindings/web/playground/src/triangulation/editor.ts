/** The second tab: it turns gestures into edits of a triangulation. */

import { roughDuration } from "../page/clock.js";
import { count, element, onChoice, onClick, report, showOnly } from "../page/dom.js";
import { type Drag, type GestureHandler, REACH, type Spot, watchGestures } from "../page/gestures.js";
import { clearMessage, describe, showError } from "../page/messages.js";
import { Board } from "./board.js";
import { firstFigures, nearest, scattered, shape, shifted } from "./figures.js";
import { type Figure, type Kind, type Point, Sketch } from "./sketch.js";

export class Editor implements GestureHandler {
  readonly #board: Board;
  #sketch: Sketch;
  #mode: Kind = "shape";
  #draft: Figure | null = null;

  constructor() {
    const canvas = element<HTMLCanvasElement>("sketch");
    this.#board = new Board(canvas);
    const { size } = this.#board;
    this.#sketch = new Sketch(size);
    this.#start(firstFigures(size));

    onChoice("modes", (mode) => {
      this.#mode = mode as Kind;
      showOnly("mode", mode);
    });
    onClick("clear-sketch", () => this.#start([]));
    onClick("reset-sketch", () => this.#start(firstFigures(size)));
    onClick("scatter", () =>
      this.#edit(() => this.#sketch.add(...scattered(this.#all("point").length, 100, size))),
    );
    watchGestures(canvas, this);
    new ResizeObserver(() => this.#draw()).observe(canvas);
  }

  tap(at: Spot): void {
    const { size } = this.#board;
    const point = this.#board.pointAt(at);
    const figure = this.#figureAt(point, this.#mode);
    if (figure) {
      this.#edit(() => this.#sketch.remove(figure));
    } else if (this.#mode === "point") {
      this.#edit(() => this.#sketch.add({ kind: "point", corners: [point] }));
    } else if (this.#mode === "shape") {
      const corners = shifted(shape(this.#all("shape").length, point, size).corners, [0, 0], size);
      this.#edit(() => this.#sketch.add({ kind: "shape", corners }));
    }
  }

  grab(at: Spot): Drag | null {
    const from = this.#board.pointAt(at);
    if (this.#mode === "constraint") {
      return this.#drawConstraint(from);
    }
    const figure = this.#figureAt(from, this.#mode);
    return figure ? this.#dragFigure(figure, from) : null;
  }

  /** Where a move is refused, the figure waits at its last good place, and an outline follows the pointer. */
  #dragFigure(figure: Figure, from: Point): Drag {
    const first = figure.corners;
    return {
      move: (to) => {
        const [x, y] = this.#board.pointAt(to);
        const corners = shifted(first, [x - from[0], y - from[1]], this.#board.size);
        this.#draft = { ...figure, corners };
        this.#edit(() => {
          const milliseconds = this.#sketch.move(figure, corners);
          this.#draft = null;
          return milliseconds;
        });
      },
      end: () => this.#setDraft(null),
    };
  }

  #drawConstraint(from: Point): Drag {
    const snap = (point: Point): Point => this.#figureAt(point, "point")?.corners[0] ?? point;
    return {
      move: (to) =>
        this.#setDraft({ kind: "constraint", corners: [snap(from), snap(this.#board.pointAt(to))] }),
      drop: () => {
        const draft = this.#draft;
        if (draft) this.#edit(() => this.#sketch.add(draft));
      },
      end: () => this.#setDraft(null),
    };
  }

  #start(figures: Figure[]): void {
    this.#sketch.free();
    this.#sketch = new Sketch(this.#board.size);
    this.#sketch.add(...figures);
    clearMessage();
    this.#show(null);
  }

  #edit(edit: () => number): void {
    try {
      this.#show(edit());
      clearMessage();
    } catch (error) {
      showError(`Refused: ${describe(error)}.`);
      this.#show(null);
    }
  }

  /** Shows the sketch, and the time of the edit that changed it if there was one. */
  #show(milliseconds: number | null): void {
    const { triangles, made } = this.#board.read(this.#sketch, milliseconds !== null);
    const figures = (["shape", "point", "constraint"] as const).map((kind) =>
      count(this.#all(kind).length, kind),
    );
    const edit = milliseconds === null ? "" : `, ${made} new`;
    const time = milliseconds === null ? "" : `\nThe edit took ${roughDuration(milliseconds)}.`;
    report("sketch-result", `${count(triangles, "triangle")}${edit}`, `${figures.join(", ")}.${time}`);
    this.#draw();
  }

  #setDraft(draft: Figure | null): void {
    this.#draft = draft;
    this.#draw();
  }

  #draw(): void {
    this.#board.draw(this.#sketch.figures, this.#draft);
  }

  #all(kind: Kind): Figure[] {
    return [...this.#sketch.figures].filter((figure) => figure.kind === kind);
  }

  #figureAt(point: Point, kind: Kind): Figure | undefined {
    return nearest(this.#all(kind), point, (0.7 * REACH) / this.#board.scale);
  }
}
