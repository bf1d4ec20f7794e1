import * as nav from "navcat";
import {
  crowd as crowds,
  generateTiledNavMesh,
  type TiledNavMeshOptions,
  type TiledNavMeshResult,
} from "navcat/blocks";
import {
  AGENT,
  type Editable,
  type Library,
  OBSTACLE_RADIUS,
  type Point,
  REACH,
  type Side,
  SPEED,
  VOXEL,
  VOXEL_HEIGHT,
  type Walkers,
} from "./side.js";

const EXTENTS: Point = [REACH, REACH, REACH];
const FILTER = nav.DEFAULT_QUERY_FILTER;
const found = nav.createFindNearestPolyResult();

function settings(tile: number): TiledNavMeshOptions {
  const radius = Math.round(AGENT.radius / VOXEL);
  return {
    cellSize: VOXEL,
    cellHeight: VOXEL_HEIGHT,
    tileSizeVoxels: tile,
    tileSizeWorld: tile * VOXEL,
    walkableRadiusVoxels: radius,
    walkableRadiusWorld: AGENT.radius,
    walkableClimbVoxels: Math.floor(AGENT.climb / VOXEL_HEIGHT),
    walkableClimbWorld: AGENT.climb,
    walkableHeightVoxels: Math.round(AGENT.height / VOXEL_HEIGHT),
    walkableHeightWorld: AGENT.height,
    walkableSlopeAngleDegrees: AGENT.slope,
    borderSize: radius + 3,
    minRegionArea: 64,
    mergeRegionArea: 400,
    maxSimplificationError: 1.3,
    maxEdgeLength: 12 / VOXEL,
    maxVerticesPerPoly: 6,
    detailSampleDistance: 6 * VOXEL,
    detailSampleMaxError: VOXEL_HEIGHT,
  };
}

function pathOn(mesh: nav.NavMesh): Side["path"] {
  return (from, to) => {
    const { path } = nav.findPath(mesh, from, to, EXTENTS, FILTER);
    return () => path.flatMap((point) => point.position);
  };
}

/**
 * navcat has no obstacles, and rebuilds tiles instead. This is its quickest way: it keeps each tile's
 * eroded heightfield, uses monotone regions and no detail mesh, and puts the old tile back to undo.
 */
function editable(
  { navMesh: mesh, intermediates }: TiledNavMeshResult,
  options: TiledNavMeshOptions,
): Editable {
  const { borderSize, tileSizeWorld } = options;
  const tileAt = (x: number, z: number): [number, number] => [
    Math.floor((x - mesh.origin[0]) / tileSizeWorld),
    Math.floor((z - mesh.origin[2]) / tileSizeWorld),
  ];
  const fields = new Map(
    intermediates.compactHeightfield.map((field) => {
      const [lowX, , lowZ, highX, , highZ] = field.bounds;
      return [tileAt((lowX + highX) / 2, (lowZ + highZ) / 2).join(), field];
    }),
  );
  const radius = OBSTACLE_RADIUS + AGENT.radius;

  const carve = (field: nav.CompactHeightfield, old: nav.NavMeshTile, [x, y, z]: Point): nav.NavMeshTile => {
    const [context, areas] = [nav.BuildContext.create(), field.areas.slice()];
    nav.markCylinderArea([x, y - 0.5, z], radius, 2.5, nav.NULL_AREA, field);
    nav.buildRegionsMonotone(context, field, borderSize, options.minRegionArea, options.mergeRegionArea);
    const flags = nav.ContourBuildFlags.CONTOUR_TESS_WALL_EDGES;
    const contours = nav.buildContours(
      context,
      field,
      options.maxSimplificationError,
      options.maxEdgeLength,
      flags,
    );
    field.areas = areas;
    const polygons = nav.buildPolyMesh(context, contours, options.maxVerticesPerPoly);
    polygons.areas.fill(0);
    polygons.flags.fill(1);
    const { vertices, polys } = nav.polyMeshToTilePolys(polygons);
    return nav.buildTile({
      ...old,
      bounds: polygons.bounds,
      vertices,
      polys,
      ...nav.polysToTileDetailMesh(polys),
    });
  };
  const replace = (tile: nav.NavMeshTile): void => {
    nav.removeTile(mesh, tile.tileX, tile.tileY, 0);
    nav.addTile(mesh, tile);
  };
  return {
    path: pathOn(mesh),
    add(at) {
      const [[lowX, lowZ], [highX, highZ]] = [
        tileAt(at[0] - radius, at[2] - radius),
        tileAt(at[0] + radius, at[2] + radius),
      ];
      const olds: nav.NavMeshTile[] = [];
      for (let x = lowX; x <= highX; x++) {
        for (let z = lowZ; z <= highZ; z++) {
          const [field, old] = [fields.get(`${x},${z}`), nav.getTileAt(mesh, x, z, 0)];
          if (field && old) {
            olds.push(old);
            replace(carve(field, old, at));
          }
        }
      }
      return () => olds.forEach(replace);
    },
  };
}

/** Agents have the same options as those of recast-navigation. */
function walkers(mesh: nav.NavMesh, starts: readonly Point[]): Walkers {
  const { radius, height } = AGENT;
  const crowd = crowds.create(radius);
  const lowest = { velBias: 0.5, adaptiveDivs: 5, adaptiveRings: 2, adaptiveDepth: 1 };
  const options = {
    radius,
    height,
    maxSpeed: SPEED,
    maxAcceleration: 20,
    collisionQueryRange: 4 * radius,
    separationWeight: 2,
    updateFlags: 7,
    queryFilter: FILTER,
    obstacleAvoidance: { ...crowds.DEFAULT_OBSTACLE_AVOIDANCE_PARAMS, ...lowest },
  };
  const ids = starts.map((start) => crowds.addAgent(crowd, mesh, start, options));
  const agents = ids.map((id) => crowd.agents[id] as crowds.Agent);
  const positions = new Float64Array(3 * ids.length);
  return {
    setGoal(agent, to) {
      const { nodeRef, position } = nav.findNearestPoly(found, mesh, to, EXTENTS, FILTER);
      crowds.requestMoveTarget(crowd, ids[agent] as string, nodeRef, position);
    },
    step(seconds) {
      crowds.update(crowd, mesh, seconds);
      agents.forEach((agent, number) => {
        positions.set(agent.position, 3 * number);
      });
      return positions;
    },
  };
}

export const navcat: Library = {
  name: "navcat",
  bake(level, tile) {
    const result = generateTiledNavMesh(level, settings(tile));
    const mesh = result.navMesh;
    const nodeAt = (at: Point): nav.NodeRef => nav.findNearestPoly(found, mesh, at, EXTENTS, FILTER).nodeRef;
    return {
      path: pathOn(mesh),
      nearest: (at) => nav.findNearestPoly(found, mesh, at, EXTENTS, FILTER).position[0],
      raycast: (from, to) => Math.min(1, nav.raycast(mesh, nodeAt(from), from, to, FILTER).t),
      slide: (from, to) => nav.moveAlongSurface(mesh, nodeAt(from), from, to, FILTER).position[0],
      randomAround: (at, radius) =>
        nav.findRandomPointAroundCircle(mesh, nodeAt(at), at, radius, FILTER, Math.random).position[0],
      loader() {
        const file = JSON.stringify(mesh);
        return () => JSON.parse(file);
      },
      editable: () => editable(result, settings(tile)),
      crowd: (starts) => walkers(mesh, starts),
      free() {},
    };
  },
};
