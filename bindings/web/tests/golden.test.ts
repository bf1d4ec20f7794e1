/** The golden script of `tests/support/src/golden.rs`, through the package's public calls. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { Baker, bake, Crowd, type Filter, type Level, NavMesh, type PathOptions } from "navtile";
import { fromRepository, grid } from "./yard.js";

/** The low 32 bits of the numbers of wyrand, the generator of the crate `fastrand`. */
function generator(seed: number) {
  let state = BigInt(seed);
  return () => {
    state = BigInt.asUintN(64, state + 0x2d358dccaa6c78a5n);
    const product = state * (state ^ 0x8bb84b93962eacc9n);
    return Number(BigInt.asUintN(32, product ^ (product >> 64n)));
  };
}

function fractions(seed: number) {
  const next = generator(seed);
  return () => (next() & 0xffff) / 65_536;
}

function deck() {
  const positions: number[] = [];
  for (let z = -12; z < 16; z += 4) {
    for (let x = -12; x < 28; x += 4) {
      for (const [i, j] of [
        [x, z],
        [x, z + 4],
        [x + 4, z + 4],
        [x + 4, z],
      ] as const) {
        positions.push(i, 0.125 * (Math.trunc(((i * i + 3 * j) % 7) / 2) | 0), j);
      }
    }
  }
  positions.push(-8, 0, 0, -8, 0, 4, 4, 4, 4, 4, 4, 0, 4, 4, -6, 4, 4, 10, 22, 4, 10, 22, 4, -6);
  const quads = [...Array(positions.length / 12).keys()];
  const indices = quads.flatMap((quad) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * quad + corner));
  return { positions, indices, areas: quads.flatMap((quad) => [+(quad % 17 === 0), +(quad % 17 === 0)]) };
}

const forest = grid(90, 90, (x, z) => Math.floor((generator(100 * x + z)() * 9) / 2 ** 32) !== 0);
const outer = [-13.7, -12.1, 27.3, -14.9, 22.1, 3.3, 29.9, 17.7, -11.3, 15.1];
const courtyard = { floors: [{ outer, holes: [[1.3, 2.1, 9.7, 4.9, 3.1, 8.3]] }] };

function edit(mesh: NavMesh) {
  mesh.addObstacle({ type: "circle", centre: [12, 2], radius: 1.5, between: [4, 5], user: 1 });
  mesh.addObstacle({ type: "rectangle", centre: [-4, -7], halfExtents: [3, 1], angle: 0.7, user: 2 });
  mesh.addObstacle({ type: "wall", from: [10, 12], to: [18, 14.5], thickness: 0.5, area: 9, user: 3 });
  mesh.addObstacle({ type: "polygon", points: [14, -11, 20, -10, 16, -9, 15, -7], user: 4 });
  mesh.addLink({ from: [-10, 0, 14], to: [26, 0, -10], twoWay: true, cost: 2.5, area: 3, user: 12 });
}

test("the golden checksum holds, crowds included", () => {
  const parts: Uint8Array[] = [];
  const add = (numbers: Float64Array | BigUint64Array | null | undefined) => {
    assert.ok(numbers);
    parts.push(new Uint8Array(numbers.slice().buffer));
  };
  const addAnswers = (mesh: NavMesh) => {
    add(BigUint64Array.of(mesh.digest()));
    const [query, random] = [mesh.query(), fractions(1)];
    const cases: [Filter, PathOptions][] = [
      [{}, {}],
      [
        { exclude: [1], costs: { 9: 4 } },
        { closest: true, clearance: 0.3, variation: 0.5 },
      ],
    ];
    for (const [filter, options] of cases) {
      query.setFilter(filter);
      for (let pair = 0; pair < 50; pair++) {
        const [from, to] = [query.randomPoint(random), query.randomPoint(random)];
        assert.ok(from && to);
        add(query.path(from, to, options).points);
        add(query.raycast(from, to)?.end);
        add(query.slide(from, to)?.end);
        add(query.nearest(from.map((value, axis) => 0.5 * value + 0.5 * (to[axis] as number))));
      }
    }
  };
  const addCrowd = (mesh: NavMesh) => {
    const [crowd, random] = [new Crowd(mesh), fractions(2)];
    const place = () => mesh.randomPoint(random) ?? assert.fail();
    const shared = place();
    for (let number = 0; number < 60; number++) {
      crowd.setGoal(crowd.addAgent(place(), { radius: 0.4, speed: 3 }), number % 2 ? place() : shared);
    }
    for (let frame = 0; frame < 128; frame++) crowd.step(1 / 32);
    for (let at = 0; at < 180; at += 3) {
      add(crowd.positions.subarray(at, at + 3));
      add(crowd.velocities.subarray(at, at + 3));
    }
  };

  const levels: [Level, number][] = [
    [forest, 0],
    [forest, 0.3],
    [courtyard, 0.4],
    [{ ...deck(), walkable: true }, 0.4],
  ];
  const world = new Baker(deck()).bakeWorld({ links: [{ from: [20, 4, 8], to: [24, 0, 12], user: 11 }] });
  for (const mesh of [
    ...levels.map(([level, radius]) => bake(level, { radius, tileSize: 12 })),
    NavMesh.load(world),
  ]) {
    addAnswers(mesh);
    edit(mesh);
    addAnswers(mesh);
    addCrowd(mesh);
  }
  const [, golden] =
    /CHECKSUM: u32 = ([\d_]+)/.exec(`${fromRepository("tests/support/src/golden.rs")}`) ?? [];
  assert.equal(crc32(Buffer.concat(parts)), Number(golden?.replaceAll("_", "")));
});
