//! The islands that exist, and the size of each.

use navtile_core::TileCoord;

use crate::graph::tile_map::TileMap;

/// Names a connected part of the loaded mesh, until the next edit.
///
/// Compare two for equality. Their values depend on the mesh's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IslandId(u32);

impl IslandId {
    /// The id as an integer.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// Lays the ids out in rows, to share the copy-on-write pages of a [`TileMap`].
    #[inline]
    fn cell(self) -> TileCoord {
        TileCoord::new((self.0 & 0x7f) as i32, (self.0 >> 7) as i32)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IslandSize {
    pub components: u32,
    /// How many of the components face a tile that is not loaded.
    pub open: u32,
}

impl IslandSize {
    pub fn add(&mut self, other: Self) {
        self.components += other.components;
        self.open += other.open;
    }

    pub fn subtract(&mut self, other: Self) {
        self.components -= other.components;
        self.open -= other.open;
    }
}

#[derive(Clone, Default)]
pub struct IslandTable {
    /// Each unused id names the next.
    table: TileMap<(IslandSize, Option<IslandId>)>,
    unused: Option<IslandId>,
    count: usize,
}

impl IslandTable {
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn get(&self, id: IslandId) -> IslandSize {
        self.table.get(id.cell()).expect("ids come from `create`").0
    }

    pub fn get_mut(&mut self, id: IslandId) -> &mut IslandSize {
        &mut self.row(id).0
    }

    fn row(&mut self, id: IslandId) -> &mut (IslandSize, Option<IslandId>) {
        self.table.get_mut(id.cell()).expect("ids come from `create`")
    }

    /// Starts an island of one component.
    pub fn create(&mut self) -> IslandId {
        let id = self.unused.unwrap_or(IslandId(self.table.len() as u32));
        let old = self.table.insert(id.cell(), (IslandSize { components: 1, open: 0 }, None));
        self.unused = old.and_then(|(_, next)| next);
        self.count += 1;
        id
    }

    pub fn remove(&mut self, id: IslandId) -> IslandSize {
        let row = (IslandSize::default(), self.unused.replace(id));
        self.count -= 1;
        std::mem::replace(self.row(id), row).0
    }
}
