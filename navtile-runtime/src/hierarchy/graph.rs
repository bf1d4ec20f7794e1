//! The graph that one route's coarse search runs over, built as the search reaches its tiles.
//!
//! A summary serves a tile that is as it was baked, if the filter treats all its floor alike. Any
//! other tile is read into a copy of the mesh, where it gets its obstacles, doors and links, and is
//! searched polygon by polygon. So the graph joins exactly what the whole mesh would.

use std::sync::Arc;

use glam::DVec2;
use navtile_core::{Area, AreaSet, Exit, Fine, Side, TileCoord};
use rustc_hash::{FxHashMap, FxHashSet};

use super::RouteError;
use super::cache::WorldCache;
use crate::filter::Filter;
use crate::format::{Entrance, Summary, TileAreas};
use crate::graph::{PolygonIndex, PolygonView};
use crate::mesh::Mesh;

/// Reading a tile counts as this many steps of a search.
const STEPS_PER_TILE: usize = 16;

/// How the search crosses a tile.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// It has no floor that the filter allows.
    Closed,
    /// By its summary, at this cost for each unit of length.
    Summary(f64),
    Polygons,
}

struct GraphTile {
    coord: TileCoord,
    detail: Detail,
    summary: Option<Arc<Summary>>,
    /// The numbers of the tiles beyond its sides, once an edge has led there.
    neighbours: [Option<u32>; 4],
    /// How many entrances the tiles before it have.
    first_entrance: u32,
}

/// Where a route is: just inside an entrance, or on a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// The number of the tile in this graph.
    tile: u32,
    /// The number of the entrance or of the polygon in that tile.
    part: u32,
}

/// A way out of a place.
#[derive(Clone, Copy)]
pub struct RouteEdge {
    pub to: Place,
    /// The right and the left end of the stretch that it leads through.
    pub gate: [DVec2; 2],
    /// How much longer than a straight line the way to the gate is.
    pub detour: f64,
    /// For an off-mesh link, where it lands and what it costs.
    pub link: Option<(DVec2, f64)>,
    /// Tells apart the ways into one place, and the way back through the same gate.
    pub key: NodeKey,
    pub reverse_key: NodeKey,
}

/// Names a node of the search. Entrances are numbered densely, which spares most nodes a hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum NodeKey {
    Entrance(u32),
    Polygon { to: Place, from: Place, point: [u8; 2] },
}

/// Which way a search runs along one-way links.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

/// Lengths are in sub-steps, and points are relative to the route's start.
pub struct RouteGraph {
    /// The mesh's edits, with the tiles that are searched polygon by polygon.
    pub patch: Mesh,
    pub filter: Filter,
    origin: Fine,
    /// The areas of the world's tiles, with how the filter treats each set of them.
    areas: Option<(Arc<TileAreas>, Vec<Detail>)>,
    is_filtered: bool,
    /// Whether every tile is searched polygon by polygon.
    pub ignores_summaries: bool,
    /// What a unit of length costs on the cheapest and on the dearest ground or link that is allowed.
    pub least_cost: f64,
    pub greatest_cost: f64,
    /// The tiles that the route's ends may snap into.
    pub end_tiles: FxHashSet<TileCoord>,
    tiles: Vec<GraphTile>,
    numbers: FxHashMap<TileCoord, u32>,
    pub entrance_count: u32,
    /// The tiles that were met and are not as they were baked.
    pub edited: Vec<TileCoord>,
    /// The steps that searches have taken, with those for reading tiles.
    pub work: usize,
}

impl RouteGraph {
    pub fn new(
        cache: &mut WorldCache,
        mesh: &Mesh,
        filter: &Filter,
        origin: Fine,
    ) -> Result<Self, RouteError> {
        let is_filtered = filter.tells_areas_apart();
        let areas = if is_filtered { cache.areas()? } else { None };
        let details = |areas: &TileAreas| {
            Vec::from_iter(areas.sets().iter().map(|&set| detail_for(filter, set)))
        };
        let [least_cost, greatest_cost] = cost_range(mesh, filter, areas.as_deref());
        Ok(Self {
            patch: mesh.without_tiles(),
            filter: filter.clone(),
            origin,
            least_cost,
            greatest_cost,
            areas: areas.map(|areas| (Arc::clone(&areas), details(&areas))),
            is_filtered,
            ignores_summaries: false,
            end_tiles: FxHashSet::default(),
            tiles: Vec::new(),
            numbers: FxHashMap::default(),
            entrance_count: 0,
            edited: Vec::new(),
            work: 0,
        })
    }

