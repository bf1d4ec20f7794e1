//! One piece of a 3D level, converted to voxel units and indexed by tile.

use std::sync::OnceLock;

use navtile_core::geometry::normal;
use navtile_core::{Area, BoxIndex, DVec2, DVec3, TileCoord};

use super::config::VoxelConfig;
use super::heightfield::Span;
use super::raster::Raster;
use super::shells::{self, Mesh};
use super::triangle::{
    Extent, VoxelTriangle, bounds, covered, floor, is_walkable, place, place_all,
};
use crate::limits::MAX_TILES;
use crate::{BakeError, Heightmap, Triangles, Volume};

/// The most tiles that one triangle, volume or heightmap may stretch across.
const MAX_TILES_ACROSS: u32 = 1 << 15;

/// The greatest magnitude of a height, in height steps.
const MAX_HEIGHT: f64 = (Span::FAR / 4) as f64;

/// The lowest and the highest tile of a box.
type Tiles = [TileCoord; 2];
/// How many cells of an index a box may span. Bakes mostly read an index, so its cells are fine.
pub(super) const CELLS_ACROSS: u32 = 5;

pub(super) struct Piece {
    pub triangles: Triangles,
    /// The vertices, in the units of [`place`].
    placed: Vec<DVec3>,
    /// For each triangle, whether it is level enough to be floor.
    is_walkable: Vec<bool>,
    pub extents: Vec<Extent>,
    /// See [`Self::solid_bases`].
    solid_bases: OnceLock<Vec<Option<i32>>>,
    triangle_index: BoxIndex<u32, CELLS_ACROSS>,
    volumes: BoxIndex<u32, CELLS_ACROSS>,
    heightmaps: BoxIndex<u32, CELLS_ACROSS>,
    /// The tiles whose windows it may reach into, if any.
    pub bounds: Option<Tiles>,
    /// The tiles under its level triangles and its heightmaps.
    pub floor: TileSet,
}

/// A set of tiles, as the row, first and last column of each stretch.
#[derive(Clone, Debug, Default)]
pub(super) struct TileSet {
    stretches: Vec<[i32; 3]>,
    /// The number of stretches after the last merge. It decides when to merge again.
    settled: usize,
}

impl TileSet {
    fn add(&mut self, config: &VoxelConfig, [low, high]: Tiles) -> Result<(), BakeError> {
        for z in low.z..=high.z {
            let stretch = [z, low.x, high.x];
            if !self.stretches.iter().rev().take(4).any(|&known| known == stretch) {
                self.stretches.push(stretch);
            }
        }
        if self.stretches.len() > 2 * self.settled + 1024 { self.settle(config) } else { Ok(()) }
    }

    /// Merges the stretches. Fails if they hold too many tiles.
    fn settle(&mut self, config: &VoxelConfig) -> Result<(), BakeError> {
        self.merge();
        let count: u64 = self.stretches.iter().map(|s| u64::from(s[2].abs_diff(s[1])) + 1).sum();
        if count > MAX_TILES as u64 {
            return Err(BakeError::TooManyTiles { tile_size: config.tile_size() });
        }
        Ok(())
    }

    fn merge(&mut self) {
        self.stretches.sort_unstable();
        self.stretches.dedup_by(|next, kept| {
            let meets = next[0] == kept[0] && next[1] <= kept[2] + 1;
            kept[2] = if meets { kept[2].max(next[2]) } else { kept[2] };
            meets
        });
        self.settled = self.stretches.len();
    }

    pub fn union<'a>(covers: impl Iterator<Item = &'a Self>) -> Self {
        let stretches = covers.flat_map(|cover| &cover.stretches).copied().collect();
        let mut union = Self { stretches, settled: 0 };
        union.merge();
        union
    }

    pub fn into_tiles(self) -> impl Iterator<Item = TileCoord> {
        let row = |[z, first, last]: [i32; 3]| (first..=last).map(move |x| TileCoord::new(x, z));
        self.stretches.into_iter().flat_map(row)
    }
}

