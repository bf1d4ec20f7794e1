//! Which polygons are connected, so that "unreachable" needs no search.
//!
//! An edit only marks its tile as dirty. The next query compares the connections of the dirty tiles
//! with those on record, so an edit that keeps them, or two edits that cancel, relabel nothing.

mod graph;
mod table;

use navtile_core::{Side, TileCoord};

use crate::graph::{PolygonView, SnapFailure, TileGraph};
use graph::{Component, ComponentGraph, Connection, Label, TileComponents, Traversal};
pub use table::IslandId;

/// At this many dirty tiles the edit itself updates the islands, so that no query inherits a long job.
const MAX_DIRTY: usize = 64;

#[derive(Default)]
pub struct Islands {
    components: ComponentGraph,
    dirty: Vec<TileCoord>,
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    traversal: Traversal,
    connections: Vec<Connection>,
    made: Vec<[Component; 2]>,
    broken: Vec<[Component; 2]>,
    open: Vec<bool>,
    /// Tiles whose neighbours may have begun or ceased to face an unloaded tile.
    came_or_went: Vec<TileCoord>,
    spare: Vec<TileComponents>,
}

impl Clone for Islands {
    fn clone(&self) -> Self {
        Self { components: self.components.clone(), dirty: self.dirty.clone(), ..Self::default() }
    }
}

impl Islands {
    #[inline]
    pub fn is_up_to_date(&self) -> bool {
        self.dirty.is_empty()
    }

    pub fn count(&self) -> usize {
        self.components.table.count()
    }

    #[inline]
    pub fn of(&self, polygon: &PolygonView) -> IslandId {
        self.components
            .label(Component { coord: polygon.index.coord, component: polygon.stored.component })
            .island
    }

    /// Whether the island has a portal towards a tile that is not loaded.
    pub fn is_open(&self, island: IslandId) -> bool {
        self.components.table.get(island).open > 0
    }

    /// Notes that a tile has been inserted, rebuilt or removed.
    #[inline]
    pub fn note(&mut self, coord: TileCoord, graph: &TileGraph) {
        if self.dirty.last() != Some(&coord) {
            self.dirty.push(coord);
        }
        if self.dirty.len() >= MAX_DIRTY {
            self.update(graph);
        }
    }

    pub fn update(&mut self, graph: &TileGraph) {
        let mut dirty = std::mem::take(&mut self.dirty);
        dirty.sort_unstable();
        dirty.dedup();
        dirty.iter().for_each(|&coord| self.compare(coord, graph));
        // Connecting first keeps an island whole where one passage replaces another.
        let Scratch { made, broken, traversal, .. } = &mut self.scratch;
        for changes in [&mut *made, &mut *broken] {
            changes.sort_unstable();
            changes.dedup();
        }
        made.drain(..).for_each(|ends| self.components.connect(ends, traversal));
        broken.drain(..).for_each(|ends| self.components.disconnect(ends, traversal));
        for coord in dirty.drain(..) {
            self.drop_spare_components(coord, graph);
            self.mark_open(coord, graph);
        }
        while let Some(coord) = self.scratch.came_or_went.pop() {
            Side::ALL.into_iter().for_each(|side| self.mark_open(coord.neighbour(side), graph));
        }
        self.dirty = dirty;
    }

    /// Labels the tile's new components, and lists the connections that it has gained and lost.
    fn compare(&mut self, coord: TileCoord, graph: &TileGraph) {
        let Self { components, scratch, .. } = self;
        let (loaded, known) = (graph.tiles.get(coord), components.entries.get(coord));
        if loaded.is_none() || known.is_none() {
            scratch.came_or_went.push(coord);
        }
        if loaded.is_none() {
            components.prefetch_round(coord);
        }
        let had = known.map(|entry| entry.labels.len() as u32);
        if had.is_none() {
            components.entries.insert(coord, scratch.spare.pop().unwrap_or_default());
        }
        for _ in had.unwrap_or(0)..loaded.map_or(0, |loaded| loaded.tile.components()) {
            let island = components.table.create();
            components.entry_mut(coord).labels.push(Label { island, open: false });
        }
        find_connections(coord, graph, &mut scratch.connections);
        let (now, before) = (&scratch.connections[..], components.entries.get(coord));
        let before = before.map_or(&[][..], |entry| &entry.connections);
        if now == before {
            return;
        }
        let changes = [(now, before, &mut scratch.made), (before, now, &mut scratch.broken)];
        for (connections, others, only_here) in changes {
            for connection in connections.iter().filter(|it| others.binary_search(it).is_err()) {
                let from = Component { coord, component: connection.component };
                only_here.push([from.min(connection.to), from.max(connection.to)]);
            }
        }
    }

