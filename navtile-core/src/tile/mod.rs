//! The tile's data: immutable convex polygons with 8-bit coordinates, in layers, and what is
//! derived from them.

pub(crate) mod assemble;
pub(crate) mod edge;
mod error;
mod generated_links;
pub(crate) mod keys;
mod link;
mod part;
pub(crate) mod rivals;
mod stored_rows;
pub(crate) mod verify;
pub(crate) mod work;

use std::sync::Arc;

pub use edge::{Corner, Edge, Exit};
pub use error::TileError;
pub use link::HalfLink;
pub use stored_rows::{StoredRows, StoredSurvey};

use crate::geometry::{orient, ring_edges};
use crate::{Area, AreaSet, Fine, Heights, Point, Settings, Side, TileCoord, Vertex};

/// A part of a tile's floor that does not overlap itself in plan.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub(crate) heights: Heights,
}

impl Layer {
    /// The height of the layer's floor. Carving never changes it.
    #[inline]
    pub fn heights(&self) -> &Heights {
        &self.heights
    }
}

/// A convex polygon of one area in one layer. Its vertices go counter-clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Polygon {
    first: u32,
    count: u16,
    /// An index into the tile's layers.
    pub layer: u16,
    /// Equal for the polygons that are connected inside the tile. Components with portals have the
    /// lowest numbers.
    pub component: u32,
    /// The lowest and the highest corner of the box round it, in steps from its tile's origin.
    pub bounds: [Vertex; 2],
    /// Its kind of ground, which gives its cost. Where paints overlap it is the highest of them,
    /// and [`Tile::areas_of`] lists them all.
    pub area: Area,
    /// Whether it lies in a dead end: no shortest path between other tiles enters it.
    #[doc(hidden)]
    pub pocket: bool,
    /// Whether it has more areas than `area`, in [`Tile::hidden`].
    hides_areas: bool,
    /// Whether [`Tile::doors_over`] lists anything for it.
    #[doc(hidden)]
    pub is_under_door: bool,
}

/// The areas of a polygon under several paints, other than the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct HiddenAreas {
    /// The polygon's first edge, which names it.
    first_edge: u32,
    areas: AreaSet,
}

/// One of the doors over a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct DoorCover {
    /// The polygon's first edge, which names it.
    first_edge: u32,
    door: u32,
}

/// What lies on a tile's polygons besides their highest areas. Both lists are sorted by polygon.
#[derive(Clone, Debug, PartialEq)]
struct Overlaps {
    hidden: Box<[HiddenAreas]>,
    doors: Box<[DoorCover]>,
}

/// An edge on the tile's border.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portal {
    /// Where it starts along its side, in steps.
    pub low: u8,
    /// Where it ends along its side, in steps.
    pub high: u8,
    /// Which of its polygon's edges it is.
    pub edge: u16,
    /// An index into the tile's polygons.
    pub polygon: u32,
}

/// What all carved forms of a tile share.
#[derive(Debug, PartialEq)]
pub(crate) struct SharedLayers {
    pub(crate) settings: Settings,
    pub(crate) layers: Box<[Layer]>,
}

/// One square of the world: what is baked, stored, streamed and rebuilt as a unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    coord: TileCoord,
    /// Sorted by layer.
    polygons: Box<[Polygon]>,
    edges: Box<[Edge]>,
    portals: Box<[Portal]>,
    /// Where each side's portals start, and where the last end.
    sides: [u32; 5],
    components: u32,
    fans: u16,
    has_many_areas: bool,
    /// Few tiles have any, so they are boxed.
    overlaps: Option<Box<Overlaps>>,
    /// For each corner of the tile, by z and then x, the number of storeys whose floor fills it. It
    /// is zero if a wall ends there.
    whole_corners: [u16; 4],
    /// A copy from the settings, so that linking need not read those of each neighbour.
    span: u8,
    /// The height of the floor, if it is the same everywhere.
    level: Option<i32>,
    cuts: Box<[HalfLink]>,
    pub(crate) shared: Arc<SharedLayers>,
    attachment: stored_rows::Attachment,
    generated: generated_links::GeneratedLinks,
}

