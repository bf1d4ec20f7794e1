//! Makes one level of several.

use super::Level;
use crate::BakeError;

impl Level {
    /// Makes one level of several 3D ones, such as a terrain and its props. The result is the same
    /// for any order of `levels`. A single level, of any kind, is returned as it is.
    ///
    /// Fails if there are none, if one of several is flat, or if only some are walkable.
    pub fn join(levels: impl IntoIterator<Item = Self>) -> Result<Self, BakeError> {
        let mut levels = Vec::from_iter(levels);
        if levels.len() > 1 {
            levels.sort_by_cached_key(|level| (level.digest(), level.warnings().to_vec()));
        }
        let mut levels = levels.into_iter();
        let first = levels.next().ok_or(BakeError::Join("there are none"))?;
        levels.try_fold(first, Self::joined)
    }

    fn joined(self, other: Self) -> Result<Self, BakeError> {
        match (self, other) {
            (Self::Triangles(first), Self::Triangles(second)) => {
                first.followed_by(second).map(Self::Triangles)
            }
            (Self::Walkable(first), Self::Walkable(second)) => {
                first.followed_by(second).map(Self::Walkable)
            }
            (Self::Grid(_) | Self::Outlines(_), _) | (_, Self::Grid(_) | Self::Outlines(_)) => {
                Err(BakeError::Join("one of them is flat, and only 3D levels can be"))
            }
            _ => Err(BakeError::Join("some are ready navmeshes, and others are not")),
        }
    }
}
