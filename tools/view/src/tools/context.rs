//! What every tool is given: the input, the things that it works on, and a surface to draw on.

use eframe::egui::{Color32, Painter, Pos2, Stroke};
use navtile::DVec3;

use crate::camera::{Camera, Ray};
use crate::document::Document;
use crate::job::Source;
use crate::palette;

/// How near to a handle the pointer must be, in points.
const GRIP: f32 = 9.0;
/// In points.
const MIN_BALL_RADIUS: f32 = 3.0;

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
    pub(super) fn click(&self) -> Option<DVec3> {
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
    pub(super) fn say(&mut self, text: impl Into<String>) {
        *self.status = Some(text.into());
    }

    pub(super) fn is_near(&self, input: &Input, point: DVec3) -> bool {
        self.camera.project(point).zip(input.pointer).is_some_and(|(a, b)| a.distance(b) < GRIP)
    }
}

/// Draws on top of everything.
pub struct Overlay<'a> {
    pub painter: &'a Painter,
    pub camera: &'a Camera,
}

impl Overlay<'_> {
    pub(super) fn line(&self, points: &[DVec3], width: f32, colour: Color32) {
        for stroke in [Stroke::new(width + 2.0, palette::BACKGROUND), Stroke::new(width, colour)] {
            for ends in points.windows(2) {
                if let Some(ends) = self.camera.project_line([ends[0], ends[1]]) {
                    self.painter.line_segment(ends, stroke);
                }
            }
        }
    }

    /// A dot whose radius is in world units. It is never too small to see.
    pub(super) fn ball(&self, point: DVec3, radius: f64, colour: Color32) {
        self.dot(point, self.camera.apparent_length(point, radius).max(MIN_BALL_RADIUS), colour);
    }

    pub(super) fn dot(&self, point: DVec3, radius: f32, colour: Color32) {
        if let Some(at) = self.camera.project(point) {
            self.painter.circle(at, radius, colour, Stroke::new(1.5, palette::BACKGROUND));
        }
    }
}
