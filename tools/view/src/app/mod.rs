//! The window's state, and the order of one frame.

mod panel;
mod prompts;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result};
use eframe::egui::{
    Align2, Area, CentralPanel, Context, Event, Frame, Key, PointerButton, Response, ScrollArea,
    Sense, SidePanel, Theme, TopBottomPanel, Ui, ViewportCommand,
};
use navtile::{Agent, OffMeshLink, ReadError};

use crate::camera::Camera;
use crate::dialog::{Departure, Dialogs};
use crate::document::Document;
use crate::gpu::{Batch, Gpu, Shapes};
use crate::job::{Job, Source};
use crate::naming::Purpose;
use crate::palette;
use crate::scenery::{Layers, Scenery};
use crate::tools::{Bench, Input, Overlay, Tools};

pub const TYPING: &str = "Type, then press Enter";
const TURN_DEGREES: f64 = 15.0;

pub struct App {
    pub document: Option<Document>,
    /// What the names of saved files start from.
    pub path: PathBuf,
    pub job: Option<Job>,
    pub tools: Tools,
    pub dialogs: Dialogs,
    pub camera: Camera,
    pub layers: Layers,
    pub shows_level: bool,
    pub shows_backs: bool,
    pub shows_links: bool,
    /// What is above this height is hidden.
    pub cut: f64,
    /// For the next bake.
    pub agent: Agent,
    /// The deepest drop and the widest jump that the next bake links. Zero means none.
    pub drop: f64,
    pub jump: f64,
    pub status: String,
    pub error: Option<String>,
    /// A status that waits for the scenery to catch up, and the tiles drawn since.
    pub news: Option<String>,
    redrawn: usize,
    pub is_typing: bool,
    verbose: bool,
    gpu: Gpu,
    scenery: Scenery,
    level: Option<Batch>,
}

impl App {
    pub fn new(creation: &eframe::CreationContext, source: Source, verbose: bool) -> Result<Self> {
        creation.egui_ctx.set_theme(Theme::Dark);
        Ok(Self {
            document: None,
            path: PathBuf::new(),
            job: Some(Job::start(source)),
            tools: Tools::default(),
            dialogs: Dialogs::default(),
            camera: Camera::default(),
            layers: Layers::default(),
            shows_level: true,
            shows_backs: false,
            shows_links: true,
            cut: f64::INFINITY,
            agent: Agent::PERSON,
            drop: 0.0,
            jump: 0.0,
            status: "Open a level or a world, or drop one on this window".into(),
            error: None,
            news: None,
            redrawn: 0,
            is_typing: false,
            verbose,
            gpu: Gpu::new(creation.gl.clone().context("there is no OpenGL context")?)?,
            scenery: Scenery::default(),
            level: None,
        })
    }

    pub fn report(&mut self, status: String) {
        self.print(&status);
        self.status = status;
    }

    fn print(&self, line: &str) {
        if self.verbose {
            // A closed pipe is no reason to lose the user's work.
            let _ =
                std::io::Write::write_all(&mut std::io::stdout(), format!("{line}\n").as_bytes());
        }
    }

    fn check(&mut self, result: Result<()>) {
        if let Err(error) = result {
            let error = format!("Error: {error:#}");
            self.print(&error);
            self.error = Some(error);
        }
    }

    /// Whether the document is about to be replaced, so that an edit would be lost.
    pub fn is_opening(&self) -> bool {
        self.job.as_ref().is_some_and(|job| !matches!(job.source, Source::Again(..)))
    }

    pub fn with_tools<T: Default>(
        &mut self,
        work: impl FnOnce(&mut Tools, &mut Bench) -> Result<T>,
    ) -> Result<T> {
        let Some(document) = &mut self.document else { return Ok(T::default()) };
        let (camera, status, mut bake) = (&self.camera, &mut self.news, None);
        let result =
            work(&mut self.tools, &mut Bench { document, camera, status, bake: &mut bake });
        self.job = bake.map(Job::start).or(self.job.take());
        result
    }

