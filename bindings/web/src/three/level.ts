import { type BatchedMesh, type InstancedMesh, Matrix4, type Mesh, type Object3D, Vector3 } from "three";
import type { TriangleLevel } from "../level.js";

export interface ObjectOptions {
  /** Whether an object and all below it are baked. By default all are, also those that are hidden. */
  include?: (object: Object3D) => boolean;
  /** The area of a mesh's floor. The default is 0. */
  area?: (mesh: Mesh) => number;
}

/** The triangles of an object and its descendants, in world space and in their present pose. */
export function levelFromObject(root: Object3D, options: ObjectOptions = {}): TriangleLevel {
  const { include = () => true, area = () => 0 } = options;
  const [positions, indices, areas]: [number[], number[], number[]] = [[], [], []];
  const vertex = new Vector3();

  const addMesh = (mesh: Mesh, matrix: Matrix4): void => {
    const { attributes, index, drawRange } = mesh.geometry;
    const [first, count, id] = [positions.length / 3, attributes.position?.count ?? 0, area(mesh)];
    for (let number = 0; number < count; number++) {
      mesh.getVertexPosition(number, vertex).applyMatrix4(matrix);
      if (!Number.isFinite(vertex.lengthSq())) {
        throw new Error(`vertex ${number} of the mesh ${describe(mesh)} is not finite`);
      }
      positions.push(vertex.x, vertex.y, vertex.z);
    }
    // A mirror would turn floors face down.
    const order = matrix.determinant() < 0 ? [1, 0, 2] : [0, 1, 2];
    const end = Math.min(index?.count ?? count, drawRange.start + drawRange.count);
    for (let corner = drawRange.start; corner + 3 <= end; corner += 3) {
      for (const offset of order)
        indices.push(first + (index ? index.getX(corner + offset) : corner + offset));
      areas.push(id);
    }
  };

  root.updateWorldMatrix(true, true);
  const waiting = [root];
  for (let object = waiting.pop(); object; object = waiting.pop()) {
    if (object.userData.isNavMeshHelper || !include(object)) {
      continue;
    }
    for (const child of object.children) waiting.push(child);
    if ((object as BatchedMesh).isBatchedMesh) {
      throw new Error(`${describe(object)} is a BatchedMesh: bake the meshes that it was made of`);
    }
    const instanced = object as InstancedMesh;
    if (instanced.isInstancedMesh) {
      for (let number = 0; number < instanced.count; number++) {
        const matrix = new Matrix4();
        instanced.getMatrixAt(number, matrix);
        addMesh(instanced, matrix.premultiply(object.matrixWorld));
      }
    } else if ((object as Mesh).isMesh) {
      addMesh(object as Mesh, object.matrixWorld);
    }
  }
  return {
    positions: new Float64Array(positions),
    indices: new Uint32Array(indices),
    areas: new Float64Array(areas),
  };
}

function describe(object: Object3D): string {
  return JSON.stringify(object.name || object.uuid);
}
