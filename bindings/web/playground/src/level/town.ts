/** The built-in town: its options, its landmarks, and scenery that is drawn over its plain blocks. */

import type { BakeOptions } from "navtile";
import { Color, IcosahedronGeometry, Triangle, Vector3 } from "three";
import type { Solid, Source } from "./job.js";
import { SolidBuilder, sides } from "./solid.js";

export const TOWN_OPTIONS: BakeOptions = { radius: 0.4, tileSize: 12 };
/** The first path leads from the west bank to the top floor of the hall. */
export const TOWN_PATH = [new Vector3(-49, 0, 6), new Vector3(44, 6, -6)] as const;
export const TOWN_CRATES = [new Vector3(-14, 0, 21), new Vector3(31, 0, 6)];
export const SEA_LEVEL = -1.3;

/** The crown of each bridge, and the direction across its deck. */
export const TOWN_DOORS = [
  { z: -21, turn: 0.15 },
  { z: 3, turn: -0.2 },
  { z: 23, turn: 0.15 },
].map(({ z, turn }) => ({
  position: new Vector3(4 * Math.sin(z / 9) + 1, 1.5, z),
  angle: turn + Math.PI / 2,
  width: 4.2,
}));

const GRASS = new Color(0xb4d986);
const CLIFF = new Color(0xd9bf8c);
const DECK = new Color(0xe9d9b8);
const STONE = new Color(0xcfc6b8);
const PLASTER = new Color(0xfff3dd);
const WATER = new Color(0x62c6e0);
const TRUNK = new Color(0x8a6444);
const LEAVES = new Color(0x4f9d55);
const ROOFS = [0xe8744f, 0xd95f48, 0xf09a60].map((hex) => new Color(hex));

/** The first view leaves out the two islets, so that the town fills it. */
export function isOnMainland({ x, z }: Vector3): boolean {
  return Math.hypot(x / 62, z / 38) < 1;
}

export async function fetchTown(): Promise<Source> {
  const response = await fetch("town.bin");
  if (!response.ok) {
    throw new Error(`town.bin gave the status ${response.status}`);
  }
  return { kind: "town", positions: new Float32Array(await response.arrayBuffer()) };
}

/** Floors get thickness, and each block becomes a house, a tree, a column or the fountain. */
export function townSolid(positions: Float32Array): Solid {
  const builder = new SolidBuilder();
  const rims = new Map<string, [Vector3, Vector3, isGround: boolean]>();
  const lids = new Map<string, Map<string, Vector3>>();
  const key = (...points: Vector3[]): string => points.map((point) => point.toArray().join()).join(";");

  for (let at = 0; at < positions.length; at += 9) {
    const [a, b, c] = [0, 3, 6].map((offset) => new Vector3().fromArray(positions, at + offset)) as Corners;
    const upwards = Triangle.getNormal(a, b, c, new Vector3()).y;
    if (upwards > 0.5) {
      const isGround = a.y === 0 && b.y === 0 && c.y === 0;
      builder.face(isGround ? GRASS : DECK, a, b, c);
      for (const [from, to] of sides([a, b, c])) {
        if (!rims.delete(key(to, from))) rims.set(key(from, to), [from, to, isGround]);
      }
    } else if (upwards < -0.5) {
      // A block's lid faces down, and is a fan round its first corner.
      const lid = lids.get(key(a)) ?? new Map<string, Vector3>();
      for (const corner of [a, b, c]) lid.set(key(corner), corner.clone().setY(0));
      lids.set(key(a), lid);
    }
  }
  for (const [from, to, isGround] of rims.values()) {
    const depth = isGround ? -SEA_LEVEL : 0.35;
    const lower = (point: Vector3): Vector3 => point.clone().setY(point.y - depth);
    builder.wall(isGround ? CLIFF : STONE, lower(from), lower(to), depth);
  }
  for (const [number, lid] of [...lids.values()].entries()) {
    dressBlock(builder, [...lid.values()], ROOFS[number % ROOFS.length] as Color);
  }
  return builder.finish(true);
}

type Corners = [Vector3, Vector3, Vector3, Vector3];

function dressBlock(builder: SolidBuilder, outline: Vector3[], roof: Color): void {
  const centre = outline.reduce((sum, corner) => sum.add(corner), new Vector3()).divideScalar(outline.length);
  const bearing = ({ x, z }: Vector3): number => Math.atan2(z - centre.z, x - centre.x);
  outline.sort((a, b) => bearing(b) - bearing(a));
  const shrunk = (share: number): Vector3[] => outline.map((corner) => centre.clone().lerp(corner, share));
  const radius = centre.distanceTo(outline[0] as Vector3);

  if (outline.length === 5) {
    builder.prism(STONE, TRUNK, outline, 0.4);
    builder.prism(TRUNK, TRUNK, shrunk(0.35), 2.2);
    crown(builder, centre);
  } else if (outline.length > 5) {
    builder.prism(STONE, STONE, outline, 0.7);
    builder.prism(WATER, WATER, shrunk(0.82), 0.75);
    builder.prism(STONE, WATER, shrunk(0.3), 1.5);
    builder.prism(STONE, PLASTER, shrunk(0.1), 2.6);
  } else if (radius < 1) {
    builder.prism(PLASTER, PLASTER, outline, 2.9);
  } else {
    house(builder, outline as Corners, roof);
  }
}

function crown(builder: SolidBuilder, foot: Vector3): void {
  const ball = new IcosahedronGeometry(1.6).rotateY(foot.x).translate(foot.x, 3.3, foot.z);
  const points = ball.getAttribute("position");
  for (let first = 0; first < points.count; first += 3) {
    builder.face(
      LEAVES,
      ...[0, 1, 2].map((offset) => new Vector3().fromBufferAttribute(points, first + offset)),
    );
  }
}

function house(builder: SolidBuilder, outline: Corners, roof: Color): void {
  const [eaves, ridge] = [2.2, 3.8];
  builder.prism(PLASTER, PLASTER, outline, eaves);
  const tops = outline.map((corner) => corner.clone().setY(eaves)) as Corners;
  // The ridge runs along the longer side.
  if (tops[0].distanceTo(tops[1]) < tops[1].distanceTo(tops[2])) tops.push(tops.shift() as Vector3);
  const [a, b, c, d] = tops;
  const [front, back] = [a.clone().lerp(d, 0.5).setY(ridge), b.clone().lerp(c, 0.5).setY(ridge)];
  builder.face(roof, a, b, back, front);
  builder.face(roof, c, d, front, back);
  builder.face(PLASTER, d, a, front);
  builder.face(PLASTER, b, c, back);
}
