//! The names that a level's files hold, against which the names in the options are checked.

// A build may leave out every reader of a format that has names.
#![cfg_attr(not(any(feature = "gltf", feature = "obj")), allow(dead_code))]

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::{ReadError, ReadOptions};

/// How many of the level's names an error lists.
const NAMES_SHOWN: usize = 20;

/// The names of all files that were read so far. An option need match in only one of them.
#[derive(Default)]
pub(super) struct Names {
    parts: RefCell<BTreeSet<String>>,
    /// Materials and layers, which can be given an area but cannot be chosen.
    surfaces: RefCell<BTreeSet<String>>,
}

impl Names {
    /// Notes a name that `only`, `exclude` and `areas` may give.
    pub fn add_part(&self, name: &str) {
        add(&self.parts, name);
    }

    /// Notes the name of a material or a layer, which only `areas` may give.
    pub fn add_surface(&self, name: &str) {
        add(&self.surfaces, name);
    }

    /// A mistyped name would otherwise leave in what was meant to go, or leave a road unmarked.
    pub fn require(&self, options: &ReadOptions) -> Result<(), ReadError> {
        let mut known = self.parts.borrow().clone();
        require_among(&known, options.exclude.iter().chain(&options.only), "part")?;
        known.extend(self.surfaces.borrow().iter().cloned());
        require_among(&known, options.areas.keys(), "part, material or layer")
    }
}

fn add(names: &RefCell<BTreeSet<String>>, name: &str) {
    if !name.is_empty() && !names.borrow().contains(name) {
        names.borrow_mut().insert(name.to_owned());
    }
}

/// Fails at the first of `wanted` that is not `known`, and lists the names, the most alike first.
pub(super) fn require_among<'a>(
    known: &BTreeSet<String>,
    mut wanted: impl Iterator<Item = &'a String>,
    kind: &str,
) -> Result<(), ReadError> {
    let Some(missing) = wanted.find(|name| !known.contains(*name)) else { return Ok(()) };
    let mut names = Vec::from_iter(known);
    let likeness = missing.to_lowercase();
    names.sort_by_cached_key(|name| !name.to_lowercase().contains(&likeness));
    Err(ReadError::Options(format!("no {kind} is named {missing:?}: {}", listed(names))))
}

/// The first of the level's names, for the end of an error.
pub(super) fn listed(names: Vec<&String>) -> String {
    let shown = Vec::from_iter(names.iter().take(NAMES_SHOWN).map(|name| format!("{name:?}")));
    match names.len() {
        0 => "the level names none".to_owned(),
        1..=NAMES_SHOWN => format!("the level has {}", shown.join(", ")),
        all => format!("the level has {} and {} more", shown.join(", "), all - NAMES_SHOWN),
    }
}
