/** It has a process of its own, so that the module's memory starts small. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Baker, bake, Crowd, init, NavMesh } from "navtile";

test("it must be loaded, and then what is dropped gives its memory back with no call", async (context) => {
  const cells = Uint8Array.from({ length: 200 * 200 }, (_, at) => +((at * at) % 31 !== 1));
  const level = { width: 200, depth: 200, cells };
  assert.throws(() => bake(level), /await init\(\)/);
  await assert.rejects(init(Uint8Array.of(1, 2, 3)), /could not be loaded/);
  const instantiate = context.mock.method(WebAssembly, "instantiate");
  await init();
  const loaded: unknown = await instantiate.mock.calls.at(-1)?.result;
  const { memory } = (loaded as { instance: { exports: { memory: WebAssembly.Memory } } }).instance.exports;

  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const world = new Baker(level).bakeWorld({ index: false });
  const loadMany = async (pause: () => Promise<void>) => {
    const before = memory.buffer.byteLength;
    for (let count = 0; count < 60; count++) {
      new Crowd(NavMesh.load(world)).addAgent([5, 0, 5]);
      await pause();
    }
    return memory.buffer.byteLength - before;
  };
  const collected = await loadMany(() => setTimeout(1, collect()));
  const kept = await loadMany(async () => {});
  assert.ok(collected < kept / 4, `${collected} bytes with collections, and ${kept} without`);
});
