/** Times navtile beside recast-navigation and navcat, in one process. `docs/web.md` has the method. */

import { parseArgs } from "node:util";
import { type Case, casesOf, type Trial } from "./cases.js";
import { loadScene } from "./levels.js";
import { navcat } from "./navcat.js";
import { navtile } from "./navtile.js";
import { recast } from "./recast.js";
import type { Library, Side } from "./side.js";

const ROUNDS = 7;
/** In voxels. navtile always has the first. */
const TILES = [64, 32, 128];

interface Entrant {
  library: Library;
  tile: number;
  side: Side;
}

function microseconds(work: () => void): number {
  const began = performance.now();
  work();
  return 1000 * (performance.now() - began);
}

const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1] as number;

/** The entrants take turns, round by round. One whose answers are not navtile's is left out, with a note. */
function race({ name, tolerance, prepare }: Case, entrants: readonly Entrant[]): number[] {
  const trials = entrants.map(({ side }) => prepare(side));
  const times = trials.map((): number[] => []);
  for (let round = 0; round < 2 + ROUNDS; round++) {
    trials.forEach((trial, at) => {
      times[at]?.push(microseconds(trial.round) / trial.count);
    });
  }
  const own = (trials[0] as Trial).figure();
  return entrants.map(({ library, tile }, at) => {
    const figure = (trials[at] as Trial).figure();
    if (own > 0 && Math.abs(figure - own) <= tolerance * own) {
      return median((times[at] as number[]).slice(2));
    }
    console.error(`${name}: ${library.name} with tiles of ${tile} gave ${figure}, and navtile ${own}`);
    return Number.POSITIVE_INFINITY;
  });
}

function printRow(scene: string, name: string, entrants: readonly Entrant[], times: readonly number[]): void {
  const [own = Number.NaN, ...others] = times;
  const best = (library: Library): string => {
    const time = Math.min(...times.filter((_, at) => entrants[at]?.library === library));
    return `${format(time)} (${entrants[times.indexOf(time)]?.tile})`;
  };
  const ratio = (Math.min(...others) / own).toPrecision(3);
  console.log(`| ${scene} | ${name} | ${format(own)} | ${best(recast)} | ${best(navcat)} | ${ratio} |`);
}

function format(time: number): string {
  const [value, unit] = time < 1e3 ? [time, "µs"] : time < 1e6 ? [time / 1e3, "ms"] : [time / 1e6, "s"];
  return `${value.toPrecision(3)} ${unit}`;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "same-tile": { type: "boolean" }, only: { type: "string", multiple: true } },
});
const tiles = values["same-tile"] ? TILES.slice(0, 1) : TILES;
console.log(
  "| Level | Case | navtile | recast-navigation (tile) | navcat (tile) | Ratio |\n|---|---|--:|--:|--:|--:|",
);
for (const path of positionals) {
  const scene = await loadScene(path);
  const setups = [
    { library: navtile, tile: TILES[0] as number },
    ...[recast, navcat].flatMap((library) => tiles.map((tile) => ({ library, tile }))),
  ];
  const bakeTimes: number[] = [];
  const entrants = setups.map(({ library, tile }): Entrant => {
    const sides: Side[] = [];
    const bake = (): number => microseconds(() => sides.push(library.bake(scene.level, tile)));
    bakeTimes.push(median(Array.from({ length: scene.bakes }, bake)));
    for (const spare of sides.splice(1)) spare.free();
    return { library, tile, side: sides[0] as Side };
  });
  printRow(scene.name, "bake", entrants, bakeTimes);
  for (const timed of casesOf(
    scene,
    entrants.map(({ side }) => side),
  )) {
    if (values.only?.includes(timed.name) ?? true) {
      printRow(scene.name, timed.name, entrants, race(timed, entrants));
    }
  }
}
