/** Times calls, and claims no more precision than the browser's clock has. */

/** Browsers round `performance.now()`, most to 0.1 ms or 1 ms. This is the step in milliseconds. */
const TICK = measureTick();

function measureTick(): number {
  let least = Number.POSITIVE_INFINITY;
  for (let trial = 0; trial < 4; trial++) {
    const start = performance.now();
    let now = start;
    while (now === start) now = performance.now();
    least = Math.min(least, now - start);
  }
  return Number(least.toPrecision(1));
}

/** How many milliseconds a call took. */
export function timed(call: () => void): number {
  const start = performance.now();
  call();
  return performance.now() - start;
}

/** Words one reading of the clock. */
export function duration(milliseconds: number): string {
  if (milliseconds < TICK / 2) {
    return `under ${TICK} ms`;
  }
  if (milliseconds >= 1000) {
    return `${(milliseconds / 1000).toFixed(1)} s`;
  }
  const rounded = Math.round(milliseconds / TICK) * TICK;
  return `${Number(rounded.toPrecision(3))} ms`;
}

/** The same with its error, for a call so short that the clock's step matters. */
export function roughDuration(milliseconds: number): string {
  return duration(milliseconds).replace(/^([\d.]+) ms$/, `$1 ± ${TICK} ms`);
}

/** Words the mean of many readings, which is finer than the clock. */
export function meanDuration(total: number, runs: number): string {
  const mean = Number((total / runs).toPrecision(2));
  return mean < 1 ? `${Math.round(mean * 1000)} µs` : `${mean} ms`;
}

/** Repeats a call that changes nothing until the clock can tell its time, and words that. */
export function timeRepeatedly(call: () => void): string {
  const [start, enough] = [performance.now(), Math.min(20 * TICK, 5)];
  let [runs, total] = [0, 0];
  while (total < enough) {
    call();
    runs++;
    total = performance.now() - start;
  }
  return runs === 1 ? duration(total) : `${meanDuration(total, runs)}, the mean of ${runs} runs`;
}
