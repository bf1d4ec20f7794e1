//! The one rule by which paths, rays, links and followers find the floor for a position.

use glam::DVec3;
use navtile_core::{Fine, Settings};

use super::{Circle, Containment, Location};
use crate::error::MeshError;
use crate::graph::{FilteredGraph, PolygonIndex, PolygonView, SnapFailure, TileGraph};

/// The error of baked heights is within this share of the agent's height.
const HEIGHT_ERROR: f64 = 1.0 / 12.0;

/// How far from a position floor is looked for, in world units: Detour's half extents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SnapRange {
    /// The distance in plan.
    pub across: f64,
    /// How far above the position the floor may be.
    pub up: f64,
    /// How far below the position the floor may be.
    pub down: f64,
}

impl SnapRange {
    /// The range that is used unless you give another.
    ///
    /// Across, it is three radii and four steps, or two steps for an agent of no radius. That
    /// reaches the mesh from the very corner of a room. It goes up by the agent's climb, and down by
    /// twice its height.
    pub fn new(settings: &Settings) -> Self {
        let (agent, step) = (settings.agent(), settings.step());
        Self {
            across: if agent.radius > 0.0 { 3.0 * agent.radius + 4.0 * step } else { 2.0 * step },
            up: agent.climb.max(HEIGHT_ERROR * agent.height) + settings.height_step(),
            down: 2.0 * agent.height,
        }
    }

    pub(crate) fn checked(self) -> Result<Self, MeshError> {
        MeshError::at_least_zero("range across", self.across)?;
        MeshError::at_least_zero("range up", self.up)?;
        MeshError::at_least_zero("range down", self.down).map(|_| self)
    }
}

impl TileGraph {
    /// No position snaps further than this in plan, in sub-steps.
    #[inline]
    pub fn snap_margin(&self) -> f64 {
        self.settings.length_to_fine(SnapRange::new(&self.settings).across) + Fine::PER_STEP as f64
    }

    /// How far the mesh may keep from a wall that is modelled exactly, in world units.
    pub fn inflation(&self) -> f64 {
        self.settings.agent().radius + 2.0 * self.settings.step()
    }

    /// Whether one floor simply slopes up to another.
    fn is_one_slope(&self, low: &Location, high: &Location) -> bool {
        self.unfiltered().sight([low, high], &mut ()).is_some()
    }
}

