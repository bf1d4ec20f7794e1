//! Recast's tiled bake, with the stages and settings of its demo.

use std::{ptr, slice};

use anyhow::{Context, Result, ensure};
use navtile::Agent;
use recastnavigation_sys::*;

use super::areas;
use super::connections::Connections;
use super::ffi::Owned;
use super::tile_data::{Coord, TileData};
use crate::level::{self, AGENT, Level, Patch};

/// The width of a voxel, in metres.
pub const VOXEL: f32 = level::VOXEL as f32;
/// The height of a voxel, in metres.
pub const VOXEL_HEIGHT: f32 = 0.2;
/// How far a simplified contour may stray, in voxels.
pub const CONTOUR_ERROR: f32 = 1.3;

/// These three are in voxels of the usual width. Finer ones keep them the same in metres.
const LONGEST_EDGE_VOXELS: i32 = 40;
const SMALLEST_REGION_VOXELS: i32 = 8 * 8;
const MERGED_REGION_VOXELS: i32 = 20 * 20;
const DETAIL_SPACING: f32 = 6.0 * VOXEL;
const DETAIL_ERROR: f32 = VOXEL_HEIGHT;

/// The agent, and the voxels that it is measured in.
#[derive(Clone, Copy)]
pub struct Resolution {
    pub agent: Agent,
    pub voxel: f32,
    pub voxel_height: f32,
}

/// One layer of a tile, as the tile cache takes it. Each slice has a byte for every voxel.
pub struct Layer<'a> {
    pub header: dtTileCacheLayerHeader,
    pub heights: &'a [u8],
    pub areas: &'a [u8],
    pub connections: &'a [u8],
}

/// What Recast makes of one tile.
struct Meshes {
    coord: Coord,
    polygons: Owned<rcPolyMesh>,
    detail: Owned<rcPolyMeshDetail>,
}

/// A level, ready to be baked tile by tile.
pub struct Recast {
    context: Owned<rcContext>,
    /// The level's bounds.
    low: [f32; 3],
    high: [f32; 3],
    columns: i32,
    /// The width of a tile.
    pub tile_voxels: i32,
    /// For each tile, row by row, the triangles that reach it or its border.
    bins: Vec<Vec<[i32; 3]>>,
    vertices: Vec<[f32; 3]>,
    patches: Vec<Patch>,
    pub(super) connections: Connections,
    resolution: Resolution,
    /// The agent, in voxels.
    radius: i32,
    height: i32,
    climb: i32,
}

impl Recast {
    /// Bins the triangles by tiles that are `tile_voxels` wide.
    pub fn new(level: &Level, tile_voxels: i32) -> Self {
        let usual = Resolution { agent: AGENT, voxel: VOXEL, voxel_height: VOXEL_HEIGHT };
        Self::with_resolution(level, tile_voxels, usual)
    }

    /// The same for another agent or other voxels. The tile cache knows only the usual ones.
    pub fn with_resolution(level: &Level, tile_voxels: i32, resolution: Resolution) -> Self {
        let Resolution { agent, voxel, voxel_height } = resolution;
        let triangles = &level.triangles;
        let tile_size = tile_voxels as f32 * voxel;
        let vertices = triangles.as_flattened().to_vec();
        let [low, high] = bounds(&vertices);
        let [columns, rows] =
            [0, 2].map(|axis| (((high[axis] - low[axis]) / tile_size).ceil() as i32).max(1));
        let mut recast = Self {
            // SAFETY: a new context, with its own destructor. `false` turns logs and timers off.
            context: unsafe { Owned::new(CreateContext(false), DeleteContext) },
            low,
            high,
            columns,
            tile_voxels,
            bins: vec![Vec::new(); (columns * rows) as usize],
            vertices,
            patches: level.patches.clone(),
            connections: Connections::new(&level.links, low, tile_size),
            resolution,
            // A voxel that divides the radius must not cost one more by a rounding error.
            radius: (agent.radius as f32 / voxel - 1e-4).ceil() as i32,
            height: (agent.height as f32 / voxel_height).ceil() as i32,
            climb: (agent.climb as f32 / voxel_height).floor() as i32,
        };
        let border = recast.border() as f32 * voxel;
        for (first, triangle) in (0..).step_by(3).zip(triangles) {
            let [from, to] = bounds(triangle);
            let reach = |axis: usize, count: i32| {
                let tile = |at: f32| ((at - low[axis]) / tile_size).floor() as i32;
                tile(from[axis] - border).max(0)..=tile(to[axis] + border).min(count - 1)
            };
            for z in reach(2, rows) {
                for x in reach(0, columns) {
                    recast.bins[(z * columns + x) as usize].push([first, first + 1, first + 2]);
                }
            }
        }
        recast
    }

