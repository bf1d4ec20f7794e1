//! Asks for file names, and asks before work is lost.

use anyhow::{Context as _, Result, ensure};
use eframe::egui::{Align2, Context, Key, Ui, ViewportCommand, Window};

use super::App;
use crate::dialog::Departure;
use crate::job::{Job, Source};
use crate::naming::{Naming, Purpose, ends_in};

fn window<T>(ctx: &Context, title: &str, contents: impl FnOnce(&mut Ui) -> T) -> Option<T> {
    let window = Window::new(title).collapsible(false).resizable(false).default_width(480.0);
    window.anchor(Align2::CENTER_CENTER, [0.0; 2]).show(ctx, contents)?.inner
}

impl App {
    /// Whether the world, and whether the floors, have unsaved changes.
    pub fn unsaved(&self) -> [bool; 2] {
        self.document.as_ref().map_or([false; 2], |it| [it.is_world_unsaved, it.is_sketch_unsaved])
    }

    pub fn open(&mut self, source: Source) {
        self.depart(Departure::Open(Box::new(source)));
    }

    pub fn depart(&mut self, departure: Departure) {
        if self.unsaved().contains(&true) {
            self.report("There is unsaved work".into());
        }
        (self.dialogs.naming, self.dialogs.departure) = (None, Some(departure));
    }

    pub fn ask_name(&mut self, purpose: Purpose) {
        let path = match purpose {
            Purpose::Open => self.dialogs.asked.clone(),
            _ => self
                .dialogs
                .saved
                .as_ref()
                .unwrap_or(&self.path)
                .with_extension(purpose.extensions()[0]),
        };
        self.is_typing = false;
        self.dialogs.naming = Some(Naming::new(purpose, &path, self.dialogs.reading.clone()));
    }

    pub fn show_dialogs(&mut self, ctx: &Context) -> Result<()> {
        let escape = ctx.input(|input| input.key_pressed(Key::Escape));
        if let Some(mut naming) = self.dialogs.naming.take() {
            let answer = window(ctx, naming.purpose.title(), |ui| naming.show(ui)).flatten();
            let used = if answer == Some(true) { self.use_name(&naming) } else { Ok(()) };
            if used.is_err() || (answer.is_none() && !escape) {
                self.dialogs.naming = Some(naming);
            } else {
                ctx.request_repaint();
            }
            used?;
        } else if self.dialogs.departure.is_some() {
            let may_leave = !self.unsaved().contains(&true) || self.confirm(ctx);
            match self.dialogs.departure.take_if(|_| may_leave || escape).filter(|_| may_leave) {
                Some(Departure::Open(source)) => self.job = Some(Job::start(*source)),
                Some(Departure::Quit) => {
                    self.document = None;
                    ctx.send_viewport_cmd(ViewportCommand::Close);
                }
                None if !self.dialogs.is_open() => {
                    self.news = Some("Cancelled".into());
                    ctx.request_repaint();
                }
                None => {}
            }
        }
        Ok(())
    }

    /// Says whether the user gave up the work.
    fn confirm(&mut self, ctx: &Context) -> bool {
        let ([world, floors], mut discard) = (self.unsaved(), false);
        window(ctx, "Unsaved work", |ui| {
            ui.set_max_width(300.0);
            ui.label("Your changes will be lost unless you save them.");
            ui.horizontal(|ui| {
                if world && ui.button("Save world…").clicked() {
                    self.ask_name(Purpose::SaveWorld);
                }
                if floors && ui.button("Save floors…").clicked() {
                    self.ask_name(Purpose::SaveFloors);
                }
                discard = ui.button("Discard").clicked();
                if ui.button("Cancel").clicked() {
                    self.dialogs.departure = None;
                }
            });
        });
        discard
    }

    fn use_name(&mut self, naming: &Naming) -> Result<()> {
        let (purpose, path) = (naming.purpose, naming.path());
        if purpose == Purpose::Open {
            self.dialogs.asked = path.into();
            self.dialogs.reading = naming.reading.clone();
            self.open(Source::File(path.into(), naming.reading.options(path)));
            return Ok(());
        }
        let Some(document) = &mut self.document else { return Ok(()) };
        let is_world = purpose == Purpose::SaveWorld;
        let ends = purpose.extensions();
        ensure!(ends_in(path, &ends), "the name must end in .{}", ends[0]);
        let saved = if is_world { document.save_world(path) } else { document.save_sketch(path) };
        saved.with_context(|| format!("cannot write {}", path.display()))?;
        (self.error, self.dialogs.saved) = (None, Some(path.into()));
        self.news = Some(format!("Saved {}", path.display()));
        Ok(())
    }
}
