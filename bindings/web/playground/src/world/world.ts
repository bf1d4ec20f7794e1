/** One bake on show: its mesh, its level, its props and its crowd. */

import { NavMesh } from "navtile";
import { NavMeshHelper } from "navtile/three";
import { Box3, Group, Mesh, Plane, type Raycaster, Vector3 } from "three";
import type { Baked, Solid } from "../level/job.js";
import { discard, geometryOf, levelModel } from "../scene/models.js";
import { type Measures, measure } from "./measures.js";
import { Props } from "./props.js";
import { Walkers } from "./walkers.js";

export class World {
  readonly group = new Group();
  /** The bytes of the `.nav` file. */
  readonly bytes: Uint8Array;
  /** The mesh with every tile. It rests while a streamed one is in use. */
  readonly whole: NavMesh;
  readonly measures: Measures;
  readonly props: Props;
  readonly walkers: Walkers;
  /** It goes up with each change to the mesh that is in use. */
  revision = 0;
  #mesh: NavMesh;
  #helper: NavMeshHelper;
  #drawnRevision = 0;
  /** The floor as it was baked. It is never drawn, and takes taps even where crates or streaming leave holes. */
  readonly #floor: Mesh;
  readonly #level: Mesh;
  readonly #bounds = new Box3();

  /** It throws if the file is damaged or has no floor. Without a `solid`, the floor stands for the level. */
  constructor({ world, cellSize }: Baked, solid: Solid | null) {
    this.bytes = world;
    this.whole = NavMesh.load(world);
    if (this.whole.stats().polygons === 0) {
      this.whole.free();
      throw new Error("it has no floor for this agent");
    }
    this.#mesh = this.whole;
    this.#helper = new NavMeshHelper(this.whole);

    const positions = new Float32Array(this.#helper.floor.geometry.getAttribute("position").array);
    this.#floor = new Mesh(geometryOf(positions), this.#helper.floor.material.clone());
    this.#bounds.setFromArray(positions);
    const colours = new Float32Array(solid ? 0 : positions.length).fill(0.72);
    this.#level = levelModel(solid ?? { positions, colours, isTwoSided: true });

    this.measures = measure(this.whole, this.#bounds, cellSize);
    this.props = new Props(this.whole, this.measures, () => this.revision++);
    this.walkers = new Walkers(this.whole, this.measures);
    this.group.add(this.#level, this.props.group, this.walkers.group);
    this.#showHelper();
  }

  get mesh(): NavMesh {
    return this.#mesh;
  }

  /** How far above the floor things are drawn that lie on it. */
  get lift(): number {
    return 0.05 * this.measures.height;
  }

  /** Goes over to another mesh of the same bake, with the props and the agents. */
  use(mesh: NavMesh): void {
    this.props.moveTo(mesh);
    this.walkers.moveTo(mesh);
    this.#mesh = mesh;
    discard(this.#helper);
    this.#helper = new NavMeshHelper(mesh);
    this.#showHelper();
    this.revision++;
  }

  /** A sample of the floor's corners, for the camera to fit. */
  outline(): Vector3[] {
    const points = this.#floor.geometry.getAttribute("position");
    const stride = Math.ceil(points.count / 20_000);
    return Array.from({ length: Math.ceil(points.count / stride) }, (_, number) =>
      new Vector3().fromBufferAttribute(points, number * stride),
    );
  }

  /** The point of the floor under a pointer, or else that of the level. */
  pointAt(ray: Raycaster): Vector3 | null {
    return (ray.intersectObject(this.#floor)[0] ?? ray.intersectObject(this.#level)[0])?.point ?? null;
  }

  /** The nearest point to that on which an agent can now stand. */
  floorAt(ray: Raycaster): Vector3 | null {
    const point = this.pointAt(ray);
    const floor = point && this.#mesh.nearest(point, 2 * this.measures.crate);
    return floor ? new Vector3().fromArray(floor) : point;
  }

  /** The same as {@link pointAt}, but beside the level it gives a point at the height of the lowest floor. */
  anyPointAt(ray: Raycaster): Vector3 | null {
    const ground = new Plane(new Vector3(0, 1, 0), -this.#bounds.min.y);
    return this.pointAt(ray) ?? ray.ray.intersectPlane(ground, new Vector3());
  }

  /** Draws the mesh again if it has changed, and tells whether it had. */
  redraw(): boolean {
    const hasChanged = this.#drawnRevision !== this.revision;
    if (hasChanged) this.#helper.update();
    this.#drawnRevision = this.revision;
    return hasChanged;
  }

  free(): void {
    this.walkers.free();
    this.whole.free();
    discard(this.group);
    discard(this.#floor);
  }

  #showHelper(): void {
    const { floor, edges, walls, openDoors, barredDoors, position } = this.#helper;
    position.y = this.lift;
    floor.material.opacity = 0.3;
    // Lines are one pixel of the device wide, so they need more ink on a dense screen.
    edges.material.opacity = 0.3 * Math.min(devicePixelRatio, 2);
    for (const part of [edges, walls, openDoors, barredDoors]) part.renderOrder = 2;
    this.group.add(this.#helper);
  }
}
