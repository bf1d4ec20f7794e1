//! Composes a picture: its frame, the mesh, and what is shown on top.

use anyhow::Result;
use navtile::{DVec2, DVec3, Mesh, debug};

use super::drawing::{Colour, Drawing, Figures, Pen};
use super::floor::Floor;
use super::frame::{Bounds, Frame, plan};
use super::storeys::Cut;

const BACKGROUND: Colour = Colour(0x111820ff);
const PANEL_BORDER: Colour = Colour(0x6b7787ff);
const OBSTACLE: Colour = Colour(0xef476fff);
const ONE_WAY_LINK: Colour = Colour(0xff7849ff);
const TWO_WAY_LINK: Colour = Colour(0x7df9ffff);
const PATH: Colour = Colour(0xffffffff);
const FORMER_PATH: Colour = Colour(0xffb3c1ff);
const START: Colour = Colour(0x06d6a0ff);
const GOAL: Colour = Colour(0xff9f1cff);
const GROUPS: [Colour; 2] = [Colour(0xfff066ff), Colour(0xff8ae2ff)];

/// What to show beside the mesh, and how.
#[derive(Default)]
pub struct Scene<'a> {
    pub path: &'a [DVec3],
    /// Drawn dashed.
    pub former_path: &'a [DVec3],
    /// The outline of an obstacle.
    pub obstacle: &'a [DVec2],
    /// The places of agents, which are drawn at the mesh's radius. Groups alternate in colour.
    pub groups: &'a [Vec<DVec2>],
    /// The start and the goal, which need not be on the mesh.
    pub ends: Option<[DVec2; 2]>,
    /// Whether to show only the surroundings of the path and its ends.
    pub close_up: bool,
    /// A panel for each of these. With none, one panel shows everything.
    pub cuts: &'a [Cut],
    /// The picture's longer side, in pixels.
    pub size: Option<u32>,
}

