//! Draws and edits the polygons of a flat level.

use std::sync::Arc;

use anyhow::{Context, Result};
use eframe::egui::{Color32, Ui};
use navtile::{DVec2, DVec3};

use super::context::{Bench, Input, Overlay};
use crate::document::Document;
use crate::job::Source;
use crate::palette;
use crate::sketch::{Figure, Kind, Sketch};
use crate::solids::{plan, raise};

/// The indices of a figure, one of its rings, and a corner of that.
type Corner = [usize; 3];

/// More handles than this would hide the level, so only those nearest to the pointer show.
const MAX_HANDLES: usize = 60;

#[derive(Default)]
pub struct Floors {
    kind: Kind,
    /// The corners so far of a new polygon.
    draft: Vec<DVec3>,
    pointer: Option<DVec3>,
    /// The corner that is being dragged, in a copy that counts once it is let go.
    drag: Option<(Corner, Sketch)>,
    pressed_at: Option<DVec3>,
}

impl Floors {
    pub fn controls(&mut self, ui: &mut Ui, bench: &mut Bench) {
        if bench.document.sketch.is_none() {
            let text =
                "This level has no polygons to edit. Open a .geojson file, or choose New plan.";
            ui.colored_label(palette::OVERLAP, text);
            return;
        }
        ui.horizontal(|ui| {
            for (kind, name) in [(Kind::Floor, "Floor"), (Kind::Obstacle, "Hole")] {
                if ui.radio_value(&mut self.kind, kind, name).clicked() {
                    bench.say(format!("{name}: click its corners"));
                }
            }
        });
    }

    pub fn handle(&mut self, input: &Input, bench: &mut Bench) -> Result<()> {
        let Some(sketch) = &bench.document.sketch else { return Ok(()) };
        self.pointer = input.ray.and_then(|ray| ray.at_height(0.0));
        if input.escape {
            (self.draft, self.drag) = Default::default();
        }
        if let Some(([figure, ring, index], mut copy)) = self.drag.take() {
            if let Some(at) = self.pointer.filter(|&at| Some(at) != self.pressed_at) {
                copy.0[figure].rings[ring][index] = plan(at);
            }
            if !input.is_down {
                return commit(copy, bench);
            }
            self.drag = Some(([figure, ring, index], copy));
            return Ok(());
        }
        let Some(pointer) = self.pointer.filter(|_| input.is_pressed || input.delete) else {
            return Ok(());
        };
        let distance = |at: DVec2| at.distance(plan(pointer));
        let handle = handles(sketch)
            .filter(|&(_, at, _)| bench.is_near(input, raise(at, 0.0)))
            .min_by(|a, b| a.2.cmp(&b.2).then(distance(a.1).total_cmp(&distance(b.1))));
        let mut copy = sketch.clone();
        match handle.filter(|_| self.draft.is_empty()) {
            Some((corner, _, false)) if input.delete => {
                remove(&mut copy, corner);
                commit(copy, bench)?;
            }
            _ if input.delete => drop(self.draft.pop()),
            Some((corner @ [figure, ring, index], at, is_middle)) => {
                if is_middle {
                    copy.0[figure].rings[ring].insert(index, at);
                }
                (self.drag, self.pressed_at) = (Some((corner, copy)), self.pointer);
                bench.say("Drag the corner");
            }
            None if self.draft.len() > 2 && bench.is_near(input, self.draft[0]) => {
                let ring = self.draft.drain(..).map(plan).collect();
                copy.0.push(Figure::new(self.kind, vec![ring]));
                commit(copy, bench)?;
            }
            // A new corner snaps to an old one, so that floors can abut.
            None => {
                self.draft.push(handle.map_or(pointer, |(_, at, _)| raise(at, 0.0)));
                bench.say(format!("Corners so far: {}", self.draft.len()));
            }
        }
        Ok(())
    }

    pub fn draw(&self, document: &Document, overlay: &Overlay) {
        let dragged = self.drag.as_ref().map(|(_, copy)| copy);
        let Some(sketch) = dragged.or(document.sketch.as_ref()) else { return };
        for Figure { kind, rings, .. } in &sketch.0 {
            let colour = if *kind == Kind::Floor { Color32::WHITE } else { palette::OBSTACLE };
            for ring in rings {
                let closed = ring.iter().chain(ring.first().filter(|_| *kind != Kind::Fence));
                overlay.line(&Vec::from_iter(closed.map(|&at| raise(at, 0.0))), 1.5, colour);
            }
        }
        let mut shown = Vec::from_iter(handles(sketch));
        if shown.len() > MAX_HANDLES {
            let pointer = plan(self.pointer.unwrap_or(overlay.camera.target));
            shown.select_nth_unstable_by(MAX_HANDLES, |a, b| {
                a.1.distance_squared(pointer).total_cmp(&b.1.distance_squared(pointer))
            });
            shown.truncate(MAX_HANDLES);
        }
        for (_, at, is_middle) in shown {
            overlay.dot(raise(at, 0.0), if is_middle { 3.0 } else { 5.0 }, Color32::WHITE);
        }
        let line = Vec::from_iter(self.draft.iter().copied().chain(self.pointer));
        overlay.line(&line, 1.5, palette::START);
        self.draft.iter().for_each(|&corner| overlay.dot(corner, 5.0, palette::START));
    }
}

/// The corners, and then the middles of the sides with the corners that they would become.
fn handles(sketch: &Sketch) -> impl Iterator<Item = (Corner, DVec2, bool)> {
    let rings = || {
        sketch.0.iter().enumerate().flat_map(|(f, figure)| {
            figure.rings.iter().enumerate().map(move |(r, ring)| (f, r, ring, figure.kind))
        })
    };
    let corners = rings()
        .flat_map(|(f, r, ring, _)| (0..ring.len()).map(move |k| ([f, r, k], ring[k], false)));
    let middles = rings().flat_map(|(f, r, ring, kind)| {
        let sides = 1..ring.len() + usize::from(kind != Kind::Fence);
        sides.map(move |k| ([f, r, k], ring[k - 1].midpoint(ring[k % ring.len()]), true))
    });
    corners.chain(middles)
}

/// A ring that is left with too few corners goes too, and with an outer ring its figure.
fn remove(sketch: &mut Sketch, [figure, ring, index]: Corner) {
    let Figure { kind, rings, .. } = &mut sketch.0[figure];
    rings[ring].remove(index);
    match (rings[ring].len() < if *kind == Kind::Fence { 1 } else { 3 }, ring) {
        (true, 0) => drop(sketch.0.remove(figure)),
        (true, _) => drop(rings.remove(ring)),
        (false, _) => {}
    }
}

fn commit(sketch: Sketch, bench: &mut Bench) -> Result<()> {
    if bench.document.sketch.as_ref() != Some(&sketch) {
        let level = sketch.level().context("the edit is refused")?;
        *bench.bake = Some(Source::Again(Arc::new(level), bench.document.baked.options));
        (bench.document.sketch, bench.document.is_sketch_unsaved) = (Some(sketch), true);
    }
    Ok(())
}
