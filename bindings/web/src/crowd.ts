/** Agents that walk to their goals and avoid each other. */

import { type Engine, freed, type Glue } from "./engine.js";
import type { NavMesh } from "./mesh.js";
import {
  type Filter,
  type Goal,
  type PathOptions,
  type PathStatus,
  STATUSES,
  toFilter,
  toGoal,
  toPathSettings,
} from "./query.js";
import { noOthers, type Vec3, x, y, z } from "./values.js";

/** The values of {@link Crowd.states}. */
export const AgentState = {
  /** It has no goal. A body is always idle. */
  idle: 0,
  moving: 1,
  /** It rests at its goal, or against agents that rest there. */
  arrived: 2,
  /** It waits for a path, for a way to open, or for its turn at a link. */
  waiting: 3,
  onLink: 4,
  /** There is no floor under it, or its tile is not loaded. It goes on when there is. */
  lost: 5,
  /** No agent has this number now. */
  removed: 6,
} as const;

const MOVEMENTS = ["crowd", "crowdOnFloor", "game"] as const;

export interface AgentOptions {
  /** Its top speed, in units a second. The default is 1.5. */
  speed?: number;
  /** By default it gains its top speed in the time that it takes to walk its radius. */
  acceleration?: number;
  /** Its number among the mesh's sizes, which keeps it from walls. */
  size?: number;
  /** How far it keeps from other agents. The default is its size's. */
  radius?: number;
  height?: number;
  filter?: Filter;
  path?: PathOptions;
  /** It gives way to agents of a higher priority. The default is 0. */
  priority?: number;
  /** The avoidance layers that it is in, one for each bit. The default is the first. */
  layers?: number;
  /** The layers whose agents and bodies it avoids. The default is all. */
  avoids?: number;
  /** Whether it stays put while it is not walking. Otherwise it steps aside. */
  holdsGround?: boolean;
  /**
   * By default the crowd moves it. With `crowdOnFloor` you take it across links. With `game` you also
   * move it by its velocity, and call {@link Crowd.setPosition} before each step.
   */
  movement?: (typeof MOVEMENTS)[number];
}

/** An upright cylinder. The default is a person's, in the first layer. */
export interface BodyOptions {
  radius?: number;
  height?: number;
  layers?: number;
}

export type CrowdEvent = { agent: number } & (
  | { type: "arrived" }
  /** It has gained nothing in the time that it takes to walk 25 radii. It keeps trying. */
  | { type: "stuck" }
  /** It has no path. It tries again when that may have changed. */
  | { type: "noWay"; status: PathStatus }
  /** Its turn at a link has come. Unless the crowd carries it over, call {@link Crowd.finishLink} after. */
  | { type: "atLink"; link: number; user: number; from: Float64Array; to: Float64Array }
);

/**
 * Any number of agents on one mesh, which may change in any way between steps.
 *
 * An agent is a number from 0 up, which is its place in {@link positions}, {@link velocities} and
 * {@link states}. A removed agent's number is given out again.
 */
export class Crowd {
  readonly #engine: Engine;
  #raw: Glue.Crowd;
  #positions = new Float64Array(0);
  #velocities = new Float64Array(0);
  #states = new Uint8Array(0);
  #isOutdated = false;

  /** `searchBudget` is about how many polygons one step may search. The default is 6,000. */
  constructor(mesh: NavMesh, { searchBudget, ...rest }: { searchBudget?: number } = {}) {
    noOthers(rest);
    this.#engine = mesh.engine;
    this.#raw = new mesh.engine.glue.Crowd(mesh.raw, searchBudget);
  }

  /** Each agent's x, y and z, or NaN if it was removed. Adding an agent may replace the array. */
  get positions(): Float64Array {
    return this.#current().#positions;
  }

  /** Each agent's velocity, in units a second. */
  get velocities(): Float64Array {
    return this.#current().#velocities;
  }

  /** Each agent's {@link AgentState}. */
  get states(): Uint8Array {
    return this.#current().#states;
  }

  /** Adds an agent with no goal, on the floor that `position` snaps to. Gives its number. */
  addAgent(position: Vec3, options: AgentOptions = {}): number {
    return this.#change().add_agent(x(position), y(position), z(position), this.#settings(options));
  }

  /** Replaces all of an agent's options. It keeps its place and its goal. */
  setOptions(agent: number, options: AgentOptions): void {
    this.#change().set_options(agent, this.#settings(options));
  }

