import assert from "node:assert/strict";
import { test } from "node:test";
import { bake } from "navtile";
import { levelFromObject, NavMeshHelper } from "navtile/three";
import {
  Box3,
  BoxGeometry,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  PlaneGeometry,
  Raycaster,
  Vector3,
} from "three";
import { assertNear } from "./yard.js";

test("a scene's nested, mirrored and instanced meshes are baked where three.js shows them", () => {
  const [scene, yard] = [new Group(), new Group()];
  const floor = new Mesh(new PlaneGeometry(40, 20).toNonIndexed()).rotateX(-Math.PI / 2);
  const posts = new InstancedMesh(new BoxGeometry(2, 6, 2), undefined, 3);
  for (const number of [0, 1, 2]) posts.setMatrixAt(number, new Matrix4().makeTranslation(5 * number, 0, 4));
  const cloud = Object.assign(new Mesh(new BoxGeometry(90, 2, 90)), { name: "cloud" });
  scene.add(yard.add(floor, posts, cloud));
  yard.position.set(100, 7, 0);
  yard.scale.x = -1;

  const mesh = bake(levelFromObject(yard, { include: ({ name }) => name !== "cloud", area: () => 2 }));
  const ray = new Raycaster(new Vector3(120, 8, 4.5), new Vector3(-1, 0, 0));
  const [hit] = ray.intersectObject(posts);
  assertNear(
    mesh.raycast(new Vector3(115, 7, 4.5), new Vector3(85, 7, 4.5))?.end,
    [(hit?.point.x ?? 0) + 0.5, 7, 4.5],
    0.2,
  );
  assert.equal(mesh.raycast([115, 7, -4], [85, 7, -4])?.share, 1);
  assert.equal(mesh.query({ exclude: [2] }).randomPoint(), null);

  cloud.position.x = Number.NaN;
  assert.throws(() => levelFromObject(scene), /"cloud" is not finite/);
});

test("the helper follows edits, and is never baked itself", () => {
  const scene = new Group().add(new Mesh(new PlaneGeometry(40, 20)).rotateX(-Math.PI / 2));
  const mesh = bake(levelFromObject(scene));
  const helper = new NavMeshHelper(mesh);
  assert.equal(bake(levelFromObject(scene.add(helper))).digest(), mesh.digest());
  assertNear(new Box3().setFromObject(helper.floor).getSize(new Vector3()).toArray(), [39.2, 0, 19.2], 0.3);

  const isOver = (part: Mesh) =>
    new Raycaster(new Vector3(5.01, 9, 0.02), new Vector3(0, -1, 0)).intersectObject(part).length > 0;
  const shown = () => {
    helper.update();
    return [helper.floor, helper.openDoors, helper.barredDoors].map(isOver);
  };
  const shape = { type: "cylinder", position: [5, 0, 0], radius: 2, height: 1 } as const;
  const obstacle = mesh.addObstacle(shape);
  assert.deepEqual(shown(), [false, false, false]);
  mesh.removeObstacle(obstacle);
  const door = mesh.addDoor(shape, "shut");
  assert.deepEqual(shown(), [true, false, true]);
  mesh.setDoor(door, "open");
  assert.deepEqual(shown(), [true, true, false]);
  helper.dispose();
});
