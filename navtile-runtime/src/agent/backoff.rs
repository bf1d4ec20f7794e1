//! Spaces out the searches that a follower runs only because a change may have opened a way.

/// Such a search is put off for at most this many updates.
const MAX_DELAY: u8 = 15;

/// The first doubt leads to a search at once. While doubts keep coming, as when an obstacle
/// scrapes along a wall, the pause after each search doubles. No doubt is ever dropped.
#[derive(Clone, Copy, Debug, Default)]
pub struct Backoff {
    has_doubt: bool,
    /// How many updates are left of the present pause.
    pause: u8,
    next_pause: u8,
}

impl Backoff {
    pub fn doubt(&mut self) {
        self.has_doubt = true;
    }

    pub fn has_doubt(&self) -> bool {
        self.has_doubt
    }

    /// Drops the doubt, because a search has been run.
    pub fn settle(&mut self) {
        self.has_doubt = false;
    }

    /// Counts one update, and tells whether a search is due in it.
    pub fn tick(&mut self) -> bool {
        if self.pause > 0 {
            self.pause -= 1;
            return false;
        }
        if self.has_doubt {
            self.pause = self.next_pause;
            self.next_pause = (2 * self.next_pause + 1).min(MAX_DELAY);
        } else {
            self.next_pause = 0;
        }
        self.has_doubt
    }
}