    fn finish_job(&mut self, ctx: &Context) -> Result<()> {
        let Some(result) = self.job.as_mut().and_then(Job::poll) else { return Ok(()) };
        let Some(job) = self.job.take() else { return Ok(()) };
        if let (Source::File(path, _), Err(error)) = (&job.source, &result)
            && let Some(ReadError::Options(_)) = error.downcast_ref()
        {
            // A file that was dropped or given as an argument has had no chance to get options.
            self.dialogs.asked = path.clone();
            self.ask_name(Purpose::Open);
        }
        let (mut baked, mesh) = result?;
        self.drop = baked.options.drop.unwrap_or(0.0);
        self.jump = baked.options.jump.unwrap_or(0.0);
        let generated = mesh.off_mesh_links().filter(|(_, it)| it.user == OffMeshLink::GENERATED);
        let generated = match generated.count() {
            0 => String::new(),
            count => format!(". Generated links: {count}"),
        };
        let level = self.gpu.upload(&std::mem::take(&mut baked.level_shapes));
        let (stats, islands, agent) = (mesh.stats(), mesh.island_count(), *mesh.settings().agent());
        let warnings =
            Vec::from_iter(baked.warnings.iter().map(|warning| format!("Warning: {warning}")));
        let verb = if let (Source::Again(..), Some(document)) = (&job.source, &mut self.document) {
            document.rebase(baked, mesh)?;
            self.tools.rebase(&document.mesh)?;
            "Baked"
        } else {
            self.tools = Tools::new(&mesh)?;
            self.cut = f64::INFINITY;
            self.path = match &job.source {
                Source::File(path, _) => path.clone(),
                Source::NewPlan => "plan".into(),
                _ => {
                    self.tools.path.ends = Some([navtile_town::START, navtile_town::GOAL]);
                    "town".into()
                }
            };
            let title = format!("{} – navtile-view", self.path.display());
            ctx.send_viewport_cmd(ViewportCommand::Title(title));
            self.dialogs.saved = None;
            self.camera.reset();
            self.camera.is_plan = baked.bounds.low.y == baked.bounds.high.y;
            self.camera.frame(baked.bounds);
            // The town's roofs face down, so that nobody walks on them.
            self.shows_backs = matches!(job.source, Source::Town);
            self.document = Some(Document::new(baked, mesh));
            "Opened"
        };
        (self.level, self.scenery, self.agent) = (level, Scenery::default(), agent);
        self.error = (!warnings.is_empty()).then(|| warnings.join("\n"));
        ctx.request_repaint();
        self.news = Some(format!(
            "{verb} {}. Tiles: {}. Polygons: {}. Islands: {islands}{generated}",
            self.path.display(),
            stats.tiles,
            stats.polygons,
        ));
        Ok(())
    }

    fn input(&self, response: &Response) -> Input {
        let has_keys = !response.ctx.wants_keyboard_input();
        let is_held = response.is_pointer_button_down_on();
        let is_over = response.hovered() || is_held;
        let mut input = response.ctx.input(|state| {
            let key = |key| has_keys && state.key_pressed(key);
            // On a slow frame, the pointer and Shift may have changed since the press.
            let press = state.events.iter().find_map(|event| match *event {
                Event::PointerButton {
                    pos,
                    button: PointerButton::Primary,
                    pressed,
                    modifiers,
                } => {
                    (pressed && is_over && response.rect.contains(pos)).then_some((pos, modifiers))
                }
                _ => None,
            });
            let is_pressed = press.is_some();
            Input {
                pointer: press.map(|(at, _)| at).or(state.pointer.latest_pos()).filter(|_| is_over),
                is_pressed,
                is_down: is_pressed || (is_held && state.pointer.primary_down()),
                shift: press.is_some_and(|(_, modifiers)| modifiers.shift),
                delete: key(Key::Delete) || key(Key::Backspace),
                escape: key(Key::Escape),
                turn: TURN_DEGREES * (f64::from(key(Key::E)) - f64::from(key(Key::Q))),
                ..Input::default()
            }
        });
        input.ray = input.pointer.map(|pointer| self.camera.ray(pointer));
        input.floor = input.ray.and_then(|ray| self.document.as_ref()?.pick(ray, self.cut));
        input
    }

