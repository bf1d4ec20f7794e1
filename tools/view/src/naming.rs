//! The dialog that asks for a file, by its path or from a list.

use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Align, Key, Layout, ScrollArea, TextEdit, Ui};
use navtile::LevelFile;

use crate::palette;
use crate::reading::Reading;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Open,
    SaveWorld,
    SaveFloors,
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a level or a world",
            Self::SaveWorld => "Save the world",
            Self::SaveFloors => "Save the floors as GeoJSON",
        }
    }

    pub fn extensions(self) -> Vec<&'static str> {
        match self {
            Self::Open => [vec!["nav"], LevelFile::extensions()].concat(),
            Self::SaveWorld => vec!["nav"],
            Self::SaveFloors => vec!["geojson"],
        }
    }
}

pub fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|end| extensions.iter().any(|it| end.eq_ignore_ascii_case(it)))
}

/// Folders sort before files.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    is_file: bool,
    name: String,
}

pub struct Naming {
    pub purpose: Purpose,
    name: String,
    pub reading: Reading,
    /// The folder that was listed last.
    listing: Option<(PathBuf, Vec<Entry>)>,
    /// Whether the name was set by other means than typing.
    is_new: bool,
}

impl Naming {
    pub fn new(purpose: Purpose, path: &Path, reading: Reading) -> Self {
        Self { purpose, name: path.display().to_string(), reading, listing: None, is_new: true }
    }

    pub fn path(&self) -> &Path {
        Path::new(self.name.trim())
    }

    /// Says whether the name was accepted, once the user has chosen.
    pub fn show(&mut self, ui: &mut Ui) -> Option<bool> {
        self.field(ui);
        let answer = ui.horizontal(|ui| self.buttons(ui)).inner;
        ui.separator();
        ScrollArea::vertical().max_height(260.0).auto_shrink(false).show(ui, |ui| {
            ui.with_layout(Layout::top_down_justified(Align::LEFT), |ui| self.list(ui));
        });
        answer
    }

    fn field(&mut self, ui: &mut Ui) {
        let field = TextEdit::singleline(&mut self.name).hint_text("The file's path");
        let mut output = field.desired_width(f32::INFINITY).show(ui);
        if std::mem::take(&mut self.is_new) {
            let end = CCursor::new(self.name.chars().count());
            output.state.cursor.set_char_range(Some(CCursorRange::one(end)));
            output.state.store(ui.ctx(), output.response.id);
        }
        if ui.memory(|memory| memory.focused().is_none()) {
            output.response.request_focus();
        }
    }

    fn buttons(&mut self, ui: &mut Ui) -> Option<bool> {
        let opens = self.purpose == Purpose::Open;
        let replaces = !opens && self.path().is_file();
        let verb = if replaces {
            "Replace"
        } else if opens {
            "Open"
        } else {
            "Save"
        };
        // Enter never replaces a file.
        let enter = !replaces && ui.input(|input| input.key_pressed(Key::Enter));
        let is_accepted = ui.button(verb).clicked() || enter;
        let is_cancelled = ui.button("Cancel").clicked();
        if replaces {
            ui.colored_label(palette::OVERLAP, "This file exists.");
        } else if opens {
            self.reading.show(ui, Path::new(self.name.trim()));
        }
        let names_a_file = !self.name.trim().is_empty() && !self.path().is_dir();
        (is_cancelled || (is_accepted && names_a_file)).then_some(!is_cancelled)
    }

    fn list(&mut self, ui: &mut Ui) {
        let path = std::path::absolute(Path::new(".").join(self.path())).unwrap_or_default();
        let (folder, file) = match path.parent().zip(path.file_name()) {
            Some(parts) if !path.is_dir() => parts,
            _ => (&*path, Default::default()),
        };
        self.listing.take_if(|(listed, _)| listed != folder);
        let (_, entries) =
            self.listing.get_or_insert_with(|| (folder.into(), entries(folder, self.purpose)));
        // A name to save under goes along from folder to folder.
        let kept = if self.purpose == Purpose::Open { Default::default() } else { file };
        let up = folder.parent().filter(|_| ui.selectable_label(false, "Up one folder").clicked());
        let mut chosen = up.map(|parent| parent.join(kept));
        for Entry { is_file, name } in entries {
            let end = if *is_file { "" } else { MAIN_SEPARATOR_STR };
            if ui.selectable_label(file == name.as_str(), format!("{name}{end}")).clicked() {
                let path = folder.join(name);
                chosen = Some(if *is_file { path } else { path.join(kept) });
            }
        }
        if let Some(path) = chosen {
            (self.name, self.is_new) = (path.display().to_string(), true);
        }
    }
}

/// A folder that cannot be read is empty: its name may be only half typed.
fn entries(folder: &Path, purpose: Purpose) -> Vec<Entry> {
    let extensions = purpose.extensions();
    let all = folder.read_dir().into_iter().flatten().flatten();
    let mut entries = Vec::from_iter(all.filter_map(|entry| {
        let (name, is_file) = (entry.file_name().into_string().ok()?, !entry.path().is_dir());
        let suits = !is_file || ends_in(name.as_ref(), &extensions);
        (suits && !name.starts_with('.')).then_some(Entry { is_file, name })
    }));
    entries.sort();
    entries
}
