//! Paths between places within 50 m of each other, from two positions to a list of corners.

use anyhow::Result;

use super::both::Both;
use super::paths::{Sides, with_lengths};
use crate::report::Report;
use crate::scene::{Rules, SHORT};
use crate::trial::Trial;

/// Each level, and its number of rounds.
const LEVELS: [(&str, usize); 3] = [("Aurora", 9), ("nav_test", 15), ("dungeon", 15)];
const PAIRS: usize = 2000;

pub fn run(trial: Trial) -> Result<Report> {
    Report::across(LEVELS, |name, rounds| {
        let mut both = Both::bake(trial, name)?;
        let pairs = both.pairs(PAIRS, SHORT)?;
        let mut sides = Sides::new(&both.mesh, &mut both.detour);
        let joined = sides.join_all(Rules::default(), &pairs, 90)?;
        let report = with_lengths(sides.time(trial.rounds(rounds), &joined)?, &joined)?;
        Ok(report.with("pairs_not_joined_by_both", PAIRS - joined.len()))
    })
}
