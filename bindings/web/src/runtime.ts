/** navtile without its baker, for a game that loads `.nav` files. It is a smaller download. */

import { adopt, initialiser } from "./engine.js";
import type { WasmSource } from "./locate.js";
import * as glue from "./wasm/runtime.js";

export * from "./shared.js";

/** Loads the WebAssembly, by default from beside this script. Await it before any other call. */
export const init: (source?: WasmSource) => Promise<void> = initialiser(
  glue.default,
  () => new URL("./wasm/runtime_bg.wasm", import.meta.url),
  ({ memory }) => adopt(glue, memory),
);
