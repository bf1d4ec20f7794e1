//! Detour's navmesh and its queries.

mod costs;
mod crowd;
mod local;

use std::collections::HashSet;
use std::ptr::null_mut;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use navtile::{DVec3, Filter};
use recastnavigation_sys::*;

use super::areas;
use super::ffi::{Owned, had_room, succeeded};
use super::recast::Recast;
use super::tile_data::{CompressedTile, Coord, TileData};
use crate::level::AGENT;
pub use crowd::{DetourCrowd, Quality};

/// Pools of search nodes, up to the largest that Detour takes. A search that fills its pool is an
/// error.
const POOLS: [i32; 10] = [128, 256, 512, 1024, 2048, 4096, 8192, 16_384, 32_768, MAX_NODES];
const MAX_NODES: i32 = 65_535;

/// Of the 32 bits of a reference, those that name the tile and the polygon.
const REFERENCE_BITS: u32 = 22;

/// A point on a polygon.
#[derive(Clone, Copy)]
pub struct Location {
    polygon: dtPolyRef,
    pub position: [f32; 3],
}

/// A navmesh with a query of its own.
pub struct Detour {
    // Fields drop in this order, and each points into the next.
    query: Owned<dtNavMeshQuery>,
    pub(super) mesh: Owned<dtNavMesh>,
    tiles: Vec<TileData>,
    filter: dtQueryFilter,
    corridor: Vec<dtPolyRef>,
    corners: Vec<[f32; 3]>,
}

impl Detour {
    /// An empty navmesh with room for `tile_count` tiles.
    pub fn empty(recast: &Recast, tile_count: usize) -> Result<Self> {
        let tile_bits = tile_count.next_power_of_two().ilog2();
        ensure!(tile_bits < REFERENCE_BITS, "Detour cannot hold {tile_count} tiles");
        let parameters = dtNavMeshParams {
            orig: recast.origin(),
            tileWidth: recast.tile_size(),
            tileHeight: recast.tile_size(),
            maxTiles: 1 << tile_bits,
            maxPolys: 1 << (REFERENCE_BITS - tile_bits),
        };
        // SAFETY: the mesh is new and paired with its destructor.
        let mesh = unsafe {
            let mut mesh = Owned::new(dtAllocNavMesh(), dtFreeNavMesh);
            succeeded(mesh.init(&parameters), "navmesh")?;
            mesh
        };
        let (query, room) = (Self::query(&mesh, MAX_NODES)?, MAX_NODES as usize);
        let (corridor, corners) = (vec![0; room], vec![[0.0; 3]; room]);
        let filter = areas::filter(&Filter::new());
        Ok(Self { query, mesh, tiles: Vec::new(), filter, corridor, corners })
    }

    /// Gives later queries the costs and exclusions of one of navtile's filters.
    pub fn set_filter(&mut self, filter: &Filter) {
        self.filter = areas::filter(filter);
    }

