//! Checks and times paths on both sides, from two positions to a list of corners.

use anyhow::{Context, Result, ensure};
use navtile::{Filter, Mesh, Query};
use serde_json::json;

use super::common::{narrow, widen};
use crate::peers::detour::Detour;
use crate::report::{Report, rounded};
use crate::rounds::{Comparison, Round, mean, quantile};
use crate::scene::{Pair, Rules, Walk};

/// The number of pairs in `path_long` and in the cases that vary it.
pub const LONG_PAIRS: usize = 500;

/// One side's path, which has been checked.
pub struct Answer {
    pub points: Vec<[f64; 3]>,
    pub walk: Walk,
    /// What the side says that it costs. Detour does not say.
    pub claimed_cost: Option<f64>,
}

/// A pair that both sides join.
pub struct Joined {
    pub pair: Pair,
    pub ours: Answer,
    pub theirs: Answer,
    /// The polygons that navtile's search entered.
    expansions: usize,
}

/// Each side's mesh and query.
pub struct Sides<'a> {
    pub mesh: &'a Mesh,
    pub query: Query,
    pub detour: &'a mut Detour,
}

impl<'a> Sides<'a> {
    pub fn new(mesh: &'a Mesh, detour: &'a mut Detour) -> Self {
        Self { mesh, query: Query::new(), detour }
    }

    /// Gives both sides the same costs and exclusions.
    pub fn set_filter(&mut self, filter: &Filter) {
        self.query.set_filter(filter);
        self.detour.set_filter(filter);
    }

    /// Both sides' paths, which must keep the rules. `None` if either side has none.
    pub fn join(&mut self, rules: Rules, pair @ [from, to]: Pair) -> Result<Option<Joined>> {
        let answer = |side: &str, points: Vec<[f64; 3]>, claimed_cost| {
            let walk = rules.check(pair, &points);
            let walk = walk.with_context(|| format!("{side}, from {from:?} to {to:?}"))?;
            anyhow::Ok(Answer { points, walk, claimed_cost })
        };
        let ours = self.query.path(self.mesh, from, to)?.path();
        let theirs = self.detour.path(narrow(from), narrow(to))?;
        let (Some(ours), Some(theirs)) = (ours, theirs) else { return Ok(None) };
        Ok(Some(Joined {
            pair,
            ours: answer(
                "navtile",
                ours.points().iter().map(|&at| at.into()).collect(),
                Some(ours.cost()),
            )?,
            theirs: answer("Detour", theirs.iter().copied().map(widen).collect(), None)?,
            expansions: self.query.expansions(),
        }))
    }

    /// The pairs that both sides join, which must be at least `percent` of them.
    pub fn join_all(
        &mut self,
        rules: Rules,
        pairs: &[Pair],
        percent: usize,
    ) -> Result<Vec<Joined>> {
        let joined = pairs.iter().filter_map(|&pair| self.join(rules, pair).transpose());
        let joined = joined.collect::<Result<Vec<_>>>()?;
        let (count, all) = (joined.len(), pairs.len());
        ensure!(100 * count >= percent * all, "both sides join only {count} of {all} pairs");
        Ok(joined)
    }

    /// Times the paths on meshes that have already answered them.
    pub fn time(&mut self, rounds: usize, joined: &[Joined]) -> Result<Report> {
        let Self { mesh, query, detour } = self;
        let (report, _) =
            against(detour, rounds, joined, |round| time(query, mesh, joined, round))?;
        Ok(report.with_both("polygons", mesh.stats().polygons, detour.polygon_count()))
    }

    /// Times the paths on a mesh that `prepare` makes anew for each round, so that they pay for all
    /// the work that its edits deferred. A second pass over that mesh gives `ratio_once_warm`.
    pub fn time_after(
        &mut self,
        rounds: usize,
        joined: &[Joined],
        prepare: impl Fn() -> Result<Mesh>,
    ) -> Result<Report> {
        let Self { mesh, query, detour } = self;
        let mut warm = Vec::new();
        let (report, times) = against(detour, rounds, joined, |round| {
            let (mesh, mut again) = (prepare()?, Round::default());
            time(query, &mesh, joined, round)?;
            time(query, &mesh, joined, &mut again)?;
            warm.push(again.mean());
            Ok(())
        })?;
        Ok(report
            .with("ratio_once_warm", rounded(times.other.median() / quantile(warm, 0.5)))
            .with_both("polygons", mesh.stats().polygons, detour.polygon_count()))
    }
}

/// Times one of navtile's rounds.
pub fn time(query: &mut Query, mesh: &Mesh, joined: &[Joined], round: &mut Round) -> Result<()> {
    joined.iter().try_for_each(|&Joined { pair: [from, to], .. }| {
        round.time(|| query.path(mesh, from, to))?.path().context("navtile lost a path").map(drop)
    })
}

/// Alternates navtile's rounds with Detour's, which gets its best pool of nodes.
fn against(
    detour: &mut Detour,
    rounds: usize,
    joined: &[Joined],
    navtile: impl FnMut(&mut Round) -> Result<()>,
) -> Result<(Report, Comparison)> {
    let narrowed = Vec::from_iter(joined.iter().map(|it| it.pair.map(narrow)));
    let pool = detour.fit_pool(&narrowed)?;
    let times = Comparison::run(rounds, navtile, |round| {
        narrowed.iter().try_for_each(|&[from, to]| {
            round.time(|| detour.path(from, to))?.context("Detour lost a path").map(drop)
        })
    })?;
    let lengths = Vec::from_iter(joined.iter().map(|it| it.ours.walk.length));
    let expansions = Vec::from_iter(joined.iter().map(|it| it.expansions as f64));
    let report = Report::with_tails(&times)
        .with("pairs", joined.len())
        .with("detour_nodes", pool)
        .with("navtile_mean_expansions", rounded(mean(&expansions)))
        .with("mean_length", rounded(mean(&lengths)));
    Ok((report, times))
}

/// Checks that Detour's median path is from 2% shorter to 10% longer, and adds the spread to a
/// report. The meshes differ at their margins, so a single path may be shorter on either.
pub fn with_lengths(report: Report, joined: &[Joined]) -> Result<Report> {
    let longer = |it: &Joined| 100.0 * (it.theirs.walk.length / it.ours.walk.length - 1.0);
    let excess = Vec::from_iter(joined.iter().map(longer));
    let [least, median, worst] = [0.0, 0.5, 1.0].map(|at| rounded(quantile(excess.clone(), at)));
    ensure!((-2.0..10.0).contains(&median), "Detour's median path is {median}% longer");
    let longer =
        json!({ "mean": rounded(mean(&excess)), "least": least, "median": median, "worst": worst });
    Ok(report.with("detour_longer_percent", longer))
}

/// Checks that none of navtile's paths is longer than `factor` times Detour's plus `metres`.
pub fn ensure_no_longer(joined: &[Joined], factor: f64, metres: f64) -> Result<()> {
    for Joined { pair: [from, to], ours, theirs, .. } in joined {
        let (ours, theirs) = (ours.walk.length, theirs.walk.length);
        ensure!(
            ours <= factor * theirs + metres,
            "from {from:?} to {to:?}, navtile's path is {ours} long and Detour's only {theirs}"
        );
    }
    Ok(())
}
