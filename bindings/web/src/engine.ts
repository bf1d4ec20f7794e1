/** The WebAssembly module that is in use, and the replies that it leaves in its memory. */

import { locate, type WasmSource } from "./locate.js";
import type * as Glue from "./wasm/navtile.js";

export type { Glue };

export class Engine {
  readonly glue: typeof Glue;
  readonly #memory: WebAssembly.Memory;
  #numbers = new Float64Array(0);
  #next = 0;

  constructor(glue: typeof Glue, memory: WebAssembly.Memory) {
    this.glue = glue;
    this.#memory = memory;
  }

  /** Begins to read the reply at an address. It lasts until the next call into the module. */
  open(address: number): this {
    // A view is emptied when the memory grows.
    if (this.#numbers.length === 0) {
      this.#numbers = new Float64Array(this.#memory.buffer);
    }
    this.#next = address;
    return this;
  }

  number(): number {
    return this.#numbers[this.#next++] as number;
  }

  point(out: Float64Array = new Float64Array(3)): Float64Array {
    out[0] = this.number();
    out[1] = this.number();
    out[2] = this.number();
    return out;
  }

  /** The next list, as a view that lasts only as long as the reply. */
  view(): Float64Array {
    const length = this.number();
    this.#next += length;
    return this.#numbers.subarray(this.#next - length, this.#next);
  }

  /** A copy of the next list. */
  list(): Float64Array {
    const length = this.number();
    this.#next += length;
    return this.#numbers.slice(this.#next - length, this.#next);
  }

  /** Reads the next list, with one call of `read` for each of its records. */
  records<T>(read: () => T): T[] {
    const length = this.number();
    const end = this.#next + length;
    const records: T[] = [];
    while (this.#next < end) {
      records.push(read());
    }
    return records;
  }
}

let latest: Engine | undefined;

/** The module that new meshes live in. Each mesh keeps its own, so a page may load the baker later. */
export function engine(): Engine {
  if (!latest) {
    throw new Error("navtile is not loaded yet: await init() first");
  }
  return latest;
}

export function adopt(glue: object, memory: WebAssembly.Memory): void {
  if (!latest || "Baker" in glue) {
    latest = new Engine(glue as typeof Glue, memory);
  }
}

type Instantiate<T> = (options: { module_or_path: WasmSource }) => Promise<T>;

/** Makes an `init` that loads a module once, however often it is called, and again after a failure. */
export function initialiser<T>(
  instantiate: Instantiate<T>,
  beside: () => URL,
  loaded: (exports: T) => void,
): (source?: WasmSource) => Promise<void> {
  let loading: Promise<void> | undefined;
  return (source) => {
    loading ??= instantiate({ module_or_path: locate(source ?? beside()) }).then(loaded, (cause) => {
      loading = undefined;
      throw new Error(`navtile's WebAssembly could not be loaded: ${cause}`, { cause });
    });
    return loading;
  };
}

/** Stands in for an object that has been freed, and says so when it is used. */
export function freed<T extends object>(what: string): T {
  const fail = (): never => {
    throw new Error(`this ${what} has been freed`);
  };
  return new Proxy({} as T, { get: (_, key) => (key === "free" ? () => {} : fail()), getPrototypeOf: fail });
}
