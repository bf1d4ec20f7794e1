/** What the page tells `drive.ts` beyond its own text. It can change nothing. */
interface Probe {
  /** How many frames the 3D view has drawn. */
  frames(): number;
  /** Where a point of the level is in the window. */
  project(point: readonly [number, number, number]): { x: number; y: number };
  /** The x, y and z of each agent. */
  agents(): number[];
  /** The hash of the loaded tiles. */
  digest(): string;
  /** How many geometries three.js holds on the GPU. */
  geometries(): number;
}

interface Window {
  /** It is there once the first level runs. */
  probe: Probe;
}
