/** What the page and its baking worker say to each other. */

import type { BakeOptions } from "navtile";
import type { ReadOptions } from "navtile/readers";

export interface FileSource {
  kind: "files";
  main: File;
  /** The files that the main one may name, such as a glTF file's buffers. */
  others: File[];
  options: ReadOptions;
}

export type Source = FileSource | { kind: "town"; positions: Float32Array };

export interface Job {
  source: Source;
  options: BakeOptions;
}

/** A level as triangles to draw, with three points and three colours for each. */
export interface Solid {
  positions: Float32Array<ArrayBuffer>;
  colours: Float32Array<ArrayBuffer>;
  isTwoSided: boolean;
}

export interface Baked {
  /** The bytes of the `.nav` file. */
  world: Uint8Array<ArrayBuffer>;
  /** The town has scenery of its own, and a `.nav` file holds no level. */
  solid: Solid | null;
  /** The width of a cell, if the level has cells. */
  cellSize: number | undefined;
  /** How long the bake took, unless the file was baked already. */
  milliseconds: number | null;
  warnings: string[];
}

export type Reply = { baked: Baked } | { error: string };

export function extension(file: File): string {
  return /\.([^.]+)$/.exec(file.name)?.[1]?.toLowerCase() ?? "";
}
