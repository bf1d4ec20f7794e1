/** Times navtile beside recast-navigation and navcat, in one process. `docs/web.md` has the method. */

import { parseArgs } from "node:util";
import { type Case, casesOf } from "./cases.js";
import { loadScene } from "./levels.js";
import { navcat } from "./navcat.js";
import { navtile } from "./navtile.js";
import { recast } from "./recast.js";
import type { Library, Side } from "./side.js";

const WARM_UPS = 2;
const ROUNDS = 7;
const LIBRARIES = [navtile, recast, navcat];
/** In voxels. */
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

/** The entrants take turns, round by round. A peer that fails, or whose answers differ, is left out with a note. */
function race({ name, agrees, prepare }: Case, entrants: readonly Entrant[]): number[] {
  const leaveOut = ({ library, tile }: Entrant, why: unknown): undefined => {
    if (library === navtile) throw new Error(`${name}: navtile ${why}`);
    console.error(`${name}: left out ${library.name} with tiles of ${tile}: ${why}`);
  };
  const trials = entrants.map((entrant) => {
    try {
      return prepare(entrant.side);
    } catch (error) {
      return leaveOut(entrant, error);
    }
  });
  const times = trials.map((): number[] => []);
  for (let round = 0; round < WARM_UPS + ROUNDS; round++) {
    trials.forEach((trial, at) => {
      if (trial) times[at]?.push(microseconds(trial.round) / trial.count);
    });
  }
  const [own = 0, ...figures] = trials.map((trial) => trial?.figure());
  return [own, ...figures].map((figure, at) => {
    if (figure !== undefined && own > 0 && agrees(own, figure)) {
      return median((times[at] as number[]).slice(WARM_UPS));
    }
    if (figure !== undefined) leaveOut(entrants[at] as Entrant, `gave ${figure} against ${own}`);
    return Number.POSITIVE_INFINITY;
  });
}

/** Prints the three times at the first size of tile, and navtile's ratios to the faster peer. */
function printRow(scene: string, name: string, entrants: readonly Entrant[], times: readonly number[]): void {
  const timesOf = (library: Library): number[] => times.filter((_, at) => entrants[at]?.library === library);
  const first = LIBRARIES.map((library) => timesOf(library)[0] as number);
  const best = LIBRARIES.map((library) => Math.min(...timesOf(library)));
  const ratio = ([own = Number.NaN, ...peers]: number[]): string => (Math.min(...peers) / own).toPrecision(3);
  const against = ratio([first[0] as number, ...best.slice(1)]);
  console.log(`| ${[scene, name, ...first.map(format), ratio(first), ratio(best), against].join(" | ")} |`);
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
  `| Level | Case | ${LIBRARIES.map(({ name }) => name).join(" | ")} | Ratio | Each at its best tile | Only the peers at theirs |`,
);
console.log(`|---|---|${"--:|".repeat(6)}`);
for (const path of positionals) {
  const scene = await loadScene(path);
  const setups = LIBRARIES.flatMap((library) => tiles.map((tile) => ({ library, tile })));
  const bakeTimes = setups.map((): number[] => []);
  const entrants: Entrant[] = [];
  for (let round = 0; round < scene.bakes; round++) {
    setups.forEach(({ library, tile }, at) => {
      entrants[at]?.side.free();
      const bake = (): void => {
        entrants[at] = { library, tile, side: library.bake(scene.level, tile) };
      };
      bakeTimes[at]?.push(microseconds(bake));
    });
  }
  printRow(scene.name, "bake", entrants, bakeTimes.map(median));
  for (const timed of casesOf(
    scene,
    entrants.map(({ side }) => side),
  )) {
    if (values.only?.includes(timed.name) ?? true) {
      printRow(scene.name, timed.name, entrants, race(timed, entrants));
    }
  }
}
