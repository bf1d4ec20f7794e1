//! The settings of one run of a case.

use crate::level::TILE_VOXELS;

/// A search for the peer's best tile size needs no more rounds than this.
const BRIEF_ROUNDS: usize = 3;

/// navtile's side is the same in every trial.
#[derive(Clone, Copy)]
pub struct Trial {
    /// The width of Recast's tiles, in voxels.
    pub peer_tile: i32,
}

impl Trial {
    /// Both sides have tiles of one size.
    pub const MAIN: Self = Self { peer_tile: TILE_VOXELS };

    pub fn is_main(self) -> bool {
        self.peer_tile == TILE_VOXELS
    }

    /// How many of a case's rounds to run.
    pub fn rounds(self, rounds: usize) -> usize {
        if self.is_main() { rounds } else { rounds.min(BRIEF_ROUNDS) }
    }
}