impl Tile {
    /// The most layers in a tile.
    pub const MAX_LAYERS: usize = 1024;

    /// The most layers that end at one place and face one way, within the climb of each other.
    pub const MAX_PILED_LAYERS: usize = 16;

    /// A tile with no floor.
    pub fn empty(settings: &Settings, coord: TileCoord) -> Self {
        let shared = Arc::new(SharedLayers { settings: *settings, layers: Box::default() });
        assemble::Assembler::default().finish(coord, shared)
    }

    /// Where the tile belongs.
    #[inline]
    pub fn coord(&self) -> TileCoord {
        self.coord
    }

    /// What it was baked with.
    #[inline]
    pub fn settings(&self) -> &Settings {
        &self.shared.settings
    }

    /// Whether it has no floor.
    pub fn is_empty(&self) -> bool {
        self.polygons.is_empty()
    }

    /// Its layers. Carving may leave one with no polygons.
    #[inline]
    pub fn layers(&self) -> &[Layer] {
        &self.shared.layers
    }

    /// Its polygons, layer by layer.
    #[inline]
    pub fn polygons(&self) -> &[Polygon] {
        &self.polygons
    }

    /// The polygons of one layer.
    pub(crate) fn layer_polygons(&self, layer: usize) -> &[Polygon] {
        let before = |layer| self.polygons.partition_point(|p| usize::from(p.layer) < layer);
        &self.polygons[before(layer)..before(layer + 1)]
    }

    /// The edges of one of this tile's polygons.
    #[inline]
    pub fn edges(&self, polygon: &Polygon) -> &[Edge] {
        &self.edges[polygon.edge_range()]
    }

    /// The vertices of one of this tile's polygons.
    #[inline]
    pub fn vertices(&self, polygon: &Polygon) -> impl ExactSizeIterator<Item = Vertex> + Clone {
        self.edges(polygon).iter().map(|edge| edge.from)
    }

    /// The height function under one of this tile's polygons.
    #[inline]
    pub fn heights(&self, polygon: &Polygon) -> &Heights {
        &self.shared.layers[usize::from(polygon.layer)].heights
    }

    /// The fine height of one of this tile's polygons at `local`, in sub-steps from its origin.
    #[inline(always)]
    #[doc(hidden)]
    pub fn height(&self, polygon: &Polygon, local: Fine) -> i64 {
        // A level tile need not read its layers, which are seldom in the processor's cache.
        match self.level {
            Some(y) => i64::from(y) * Fine::PER_STEP,
            None => self.heights(polygon).at(local),
        }
    }

    /// The portals on one side, sorted along it.
    #[inline]
    pub fn portals(&self, side: Side) -> &[Portal] {
        &self.portals[self.sides[side as usize] as usize..self.sides[side as usize + 1] as usize]
    }

    /// The links between the tile's own layers, sorted by portal.
    #[inline]
    #[doc(hidden)]
    pub fn cuts(&self) -> &[HalfLink] {
        &self.cuts
    }

    /// The number of connected parts that [`Polygon::component`] numbers.
    #[inline]
    pub fn components(&self) -> u32 {
        self.components
    }

    /// The component of the polygon with this index. Most tiles have one, and need not read it.
    #[inline]
    #[doc(hidden)]
    pub fn component_of(&self, polygon: u32) -> u32 {
        if self.components == 1 { 0 } else { self.polygons[polygon as usize].component }
    }

    /// The number of fans that [`Corner`] numbers.
    #[inline]
    #[doc(hidden)]
    pub fn fans(&self) -> u16 {
        self.fans
    }

    /// Whether it has more than one area or any door, so that a filter may tell its polygons apart.
    #[inline]
    #[doc(hidden)]
    pub fn has_many_areas(&self) -> bool {
        self.has_many_areas
    }

