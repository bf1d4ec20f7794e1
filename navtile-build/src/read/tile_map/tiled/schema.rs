//! The parts of Tiled's JSON formats that bear on the floor. XML files are converted to the same.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::read::tile_map::blocks;
use crate::read::tile_map::json::Whole;

#[derive(Deserialize)]
pub(super) struct Map {
    pub orientation: Option<String>,
    pub width: Whole,
    pub height: Whole,
    pub tilewidth: Whole,
    pub tileheight: Whole,
    #[serde(default)]
    pub infinite: Value,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    #[serde(default)]
    pub layers: Vec<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub offsetx: f64,
    pub offsety: f64,
    pub width: Option<Whole>,
    pub height: Option<Whole>,
    pub encoding: Option<String>,
    pub compression: Option<String>,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
    pub image: Option<String>,
}

/// A rectangle of an infinite map's layer, in cells.
#[derive(Deserialize)]
pub(super) struct Chunk {
    pub x: Whole,
    pub y: Whole,
    pub width: Whole,
    pub height: Whole,
    pub data: Data,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text or a list of tile ids")]
pub(super) enum Data {
    Text(String),
    Ids(Vec<Whole>),
}

/// What is missing comes from the template, if there is one.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub id: Whole,
    pub template: Option<String>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    /// In degrees, clockwise round `(x, y)`.
    pub rotation: Option<f64>,
    pub gid: Option<Whole>,
    pub ellipse: bool,
    pub capsule: bool,
    pub point: bool,
    pub text: Option<IgnoredAny>,
    pub polygon: Option<Vec<Offset>>,
    pub polyline: Option<Vec<Offset>>,
    pub properties: Properties,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct Offset {
    pub x: f64,
    pub y: f64,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}

/// A tile set, or a reference to the file that holds one.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub firstgid: Whole,
    pub source: Option<String>,
    pub image: Option<String>,
    pub tilewidth: Option<f64>,
    pub tileheight: Option<f64>,
    pub tileoffset: Offset,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    /// A list of [`Tile`]s. Before Tiled 1.2 it was an object with their ids as keys.
    pub tiles: Value,
    /// Before Tiled 1.2, the tiles' properties were here, by id.
    pub tileproperties: serde_json::Map<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub id: Whole,
    pub image: Option<String>,
    pub imagewidth: Option<f64>,
    pub imageheight: Option<f64>,
    /// The size of the part of the picture that is used.
    pub width: Option<f64>,
    pub height: Option<f64>,
    /// Its collision shapes.
    pub objectgroup: Option<Layer>,
    pub properties: Properties,
}

/// A list of names and values. Before Tiled 1.2 it was an object with the names as keys.
#[derive(Clone, Default, Deserialize)]
pub(super) struct Properties(pub Value);

impl Properties {
    pub fn blocks(&self) -> Option<bool> {
        let listed = self.0.as_array().into_iter().flatten();
        let listed = listed.filter_map(|it| Some((it["name"].as_str()?, &it["value"])));
        let keyed = self.0.as_object().into_iter().flatten();
        blocks(listed.chain(keyed.map(|(name, value)| (name.as_str(), value))))
    }
}
