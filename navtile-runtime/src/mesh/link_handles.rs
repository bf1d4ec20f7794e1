//! Gives out the handles of links that come from a file, so that all sizes agree on them.

use std::collections::BTreeMap;

use crate::format::link_record;
use crate::graph::{OffMeshId, OffMeshLink};

/// Names the links that come to one mesh, or to each mesh of a set in turn.
pub(crate) enum LinkHandles {
    /// Every link gets a new handle.
    Unique,
    /// The handles that have been given to each record, which a later mesh gets again.
    Shared(BTreeMap<Vec<u8>, Vec<OffMeshId>>),
}

impl LinkHandles {
    pub fn for_sizes(count: usize) -> Self {
        if count > 1 { Self::Shared(BTreeMap::new()) } else { Self::Unique }
    }

    /// A handle for each of the links of one mesh. No two are equal, even if the links are.
    pub fn name(&mut self, links: &[OffMeshLink]) -> Vec<OffMeshId> {
        let Self::Shared(given) = self else {
            return links.iter().map(|_| OffMeshId::unique()).collect();
        };
        let mut repeats = BTreeMap::new();
        let name = |link| {
            let record = link_record(link);
            let repeat = *repeats.entry(record.clone()).and_modify(|it| *it += 1).or_insert(0);
            let ids = given.entry(record).or_default();
            ids.resize_with(ids.len().max(repeat + 1), OffMeshId::unique);
            ids[repeat]
        };
        links.iter().map(name).collect()
    }
}
