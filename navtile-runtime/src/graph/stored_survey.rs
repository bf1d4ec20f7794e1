//! Takes up the landmarks that tiles bring with them from a world file.
//!
//! A graph uses one survey at a time, and a tile with the rows of any other is unmeasured. When a
//! world has been replaced, its new tiles come to outnumber the old, and the graph changes over.

use std::sync::Arc;

use navtile_core::{StoredSurvey, Tile};

use super::{Distances, Landmarks, OffMeshId, TileGraph};

/// What a graph needs to know to take up a stored survey.
#[derive(Clone, Copy, Default)]
pub struct StoredSurveys {
    /// Whether it takes up any.
    pub are_used: bool,
    /// The hash of the links that came with the mesh's world, and a stamp that is later than theirs.
    pub baked_links: (u64, OffMeshId),
    /// How many tiles of other surveys have been inserted since the loaded ones were counted.
    strangers: usize,
}

impl TileGraph {
    /// The distances that the present landmarks have for a tile as it was baked.
    #[inline]
    pub(super) fn rows_for(&mut self, base: &Arc<Tile>) -> Option<Arc<[Distances]>> {
        let landmarks = self.landmarks.as_ref()?;
        if let Some(stored) = base.stored_rows().filter(|it| it.survey.id == landmarks.id) {
            return Some(Arc::clone(&stored.rows));
        }
        let measured = landmarks.surveyed.get(&base.coord())?;
        measured.is(base, &mut self.bytes).then(|| Arc::clone(&measured.rows))
    }

    /// Changes over to the survey of a tile that was just inserted unmeasured, if that survey covers
    /// more of the loaded tiles. They are counted so seldom that an insertion pays for two at most.
    #[cold]
    pub(super) fn consider_survey(&mut self, survey: StoredSurvey) {
        self.stored.strangers += 1;
        if self.landmarks.is_some() && 2 * self.stored.strangers < self.tiles.len() {
            return;
        }
        self.stored.strangers = 0;
        let (mut theirs, mut ours) = (0, 0);
        self.tiles.for_each(|_, loaded| {
            ours += usize::from(loaded.rows.is_some());
            theirs +=
                usize::from(loaded.base().stored_rows().is_some_and(|it| it.survey == survey));
        });
        if theirs > ours {
            // The distances also hold without the links that they were measured with.
            let (hash, last) = self.stored.baked_links;
            let last_link = if hash == survey.links { last } else { OffMeshId::default() };
            let StoredSurvey { id, unit, .. } = survey;
            self.set_landmarks(Landmarks { id, unit, last_link, surveyed: Arc::default() });
        }
    }
}
