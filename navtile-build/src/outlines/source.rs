//! Bakes the tiles of outlines.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use navtile_core::geometry::ring_edges;
use navtile_core::{Area, DVec2, Fine, Inflater, Overlay, Role, Settings, TileCoord};

use super::bins::{Bins, Part};
use super::pieces::Pieces;
use super::segment::Segment;
use super::shapes::{Kind, Shapes};
use super::thin::ThinParts;
use super::tile_size::choose_lattice;
use super::union::Union;
use super::walls::{Originals, trace_walls};
use super::window::Window;
use crate::flat::{FlatSource, share_tile_size};
use crate::level::{FlatPolygon, Outlines};
use crate::limits::MAX_TILES;
use crate::room_check::RoomCheck;
use crate::scratch::{GROUND, Scratch};
use crate::{BakeError, BakeOptions, Level, PieceId};

/// Steps of apron beyond the radius, for the rounding of the union and of the inflater.
const APRON_SLACK: i64 = 4;
/// The least radius, in sub-steps, at which walls are traced back to their original edges. With
/// less, the inflated edge might not cover the wall that it was rounded to.
const MIN_RADIUS_TO_TRACE: f64 = 2.0 * Fine::PER_STEP as f64;

const NO_FLOOR: BakeError = BakeError::NoFloor("it needs a polygon that is not an obstacle");

pub(crate) struct OutlineSource {
    settings: Settings,
    pieces: Pieces,
    /// None for an agent of no width.
    inflater: Option<Inflater>,
    /// The width of a window's apron, in sub-steps: a whole number of steps.
    apron: i64,
    /// Whether any piece has ever had a floor, and an obstacle. They explain a bake that is empty.
    has_floors: bool,
    has_obstacles: bool,
    /// Why the default step is coarser than it should be.
    coarse_warning: Option<String>,
    /// For each baked tile where a thin wall may have cut a thin strip, one such place.
    clashes: Mutex<BTreeMap<TileCoord, DVec2>>,
}

impl OutlineSource {
    pub fn for_sizes(outlines: &Outlines, sizes: &[BakeOptions]) -> Result<Vec<Self>, BakeError> {
        // Only floor can choose a tile size. With one given, the floor may come later as a piece.
        if outlines.floors.is_empty() && sizes[0].tile_size.is_none() {
            return Err(NO_FLOOR);
        }
        let sizes = share_tile_size(sizes, |options| {
            choose_lattice(outlines, options).map(|(settings, _)| settings.tile_size())
        })?;
        sizes.iter().map(|options| Self::new(outlines, options)).collect()
    }

    fn new(outlines: &Outlines, options: &BakeOptions) -> Result<Self, BakeError> {
        let (settings, coarse_warning) = choose_lattice(outlines, options)?;
        let (radius, step) = (settings.agent().radius, settings.step());
        // Thin floor is widened to a step, which would hide that the whole level is smaller than one.
        let mut corners = outlines.floors().flatten().flatten();
        if corners.next().is_some_and(|&first| corners.all(|at| at.distance(first) < step)) {
            return Err(BakeError::NoRoom { radius, step, obstacles: false });
        }
        let apron = ((radius / step).ceil() as i64 + APRON_SLACK) * Fine::PER_STEP;
        Ok(Self {
            settings,
            pieces: Pieces::new(Bins::new(Shapes::new(outlines, &settings)?, &settings, apron)?),
            inflater: (radius > 0.0).then(|| Inflater::exact(settings.length_to_fine(radius))),
            apron,
            has_floors: !outlines.floors.is_empty(),
            has_obstacles: has_obstacles(outlines),
            coarse_warning,
            clashes: Mutex::default(),
        })
    }

