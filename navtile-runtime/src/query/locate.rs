//! From a position to a point on the mesh.

use glam::{DVec2, DVec3};
use navtile_core::{Fine, RangeError, TileCoord, Vertex};

use crate::error::MeshError;
use crate::linked::{Face, Holds, Place, PolygonId, Slot, gap};
use crate::snapshot::Snapshot;

/// A point on the mesh, with the polygon that holds it. It goes stale with that polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    position: DVec3,
    pub(crate) point: Fine,
    polygon: PolygonId,
}

impl Location {
    /// Where it is, at the height of the floor.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// The polygon that holds it.
    pub fn polygon(&self) -> PolygonId {
        self.polygon
    }
}

/// Ranks the floor round a position. All lengths are in sub-steps.
trait Ranking {
    /// The rank of floor that is `sqrt(plan)` away in plan and `rise` above or below; lower is
    /// better. It grows with `plan`, and is infinite out of range.
    fn rank(&self, plan: f64, rise: f64) -> f64;

    /// How far away in plan floor can be and still rank as well as `rank`.
    fn reach(&self, rank: f64) -> f64;
}

/// By distance, within a sphere.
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

/// Within a cylinder. Floor straight above or below comes before a nearer point of the same slope.
struct Cylinder {
    radius: f64,
    height: f64,
    climb: f64,
}

impl Ranking for Cylinder {
    #[inline]
    fn rank(&self, plan: f64, rise: f64) -> f64 {
        match plan <= self.radius * self.radius && rise <= self.height {
            true if plan == 0.0 => rise,
            true => rise + self.climb + 2.0 * plan.sqrt(),
            false => f64::INFINITY,
        }
    }

    #[inline]
    fn reach(&self, rank: f64) -> f64 {
        ((rank - self.climb) / 2.0).clamp(0.0, self.radius)
    }
}

/// A search for the best floor round one position.
struct Probe<'a, R> {
    mesh: &'a Snapshot,
    ranking: R,
    point: Fine,
    y: f64,
    rank: f64,
    /// The square of the reach at that rank.
    reach: f64,
    /// The polygon, and the place on its border if the position is not over it.
    best: Option<(Face<'a>, Option<(usize, f64)>)>,
}

impl<'a, R: Ranking> Probe<'a, R> {
    fn run(mesh: &'a Snapshot, position: DVec3, ranking: R) -> Result<Option<Location>, MeshError> {
        let (settings, point) = (mesh.settings(), mesh.plan(position)?);
        let (rank, reach) = (f64::INFINITY, ranking.reach(f64::INFINITY));
        let (y, reach) = (position.y, reach * reach);
        let mut probe = Self { mesh, ranking, point, y, rank, reach, best: None };
        let home = settings.tile_of(point);
        if let Some(slot) = mesh.linked.slots.get(home) {
            probe.look_over(home, slot);
            if probe.reach > 0.0 {
                probe.look_around(home, slot);
            }
        }
        // The box doubles, so that a vast range costs no more than the distance to the floor.
        let (mut searched, mut limit) = ([home; 2], settings.fine_span());
        loop {
            let reach = probe.reach.sqrt().min(1e15) as i64 + i64::from(probe.reach > 0.0);
            let half = Fine::new(reach.min(limit), reach.min(limit));
            let range = mesh.tiles_meeting(point - half, point + half);
            if range != searched {
                mesh.linked.slots.for_each_in(range, |coord, slot| {
                    let [low, high] = searched;
                    if coord.x < low.x || coord.z < low.z || coord.x > high.x || coord.z > high.z {
                        probe.look_over(coord, slot);
                        probe.look_around(coord, slot);
                    }
                });
            }
            if probe.reach <= limit as f64 * limit as f64 || limit >= reach {
                break;
            }
            (searched, limit) = (range, limit * 2);
        }
        Ok(probe.best.map(|(face, border)| {
            mesh.location(&face, border.map_or(point, |(k, along)| face.point_on_edge(k, along)))
        }))
    }

    /// Tries the polygons that the position is over.
    #[inline]
    fn look_over(&mut self, coord: TileCoord, slot: &'a Slot) {
        let (tile, origin) = (&slot.tile, self.mesh.settings().origin(coord));
        let Some([below, above]) = steps_round(self.point - origin) else { return };
        for (polygon, index) in tile.polygons().iter().zip(0..) {
            let [low, high] = polygon.bounds;
            if (low.x <= below.x) & (low.z <= below.z) & (high.x >= above.x) & (high.z >= above.z) {
                let face = Face::new(slot, Place { coord, index }, origin);
                if face.holds(self.point) != Holds::Outside {
                    self.offer(face, None, 0.0, self.point);
                    if tile.layers().len() == 1 {
                        return;
                    }
                }
            }
        }
    }

