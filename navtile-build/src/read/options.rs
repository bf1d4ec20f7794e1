//! What the caller may choose about reading a level's file.

use std::collections::BTreeMap;

use navtile_core::Area;

use super::ReadError;
use super::format::Format;

/// How to read a level's file. The default takes all of it, as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct ReadOptions {
    /// World units in one unit of the file: 0.01 turns centimetres into metres.
    pub scale: f64,
    /// The axis that points up in the file.
    pub up: UpAxis,
    /// The names of the parts to leave out, each with all that it contains. A part is a node or a
    /// mesh in glTF, an object or a group in OBJ, and a world or a level in LDtk.
    /// A name that no part has is an error.
    pub exclude: Vec<String>,
    /// If not empty, the names of the only parts to take, less those in `exclude`.
    pub only: Vec<String>,
    /// The area of the floor of each named part, material or layer. A material's area overrides a part's,
    /// and an inner part's overrides an outer one's. A name that nothing has is an error.
    pub areas: BTreeMap<String, Area>,
    /// The layers of a tile map whose tiles, values and objects block. If there are none, its
    /// collision shapes and whatever has a true `collides` or `solid` property block.
    pub walls: Vec<String>,
    /// Whether the file is a ready navmesh, to be read as [`Level::Walkable`](crate::Level).
    pub walkable: bool,
    /// The distance between the pixels of a heightmap, in world units. A heightmap needs it.
    pub spacing: Option<f64>,
    /// The heights of a heightmap's black and of its white, in world units. A heightmap needs them.
    pub heights: Option<[f64; 2]>,
}

/// The axis that points up in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum UpAxis {
    /// As in navtile.
    #[default]
    Y,
    /// The level is turned, not mirrored: (x, y, z) in the file becomes (x, z, −y).
    Z,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            scale: 1.0,
            up: UpAxis::Y,
            exclude: Vec::new(),
            only: Vec::new(),
            areas: BTreeMap::new(),
            walls: Vec::new(),
            walkable: false,
            spacing: None,
            heights: None,
        }
    }
}

impl ReadOptions {
    /// An option that none of the level's formats follows would be dropped silently.
    pub(super) fn require_use(&self, formats: &[&Format]) -> Result<(), ReadError> {
        let is_followed = |option: &&str| formats.iter().any(|it| it.options.contains(option));
        let Some(option) = self.given().find(|option| !is_followed(option)) else { return Ok(()) };
        Err(ReadError::Options(match formats {
            [format] => format!("the option `{option}` is not for {}", format.description),
            _ => format!("the option `{option}` is not for any of the files"),
        }))
    }

    #[cfg(any(feature = "gltf", feature = "obj", feature = "ldtk", feature = "tiled"))]
    pub(super) fn require_scale(&self) -> Result<(), ReadError> {
        if self.scale.is_finite() && self.scale > 0.0 {
            return Ok(());
        }
        Err(ReadError::Options(format!(
            "the scale is {}, but must be a positive number",
            self.scale
        )))
    }

    /// The names of the fields that differ from the default.
    fn given(&self) -> impl Iterator<Item = &'static str> {
        let Self { scale, up, exclude, only, areas, walls, walkable, spacing, heights } = self;
        let fields = [
            ("scale", *scale != 1.0),
            ("up", *up != UpAxis::Y),
            ("exclude", !exclude.is_empty()),
            ("only", !only.is_empty()),
            ("areas", !areas.is_empty()),
            ("walls", !walls.is_empty()),
            ("walkable", *walkable),
            ("spacing", spacing.is_some()),
            ("heights", heights.is_some()),
        ];
        fields.into_iter().filter_map(|(name, is_given)| is_given.then_some(name))
    }
}
