/** Shuts, opens and adds doors. */

import { Vector3 } from "three";
import { roughDuration } from "../page/clock.js";
import { count, onClick, report } from "../page/dom.js";
import type { Spot } from "../page/gestures.js";
import { attempt } from "../page/messages.js";
import type { Stage } from "../scene/stage.js";
import type { Door, Placement } from "../world/props.js";
import type { World } from "../world/world.js";
import { Tool } from "./tool.js";

/** A new door tries this many directions, to find the one straight across its passage. */
const DIRECTIONS = 24;

export class DoorTool extends Tool {
  #detail = "";

  constructor(stage: Stage) {
    super(stage);
    onClick("shut-doors", () => this.#swing(this.world.props.doors, true));
    onClick("open-doors", () => this.#swing(this.world.props.doors, false));
    onClick("clear-doors", () => {
      this.world.props.removeDoors();
      this.#detail = "";
    });
  }

  override enter(world: World, isNewLevel: boolean): void {
    super.enter(world, isNewLevel);
    this.#detail = "Paths and agents heed a door at once.";
  }

  tap(at: Spot): void {
    const door = this.stage.pick(this.world.props.doors, at);
    const point = this.world.floorAt(this.stage.ray(at));
    if (door) {
      this.#swing([door], !door.isShut);
    } else if (point) {
      attempt(() => {
        const milliseconds = this.world.props.addDoor(this.#acrossPassage(point), true);
        const tiles = count(this.world.mesh.rebuilt().length / 2, "tile");
        this.#detail = `Adding it rebuilt ${tiles} in ${roughDuration(milliseconds)}.`;
      });
    }
  }

  update(): void {
    const { doors } = this.world.props;
    const shut = doors.filter((door) => door.isShut).length;
    report("doors-result", `${shut} of ${count(doors.length, "door")} shut`, this.#detail);
  }

  #swing(doors: readonly Door[], isShut: boolean): void {
    const milliseconds = this.world.props.setDoors(doors, isShut);
    this.#detail = `${isShut ? "Shut" : "Opened"} in ${roughDuration(milliseconds)}, with no rebuild.`;
  }

  /** The shortest line from wall to wall through a point. In the open, it has a fixed length. */
  #acrossPassage(point: Vector3): Placement {
    const { mesh, measures } = this.world;
    const reach = 1.5 * measures.crate;
    const margin = 2 * (mesh.sizes[0]?.radius || measures.radius / 2);
    const lines = Array.from({ length: DIRECTIONS }, (_, number): Placement => {
      const angle = (Math.PI * number) / DIRECTIONS;
      const direction = new Vector3(Math.cos(angle), 0, Math.sin(angle));
      const clear = (length: number): number =>
        length * (mesh.raycast(point, point.clone().addScaledVector(direction, length))?.share ?? 1);
      const [behind, ahead] = [clear(-reach), clear(reach)];
      const position = point.clone().addScaledVector(direction, (behind + ahead) / 2);
      return { position, angle, width: ahead - behind + margin };
    });
    return lines.reduce((best, line) => (line.width < best.width ? line : best));
  }
}
