//! Places, drags, turns and deletes boxes.

use std::time::Instant;

use anyhow::Result;
use eframe::egui::{Button, DragValue, Slider, Ui};
use navtile::{DVec3, Filter, Mesh, MeshError};

use super::context::{Bench, Input};
use crate::document::Document;
use crate::gpu::Shapes;
use crate::palette;
use crate::solids::{Block, MUD};

pub struct Obstacles {
    /// An index into the document's blocks.
    selected: Option<usize>,
    /// During a drag, the height at which the box was taken hold of, and the way to its foot.
    grip: Option<(f64, DVec3)>,
    /// Whether new boxes are mud.
    is_mud: bool,
    mud_cost: f64,
}

impl Default for Obstacles {
    fn default() -> Self {
        Self { selected: None, grip: None, is_mud: false, mud_cost: 4.0 }
    }
}

impl Obstacles {
    pub fn filter(&self) -> Result<Filter> {
        Ok(Filter::new().costing(MUD, self.mud_cost)?)
    }

    /// Gives the filter to search with, when that changes.
    pub fn mud_controls(&mut self, ui: &mut Ui, bench: &mut Bench) -> Result<Option<Filter>> {
        let mut is_changed = false;
        ui.horizontal(|ui| {
            for (is_mud, name) in [(false, "Solid"), (true, "Mud")] {
                if ui.radio_value(&mut self.is_mud, is_mud, name).clicked() {
                    is_changed |= is_mud;
                    bench.say(format!("{name}: click to place a box"));
                }
            }
            if self.is_mud {
                let cost = DragValue::new(&mut self.mud_cost).speed(0.05).range(1.0..=100.0);
                is_changed |= ui.add(cost.prefix("costs ").suffix(" ×")).changed();
            }
        });
        is_changed.then(|| self.filter()).transpose()
    }

    pub fn controls(&mut self, ui: &mut Ui, bench: &mut Bench) -> Result<()> {
        let Some(index) = self.selected else { return Ok(()) };
        let (mut block, step) =
            (bench.document.blocks[index].1, bench.document.mesh.settings().step());
        ui.horizontal(|ui| {
            for length in block.size.as_mut() {
                ui.add(DragValue::new(length).speed(step).range(1e-3..=1e6).max_decimals(2));
            }
            ui.label("size");
        });
        ui.add(Slider::new(&mut block.degrees, 0.0..=180.0).text("turn").suffix("°"));
        self.change(index, block, "Changed", bench)?;
        if ui.add(Button::new("Delete")).clicked() {
            self.delete(bench)?;
        }
        Ok(())
    }

    pub fn handle(&mut self, input: &Input, bench: &mut Bench) -> Result<()> {
        self.grip = self.grip.filter(|_| input.is_down);
        if input.is_pressed {
            return self.press(input, bench);
        }
        if input.delete {
            return self.delete(bench);
        }
        let Some(index) = self.selected else { return Ok(()) };
        let mut block = bench.document.blocks[index].1;
        if input.turn != 0.0 {
            block.degrees = (block.degrees + input.turn).rem_euclid(180.0);
            self.change(index, block, "Turned", bench)?;
        }
        if let Some((height, offset)) = self.grip
            && let Some(held) = input.ray.and_then(|ray| ray.at_height(height))
        {
            // It settles on the floor that it is dragged over, which its own hole would hide.
            let above = (held + offset).with_y(block.foot.y + block.size.y);
            let down = crate::camera::Ray { origin: above, direction: DVec3::NEG_Y };
            let y = bench.document.pick(down, f64::INFINITY).map_or(block.foot.y, |floor| floor.y);
            let foot = above.with_y(y);
            if foot.distance(block.foot) > 1e-6 {
                self.change(index, Block { foot, ..block }, "Moved", bench)?;
            }
        }
        Ok(())
    }

    fn press(&mut self, input: &Input, bench: &mut Bench) -> Result<()> {
        let Some(ray) = input.ray else { return Ok(()) };
        let blocks = bench.document.blocks.iter().enumerate();
        let hits = blocks.filter_map(|(index, (_, block))| Some((index, block.hit(ray)?)));
        let hit = hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, far)| (index, ray.at(far)));
        self.selected = hit.map(|(index, _)| index);
        if let Some((index, held)) = hit {
            self.grip = Some((held.y, bench.document.blocks[index].1.foot - held));
            bench.say("Selected an obstacle");
        } else if let Some(foot) = input.floor {
            let height = bench.document.mesh.settings().agent().height;
            let width = bench.camera.distance / 60.0;
            let [x, z] = if self.is_mud { [4.0, 4.0] } else { [2.0, 1.0] }.map(|it| it * width);
            let size = DVec3::new(x, height, z);
            let block = Block { foot, size, degrees: 0.0, is_mud: self.is_mud };
            let id = timed("Placed", bench, |mesh| mesh.add_obstacle(&block.obstacle()))?;
            self.selected = Some(bench.document.blocks.len());
            self.grip = Some((foot.y, DVec3::ZERO));
            bench.document.blocks.push((id, block));
        }
        Ok(())
    }

    fn change(&self, index: usize, block: Block, verb: &str, bench: &mut Bench) -> Result<()> {
        let (id, old) = bench.document.blocks[index];
        if block != old {
            timed(verb, bench, |mesh| mesh.move_obstacle(id, &block.obstacle()))?;
            bench.document.blocks[index].1 = block;
        }
        Ok(())
    }

    fn delete(&mut self, bench: &mut Bench) -> Result<()> {
        let Some(index) = self.selected.take() else { return Ok(()) };
        let (id, _) = bench.document.blocks.remove(index);
        timed("Deleted", bench, |mesh| mesh.remove_obstacle(id))
    }

    pub fn draw(&self, document: &Document, shapes: &mut Shapes) {
        for (index, (_, block)) in document.blocks.iter().enumerate() {
            let is_selected = self.selected == Some(index);
            block.draw(if is_selected { palette::SELECTED } else { palette::OBSTACLE }, shapes);
        }
    }
}

fn timed<T>(
    verb: &str,
    bench: &mut Bench,
    edit: impl FnOnce(&mut Mesh) -> Result<T, MeshError>,
) -> Result<T> {
    let start = Instant::now();
    let result = edit(&mut bench.document.mesh)?;
    let micros = start.elapsed().as_secs_f64() * 1e6;
    let tiles = bench.document.mesh.rebuilt().len();
    bench.say(format!("{verb} an obstacle in {micros:.0} µs. Tiles rebuilt: {tiles}"));
    bench.document.is_world_unsaved = true;
    Ok(result)
}
