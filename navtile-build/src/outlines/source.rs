//! Bakes the tiles of outlines.

use navtile_core::{Agent, Fine, Inflater, Overlay, Role, Settings, TileCoord};

use super::bins::Bins;
use super::pieces::Pieces;
use super::segment::Segment;
use super::shapes::{Kind, Shapes};
use super::tile_size::default_tile_size;
use super::union::Union;
use super::walls::{Originals, trace_walls};
use super::window::Window;
use crate::level::{FlatPolygon, Outlines};
use crate::limits::MAX_TILES;
use crate::room_check::RoomCheck;
use crate::scratch::{GROUND, Scratch};
use crate::source::Source;
use crate::{BakeError, BakeOptions, Level, PieceId};

/// Steps of apron beyond the radius, for the rounding of the union and of the inflater.
const APRON_SLACK: i64 = 4;
/// The least radius, in sub-steps, at which walls are traced back to their original edges. With
/// less, the inflated edge might not cover the wall that it was rounded to.
const MIN_RADIUS_TO_TRACE: f64 = 2.0 * Fine::PER_STEP as f64;

pub(crate) struct OutlineSource {
    settings: Settings,
    pieces: Pieces,
    /// None for an agent of no width.
    inflater: Option<Inflater>,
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
        let has_holes = |floor: &FlatPolygon| floor.rings.len() > 1;
        Ok(Self {
            settings,
            pieces: Pieces::new(Bins::new(Shapes::new(outlines, &settings)?, &settings, apron)?),
            inflater: (radius > 0.0).then(|| Inflater::exact(settings.length_to_fine(radius))),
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
    fn add_parts(&self, window: &Window, kind: Kind, corner: Fine, scratch: &mut Scratch) {
        let role = if kind == Kind::Floor { GROUND } else { Role::Block };
        // A negative winding number could only cancel another shape of the same role, so a lone
        // floor is safe.
        let alone = kind == Kind::Floor && window.parts(kind).count() == 1;
        let mut edges = Vec::new();
        for part in window.parts(kind) {
            window.closed_edges(part, self.window_size(), &mut edges);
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

    /// Begins the tile's overlay with the union of the floors, and blocks the floor within the
    /// radius of that union's walls.
    fn begin_eroded(&self, window: &Window, inflater: &Inflater, scratch: &mut Scratch) {
        scratch.overlay.begin(self.window_steps());
        self.add_parts(window, Kind::Floor, Fine::default(), scratch);
        let union = Union::new(scratch.overlay.resolve(), self.window_size());
        scratch.overlay.begin(self.settings.span().into());
        if let Some(mut room_check) = RoomCheck::new(&self.settings) {
            let walls = union.walls.iter().map(|wall| wall.relative_to(self.inset()));
            walls.for_each(|Segment { from, to }| room_check.add_wall([from, to]));
            if room_check.is_gone() {
                return;
            }
        }

        let radius = self.settings.length_to_fine(self.settings.agent().radius);
        let traced = window.parts(Kind::Floor).filter(|_| radius >= MIN_RADIUS_TO_TRACE);
        let edges = traced.flat_map(|part| window.edges(part)).copied();
        let originals = Originals::new(edges, self.window_size());

        add_edges(&mut scratch.overlay, GROUND, union.edges(), self.inset());
        trace_walls(&union.walls, &originals, |wall, along| {
            let Segment { from, to } = wall.relative_to(self.inset());
            scratch.erode(inflater, [from, to], along);
        });
    }
}

impl Source for OutlineSource {
    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn coords(&self) -> Box<dyn Iterator<Item = TileCoord> + '_> {
        Box::new(self.pieces.coords())
    }

    fn add_layers(&self, coord: TileCoord, scratch: &mut Scratch) -> Result<(), BakeError> {
        let window = &Window::new(&self.pieces, coord, self.settings.origin(coord) - self.inset());
        let cover = window.cover;
        let has = |kind| window.parts(kind).next().is_some();
        if cover.obstacle || !(cover.floor || has(Kind::Floor)) {
            return Ok(());
        }
        if cover.floor && !has(Kind::Obstacle) {
            scratch.add_open_layer();
            return Ok(());
        }
        if cover.floor {
            scratch.overlay.begin(self.settings.span().into());
            let base = Segment::new(Fine::default(), Fine::new(self.window_size(), 0));
            add_edges(&mut scratch.overlay, GROUND, [base].into_iter(), self.inset());
        } else if let Some(inflater) = &self.inflater {
            self.begin_eroded(window, inflater, scratch);
        } else {
            scratch.overlay.begin(self.settings.span().into());
            self.add_parts(window, Kind::Floor, self.inset(), scratch);
        }
        self.add_parts(window, Kind::Obstacle, self.inset(), scratch);
        scratch.add_flat_layer();
        Ok(())
    }

    fn set_piece(&mut self, id: PieceId, to: Option<Level>) -> Result<Vec<TileCoord>, BakeError> {
        let Some(piece) = to else { return Ok(self.pieces.set(id, None)) };
        let Level::Outlines(outlines) = piece else {
            return Err(BakeError::Edit("a level of outlines takes only outlines"));
        };
        let bins = Bins::new(Shapes::new(&outlines, &self.settings)?, &self.settings, self.apron)?;
        if bins.reach().map(|(_, rows)| rows.len()).sum::<usize>() > MAX_TILES {
            return Err(BakeError::TooManyTiles { tile_size: self.settings.tile_size() });
        }
        Ok(self.pieces.set(id, Some(bins)))
    }

    fn why_empty(&self) -> BakeError {
        let (radius, step) = (self.settings.agent().radius, self.settings.step());
        BakeError::NoRoom { radius, step, obstacles: self.has_obstacles }
    }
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
