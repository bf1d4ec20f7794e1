//! What a reader leaves out, said once for each kind.

use std::collections::BTreeMap;

/// For each warning, the first place that earned it and how many times it was earned.
#[derive(Default)]
pub(super) struct Warnings(BTreeMap<&'static str, (String, usize)>);

impl Warnings {
    pub fn add(&mut self, warning: &'static str, place: impl FnOnce() -> String) {
        self.0.entry(warning).or_insert_with(|| (place(), 0)).1 += 1;
    }

    pub fn sentences(&self) -> Vec<String> {
        let sentences = self.0.iter().map(|(warning, (place, count))| match count {
            1 => format!("{place}: {warning}"),
            _ => format!("{place} and {} more: {warning}", count - 1),
        });
        sentences.collect()
    }
}
