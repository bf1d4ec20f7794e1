/** Sends the crowd somewhere, and sets its size. */

import { meanDuration } from "../page/clock.js";
import { count, element, input, onClick, report } from "../page/dom.js";
import type { Spot } from "../page/gestures.js";
import { pinModel } from "../scene/models.js";
import type { Stage } from "../scene/stage.js";
import type { World } from "../world/world.js";
import { Tool } from "./tool.js";

const DEFAULT_COUNT = 300;
/** A small level starts with fewer agents, so that each has this many squares of its radius. */
const ROOM = 70;
/** The time of a step is the mean of this many. */
const TIMED_STEPS = 30;

export class CrowdTool extends Tool {
  readonly #pin = pinModel(0xff8a1f);
  readonly #slider = input("crowd-count");
  #detail = "";

  constructor(stage: Stage) {
    super(stage);
    this.group.add(this.#pin);
    this.#slider.addEventListener("input", () => this.world.walkers.setCount(this.#slider.valueAsNumber));
    onClick("wander", () => this.world.walkers.send(null));
  }

  override enter(world: World, isNewLevel: boolean): void {
    if (isNewLevel) {
      const fitting = world.mesh.stats().area / (ROOM * world.measures.radius ** 2);
      this.#slider.valueAsNumber = Math.max(10, Math.min(DEFAULT_COUNT, fitting));
    } else {
      world.walkers.send(this.world.walkers.goal);
    }
    super.enter(world, isNewLevel);
    this.#detail = "";
    world.walkers.setCount(this.#slider.valueAsNumber);
  }

  tap(at: Spot): void {
    const goal = this.world.floorAt(this.stage.ray(at));
    if (goal) this.world.walkers.send(goal);
  }

  update(): void {
    const { walkers } = this.world;
    this.#pin.visible = walkers.goal !== null;
    this.#pin.scale.setScalar(this.stage.pixel);
    if (walkers.goal) this.#pin.position.copy(walkers.goal);
    element<HTMLButtonElement>("wander").disabled = !walkers.goal;

    const { milliseconds, steps } = walkers.stepping;
    if (steps >= TIMED_STEPS) {
      this.#detail = `A step takes ${meanDuration(milliseconds, steps)}, the mean of ${steps}.`;
      walkers.stepping = { milliseconds: 0, steps: 0 };
    }
    const agents = count(walkers.count, "agent");
    report(
      "crowd-result",
      walkers.goal ? `${walkers.arrived} of ${agents} arrived` : `${agents} wandering`,
      this.#detail,
    );
  }
}
