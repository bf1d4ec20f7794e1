//! Which polygons are connected, so that "unreachable" needs no search.
//!
//! Edits only note their tiles. The next query compares those tiles' bonds with the graph's, so an
//! edit that keeps them, or two that cancel, relabel nothing.

mod graph;
mod table;

use navtile_core::{Side, TileCoord};

use crate::graph::{Absence, PolygonView, TileGraph};
use graph::{Bond, Entry, Graph, Label, Node, Walk};
pub use table::IslandId;

/// Past this many noted tiles the edit settles them, so that no query inherits a long job.
const MAX_UNSETTLED: usize = 64;

#[derive(Default)]
pub struct Islands {
    graph: Graph,
    unsettled: Vec<TileCoord>,
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    walk: Walk,
    bonds: Vec<Bond>,
    made: Vec<[Node; 2]>,
    broken: Vec<[Node; 2]>,
    open: Vec<bool>,
    /// Tiles whose neighbours may have begun or ceased to face an unloaded tile.
    came_or_went: Vec<TileCoord>,
    spare: Vec<Entry>,
}

impl Clone for Islands {
    fn clone(&self) -> Self {
        Self { graph: self.graph.clone(), unsettled: self.unsettled.clone(), ..Self::default() }
    }
}

impl Islands {
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.unsettled.is_empty()
    }

    pub fn count(&self) -> usize {
        self.graph.census.count()
    }

    #[inline]
    pub fn of(&self, face: &PolygonView) -> IslandId {
        self.graph.label(Node { coord: face.place.coord, component: face.polygon.component }).island
    }

    /// Whether the island has a portal towards a tile that is not loaded.
    pub fn is_open(&self, island: IslandId) -> bool {
        self.graph.census.get(island).open > 0
    }

    /// Notes that a tile has been inserted, rebuilt or removed.
    #[inline]
    pub fn note(&mut self, coord: TileCoord, linked: &TileGraph) {
        if self.unsettled.last() != Some(&coord) {
            self.unsettled.push(coord);
        }
        if self.unsettled.len() >= MAX_UNSETTLED {
            self.settle(linked);
        }
    }

    pub fn settle(&mut self, linked: &TileGraph) {
        let mut unsettled = std::mem::take(&mut self.unsettled);
        unsettled.sort_unstable();
        unsettled.dedup();
        unsettled.iter().for_each(|&coord| self.compare(coord, linked));
        // Bonding first keeps an island whole where one way replaces another.
        let Scratch { made, broken, walk, .. } = &mut self.scratch;
        for changes in [&mut *made, &mut *broken] {
            changes.sort_unstable();
            changes.dedup();
        }
        made.drain(..).for_each(|ends| self.graph.bond(ends, walk));
        broken.drain(..).for_each(|ends| self.graph.unbond(ends, walk));
        for coord in unsettled.drain(..) {
            self.drop_spare_nodes(coord, linked);
            self.mark_open(coord, linked);
        }
        while let Some(coord) = self.scratch.came_or_went.pop() {
            Side::ALL.into_iter().for_each(|side| self.mark_open(coord.neighbour(side), linked));
        }
        self.unsettled = unsettled;
    }

    /// Gives the tile enough nodes, and lists the bonds that it has gained and lost.
    fn compare(&mut self, coord: TileCoord, linked: &TileGraph) {
        let Self { graph, scratch, .. } = self;
        let (slot, known) = (linked.tiles.get(coord), graph.entries.get(coord));
        if slot.is_none() || known.is_none() {
            scratch.came_or_went.push(coord);
        }
        let had = known.map(|entry| entry.labels.len() as u32);
        if had.is_none() {
            graph.entries.insert(coord, scratch.spare.pop().unwrap_or_default());
        }
        for _ in had.unwrap_or(0)..slot.map_or(0, |slot| slot.tile.components()) {
            let island = graph.census.found();
            graph.entry_mut(coord).labels.push(Label { island, open: false });
        }
        find_bonds(coord, linked, &mut scratch.bonds);
        let (now, before) = (&scratch.bonds[..], graph.entries.get(coord));
        let before = before.map_or(&[][..], |entry| &entry.bonds);
        if now != before {
            let changes = [(now, before, &mut scratch.made), (before, now, &mut scratch.broken)];
            for (bonds, others, only_here) in changes {
                for bond in bonds.iter().filter(|bond| others.binary_search(bond).is_err()) {
                    let from = Node { coord, component: bond.component };
                    only_here.push([from.min(bond.to), from.max(bond.to)]);
                }
            }
        }
    }

    /// Nodes that the tile no longer has are islands of their own by now.
    fn drop_spare_nodes(&mut self, coord: TileCoord, linked: &TileGraph) {
        let Graph { entries, census } = &mut self.graph;
        let count = linked.tiles.get(coord).map(|slot| slot.tile.components() as usize);
        if entries.get(coord).map(|entry| entry.labels.len()) == count {
            return;
        }
        if let Some(entry) = entries.get_mut(coord) {
            let spare = entry.labels.drain(count.unwrap_or(0)..);
            spare.for_each(|label| _ = census.dissolve(label.island));
        }
        if count.is_none() {
            self.scratch.spare.truncate(MAX_UNSETTLED);
            self.scratch.spare.extend(entries.remove(coord));
        }
    }

    fn mark_open(&mut self, coord: TileCoord, linked: &TileGraph) {
        find_open(coord, linked, &mut self.scratch.open);
        for (&open, component) in self.scratch.open.iter().zip(0..) {
            let label = self.graph.label(Node { coord, component });
            if label.open != open {
                self.graph.entry_mut(coord).labels[component as usize].open = open;
                let tally = self.graph.census.get_mut(label.island);
                tally.open = if open { tally.open + 1 } else { tally.open - 1 };
            }
        }
    }

    /// Holds one settled tile's nodes against its links.
    pub fn are_right_at(&self, coord: TileCoord, linked: &TileGraph) -> bool {
        let (mut bonds, mut open) = (Vec::new(), Vec::new());
        find_bonds(coord, linked, &mut bonds);
        find_open(coord, linked, &mut open);
        self.graph.entries.get(coord).is_some_and(|entry| {
            let island = |bond: &Bond| entry.labels[bond.component as usize].island;
            entry.labels.iter().map(|label| label.open).eq(open)
                && entry.bonds[..] == bonds
                && bonds.iter().all(|bond| island(bond) == self.graph.label(bond.to).island)
        })
    }
}

