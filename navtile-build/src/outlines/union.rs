//! The union of the floors in a window, as edges that can be fed to another overlay.

use navtile_core::geometry::cross;
use navtile_core::{Fine, Outline};

use super::segment::Segment;

/// The floor in a window, on the lattice.
pub(super) struct Union {
    /// The edges between floor and none, in sub-steps from the window's low corner.
    pub walls: Vec<Segment>,
    /// The stretches of the window's low-z side that have floor above them.
    base: Vec<Segment>,
}

impl Union {
    /// The floor of `outline`, whose window is `size` sub-steps wide.
    pub fn new(outline: &Outline, size: i64) -> Self {
        let walls: Vec<_> = (outline.boundaries.iter())
            .filter(|boundary| boundary.left.is_some() != boundary.right.is_some())
            .map(|boundary| {
                let edge = Segment::new(boundary.from.into(), boundary.to.into());
                if boundary.left.is_some() { edge } else { edge.reversed() }
            })
            .collect();
        let changes = border_changes(&walls, size);
        let mut inside = match changes.first() {
            Some(&(_, starts)) => !starts,
            None if walls.is_empty() => outline.fill.is_some(),
            // The walls are closed rings, and their area is negative if the outermost are holes.
            None => walls.iter().map(|wall| cross(wall.from, wall.to)).sum::<i128>() < 0,
        };
        let (mut base, mut from) = (Vec::new(), 0);
        for (to, starts) in changes.into_iter().filter(|&(at, _)| at < size).chain([(size, false)])
        {
            if inside && from < to {
                base.push(Segment::new(Fine::new(from, 0), Fine::new(to, 0)));
            }
            (from, inside) = (to, starts);
        }
        Self { walls, base }
    }

    /// Edges that wind once round the floor, as far as the inside of the window can tell.
    pub fn edges(&self) -> impl Iterator<Item = Segment> {
        self.walls.iter().chain(&self.base).copied()
    }
}

/// Where floor starts (true) or ends (false) along the window's border, by the distance
/// counter-clockwise from its low corner.
fn border_changes(walls: &[Segment], size: i64) -> Vec<(i64, bool)> {
    let distance = |Fine { x, z }| match (x, z) {
        (_, 0) => Some(x),
        _ if x == size => Some(size + z),
        _ if z == size => Some(3 * size - x),
        (0, _) => Some(4 * size - z),
        _ => None,
    };
    let mut ends: Vec<_> = (walls.iter().flat_map(|wall| [(wall.from, -1), (wall.to, 1)]))
        .filter_map(|(end, change)| Some((distance(end)?, change)))
        .collect();
    ends.sort_unstable();
    (ends.chunk_by(|a, b| a.0 == b.0))
        .map(|same| (same[0].0, same.iter().map(|(_, change)| change).sum::<i32>()))
        .filter(|&(_, change)| change != 0)
        .map(|(at, change)| (at, change > 0))
        .collect()
}