impl Piece {
    pub fn new(triangles: Triangles, config: &VoxelConfig) -> Result<Self, BakeError> {
        let placed = triangles.vertices().iter().map(|&vertex| place(config, vertex)).collect();
        let is_walkable = vec![false; triangles.len()];
        let (triangle_index, volumes, heightmaps, floor) = Default::default();
        let mut piece = Self {
            triangles,
            placed,
            is_walkable,
            extents: Vec::new(),
            solid_bases: OnceLock::new(),
            triangle_index,
            volumes,
            heightmaps,
            bounds: None,
            floor,
        };
        piece.extents =
            (0..piece.triangles.len()).map(|at| Extent::of(piece.corners(at))).collect();
        piece.floor = piece.bin_triangles(config)?;
        for index in 0..piece.triangles.volumes().len() {
            let tiles = volume_tiles(&piece.triangles.volumes()[index], config)?;
            piece.volumes.insert(tiles, &(index as u32));
            piece.include(tiles);
        }
        for index in 0..piece.triangles.heightmaps().len() {
            let heightmap = &piece.triangles.heightmaps()[index];
            let tiles = heightmap_tiles(heightmap, config)?;
            let [low, high] = heightmap.bounds().map(|corner| place(config, corner));
            piece.floor.add(config, tiles_under(config, [low, high]))?;
            piece.heightmaps.insert(tiles, &(index as u32));
            piece.include(tiles);
        }
        piece.floor.settle(config)?;
        Ok(piece)
    }

    /// Checks and bins the triangles that have area, and gives the tiles under the level ones.
    fn bin_triangles(&mut self, config: &VoxelConfig) -> Result<TileSet, BakeError> {
        let mut cover = TileSet::default();
        // Consecutive triangles mostly touch the same tiles, so each such run is indexed in one
        // call.
        let (mut run, mut place) = (Vec::new(), None);
        for index in 0..self.triangles.len() {
            let front = normal(self.triangles.corners(index));
            if front == DVec3::ZERO {
                continue;
            }
            let [low, high] = bounds(self.corners(index));
            let tiles = tiles_reached(config, [low, high]).ok_or_else(|| self.stray(index))?;
            self.is_walkable[index] = is_walkable(config, front);
            // A level face that points down may be a flipped floor, which the bake must report.
            if is_walkable(config, front.abs()) {
                let [first, last] = tiles_under(config, [low, high]);
                if first.x == last.x || first.z == last.z {
                    cover.add(config, [first, last])?;
                } else {
                    self.cover(index, config, 0.0, &mut cover)?;
                }
            }
            if let Some(old) = place.replace(tiles).filter(|&old| old != tiles) {
                self.file(old, &mut run);
            }
            run.push(index as u32);
        }
        if let Some(tiles) = place {
            self.file(tiles, &mut run);
        }
        Ok(cover)
    }

    fn file(&mut self, tiles: Tiles, run: &mut Vec<u32>) {
        self.triangle_index.insert_all(tiles, run);
        self.include(tiles);
        run.clear();
    }

    fn include(&mut self, tiles: Tiles) {
        let [low, high] = self.bounds.unwrap_or(tiles);
        let low = TileCoord::new(low.x.min(tiles[0].x), low.z.min(tiles[0].z));
        self.bounds = Some([low, TileCoord::new(high.x.max(tiles[1].x), high.z.max(tiles[1].z))]);
    }

    fn stray(&self, triangle: usize) -> BakeError {
        let size = |corner: DVec3| corner.abs().max_element();
        let farther = |a, b| if size(b) > size(a) { b } else { a };
        let [a, b, c] = self.triangles.corners(triangle);
        BakeError::Stray { triangle, position: farther(farther(a, b), c).to_array() }
    }

