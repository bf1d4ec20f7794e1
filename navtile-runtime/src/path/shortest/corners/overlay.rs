//! What one query adds to the corner graph: the off-mesh links as they now are, and corners for
//! those of their ends that were not baked. The dead edges that lead to such a corner become live.

use std::sync::Arc;

use navtile_core::{Area, Fine, TileCoord};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::link_ends::{FloorPoint, is_pinch};
use super::scan::{FromCorner, is_between};
use crate::graph::{
    CornerGraph, DistanceRange, OffMeshId, Offset, PolygonIndex, TileGraph, WallCorner,
};
use crate::path::NONE;
use crate::path::shortest::engine::ConeSearch;
use crate::path::shortest::hops::for_each_link;

/// A corner that sees more polygons than this stands on ground too open for the graph to pay.
const MAX_SCAN_STEPS: usize = 4_000;

/// A new corner's distances to the landmarks are bounded from this many of the polygons that it sees.
const RANGE_POLYGONS: usize = 24;

/// About what adding one end takes.
const STEPS_PER_END: usize = 400;

/// The overlay starts afresh when it has this many more removed corners than live ones.
const MAX_GARBAGE: usize = 256;

/// One direction of a link, between two corners.
#[derive(Clone, Copy)]
pub struct LinkEdge {
    pub id: OffMeshId,
    pub corners: [u32; 2],
    /// The tile and the layer that it starts in.
    pub start: (TileCoord, u16),
    pub cost: f64,
    pub area: Area,
}

impl LinkEdge {
    /// The polygons of the real mesh at its ends, given the point where it starts.
    pub fn polygons(&self, real: &TileGraph, point: Fine) -> Option<[PolygonIndex; 2]> {
        let (coord, layer) = self.start;
        let mut attachments = real.off_mesh.attachments(coord).iter();
        let own = attachments.find(|it| {
            (it.link.id, it.point, it.layers[0]) == (self.id, point, layer) && it.leads_out
        })?;
        Some([PolygonIndex { coord, number: own.polygon }, own.other.ok()?.0])
    }
}

/// The corner at the end of some link.
#[derive(Clone, Copy)]
struct KnownEnd {
    corner: u32,
    /// Whether the listing of the links that is under way has met it.
    is_used: bool,
}

#[derive(Clone, Default)]
pub struct Overlay {
    /// The graph that it belongs to, and the state of the links that it has caught up with.
    graph_id: u64,
    links_revision: u64,
    /// The ends of those links that have no corner yet.
    missing: Vec<FloorPoint>,
    /// Those among them that have turned out not to be fit for one.
    refused: FxHashSet<FloorPoint>,
    ends: FxHashMap<FloorPoint, KnownEnd>,
    /// The links, sorted by the corners that they start at.
    pub links: Vec<LinkEdge>,
    /// The tiles in whose dead ends a link ends.
    pub dead_end_tiles: Arc<FxHashSet<TileCoord>>,
    /// Whether any link has ended on a pinch.
    pub has_pinches: bool,
    /// The points of the added corners, which are numbered after the graph's own.
    pub points: Vec<Offset>,
    pub ranges: Vec<DistanceRange>,
    /// How many ends have lost their last link since the overlay started afresh.
    removed: usize,
    /// The added corners on each baked polygon, by its number, and a bit for each that has any.
    on_polygon: FxHashMap<u32, SmallVec<[u32; 4]>>,
    has_corners: Vec<u64>,
    /// For each side, the position in `edges` of those that are live on top of the graph's own.
    edges_of_side: Vec<u32>,
    edges: Vec<Vec<u32>>,
    /// A bit for each of the graph's edges whose opposite has been made live.
    revived: Vec<u64>,
    cones: ConeSearch<FromCorner>,
    polygons: Vec<PolygonIndex>,
    neighbours: Vec<u32>,
    reviving: Vec<(u32, Offset)>,
}

/// Sets a bit, and tells whether it was clear.
fn set_bit(bits: &mut [u64], position: usize) -> bool {
    let (word, bit) = (&mut bits[position / 64], 1 << (position % 64));
    std::mem::replace(word, *word | bit) & bit == 0
}

impl Overlay {
    #[inline(always)]
    pub fn corner(&self, graph: &CornerGraph, corner: u32) -> WallCorner {
        graph.corners.get(corner as usize).copied().unwrap_or_else(|| {
            WallCorner::link_end(self.points[corner as usize - graph.corners.len()])
        })
    }

