/** The first tab: it shows a world, runs its frames, and hands gestures to the chosen tool. */

import type { AgentSize } from "navtile";
import { Vector3 } from "three";
import type { Baked, Source } from "./level/job.js";
import { isOnMainland, SEA_LEVEL, TOWN_CRATES, TOWN_DOORS, TOWN_PATH, townSolid } from "./level/town.js";
import { count, element, onChoice, onClick, showOnly } from "./page/dom.js";
import { watchGestures } from "./page/gestures.js";
import { SEA, shallowsModel } from "./scene/models.js";
import { Stage } from "./scene/stage.js";
import { CrowdTool } from "./tools/crowd.js";
import { DoorTool } from "./tools/doors.js";
import { ObstacleTool } from "./tools/obstacles.js";
import { PathTool } from "./tools/path.js";
import { StreamTool } from "./tools/stream.js";
import type { Tool } from "./tools/tool.js";
import { World } from "./world/world.js";

const BACKDROP = 0x2c4256;
/** After a longer frame, in seconds, the crowd does not catch up. */
const MAX_FRAME = 0.25;

export class Viewer {
  readonly #stage: Stage;
  readonly #path: PathTool;
  readonly #tools: Map<string, Tool>;
  #chosen: Tool;
  #world: World | null = null;
  #latestFrame = 0;
  #frames = 0;

  constructor() {
    const canvas = element<HTMLCanvasElement>("scene");
    const stage = new Stage(canvas);
    this.#stage = stage;
    this.#path = new PathTool(stage);
    this.#chosen = this.#path;
    // Streaming comes first, so that the others see the tiles of this frame.
    this.#tools = new Map<string, Tool>([
      ["stream", new StreamTool(stage)],
      ["path", this.#path],
      ["obstacles", new ObstacleTool(stage)],
      ["doors", new DoorTool(stage)],
      ["crowd", new CrowdTool(stage)],
    ]);
    onChoice("tools", (name) => {
      this.#chosen = this.#tools.get(name) as Tool;
      showOnly("tool", name);
    });
    onClick("frame", () => stage.fit());
    watchGestures(canvas, {
      grab: (at) => this.#world && this.#chosen.grab(at),
      tap: (at) => this.#world && this.#chosen.tap(at),
    });
    stage.renderer.setAnimationLoop((time) => this.#frame(time));
  }

  /** Puts a bake in place of the old one, which is left running if the new one cannot be loaded. */
  show(baked: Baked, source: Source, isNewLevel: boolean): AgentSize {
    const isTown = source.kind === "town";
    const [old, world] = [this.#world, new World(baked, isTown ? townSolid(source.positions) : baked.solid)];
    if (isTown) world.group.add(shallowsModel(SEA_LEVEL));
    if (old && !isNewLevel) world.props.copy(old.props);

    for (const tool of this.#tools.values()) tool.enter(world, isNewLevel);
    old?.free();
    this.#world = world;
    this.#stage.scene.add(world.group);
    if (isNewLevel) {
      const outline = world.outline().filter((point) => !isTown || isOnMainland(point));
      this.#stage.present(outline, 25 * world.measures.radius, isTown ? SEA : BACKDROP);
      if (isTown) this.#furnishTown(world);
    }
    this.#refresh(world);
    this.#expose(world);
    element("toolbox").inert = false;
    return world.mesh.sizes[0] as AgentSize;
  }

  #furnishTown({ props, measures }: World): void {
    for (const door of TOWN_DOORS) props.addDoor(door, false);
    for (const position of TOWN_CRATES) props.addCrate({ position, angle: 0.5, width: measures.crate });
    this.#path.setEnds(...TOWN_PATH);
  }

  #frame(time: number): void {
    const seconds = Math.min((time - this.#latestFrame) / 1000, MAX_FRAME);
    this.#latestFrame = time;
    const world = this.#world;
    if (!world || element("stage").hidden) {
      return;
    }
    for (const tool of this.#tools.values()) tool.update(tool === this.#chosen);
    world.walkers.update(seconds, this.#stage.pixel);
    if (world.redraw()) this.#refresh(world);
    this.#stage.render();
    this.#frames++;
  }

  #refresh(world: World): void {
    const { tiles, polygons } = world.mesh.stats();
    element("stats").textContent = `${count(tiles, "tile")} · ${count(polygons, "polygon")}`;
    this.#stage.redrawShadows();
  }

  #expose(world: World): void {
    window.probe = {
      frames: () => this.#frames,
      project: (point) => this.#stage.project(new Vector3(...point)),
      agents: () => [...world.walkers.positions],
      digest: () => world.mesh.digest().toString(),
      geometries: () => this.#stage.renderer.info.memory.geometries,
    };
  }
}