fn find_bonds(coord: TileCoord, linked: &TileGraph, bonds: &mut Vec<Bond>) {
    bonds.clear();
    let Some(slot) = linked.tiles.get(coord) else { return };
    for (side, links) in Side::ALL.into_iter().zip(&slot.links) {
        let coord = coord.neighbour(side);
        let (false, Some(other)) = (links.is_empty(), linked.tiles.get(coord)) else { continue };
        for link in links {
            let polygon = slot.tile.portals(side)[link.portal as usize].polygon;
            let component = other.tile.polygons()[link.polygon as usize].component;
            let to = Node { coord, component };
            let bond = Bond { component: slot.tile.polygons()[polygon as usize].component, to };
            if bonds.last() != Some(&bond) {
                bonds.push(bond);
            }
        }
    }
    for attachment in linked.off_mesh.attachments(coord) {
        let Ok((other, _)) = attachment.other else { continue };
        let component = slot.tile.polygons()[attachment.polygon as usize].component;
        let to = Node { coord: other.coord, component: linked.face(other).polygon.component };
        bonds.extend((to != Node { coord, component }).then_some(Bond { component, to }));
    }
    bonds.sort_unstable();
    bonds.dedup();
}

/// For each of the tile's components, whether a portal or an off-mesh link leads to a tile that is
/// not loaded.
fn find_open(coord: TileCoord, linked: &TileGraph, open: &mut Vec<bool>) {
    open.clear();
    let Some(slot) = linked.tiles.get(coord) else { return };
    open.resize(slot.tile.components() as usize, false);
    for attachment in linked.off_mesh.attachments(coord) {
        let component = slot.tile.polygons()[attachment.polygon as usize].component;
        open[component as usize] |= attachment.other == Err(Absence::Unloaded);
    }
    for side in Side::ALL {
        let portals = slot.tile.portals(side);
        let unlinked = !portals.is_empty() && slot.links[side as usize].is_empty();
        if unlinked && linked.lacks(coord.neighbour(side)) {
            for portal in portals {
                open[slot.tile.polygons()[portal.polygon as usize].component as usize] = true;
            }
        }
    }
}
