// Writes this folder's files with the reference encoders. Each holds the hill of `mod.rs`.
// npm install @gltf-transform/core @gltf-transform/extensions draco3dgltf meshoptimizer; node make.mjs
import { writeFileSync } from "node:fs";
import { Document, NodeIO } from "@gltf-transform/core";
import { KHRDracoMeshCompression as Draco } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { MeshoptEncoder as meshopt } from "meshoptimizer";

function hill(cells) {
  const points = [], corners = [];
  for (let z = 0; z <= cells; z++) {
    for (let x = 0; x <= cells; x++) {
      const at = points.length / 3, below = at + cells + 1;
      points.push(x, ((x * x + 3 * z) % 7) / 4, z);
      if (x < cells && z < cells) corners.push(at, below, at + 1, at + 1, below, below + 1);
    }
  }
  return { points: new Float32Array(points), corners: new Uint16Array(corners) };
}

const io = new NodeIO()
  .registerExtensions([Draco])
  .registerDependencies({ "draco3d.encoder": await draco.createEncoderModule() });

async function writeDraco(name, cells, options, isSkinned) {
  const { points, corners } = hill(cells), count = points.length / 3;
  const file = new Document(), buffer = file.createBuffer();
  const accessor = (type, array) => file.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const repeated = (element) => Array(count).fill(element).flat();
  const primitive = file.createPrimitive()
    .setAttribute("NORMAL", accessor("VEC3", new Float32Array(repeated([0, 1, 0]))))
    .setAttribute("POSITION", accessor("VEC3", points))
    .setIndices(accessor("SCALAR", corners))
    .setMaterial(file.createMaterial("Grass"));
  const node = file.createNode().setMesh(file.createMesh().addPrimitive(primitive));
  const scene = file.createScene().addChild(node);
  if (isSkinned) {
    // The joints' weighted mean moves the hill by 100 along x.
    const joints = [0, 500].map((x) => file.createNode().setTranslation([x, 0, 0]));
    const skin = file.createSkin();
    joints.forEach((joint) => (scene.addChild(joint), skin.addJoint(joint)));
    node.setSkin(skin);
    primitive.setAttribute("JOINTS_0", accessor("VEC4", new Uint8Array(repeated([0, 1, 0, 0]))));
    const weights = accessor("VEC4", new Uint8Array(repeated([204, 51, 0, 0])));
    primitive.setAttribute("WEIGHTS_0", weights.setNormalized(true));
  } else {
    node.setTranslation([100, 0, 0]);
  }
  file.createExtension(Draco).setRequired(true).setEncoderOptions(options);
  writeFileSync(name, await io.writeBinary(file));
}

await writeDraco("draco-edgebreaker.glb", 6, {});
// The encoder codes by valence only at its slowest, and from 1,000 faces.
await writeDraco("draco-valence.glb", 24, { encodeSpeed: 0, decodeSpeed: 0 });
await writeDraco("draco-sequential-skinned.glb", 6, { method: Draco.EncoderMethod.SEQUENTIAL }, true);

// The node is turned a quarter one way, and its one instance turns it back.
function writeMeshopt(name, extension, version, indexMode, Index) {
  const { points, corners } = hill(6), count = points.length / 3, half = Math.SQRT1_2;
  const turn = meshopt.encodeFilterQuat(new Float32Array([0, -half, 0, half]), 1, 8, 16);
  const streams = [
    { data: meshopt.encodeFilterExp(points, count, 12, 16), byteStride: 12, mode: "ATTRIBUTES", filter: "EXPONENTIAL" },
    { data: new Uint8Array(Index.from(corners).buffer), byteStride: Index.BYTES_PER_ELEMENT, mode: indexMode },
    { data: turn, byteStride: 8, mode: "ATTRIBUTES", filter: "QUATERNION" },
  ];
  const padded = (bytes, fill) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);
  let binary = Buffer.alloc(0), plainLength = 0;
  const bufferViews = streams.map(({ data, ...stream }) => {
    const count = data.length / stream.byteStride;
    const packed = meshopt.encodeGltfBuffer(data, count, stream.byteStride, stream.mode, version);
    const source = { buffer: 0, byteOffset: binary.length, byteLength: packed.length, count, ...stream };
    const view = { buffer: 1, byteOffset: plainLength, byteLength: data.length, extensions: { [extension]: source } };
    binary = padded(Buffer.concat([binary, packed]), 0);
    plainLength += data.length;
    return view;
  });
  const json = padded(Buffer.from(JSON.stringify({
    asset: { version: "2.0" },
    extensionsUsed: [extension, "EXT_mesh_gpu_instancing"],
    extensionsRequired: [extension],
    nodes: [{
      mesh: 0, translation: [100, 0, 0], rotation: [0, half, 0, half],
      extensions: { EXT_mesh_gpu_instancing: { attributes: { ROTATION: 2 } } },
    }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, material: 0 }] }],
    materials: [{ name: "Grass" }],
    accessors: [
      { bufferView: 0, componentType: 5126, count, type: "VEC3" },
      { bufferView: 1, componentType: Index === Uint16Array ? 5123 : 5125, count: corners.length, type: "SCALAR" },
      { bufferView: 2, componentType: 5122, normalized: true, count: 1, type: "VEC4" },
    ],
    bufferViews,
    buffers: [{ byteLength: binary.length }, { byteLength: plainLength, extensions: { [extension]: { fallback: true } } }],
  })), " ");
  const words = (...numbers) => Buffer.from(new Uint32Array(numbers).buffer), text = Buffer.from;
  writeFileSync(name, Buffer.concat([
    text("glTF"), words(2, 28 + json.length + binary.length, json.length), text("JSON"), json,
    words(binary.length), text("BIN\0"), binary,
  ]));
}

await meshopt.ready;
writeMeshopt("meshopt-ext.glb", "EXT_meshopt_compression", 0, "TRIANGLES", Uint16Array);
writeMeshopt("meshopt-khr.glb", "KHR_meshopt_compression", 1, "INDICES", Uint32Array);
