/** For three.js: a scene's meshes as a level, and a navmesh as something to see. */

export { NavMeshHelper } from "./helper.js";
export { levelFromObject, type ObjectOptions } from "./level.js";
