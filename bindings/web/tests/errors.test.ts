/** Bad input throws an error that names its cause, changes nothing, and leaves the package usable. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { bake, Crowd, NavMesh } from "navtile";
import { assertNear, EAST, grid, slab, WEST } from "./yard.js";

/** What a caller with no type checker might pass. */
const untyped = (value: unknown) => value as never;
const barrel = { type: "circle", centre: [20, 10], radius: 1 } as const;

test("each bad call names its cause, a thousand times over", () => {
  const mesh = bake(grid(40, 20));
  const [crowd, digest] = [new Crowd(mesh), mesh.digest()];
  const agent = crowd.addAgent(WEST);
  const door = bake(grid(4, 4)).addDoor(barrel, "open");
  const calls: [() => unknown, RegExp][] = [
    [() => mesh.path([Number.NaN, 0, 0], EAST), /NaN/],
    [() => mesh.path([5, 10], EAST), /NaN/],
    [() => mesh.path(WEST, EAST, untyped({ closets: true })), /`closets`/],
    [() => mesh.nearest(WEST, -1), /-1/],
    [() => mesh.query({ size: 1 }), /size 1/],
    [() => mesh.query({ exclude: [256] }), /area is 256/],
    [() => mesh.query({ costs: untyped({ mud: 2 }) }), /area is NaN/],
    [() => mesh.query({ keys: [1.5] }), /key is 1.5/],
    [() => mesh.randomPoint(() => assert.fail()), /random/],
    [() => mesh.randomPoint(() => mesh.randomPoint()?.[0] ?? 0), /random/],
    [() => mesh.randomPoint(untyped(() => 1n)), /random/],
    [
      () =>
        mesh.randomPointAround(
          WEST,
          3,
          untyped(() => 1n),
        ),
      /random/,
    ],
    [
      () =>
        mesh.randomReachablePoint(
          WEST,
          untyped(() => 1n),
        ),
      /random/,
    ],
    [() => mesh.addObstacle({ ...barrel, radius: -1 }), /radius/],
    [() => mesh.addObstacle(untyped({ type: "cone" })), /cone/],
    [() => mesh.addObstacle(untyped({ type: "circle", center: [1, 1], radius: 1 })), /`center`/],
    [() => mesh.addObstacle({ type: "polygon", points: [0, 0, 4, 4, 4, 0, 0, 4] }), /cross/],
    [
      () =>
        mesh.addObstacle({
          type: "polygon",
          points: untyped([
            [0, 0],
            [4, 4],
            [4, 0],
          ]),
        }),
      /flat array/,
    ],
    [() => mesh.editObstacles({ add: [barrel], remove: [123_456_789] }), /obstacle/],
    [() => mesh.setDoor(door, "shut"), /door/],
    [() => mesh.addDoor(barrel, untyped("closed")), /"closed"/],
    [() => mesh.restoreEdits(Uint8Array.of(1, 2, 3)), /edits/],
    [() => mesh.rebakeTiles([new ArrayBuffer(99)]), /tile/],
    [() => NavMesh.load(Buffer.from("<!doctype html>")), /not a navtile world/],
    [() => NavMesh.load(untyped("level.nav")), /ArrayBuffer/],
    [() => NavMesh.load(untyped({ byteLength: 2 ** 31 })), /limit of 1 GiB/],
    [() => bake({ positions: { length: 3e8 } }), /`positions` takes/],
    [() => crowd.step(Number.NaN), /time step/],
    [() => crowd.setGoal(5, EAST), /agent/],
    [() => crowd.addAgent(WEST, { speed: -1 }), /speed/],
    [() => crowd.addAgent(WEST, { movement: untyped("physics") }), /movement/],
    [() => bake({ positions: [0, 0, 0, 1] }), /multiple of 3/],
    [() => bake({ ...slab(0, 0, 9, 9), indices: [0, 1, 7] }), /index 7/],
    [() => bake({ ...slab(0, 0, 9, 9), indices: [0, 1, 2, Number.NaN, 2, 3] }), /`indices\[3\]` is NaN/],
    [() => bake({ width: 2, depth: 1, cells: [1, 256] }), /`cells\[1\]` is 256/],
    [() => bake({ width: 3, depth: 1, cells: untyped("1.#") }), /`cells\[1\]` is \./],
    [
      () => bake({ columns: 2, rows: 2, spacing: 9, heights: [0, 0, 0, 0], holes: [0, 0.5, 0, 0] }),
      /`holes\[1\]`/,
    ],
    [() => bake({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] }, { tileSize: 2 }), /no floor/],
    [() => bake(slab(0, 0, 9, 9), untyped({ raduis: 1 })), /`raduis`/],
    [() => bake({ width: 1e9, depth: 1e9, cells: [1] }), /`cells` has 1/],
    [() => bake({ floors: [{ outer: [0, 0, 1, 1] }] }), /floors\[0\]/],
    [() => bake(untyped({})), /a level needs/],
  ];
  for (const [call, cause] of calls) assert.throws(call, cause);
  // An exception that passed through the module would leak its stack, and soon overflow it.
  for (const [call] of calls) {
    for (let repeat = 0; repeat < 1000; repeat++)
      assert.throws(call, (error) => !(error instanceof WebAssembly.RuntimeError));
  }

  assert.deepEqual([mesh.digest(), crowd.states.length], [digest, 1]);
  assert.ok(mesh.randomPoint());
  crowd.setGoal(agent, EAST);
  crowd.step(30);
  assertNear(crowd.positions, EAST, 0.1);
});

test("an object that has been freed says so, and what shares its mesh goes on", () => {
  const mesh = bake(grid(40, 20));
  const [query, crowd] = [mesh.query(), new Crowd(mesh)];
  mesh.free();
  mesh.free();
  assert.throws(() => mesh.path(WEST, EAST), /has been freed/);
  assert.throws(() => mesh.addObstacle(barrel), /has been freed/);
  assert.throws(() => new Crowd(mesh), /has been freed/);
  assert.deepEqual([query.path(WEST, EAST).length, crowd.addAgent(WEST)], [30, 0]);
});
