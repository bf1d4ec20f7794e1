//! Levels: the geometry to bake, from arrays or from files.

use std::ffi::c_char;
use std::ptr;

use navtile::{
    Area, Grid, Heightmap, Level, LevelFile, Outlines, ReadOptions, Triangles, UpAxis, Volume,
};

use crate::pointers::{
    List, Mirror, array, destroy, new_handle, optional_array, output, shared, string, strings,
};
use crate::status::{Failure, NtStatus, guard};
use crate::values::{NT_AUTO, NtVec2, NtVec3, unless_auto};

/// Geometry to bake.
pub struct NtLevel(pub(crate) Level);

/// An array of numbers in either precision. Set one of the pointers.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtNumbers {
    /// The numbers in single precision, or null.
    pub floats: *const f32,
    /// The numbers in double precision, or null.
    pub doubles: *const f64,
}

impl NtNumbers {
    const NONE: Self = Self { floats: ptr::null(), doubles: ptr::null() };

    unsafe fn read(&self, count: usize, name: &str) -> Result<Vec<f64>, Failure> {
        if !self.floats.is_null() && !self.doubles.is_null() {
            return Err(Failure::invalid(format_args!("`{name}` has both floats and doubles")));
        }
        // SAFETY: The contract covers the pointers in a struct.
        unsafe {
            Ok(match optional_array(self.floats, count, name)? {
                Some(floats) => floats.iter().copied().map(f64::from).collect(),
                None => array(self.doubles, count, name)?.to_vec(),
            })
        }
    }
}

/// A prism that gives an area to the floor inside it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtVolume {
    /// Its outline.
    pub points: *const NtVec2,
    /// How many points that has.
    pub point_count: usize,
    /// The height of its bottom, which may be infinite.
    pub low: f64,
    /// The height of its top, which may be infinite.
    pub high: f64,
    /// The area.
    pub area: u8,
}

/// A 3D level. Start from `nt_default_triangles`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtTriangles {
    /// The x, y and z of each vertex.
    pub vertices: NtNumbers,
    /// How many vertices there are.
    pub vertex_count: usize,
    /// Three vertices for each triangle, counter-clockwise seen from its front.
    pub indices: *const u32,
    /// How many triangles there are.
    pub triangle_count: usize,
    /// The area of each triangle, or null for plain ground.
    pub areas: *const u8,
    /// Volumes that give areas.
    pub volumes: *const NtVolume,
    /// How many volumes there are.
    pub volume_count: usize,
    /// Whether the triangles already are a navmesh, so that nothing is eroded.
    pub is_walkable: bool,
}

/// No triangles.
#[unsafe(no_mangle)]
pub extern "C" fn nt_default_triangles() -> NtTriangles {
    NtTriangles {
        vertices: NtNumbers::NONE,
        vertex_count: 0,
        indices: ptr::null(),
        triangle_count: 0,
        areas: ptr::null(),
        volumes: ptr::null(),
        volume_count: 0,
        is_walkable: false,
    }
}

/// Makes a level of triangles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_level_from_triangles(
    triangles: *const NtTriangles,
    level: *mut *mut NtLevel,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let triangles = shared(triangles, "triangles")?;
        let level = output(level, "level")?;
        let numbers =
            triangles.vertices.read(triangles.vertex_count.saturating_mul(3), "vertices")?;
        let indices =
            array(triangles.indices.cast::<[u32; 3]>(), triangles.triangle_count, "indices")?;
        let mut made =
            Triangles::new(numbers.as_chunks::<3>().0.iter().copied(), indices.iter().copied())?;
        if let Some(areas) = optional_array(triangles.areas, indices.len(), "areas")? {
            made = made.with_areas(areas.iter().copied().map(Area))?;
        }
        for volume in array(triangles.volumes, triangles.volume_count, "volumes")? {
            let outline = read_outline(volume.points, volume.point_count)?;
            made = made.with_volumes([Volume::new(
                outline,
                [volume.low, volume.high],
                Area(volume.area),
            )?]);
        }
        let made = if triangles.is_walkable { Level::Walkable(made) } else { made.into() };
        level.write(new_handle(NtLevel(made)));
        Ok(())
    })
}

pub(crate) unsafe fn read_outline(
    points: *const NtVec2,
    count: usize,
) -> Result<Vec<[f64; 2]>, Failure> {
    // SAFETY: The contract is that of `array`.
    Ok(unsafe { array(points, count, "points") }?.iter().map(|point| point.to_array()).collect())
}

