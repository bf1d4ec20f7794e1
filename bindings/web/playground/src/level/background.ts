/** Runs bakes in a worker, one at a time. */

import type { Baked, Job, Reply } from "./job.js";

let cancelLatest: (() => void) | undefined;

/**
 * Gives `null` if a newer bake has cancelled this one.
 *
 * Each bake has a worker of its own. Ending it is the only way to stop WebAssembly, or to shrink its memory.
 */
export function bakeInBackground(job: Job): Promise<Baked | null> {
  cancelLatest?.();
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  return new Promise<Baked | null>((resolve, reject) => {
    cancelLatest = () => resolve(null);
    worker.onmessage = ({ data }: MessageEvent<Reply>) =>
      "baked" in data ? resolve(data.baked) : reject(new Error(data.error));
    worker.onerror = (event) => reject(new Error(event.message || "the baker could not be started"));
    worker.postMessage(job);
  }).finally(() => worker.terminate());
}
