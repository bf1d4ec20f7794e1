//! What the readers of 3D files share: choosing parts by name, and collecting their triangles.

use std::collections::BTreeSet;

use navtile_core::DVec3;

use super::warnings::Warnings;
use super::{ReadError, ReadOptions, UpAxis};
use crate::{Level, Triangles};

/// How many of the file's names an error lists.
const NAMES_SHOWN: usize = 20;

pub(super) const NO_AREA: &str = "left out points or lines, as only faces can be walked on";

/// Whether the options take a part. What a part contains inherits its choice.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Choice {
    Taken,
    /// Not among the only parts to take, though something inside it may be.
    Passed,
    Excluded,
}

impl Choice {
    /// The choice for a face that lies in two parts, neither of which contains the other.
    #[cfg(feature = "obj")]
    pub fn combined(self, other: Self) -> Self {
        match (self, other) {
            (Self::Excluded, _) | (_, Self::Excluded) => Self::Excluded,
            (Self::Taken, _) | (_, Self::Taken) => Self::Taken,
            _ => Self::Passed,
        }
    }
}

/// A 3D file, as far as it has been read.
pub(super) struct Model<'a> {
    /// In the file's units and axes.
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    options: &'a ReadOptions,
    names: BTreeSet<String>,
    warnings: Warnings,
}

impl<'a> Model<'a> {
    pub fn new(options: &'a ReadOptions) -> Result<Self, ReadError> {
        if !(options.scale.is_finite() && options.scale > 0.0) {
            let problem = format!("the scale is {}, but must be a positive number", options.scale);
            return Err(ReadError::Options(problem));
        }
        Ok(Self {
            vertices: Vec::new(),
            triangles: Vec::new(),
            options,
            names: BTreeSet::new(),
            warnings: Warnings::default(),
        })
    }

    /// The choice for the file as a whole.
    pub fn outermost(&self) -> Choice {
        if self.options.only.is_empty() { Choice::Taken } else { Choice::Passed }
    }

    /// The choice for a part called `name`, inside one with the choice `outer`.
    pub fn choose(&mut self, outer: Choice, name: Option<&str>) -> Choice {
        let Some(name) = name.filter(|name| !name.is_empty()) else { return outer };
        self.names.insert(name.to_owned());
        let among = |names: &[String]| names.iter().any(|other| other == name);
        if outer == Choice::Excluded || among(&self.options.exclude) {
            Choice::Excluded
        } else if among(&self.options.only) {
            Choice::Taken
        } else {
            outer
        }
    }

    pub fn warn(&mut self, warning: &'static str, place: impl FnOnce() -> String) {
        self.warnings.add(warning, place);
    }

    pub fn finish(mut self) -> Result<Level, ReadError> {
        self.require_names()?;
        let warnings = self.warnings.sentences();
        let ReadOptions { scale, up, exclude, only, walkable } = self.options;
        if self.triangles.is_empty() {
            let cause = match warnings.first() {
                _ if !(exclude.is_empty() && only.is_empty()) => "the parts chosen have no faces",
                Some(warning) => warning,
                None => "the file has no faces",
            };
            return Err(ReadError::NoTriangles(cause.to_owned()));
        }
        for vertex in &mut self.vertices {
            if *up == UpAxis::Z {
                *vertex = DVec3::new(vertex.x, vertex.z, -vertex.y);
            }
            *vertex *= *scale;
        }
        let mut triangles = Triangles::new(self.vertices, self.triangles)
            .map_err(|cause| ReadError::Geometry { place: "the triangles".to_owned(), cause })?;
        triangles.warnings = warnings;
        Ok(if *walkable { Level::Walkable(triangles) } else { Level::Triangles(triangles) })
    }

    /// A mistyped name would otherwise leave in what was meant to go.
    fn require_names(&self) -> Result<(), ReadError> {
        let mut wanted = self.options.exclude.iter().chain(&self.options.only);
        let Some(missing) = wanted.find(|name| !self.names.contains(*name)) else { return Ok(()) };
        let mut names: Vec<_> = self.names.iter().collect();
        let likeness = missing.to_lowercase();
        names.sort_by_cached_key(|name| !name.to_lowercase().contains(&likeness));
        let shown: Vec<_> =
            names.iter().take(NAMES_SHOWN).map(|name| format!("{name:?}")).collect();
        let known = match names.len() {
            0 => "the file names none".to_owned(),
            1..=NAMES_SHOWN => format!("the file has {}", shown.join(", ")),
            all => format!("the file has {} and {} more", shown.join(", "), all - NAMES_SHOWN),
        };
        Err(ReadError::Options(format!("no part is named {missing:?}: {known}")))
    }
}