impl Scene<'_> {
    pub fn draw(&self, mesh: &Mesh) -> Result<Drawing> {
        let subject = self.subject(mesh);
        let tiles_across = subject.longer_side() / mesh.settings().tile_size();
        let cuts = if self.cuts.is_empty() { &[Cut::NONE] } else { self.cuts };
        let (columns, rows, spread) = layout(subject, cuts.len() as u32);
        let natural = (tiles_across * 128.0).max(if cuts.len() == 1 { 1280.0 } else { 800.0 });
        let size = self.size.unwrap_or((natural * spread).clamp(1280.0, 2400.0) as u32);
        let panel_size = (f64::from(size) / spread) as u32;
        let frame = Frame::new(subject, panel_size);
        let floor = Floor::new(mesh, &frame);

        let blank = |size| Drawing { size, background: BACKGROUND, marks: Vec::new() };
        let [width, height] = frame.size;
        let mut drawing = blank([columns * width, rows * height]);
        for (number, &cut) in (0..).zip(cuts) {
            let mut panel = blank(frame.size);
            floor.draw(cut, &mut panel)?;
            draw_links(mesh, &frame, cut, &mut panel);
            self.draw_agents(mesh, &frame, &mut panel);
            self.annotate(&frame, panel_size as f32 / 500.0, &mut panel);
            if cuts.len() > 1 {
                let [x, y] = frame.size.map(|pixels| pixels as f32);
                let border = Figures::one([[0.0, 0.0], [x, 0.0], [x, y], [0.0, y], [0.0, 0.0]]);
                panel.add("panel", Pen::Line(3.0), PANEL_BORDER, border);
            }
            let corner = [number % columns * width, number / columns * height];
            drawing.paste(panel, corner.map(|pixels| pixels as f32));
        }
        Ok(drawing)
    }

    /// The part of the plan that must be in the picture. It is never a single point.
    fn subject(&self, mesh: &Mesh) -> Bounds {
        let tile_size = mesh.settings().tile_size();
        let floor = Bounds::around(
            mesh.tiles()
                .flat_map(|tile| tile.polygons().iter().flat_map(|p| debug::corners(tile, p)))
                .map(plan),
        );
        let points = self.path.iter().copied().map(plan).chain(self.ends.into_iter().flatten());
        let Some(route) = Bounds::around(points) else {
            return floor.unwrap_or(Bounds { low: DVec2::ZERO, high: DVec2::splat(tile_size) });
        };
        let surroundings = route.grown((route.longer_side() / 4.0).max(tile_size));
        let shown =
            if self.close_up { floor.and_then(|f| f.intersection(surroundings)) } else { floor };
        shown.unwrap_or(surroundings).union(route)
    }

    fn draw_agents(&self, mesh: &Mesh, frame: &Frame, drawing: &mut Drawing) {
        let diameter = (2.0 * mesh.settings().agent().radius * frame.scale) as f32;
        for (group, colour) in self.groups.iter().zip(GROUPS.into_iter().cycle()) {
            let mut dots = Figures::default();
            group.iter().for_each(|&place| dots.push([frame.pixel(place); 2]));
            drawing.add("agent-casing", Pen::Line(diameter), BACKGROUND, dots.clone());
            drawing.add("agents", Pen::Line(0.8 * diameter), colour, dots);
        }
    }

    fn annotate(&self, frame: &Frame, width: f32, drawing: &mut Drawing) {
        let line = |path: &[DVec3]| {
            // A path that stays where it is has only its ends to show.
            let points = if path.len() > 1 { path } else { &[] };
            Figures::one(points.iter().map(|&point| frame.pixel(plan(point))))
        };
        drawing.add("former-path", Pen::Dashed(0.8 * width), FORMER_PATH, line(self.former_path));
        let obstacle = Figures::one(self.obstacle.iter().map(|&corner| frame.pixel(corner)));
        drawing.add("obstacle", Pen::Fill, OBSTACLE, obstacle);
        drawing.add("path-casing", Pen::Line(1.8 * width), BACKGROUND, line(self.path));
        drawing.add("path", Pen::Line(width), PATH, line(self.path));

        for (end, colour) in self.ends.into_iter().flatten().zip([START, GOAL]) {
            // A line of no length with round ends is a dot.
            let dot = Figures::one([frame.pixel(end); 2]);
            drawing.add("end-casing", Pen::Line(6.2 * width), BACKGROUND, dot.clone());
            drawing.add("end", Pen::Line(5.0 * width), colour, dot);
        }
    }
}

/// Draws the off-mesh links that `cut` leaves, with a dot at each end that they lead to.
fn draw_links(mesh: &Mesh, frame: &Frame, cut: Cut, drawing: &mut Drawing) {
    let mut links = Vec::from_iter(mesh.off_mesh_links().map(|(_, link)| link));
    links.retain(|link| cut.keeps(link.from.y.max(link.to.y)));
    for (two_way, colour) in [(false, ONE_WAY_LINK), (true, TWO_WAY_LINK)] {
        let (mut lines, mut dots) = (Figures::default(), Figures::default());
        for link in links.iter().filter(|link| link.two_way == two_way) {
            let ends = [link.to, link.from].map(|end| frame.pixel(plan(end)));
            lines.push(ends);
            ends.iter().take(1 + usize::from(two_way)).for_each(|&end| dots.push([end; 2]));
        }
        drawing.add("off-mesh-links", Pen::Line(2.0), colour, lines);
        drawing.add("off-mesh-ends", Pen::Line(6.0), colour, dots);
    }
}

/// The columns and rows that show `panels` of `subject` largest, and how many times longer than
/// one panel the picture then is.
fn layout(subject: Bounds, panels: u32) -> (u32, u32, f64) {
    let view = Frame::new(subject, 1).view;
    let shape = (view.high - view.low) / view.longer_side();
    let layouts = (1..=panels).rev().map(|columns| {
        let rows = panels.div_ceil(columns);
        (columns, rows, (shape * DVec2::new(columns.into(), rows.into())).max_element())
    });
    layouts.min_by(|a, b| a.2.total_cmp(&b.2)).unwrap_or((1, 1, 1.0))
}
