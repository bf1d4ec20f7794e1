//! The polygons of a flat level, in a form that can be edited and saved.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use navtile::{Area, DVec2, Level, Outlines};
use serde_json::{Value, json};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Floor,
    Obstacle,
    Fence,
}

#[derive(Clone, PartialEq)]
pub struct Figure {
    pub kind: Kind,
    /// The outer ring and the holes, or a fence's one line.
    pub rings: Vec<Vec<DVec2>>,
    /// Only a floor's counts.
    pub area: Area,
}

impl Figure {
    pub fn new(kind: Kind, rings: Vec<Vec<DVec2>>) -> Self {
        Self { kind, rings, area: Area::GROUND }
    }
}

#[derive(Clone, PartialEq)]
pub struct Sketch(pub Vec<Figure>);

impl Sketch {
    pub fn one_room() -> Self {
        let ring = [[0.0, 0.0], [40.0, 0.0], [40.0, 30.0], [0.0, 30.0]].map(DVec2::from);
        Self(vec![Figure::new(Kind::Floor, vec![ring.into()])])
    }

    /// A tile map has none, since a sketch would lose its lattice and the areas of its layers.
    pub fn of(level: &Level) -> Option<Self> {
        let Level::Outlines(outlines) = level else { return None };
        if outlines.pixel_size().is_some() {
            return None;
        }
        let mut areas = outlines.areas().peekable();
        let floors = outlines.floors().map(|rings| {
            let area = areas.next_if(|&(marked, _)| marked == rings).map(|(_, area)| area);
            Figure { area: area.unwrap_or_default(), ..Figure::new(Kind::Floor, rings.into()) }
        });
        let figure = |kind| move |rings: &[Vec<DVec2>]| Figure::new(kind, rings.into());
        let fences = outlines.fences().chunks(1).map(figure(Kind::Fence));
        let obstacles = outlines.obstacles().map(figure(Kind::Obstacle));
        Some(Self(floors.chain(obstacles).chain(fences).collect()))
    }

    pub fn level(&self) -> Result<Level> {
        let mut outlines = Outlines::default();
        for Figure { kind, rings, area } in &self.0 {
            match kind {
                Kind::Floor => outlines.add_floor_with_area(&rings[0], &rings[1..], *area)?,
                Kind::Obstacle => outlines.add_obstacle(&rings[0], &rings[1..])?,
                Kind::Fence => outlines.add_fence(&rings[0])?,
            }
        }
        Ok(outlines.into())
    }

    /// Writes GeoJSON. Going through the level winds outer rings and holes as the format asks.
    pub fn save(&self, path: &Path) -> Result<()> {
        if let Some(name) = other_property(path) {
            bail!("its property {name:?} would be lost, so choose another name");
        }
        let figures = Self::of(&self.level()?).into_iter().flat_map(|sketch| sketch.0);
        let features = Vec::from_iter(figures.map(|Figure { kind, rings, area }| {
            let line = |ring: &[DVec2]| Vec::from_iter(ring.iter().map(DVec2::to_array));
            let closed = rings.iter().map(|ring| line(&[&ring[..], &ring[..1]].concat()));
            let (shape, coordinates) = match (kind, &rings[0][..]) {
                (Kind::Fence, [post]) => ("Point", json!(post.to_array())),
                (Kind::Fence, points) => ("LineString", json!(line(points))),
                _ => ("Polygon", json!(Vec::from_iter(closed))),
            };
            let mut properties = json!({ "obstacle": kind != Kind::Floor });
            if area != Area::GROUND {
                properties["area"] = area.0.into();
            }
            json!({
                "type": "Feature",
                "properties": properties,
                "geometry": { "type": shape, "coordinates": coordinates },
            })
        }));
        let text = json!({ "type": "FeatureCollection", "features": features }).to_string();
        navtile::replace_file(path, text.as_bytes(), anyhow!("it is not a regular file"))
    }
}

/// The name of a property in the GeoJSON at `path` that a sketch does not keep, if there is one.
fn other_property(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| std::fs::read(path))?.ok()?;
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let root: Value = serde_json::from_slice(json).ok()?;
    let features = root["features"].as_array().into_iter().flatten().chain([&root]);
    let properties = features.filter_map(|feature| feature["properties"].as_object());
    let is_kept = |name: &str, value: &Value| {
        name == "obstacle" || (name == "area" && value.as_u64().is_some_and(|id| id <= 255))
    };
    properties.flatten().find(|(name, value)| !is_kept(name, value)).map(|(name, _)| name.clone())
}
