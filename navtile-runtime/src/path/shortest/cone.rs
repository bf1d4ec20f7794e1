//! Pushes a cone from polygon to polygon, and splits it at each vertex that it sees.
//!
//! Within a tile, cones are followed at once, depth first. They are estimated and go back to the
//! queue at each portal, and after every few polygons.

use navtile_core::geometry::cross_near;
use navtile_core::{Corner, Edge, Exit, Fine, Polygon, TileCoord, Vertex};

use super::engine::{ConeSearch, Objective, Watched};
use crate::graph::{FilteredGraph, Hand, LoadedTile, Opening, PolygonIndex, PolygonView};
use crate::path::goals::Rays;

/// How many polygons a cone may cross before it is estimated again. It bounds the recursion.
pub const MAX_DEPTH: u8 = 8;

/// How a cone enters a polygon.
#[derive(Clone, Copy)]
struct EdgeEntry {
    polygon: u32,
    edge: u16,
    /// Whether each ray passes through the end of the edge.
    grazes: [bool; 2],
}

/// A cone that waits in the queue.
#[derive(Clone, Copy)]
pub struct Cone {
    rays: Rays,
    /// The tile that it enters.
    coord: TileCoord,
    entry: EdgeEntry,
    pub root: u32,
}

impl Cone {
    /// Cones that can be joined have the same hash.
    #[inline]
    pub fn hash(&self) -> usize {
        let tile = (self.coord.x as u32).wrapping_mul(0x85eb_ca6b)
            ^ (self.coord.z as u32).wrapping_mul(0xc2b2_ae35);
        let rest = self.root << 12 ^ self.entry.polygon << 3 ^ u32::from(self.entry.edge);
        ((tile ^ rest).wrapping_mul(0x9e37_79b9) >> 12) as usize
    }

    /// One cone in place of two that enter the same edge from the same root, side by side.
    #[inline]
    pub fn joined(&self, other: &Self) -> Option<Self> {
        let place = |it: &Self| (it.root, it.entry.polygon, it.entry.edge, it.coord);
        let (right, left) = match place(self) == place(other) {
            true if self.rays[1] == other.rays[0] => (self, other),
            true if other.rays[1] == self.rays[0] => (other, self),
            _ => return None,
        };
        let entry =
            EdgeEntry { grazes: [right.entry.grazes[0], left.entry.grazes[1]], ..self.entry };
        Some(Self { rays: [right.rays[0], left.rays[1]], entry, ..*self })
    }
}

/// What stays the same while the cones of one root cross one tile.
pub struct TileView<'a> {
    pub graph: FilteredGraph<'a>,
    pub loaded: &'a LoadedTile,
    polygons: &'a [Polygon],
    coord: TileCoord,
    origin: Fine,
    /// From the root to the tile's origin.
    shift: Fine,
    pub root: u32,
    /// The polygons that hold a goal or a link.
    pub watched: Watched,
    pub has_links: bool,
    /// Whether the filter may make corners that the tile does not know.
    pub is_filtered: bool,
}

/// One polygon, as one root sees it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub tile: &'a TileView<'a>,
    /// The polygon's number in its tile.
    pub number: u32,
}

impl TileView<'_> {
    /// From the root to a point of the tile.
    #[inline]
    pub fn offset(&self, vertex: Vertex) -> Fine {
        self.shift + vertex.into()
    }
}

impl<'a> View<'a> {
    #[inline]
    pub fn polygon(&self) -> PolygonView<'a> {
        PolygonView::new(self.tile.loaded, self.index(), self.tile.origin)
    }

    #[inline]
    pub fn offset(&self, vertex: Vertex) -> Fine {
        self.tile.offset(vertex)
    }

    #[inline]
    pub fn index(&self) -> PolygonIndex {
        PolygonIndex { coord: self.tile.coord, number: self.number }
    }

    /// From the root to the ends of edge `k`.
    #[inline]
    pub fn edge(&self, k: usize) -> [Fine; 2] {
        let [from, to] = self.polygon().edge_ends(k);
        [self.offset(from), self.offset(to)]
    }
}

