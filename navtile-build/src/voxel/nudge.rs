//! Converts a contour from voxels to steps, and moves its tight corners away from their walls.
//!
//! A corner moves by at most half a voxel, into its own floor, towards a corner that stays where
//! it is. So the contour never touches itself, and every way stays open.

use navtile_core::Point;
use navtile_core::geometry::orient;

use super::config::VoxelConfig;
use super::contour::{Contour, FarSide, along_border};
use super::doors::Nudge;
use super::strips::Strips;

#[derive(Debug, Default)]
pub(super) struct Nudger {
    /// The layer's nudges, sorted by position.
    nudges: Vec<Nudge>,
    /// Both ends of every chain, sorted.
    ends: Vec<Point>,
    /// Every corner that one chain passes.
    corners: Vec<Point>,
    points: Vec<Point>,
}

impl Nudger {
    /// `members` are the strips of the contour's layer, and `nudges` are those of the whole tile.
    pub fn nudge(
        &mut self,
        contour: &mut Contour,
        strips: &Strips,
        members: impl Iterator<Item = usize>,
        nudges: &[Nudge],
        config: &VoxelConfig,
    ) {
        let steps = i32::from(config.steps);
        let in_steps = |point: Point| Point::new(point.x * steps, point.z * steps);
        self.nudges.clear();
        if steps > 1 && !nudges.is_empty() {
            self.select(strips, members, nudges);
        }
        if self.nudges.is_empty() {
            return contour.points.iter_mut().for_each(|point| *point = in_steps(*point));
        }
        self.ends.clear();
        let ends = contour.chains.iter().flat_map(|it| [it.points.start, it.points.end - 1]);
        self.ends.extend(ends.map(|end| contour.points[end]));
        self.ends.sort_unstable();
        self.points.clear();
        for chain in &mut contour.chains {
            let (old, start) = (&contour.points[chain.points.clone()], self.points.len());
            if chain.sides.1 == FarSide::Wall {
                self.list_corners(old);
                for index in 0..self.corners.len() {
                    let Point { x, z } = in_steps(self.corners[index]);
                    let away = self.direction(index, config.voxels as i32).unwrap_or_default();
                    let point = Point::new(x + away.x * (steps / 2), z + away.z * (steps / 2));
                    if matches!(self.points[start..], [.., a, b] if orient(a, b, point) == 0) {
                        self.points.pop();
                    }
                    self.points.push(point);
                }
            } else {
                self.points.extend(old.iter().copied().map(in_steps));
            }
            chain.points = start..self.points.len();
        }
        std::mem::swap(&mut contour.points, &mut self.points);
    }

    /// Keeps the nudges that lie on the layer's strips, and not on another storey.
    fn select(&mut self, strips: &Strips, members: impl Iterator<Item = usize>, nudges: &[Nudge]) {
        for strip in members.map(|index| &strips.strips[index]) {
            for (edge, z) in strip.edges.iter().zip(i32::from(strip.z)..) {
                let from_row = &nudges[nudges.partition_point(|nudge| nudge.at.z < z)..];
                let row = from_row.iter().take_while(|nudge| nudge.at.z == z);
                self.nudges.extend(row.filter(|nudge| {
                    strips.line(nudge.span) == edge.line
                        && (edge.low.into()..=edge.high.into()).contains(&nudge.at.x)
                }));
            }
        }
        self.nudges.sort_unstable_by_key(|nudge| nudge.at);
    }

    /// Fills `corners` from the bends of a chain, which runs along the axes and the diagonals.
    fn list_corners(&mut self, bends: &[Point]) {
        self.corners.clear();
        let mut at = bends[0];
        self.corners.push(at);
        for &to in bends {
            while at != to {
                at = Point::new(at.x + (to.x - at.x).signum(), at.z + (to.z - at.z).signum());
                self.corners.push(at);
            }
        }
    }

    /// The direction in which one of `corners` moves, if it does. The tile is `size` voxels wide.
    fn direction(&self, index: usize, size: i32) -> Option<Point> {
        let (corners, last) = (&self.corners[..], self.corners.len() - 1);
        let at = corners[index];
        let away = self.nudges[self.nudges.binary_search_by_key(&at, |it| it.at).ok()?].away;
        let target = Point::new(at.x + away.x, at.z + away.z);
        let is_ring = corners[0] == corners[last];
        let is_on_border = [at.x, at.z].iter().any(|&at| at == 0 || at == size);
        // A junction stays, because other chains end there too. A lone end slides along the seam.
        let ends = self.ends.partition_point(|&end| end <= at)
            - self.ends.partition_point(|&end| end < at);
        let is_free = if is_on_border {
            let is_inside = [target.x, target.z].iter().all(|at| (0..=size).contains(at));
            ends == 1 && is_inside && along_border(at, target, size)
        } else {
            (0 < index && index < last) || (is_ring && ends == 2)
        };
        let before = index.checked_sub(1).or(is_ring.then(|| last - 1));
        let after = if index < last { Some(index + 1) } else { is_ring.then_some(1) };
        let is_inward = before.is_none_or(|before| orient(corners[before], at, target) >= 0)
            && after.is_none_or(|after| orient(at, corners[after], target) >= 0);
        (is_free && is_inward).then_some(away)
    }
}
