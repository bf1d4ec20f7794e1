//! From a position to a point on the mesh.

use glam::{DVec2, DVec3};
use navtile_core::{Fine, RangeError, TileCoord, Vertex};

use super::{Holds, LoadedTile, PolygonId, PolygonIndex, PolygonView, TileGraph, gap};
use crate::error::MeshError;
use crate::filter::Filter;

/// A point on the mesh, with the polygon that holds it. It goes stale with that polygon.
#[derive(Clone, Copy, Debug)]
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
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// The polygon that holds it.
    pub fn polygon(&self) -> PolygonId {
        self.polygon
    }
}

/// Why a position has no place on the mesh. Of two reasons, the greater decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Absence {
    NoFloor,
    Unloaded,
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
struct Probe<'a, R, A> {
    mesh: &'a TileGraph,
    ranking: R,
    admits: A,
    point: Fine,
    y: f64,
    rank: f64,
    /// The square of the reach at that rank.
    reach: f64,
    /// With the height of its floor there.
    best: Option<(PolygonView<'a>, Spot, f64)>,
}

/// Where on a polygon a position lands.
#[derive(Clone, Copy)]
enum Spot {
    /// Straight above or below.
    Over(Holds),
    /// On this edge, at a share of the way along it.
    Border(usize, f64),
}