    #[inline]
    pub fn relative(&self, point: Fine) -> DVec2 {
        (point - self.origin).as_dvec2()
    }

    pub fn coord(&self, place: Place) -> TileCoord {
        self.tiles[place.tile as usize].coord
    }

    /// The place of a polygon of the patch.
    pub fn place_of(
        &mut self,
        cache: &mut WorldCache,
        index: PolygonIndex,
    ) -> Result<Place, RouteError> {
        Ok(Place { tile: self.number(cache, index.coord)?, part: index.number })
    }

    /// Reads a tile into the patch.
    pub fn load(&mut self, cache: &mut WorldCache, coord: TileCoord) -> Result<(), RouteError> {
        self.work += STEPS_PER_TILE * usize::from(cache.load(&mut self.patch, coord)?);
        Ok(())
    }

    /// The number of a tile in this graph. The first call decides how it is crossed.
    fn number(&mut self, cache: &mut WorldCache, coord: TileCoord) -> Result<u32, RouteError> {
        if let Some(&number) = self.numbers.get(&coord) {
            return Ok(number);
        }
        let patch = &self.patch;
        let is_avoided = cache.avoided.contains(&coord);
        // A border is as the summaries say only if both its tiles are.
        let is_edited = patch.footprints(coord).next().is_some()
            || patch.rebaked(coord).is_some()
            || Side::ALL.into_iter().any(|side| patch.rebaked(coord.neighbour(side)).is_some());
        let links = patch.graph.tiles_near(patch.graph.off_mesh.near(coord));
        let stored = if is_avoided { None } else { cache.summary(coord)? };
        let summary = stored.map(|(_, stored)| Arc::clone(&stored.summary));
        let detail = match (stored.map(|(number, _)| number), &self.areas) {
            _ if is_avoided => Detail::Closed,
            _ if is_edited || !links.is_empty() || self.end_tiles.contains(&coord) => {
                Detail::Polygons
            }
            (None, _) if !cache.world.contains(coord) => Detail::Closed,
            _ if self.ignores_summaries => Detail::Polygons,
            (Some(_), _) if !self.is_filtered => Detail::Summary(1.0),
            (Some(number), Some((areas, details))) => details[areas.set_of(number)],
            _ => Detail::Polygons,
        };
        if detail == Detail::Polygons {
            // A link is attached only once the tiles at both its ends are there.
            links.into_iter().chain([coord]).try_for_each(|coord| self.load(cache, coord))?;
        }
        self.edited.extend((is_edited || is_avoided).then_some(coord));
        let first_entrance = self.entrance_count;
        self.entrance_count += summary.as_ref().map_or(0, |it| it.entrances.len() as u32);
        let number = self.tiles.len() as u32;
        self.tiles.push(GraphTile {
            coord,
            detail,
            summary,
            neighbours: [None; 4],
            first_entrance,
        });
        self.numbers.insert(coord, number);
        Ok(number)
    }

    #[inline]
    fn neighbour(
        &mut self,
        cache: &mut WorldCache,
        tile: u32,
        side: Side,
    ) -> Result<u32, RouteError> {
        let GraphTile { coord, neighbours, .. } = self.tiles[tile as usize];
        if let Some(number) = neighbours[side as usize] {
            return Ok(number);
        }
        let number = self.number(cache, coord.neighbour(side))?;
        self.tiles[tile as usize].neighbours[side as usize] = Some(number);
        self.tiles[number as usize].neighbours[side.opposite() as usize] = Some(tile);
        Ok(number)
    }

    /// Lists the ways out of a place, and gives the cost of a unit of length there.
    pub fn edges(
        &mut self,
        cache: &mut WorldCache,
        from: Place,
        direction: Direction,
        edges: &mut Vec<RouteEdge>,
    ) -> Result<f64, RouteError> {
        edges.clear();
        self.work += 1;
        match self.tiles[from.tile as usize].detail {
            Detail::Summary(rate) => self.summary_edges(cache, from, edges).map(|()| rate),
            _ => self.polygon_edges(cache, from, direction, edges),
        }
    }