    /// The added corners on a baked polygon.
    #[inline(always)]
    pub fn on_polygon(&self, number: usize) -> &[u32] {
        match self.has_corners.get(number / 64) {
            Some(word) if word >> (number % 64) & 1 != 0 => &self.on_polygon[&(number as u32)],
            _ => &[],
        }
    }

    /// The edges of a side that are live on top of the graph's own, in no order.
    #[inline(always)]
    pub fn edges(&self, side: usize) -> &[u32] {
        let list = self.edges_of_side.get(side).and_then(|&it| self.edges.get(it as usize));
        list.map_or(&[], Vec::as_slice)
    }

    /// The positions of the links that start at a corner.
    #[inline]
    pub fn links_from(&self, corner: u32) -> std::ops::Range<usize> {
        let first = self.links.partition_point(|it| it.corners[0] < corner);
        first..first + self.links[first..].iter().take_while(|it| it.corners[0] == corner).count()
    }

    /// Follows the changes to the links, and tells about how many steps the missing ends will take.
    #[inline]
    pub fn catch_up(&mut self, graph: &CornerGraph, real: &TileGraph) -> usize {
        if (self.graph_id, self.links_revision) != (graph.id, real.off_mesh.revision) {
            self.list_links(graph, real);
        }
        if self.refused.is_empty() { self.missing.len() * STEPS_PER_END } else { usize::MAX }
    }

    pub fn is_missing_links(&self) -> bool {
        !self.missing.is_empty()
    }

    /// Adds a corner for one of the missing ends, if it can, and tells how many steps that took.
    #[inline]
    pub fn add_missing(&mut self, graph: &CornerGraph, real: &TileGraph) -> Option<usize> {
        let end = *self.missing.last()?;
        let Some(corner) = self.add(graph, end) else {
            self.refused.insert(end);
            return None;
        };
        self.know(graph, end, KnownEnd { corner, is_used: false });
        self.missing.pop();
        if self.missing.is_empty() {
            self.list_links(graph, real);
        }
        Some(self.cones.steps + self.neighbours.len())
    }

    fn list_links(&mut self, graph: &CornerGraph, real: &TileGraph) {
        if self.graph_id != graph.id || self.removed > self.points.len() / 2 + MAX_GARBAGE {
            *self = Self { graph_id: graph.id, ..Self::default() };
        }
        self.links_revision = real.off_mesh.revision;
        self.links.clear();
        self.missing.clear();
        for_each_link(real, |link, polygons, hop| {
            let ends = [(polygons[0], hop.from), (polygons[1], hop.to)];
            let ends = ends.map(|(index, end)| FloorPoint::new(real, index, end.centre));
            if let [Some(from), Some(to)] = ends.map(|end| self.corner_of(graph, end)) {
                let (id, area) = (link.id, link.link.area);
                self.links.push(LinkEdge {
                    id,
                    corners: [from, to],
                    start: (ends[0].coord, ends[0].layer),
                    cost: hop.cost,
                    area,
                });
            }
        });
        self.links.sort_unstable_by_key(|it| it.corners[0]);
        self.missing.sort_unstable();
        self.missing.dedup();
        self.refused.retain(|end| self.missing.binary_search(end).is_ok());
        // An added corner that no link uses any more stays in the graph, where it leads nowhere.
        self.ends.retain(|_, end| {
            self.removed += usize::from(!end.is_used);
            std::mem::take(&mut end.is_used)
        });
    }

    /// The corner at the end of a link. If there is none yet, the end is noted as missing.
    fn corner_of(&mut self, graph: &CornerGraph, end: FloorPoint) -> Option<u32> {
        if let Some(known) = self.ends.get_mut(&end) {
            known.is_used = true;
            return Some(known.corner);
        }
        end.list_polygons(&graph.baked, &mut self.polygons);
        let wanted = WallCorner::link_end(Offset::of(end.point - graph.origin));
        let found = self.polygons.first().and_then(|&index| {
            let number = graph.grid.polygon(index);
            let mut here = graph.on_polygon.get(number).iter().chain(self.on_polygon(number));
            here.find(|&&corner| self.corner(graph, corner) == wanted).copied()
        });
        match found {
            Some(corner) => self.know(graph, end, KnownEnd { corner, is_used: true }),
            None => self.missing.push(end),
        }
        found
    }

