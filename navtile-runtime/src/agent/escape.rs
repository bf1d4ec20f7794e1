//! Gets an agent out from under an obstacle, over the floor as it was baked: so never through a
//! wall, and never to the storey below.

use glam::DVec3;
use navtile_core::{Exit, Fine, HalfLink};

use crate::graph::{FilteredGraph, PolygonIndex, PolygonView, TileGraph};
use crate::spatial::{Containment, Flood, Location};

/// A polygon of a tile as baked. Only the geometry in plan of its [`PolygonView`] is meaningful.
struct BakedPolygon<'a>(PolygonView<'a>);

impl<'a> BakedPolygon<'a> {
    fn new(graph: &'a TileGraph, index: PolygonIndex) -> Self {
        let (loaded, origin) = (graph.loaded(index.coord), graph.settings.origin(index.coord));
        let stored = &loaded.base().polygons()[index.number as usize];
        Self(PolygonView { loaded, index, stored, edges: loaded.base().edges(stored), origin })
    }

    fn is_same_storey(&self, graph: &TileGraph, point: Fine, position: DVec3) -> bool {
        let height = self.0.loaded.base().heights(self.0.stored).at(point - self.0.origin);
        graph.is_same_storey(position.with_y(graph.settings.height_to_world(height)), position)
    }

    /// Visits the baked polygons beyond edge `k`.
    fn neighbours(&self, graph: &TileGraph, k: usize, mut each: impl FnMut(PolygonIndex)) {
        let (base, edge, coord) = (self.0.loaded.base(), &self.0.edges[k], self.0.index.coord);
        match edge.exit() {
            Exit::Wall => {}
            Exit::Polygon => {
                each(PolygonIndex { coord, number: edge.across(self.0.index.number).0 })
            }
            Exit::Cut => HalfLink::of_portal(base.cuts(), edge.portal())
                .iter()
                .for_each(|link| each(PolygonIndex { coord, number: link.polygon })),
            Exit::Portal(side) => {
                let coord = coord.neighbour(side);
                let Some(other) = graph.tiles.get(coord) else { return };
                base.link(side, other.base(), |link, _| {
                    if link.portal == edge.portal() {
                        each(PolygonIndex { coord, number: link.polygon });
                    }
                });
            }
        }
    }

    /// The points on it where the open floor of its tile comes closest to `point`.
    fn open_points(&self, graph: FilteredGraph, point: Fine) -> impl Iterator<Item = Location> {
        let [low, high] = self.0.stored.bounds;
        graph.polygons(self.0.loaded).filter_map(move |polygon| {
            let [from, to] = polygon.stored.bounds;
            let meets = from.x <= high.x && from.z <= high.z && to.x >= low.x && to.z >= low.z;
            let near = (meets && graph.allows(&polygon)).then(|| polygon.closest(point))?;
            let exit = (self.0.containment(near) != Containment::Outside)
                .then(|| graph.location(&polygon, near))?;
            self.is_same_storey(&graph, near, exit.position()).then_some(exit)
        })
    }
}

/// The nearest open floor that the baked floor leads to from `position`, at `point` in plan.
pub fn escape(
    graph: FilteredGraph,
    flood: &mut Flood,
    position: DVec3,
    point: Fine,
) -> Option<Location> {
    flood.begin(&[baked_under(&graph, position, point)?]);
    let (mut best, mut least) = (None, f64::INFINITY);
    while let Some((reached, index)) = flood.next_within(least) {
        let baked = BakedPolygon::new(&graph, index);
        for exit in baked.open_points(graph, point) {
            let distance = exit.point.distance(point).max(reached);
            if distance < least {
                (best, least) = (Some(exit), distance);
            }
        }
        for k in 0..baked.0.edges.len() {
            let distance = baked.0.offset_to(baked.0.edge_ends(k), point).length();
            if distance < least {
                baked.neighbours(&graph, k, |index| flood.offer(distance, index));
            }
        }
    }
    best
}

/// The baked polygon under a position. Carving may have moved a wall outwards by up to a step.
fn baked_under(graph: &TileGraph, position: DVec3, point: Fine) -> Option<PolygonIndex> {
    let (mut best, mut least) = (None, Fine::PER_STEP as f64);
    graph.tiles.for_each_in(graph.tiles_meeting(point, point), |coord, loaded| {
        for number in 0..loaded.base().polygons().len() as u32 {
            let baked = BakedPolygon::new(graph, PolygonIndex { coord, number });
            let near = baked.0.closest(point);
            if near.distance(point) < least && baked.is_same_storey(graph, near, position) {
                (best, least) = (Some(baked.0.index), near.distance(point));
            }
        }
    });
    best
}
