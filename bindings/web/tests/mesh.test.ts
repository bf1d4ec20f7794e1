/** Bakes, queries, edits and saves. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { Baker, bake, NavMesh, Triangulation } from "navtile";
import { assertNear, EAST, fromRepository, grid, slab, WEST } from "./yard.js";

test("a path goes round an obstacle by the way that geometry gives, and straight again after", () => {
  const mesh = bake(grid(40, 20));
  const wall = mesh.addObstacle({ type: "wall", from: [20, -1], to: [20, 15], thickness: 2 });
  assert.deepEqual([...mesh.rebuilt()], [0, 0]);
  const { status, points, length } = mesh.path(WEST, { x: 35, y: 0, z: 10 });
  assert.equal(status, "complete");
  assertNear(points, [...WEST, 19, 0, 15, 21, 0, 15, ...EAST]);
  assertNear([length], [2 + 2 * Math.hypot(14, 5)]);

  const ray = mesh.raycast(WEST, EAST);
  assertNear([ray?.share ?? 0, ...(ray?.end ?? []), ...(ray?.normal ?? [])], [14 / 30, 19, 0, 10, -1, 0, 0]);
  assertNear(mesh.slide(WEST, [35, 0, 12])?.end, [19, 0, 12]);
  assertNear(mesh.nearest([19.5, 0, 3]), [19, 0, 3]);
  assertNear([mesh.nearestWall([17, 0, 10], 5)?.distance ?? 0], [2]);
  assertNear([mesh.path(WEST, { obstacle: wall, within: 1 }).length], [13]);
  assertNear([mesh.path(WEST, { centre: [20, 0, 10], within: 5 }).length], [10]);
  assert.equal(
    mesh.pathToNearest(
      [18, 0, 5],
      [
        [22, 0, 5],
        [8, 0, 5],
      ],
    ).goal,
    1,
  );
  assert.equal(mesh.path(WEST, EAST, { limit: 30 }).status, "overLimit");

  mesh.moveObstacle(wall, { type: "box", position: [20, 0, 10], size: [1, 2, 30] });
  assert.equal(mesh.path(WEST, EAST).status, "unreachable");
  assert.ok(
    Array.from({ length: 30 }, () => mesh.randomReachablePoint(WEST)?.[0] ?? 99).every((x) => x < 20),
  );
  mesh.removeObstacle(wall);
  assertNear(mesh.path(WEST, EAST).points, [...WEST, ...EAST]);
  assert.deepEqual([mesh.raycast(WEST, EAST)?.normal, mesh.locate([90, 0, 0])], [null, null]);
  assert.equal(mesh.path(WEST, [90, 0, 0]).status, "offMesh");
});

test("doors, keys, areas and links hold for each query's own filter", () => {
  const mesh = bake(grid(40, 20));
  const door = mesh.addDoor({ type: "wall", from: [20, -1], to: [20, 21], thickness: 1 }, { key: 7 });
  const guard = mesh.query({ keys: [7], costs: { 2: 3 } });
  mesh.addObstacle({ type: "wall", from: [10, -1], to: [10, 21], thickness: 2, area: 2 });
  assert.deepEqual([mesh.path(WEST, EAST).status, mesh.doorState(door)], ["unreachable", { key: 7 }]);
  assertNear([guard.path(WEST, EAST).cost], [34]);

  const link = mesh.addLink({ from: [18, 0, 10], to: [22, 0, 10], user: 5 });
  assert.deepEqual(mesh.path(WEST, EAST).crossings, [{ point: 1, link, user: 5 }]);
  mesh.setLink(link, "shut");
  assert.equal(mesh.path(WEST, EAST).status, "unreachable");
  mesh.setDoor(door, "open");
  assert.equal(mesh.path(WEST, EAST).status, "complete");
  assert.equal(mesh.query({ exclude: [2] }).path(WEST, EAST).status, "unreachable");
});

test("each size takes the gaps that fit it, also after a re-bake and a save", () => {
  const baker = new Baker(
    grid(40, 20, (x, z) => x !== 20 || z === 10),
    { sizes: [{ radius: 0.3 }, { radius: 1 }] },
  );
  const world = baker.bakeWorld();
  const [mesh, later] = [NavMesh.load(world), NavMesh.load(world.buffer)];
  const passes = (it: NavMesh) =>
    [0, 1].map((size) => it.query({ size }).path(WEST, EAST).status === "complete");
  assert.deepEqual(
    [passes(mesh), mesh.sizes.map(({ radius }) => radius)],
    [
      [true, false],
      [0.3, 1],
    ],
  );

  for (const z of [8, 9, 11, 12]) baker.setCell(20, z, true);
  mesh.rebakeTiles(baker.rebake());
  mesh.survey();
  assert.deepEqual([passes(mesh), mesh.digest(1)], [[true, true], baker.bake().digest(1)]);
  mesh.editObstacles({
    add: [3, 4].map((user) => ({ type: "circle", centre: [user * 8, 3], radius: 1, user })),
  });
  later.restoreEdits(mesh.saveEdits());
  assert.equal(later.digest(1), mesh.digest(1));
  assert.deepEqual([...later.listEdits().obstacles].filter((_, at) => at % 2).sort(), [3, 4]);
});

test("a bridge is baked as a piece between terrain and triangles", () => {
  const terrain = { columns: 3, rows: 3, spacing: 8, heights: new Float32Array(9), origin: [0, 0, 2] };
  const baker = new Baker([terrain, slab(24, 0, 40, 20)]);
  const mesh = baker.bake();
  const bridge = baker.addPiece(slab(15, 8, 25, 12));
  assert.equal(mesh.path(WEST, EAST).status, "unreachable");
  mesh.rebakeTiles(baker.rebake());
  assertNear([mesh.path(WEST, EAST).length], [30]);
  baker.removePiece(bridge);
  mesh.rebakeTiles(baker.rebake());
  assert.equal(mesh.path(WEST, EAST).status, "unreachable");
  assert.equal(bake([terrain, slab(18, 0, 40, 20)], { jump: 3 }).path(WEST, EAST).crossings[0]?.user, -1);
});

test("a draped path follows a ridge that its corners do not show", () => {
  const mesh = bake({ columns: 3, rows: 2, spacing: 20, heights: [0, 8, 0, 0, 8, 0] });
  const { points, draped = [] } = mesh.path([5, 2, 10], [35, 2, 10], { drape: true });
  assertNear(points, [5, 2, 10, 35, 2, 10], 0.15);
  assertNear([Math.max(...Array.from(draped).filter((_, at) => at % 3 === 1))], [8], 0.15);
});

test("a worker bakes, and the runtime alone loads its file", async () => {
  const inWorker = async (entry: string, work: string, workerData: unknown) => {
    const code = `const { parentPort, workerData } = require("node:worker_threads");
      import("${entry}").then(async (navtile) => { await navtile.init(); parentPort.postMessage(${work}); });`;
    return (await once(new Worker(code, { eval: true, workerData }), "message"))[0];
  };
  const world = await inWorker("navtile", "new navtile.Baker(workerData).bakeWorld()", slab(0, 0, 40, 20));
  const loaded = await inWorker(
    "navtile/runtime",
    "[navtile.NavMesh.load(workerData).digest(), 'bake' in navtile]",
    world,
  );
  assert.deepEqual(loaded, [bake(slab(0, 0, 40, 20)).digest(), false]);
});

test("worlds and saves of every format version open", () => {
  for (const [version, world] of [
    [1, "world"],
    [2, "sizes"],
  ]) {
    const mesh = NavMesh.load(fromRepository(`tests/format-version-${version}/${world}.nav`));
    const bare = mesh.stats().area;
    mesh.restoreEdits(fromRepository(`tests/format-version-${version}/edits.bin`));
    assert.ok(bare > 100 && mesh.stats().area !== bare && mesh.listEdits().obstacles.length > 0);
  }
});

test("a triangulation covers its rectangle, and keeps its constraints", () => {
  const cdt = new Triangulation([0, 0], [100, 100]);
  cdt.insert([50, 40]);
  cdt.enforce([10, 45], [90, 45]);
  assert.throws(() => cdt.enforce([50, 0], [50, 100]), /crosses/);
  const { corners, constrained } = cdt.triangles();
  let doubledArea = 0;
  for (let at = 0; at < corners.length; at += 6) {
    const [x = 0, z = 0, bx = 0, bz = 0, cx = 0, cz = 0] = corners.subarray(at);
    doubledArea += Math.abs((bx - x) * (cz - z) - (cx - x) * (bz - z));
  }
  assert.deepEqual([corners.length / 6, doubledArea], [8, 20_000]);
  const heights = [...constrained].flatMap((flag, edge) => (flag ? [corners[2 * edge + 1]] : []));
  assert.deepEqual(heights.filter((z) => z === 45).length, 2);
});
