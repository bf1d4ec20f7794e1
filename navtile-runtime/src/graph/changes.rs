//! A short log of where the mesh has changed. It lets a follower or a search in slices tell
//! whether a change concerns it, without searching again.

use std::collections::VecDeque;
use std::sync::Arc;

use navtile_core::{Area, Fine};

use super::{OffMeshId, Switch};
use crate::filter::Filter;

/// The log keeps at least this many changes. A reader that has missed more than the log keeps must
/// assume that any of them concerned it.
const MIN_LENGTH: usize = 256;

/// It keeps this many for each obstacle or door, which is enough for all of them to move four times.
const LENGTH_PER_OBSTACLE: usize = 8;

/// Snapshots share the log in pages of this many changes, so an edit copies only the last page.
const PAGE_LENGTH: usize = 64;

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
    /// A door changed its state. One that is added was open before, and one that is removed becomes so.
    Door(Switch),
    /// An off-mesh link changed its state, or was added, which counts as having been shut before. It
    /// leads from the first of the change's points to the second.
    Linked { area: Area, cost: f32, switch: Switch },
    /// An off-mesh link got other ends or terms under its handle.
    Relinked(OffMeshId),
}

impl ChangeKind {
    /// Whether it may have barred a path that is otherwise intact.
    pub fn shuts_for(self, filter: &Filter) -> bool {
        matches!(self, Self::Door(switch) | Self::Linked { switch, .. } if switch.shuts_for(filter))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub kind: ChangeKind,
    /// The lowest and the highest corner of the box that changed, or the ends of a link.
    pub points: [Fine; 2],
}

/// Changes in order, each with the revision that the edit which made it led to.
type Page = Arc<Vec<(u64, Change)>>;

/// The latest changes.
#[derive(Clone, Default)]
pub struct ChangeLog {
    /// The full pages, oldest first.
    pages: Option<Arc<VecDeque<Page>>>,
    /// The page after those, which is never empty. It is kept apart so that most edits need not
    /// copy a list of pages that a snapshot shares.
    last: Option<Page>,
    /// The revision that the graph had before the oldest change.
    first_revision: u64,
    /// The most obstacles that the mesh has had.
    obstacles: usize,
}

impl ChangeLog {
    /// An empty log, for a graph that is at this revision.
    pub fn starting_at(revision: u64) -> Self {
        Self { first_revision: revision, ..Self::default() }
    }

    /// Lets the log grow as long as this many obstacles need. It takes memory only as it fills.
    pub fn allow_for(&mut self, obstacles: usize) {
        self.obstacles = self.obstacles.max(obstacles);
    }

    #[inline]
    pub fn push(&mut self, revision: u64, change: Change) {
        let last = self.last.get_or_insert_with(|| blank_page(self.first_revision));
        if last.len() == PAGE_LENGTH {
            let pages =
                Arc::make_mut(self.pages.get_or_insert_with(|| blank_pages(self.first_revision)));
            let length = MIN_LENGTH.max(LENGTH_PER_OBSTACLE * self.obstacles);
            let has_spare = pages.len() >= length.div_ceil(PAGE_LENGTH);
            let mut page = has_spare.then(|| pages.pop_front()).flatten().unwrap_or_default();
            self.first_revision = page.last().map_or(self.first_revision, |&(made, _)| made);
            Arc::make_mut(&mut page).clear();
            pages.push_back(std::mem::replace(last, page));
        }
        let last = Arc::make_mut(last);
        last.reserve_exact(PAGE_LENGTH - last.len());
        last.push((revision, change));
    }

    /// Whether a link has been moved after `revision`, or may have been.
    pub fn has_relinked(&self, revision: u64, link: OffMeshId) -> bool {
        self.since(revision)
            .is_none_or(|mut all| all.any(|it| it.kind == ChangeKind::Relinked(link)))
    }

    /// The changes after `revision`. Gives nothing if that is too old, or is another mesh's.
    pub fn since(&self, revision: u64) -> Option<impl Iterator<Item = Change> + Clone> {
        static EMPTY: VecDeque<Page> = VecDeque::new();
        let pages = self.pages.as_deref().unwrap_or(&EMPTY);
        // The last change up to `revision` is on the last page that starts no later.
        let starts_no_later = |page: &Page| page[0].0 <= revision;
        let position = match &self.last {
            Some(last) if starts_no_later(last) => pages.len(),
            _ => pages.partition_point(starts_no_later).saturating_sub(1),
        };
        let rest = pages.range(position..).chain(&self.last);
        let page = rest.clone().next().map_or(&[][..], |page| page);
        let known = page.partition_point(|it| it.0 <= revision);
        let before = page[..known].last().map_or(self.first_revision, |it| it.0);
        let changes = rest.flat_map(|page| page.iter()).skip(known);
        (before == revision).then(|| changes.map(|&(_, change)| change))
    }
}

/// The full pages of the shortest log, so that edits allocate no more as it fills.
#[cold]
fn blank_pages(revision: u64) -> Arc<VecDeque<Page>> {
    Arc::new((0..MIN_LENGTH / PAGE_LENGTH).map(|_| blank_page(revision)).collect())
}

/// A page full of changes that led to `revision`, which no reader is given.
#[cold]
fn blank_page(revision: u64) -> Page {
    let blank = (revision, Change { kind: ChangeKind::Removed, points: Default::default() });
    Arc::new(vec![blank; PAGE_LENGTH])
}
