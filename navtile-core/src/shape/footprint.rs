//! An obstacle, inflated and quantised once for the whole world.

use glam::DVec2;

use super::{Inflater, Obstacle, Plan, ShapeError, Winding, check_ring, union};
use crate::geometry::{cross, dedup_ring, ring_edges};
use crate::{Agent, Area, Fine, Settings, TileCoord};

/// The error allowed for in baked heights, as a share of the agent's height.
const HEIGHT_SLACK: f64 = 1.0 / 12.0;

/// Inflating a convex ring in one piece takes quadratic time, so a ring with more points is
/// inflated edge by edge.
const MAX_ENCLOSED: usize = 256;

/// Edges within this many sub-steps of a tile are never simplified. It exceeds what rounding and
/// the growth of a height patch can move them.
const NEAR: i64 = 4 * Fine::PER_STEP;

/// The ground that an obstacle denies to an agent's centre: the union of some rings.
///
/// The order of footprints depends on their shapes alone, so a tile numbers its doors by it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Footprint {
    points: Vec<Fine>,
    /// Where each ring but the first starts in `points`.
    starts: Vec<u32>,
    bounds: [Fine; 2],
    /// It blocks the floor that is strictly between these fine heights.
    pub(crate) blocked_heights: [i64; 2],
    paint: Option<Area>,
    is_door: bool,
}

/// An obstacle's own shape: all that is within a radius of a ring or a point.
#[derive(Clone, Debug)]
pub struct TrueShape {
    /// In sub-steps from the world's origin.
    pub ring: Vec<Fine>,
    /// In sub-steps.
    pub radius: f64,
    /// The height of its base in world units, if it has one.
    pub base: Option<f64>,
}

impl TrueShape {
    /// Checks the obstacle's plan, and fixes it to sub-steps.
    pub fn new(settings: &Settings, obstacle: &Obstacle) -> Result<Self, ShapeError> {
        let (ring, radius) = skeleton(settings, &obstacle.plan)?;
        let base = Some(obstacle.heights[0]).filter(|it| it.is_finite());
        Ok(Self { ring, radius: settings.length_to_fine(radius), base })
    }
}

impl Footprint {
    /// Checks the obstacle, and inflates it by the agent's radius and a margin for rounding.
    pub fn new(settings: &Settings, obstacle: &Obstacle) -> Result<Self, ShapeError> {
        let radius = if obstacle.paint.is_some() { 0.0 } else { settings.agent().radius };
        Self::inflated(settings, obstacle, radius)
    }

    /// The same with another `inflation` than the agent's radius, in world units.
    pub fn inflated(
        settings: &Settings,
        obstacle: &Obstacle,
        inflation: f64,
    ) -> Result<Self, ShapeError> {
        let (ring, own_radius) = skeleton(settings, &obstacle.plan)?;
        let mut radius = settings.length_to_fine(own_radius + inflation);
        let [low, high] = bounds(&ring);
        let across = (high.x - low.x).max(high.z - low.z) as f64 + 2.0 * radius;
        if across > (Obstacle::MAX_TILES_ACROSS * settings.fine_span()) as f64 {
            return Err(ShapeError::TooLarge);
        }
        if low.x == high.x || low.z == high.z {
            // A shape that is thinner than a sub-step must still block.
            radius = radius.max(1.0);
        }

        let inflater = Inflater::covering(radius);
        let run = |i: usize| ring[(i + 1) % ring.len()] - ring[i % ring.len()];
        let blocked_heights = blocked_heights(settings, obstacle.heights)?;
        let mut footprint = Self { blocked_heights, paint: obstacle.paint, ..Self::default() };
        if ring.len() <= MAX_ENCLOSED && (0..ring.len()).all(|i| cross(run(i), run(i + 1)) >= 0) {
            inflater.enclose(&ring, (0..ring.len()).map(run), &mut footprint.points);
        } else {
            footprint.points.clone_from(&ring);
            for swept in inflate_border(&ring, inflater) {
                footprint.starts.push(footprint.points.len() as u32);
                footprint.points.extend(swept);
            }
        }
        footprint.bounds = bounds(&footprint.points);
        Ok(footprint)
    }

    /// Makes a footprint that blocks into a door's, which only marks the floor, or back again.
    pub fn with_door(self, is_door: bool) -> Self {
        Self { is_door, ..self }
    }

