//! GeoJSON, with planar `[x, z]` positions.

use navtile_core::{Area, DVec2};
use serde_json::Value;

use super::flag::truth;
use super::warnings::Warnings;
use super::{ReadError, degrees, malformed};
use crate::error::PROJECT_DEGREES;
use crate::{BakeError, Outlines};

const NO_AREA: &str =
    "left out a point or line that is not an obstacle, as only polygons are floor";
const NO_GEOMETRY: &str = "left out an empty geometry";
const EMPTY_HOLE: &str = "left out an empty ring";
const NO_ID: &str = "left out an `area` that is not a whole number from 0 to 255";
const NOT_FLAT: &str = "left out the third ordinate, as outlines lie at height 0";

/// Reads a GeoJSON geometry, feature or feature collection whose positions are `[x, z]`.
///
/// Polygons are floor, with the area id in their feature's `area` property if it has one.
///
/// They are obstacles instead if their feature's `obstacle` property is true. The lines and points of
/// such a feature are fences and posts. Other lines and points, empty geometries and third
/// ordinates are left out, and [`Outlines::warnings`] says so. It also warns of positions that look
/// like longitude and latitude, which need projecting first.
pub fn read_geojson(bytes: &[u8]) -> Result<Outlines, ReadError> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let document: Value =
        serde_json::from_str(&text).map_err(|error| malformed("not valid GeoJSON", error))?;
    let mut reader = FeatureReader::default();
    match type_of(&document, "not valid GeoJSON")? {
        "FeatureCollection" => {
            let features = list(member(&document, "features", "the collection")?, "the features")?;
            for (number, feature) in (1..).zip(features) {
                reader.feature(feature, number)?;
            }
        }
        "Feature" => reader.feature(&document, 1)?,
        _ => reader.geometry(&document, Role::Floor(Area::GROUND), "the geometry")?,
    }
    let mut outlines = Outlines { warnings: reader.warnings.sentences(), ..reader.outlines };
    if degrees::seems_in_degrees(&outlines) {
        outlines.seems_in_degrees = true;
        outlines.warnings.push(PROJECT_DEGREES.to_owned());
    }
    Ok(outlines)
}

#[derive(Default)]
struct FeatureReader {
    outlines: Outlines,
    warnings: Warnings,
}

/// What a feature's properties make of its geometry.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Floor(Area),
    Obstacle,
}

/// Reads one geometry or its coordinates, given its role and its place.
type ReadPart = fn(&mut FeatureReader, &Value, Role, &str) -> Result<(), ReadError>;

impl FeatureReader {
    fn feature(&mut self, feature: &Value, number: usize) -> Result<(), ReadError> {
        let place = match property(feature, "name").and_then(Value::as_str) {
            Some(name) => format!("feature {number} ({:?})", shortened(name)),
            None => format!("feature {number}"),
        };
        let kind = type_of(feature, &place)?;
        if kind != "Feature" {
            return Err(malformed(place, format!("its type is {kind:?}, but must be \"Feature\"")));
        }
        let flag = property(feature, "obstacle").unwrap_or(&Value::Null);
        let Some(obstacle) = truth(flag) else {
            let problem = format!("`obstacle` is {flag}, but it must be true or false");
            return Err(malformed(place, problem));
        };
        let role = if obstacle { Role::Obstacle } else { Role::Floor(self.area(feature, &place)) };
        self.unless_empty(Self::geometry, &feature["geometry"], role, &place)
    }

    /// Map data often has an `area` that is a size, so a value that is no id is not an error.
    fn area(&mut self, feature: &Value, place: &str) -> Area {
        let Some(value) = property(feature, "area") else { return Area::GROUND };
        let number = match value.as_str().map(str::trim) {
            Some("") => Some(0.0),
            Some(text) => text.parse().ok(),
            None => value.as_f64(),
        };
        let id = number.filter(|&number| f64::from(number as u8) == number);
        if id.is_none() {
            self.warn(NO_ID, place);
        }
        id.map_or(Area::GROUND, |id| Area(id as u8))
    }

    fn geometry(&mut self, geometry: &Value, role: Role, place: &str) -> Result<(), ReadError> {
        let kind = type_of(geometry, place)?;
        let (noun, read): (_, ReadPart) = match kind {
            "Point" | "MultiPoint" => ("point", Self::point),
            "LineString" | "MultiLineString" => ("line", Self::line),
            "Polygon" | "MultiPolygon" => ("polygon", Self::polygon),
            "GeometryCollection" => ("geometry", Self::geometry),
            _ => return Err(malformed(place, format!("{kind:?} is not a type of geometry"))),
        };
        let is_collection = kind == "GeometryCollection";
        let name = if is_collection { "geometries" } else { "coordinates" };
        let content = member(geometry, name, place)?;
        if is_empty(content) || !(is_collection || kind.starts_with("Multi")) {
            return self.unless_empty(read, content, role, place);
        }
        (1_usize..).zip(list(content, place)?).try_for_each(|(number, part)| {
            self.unless_empty(read, part, role, &format!("{place}, {noun} {number}"))
        })
    }