    /// Every area that its floor has, in one pass over the polygons if there are several.
    #[doc(hidden)]
    pub fn areas(&self) -> AreaSet {
        let count = if self.has_many_areas { self.polygons.len() } else { 1 };
        let highest = self.polygons.iter().take(count).map(|polygon| polygon.area);
        highest.chain(self.hidden().iter().flat_map(|hidden| hidden.areas.iter())).collect()
    }

    /// The areas of one of this tile's polygons, in ascending order. It has several only where
    /// paints overlap, and a filter that excludes any of them excludes the polygon.
    pub fn areas_of(&self, polygon: &Polygon) -> impl Iterator<Item = Area> + use<> {
        self.hidden_areas(polygon).iter().chain([polygon.area])
    }

    /// Whether one of this tile's polygons has any of `areas` under its highest.
    #[inline]
    #[doc(hidden)]
    pub fn hides_any_area(&self, polygon: &Polygon, areas: &AreaSet) -> bool {
        polygon.hides_areas && self.hidden_areas(polygon).intersects(areas)
    }

    /// Whether paints overlap on any of its floor.
    #[doc(hidden)]
    pub fn has_overlapping_paints(&self) -> bool {
        !self.hidden().is_empty()
    }

    /// The areas of one of this tile's polygons, other than its highest.
    pub(crate) fn hidden_areas(&self, polygon: &Polygon) -> AreaSet {
        let found = self.hidden().binary_search_by_key(&polygon.first, |hidden| hidden.first_edge);
        found.map_or(AreaSet::EMPTY, |index| self.hidden()[index].areas)
    }

    fn hidden(&self) -> &[HiddenAreas] {
        self.overlaps.as_ref().map_or(&[], |overlaps| &overlaps.hidden)
    }

    #[inline]
    fn door_covers(&self) -> &[DoorCover] {
        self.overlaps.as_ref().map_or(&[], |overlaps| &overlaps.doors)
    }

    /// Whether any of its floor lies under a door.
    #[inline]
    #[doc(hidden)]
    pub fn has_doors(&self) -> bool {
        !self.door_covers().is_empty()
    }

    /// The doors over one of this tile's polygons, as [`Carver`](crate::Carver) numbered them.
    #[doc(hidden)]
    pub fn doors_over(&self, polygon: &Polygon) -> impl Iterator<Item = u32> {
        let covers = self.door_covers();
        let rest = &covers[covers.partition_point(|it| it.first_edge < polygon.first)..];
        rest.iter().take_while(|it| it.first_edge == polygon.first).map(|it| it.door)
    }

    /// The area of the floor in plan, in square world units.
    pub fn area(&self) -> f64 {
        let doubled: i64 = self.polygons.iter().map(|p| self.doubled_area(p)).sum();
        let (span, size) = (f64::from(self.settings().span()), self.settings().tile_size());
        doubled as f64 * size * size / (2.0 * span * span)
    }

    /// Twice the area of one of this tile's polygons, in square steps.
    #[doc(hidden)]
    pub fn doubled_area(&self, polygon: &Polygon) -> i64 {
        let edges = ring_edges(self.edges(polygon));
        let origin = Point::default();
        edges.map(|(a, b)| orient(origin, a.from.into(), b.from.into())).sum()
    }

    /// The memory that the tile holds beyond its own size, in bytes.
    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.polygons)
            + size_of_val(&*self.edges)
            + size_of_val(&*self.portals)
            + size_of_val(&*self.cuts)
            + self.overlaps.as_deref().map_or(0, size_of_val)
            + size_of_val(self.hidden())
            + size_of_val(self.door_covers())
            + self.attachment.heap_bytes()
            + size_of::<(usize, usize, SharedLayers)>()
            + size_of_val(self.layers())
            + self.layers().iter().map(|layer| layer.heights.heap_bytes()).sum::<usize>()
    }
}

impl Polygon {
    #[inline]
    fn edge(&self, k: u16) -> usize {
        self.first as usize + usize::from(k)
    }

    #[inline]
    fn after(&self, k: u16) -> u16 {
        if k + 1 == self.count { 0 } else { k + 1 }
    }

    #[inline]
    fn edge_range(&self) -> std::ops::Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }
}
