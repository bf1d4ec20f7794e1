//! Settles whether there is any path, where a filter, doors or one-way links may part an island.
//!
//! Two floods take turns, one from the start and one backwards from the goals, until they meet or
//! one runs out. The smaller side therefore bounds the work. Each heads for the other's end, so
//! that they soon meet if they can, and crosses a tile in one step unless the filter divides it.

use navtile_core::{Fine, Side, TileCoord};
use rustc_hash::FxHashMap;

use crate::graph::{FilteredGraph, LinkAttachment, PolygonIndex, PolygonView};
use crate::open_list::OpenList;

/// Floor that is connected whatever the filter excludes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Region {
    Component(TileCoord, u32),
    Polygon(PolygonIndex),
}

impl Region {
    fn of(graph: FilteredGraph, polygon: &PolygonView) -> Self {
        if graph.may_divide(polygon.loaded) {
            Self::Polygon(polygon.index)
        } else {
            Self::Component(polygon.index.coord, polygon.stored.component)
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    FromStart,
    FromGoal,
}

/// One of the two floods.
#[derive(Clone, Default)]
struct Front {
    open: OpenList<Region>,
    /// The point that it heads for.
    aim: Fine,
}

#[derive(Clone, Default)]
pub struct Connectivity {
    /// Indexed by [`Direction`].
    fronts: [Front; 2],
    /// Which flood has each region.
    owners: FxHashMap<Region, Direction>,
    have_met: bool,
    /// Whether the flood from the start has run out, and so has all that can be reached.
    is_start_complete: bool,
    steps: usize,
}

impl Connectivity {
    /// Forgets the last question. This is all that a request pays if it never asks one.
    pub fn clear(&mut self) {
        self.steps = 0;
    }

    /// How many regions it has expanded.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// Begins the flood from the start, and with it a new series of questions.
    pub fn begin(&mut self, graph: FilteredGraph, start: Fine, starts: &[PolygonIndex]) {
        self.owners.clear();
        self.have_met = false;
        self.is_start_complete = false;
        self.fronts.iter_mut().for_each(|front| front.open.clear());
        self.fronts[Direction::FromGoal as usize].aim = start;
        for &index in starts {
            self.enter(graph, Direction::FromStart, &graph.polygon(index));
        }
    }

    /// Asks whether any of these polygons, which lie near `point`, can be reached. All earlier
    /// questions of the series must have been answered with no.
    pub fn ask(
        &mut self,
        graph: FilteredGraph,
        point: Fine,
        goals: impl IntoIterator<Item = PolygonIndex>,
    ) {
        self.fronts[Direction::FromStart as usize].aim = point;
        for index in goals {
            self.enter(graph, Direction::FromGoal, &graph.polygon(index));
        }
    }

    /// Goes on until it has made `steps` in all, and gives the answer if it has one.
    pub fn advance_to(&mut self, graph: FilteredGraph, steps: usize) -> Option<bool> {
        while !self.have_met {
            if self.steps >= steps {
                return None;
            }
            let direction = [Direction::FromGoal, Direction::FromStart][self.steps % 2];
            if !self.step(graph, direction) {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Floods only from the start, between two questions.
    pub fn widen_start(&mut self, graph: FilteredGraph, steps: usize) {
        _ = (0..steps).all(|_| self.step(graph, Direction::FromStart));
    }

    /// Whether the answers so far, which were all no, leave it possible to reach a polygon.
    pub fn may_reach(&self, graph: FilteredGraph, polygon: &PolygonView) -> bool {
        let owner = self.owners.get(&Region::of(graph, polygon));
        owner.map_or(!self.is_start_complete, |&owner| owner == Direction::FromStart)
    }

    /// The polygons that the flood from the start has entered, sorted by region.
    pub fn reached_from_start<'a>(
        &self,
        graph: FilteredGraph<'a>,
    ) -> impl Iterator<Item = PolygonIndex> + use<'a> {
        let own = self.owners.iter().filter(|it| *it.1 == Direction::FromStart);
        let mut regions = Vec::from_iter(own.map(|(&region, _)| region));
        regions.sort_unstable();
        regions.into_iter().flat_map(move |region| {
            let (coord, numbers) = match region {
                Region::Polygon(index) => (index.coord, index.number..index.number + 1),
                Region::Component(coord, _) => {
                    (coord, 0..graph.loaded(coord).tile.polygons().len() as u32)
                }
            };
            let indices = numbers.map(move |number| PolygonIndex { coord, number });
            indices.filter(move |&index| Region::of(graph, &graph.polygon(index)) == region)
        })
    }

    /// Expands one region, and tells whether there was one.
    fn step(&mut self, graph: FilteredGraph, direction: Direction) -> bool {
        let Some((_, region)) = self.fronts[direction as usize].open.pop() else {
            self.is_start_complete |= direction == Direction::FromStart;
            return false;
        };
        self.steps += 1;
        match region {
            Region::Polygon(index) => {
                let polygon = graph.polygon(index);
                for opening in polygon.neighbours() {
                    self.enter(graph, direction, &graph.polygon_near(&polygon, opening.beyond));
                }
                for (_, attachment) in graph.off_mesh.attachments_on(index) {
                    self.follow(graph, direction, attachment);
                }
            }
            Region::Component(coord, component) => {
                self.expand_component(graph, direction, coord, component);
            }
        }
        true
    }

    fn expand_component(
        &mut self,
        graph: FilteredGraph,
        direction: Direction,
        coord: TileCoord,
        component: u32,
    ) {
        let loaded = graph.loaded(coord);
        let is_inside =
            |number: u32| loaded.tile.polygons()[number as usize].component == component;
        for (side, links) in Side::ALL.into_iter().zip(&loaded.links) {
            let (portals, coord) = (loaded.tile.portals(side), coord.neighbour(side));
            for link in links.iter().filter(|it| is_inside(portals[it.portal as usize].polygon)) {
                let beyond = graph.polygon(PolygonIndex { coord, number: link.polygon });
                self.enter(graph, direction, &beyond);
            }
        }
        for attachment in graph.off_mesh.attachments(coord) {
            if is_inside(attachment.polygon) {
                self.follow(graph, direction, attachment);
            }
        }
    }

    /// Goes to the other end of a link, if a path could take it in this flood's direction.
    fn follow(&mut self, graph: FilteredGraph, direction: Direction, attachment: &LinkAttachment) {
        let link = &attachment.link.link;
        let leads = link.two_way || attachment.leads_out == (direction == Direction::FromStart);
        if let Ok((other, _)) = attachment.other
            && leads
            && graph.allows_link(attachment.link.id, link.area)
        {
            self.enter(graph, direction, &graph.polygon(other));
        }
    }

    #[inline]
    fn enter(&mut self, graph: FilteredGraph, direction: Direction, polygon: &PolygonView) {
        if !graph.allows(polygon) {
            return;
        }
        let (region, front) = (Region::of(graph, polygon), &mut self.fronts[direction as usize]);
        let owner = self.owners.entry(region).or_insert_with(|| {
            front.open.push(polygon.point(polygon.edges[0].from).distance(front.aim), region);
            direction
        });
        self.have_met |= *owner != direction;
    }
}
