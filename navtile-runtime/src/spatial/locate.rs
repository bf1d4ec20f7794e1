//! Finds the point of the mesh for a position: the counterpart of Detour's `findNearestPoly`.

use std::iter::Enumerate;
use std::slice;

use glam::DVec3;
use navtile_core::{Fine, Polygon, TileCoord, Vertex};

use super::SnapRange;
use crate::error::MeshError;
use crate::graph::{Containment, gap};
use crate::graph::{FilteredGraph, LoadedTile, PolygonId, PolygonIndex, PolygonView, TileGraph};

/// A point on the mesh, with the polygon that holds it. It goes stale with that polygon.
#[derive(Clone, Copy, Debug)]
#[repr(C)] // The C API mirrors this layout.
pub struct Location {
    position: DVec3,
    pub(crate) point: Fine,
    polygon: PolygonId,
    /// Whether it is known to be off its polygon's border, which spares the next query a test.
    pub(crate) is_inside: bool,
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        (self.point, self.polygon) == (other.point, other.polygon)
    }
}

impl Location {
    /// Where it is, at the height of the floor.
    #[inline]
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// The polygon that holds it.
    #[inline]
    pub fn polygon(&self) -> PolygonId {
        self.polygon
    }
}

/// Ranks the floor round a position. All lengths are in sub-steps.
trait Ranking {
    /// The rank of floor that is `sqrt(plan)` away in plan and `rise` higher; lower is
    /// better. It grows with `plan`, and is infinite out of range.
    fn rank(&self, plan: f64, rise: f64) -> f64;

    /// How far away in plan floor can be and still rank as well as `rank`.
    fn reach(&self, rank: f64) -> f64;
}

/// Ranks floor by its distance, within a sphere.
struct Sphere {
    radius: f64,
}

impl Ranking for Sphere {
    #[inline]
    fn rank(&self, plan: f64, rise: f64) -> f64 {
        let squared = plan + rise * rise;
        if squared <= self.radius * self.radius { squared } else { f64::INFINITY }
    }

    #[inline]
    fn reach(&self, rank: f64) -> f64 {
        rank.sqrt().min(self.radius)
    }
}

/// Ranks floor within a cylinder. Floor straight above or below comes before a nearer point of the same slope.
struct Cylinder {
    radius: f64,
    up: f64,
    down: f64,
    climb: f64,
}

impl Ranking for Cylinder {
    #[inline]
    fn rank(&self, plan: f64, rise: f64) -> f64 {
        match plan <= self.radius * self.radius && rise <= self.up && -rise <= self.down {
            true if plan == 0.0 => rise.abs(),
            true => rise.abs() + self.climb + 2.0 * plan.sqrt(),
            false => f64::INFINITY,
        }
    }

    #[inline]
    fn reach(&self, rank: f64) -> f64 {
        ((rank - self.climb) / 2.0).clamp(0.0, self.radius)
    }
}

/// A search for the best floor round one position.
struct PointSearch<'a, R, A> {
    graph: &'a TileGraph,
    ranking: R,
    admits: A,
    point: Fine,
    y: f64,
    rank: f64,
    /// The square of the reach at that rank.
    reach: f64,
    /// The best polygon so far, with the height of its floor.
    best: Option<(PolygonView<'a>, Contact, f64)>,
}

/// Where on a polygon the closest point to the position is.
#[derive(Clone, Copy)]
enum Contact {
    /// Straight above or below.
    Over(Containment),
    /// On this edge, at a share of the way along it.
    Border(usize, f64),
}

impl<'a, R: Ranking, A: Fn(&PolygonView) -> bool> PointSearch<'a, R, A> {
    fn run(
        graph: &'a TileGraph,
        position: DVec3,
        ranking: R,
        admits: A,
    ) -> Result<Option<Location>, MeshError> {
        let (settings, point) = (&graph.settings, graph.plan(position)?);
        let (rank, reach) = (f64::INFINITY, ranking.reach(f64::INFINITY));
        let (y, reach) = (position.y, reach * reach);
        let mut search = Self { graph, ranking, admits, point, y, rank, reach, best: None };
        let own_tile = settings.tile_of(point);
        if let Some(loaded) = graph.tiles.get(own_tile) {
            search.try_interiors(own_tile, loaded);
            let Fine { x, z } = point - settings.origin(own_tile);
            if search.reach > 0.0 {
                search.try_borders(own_tile, loaded);
            } else if x > 0 && z > 0 {
                return Ok(search.finish());
            }
        }
        // The box doubles, so that a vast range costs no more than the distance to the floor.
        let (mut searched, mut limit) = ([own_tile; 2], settings.fine_span());
        loop {
            let reach = search.reach.sqrt().min(1e15) as i64 + i64::from(search.reach > 0.0);
            let half = Fine::new(reach.min(limit), reach.min(limit));
            let range = graph.tiles_meeting(point - half, point + half);
            if range != searched {
                graph.tiles.for_each_in(range, |coord, loaded| {
                    let [low, high] = searched;
                    if coord.x < low.x || coord.z < low.z || coord.x > high.x || coord.z > high.z {
                        search.try_interiors(coord, loaded);
                        search.try_borders(coord, loaded);
                    }
                });
            }
            if search.reach <= limit as f64 * limit as f64 || limit >= reach {
                break;
            }
            (searched, limit) = (range, limit * 2);
        }
        Ok(search.finish())
    }