impl FilteredGraph<'_> {
    /// Takes the highest storey that has floor in `range`, and the nearest point of that storey.
    pub fn locate_within(
        self,
        position: DVec3,
        range: SnapRange,
    ) -> Result<Option<Location>, MeshError> {
        let Some(mut best) = self.nearest_within(position, range)? else { return Ok(None) };
        let agent = self.settings.agent();
        let (point, mut passed) = (self.plan(position)?, best.position().y);
        // The nearest floor is the answer for a position that stands on it. One that is in the air
        // may be at the edge of a higher floor, which the mesh stops short of.
        while position.y - best.position().y > agent.climb {
            let down = position.y - passed - agent.climb - self.settings.height_step();
            let Some(higher) = self.nearest_within(position, SnapRange { down, ..range })? else {
                break;
            };
            passed = higher.position().y;
            // A position at chest height beside a table is over the floor, and stays there.
            let is_furniture = best.point == point
                && passed - best.position().y < agent.height * (1.0 - HEIGHT_ERROR)
                && self.settings.length_to_world(higher.point.distance(point)) > self.inflation();
            if !is_furniture && !self.is_one_slope(&best, &higher) {
                best = higher;
            }
        }
        Ok(Some(best))
    }

    /// Finds where an agent at `position` stands, with the default range.
    #[inline]
    pub fn locate(self, position: DVec3) -> Result<Option<Location>, MeshError> {
        match self.floor_underfoot(self.plan(position)?, position.y) {
            Some(found) => {
                debug_assert_eq!(self.search_for_floor(position), Ok(Some(found)));
                Ok(Some(found))
            }
            None => self.search_for_floor(position),
        }
    }

    /// Does the work of [`Self::locate`] for any position.
    #[inline(never)]
    fn search_for_floor(self, position: DVec3) -> Result<Option<Location>, MeshError> {
        let range = SnapRange::new(&self.settings);
        // A position may have sunk into the ground. It then rises, by up to the agent's height.
        let sunk = SnapRange { up: self.settings.agent().height, ..range };
        let (point, agent) = (self.plan(position)?, self.settings.agent());
        // The full range across is for a position in a tight corner of its floor. One that is high
        // above a floor and well beside it is inside something that stands there.
        let beside = (self.inflation() + agent.radius).min(range.across);
        let is_far_beside = |it: &Location| {
            position.y - it.position().y > agent.height
                && self.settings.length_to_world(it.point.distance(point)) > beside
        };
        let mut found = self.locate_within(position, range)?;
        if found.as_ref().is_some_and(is_far_beside) {
            found = self.locate_within(position, SnapRange { across: beside, ..range })?;
        }
        Ok(match found {
            None => self.nearest_within(position, SnapRange { down: 0.0, ..sunk })?,
            Some(found) if found.point == point => Some(found),
            Some(found) => {
                let overhead =
                    self.nearest_within(position, SnapRange { across: 0.0, down: 0.0, ..sunk })?;
                overhead.filter(|overhead| self.is_one_slope(&found, overhead)).or(Some(found))
            }
        })
    }

    /// Whether `position` snaps to the allowed floor straight above or below it, which is at `point`
    /// of a polygon and at the height `floor`.
    pub fn snaps_to(
        self,
        position: DVec3,
        polygon: PolygonIndex,
        point: Fine,
        floor: f64,
    ) -> Result<bool, MeshError> {
        let search = || {
            let is_there = |at: Location| {
                at.point == point && self.is_same_storey(at.position(), position.with_y(floor))
            };
            self.search_for_floor(position).map(|snapped| snapped.is_some_and(is_there))
        };
        match self.snaps_to_lone_floor(position, &self.polygon(polygon), point, floor) {
            Some(snaps) => {
                debug_assert_eq!(Ok(snaps), search());
                Ok(snaps)
            }
            None => search(),
        }
    }

    /// The answer of [`Self::snaps_to`], where there is no other storey to weigh against the floor.
    #[inline]
    fn snaps_to_lone_floor(
        self,
        position: DVec3,
        polygon: &PolygonView,
        point: Fine,
        floor: f64,
    ) -> Option<bool> {
        if polygon.tile().layers().len() > 1 || polygon.containment(point) != Containment::Inside {
            return None;
        }
        let (agent, mut range) = (self.settings.agent(), SnapRange::new(&self.settings));
        range.up = range.up.max(agent.height);
        let [rise, up, down, climb] = [floor - position.y, range.up, range.down, agent.climb]
            .map(|length| self.settings.length_to_fine(length));
        if rise > up || -rise > down {
            return Some(false);
        }
        // Floor to one side competes only if it is over a climb nearer in height.
        if rise.abs() < climb {
            return Some(true);
        }
        // With no wall in range, all the floor there is one slope, so only a nearer point can win.
        let to_border =
            self.open_floor(polygon, Circle { centre: point, radius: self.snap_margin() })?;
        let is_nearest = climb + 2.0 * (to_border - 1.0) > rise.abs()
            || self.nearest_within(position, range).ok()??.point == point;
        is_nearest.then_some(true)
    }

    /// As [`Self::locate`], and tells why there is no floor.
    #[inline]
    pub fn snap(self, position: DVec3) -> Result<Result<Location, SnapFailure>, MeshError> {
        let point = self.plan(position)?;
        Ok(match self.locate(position)? {
            Some(location) if location.point == point => Ok(location),
            // Snapping out of an unloaded tile would move an end that may be on that tile's floor.
            _ if self.is_unloaded_at(point) => Err(SnapFailure::Unloaded),
            location => location.ok_or(SnapFailure::NoFloor),
        })
    }

    /// The highest floor that is straight below `position`, at any depth.
    pub fn floor_beneath(self, position: DVec3) -> Result<Option<Location>, MeshError> {
        // Floor that the position stands on counts, though the mesh's height is not exact.
        let lift = HEIGHT_ERROR * self.settings.agent().height;
        let range = SnapRange { across: 0.0, up: 0.0, down: f64::INFINITY };
        self.nearest_within(position + DVec3::Y * lift, range)
    }

    /// The nearest floor within `across` world units that is on the same storey as `at`, which may
    /// come from another state of the mesh.
    pub fn same_storey_near(self, at: &Location, across: f64) -> Option<Location> {
        let rise = SnapRange::new(&self.settings).up + across;
        self.nearest_within(at.position(), SnapRange { across, up: rise, down: rise }).ok()?
    }

    /// Gives a location again after its tile may have been rebuilt, if its point is still allowed
    /// floor.
    pub fn refresh(self, at: &Location) -> Option<Location> {
        match self.resolve(at.polygon()) {
            Ok(polygon) if self.allows(&polygon) => Some(*at),
            _ => self.same_storey_near(at, 0.0),
        }
    }
}
