/** The crates and doors: their edits to the mesh, and their models. */

import type { NavMesh, Shape } from "navtile";
import { Group, type Object3D, type Vector3 } from "three";
import { timed } from "../page/clock.js";
import { crateModel, discard, doorModel } from "../scene/models.js";
import type { Measures } from "./measures.js";

export interface Placement {
  position: Vector3;
  /** It turns from x towards z. */
  angle: number;
  width: number;
}

export interface Crate extends Placement {
  id: number;
  /** Unlike the id, this number lasts through saved edits. */
  readonly user: number;
  readonly model: Object3D;
}

export interface Door extends Crate {
  isShut: boolean;
  readonly leaf: Object3D;
}

/** Each edit gives the milliseconds that the library's call took. One that throws has changed nothing. */
export class Props {
  readonly group = new Group();
  crates: Crate[] = [];
  doors: Door[] = [];
  readonly #measures: Measures;
  readonly #onChange: () => void;
  #mesh: NavMesh;
  #nextUser = 0;

  constructor(mesh: NavMesh, measures: Measures, onChange: () => void) {
    this.#mesh = mesh;
    this.#measures = measures;
    this.#onChange = onChange;
  }

  addCrate({ position, angle, width }: Placement): number {
    const model = crateModel(width, this.#crateHeight(width));
    const crate: Crate = { position, angle, width, model, id: 0, user: this.#nextUser++ };
    const shape = this.#crateShape(crate);
    const milliseconds = this.#edit(() => {
      crate.id = this.#mesh.addObstacle(shape);
    });
    this.crates.push(crate);
    this.#place(crate);
    return milliseconds;
  }

  moveCrate(crate: Crate, position: Vector3): number {
    const shape = this.#crateShape({ ...crate, position });
    const milliseconds = this.#edit(() => this.#mesh.moveObstacle(crate.id, shape));
    crate.position = position;
    this.#place(crate);
    return milliseconds;
  }

  removeCrates(crates: readonly Crate[]): number {
    const remove = crates.map(({ id }) => id);
    const milliseconds = this.#edit(() => this.#mesh.editObstacles({ remove }));
    for (const { model } of crates) discard(model);
    this.crates = this.crates.filter((crate) => !crates.includes(crate));
    return milliseconds;
  }

  addDoor({ position, angle, width }: Placement, isShut: boolean): number {
    const { radius, height } = this.#measures;
    const { frame: model, leaf } = doorModel(width, 1.3 * height, radius);
    const door: Door = { position, angle, width, model, leaf, isShut, id: 0, user: this.#nextUser++ };
    const shape = this.#box(door, height, radius);
    const milliseconds = this.#edit(() => {
      door.id = this.#mesh.addDoor(shape, isShut ? "shut" : "open");
    });
    leaf.visible = isShut;
    this.doors.push(door);
    this.#place(door);
    return milliseconds;
  }

  setDoors(doors: readonly Door[], isShut: boolean): number {
    const milliseconds = this.#edit(() => {
      for (const { id } of doors) this.#mesh.setDoor(id, isShut ? "shut" : "open");
    });
    for (const door of doors) {
      door.isShut = isShut;
      door.leaf.visible = isShut;
    }
    return milliseconds;
  }

  removeDoors(): void {
    for (const { id, model } of this.doors.splice(0)) {
      this.#edit(() => this.#mesh.removeDoor(id));
      discard(model);
    }
  }

  /** Adds the props of another bake, whose saved edits would not fit a mesh with other settings. */
  copy(other: Props): void {
    for (const crate of other.crates) this.addCrate(crate);
    for (const door of other.doors) this.addDoor(door, door.isShut);
  }

  /** Carries the edits over to another mesh of the same bake, where they have new ids. */
  moveTo(mesh: NavMesh): void {
    mesh.restoreEdits(this.#mesh.saveEdits());
    this.#mesh = mesh;
    const { obstacles, doors } = mesh.listEdits();
    const idOf = (list: Float64Array, user: number): number =>
      list[list.findIndex((value, at) => at % 2 === 1 && value === user) - 1] as number;
    for (const crate of this.crates) crate.id = idOf(obstacles, crate.user);
    for (const door of this.doors) door.id = idOf(doors, door.user);
  }

  #edit(call: () => void): number {
    const milliseconds = timed(call);
    this.#onChange();
    return milliseconds;
  }

  #place({ model, position, angle }: Crate): void {
    model.position.copy(position);
    model.rotation.y = -angle;
    this.group.add(model);
  }

  #crateHeight(width: number): number {
    return Math.max(this.#measures.height, 0.5 * width);
  }

  #crateShape(crate: Crate): Shape {
    return this.#box(crate, this.#crateHeight(crate.width), crate.width);
  }

  /** The box starts below the floor, so that it also blocks the low side of a slope. */
  #box({ position: { x, y, z }, angle, width, user }: Crate, height: number, depth: number): Shape {
    const sunk = height / 2;
    return { type: "box", position: [x, y - sunk, z], size: [width, height + sunk, depth], angle, user };
  }
}
