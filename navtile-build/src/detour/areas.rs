//! Gives each combination of Detour's area and flags an area.

use std::collections::BTreeMap;

use navtile_core::Area;

use super::ImportError;
use super::limits::{MAX_AREAS, at_most};
use super::tile::{DetourTile, Kind};

/// The area that stands for one combination of Detour's area and flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DetourArea {
    /// The area in the imported world.
    pub id: Area,
    /// Detour's area, from 0 to 63.
    pub detour_area: u8,
    /// Detour's flags.
    pub flags: u16,
    /// How many of Detour's polygons have this combination, counting off-mesh connections.
    pub polygons: usize,
}

impl DetourArea {
    /// Whether a `dtQueryFilter` with these flags lets a path into the area.
    pub fn passes(&self, include_flags: u16, exclude_flags: u16) -> bool {
        self.flags & include_flags != 0 && self.flags & exclude_flags == 0
    }
}

/// The combinations that a navmesh has, sorted by Detour's area and then by flags.
pub(super) struct Areas(pub Vec<DetourArea>);

impl Areas {
    pub fn new(tiles: &[DetourTile]) -> Result<Self, ImportError> {
        let mut counts = BTreeMap::new();
        for tile in tiles {
            let floor = tile.polygons.iter().map(|polygon| polygon.kind);
            for kind in floor.chain(tile.connections.iter().map(|connection| connection.kind)) {
                *counts.entry(kind).or_insert(0) += 1;
            }
            at_most(MAX_AREAS, counts.len() as u64, "combinations of area and flags")?;
        }
        let areas = counts.into_iter().zip(0..).map(|((kind, polygons), id)| DetourArea {
            id: Area(id),
            detour_area: kind.area,
            flags: kind.flags,
            polygons,
        });
        Ok(Self(areas.collect()))
    }

    pub fn id(&self, kind: Kind) -> Area {
        let is_before = |it: &DetourArea| Kind { area: it.detour_area, flags: it.flags } < kind;
        self.0[self.0.partition_point(is_before)].id
    }
}
