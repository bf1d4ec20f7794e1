//! Enforcing and releasing constraints.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::topology::Origin;
use super::walk::Heading;
use super::{Cdt, CdtError, HalfEdge};
use crate::Point;
use crate::geometry::orient;

/// The constraints as they were given, however points have split them since.
#[derive(Clone, Debug, Default)]
pub(super) struct Constraints {
    /// Enforcements less releases, by [`Self::key`]. Only the first and last touch the triangles.
    uses: FxHashMap<u64, u64>,
    /// How many constraints fit in half of the table.
    room: usize,
}

impl Constraints {
    pub fn clear(&mut self) {
        self.uses.clear();
    }

    /// The ends of each constraint, in no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = [Point; 2]> {
        let point = |half: u64| Point::new(((half >> 16) as i16).into(), (half as i16).into());
        self.uses.keys().map(move |&key| [point(key >> 32), point(key)])
    }

    /// Packs a constraint's ends into a key that is the same for both directions. The points must
    /// be within [`Cdt::LIMIT`].
    #[inline]
    fn key(a: Point, b: Point) -> u64 {
        let [a, b] = [a, b].map(|p| u64::from(p.x as u16) << 16 | u64::from(p.z as u16));
        a.min(b) << 32 | a.max(b)
    }

    #[inline]
    fn add(&mut self, key: u64) {
        // A table under half full clears out its deleted entries in place; a fuller one would
        // reallocate in the middle of steady use.
        if self.uses.len() >= self.room {
            self.uses.reserve(self.uses.len() + 2);
            self.room = self.uses.capacity() / 2;
        }
        self.uses.insert(key, 1);
    }
}

impl Cdt {
    /// Makes the segment from `a` to `b` a chain of edges, or adds one more use of it.
    ///
    /// Its ends are added if need be, and stay while it does. It may touch or overlap other
    /// constraints and run through points, but may cross a constraint only at a present point.
    pub fn enforce(&mut self, a: Point, b: Point) -> Result<(), CdtError> {
        self.check_inside(a)?;
        self.check_inside(b)?;
        if a == b {
            return Err(CdtError::ZeroLength { point: a });
        }
        let key = Constraints::key(a, b);
        if let Some(uses) = self.constraints.uses.get_mut(&key) {
            *uses += 1;
            return Ok(());
        }
        let ends = [self.find_or_add(a), self.find_or_add(b)];
        let nodes = ends.map(|end| end.node);
        if let Err(crossed) = self.cover(ends) {
            nodes.into_iter().for_each(|node| self.drop_if_unused(node));
            return Err(CdtError::Crossing { new: [a, b], crossed });
        }
        nodes.into_iter().for_each(|node| self.topology[node].ends += 1);
        self.constraints.add(key);
        debug_assert_eq!(self.validate_near(a), Ok(()));
        Ok(())
    }

    /// Undoes one [`Self::enforce`] of the same two points, in either order.
    pub fn release(&mut self, a: Point, b: Point) -> Result<(), CdtError> {
        self.check_inside(a)?;
        self.check_inside(b)?;
        let Entry::Occupied(mut entry) = self.constraints.uses.entry(Constraints::key(a, b)) else {
            return Err(CdtError::NotEnforced { ends: [a, b] });
        };
        *entry.get_mut() -= 1;
        if *entry.get() > 0 {
            return Ok(());
        }
        entry.remove();
        let end = |point| self.find_point(point).expect("a constraint keeps its ends");
        let ends = [end(a), end(b)];
        self.uncover(ends);
        for Origin { node, .. } in ends {
            self.topology[node].ends -= 1;
            self.drop_if_unused(node);
        }
        debug_assert_eq!(self.validate_near(a), Ok(()));
        Ok(())
    }

    /// Adds a constraint edge by edge, working inward from its ends. If it would cross a
    /// constrained edge, this undoes the part already added and returns that edge.
    #[inline]
    fn cover(&mut self, ends: [Origin; 2]) -> Result<(), [Point; 2]> {
        let mut gap = ends;
        while gap[0] != gap[1] {
            let (end, heading) = self.topology.heading_between(gap);
            gap[end] = match heading {
                Heading::Along { edge, far } => {
                    self.topology.add_cover(edge, 1);
                    far
                }
                Heading::Through(edge) => {
                    self.cut_through(edge, gap[1 - end].point()).inspect_err(|_| {
                        self.uncover([ends[0], gap[0]]);
                        self.uncover([ends[1], gap[1]]);
                    })?
                }
            };
        }
        Ok(())
    }

    /// Takes one constraint off the chain of edges between the ends of `gap`.
    fn uncover(&mut self, mut gap: [Origin; 2]) {
        while gap[0] != gap[1] {
            let (end, Heading::Along { edge, far }) = self.topology.heading_between(gap) else {
                unreachable!("a constraint is a chain of edges");
            };
            self.topology.add_cover(edge, -1);
            self.restore_delaunay(edge);
            if far != gap[1 - end] && !self.is_held(far.node) {
                self.orphans.push(far.node);
            }
            gap[end] = far;
        }
        while let Some(node) = self.orphans.pop() {
            self.drop_if_unused(node);
        }
    }

    /// Makes a constrained edge from the origin of `first`, through its triangle, to the first
    /// point on the way to `target`. Returns that point, or the constrained edge in the way.
    fn cut_through(&mut self, first: HalfEdge, target: Point) -> Result<Origin, [Point; 2]> {
        let Self { topology, cavity, .. } = self;
        let from = topology[first].point();
        cavity.clear();
        cavity.faces.push(first.face());
        // The left chain grows at the front of the rim and the right one at its back.
        cavity.rim.extend([first.prev(), first]);
        let mut left_length = 1;
        let mut exit = first.next();
        let reached = loop {
            let entry = topology[exit].twin;
            if topology[exit].cover > 0 {
                let (a, b) = (topology[exit].point(), topology[entry].point());
                return Err([a.min(b), a.max(b)]);
            }
            cavity.faces.push(entry.face());
            let apex = topology[entry.prev()].origin;
            let side = orient(from, target, apex.point());
            if side >= 0 {
                cavity.rim.push_front(entry.prev());
                left_length += 1;
                exit = entry.next();
            }
            if side <= 0 {
                cavity.rim.push_back(entry.next());
                exit = entry.prev();
            }
            if side == 0 {
                break apex;
            }
        };
        let left = self.fill_chain(left_length);
        let right = self.fill_chain(self.cavity.rim.len());
        self.topology.join(left, right, 1);
        self.close_cavity();
        Ok(reached)
    }
}
