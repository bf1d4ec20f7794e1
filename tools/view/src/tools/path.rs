//! The path from a start to the mouse.

use std::time::Instant;

use anyhow::Result;
use eframe::egui::Color32;
use navtile::{DVec3, Outcome, Query};

use super::context::{Bench, Input, Overlay};
use crate::palette;

#[derive(Default)]
pub struct PathTool {
    pub ends: Option<[DVec3; 2]>,
    /// Whether the mesh has changed since the last search.
    pub is_stale: bool,
    /// What the last search found.
    pub verdict: String,
    is_following: bool,
    points: Vec<DVec3>,
}

impl PathTool {
    pub fn handle(&mut self, input: &Input, bench: &mut Bench) {
        let before = self.ends;
        if let Some(floor) = input.floor {
            match &mut self.ends {
                Some([_, goal]) if self.is_following => *goal = floor,
                ends if input.is_pressed => *ends = Some([floor; 2]),
                _ => {}
            }
            self.is_following ^= input.is_pressed;
        }
        if input.escape {
            *self = Self::default();
            bench.say("Cleared the path");
        }
        self.is_stale |= self.ends != before;
    }

    pub fn search(&mut self, query: &mut Query, bench: &mut Bench, is_active: bool) -> Result<()> {
        let is_stale = std::mem::take(&mut self.is_stale);
        let Some([from, to]) = self.ends.filter(|_| is_stale) else { return Ok(()) };
        let start = Instant::now();
        let outcome = query.path(&bench.document.mesh, from, to)?;
        let micros = start.elapsed().as_secs_f64() * 1e6;
        let length = outcome.path().map_or(0.0, |path| path.length());
        let found = match outcome {
            Outcome::Complete(_) => format!("Path of length {length:.1}"),
            Outcome::Partial(_) => format!("Partial path of length {length:.1}"),
            Outcome::NeedsTiles => "No path in the loaded tiles".into(),
            Outcome::OffMesh => "No path: an end is off the mesh".into(),
            _ => "No path: the goal is unreachable".into(),
        };
        self.points.clear();
        if let Some(path) = outcome.path() {
            bench.document.mesh.drape(path, &mut self.points)?;
        }
        self.verdict = format!("{found} ({micros:.0} µs)");
        if is_active {
            bench.status.get_or_insert_with(|| self.verdict.clone());
        }
        Ok(())
    }

    pub fn draw(&self, overlay: &Overlay) {
        overlay.line(&self.points, 3.0, Color32::WHITE);
        for (end, colour) in self.ends.into_iter().flatten().zip([palette::START, palette::GOAL]) {
            overlay.dot(end, 7.0, colour);
        }
    }
}
