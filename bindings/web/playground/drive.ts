/** Drives the built page in headless Chromium, as a visitor would, and checks what comes of it. */

import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { crc32, deflateSync } from "node:zlib";
import { init, NavMesh } from "navtile";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { type PreviewServer, preview } from "vite";

type Point = readonly [number, number, number];
type Spot = { x: number; y: number };
type Files = Record<string, string | Buffer>;

const PATIENCE = 120_000;
const SCREENSHOTS = process.env.SCREENSHOTS ?? mkdtempSync(join(tmpdir(), "navtile-playground-"));

/** These are places in the town. */
const WEST: Point = [-20, 0, 25];
const EAST: Point = [24, 0, 26];
const SOUTH_DOOR: Point = [4 * Math.sin(23 / 9) + 1, 1.5, 23];
const MEADOW: Point = [-16, 0, -24];

let server: PreviewServer;
let browser: Browser;
let page: Page;
const errors: string[] = [];

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const path =
    process.env.CHROMIUM ?? names.flatMap((name) => folders.map((at) => join(at, name))).find(existsSync);
  assert.ok(path, "Chromium is not on PATH: install it, or name it in CHROMIUM");
  return path;
}

async function open(options: BrowserContextOptions): Promise<void> {
  page = await browser.newPage(options);
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(server.resolvedUrls?.local[0] as string);
  await text("bake-result", /Baked the town/);
}

/** Waits until a reading passes a check, and gives it. */
async function until<T>(read: () => Promise<T>, isGood: (value: T) => boolean): Promise<T> {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    const value = await read();
    if (isGood(value)) {
      return value;
    }
    assert.ok(Date.now() < deadline, `${JSON.stringify(value)} never passed ${isGood}. Errors: ${errors}`);
    await new Promise((resolve) => setTimeout(resolve, 40));
  }
}

function textOf(id: string): Promise<string> {
  return page.evaluate((id) => document.getElementById(id)?.textContent ?? "", id);
}

/** Waits until an element's text matches, and gives the number in the pattern's first group. */
async function text(id: string, pattern: RegExp): Promise<number> {
  const found = await until(
    () => textOf(id),
    (value) => pattern.test(value),
  );
  return Number(pattern.exec(found)?.[1]?.replaceAll(",", ""));
}

const frames = (): Promise<number> => page.evaluate(() => window.probe.frames());
const agents = (): Promise<number[]> => page.evaluate(() => window.probe.agents());
const digest = (): Promise<string> => page.evaluate(() => window.probe.digest());
const project = (point: Point): Promise<Spot> => page.evaluate((at) => window.probe.project(at), point);

/** Readouts are written once a frame, so they are up to date after this. */
async function nextFrame(): Promise<void> {
  const first = await frames();
  await until(frames, (now) => now > first);
}

/** It skips the wait for a button to stand still, which costs several frames of software rendering. */
function press(name: string): Promise<void> {
  return page.getByRole("button", { name, exact: true }).click({ force: true });
}

async function click(point: Point): Promise<void> {
  const { x, y } = await project(point);
  await page.mouse.click(x, y);
}

async function drag(from: Spot, to: Spot): Promise<void> {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 2 });
  await page.mouse.up();
}

async function pathLength(): Promise<number> {
  await nextFrame();
  return text("path-result", /Length ([\d.]+)/);
}

async function findPath(from: Point, to: Point): Promise<number> {
  await press("Path");
  await click(from);
  await click(to);
  return pathLength();
}

