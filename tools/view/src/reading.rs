//! The fields of the Open dialog that say how to read a level.

use std::path::Path;

use eframe::egui::{DragValue, TextEdit, Ui};
use navtile::{ReadOptions, UpAxis};

use crate::naming::ends_in;

const MODELS: &[&str] = &["obj", "gltf", "glb"];
const HEIGHTMAPS: &[&str] = &["png"];
/// A `.json` file may also be GeoJSON, which opens as long as the fields keep their defaults.
const TILE_MAPS: &[&str] = &["tmx", "tmj", "ldtk", "json"];

/// Each kind of level has its own fields, so that one file's do not carry over to another kind.
#[derive(Clone)]
pub struct Reading {
    model: ReadOptions,
    spacing: f64,
    heights: [f64; 2],
    pixel_size: f64,
    /// The names of layers, parted by commas.
    walls: String,
}

impl Default for Reading {
    fn default() -> Self {
        Self {
            model: ReadOptions::default(),
            spacing: 1.0,
            heights: [0.0, 100.0],
            pixel_size: 1.0,
            walls: String::new(),
        }
    }
}

impl Reading {
    pub fn options(&self, path: &Path) -> ReadOptions {
        let mut options = ReadOptions::default();
        if ends_in(path, MODELS) {
            options = self.model.clone();
        } else if ends_in(path, HEIGHTMAPS) {
            options.spacing = Some(self.spacing);
            options.heights = Some(self.heights);
        } else if ends_in(path, TILE_MAPS) {
            let names = self.walls.split(',').map(str::trim).filter(|name| !name.is_empty());
            options.walls = names.map(str::to_owned).collect();
            options.scale = self.pixel_size;
        }
        options
    }

    pub fn show(&mut self, ui: &mut Ui, path: &Path) {
        if ends_in(path, MODELS) {
            length(ui, "Scale", &mut self.model.scale, "Metres in one unit of the file");
            ui.radio_value(&mut self.model.up, UpAxis::Y, "Y up");
            ui.radio_value(&mut self.model.up, UpAxis::Z, "Z up");
            ui.checkbox(&mut self.model.walkable, "Ready navmesh");
        } else if ends_in(path, HEIGHTMAPS) {
            length(ui, "Spacing", &mut self.spacing, "Metres between pixels");
            for (name, height) in ["Height of black", "of white"].into_iter().zip(&mut self.heights)
            {
                ui.label(name);
                ui.add(DragValue::new(height));
            }
        } else if ends_in(path, TILE_MAPS) {
            length(ui, "Scale", &mut self.pixel_size, "World units in one pixel of a tile map");
            ui.label("Walls");
            ui.add(TextEdit::singleline(&mut self.walls).hint_text("Layers, parted by commas"))
                .on_hover_text("With none, the map's collision shapes and solid tiles block.");
        }
    }
}

fn length(ui: &mut Ui, name: &str, value: &mut f64, meaning: &str) {
    ui.label(name);
    ui.add(DragValue::new(value).speed(0.01).range(1e-9..=1e9)).on_hover_text(meaning);
}