    /// Leads across a tile to the other entrances of the same component.
    fn summary_edges(
        &mut self,
        cache: &mut WorldCache,
        from: Place,
        edges: &mut Vec<RouteEdge>,
    ) -> Result<(), RouteError> {
        let Some(summary) = self.tiles[from.tile as usize].summary.clone() else { return Ok(()) };
        let (entry, width) = (from.part as usize, self.patch.settings().fine_span() as f64);
        for (number, exit) in summary.entrances.iter().enumerate() {
            if number != entry && exit.component == summary.entrances[entry].component {
                let beyond = self.neighbour(cache, from.tile, exit.side)?;
                let from = Place { part: number as u32, ..from };
                let detour = summary.detour(entry, number) * width;
                self.cross_border(from, number, *exit, beyond, detour, edges);
            }
        }
        Ok(())
    }

    fn polygon_edges(
        &mut self,
        cache: &mut WorldCache,
        from: Place,
        direction: Direction,
        edges: &mut Vec<RouteEdge>,
    ) -> Result<f64, RouteError> {
        let index = PolygonIndex { coord: self.coord(from), number: from.part };
        let mut beyond = [0; 4];
        for k in 0..self.patch.graph.polygon(index).edges.len() {
            if let Exit::Portal(side) = self.patch.graph.polygon(index).edges[k].exit() {
                beyond[side as usize] = self.neighbour(cache, from.tile, side)?;
            }
        }
        let graph = self.patch.graph.filtered(&self.filter);
        let polygon = graph.polygon(index);
        let span = self.patch.settings().span();
        for (k, edge) in polygon.edges.iter().enumerate() {
            let tile = match edge.exit() {
                Exit::Portal(side) => beyond[side as usize],
                _ => from.tile,
            };
            if let (Exit::Portal(side), false) =
                (edge.exit(), self.tiles[tile as usize].detail == Detail::Polygons)
            {
                self.leave_by_portal(from, &polygon, side, edge.portal() as usize, tile, edges);
                continue;
            }
            for opening in polygon.openings(k).filter(|it| graph.allows_index(it.beyond)) {
                let to = Place { tile, part: opening.beyond.number };
                let [here, there] = [opening.ends[0], opening.ends_beyond(index.coord, span)[1]];
                edges.push(RouteEdge {
                    to,
                    gate: opening.ends.map(|end| self.relative(polygon.point(end))),
                    detour: 0.0,
                    link: None,
                    key: NodeKey::Polygon { to, from, point: [here.x, here.z] },
                    reverse_key: NodeKey::Polygon { to: from, from: to, point: [there.x, there.z] },
                });
            }
        }
        let rate = self.filter.cost(polygon.area());
        if !graph.off_mesh.is_empty() {
            self.link_edges(cache, from, index, direction, edges)?;
        }
        Ok(rate)
    }

    fn link_edges(
        &mut self,
        cache: &mut WorldCache,
        from: Place,
        index: PolygonIndex,
        direction: Direction,
        edges: &mut Vec<RouteEdge>,
    ) -> Result<(), RouteError> {
        let graph = self.patch.graph.filtered(&self.filter);
        let mut usable = Vec::new();
        for (number, attachment) in graph.off_mesh.attachments_on(index) {
            let Ok((other, landing)) = attachment.other else { continue };
            let is_usable = match direction {
                Direction::Forward => attachment.exit(graph).is_some(),
                Direction::Backward => {
                    let mut twins = graph.off_mesh.attachments_on(other).map(|(_, twin)| twin);
                    graph.allows_index(other)
                        && twins
                            .any(|it| it.link.id == attachment.link.id && it.exit(graph).is_some())
                }
            };
            let cost = attachment.cost * self.filter.cost(attachment.link.link.area);
            let ends = [attachment.point, landing].map(|point| self.relative(point));
            usable.extend(is_usable.then_some((number, other, ends, cost)));
        }
        for (number, other, [takeoff, landing], cost) in usable {
            let to = self.place_of(cache, other)?;
            // No polygon or entrance has such a number, so each attachment is a node of its own.
            let from = Place { part: !(number as u32), ..from };
            edges.push(RouteEdge {
                to,
                gate: [takeoff; 2],
                detour: 0.0,
                link: Some((landing, cost)),
                key: NodeKey::Polygon { to, from, point: [0; 2] },
                reverse_key: NodeKey::Polygon { to: from, from: to, point: [0; 2] },
            });
        }
        Ok(())
    }

