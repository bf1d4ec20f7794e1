//! Carries a root's sight from polygon to polygon.
//!
//! Nearly every cone that is queued is also expanded, so estimating each would be a waste. Cones
//! are followed at once, depth first, and meet the frontier only every few polygons.

use navtile_core::geometry::cross_near;
use navtile_core::{Corner, Edge, Exit, Fine, Polygon, TileCoord, Vertex};

use super::Search;
use super::aim::{Ends, Rays};
use crate::graph::{Hand, LoadedTile, Opening, PolygonIndex, PolygonView, TileGraph};

/// How many polygons a cone may cross before it is estimated again. It bounds the recursion.
const FREE_STEPS: u8 = 6;

/// The same for the first polygons of a search, when a short one would feel the waste.
const EARLY_FREE_STEPS: u8 = 2;
const EARLY_STEPS: usize = 100;

/// How a cone enters a polygon.
#[derive(Clone, Copy)]
struct Entry {
    polygon: u32,
    edge: u16,
    /// Whether each ray passes through the end of the edge.
    grazes: [bool; 2],
}

/// A cone that waits in the frontier.
#[derive(Clone, Copy)]
pub struct Cone {
    rays: Rays,
    entry: Entry,
    step: u32,
    root: u32,
}

/// A root looking at a tile.
pub struct Sight<'a> {
    pub mesh: &'a TileGraph,
    slot: &'a LoadedTile,
    polygons: &'a [Polygon],
    coord: TileCoord,
    origin: Fine,
    /// From the root to the tile's origin.
    shift: Fine,
    pub root: u32,
    /// Those of the search and of off-mesh links.
    pub ends: Ends,
    /// Whether the filter may make corners that the tile does not know.
    pub is_filtered: bool,
}

/// A root looking across a polygon.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub sight: &'a Sight<'a>,
    pub polygon: u32,
    /// The step into the polygon.
    pub step: u32,
}

impl Sight<'_> {
    /// From the root to a point of the tile.
    #[inline]
    pub fn to(&self, vertex: Vertex) -> Fine {
        self.shift + vertex.into()
    }
}

impl<'a> View<'a> {
    #[inline]
    pub fn face(&self) -> PolygonView<'a> {
        let Sight { slot, coord, origin, .. } = *self.sight;
        PolygonView::new(slot, PolygonIndex { coord, index: self.polygon }, origin)
    }

    #[inline]
    pub fn to(&self, vertex: Vertex) -> Fine {
        self.sight.to(vertex)
    }
}

