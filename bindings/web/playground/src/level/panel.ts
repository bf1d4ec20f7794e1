/** The panel's forms: they choose a level and an agent, start bakes, and offer the result. */

import type { AgentSize, BakeOptions } from "navtile";
import type { ReadOptions } from "navtile/readers";
import { duration } from "../page/clock.js";
import { element, fileSize, input, onClick, showOnly } from "../page/dom.js";
import { clearMessage, describe, showBusy, showError, showMessage } from "../page/messages.js";
import { bakeInBackground } from "./background.js";
import { type Baked, extension, type Source } from "./job.js";
import { TOWN_OPTIONS } from "./town.js";

/** Among several files, the level is the one whose extension comes first here. */
const FORMATS = ["nav", "gltf", "glb", "obj", "tmx", "tmj", "ldtk", "map", "geojson", "json", "png"];
/** These only serve another file, so they may be given after it. */
const COMPANIONS = ["bin", "tsx", "tsj", "tx", "tj", "ldtkl"];
const AGENT_FIELDS = ["radius", "height", "climb", "slope"] as const;

/** Puts a bake on show, and gives its agent. If it throws, the old level must still run. */
export type Show = (baked: Baked, source: Source, isNewLevel: boolean) => AgentSize;

export class LevelPanel {
  readonly #town: Source;
  readonly #show: Show;
  /** The latest files, which are kept even if they failed, since other options may mend that. */
  #chosen: { main: File; others: File[] } | null = null;
  #running: { source: Source; world: Baked["world"] } | null = null;
  #isAgentEdited = false;

  constructor(town: Source, show: Show) {
    this.#town = town;
    this.#show = show;
    onClick("town", () => this.openTown());
    onClick("download", () => this.#download());
    onClick("pick", () => input("files").click());
    input("files").addEventListener("change", () => {
      this.choose([...(input("files").files ?? [])]);
      input("files").value = "";
    });
    element("agent-form").addEventListener("input", () => {
      this.#isAgentEdited = true;
    });
    element("agent-form").addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#running) this.#bake(this.#running.source, readAgent(), false);
    });
    element("file-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#readChosen();
    });
  }

  openTown(): void {
    this.#chosen = null;
    element("file-form").hidden = true;
    this.#bake(this.#town, {}, true);
  }

  /** Takes files that were dropped or picked. */
  choose(files: File[]): void {
    const main = FORMATS.flatMap((format) => files.filter((file) => extension(file) === format))[0];
    if (main) {
      if (main.name !== this.#chosen?.main.name) element<HTMLFormElement>("file-form").reset();
      this.#chosen = { main, others: files.filter((file) => file !== main) };
      this.#isAgentEdited = false;
      showOnly("formats", extension(main));
      element("file-name").textContent = main.name;
      element("file-form").hidden = !document.querySelector("[data-formats]:not([hidden])");
      this.#readChosen();
    } else if (this.#chosen && files.some((file) => COMPANIONS.includes(extension(file)))) {
      this.#chosen.others = [...this.#chosen.others, ...files];
      this.#readChosen();
    } else if (files[0]) {
      showError(`${files[0].name} is not a level. A level's name ends in .${FORMATS.join(", .")}.`);
    }
  }

  /** A new file gets the default agent of its kind of level, since the old one may be in other units. */
  #readChosen(): void {
    if (this.#chosen) {
      const running = this.#running?.source;
      const isRunning = running?.kind === "files" && running.main === this.#chosen.main;
      const source: Source = { kind: "files", ...this.#chosen, options: readFileOptions() };
      this.#bake(source, isRunning || this.#isAgentEdited ? readAgent() : {}, true);
    }
  }

  async #bake(source: Source, agent: BakeOptions, isNewLevel: boolean): Promise<void> {
    const name = nameOf(source);
    clearMessage();
    showBusy(`Baking ${name}…`);
    try {
      const options = source.kind === "town" ? { ...TOWN_OPTIONS, ...agent } : agent;
      const baked = await bakeInBackground({ source, options });
      if (!baked) {
        return;
      }
      const size = this.#show(baked, source, isNewLevel);
      this.#running = { source, world: baked.world };
      this.#describe(name, baked, size);
    } catch (error) {
      const text = describe(error);
      showError(text.startsWith(name) ? text : `${name}: ${text}`);
    }
    showBusy(null);
  }

  #describe(name: string, { world, milliseconds, warnings }: Baked, size: AgentSize): void {
    for (const field of AGENT_FIELDS) input(field).value = String(Number(size[field].toPrecision(6)));
    this.#isAgentEdited = false;
    element<HTMLFieldSetElement>("agent-fields").disabled = milliseconds === null;
    element("bake-result").textContent =
      milliseconds === null
        ? `Loaded ${name}. It holds no level to bake again.`
        : `Baked ${name} in ${duration(milliseconds)}, to ${fileSize(world.length)}.`;
    if (warnings.length > 0) showMessage(`Baked, but ${warnings.join(";\n")}.`, "warning");
  }

  #download(): void {
    if (this.#running) {
      const { source, world } = this.#running;
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob([world], { type: "application/octet-stream" }));
      link.download = source.kind === "town" ? "town.nav" : source.main.name.replace(/\.[^.]+$/, ".nav");
      link.click();
      // Some browsers read the address only after the visitor has confirmed the download.
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    }
  }
}

function nameOf(source: Source): string {
  return source.kind === "town" ? "the town" : source.main.name;
}

function readAgent(): BakeOptions {
  const filled = AGENT_FIELDS.filter((field) => input(field).value !== "");
  return Object.fromEntries(filled.map((field) => [field, input(field).valueAsNumber]));
}

/** Only the fields on show count, since an option that a format has no use for is an error. */
function readFileOptions(): ReadOptions {
  const applies = (id: string): boolean => !element(id).closest("label")?.hidden;
  const number = (id: string): number => input(id).valueAsNumber;
  const layers = input("walls").value.split(",");
  return {
    ...(applies("scale") && { scale: number("scale") }),
    ...(applies("up") && { up: input("up").value === "z" ? "z" : "y", walkable: input("walkable").checked }),
    ...(applies("walls") && { walls: layers.map((layer) => layer.trim()).filter(Boolean) }),
    ...(applies("spacing") && { spacing: number("spacing"), heights: [number("black"), number("white")] }),
  };
}
