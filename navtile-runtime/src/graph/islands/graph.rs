//! A graph of the tiles' connected components. Each knows its island, as connections come and go.

use std::hint::black_box;

use navtile_core::TileCoord;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::table::{IslandId, IslandSize, IslandTable};
use crate::graph::tile_map::TileMap;

/// A connected component of one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Component {
    pub coord: TileCoord,
    pub component: u32,
}

/// Says that one of a tile's components touches another component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Connection {
    pub component: u32,
    pub to: Component,
}

#[derive(Clone, Copy)]
pub struct Label {
    pub island: IslandId,
    /// Whether the component has a portal towards a tile that is not loaded.
    pub open: bool,
}

/// One tile's part of the graph.
#[derive(Clone, Default)]
pub struct TileComponents {
    pub labels: SmallVec<[Label; 2]>,
    /// These are sorted, and each has a twin at its other end.
    pub connections: SmallVec<[Connection; 4]>,
}

impl TileComponents {
    fn neighbours(&self, component: u32) -> impl Iterator<Item = Component> {
        let first = self.connections.partition_point(|it| it.component < component);
        let rest = self.connections[first..].iter();
        rest.take_while(move |it| it.component == component).map(|it| it.to)
    }
}

#[derive(Clone, Default)]
pub struct ComponentGraph {
    pub entries: TileMap<TileComponents>,
    pub table: IslandTable,
}

/// The scratch memory of a traversal.
#[derive(Default)]
pub struct Traversal {
    queues: [Vec<Component>; 2],
    /// Which queue has each component.
    seen: FxHashMap<Component, usize>,
}

impl ComponentGraph {
    #[inline]
    pub fn label(&self, node: Component) -> Label {
        self.entry(node.coord).labels[node.component as usize]
    }

    #[inline]
    fn entry(&self, coord: TileCoord) -> &TileComponents {
        self.entries.get(coord).expect("components have entries")
    }

    pub fn entry_mut(&mut self, coord: TileCoord) -> &mut TileComponents {
        self.entries.get_mut(coord).expect("components have entries")
    }

    /// Reads the entries that the search for a way round a lost tile begins with, so that they come
    /// from memory together and not one after another.
    pub fn prefetch_round(&self, TileCoord { x, z }: TileCoord) {
        for coord in TileCoord::between([-1, 1].map(|step| TileCoord::new(x + step, z + step))) {
            black_box(
                self.entries.get(coord).map(|it| (it.labels.len(), it.connections.last().copied())),
            );
        }
    }

    /// Connects two components. If that unites two islands, the smaller takes the other's label.
    pub fn connect(&mut self, ends: [Component; 2], traversal: &mut Traversal) {
        let mut by_size = ends.map(|node| (node, self.label(node).island));
        by_size.sort_by_key(|&(_, island)| self.table.get(island).components);
        let [(start, lost), (_, kept)] = by_size;
        if lost != kept {
            let stack = &mut traversal.queues[0];
            stack.clear();
            stack.push(start);
            while let Some(node) = stack.pop() {
                if self.label(node).island == lost {
                    let entry = self.entry_mut(node.coord);
                    entry.labels[node.component as usize].island = kept;
                    stack.extend(entry.neighbours(node.component));
                }
            }
            let moved = self.table.remove(lost);
            self.table.get_mut(kept).add(moved);
        }
        for (coord, connection) in twins(ends) {
            let connections = &mut self.entry_mut(coord).connections;
            if let Err(position) = connections.binary_search(&connection) {
                connections.insert(position, connection);
            }
        }
    }

    /// Disconnects two components. If that splits an island, the smaller part gets a new label.
    pub fn disconnect(&mut self, ends: [Component; 2], traversal: &mut Traversal) {
        for (coord, connection) in twins(ends) {
            self.entry_mut(coord).connections.retain(|other| *other != connection);
        }
        if let Some(part) = self.cut_off(ends, traversal) {
            let (old, new) = (self.label(ends[0]).island, self.table.create());
            let mut moved = IslandSize::default();
            for node in part {
                let label = &mut self.entry_mut(node.coord).labels[node.component as usize];
                label.island = new;
                moved.add(IslandSize { components: 1, open: label.open.into() });
            }
            self.table.get_mut(old).subtract(moved);
            *self.table.get_mut(new) = moved;
        }
    }

    /// Searches from both ends by turns. If one runs out before they meet, gives all that it found.
    fn cut_off<'a>(
        &self,
        ends: [Component; 2],
        traversal: &'a mut Traversal,
    ) -> Option<&'a [Component]> {
        for (side, queue) in traversal.queues.iter_mut().enumerate() {
            queue.clear();
            queue.push(ends[side]);
            traversal.seen.insert(ends[side], side);
        }
        let mut turn = 0;
        let ended = 'traversal: loop {
            let (side, queue) = (turn % 2, &mut traversal.queues[turn % 2]);
            let Some(&node) = queue.get(turn / 2) else { break Some(side) };
            for next in self.entry(node.coord).neighbours(node.component) {
                match traversal.seen.insert(next, side) {
                    None => queue.push(next),
                    Some(other) if other != side => break 'traversal None,
                    Some(_) => {}
                }
            }
            turn += 1;
        };
        // Clearing would cost the size of the largest walk so far.
        traversal.queues.iter().flatten().for_each(|node| _ = traversal.seen.remove(node));
        ended.map(|side| &traversal.queues[side][..])
    }
}

fn twins([a, b]: [Component; 2]) -> [(TileCoord, Connection); 2] {
    [(a, b), (b, a)].map(|(from, to)| (from.coord, Connection { component: from.component, to }))
}