    fn canvas(&mut self, ui: &mut Ui) -> Result<()> {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::drag());
        let ctx = ui.ctx();
        self.camera.screen = response.rect;
        self.camera.steer(&response, |ray| self.document.as_ref()?.pick(ray, self.cut));
        if !self.dialogs.is_open() && !self.is_opening() {
            let input = self.input(&response);
            let handled = self.with_tools(|tools, bench| tools.handle(&input, bench));
            self.check(handled);
        }
        let seconds = ctx.input(|state| state.stable_dt).min(0.5).into();
        let advanced = self.with_tools(|tools, bench| tools.advance(seconds, bench));

        let pass = self.gpu.begin(ctx, &self.camera, self.cut);
        let Some(document) = &self.document else { return Ok(()) };
        let redrawn = self.scenery.update(&self.gpu, document, self.layers)?;
        if self.shows_level {
            if self.shows_backs { pass } else { pass.fronts_only() }.draw(&self.level, 0.0, 0.0);
        }
        let (height, distance) = (document.mesh.settings().agent().height, self.camera.distance);
        let pull = (height / 6.0).min(distance / 10.0) + distance * 1e-3;
        let is_flashing = self.scenery.draw(&pass, pull);
        let (overlay, mut shapes) =
            (Overlay { painter: &painter, camera: &self.camera }, Shapes::default());
        self.tools.draw(document, &overlay, &mut shapes, self.shows_links);
        pass.draw(&self.gpu.upload(&shapes), pull, 0.0);

        self.tools.path.is_stale |= redrawn > 0;
        self.redrawn += redrawn;
        if self.scenery.is_complete() {
            let redrawn = std::mem::take(&mut self.redrawn);
            match self.news.take() {
                Some(news) if redrawn > 0 => self.report(format!("{news}. Tiles drawn: {redrawn}")),
                Some(news) => self.report(news),
                None => {}
            }
        }
        if advanced? || is_flashing || self.tools.path.is_stale || !self.scenery.is_complete() {
            ctx.request_repaint();
        }
        Ok(())
    }
}

impl eframe::App for App {
    fn update(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        if ctx.input(|state| state.viewport().close_requested()) && self.unsaved().contains(&true) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.depart(Departure::Quit);
        }
        if let Some(path) = ctx.input(|state| state.raw.dropped_files.first()?.path.clone()) {
            self.open(Source::File(path, Default::default()));
        }

        SidePanel::left("controls").resizable(false).exact_width(260.0).show(ctx, |ui| {
            if self.dialogs.is_open() {
                ui.disable();
            }
            let result = ScrollArea::vertical().show(ui, |ui| self.side_panel(ui)).inner;
            self.check(result);
        });
        TopBottomPanel::bottom("status").exact_height(26.0).show(ctx, |ui| self.status_bar(ui));
        let drawn = CentralPanel::default().frame(Frame::none()).show(ctx, |ui| self.canvas(ui));
        self.check(drawn.inner);
        let finished = self.finish_job(ctx);
        self.check(finished);
        let answered = self.show_dialogs(ctx);
        self.check(answered);
        let is_typing = ctx.wants_keyboard_input();
        if std::mem::replace(&mut self.is_typing, is_typing) != is_typing {
            self.print(if is_typing { TYPING } else { "Entered" });
        }
        if self.error.is_some() {
            let area = Area::new("error".into()).pivot(Align2::LEFT_TOP);
            area.fixed_pos(self.camera.screen.shrink(10.0).min).show(ctx, |ui| {
                ui.set_max_width(self.camera.screen.width() - 40.0);
                Frame::popup(ui.style()).fill(palette::ERROR).show(ui, |ui| self.error_bar(ui));
            });
        }
        if self.job.is_some() {
            ctx.request_repaint_after(Duration::from_millis(50));
        }
    }
}
