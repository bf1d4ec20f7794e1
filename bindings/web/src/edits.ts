/** The shapes of obstacles and doors, off-mesh links, and their states. */

import type { Glue } from "./engine.js";
import { noOthers, numbers, plan, type Vec2, type Vec3, x, y, z } from "./values.js";

/**
 * The true shape of an obstacle or a door. The mesh adds the agent's radius.
 *
 * A cylinder and a box stand on `position`, and block only the storeys that they reach. The others
 * lie in plan. An `angle` turns from x towards z, so it is minus three.js's `rotation.y`.
 */
export type Shape = (
  | { type: "cylinder"; position: Vec3; radius: number; height: number }
  | { type: "box"; position: Vec3; size: Vec3; angle?: number }
  | { type: "circle"; centre: Vec2; radius: number }
  | { type: "rectangle"; centre: Vec2; halfExtents: Vec2; angle?: number }
  | { type: "wall"; from: Vec2; to: Vec2; thickness: number }
  | { type: "polygon"; points: ArrayLike<number> }
) & {
  /** Its lowest and its highest y. Without them, a shape in plan blocks every storey. */
  between?: readonly [low: number, high: number];
  /** With an area it blocks nothing, and paints that area on the floor. */
  area?: number;
  /** A whole number of your own, from 0 up. Unlike its id, it is kept in saved edits. */
  user?: number;
};

/** Changes to obstacles that are made together, so that each tile is rebuilt once. */
export interface ObstacleEdits {
  add?: Iterable<Shape>;
  move?: Iterable<readonly [id: number, to: Shape]>;
  remove?: Iterable<number>;
}

/** A jump, ladder, lift or teleport. */
export interface Link {
  from: Vec3;
  to: Vec3;
  /** Whether it also leads back. By default it does not. */
  twoWay?: boolean;
  /** What it costs, as a length. The default is the distance between its ends. */
  cost?: number;
  /** The area by which filters know it. */
  area?: number;
  /** A whole number of your own, from 0 up, which paths and crowds report. */
  user?: number;
}

/** Who may pass a door or take a link: everyone, no one, or those whose filter holds a key. */
export type DoorState = "open" | "shut" | { key: number };

const spread = (point: Vec3): number[] => [x(point), y(point), z(point)];

/** The fields that each type of shape has of its own. */
const FIELDS = {
  cylinder: ["position", "radius", "height"],
  box: ["position", "size", "angle"],
  circle: ["centre", "radius"],
  rectangle: ["centre", "halfExtents", "angle"],
  wall: ["from", "to", "thickness"],
  polygon: ["points"],
};
const SHARED_FIELDS = ["type", "between", "area", "user"];

function measures({ ShapeKind }: typeof Glue, shape: Shape): [Glue.ShapeKind, ArrayLike<number>] {
  switch (shape.type) {
    case "cylinder":
      return [ShapeKind.Cylinder, [...spread(shape.position), shape.radius, shape.height]];
    case "box":
      return [ShapeKind.Box, [...spread(shape.position), ...spread(shape.size), shape.angle ?? 0]];
    case "circle":
      return [ShapeKind.Circle, [...plan(shape.centre), shape.radius]];
    case "rectangle":
      return [ShapeKind.Rectangle, [...plan(shape.centre), ...plan(shape.halfExtents), shape.angle ?? 0]];
    case "wall":
      return [ShapeKind.Wall, [...plan(shape.from), ...plan(shape.to), shape.thickness]];
    case "polygon":
      return [ShapeKind.Polygon, shape.points];
  }
}

/** @internal */
export function toShape(glue: typeof Glue, shape: Shape): Glue.Shape {
  const { type, between, area, user = 0 } = shape;
  if (!Object.hasOwn(FIELDS, type)) {
    throw new TypeError(`a shape's type is one of ${Object.keys(FIELDS).join(", ")}, and not ${type}`);
  }
  const other = Object.keys(shape).find(
    (name) => !FIELDS[type].includes(name) && !SHARED_FIELDS.includes(name),
  );
  const missing = FIELDS[type].find((name) => name !== "angle" && !(name in shape));
  if (other ?? missing) {
    throw new TypeError(other ? `a ${type} has no \`${other}\`` : `a ${type} needs \`${missing}\``);
  }
  const [kind, list] = measures(glue, shape);
  return new glue.Shape(kind, numbers("points", list), between?.[0], between?.[1], area, user);
}

/** @internal */
export function toLink(glue: typeof Glue, link: Link): Glue.Link {
  const { from, to, twoWay = false, cost, area = 0, user = 0, ...rest } = link;
  noOthers(rest);
  return new glue.Link(x(from), y(from), z(from), x(to), y(to), z(to), twoWay, cost, area, user);
}

/** A state crosses into the module as its key, or as one of these. */
const OPEN = Number.POSITIVE_INFINITY;
const SHUT = Number.NEGATIVE_INFINITY;

export function toState(state: DoorState): number {
  if (state === "open" || state === "shut") {
    return state === "open" ? OPEN : SHUT;
  }
  if (!Number.isFinite(state?.key)) {
    throw new TypeError(`a state is "open", "shut" or { key }, and not ${JSON.stringify(state)}`);
  }
  return state.key;
}

export function fromState(state: number): DoorState {
  if (state === OPEN || state === SHUT) {
    return state === OPEN ? "open" : "shut";
  }
  return { key: state };
}