    /// Removes the components that the tile no longer has. They are islands of their own by now.
    fn drop_spare_components(&mut self, coord: TileCoord, graph: &TileGraph) {
        let ComponentGraph { entries, table } = &mut self.components;
        let count = graph.tiles.get(coord).map(|loaded| loaded.tile.components() as usize);
        if entries.get(coord).map(|entry| entry.labels.len()) == count {
            return;
        }
        if let Some(entry) = entries.get_mut(coord) {
            let spare = entry.labels.drain(count.unwrap_or(0)..);
            spare.for_each(|label| _ = table.remove(label.island));
        }
        if count.is_none() {
            self.scratch.spare.truncate(MAX_DIRTY);
            self.scratch.spare.extend(entries.remove(coord));
        }
    }

    fn mark_open(&mut self, coord: TileCoord, graph: &TileGraph) {
        find_open(coord, graph, &mut self.scratch.open);
        for (&open, component) in self.scratch.open.iter().zip(0..) {
            let label = self.components.label(Component { coord, component });
            if label.open != open {
                self.components.entry_mut(coord).labels[component as usize].open = open;
                let size = self.components.table.get_mut(label.island);
                size.open = if open { size.open + 1 } else { size.open - 1 };
            }
        }
    }

    /// Whether one tile's labels agree with its links. The islands must be up to date.
    pub fn are_right_at(&self, coord: TileCoord, graph: &TileGraph) -> bool {
        let (mut connections, mut open) = (Vec::new(), Vec::new());
        find_connections(coord, graph, &mut connections);
        find_open(coord, graph, &mut open);
        self.components.entries.get(coord).is_some_and(|entry| {
            let island = |it: &Connection| entry.labels[it.component as usize].island;
            entry.labels.iter().map(|label| label.open).eq(open)
                && entry.connections[..] == connections
                && connections.iter().all(|it| island(it) == self.components.label(it.to).island)
        })
    }
}

fn find_connections(coord: TileCoord, graph: &TileGraph, connections: &mut Vec<Connection>) {
    connections.clear();
    let Some(loaded) = graph.tiles.get(coord) else { return };
    for (side, links) in Side::ALL.into_iter().zip(&loaded.links) {
        let coord = coord.neighbour(side);
        let (false, Some(other)) = (links.is_empty(), graph.tiles.get(coord)) else { continue };
        for link in links {
            let polygon = loaded.tile.portals(side)[link.portal as usize].polygon;
            let component = other.tile.component_of(link.polygon);
            let to = Component { coord, component };
            let connection = Connection { component: loaded.tile.component_of(polygon), to };
            if connections.last() != Some(&connection) {
                connections.push(connection);
            }
        }
    }
    for attachment in graph.off_mesh.attachments(coord) {
        let Ok((other, _)) = attachment.other else { continue };
        let component = loaded.tile.component_of(attachment.polygon);
        let to = Component { coord: other.coord, component: graph.polygon(other).stored.component };
        connections
            .extend((to != Component { coord, component }).then_some(Connection { component, to }));
    }
    connections.sort_unstable();
    connections.dedup();
}

/// For each of the tile's components, whether a portal or an off-mesh link leads to a tile that is
/// not loaded.
fn find_open(coord: TileCoord, graph: &TileGraph, open: &mut Vec<bool>) {
    open.clear();
    let Some(loaded) = graph.tiles.get(coord) else { return };
    open.resize(loaded.tile.components() as usize, false);
    for attachment in graph.off_mesh.attachments(coord) {
        let component = loaded.tile.component_of(attachment.polygon);
        open[component as usize] |= attachment.other == Err(SnapFailure::Unloaded);
    }
    for side in Side::ALL {
        let portals = loaded.tile.portals(side);
        let unlinked = !portals.is_empty() && loaded.links[side as usize].is_empty();
        if unlinked && graph.is_unloaded(coord.neighbour(side)) {
            for portal in portals {
                open[loaded.tile.component_of(portal.polygon) as usize] = true;
            }
        }
    }
}
