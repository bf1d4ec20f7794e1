//! How large a Detour navmesh may be.

use super::ImportError;

/// The most bytes in all the files together.
pub(super) const MAX_BYTES: u64 = 4 << 30;
/// The most polygons, counting off-mesh connections.
pub(super) const MAX_POLYGONS: u64 = 1 << 23;
/// The ids above these are those of generated links.
pub(super) const MAX_AREAS: u64 = 254;

pub(super) fn at_most(limit: u64, count: u64, what: &'static str) -> Result<(), ImportError> {
    if count <= limit { Ok(()) } else { Err(ImportError::TooMany { what, limit }) }
}

/// Counts comparisons, so that the time of an import is in proportion to its input.
pub(super) struct Budget(usize);

impl Budget {
    const BASE: usize = 1 << 20;
    const PER_ITEM: usize = 1 << 10;

    /// For so many polygons, or pieces of them.
    pub fn new(items: usize) -> Self {
        Self(items.saturating_mul(Self::PER_ITEM).saturating_add(Self::BASE))
    }

    pub fn spend(&mut self, comparisons: usize) -> Result<(), ImportError> {
        self.0 = self.0.checked_sub(comparisons).ok_or(ImportError::Piled)?;
        Ok(())
    }
}