    #[inline]
    fn finish(&self) -> Option<Location> {
        let Self { graph, point, .. } = *self;
        self.best.map(|(polygon, contact, y)| match contact {
            Contact::Over(containment) => {
                graph.location_at_height(&polygon, point, y, containment == Containment::Inside)
            }
            Contact::Border(k, along) => graph.location(&polygon, polygon.point_on_edge(k, along)),
        })
    }

    /// Tries the polygons that the position is over.
    #[inline]
    fn try_interiors(&mut self, coord: TileCoord, loaded: &'a LoadedTile) {
        for (polygon, containment) in self.graph.polygons_over(coord, loaded, self.point) {
            if (self.admits)(&polygon) {
                self.offer(polygon, Contact::Over(containment), 0.0, self.point);
                if loaded.tile.layers().len() == 1 {
                    return;
                }
            }
        }
    }

    /// Tries the borders of the others.
    fn try_borders(&mut self, coord: TileCoord, loaded: &'a LoadedTile) {
        let (origin, span) = (self.graph.settings.origin(coord), self.graph.settings.span());
        let local = self.point - origin;
        let distance = |bounds| gap(bounds, local).as_dvec2().length_squared();
        if distance([Vertex::default(), Vertex::new(span, span)]) > self.reach {
            return;
        }
        for (stored, number) in loaded.tile.polygons().iter().zip(0..) {
            if distance(stored.bounds) <= self.reach {
                let polygon = PolygonView::new(loaded, PolygonIndex { coord, number }, origin);
                let (k, along, plan) = polygon.closest_edge(self.point);
                if plan <= self.reach && plan.is_finite() && (self.admits)(&polygon) {
                    let [from, to] = polygon.edge_ends(k).map(|end| Fine::from(end).as_dvec2());
                    let near = from.lerp(to, along);
                    let at = origin + Fine::round(near.x, near.y);
                    self.offer(polygon, Contact::Border(k, along), plan, at);
                }
            }
        }
    }

    #[inline]
    fn offer(&mut self, polygon: PolygonView<'a>, contact: Contact, plan: f64, at: Fine) {
        let settings = &self.graph.settings;
        let y = settings.height_to_world(polygon.height(at));
        let rank = self.ranking.rank(plan, settings.length_to_fine(y - self.y));
        let is_first = || self.best.is_some_and(|(best, ..)| polygon.index < best.index);
        if rank < self.rank || (rank == self.rank && is_first()) {
            let reach = self.ranking.reach(rank);
            // The reach is slightly generous, so that rounding never hides an equal candidate.
            self.reach = reach * reach * (1.0 + 4.0 * f64::EPSILON);
            self.rank = rank;
            self.best = Some((polygon, contact, y));
        }
    }
}

/// Iterates over the polygons of one tile that hold a point in plan.
struct PolygonsOver<'a> {
    loaded: &'a LoadedTile,
    coord: TileCoord,
    origin: Fine,
    point: Fine,
    rest: Enumerate<slice::Iter<'a, Polygon>>,
}

impl<'a> Iterator for PolygonsOver<'a> {
    type Item = (PolygonView<'a>, Containment);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        // The lattice points just below and just above the point, in steps.
        let (local, shift) = (self.point - self.origin, Fine::PER_STEP.ilog2());
        let below = [local.x, local.z].map(|it| it >> shift);
        let above = [local.x, local.z].map(|it| (it + Fine::PER_STEP - 1) >> shift);
        for (number, stored) in &mut self.rest {
            let [low, high] = stored.bounds.map(|it| [it.x, it.z].map(i64::from));
            // One branch on all four signs is mispredicted less than a branch on each.
            let signs = |axis: usize| (below[axis] - low[axis]) | (high[axis] - above[axis]);
            if signs(0) | signs(1) >= 0 {
                let index = PolygonIndex { coord: self.coord, number: number as u32 };
                let polygon = PolygonView::new(self.loaded, index, self.origin);
                let containment = polygon.containment(self.point);
                if containment != Containment::Outside {
                    return Some((polygon, containment));
                }
            }
        }
        None
    }
}

