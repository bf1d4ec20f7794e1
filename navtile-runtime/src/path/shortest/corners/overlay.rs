//! What one query adds to the corner graph: the ends of the off-mesh links, as corners at which a
//! path may turn any way. The dead edges that lead to them become live.

use navtile_core::{Area, Fine, TileCoord};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::scan::{FromCorner, is_between};
use crate::graph::{
    Containment, CornerGraph, DistanceRange, LEFT, OffMeshId, Offset, PolygonIndex, RIGHT,
    TileGraph, WallCorner,
};
use crate::path::shortest::engine::ConeSearch;
use crate::path::shortest::hops::for_each_link;

/// A corner that sees more polygons than this stands on ground too open for the graph to pay.
const MAX_SCAN_STEPS: usize = 4_000;

/// A new corner's distances to the landmarks are bounded from this many of the polygons that it sees.
const RANGE_POLYGONS: usize = 24;

/// About what adding one link takes, and the most that one search spends on links.
const STEPS_PER_LINK: usize = 800;
const MAX_STEPS_AT_ONCE: usize = 4_000;

/// The overlay starts afresh when it has this many more removed corners than live ones.
const MAX_GARBAGE: usize = 256;

/// An end of a link.
#[derive(Clone, Copy)]
pub struct Added {
    pub corner: WallCorner,
    pub range: DistanceRange,
    /// The link that starts here.
    pub link: Option<LinkEdge>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct LinkEdge {
    pub id: OffMeshId,
    pub to: u32,
    pub cost: f64,
    pub area: Area,
}

/// The two corners of a link's ends. The lesser point comes first, so both directions share them.
type LinkKey = (OffMeshId, [(Fine, PolygonIndex); 2]);

#[derive(Default)]
pub struct Overlay {
    /// The graph that it belongs to, and the state of the links that it has caught up with.
    graph_id: u64,
    links_revision: u64,
    /// How many of those links it lacks.
    missing: usize,
    /// They are numbered after the graph's own corners.
    pub added: Vec<Added>,
    /// The points of those, apart for the search's sake. A removed one has none.
    pub points: Vec<Option<Offset>>,
    removed: usize,
    /// The added corners on each baked polygon, by its number.
    pub on_polygon: FxHashMap<u32, SmallVec<[u32; 4]>>,
    of_links: FxHashMap<LinkKey, [u32; 2]>,
    /// For each side, the edges that are live on top of the graph's own. It is empty until needed.
    pub edges: Vec<Vec<u32>>,
    /// A bit for each of the graph's edges whose opposite has been made live.
    revived: Vec<u64>,
    /// How many polygons its scans have entered.
    pub steps: usize,
    cones: ConeSearch<FromCorner>,
    polygons: Vec<PolygonIndex>,
    neighbours: Vec<u32>,
    reviving: Vec<(u32, Offset)>,
    links: Vec<(LinkKey, usize, LinkEdge)>,
}

/// Lists the baked polygons that hold a point of one layer of a tile, and those joined to them there.
pub fn baked_polygons(
    graph: &CornerGraph,
    coord: TileCoord,
    layer: u16,
    point: Fine,
    found: &mut Vec<PolygonIndex>,
) {
    found.clear();
    let mut polygons =
        graph.baked.tiles.get(coord).into_iter().flat_map(|it| graph.baked.polygons(it));
    if let Some(own) = polygons
        .find(|it| it.stored.layer == layer && it.containment(point) != Containment::Outside)
    {
        graph.baked.unfiltered().containing_polygons(&own, point, found);
    }
}

impl Overlay {
    #[inline(always)]
    pub fn corner(&self, graph: &CornerGraph, corner: u32) -> WallCorner {
        graph
            .corners
            .get(corner as usize)
            .copied()
            .unwrap_or_else(|| self.added[corner as usize - graph.corners.len()].corner)
    }