    /// Whether it marks the floor as lying under a door.
    #[inline]
    pub fn is_door(&self) -> bool {
        self.is_door
    }

    /// Whether it takes floor away, which neither paint nor a door does.
    #[inline]
    pub fn blocks(&self) -> bool {
        self.paint.is_none() && !self.is_door
    }

    /// The area that it gives the floor, if it paints.
    pub fn paint(&self) -> Option<Area> {
        self.paint
    }

    /// It blocks the floor that is strictly between these fine heights.
    pub fn blocked_heights(&self) -> [i64; 2] {
        self.blocked_heights
    }

    /// Whether it holds a point in plan.
    pub fn contains(&self, point: Fine) -> bool {
        let edges = self.rings().flat_map(ring_edges);
        edges.map(|(from, to)| winding_round_origin(from - point, to - point)).sum::<i32>() > 0
    }

    /// The rings, in sub-steps from the world's origin. They run counter-clockwise, and clockwise
    /// round holes.
    pub fn rings(&self) -> impl Iterator<Item = &[Fine]> {
        let start = |i: usize| self.starts.get(i).map_or(self.points.len(), |&at| at as usize);
        (0..=self.starts.len())
            .map(move |i| &self.points[i.checked_sub(1).map_or(0, start)..start(i)])
    }

    /// Visits the footprint's edges, measured from a tile's origin. Outside the tile, long rings
    /// are shortened by skipping corners, so a tile handles only its share of a long outline.
    #[inline]
    pub(crate) fn edges_in(
        &self,
        settings: &Settings,
        tile: TileCoord,
        mut each: impl FnMut(Fine, Fine),
    ) {
        let (origin, span) = (settings.origin(tile), settings.fine_span());
        if self.points.len() <= MAX_ENCLOSED {
            let edges = self.rings().flat_map(ring_edges);
            return edges.for_each(|(from, to)| each(from - origin, to - origin));
        }
        // A bit for each side of the tile that a point is beyond.
        let sides = |at: Fine| {
            let beyond = |at: i64| u8::from(at < -NEAR) | u8::from(at > span + NEAR) << 1;
            beyond(at.x) | beyond(at.z) << 2
        };
        for ring in self.rings() {
            let first = ring[0] - origin;
            let (mut from, mut at) = (first, first);
            for next in ring[1..].iter().map(|&point| point - origin).chain([first]) {
                if sides(from) & sides(at) & sides(next) == 0 && from != at {
                    each(std::mem::replace(&mut from, at), at);
                }
                at = next;
            }
            if from != at {
                each(from, at);
            }
        }
    }

    /// The lowest and the highest corner of the box round the rings.
    pub fn bounds(&self) -> [Fine; 2] {
        self.bounds
    }

    /// The lowest and the highest tile that the box round the rings reaches into.
    pub fn tile_range(&self, settings: &Settings) -> [TileCoord; 2] {
        let [low, high] = self.bounds;
        [settings.tile_of(low), settings.tile_of(high - Fine::new(1, 1))]
    }

    /// Whether the footprint reaches into the tile. Meeting its border is not enough.
    pub fn touches(&self, settings: &Settings, tile: TileCoord) -> bool {
        let low = settings.origin(tile);
        let half = settings.fine_span() / 2;
        let centre = low + Fine::new(half, half);
        let overlaps = |a: Fine, b: Fine| {
            let (least, most) = (a.lower(b), a.upper(b));
            least.x.max(least.z) < half && most.x.min(most.z) > -half
        };
        if !overlaps(self.bounds[0] - centre, self.bounds[1] - centre) {
            return false;
        }
        let mut winding = 0;
        for (from, to) in self.rings().flat_map(ring_edges) {
            let (from, to) = (from - centre, to - centre);
            let (side, run) = (cross(from, to), to - from);
            if overlaps(from, to) && side.abs() < i128::from(half * (run.x.abs() + run.z.abs())) {
                return true;
            }
            winding += winding_round_origin(from, to);
        }
        winding > 0
    }
}

/// What one edge of a ring adds to the number of times that the ring winds round the origin.
fn winding_round_origin(from: Fine, to: Fine) -> i32 {
    let side = cross(from, to);
    i32::from(from.z <= 0 && to.z > 0 && side > 0) - i32::from(from.z > 0 && to.z <= 0 && side < 0)
}

