//! The states of doors and off-mesh links, and whom they let through.
//!
//! A door's outline is carved into its tiles once. Its state is kept here, apart from the tiles, so
//! a change of state rebuilds nothing and holds for tiles that load later.

use navtile_core::{Area, Polygon};

use super::handle::Handle;
use super::handle_map::HandleMap;
use super::{DoorId, FilteredGraph, LoadedTile, OffMeshId, PolygonId, TileGraph};
use crate::door_state::DoorState;
use crate::filter::Filter;

/// A door or a link, with its state.
#[derive(Clone, Debug, PartialEq)]
pub struct Switched<T> {
    pub item: T,
    pub state: DoorState,
}

/// The doors or the links of a graph, by handle. A clone shares their memory.
#[derive(Clone)]
pub struct SwitchTable<K, T> {
    entries: HandleMap<K, Switched<T>>,
    /// How many of them are not open. While none is, queries look nothing up.
    barring: usize,
}

impl<K, T> Default for SwitchTable<K, T> {
    fn default() -> Self {
        Self { entries: HandleMap::default(), barring: 0 }
    }
}

impl<K: Handle, T: Clone> SwitchTable<K, T> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, id: K) -> Option<&Switched<T>> {
        self.entries.get(id)
    }

    /// Every entry, in the order in which the handles were given out.
    pub fn iter(&self) -> impl Iterator<Item = (K, &Switched<T>)> {
        self.entries.iter()
    }

    /// Gives a handle an entry, or with `None` removes it. Returns the entry that it had.
    pub fn set(&mut self, id: K, new: Option<Switched<T>>) -> Option<Switched<T>> {
        let count = |entry: &Option<Switched<T>>| {
            usize::from(entry.as_ref().is_some_and(|it| it.state.bars_anyone()))
        };
        self.barring += count(&new);
        let old = self.entries.set(id, new);
        self.barring -= count(&old);
        old
    }

    /// Changes the state of an entry, if there is one, and gives its item.
    #[inline]
    pub fn switch(&mut self, id: K, to: DoorState) -> Option<(&T, Switch)> {
        let entry = self.entries.get_mut(id)?;
        let from = std::mem::replace(&mut entry.state, to);
        self.barring += usize::from(to.bars_anyone());
        self.barring -= usize::from(from.bars_anyone());
        Some((&entry.item, Switch { from, to }))
    }

    /// Whether it is known, without a look at each, that none of them stops a filter.
    #[inline]
    pub fn admits_all(&self, filter: &Filter) -> bool {
        self.barring == 0 || filter.ignores_doors()
    }

    /// Whether one of them lets a filter through. One that is not here stops no one.
    #[inline]
    pub fn admits(&self, id: K, filter: &Filter) -> bool {
        self.admits_all(filter) || self.get(id).is_none_or(|it| filter.passes(it.state))
    }
}

/// A change of state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Switch {
    pub from: DoorState,
    pub to: DoorState,
}

impl Switch {
    /// Whether it lets a filter through that it stopped before.
    pub fn opens_for(self, filter: &Filter) -> bool {
        !filter.passes(self.from) && filter.passes(self.to)
    }

    /// Whether it stops a filter that it let through before.
    pub fn shuts_for(self, filter: &Filter) -> bool {
        filter.passes(self.from) && !filter.passes(self.to)
    }
}

impl LoadedTile {
    /// The doors over one of its polygons. A copy of a carved tile that was inserted as baked has
    /// numbers that name no door, and those are skipped.
    pub fn doors_over(&self, polygon: &Polygon) -> impl Iterator<Item = DoorId> {
        let ids = self.carved_from.as_ref().map_or(&[][..], |from| &from.doors);
        self.tile.doors_over(polygon).filter_map(|number| ids.get(number as usize).copied())
    }
}

impl TileGraph {
    /// Lets the log of changes grow long enough for every obstacle and door to change, or for this
    /// many `others`.
    #[inline]
    pub fn size_change_log(&mut self, others: usize) {
        let present = self.obstacles.len() + self.doors.len();
        self.changes.allow_for(present.max(others));
    }
}

impl FilteredGraph<'_> {
    /// Whether every door over one of a tile's polygons lets the filter through.
    #[inline(never)]
    pub(super) fn passes_doors(self, loaded: &LoadedTile, polygon: &Polygon) -> bool {
        self.doors.admits_all(self.filter)
            || loaded.doors_over(polygon).all(|id| self.doors.admits(id, self.filter))
    }

    /// Whether the filter allows a link's area, and the link's state lets it through.
    #[inline]
    pub fn allows_link(self, id: OffMeshId, area: Area) -> bool {
        self.filter.allows(area) && self.off_mesh.links.admits(id, self.filter)
    }

    /// Whether a door over one of a path's polygons, or the state of one of its links, stops the
    /// filter. The polygons must be current.
    pub fn bars(
        self,
        polygons: impl IntoIterator<Item = PolygonId>,
        links: impl IntoIterator<Item = OffMeshId>,
    ) -> bool {
        let is_barred = |id: PolygonId| {
            let polygon = self.polygon(id.index);
            polygon.stored.is_under_door && !self.passes_doors(polygon.loaded, polygon.stored)
        };
        (!self.doors.admits_all(self.filter) && polygons.into_iter().any(is_barred))
            || links.into_iter().any(|id| !self.off_mesh.links.admits(id, self.filter))
    }
}