impl TileGraph {
    #[inline(always)]
    fn polygons_over<'a>(
        &self,
        coord: TileCoord,
        loaded: &'a LoadedTile,
        point: Fine,
    ) -> PolygonsOver<'a> {
        let rest = loaded.tile.polygons().iter().enumerate();
        PolygonsOver { loaded, coord, origin: self.settings.origin(coord), point, rest }
    }

    /// Whether a position at the height `y` stands on floor at the height `floor`. Storeys are more
    /// than a climb apart, so no other can then be nearer.
    #[inline]
    pub fn stands_on(&self, y: f64, floor: f64) -> bool {
        (y - floor).abs() <= self.settings.agent().climb / 2.0
    }

    /// The nearest point within `range` world units, of the polygons that `admits` passes.
    pub fn nearest(
        &self,
        position: DVec3,
        range: f64,
        admits: impl Fn(&PolygonView) -> bool,
    ) -> Result<Option<Location>, MeshError> {
        let radius = self.settings.length_to_fine(MeshError::at_least_zero("range", range)?);
        PointSearch::run(self, position, Sphere { radius }, admits)
    }

    /// The position of a point on a polygon's floor.
    #[inline]
    pub fn position(&self, polygon: &PolygonView, point: Fine) -> DVec3 {
        let plan = self.settings.to_world(point);
        DVec3::new(plan.x, self.settings.height_to_world(polygon.height(point)), plan.y)
    }

    #[inline(always)]
    pub fn location(&self, polygon: &PolygonView, point: Fine) -> Location {
        let y = self.settings.height_to_world(polygon.height(point));
        self.location_at_height(polygon, point, y, false)
    }

    #[inline(always)]
    fn location_at_height(
        &self,
        polygon: &PolygonView,
        point: Fine,
        y: f64,
        is_inside: bool,
    ) -> Location {
        let plan = self.settings.to_world(point);
        Location {
            position: DVec3::new(plan.x, y, plan.y),
            point,
            polygon: polygon.id(),
            is_inside,
        }
    }
}

impl FilteredGraph<'_> {
    /// The allowed floor that a position at `point` and the height `y` stands on, if that is off the
    /// borders of polygons. Most positions do, and they need no search.
    #[inline(always)]
    pub(super) fn floor_underfoot(self, point: Fine, y: f64) -> Option<Location> {
        let coord = self.settings.tile_of(point);
        for (polygon, containment) in self.polygons_over(coord, self.tiles.get(coord)?, point) {
            if containment != Containment::Inside {
                return None;
            }
            let floor = self.settings.height_to_world(polygon.height(point));
            if self.stands_on(y, floor) && self.allows(&polygon) {
                return Some(self.location_at_height(&polygon, point, floor, true));
            }
        }
        None
    }

    /// The nearest allowed floor in a range, whatever its storey.
    pub(super) fn nearest_within(
        self,
        position: DVec3,
        range: SnapRange,
    ) -> Result<Option<Location>, MeshError> {
        let lengths = [range.across, range.up, range.down, self.settings.agent().climb];
        let [radius, up, down, climb] = lengths.map(|it| self.settings.length_to_fine(it));
        PointSearch::run(self.graph, position, Cylinder { radius, up, down, climb }, |it| {
            self.allows(it)
        })
    }

    /// Lists the allowed polygons that contain `point` of `own`. On an edge there are several.
    pub fn containing_polygons(
        self,
        own: &PolygonView,
        point: Fine,
        found: &mut Vec<PolygonIndex>,
    ) {
        found.clear();
        if own.containment(point) == Containment::Inside {
            return found.extend(self.allows(own).then_some(own.index));
        }
        let climb = self.settings.height_to_fine(self.settings.agent().climb);
        let height = own.height(point);
        let mut has_other_levels = false;
        self.tiles.for_each_in(self.tiles_meeting(point, point), |_, loaded| {
            for polygon in self.polygons(loaded) {
                if polygon.containment(point) == Containment::OnBorder && self.allows(&polygon) {
                    let is_level = (polygon.height(point) - height).abs() <= climb;
                    found.extend(is_level.then_some(polygon.index));
                    has_other_levels |= !is_level;
                }
            }
        });
        if has_other_levels {
            // A search never passes through an opening that its root lies on, so it must start on
            // both sides, even if the steps there add up to more than the climb.
            self.complete_fans(own, point, found);
        }
        found.sort_unstable();
    }
}
