//! Keeps lines and triangles on the graphics card, and draws them.

use std::sync::Arc;

use anyhow::Result;
use eframe::egui::{self, Color32};
use navtile::DVec3;
use navtile::debug::Line;
use three_d::{
    ClearState, Context, Cull, DepthTest, Mat4, Matrix, Program, RenderStates, RenderTarget, Vec3,
    Vec4, VertexBuffer, Viewport, vec2, vec3,
};

use crate::camera::{Bounds, Camera};
use crate::palette;

/// Lines and triangles. They are relative to the first point, so far worlds keep their precision.
#[derive(Default)]
pub struct Shapes {
    origin: DVec3,
    bounds: Bounds,
    positions: Vec<Vec3>,
    others: Vec<Vec4>,
    colours: Vec<Vec3>,
}

impl Shapes {
    pub fn triangle(&mut self, corners: [DVec3; 3], colour: Color32) {
        self.blended(corners, [colour; 3]);
    }

    pub fn blended(&mut self, corners @ [a, b, c]: [DVec3; 3], colours: [Color32; 3]) {
        let sun = DVec3::new(0.35, 0.85, 0.4);
        let light = 0.42 + 0.68 * (b - a).cross(c - a).normalize_or_zero().dot(sun).abs();
        for (corner, colour) in corners.into_iter().zip(colours) {
            self.vertex([corner; 2], 0.0, channels(colour) * light as f32);
        }
    }

    pub fn quad(&mut self, [a, b, c, d]: [DVec3; 4], colour: Color32) {
        self.triangle([a, b, c], colour);
        self.triangle([a, c, d], colour);
    }

    /// `width` is in points on the screen.
    pub fn line(&mut self, [a, b]: Line, width: f32, colour: Color32) {
        let (on, back, colour) = ([a, b], [b, a], channels(colour));
        for (ends, side) in [(on, 1.), (on, -1.), (back, 1.), (on, 1.), (back, 1.), (back, -1.)] {
            self.vertex(ends, side * width, colour);
        }
    }

    fn vertex(&mut self, [at, other]: Line, width: f32, colour: Vec3) {
        if self.positions.is_empty() {
            (self.origin, self.bounds) = (at, Bounds { low: at, high: at });
        }
        self.bounds = Bounds { low: self.bounds.low.min(at), high: self.bounds.high.max(at) };
        self.positions.push(narrow(at - self.origin));
        self.others.push(narrow(other - self.origin).extend(width));
        self.colours.push(colour);
    }
}

fn narrow(point: DVec3) -> Vec3 {
    vec3(point.x as f32, point.y as f32, point.z as f32)
}

fn channels(colour: Color32) -> Vec3 {
    vec3(f32::from(colour.r()), f32::from(colour.g()), f32::from(colour.b())) / 255.0
}

/// [`Shapes`] on the card.
pub struct Batch {
    origin: DVec3,
    bounds: Bounds,
    positions: VertexBuffer<Vec3>,
    others: VertexBuffer<Vec4>,
    colours: VertexBuffer<Vec3>,
}

pub struct Gpu {
    context: Context,
    program: Program,
}

impl Gpu {
    pub fn new(gl: Arc<eframe::glow::Context>) -> Result<Self> {
        let context = Context::from_gl_context(gl)?;
        let program =
            Program::from_source(&context, include_str!("scene.vert"), include_str!("scene.frag"))?;
        Ok(Self { context, program })
    }

    pub fn upload(&self, shapes: &Shapes) -> Option<Batch> {
        (!shapes.positions.is_empty()).then(|| Batch {
            origin: shapes.origin,
            bounds: shapes.bounds,
            positions: VertexBuffer::new_with_data(&self.context, &shapes.positions),
            others: VertexBuffer::new_with_data(&self.context, &shapes.others),
            colours: VertexBuffer::new_with_data(&self.context, &shapes.colours),
        })
    }

    /// Clears the window, which egui later paints over, and starts on what lies below `cut`.
    pub fn begin<'a>(&'a self, ctx: &egui::Context, camera: &'a Camera, cut: f64) -> Pass<'a> {
        let [window, view] = [ctx.screen_rect(), camera.screen].map(|r| r * ctx.pixels_per_point());
        let sky = channels(palette::BACKGROUND);
        RenderTarget::screen(&self.context, window.width() as u32, window.height() as u32)
            .clear(ClearState::color_and_depth(sky.x, sky.y, sky.z, 1.0, 1.0));
        self.program.use_uniform("projection", Mat4::from(camera.rows()).transpose());
        self.program.use_uniform("eye", narrow(camera.eye()));
        self.program.use_uniform("screen", vec2(camera.screen.width(), camera.screen.height()));
        self.program.use_uniform("cut", (cut - camera.target.y).min(1e30) as f32);
        let viewport = Viewport {
            x: view.left() as i32,
            y: (window.bottom() - view.bottom()) as i32,
            width: view.width() as u32,
            height: view.height() as u32,
        };
        Pass { program: &self.program, camera, viewport, cull: Cull::None }
    }
}

/// One frame's drawing.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    program: &'a Program,
    camera: &'a Camera,
    viewport: Viewport,
    cull: Cull,
}

impl Pass<'_> {
    /// Leaves out what faces away, so that rooms can be seen into.
    pub fn fronts_only(self) -> Self {
        Self { cull: Cull::Back, ..self }
    }

    /// The batch shows through what is up to `pull` world units in front. `flash` is 0 to 1.
    pub fn draw(&self, batch: &Option<Batch>, pull: f64, flash: f32) {
        let Self { program, camera, viewport, cull } = *self;
        let Some(batch) = batch.as_ref().filter(|it| camera.may_see(it.bounds)) else { return };
        program.use_uniform("origin", narrow(batch.origin - camera.target));
        program.use_uniform("pull", pull as f32);
        program.use_uniform("flash", flash);
        program.use_vertex_attribute("position", &batch.positions);
        program.use_vertex_attribute("other", &batch.others);
        program.use_vertex_attribute("colour", &batch.colours);
        let states =
            RenderStates { depth_test: DepthTest::LessOrEqual, cull, ..Default::default() };
        program.draw_arrays(states, viewport, batch.positions.vertex_count());
    }
}
