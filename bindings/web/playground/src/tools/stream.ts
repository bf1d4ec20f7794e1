/** Streams the tiles round a pin from the bytes of the `.nav` file. */

import { Stream } from "navtile";
import { count, element, fileSize, input, onClick, report } from "../page/dom.js";
import type { Drag, Spot } from "../page/gestures.js";
import { showError } from "../page/messages.js";
import { pinModel } from "../scene/models.js";
import type { Stage } from "../scene/stage.js";
import type { World } from "../world/world.js";
import { Tool } from "./tool.js";

export class StreamTool extends Tool {
  /** It shows for as long as the visitor wants streaming, which takes a moment to start. */
  readonly #pin = pinModel(0x7b5cf0);
  #stream: Stream | null = null;
  #tileCount = 0;

  constructor(stage: Stage) {
    super(stage);
    this.group.add(this.#pin);
    onClick("stop-stream", () => {
      if (this.#stream) this.world.use(this.world.whole);
      this.#close();
    });
  }

  override enter(world: World, isNewLevel: boolean): void {
    super.enter(world, isNewLevel);
    this.#tileCount = world.whole.stats().tiles;
    this.#close();
  }

  tap(at: Spot): void {
    const point = this.world.anyPointAt(this.stage.ray(at));
    if (point) {
      this.#pin.position.copy(point);
      if (!this.#pin.visible) this.#open().catch(showError);
    }
  }

  override grab(at: Spot): Drag | null {
    const isOnPin = this.#pin.visible && this.stage.pick([{ model: this.#pin }], at);
    return isOnPin ? this.drag(at, this.stage.project(this.#pin.position), (to) => this.tap(to)) : null;
  }

  update(): void {
    this.#pin.scale.setScalar(this.stage.pixel);
    element<HTMLButtonElement>("stop-stream").disabled = !this.#stream;
    const total = count(this.#tileCount, "tile");
    if (!this.#stream) {
      report("stream-result", `All ${total} loaded`, "Crates and doors stay as tiles come and go.");
      return;
    }
    const { mesh } = this.#stream;
    const radius = input("stream-reach").valueAsNumber * mesh.tileSize;
    const { loaded, unloaded, memory, errors } = this.#stream.update([
      { position: this.#pin.position, radius },
    ]);
    if (loaded.length + unloaded.length > 0) this.world.revision++;
    if (errors[0]) showError(errors[0]);
    report(
      "stream-result",
      `${mesh.tiles().length / 3} of ${total} loaded`,
      `They take ${fileSize(memory)}. Grey agents wait for theirs.`,
    );
  }

  async #open(): Promise<void> {
    const { world } = this;
    this.#pin.visible = true;
    // Without hysteresis the loaded tiles are just those in reach, which is easier to follow by eye.
    const stream = await Stream.open(world.bytes, { hysteresis: 0 });
    if (world !== this.world || !this.#pin.visible || this.#stream) {
      free(stream);
      return;
    }
    world.use(stream.mesh);
    this.#stream = stream;
  }

  #close(): void {
    if (this.#stream) free(this.#stream);
    this.#stream = null;
    this.#pin.visible = false;
  }
}

function free(stream: Stream): void {
  stream.free();
  stream.mesh.free();
}
