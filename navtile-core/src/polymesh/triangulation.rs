//! Keeps a layer's triangulation in step with its outline, by adding and removing only the
//! constraints that differ.

use crate::cdt::{Cdt, CdtError};
use crate::tile::keys::{ends, to_vertex};
use crate::{Boundary, Outline, Point, Vertex};

/// A layer's triangulation, kept between edits so that each pays only for its difference.
#[derive(Debug, Default)]
pub(crate) struct LiveLayer {
    cdt: Option<Cdt>,
    /// The [`ends`] of the edges that `cdt` enforces, sorted. If this is empty, `cdt` is reset
    /// before its next use.
    enforced: Vec<u32>,
}

impl LiveLayer {
    pub fn forget(&mut self) {
        self.enforced.clear();
    }

    /// Makes the constraints match `outline`. Old ones are released before new ones are enforced,
    /// so no two ever cross.
    pub fn follow<L>(&mut self, outline: &Outline<L>, span: u8) -> Result<&Cdt, CdtError> {
        let (low, high) = (Point::default(), Point::new(span.into(), span.into()));
        let cdt = match &mut self.cdt {
            Some(cdt) => cdt,
            none => none.insert(Cdt::new(low, high)?),
        };
        let wanted = &outline.boundaries[..];
        let changed = if self.enforced.is_empty() {
            cdt.reset(low, high)?;
            wanted.iter().try_for_each(|boundary| cdt.enforce(boundary.from, boundary.to))
        } else {
            apply_difference(cdt, &self.enforced, wanted)
        };
        self.enforced.clear();
        changed?;
        self.enforced.extend(wanted.iter().map(boundary_ends));
        Ok(cdt)
    }
}

fn apply_difference<L>(
    cdt: &mut Cdt,
    held: &[u32],
    wanted: &[Boundary<L>],
) -> Result<(), CdtError> {
    let same = |&(&key, boundary): &(&u32, &Boundary<L>)| key == boundary_ends(boundary);
    let head = held.iter().zip(wanted).take_while(same).count();
    let (held, wanted) = (&held[head..], &wanted[head..]);
    let tail = held.iter().rev().zip(wanted.iter().rev()).take_while(same).count();
    let held = held[..held.len() - tail].iter().copied();
    let wanted = wanted[..wanted.len() - tail].iter().map(boundary_ends);
    let points = |key: u32| {
        let [from_x, from_z, to_x, to_z] = key.to_be_bytes();
        (Vertex::new(from_x, from_z).into(), Vertex::new(to_x, to_z).into())
    };
    only_in(held.clone(), wanted.clone()).map(points).try_for_each(|(a, b)| cdt.release(a, b))?;
    only_in(wanted, held).map(points).try_for_each(|(a, b)| cdt.enforce(a, b))
}

/// The items of one sorted sequence that another lacks.
fn only_in(
    these: impl Iterator<Item = u32>,
    mut those: impl Iterator<Item = u32>,
) -> impl Iterator<Item = u32> {
    let mut other = those.next();
    these.filter(move |&item| {
        while other.is_some_and(|other| other < item) {
            other = those.next();
        }
        other != Some(item)
    })
}

#[inline]
fn boundary_ends<L>(boundary: &Boundary<L>) -> u32 {
    ends(to_vertex(boundary.from), to_vertex(boundary.to)) as u32
}
