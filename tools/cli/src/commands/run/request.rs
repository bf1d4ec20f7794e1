//! What a line may ask.

use anyhow::{Result, anyhow, ensure};
use navtile::{DVec2, DVec3, TileCoord};
use serde::Deserialize;
use serde_json::Value;

use crate::filter::FilterFields;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    Path(Move),
    AddObstacle {
        id: String,
        polygon: Vec<Corner>,
        y: Option<HeightRange>,
    },
    RemoveObstacle {
        id: String,
    },
    AddArea {
        id: String,
        polygon: Vec<Corner>,
        y: Option<HeightRange>,
        area: Value,
    },
    RemoveArea {
        id: String,
    },
    Load {
        tile: TileName,
    },
    Unload {
        tile: TileName,
    },
    Nearest {
        at: Position,
        range: Option<f64>,
        #[serde(flatten)]
        filter: FilterFields,
    },
    Raycast(Move),
    Slide(Move),
    AddLink {
        id: String,
        from: Position,
        to: Position,
        two_way: Option<bool>,
        cost: Option<f64>,
    },
    RemoveLink {
        id: String,
    },
    // Without the braces, serde would let unknown fields pass.
    Stats {},
}

impl Request {
    pub fn parse(line: &str) -> Result<Self> {
        ensure!(
            line.trim_start().starts_with('{'),
            r#"a request is a JSON object, such as {{"op":"stats"}}"#
        );
        serde_json::from_str(line).map_err(|error| {
            // The parser sees one line at a time, so its line number would mislead.
            let cause = error.to_string().replace(" at line 1 column ", " at column ");
            anyhow!("{}: {cause}", if error.is_data() { "bad request" } else { "bad JSON" })
        })
    }
}

/// The fields of a path, a ray or a slide.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub from: Position,
    pub to: Position,
    #[serde(flatten)]
    pub filter: FilterFields,
}

#[derive(Deserialize)]
#[serde(expecting = "a position [x, y, z]")]
pub struct Position(f64, f64, f64);

#[derive(Deserialize)]
#[serde(expecting = "a polygon's corner [x, z]")]
pub struct Corner(f64, f64);

#[derive(Deserialize)]
#[serde(expecting = "heights [low, high]")]
pub struct HeightRange(pub f64, pub f64);

#[derive(Deserialize)]
#[serde(expecting = "a tile [i, j]")]
pub struct TileName(i32, i32);

impl From<Position> for DVec3 {
    fn from(Position(x, y, z): Position) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Corner> for DVec2 {
    fn from(Corner(x, z): Corner) -> Self {
        Self::new(x, z)
    }
}

impl From<TileName> for TileCoord {
    fn from(TileName(x, z): TileName) -> Self {
        Self::new(x, z)
    }
}
