//! A case's result, as a line of JSON or of a table.

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use crate::rounds::{Comparison, quantile};

/// What a case measured.
pub struct Report {
    navtile: f64,
    other: f64,
    unit: &'static str,
    detail: Map<String, Value>,
}

impl Report {
    /// Both sides' median microseconds an operation.
    pub fn new(times: &Comparison) -> Self {
        let (navtile, other) = (times.navtile.median(), times.other.median());
        Self { navtile, other, unit: "us", detail: Map::new() }
            .with("rounds", times.ratios().count())
            .with("ratio_range", [0.0, 1.0].map(|end| rounded(quantile(times.ratios(), end))))
    }

    /// Any one figure of each side, of which less is better.
    pub fn of(navtile: f64, other: f64, unit: &'static str) -> Self {
        Self { navtile, other, unit, detail: Map::new() }
    }

    /// Both sides' sizes.
    pub fn of_bytes(navtile: usize, other: usize) -> Self {
        Self::of(navtile as f64, other as f64, "bytes")
    }

    /// The geometric mean of the times that `measure` gives for each level's name and rounds. Each
    /// detail is then listed by level.
    pub fn across<const N: usize>(
        levels: [(&'static str, usize); N],
        measure: impl Fn(&'static str, usize) -> Result<Self>,
    ) -> Result<Self> {
        let mut all = Self { navtile: 1.0, other: 1.0, unit: "us", detail: Map::new() };
        for (level, rounds) in levels {
            let one = measure(level, rounds).context(level)?;
            all.navtile *= libm::pow(one.navtile, 1.0 / N as f64);
            all.other *= libm::pow(one.other, 1.0 / N as f64);
            all = all.listing(level, one);
        }
        Ok(all)
    }

    /// The times of the level where navtile does worst, with each detail listed by level.
    pub fn worst_of(levels: [(&str, Self); 2]) -> Self {
        let [(_, first), (_, second)] = &levels;
        let worst = if first.ratio() <= second.ratio() { first } else { second };
        let all = Self { detail: Map::new(), ..*worst };
        levels.into_iter().fold(all, |all, (level, one)| all.listing(level, one))
    }

    /// Lists one level's ratio, times and details under its name. The report's own times stay.
    pub fn listing(mut self, level: &str, one: Self) -> Self {
        let (navtile, other, ratio) = (one.navtile, one.other, one.ratio());
        let one = one.with("levels", ratio).with_both("us", rounded(navtile), rounded(other));
        for (name, value) in one.detail {
            self.detail.entry(name).or_insert(Value::Null)[level] = value;
        }
        self
    }

    /// The same as [`Self::new`], with each side's 99th percentile.
    pub fn with_tails(times: &Comparison) -> Self {
        Self::new(times).with_both(
            "p99_us",
            rounded(times.navtile.p99()),
            rounded(times.other.p99()),
        )
    }

    /// Divides the times among `count` operations that were timed as one.
    pub fn per(self, count: usize) -> Self {
        Self { navtile: self.navtile / count as f64, other: self.other / count as f64, ..self }
    }

    /// Names the one level that was measured.
    pub fn on(self, level: &str) -> Self {
        let ratio = self.ratio();
        self.with("levels", json!({ level: ratio }))
    }

    /// Adds a detail.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.detail.insert(name.into(), value.into());
        self
    }

    /// Adds a detail that each side has.
    pub fn with_both<T: Into<Value>>(self, name: &str, navtile: T, other: T) -> Self {
        self.with(name, json!({ "navtile": navtile.into(), "other": other.into() }))
    }

    /// Its figures and details as one object, to be a detail of another report.
    pub fn summary(self) -> Value {
        let (navtile, other, ratio) = (rounded(self.navtile), rounded(self.other), self.ratio());
        self.with("navtile", navtile).with("other", other).with("ratio", ratio).detail.into()
    }

    /// One line of JSON.
    pub fn json(&self, case: &str, peer: &str) -> String {
        json!({
            "case": case,
            "peer": peer,
            "navtile": rounded(self.navtile),
            "other": rounded(self.other),
            "unit": self.unit,
            "ratio": self.ratio(),
            "detail": self.detail,
        })
        .to_string()
    }

    /// The table's heading.
    pub fn heading() -> String {
        columns(["case", "peer", "navtile", "other", "ratio"])
    }

    /// A row of the table, with the details below it.
    pub fn row(&self, case: &str, peer: &str) -> String {
        let [navtile, other] =
            [self.navtile, self.other].map(|value| format!("{} {}", rounded(value), self.unit));
        let row = columns([case, peer, &navtile, &other, &self.ratio().to_string()]);
        self.detail.iter().fold(row, |row, (name, value)| format!("{row}\n    {name}: {value}"))
    }

    /// Above 1, navtile is better.
    pub fn ratio(&self) -> f64 {
        rounded(self.other / self.navtile)
    }
}

fn columns([case, peer, navtile, other, ratio]: [&str; 5]) -> String {
    format!("{case:<18}{peer:<17}{navtile:>13}{other:>13}{ratio:>9}")
}

/// Keeps four significant digits, which is more than a timing has.
pub fn rounded(value: f64) -> f64 {
    format!("{value:.3e}").parse().expect("a printed float parses")
}
