import {
  Crowd,
  exportNavMesh,
  importNavMesh,
  init,
  type NavMesh,
  NavMeshQuery,
  type Vector3,
} from "recast-navigation";
import { generateTileCache, generateTiledNavMesh } from "recast-navigation/generators";
import {
  AGENT,
  type Editable,
  type Library,
  OBSTACLE_RADIUS,
  type Point,
  REACH,
  type Side,
  SPEED,
  type Triangles,
  VOXEL,
  VOXEL_HEIGHT,
  type Walkers,
} from "./side.js";

await init();

const vector = ([x, y, z]: Point): Vector3 => ({ x, y, z });

function settings(tileSize: number): Record<string, number> {
  return {
    tileSize,
    cs: VOXEL,
    ch: VOXEL_HEIGHT,
    walkableRadius: Math.round(AGENT.radius / VOXEL),
    walkableHeight: Math.round(AGENT.height / VOXEL_HEIGHT),
    walkableClimb: Math.floor(AGENT.climb / VOXEL_HEIGHT),
    walkableSlopeAngle: AGENT.slope,
    maxEdgeLen: 12 / VOXEL,
  };
}

/** The smallest pool of nodes that holds every polygon, so that no search runs out. */
function queryOf(mesh: NavMesh): [NavMeshQuery, Side["path"]] {
  let polygons = 0;
  for (let tile = 0; tile < mesh.getMaxTiles(); tile++) {
    polygons += mesh.getTile(tile).header()?.polyCount() ?? 0;
  }
  const query = new NavMeshQuery(mesh, { maxNodes: Math.min(65_535, 2 * polygons) });
  query.defaultQueryHalfExtents = vector([REACH, REACH, REACH]);
  const limits = { maxPathPolys: polygons > 5000 ? 1024 : 256, maxStraightPathPoints: 256 };
  return [
    query,
    (from, to) => {
      const { path } = query.computePath(vector(from), vector(to), limits);
      return () => path.flatMap(({ x, y, z }) => [x, y, z]);
    },
  ];
}

function editable({ positions, indices }: Triangles, tile: number): Editable {
  const { navMesh, tileCache } = generateTileCache(positions, indices, {
    ...settings(tile),
    maxObstacles: 4,
  });
  if (!navMesh || !tileCache) {
    throw new Error("the tile cache could not be built");
  }
  const update = (): void => {
    while (!tileCache.update(navMesh).upToDate);
  };
  return {
    path: queryOf(navMesh)[1],
    // The tile cache does not add the agent's radius.
    add([x, y, z]) {
      const { obstacle } = tileCache.addCylinderObstacle(
        { x, y: y - 0.5, z },
        OBSTACLE_RADIUS + AGENT.radius,
        2.5,
      );
      update();
      return () => {
        if (obstacle) tileCache.removeObstacle(obstacle);
        update();
      };
    },
  };
}

/** Agents have the lowest quality of avoidance of Recast's demo, which is the quickest. */
function walkers(mesh: NavMesh, starts: readonly Point[]): Walkers {
  const { radius, height } = AGENT;
  const crowd = new Crowd(mesh, { maxAgents: starts.length, maxAgentRadius: radius });
  const avoidance = crowd.raw.getObstacleAvoidanceParams(0);
  Object.assign(avoidance, { velBias: 0.5, adaptiveDivs: 5, adaptiveRings: 2, adaptiveDepth: 1 });
  const options = { radius, height, maxSpeed: SPEED, collisionQueryRange: 4 * radius, separationWeight: 2 };
  const agents = starts.map((start) => crowd.addAgent(vector(start), options));
  const positions = new Float64Array(3 * agents.length);
  return {
    setGoal: (agent, to) => agents[agent]?.requestMoveTarget(vector(to)),
    step(seconds) {
      crowd.update(seconds);
      agents.forEach((agent, number) => {
        const { x, y, z } = agent.position();
        positions[3 * number] = x;
        positions[3 * number + 1] = y;
        positions[3 * number + 2] = z;
      });
      return positions;
    },
  };
}

export const recast: Library = {
  name: "recast-navigation",
  bake(level, tile) {
    const { navMesh: mesh } = generateTiledNavMesh(level.positions, level.indices, settings(tile));
    if (!mesh) {
      throw new Error("the mesh could not be built");
    }
    const [query, path] = queryOf(mesh);
    const polygonAt = (at: Vector3): number => query.findNearestPoly(at).nearestRef;
    return {
      path,
      nearest: (at) => query.findNearestPoly(vector(at)).nearestPoint.x,
      raycast: (from, to) => Math.min(1, query.raycast(polygonAt(vector(from)), vector(from), vector(to)).t),
      slide: (from, to) =>
        query.moveAlongSurface(polygonAt(vector(from)), vector(from), vector(to), { maxVisitedSize: 16 })
          .resultPosition.x,
      randomAround: (at, radius) => query.findRandomPointAroundCircle(vector(at), radius).randomPoint.x,
      loader() {
        const file = exportNavMesh(mesh);
        return () => importNavMesh(file).navMesh.destroy();
      },
      editable: () => editable(level, tile),
      crowd: (starts) => walkers(mesh, starts),
      free() {
        query.destroy();
        mesh.destroy();
      },
    };
  },
};
