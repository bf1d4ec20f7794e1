import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32, deflateSync } from "node:zlib";
import { bake } from "navtile";
import { extensions, readLevel } from "navtile/readers";
import { assertNear, grid, slab } from "./yard.js";

const text = (content: string | object) =>
  Buffer.from(typeof content === "string" ? content : JSON.stringify(content));
const floor = bake(slab(0, 0, 40, 20)).digest();

test("OBJ reads as it is really saved, with its scale and areas", async () => {
  const obj = "\ufeffo Road\r\nv 0 0 0\r\nv 0 0 2\r\n\r\nv 4 0 2\r\nv 4 0 0\r\nf 1 2 3 4\r\n";
  assert.equal(bake((await readLevel("LEVEL.OBJ", text(obj), { scale: 10 })).level).digest(), floor);
  const road = bake((await readLevel("a.obj", text(obj), { scale: 10, areas: { Road: 3 } })).level);
  assert.equal(road.query({ exclude: [3] }).locate([9, 0, 9]), null);
  await assert.rejects(readLevel("a.obj", text("v 0 0 0\nf 1 2 3\n")), /a\.obj: .*line 2/);
  await assert.rejects(readLevel("a.xyz", text("")), /a\.xyz/);
  assert.ok((await extensions()).includes("ldtk"));
});

test("glTF finds its buffer among the other files", async () => {
  const buffer = Float32Array.of(0, 0, 0, 0, 0, 20, 40, 0, 20, 0, 0, 0, 40, 0, 20, 40, 0, 0);
  const gltf = text({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 6, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: 72 }],
    buffers: [{ uri: "the%20floor.bin", byteLength: 72 }],
  });
  const { level } = await readLevel("maps/a.gltf", gltf, { files: { "maps/the floor.bin": buffer } });
  assert.equal(bake(structuredClone(level)).digest(), floor);
  await assert.rejects(readLevel("a.gltf", gltf), /floor\.bin.*not among the files/);
  await assert.rejects(readLevel("a.gltf", gltf, { files: () => assert.fail("offline") }), /offline/);
});

test("a PNG is terrain, with a hole where it is clear", async () => {
  const chunk = (type: string, data: Uint8Array) => {
    const [body, whole] = [Buffer.concat([text(type), data]), Buffer.alloc(data.length + 12)];
    whole.writeUInt32BE(data.length);
    whole.set(body, 4);
    whole.writeUInt32BE(crc32(body), data.length + 8);
    return whole;
  };
  const rows = [0, 1, 2].flatMap((row) => [0, 0, 255, 51, 255, 102, row === 2 ? 0 : 255]);
  const png = Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Uint8Array.of(0, 0, 0, 3, 0, 0, 0, 3, 8, 4, 0, 0, 0)),
    chunk("IDAT", deflateSync(Uint8Array.from(rows))),
    chunk("IEND", Uint8Array.of()),
  ]);
  const mesh = bake((await readLevel("a.png", png, { spacing: 10, heights: [5, 15] })).level);
  assertNear(mesh.locate([15, 9, 5]), [15, 8, 5], 0.1);
  assert.equal(mesh.locate([18, 9, 18]), null);
});

test("flat levels keep their cells, pixels and areas", async () => {
  const map = await readLevel("a.map", text("type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n"));
  assert.equal(bake(map.level).digest(), bake(grid(3, 2, (x, z) => x !== 1 || z === 1)).digest());

  const layers = [{ type: "tilelayer", name: "walls", width: 3, height: 2, data: [0, 1, 0, 0, 0, 0] }];
  const tiled = {
    type: "map",
    orientation: "orthogonal",
    width: 3,
    height: 2,
    tilewidth: 7,
    tileheight: 7,
    layers,
    tilesets: [{ firstgid: 1, tilecount: 1, tilewidth: 7, tileheight: 7 }],
  };
  assert.equal(
    bake((await readLevel("a.tmj", text(tiled), { walls: ["walls"] })).level).stats().area,
    5 * 49,
  );

  const square = (x: number, area: number) => {
    const coordinates = [
      [
        [x, 0],
        [x + 500, 0],
        [x + 500, 500],
        [x, 500],
        [x, 0],
      ],
    ];
    return { type: "Feature", properties: { area }, geometry: { type: "Polygon", coordinates } };
  };
  const { level } = await readLevel(
    "a.geojson",
    text({ type: "FeatureCollection", features: [square(0, 4), square(500, 0)] }),
  );
  assertNear(
    [
      bake(level, { tileSize: 120 })
        .query({ costs: { 4: 2 } })
        .path([400, 0, 9], [600, 0, 9]).cost,
    ],
    [300],
    1.1,
  );
});
