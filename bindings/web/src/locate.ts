/** Finds a `.wasm` file. */

import type { Bytes } from "./values.js";

/**
 * A `.wasm` file: its address, the response to a request for it, its bytes, or a `WebAssembly.Module`.
 * Node's typings lack that class, and the DOM's declare it as any object.
 */
export type WasmSource = string | URL | Response | Promise<Response> | Bytes | object;

/**
 * Reads an address on the disk, since Node's `fetch` does not. Node's module is not imported, because
 * a browser cannot resolve its name, and bundlers warn of it.
 */
export function locate(source: WasmSource): WasmSource {
  const isFile = (typeof source === "string" || source instanceof URL) && `${source}`.startsWith("file:");
  const files = isFile && globalThis.process?.getBuiltinModule?.("node:fs/promises");
  return files ? files.readFile(new URL(source)) : source;
}
