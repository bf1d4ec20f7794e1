//! Plain lines and triangles that show a mesh, for any engine to draw.
//!
//! Everything is in world units and comes a tile at a time, so that a caller can keep one buffer
//! for each tile and refill only those whose [`Stamp`] has changed.
//!
//! ```
//! # fn draw(mesh: &navtile_runtime::Snapshot) {
//! use navtile_runtime::debug;
//!
//! for tile in mesh.tiles() {
//!     for polygon in tile.polygons() {
//!         for [a, b, c] in debug::triangles(tile, polygon) {
//!             println!("{a} {b} {c} in area {}", polygon.area.0);
//!         }
//!     }
//! }
//! # }
//! ```

use glam::{DVec2, DVec3};
use navtile_core::cdt::{Cdt, CdtError};
use navtile_core::geometry::{clip_ring, dedup_ring, ring_edges};
use navtile_core::{Exit, Fine, Point, Polygon, Side, Tile, TileCoord, Vertex};

use crate::{DoorId, IslandId, Link, OffMeshLink, PolygonId, Snapshot};

/// The two ends of a straight line.
pub type Line = [DVec3; 2];

/// Changes whenever a tile's polygons may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(PolygonId);

impl Stamp {
    /// The stamp as an integer, to compare with others of the same tile. It is never 0.
    pub const fn to_bits(self) -> u64 {
        self.0.generation
    }
}

/// The stamp of a loaded tile that has floor. A tile's [`links`] also depend on its neighbours,
/// and its [`islands`] on the whole mesh.
pub fn stamp(mesh: &Snapshot, coord: TileCoord) -> Option<Stamp> {
    mesh.polygon_ids(coord).next().map(Stamp)
}

/// The island of each of a tile's polygons, in the order of [`Tile::polygons`].
pub fn islands(mesh: &Snapshot, coord: TileCoord) -> impl Iterator<Item = IslandId> {
    mesh.polygon_ids(coord).filter_map(|id| mesh.island(id).ok())
}

/// The [`triangles`] of a tile's floor that lie under doors, once for each door. A door's
/// [state](Snapshot::door_state) can change without a new [`Stamp`], so colour them each frame.
pub fn doors(mesh: &Snapshot, coord: TileCoord) -> impl Iterator<Item = ([DVec3; 3], DoorId)> {
    let polygons = mesh.graph.tiles.get(coord).into_iter().flat_map(|it| mesh.graph.polygons(it));
    polygons.flat_map(|polygon| {
        polygon.loaded.doors_over(polygon.stored).flat_map(move |door| {
            triangles(polygon.tile(), polygon.stored).map(move |triangle| (triangle, door))
        })
    })
}

/// The corners of a polygon, on its floor.
pub fn corners(tile: &Tile, polygon: &Polygon) -> impl Iterator<Item = DVec3> {
    tile.vertices(polygon).map(|vertex| on_floor(tile, polygon, vertex.into()))
}

/// A polygon cut along the folds of the ground into flat, convex faces, each counter-clockwise
/// seen from above.
pub fn faces(tile: &Tile, polygon: &Polygon) -> impl Iterator<Item = Vec<DVec3>> {
    // Counter-clockwise in (x, z) is clockwise seen from above.
    let lift =
        |piece: Vec<_>| piece.into_iter().rev().map(|at| on_floor(tile, polygon, at)).collect();
    flat_pieces(tile, polygon).into_iter().map(lift)
}

/// A polygon's [`faces`] as triangles.
pub fn triangles(tile: &Tile, polygon: &Polygon) -> impl Iterator<Item = [DVec3; 3]> {
    faces(tile, polygon)
        .flat_map(|face| (2..face.len()).map(move |k| [face[0], face[k - 1], face[k]]))
}

/// The edges of a polygon, bent to follow its floor, each with what lies beyond it: a wall, another
/// polygon, or a portal to the next tile.
pub fn edges(tile: &Tile, polygon: &Polygon) -> impl Iterator<Item = (Line, Exit)> {
    ring_edges(tile.edges(polygon)).flat_map(|(edge, next)| {
        drape(tile, polygon, [edge.from, next.from])
            .into_iter()
            .map(move |line| (line, edge.exit()))
    })
}

/// The lines that split a polygon into its constrained Delaunay triangles. With the [`edges`] of
/// all polygons they make a tile's triangulation.
pub fn diagonals(tile: &Tile, polygon: &Polygon) -> Result<Vec<Line>, CdtError> {
    let ring = Vec::from_iter(tile.vertices(polygon).map(Point::from));
    let [low, high] = polygon.bounds.map(Point::from);
    // The triangulation's bounding box is a step larger, so that its corners are not on the ring.
    let mut cdt = Cdt::new(Point::new(low.x - 1, low.z - 1), Point::new(high.x + 1, high.z + 1))?;
    ring_edges(&ring).try_for_each(|(a, b)| cdt.enforce(a, b))?;
    let inside = |at: Point| {
        let is_inside = (low.x..=high.x).contains(&at.x) && (low.z..=high.z).contains(&at.z);
        is_inside.then_some(Vertex::new(at.x as u8, at.z as u8))
    };
    let free =
        cdt.faces().flat_map(|e| [e, e.next(), e.prev()]).filter(|&e| !cdt.is_constrained(e));
    let ends = free.filter_map(|e| Some([inside(cdt.origin(e))?, inside(cdt.origin(e.next()))?]));
    Ok(ends.filter(|[a, b]| a < b).flat_map(|ends| drape(tile, polygon, ends)).collect())
}

