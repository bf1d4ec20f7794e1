//! Decides what a face of the overlay is, from the rings that wind round it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Role;
use crate::{Area, AreaSet};

/// The label of a face that is floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ground {
    /// The highest of its areas.
    pub area: Area,
    /// The number that [`GroundTable`] gave its [`Marks`], or 0 if it has none. It depends on
    /// earlier edits, so it is only compared for equality.
    marks: u32,
}

impl Ground {
    /// The label of floor that only a [`Role::Sliver`] holds.
    pub const SLIVER: Self = Self { area: Area::GROUND, marks: u32::MAX };
}

impl From<Area> for Ground {
    #[inline]
    fn from(area: Area) -> Self {
        Self { area, marks: 0 }
    }
}

/// What a face has besides its highest area.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Marks {
    /// The areas that lie under the highest.
    pub hidden: AreaSet,
    /// The numbers of the doors over it, in ascending order.
    pub doors: SmallVec<[u32; 4]>,
}

/// Numbers the marks that occur, so that labels stay small.
#[derive(Clone, Debug, Default)]
pub(crate) struct GroundTable {
    sets: Vec<Marks>,
    numbers: FxHashMap<Marks, u32>,
}

impl GroundTable {
    pub fn clear(&mut self) {
        self.sets.clear();
        self.numbers.clear();
    }

    pub fn len(&self) -> usize {
        self.sets.len()
    }

    /// What `ground` has besides its highest area, if anything.
    #[inline]
    pub fn marks(&self, ground: Ground) -> Option<&Marks> {
        ground.marks.checked_sub(1).map(|index| &self.sets[index as usize])
    }

    /// The label of a face with these winding numbers, one for each role. `None` is no floor.
    #[inline]
    pub(super) fn label(&mut self, roles: &[Role], windings: &[i32]) -> Option<Ground> {
        let (mut floor, mut paint) = (None, None);
        let (mut baked, mut has_marks, mut sliver) = (0, false, None);
        for (&role, &winding) in roles.iter().zip(windings) {
            match role {
                Role::Baked(area) => {
                    baked += winding;
                    floor = floor.max((winding > 0).then_some(area));
                }
                _ if winding <= 0 => {}
                Role::Floor(area) => {
                    baked += winding;
                    floor = floor.max(Some(area));
                }
                Role::Terrain(area) => floor = floor.max(Some(area)),
                Role::Hidden(_) | Role::Door(_) => has_marks = true,
                Role::Paint(area) => {
                    has_marks |= paint.is_some();
                    paint = paint.max(Some(area));
                }
                Role::Sliver => sliver = Some(Ground::SLIVER),
                Role::Block => return None,
            }
        }
        // The borders between baked areas cancel in the sum, so only walls decide what is floor.
        let Some(floor) = floor.filter(|_| baked > 0) else { return sliver };
        let area = paint.unwrap_or(floor);
        let marks = if has_marks { self.number(roles, windings, area, paint) } else { 0 };
        Some(Ground { area, marks })
    }

    #[cold]
    fn number(&mut self, roles: &[Role], windings: &[i32], top: Area, paint: Option<Area>) -> u32 {
        let present = roles.iter().zip(windings).filter(|&(_, &winding)| winding > 0);
        let areas = present.clone().filter_map(|(&role, _)| match role {
            Role::Paint(area) => Some(area),
            Role::Hidden(area) if paint.is_none() => Some(area),
            _ => None,
        });
        let doors = present.filter_map(|(&role, _)| match role {
            Role::Door(door) => Some(door),
            _ => None,
        });
        let mut marks =
            Marks { hidden: areas.filter(|&area| area < top).collect(), doors: doors.collect() };
        if marks == Marks::default() {
            return 0;
        }
        marks.doors.sort_unstable();
        *self.numbers.entry(marks).or_insert_with_key(|marks| {
            self.sets.push(marks.clone());
            self.sets.len() as u32
        })
    }
}
