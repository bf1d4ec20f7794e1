//! Gets an agent out from under an obstacle, over the floor as it was baked: so never through a
//! wall, and never to the storey below.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use navtile_core::{Exit, Fine, HalfLink};
use rustc_hash::FxHashSet;

use crate::filter::Filter;
use crate::graph::{Holds, Location, PolygonIndex, PolygonView, TileGraph};

/// Spreads over baked polygons, in the order in which a growing circle reaches them.
#[derive(Default)]
pub struct Escape {
    /// By the bits of their distance, which order as it does.
    waiting: BinaryHeap<Reverse<(u64, PolygonIndex)>>,
    seen: FxHashSet<PolygonIndex>,
}

/// A polygon of a tile as baked. Only the geometry in plan of its [`PolygonView`] is meaningful.
struct Baked<'a>(PolygonView<'a>);

impl<'a> Baked<'a> {
    fn new(mesh: &'a TileGraph, place: PolygonIndex) -> Self {
        let (slot, origin) = (mesh.slot(place.coord), mesh.settings.origin(place.coord));
        let polygon = &slot.base().polygons()[place.index as usize];
        Self(PolygonView { slot, place, polygon, edges: slot.base().edges(polygon), origin })
    }

    fn is_level(&self, mesh: &TileGraph, point: Fine, position: DVec3) -> bool {
        let height = self.0.slot.base().heights(self.0.polygon).at(point - self.0.origin);
        mesh.is_level(position.with_y(mesh.settings.height_to_world(height)), position)
    }

    /// Visits the baked polygons beyond edge `k`.
    fn neighbours(&self, mesh: &TileGraph, k: usize, mut each: impl FnMut(PolygonIndex)) {
        let (base, edge, coord) = (self.0.slot.base(), &self.0.edges[k], self.0.place.coord);
        match edge.exit() {
            Exit::Wall => {}
            Exit::Polygon => each(PolygonIndex { coord, index: edge.across(self.0.place.index).0 }),
            Exit::Cut => HalfLink::of_portal(base.cuts(), edge.portal())
                .iter()
                .for_each(|link| each(PolygonIndex { coord, index: link.polygon })),
            Exit::Portal(side) => {
                let coord = coord.neighbour(side);
                let Some(other) = mesh.tiles.get(coord) else { return };
                base.link(side, other.base(), |link, _| {
                    if link.portal == edge.portal() {
                        each(PolygonIndex { coord, index: link.polygon });
                    }
                });
            }
        }
    }

    /// The points on it where the open floor of its tile comes closest to `point`.
    fn exits(
        &self,
        mesh: &TileGraph,
        filter: &Filter,
        point: Fine,
    ) -> impl Iterator<Item = Location> {
        let [low, high] = self.0.polygon.bounds;
        mesh.faces(self.0.slot).filter_map(move |face| {
            let [from, to] = face.polygon.bounds;
            let meets = from.x <= high.x && from.z <= high.z && to.x >= low.x && to.z >= low.z;
            let near = (meets && filter.allows(face.polygon.area)).then(|| face.closest(point))?;
            let exit =
                (self.0.holds(near) != Holds::Outside).then(|| mesh.location(&face, near))?;
            self.is_level(mesh, near, exit.position()).then_some(exit)
        })
    }
}

impl Escape {
    /// The nearest open floor that the baked floor leads to from `position`, at `point` in plan.
    pub fn find(
        &mut self,
        mesh: &TileGraph,
        filter: &Filter,
        position: DVec3,
        point: Fine,
    ) -> Option<Location> {
        self.seen.clear();
        self.waiting.clear();
        self.waiting.push(Reverse((0, footing(mesh, position, point)?)));
        let (mut best, mut least) = (None, f64::INFINITY);
        while let Some(Reverse((bits, place))) = self.waiting.pop() {
            let reached = f64::from_bits(bits);
            if reached >= least {
                break;
            }
            if !self.seen.insert(place) {
                continue;
            }
            let baked = Baked::new(mesh, place);
            for exit in baked.exits(mesh, filter, point) {
                let distance = exit.point.distance(point).max(reached);
                if distance < least {
                    (best, least) = (Some(exit), distance);
                }
            }
            let face = &baked.0;
            for k in 0..face.edges.len() {
                let along = face.share(k, (point - face.origin).as_dvec2()).clamp(0.0, 1.0);
                let start = (face.point(face.edges[k].from) - point).as_dvec2();
                let distance = (start + face.run(k).as_dvec2() * along).length().max(reached);
                if distance < least {
                    baked.neighbours(mesh, k, |it| {
                        self.waiting.push(Reverse((distance.to_bits(), it)))
                    });
                }
            }
        }
        best
    }
}

/// The baked polygon under a position. Carving may have moved a wall outwards by up to a step.
fn footing(mesh: &TileGraph, position: DVec3, point: Fine) -> Option<PolygonIndex> {
    let (mut best, mut least) = (None, Fine::PER_STEP as f64);
    mesh.tiles.for_each_in(mesh.tiles_meeting(point, point), |coord, slot| {
        for index in 0..slot.base().polygons().len() as u32 {
            let baked = Baked::new(mesh, PolygonIndex { coord, index });
            let near = baked.0.closest(point);
            if near.distance(point) < least && baked.is_level(mesh, near, position) {
                (best, least) = (Some(baked.0.place), near.distance(point));
            }
        }
    });
    best
}