/// The four sides of a tile's square, at the height `y`. The tile need not be loaded.
pub fn border(mesh: &Snapshot, coord: TileCoord, y: f64) -> [Line; 4] {
    let settings = mesh.settings();
    let corner = |(x, z): (u8, u8)| {
        let local = Vertex::new(x * settings.span(), z * settings.span());
        let plan = settings.to_world(settings.origin(coord) + local.into());
        DVec3::new(plan.x, y, plan.y)
    };
    let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(corner);
    [[a, b], [b, c], [c, d], [d, a]]
}

/// The links from a tile to its neighbours towards +x and +z. Over all tiles, that gives each once.
pub fn links(mesh: &Snapshot, coord: TileCoord) -> impl Iterator<Item = (Line, Link)> {
    let span = mesh.settings().span();
    [Side::PosX, Side::PosZ].into_iter().flat_map(move |side| {
        mesh.links(coord, side).filter_map(move |link| {
            let (tile, polygon) = mesh.polygon(link.from).ok()?;
            let end = |along| match side {
                Side::PosX => Vertex::new(span, along),
                _ => Vertex::new(along, span),
            };
            Some(([link.low, link.high].map(|at| on_floor(tile, polygon, end(at).into())), link))
        })
    })
}

/// An off-mesh link as an arch, with an arrowhead at each end that it leads to.
pub fn off_mesh_link(link: &OffMeshLink) -> Vec<Line> {
    const PARTS: u8 = 16;
    let span = link.from.distance(link.to);
    let at = |part: u8| {
        let t = f64::from(part) / f64::from(PARTS);
        link.from.lerp(link.to, t) + DVec3::Y * span * t * (1.0 - t)
    };
    let wing = (link.to - link.from).cross(DVec3::Y).normalize_or(DVec3::X) * span / 32.0;
    let head = |tip, back| [[at(tip), at(back) + wing], [at(tip), at(back) - wing]];
    let mut lines = Vec::from_iter((0..PARTS).map(|part| [at(part), at(part + 1)]));
    lines.extend(head(PARTS, PARTS - 1));
    lines.extend(link.two_way.then(|| head(0, 1)).into_iter().flatten());
    lines
}

/// The world position of a point of a tile, at the height of a polygon's floor.
fn on_floor(tile: &Tile, polygon: &Polygon, local: Fine) -> DVec3 {
    let settings = tile.settings();
    let plan = settings.to_world(settings.origin(tile.coord()) + local);
    DVec3::new(plan.x, settings.height_to_world(tile.heights(polygon).at(local)), plan.y)
}

/// A segment inside a polygon, split wherever the floor under it folds.
fn drape(tile: &Tile, polygon: &Polygon, ends: [Vertex; 2]) -> Vec<Line> {
    let [a, b] = ends.map(Fine::from);
    let mut fractions = vec![0.0, 1.0];
    tile.heights(polygon).bends(a, b, |fraction| fractions.push(fraction));
    fractions.sort_by(f64::total_cmp);
    let at = |fraction| {
        let plan = a.as_dvec2().lerp(b.as_dvec2(), fraction);
        on_floor(tile, polygon, Fine::round(plan.x, plan.y))
    };
    fractions.windows(2).map(|pair| [at(pair[0]), at(pair[1])]).collect()
}

/// A polygon cut along the folds of the ground. Corners are relative to the tile.
fn flat_pieces(tile: &Tile, polygon: &Polygon) -> Vec<Vec<Fine>> {
    let heights = tile.heights(polygon);
    if heights.is_plane() {
        return vec![tile.vertices(polygon).map(Fine::from).collect()];
    }
    let plan = |vertex: Vertex| Fine::from(vertex).as_dvec2();
    let ring: Vec<_> = tile.vertices(polygon).map(plan).collect();
    let [low, high] = polygon.bounds.map(plan);
    let triangles =
        heights.triangles(tile.settings().span()).map(|ends| ends.map(|end| plan(end.0)));
    triangles
        .filter(|&[a, b, c]| a.min(b).min(c).cmplt(high).all() && a.max(b).max(c).cmpgt(low).all())
        .map(|[a, b, c]| {
            let clipped = [[a, b], [b, c], [c, a]].into_iter().fold(ring.clone(), keep_left);
            let mut piece: Vec<_> = clipped.iter().map(|at| Fine::round(at.x, at.y)).collect();
            dedup_ring(&mut piece);
            piece
        })
        .filter(|piece| ring_edges(piece).map(|(a, b)| a.x * b.z - a.z * b.x).sum::<i64>() > 0)
        .collect()
}

/// The part of a convex ring that lies to the left of a line.
fn keep_left(ring: Vec<DVec2>, [from, to]: [DVec2; 2]) -> Vec<DVec2> {
    let mut kept = Vec::new();
    clip_ring(&ring, |at| (to - from).perp_dot(at - from), &mut kept);
    kept
}