    /// Remembers the corner of an end that lies on `self.polygons`.
    fn know(&mut self, graph: &CornerGraph, end: FloorPoint, known: KnownEnd) {
        self.ends.insert(end, known);
        self.has_pinches |= is_pinch(&graph.baked, &self.polygons, end.point);
        for index in self.polygons.iter().filter(|&&it| graph.baked.polygon(it).stored.pocket) {
            Arc::make_mut(&mut self.dead_end_tiles).insert(index.coord);
        }
    }

    /// Adds a corner with its edges, unless the end is off the baked floor or sees too much of it.
    fn add(&mut self, graph: &CornerGraph, end: FloorPoint) -> Option<u32> {
        end.list_polygons(&graph.baked, &mut self.polygons);
        self.polygons.first()?;
        let corner = WallCorner::link_end(Offset::of(end.point - graph.origin));
        let is_whole = self.cones.scan(graph, corner, &self.polygons, MAX_SCAN_STEPS);
        is_whole.then_some(())?;
        let own = (graph.corners.len() + self.points.len()) as u32;
        let mut neighbours = std::mem::take(&mut self.neighbours);
        neighbours.clear();
        for &(index, rays) in &self.cones.objective.seen {
            let number = graph.grid.polygon(index);
            let here = graph.on_polygon.get(number).iter().chain(self.on_polygon(number));
            neighbours.extend(here.filter(|&&other| {
                let other = self.corner(graph, other);
                let way = corner.point.to(other.point);
                is_between(rays, way) && other.can_arrive(way)
            }));
        }
        neighbours.sort_unstable();
        neighbours.dedup();
        self.ranges.push(self.range(graph, end, &neighbours));
        self.points.push(corner.point);

        self.edges_of_side.resize(2 * own as usize + 2, NONE);
        self.revived.resize(graph.edges.item_count().div_ceil(64), 0);
        self.has_corners.resize(graph.grid.polygons().div_ceil(64), 0);
        for &other in &neighbours {
            let way = corner.point.to(self.corner(graph, other).point);
            self.list_edge(graph, own, way, other);
            self.list_edge(graph, other, way.reversed(), own);
            self.reviving.extend(((other as usize) < graph.corners.len()).then_some((other, way)));
        }
        self.neighbours = neighbours;
        self.revive(graph);
        for number in self.polygons.iter().map(|&index| graph.grid.polygon(index)) {
            set_bit(&mut self.has_corners, number);
            self.on_polygon.entry(number as u32).or_default().push(own);
        }
        Some(own)
    }

    /// Bounds the distances to the landmarks from an end that has just been scanned from.
    fn range(&self, graph: &CornerGraph, end: FloorPoint, neighbours: &[u32]) -> DistanceRange {
        let landmarks =
            graph.baked.landmarks().filter(|_| !is_pinch(&graph.baked, &self.polygons, end.point));
        let Some(landmarks) = landmarks else { return DistanceRange::UNKNOWN };
        let point = Offset::of(end.point - graph.origin);
        let by_corners = graph.range_between(point, neighbours.iter().copied());
        self.cones.objective.seen.iter().take(RANGE_POLYGONS).fold(by_corners, |range, seen| {
            let (view, is_seen) =
                (graph.baked.polygon(seen.0), |to| is_between(seen.1, Offset::of(to)));
            let fans = view.loaded.fan_ranges(landmarks);
            range.intersection(&fans.seen_from(landmarks, &view, end.point, is_seen))
        })
    }

    fn list_edge(&mut self, graph: &CornerGraph, from: u32, way: Offset, to: u32) {
        for hand in self.corner(graph, from).listed_hands(way) {
            let list = &mut self.edges_of_side[2 * from as usize + hand];
            if *list == NONE {
                *list = self.edges.len() as u32;
                self.edges.push(Vec::new());
            }
            self.edges[*list as usize].push(to);
        }
    }

    /// Makes live the dead edges that lead to a new corner, by walking them backwards from it.
    fn revive(&mut self, graph: &CornerGraph) {
        while let Some((corner, arriving)) = self.reviving.pop() {
            let at = graph.corners[corner as usize];
            for hand in at.listed_hands(arriving) {
                for (position, from) in graph.outward_edges(corner, hand, arriving) {
                    let way = at.point.to(graph.corners[from as usize].point);
                    if set_bit(&mut self.revived, position) {
                        self.list_edge(graph, from, way.reversed(), corner);
                        self.reviving.push((from, way));
                    }
                }
            }
        }
    }
}