    fn unless_empty(
        &mut self,
        read: ReadPart,
        part: &Value,
        role: Role,
        place: &str,
    ) -> Result<(), ReadError> {
        if is_empty(part) {
            self.warn(NO_GEOMETRY, place);
            return Ok(());
        }
        read(self, part, role, place)
    }

    fn polygon(&mut self, rings: &Value, role: Role, place: &str) -> Result<(), ReadError> {
        let rings = list(rings, place)?;
        // Holes with no outer ring enclose nothing.
        let Some((outer, holes)) = rings.split_first().filter(|(outer, _)| !is_empty(outer)) else {
            self.warn(NO_GEOMETRY, place);
            return Ok(());
        };
        let outer = self.points(list(outer, place)?, place)?;
        let mut kept = Vec::new();
        // An error counts the rings as the file does, with the empty ones.
        let mut ring_numbers = vec![0];
        for (number, hole) in (1..).zip(holes) {
            if is_empty(hole) {
                self.warn(EMPTY_HOLE, place);
            } else {
                kept.push(self.points(list(hole, place)?, place)?);
                ring_numbers.push(number);
            }
        }
        let mut result = match role {
            Role::Floor(area) => self.outlines.add_floor_with_area(&outer, &kept, area),
            Role::Obstacle => self.outlines.add_obstacle(&outer, &kept),
        };
        if let Err(BakeError::Ring { ring, .. }) = &mut result {
            *ring = ring_numbers[*ring];
        }
        at(place, result)
    }

    fn point(&mut self, position: &Value, role: Role, place: &str) -> Result<(), ReadError> {
        self.fence(std::slice::from_ref(position), role, place)
    }

    fn line(&mut self, positions: &Value, role: Role, place: &str) -> Result<(), ReadError> {
        self.fence(list(positions, place)?, role, place)
    }

    fn fence(&mut self, positions: &[Value], role: Role, place: &str) -> Result<(), ReadError> {
        if role != Role::Obstacle {
            self.warn(NO_AREA, place);
            return Ok(());
        }
        let points = self.points(positions, place)?;
        at(place, self.outlines.add_fence(&points))
    }

    fn points(&mut self, positions: &[Value], place: &str) -> Result<Vec<DVec2>, ReadError> {
        if positions.iter().any(|position| position[2].as_f64().is_some_and(|y| y != 0.0)) {
            self.warn(NOT_FLAT, place);
        }
        let point = |position: &Value| match (position[0].as_f64(), position[1].as_f64()) {
            (Some(x), Some(z)) => Ok(DVec2::new(x, z)),
            _ => {
                let shown = shortened(&position.to_string());
                Err(malformed(place, format!("the position {shown} needs two numbers")))
            }
        };
        positions.iter().map(point).collect()
    }

    fn warn(&mut self, warning: &'static str, place: &str) {
        self.warnings.add(warning, || place.to_owned());
    }
}

/// Whether the value is null, or lists with nothing in them at any depth.
fn is_empty(value: &Value) -> bool {
    value.is_null() || value.as_array().is_some_and(|items| items.iter().all(is_empty))
}

fn member<'a>(object: &'a Value, name: &str, place: &str) -> Result<&'a Value, ReadError> {
    object.get(name).ok_or_else(|| malformed(place, format!("it has no `{name}`")))
}

fn type_of<'a>(object: &'a Value, place: &str) -> Result<&'a str, ReadError> {
    let kind = member(object, "type", place)?.as_str();
    kind.ok_or_else(|| malformed(place, "its `type` must be text"))
}

fn list<'a>(value: &'a Value, place: &str) -> Result<&'a [Value], ReadError> {
    let problem = || format!("expected a list, but found {}", shortened(&value.to_string()));
    value.as_array().map(Vec::as_slice).ok_or_else(|| malformed(place, problem()))
}

/// The start of a text from the file, to quote in a message.
fn shortened(text: &str) -> String {
    const MAX_CHARS: usize = 80;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

fn at(place: &str, result: Result<(), BakeError>) -> Result<(), ReadError> {
    result.map_err(|cause| ReadError::Geometry { place: place.to_owned(), cause })
}

/// Attribute tables often have their column names in capitals.
fn property<'a>(feature: &'a Value, name: &str) -> Option<&'a Value> {
    let mut all = feature["properties"].as_object()?.iter();
    let in_any_case =
        all.find(|(key, value)| key.trim().eq_ignore_ascii_case(name) && !value.is_null());
    in_any_case.map(|(_, value)| value)
}
