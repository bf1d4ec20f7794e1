//! Times two sides in alternating rounds.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;

/// The microseconds that each operation of one round took. Work outside [`Round::time`] is free.
#[derive(Default)]
pub struct Round(Vec<f64>);

impl Round {
    /// Runs and records one operation.
    pub fn time<T>(&mut self, operation: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = black_box(operation());
        self.0.push(start.elapsed().as_secs_f64() * 1e6);
        result
    }

    /// Adds work that the latest operation left for later to its time.
    pub fn add_deferred(&mut self, microseconds: f64) {
        *self.0.last_mut().expect("an operation has been timed") += microseconds;
    }

    /// The microseconds that an operation took on average.
    pub fn mean(&self) -> f64 {
        mean(&self.0)
    }
}

/// One side's rounds, each of the same operations in the same order.
#[derive(Default)]
pub struct Times(Vec<Round>);

impl Times {
    pub fn push(&mut self, round: Round) {
        self.0.push(round);
    }

    /// The microseconds of each operation in its fastest round.
    pub fn least(&self) -> Vec<f64> {
        let least = |index| quantile(self.0.iter().map(|round: &Round| round.0[index]), 0.0);
        (0..self.0[0].0.len()).map(least).collect()
    }

    /// Microseconds an operation, in the median round.
    pub fn median(&self) -> f64 {
        quantile(self.0.iter().map(Round::mean), 0.5)
    }

    /// The 99th percentile of the operations, each at its median over the rounds, in microseconds.
    /// It shows the slow operations and not the moments when the machine was busy.
    pub fn p99(&self) -> f64 {
        let typical = |index| quantile(self.0.iter().map(|round: &Round| round.0[index]), 0.5);
        quantile((0..self.0[0].0.len()).map(typical), 0.99)
    }
}

/// The rounds of both sides.
pub struct Comparison {
    pub navtile: Times,
    pub other: Times,
}

impl Comparison {
    /// Runs `rounds` rounds of each side in turn. They also take turns to go first.
    pub fn run(
        rounds: usize,
        mut navtile: impl FnMut(&mut Round) -> Result<()>,
        mut other: impl FnMut(&mut Round) -> Result<()>,
    ) -> Result<Self> {
        type Side<'a> = &'a mut dyn FnMut(&mut Round) -> Result<()>;
        let sides: [Side; 2] = [&mut navtile, &mut other];
        let mut times = [Times::default(), Times::default()];
        for side in (0..rounds).flat_map(|round| [round % 2, 1 - round % 2]) {
            let mut round = Round::default();
            sides[side](&mut round)?;
            times[side].push(round);
        }
        let [navtile, other] = times;
        Ok(Self { navtile, other })
    }

    /// The ratio of each pair of rounds. Their spread shows how noisy the machine was.
    pub fn ratios(&self) -> impl Iterator<Item = f64> {
        self.navtile.0.iter().zip(&self.other.0).map(|(ours, theirs)| theirs.mean() / ours.mean())
    }
}

/// The arithmetic mean.
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The least of the values that `fraction` of them do not exceed.
pub fn quantile(values: impl IntoIterator<Item = f64>, fraction: f64) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[((values.len() as f64 * fraction).ceil() as usize).saturating_sub(1)]
}
