/** Adds, drags and removes crates, and lights the tiles that each edit rebuilt. */

import { DoubleSide, Group, LineBasicMaterial, LineSegments, Mesh, MeshBasicMaterial } from "three";
import { roughDuration } from "../page/clock.js";
import { count, onClick, report } from "../page/dom.js";
import type { Drag, Spot } from "../page/gestures.js";
import { attempt } from "../page/messages.js";
import { discard, geometryOf } from "../scene/models.js";
import type { Stage } from "../scene/stage.js";
import type { World } from "../world/world.js";
import { Tool } from "./tool.js";

/** The readout names at most this many tiles. */
const MAX_NAMED = 4;

export class ObstacleTool extends Tool {
  #highlight = new Group();

  constructor(stage: Stage) {
    super(stage);
    onClick("clear-obstacles", () =>
      this.#edit(() => this.world.props.removeCrates(this.world.props.crates)),
    );
  }

  override enter(world: World, isNewLevel: boolean): void {
    super.enter(world, isNewLevel);
    discard(this.#highlight);
    report("obstacles-result", "No edit yet", "The tiles that an edit rebuilds light up.");
  }

  tap(at: Spot): void {
    const { props, measures } = this.world;
    const crate = this.stage.pick(props.crates, at);
    const position = this.world.pointAt(this.stage.ray(at));
    if (crate) {
      this.#edit(() => props.removeCrates([crate]));
    } else if (position) {
      this.#edit(() => props.addCrate({ position, angle: 0.4 * props.crates.length, width: measures.crate }));
    }
  }

  override grab(at: Spot): Drag | null {
    const crate = this.stage.pick(this.world.props.crates, at);
    if (!crate) {
      return null;
    }
    return this.drag(at, this.stage.project(crate.position), (to) => {
      const position = this.world.pointAt(this.stage.ray(to));
      if (position) this.#edit(() => this.world.props.moveCrate(crate, position));
    });
  }

  update(isChosen: boolean): void {
    this.group.visible = isChosen;
  }

  #edit(edit: () => number): void {
    attempt(() => {
      const milliseconds = edit();
      const rebuilt = this.world.mesh.rebuilt();
      const tiles = Array.from({ length: rebuilt.length / 2 }, (_, at) =>
        rebuilt.subarray(2 * at, 2 * at + 2),
      );
      const names = tiles.slice(0, MAX_NAMED).map((tile) => `(${tile.join(", ")})`);
      if (tiles.length > MAX_NAMED) names.push("…");
      report(
        "obstacles-result",
        `${count(tiles.length, "tile")} rebuilt in ${roughDuration(milliseconds)}`,
        [count(this.world.props.crates.length, "crate"), names.join(" ")].filter(Boolean).join(" · "),
      );
      this.#light(tiles);
    });
  }

  #light(tiles: Int32Array[]): void {
    discard(this.#highlight);
    this.#highlight = new Group();
    this.#highlight.position.y = this.world.lift;
    const look = { transparent: true, depthWrite: false };
    for (const [x = 0, z = 0] of tiles) {
      const geometry = this.world.mesh.tileGeometry(x, z);
      if (geometry) {
        // Neighbouring tiles get different shades, so that they can be told apart.
        const color = (x + z) % 2 === 0 ? 0xffa23e : 0xffc95e;
        const paint = new MeshBasicMaterial({ ...look, color, opacity: 0.7, side: DoubleSide });
        const ink = new LineBasicMaterial({ ...look, color: 0x8a4500, opacity: 0.6 });
        const floor = Object.assign(new Mesh(geometryOf(geometry.triangles), paint), { renderOrder: 1 });
        const edges = Object.assign(new LineSegments(geometryOf(geometry.edges), ink), { renderOrder: 2 });
        this.#highlight.add(floor, edges);
      }
    }
    this.group.add(this.#highlight);
  }
}