    fn query(mesh: &Owned<dtNavMesh>, nodes: i32) -> Result<Owned<dtNavMeshQuery>> {
        // SAFETY: the query is new and paired with its destructor. It keeps the mesh's address,
        // and is dropped first.
        unsafe {
            let mut query = Owned::new(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
            succeeded(query.init(mesh.as_ptr(), nodes), "query")?;
            Ok(query)
        }
    }

    /// Takes the fastest pool that the paths between `pairs` never fill, and gives its size.
    pub fn fit_pool(&mut self, pairs: &[[[f32; 3]; 2]]) -> Result<i32> {
        self.fit_pool_to(|this| pairs.iter().all(|&[from, to]| this.path(from, to).is_ok()))
    }

    /// Takes the fastest pool with which `work` succeeds, and gives its size. A large pool has a
    /// large table to clear, and a small one has more collisions in it.
    pub fn fit_pool_to(&mut self, work: impl Fn(&mut Self) -> bool) -> Result<i32> {
        let mut times = Vec::new();
        for nodes in POOLS.repeat(2) {
            self.query = Self::query(&self.mesh, nodes)?;
            let start = Instant::now();
            if work(self) {
                times.push((start.elapsed(), nodes));
            }
        }
        let (_, nodes) = times.into_iter().min().context("Detour fails with every pool")?;
        self.query = Self::query(&self.mesh, nodes)?;
        Ok(nodes)
    }

    /// Bakes and loads the whole level.
    pub fn bake(recast: &Recast) -> Result<Self> {
        Self::load(recast, recast.bake_tiles()?)
    }

    /// Loads the tiles that `recast` baked.
    pub fn load(recast: &Recast, tiles: Vec<TileData>) -> Result<Self> {
        let mut detour = Self::empty(recast, tiles.len())?;
        detour.tiles = tiles;
        (0..detour.tiles.len()).try_for_each(|tile| detour.add_tile(tile))?;
        Ok(detour)
    }

    /// Decompresses tiles and links them.
    pub fn add_compressed(&mut self, tiles: &[CompressedTile]) -> Result<()> {
        tiles.iter().try_for_each(|tile| {
            self.tiles.push(tile.decompress()?);
            self.add_tile(self.tiles.len() - 1)
        })
    }

    /// The coordinates of the baked tiles. The methods below take an index into them.
    pub fn coords(&self) -> Vec<Coord> {
        self.tiles.iter().map(|tile| tile.coord).collect()
    }

    /// Links a baked tile into the navmesh.
    pub fn add_tile(&mut self, tile: usize) -> Result<()> {
        let TileData { bytes, len, reference, .. } = &mut self.tiles[tile];
        // SAFETY: the bytes are a whole tile and outlive the mesh, which is told not to free them.
        // It refuses a tile that it already has.
        let status = unsafe { self.mesh.addTile(bytes.as_ptr().cast(), *len, 0, 0, reference) };
        succeeded(status, "addTile").map(drop)
    }

    /// Unlinks a tile, and keeps its bytes.
    pub fn remove_tile(&mut self, tile: usize) -> Result<()> {
        let reference = std::mem::take(&mut self.tiles[tile].reference);
        // SAFETY: Detour checks the reference, and the outputs are optional.
        let status = unsafe { self.mesh.removeTile(reference, null_mut(), null_mut()) };
        succeeded(status, "removeTile").map(drop)
    }

    fn loaded_tiles(&self) -> impl Iterator<Item = (&dtMeshTile, &dtMeshHeader)> {
        // SAFETY: the mesh has `m_maxTiles` slots, and a slot in use has a header.
        (0..self.mesh.m_maxTiles as usize).filter_map(|slot| unsafe {
            let tile = &*self.mesh.m_tiles.add(slot);
            Some((tile, tile.header.as_ref()?))
        })
    }

    /// The number of loaded polygons.
    pub fn polygon_count(&self) -> usize {
        self.loaded_tiles().map(|(_, header)| header.polyCount as usize).sum()
    }

    /// The size of the loaded tiles, without the navmesh's tables or the query's nodes.
    pub fn tile_bytes(&self) -> usize {
        self.loaded_tiles().map(|(tile, _)| tile.dataSize as usize).sum()
    }

    /// The corners of the polygons of each set that links join.
    pub fn islands(&self) -> Vec<Vec<Vec<DVec3>>> {
        let mut seen = HashSet::new();
        let mut islands = Vec::new();
        for (tile, header) in self.loaded_tiles() {
            // SAFETY: the tile is one of the mesh's.
            let first = unsafe { self.mesh.getPolyRefBase(tile) };
            for seed in (0..header.polyCount as dtPolyRef).map(|index| first | index) {
                let mut pending = Vec::from_iter(seen.insert(seed).then_some(seed));
                let mut island = Vec::new();
                while let Some(polygon) = pending.pop() {
                    let each = |next| pending.extend(seen.insert(next).then_some(next));
                    // SAFETY: a seed is a polygon of a loaded tile, and so is a link's far end.
                    island.push(unsafe { self.visit(polygon, each) });
                }
                islands.extend((!island.is_empty()).then_some(island));
            }
        }
        islands
    }

    /// Gives a polygon's corners, and calls `each` with its neighbours.
    ///
    /// # Safety
    /// `reference` names a loaded polygon.
    unsafe fn visit(&self, reference: dtPolyRef, mut each: impl FnMut(dtPolyRef)) -> Vec<DVec3> {
        let (mut tile, mut polygon) = (std::ptr::null(), std::ptr::null());
        // SAFETY: the reference is valid, and a polygon's indices stay within its tile's arrays.
        unsafe {
            self.mesh.getTileAndPolyByRefUnsafe(reference, &mut tile, &mut polygon);
            let (tile, polygon) = (&*tile, &*polygon);
            let mut next = polygon.firstLink;
            while next != DT_NULL_LINK {
                let link = &*tile.links.add(next as usize);
                each(link.ref_);
                next = link.next;
            }
            let corner = |&at: &u16| *tile.verts.cast::<[f32; 3]>().add(at.into());
            let corners = polygon.verts[..polygon.vertCount.into()].iter().map(corner);
            corners.map(|corner| corner.map(f64::from).into()).collect()
        }
    }

    /// The number of links that cross a tile's border, each way counted.
    pub fn link_count(&self) -> usize {
        const INSIDE_TILE: u8 = 0xff;
        let mut count = 0;
        for (tile, header) in self.loaded_tiles() {
            for polygon in 0..header.polyCount as usize {
                // SAFETY: the tile has `polyCount` polygons, whose chains stay within its links.
                unsafe {
                    let mut next = (*tile.polys.add(polygon)).firstLink;
                    while next != DT_NULL_LINK {
                        let link = &*tile.links.add(next as usize);
                        count += usize::from(link.side != INSIDE_TILE);
                        next = link.next;
                    }
                }
            }
        }
        count
    }

    /// The nearest point of the polygons that come within `range` metres in plan.
    pub fn nearest(&self, at: [f32; 3], range: f32) -> Result<Option<Location>> {
        let extents = [range, AGENT.height as f32, range];
        let mut found = Location { polygon: 0, position: at };
        let (polygon, position) = (&mut found.polygon, found.position.as_mut_ptr());
        // SAFETY: each vector has three floats.
        let status = unsafe {
            self.query.findNearestPoly(
                at.as_ptr(),
                extents.as_ptr(),
                &self.filter,
                polygon,
                position,
            )
        };
        succeeded(status, "findNearestPoly")?;
        Ok((found.polygon != 0).then_some(found))
    }

    /// Snaps a path's end to the mesh, from as far as navtile does.
    pub fn locate(&self, at: [f32; 3]) -> Result<Location> {
        self.nearest(at, AGENT.radius as f32)?
            .with_context(|| format!("Detour has no floor at {at:?}"))
    }

    /// The polygons from one location to another. `None` if the goal is unreachable.
    pub fn corridor(&mut self, from: Location, to: Location) -> Result<Option<&[dtPolyRef]>> {
        let mut len = 0;
        // SAFETY: Detour checks the references, and is told the buffer's length.
        let status = unsafe {
            self.query.findPath(
                from.polygon,
                to.polygon,
                from.position.as_ptr(),
                to.position.as_ptr(),
                &self.filter,
                self.corridor.as_mut_ptr(),
                &mut len,
                self.corridor.len() as i32,
            )
        };
        let status = had_room(status, "findPath")?;
        Ok((status & DT_PARTIAL_RESULT == 0).then(|| &self.corridor[..len as usize]))
    }

    /// The share of the way to `to` that is clear, and the last polygon. Like navtile, it lists the
    /// polygons crossed and finds the wall's normal.
    pub fn raycast(&mut self, from: Location, to: [f32; 3]) -> Result<(f32, dtPolyRef)> {
        let (mut share, mut normal, mut len) = (0.0, [0.0; 3], 0);
        // SAFETY: Detour checks the reference, and is told the buffer's length.
        let status = unsafe {
            self.query.raycast(
                from.polygon,
                from.position.as_ptr(),
                to.as_ptr(),
                &self.filter,
                &mut share,
                normal.as_mut_ptr(),
                self.corridor.as_mut_ptr(),
                &mut len,
                self.corridor.len() as i32,
            )
        };
        succeeded(status, "raycast")?;
        Ok((share.min(1.0), *self.corridor[..len as usize].last().unwrap_or(&from.polygon)))
    }

    /// Where a ray ends, at the height of the floor.
    pub fn ray_end(&mut self, from: Location, to: [f32; 3]) -> Result<[f32; 3]> {
        let (share, polygon) = self.raycast(from, to)?;
        let at = [0, 1, 2].map(|k| from.position[k] + share * (to[k] - from.position[k]));
        let mut end = at;
        // SAFETY: Detour checks the reference, and each vector has three floats.
        let status = unsafe {
            self.query.closestPointOnPoly(polygon, at.as_ptr(), end.as_mut_ptr(), null_mut())
        };
        succeeded(status, "closestPointOnPoly").map(|_| end)
    }

    /// The corners of the way between two positions, ends included. `None` if there is no way.
    pub fn path(&mut self, from: [f32; 3], to: [f32; 3]) -> Result<Option<&[[f32; 3]]>> {
        self.straight_path(from, to, 0, &mut [])
    }

    /// The same with Detour's `options`. Unless `entered` is empty, it gets the polygon that the
    /// path enters at each corner.
    fn straight_path(
        &mut self,
        from: [f32; 3],
        to: [f32; 3],
        options: i32,
        entered: &mut [dtPolyRef],
    ) -> Result<Option<&[[f32; 3]]>> {
        assert!(entered.is_empty() || entered.len() >= self.corners.len());
        let (from, to) = (self.locate(from)?, self.locate(to)?);
        let Some(polygons) = self.corridor(from, to)?.map(<[_]>::len) else { return Ok(None) };
        let mut len = 0;
        // SAFETY: Detour is told both buffers' lengths, and the null outputs are optional.
        let status = unsafe {
            self.query.findStraightPath(
                from.position.as_ptr(),
                to.position.as_ptr(),
                self.corridor.as_ptr(),
                polygons as i32,
                self.corners.as_mut_ptr().cast(),
                null_mut(),
                if entered.is_empty() { null_mut() } else { entered.as_mut_ptr() },
                &mut len,
                self.corners.len() as i32,
                options,
            )
        };
        succeeded(status, "findStraightPath")?;
        Ok(Some(&self.corners[..len as usize]))
    }
}