async function drop(files: Files): Promise<void> {
  const list = Object.entries(files).map(([name, data]) => ({ name, bytes: [...Buffer.from(data)] }));
  await page.evaluate((list) => {
    const dataTransfer = new DataTransfer();
    for (const { name, bytes } of list) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, list);
}

function idle(): Promise<void> {
  return page.locator("#busy").waitFor({ state: "hidden" });
}

async function screenshot(name: string): Promise<void> {
  await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
}

function near(actual: number, expected: number, tolerance: number): void {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** A square of floor, 20 wide, as a file of each 3D format. */
const YARD_OBJ = "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n";
const YARD_BIN = Buffer.from(
  new Float32Array([0, 0, 0, 0, 0, 20, 20, 0, 20, 0, 0, 0, 20, 0, 20, 20, 0, 0]).buffer,
);
const YARD_GLTF = JSON.stringify({
  asset: { version: "2.0" },
  scene: 0,
  scenes: [{ nodes: [0] }],
  nodes: [{ mesh: 0 }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
  accessors: [
    { bufferView: 0, componentType: 5126, count: 6, type: "VEC3", min: [0, 0, 0], max: [20, 0, 20] },
  ],
  bufferViews: [{ buffer: 0, byteLength: 72 }],
  buffers: [{ uri: "buffers/yard.bin", byteLength: 72 }],
});

/** A Tiled map of 5 by 3 cells of 200 pixels, with a wall that leaves the last row open. */
const ROOM_TMX = `<map version="1.10" orientation="orthogonal" width="5" height="3" tilewidth="200" tileheight="200">
  <tileset firstgid="1" name="set" tilewidth="200" tileheight="200" tilecount="1" columns="1"/>
  <layer id="1" name="Stone" width="5" height="3"><data encoding="csv">0,0,1,0,0,0,0,1,0,0,0,0,0,0,0</data></layer>
</map>`;

/** A grey picture of 16 by 16 pixels that brightens from left to right. */
function rampPng(): Buffer {
  const word = (value: number): Buffer => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type: string, data: Buffer): Buffer => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const pixels = Buffer.from(Array.from({ length: 17 * 16 }, (_, at) => at % 17));
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([word(16), word(16), Buffer.from([8, 0, 0, 0, 0])])),
    chunk("IDAT", deflateSync(pixels)),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

before(async () => {
  mkdirSync(SCREENSHOTS, { recursive: true });
  // Serving from a folder shows that the page's addresses are all relative.
  server = await preview({
    root: fileURLToPath(new URL("..", import.meta.url)),
    configFile: false,
    base: "/any/folder/",
    preview: { host: "127.0.0.1", port: 0 },
  });
  browser = await chromium.launch({
    executablePath: findChromium(),
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
});

after(async () => {
  await browser?.close();
  await server?.close();
  console.log(`The screenshots are in ${SCREENSHOTS}`);
});

afterEach(() => assert.deepEqual(errors.splice(0), []));

describe("with a mouse, in a wide window", () => {
  before(() => open({ viewport: { width: 1040, height: 640 } }));
  after(() => page.close());

  test("it opens on the town with a crowd walking", async () => {
    const first = await agents();
    assert.ok(first.length >= 3 * 200);
    await until(
      agents,
      (now) => now.filter((value, at) => Math.abs(value - (first[at] as number)) > 0.5).length > 150,
    );
    await text("path-result", /Length/);
    await screenshot("town");
  });

  test("two clicks give a path with its length and time", async () => {
    const length = await findPath(WEST, EAST);
    assert.ok(length > 43 && length < 50, `the path over the southern bridge is ${length} long`);
    await text("path-result", /Found in .*[µm]s/);
  });

  test("a shut door turns a path aside, and shut doors refuse it", async () => {
    const direct = await pathLength();
    await press("Doors");
    await click(SOUTH_DOOR);
    await text("doors-result", /^1 of 3 doors shut/);
    assert.ok((await pathLength()) > direct + 5);
    await screenshot("doors");
    await press("Shut all");
    await text("path-result", /No path/);
    await press("Open all");
    assert.equal(await pathLength(), direct);

    await click([-38, 0, 22]);
    await text("doors-result", /^1 of 4 doors shut Adding it rebuilt [1-9]/);
  });

  test("a crate is added, dragged and removed, and the rebuilt tiles are named", async () => {
    const [bare, anchor] = [await digest(), await project(EAST)];
    await press("Obstacles");
    await click(MEADOW);
    await text("obstacles-result", /^[1-9]\d* tiles? rebuilt in .* ms 3 crates.*\(-2, -2\)/);
    const added = await digest();
    assert.notEqual(added, bare);

    const target: Point = [36, 0, -22];
    await drag(await project(MEADOW), await project(target));
    await text("obstacles-result", /^[1-9]\d* tiles? rebuilt in .* ms 3 crates.*\([23], -[23]\)/);
    assert.ok(![bare, added].includes(await digest()));
    assert.deepEqual(await project(EAST), anchor, "the drag also turned the camera");
    await screenshot("obstacles");

    await click(target);
    await text("obstacles-result", /2 crates/);
    assert.equal(await digest(), bare);
  });

  test("streaming loads only the tiles round a point, and keeps the edits", async () => {
    const whole = await digest();
    await press("Stream");
    const total = await text("stream-result", /^All (\d+) tiles/);
    await click(MEADOW);
    assert.ok((await text("stream-result", /^([1-9]) of/)) < total);
    await text("path-result", /No path/);
    const here = await digest();
    await drag(await project(MEADOW), await project([-14, 0, 14]));
    await until(digest, (now) => now !== here);
    await text("stream-result", /^9 of/);
    await screenshot("stream");

    // The door's id in the streamed mesh must still serve.
    await press("Doors");
    await click(SOUTH_DOOR);
    await text("doors-result", /^2 of 4 doors shut/);
    await click(SOUTH_DOOR);
    await text("doors-result", /^1 of 4 doors shut/);
    await press("Stream");
    await press("Load every tile");
    await text("stream-result", /^All/);
    assert.equal(await digest(), whole);
    await pathLength();
  });

  test("hundreds of agents walk to where they are sent", async () => {
    const meanDistance = async (): Promise<number> => {
      const list = await agents();
      const gaps = list.flatMap((x, at) =>
        at % 3 ? [] : Math.hypot(x - EAST[0], (list[at + 2] as number) - EAST[2]),
      );
      return gaps.reduce((sum, gap) => sum + gap) / gaps.length;
    };
    await press("Crowd");
    await page.getByLabel("Agents").fill("500");
    await click(EAST);
    const first = await meanDistance();
    await until(meanDistance, (now) => now < first - 8);
    await text("crowd-result", /^[1-9]\d* of 500 agents arrived/);
    await screenshot("crowd");
    await page.getByLabel("Agents").fill("20");
    assert.equal((await agents()).length, 3 * 20);
  });

  test("another agent is baked while frames go on, and a newer bake cancels an older", async () => {
    const [old, geometries] = [await digest(), await page.evaluate(() => window.probe.geometries())];
    // The bake of a floor 8 km wide would outlast the whole test.
    const started = page.waitForEvent("worker");
    await drop({ "vast.obj": YARD_OBJ.replaceAll("20", "8000") });
    const slow = await started;
    const closed = new Promise((resolve) => slow.once("close", resolve));
    for (let frame = 0; frame < 15; frame++) await nextFrame();
    assert.ok(await page.locator("#busy").isVisible());
    assert.equal(await digest(), old);

    await page.getByLabel("Radius").fill("0.8");
    await press("Bake again");
    await Promise.all([closed, idle()]);
    assert.notEqual(await digest(), old);
    assert.equal(await page.getByLabel("Radius").inputValue(), "0.8");
    await nextFrame();
    await text("doors-result", /of 4 doors/);
    assert.ok((await page.evaluate(() => window.probe.geometries())) <= geometries, "old geometries stay");
  });

  test("the downloaded file loads under Node, and in the page", async () => {
    const [download] = await Promise.all([page.waitForEvent("download"), press("Download .nav")]);
    assert.equal(download.suggestedFilename(), "town.nav");
    const bytes = readFileSync(await download.path());
    await init();
    const mesh = NavMesh.load(bytes);
    near(mesh.sizes[0]?.radius ?? 0, 0.8, 1e-6);
    assert.equal(mesh.path(WEST, EAST).status, "complete");

    await page.locator("#files").setInputFiles({ name: "saved.nav", mimeType: "", buffer: bytes });
    await text("bake-result", /^Loaded saved.nav/);
    assert.equal(await digest(), mesh.digest().toString());
  });

  test("a dropped OBJ file is baked, and is read again with another scale", async () => {
    await drop({ "yard.obj": YARD_OBJ });
    await text("bake-result", /^Baked yard.obj/);
    near(await findPath([2, 0, 2], [18, 0, 2]), 16, 0.5);
    await page.getByLabel("Scale").fill("2");
    await press("Read again");
    await idle();
    near(await findPath([2, 0, 2], [38, 0, 2]), 36, 1);
  });

  test("a bad file gets a message as text, and the old level runs on", async () => {
    const [old, hostile] = [await digest(), "<img src=x onerror=console.error(1)>.obj"];
    for (const [name, data] of [
      [hostile, "v 0 0 0\nf 1 2 9\n"],
      ["broken.nav", "not a navmesh"],
      ["notes.txt", "hello"],
    ] as const) {
      await drop({ [name]: data });
      await until(
        () => textOf("message-text"),
        (message) => message.startsWith(name),
      );
      assert.ok(await page.locator("#message").isVisible());
      assert.equal(await page.locator("img[src=x]").count(), 0);
      if (name === hostile) await screenshot("bad-file");
    }
    await nextFrame();
    assert.equal(await digest(), old);
  });

  test("a glTF file takes its buffer from a later drop, and a heightmap bakes", async () => {
    await drop({ "yard.gltf": YARD_GLTF });
    await text("message-text", /yard\.bin/);
    await drop({ "yard.bin": YARD_BIN });
    await text("bake-result", /^Baked yard.gltf/);
    await drop({ "ramp.png": rampPng() });
    await text("bake-result", /^Baked ramp.png/);
    assert.ok(await page.getByLabel("Pixel spacing").isVisible());
  });

  test("a flat level in pixels works at radius 0, once its walls are named", async () => {
    await drop({ "room.tmx": ROOM_TMX });
    await text("message-text", /"Stone"/);
    await page.getByLabel("Wall layers").fill("Stone");
    await press("Read again");
    await text("bake-result", /^Baked room.tmx/);
    assert.equal(await page.getByLabel("Radius").inputValue(), "0");
    near(await findPath([100, 0, 100], [900, 0, 100]), 2 * Math.hypot(300, 300) + 200, 15);
    await press("Doors");
    await click([500, 0, 500]);
    await text("path-result", /No path/);
    await screenshot("pixels");
  });

  test("the triangulation takes points, constraints and shapes, and refuses a crossing", async () => {
    await page.getByRole("tab", { name: "Triangulation" }).click();
    const box = await page.locator("#sketch").boundingBox();
    assert.ok(box);
    const at = (x: number, y: number): Spot => ({ x: box.x + x * box.width, y: box.y + y * box.height });
    const tap = ({ x, y }: Spot): Promise<void> => page.mouse.click(x, y);
    await drag(at(0.26, 0.31), at(0.36, 0.42));
    await text("sketch-result", /[1-9]\d* new 3 shapes/);
    await screenshot("triangulation");

    // Each point inside the rectangle adds two triangles to its own two.
    await press("Clear");
    await press("Points");
    await tap(at(0.5, 0.1));
    await text("sketch-result", /^4 triangles/);
    await tap(at(0.5, 0.1));
    await text("sketch-result", /^2 triangles/);

    await press("Constraints");
    await drag(at(0.5, 0.1), at(0.5, 0.9));
    await text("sketch-result", /^6 triangles.* 1 constraint\./);
    await drag(at(0.3, 0.5), at(0.7, 0.5));
    await text("message-text", /^Refused: .* crosses/);
    await text("sketch-result", /^6 triangles.* 1 constraint\./);

    await press("Shapes");
    await tap(at(0.2, 0.6));
    await text("sketch-result", /^26 triangles.* 1 shape/);
    await drag(at(0.2, 0.6), at(0.5, 0.6));
    await text("message-text", /^Refused: .* crosses/);
    await text("sketch-result", /^26 triangles/);
    await tap(at(0.35, 0.6));
    await text("sketch-result", /^6 triangles.* 0 shapes/);
    await press("Constraints");
    await tap(at(0.5, 0.5));
    await text("sketch-result", /^2 triangles/);
  });
});

describe("with fingers, in a window 360 px wide", () => {
  before(() => open({ viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true }));
  after(() => page.close());

  async function tap(point: Point): Promise<void> {
    const { x, y } = await project(point);
    await page.touchscreen.tap(x, y);
  }

  /** Moves one finger for each pair of spots. */
  async function swipe(...fingers: [from: Spot, to: Spot][]): Promise<void> {
    const devtools = await page.context().newCDPSession(page);
    for (const share of [0, 0.5, 1]) {
      const touchPoints = fingers.map(([from, to], id) => ({
        id,
        x: from.x + share * (to.x - from.x),
        y: from.y + share * (to.y - from.y),
      }));
      await devtools.send("Input.dispatchTouchEvent", {
        type: share ? "touchMove" : "touchStart",
        touchPoints,
      });
    }
    await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await devtools.detach();
  }

  async function assertFits(): Promise<void> {
    const wide = await page.evaluate(() =>
      [...document.querySelectorAll("html, body, header, .panel, button, .hint")]
        .filter((part) => part.scrollWidth > part.clientWidth || part.getBoundingClientRect().right > 360)
        .map((part) => part.outerHTML.slice(0, 80)),
    );
    assert.deepEqual(wide, []);
  }

  test("every tool fits, and has a line that explains it", async () => {
    for (const name of ["Crowd", "Stream", "Doors", "Obstacles", "Path"]) {
      await page.getByRole("button", { name, exact: true }).tap({ force: true });
      assert.match(await page.locator(".hint:visible").innerText(), /^Tap /);
      await assertFits();
    }
  });

  test("two taps give a path", async () => {
    const start = await project(WEST);
    await swipe([start, { x: start.x + 4, y: start.y }]);
    await text("path-result", /Now tap a goal/);
    assert.deepEqual(await project(WEST), start, "a trembling tap turned the camera");
    await tap(EAST);
    near(await pathLength(), 46, 4);
    await screenshot("narrow-path");
  });

  test("a finger drags a crate or turns the camera, and never both", async () => {
    await press("Obstacles");
    await tap(MEADOW);
    await text("obstacles-result", /3 crates/);
    const anchor = await project(EAST);
    await swipe([await project(MEADOW), await project([36, 0, -22])]);
    await text("obstacles-result", /3 crates.*\([23], -[23]\)/);
    assert.deepEqual(await project(EAST), anchor);
    await screenshot("narrow-obstacles");

    const edited = await digest();
    const spot = (x: number): Spot => ({ x, y: 110 });
    for (const gesture of [
      () => swipe([spot(200), spot(260)]),
      () => swipe([spot(160), spot(120)], [spot(200), spot(240)]),
    ]) {
      const before = await project(EAST);
      await gesture();
      await until(
        () => project(EAST),
        ({ x, y }) => Math.hypot(x - before.x, y - before.y) > 5,
      );
    }
    assert.equal(await digest(), edited);
  });

  test("a finger drags a shape of the triangulation", async () => {
    await page.getByRole("tab", { name: "Triangulation" }).tap();
    const box = await page.locator("#sketch").boundingBox();
    assert.ok(box);
    const from = { x: box.x + 0.27 * box.width, y: box.y + 0.31 * box.height };
    await swipe([from, { x: from.x + 30, y: from.y + 30 }]);
    await text("sketch-result", /[1-9]\d* new 3 shapes/);
    await assertFits();
    await screenshot("narrow-triangulation");
  });
});
