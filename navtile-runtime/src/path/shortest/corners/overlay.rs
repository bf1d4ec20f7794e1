//! What one query adds to the corner graph: the ends of links, and the corners of those changed
//! tiles that have been in a path's way.
//!
//! Such a tile is *active*. The graph with its overlay is that of a world in which only the active
//! tiles have changed. That world has all the real floor, so its shortest path is the real one if
//! it is clear. If it is not, the tile that blocks it becomes active.
//!
//! Edges are found on the baked floor, so no tile's corners depend on another tile's changes.

use navtile_core::{Area, AreaSet, Fine, TileCoord};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::find::{Found, changed_corners};
use super::scan::{FromCorner, is_between};
use crate::graph::{
    Containment, CornerGraph, DistanceRange, FilteredGraph, LEFT, OffMeshId, Offset, PolygonIndex,
    RIGHT, WallCorner,
};
use crate::path::shortest::engine::ConeSearch;
use crate::path::shortest::hops::for_each_link;

/// A corner that sees more polygons than this stands on ground too open for the graph to pay.
const MAX_SCAN_STEPS: usize = 4_000;

/// The overlay starts afresh when it has this many more removed corners than live ones.
const MAX_GARBAGE: usize = 20_000;

/// One tile, as the overlay last saw it.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    generation: u64,
    /// When it last changed, by [`Overlay::clock`]. It is zero if it has always been as baked.
    pub changed_at: u32,
    /// Whether it lacks some of its baked floor.
    pub is_changed: bool,
    pub is_active: bool,
}

/// A corner of an active tile, or an end of a link.
#[derive(Clone, Copy)]
pub struct Added {
    pub corner: WallCorner,
    /// A baked polygon that it lies on.
    pub polygon: PolygonIndex,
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
    /// The graph that it belongs to, and the states that it has caught up with.
    graph_id: u64,
    revision: u64,
    links_revision: u64,
    excluded: AreaSet,
    pub cells: Vec<Cell>,
    /// Counts the changes to cells.
    pub clock: u32,
    /// The tiles whose floor is not the baked one, and may be more.
    pub foreign: FxHashSet<TileCoord>,
    /// The tiles with any area but plain ground, which a change of filter may change.
    painted: FxHashSet<TileCoord>,
    /// They are numbered after the graph's own corners.
    pub added: Vec<Added>,
    /// The points of those, apart for the search's sake. A removed one has none.
    pub points: Vec<Option<Offset>>,
    removed: usize,
    /// The added corners on each baked polygon, by its number.
    pub on_polygon: FxHashMap<u32, SmallVec<[u32; 4]>>,
    of_tiles: FxHashMap<TileCoord, Vec<u32>>,
    of_links: FxHashMap<LinkKey, [u32; 2]>,
    /// For each side, the edges that are live on top of the graph's own. It is empty until needed.
    pub edges: Vec<Vec<u32>>,
    /// A bit for each of the graph's edges whose opposite has been made live.
    revived: Vec<u64>,
    /// What rays have found out about edges. See `clearance.rs`.
    pub verdicts: FxHashMap<[u32; 2], (u32, bool)>,
    /// How many polygons its scans have entered.
    pub steps: usize,
    cones: ConeSearch<FromCorner>,
    found: Vec<Found>,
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
    /// Whether it has no corners, and nothing has changed.
    #[inline]
    pub fn is_blank(&self) -> bool {
        self.clock == 0 && self.added.is_empty()
    }

    #[inline(always)]
    pub fn corner(&self, graph: &CornerGraph, corner: u32) -> WallCorner {
        graph
            .corners
            .get(corner as usize)
            .copied()
            .unwrap_or_else(|| self.added[corner as usize - graph.corners.len()].corner)
    }

    /// Notes which tiles have changed since it last looked, and drops their corners.
    #[inline]
    pub fn catch_up(&mut self, graph: &CornerGraph, real: FilteredGraph) {
        if (self.graph_id, self.revision, &self.excluded)
            != (graph.id, real.revision, real.filter.excluded())
        {
            self.compare(graph, real);
        }
    }

