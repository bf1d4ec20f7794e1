//! The handles of obstacles and off-mesh links.

use std::sync::atomic::{AtomicU64, Ordering};

/// One counter serves the whole process, so no two handles are equal. A handle therefore fits only
/// the mesh that gave it out, and the clones that were made of that mesh afterwards.
fn next_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Names an obstacle until it is removed. The default names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObstacleId(u64);

impl ObstacleId {
    pub(crate) fn unique() -> Self {
        Self(next_serial())
    }
}

/// Names an off-mesh link until it is removed. The default names none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OffMeshId(u64);

impl OffMeshId {
    pub(crate) fn unique() -> Self {
        Self(next_serial())
    }
}
