//! Where queries start, and where paths lead.

use std::ptr;

use navtile::{End, Goal};

use crate::pointers::Mirror;
use crate::values::{NtLocation, NtObstacleId, NtVec3};

/// Where a query starts.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtStart {
    /// A position, which snaps to the mesh.
    pub position: NtVec3,
    /// If this is not null, it is used instead.
    pub location: *const NtLocation,
}

impl NtStart {
    #[inline(always)]
    pub(crate) unsafe fn read(&self) -> End {
        // SAFETY: The contract covers the pointers in a struct.
        match unsafe { self.location.as_ref() } {
            Some(location) => End::Location(location.get()),
            None => End::Position(self.position.get()),
        }
    }
}

/// Where a path leads: a point, or any floor within a range.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtGoal {
    /// The point, or the middle of the range.
    pub position: NtVec3,
    /// If this is not null, it is used instead of `position`.
    pub location: *const NtLocation,
    /// How near is near enough. With 0 the goal is the point, or as near to the obstacle as can be.
    pub range: f64,
    /// If this names an obstacle, the range is measured from its shape instead.
    pub beside: NtObstacleId,
}

impl NtGoal {
    #[inline(always)]
    pub(crate) unsafe fn read(&self) -> Goal {
        if self.beside.value != 0 {
            return Goal::beside(self.beside.get(), self.range);
        }
        // SAFETY: The contract covers the pointers in a struct.
        match unsafe { self.location.as_ref() } {
            Some(location) if self.range == 0.0 => location.get().into(),
            Some(location) => Goal::within(location.position.get(), self.range),
            None if self.range == 0.0 => self.position.get().into(),
            None => Goal::within(self.position.get(), self.range),
        }
    }
}

/// A start at a position.
#[unsafe(no_mangle)]
pub extern "C" fn nt_start(position: NtVec3) -> NtStart {
    NtStart { position, location: ptr::null() }
}

/// A start at a location, which is read when the start is used. Null makes one that is refused.
#[unsafe(no_mangle)]
pub extern "C" fn nt_start_at(location: *const NtLocation) -> NtStart {
    NtStart { position: NtVec3::new(navtile::DVec3::NAN), location }
}

/// A goal at a position.
#[unsafe(no_mangle)]
pub extern "C" fn nt_goal(position: NtVec3) -> NtGoal {
    nt_goal_within(position, 0.0)
}

/// A goal at a location, which is read when the goal is used. Null makes one that is refused.
#[unsafe(no_mangle)]
pub extern "C" fn nt_goal_at(location: *const NtLocation) -> NtGoal {
    NtGoal { location, ..nt_goal(NtVec3::new(navtile::DVec3::NAN)) }
}

/// Any floor within `range` of a position, on its storey. The position need not be on the mesh.
#[unsafe(no_mangle)]
pub extern "C" fn nt_goal_within(position: NtVec3, range: f64) -> NtGoal {
    NtGoal { position, location: ptr::null(), range, beside: NtObstacleId::default() }
}

/// Any floor within `range` of an obstacle's shape. An id of 0 makes a goal that is refused.
#[unsafe(no_mangle)]
pub extern "C" fn nt_goal_beside(obstacle: NtObstacleId, range: f64) -> NtGoal {
    NtGoal { beside: obstacle, range, ..nt_goal_at(ptr::null()) }
}
