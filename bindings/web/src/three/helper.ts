import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
} from "three";
import type { NavMesh, TileGeometry } from "../mesh.js";

/** It floats by this share of the agent's height, since a navmesh's heights are rough. */
const LIFT = 0.04;
const GROUND = new Color(0x2f9fe0);
const OPEN = 0x35d07f;
const BARRED = 0xf0453a;

type Tile = TileGeometry & { stamp: number; colours: Float32Array };

/** Draws a navmesh: its floor in the colours of its areas, its walls and edges, its doors and its links. */
export class NavMeshHelper extends Group {
  readonly floor = new Mesh(new BufferGeometry(), surface({ vertexColors: true, opacity: 0.45 }));
  readonly walls = lines(0xffffff, 1);
  readonly edges = lines(0x0b3350, 0.4);
  readonly openDoors = new Mesh(new BufferGeometry(), surface({ color: OPEN, opacity: 0.7 }));
  readonly barredDoors = new Mesh(new BufferGeometry(), surface({ color: BARRED, opacity: 0.8 }));
  readonly openLinks = lines(OPEN, 1);
  readonly barredLinks = lines(BARRED, 1);
  readonly #mesh: NavMesh;
  readonly #size: number;
  #tiles = new Map<string, Tile>();

  /** `size` is the number of the size of agent whose floor is drawn. */
  constructor(mesh: NavMesh, size = 0) {
    super();
    this.#mesh = mesh;
    this.#size = size;
    this.userData.isNavMeshHelper = true;
    this.position.y = LIFT * (mesh.sizes[size]?.height ?? 0);
    this.add(...this.#parts());
    this.update();
  }

  /** Call it after the navmesh has changed. It reads only the tiles that have. */
  update(): void {
    const stamps = this.#mesh.tiles(this.#size);
    const tiles = new Map<string, Tile>();
    let hasChanged = stamps.length !== 3 * this.#tiles.size;
    for (let at = 0; at < stamps.length; at += 3) {
      const [x, z, stamp] = [stamps[at], stamps[at + 1], stamps[at + 2]] as [number, number, number];
      let tile = this.#tiles.get(`${x},${z}`);
      if (tile?.stamp !== stamp) {
        const geometry = this.#mesh.tileGeometry(x, z, this.#size) as TileGeometry;
        tile = { ...geometry, stamp, colours: colours(geometry.areas) };
        hasChanged = true;
      }
      tiles.set(`${x},${z}`, tile);
    }
    this.#tiles = tiles;

    if (hasChanged) {
      const all = (part: "triangles" | "colours" | "walls" | "edges"): Float32Array =>
        joined(Array.from(tiles.values(), (tile) => tile[part]));
      fill(this.floor, all("triangles")).setAttribute("color", new BufferAttribute(all("colours"), 3));
      fill(this.walls, all("walls"));
      fill(this.edges, all("edges"));
    }
    this.#updateDoorsAndLinks();
  }

  /** Frees its geometries and materials. */
  override dispose(): void {
    for (const part of this.#parts()) {
      part.geometry.dispose();
      part.material.dispose();
    }
  }

  #parts(): (Mesh<BufferGeometry, MeshBasicMaterial> | LineSegments<BufferGeometry, LineBasicMaterial>)[] {
    return [
      this.floor,
      this.edges,
      this.walls,
      this.openDoors,
      this.barredDoors,
      this.openLinks,
      this.barredLinks,
    ];
  }

  /** Their states change no tile, and so no stamp. */
  #updateDoorsAndLinks(): void {
    const [open, barred]: [Float32Array[], Float32Array[]] = [[], []];
    for (const { doors, doorTriangles } of this.#tiles.values()) {
      doors.forEach((door, number) => {
        (this.#mesh.doorState(door) === "open" ? open : barred).push(
          doorTriangles.subarray(9 * number, 9 * number + 9),
        );
      });
    }
    fill(this.openDoors, joined(open));
    fill(this.barredDoors, joined(barred));
    const links = this.#mesh.linkGeometry(this.#size);
    fill(this.openLinks, links.open);
    fill(this.barredLinks, links.barred);
  }
}

function surface(look: { opacity: number; color?: number; vertexColors?: boolean }): MeshBasicMaterial {
  return new MeshBasicMaterial({ ...look, transparent: true, depthWrite: false, side: DoubleSide });
}

function lines(color: number, opacity: number): LineSegments<BufferGeometry, LineBasicMaterial> {
  return new LineSegments(new BufferGeometry(), new LineBasicMaterial({ color, opacity, transparent: true }));
}

/** A buffer on the GPU cannot change its size, so the part gets a new geometry. */
function fill(part: Mesh | LineSegments, points: Float32Array): BufferGeometry {
  part.geometry.dispose();
  part.geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(points, 3));
  return part.geometry;
}

function joined(lists: readonly Float32Array[]): Float32Array {
  const all = new Float32Array(lists.reduce((sum, list) => sum + list.length, 0));
  let at = 0;
  for (const list of lists) {
    all.set(list, at);
    at += list.length;
  }
  return all;
}

function colours(areas: Uint8Array): Float32Array {
  const [all, painted] = [new Float32Array(9 * areas.length), new Color()];
  areas.forEach((area, triangle) => {
    // The golden ratio keeps the hues of any few areas apart.
    const colour = area === 0 ? GROUND : painted.setHSL(0.08 + (area - 1) * 0.382, 0.85, 0.4);
    for (let corner = 0; corner < 3; corner++) colour.toArray(all, 9 * triangle + 3 * corner);
  });
  return all;
}
