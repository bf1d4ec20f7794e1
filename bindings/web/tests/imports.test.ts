/** The package asks nothing of a project but itself: no bundler, and no typings beyond its platform's. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { init, Triangulation } from "navtile/runtime";

test("its scripts import only each other and three.js, so a browser can load them as they are", () => {
  const folder = new URL(".", import.meta.resolve("navtile"));
  const scripts = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((it) =>
    it.endsWith(".js"),
  );
  const imports = scripts.flatMap((name) => {
    const text = readFileSync(new URL(name, folder), "utf8");
    return Array.from(text.matchAll(/(?:\bfrom |\bimport\()"([^"]+)"[;)]/g), ([, path = ""]) => path);
  });
  assert.deepEqual(new Set(imports.filter((path) => !path.startsWith("."))), new Set(["three"]));
});

test("under Node, `init` reads a file's address", async () => {
  await init(import.meta.resolve("navtile/runtime.wasm"));
  assert.equal(new Triangulation([0, 0], [9, 9]).triangles().corners.length, 12);
});

test("its types check in a page, in a worker and under Node, with no `skipLibCheck`", () => {
  const entries = ["navtile", "navtile/runtime", "navtile/readers"];
  writeFileSync(new URL("user.ts", import.meta.url), entries.map((it) => `import "${it}";\n`).join(""));
  const project = new URL("user.json", import.meta.url);
  for (const platform of [
    { lib: ["es2022", "dom"], types: [] },
    { lib: ["es2022", "webworker"], types: [] },
    { lib: ["es2022"], types: ["node"] },
  ]) {
    const compilerOptions = { ...platform, module: "nodenext", strict: true, noEmit: true };
    writeFileSync(project, JSON.stringify({ compilerOptions, files: ["user.ts"] }));
    const run = spawnSync("tsc", ["-p", "user.json"], { cwd: new URL(".", project), encoding: "utf8" });
    assert.equal(run.status, 0, run.error ?? run.stdout);
  }
});
