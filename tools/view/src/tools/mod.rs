//! What the left mouse button does.

mod agents;
mod floors;
mod links;
mod obstacles;
mod path;
mod tiles;

use anyhow::Result;
use eframe::egui::{Color32, Painter, Pos2, Stroke, Ui};
use navtile::{DVec3, Query};

use crate::camera::{Camera, Ray};
use crate::document::Document;
use crate::gpu::Shapes;
use crate::job::Source;
use crate::palette;

/// How near to a handle the pointer must be, in points.
const GRIP: f32 = 9.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Path,
    Obstacles,
    Tiles,
    Stream,
    Links,
    Agents,
    Floors,
}

impl Tool {
    pub const ALL: [(Self, &str); 7] = [
        (Self::Path, "Path"),
        (Self::Obstacles, "Obstacles"),
        (Self::Tiles, "Tiles"),
        (Self::Stream, "Stream"),
        (Self::Links, "Links"),
        (Self::Agents, "Agents"),
        (Self::Floors, "Floors"),
    ];

    fn hint(self) -> &'static str {
        match self {
            Self::Path => {
                "Click for the start. The path follows the mouse until you click the goal."
            }
            Self::Obstacles => {
                "Click to place a box. Drag to move it. Q and E turn it, and Delete removes it."
            }
            Self::Tiles => "Click a tile to unload it, and again to load it.",
            Self::Stream => "Drag the point of interest. Tiles come and go round it.",
            Self::Links => {
                "Click both ends of a link. Delete removes the one whose end is under the mouse."
            }
            Self::Agents => "Click to add an agent. Shift-click to send them all there.",
            Self::Floors => {
                "Click corners, then the first again. Drag a corner, or the middle of a side. Delete removes the corner under the mouse."
            }
        }
    }
}

/// The left button and the keys, in one frame.
#[derive(Clone, Copy, Default)]
pub struct Input {
    pub pointer: Option<Pos2>,
    pub ray: Option<Ray>,
    /// The floor under the pointer.
    pub floor: Option<DVec3>,
    pub is_pressed: bool,
    pub is_down: bool,
    pub shift: bool,
    pub delete: bool,
    pub escape: bool,
    /// In degrees.
    pub turn: f64,
}

impl Input {
    fn click(&self) -> Option<DVec3> {
        self.floor.filter(|_| self.is_pressed)
    }
}

/// What tools work on, and what they have to tell.
pub struct Bench<'a> {
    pub document: &'a mut Document,
    pub camera: &'a Camera,
    pub status: &'a mut Option<String>,
    /// A bake to start.
    pub bake: &'a mut Option<Source>,
}

impl Bench<'_> {
    fn say(&mut self, text: impl Into<String>) {
        *self.status = Some(text.into());
    }

    fn is_near(&self, input: &Input, point: DVec3) -> bool {
        self.camera.project(point).zip(input.pointer).is_some_and(|(a, b)| a.distance(b) < GRIP)
    }
}

/// Draws on top of everything.
pub struct Overlay<'a> {
    pub painter: &'a Painter,
    pub camera: &'a Camera,
}

impl Overlay<'_> {
    fn line(&self, points: &[DVec3], width: f32, colour: Color32) {
        for stroke in [Stroke::new(width + 2.0, palette::BACKGROUND), Stroke::new(width, colour)] {
            for ends in points.windows(2) {
                if let Some(ends) = self.camera.project_line([ends[0], ends[1]]) {
                    self.painter.line_segment(ends, stroke);
                }
            }
        }
    }

    fn dot(&self, point: DVec3, radius: f32, colour: Color32) {
        if let Some(at) = self.camera.project(point) {
            self.painter.circle(at, radius, colour, Stroke::new(1.5, palette::BACKGROUND));
        }
    }
}

#[derive(Default)]
pub struct Tools {
    pub active: Tool,
    pub path: path::PathTool,
    obstacles: obstacles::Obstacles,
    tiles: tiles::Tiles,
    links: links::Links,
    agents: agents::Agents,
    floors: floors::Floors,
    query: Query,
}

impl Tools {
    /// Forgets what belonged to the mesh before a new bake.
    pub fn rebase(&mut self) {
        self.tiles = tiles::Tiles::default();
        self.agents.relocate();
    }

    pub fn controls(&mut self, ui: &mut Ui, bench: &mut Bench) -> Result<()> {
        ui.label(self.active.hint());
        match self.active {
            Tool::Path => {}
            Tool::Obstacles => {
                if let Some(filter) = self.obstacles.mud_controls(ui, bench)? {
                    self.query.set_filter(&filter);
                    self.path.is_stale = true;
                }
                self.obstacles.controls(ui, bench)?;
            }
            Tool::Tiles | Tool::Stream => self.tiles.controls(ui, bench, self.active)?,
            Tool::Links => self.links.controls(ui),
            Tool::Agents => self.agents.controls(ui),
            Tool::Floors => self.floors.controls(ui, bench),
        }
        Ok(())
    }

    pub fn handle(&mut self, input: &Input, bench: &mut Bench) -> Result<()> {
        let needs_floor = !matches!(self.active, Tool::Stream | Tool::Floors);
        if needs_floor && input.is_pressed && input.floor.is_none() {
            bench.say("There is no floor there");
        }
        match self.active {
            Tool::Path => self.path.handle(input, bench),
            Tool::Obstacles => self.obstacles.handle(input, bench)?,
            Tool::Tiles => self.tiles.toggle(input, bench)?,
            Tool::Stream => self.tiles.drag(input, bench)?,
            Tool::Links => {
                self.links.handle(input, bench)?;
                self.path.is_stale |= input.is_pressed || input.delete;
            }
            Tool::Agents => self.agents.handle(input, bench)?,
            Tool::Floors => self.floors.handle(input, bench)?,
        }
        Ok(())
    }

    /// Streams, walks and searches, whichever tool is active. Says whether anything is under way.
    pub fn advance(&mut self, seconds: f64, bench: &mut Bench) -> Result<bool> {
        let is_streaming = self.tiles.stream(bench)?;
        let is_walking = self.agents.walk(seconds, &mut self.query, bench)?;
        self.path.search(&mut self.query, bench, self.active == Tool::Path)?;
        Ok(is_streaming || is_walking)
    }

    pub fn draw(&self, document: &Document, overlay: &Overlay, shapes: &mut Shapes, links: bool) {
        self.obstacles.draw(document, shapes);
        if links || self.active == Tool::Links {
            self.links.draw(document, overlay, shapes, self.active == Tool::Links);
        }
        self.tiles.draw(overlay);
        self.path.draw(overlay);
        self.agents.draw(overlay);
        if self.active == Tool::Floors {
            self.floors.draw(document, overlay);
        }
    }
}
