//! The layers and polygons of a tile. Adjacency and portals are derived again on reading.

use std::cell::Cell;
use std::collections::HashMap;

use super::heights::{read_heights, write_heights};
use super::{DecodeError, Reader, VERSION_2, write_varint};
use crate::{Area, AreaSet, Polygon, Settings, Tile, TileBuilder, TileCoord, Vertex};

/// The corners in a layer with two triangles in each square of the largest lattice.
const MAX_CORNERS: usize = 6 * 255 * 255;

/// After a longer payload the scratch buffers are freed, so that no thread holds on to much memory.
const MAX_PAYLOAD_TO_KEEP_SCRATCH: usize = 1 << 14;

#[derive(Default)]
struct DecodeScratch {
    builder: TileBuilder,
    ring: Vec<Vertex>,
}

thread_local! {
    static SCRATCH: Cell<Option<Box<DecodeScratch>>> = const { Cell::new(None) };
}

/// Appends the layers and polygons of a tile, uncompressed. Equal tiles give equal bytes.
pub fn write_payload(out: &mut Vec<u8>, tile: &Tile) {
    write_varint(out, tile.layers().len() as u64);
    for (index, layer) in tile.layers().iter().enumerate() {
        write_heights(out, layer.heights());
        write_polygons(out, tile, tile.layer_polygons(index));
    }
    if tile.has_overlapping_paints() {
        write_hidden_areas(out, tile);
    }
}

/// Lists the polygons that have several areas, each with those under its highest.
fn write_hidden_areas(out: &mut Vec<u8>, tile: &Tile) {
    let mut next = 0;
    for (polygon, index) in tile.polygons().iter().zip(0..) {
        let hidden = tile.hidden_areas(polygon);
        if !hidden.is_empty() {
            write_varint(out, index - next);
            out.push(hidden.iter().count() as u8);
            out.extend(hidden.iter().map(|area| area.0));
            next = index + 1;
        }
    }
}

fn read_hidden_areas(reader: &mut Reader, builder: &mut TileBuilder) -> Result<(), DecodeError> {
    let mut next = 0_usize;
    while !reader.rest().is_empty() {
        let index = next.saturating_add(reader.at_most(usize::MAX, "index of a polygon")?);
        let [count] = reader.array()?;
        let areas: AreaSet = reader.bytes(count.into())?.iter().copied().map(Area).collect();
        if !builder.hide_areas(index, areas) {
            return Err(DecodeError::Invalid("set of areas"));
        }
        next = index + 1;
    }
    Ok(())
}

pub(super) fn read_payload(
    payload: &[u8],
    settings: &Settings,
    coord: TileCoord,
    version: u16,
) -> Result<Tile, DecodeError> {
    let mut reader = Reader::new(payload);
    let mut scratch = SCRATCH.take().unwrap_or_default();
    scratch.builder.begin(settings, coord);
    for _ in 0..reader.at_most(Tile::MAX_LAYERS, "count of layers")? {
        scratch.builder.add_layer(read_heights(&mut reader, settings.span())?);
        read_polygons(&mut reader, &mut scratch)?;
    }
    if version >= VERSION_2 {
        read_hidden_areas(&mut reader, &mut scratch.builder)?;
    }
    if !reader.rest().is_empty() {
        return Err(DecodeError::Invalid("length of the payload"));
    }
    let tile = scratch.builder.finish()?;
    if payload.len() <= MAX_PAYLOAD_TO_KEEP_SCRATCH {
        SCRATCH.set(Some(scratch));
    }
    Ok(tile)
}

/// Vertices are listed in order of first use, so a corner at a new one costs a single bit.
fn write_polygons(out: &mut Vec<u8>, tile: &Tile, polygons: &[Polygon]) {
    let corners: usize = polygons.iter().map(|polygon| tile.vertices(polygon).len()).sum();
    let mut first_uses = vec![0_u8; corners.div_ceil(8)];
    let mut indices = HashMap::with_capacity(corners);
    let (mut vertices, mut rings) = (Vec::<Vertex>::new(), Vec::new());
    let (mut corner, mut area) = (0, Area::GROUND);
    for polygon in polygons {
        let changes_area = polygon.area != area;
        write_varint(&mut rings, 2 * tile.vertices(polygon).len() as u64 + u64::from(changes_area));
        rings.extend(changes_area.then_some(polygon.area.0));
        area = polygon.area;
        for vertex in tile.vertices(polygon) {
            let index = *indices.entry(vertex).or_insert(vertices.len());
            if index == vertices.len() {
                first_uses[corner / 8] |= 1 << (corner % 8);
                vertices.push(vertex);
            } else {
                write_varint(&mut rings, (vertices.len() - 1 - index) as u64);
            }
            corner += 1;
        }
    }
    write_varint(out, corners as u64);
    out.extend(first_uses);
    out.extend_from_slice(bytemuck::cast_slice(&vertices));
    out.extend(rings);
}

fn read_polygons(reader: &mut Reader, scratch: &mut DecodeScratch) -> Result<(), DecodeError> {
    let DecodeScratch { builder, ring } = scratch;
    let corners = reader.at_most(MAX_CORNERS, "count of corners")?;
    let first_uses = reader.bytes(corners.div_ceil(8))?;
    let vertices =
        reader.vertices(first_uses.iter().map(|byte| byte.count_ones() as usize).sum())?;
    let (mut start, mut used, mut area) = (0, 0_usize, Area::GROUND);
    while start < corners {
        let head = reader.at_most(2 * (corners - start) + 1, "size of a polygon")?;
        let size = head / 2;
        if size < 3 {
            return Err(DecodeError::Invalid("size of a polygon"));
        }
        if head % 2 == 1 {
            [area.0] = reader.array()?;
        }
        ring.clear();
        for corner in start..start + size {
            let is_first_use = first_uses[corner / 8] >> (corner % 8) & 1 == 1;
            used += usize::from(is_first_use);
            let back = if is_first_use { 0 } else { reader.varint()? };
            if back >= used as u64 {
                return Err(DecodeError::Invalid("index of a vertex"));
            }
            ring.push(vertices[used - 1 - back as usize]);
        }
        builder.add_polygon(area, ring);
        start += size;
    }
    if used == vertices.len() { Ok(()) } else { Err(DecodeError::Invalid("count of vertices")) }
}