/// Rings that together cover the inflated edges of `ring`.
fn inflate_border(ring: &[Fine], inflater: Inflater) -> Vec<Vec<Fine>> {
    let sweep = |inflater: Inflater| {
        let mut rings = Vec::new();
        Inflater::stretches(ring, true, |stretch, along| {
            let mut swept = Vec::new();
            inflater.sweep(stretch, &along, &mut swept);
            rings.extend((!swept.is_empty()).then_some(swept));
        });
        rings
    };
    let rings = sweep(inflater);
    if rings.len() > MAX_ENCLOSED && union::are_piled(&rings) {
        union::unite(sweep(inflater.allowing(union::DRIFT)))
    } else {
        rings
    }
}

/// The lowest and the highest corner of the box round some points.
pub(super) fn bounds<'a>(points: impl IntoIterator<Item = &'a Fine>) -> [Fine; 2] {
    let boxes = points.into_iter().map(|&point| [point; 2]);
    boxes.reduce(|a, b| [a[0].lower(b[0]), a[1].upper(b[1])]).unwrap_or_default()
}

/// The fine heights between which an agent on the floor meets a shape with these `heights`.
fn blocked_heights(settings: &Settings, [low, high]: [f64; 2]) -> Result<[i64; 2], ShapeError> {
    if low.is_nan() {
        return Err(ShapeError::Measure { name: "lower height", value: low, rule: "a number" });
    }
    if high.is_nan() || high < low {
        let rule = "at least the lower height";
        return Err(ShapeError::Measure { name: "upper height", value: high, rule });
    }
    let Agent { height, climb, .. } = *settings.agent();
    let slack = climb.min(height * HEIGHT_SLACK);
    Ok([low - height, (high - slack).max(low + slack)].map(|y| settings.height_to_fine(y)))
}

fn positive(name: &'static str, value: f64) -> Result<f64, ShapeError> {
    let holds = value > 0.0 && value.is_finite();
    holds.then_some(value).ok_or(ShapeError::Measure { name, value, rule: "finite and above 0" })
}

/// The shape as a counter-clockwise ring, or a point, and a radius round that in world units.
fn skeleton(settings: &Settings, plan: &Plan) -> Result<(Vec<Fine>, f64), ShapeError> {
    let offset = |anchor: Fine, by: DVec2| {
        if by.abs().max_element() > Obstacle::MAX_TILES_ACROSS as f64 * settings.tile_size() {
            return Err(ShapeError::TooLarge);
        }
        Ok(anchor + Fine::round(settings.length_to_fine(by.x), settings.length_to_fine(by.y)))
    };
    let mut ring: Vec<Fine> = match *plan {
        Plan::Circle { centre, radius } => {
            return Ok((vec![settings.to_fine(centre)?], positive("circle's radius", radius)?));
        }
        Plan::Polygon(ref points) => {
            if points.len() > Obstacle::MAX_POINTS {
                return Err(ShapeError::TooManyPoints(points.len()));
            }
            let ring = points.iter().map(|&point| settings.to_fine(point));
            let mut ring = ring.collect::<Result<Vec<_>, _>>()?;
            if check_ring(points)? == Winding::Clockwise {
                ring.reverse();
            }
            ring
        }
        Plan::Box { centre, half_extents, angle } => {
            let centre = settings.to_fine(centre)?;
            if !angle.is_finite() {
                return Err(ShapeError::Measure { name: "angle", value: angle, rule: "finite" });
            }
            let (sin, cos) = libm::sincos(angle);
            let u = DVec2::new(cos, sin) * positive("box's half extent", half_extents.x)?;
            let v = DVec2::new(-sin, cos) * positive("box's half extent", half_extents.y)?;
            let corners = [u + v, v - u, -u - v, u - v].into_iter();
            corners.map(|corner| offset(centre, corner)).collect::<Result<_, _>>()?
        }
        Plan::Wall { from, to, thickness } => {
            let (start, end) = (settings.to_fine(from)?, settings.to_fine(to)?);
            positive("wall's length", from.distance(to))?;
            let along = (end - start).as_dvec2().normalize_or(DVec2::X);
            let left = along.perp() * positive("wall's thickness", thickness)? / 2.0;
            let corners = [(start, -left), (end, -left), (end, left), (start, left)].into_iter();
            corners.map(|(anchor, by)| offset(anchor, by)).collect::<Result<_, _>>()?
        }
    };
    dedup_ring(&mut ring);
    Ok((ring, 0.0))
}