    /// Adds the tiles that are within `margin` voxels of a triangle.
    fn cover(
        &self,
        index: usize,
        config: &VoxelConfig,
        margin: f64,
        cover: &mut TileSet,
    ) -> Result<(), BakeError> {
        let (triangle, size) = (VoxelTriangle::new(self.corners(index)), config.voxels as f64);
        let (x, z) = (triangle.origin[0] as f64, triangle.origin[1] as f64);
        let [least, most] = bounds(triangle.corners);
        let [first, last] = tile_range(config, [least.z + z, most.z + z], margin);
        for row in first..=last {
            let near = row as f64 * size - z;
            let ends = [triangle.clamp(near - margin), triangle.clamp(near + size + margin)];
            let [low, high] =
                triangle.slice(ends, [triangle.section(ends[0]), triangle.section(ends[1])]);
            let [low, high] = if least.z == most.z { [least.x, most.x] } else { [low.x, high.x] };
            let columns = tile_range(config, [low + x, high + x], margin);
            cover.add(config, columns.map(|column| TileCoord::new(column as i32, row as i32)))?;
        }
        Ok(())
    }

    /// The tiles that may differ with and without the piece.
    pub fn touched(&self, config: &VoxelConfig) -> Result<TileSet, BakeError> {
        let mut cover = TileSet::default();
        for index in 0..self.triangles.len() {
            if normal(self.triangles.corners(index)) != DVec3::ZERO {
                self.cover(index, config, config.influence(), &mut cover)?;
            }
        }
        for volume in self.triangles.volumes() {
            cover.add(config, volume_tiles(volume, config)?)?;
        }
        for heightmap in self.triangles.heightmaps() {
            let near = heightmap_tiles(heightmap, config)?;
            let [low, high] = heightmap.bounds().map(|corner| place(config, corner));
            let influenced = reach(config, [low.x, high.x], [low.z, high.z], config.influence());
            cover.add(config, influenced.unwrap_or(near))?;
        }
        cover.settle(config)?;
        Ok(cover)
    }

    /// The triangles that may reach into the window of `tile`.
    pub fn triangles_near(&self, tile: TileCoord) -> impl Iterator<Item = usize> {
        self.triangle_index.near(tile).map(|&index| index as usize)
    }

    #[inline]
    pub fn rasterise(&self, index: usize, raster: &mut Raster) {
        let area = self.is_walkable[index].then(|| self.triangles.area(index));
        raster.add(&self.extents[index], area, || self.corners(index));
    }

    /// Makes those triangles of the heightmaps that may reach into the window of `tile`, in world
    /// units.
    pub fn terrain_near(
        &self,
        tile: TileCoord,
        config: &VoxelConfig,
    ) -> impl Iterator<Item = [DVec3; 3]> {
        let low = DVec2::new(tile.x.into(), tile.z.into()) * config.tile_size();
        let margin = config.margin() * config.voxel;
        let window = [low - margin, low + config.tile_size() + margin];
        let near = self.heightmaps.near(tile);
        near.flat_map(move |&at| self.triangles.heightmaps()[at as usize].triangles_within(window))
    }

    pub fn rasterise_terrain(&self, tile: TileCoord, config: &VoxelConfig, raster: &mut Raster) {
        self.terrain_near(tile, config).for_each(|corners| {
            let area = is_walkable(config, normal(corners)).then_some(Area::GROUND);
            let placed = place_all(config, corners);
            raster.add(&Extent::of(placed), area, || placed);
        });
    }

    /// For each triangle, the lowest level of the solid that it belongs to, if any. They are found
    /// when first asked for, which a level with nothing overhead never does.
    pub fn solid_bases(&self, config: &VoxelConfig) -> &[Option<i32>] {
        self.solid_bases.get_or_init(|| {
            let terrain = self.triangles.heightmaps().iter().map(Heightmap::bounds);
            shells::solid_bases(&Mesh {
                vertices: &self.placed,
                indices: self.triangles.indices(),
                is_walkable: &self.is_walkable,
                terrain: terrain
                    .map(|corners| corners.map(|corner| place(config, corner)))
                    .collect(),
            })
        })
    }