    /// Tries the borders of the others.
    fn look_around(&mut self, coord: TileCoord, slot: &'a Slot) {
        let (origin, span) = (self.mesh.settings().origin(coord), self.mesh.settings().span());
        let local = self.point - origin;
        let distance = |bounds| gap(bounds, local).as_dvec2().length_squared();
        if distance([Vertex::default(), Vertex::new(span, span)]) > self.reach {
            return;
        }
        for (polygon, index) in slot.tile.polygons().iter().zip(0..) {
            if distance(polygon.bounds) <= self.reach {
                let face = Face::new(slot, Place { coord, index }, origin);
                let (k, along, plan) = face.closest_edge(self.point);
                if plan <= self.reach && plan.is_finite() {
                    let [from, to] = face.ends(k).map(|end| Fine::from(end).as_dvec2());
                    let near = from.lerp(to, along);
                    self.offer(face, Some((k, along)), plan, origin + Fine::round(near.x, near.y));
                }
            }
        }
    }

    #[inline]
    fn offer(&mut self, face: Face<'a>, border: Option<(usize, f64)>, plan: f64, at: Fine) {
        let settings = self.mesh.settings();
        let rise = (settings.height_to_world(face.height(at)) - self.y).abs();
        let rank = self.ranking.rank(plan, settings.length_to_fine(rise));
        let is_first = || self.best.is_some_and(|(best, _)| face.place < best.place);
        if rank < self.rank || (rank == self.rank && is_first()) {
            let reach = self.ranking.reach(rank);
            // A hair more, so that rounding never hides an equal from the rule for ties.
            (self.rank, self.reach) = (rank, reach * reach * (1.0 + 4.0 * f64::EPSILON));
            self.best = Some((face, border));
        }
    }
}

/// The lattice points just below and just above a point, if a tile could hold it.
#[inline]
fn steps_round(local: Fine) -> Option<[Vertex; 2]> {
    let step = |value: i64| u8::try_from(value.div_euclid(Fine::PER_STEP)).ok();
    let up = Fine::PER_STEP - 1;
    let below = Vertex::new(step(local.x)?, step(local.z)?);
    Some([below, Vertex::new(step(local.x + up)?, step(local.z + up)?)])
}

impl Snapshot {
    /// Finds where an agent at `position` stands.
    ///
    /// It looks as far as the larger of the agent's radius and two steps in plan, and the agent's
    /// height up and down.
    pub fn locate(&self, position: impl Into<DVec3>) -> Result<Option<Location>, MeshError> {
        let settings = self.settings();
        let agent = settings.agent();
        let [radius, height, climb] =
            [agent.radius, agent.height, agent.climb].map(|length| settings.length_to_fine(length));
        let radius = radius.max(2.0 * Fine::PER_STEP as f64);
        Probe::run(self, position.into(), Cylinder { radius, height, climb })
    }

    /// Finds the point of the mesh that is nearest to `position`, within `range` world units.
    ///
    /// Each polygon offers its nearest point in plan, and the nearest of those in space wins.
    pub fn nearest(
        &self,
        position: impl Into<DVec3>,
        range: f64,
    ) -> Result<Option<Location>, MeshError> {
        let radius = self.settings().length_to_fine(MeshError::at_least_zero("range", range)?);
        Probe::run(self, position.into(), Sphere { radius })
    }

    /// Checks a position, and gives its place in plan.
    #[inline]
    pub(crate) fn plan(&self, position: DVec3) -> Result<Fine, MeshError> {
        if !position.y.is_finite() {
            return Err(RangeError::NotFinite(position.y).into());
        }
        Ok(self.settings().to_fine(DVec2::new(position.x, position.z))?)
    }

    #[inline]
    pub(crate) fn location(&self, face: &Face, point: Fine) -> Location {
        Location { position: self.position(face, point), point, polygon: face.id() }
    }

    /// The lowest and the highest tile that a box lies in or touches.
    #[inline]
    pub(crate) fn tiles_meeting(&self, low: Fine, high: Fine) -> [TileCoord; 2] {
        [low - Fine::new(1, 1), high].map(|corner| self.settings().tile_of(corner))
    }

    /// Lists the polygons that an agent at a location stands on: several, if it is on a border.
    pub(crate) fn homes(&self, at: &Location, homes: &mut Vec<Place>) -> Result<(), MeshError> {
        let own = self.linked.resolve(at.polygon)?;
        homes.clear();
        if own.holds(at.point) == Holds::Inside {
            homes.push(own.place);
            return Ok(());
        }
        let climb = self.settings().height_to_fine(self.settings().agent().climb);
        let height = own.height(at.point);
        self.linked.slots.for_each_in(self.tiles_meeting(at.point, at.point), |_, slot| {
            let holding = self.linked.faces(slot).filter(|face| {
                face.holds(at.point) == Holds::OnBorder
                    && (face.height(at.point) - height).abs() <= climb
            });
            homes.extend(holding.map(|face| face.place));
        });
        homes.sort_unstable();
        Ok(())
    }
}
