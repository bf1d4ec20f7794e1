import { Baker, bake, Crowd, init, NavMesh } from "navtile";
import { AGENT, type Library, OBSTACLE_RADIUS, type Point, REACH, SPEED, VOXEL } from "./side.js";

await init();

export const navtile: Library = {
  name: "navtile",
  bake(level, tile) {
    const options = { ...AGENT, voxel: VOXEL, tileSize: tile * VOXEL };
    const mesh = bake(level, options);
    const path = (from: Point, to: Point): (() => Float64Array) => {
      const { points } = mesh.path(from, to);
      return () => points;
    };
    return {
      path,
      nearest: (at) => mesh.nearest(at, 2 * REACH)?.[0] ?? Number.NaN,
      raycast: (from, to) => mesh.raycast(from, to)?.share ?? 0,
      slide: (from, to) => mesh.slide(from, to)?.end[0] ?? Number.NaN,
      randomAround: (at, radius) => mesh.randomPointAround(at, radius)?.[0] ?? Number.NaN,
      loader() {
        const file = new Baker(level, options).bakeWorld();
        return () => NavMesh.load(file).free();
      },
      editable: () => ({
        path,
        add(position) {
          const id = mesh.addObstacle({ type: "cylinder", position, radius: OBSTACLE_RADIUS, height: 2 });
          return () => mesh.removeObstacle(id);
        },
      }),
      crowd(starts) {
        const crowd = new Crowd(mesh);
        for (const start of starts) crowd.addAgent(start, { speed: SPEED });
        return {
          setGoal: (agent, to) => crowd.setGoal(agent, to),
          step(seconds) {
            crowd.step(seconds);
            return crowd.positions;
          },
        };
      },
      free: () => mesh.free(),
    };
  },
};