impl Search {
    #[inline(always)]
    pub(super) fn sight<'a>(
        &self,
        mesh: &'a TileGraph,
        slot: &'a LoadedTile,
        coord: TileCoord,
        root: u32,
    ) -> Sight<'a> {
        let origin = mesh.settings.origin(coord);
        let shift = origin - self.roots[root as usize].point;
        let is_busy =
            self.floods || slot.has_a_fork() || !mesh.off_mesh.attachments(coord).is_empty();
        let ends = if is_busy { Ends::ANYWHERE } else { self.aim.ends_in(coord) };
        let is_filtered = slot.tile.has_many_areas() && !self.filter.allows_all();
        Sight {
            mesh,
            slot,
            polygons: slot.tile.polygons(),
            coord,
            origin,
            shift,
            root,
            ends,
            is_filtered,
        }
    }

    #[inline]
    pub(super) fn expand_cone(&mut self, mesh: &TileGraph, cone: Cone) {
        let Cone { rays, entry, step, root } = cone;
        if self.roots[root as usize].is_outdone {
            return;
        }
        let coord = self.steps[step as usize].place.coord;
        let sight = &self.sight(mesh, mesh.slot(coord), coord, root);
        self.cross_polygon(sight, entry, step, rays, self.free_steps());
    }

    #[inline]
    fn free_steps(&self) -> u8 {
        if self.steps.len() < EARLY_STEPS { EARLY_FREE_STEPS } else { FREE_STEPS }
    }

    /// Enters a polygon through the stretch between `ends` of one of its edges.
    #[inline(always)]
    fn enter(&mut self, view: View, edge: u16, ends: [Vertex; 2], rays: Rays) -> Entry {
        let mut grazes = [
            cross_near(rays[0], view.to(ends[0])) == 0,
            cross_near(rays[1], view.to(ends[1])) == 0,
        ];
        let [start, end] = view.face().ends(edge.into());
        if ends != [end, start] {
            for (i, vertex, hand) in [(0, end, Hand::Right), (1, start, Hand::Left)] {
                if grazes[i] && ends[i] != vertex {
                    self.meet(view, edge.into(), ends[i], hand);
                    grazes[i] = false;
                }
            }
        }
        Entry { polygon: view.polygon, edge, grazes }
    }

    /// The far edges run from right to left: those beside the cone, those in it, and the rest.
    fn cross_polygon(
        &mut self,
        sight: &Sight,
        entry: Entry,
        step: u32,
        rays: Rays,
        free_steps: u8,
    ) {
        let ([right, left], view) = (rays, View { sight, polygon: entry.polygon, step });
        if sight.ends.may_be_on(entry.polygon) && self.spot_ends(view, Some(rays)) {
            return;
        }
        let edges = sight.slot.tile.edges(&sight.polygons[entry.polygon as usize]);
        let after = |k: usize| if k + 1 == edges.len() { 0 } else { k + 1 };
        let (way_in, mut grazes) = (usize::from(entry.edge), entry.grazes[0]);
        let first = after(way_in);
        let (mut k, mut next) = (first, after(first));
        let mut to = sight.to(edges[next].from);
        let mut side = cross_near(right, to);
        if side <= 0 {
            while side <= 0 {
                (k, next, grazes) = (next, after(next), side == 0);
                to = sight.to(edges[next].from);
                side = cross_near(right, to);
            }
            if entry.grazes[0]
                & (grazes | sight.is_filtered | (edges[first].corner() != Corner::Never))
                && let Some(better) = self.graze(view, way_in, right, Hand::Right)
                && self.is_overtaken(sight, [edges[first].from, edges[way_in].from], left, better)
            {
                return;
            }
        }
        side = cross_near(
            left,
            sight.to(edges[way_in.checked_sub(1).unwrap_or(edges.len() - 1)].from),
        );
        let may_turn = (side == 0) | sight.is_filtered | (edges[way_in].corner() != Corner::Never);
        if entry.grazes[1] & (side >= 0) & may_turn
            && let Some(better) = self.graze(view, way_in, left, Hand::Left)
            && self.is_overtaken(sight, [edges[way_in].from, edges[first].from], right, better)
        {
            return;
        }
        let mut ray = right;
        loop {
            side = cross_near(left, to);
            if side >= 0 {
                break;
            }
            self.look_through(view, k, &edges[k], [ray, to], [grazes, true], free_steps);
            (k, next, ray, grazes) = (next, after(next), to, true);
            to = sight.to(edges[next].from);
        }
        self.look_through(view, k, &edges[k], [ray, left], [grazes, side == 0], free_steps);
    }

    /// Whether a way that reaches the first of an entry's `ends` at the cost `better` is shorter to
    /// all of the cone's stretch. It gains least at the far end, where `ray` crosses the entry.
    fn is_overtaken(&self, sight: &Sight, ends: [Vertex; 2], ray: Fine, better: f64) -> bool {
        let (near, ray) = (sight.to(ends[0]).as_dvec2(), ray.as_dvec2());
        let run = sight.to(ends[1]).as_dvec2() - near;
        let far = ray * (near.perp_dot(run) / ray.perp_dot(run));
        // The margin keeps rounding from deciding between equals.
        (better + near.distance(far)) * (1.0 + 1e-9)
            < self.roots[sight.root as usize].cost + far.length()
    }

    /// Passes on what is seen between `rays` through `edge`, which is the polygon's `k`th.
    #[inline(always)]
    fn look_through(
        &mut self,
        view: View,
        k: usize,
        edge: &Edge,
        rays: Rays,
        grazes: [bool; 2],
        free_steps: u8,
    ) {
        let sight = view.sight;
        if edge.exit() == Exit::Polygon {
            let (polygon, twin) = edge.across(view.polygon);
            let entry = Entry { polygon, edge: twin, grazes };
            let Polygon { pocket, area, .. } = sight.polygons[entry.polygon as usize];
            if (pocket & !sight.ends.are_in_pockets)
                || (sight.is_filtered && !self.filter.allows(area))
            {
                return;
            }
            let step = self.step(PolygonIndex { coord: sight.coord, index: polygon }, view.step);
            match free_steps.checked_sub(1) {
                Some(free_steps) => self.cross_polygon(sight, entry, step, rays, free_steps),
                None => self.queue_cone(view, k, entry, step, rays),
            }
        } else if edge.exit() != Exit::Wall {
            self.pass_border(view, k, edge, rays, grazes, free_steps);
        }
    }

    /// Lets a cone wait in the frontier, at edge `k` of the polygon that it leaves.
    #[inline(never)]
    fn queue_cone(&mut self, view: View, k: usize, entry: Entry, step: u32, rays: Rays) {
        let (stretch, root) = (view.face().ends(k).map(|end| view.to(end)), view.sight.root);
        let from = &self.roots[root as usize];
        let ahead = self.aim.least_through(from.point, stretch, rays) * (1.0 + self.slack);
        self.frontier.push_cone(from.cost + ahead, Cone { rays, entry, step, root });
    }

    /// The same for an edge that is not simply crossed. Most are portals with one just like them.
    #[inline(never)]
    fn pass_border(
        &mut self,
        view: View,
        k: usize,
        edge: &Edge,
        rays: Rays,
        grazes: [bool; 2],
        free_steps: u8,
    ) {
        let &Sight { mesh, slot, coord, root, .. } = view.sight;
        if let Exit::Portal(side) = edge.exit()
            && let Some(link) = slot.whole_link(side, edge.portal())
            && self.filter.allows_all()
        {
            let (coord, polygon) = (coord.neighbour(side), link.polygon);
            let entry = Entry { polygon, edge: link.edge, grazes };
            let step = self.step(PolygonIndex { coord, index: polygon }, view.step);
            let Some(free_steps) = free_steps.checked_sub(1) else {
                return self.queue_cone(view, k, entry, step, rays);
            };
            let sight = &self.sight(mesh, mesh.slot(coord), coord, root);
            self.cross_polygon(sight, entry, step, rays, free_steps);
        } else {
            self.pass_openings(view, k, rays, free_steps);
        }
    }

    /// As [`Self::look_through`], for a root that stands on the polygon.
    #[inline]
    pub(super) fn look_out(
        &mut self,
        view: View,
        k: usize,
        edge: &Edge,
        rays: Rays,
        grazes: [bool; 2],
    ) {
        self.look_through(view, k, edge, rays, grazes, self.free_steps());
    }

    #[inline(never)]
    fn pass_openings(&mut self, view: View, k: usize, rays: Rays, free_steps: u8) {
        let (face, &Sight { mesh, root, .. }) = (view.face(), view.sight);
        for opening @ Opening { beyond, ends, entry } in face.openings(k) {
            if !self.filter.allows_all() && !self.filter.allows(mesh.face(beyond).polygon.area) {
                continue;
            }
            let stretch = [view.to(ends[0]), view.to(ends[1])];
            let [mut right, mut left] = rays;
            if ends != face.ends(k) {
                if cross_near(right, stretch[1]) <= 0 || cross_near(left, stretch[0]) >= 0 {
                    continue;
                }
                right = if cross_near(right, stretch[0]) > 0 { stretch[0] } else { right };
                left = if cross_near(left, stretch[1]) < 0 { stretch[1] } else { left };
            }
            let (rays, entry) = ([right, left], entry as u16);
            if face.slot.has_a_fork() && !self.forks.looks.insert((root, rays, ends, beyond)) {
                continue;
            }
            let ends = opening.ends_beyond(face.place.coord, mesh.settings.span());
            let step = self.step(beyond, view.step);
            let sight = &self.sight(mesh, mesh.slot(beyond.coord), beyond.coord, root);
            let entry = self.enter(View { sight, polygon: beyond.index, step }, entry, ends, rays);
            match free_steps.checked_sub(1) {
                Some(free_steps) => self.cross_polygon(sight, entry, step, rays, free_steps),
                None => self.queue_cone(view, k, entry, step, rays),
            }
        }
    }
}
