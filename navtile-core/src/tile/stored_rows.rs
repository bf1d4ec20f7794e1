//! A tile's share of its world's search index, which travels with it from the file to a mesh.

use std::sync::Arc;

/// What all the rows of one stored survey have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StoredSurvey {
    /// Differs between any two surveys that differ, or that measured different worlds.
    pub id: u64,
    /// The unit of the distances, in sub-steps.
    pub unit: f64,
    /// A hash of the off-mesh links that the distances allow for.
    pub links: u64,
}

/// The distances from each fan of a tile to the landmarks of its world.
#[derive(Clone, Debug)]
pub struct StoredRows {
    /// The survey that measured them. Rows of different surveys cannot be compared.
    pub survey: StoredSurvey,
    /// One row for each fan.
    pub rows: Arc<[[u16; 16]]>,
}

/// Rows are derived data, so they play no part in whether two tiles are equal.
#[derive(Clone, Debug, Default)]
pub(super) struct Attachment(pub Option<Box<StoredRows>>);

impl PartialEq for Attachment {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Attachment {
    pub fn heap_bytes(&self) -> usize {
        let bytes =
            |it: &StoredRows| size_of::<(StoredRows, [usize; 2])>() + size_of_val(&*it.rows);
        self.0.as_deref().map_or(0, bytes)
    }
}

impl super::Tile {
    /// The rows that came with the tile from its world.
    #[inline]
    #[doc(hidden)]
    pub fn stored_rows(&self) -> Option<&StoredRows> {
        self.attachment.0.as_deref()
    }

    /// Gives the tile its rows, of which there must be one for each fan.
    #[doc(hidden)]
    pub fn attach_rows(&mut self, rows: StoredRows) {
        assert_eq!(rows.rows.len(), usize::from(self.fans), "each fan needs one row");
        self.attachment.0 = Some(Box::new(rows));
    }
}