    fn compare(&mut self, graph: &CornerGraph, real: FilteredGraph) {
        let is_worn =
            self.removed > self.added.len() / 2 + MAX_GARBAGE || self.clock > u32::MAX / 2;
        let is_fresh = self.graph_id != graph.id || is_worn;
        if is_fresh {
            *self = Self {
                graph_id: graph.id,
                cells: vec![Cell::default(); graph.grid.cells()],
                steps: self.steps,
                ..Self::default()
            };
        }
        let old = std::mem::replace(&mut self.excluded, *real.filter.excluded());
        let toggled = AreaSet::from_iter(
            old.iter()
                .chain(self.excluded.iter())
                .filter(|&it| old.contains(it) != self.excluded.contains(it)),
        );
        let since = std::mem::replace(&mut self.revision, real.revision);
        let (low, [width, depth]) = (graph.grid.low, graph.grid.size);
        let whole = [low, TileCoord::new(low.x + width - 1, low.z + depth - 1)];
        let look = |overlay: &mut Self, range: [TileCoord; 2]| {
            real.tiles.for_each_in(range, |coord, _| overlay.refresh(graph, real, coord, &toggled));
            graph.baked.tiles.for_each_in(range, |coord, _| {
                overlay.refresh(graph, real, coord, &AreaSet::EMPTY)
            });
        };
        match real.changes.since(since).filter(|_| !is_fresh && !toggled.contains(Area::GROUND)) {
            Some(changes) => changes
                .filter(|it| !matches!(it.kind, crate::graph::ChangeKind::Linked { .. }))
                .for_each(|it| look(self, real.tiles_meeting(it.points[0], it.points[1]))),
            None => {
                look(self, whole);
                real.tiles.for_each(|coord, _| {
                    _ = graph.grid.cell(coord).is_none() && self.foreign.insert(coord)
                });
            }
        }
        self.foreign.retain(|&coord| real.tiles.get(coord).is_some_and(|it| !it.base().is_empty()));
        if !toggled.is_empty() {
            let painted = std::mem::take(&mut self.painted);
            painted.iter().for_each(|&coord| self.refresh(graph, real, coord, &toggled));
            self.painted = painted;
        }
    }

    /// Looks at one tile again, if it has been rebuilt or has any of the `toggled` areas.
    fn refresh(
        &mut self,
        graph: &CornerGraph,
        real: FilteredGraph,
        coord: TileCoord,
        toggled: &AreaSet,
    ) {
        let loaded = real.graph.tiles.get(coord);
        let Some(cell) = graph.grid.cell(coord).map(|cell| &mut self.cells[cell]) else {
            self.foreign.insert(coord);
            return;
        };
        let generation = loaded.map_or(u64::MAX, |it| it.generation);
        let areas = || loaded.map_or(AreaSet::EMPTY, |it| it.tile.areas());
        let is_rebuilt = std::mem::replace(&mut cell.generation, generation) != generation;
        if !is_rebuilt && (toggled.is_empty() || !areas().intersects(toggled)) {
            return;
        }
        let is_baked = loaded.is_some_and(|it| {
            graph.baked.tiles.get(coord).is_some_and(|baked| baked.tile == *it.base())
        });
        if loaded.is_some() && !is_baked {
            self.foreign.insert(coord);
        } else if !self.foreign.is_empty() {
            self.foreign.remove(&coord);
        }
        let areas = areas();
        if is_rebuilt && areas.iter().any(|area| area != Area::GROUND) {
            self.painted.insert(coord);
        }
        let is_blocked =
            loaded.is_some_and(|it| it.obstacles().iter().any(|it| it.paint().is_none()));
        let is_changed = !is_baked || is_blocked || areas.intersects(&self.excluded);
        if std::mem::replace(&mut cell.is_changed, is_changed) || is_changed {
            self.clock += 1;
            cell.changed_at = self.clock;
            cell.is_active = false;
            self.of_tiles
                .remove(&coord)
                .into_iter()
                .flatten()
                .for_each(|corner| self.remove(graph, corner));
        }
    }