/// A flat level of square cells. Start from `nt_default_grid`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtGrid {
    /// The number of cells along x.
    pub width: usize,
    /// The number of cells along z.
    pub depth: usize,
    /// Cell (x, z) is at `z * width + x`. It is blocked if 0, and otherwise floor.
    pub cells: *const u8,
    /// The area of each cell, or null for plain ground.
    pub areas: *const u8,
    /// The width of a cell. The default is 1.
    pub cell_size: f64,
    /// The low corner of the first cell.
    pub origin: NtVec2,
}

/// No cells.
#[unsafe(no_mangle)]
pub extern "C" fn nt_default_grid() -> NtGrid {
    NtGrid {
        width: 0,
        depth: 0,
        cells: ptr::null(),
        areas: ptr::null(),
        cell_size: 1.0,
        origin: NtVec2 { x: 0.0, z: 0.0 },
    }
}

/// Makes a level of a grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_level_from_grid(
    grid: *const NtGrid,
    level: *mut *mut NtLevel,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let grid = shared(grid, "grid")?;
        let level = output(level, "level")?;
        let cells = array(grid.cells, grid.width.saturating_mul(grid.depth), "cells")?;
        let mut made = Grid::new(grid.width, grid.depth, |x, z| cells[z * grid.width + x] != 0)?;
        if let Some(areas) = optional_array(grid.areas, cells.len(), "areas")? {
            made = made.with_areas(|x, z| Area(areas[z * grid.width + x]));
        }
        let made = made.with_cell_size(grid.cell_size)?.with_origin(grid.origin.to_array())?;
        level.write(new_handle(NtLevel(made.into())));
        Ok(())
    })
}

/// Terrain. Start from `nt_default_heightmap`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtHeightmap {
    /// The number of samples along x.
    pub columns: usize,
    /// The number of samples along z.
    pub rows: usize,
    /// The height of each sample, row by row.
    pub heights: NtNumbers,
    /// For each sample, anything but 0 leaves it out. It may be null.
    pub holes: *const u8,
    /// The distance between samples. The default is 1.
    pub spacing: f64,
    /// Where the first sample would stand if its height were 0.
    pub origin: NtVec3,
}

/// No samples.
#[unsafe(no_mangle)]
pub extern "C" fn nt_default_heightmap() -> NtHeightmap {
    NtHeightmap {
        columns: 0,
        rows: 0,
        heights: NtNumbers::NONE,
        holes: ptr::null(),
        spacing: 1.0,
        origin: NtVec3::default(),
    }
}

/// Makes a 3D level of a heightmap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_level_from_heightmap(
    heightmap: *const NtHeightmap,
    level: *mut *mut NtLevel,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let heightmap = shared(heightmap, "heightmap")?;
        let level = output(level, "level")?;
        let NtHeightmap { columns, rows, spacing, .. } = *heightmap;
        let count = columns.saturating_mul(rows);
        let mut made =
            Heightmap::new(columns, rows, spacing, heightmap.heights.read(count, "heights")?)?;
        if let Some(holes) = optional_array(heightmap.holes, count, "holes")? {
            made = made.with_holes(|column, row| holes[row * columns + column] != 0);
        }
        level.write(new_handle(NtLevel(made.with_origin(heightmap.origin.get())?.into())));
        Ok(())
    })
}

/// An outline of floor.
pub const NT_OUTLINE_FLOOR: u32 = 0;
/// An outline that blocks the floor inside it.
pub const NT_OUTLINE_OBSTACLE: u32 = 1;
/// An outline that gives its area to the floor inside it.
pub const NT_OUTLINE_AREA: u32 = 2;
/// A hole in the floor, obstacle or area that comes before it.
pub const NT_OUTLINE_HOLE: u32 = 3;
/// An open line of no thickness that blocks.
pub const NT_OUTLINE_FENCE: u32 = 4;

/// One ring or line of a flat level.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtOutline {
    /// One of `NT_OUTLINE_*`.
    pub kind: u32,
    /// Its points, in either winding.
    pub points: *const NtVec2,
    /// How many there are.
    pub point_count: usize,
    /// The area of a floor, or the one that an area gives.
    pub area: u8,
}