    /// The width of a tile, in metres.
    pub fn tile_size(&self) -> f32 {
        self.tile_voxels as f32 * self.resolution.voxel
    }

    /// Where tile (0, 0) starts.
    pub fn origin(&self) -> [f32; 3] {
        self.low
    }

    /// The tiles that some triangle reaches.
    pub fn coords(&self) -> impl Iterator<Item = Coord> {
        let reached = (0..).zip(&self.bins).filter(|(_, bin)| !bin.is_empty());
        reached.map(|(index, _)| [index % self.columns, index / self.columns])
    }

    /// Bakes every tile that has floor.
    pub fn bake_tiles(&self) -> Result<Vec<TileData>> {
        self.coords().filter_map(|coord| self.bake_tile(coord).transpose()).collect()
    }

    /// The same for a vast plain. The tiles that pass `is_bare` must hold the same flat ground and
    /// nothing else, so one of them is baked and the others are moved copies of it.
    pub fn bake_plain(&self, is_bare: impl Fn(Coord) -> bool) -> Result<Vec<TileData>> {
        let first = self.coords().find(|&coord| is_bare(coord)).context("no tile is bare")?;
        let bare = self.mesh_tile(first)?.context("a bare tile has no floor")?;
        let tile = |coord| match is_bare(coord) {
            true => Some(self.pack(coord, &bare)),
            false => self.bake_tile(coord).transpose(),
        };
        self.coords().filter_map(tile).collect()
    }

    /// Bakes one tile with its detail mesh and bounding tree. `None` if it has no floor.
    fn bake_tile(&self, coord: Coord) -> Result<Option<TileData>> {
        self.mesh_tile(coord)?.map(|meshes| self.pack(coord, &meshes)).transpose()
    }

