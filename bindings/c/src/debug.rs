//! Triangles and lines to draw a mesh with, tile by tile.

use navtile::{DVec3, Exit, debug};

use crate::links::NtLink;
use crate::mesh::NtMesh;
use crate::pointers::{List, Mirror, output, shared};
use crate::status::{NtStatus, guard};
use crate::values::{NtPolygonId, NtTileCoord, NtVec3};

/// Gives a number that changes whenever a tile's polygons may have, so that you can keep its
/// geometry until then. It is 0 for a tile that has no floor or is not loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_debug_stamp(
    mesh: *const NtMesh,
    size: usize,
    tile: NtTileCoord,
    stamp: *mut u64,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let stamp = output(stamp, "stamp")?;
        stamp.write(debug::stamp(mesh.size(size)?, tile.get()).map_or(0, debug::Stamp::to_bits));
        Ok(())
    })
}

/// A triangle of the floor, counter-clockwise seen from above.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtDebugTriangle {
    /// The first corner.
    pub a: NtVec3,
    /// The second corner.
    pub b: NtVec3,
    /// The third corner.
    pub c: NtVec3,
    /// The polygon that it is part of, by which to find its island and its doors.
    pub polygon: NtPolygonId,
    /// The polygon's area.
    pub area: u8,
}

/// Lists the triangles of a tile's floor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_debug_triangles(
    mesh: *const NtMesh,
    size: usize,
    tile: NtTileCoord,
    triangles: *mut NtDebugTriangle,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let triangles = List::new(triangles, capacity, count, "triangles")?;
        let mesh = mesh.size(size)?;
        let mut all = Vec::new();
        for id in mesh.polygon_ids(tile.get()) {
            let (tile, polygon) = mesh.polygon(id)?;
            all.extend(debug::triangles(tile, polygon).map(|corners| {
                let [a, b, c] = corners.map(NtVec3::new);
                NtDebugTriangle { a, b, c, polygon: NtPolygonId::new(id), area: polygon.area.0 }
            }));
        }
        triangles.fill(all)
    })
}

/// What a line shows.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum NtLineKind {
    /// An edge with nothing beyond it.
    Wall = 0,
    /// An edge between two polygons of a tile.
    Inner = 1,
    /// An edge on the tile's border.
    Portal = 2,
    /// A stretch of the border where the tile is joined to its neighbour towards +x or +z.
    Seam = 3,
    /// A part of the arch or an arrowhead of an off-mesh link.
    Link = 4,
}

/// A line to draw.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtDebugLine {
    /// Where it starts.
    pub from: NtVec3,
    /// Where it ends.
    pub to: NtVec3,
    /// What it shows.
    pub kind: NtLineKind,
}

impl NtDebugLine {
    fn new([from, to]: [DVec3; 2], kind: NtLineKind) -> Self {
        Self { from: NtVec3::new(from), to: NtVec3::new(to), kind }
    }
}

/// Lists the edges of a tile's polygons, bent to follow the floor, and its seams.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_debug_lines(
    mesh: *const NtMesh,
    size: usize,
    tile: NtTileCoord,
    lines: *mut NtDebugLine,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let mesh = shared(mesh, "mesh")?;
        let lines = List::new(lines, capacity, count, "lines")?;
        let mesh = mesh.size(size)?;
        let loaded = mesh.tile(tile.get()).into_iter();
        let edges =
            loaded.flat_map(|tile| tile.polygons().iter().flat_map(|it| debug::edges(tile, it)));
        let edges = edges.map(|(line, exit)| {
            let kind = match exit {
                Exit::Wall => NtLineKind::Wall,
                Exit::Polygon | Exit::Cut => NtLineKind::Inner,
                Exit::Portal(_) => NtLineKind::Portal,
            };
            NtDebugLine::new(line, kind)
        });
        let seams = debug::links(mesh, tile.get())
            .map(|(line, _)| NtDebugLine::new(line, NtLineKind::Seam));
        lines.fill(edges.chain(seams))
    })
}

/// Lists the lines of an off-mesh link: an arch, with an arrowhead at each end that it leads to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_debug_link(
    link: *const NtLink,
    lines: *mut NtDebugLine,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let link = shared(link, "link")?;
        let lines = List::new(lines, capacity, count, "lines")?;
        let arch = debug::off_mesh_link(&link.into());
        lines.fill(arch.into_iter().map(|line| NtDebugLine::new(line, NtLineKind::Link)))
    })
}
