/** Reads level files. It has WebAssembly of its own, which is fetched when it is first used. */

import { initialiser } from "./engine.js";
import type { GridLevel, HeightmapLevel, OutlineLevel, TriangleLevel } from "./level.js";
import type { WasmSource } from "./locate.js";
import { type Bytes, bytes, noOthers } from "./values.js";
import * as glue from "./wasm/readers.js";

/** An option that the file's format has no use for is an error. */
export interface ReadOptions {
  /** The other files that it names, such as a glTF file's buffers. Each path includes the folder of `name`. */
  files?: Readonly<Record<string, Bytes>> | ((path: string) => Bytes | undefined);
  /** World units in one unit of the file. */
  scale?: number;
  /** The axis that points up in the file. */
  up?: "y" | "z";
  /** The names of the parts to leave out. */
  exclude?: readonly string[];
  /** The names of the only parts to take. */
  only?: readonly string[];
  /** The area of each named part, material or layer. */
  areas?: Readonly<Record<string, number>>;
  /** The layers of a tile map that block. */
  walls?: readonly string[];
  /** Whether the file is a ready navmesh. */
  walkable?: boolean;
  /** For a heightmap, the distance between its pixels. */
  spacing?: number;
  /** For a heightmap, the heights of black and of white. */
  heights?: readonly [black: number, white: number];
}

export interface LevelFile {
  /** What `bake` and `Baker` take. */
  level: TriangleLevel | HeightmapLevel | GridLevel | OutlineLevel;
  /** What the reader left out or doubts. */
  warnings: string[];
}

/** Loads the readers. Call it only to load them early, or from elsewhere than beside this script. */
export const init: (source?: WasmSource) => Promise<void> = initialiser(
  glue.default,
  () => new URL("./wasm/readers_bg.wasm", import.meta.url),
  () => {},
);

/** The extensions that can be read, without their dots. */
export async function extensions(): Promise<string[]> {
  await init();
  return glue.extensions();
}

/** Reads OBJ, glTF, a PNG heightmap, Tiled, LDtk, a Moving AI map or GeoJSON, by the extension of `name`. */
export async function readLevel(name: string, data: Bytes, options: ReadOptions = {}): Promise<LevelFile> {
  const { files = {}, scale = 1, up = "y", exclude = [], only = [], areas = {}, ...others } = options;
  const { walls = [], walkable = false, spacing, heights, ...rest } = others;
  noOthers(rest);
  if (up !== "y" && up !== "z") {
    throw new TypeError(`\`up\` is "y" or "z", and not ${up}`);
  }
  // A name that is no string would be refused from within the module, which cannot then tidy up.
  const names = (list: readonly string[]): string[] => list.map(String);
  await init();
  const range = heights && Float64Array.from(heights);
  const reader = new glue.Reader(
    scale,
    up === "z",
    names(exclude),
    names(only),
    names(walls),
    walkable,
    spacing,
    range,
  );
  try {
    for (const [part, area] of Object.entries(areas)) reader.set_area(part, area);
    const find = (path: string): Uint8Array | undefined => {
      try {
        const file = typeof files === "function" ? files(path) : files[path];
        return file && bytes(file);
      } catch (cause) {
        throw String(cause);
      }
    };
    return reader.read(String(name), bytes(data), find) as LevelFile;
  } catch (cause) {
    throw new Error(`${name}: ${(cause as Error).message}`, { cause });
  } finally {
    reader.free();
  }
}
