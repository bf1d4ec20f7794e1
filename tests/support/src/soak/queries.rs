//! The operations that ask, and what must hold of each answer.

use navtile::{DVec3, Filter, Location, PathOptions, Snapshot};

use super::Soak;
use super::doors::KEY;
use super::edits::{DOOR, MUD};

/// Keeps a search that a link or a filter has made hopeless from flooding the level.
pub fn short(mesh: &Snapshot) -> PathOptions {
    PathOptions { limit: Some(4.0 * mesh.settings().tile_size()), ..PathOptions::default() }
}

fn plan_distance(a: DVec3, b: DVec3) -> f64 {
    (a - b).with_y(0.0).length()
}

/// Positions are rounded to a 256th of a step, and a point on a wall may move by a few.
fn rounding(mesh: &Snapshot) -> f64 {
    mesh.settings().step() / 64.0
}

#[track_caller]
fn assert_on_mesh(mesh: &Snapshot, at: Location) {
    let again = mesh.closest_on(at.polygon(), at.position()).unwrap();
    assert_eq!(again.position(), at.position());
}

impl Soak<'_> {
    pub(super) fn near_path(&mut self) {
        let from = self.spot();
        let to = self.floor_near(from);
        match self.rng.u8(..50) {
            0 => self.query.set_filter(&Filter::new().costing(MUD, 4.0).unwrap()),
            1..10 => self.query.set_filter(&Filter::new().excluding(DOOR)),
            10..20 => self.query.set_filter(&Filter::new().with_key(KEY).unwrap()),
            _ => {}
        }
        self.path([from, to], &short(&self.mesh));
        self.query.set_filter(&Filter::new());
    }

    pub(super) fn far_path(&mut self) {
        let ends = [self.spot(), self.spot()];
        self.path(ends, &PathOptions::default());
    }

    fn path(&mut self, ends @ [from, to]: [DVec3; 2], options: &PathOptions) {
        let (mesh, filter) = (&self.mesh, self.query.filter().clone());
        let outcome = self.query.path_with(mesh, from, [to], options).unwrap();
        let Some(path) = outcome.path() else { return };
        let points = path.points();
        let snap = navtile::SnapRange::new(mesh.settings()).across;
        for (given, found) in ends.into_iter().zip([points[0], points[points.len() - 1]]) {
            assert!(plan_distance(given, found) <= snap + rounding(mesh), "{ends:?}");
        }
        let legs: f64 = points.windows(2).map(|leg| plan_distance(leg[0], leg[1])).sum();
        assert!((legs - path.length()).abs() <= rounding(mesh), "{ends:?}");
        assert!(mesh.holds(path), "{ends:?}");
        assert!(path.corridor().iter().all(|&id| filter.allows(mesh.polygon(id).unwrap().1.area)));
        self.tally.paths_found += 1;
        self.tally.links_taken += path.crossings().len();
    }

    /// No path may cost more than the straight way that a ray took.
    pub(super) fn ray(&mut self) {
        let from = self.spot();
        let to = self.near(from, 2.0);
        let Some(start) = self.query.locate(&self.mesh, from).unwrap() else { return };
        let moved = self.query.raycast(&self.mesh, start, to).unwrap().unwrap();
        let (end, rounding) = (moved.end(), rounding(&self.mesh));
        assert_on_mesh(&self.mesh, end);
        self.tally.walls_met += usize::from(moved.hit.is_some());
        let gone = plan_distance(start.position(), end.position());
        if moved.hit.is_none() {
            assert!(plan_distance(end.position(), to) <= rounding, "{from} to {to}");
            if self.rng.u8(..4) == 0 {
                let path = self.query.path(&self.mesh, start, end).unwrap().path();
                assert!(path.is_some_and(|it| it.cost() <= gone + rounding), "{from} to {to}");
            }
        }
    }

    pub(super) fn slide(&mut self) {
        let from = self.spot();
        let to = self.near(from, 0.5);
        let Some(start) = self.query.locate(&self.mesh, from).unwrap() else { return };
        let moved = self.query.slide(&self.mesh, start, to).unwrap().unwrap();
        assert_on_mesh(&self.mesh, moved.end);
        let [gone, most] = [moved.end.position(), to].map(|it| plan_distance(start.position(), it));
        assert!(gone <= most + self.mesh.settings().step(), "{from} to {to}");
        // From where two islands touch at a point, it may set off into either.
        let first = self.mesh.closest_on(moved.polygons[0], start.position()).unwrap();
        assert_eq!(plan_distance(first.position(), start.position()), 0.0, "{from} to {to}");
        assert_eq!(self.mesh.island(first.polygon()), self.mesh.island(moved.end.polygon()));
        self.tally.walls_met += usize::from(moved.hit.is_some());
    }

    pub(super) fn nearest(&mut self) {
        let (spot, range) = (self.spot(), self.length(0.5));
        let at = self.near(spot, 0.3);
        if let Some(found) = self.mesh.nearest(at, range).unwrap() {
            assert_on_mesh(&self.mesh, found);
            assert!(found.position().distance(at) <= range + rounding(&self.mesh), "{at}");
        }
    }
}
