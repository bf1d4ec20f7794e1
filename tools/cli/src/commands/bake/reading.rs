//! The options that say how a level's files are read.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use navtile::{Area, ReadOptions, UpAxis};

use crate::filter::parse_area;

#[derive(clap::Args)]
pub struct Reading {
    /// World units in one unit of the file; 0.01 turns centimetres into metres
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// The axis that points up in the file
    #[arg(long, value_name = "AXIS", default_value = "y", ignore_case = true)]
    up: Up,
    /// Leave out the node, mesh, object, group or LDtk level of this name; may be repeated
    #[arg(long, value_name = "NAME")]
    exclude: Vec<String>,
    /// Take only the node, mesh, object, group or LDtk level of this name; may be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Give an area id, from 0 to 255, to the part, material or layer of this name; may be repeated
    #[arg(long = "area", value_name = "NAME=ID", value_parser = NamedArea::parse)]
    areas: Vec<NamedArea>,
    /// The layer of a tile map whose tiles, values and objects block; may be repeated [default: its collision shapes and `collides` or `solid` tiles block]
    #[arg(long, value_name = "NAME")]
    walls: Vec<String>,
    /// The triangles are a ready navmesh: keep them and their joins, with no erosion
    #[arg(long)]
    walkable: bool,
    /// The distance between a heightmap's pixels: pixel (c, r) stands at x = c·S, z = r·S
    #[arg(long, value_name = "S")]
    spacing: Option<f64>,
    /// The heights of a heightmap's black and of its white
    #[arg(long, value_name = "LOW,HIGH", value_parser = parse_heights, allow_hyphen_values = true)]
    heights: Option<[f64; 2]>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Up {
    Y,
    Z,
}

#[derive(Clone)]
struct NamedArea {
    name: String,
    area: Area,
}

impl NamedArea {
    /// The name may itself hold an equals sign.
    fn parse(text: &str) -> Result<Self> {
        let (name, id) = text.rsplit_once('=').context("give a name and an id, as in Road=1")?;
        Ok(Self { name: name.to_owned(), area: parse_area(id)? })
    }
}

fn parse_heights(text: &str) -> Result<[f64; 2], &'static str> {
    let parse =
        |(low, high): (&str, &str)| Some([low.trim().parse().ok()?, high.trim().parse().ok()?]);
    text.split_once(',').and_then(parse).ok_or("expected LOW,HIGH, such as -20,180")
}

impl Reading {
    pub fn options(&self) -> Result<ReadOptions> {
        Ok(ReadOptions {
            scale: self.scale,
            up: match self.up {
                Up::Y => UpAxis::Y,
                Up::Z => UpAxis::Z,
            },
            exclude: self.exclude.clone(),
            only: self.only.clone(),
            areas: self.areas_by_name()?,
            walls: self.walls.clone(),
            walkable: self.walkable,
            spacing: self.spacing,
            heights: self.heights,
        })
    }

    fn areas_by_name(&self) -> Result<BTreeMap<String, Area>> {
        let mut areas = BTreeMap::new();
        for NamedArea { name, area } in &self.areas {
            let first = *areas.entry(name.clone()).or_insert(*area);
            ensure!(first == *area, "--area gives {name:?} both {} and {}", first.0, area.0);
        }
        Ok(areas)
    }
}
