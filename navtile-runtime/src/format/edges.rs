//! Packs the edges of the corner graph. The corners of the walls follow from the tiles, so only
//! the ends of links are listed.
//!
//! Corners are numbered tile by tile, so those that one corner sees have numbers close together.
//! Each list holds their distances from its least, in as few bits as the greatest needs.

use navtile_core::DecodeError;
use navtile_core::codec::{Reader, write_signed, write_varint};

use crate::graph::{CornerGraph, Lists, PackedLists};

/// A number this wide lies within four bytes, wherever it starts in the first.
const MAX_WIDTH: u8 = 24;
/// These end the section, so that four bytes can be read at the last number too.
const PADDING: [u8; 3] = [0; 3];

/// The fields of a [`CornerGraph`] that take long to find. Every number in them is in range.
pub struct StoredEdges {
    pub link_ends: Vec<StoredLinkEnd>,
    pub edges: PackedLists,
    pub live_edges: Lists<u32>,
    pub dead_inward: Vec<u32>,
}

/// A corner at the end of a link. Whether it lies on its polygon has yet to be checked.
#[derive(Clone, Copy)]
pub struct StoredLinkEnd {
    /// The polygon's number among those of the whole world.
    pub polygon: u32,
    /// Its point in sub-steps from the origin of that polygon's tile.
    pub point: [u16; 2],
}

pub fn write_edges(graph: &CornerGraph) -> Option<Vec<u8>> {
    let mut out = Vec::new();
    write_varint(&mut out, graph.corners.len() as u64);
    write_varint(&mut out, (graph.corners.len() - graph.wall_corners) as u64);
    for (corner, &index) in graph.corners.iter().zip(&graph.polygons).skip(graph.wall_corners) {
        let point = graph.origin + corner.point.fine() - graph.baked.settings.origin(index.coord);
        write_varint(&mut out, graph.grid.polygon(index) as u64);
        out.extend([point.x, point.z].map(|it| (it as u16).to_le_bytes()).as_flattened());
    }
    write_varint(&mut out, graph.edges.item_count() as u64);
    for side in 0..2 * graph.corners.len() {
        let edges = Vec::from_iter(graph.edges.get(side).map(|(_, to)| to));
        let live = graph.live_edges.get(side);
        write_varint(&mut out, edges.len() as u64);
        let Some((&least, &most)) = edges.iter().min().zip(edges.iter().max()) else { continue };
        let width = (most - least).max(1).ilog2() as usize + 1;
        write_signed(&mut out, i64::from(least) - (side / 2) as i64);
        out.push(width as u8);
        let (mut bits, mut count) = (0_u32, 0);
        for &to in &edges {
            bits |= (to - least) << count;
            count += width;
            while count >= 8 {
                out.push(bits as u8);
                bits >>= 8;
                count -= 8;
            }
        }
        out.extend((count > 0).then_some(bits as u8));
        write_varint(&mut out, graph.dead_inward[side].into());
        write_varint(&mut out, live.len() as u64);
        // Where all are live, as most are among scattered posts, nothing more need be said.
        if live.len() < edges.len() {
            let mut rest = edges.iter();
            for to in live {
                write_varint(&mut out, rest.position(|it| it == to)? as u64);
            }
        }
    }
    out.extend(PADDING);
    Some(out)
}

pub fn read_edges(bytes: &[u8]) -> Result<StoredEdges, DecodeError> {
    let mut reader = Reader::new(bytes);
    // A side takes at least a byte and an edge a bit, so a small file cannot ask for much memory.
    let corners =
        reader.at_most((bytes.len() / 2).min(PackedLists::MAX_CORNERS), "count of corners")?;
    let link_ends = (0..reader.at_most(corners, "count of link ends")?).map(|_| {
        let polygon = reader.at_most(u32::MAX as usize, "polygon of a link end")? as u32;
        Ok(StoredLinkEnd {
            polygon,
            point: [reader.array()?, reader.array()?].map(u16::from_le_bytes),
        })
    });
    let link_ends = link_ends.collect::<Result<_, DecodeError>>()?;
    let most_edges = bytes.len().saturating_mul(8).min(u32::MAX as usize);
    let total = reader.at_most(most_edges, "count of edges")?;
    let mut edges = PackedLists::with_capacity(2 * corners, total);
    let [mut live_starts, mut dead_inward] = [(); 2].map(|()| Vec::with_capacity(2 * corners + 1));
    let (mut own, mut live) = (Vec::new(), Vec::new());
    for side in 0..2 * corners {
        live_starts.push(live.len() as u32);
        own.resize(reader.at_most(total - edges.item_count(), "count of edges")?, 0);
        if own.is_empty() {
            dead_inward.push(0);
        } else {
            read_targets(&mut reader, (side / 2) as u32, corners as u32, &mut own)?;
            dead_inward.push(reader.at_most(own.len(), "count of dead edges")? as u32);
            read_live(&mut reader, &own, &mut live)?;
        }
        edges.push(&own);
    }
    if edges.item_count() != total || reader.rest() != PADDING {
        return Err(DecodeError::Invalid("count of edges"));
    }
    live_starts.push(live.len() as u32);
    live.shrink_to_fit();
    let live_edges = Lists::new(live_starts, live);
    Ok(StoredEdges { link_ends, edges, live_edges, dead_inward })
}

/// Fills `targets` with the corners that the edges of one side of `corner` lead to.
#[inline]
fn read_targets(
    reader: &mut Reader,
    corner: u32,
    corners: u32,
    targets: &mut [u32],
) -> Result<(), DecodeError> {
    const FIELD: &str = "end of an edge";
    let (least, [width]) = (reader.offset(corner, FIELD)?, reader.array()?);
    if least >= corners || !(1..=MAX_WIDTH).contains(&width) {
        return Err(DecodeError::Invalid(FIELD));
    }
    let (packed, width, mask) = (reader.rest(), usize::from(width), (1 << width) - 1);
    reader.bytes(targets.len().saturating_mul(width).div_ceil(8))?;
    let (mut bit, mut most) = (0, 0);
    for target in targets {
        let word = packed.get(bit / 8..bit / 8 + 4).and_then(|it| it.try_into().ok());
        let Some(word) = word else { return Err(DecodeError::Truncated) };
        *target = least + (u32::from_le_bytes(word) >> (bit % 8) & mask);
        most = most.max(*target);
        bit += width;
    }
    if most < corners { Ok(()) } else { Err(DecodeError::Invalid(FIELD)) }
}

/// Adds those of one side's `edges` that are live to `live`.
#[inline]
fn read_live(
    reader: &mut Reader,
    mut edges: &[u32],
    live: &mut Vec<u32>,
) -> Result<(), DecodeError> {
    const FIELD: &str = "live edge";
    let count = reader.at_most(edges.len(), FIELD)?;
    if count == edges.len() {
        live.extend_from_slice(edges);
        return Ok(());
    }
    for _ in 0..count {
        let [next, rest @ ..] = &edges[reader.at_most(edges.len(), FIELD)?..] else {
            return Err(DecodeError::Invalid(FIELD));
        };
        live.push(*next);
        edges = rest;
    }
    Ok(())
}
