//! Asks for file names, and asks before work is lost.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use eframe::egui::{Align2, Context, Key, TextEdit, Ui, ViewportCommand, Window};

use crate::app::App;
use crate::job::{Job, Source};
use crate::palette;

/// Something that ends the open document.
pub enum Departure {
    Open(Source),
    Quit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    SaveWorld,
    SaveFloors,
}

#[derive(Default)]
pub struct Dialogs {
    pub naming: Option<(Purpose, String)>,
    /// It waits until the work is saved or given up.
    pub departure: Option<Departure>,
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        self.naming.is_some() || self.departure.is_some()
    }
}

fn window(ctx: &Context, title: &str, contents: impl FnOnce(&mut Ui)) {
    let window = Window::new(title).collapsible(false).resizable(false);
    window.anchor(Align2::CENTER_CENTER, [0.0; 2]).show(ctx, contents);
}

impl App {
    /// Whether the world, and whether the floors, have unsaved changes.
    pub fn unsaved(&self) -> [bool; 2] {
        self.document.as_ref().map_or([false; 2], |it| [it.is_world_unsaved, it.is_sketch_unsaved])
    }

    pub fn depart(&mut self, departure: Departure) {
        if self.unsaved().contains(&true) {
            self.report("There is unsaved work".into());
        }
        self.dialogs = Dialogs { naming: None, departure: Some(departure) };
    }

    pub fn ask_name(&mut self, purpose: Purpose) {
        let name = match purpose {
            Purpose::Open => PathBuf::new(),
            Purpose::SaveWorld => self.path.with_extension("nav"),
            Purpose::SaveFloors => self.path.with_extension("geojson"),
        };
        self.is_typing = false;
        self.dialogs.naming = Some((purpose, name.display().to_string()));
    }

    pub fn show_dialogs(&mut self, ctx: &Context) -> Result<()> {
        let escape = ctx.input(|input| input.key_pressed(Key::Escape));
        if let Some((purpose, mut name)) = self.dialogs.naming.clone() {
            let answer = if escape { Some(false) } else { name_file(ctx, purpose, &mut name) };
            if answer == Some(true) {
                self.use_name(purpose, Path::new(name.trim()))?;
                ctx.request_repaint();
            }
            self.dialogs.naming = answer.is_none().then_some((purpose, name));
        } else if self.dialogs.departure.is_some() {
            let may_leave = !self.unsaved().contains(&true) || self.confirm(ctx);
            match self.dialogs.departure.take_if(|_| may_leave || escape).filter(|_| may_leave) {
                Some(Departure::Open(source)) => self.job = Some(Job::start(source)),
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

    fn use_name(&mut self, purpose: Purpose, path: &Path) -> Result<()> {
        if purpose == Purpose::Open {
            self.depart(Departure::Open(Source::File(path.into())));
            return Ok(());
        }
        let Some(document) = &mut self.document else { return Ok(()) };
        let is_world = purpose == Purpose::SaveWorld;
        let end = if is_world { "nav" } else { "geojson" };
        let is_right = path.extension().is_some_and(|it| it.eq_ignore_ascii_case(end));
        ensure!(is_right, "the name must end in .{end}");
        let saved = if is_world { document.save_world(path) } else { document.save_sketch(path) };
        saved.with_context(|| format!("cannot write {}", path.display()))?;
        self.error = None;
        self.news = Some(format!("Saved {}", path.display()));
        Ok(())
    }
}

/// Says whether the name was accepted, once the user has chosen.
fn name_file(ctx: &Context, purpose: Purpose, name: &mut String) -> Option<bool> {
    let (title, verb) = match purpose {
        Purpose::Open => ("Open a level or a world", "Open"),
        Purpose::SaveWorld => ("Save the world", "Save"),
        Purpose::SaveFloors => ("Save the floors as GeoJSON", "Save"),
    };
    let mut answer = None;
    window(ctx, title, |ui| {
        ui.add(TextEdit::singleline(name).hint_text("The file's path").desired_width(420.0))
            .request_focus();
        let replaces = purpose != Purpose::Open && Path::new(name.trim()).exists();
        ui.horizontal(|ui| {
            // Enter never replaces a file.
            let enter = !replaces && ui.input(|input| input.key_pressed(Key::Enter));
            if ui.button(if replaces { "Replace" } else { verb }).clicked() || enter {
                answer = Some(true);
            }
            if ui.button("Cancel").clicked() {
                answer = Some(false);
            }
            if replaces {
                ui.colored_label(palette::OVERLAP, "This file exists.");
            }
        });
    });
    answer
}
