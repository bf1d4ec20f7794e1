//! Decides what a face of the overlay is, from the rings that wind round it.

use rustc_hash::FxHashMap;

use super::Role;
use crate::{Area, AreaSet};

/// The label of a face that is floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ground {
    /// The highest of its areas.
    pub area: Area,
    /// The number that [`GroundTable`] gave its other areas, or 0 if it has none. It depends on
    /// earlier edits, so it is only compared for equality.
    hidden: u32,
}

impl Ground {
    /// The label of floor that only a [`Role::Sliver`] holds.
    pub const SLIVER: Self = Self { area: Area::GROUND, hidden: u32::MAX };
}

impl From<Area> for Ground {
    #[inline]
    fn from(area: Area) -> Self {
        Self { area, hidden: 0 }
    }
}

/// Numbers the sets of areas that lie under a higher one, so that labels stay small.
#[derive(Clone, Debug, Default)]
pub(crate) struct GroundTable {
    sets: Vec<AreaSet>,
    numbers: FxHashMap<AreaSet, u32>,
}

impl GroundTable {
    pub fn clear(&mut self) {
        self.sets.clear();
        self.numbers.clear();
    }

    pub fn len(&self) -> usize {
        self.sets.len()
    }

    /// The areas that `ground` has besides its highest, if any.
    #[inline]
    pub fn hidden_areas(&self, ground: Ground) -> Option<AreaSet> {
        ground.hidden.checked_sub(1).map(|index| self.sets[index as usize])
    }

    /// The label of a face with these winding numbers, one for each role. `None` is no floor.
    #[inline]
    pub(super) fn label(&mut self, roles: &[Role], windings: &[i32]) -> Option<Ground> {
        let (mut floor, mut paint) = (None, None);
        let (mut baked, mut has_hidden, mut sliver) = (0, false, None);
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
                Role::Hidden(_) => has_hidden = true,
                Role::Paint(area) => {
                    has_hidden |= paint.is_some();
                    paint = paint.max(Some(area));
                }
                Role::Sliver => sliver = Some(Ground::SLIVER),
                Role::Block => return None,
            }
        }
        // The borders between baked areas cancel in the sum, so only walls decide what is floor.
        let Some(floor) = floor.filter(|_| baked > 0) else { return sliver };
        let area = paint.unwrap_or(floor);
        let hidden = if has_hidden { self.number(roles, windings, area, paint) } else { 0 };
        Some(Ground { area, hidden })
    }

    #[cold]
    fn number(&mut self, roles: &[Role], windings: &[i32], top: Area, paint: Option<Area>) -> u32 {
        let present = roles.iter().zip(windings).filter(|&(_, &winding)| winding > 0);
        let areas = present.filter_map(|(&role, _)| match role {
            Role::Paint(area) => Some(area),
            Role::Hidden(area) if paint.is_none() => Some(area),
            _ => None,
        });
        let set: AreaSet = areas.filter(|&area| area < top).collect();
        if set.is_empty() {
            return 0;
        }
        *self.numbers.entry(set).or_insert_with(|| {
            self.sets.push(set);
            self.sets.len() as u32
        })
    }
}
