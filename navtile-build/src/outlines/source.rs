//! Bakes the tiles of outlines.

use navtile_core::{Agent, Brush, Fine, Overlay, Role, Settings, TileCoord};

use super::bins::{Bins, Part};
use super::segment::Segment;
use super::shapes::{Kind, Shapes};
use super::tile_size::default_tile_size;
use super::union::Union;
use super::walls::{Originals, trace_walls};
use super::{Outlines, Region};
use crate::baker::Source;
use crate::scratch::{GROUND, Scratch};
use crate::{BakeError, BakeOptions};

/// Steps of apron beyond the radius, for the rounding of the union and of the brush.
const APRON_SLACK: i64 = 4;
/// In sub-steps. A narrower brush, led along an edge, might not cover the wall it was rounded to.
const MIN_RADIUS_TO_TRACE: f64 = 2.0 * Fine::PER_STEP as f64;

pub(crate) struct OutlineSource {
    settings: Settings,
    bins: Bins,
    /// None for an agent of no width.
    brush: Option<Brush>,
    /// The width of a window's apron, in sub-steps: a whole number of steps.
    apron: i64,
    has_obstacles: bool,
}

impl OutlineSource {
    pub fn new(outlines: &Outlines, options: &BakeOptions) -> Result<Self, BakeError> {
        if outlines.floors.is_empty() {
            return Err(BakeError::NoFloor("it needs a polygon that is not an obstacle"));
        }
        let radius = options.agent(Agent::POINT)?.radius;
        let tile_size =
            options.tile_size.unwrap_or_else(|| default_tile_size(&outlines.floors, radius));
        let settings = options.flat_settings(tile_size, Settings::DEFAULT_SPAN)?;
        let apron = ((radius / settings.step()).ceil() as i64 + APRON_SLACK) * Fine::PER_STEP;
        let has_holes = |floor: &Region| floor.rings.len() > 1;
        Ok(Self {
            settings,
            bins: Bins::new(Shapes::new(outlines, &settings)?, &settings, apron)?,
            brush: (radius > 0.0).then(|| Brush::exact(settings.length_to_fine(radius))),
            apron,
            has_obstacles: outlines.obstacles.len() + outlines.fences.len() > 0
                || outlines.floors.iter().any(has_holes),
        })
    }

    /// The width of a window, in sub-steps.
    fn window_size(&self) -> i64 {
        self.settings.fine_span() + 2 * self.apron
    }

    fn window_steps(&self) -> i32 {
        (self.window_size() / Fine::PER_STEP) as i32
    }

    /// The tile's low corner in its window.
    fn inset(&self) -> Fine {
        Fine::new(self.apron, self.apron)
    }

    /// Adds the shapes of one kind to the overlay, whose low corner is `corner` of the window.
    fn add_parts(&self, coord: TileCoord, kind: Kind, corner: Fine, scratch: &mut Scratch) {
        let (_, parts) = self.bins.window(coord);
        let role = if kind == Kind::Floor { GROUND } else { Role::Block };
        // With nothing else in its role, a shape's negative winding can do no harm.
        let alone = kind == Kind::Floor && of_kind(parts, kind).count() == 1;
        let mut edges = Vec::new();
        for part in of_kind(parts, kind) {
            self.bins.closed_edges(part, coord, &mut edges);
            if part.has_holes && !alone {
                self.confine_holes(&mut edges, &mut scratch.side_overlay);
            }
            add_edges(&mut scratch.overlay, role, edges.iter().copied(), corner);
        }
    }

    /// Where holes overlap or leave their outer ring, the shape winds negatively and would cancel
    /// other shapes. If that happens in this window, replaces `edges` by what they cover.
    fn confine_holes(&self, edges: &mut Vec<Segment>, overlay: &mut Overlay) {
        overlay.begin(self.window_steps());
        add_edges(overlay, GROUND, edges.iter().map(|edge| edge.reversed()), Fine::default());
        let negative = overlay.resolve();
        if negative.fill.is_some() || !negative.boundaries.is_empty() {
            overlay.begin(self.window_steps());
            add_edges(overlay, GROUND, edges.drain(..), Fine::default());
            edges.extend(Union::new(overlay.resolve(), self.window_size()).edges());
        }
    }

    /// Begins the tile's overlay with the union of the floors, less the brush's way along its walls.
    fn begin_eroded(&self, coord: TileCoord, brush: &Brush, scratch: &mut Scratch) {
        scratch.overlay.begin(self.window_steps());
        self.add_parts(coord, Kind::Floor, Fine::default(), scratch);
        let union = Union::new(scratch.overlay.resolve(), self.window_size());

        let radius = self.settings.length_to_fine(self.settings.agent().radius);
        let parts = if radius >= MIN_RADIUS_TO_TRACE { self.bins.window(coord).1 } else { &[] };
        let origin = self.settings.origin(coord) - self.inset();
        let edges = of_kind(parts, Kind::Floor).flat_map(|part| self.bins.edges(part));
        let originals =
            Originals::new(edges.map(|edge| edge.relative_to(origin)), self.window_size());

        scratch.overlay.begin(self.settings.span().into());
        add_edges(&mut scratch.overlay, GROUND, union.edges(), self.inset());
        trace_walls(&union.walls, &originals, |wall, along| {
            let Segment { from, to } = wall.relative_to(self.inset());
            scratch.erode(brush, [from, to], along);
        });
    }
}

impl Source for OutlineSource {
    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn coords(&self) -> Box<dyn Iterator<Item = TileCoord> + '_> {
        Box::new(self.bins.coords())
    }

    fn add_layers(&self, coord: TileCoord, scratch: &mut Scratch) {
        let (cover, parts) = self.bins.window(coord);
        let has = |kind| of_kind(parts, kind).next().is_some();
        if cover.obstacle || !(cover.floor || has(Kind::Floor)) {
            return;
        }
        if cover.floor && !has(Kind::Obstacle) {
            return scratch.add_open_layer();
        }
        if cover.floor {
            scratch.overlay.begin(self.settings.span().into());
            let base = Segment::new(Fine::default(), Fine::new(self.window_size(), 0));
            add_edges(&mut scratch.overlay, GROUND, [base].into_iter(), self.inset());
        } else if let Some(brush) = &self.brush {
            self.begin_eroded(coord, brush, scratch);
        } else {
            scratch.overlay.begin(self.settings.span().into());
            self.add_parts(coord, Kind::Floor, self.inset(), scratch);
        }
        self.add_parts(coord, Kind::Obstacle, self.inset(), scratch);
        scratch.add_flat_layer();
    }

    fn why_empty(&self) -> BakeError {
        let (radius, step) = (self.settings.agent().radius, self.settings.step());
        BakeError::NoRoom { radius, step, obstacles: self.has_obstacles }
    }
}

fn of_kind(parts: &[Part], kind: Kind) -> impl Iterator<Item = &Part> {
    parts.iter().filter(move |part| part.kind == kind)
}

fn add_edges(
    overlay: &mut Overlay,
    role: Role,
    edges: impl Iterator<Item = Segment>,
    origin: Fine,
) {
    for edge in edges {
        overlay.add_edge(role, edge.from - origin, edge.to - origin);
    }
}
