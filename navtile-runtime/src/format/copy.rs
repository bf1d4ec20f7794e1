//! New world files from old ones: for replacing tiles, and for merging parts.

use std::collections::BTreeMap;
use std::io::Write;

use navtile_core::Tile;

use super::{World, WorldError, WorldWriter};

impl<W: Write> WorldWriter<W> {
    /// Adds the tiles and the off-mesh links of `world`, with `replacements` in place of the tiles
    /// at their coordinates, which are not read.
    ///
    /// A replacement may be at a new coordinate, and an empty one removes a tile. They come in any
    /// order, and of two at one coordinate the later counts. After an error, drop the writer.
    pub fn add_world(&mut self, world: &World, replacements: &[Tile]) -> Result<(), WorldError> {
        let mut new = BTreeMap::new();
        new.extend(replacements.iter().map(|tile| (tile.coord(), tile)));
        let mut new = new.into_values().peekable();
        for entry in world.directory.entries() {
            while let Some(tile) = new.next_if(|tile| tile.coord() < entry.0) {
                self.add(tile)?;
            }
            if new.peek().is_none_or(|tile| tile.coord() != entry.0) {
                self.add(&world.read_entry(entry)?)?;
            }
        }
        new.try_for_each(|tile| self.add(tile))?;
        world.off_mesh_links().iter().try_for_each(|link| self.add_off_mesh_link(link))
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl World {
    /// Replaces, adds and removes tiles in the file at `path`, as [`WorldWriter::add_world`] does,
    /// in one atomic step. The file is then as if it had been written afresh.
    ///
    /// A `World` that is already open goes on reading the old tiles.
    pub fn replace_tiles(
        path: impl AsRef<std::path::Path>,
        tiles: &[Tile],
    ) -> Result<(), WorldError> {
        let old = Self::open(&path)?;
        let mut writer = WorldWriter::create(path, old.settings())?;
        writer.add_world(&old, tiles)?;
        drop(old);
        writer.finish().map(drop)
    }
}
