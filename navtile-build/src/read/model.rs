//! What the readers of 3D files share: choosing parts and areas by name, and collecting their triangles.

use navtile_core::{Area, DVec3};

use super::names::Names;
use super::warnings::Warnings;
use super::{Input, ReadError, ReadOptions, UpAxis};
use crate::{Level, Triangles};

pub(super) const NO_AREA: &str = "left out points or lines, as only faces can be walked on";

/// What the options say of a part. What the part contains inherits it.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub choice: Choice,
    pub area: Option<Area>,
}

/// Whether the options take a part.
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
    triangles: Vec<[u32; 3]>,
    /// One for each triangle, or empty if the options give none.
    areas: Vec<Area>,
    options: &'a ReadOptions,
    names: &'a Names,
    warnings: Warnings,
}

impl<'a> Model<'a> {
    pub fn new(&Input { options, names, .. }: &Input<'a>) -> Result<Self, ReadError> {
        options.require_scale()?;
        Ok(Self {
            vertices: Vec::new(),
            triangles: Vec::new(),
            areas: Vec::new(),
            options,
            names,
            warnings: Warnings::default(),
        })
    }

    /// The file as a whole.
    pub fn outermost(&self) -> Part {
        let choice = if self.options.only.is_empty() { Choice::Taken } else { Choice::Passed };
        Part { choice, area: None }
    }

    /// The part called `name`, inside `outer`.
    pub fn part(&self, outer: Part, name: Option<&str>) -> Part {
        let Some(name) = name.filter(|name| !name.is_empty()) else { return outer };
        self.names.add_part(name);
        let among = |names: &[String]| names.iter().any(|other| other == name);
        let choice = if outer.choice == Choice::Excluded || among(&self.options.exclude) {
            Choice::Excluded
        } else if among(&self.options.only) {
            Choice::Taken
        } else {
            outer.choice
        };
        Part { choice, area: self.options.areas.get(name).copied().or(outer.area) }
    }

    /// The area that the options give to the material called `name`.
    pub fn material(&self, name: &str) -> Option<Area> {
        self.names.add_surface(name);
        self.options.areas.get(name).copied()
    }

    pub fn add(&mut self, triangles: impl Iterator<Item = [u32; 3]>, area: Option<Area>) {
        self.triangles.extend(triangles);
        if !self.options.areas.is_empty() {
            self.areas.resize(self.triangles.len(), area.unwrap_or(Area::GROUND));
        }
    }

    pub fn warn(&mut self, warning: &'static str, place: impl FnOnce() -> String) {
        self.warnings.add(warning, place);
    }

    /// The level is empty if the options choose none of this file, as they may choose from another.
    pub fn finish(mut self) -> Result<Level, ReadError> {
        let warnings = self.warnings.sentences();
        let ReadOptions { scale, up, exclude, only, walkable, .. } = self.options;
        if self.triangles.is_empty() && exclude.is_empty() && only.is_empty() {
            let cause = warnings.first().map_or("the file has no faces", String::as_str);
            return Err(ReadError::NoTriangles(cause.to_owned()));
        }
        for vertex in &mut self.vertices {
            if *up == UpAxis::Z {
                *vertex = DVec3::new(vertex.x, vertex.z, -vertex.y);
            }
            *vertex *= *scale;
        }
        let mut triangles = Triangles::new(self.vertices, self.triangles)
            .and_then(
                |all| if self.areas.is_empty() { Ok(all) } else { all.with_areas(self.areas) },
            )
            .map_err(|cause| ReadError::Geometry { place: "the triangles".to_owned(), cause })?;
        triangles.warnings = warnings;
        Ok(if *walkable { Level::Walkable(triangles) } else { Level::Triangles(triangles) })
    }
}
