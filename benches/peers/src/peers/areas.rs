//! navtile's areas and filters, as Recast's areas and Detour's flags.

use navtile::{Area, Filter};
use recastnavigation_sys::dtQueryFilter;

use crate::level::CHEAP_LINK_COST;

/// Recast's area for walkable ground.
pub const GROUND: u8 = 63;
/// Detour prices a connection by its area, so cheap ones have their own. Each lower area is the
/// same number on both sides.
pub const CHEAP_LINK: u8 = 15;

/// Recast's number for an area.
pub fn of(area: Area) -> u8 {
    assert!(area.0 < CHEAP_LINK, "Detour has no flag left for {area:?}");
    if area == Area::GROUND { GROUND } else { area.0 }
}

/// Detour shuts polygons by their flags, so each area has one.
pub fn flag(area: u8) -> u16 {
    if area == GROUND { 1 } else { 1 << area }
}

/// The filter with the same costs and exclusions.
pub fn filter(filter: &Filter) -> dtQueryFilter {
    let mut theirs =
        dtQueryFilter { m_areaCost: [1.0; 64], m_includeFlags: u16::MAX, m_excludeFlags: 0 };
    theirs.m_areaCost[usize::from(CHEAP_LINK)] = CHEAP_LINK_COST as f32;
    for area in (0..CHEAP_LINK).map(Area) {
        theirs.m_areaCost[usize::from(of(area))] = filter.cost(area) as f32;
        if !filter.allows(area) {
            theirs.m_excludeFlags |= flag(of(area));
        }
    }
    theirs
}