    fn mesh_tile(&self, coord: Coord) -> Result<Option<Meshes>> {
        let context = self.context.as_ptr();
        let field = self.walkable_field(coord)?;
        // SAFETY: each object is new and paired with its destructor, and each stage gets the
        // finished output of the one before.
        let (polygons, detail) = unsafe {
            let contours = Owned::new(rcAllocContourSet(), rcFreeContourSet);
            let polygons = Owned::new(rcAllocPolyMesh(), rcFreePolyMesh);
            let detail = Owned::new(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
            let field = field.as_ptr();
            let finer = (VOXEL / self.resolution.voxel).round() as i32;
            let [smallest, merged] =
                [SMALLEST_REGION_VOXELS, MERGED_REGION_VOXELS].map(|area| area * finer * finer);
            let traced = rcBuildDistanceField(context, field)
                && rcBuildRegions(context, field, self.border(), smallest, merged)
                && rcBuildContours(
                    context,
                    field,
                    CONTOUR_ERROR,
                    LONGEST_EDGE_VOXELS * finer,
                    contours.as_ptr(),
                    rcBuildContoursFlags_RC_CONTOUR_TESS_WALL_EDGES as i32,
                );
            ensure!(traced, "Recast could not trace tile {coord:?}");
            if contours.nconts == 0 {
                return Ok(None);
            }
            let meshed =
                rcBuildPolyMesh(context, &*contours, DT_VERTS_PER_POLYGON, polygons.as_ptr())
                    && rcBuildPolyMeshDetail(
                        context,
                        &*polygons,
                        field,
                        DETAIL_SPACING,
                        DETAIL_ERROR,
                        detail.as_ptr(),
                    );
            ensure!(meshed, "Recast could not mesh tile {coord:?}");
            (polygons, detail)
        };
        Ok((polygons.npolys > 0).then_some(Meshes { coord, polygons, detail }))
    }

    /// Cuts one tile into layers for the tile cache.
    pub fn bake_layers(
        &self,
        coord: Coord,
        mut each: impl FnMut(Layer<'_>) -> Result<()>,
    ) -> Result<()> {
        let field = self.walkable_field(coord)?;
        // SAFETY: a new set with its destructor, filled from a finished field.
        let set = unsafe {
            let set = Owned::new(rcAllocHeightfieldLayerSet(), rcFreeHeightfieldLayerSet);
            let (context, border) = (self.context.as_ptr(), self.border());
            let cut = rcBuildHeightfieldLayers(context, &*field, border, self.height, set.as_ptr());
            ensure!(cut, "Recast could not cut tile {coord:?} into layers");
            set
        };
        for index in 0..set.nlayers {
            // SAFETY: the set holds `nlayers` layers, whose grids are `width` by `height` bytes.
            let (layer, [heights, areas, connections]) = unsafe {
                let layer = &*set.layers.add(index as usize);
                let voxels = (layer.width * layer.height) as usize;
                let grids = [layer.heights, layer.areas, layer.cons];
                (layer, grids.map(|grid| slice::from_raw_parts(grid, voxels)))
            };
            let header = dtTileCacheLayerHeader {
                magic: DT_TILECACHE_MAGIC,
                version: DT_TILECACHE_VERSION,
                tx: coord[0],
                ty: coord[1],
                tlayer: index,
                bmin: layer.bmin,
                bmax: layer.bmax,
                hmin: layer.hmin as u16,
                hmax: layer.hmax as u16,
                width: layer.width as u8,
                height: layer.height as u8,
                minx: layer.minx as u8,
                maxx: layer.maxx as u8,
                miny: layer.miny as u8,
                maxy: layer.maxy as u8,
            };
            each(Layer { header, heights, areas, connections })?;
        }
        Ok(())
    }

    /// The voxels baked round a tile, so that its edges match its neighbours'.
    fn border(&self) -> i32 {
        self.radius + 3
    }

    /// Rasterises, filters and erodes one tile, and marks its areas.
    fn walkable_field(&self, [x, z]: Coord) -> Result<Owned<rcCompactHeightfield>> {
        let bin = &self.bins[(z * self.columns + x) as usize];
        let Resolution { agent, voxel, voxel_height } = self.resolution;
        let border = self.border() as f32 * voxel;
        let corner = |tiles: i32, margin: f32, y: f32| {
            let at = |axis: usize, tile: i32| self.low[axis] + tile as f32 * self.tile_size();
            [at(0, x + tiles) + margin, y, at(2, z + tiles) + margin]
        };
        let (low, high) = (corner(0, -border, self.low[1]), corner(1, border, self.high[1]));
        let (low, high, width) =
            (low.as_ptr(), high.as_ptr(), self.tile_voxels + 2 * self.border());
        let (vertices, vertex_count) = (self.vertices.as_ptr().cast(), self.vertices.len() as i32);
        let (triangles, count) = (bin.as_ptr().cast(), bin.len() as i32);
        let mut areas = vec![0; bin.len()];
        let (areas, context, slope) =
            (areas.as_mut_ptr(), self.context.as_ptr(), agent.slope as f32);
        let Self { radius, height, climb, .. } = *self;
        // SAFETY: the fields are new and paired with their destructors. The counts are the lengths
        // of the arrays, and every index in a bin names one of the vertices.
        unsafe {
            let owned_solid = Owned::new(rcAllocHeightfield(), rcFreeHeightField);
            let field = Owned::new(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
            let solid = owned_solid.as_ptr();
            rcMarkWalkableTriangles(
                context,
                slope,
                vertices,
                vertex_count,
                triangles,
                count,
                areas,
            );
            let rasterised =
                rcCreateHeightfield(context, solid, width, width, low, high, voxel, voxel_height)
                    && rcRasterizeTriangles(
                        context,
                        vertices,
                        vertex_count,
                        triangles,
                        areas,
                        count,
                        solid,
                        climb,
                    );
            ensure!(rasterised, "Recast could not rasterise tile ({x}, {z})");
            rcFilterLowHangingWalkableObstacles(context, climb, solid);
            rcFilterLedgeSpans(context, height, climb, solid);
            rcFilterWalkableLowHeightSpans(context, height, solid);
            let eroded = rcBuildCompactHeightfield(context, height, climb, solid, field.as_ptr())
                && rcErodeWalkableArea(context, radius, field.as_ptr());
            ensure!(eroded, "Recast could not erode tile ({x}, {z})");
            self.mark_areas(&field);
            Ok(field)
        }
    }

    /// Marks the patches before regions are built, so that the polygons follow their outlines.
    fn mark_areas(&self, field: &Owned<rcCompactHeightfield>) {
        let [low, high] = [field.bmin, field.bmax].map(|[x, _, z]| [x, z].map(f64::from).into());
        for patch in self.patches.iter().filter(|patch| patch.meets(low, high)) {
            let ring = Vec::from_iter(patch.ring.iter().map(|at| [at.x as f32, 0.0, at.y as f32]));
            // SAFETY: the field is finished, and the count is the ring's length.
            unsafe {
                rcMarkConvexPolyArea(
                    self.context.as_ptr(),
                    ring.as_ptr().cast(),
                    ring.len() as i32,
                    self.low[1] - AGENT.height as f32,
                    self.high[1] + AGENT.height as f32,
                    areas::of(patch.area),
                    field.as_ptr(),
                );
            }
        }
    }

    /// Packs a tile's meshes into Detour's format, moved to `coord` if they were baked elsewhere.
    fn pack(&self, coord: Coord, meshes: &Meshes) -> Result<TileData> {
        let Meshes { polygons, detail, .. } = meshes;
        let Resolution { agent, voxel, voxel_height } = self.resolution;
        let [dx, dz] = [0, 1].map(|k| (coord[k] - meshes.coord[k]) as f32 * self.tile_size());
        let moved = |&[x, y, z]: &[f32; 3]| [x + dx, y, z + dz];
        // SAFETY: finished meshes have an area for each polygon, and three floats for each vertex.
        let (polygon_areas, detail_vertices) = unsafe {
            (
                slice::from_raw_parts(polygons.areas, polygons.npolys as usize),
                slice::from_raw_parts(detail.verts.cast::<[f32; 3]>(), detail.nverts as usize),
            )
        };
        let flags = Vec::from_iter(polygon_areas.iter().map(|&area| areas::flag(area)));
        let detail_vertices = Vec::from_iter(detail_vertices.iter().map(moved));
        let mut parameters = dtNavMeshCreateParams {
            verts: polygons.verts,
            vertCount: polygons.nverts,
            polys: polygons.polys,
            polyFlags: flags.as_ptr(),
            polyAreas: polygons.areas,
            polyCount: polygons.npolys,
            nvp: polygons.nvp,
            detailMeshes: detail.meshes,
            detailVerts: detail_vertices.as_ptr().cast(),
            detailVertsCount: detail.nverts,
            detailTris: detail.tris,
            detailTriCount: detail.ntris,
            tileX: coord[0],
            tileY: coord[1],
            bmin: moved(&polygons.bmin),
            bmax: moved(&polygons.bmax),
            walkableHeight: agent.height as f32,
            walkableRadius: agent.radius as f32,
            walkableClimb: agent.climb as f32,
            cs: voxel,
            ch: voxel_height,
            buildBvTree: true,
            // SAFETY: the rest are numbers and pointers, and all zero means no off-mesh links.
            ..unsafe { std::mem::zeroed() }
        };
        self.connections.add_to(&mut parameters);
        let (mut bytes, mut len) = (ptr::null_mut(), 0);
        // SAFETY: the arrays belong to finished meshes. On success, the new tile is ours to free.
        unsafe {
            let packed = dtCreateNavMeshData(&mut parameters, &mut bytes, &mut len);
            ensure!(packed, "Detour could not pack tile {coord:?}");
            Ok(TileData::new(coord, bytes, len))
        }
    }
}

fn bounds(points: &[[f32; 3]]) -> [[f32; 3]; 2] {
    [f32::min, f32::max].map(|pick: fn(f32, f32) -> f32| {
        [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap_or(0.0))
    })
}
