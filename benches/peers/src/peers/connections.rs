//! A level's links as Detour's off-mesh connections.

use std::collections::HashMap;

use recastnavigation_sys::dtNavMeshCreateParams;

use super::areas;
use super::tile_data::Coord;
use crate::level::{AGENT, Link};

/// The connections with an end in each tile, so that building a tile looks at no others.
#[derive(Clone)]
pub struct Connections(HashMap<Coord, Columns>);

/// Each has one entry for a connection.
#[derive(Clone, Default)]
struct Columns {
    ends: Vec<[[f32; 3]; 2]>,
    radii: Vec<f32>,
    flags: Vec<u16>,
    areas: Vec<u8>,
    two_way: Vec<u8>,
}

impl Connections {
    /// Bins the links by tiles that start at `origin`.
    pub fn new(links: &[Link], origin: [f32; 3], tile_size: f32) -> Self {
        let mut tiles: HashMap<Coord, Columns> = HashMap::new();
        for link in links {
            let ends = [link.from, link.to].map(|end| end.map(|value| value as f32));
            let tile_of = |end: [f32; 3]| [0, 2].map(|k| ((end[k] - origin[k]) / tile_size) as i32);
            let mut coords = ends.map(tile_of).to_vec();
            coords.dedup();
            let area = if link.is_cheap { areas::CHEAP_LINK } else { areas::GROUND };
            for coord in coords {
                let tile = tiles.entry(coord).or_default();
                tile.ends.push(ends);
                tile.radii.push(AGENT.radius as f32);
                tile.flags.push(areas::flag(area));
                tile.areas.push(area);
                tile.two_way.push(link.two_way.into());
            }
        }
        Self(tiles)
    }

    /// Points a tile's parameters at its connections. They hold for as long as `self` lives.
    pub fn add_to(&self, parameters: &mut dtNavMeshCreateParams) {
        let Some(tile) = self.0.get(&[parameters.tileX, parameters.tileY]) else { return };
        parameters.offMeshConVerts = tile.ends.as_ptr().cast();
        parameters.offMeshConRad = tile.radii.as_ptr();
        parameters.offMeshConFlags = tile.flags.as_ptr();
        parameters.offMeshConAreas = tile.areas.as_ptr();
        parameters.offMeshConDir = tile.two_way.as_ptr();
        parameters.offMeshConCount = tile.ends.len() as i32;
    }
}
