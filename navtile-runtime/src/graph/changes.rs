//! A short log of where the mesh has changed. It lets a follower or a search in slices tell
//! whether a change concerns it, without searching again.

use std::collections::VecDeque;
use std::sync::Arc;

use navtile_core::{Area, Fine};

/// A reader that has missed more changes than this must assume that any of them concerned it.
const LOG_LENGTH: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChangeKind {
    /// Floor or a link was taken away.
    Removed,
    /// A tile was loaded or replaced.
    Loaded,
    /// An obstacle went away, or moved by at most this many sub-steps.
    Uncovered { moved: f32 },
    /// A volume began or ceased to give the floor an area.
    Painted { area: Area, is_added: bool },
    /// An off-mesh link was added. It leads from the first of the change's points to the second.
    Linked { area: Area, cost: f32 },
}

#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub kind: ChangeKind,
    /// The lowest and the highest corner of the box that changed, or the ends of a link.
    pub points: [Fine; 2],
}

/// The latest changes, each with the revision that the edit which made it led to.
#[derive(Clone, Default)]
pub struct ChangeLog {
    changes: Option<Arc<VecDeque<(u64, Change)>>>,
    /// The revision that the graph had before the oldest of them.
    first_revision: u64,
}

impl ChangeLog {
    /// An empty log, for a graph that is at this revision.
    pub fn starting_at(revision: u64) -> Self {
        Self { first_revision: revision, ..Self::default() }
    }

    #[inline]
    pub fn push(&mut self, revision: u64, change: Change) {
        let changes = Arc::make_mut(self.changes.get_or_insert_default());
        if changes.len() == LOG_LENGTH
            && let Some((oldest, _)) = changes.pop_front()
        {
            self.first_revision = oldest;
        }
        changes.reserve_exact(LOG_LENGTH - changes.len());
        changes.push_back((revision, change));
    }

    /// The changes after `revision`. Gives nothing if that is too old, or is another mesh's.
    pub fn since(&self, revision: u64) -> Option<impl Iterator<Item = Change> + Clone> {
        static EMPTY: VecDeque<(u64, Change)> = VecDeque::new();
        let changes = self.changes.as_deref().unwrap_or(&EMPTY);
        let first = changes.partition_point(|&(made, _)| made <= revision);
        let before = first.checked_sub(1).map_or(self.first_revision, |last| changes[last].0);
        (before == revision).then(|| changes.range(first..).map(|&(_, change)| change))
    }
}
