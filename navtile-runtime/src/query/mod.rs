//! The questions that a mesh answers.

mod drape;
mod locate;
mod path;

use glam::DVec3;
use navtile_core::predicates::cross;
use navtile_core::{Fine, TileCoord};

use crate::error::MeshError;
use crate::linked::Place;
use crate::search::{Search, Terminal};
use crate::snapshot::Snapshot;
pub use locate::Location;
pub use path::{Outcome, Path};

/// Where a query starts or ends. Vectors, arrays and locations all convert to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// A position, which snaps to the mesh as in [`Snapshot::locate`].
    Position(DVec3),
    /// A point that is already located.
    Location(Location),
}

impl From<DVec3> for End {
    fn from(position: DVec3) -> Self {
        Self::Position(position)
    }
}

impl From<[f64; 3]> for End {
    fn from(position: [f64; 3]) -> Self {
        Self::Position(position.into())
    }
}

impl From<Location> for End {
    fn from(location: Location) -> Self {
        Self::Location(location)
    }
}

/// Why an end has no place on the mesh. The greater reason decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Absence {
    NoFloor,
    Unloaded,
}

impl End {
    fn find(self, mesh: &Snapshot, end: &mut Terminal) -> Result<Option<Absence>, MeshError> {
        let location = match self {
            Self::Location(location) => location,
            Self::Position(position) => {
                let point = mesh.plan(position)?;
                match mesh.locate(position)? {
                    Some(location) if location.point == point => location,
                    // Snapping out of an unloaded tile would move an end that may be on its floor.
                    _ if lies_in_unloaded_tile(mesh, point) => return Ok(Some(Absence::Unloaded)),
                    Some(location) => location,
                    None => return Ok(Some(Absence::NoFloor)),
                }
            }
        };
        end.point = location.point;
        mesh.homes(&location, &mut end.homes)?;
        Ok(None)
    }
}

/// A point on a border lies in every tile that shares the border.
fn lies_in_unloaded_tile(mesh: &Snapshot, point: Fine) -> bool {
    let [low, high] = mesh.tiles_meeting(point, point);
    (low.z..=high.z).any(|z| (low.x..=high.x).any(|x| mesh.linked.lacks(TileCoord::new(x, z))))
}

/// The memory of a search. Keep one for each thread: once warm, it allocates nothing.
#[derive(Default)]
pub struct Query {
    search: Search,
    path: Path,
    corners: Vec<(Fine, Place)>,
}

impl Query {
    /// A query that has not allocated yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds the shortest path in plan between two ends.
    pub fn path(
        &mut self,
        mesh: &Snapshot,
        from: impl Into<End>,
        to: impl Into<End>,
    ) -> Result<Outcome<'_>, MeshError> {
        self.path_between(mesh, from.into(), to.into())
    }

    /// How many polygons the latest search entered. It is zero if none was needed.
    pub fn expansions(&self) -> usize {
        self.search.expansions()
    }

    fn path_between(
        &mut self,
        mesh: &Snapshot,
        from: End,
        to: End,
    ) -> Result<Outcome<'_>, MeshError> {
        let search = &mut self.search;
        search.clear();
        match from.find(mesh, &mut search.start)?.max(to.find(mesh, &mut search.goal)?) {
            Some(Absence::NoFloor) => return Ok(Outcome::OffMesh),
            Some(Absence::Unloaded) => return Ok(Outcome::NeedsTiles),
            None => {}
        }
        if let Some(outcome) = without_a_way(mesh, &search.start, &search.goal) {
            return Ok(outcome);
        }
        if !search.run(&mesh.linked) {
            return Ok(Outcome::Unreachable);
        }
        self.trace(mesh);
        Ok(Outcome::Complete(&self.path))
    }

    /// Turns the search's trail into the path.
    fn trace(&mut self, mesh: &Snapshot) {
        let Self { search, path, corners } = self;
        corners.clear();
        for corner in search.corners_backward() {
            // A way that grazes a corner without turning is one leg.
            while let [.., (a, _), (b, _)] = corners[..]
                && cross(b - a, corner.0 - b) == 0
            {
                corners.pop();
            }
            corners.push(corner);
        }
        corners.reverse();
        let legs = corners.windows(2).map(|leg| leg[0].0.distance(leg[1].0));
        path.length = mesh.settings().length_to_world(legs.sum());
        path.points.clear();
        let position = |&(point, place)| mesh.position(&mesh.linked.face(place), point);
        path.points.extend(corners.iter().map(position));
        path.corridor.clear();
        path.corridor.extend(search.places_backward().map(|place| mesh.linked.face(place).id()));
        path.corridor.dedup();
        path.corridor.reverse();
    }
}

/// The outcome, if the islands show that no way leads from `start` to `goal`.
fn without_a_way(mesh: &Snapshot, start: &Terminal, goal: &Terminal) -> Option<Outcome<'static>> {
    let islands = mesh.islands();
    let island = |&place: &Place| islands.of(&mesh.linked.face(place));
    if start.homes.iter().map(island).any(|own| goal.homes.iter().any(|it| island(it) == own)) {
        return None;
    }
    // An end on a tile's border may also stand on floor beyond it that no portal leads to.
    let is_open = |end: &Terminal| {
        end.homes.iter().any(|home| islands.is_open(island(home)))
            || lies_in_unloaded_tile(mesh, end.point)
    };
    Some(if is_open(start) && is_open(goal) { Outcome::NeedsTiles } else { Outcome::Unreachable })
}
