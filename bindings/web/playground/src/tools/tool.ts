/** What all the tools of the 3D view share. */

import { Group } from "three";
import type { Drag, GestureHandler, Spot } from "../page/gestures.js";
import type { Stage } from "../scene/stage.js";
import type { World } from "../world/world.js";

/** Only the chosen tool gets gestures, but all of them follow the world, so that their results stay true. */
export abstract class Tool implements GestureHandler {
  protected readonly stage: Stage;
  /** What the tool draws. */
  protected readonly group = new Group();
  /** It is set before any gesture or frame. */
  protected world!: World;

  constructor(stage: Stage) {
    this.stage = stage;
    stage.scene.add(this.group);
  }

  /** Goes over to a new bake, of the same level or of another. */
  enter(world: World, _isNewLevel: boolean): void {
    this.world = world;
  }

  /** It is called before each frame. */
  abstract update(isChosen: boolean): void;

  abstract tap(at: Spot): void;

  grab(_at: Spot): Drag | null {
    return null;
  }

  /** Makes a drag that keeps its grip on a thing at `anchor`, and that ends if the world is replaced. */
  protected drag(from: Spot, anchor: Spot, move: (to: Spot) => void): Drag {
    const { world } = this;
    return {
      move: ({ x, y }) => {
        if (world === this.world) move({ x: x + anchor.x - from.x, y: y + anchor.y - from.y });
      },
    };
  }
}