    /// Adds and removes the ends of links, if that looks possible within `steps` in all. Returns
    /// false if any link is still missing.
    #[inline]
    pub fn catch_up(&mut self, graph: &CornerGraph, real: &TileGraph, steps: usize) -> bool {
        let is_current = (self.graph_id, self.links_revision) == (graph.id, real.off_mesh.revision);
        if !is_current || (self.missing > 0 && self.can_add(self.missing, steps)) {
            self.compare_links(graph, real, steps);
        }
        self.missing == 0
    }

    fn can_add(&self, links: usize, steps: usize) -> bool {
        self.steps + links * STEPS_PER_LINK <= steps
    }

    fn compare_links(&mut self, graph: &CornerGraph, real: &TileGraph, steps: usize) {
        if self.graph_id != graph.id || self.removed > self.added.len() / 2 + MAX_GARBAGE {
            *self = Self { graph_id: graph.id, steps: self.steps, ..Self::default() };
        }
        let mut links = std::mem::take(&mut self.links);
        links.clear();
        for_each_link(real, |link, polygons, hop| {
            // The layer stands in for the polygon, which a new carving would renumber.
            let layer =
                |index| PolygonIndex { number: real.polygon(index).stored.layer.into(), ..index };
            let [from, to] =
                [(hop.from.centre, layer(polygons[0])), (hop.to.centre, layer(polygons[1]))];
            let edge = LinkEdge { id: link.id, to: 0, cost: hop.cost, area: link.link.area };
            links.push(((link.id, [from.min(to), from.max(to)]), usize::from(from > to), edge));
        });
        links.sort_unstable_by_key(|it| it.0);
        let is_gone = |key: &LinkKey| links.binary_search_by_key(key, |it| it.0).is_err();
        for (_, ends) in Vec::from_iter(self.of_links.extract_if(|key, _| is_gone(key))) {
            ends.into_iter().for_each(|end| self.remove(graph, end));
        }
        let keys = || links.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0);
        self.missing = keys().filter(|key| !self.of_links.contains_key(key)).count();
        if self.can_add(self.missing, steps) {
            let until = self.steps + MAX_STEPS_AT_ONCE;
            for key in keys() {
                if self.steps < until && !self.of_links.contains_key(&key) {
                    // One that cannot be added costs its allowance too, so it is not tried every time.
                    match self.add_link(graph, key) {
                        Some(()) => self.missing -= 1,
                        None => self.steps += MAX_STEPS_AT_ONCE,
                    }
                }
            }
        }
        for &(key, from, edge) in &links {
            let Some(ends) = self.of_links.get(&key) else { continue };
            self.added[ends[from] as usize - graph.corners.len()].link =
                Some(LinkEdge { to: ends[1 - from], ..edge });
        }
        self.links = links;
        self.links_revision = real.off_mesh.revision;
    }

    fn add_link(&mut self, graph: &CornerGraph, key: LinkKey) -> Option<()> {
        let ends = key.1.map(|(point, PolygonIndex { coord, number: layer })| {
            baked_polygons(graph, coord, layer as u16, point, &mut self.polygons);
            // A link at a pinch joins its sides only for a path that takes the link.
            let mut fan = Vec::new();
            graph.baked.unfiltered().fan(
                &graph.baked.polygon(*self.polygons.first()?),
                point,
                &mut fan,
            );
            (fan.len() >= self.polygons.len()).then_some(())?;
            self.add(
                graph,
                WallCorner { point: Offset::of(point - graph.origin), walls: [[0; 2]; 2] },
            )
        });
        let [Some(first), Some(second)] = ends else {
            ends.into_iter().flatten().for_each(|end| self.remove(graph, end));
            return None;
        };
        self.of_links.insert(key, [first, second]);
        Some(())
    }

    /// Edges to a removed corner stay in their lists until a search meets them.
    fn remove(&mut self, graph: &CornerGraph, corner: u32) {
        self.points[corner as usize - graph.corners.len()] = None;
        self.removed += 1;
        self.edges[2 * corner as usize..][..2].fill(Vec::new());
    }

