/** Finds the shortest path between two pins, and again whenever the mesh changes. */

import type { Path, PathStatus } from "navtile";
import type { Object3D, Vector3 } from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineMaterial, type LineMaterialParameters } from "three/addons/lines/LineMaterial.js";
import { timeRepeatedly } from "../page/clock.js";
import { count, report } from "../page/dom.js";
import type { Drag, Spot } from "../page/gestures.js";
import { pinModel } from "../scene/models.js";
import type { Stage } from "../scene/stage.js";
import type { World } from "../world/world.js";
import { Tool } from "./tool.js";

const REFUSALS: Partial<Record<PathStatus, string>> = {
  needsTiles: "It needs tiles that are not loaded.",
  offMesh: "A pin is not on the navmesh.",
  unreachable: "No open way joins the two pins.",
};

export class PathTool extends Tool {
  readonly #start = pinModel(0x19b56b);
  readonly #goal = pinModel(0xf0365c);
  /** The first line is faint, and shows where the level hides the other two. */
  readonly #lines = [
    line(4, { color: 0xfff2b8, linewidth: 3, opacity: 0.4, depthTest: false }),
    line(5, { color: 0x3a2600, linewidth: 7 }),
    line(6, { color: 0xffd84d, linewidth: 4 }),
  ];
  /** The world's revision at the latest search, unless the pins have moved since. */
  #searched: number | null = null;

  constructor(stage: Stage) {
    super(stage);
    this.group.add(this.#start, this.#goal, ...this.#lines);
  }

  override enter(world: World, isNewLevel: boolean): void {
    super.enter(world, isNewLevel);
    this.#searched = null;
    if (isNewLevel) {
      this.#start.visible = false;
      this.#goal.visible = false;
    }
  }

  setEnds(start: Vector3, goal: Vector3): void {
    this.#put(this.#start, start);
    this.#put(this.#goal, goal);
  }

  tap(at: Spot): void {
    const point = this.world.floorAt(this.stage.ray(at));
    if (point && this.#start.visible && !this.#goal.visible) {
      this.#put(this.#goal, point);
    } else if (point) {
      this.#put(this.#start, point);
      this.#goal.visible = false;
    }
  }

  override grab(at: Spot): Drag | null {
    const pins = [this.#start, this.#goal].filter((pin) => pin.visible).map((model) => ({ model }));
    const pin = this.stage.pick(pins, at)?.model;
    if (!pin) {
      return null;
    }
    return this.drag(at, this.stage.project(pin.position), (to) => {
      this.#put(pin, this.world.floorAt(this.stage.ray(to)) ?? pin.position);
    });
  }

  update(): void {
    for (const pin of [this.#start, this.#goal]) pin.scale.setScalar(this.stage.pixel);
    // The lines are some pixels wide, so they rise to keep their edges out of the floor.
    for (const line of this.#lines) line.position.y = 3 * this.stage.pixel;
    if (this.#searched !== this.world.revision) {
      this.#searched = this.world.revision;
      this.#search();
    }
  }

  #put(pin: Object3D, position: Vector3): void {
    pin.position.copy(position);
    pin.visible = true;
    this.#searched = null;
  }

  #search(): void {
    for (const line of this.#lines) line.visible = false;
    if (!this.#goal.visible) {
      report("path-result", this.#start.visible ? "Now tap a goal" : "Tap a start", "");
      return;
    }
    const search = (): Path => this.world.mesh.path(this.#start.position, this.#goal.position);
    const path = search();
    if (path.status !== "complete") {
      report("path-result", "No path", REFUSALS[path.status] ?? path.status);
      return;
    }
    const corners = count(Math.max(path.points.length / 3 - 2, 0), "corner");
    report(
      "path-result",
      `Length ${path.length.toFixed(2)}, ${corners}`,
      `Found in ${timeRepeatedly(search)}.`,
    );
    const { mesh, lift } = this.world;
    const { draped = [] } = mesh.path(this.#start.position, this.#goal.position, { drape: true });
    const points = Array.from(draped, (value, at) => (at % 3 === 1 ? value + lift : value));
    // A line needs two points, even if the pins are in one place.
    if (points.length === 3) points.push(...points);
    for (const line of this.#lines) {
      line.geometry.dispose();
      line.geometry = new LineGeometry().setPositions(points);
      line.visible = true;
    }
  }
}

function line(renderOrder: number, look: LineMaterialParameters): Line2 {
  const material = new LineMaterial({ ...look, depthWrite: false, transparent: true });
  return Object.assign(new Line2(new LineGeometry(), material), { renderOrder, visible: false });
}
