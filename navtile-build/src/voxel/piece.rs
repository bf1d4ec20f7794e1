//! One piece of a 3D level, laid out on the lattice.

use navtile_core::{DVec3, TileCoord};

use super::bins::{Bins, Tiles};
use super::columns::Span;
use super::facet::{Facet, extent, floor, is_walkable, normal, place};
use super::lattice::Lattice;
use crate::{BakeError, Baker, Triangles, Volume};

/// The most tiles that one triangle or volume may stretch across.
const MAX_TILES_ACROSS: u32 = 1 << 15;

/// The greatest magnitude of a height, in height steps.
const MAX_HEIGHT: f64 = (Span::FAR / 4) as f64;

pub(super) struct Piece {
    pub triangles: Triangles,
    /// By vertex: see [`place`].
    placed: Vec<DVec3>,
    facets: Bins,
    volumes: Bins,
    /// The tiles whose windows it may reach into, if any.
    pub bounds: Option<Tiles>,
    /// The tiles under its walkable triangles.
    pub floor: Cover,
}

/// A set of tiles, as the row, first and last column of each stretch.
#[derive(Clone, Debug, Default)]
pub(super) struct Cover {
    stretches: Vec<[i32; 3]>,
    /// How many of them are known to be sorted and apart.
    settled: usize,
}

impl Cover {
    fn add(&mut self, lattice: &Lattice, [low, high]: Tiles) -> Result<(), BakeError> {
        for z in low.z..=high.z {
            let stretch = [z, low.x, high.x];
            if !self.stretches.iter().rev().take(4).any(|&known| known == stretch) {
                self.stretches.push(stretch);
            }
        }
        if self.stretches.len() > 2 * self.settled + 1024 { self.settle(lattice) } else { Ok(()) }
    }