    /// Puts a later piece on the lattice.
    fn bin_piece(&self, piece: &Outlines) -> Result<Bins, BakeError> {
        let bins = Bins::new(Shapes::new(piece, &self.settings)?, &self.settings, self.apron)?;
        if bins.reach().map(|(_, rows)| rows.len()).sum::<usize>() > MAX_TILES {
            return Err(BakeError::TooManyTiles { tile_size: self.settings.tile_size() });
        }
        Ok(bins)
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

    /// Adds some parts in their roles to the overlay, whose low corner is `corner` of the window.
    fn add_parts<'a>(
        &self,
        window: &Window,
        parts: impl Iterator<Item = (Role, &'a Part)>,
        corner: Fine,
        overlay: &mut Overlay,
        side_overlay: &mut Overlay,
    ) {
        // A negative winding number could only cancel another shape of the same role, so a lone
        // floor is safe.
        let is_alone = window.parts(Kind::Floor).count() == 1;
        let mut edges = Vec::new();
        for (role, part) in parts {
            window.closed_edges(part, self.window_size(), &mut edges);
            if part.has_holes && !(is_alone && matches!(role, Role::Floor(_))) {
                self.confine_holes(&mut edges, side_overlay);
            }
            add_edges(overlay, role, edges.iter().copied(), corner);
        }
    }

    /// Gives the whole of the tile's overlay a role.
    fn fill(&self, overlay: &mut Overlay, role: Role) {
        let base = Segment::new(Fine::default(), Fine::new(self.window_size(), 0));
        add_edges(overlay, role, [base].into_iter(), self.inset());
    }

    /// Adds the rings that keep the thin walls and strips of the window, and records a clash.
    fn add_thin_parts(&self, window: &Window, coord: TileCoord, overlay: &mut Overlay) {
        let radius = self.settings.length_to_fine(self.settings.agent().radius);
        let ThinParts { walls, strips, clash } = ThinParts::new(window, self.window_size(), radius);
        let walls = walls.iter().map(|ring| (Role::Block, ring));
        for (role, ring) in
            walls.chain(strips.iter().map(|(area, ring)| (Role::Floor(*area), ring)))
        {
            let edges = ring_edges(ring).map(|(from, to)| Segment::new(from, to));
            add_edges(overlay, role, edges, self.inset());
        }
        if let Some(at) = clash {
            let at = self.settings.to_world(self.settings.origin(coord) - self.inset() + at);
            self.clashes.lock().unwrap_or_else(PoisonError::into_inner).insert(coord, at);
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
        let Scratch { overlay, side_overlay, .. } = scratch;
        let floors = window.parts(Kind::Floor).map(|part| (GROUND, part));
        self.add_parts(window, floors, Fine::default(), overlay, side_overlay);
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

impl FlatSource for OutlineSource {
    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn warnings(&self) -> Vec<String> {
        let clashes = self.clashes.lock().unwrap_or_else(PoisonError::into_inner);
        let clash = clashes.values().next().map(|at| {
            let (count, step) = (clashes.len(), self.settings.step());
            format!(
                "near x = {:.3}, z = {:.3}, and in {count} tile(s) in all, a wall and a strip of floor \
                 are too thin for the step of {step}; the wall is kept and the strip may be cut: \
                 lower the tile size",
                at.x, at.y
            )
        });
        self.coarse_warning.iter().cloned().chain(clash).collect()
    }

    fn coords(&self) -> impl Iterator<Item = TileCoord> {
        self.pieces.coords()
    }

    fn add_layers(&self, coord: TileCoord, scratch: &mut Scratch) -> Result<(), BakeError> {
        let window = &Window::new(&self.pieces, coord, self.settings.origin(coord) - self.inset());
        let cover = window.cover;
        let has = |kind| window.parts(kind).next().is_some();
        if cover.obstacle || !(cover.floor || has(Kind::Floor)) {
            return Ok(());
        }
        // Floors that go into the overlay as they are bring their areas along, so that those end
        // exactly at the walls. All other areas are laid over the finished floor.
        let keeps_floors = !cover.floor && self.inflater.is_none();
        let floors =
            window.parts(Kind::Floor).filter(|it| !keeps_floors && it.area != Area::GROUND);
        let terrain = floors.chain(window.parts(Kind::Terrain));
        let mut terrain = terrain.map(|part| (Role::Terrain(part.area), part)).peekable();
        if cover.floor && !has(Kind::Obstacle) && terrain.peek().is_none() {
            scratch.add_open_layer(cover.area);
            return Ok(());
        }

        match &self.inflater {
            Some(inflater) if !cover.floor => self.begin_eroded(window, inflater, scratch),
            _ => scratch.overlay.begin(self.settings.span().into()),
        }
        let Scratch { overlay, side_overlay, .. } = scratch;
        if cover.floor {
            self.fill(overlay, GROUND);
        } else {
            self.add_thin_parts(window, coord, overlay);
        }
        if cover.area != Area::GROUND {
            self.fill(overlay, Role::Terrain(cover.area));
        }
        let floors = window.parts(Kind::Floor).filter(|_| keeps_floors);
        let obstacles = window.parts(Kind::Obstacle).map(|part| (Role::Block, part));
        let parts = floors.map(|part| (Role::Floor(part.area), part)).chain(obstacles);
        self.add_parts(window, parts, self.inset(), overlay, side_overlay);

        if terrain.peek().is_none() {
            scratch.add_flat_layer();
        } else {
            scratch.add_flat_layer_with(|overlay, side_overlay| {
                self.add_parts(window, terrain, self.inset(), overlay, side_overlay);
            });
        }
        Ok(())
    }

    fn set_piece(
        sizes: &mut [Self],
        id: PieceId,
        to: Option<Level>,
    ) -> Result<Vec<TileCoord>, BakeError> {
        let piece = match &to {
            Some(Level::Outlines(outlines)) => Some(outlines),
            Some(_) => return Err(BakeError::Edit("a level of outlines takes only outlines")),
            None => None,
        };
        let bins = sizes.iter().map(|size| piece.map(|it| size.bin_piece(it)).transpose());
        let bins = bins.collect::<Result<Vec<_>, _>>()?;
        for size in sizes.iter_mut() {
            size.has_floors |= piece.is_some_and(|it| !it.floors.is_empty());
            size.has_obstacles |= piece.is_some_and(has_obstacles);
        }
        Ok(sizes.iter_mut().zip(bins).flat_map(|(size, bins)| size.pieces.set(id, bins)).collect())
    }

    fn why_empty(&self) -> BakeError {
        if !self.has_floors {
            return NO_FLOOR;
        }
        let (radius, step) = (self.settings.agent().radius, self.settings.step());
        BakeError::NoRoom { radius, step, obstacles: self.has_obstacles }
    }
}

fn has_obstacles(outlines: &Outlines) -> bool {
    let has_holes = |floor: &FlatPolygon| floor.rings.len() > 1;
    outlines.obstacles.len() + outlines.fences.len() > 0 || outlines.floors.iter().any(has_holes)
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
