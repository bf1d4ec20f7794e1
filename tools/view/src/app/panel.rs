//! The side panel and the status bar.

use std::sync::Arc;

use anyhow::Result;
use eframe::egui::{
    Align, Button, Color32, DragValue, Grid, Layout, ProgressBar, RichText, Slider, Ui,
};
use navtile::{BakeOptions, Level};

use super::{App, TYPING};
use crate::dialog::Departure;
use crate::job::{Job, Source};
use crate::naming::Purpose;
use crate::tools::Tool;

fn heading(ui: &mut Ui, text: &str) {
    ui.separator();
    ui.label(RichText::new(text).strong());
}

impl App {
    pub fn side_panel(&mut self, ui: &mut Ui) -> Result<()> {
        ui.add_space(6.0);
        self.file_buttons(ui);
        if self.document.is_none() || self.is_opening() {
            return Ok(());
        }
        heading(ui, "View");
        self.view_controls(ui);
        heading(ui, "Agent");
        self.agent_controls(ui)?;
        heading(ui, "Tool");
        Grid::new("tools").show(ui, |ui| {
            for row in Tool::ALL.chunks(4) {
                for &(tool, name) in row {
                    if ui.selectable_value(&mut self.tools.active, tool, name).clicked() {
                        self.report(format!("{name} tool"));
                    }
                }
                ui.end_row();
            }
        });
        self.with_tools(|tools, bench| tools.controls(ui, bench))
    }

