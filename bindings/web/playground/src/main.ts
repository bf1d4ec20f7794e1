/** Starts the page. */

import { init } from "navtile";
import { LevelPanel } from "./level/panel.js";
import { fetchTown } from "./level/town.js";
import { element, onClick, showOnly } from "./page/dom.js";
import { watchDrops } from "./page/drop.js";
import { clearMessage, showBusy, showError } from "./page/messages.js";
import { Editor } from "./triangulation/editor.js";
import { Viewer } from "./viewer.js";

const TABS = ["navmesh", "triangulation"] as const;
let editor: Editor | undefined;

function showTab(chosen: (typeof TABS)[number]): void {
  for (const tab of TABS) element(`tab-${tab}`).setAttribute("aria-selected", String(tab === chosen));
  showOnly("tab", chosen);
  clearMessage();
  // The editor takes its proportions from its canvas, which has none until it shows.
  if (chosen === "triangulation" && !editor) editor = new Editor();
}

async function start(): Promise<void> {
  onClick("dismiss", clearMessage);
  showBusy("Loading…");
  const [town] = await Promise.all([fetchTown(), init()]);
  // The tabs come first, since the second one works even without WebGL.
  for (const tab of TABS) onClick(`tab-${tab}`, () => showTab(tab));

  const viewer = new Viewer();
  const panel = new LevelPanel(town, (...bake) => viewer.show(...bake));
  watchDrops((files) => {
    showTab("navmesh");
    panel.choose(files);
  });
  panel.openTown();
}

start().catch((error: unknown) => {
  showBusy(null);
  showError(error);
});
