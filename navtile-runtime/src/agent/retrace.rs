//! Carries a follower's corridor over to a mesh that has changed, and repairs it round obstacles
//! that move.

use navtile_core::Fine;

use super::Follower;
use super::corridor::Stop;
use crate::error::MeshError;
use crate::graph::OffMeshId;
use crate::path::{Patch, PathOptions};
use crate::query::Query;
use crate::snapshot::Snapshot;
use crate::spatial::Location;

/// A part of the old path between two stops that stay. Its other corners are by moving obstacles.
struct Stretch {
    from: Location,
    /// Its length, in sub-steps.
    length: f64,
    /// How many of its stops have been put back in the corridor.
    kept: usize,
    /// Whether a leg is blocked, or a corner has been left behind by its obstacle.
    is_broken: bool,
}

impl Stretch {
    fn new(from: Location) -> Self {
        Self { from, length: 0.0, kept: 0, is_broken: false }
    }
}

/// The patches in which obstacles have moved a little, and not gone.
fn movers(query: &Query) -> impl Iterator<Item = &Patch> + Clone {
    query.uncovered.patches().iter().filter(|patch| patch.moved.is_finite())
}

fn is_by_mover(query: &Query, corner: Fine) -> bool {
    // A sharp corner is set off by up to twice the clearance.
    movers(query).any(|patch| patch.distance(corner) <= 2.0 * patch.berth())
}

impl Follower {
    /// Follows the corridor's legs over the mesh as it is now. Where an obstacle has moved into a
    /// leg or away from a corner, it searches only between the stops on either side.
    ///
    /// Returns false, and leaves the corridor of no use, if the whole path must be sought afresh.
    pub(super) fn retrace(
        &mut self,
        mesh: &Snapshot,
        query: &mut Query,
    ) -> Result<bool, MeshError> {
        let (mut from, mut link) = (self.here(), None::<OffMeshId>);
        let mut stretch = Stretch::new(from);
        // Each old stop leaves at the front, and what takes its place enters at the back.
        for left in (0..self.corridor.stops.len()).rev() {
            let stop = self.corridor.pop_front().expect("an old stop is left");
            let is_corner = left > 0 && link.is_none() && stop.link.is_none();
            let is_by_mover = is_corner && is_by_mover(query, stop.at.point);
            let is_left_behind = is_corner && stop.is_by_mover && !is_by_mover;
            stretch.length += from.point.distance(stop.at.point);
            let graph = mesh.graph.filtered(&query.filter);
            let end = (!stretch.is_broken && !is_left_behind)
                .then(|| graph.follow_leg(&from, link, &stop.at, &mut query.polygons))
                .flatten();
            match end {
                Some(end) => {
                    self.corridor.push_back(end, stop.link, &query.polygons);
                    self.corridor.stops.back_mut().expect("it was added").is_by_mover = is_by_mover;
                    stretch.kept += 1;
                }
                None if link.is_some() => return Ok(false),
                None => stretch.is_broken = true,
            }
            from = end.unwrap_or(stop.at);
            link = stop.link.map(|(link, _)| link);
            if is_by_mover || is_left_behind {
                continue;
            }
            if stretch.is_broken && !self.replace(mesh, query, &stretch, stop, left == 0)? {
                return Ok(false);
            }
            from = self.corridor.before_last(0).expect("a stretch has an end").at;
            stretch = Stretch::new(from);
        }
        Ok(true)
    }

    /// Searches for a stretch afresh, as far as `stop`, and keeps a berth from what moves. Returns
    /// false if the moves do not explain the result, since another path may then be better.
    fn replace(
        &mut self,
        mesh: &Snapshot,
        query: &mut Query,
        stretch: &Stretch,
        stop: Stop,
        is_last: bool,
    ) -> Result<bool, MeshError> {
        let (settings, ends) = (mesh.settings(), [stretch.from.point, stop.at.point]);
        (0..stretch.kept).for_each(|_| self.corridor.pop_back());
        let near = movers(query).filter(|patch| {
            patch.distance(ends[0]) + patch.distance(ends[1]) <= stretch.length + patch.max_detour()
        });
        let allowance: f64 = near.clone().map(Patch::max_detour).sum();
        let berth = settings.length_to_world(near.map(Patch::berth).fold(0.0, f64::max));
        let Some(to) = mesh.graph.filtered(&query.filter).refresh(&stop.at) else {
            return Ok(false);
        };
        let is_whole_path = is_last && self.corridor.stops.is_empty();
        if (is_whole_path || self.defers_searches) && allowance == 0.0 {
            return Ok(false);
        }
        let options = match is_whole_path {
            true => PathOptions { closest: false, ..self.options },
            false => self.repair_options(),
        };
        let options = PathOptions { clearance: options.clearance.max(berth), ..options };
        self.searches += u64::from(is_whole_path);
        let Some(path) = query.path_with(mesh, stretch.from, [to], &options)?.path() else {
            return Ok(false);
        };
        let detour = settings.length_to_fine(path.length) - stretch.length;
        if !is_whole_path && detour > allowance + 1.0 {
            return Ok(false);
        }
        if !is_whole_path {
            self.drift += detour.max(0.0);
        }
        self.corridor.append(&mesh.graph, path);
        self.corridor.stops.back_mut().expect("a path has an end").link = stop.link;
        Ok(true)
    }
}
