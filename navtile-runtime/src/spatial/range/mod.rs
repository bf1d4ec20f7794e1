//! Goals that are a range: their shape in plan, and the polygons of their storey.

mod capsule;
mod storey;

use std::sync::Arc;

use glam::{DVec2, DVec3};
use navtile_core::geometry::ring_edges;
use navtile_core::{Fine, Settings, TileCoord};

use super::{Circle, Containment, Goal};
use crate::error::MeshError;
use crate::graph::{Extent, Placed, PolygonView, TileGraph};
use crate::snapshot::Snapshot;
use capsule::Capsule;
pub use storey::RangeFloor;

/// Carving rounds a slanted side of a footprint by at most this many sub-steps. It leaves the
/// others where they are.
const SLANTED_ROUNDING: f64 = 0.75 * Fine::PER_STEP as f64;

/// A radius of this many sub-steps covers any world.
const MAX_RADIUS: f64 = (1_u64 << 52) as f64;

/// A range goal as one state of a mesh has it. Lengths are in sub-steps.
#[derive(Clone, Debug)]
pub struct Range {
    /// The goal, as it was given.
    pub goal: Goal,
    /// Its middle. For an obstacle that is at the height of its base, or at 0 if it has none.
    pub position: DVec3,
    /// A circle that holds it.
    pub bounds: Circle,
    /// How far it reaches from its centre, or from its obstacle's true shape.
    distance: f64,
    obstacle: Option<Arc<Placed>>,
}

/// Two ranges are equal if they hold the same ground.
impl PartialEq for Range {
    fn eq(&self, other: &Self) -> bool {
        let placement = |it: &Self| it.obstacle.as_ref().map(Arc::as_ptr);
        self.goal == other.goal && placement(self) == placement(other)
    }
}

impl Range {
    /// Checks a goal, and gives its range unless it is a point.
    #[inline]
    pub fn of(mesh: &Snapshot, goal: Goal) -> Result<Option<Self>, MeshError> {
        let settings = mesh.settings();
        let checked = |name, length| {
            MeshError::at_least_zero(name, length)
                .map(|length| settings.length_to_fine(length).min(MAX_RADIUS))
        };
        Ok(match goal {
            Goal::At(_) => None,
            Goal::Within { centre, radius } => {
                let distance = checked("goal's radius", radius)?;
                let bounds = Circle { centre: mesh.graph.plan(centre)?, radius: distance + 1.0 };
                Some(Self { goal, position: centre, bounds, distance, obstacle: None })
            }
            Goal::Beside { obstacle, distance } => {
                let distance = checked("goal's distance", distance)?;
                let placed = mesh.graph.obstacles.get(obstacle).ok_or(MeshError::StaleObstacle)?;
                Some(Self::beside(settings, goal, placed, distance))
            }
        })
    }

    fn beside(settings: &Settings, goal: Goal, placed: &Arc<Placed>, distance: f64) -> Self {
        let [low, high] = placed.bounds();
        let centre = Fine::new(low.x.midpoint(high.x), low.z.midpoint(high.z));
        let furthest =
            |ring: &[Fine]| ring.iter().fold(0.0, |most, it| it.distance(centre).max(most));
        let shape = placed.true_shape(settings);
        let by_footprint = placed.rings().map(furthest).fold(0.0, f64::max) + SLANTED_ROUNDING;
        let radius = by_footprint.max(furthest(&shape.ring) + shape.radius + distance) + 1.0;
        let plan = settings.to_world(centre);
        Self {
            goal,
            position: DVec3::new(plan.x, shape.base.unwrap_or(0.0), plan.y),
            bounds: Circle { centre, radius },
            distance,
            obstacle: Some(Arc::clone(placed)),
        }
    }

    /// Whether its obstacle, if it has one, is still where it was.
    pub fn is_current(&self, mesh: &Snapshot) -> bool {
        let (Goal::Beside { obstacle, .. }, Some(old)) = (self.goal, &self.obstacle) else {
            return true;
        };
        mesh.graph.obstacles.get(obstacle).is_some_and(|placed| Arc::ptr_eq(placed, old))
    }

    /// Its middle, at the height `y` if it has no storey of its own.
    pub fn position_or_at(&self, settings: &Settings, y: f64) -> DVec3 {
        let has_no_base = |placed: &Arc<Placed>| placed.true_shape(settings).base.is_none();
        match self.obstacle.as_ref().is_some_and(has_no_base) {
            true => self.position.with_y(y),
            false => self.position,
        }
    }

    /// The lowest and the highest tile that it may reach into.
    pub fn tiles(&self, graph: &TileGraph) -> [TileCoord; 2] {
        graph.tiles_within(self.bounds.centre, self.bounds.radius)
    }

