/** Reads and bakes one level, away from the page's thread. */

import { type BakeOptions, Baker, init, type Level } from "navtile";
import { type LevelFile, readLevel } from "navtile/readers";
import { type Baked, extension, type FileSource, type Job, type Reply } from "./job.js";
import { solidOf } from "./solid.js";

async function read({ main, others, options }: FileSource): Promise<LevelFile> {
  const byName = new Map<string, ArrayBuffer>();
  for (const file of others) byName.set(file.name, await file.arrayBuffer());
  // Dropped files have no folders, so one that is wanted from a folder is found by its name alone.
  const files = (path: string): ArrayBuffer | undefined => byName.get(path.slice(path.lastIndexOf("/") + 1));
  return readLevel(main.name, await main.arrayBuffer(), { ...options, files });
}

function bake(level: Level, options: BakeOptions): Baked {
  const start = performance.now();
  const baker = new Baker(level, options);
  const world = baker.bakeWorld();
  const milliseconds = performance.now() - start;
  const cellSize = "cellSize" in level ? level.cellSize : undefined;
  return { world, solid: null, cellSize, milliseconds, warnings: baker.warnings() };
}

async function run({ source, options }: Job): Promise<Baked> {
  if (source.kind === "files" && extension(source.main) === "nav") {
    const world = new Uint8Array(await source.main.arrayBuffer());
    return { world, solid: null, cellSize: undefined, milliseconds: null, warnings: [] };
  }
  await init();
  if (source.kind === "town") {
    return bake({ positions: source.positions }, options);
  }
  const { level, warnings } = await read(source);
  const baked = bake(level, options);
  return { ...baked, solid: solidOf(level), warnings: [...new Set([...warnings, ...baked.warnings])] };
}

self.onmessage = async ({ data }: MessageEvent<Job>): Promise<void> => {
  try {
    const baked = await run(data);
    const arrays = baked.solid ? [baked.world, baked.solid.positions, baked.solid.colours] : [baked.world];
    self.postMessage({ baked } satisfies Reply, { transfer: arrays.map((array) => array.buffer) });
  } catch (error) {
    self.postMessage({ error: error instanceof Error ? error.message : String(error) } satisfies Reply);
  }
};