    /// Merges the stretches. Fails if they hold too many tiles.
    fn settle(&mut self, lattice: &Lattice) -> Result<(), BakeError> {
        self.merge();
        let count: u64 = self.stretches.iter().map(|s| u64::from(s[2].abs_diff(s[1])) + 1).sum();
        if count > Baker::MAX_TILES as u64 {
            return Err(BakeError::TooManyTiles { tile_size: lattice.tile_size() });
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
    pub fn new(triangles: Triangles, lattice: &Lattice) -> Result<Self, BakeError> {
        let placed = triangles.vertices().iter().map(|&vertex| place(lattice, vertex)).collect();
        let (facets, volumes, floor) = Default::default();
        let mut piece = Self { triangles, placed, facets, volumes, bounds: None, floor };
        let (mut floor, mut fault) = (Cover::default(), Ok(()));
        let mut bounds = None;
        let mut keep = |found: Result<Option<Tiles>, BakeError>| {
            let tiles = found.unwrap_or_else(|error| {
                fault = std::mem::replace(&mut fault, Ok(())).and(Err(error));
                None
            })?;
            let [low, high] = bounds.unwrap_or(tiles);
            let low = TileCoord::new(low.x.min(tiles[0].x), low.z.min(tiles[0].z));
            bounds = Some([low, TileCoord::new(high.x.max(tiles[1].x), high.z.max(tiles[1].z))]);
            Some(tiles)
        };
        let mut is_full = false;
        let facets = Bins::new((0..piece.triangles.len()).map_while(|index| {
            let found = (!is_full).then(|| piece.admit(index, lattice, &mut floor))?;
            is_full = found.is_err();
            Some(keep(found))
        }));
        let volumes = piece.triangles.volumes().iter();
        let volumes =
            Bins::new(volumes.map(|volume| keep(volume_tiles(volume, lattice).map(Some))));
        fault?;
        floor.settle(lattice)?;
        (piece.facets, piece.volumes, piece.bounds, piece.floor) = (facets, volumes, bounds, floor);
        Ok(piece)
    }

    /// Checks a triangle, adds it to `cover` if it is walkable, and gives the tiles that it bears on.
    #[inline]
    fn admit(
        &self,
        index: usize,
        lattice: &Lattice,
        cover: &mut Cover,
    ) -> Result<Option<Tiles>, BakeError> {
        let world = self.triangles.corners(index);
        let front = normal(world);
        if front == DVec3::ZERO {
            return Ok(None);
        }
        let corners = self.corners(index);
        let (low, high) = (corners[0].min(corners[1]), corners[0].max(corners[1]));
        let (low, high) = (low.min(corners[2]), high.max(corners[2]));
        let tiles = reach(lattice, [low.x, high.x], [low.z, high.z], lattice.margin());
        let Some(tiles) = tiles.filter(|_| high.y.max(-low.y) <= MAX_HEIGHT) else {
            let size = |corner: &DVec3| corner.abs().max_element();
            let far = world.iter().max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(&world[0]);
            return Err(BakeError::Stray { triangle: index, position: far.to_array() });
        };
        if is_walkable(lattice, front) {
            if tiles[0] == tiles[1] {
                cover.add(lattice, tiles)?;
            } else {
                self.cover(index, lattice, 0.0, cover)?;
            }
        }
        Ok(Some(tiles))
    }

    /// Adds the tiles that are within `margin` voxels of a triangle.
    fn cover(
        &self,
        index: usize,
        lattice: &Lattice,
        margin: f64,
        cover: &mut Cover,
    ) -> Result<(), BakeError> {
        let facet = Facet::new(self.corners(index), DVec3::ZERO, None);
        let ([x, z], size) = (facet.origin.map(|at| at as f64), lattice.voxels as f64);
        let rows = [facet.corners[0].z + z, facet.corners[2].z + z];
        let ([first, last], slicer) = (tile_range(lattice, rows, margin), facet.slicer());
        for row in first..=last {
            let near = row as f64 * size - z;
            let slice = slicer.slice(near - margin, near + size + margin);
            let columns = tile_range(lattice, extent(slice.map(|point| point.x + x)), margin);
            cover.add(lattice, columns.map(|column| TileCoord::new(column as i32, row as i32)))?;
        }
        Ok(())
    }

    /// The tiles that may differ with and without the piece.
    pub fn touched(&self, lattice: &Lattice) -> Result<Cover, BakeError> {
        let mut cover = Cover::default();
        for index in 0..self.triangles.len() {
            if normal(self.triangles.corners(index)) != DVec3::ZERO {
                self.cover(index, lattice, lattice.margin(), &mut cover)?;
            }
        }
        for volume in self.triangles.volumes() {
            cover.add(lattice, volume_tiles(volume, lattice)?)?;
        }
        cover.settle(lattice)?;
        Ok(cover)
    }

    /// Gives the facets that may reach into the window of `tile`, which starts at `origin`.
    #[inline]
    pub fn facets(
        &self,
        tile: TileCoord,
        origin: [i64; 2],
        lattice: &Lattice,
        mut each: impl FnMut(&Facet),
    ) {
        let meets = |values: [f64; 3], start: i64| {
            let [low, high] = extent(values);
            high >= start as f64 && low <= (start + lattice.width() as i64) as f64
        };
        self.facets.near(tile).for_each(|index| {
            let (index, corners) = (index as usize, self.corners(index as usize));
            if meets(corners.map(|c| c.x), origin[0]) && meets(corners.map(|c| c.z), origin[1]) {
                let front = normal(self.triangles.corners(index));
                let area = is_walkable(lattice, front).then(|| self.triangles.area(index));
                each(&Facet::new(corners, front, area));
            }
        });
    }

    pub fn volumes(&self, tile: TileCoord) -> impl Iterator<Item = &Volume> {
        self.volumes.near(tile).map(|index| &self.triangles.volumes()[index as usize])
    }

    #[inline]
    fn corners(&self, index: usize) -> [DVec3; 3] {
        self.triangles.indices()[index].map(|vertex| self.placed[vertex as usize])
    }
}

/// The first and last tile whose inside is within `margin` of a range of voxels.
#[inline]
fn tile_range(lattice: &Lattice, [low, high]: [f64; 2], margin: f64) -> [i64; 2] {
    let size = lattice.voxels as f64;
    super::facet::covered((low - margin) / size, (high + margin) / size)
}

/// The tiles within `margin` of a box of voxels, unless they are too many or too far out.
#[inline]
fn reach(lattice: &Lattice, x: [f64; 2], z: [f64; 2], margin: f64) -> Option<Tiles> {
    let limit = f64::from(TileCoord::LIMIT - 64) * lattice.voxels as f64;
    let across = f64::from(MAX_TILES_ACROSS) * lattice.voxels as f64;
    let fits = |[low, high]: [f64; 2]| -limit < low && high < limit && high - low <= across;
    (fits(x) && fits(z)).then(|| {
        let tile = |voxel: f64| floor(voxel / lattice.voxels as f64) as i32;
        [(0, -margin), (1, margin)]
            .map(|(end, by)| TileCoord::new(tile(x[end] + by), tile(z[end] + by)))
    })
}

fn volume_tiles(volume: &Volume, lattice: &Lattice) -> Result<Tiles, BakeError> {
    let corners = volume.ring.iter().map(|&point| point / lattice.voxel);
    let first = volume.ring[0] / lattice.voxel;
    let (low, high) = corners.fold((first, first), |(low, high), p| (low.min(p), high.max(p)));
    let farthest = low.abs().max(high.abs()).max_element() * lattice.voxel;
    reach(lattice, [low.x, high.x], [low.y, high.y], 0.0).ok_or(BakeError::VolumeSize(farthest))
}
