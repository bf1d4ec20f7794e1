//! Computes the search's index from a world's tiles, for writing the world and for checking it.

use navtile_core::codec::{read_record, write_payload, write_record};
use navtile_core::{Settings, Tile, TileCoord};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::format::{EncodedIndex, hash_links};
use crate::graph::OffMeshLink;
use crate::mesh::Mesh;

/// A survey holds the whole mesh in memory, so a world with more polygons is given no stored index.
const MAX_POLYGONS: usize = 500_000;

/// Keeps the tiles until the last has come. It keeps them encoded, which is a tenth of their size,
/// so that a world which turns out to be too large has cost little.
#[derive(Default)]
pub struct Indexer {
    records: Vec<(TileCoord, Box<[u8]>)>,
    polygons: usize,
}

impl Indexer {
    /// Takes the next tile. Tiles come in ascending order.
    pub fn add(&mut self, tile: &Tile) {
        // A forged world may hold empty tiles, and they take memory too.
        self.polygons = self.polygons.saturating_add(tile.polygons().len().max(1));
        if self.polygons > MAX_POLYGONS {
            self.records = Vec::new();
        } else {
            let mut record = Vec::new();
            write_record(&mut record, tile);
            self.records.push((tile.coord(), record.into()));
        }
    }

    /// Surveys the tiles and the links, if the world is neither too small nor too large for that.
    pub fn finish(self, settings: &Settings, links: &[OffMeshLink]) -> Option<EncodedIndex> {
        let (mut tiles, mut content, mut bytes) = (Vec::new(), hash_links(links), Vec::new());
        for (coord, record) in self.records {
            let tile = read_record(&record, settings, coord).ok()?;
            // The record itself is not hashed, because its compression differs between platforms.
            bytes.clear();
            bytes.extend([coord.x, coord.z].map(i32::to_le_bytes).as_flattened());
            write_payload(&mut bytes, &tile);
            content = xxh3_64_with_seed(&bytes, content);
            tiles.push(tile);
        }
        let mesh = Mesh::surveyed(settings, tiles, links);
        let landmarks = mesh.graph.landmarks()?;
        let tiles = mesh.graph.tiles.sorted();
        let rows = tiles.iter().map(|(coord, _)| &*landmarks.surveyed[coord].rows);
        EncodedIndex::new(content, landmarks.unit, rows, mesh.graph.corners.as_deref())
    }
}
