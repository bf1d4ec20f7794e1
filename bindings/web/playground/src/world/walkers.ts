/** The crowd: where its agents are going, and their instanced models. */

import { type AgentOptions, AgentState, Crowd, type NavMesh, type Vec3 } from "navtile";
import {
  CircleGeometry,
  Color,
  CylinderGeometry,
  Group,
  InstancedMesh,
  Matrix4,
  MeshBasicMaterial,
  MeshLambertMaterial,
  SphereGeometry,
  type Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { timed } from "../page/clock.js";
import type { Measures } from "./measures.js";

const MAX_AGENTS = 1000;
/** The longest step in seconds. A slow frame is cut into several. */
const MAX_STEP = 1 / 25;
/** Agents are drawn with a radius of at least this many pixels, so that they show on a large level. */
const MIN_PIXELS = 1.5;
const COATS = [0xff5d5d, 0xffc233, 0xffffff, 0x7b5cf0, 0x24407a, 0xff8fc7].map((hex) => new Color(hex));
const LOST = new Color(0x8d979e);

export class Walkers {
  readonly group = new Group();
  /** Where all the agents were sent. Without a goal they wander. */
  goal: Vector3 | null = null;
  /** The time that the library has spent in steps, and their number. Whoever reads it may reset it. */
  stepping = { milliseconds: 0, steps: 0 };
  readonly #measures: Measures;
  readonly #options: AgentOptions;
  /** Places on the level's largest island, where agents start and between which they wander. */
  readonly #places: Vec3[];
  readonly #bodies: InstancedMesh;
  readonly #shadows: InstancedMesh;
  #crowd: Crowd;
  #count = 0;

  constructor(mesh: NavMesh, measures: Measures) {
    const { radius, height, speed } = measures;
    this.#measures = measures;
    this.#options = { radius, speed, path: { closest: true } };
    this.#places = scatter(mesh);
    this.#crowd = new Crowd(mesh);

    const head = Math.min(0.72 * radius, height / 4);
    const coat = height - 1.7 * head;
    const body = mergeGeometries([
      new CylinderGeometry(0.55 * radius, radius, coat, 7, 1, true).translate(0, coat / 2, 0),
      new SphereGeometry(head, 7, 4).translate(0, height - head, 0),
    ]);
    const disc = new CircleGeometry(1.35 * radius, 8).rotateX(-Math.PI / 2);
    disc.translate(0.5 * radius, 0.06 * height, -0.2 * radius);
    const shade = { color: 0x0a2030, opacity: 0.25, transparent: true, depthWrite: false };
    this.#bodies = new InstancedMesh(body, new MeshLambertMaterial(), MAX_AGENTS);
    this.#bodies.setColorAt(0, LOST);
    this.#shadows = new InstancedMesh(disc, new MeshBasicMaterial(shade), MAX_AGENTS);
    this.#shadows.instanceMatrix = this.#bodies.instanceMatrix;
    this.#shadows.renderOrder = 3;
    this.#bodies.frustumCulled = false;
    this.#shadows.frustumCulled = false;
    this.group.add(this.#bodies, this.#shadows);
  }

  get count(): number {
    return this.#count;
  }

  get positions(): Float64Array {
    return this.#crowd.positions.subarray(0, 3 * this.#count);
  }

  get arrived(): number {
    return this.#crowd.states.filter((state) => state === AgentState.arrived).length;
  }

  setCount(count: number): void {
    const kept = this.#snapshot().slice(0, count);
    const wanted = Math.min(count, this.#places.length);
    this.#refill([...kept, ...this.#places.slice(kept.length, wanted)]);
  }

  send(goal: Vector3 | null): void {
    this.goal = goal;
    for (let agent = 0; agent < this.#count; agent++) this.#direct(agent);
  }

  /** A crowd belongs to one mesh, so the agents move into a new one, each at its old position. */
  moveTo(mesh: NavMesh): void {
    const positions = this.#snapshot();
    this.#crowd.free();
    this.#crowd = new Crowd(mesh);
    this.#count = 0;
    this.#refill(positions);
  }

  /** `pixel` is the width of a pixel in world units. */
  update(seconds: number, pixel: number): void {
    const steps = Math.ceil(seconds / MAX_STEP);
    for (let step = 0; step < steps; step++) {
      this.stepping.milliseconds += timed(() => this.#crowd.step(seconds / steps));
      this.stepping.steps++;
    }
    const { positions, states } = this.#crowd;
    const scale = Math.max(1, (MIN_PIXELS * pixel) / this.#measures.radius);
    const matrix = new Matrix4().makeScale(scale, scale, scale);
    for (let agent = 0; agent < this.#count; agent++) {
      const state = states[agent];
      const [x = 0, y = 0, z = 0] = positions.subarray(3 * agent, 3 * agent + 3);
      this.#bodies.setMatrixAt(agent, matrix.setPosition(x, y, z));
      this.#bodies.setColorAt(
        agent,
        state === AgentState.lost ? LOST : (COATS[agent % COATS.length] as Color),
      );
      // A wanderer that has stopped moves on after about a second.
      const isResting = state === AgentState.arrived || state === AgentState.waiting;
      if (!this.goal && isResting && Math.random() < seconds) this.#direct(agent);
    }
    this.#bodies.count = this.#count;
    this.#shadows.count = this.#count;
    this.#bodies.instanceMatrix.needsUpdate = true;
    if (this.#bodies.instanceColor) this.#bodies.instanceColor.needsUpdate = true;
  }

  free(): void {
    this.#crowd.free();
  }

  #snapshot(): Vec3[] {
    const { positions } = this;
    return Array.from({ length: this.#count }, (_, agent) => positions.slice(3 * agent, 3 * agent + 3));
  }

  /** Removes and adds agents at the end of the list, so that their numbers stay without gaps. */
  #refill(positions: Vec3[]): void {
    while (this.#count > positions.length) this.#crowd.remove(--this.#count);
    for (const position of positions.slice(this.#count)) {
      this.#direct(this.#crowd.addAgent(position, this.#options));
      this.#count++;
    }
  }

  #direct(agent: number): void {
    const goal = this.goal ?? this.#places[Math.floor(Math.random() * this.#places.length)];
    if (goal) this.#crowd.setGoal(agent, goal);
  }
}

/** A level's floor often includes roofs and ledges, so the island that most samples share is taken. */
function scatter(mesh: NavMesh): Vec3[] {
  const islands: { first: Vec3; samples: number }[] = [];
  for (let sample = 0; sample < 24; sample++) {
    const point = mesh.randomPoint();
    const island = point && islands.find(({ first }) => mesh.path(first, point).status === "complete");
    if (island) island.samples++;
    else if (point) islands.push({ first: point, samples: 1 });
  }
  const home = islands.sort((a, b) => b.samples - a.samples)[0]?.first;
  return home ? Array.from({ length: MAX_AGENTS }, () => mesh.randomReachablePoint(home) ?? home) : [];
}