    /// The height of a triangle's highest corner, in height steps.
    pub fn top(&self, index: usize) -> f64 {
        bounds(self.corners(index))[1].y
    }

    pub fn volumes(&self, tile: TileCoord) -> impl Iterator<Item = &Volume> {
        self.volumes.near(tile).map(|&index| &self.triangles.volumes()[index as usize])
    }

    /// A triangle's corners, in the units of [`place`].
    #[inline]
    pub fn corners(&self, index: usize) -> [DVec3; 3] {
        let [a, b, c] = self.triangles.indices()[index];
        [self.placed[a as usize], self.placed[b as usize], self.placed[c as usize]]
    }
}

/// The first and last tile whose inside is within `margin` of a range of voxels.
#[inline]
fn tile_range(config: &VoxelConfig, [low, high]: [f64; 2], margin: f64) -> [i64; 2] {
    let per_voxel = (config.voxels as f64).recip();
    covered((low - margin) * per_voxel, (high + margin) * per_voxel)
}

/// The tiles whose insides lie under a box in the units of [`place`].
#[inline]
fn tiles_under(config: &VoxelConfig, [low, high]: [DVec3; 2]) -> Tiles {
    let (x, z) =
        (tile_range(config, [low.x, high.x], 0.0), tile_range(config, [low.z, high.z], 0.0));
    [TileCoord::new(x[0] as i32, z[0] as i32), TileCoord::new(x[1] as i32, z[1] as i32)]
}

/// The tiles whose windows a box in the units of [`place`] reaches, unless it is out of range.
#[inline]
fn tiles_reached(config: &VoxelConfig, [low, high]: [DVec3; 2]) -> Option<Tiles> {
    let in_range = high.y <= MAX_HEIGHT && low.y >= -MAX_HEIGHT;
    reach(config, [low.x, high.x], [low.z, high.z], config.margin()).filter(|_| in_range)
}

/// The tiles within `margin` of a box of voxels, unless they are too many or too far out.
#[inline]
fn reach(config: &VoxelConfig, x: [f64; 2], z: [f64; 2], margin: f64) -> Option<Tiles> {
    let limit = f64::from(TileCoord::LIMIT - 64) * config.voxels as f64;
    let across = f64::from(MAX_TILES_ACROSS) * config.voxels as f64;
    let fits = |[low, high]: [f64; 2]| -limit < low && high < limit && high - low <= across;
    (fits(x) && fits(z)).then(|| {
        let per_voxel = (config.voxels as f64).recip();
        let tile = |voxel: f64| floor(voxel * per_voxel) as i32;
        let corner = |end: usize, by: f64| TileCoord::new(tile(x[end] + by), tile(z[end] + by));
        [corner(0, -margin), corner(1, margin)]
    })
}

fn heightmap_tiles(heightmap: &Heightmap, config: &VoxelConfig) -> Result<Tiles, BakeError> {
    let [low, high] = heightmap.bounds();
    tiles_reached(config, [low, high].map(|corner| place(config, corner)))
        .ok_or(BakeError::HeightmapRange { low: low.to_array(), high: high.to_array() })
}

fn volume_tiles(volume: &Volume, config: &VoxelConfig) -> Result<Tiles, BakeError> {
    let corners = volume.ring.iter().map(|&point| point / config.voxel);
    let first = volume.ring[0] / config.voxel;
    let (low, high) = corners.fold((first, first), |(low, high), p| (low.min(p), high.max(p)));
    let farthest = low.abs().max(high.abs()).max_element() * config.voxel;
    reach(config, [low.x, high.x], [low.y, high.y], 0.0).ok_or(BakeError::VolumeSize(farthest))
}
