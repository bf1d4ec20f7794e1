/** Keeps the tiles round some points loaded, and fetches only the parts of the file that hold them. */

import { type Engine, engine, freed, type Glue } from "./engine.js";
import { NavMesh } from "./mesh.js";
import { openSource, type RangeReader, type WorldSource } from "./source.js";
import { bytes, noOthers, numbers, type Vec3, x, y, z } from "./values.js";

/** After a fetch has failed, its tiles are asked for again this many milliseconds later. */
const RETRY_DELAY = 1000;

export interface StreamOptions {
  /** The most bytes that the loaded tiles may take. The default is 64 MiB. */
  memory?: number;
  /** How many tiles beyond a radius a loaded tile stays. The default is 1. */
  hysteresis?: number;
  /** The most tiles that one update links. The default is 32. */
  tilesPerUpdate?: number;
}

/** A place round which tiles are wanted. The radius counts from the tile that holds the position. */
export interface Interest {
  position: Vec3;
  radius: number;
}

export interface StreamReport {
  /** The x and z of each tile that came, and of each that went. */
  loaded: Int32Array;
  unloaded: Int32Array;
  /** How many wanted tiles have not come yet. */
  pending: number;
  /** Whether the budget keeps a wanted tile out. */
  isFull: boolean;
  /** The bytes that the loaded tiles take. */
  memory: number;
  /** Tiles that are damaged, and fetches that failed. The latter are tried again. */
  errors: Error[];
}

function flatten(interests: readonly Interest[]): number[] {
  return interests.flatMap(({ position: at, radius }) => [x(at), y(at), z(at), radius]);
}

/** A file, and the fetches of its parts that are under way. */
class Fetcher {
  readonly file: Glue.RemoteFile;
  readonly running = new Set<Promise<void>>();
  readonly errors: Error[] = [];
  /** When the tiles that wait should next be tried. */
  retryAt = Number.POSITIVE_INFINITY;
  isClosed = false;
  readonly #sleepers: (() => void)[] = [];

  constructor(
    readonly engine: Engine,
    readonly reader: RangeReader,
  ) {
    this.file = new engine.glue.RemoteFile(reader.size);
  }

  fetchWanted(): void {
    const reply = this.engine.open(this.file.take_wanted());
    for (const [start, end] of reply.records(() => [reply.number(), reply.number()] as const)) {
      const fetching: Promise<void> = this.#fetch(start, end).then(() => {
        this.running.delete(fetching);
        this.#wake();
      });
      this.running.add(fetching);
    }
  }

  /** Resolves when any fetch ends, or the file is closed. */
  nextChange(): Promise<void> {
    return new Promise((resolve) => this.#sleepers.push(resolve));
  }

  close(): void {
    if (!this.isClosed) this.file.free();
    this.isClosed = true;
    this.#wake();
  }

  #wake(): void {
    for (const resolve of this.#sleepers.splice(0)) resolve();
  }

  async #fetch(start: number, end: number): Promise<void> {
    try {
      const data = bytes(await this.reader.read(start, end));
      if (data.length !== end - start) {
        throw new Error(`${data.length} bytes came`);
      }
      if (!this.isClosed) this.file.supply(start, data);
      this.retryAt = 0;
    } catch (cause) {
      if (!this.isClosed) this.file.abandon(start, end);
      this.errors.push(
        new Error(`bytes ${start} to ${end} of the world could not be read: ${cause}`, { cause }),
      );
      this.retryAt = Math.min(this.retryAt, performance.now() + RETRY_DELAY);
    }
  }
}

/** A world that is too large to load whole. Edits to its mesh hold whether their tiles are loaded or not. */
export class Stream {
  /** The tiles that are loaded. It starts with none. */
  readonly mesh: NavMesh;
  readonly #fetcher: Fetcher;
  /** The interests of each `settle` that is under way. Every update serves them, so none undoes another. */
  readonly #settling = new Set<number[]>();
  /** Those of each that has resolved since the last call. Others must not unload its tiles before it is heard. */
  #settled: number[] = [];
  #raw: Glue.Stream;

  private constructor(fetcher: Fetcher, raw: Glue.Stream) {
    this.mesh = new NavMesh(fetcher.engine, raw.mesh());
    this.#fetcher = fetcher;
    this.#raw = raw;
  }

  /** Reads a world's settings and its list of tiles. An address is read by HTTP range requests. */
  static async open(source: WorldSource, options: StreamOptions = {}): Promise<Stream> {
    const { memory, hysteresis, tilesPerUpdate, ...rest } = options;
    noOthers(rest);
    const fetcher = new Fetcher(engine(), await openSource(source));
    while (fetcher.errors.length === 0) {
      const raw = fetcher.engine.glue.Stream.open(fetcher.file, memory, hysteresis, tilesPerUpdate);
      if (raw) {
        return new Stream(fetcher, raw);
      }
      fetcher.fetchWanted();
      await Promise.all(fetcher.running);
    }
    throw fetcher.errors[0];
  }

  /** Does one frame's work: it links the tiles that have come, and starts fetches. It never waits. */
  update(interests: readonly Interest[]): StreamReport {
    this.#settled = [];
    return this.#update(flatten(interests), false);
  }

  /** Goes on until every wanted tile that fits has come, for a loading screen. It rejects on an error. */
  async settle(interests: readonly Interest[]): Promise<void> {
    const [fetcher, own] = [this.#fetcher, flatten(interests)];
    this.#settling.add(own);
    this.#settled = [];
    // Fetches that failed before this call are tried again, and only a new failure counts.
    fetcher.errors.length = 0;
    try {
      while (fetcher.errors.length === 0) {
        fetcher.retryAt = 0;
        const { errors, pending } = this.#update(this.#settled, true);
        if (errors.length > 0) {
          throw errors[0];
        }
        if (pending === 0 || fetcher.running.size === 0) {
          this.#settled.push(...own);
          return;
        }
        await fetcher.nextChange();
      }
      throw fetcher.errors.splice(0)[0];
    } finally {
      this.#settling.delete(own);
    }
  }

  /** Stops streaming and gives its memory back now. Its mesh stays as it is. */
  free(): void {
    this.#fetcher.close();
    this.#raw.free();
    this.#raw = freed("stream");
  }

  #update(interests: number[], untilSettled: boolean): StreamReport {
    const fetcher = this.#fetcher;
    if (performance.now() >= fetcher.retryAt) {
      fetcher.retryAt = Number.POSITIVE_INFINITY;
      this.#raw.retry();
    }
    const list = interests.concat(...this.#settling);
    const reply = fetcher.engine.open(this.#raw.update(numbers("interests", list), untilSettled));
    const [pending, isFull, memory, failures] = [
      reply.number(),
      reply.number() > 0,
      reply.number(),
      reply.number(),
    ];
    const [loaded, unloaded] = [new Int32Array(reply.view()), new Int32Array(reply.view())];
    const errors = fetcher.errors.splice(0);
    for (const text of failures ? this.#raw.take_errors() : []) {
      errors.push(new Error(text));
    }
    fetcher.fetchWanted();
    return { loaded, unloaded, pending, isFull, memory, errors };
  }
}
