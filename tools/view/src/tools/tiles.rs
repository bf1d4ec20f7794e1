//! Loads and unloads tiles, by hand or round a point of interest.

use std::f64::consts::TAU;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use eframe::egui::{Slider, Ui};
use navtile::{DVec3, Interest, StreamOptions, Streamer};

use super::context::{Bench, Input, Overlay};
use super::kind::Tool;
use crate::document::load_all;
use crate::palette;
use crate::solids::plan;

#[derive(Default)]
pub struct Tiles {
    streaming: Option<(Streamer, Interest)>,
}

impl Tiles {
    pub fn controls(&mut self, ui: &mut Ui, bench: &mut Bench, tool: Tool) -> Result<()> {
        if let Some((_, interest)) = self.streaming.as_mut().filter(|_| tool == Tool::Stream) {
            let size = bench.document.mesh.settings().tile_size();
            ui.add(Slider::new(&mut interest.radius, 0.0..=16.0 * size).text("radius"));
        }
        if ui.button("Load all tiles").clicked() {
            self.streaming = None;
            load_all(&bench.document.baked, &mut bench.document.mesh)?;
            bench.say("Loaded all tiles");
        }
        Ok(())
    }

    pub fn toggle(&mut self, input: &Input, bench: &mut Bench) -> Result<()> {
        let Some(floor) = input.click() else { return Ok(()) };
        let mesh = &mut bench.document.mesh;
        let coord = mesh.settings().tile_of(mesh.settings().to_fine(plan(floor))?);
        let Some(tile) = bench.document.baked.tiles.get(&coord) else { return Ok(()) };
        self.streaming = None;
        let start = Instant::now();
        let verb = match mesh.remove_tile(coord) {
            Some(_) => "Unloaded",
            None => mesh.insert_tile(Arc::clone(tile)).map(|()| "Loaded")?,
        };
        bench.say(format!("{verb} tile {coord} in {:.1} µs", start.elapsed().as_secs_f64() * 1e6));
        Ok(())
    }

    pub fn drag(&mut self, input: &Input, bench: &mut Bench) -> Result<()> {
        let (baked, mesh) = (&bench.document.baked, &mut bench.document.mesh);
        let ground = input.floor.or_else(|| input.ray?.at_height(baked.bounds.low.y));
        let Some(position) = ground.filter(|_| input.is_down) else { return Ok(()) };
        if let Some((_, interest)) = &mut self.streaming {
            interest.position = position;
            return Ok(());
        }
        let streamer = Streamer::new(Arc::clone(&baked.tiles), &StreamOptions::default())?;
        // A streamer unloads only what it has loaded itself.
        baked.tiles.keys().for_each(|&coord| drop(mesh.remove_tile(coord)));
        let radius = (baked.bounds.radius() / 5.0).min(8.0 * mesh.settings().tile_size());
        self.streaming = Some((streamer, Interest::new(position, radius)));
        Ok(())
    }

    /// Says whether tiles are still to come.
    pub fn stream(&mut self, bench: &mut Bench) -> Result<bool> {
        let Some((streamer, interest)) = &mut self.streaming else { return Ok(false) };
        let report = streamer.update(&mut bench.document.mesh, &[*interest])?;
        let (came, went, kib) = (report.loaded.len(), report.unloaded.len(), report.memory / 1024);
        if let Some((coord, error)) = report.failed.first() {
            anyhow::bail!("cannot load tile {coord}: {error}");
        }
        if came + went > 0 {
            bench.say(format!("Streamed {came} in and {went} out, holding {kib} KiB"));
        }
        Ok(report.pending > 0 && !report.is_full)
    }

    pub fn draw(&self, overlay: &Overlay) {
        let Some((_, Interest { position, radius })) = self.streaming else { return };
        let ring = Vec::from_iter((0..=64).map(|k| {
            let (sin, cos) = libm::sincos(TAU * f64::from(k) / 64.0);
            position + DVec3::new(cos, 0.0, sin) * radius
        }));
        overlay.line(&ring, 1.5, palette::OVERLAP);
        overlay.dot(position, 7.0, palette::OVERLAP);
    }
}