    /// Adds a corner that lies on `self.polygons`, with its edges.
    fn add(&mut self, graph: &CornerGraph, corner: WallCorner) -> Option<u32> {
        let is_whole = self.cones.scan(graph, corner, &self.polygons, MAX_SCAN_STEPS);
        self.steps += self.cones.steps;
        is_whole.then_some(())?;
        let (own, first_added) =
            ((graph.corners.len() + self.added.len()) as u32, graph.corners.len());
        let mut range = DistanceRange::UNKNOWN;
        let mut neighbours = std::mem::take(&mut self.neighbours);
        neighbours.clear();
        for &(index, rays) in &self.cones.objective.seen {
            let number = graph.grid.polygon(index);
            let mut added = self.on_polygon.get_mut(&(number as u32));
            added.iter_mut().for_each(|list| {
                list.retain(|it| self.points[*it as usize - first_added].is_some())
            });
            for &other in
                graph.on_polygon.get(number).iter().chain(added.iter().flat_map(|it| it.iter()))
            {
                let seen = graph
                    .corners
                    .get(other as usize)
                    .unwrap_or_else(|| &self.added[other as usize - first_added].corner);
                let way = corner.point.to(seen.point);

                neighbours.extend((is_between(rays, way) && seen.is_tangent(way)).then_some(other));
            }
        }
        if let Some(landmarks) = graph.baked.landmarks() {
            let point = graph.origin + corner.point.fine();
            for &(index, rays) in self.cones.objective.seen.iter().take(RANGE_POLYGONS) {
                let view = graph.baked.polygon(index);
                let is_seen = |to| is_between(rays, Offset::of(to));
                range = range.intersection(
                    &view.loaded.fan_ranges(landmarks).seen_from(landmarks, &view, point, is_seen),
                );
            }
        }
        neighbours.sort_unstable();
        neighbours.dedup();
        self.edges.resize_with(2 * own as usize + 2, Vec::new);
        self.revived.resize(graph.edges.item_count().div_ceil(64), 0);
        for &other in &neighbours {
            let way = corner.point.to(self.corner(graph, other).point);
            if let Some(landmarks) =
                graph.baked.landmarks().filter(|_| (other as usize) < first_added)
            {
                range = range.intersection(
                    &graph.range(other).widened(landmarks.units(way.fine().as_dvec2().length())),
                );
            }
            self.list_edge(own, corner, way, other);
            self.list_edge(other, self.corner(graph, other), way.reversed(), own);
            self.reviving.extend(((other as usize) < first_added).then_some((other, way)));
        }
        self.steps += neighbours.len();
        self.neighbours = neighbours;
        self.revive(graph);
        for &index in &self.polygons {
            self.on_polygon.entry(graph.grid.polygon(index) as u32).or_default().push(own);
        }
        self.added.push(Added { corner, range, link: None });
        self.points.push(Some(corner.point));
        Some(own)
    }

    /// The edges of a link's end, where a path may turn any way, are all listed on its left.
    fn list_edge(&mut self, from: u32, corner: WallCorner, way: Offset, to: u32) {
        let hands = corner.hands(way);
        for hand in [LEFT, RIGHT]
            .into_iter()
            .filter(|&hand| hands[hand] && (hand == LEFT || !corner.is_link_end()))
        {
            self.edges[2 * from as usize + hand].push(to);
        }
    }

    /// Makes live the dead edges that lead to a new corner, by walking them backwards from it.
    fn revive(&mut self, graph: &CornerGraph) {
        while let Some((corner, arriving)) = self.reviving.pop() {
            let at = graph.corners[corner as usize];
            for hand in [LEFT, RIGHT].into_iter().filter(|&hand| at.hands(arriving)[hand]) {
                for (position, from) in graph.outward_edges(corner, hand, arriving) {
                    let (word, bit) = (&mut self.revived[position / 64], 1 << (position % 64));
                    if *word & bit == 0 {
                        *word |= bit;
                        let way = at.point.to(graph.corners[from as usize].point);
                        self.list_edge(from, graph.corners[from as usize], way.reversed(), corner);
                        self.reviving.push((from, way));
                    }
                }
            }
        }
    }
}
