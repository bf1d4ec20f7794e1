//! What the left mouse button does.

mod agents;
mod context;
mod floors;
mod kind;
mod links;
mod obstacles;
mod path;
mod tiles;

use anyhow::Result;
use eframe::egui::Ui;
use navtile::{Mesh, Query};

use crate::document::Document;
use crate::gpu::Shapes;
pub use context::{Bench, Input, Overlay};
pub use kind::Tool;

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
    /// Fresh tools. Mud that a world opens with has its cost from the start.
    pub fn new(mesh: &Mesh) -> Result<Self> {
        let mut tools = Self::default();
        if mesh.obstacles().any(|(_, it)| it.painted_area().is_some()) {
            tools.query.set_filter(&tools.obstacles.filter()?);
        }
        Ok(tools)
    }

    /// Forgets what belonged to the mesh before a new bake.
    pub fn rebase(&mut self, mesh: &Mesh) -> Result<()> {
        self.tiles = tiles::Tiles::default();
        self.agents.rebase(mesh)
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
            Tool::Agents => self.agents.controls(ui, bench),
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
        let is_walking = self.agents.walk(seconds, self.query.filter(), bench)?;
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
