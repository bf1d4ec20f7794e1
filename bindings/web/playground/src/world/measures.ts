/** The sizes that suit a level, whether its units are metres, cells or pixels. */

import type { AgentSize, NavMesh } from "navtile";
import { type Box3, Vector3 } from "three";

export interface Measures {
  /** How far agents keep from each other. It is above 0 even if the mesh's radius is not. */
  radius: number;
  /** How tall agents are drawn. */
  height: number;
  speed: number;
  /** The width of a crate. */
  crate: number;
}

export function measure(mesh: NavMesh, bounds: Box3, cellSize: number | undefined): Measures {
  const size = mesh.sizes[0] as AgentSize;
  const extent = bounds.getSize(new Vector3());
  const span = Math.max(extent.x, extent.z);
  const radius = size.radius || Math.min(cellSize ? 0.3 * cellSize : mesh.tileSize / 40, span / 80);
  // A flat level makes no use of the agent's height, which may then be in other units than its radius.
  const height = extent.y === 0 || size.radius === 0 ? 4.5 * radius : size.height;
  return {
    radius,
    height,
    speed: Math.min(Math.max(8 * radius, span / 45), 30 * radius),
    crate: Math.max(Math.min(8 * radius, span / 14), span / 45),
  };
}