    /// Whether it reaches into a tile that is not loaded.
    pub fn needs_tiles(&self, graph: &TileGraph) -> bool {
        let span = graph.settings.fine_span();
        // The corners of a vast circle's box hold too many places to try them all.
        let is_vast = |it: f64| it > (4 * span) as f64 * (1.0 + graph.tiles.len() as f64).sqrt();
        if matches!(graph.extent, Extent::Everywhere) && is_vast(self.bounds.radius) {
            return true;
        }
        graph.extent.any_in(self.tiles(graph), |coord| {
            let low = graph.settings.origin(coord);
            let nearest = self.bounds.centre.upper(low).lower(low + Fine::new(span, span));
            graph.tiles.get(coord).is_none()
                && nearest.distance(self.bounds.centre) <= self.bounds.radius
        })
    }

    /// Visits its pieces, measured from `origin`. They leave out the inside of an obstacle.
    fn for_each_capsule(&self, settings: &Settings, origin: Fine, mut each: impl FnMut(Capsule)) {
        let mut add = |from, to, radius| each(Capsule::new([from, to], radius, origin));
        let Some(placed) = &self.obstacle else {
            return add(self.bounds.centre, self.bounds.centre, self.distance);
        };
        let shape = placed.true_shape(settings);
        ring_edges(&shape.ring).for_each(|(from, to)| add(from, to, shape.radius + self.distance));
        for (from, to) in placed.rings().flat_map(ring_edges) {
            add(from, to, if from.x == to.x || from.z == to.z { 0.0 } else { SLANTED_ROUNDING });
        }
    }

    fn is_inside_obstacle(&self, point: Fine) -> bool {
        self.obstacle.as_ref().is_some_and(|placed| placed.contains(point))
    }

    /// Whether it holds a point in plan.
    pub fn contains(&self, settings: &Settings, point: Fine) -> bool {
        if point.distance(self.bounds.centre) > self.bounds.radius {
            return false;
        }
        let mut is_held = self.is_inside_obstacle(point);
        self.for_each_capsule(settings, point, |it| is_held |= it.contains(DVec2::ZERO));
        is_held
    }

    /// Whether it meets a segment in plan. The segment must have a length.
    pub fn meets(&self, settings: &Settings, [from, to]: [Fine; 2]) -> bool {
        let (segment, mut is_met) = ([DVec2::ZERO, (to - from).as_dvec2()], false);
        self.for_each_capsule(settings, from, |it| is_met = is_met || it.clip(segment).is_some());
        is_met || self.is_inside_obstacle(from)
    }

    /// The point of a polygon within it that is nearest to `from`, measured from the tile's origin.
    fn exact_nearest_on(&self, polygon: &PolygonView, from: Fine) -> Option<DVec2> {
        let bounds = polygon.stored.bounds.map(|corner| Fine::from(corner).as_dvec2());
        let local = |point: Fine| (point - polygon.origin).as_dvec2();
        let closest = self.obstacle.as_ref().map(|_| polygon.closest(from));
        if let Some(closest) = closest.filter(|&it| self.is_inside_obstacle(it)) {
            return Some(local(closest));
        }
        let (from, mut best) = (local(from), None::<DVec2>);
        self.for_each_capsule(polygon.tile().settings(), polygon.origin, |capsule| {
            if capsule.may_meet(bounds)
                && let Some(point) = capsule.nearest_on(polygon, from)
                && best.is_none_or(|it| point.distance_squared(from) < it.distance_squared(from))
            {
                best = Some(point);
            }
        });
        best
    }

    /// The sub-step of a polygon within it that is nearest to `from`, if that `is_visible`.
    ///
    /// Of the sub-steps round the exact point it takes a visible one, so that rounding cannot hide
    /// an end from the cones on both sides of a ray.
    pub fn nearest_on(
        &self,
        polygon: &PolygonView,
        from: Fine,
        is_visible: impl Fn(Fine) -> bool,
    ) -> Option<Fine> {
        let exact = self.exact_nearest_on(polygon, from)?;
        let rounded = polygon.origin + Fine::round(exact.x, exact.y);
        let mut around: [Fine; 9] =
            std::array::from_fn(|k| rounded + Fine::new(k as i64 % 3 - 1, k as i64 / 3 - 1));
        if !around.iter().any(|&point| is_visible(point)) {
            return None;
        }
        // An end that keeps to the exact point keeps a leg along an axis straight.
        let miss = |point: &Fine| (*point - polygon.origin).as_dvec2().distance_squared(exact);
        around.sort_unstable_by_key(|point| (miss(point).to_bits(), *point));
        let is_end = |&point: &Fine| {
            is_visible(point)
                && polygon.containment(point) != Containment::Outside
                && self.contains(polygon.tile().settings(), point)
        };
        // Where the range only grazes the polygon, no sub-step lies in both.
        let grazed = || Some(polygon.closest(rounded)).filter(|&it| is_visible(it));
        around.into_iter().find(is_end).or_else(grazed)
    }
}