    /// Leads from a portal into a tile that is not searched polygon by polygon.
    fn leave_by_portal(
        &self,
        from: Place,
        polygon: &PolygonView,
        side: Side,
        portal: usize,
        beyond: u32,
        edges: &mut Vec<RouteEdge>,
    ) {
        let portal = polygon.tile().portals(side)[portal];
        let entrances = self.tiles[from.tile as usize].summary.iter().flat_map(|it| &it.entrances);
        for (number, entrance) in entrances.enumerate() {
            let (low, high) = (entrance.low.max(portal.low), entrance.high.min(portal.high));
            if entrance.side == side && entrance.layer == polygon.stored.layer && low < high {
                let stretch = Entrance { low, high, ..*entrance };
                self.cross_border(from, number, stretch, beyond, 0.0, edges);
            }
        }
    }

    /// Leads through a `stretch` of the entrance with this `number`, into the tile `beyond`. At
    /// least one of the two tiles is crossed by its summary.
    #[inline]
    fn cross_border(
        &self,
        from: Place,
        number: usize,
        stretch: Entrance,
        beyond: u32,
        detour: f64,
        edges: &mut Vec<RouteEdge>,
    ) {
        let (near, far) = (&self.tiles[from.tile as usize], &self.tiles[beyond as usize]);
        let (Some(ours), Some(theirs)) = (&near.summary, &far.summary) else { return };
        let (side, back) = (stretch.side, stretch.side.opposite());
        // Both tiles list their border in the same order, which gives the entrance beyond.
        let twin = theirs.first_on(back) + number - ours.first_on(side);
        let Some(entrance) = theirs.entrances.get(twin) else { return };
        let gate = |low: u8, high: u8| {
            let ends = match side {
                Side::PosX | Side::NegZ => [low, high],
                Side::NegX | Side::PosZ => [high, low],
            };
            let point = |end| stretch.point(self.patch.settings(), near.coord, end);
            ends.map(|end| self.relative(point(i64::from(end) * Fine::PER_STEP)))
        };
        let reverse_key = NodeKey::Entrance(near.first_entrance + number as u32);
        match far.detail {
            Detail::Closed => {}
            Detail::Summary(_) => edges.push(RouteEdge {
                to: Place { tile: beyond, part: twin as u32 },
                gate: gate(stretch.low, stretch.high),
                detour,
                link: None,
                key: NodeKey::Entrance(far.first_entrance + twin as u32),
                reverse_key,
            }),
            Detail::Polygons => {
                let graph = self.patch.graph.filtered(&self.filter);
                let portals = self.patch.tile(far.coord).map_or(&[][..], |it| it.portals(back));
                for portal in portals {
                    let (low, high) = (stretch.low.max(portal.low), stretch.high.min(portal.high));
                    let polygon =
                        graph.polygon(PolygonIndex { coord: far.coord, number: portal.polygon });
                    if low < high
                        && polygon.stored.layer == entrance.layer
                        && graph.allows(&polygon)
                    {
                        let to = Place { tile: beyond, part: portal.polygon };
                        let key = NodeKey::Polygon { to, from, point: [low, high] };
                        let gate = gate(low, high);
                        edges.push(RouteEdge { to, gate, detour, link: None, key, reverse_key });
                    }
                }
            }
        }
    }
}

/// How to cross a tile that has these areas.
fn detail_for(filter: &Filter, areas: AreaSet) -> Detail {
    let details = areas.iter().map(|area| match filter.allows(area) {
        true => Detail::Summary(filter.cost(area)),
        false => Detail::Closed,
    });
    details.reduce(|a, b| if a == b { a } else { Detail::Polygons }).unwrap_or(Detail::Closed)
}

/// The least and the greatest cost of any allowed area that the world or the mesh's edits may have.
fn cost_range(mesh: &Mesh, filter: &Filter, baked: Option<&TileAreas>) -> [f64; 2] {
    if !filter.has_costs() {
        return [1.0; 2];
    }
    let mut present: AreaSet = match baked {
        Some(baked) => baked.sets().iter().flat_map(|set| set.iter()).collect(),
        None => (0..=u8::MAX).map(Area).collect(),
    };
    let painted = mesh.obstacles().filter_map(|(_, obstacle)| obstacle.painted_area());
    let linked = mesh.off_mesh_links().map(|(_, link)| link.area);
    let rebaked = mesh.rebaked_tiles().flat_map(|tile| tile.areas().iter());
    painted.chain(linked).chain(rebaked).for_each(|area| present.insert(area));
    let costs = || present.iter().filter(|&area| filter.allows(area)).map(|area| filter.cost(area));
    [costs().reduce(f64::min), costs().reduce(f64::max)].map(|cost| cost.unwrap_or(1.0))
}
