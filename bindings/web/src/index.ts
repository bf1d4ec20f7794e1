/** navtile with its baker. */

import { adopt, initialiser } from "./engine.js";
import type { WasmSource } from "./locate.js";
import * as glue from "./wasm/navtile.js";

export { type BakeOptions, Baker, bake, type WorldOptions } from "./baker.js";
export type { GridLevel, HeightmapLevel, Level, OutlineLevel, Polygon, TriangleLevel } from "./level.js";
export * from "./shared.js";

/** Loads the WebAssembly, by default from beside this script. Await it before any other call. */
export const init: (source?: WasmSource) => Promise<void> = initialiser(
  glue.default,
  () => new URL("./wasm/navtile_bg.wasm", import.meta.url),
  ({ memory }) => adopt(glue, memory),
);