impl<'a, R: Ranking, A: Fn(&PolygonView) -> bool> Probe<'a, R, A> {
    fn run(
        mesh: &'a TileGraph,
        position: DVec3,
        ranking: R,
        admits: A,
    ) -> Result<Option<Location>, MeshError> {
        let (settings, point) = (&mesh.settings, mesh.plan(position)?);
        let (rank, reach) = (f64::INFINITY, ranking.reach(f64::INFINITY));
        let (y, reach) = (position.y, reach * reach);
        let mut probe = Self { mesh, ranking, admits, point, y, rank, reach, best: None };
        let home = settings.tile_of(point);
        if let Some(slot) = mesh.tiles.get(home) {
            probe.look_over(home, slot);
            let Fine { x, z } = point - settings.origin(home);
            if probe.reach > 0.0 {
                probe.look_around(home, slot);
            } else if x > 0 && z > 0 {
                return Ok(probe.finish());
            }
        }
        // The box doubles, so that a vast range costs no more than the distance to the floor.
        let (mut searched, mut limit) = ([home; 2], settings.fine_span());
        loop {
            let reach = probe.reach.sqrt().min(1e15) as i64 + i64::from(probe.reach > 0.0);
            let half = Fine::new(reach.min(limit), reach.min(limit));
            let range = mesh.tiles_meeting(point - half, point + half);
            if range != searched {
                mesh.tiles.for_each_in(range, |coord, slot| {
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
        Ok(probe.finish())
    }

    #[inline]
    fn finish(&self) -> Option<Location> {
        let Self { mesh, point, .. } = *self;
        self.best.map(|(face, spot, y)| match spot {
            Spot::Over(holds) => {
                let plan = mesh.settings.to_world(point);
                let position = DVec3::new(plan.x, y, plan.y);
                Location { position, point, polygon: face.id(), is_inside: holds == Holds::Inside }
            }
            Spot::Border(k, along) => mesh.location(&face, face.point_on_edge(k, along)),
        })
    }

    /// Tries the polygons that the position is over.
    #[inline]
    fn look_over(&mut self, coord: TileCoord, slot: &'a LoadedTile) {
        let (tile, origin) = (&slot.tile, self.mesh.settings.origin(coord));
        let Some([below, above]) = steps_round(self.point - origin) else { return };
        for (polygon, index) in tile.polygons().iter().zip(0..) {
            let [low, high] = polygon.bounds;
            if (low.x <= below.x) & (low.z <= below.z) & (high.x >= above.x) & (high.z >= above.z) {
                let face = PolygonView::new(slot, PolygonIndex { coord, index }, origin);
                let holds = face.holds(self.point);
                if holds != Holds::Outside && (self.admits)(&face) {
                    self.offer(face, Spot::Over(holds), 0.0, self.point);
                    if tile.layers().len() == 1 {
                        return;
                    }
                }
            }
        }
    }

    /// Tries the borders of the others.
    fn look_around(&mut self, coord: TileCoord, slot: &'a LoadedTile) {
        let (origin, span) = (self.mesh.settings.origin(coord), self.mesh.settings.span());
        let local = self.point - origin;
        let distance = |bounds| gap(bounds, local).as_dvec2().length_squared();
        if distance([Vertex::default(), Vertex::new(span, span)]) > self.reach {
            return;
        }
        for (polygon, index) in slot.tile.polygons().iter().zip(0..) {
            if distance(polygon.bounds) <= self.reach {
                let face = PolygonView::new(slot, PolygonIndex { coord, index }, origin);
                let (k, along, plan) = face.closest_edge(self.point);
                if plan <= self.reach && plan.is_finite() && (self.admits)(&face) {
                    let [from, to] = face.ends(k).map(|end| Fine::from(end).as_dvec2());
                    let near = from.lerp(to, along);
                    self.offer(
                        face,
                        Spot::Border(k, along),
                        plan,
                        origin + Fine::round(near.x, near.y),
                    );
                }
            }
        }
    }

    #[inline]
    fn offer(&mut self, face: PolygonView<'a>, spot: Spot, plan: f64, at: Fine) {
        let settings = &self.mesh.settings;
        let y = settings.height_to_world(face.height(at));
        let rank = self.ranking.rank(plan, settings.length_to_fine((y - self.y).abs()));
        let is_first = || self.best.is_some_and(|(best, ..)| face.place < best.place);
        if rank < self.rank || (rank == self.rank && is_first()) {
            let reach = self.ranking.reach(rank);
            // A hair more, so that rounding never hides an equal from the rule for ties.
            (self.rank, self.reach) = (rank, reach * reach * (1.0 + 4.0 * f64::EPSILON));
            self.best = Some((face, spot, y));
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

impl TileGraph {
    /// How far in plan a position snaps to the mesh, in sub-steps.
    #[inline]
    pub fn snap_radius(&self) -> f64 {
        self.settings.length_to_fine(self.settings.agent().radius).max(2.0 * Fine::PER_STEP as f64)
    }

    /// Where an agent at `position` stands.
    pub fn locate(&self, position: DVec3, filter: &Filter) -> Result<Option<Location>, MeshError> {
        let agent = self.settings.agent();
        let [height, climb] =
            [agent.height, agent.climb].map(|it| self.settings.length_to_fine(it));
        let cylinder = Cylinder { radius: self.snap_radius(), height, climb };
        Probe::run(self, position, cylinder, |face| filter.allows(face.polygon.area))
    }

    /// The nearest point within `range` world units, of the polygons that `admits` passes.
    pub fn nearest(
        &self,
        position: DVec3,
        range: f64,
        admits: impl Fn(&PolygonView) -> bool,
    ) -> Result<Option<Location>, MeshError> {
        let radius = self.settings.length_to_fine(MeshError::at_least_zero("range", range)?);
        Probe::run(self, position, Sphere { radius }, admits)
    }

    /// Where an end of a path or of an off-mesh link lands, or why it does not.
    pub fn snap(
        &self,
        position: DVec3,
        filter: &Filter,
    ) -> Result<Result<Location, Absence>, MeshError> {
        let point = self.plan(position)?;
        Ok(match self.locate(position, filter)? {
            Some(location) if location.point == point => Ok(location),
            // Snapping out of an unloaded tile would move an end that may be on its floor.
            _ if self.lacks_at(point) => Err(Absence::Unloaded),
            location => location.ok_or(Absence::NoFloor),
        })
    }

    /// Whether a point lies in a tile that is not loaded. One on a border lies in all that share it.
    pub fn lacks_at(&self, point: Fine) -> bool {
        let [low, high] = self.tiles_meeting(point, point);
        (low.z..=high.z).any(|z| (low.x..=high.x).any(|x| self.lacks(TileCoord::new(x, z))))
    }

    /// The position of a point on a polygon's floor.
    #[inline]
    pub fn position(&self, face: &PolygonView, point: Fine) -> DVec3 {
        let plan = self.settings.to_world(point);
        DVec3::new(plan.x, self.settings.height_to_world(face.height(point)), plan.y)
    }

    /// Checks a position, and gives its place in plan.
    #[inline]
    pub fn plan(&self, position: DVec3) -> Result<Fine, MeshError> {
        if !position.y.is_finite() {
            return Err(RangeError::NotFinite(position.y).into());
        }
        Ok(self.settings.to_fine(DVec2::new(position.x, position.z))?)
    }

    #[inline]
    pub fn location(&self, face: &PolygonView, point: Fine) -> Location {
        Location {
            position: self.position(face, point),
            point,
            polygon: face.id(),
            is_inside: false,
        }
    }

    /// The lowest and the highest tile that a box lies in or touches.
    #[inline]
    pub fn tiles_meeting(&self, low: Fine, high: Fine) -> [TileCoord; 2] {
        [low - Fine::new(1, 1), high].map(|corner| self.settings.tile_of(corner))
    }

    /// Lists the polygons that an agent at `point` of `own` stands on: several, on a border.
    pub fn containing_polygons(
        &self,
        own: &PolygonView,
        point: Fine,
        filter: &Filter,
        homes: &mut Vec<PolygonIndex>,
    ) {
        homes.clear();
        if own.holds(point) == Holds::Inside {
            return homes.extend(filter.allows(own.polygon.area).then_some(own.place));
        }
        let climb = self.settings.height_to_fine(self.settings.agent().climb);
        let height = own.height(point);
        self.tiles.for_each_in(self.tiles_meeting(point, point), |_, slot| {
            let holding = self.faces(slot).filter(|face| {
                face.holds(point) == Holds::OnBorder
                    && filter.allows(face.polygon.area)
                    && (face.height(point) - height).abs() <= climb
            });
            homes.extend(holding.map(|face| face.place));
        });
        homes.sort_unstable();
    }
}