    fn file_buttons(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if ui.button("Open…").clicked() {
                self.ask_name(Purpose::Open);
            }
            for (name, source) in [("Town", Source::Town), ("New plan", Source::NewPlan)] {
                if ui.button(name).clicked() {
                    self.open(source);
                }
            }
            if ui.button("Quit").clicked() {
                self.depart(Departure::Quit);
            }
        });
        let has_floors = self.document.as_ref().is_some_and(|it| it.sketch.is_some());
        let saves = [
            ("Save world…", Purpose::SaveWorld, self.document.is_some() && self.job.is_none()),
            ("Save floors…", Purpose::SaveFloors, has_floors),
        ];
        ui.horizontal(|ui| {
            for ((name, purpose, is_possible), is_unsaved) in saves.into_iter().zip(self.unsaved())
            {
                if ui.add_enabled(is_possible, Button::new(name).selected(is_unsaved)).clicked() {
                    self.ask_name(purpose);
                }
            }
        });
    }

    fn view_controls(&mut self, ui: &mut Ui) {
        let Some(document) = &self.document else { return };
        let bounds = document.baked.bounds;
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.camera.is_plan, false, "Orbit");
            ui.selectable_value(&mut self.camera.is_plan, true, "Plan");
            if ui.button("Fit").clicked() {
                self.camera.frame(bounds);
            }
            ui.checkbox(&mut self.shows_backs, "Back faces")
                .on_hover_text("Without the level's back faces, you can see into its rooms.");
        });
        let height = document.mesh.settings().agent().height;
        let (low, top) = (bounds.low.y + height / 10.0, bounds.high.y + height);
        let mut cut = self.cut.min(top);
        let slider = Slider::new(&mut cut, low..=top)
            .custom_formatter(|y, _| if y < top { format!("{y:.1}") } else { "none".into() });
        if ui.add(slider.text("cut height")).changed() {
            self.cut = if cut < top { cut } else { f64::INFINITY };
        }
        let mut toggles = [
            (&mut self.shows_level, "Level"),
            (&mut self.layers.polygons, "Polygons"),
            (&mut self.layers.triangulation, "Triangulation"),
            (&mut self.layers.borders, "Tile borders"),
            (&mut self.layers.portals, "Portals"),
            (&mut self.layers.islands, "Islands"),
            (&mut self.layers.areas, "Areas"),
            (&mut self.shows_links, "Off-mesh links"),
        ];
        let mut news = None;
        Grid::new("layers").show(ui, |ui| {
            for row in toggles.chunks_mut(2) {
                for (is_on, name) in row {
                    if ui.checkbox(is_on, *name).changed() {
                        news = Some(format!("{name} {}", if **is_on { "on" } else { "off" }));
                    }
                }
                ui.end_row();
            }
        });
        news.into_iter().for_each(|news| self.report(news));
        ui.label(match self.camera.is_plan {
            true => "Right drag: pan.  Wheel: zoom.",
            false => "Right drag: orbit; Shift: pan.  Wheel: zoom.",
        });
    }

    fn agent_controls(&mut self, ui: &mut Ui) -> Result<()> {
        let Some(document) = &self.document else { return Ok(()) };
        let agent = &mut self.agent;
        let speed = document.mesh.settings().agent().height / 200.0;
        let mut fields = [
            ("Radius", &mut agent.radius, speed, f64::MAX),
            ("Height", &mut agent.height, speed, f64::MAX),
            ("Climb", &mut agent.climb, speed, f64::MAX),
            ("Slope", &mut agent.slope, 0.2, 89.0),
        ];
        Grid::new("agent").show(ui, |ui| {
            for row in fields.chunks_mut(2) {
                for (name, value, speed, most) in row {
                    ui.label(*name);
                    let field = DragValue::new(*value).speed(*speed).range(0.0..=*most);
                    ui.add_enabled(document.baked.level.is_some(), field);
                }
                ui.end_row();
            }
        });
        let has_ledges = matches!(document.baked.level.as_deref(), Some(Level::Triangles(_)));
        let links = [
            ("Drop", &mut self.drop, "Links lead down ledges of up to this height."),
            ("Jump", &mut self.jump, "Links lead over gaps of up to this width."),
        ];
        let row = ui.horizontal(|ui| {
            let button = ui
                .add_enabled(document.baked.level.is_some(), Button::new("Bake"))
                .on_disabled_hover_text("A world file does not hold its level.");
            for (name, value, meaning) in links.into_iter().filter(|_| has_ledges) {
                ui.label(name);
                ui.add(DragValue::new(value).speed(speed).range(0.0..=f64::MAX))
                    .on_hover_text(meaning);
            }
            button
        });
        if let Some(level) = document.baked.level.as_ref().filter(|_| row.inner.clicked()) {
            let level = match &document.sketch {
                Some(sketch) => Arc::new(sketch.level()?),
                None => Arc::clone(level),
            };
            let [radius, height, climb, slope] =
                [agent.radius, agent.height, agent.climb, agent.slope].map(Some);
            let [drop, jump] = [self.drop, self.jump].map(|it| (it > 0.0).then_some(it));
            let options =
                BakeOptions { radius, height, climb, slope, drop, jump, ..document.baked.options };
            self.job = Some(Job::start(Source::Again(level, options)));
        }
        Ok(())
    }

    pub fn status_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if let Some([done, total]) = self.job.as_ref().map(Job::progress) {
                let text = match total {
                    0 => "Reading".into(),
                    _ => format!("Baking: {done} of {total} tiles"),
                };
                ui.add(
                    ProgressBar::new(done as f32 / total.max(1) as f32)
                        .desired_width(300.0)
                        .text(text),
                );
                if ui.button("Cancel").clicked() {
                    self.job = None;
                }
            } else if ui.ctx().wants_keyboard_input() {
                ui.label(TYPING);
            } else {
                ui.label(RichText::new(&self.status).strong());
            }
            if self.tools.active != Tool::Path {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.label(&self.tools.path.verdict);
                });
            }
        });
    }

    pub fn error_bar(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            let is_dismissed = ui.button("Dismiss").clicked();
            ui.colored_label(Color32::WHITE, self.error.as_deref().unwrap_or_default());
            self.error.take_if(|_| is_dismissed);
        });
    }
}
