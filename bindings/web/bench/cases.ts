/** The timed work. Each case gives a round for one side, and what that side answered, for the check. */

import { type Scene, seeded } from "./levels.js";
import type { Point, Side } from "./side.js";

export interface Trial {
  /** How many operations a round has. */
  count: number;
  round(): void;
  /** A figure of its answers, which must be near navtile's. */
  figure(): number;
}

export interface Case {
  name: string;
  /** Whether a peer's figure shows the same work as navtile's. */
  agrees(own: number, peer: number): boolean;
  prepare(side: Side): Trial;
}

const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[2] - b[2]);
const mean = (values: readonly number[]): number => values.reduce((sum, it) => sum + it, 0) / values.length;

function within(share: number): Case["agrees"] {
  return (own, peer) => Math.abs(peer - own) <= share * own;
}

/** The length in plan, or NaN if the path does not end at `to`. */
function lengthOf(points: ArrayLike<number>, to: Point): number {
  const corners = Array.from(
    { length: points.length / 3 },
    (_, at) => [0, 1, 2].map((axis) => points[3 * at + axis]) as Point,
  );
  const last = corners.at(-1);
  const length = corners.slice(1).reduce((sum, it, at) => sum + distance(it, corners[at] as Point), 0);
  return last && distance(last, to) < 1 ? length : Number.NaN;
}

function each<T>(
  name: string,
  tolerance: number,
  inputs: readonly T[],
  ask: (side: Side, input: T) => number,
): Case {
  const prepare = (side: Side): Trial => {
    const answers = new Float64Array(inputs.length);
    const round = (): void => {
      for (let at = 0; at < inputs.length; at++) answers[at] = ask(side, inputs[at] as T);
    };
    return { count: inputs.length, round, figure: () => mean([...answers].filter(Number.isFinite)) };
  };
  return { name, agrees: within(tolerance), prepare };
}

/** Only the pairs that every side joins are timed. */
function paths(name: string, wanted: readonly [Point, Point][], sides: readonly Side[]): Case {
  const pairs = wanted.filter(([from, to]) =>
    sides.every((side) => lengthOf(side.path(from, to)(), to) >= 0),
  );
  if (pairs.length < 0.7 * wanted.length) {
    throw new Error(`${name}: the sides join only ${pairs.length} of ${wanted.length} pairs`);
  }
  const prepare = (side: Side): Trial => ({
    count: pairs.length,
    round() {
      for (const [from, to] of pairs) side.path(from, to);
    },
    figure: () => mean(pairs.map(([from, to]) => lengthOf(side.path(from, to)(), to))),
  });
  return { name, agrees: within(0.1), prepare };
}

/** A path past the obstacle follows each edit, so that no side can put work off. Its figure is the detour. */
function obstacles(places: readonly Point[]): Case {
  const prepare = (side: Side): Trial => {
    const mesh = side.editable();
    const past = ([x, y, z]: Point): (() => ArrayLike<number>) => mesh.path([x - 2.5, y, z], [x + 2.5, y, z]);
    const once = (at: Point): (() => ArrayLike<number>)[] => {
      const remove = mesh.add(at);
      const blocked = past(at);
      remove();
      return [blocked, past(at)];
    };
    const isCarved = (at: Point): number => {
      const [blocked = 0, clear = 0] = once(at).map((path) => lengthOf(path(), [at[0] + 2.5, 0, at[2]]));
      return Number(blocked > clear + 0.2);
    };
    return {
      count: places.length,
      round: () => places.forEach(once),
      figure: () => mean(places.map(isCarved)),
    };
  };
  return { name: "obstacle", agrees: within(0.3), prepare };
}

/** Agents roam at 30 Hz between goals within 30 m. Its figure is how many have arrived. */
function crowd({ district, agents }: Scene): Case {
  const frames = 60;
  const near = district.map((from) => district.flatMap((to, at) => (distance(from, to) < 30 ? [at] : [])));
  const prepare = (side: Side): Trial => {
    const [walkers, random] = [side.crowd(district.slice(0, agents)), seeded(2)];
    const goals = Array.from({ length: agents }, (_, agent) => agent);
    let arrivals = 0;
    const round = (): void => {
      for (let frame = 0; frame < frames; frame++) {
        const positions = walkers.step(1 / 30);
        for (let agent = 0; agent < agents; agent++) {
          const [x, z, goal] = [
            positions[3 * agent] as number,
            positions[3 * agent + 2] as number,
            district[goals[agent] as number] as Point,
          ];
          if ((x - goal[0]) ** 2 + (z - goal[2]) ** 2 < 2.25) {
            arrivals++;
            const choices = near[goals[agent] as number] as number[];
            goals[agent] = choices[Math.floor(random() * choices.length)] as number;
            walkers.setGoal(agent, district[goals[agent] as number] as Point);
          }
        }
      }
    };
    return { count: frames * agents, round, figure: () => arrivals };
  };
  return { name: "crowd", agrees: (own, peer) => own >= 0.9 * peer, prepare };
}

export function casesOf(scene: Scene, sides: readonly Side[]): Case[] {
  const { places, clearings } = scene;
  const random = seeded(3);
  const pairs = places.map((from, at): [Point, Point] => [from, places[(at + 1) % places.length] as Point]);
  const byDistance = pairs.toSorted((a, b) => distance(...b) - distance(...a));
  const nearby = places.slice(0, 500).flatMap((from): [Point, Point][] => {
    const to = places.find((it) => it !== from && distance(from, it) < 20 && Math.abs(it[1] - from[1]) < 2);
    return to ? [[from, to]] : [];
  });
  const moves = (length: number): [Point, Point][] =>
    places.map(([x, y, z]) => {
      const angle = 2 * Math.PI * random();
      return [
        [x, y, z],
        [x + length * Math.cos(angle), y, z + length * Math.sin(angle)],
      ];
    });
  const load = (side: Side): Trial => ({ count: 1, round: side.loader(), figure: () => 1 });
  return [
    paths(
      "long path",
      byDistance.slice(0, pairs.length / 2).filter((_, at) => at % 8 === 0),
      sides,
    ),
    paths("short path", nearby, sides),
    each("nearest", 0.02, moves(0.5), (side, [, to]) => 1 + Math.abs(side.nearest(to) - to[0])),
    each("ray", 0.15, moves(30), (side, [from, to]) => side.raycast(from, to)),
    each("slide", 0.15, moves(0.2), (side, [from, to]) => Math.abs(side.slide(from, to) - from[0])),
    each("random point", 1.5, places, (side, at) => Math.abs(side.randomAround(at, 10) - at[0])),
    crowd(scene),
    obstacles(clearings.slice(0, 200)),
    { name: "load", agrees: within(0), prepare: load },
  ];
}