  /** Adds a player or a vehicle, which agents avoid and do not move. Gives its number. */
  addBody(position: Vec3, { radius, height, layers, ...rest }: BodyOptions = {}): number {
    noOthers(rest);
    return this.#change().add_body(x(position), y(position), z(position), radius, height, layers);
  }

  /** Tells where a body is, and how it moves, so that agents can foresee it. */
  moveBody(body: number, to: Vec3, velocity: Vec3 = [0, 0, 0]): void {
    this.#change().move_body(body, x(to), y(to), z(to), x(velocity), y(velocity), z(velocity));
  }

  /** Removes an agent or a body. */
  remove(agent: number): void {
    this.#change().remove(agent);
  }

  /** Sets or moves a goal. Agents that have one goal share a search, and pack round it. */
  setGoal(agent: number, goal: Goal): void {
    this.#change().set_goal(agent, ...toGoal(goal));
  }

  stop(agent: number): void {
    this.#change().stop(agent);
  }

  /** Tells where the game has moved an agent. It slides there, and so passes no wall. */
  setPosition(agent: number, to: Vec3): void {
    this.#change().set_position(agent, x(to), y(to), z(to));
  }

  /** Puts an agent anywhere. It keeps its goal. */
  teleport(agent: number, to: Vec3): void {
    this.#change().teleport(agent, x(to), y(to), z(to));
  }

  /** Puts an agent that is on a link at its far end. */
  finishLink(agent: number): void {
    this.#change().finish_link(agent);
  }

  /** The x, y and z of the corners that lie ahead of an agent, and of its path's end. */
  corners(agent: number): Float64Array {
    return this.#engine.open(this.#raw.corners(agent)).list();
  }

  /** Moves every agent on, and writes the three arrays in place. */
  step(seconds: number): void {
    this.#change().step(seconds);
    this.#current();
  }

  /** What happened in the latest step. */
  events(): CrowdEvent[] {
    const reply = this.#engine.open(this.#raw.events());
    return reply.records((): CrowdEvent => {
      const agent = reply.number();
      switch (reply.number()) {
        case 0:
          return { agent, type: "arrived" };
        case 1:
          return { agent, type: "stuck" };
        case 2:
          return { agent, type: "noWay", status: STATUSES[reply.number()] as PathStatus };
        default:
          return {
            agent,
            type: "atLink",
            link: reply.number(),
            user: reply.number(),
            from: reply.point(),
            to: reply.point(),
          };
      }
    });
  }

  /** Gives its memory back now. Otherwise that happens when it is garbage collected. */
  free(): void {
    this.#raw.free();
    this.#raw = freed("crowd");
  }

  #change(): Glue.Crowd {
    this.#isOutdated = true;
    return this.#raw;
  }

  /** Copies the agents out of the module, whose memory a view could not follow as it grows. */
  #current(): this {
    if (!this.#isOutdated) {
      return this;
    }
    const rows = this.#engine.open(this.#raw.read()).view();
    const count = rows.length / 7;
    if (count !== this.#states.length) {
      this.#positions = new Float64Array(3 * count);
      this.#velocities = new Float64Array(3 * count);
      this.#states = new Uint8Array(count);
    }
    const [positions, velocities, states] = [this.#positions, this.#velocities, this.#states];
    for (let agent = 0; agent < count; agent++) {
      for (let axis = 0; axis < 3; axis++) {
        positions[3 * agent + axis] = rows[7 * agent + axis] as number;
        velocities[3 * agent + axis] = rows[7 * agent + 3 + axis] as number;
      }
      states[agent] = rows[7 * agent + 6] as number;
    }
    this.#isOutdated = false;
    return this;
  }

  #settings(options: AgentOptions): Glue.AgentSettings {
    const { radius, height, speed, acceleration, size = 0, priority = 0, ...others } = options;
    const {
      layers,
      avoids,
      holdsGround = false,
      movement = "crowd",
      filter = {},
      path = {},
      ...rest
    } = others;
    noOthers(rest);
    const { glue } = this.#engine;
    return new glue.AgentSettings(
      radius,
      height,
      speed,
      acceleration,
      size,
      priority,
      layers,
      avoids,
      holdsGround,
      MOVEMENTS.indexOf(movement),
      toFilter(glue, filter),
      toPathSettings(glue, path),
    );
  }
}
