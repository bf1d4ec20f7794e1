/** Streams a world from a server of the test's own. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Baker, NavMesh, Stream } from "navtile";
import { grid } from "./yard.js";

const scattered = grid(600, 600, (x, z) => (x * x * 31 + z * z * 17 + x * z) % 97 !== 0);
const world = new Baker(scattered, { tileSize: 20, sizes: [{}, { radius: 0.3 }] }).bakeWorld();
const whole = NavMesh.load(world);
const around = (x: number, z: number, radius = 20) => [{ position: [x, 0, z], radius }];

let [sent, isDown, growth] = [0, false, 0];
const server = createServer(({ url, headers }, response) => {
  const [start = 0, last = 0] = headers.range?.match(/\d+/g)?.map(Number) ?? [];
  if (isDown || url === "/missing.nav") {
    response.writeHead(isDown ? 503 : 404).end();
  } else if (url === "/no-ranges.nav") {
    response.end(world);
  } else {
    sent += last + 1 - start;
    response.writeHead(206, { "Content-Range": `bytes ${start}-${last}/${world.length + growth}` });
    response.end(world.subarray(start, last + 1));
  }
}).listen(0, "127.0.0.1");
await once(server, "listening");
after(() => server.close().closeAllConnections());
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

test("only the parts round an interest are fetched, and they give the whole world's paths", async () => {
  const stream = await Stream.open(`${origin}/world.nav`);
  const [from, to] = [
    [290.5, 0, 291.5],
    [335.5, 0, 328.5],
  ] as const;
  assert.equal(stream.mesh.path(from, to).status, "needsTiles");
  const obstacle = { type: "circle", centre: [310, 310], radius: 6 } as const;
  stream.mesh.addObstacle(obstacle);
  await stream.settle(around(310, 310));
  const id = whole.addObstacle(obstacle);
  assert.deepEqual(stream.mesh.query({ size: 1 }).path(from, to), whole.query({ size: 1 }).path(from, to));
  whole.removeObstacle(id);
  assert.equal(stream.mesh.stats().tiles, 9);
  assert.ok(sent < world.length / 5, `${sent} of ${world.length} bytes`);

  let [loaded, unloaded] = [0, 0];
  for (let pending = 1; pending > 0; await setTimeout(1)) {
    const report = stream.update(around(50, 550));
    assert.deepEqual(report.errors, []);
    [pending, loaded, unloaded] = [
      report.pending,
      loaded + report.loaded.length / 2,
      unloaded + report.unloaded.length / 2,
    ];
  }
  assert.deepEqual([loaded, unloaded], [9, 9]);
});

test("every kind of source gives the mesh that loading does", async () => {
  const reader = { size: world.length, read: async (start: number, end: number) => world.slice(start, end) };
  for (const source of [
    new URL("/world.nav", origin),
    `${origin}/no-ranges.nav`,
    new Blob([world]),
    world.buffer,
    reader,
  ]) {
    const stream = await Stream.open(source, { memory: 1e9 });
    await stream.settle(around(300, 300, 500));
    stream.free();
    assert.equal(stream.mesh.digest(1), whole.digest(1));
    stream.mesh.free();
  }
});

test("a budget holds", async () => {
  const stream = await Stream.open(world, { memory: 300_000 });
  await stream.settle(around(300, 300, 500));
  const { isFull, memory } = stream.update(around(300, 300, 500));
  assert.ok(isFull && memory <= 300_000 && stream.mesh.locate([301.5, 0, 301.5]));
});

test("a fetch that fails is told of, and is tried again", async () => {
  await assert.rejects(Stream.open(`${origin}/missing.nav`), /missing.nav gave the status 404/);
  await assert.rejects(Stream.open(world.subarray(0, 50_000)), /cut short|truncated|ends/i);
  await assert.rejects(Stream.open(new Blob(["<!doctype html>"])), /not a navtile world/);
  const stream = await Stream.open(`${origin}/world.nav`);
  isDown = true;
  await assert.rejects(stream.settle(around(400, 100)), /503/);
  isDown = false;
  while (stream.update(around(400, 100)).pending > 0) await setTimeout(20);
  assert.equal(stream.mesh.stats().tiles, 9);
});

test("a damaged tile is told of once, and the others load", async () => {
  const damaged = world.slice();
  damaged.fill(0xff, 200, 210);
  const stream = await Stream.open(damaged);
  await assert.rejects(stream.settle(around(0, 0)), /tile \(0, 0\)/);
  await stream.settle(around(0, 0));
  assert.equal(stream.mesh.stats().tiles, 3);
});

/** A reader of the world whose state a test switches. */
function unsteady() {
  const reader = {
    state: "up" as "up" | "down" | "silent",
    size: world.length,
    async read(start: number, end: number) {
      const { state } = reader;
      await (state === "silent" ? new Promise(() => {}) : setTimeout(1 + (start % 5)));
      assert.equal(state, "up", "the network is down");
      return world.slice(start, end);
    },
  };
  return reader;
}

test("settling again succeeds once the network is back", async () => {
  const reader = unsteady();
  const stream = await Stream.open(reader);
  reader.state = "down";
  await assert.rejects(stream.settle(around(310, 310)), /network is down/);
  await setTimeout(50);
  reader.state = "up";
  await stream.settle(around(310, 310));
  assert.equal(stream.mesh.stats().tiles, 9);
});

test("each of two settles has its tiles when it resolves, while updates go on elsewhere", async () => {
  const stream = await Stream.open(unsteady());
  const frames = setInterval(() => stream.update(around(50, 550)), 1).unref();
  const hasFloor = async (at: number) => {
    await stream.settle(around(at, at));
    return stream.mesh.nearest([at, 0, at], 3) !== null;
  };
  assert.deepEqual(await Promise.all([hasFloor(50), hasFloor(500)]), [true, true]);
  clearInterval(frames);
});

test("a fetch that never ends holds up only the settle that needs it, until that is freed", async () => {
  const reader = unsteady();
  const stream = await Stream.open(reader);
  // The index has a head that every tile needs.
  await stream.settle(around(310, 310));
  reader.state = "silent";
  stream.update(around(50, 50));
  reader.state = "up";
  await stream.settle(around(510, 510));
  const settling = stream.settle(around(50, 50));
  await setTimeout(20);
  stream.free();
  await assert.rejects(settling, /has been freed/);
});

test("a file that is replaced on its server is told of", async () => {
  const stream = await Stream.open(`${origin}/world.nav`);
  growth = 1;
  await assert.rejects(stream.settle(around(400, 100)), /world.nav has changed/);
  growth = 0;
});
