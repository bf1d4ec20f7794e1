//! Many paths at once, on all cores.

use rayon::prelude::*;

use super::Query;
use crate::error::MeshError;
use crate::filter::Filter;
use crate::path::Outcome;
use crate::snapshot::Snapshot;
use crate::spatial::{End, Goal};

/// The batch is cut into this many shares for each thread. Smaller shares balance the load, and
/// larger ones keep each query warm.
const SHARES_PER_THREAD: usize = 16;

impl Snapshot {
    /// Finds the path from each start to its goal on rayon's threads, and gives what `keep` makes of
    /// each outcome, in the order of the pairs.
    pub fn paths<E: Into<End> + Copy + Sync, T: Send>(
        &self,
        pairs: &[(E, impl Into<Goal> + Copy + Sync)],
        filter: &Filter,
        keep: impl Fn(Outcome<'_>) -> T + Sync,
    ) -> Vec<Result<T, MeshError>> {
        let share = pairs.len().div_ceil(SHARES_PER_THREAD * rayon::current_num_threads());
        let new_query = || {
            let mut query = Query::new();
            query.set_filter(filter);
            query
        };
        let pairs = pairs.par_iter().with_max_len(share.max(1));
        pairs
            .map_init(new_query, |query, &(from, to)| query.path(self, from, to).map(&keep))
            .collect()
    }
}
