//! Finds the polygons under a path's points.

use super::Path;
use crate::graph::{Holds, Location, TileGraph};

impl Path {
    /// Each point on the mesh that the path was found on, with its polygon's place in the corridor.
    pub(crate) fn stops(&self, mesh: &TileGraph) -> impl Iterator<Item = (Location, usize)> {
        let (mut index, last) = (0, self.corridor.len() - 1);
        self.points.iter().enumerate().map(move |(number, &position)| {
            let point = mesh.plan(position).expect("a path's points are in range");
            let face = |index: usize| mesh.face(self.corridor[index].place);
            let is_under = |&index: &usize| {
                let face = face(index);
                face.holds(point) != Holds::Outside
                    && mesh.is_level(mesh.position(&face, point), position)
            };
            let is_goal = number + 1 == self.points.len();
            index = if is_goal { last } else { (index..last).find(is_under).unwrap_or(last) };
            (mesh.location(&face(index), face(index).closest(point)), index)
        })
    }
}
