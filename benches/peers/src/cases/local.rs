//! What the cases share that ask about the surroundings of located points.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use navtile::{Location, Mesh, Query};

use super::both::Both;
use super::common::narrow;
use crate::peers::detour::{self, Detour};
use crate::report::{Report, rounded};
use crate::rounds::Comparison;
use crate::trial::Trial;

/// Each level, and its number of rounds.
const LEVELS: [(&str, usize); 3] = [("Aurora", 15), ("dungeon", 15), ("pandora", 15)];
const PLACES: usize = 5000;

/// One place, as each side has located it.
#[derive(Clone, Copy)]
pub struct Place {
    pub ours: Location,
    pub theirs: detour::Location,
}

/// One level, ready for queries.
pub struct Local {
    pub mesh: Mesh,
    pub query: Query,
    pub detour: Detour,
    pub places: Vec<Place>,
    rounds: usize,
}

impl Local {
    /// The geometric mean of what `measure` gives on each level.
    pub fn across(trial: Trial, measure: fn(Self) -> Result<Report>) -> Result<Report> {
        Report::across(LEVELS, |name, rounds| {
            let both = Both::bake(trial, name)?;
            let locate = |at: navtile::DVec3| {
                let ours = both.mesh.locate(at)?.context("navtile lost a place")?;
                Ok(Place { ours, theirs: both.detour.locate(narrow(at.into()))? })
            };
            let places = both.places(PLACES)?.into_iter().map(locate).collect::<Result<_>>()?;
            let Both { mesh, detour } = both;
            measure(Self { mesh, query: Query::new(), detour, places, rounds })
        })
    }

    /// Gives Detour the fastest pool of nodes with which `search` succeeds at every place.
    pub fn fit_pool(
        &mut self,
        search: impl Fn(&mut Detour, detour::Location) -> bool,
    ) -> Result<i32> {
        self.detour.fit_pool_to(|detour| self.places.iter().all(|it| search(detour, it.theirs)))
    }

    /// The share of the places at which the sides' answers agree, which must be at least `least`.
    pub fn agreement(&self, agreed: usize, least: f64) -> Result<f64> {
        let share = agreed as f64 / self.places.len() as f64;
        ensure!(share >= least, "the sides agree at only {agreed} of {} places", self.places.len());
        Ok(rounded(share))
    }

    /// Times one query for each of a side's inputs. A round is timed whole, as reading the clock
    /// would be a good part of one answer.
    pub fn time<A: Copy, B: Copy, T, U>(
        &mut self,
        inputs: impl Iterator<Item = (A, B)>,
        ours: impl Fn(&mut Query, &Mesh, A) -> Result<T>,
        theirs: impl Fn(&mut Detour, B) -> Result<U>,
    ) -> Result<Report> {
        let (our_inputs, their_inputs): (Vec<A>, Vec<B>) = inputs.unzip();
        let times = Comparison::run(
            self.rounds,
            |round| {
                let ask = |&it| ours(&mut self.query, &self.mesh, it).map(|it| _ = black_box(it));
                round.time(|| our_inputs.iter().try_for_each(ask))
            },
            |round| {
                let ask = |&it| theirs(&mut self.detour, it).map(|it| _ = black_box(it));
                round.time(|| their_inputs.iter().try_for_each(ask))
            },
        )?;
        Ok(Report::new(&times).per(our_inputs.len()).with("places", our_inputs.len()))
    }

    /// The same, where the places are the only input.
    pub fn time_at_places<T, U>(
        &mut self,
        ours: impl Fn(&mut Query, &Mesh, Location) -> Result<T>,
        theirs: impl Fn(&mut Detour, detour::Location) -> Result<U>,
    ) -> Result<Report> {
        self.time(self.places.clone().into_iter().map(|it| (it.ours, it.theirs)), ours, theirs)
    }
}
