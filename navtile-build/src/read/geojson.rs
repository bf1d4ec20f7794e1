//! GeoJSON, with planar `[x, z]` positions.

use std::path::Path;

use geojson::{Feature, GeoJson, GeometryValue, JsonValue, Position};
use navtile_core::DVec2;

use super::ReadError;
use super::warnings::Warnings;
use crate::{BakeError, Level, Outlines};

const NO_AREA: &str =
    "left out a point or line that is not an obstacle, as only polygons are floor";
const NO_GEOMETRY: &str = "left out an empty geometry";
const NOT_FLAT: &str = "left out the third ordinate, as outlines lie at height 0";

/// Reads a GeoJSON geometry, feature or feature collection whose positions are `[x, z]`.
///
/// Polygons are floor, unless their feature's `obstacle` property is true. The lines and points of
/// such a feature are fences and posts. Other lines and points, empty geometries and third
/// ordinates are left out, and [`Outlines::warnings`] says so.
pub fn read_geojson(bytes: &[u8]) -> Result<Outlines, ReadError> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let document = serde_json::from_str(&text).map_err(|error| ReadError::Malformed {
        place: "not valid GeoJSON".to_owned(),
        problem: error.to_string(),
    })?;
    let mut reader = FeatureReader::default();
    match document {
        GeoJson::Geometry(geometry) => reader.geometry(&geometry.value, false, "the geometry")?,
        GeoJson::Feature(feature) => reader.feature(&feature, 1)?,
        GeoJson::FeatureCollection(collection) => {
            for (number, feature) in (1..).zip(&collection.features) {
                reader.feature(feature, number)?;
            }
        }
    }
    Ok(Outlines { warnings: reader.warnings.sentences(), ..reader.outlines })
}

pub(super) fn read_file(path: &Path) -> Result<Level, ReadError> {
    Ok(read_geojson(&std::fs::read(path)?)?.into())
}

#[derive(Default)]
struct FeatureReader {
    outlines: Outlines,
    warnings: Warnings,
}

impl FeatureReader {
    fn feature(&mut self, feature: &Feature, number: usize) -> Result<(), ReadError> {
        let place = match property(feature, "name").and_then(JsonValue::as_str) {
            Some(name) => format!("feature {number} ({name:?})"),
            None => format!("feature {number}"),
        };
        let flag = property(feature, "obstacle").unwrap_or(&JsonValue::Null);
        let Some(obstacle) = truth(flag) else {
            let problem = format!("`obstacle` is {flag}, but it must be true or false");
            return Err(ReadError::Malformed { place, problem });
        };
        match &feature.geometry {
            Some(geometry) => self.geometry(&geometry.value, obstacle, &place)?,
            None => self.warn(NO_GEOMETRY, &place),
        }
        Ok(())
    }

    fn geometry(
        &mut self,
        value: &GeometryValue,
        obstacle: bool,
        place: &str,
    ) -> Result<(), ReadError> {
        use std::slice::from_ref;
        match value {
            GeometryValue::Point { coordinates: at } => self.line(from_ref(at), obstacle, place),
            GeometryValue::LineString { coordinates } => self.line(coordinates, obstacle, place),
            GeometryValue::Polygon { coordinates } => self.polygon(coordinates, obstacle, place),
            GeometryValue::MultiPoint { coordinates } => {
                self.members(coordinates, place, "point", |this, point, place| {
                    this.line(from_ref(point), obstacle, place)
                })
            }
            GeometryValue::MultiLineString { coordinates } => {
                self.members(coordinates, place, "line", |this, line, place| {
                    this.line(line, obstacle, place)
                })
            }
            GeometryValue::MultiPolygon { coordinates } => {
                self.members(coordinates, place, "polygon", |this, rings, place| {
                    this.polygon(rings, obstacle, place)
                })
            }
            GeometryValue::GeometryCollection { geometries } => {
                self.members(geometries, place, "geometry", |this, geometry, place| {
                    this.geometry(&geometry.value, obstacle, place)
                })
            }
        }
    }

    fn members<T>(
        &mut self,
        members: &[T],
        place: &str,
        noun: &str,
        read: impl Fn(&mut Self, &T, &str) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        if members.is_empty() {
            self.warn(NO_GEOMETRY, place);
        }
        (1..).zip(members).try_for_each(|(number, member): (usize, _)| {
            read(self, member, &format!("{place}, {noun} {number}"))
        })
    }

    fn polygon(
        &mut self,
        rings: &[Vec<Position>],
        obstacle: bool,
        place: &str,
    ) -> Result<(), ReadError> {
        let rings: Vec<_> =
            rings.iter().map(|ring| self.points(ring, place)).collect::<Result<_, _>>()?;
        match rings.split_first() {
            Some((outer, holes)) if obstacle => {
                at(place, self.outlines.add_obstacle(outer, holes))?
            }
            Some((outer, holes)) => at(place, self.outlines.add_floor(outer, holes))?,
            None => self.warn(NO_GEOMETRY, place),
        }
        Ok(())
    }

    fn line(&mut self, line: &[Position], obstacle: bool, place: &str) -> Result<(), ReadError> {
        if line.is_empty() {
            self.warn(NO_GEOMETRY, place);
        } else if obstacle {
            let points = self.points(line, place)?;
            at(place, self.outlines.add_fence(&points))?;
        } else {
            self.warn(NO_AREA, place);
        }
        Ok(())
    }

    fn points(&mut self, positions: &[Position], place: &str) -> Result<Vec<DVec2>, ReadError> {
        if positions.iter().any(|position| position.as_slice().get(2).is_some_and(|&y| y != 0.0)) {
            self.warn(NOT_FLAT, place);
        }
        let point = |position: &Position| match *position.as_slice() {
            [x, z, ..] => Ok(DVec2::new(x, z)),
            ref short => Err(ReadError::Malformed {
                place: place.to_owned(),
                problem: format!("the position {short:?} needs two numbers"),
            }),
        };
        positions.iter().map(point).collect()
    }

    fn warn(&mut self, warning: &'static str, place: &str) {
        self.warnings.add(warning, || place.to_owned());
    }
}

fn at(place: &str, result: Result<(), BakeError>) -> Result<(), ReadError> {
    result.map_err(|cause| ReadError::Geometry { place: place.to_owned(), cause })
}

/// Attribute tables often have their column names in capitals.
fn property<'a>(feature: &'a Feature, name: &str) -> Option<&'a JsonValue> {
    let mut all = feature.properties.iter().flatten();
    let in_any_case =
        all.find(|(key, value)| key.trim().eq_ignore_ascii_case(name) && !value.is_null());
    in_any_case.map(|(_, value)| value)
}

/// Attribute tables with no boolean type hold numbers or text instead.
fn truth(value: &JsonValue) -> Option<bool> {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase());
    match text.as_str() {
        "true" | "yes" | "1" | "1.0" => Some(true),
        "false" | "no" | "0" | "0.0" | "null" | "" => Some(false),
        _ => None,
    }
}