    /// Adds the corners of a changed tile. Returns false if the ground there is too open.
    pub fn activate(&mut self, graph: &CornerGraph, real: FilteredGraph, coord: TileCoord) -> bool {
        let (mut found, mut corners) = (std::mem::take(&mut self.found), Vec::new());
        found.clear();
        // A path that comes near foreign floor is left to the cone search anyway.
        if !self.foreign.contains(&coord) {
            changed_corners(real, &graph.baked, coord, &mut self.polygons, &mut found);
        }
        let is_done = found.iter().all(|&Found { point, walls, layer }| {
            baked_polygons(graph, coord, layer, point, &mut self.polygons);
            let corner = WallCorner { point: Offset::of(point - graph.origin), walls };
            let mut baked =
                self.polygons.iter().flat_map(|&it| graph.on_polygon.get(graph.grid.polygon(it)));
            baked.any(|&it| graph.corners[it as usize].point == corner.point)
                || self.add(graph, corner).map(|added| corners.push(added)).is_some()
        });
        self.found = found;
        if let Some(cell) = graph.grid.cell(coord).filter(|_| is_done) {
            self.cells[cell].is_active = true;
            self.of_tiles.insert(coord, corners);
        } else {
            corners.into_iter().for_each(|corner| self.remove(graph, corner));
        }
        is_done
    }

    /// Adds and removes the ends of links, until the scans have taken `steps` in all. Returns false
    /// if any link is still missing.
    #[inline]
    pub fn catch_up_links(
        &mut self,
        graph: &CornerGraph,
        real: FilteredGraph,
        steps: usize,
    ) -> bool {
        self.links_revision == real.off_mesh.revision || self.compare_links(graph, real, steps)
    }

    fn compare_links(&mut self, graph: &CornerGraph, real: FilteredGraph, steps: usize) -> bool {
        let mut links = std::mem::take(&mut self.links);
        links.clear();
        for_each_link(&real, |link, polygons, hop| {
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
        let is_done = links.iter().all(|&(key, from, edge)| {
            let ends = self
                .of_links
                .get(&key)
                .copied()
                .or_else(|| (self.steps < steps).then(|| self.add_link(graph, key))?);
            ends.map(|ends| {
                self.added[ends[from] as usize - graph.corners.len()].link =
                    Some(LinkEdge { to: ends[1 - from], ..edge })
            })
            .is_some()
        });
        self.links = links;
        self.links_revision = if is_done { real.off_mesh.revision } else { u64::MAX };
        is_done
    }

    fn add_link(&mut self, graph: &CornerGraph, key: LinkKey) -> Option<[u32; 2]> {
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
        Some([first, second])
    }

    /// Edges to a removed corner stay in their lists until a search meets them.
    fn remove(&mut self, graph: &CornerGraph, corner: u32) {
        self.points[corner as usize - graph.corners.len()] = None;
        self.removed += 1;
        self.edges[2 * corner as usize..][..2].fill(Vec::new());
    }

    /// Adds a corner that lies on `self.polygons`, with its edges.
    fn add(&mut self, graph: &CornerGraph, corner: WallCorner) -> Option<u32> {
        let polygon = *self.polygons.first()?;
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
                // Two tiles may each have a corner at one point, but no path needs both.
                let is_twin = way == Offset(0, 0) && !corner.is_link_end() && !seen.is_link_end();
                neighbours.extend(
                    (is_between(rays, way)
                        && corner.is_tangent(way)
                        && seen.is_tangent(way)
                        && !is_twin)
                        .then_some(other),
                );
            }
        }
        if let Some(landmarks) = graph.baked.landmarks() {
            let (view, point) = (graph.baked.polygon(polygon), graph.origin + corner.point.fine());
            range = view.loaded.fan_ranges(landmarks).at(landmarks, &view, point);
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
        self.added.push(Added { corner, polygon, range, link: None });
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