impl<O: Objective> ConeSearch<O> {
    #[inline(always)]
    pub(super) fn tile_view<'a>(
        &self,
        graph: FilteredGraph<'a>,
        loaded: &'a LoadedTile,
        coord: TileCoord,
        root: u32,
    ) -> TileView<'a> {
        let origin = graph.settings.origin(coord);
        let shift = origin - self.tree.root(root).point;
        let has_links = O::TURNS_CORNERS && !graph.off_mesh.attachments(coord).is_empty();
        let watched = if has_links { Watched::ALL } else { self.objective.watched(coord) };
        let is_filtered = graph.may_divide(loaded);
        let polygons = loaded.tile.polygons();
        TileView {
            graph,
            loaded,
            polygons,
            coord,
            origin,
            shift,
            root,
            watched,
            has_links,
            is_filtered,
        }
    }

    #[inline]
    pub(super) fn expand_cone(&mut self, graph: FilteredGraph, cone: Cone) {
        let Cone { rays, coord, entry, root } = cone;
        if self.tree.root(root).is_dominated {
            return;
        }
        let tile = &self.tile_view(graph, graph.graph.loaded(coord), coord, root);
        self.cross_polygon(tile, entry, rays, MAX_DEPTH);
    }

    /// Enters a polygon through a part of one of its edges, which lies between `ends`. A ray through
    /// an end that is no vertex of this polygon may still graze a corner of the one behind.
    #[inline(always)]
    fn enter(&mut self, view: View, edge: u16, ends: [Vertex; 2], rays: Rays) -> EdgeEntry {
        let mut grazes = [
            cross_near(rays[0], view.offset(ends[0])) == 0,
            cross_near(rays[1], view.offset(ends[1])) == 0,
        ];
        let [start, end] = view.polygon().edge_ends(edge.into());
        if O::TURNS_CORNERS && ends != [end, start] {
            for (i, vertex, hand) in [(0, end, Hand::Right), (1, start, Hand::Left)] {
                if grazes[i] && ends[i] != vertex {
                    self.queue_turn(view, edge.into(), ends[i], hand);
                    grazes[i] = false;
                }
            }
        }
        EdgeEntry { polygon: view.number, edge, grazes }
    }

    /// Passes a cone across a polygon. The other edges come in order from right to left: first any
    /// that lie right of the cone, then those that it sees, and then the rest. A ray that passes
    /// through an end of the entry may find a corner there.
    fn cross_polygon(&mut self, tile: &TileView, entry: EdgeEntry, rays: Rays, depth_left: u8) {
        let ([right, left], view) = (rays, View { tile, number: entry.polygon });
        self.steps += 1;
        if tile.watched.contains(entry.polygon) && self.inspect(view, Some(rays)) {
            return;
        }
        let edges = tile.loaded.tile.edges(&tile.polygons[entry.polygon as usize]);
        let after = |k: usize| if k + 1 == edges.len() { 0 } else { k + 1 };
        let (k_in, mut grazes) = (usize::from(entry.edge), entry.grazes[0]);
        let first = after(k_in);
        let (mut k, mut next) = (first, after(first));
        let mut to = tile.offset(edges[next].from);
        let mut side = cross_near(right, to);
        if side <= 0 {
            while side <= 0 {
                (k, next, grazes) = (next, after(next), side == 0);
                to = tile.offset(edges[next].from);
                side = cross_near(right, to);
            }
            if O::TURNS_CORNERS
                && entry.grazes[0]
                    & (grazes | tile.is_filtered | (edges[first].corner() != Corner::Never))
                && let Some(better) = self.graze(view, k_in, right, Hand::Right)
                && self.is_overtaken(tile, [edges[first].from, edges[k_in].from], left, better)
            {
                return;
            }
        }
        let last = k_in.checked_sub(1).unwrap_or(edges.len() - 1);
        side = cross_near(left, tile.offset(edges[last].from));
        let may_turn = (side == 0) | tile.is_filtered | (edges[k_in].corner() != Corner::Never);
        if O::TURNS_CORNERS
            && entry.grazes[1] & (side >= 0) & may_turn
            && let Some(better) = self.graze(view, k_in, left, Hand::Left)
            && self.is_overtaken(tile, [edges[k_in].from, edges[first].from], right, better)
        {
            return;
        }
        let mut ray = right;
        loop {
            side = cross_near(left, to);
            if side >= 0 {
                break;
            }
            self.look_through(view, k, &edges[k], [ray, to], [grazes, true], depth_left);
            (k, next, ray, grazes) = (next, after(next), to, true);
            to = tile.offset(edges[next].from);
        }
        self.look_through(view, k, &edges[k], [ray, left], [grazes, side == 0], depth_left);
    }

    /// Whether the cone can be dropped, because another path reaches the first of the entry's `ends`
    /// at the cost `better` and is then shorter to all that the cone sees of the entry. That path
    /// gains least at the far end, where `ray` crosses the entry, so only that point is tested.
    fn is_overtaken(&self, tile: &TileView, ends: [Vertex; 2], ray: Fine, better: f64) -> bool {
        let (near, ray) = (tile.offset(ends[0]).as_dvec2(), ray.as_dvec2());
        let run = tile.offset(ends[1]).as_dvec2() - near;
        let far = ray * (near.perp_dot(run) / ray.perp_dot(run));
        // The margin keeps rounding from deciding between equals.
        (better + near.distance(far)) * (1.0 + 1e-9) < self.tree.root(tile.root).cost + far.length()
    }

    /// Passes on what is seen between `rays` through `edge`, which is the polygon's `k`th. `grazes`
    /// tells which of the rays pass through its ends.
    #[inline(always)]
    pub(super) fn look_through(
        &mut self,
        view: View,
        k: usize,
        edge: &Edge,
        rays: Rays,
        grazes: [bool; 2],
        depth_left: u8,
    ) {
        let tile = view.tile;
        if edge.exit() == Exit::Polygon {
            let (polygon, twin) = edge.across(view.number);
            let entry = EdgeEntry { polygon, edge: twin, grazes };
            let beyond: &Polygon = &tile.polygons[entry.polygon as usize];
            if (beyond.pocket & !tile.watched.enters_dead_ends)
                || (tile.is_filtered && !tile.graph.allows_in(tile.loaded, beyond))
            {
                return;
            }

            match depth_left.checked_sub(1) {
                Some(depth_left) => self.cross_polygon(tile, entry, rays, depth_left),
                None => self.pause(view, k, entry, rays),
            }
        } else if edge.exit() != Exit::Wall {
            self.pass_border(view, k, edge, rays, grazes);
        }
    }

    /// Queues a cone that has crossed [`MAX_DEPTH`] polygons of one tile.
    #[inline(never)]
    fn pause(&mut self, view: View, k: usize, entry: EdgeEntry, rays: Rays) {
        self.queue_cone(view, k, view.tile.coord, entry, rays);
    }

    /// Lets a cone wait in the queue, at edge `k` of the polygon that it leaves.
    #[inline(always)]
    fn queue_cone(&mut self, view: View, k: usize, coord: TileCoord, entry: EdgeEntry, rays: Rays) {
        let root = view.tile.root;
        let estimate = self.objective.estimate_cone(view, k, self.tree.root(root), rays);
        if estimate != f64::INFINITY {
            self.queue.push_cone(estimate, Cone { rays, coord, entry, root });
        }
    }

    /// Does the work of [`Self::look_through`] for a portal or a cut between layers. The quick case
    /// is a portal that faces one with the same ends.
    #[inline(never)]
    fn pass_border(&mut self, view: View, k: usize, edge: &Edge, rays: Rays, grazes: [bool; 2]) {
        let &TileView { graph, loaded, coord, .. } = view.tile;
        if let Exit::Portal(side) = edge.exit()
            && let Some(link) = loaded.whole_link(side, edge.portal())
        {
            let beyond = PolygonIndex { coord: coord.neighbour(side), number: link.polygon };
            if graph.allows_index(beyond) {
                self.queue_cone(
                    view,
                    k,
                    beyond.coord,
                    EdgeEntry { polygon: beyond.number, edge: link.edge, grazes },
                    rays,
                );
            }
        } else {
            self.pass_openings(view, k, rays);
        }
    }

    /// Narrows a cone to each opening of edge `k`, and passes it on.
    #[inline(never)]
    fn pass_openings(&mut self, view: View, k: usize, rays: Rays) {
        let (polygon, &TileView { graph, root, .. }) = (view.polygon(), view.tile);
        for opening @ Opening { beyond, ends, entry } in polygon.openings(k) {
            if !graph.allows_index(beyond) {
                continue;
            }
            let stretch = [view.offset(ends[0]), view.offset(ends[1])];
            let [mut right, mut left] = rays;
            if ends != polygon.edge_ends(k) {
                if cross_near(right, stretch[1]) <= 0 || cross_near(left, stretch[0]) >= 0 {
                    continue;
                }
                right = if cross_near(right, stretch[0]) > 0 { stretch[0] } else { right };
                left = if cross_near(left, stretch[1]) < 0 { stretch[1] } else { left };
            }
            let ends = opening.ends_beyond(polygon.index.coord, graph.settings.span());
            let tile = &self.tile_view(graph, graph.graph.loaded(beyond.coord), beyond.coord, root);
            let entry =
                self.enter(View { tile, number: beyond.number }, entry as u16, ends, [right, left]);
            self.queue_cone(view, k, beyond.coord, entry, [right, left]);
        }
    }
}