/// Makes a flat level of outlines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_level_from_outlines(
    outlines: *const NtOutline,
    count: usize,
    level: *mut *mut NtLevel,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let outlines = array(outlines, count, "outlines")?;
        let level = output(level, "level")?;
        let mut made = Outlines::default();
        for rings in outlines.chunk_by(|_, next| next.kind == NT_OUTLINE_HOLE) {
            let points = rings.iter().map(|ring| read_outline(ring.points, ring.point_count));
            let points = points.collect::<Result<Vec<_>, _>>()?;
            let (outer, holes) = (&points[0], &points[1..]);
            match rings[0].kind {
                NT_OUTLINE_FLOOR => made.add_floor_with_area(outer, holes, Area(rings[0].area))?,
                NT_OUTLINE_OBSTACLE => made.add_obstacle(outer, holes)?,
                NT_OUTLINE_AREA => made.add_area(outer, holes, Area(rings[0].area))?,
                NT_OUTLINE_FENCE if holes.is_empty() => made.add_fence(outer)?,
                NT_OUTLINE_FENCE | NT_OUTLINE_HOLE => {
                    return Err(Failure::invalid(
                        "a hole must follow a floor, an obstacle or an area",
                    ));
                }
                kind => return Err(Failure::invalid(format_args!("{kind} is no kind of outline"))),
            }
        }
        level.write(new_handle(NtLevel(made.into())));
        Ok(())
    })
}

/// The area of a named part, material or layer of a file.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtNamedArea {
    /// The name.
    pub name: *const c_char,
    /// The area.
    pub area: u8,
}

/// How to read level files. Start from `nt_default_read_options`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NtReadOptions {
    /// World units in one unit of the file. The default is 1.
    pub scale: f64,
    /// Whether z points up in the file.
    pub is_z_up: bool,
    /// Whether the file already is a navmesh.
    pub is_walkable: bool,
    /// The names of the parts to leave out.
    pub exclude: *const *const c_char,
    /// How many of those there are.
    pub exclude_count: usize,
    /// If there are any, the names of the only parts to take.
    pub only: *const *const c_char,
    /// How many of those there are.
    pub only_count: usize,
    /// The areas of parts.
    pub areas: *const NtNamedArea,
    /// How many of those there are.
    pub area_count: usize,
    /// The distance between the pixels of a heightmap, or `NT_AUTO` for any other file.
    pub spacing: f64,
    /// The height of a heightmap's black.
    pub black: f64,
    /// The height of a heightmap's white.
    pub white: f64,
}

/// The options that read a file as it is.
#[unsafe(no_mangle)]
pub extern "C" fn nt_default_read_options() -> NtReadOptions {
    NtReadOptions {
        scale: ReadOptions::default().scale,
        is_z_up: false,
        is_walkable: false,
        exclude: ptr::null(),
        exclude_count: 0,
        only: ptr::null(),
        only_count: 0,
        areas: ptr::null(),
        area_count: 0,
        spacing: NT_AUTO,
        black: 0.0,
        white: 0.0,
    }
}

/// Reads a level in the format that its extension names: OBJ, glTF, PNG, GeoJSON or Moving AI.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_level_read(
    path: *const c_char,
    options: *const NtReadOptions,
    level: *mut *mut NtLevel,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let path = string(path, "path")?;
        let options = shared(options, "options")?;
        let level = output(level, "level")?;
        let spacing = unless_auto(options.spacing);
        let mut read = ReadOptions {
            scale: options.scale,
            up: if options.is_z_up { UpAxis::Z } else { UpAxis::Y },
            exclude: strings(options.exclude, options.exclude_count, "exclude")?,
            only: strings(options.only, options.only_count, "only")?,
            walkable: options.is_walkable,
            spacing,
            heights: spacing.map(|_| [options.black, options.white]),
            ..ReadOptions::default()
        };
        for named in array(options.areas, options.area_count, "areas")? {
            read.areas.insert(string(named.name, "name")?.to_owned(), Area(named.area));
        }
        let file = LevelFile::read(path, &read).map_err(Failure::in_file(path))?;
        level.write(new_handle(NtLevel(file.level)));
        Ok(())
    })
}

/// Makes one level of several 3D ones, such as a terrain and its props.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_level_join(
    parts: *const *const NtLevel,
    count: usize,
    level: *mut *mut NtLevel,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let parts = array(parts, count, "parts")?;
        let level = output(level, "level")?;
        let parts = parts.iter().map(|&part| Ok(shared(part, "parts")?.0.clone()));
        let parts = parts.collect::<Result<Vec<_>, Failure>>()?;
        level.write(new_handle(NtLevel(Level::join(parts)?)));
        Ok(())
    })
}

/// Lists what the reader left out or doubts, as one string with a sentence on each line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_level_warnings(
    level: *const NtLevel,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> NtStatus {
    // SAFETY: The caller keeps the header's rules for pointers.
    guard(|| unsafe {
        let level = shared(level, "level")?;
        let text = List::new(text, capacity, count, "text")?;
        text.fill_lines(level.0.warnings())
    })
}

/// Frees a level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nt_level_destroy(level: *mut NtLevel) {
    // SAFETY: The handle is null or live, and the caller gives it up.
    unsafe { destroy(level) }
}
