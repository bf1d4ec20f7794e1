//! A graph whose nodes know which connected part they are in, as bonds come and go.

use navtile_core::TileCoord;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::table::{IslandId, IslandTable, Tally};
use crate::graph::tile_map::TileMap;

/// A connected component of one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    pub coord: TileCoord,
    pub component: u32,
}

/// Says that one of a tile's components touches another node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bond {
    pub component: u32,
    pub to: Node,
}

#[derive(Clone, Copy)]
pub struct Label {
    pub island: IslandId,
    /// Whether the node has a portal towards a tile that is not loaded.
    pub open: bool,
}

/// One tile's part of the graph.
#[derive(Clone, Default)]
pub struct Entry {
    pub labels: SmallVec<[Label; 2]>,
    /// Sorted. Each has a twin at its other end.
    pub bonds: SmallVec<[Bond; 4]>,
}

impl Entry {
    fn neighbours(&self, component: u32) -> impl Iterator<Item = Node> {
        let rest = &self.bonds[self.bonds.partition_point(|bond| bond.component < component)..];
        rest.iter().take_while(move |bond| bond.component == component).map(|bond| bond.to)
    }
}

#[derive(Clone, Default)]
pub struct Graph {
    pub entries: TileMap<Entry>,
    pub census: IslandTable,
}

/// The memory of a walk through the graph.
#[derive(Default)]
pub struct Walk {
    queues: [Vec<Node>; 2],
    /// Which queue has each node.
    seen: FxHashMap<Node, usize>,
}

impl Graph {
    #[inline]
    pub fn label(&self, node: Node) -> Label {
        self.entry(node.coord).labels[node.component as usize]
    }

    #[inline]
    fn entry(&self, coord: TileCoord) -> &Entry {
        self.entries.get(coord).expect("nodes have entries")
    }

    pub fn entry_mut(&mut self, coord: TileCoord) -> &mut Entry {
        self.entries.get_mut(coord).expect("nodes have entries")
    }

    /// Bonds two nodes. If that unites two islands, the smaller takes the other's label.
    pub fn bond(&mut self, ends: [Node; 2], walk: &mut Walk) {
        let mut by_size = ends.map(|node| (node, self.label(node).island));
        by_size.sort_by_key(|&(_, island)| self.census.get(island).nodes);
        let [(start, lost), (_, kept)] = by_size;
        if lost != kept {
            let stack = &mut walk.queues[0];
            stack.clear();
            stack.push(start);
            while let Some(node) = stack.pop() {
                if self.label(node).island == lost {
                    let entry = self.entry_mut(node.coord);
                    entry.labels[node.component as usize].island = kept;
                    stack.extend(entry.neighbours(node.component));
                }
            }
            let moved = self.census.dissolve(lost);
            self.census.get_mut(kept).add(moved);
        }
        for (coord, bond) in twins(ends) {
            let bonds = &mut self.entry_mut(coord).bonds;
            if let Err(place) = bonds.binary_search(&bond) {
                bonds.insert(place, bond);
            }
        }
    }

    /// Parts two nodes. If that splits an island, the smaller part gets a new label.
    pub fn unbond(&mut self, ends: [Node; 2], walk: &mut Walk) {
        for (coord, bond) in twins(ends) {
            self.entry_mut(coord).bonds.retain(|other| *other != bond);
        }
        if let Some(part) = self.cut_off(ends, walk) {
            let (old, new) = (self.label(ends[0]).island, self.census.found());
            let mut moved = Tally::default();
            for node in part {
                let label = &mut self.entry_mut(node.coord).labels[node.component as usize];
                label.island = new;
                moved.add(Tally { nodes: 1, open: label.open.into() });
            }
            self.census.get_mut(old).subtract(moved);
            *self.census.get_mut(new) = moved;
        }
    }

    /// Spreads from both ends by turns, until they meet or one has nowhere left to go.
    fn cut_off<'a>(&self, ends: [Node; 2], walk: &'a mut Walk) -> Option<&'a [Node]> {
        for (side, queue) in walk.queues.iter_mut().enumerate() {
            queue.clear();
            queue.push(ends[side]);
            walk.seen.insert(ends[side], side);
        }
        let mut turn = 0;
        let ended = 'walk: loop {
            let (side, queue) = (turn % 2, &mut walk.queues[turn % 2]);
            let Some(&node) = queue.get(turn / 2) else { break Some(side) };
            for next in self.entry(node.coord).neighbours(node.component) {
                match walk.seen.insert(next, side) {
                    None => queue.push(next),
                    Some(other) if other != side => break 'walk None,
                    Some(_) => {}
                }
            }
            turn += 1;
        };
        // Clearing would cost the size of the largest walk so far.
        walk.queues.iter().flatten().for_each(|node| _ = walk.seen.remove(node));
        ended.map(|side| &walk.queues[side][..])
    }
}

fn twins([a, b]: [Node; 2]) -> [(TileCoord, Bond); 2] {
    [(a, b), (b, a)].map(|(from, to)| (from.coord, Bond { component: from.component, to }))
}
