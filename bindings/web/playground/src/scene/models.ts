/** The three.js objects that stand for levels, crates, doors and pins. */

import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CircleGeometry,
  ConeGeometry,
  DoubleSide,
  FrontSide,
  Group,
  InstancedMesh,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Object3D,
  SphereGeometry,
} from "three";
import type { Solid } from "../level/job.js";

export const SEA = 0x3f9fc0;

/** Takes an object out of its scene, and frees all that it holds on the GPU. */
export function discard(root: Object3D): void {
  root.removeFromParent();
  root.traverse((object) => {
    const { geometry, material } = object as Partial<Mesh<BufferGeometry, Material>>;
    geometry?.dispose();
    material?.dispose();
    if (object instanceof InstancedMesh) object.dispose();
  });
}

export function geometryOf(points: Float32Array): BufferGeometry {
  return new BufferGeometry().setAttribute("position", new BufferAttribute(points, 3));
}

export function levelModel({ positions, colours, isTwoSided }: Solid): Mesh {
  const geometry = geometryOf(positions).setAttribute("color", new BufferAttribute(colours, 3));
  const material = new MeshLambertMaterial({
    vertexColors: true,
    flatShading: true,
    side: isTwoSided ? DoubleSide : FrontSide,
    // The level is pushed back a little, so that the navmesh shows over it from any distance.
    polygonOffset: true,
    polygonOffsetFactor: 1,
    polygonOffsetUnits: 2,
  });
  geometry.computeVertexNormals();
  return shadowed(new Mesh(geometry, material));
}

/** The background is the open sea. This is the paler water round the town, which fades into it. */
export function shallowsModel(y: number): Mesh {
  const geometry = new CircleGeometry(1, 48).rotateX(-Math.PI / 2).scale(105, 1, 72);
  const alphas = Float32Array.from({ length: 4 * 50 }, (_, at) => (at % 4 < 3 || at === 3 ? 1 : 0));
  geometry.setAttribute("color", new BufferAttribute(alphas, 4));
  const look = { color: 0x8fe0dc, vertexColors: true, transparent: true, depthWrite: false };
  const water = new Mesh(geometry, new MeshBasicMaterial(look));
  water.position.y = y;
  water.renderOrder = -1;
  return water;
}

/** A box that stands on `y`. */
function block(colour: number, size: [number, number, number], x = 0, y = 0, z = 0): Mesh {
  const geometry = new BoxGeometry(...size).translate(x, y + size[1] / 2, z);
  return shadowed(new Mesh(geometry, new MeshLambertMaterial({ color: colour })));
}

function shadowed(mesh: Mesh): Mesh {
  mesh.castShadow = true;
  mesh.receiveShadow = true;
  return mesh;
}

export function crateModel(width: number, height: number): Object3D {
  const [inner, beam] = [0.94 * width, 0.13 * width];
  const crate = new Group().add(block(0xf2a23c, [inner, 0.97 * height, inner]));
  for (const side of [-0.5, 0.5].map((sign) => sign * (width - beam))) {
    crate.add(block(0xb8691f, [beam, height, width], side));
  }
  return crate.add(block(0xb8691f, [beam, height, width]));
}

/** A frame that lies along x, and the leaf that fills it while the door is shut. */
export function doorModel(width: number, height: number, post: number): { frame: Object3D; leaf: Object3D } {
  const leaf = block(0xe5402f, [width, height, 0.9 * post]);
  const frame = new Group().add(
    block(0x4b3b5c, [post, height, post], -width / 2),
    block(0x4b3b5c, [post, height, post], width / 2),
    block(0x4b3b5c, [width + 2 * post, post, 1.3 * post], 0, height),
    leaf,
  );
  return { frame, leaf };
}

/** A map pin, which is meant to be scaled to the size of a pixel. It shows through the level. */
export function pinModel(colour: number): Object3D {
  const look = {
    color: colour,
    emissive: colour,
    emissiveIntensity: 0.3,
    depthTest: false,
    transparent: true,
  };
  const parts = [
    new ConeGeometry(6.5, 22, 12).rotateX(Math.PI).translate(0, 11, 0),
    new SphereGeometry(8.5, 16, 10).translate(0, 26, 0),
  ].map((geometry) => new Mesh(geometry, new MeshLambertMaterial(look)));
  for (const part of parts) part.renderOrder = 10;
  const pin = new Group().add(...parts);
  pin.visible = false;
  return pin;
}
