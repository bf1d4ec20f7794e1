//! Refuses a goal on another island without a search, by the island numbers in the world file.

use navtile_core::{Side, TileCoord};
use rustc_hash::FxHashMap;

use super::RouteError;
use super::cache::WorldCache;
use crate::graph::{Containment, PolygonIndex};
use crate::mesh::Mesh;
use crate::spatial::Location;

/// With more links and re-baked tiles than this, the test would be too long a step for one slice.
/// The searches from both ends then decide.
const MAX_JOINS: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Island {
    Numbered(u64),
    /// All the floor of a tile, for where an edit may join any of it.
    Tile(TileCoord),
}

/// Whether any of `starts` might lead to any of `goals`, which are in the tiles of `patch`.
///
/// Obstacles and filters join nothing. A link or a re-baked tile is taken to join all islands near it.
pub fn may_be_joined(
    cache: &mut WorldCache,
    patch: &Mesh,
    [starts, goals]: [&[Location]; 2],
) -> Result<bool, RouteError> {
    let [starts, goals] = [starts, goals].map(|ends| islands_at(cache, patch, ends));
    let (Some(mut stack), Some(goals)) = (starts?, goals?) else { return Ok(true) };
    let mut joins = patch.off_mesh_links().map(drop).chain(patch.rebaked_tiles().map(drop));
    if stack.iter().any(|it| goals.contains(it)) || joins.nth(MAX_JOINS).is_some() {
        return Ok(true);
    }
    let mut joined = joined_islands(cache, patch)?;
    while let Some(island) = stack.pop() {
        if goals.contains(&island) {
            return Ok(true);
        }
        stack.extend(joined.remove(&island).into_iter().flatten());
    }
    Ok(false)
}

/// The islands under some locations, unless the world has no summaries.
fn islands_at(
    cache: &mut WorldCache,
    patch: &Mesh,
    ends: &[Location],
) -> Result<Option<Vec<Island>>, RouteError> {
    let mut islands = Vec::new();
    for end in ends {
        let index @ PolygonIndex { coord, .. } = end.polygon().index;
        let (layer, baked) =
            (patch.graph.polygon(index).stored.layer, patch.graph.baked([coord; 2]));
        let mut polygons =
            baked.polygons(baked.loaded(coord)).filter(|it| it.stored.layer == layer);
        let under =
            polygons.by_ref().filter(|it| it.containment(end.point) != Containment::Outside);
        let is_rebaked = patch.rebaked(coord).is_some();
        let numbers = match cache.summary(coord)? {
            _ if is_rebaked => &[][..],
            Some((_, stored)) => &stored.islands,
            None => return Ok(None),
        };
        let number = |component: u32| numbers.get(component as usize).copied();
        islands.extend(
            under.map(|it| {
                number(it.stored.component).map_or(Island::Tile(coord), Island::Numbered)
            }),
        );
    }
    Ok(Some(islands))
}

/// What each island may be joined to by links and re-baked tiles.
fn joined_islands(
    cache: &mut WorldCache,
    patch: &Mesh,
) -> Result<FxHashMap<Island, Vec<Island>>, RouteError> {
    let near_links = patch.off_mesh_links().map(|(_, link)| {
        let ends = [link.from, link.to].into_iter().filter_map(|end| patch.graph.plan(end).ok());
        let ranges = ends.map(|end| patch.graph.tiles_within(end, patch.graph.link_margin()));
        Vec::from_iter(ranges.flat_map(TileCoord::between))
    });
    let near_rebakes = patch.rebaked_tiles().map(|tile| {
        let neighbours = Side::ALL.map(|side| tile.coord().neighbour(side));
        Vec::from_iter([tile.coord()].into_iter().chain(neighbours))
    });
    let mut joined = FxHashMap::<Island, Vec<Island>>::default();
    for group in near_links.chain(near_rebakes) {
        let hub = Island::Tile(group[0]);
        for coord in group {
            let numbers = cache.summary(coord)?.map_or(&[][..], |(_, stored)| &stored.islands);
            for island in
                numbers.iter().map(|&it| Island::Numbered(it)).chain([Island::Tile(coord)])
            {
                joined.entry(hub).or_default().push(island);
                joined.entry(island).or_default().push(hub);
            }
        }
    }
    Ok(joined)
}
