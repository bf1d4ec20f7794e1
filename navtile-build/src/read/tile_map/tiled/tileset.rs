//! Tile sets: which of their tiles block, and where Tiled draws a tile.

use std::collections::BTreeMap;

use navtile_core::DVec2;

use super::schema::{self, Object, Properties, Tile};
use crate::read::tile_map::canvas::Figure;
use crate::read::tile_map::json::{Whole, convert};
use crate::read::{ReadError, malformed};

/// A global tile id, with the flags in its highest bits.
#[derive(Clone, Copy)]
pub(super) struct Gid(pub u32);

impl Gid {
    const MIRROR_X: u32 = 1 << 31;
    const MIRROR_Y: u32 = 1 << 30;
    const SWAP_AXES: u32 = 1 << 29;
    /// The fourth flag is for hexagons, but can remain in a map that was changed from them.
    const ID: u32 = (1 << 28) - 1;

    /// An empty cell has the id 0.
    pub fn id(self) -> i64 {
        (self.0 & Self::ID).into()
    }

    fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }
}

/// What a tile set says of one tile.
#[derive(Default)]
pub(super) struct TileInfo {
    /// Whether a property says that it blocks.
    pub is_solid: bool,
    /// Its collision shapes, in the pixels of its picture.
    pub shapes: Vec<Figure>,
    /// Only a tile with a picture of its own has one.
    size: Option<DVec2>,
}

static PLAIN_TILE: TileInfo = TileInfo { is_solid: false, shapes: Vec::new(), size: None };

pub(super) struct Tileset {
    tiles: BTreeMap<i64, TileInfo>,
    tile_size: DVec2,
    offset: DVec2,
    /// Where a tile object's position lies in its rectangle, from 0 to 1 on each axis.
    anchor: DVec2,
    /// Whether tiles are drawn at the size of the map's cells.
    fits_cells: bool,
    keeps_aspect: bool,
    /// The paths of its pictures, which are never read.
    pub images: Vec<String>,
}

impl Tileset {
    /// `figure_of` gives the figure of a collision shape, which may need its template.
    pub fn new(
        set: schema::Tileset,
        mut figure_of: impl FnMut(&Object) -> Result<Figure, ReadError>,
    ) -> Result<Self, ReadError> {
        let size = |width: Option<f64>, height| {
            width.zip(height).map(DVec2::from).filter(|it| it.min_element() > 0.0)
        };
        let mut images = Vec::from_iter(set.image.clone());
        let mut tiles = BTreeMap::<_, TileInfo>::new();
        for tile in listed_tiles(&set)? {
            let info = tiles.entry(tile.id.0).or_default();
            info.is_solid |= tile.properties.blocks() == Some(true);
            info.size = info
                .size
                .or(size(tile.width.or(tile.imagewidth), tile.height.or(tile.imageheight)));
            for object in tile.objectgroup.iter().flat_map(|group| &group.objects) {
                info.shapes.push(figure_of(object)?);
            }
            images.extend(tile.image);
        }
        let tile_size = set.tilewidth.zip(set.tileheight).map(DVec2::from);
        Ok(Self {
            tiles,
            tile_size: tile_size
                .ok_or_else(|| malformed("a tile set", "it has no `tilewidth` and `tileheight`"))?
                .max(DVec2::ONE),
            offset: set.tileoffset.into(),
            anchor: anchor(&set.objectalignment)?,
            fits_cells: set.tilerendersize == "grid",
            keeps_aspect: set.fillmode == "preserve-aspect-fit",
            images,
        })
    }

    /// The tile of an id within this set.
    pub fn tile(&self, id: i64) -> &TileInfo {
        self.tiles.get(&id).unwrap_or(&PLAIN_TILE)
    }

    /// The size of a tile's picture.
    pub fn size_of(&self, tile: &TileInfo) -> DVec2 {
        tile.size.unwrap_or(self.tile_size)
    }

    /// Takes a pixel of a tile to its place relative to the top left corner of a cell. A tile stands
    /// on the cell's bottom left corner.
    pub fn in_cell(&self, tile: &TileInfo, gid: Gid, cell: DVec2) -> impl Fn(DVec2) -> DVec2 {
        let size = if self.fits_cells { cell } else { self.size_of(tile) };
        self.in_box(tile, gid, DVec2::new(0.0, cell.y - size.y), size)
    }

    /// Takes a pixel of a tile to its place relative to an object, before that is rotated.
    pub fn in_object(&self, tile: &TileInfo, gid: Gid, object: &Object) -> impl Fn(DVec2) -> DVec2 {
        let size =
            DVec2::select(object.size().cmpeq(DVec2::ZERO), self.size_of(tile), object.size());
        self.in_box(tile, gid, -self.anchor * size, size)
    }

    fn in_box(
        &self,
        tile: &TileInfo,
        gid: Gid,
        low: DVec2,
        size: DVec2,
    ) -> impl Fn(DVec2) -> DVec2 {
        let picture = self.size_of(tile);
        let stretch = size / picture;
        let scale = if self.keeps_aspect { DVec2::splat(stretch.min_element()) } else { stretch };
        let is_swapped = gid.has(Gid::SWAP_AXES);
        // A tile on its side still stands on the box's bottom left corner.
        let shift = if is_swapped { (size.y - size.x) / 2.0 } else { 0.0 };
        let centre = low + size / 2.0 + self.offset * scale + shift;
        let mirror = DVec2::from(
            [Gid::MIRROR_X, Gid::MIRROR_Y].map(|it| if gid.has(it) { -1.0 } else { 1.0 }),
        );
        move |pixel| {
            let at = (pixel - picture / 2.0) * scale;
            centre + mirror * if is_swapped { DVec2::new(at.y, at.x) } else { at }
        }
    }
}

/// The tiles in the form of any version of Tiled. An old file may give one twice.
fn listed_tiles(set: &schema::Tileset) -> Result<Vec<Tile>, ReadError> {
    let in_tiles = |error| malformed("a tile set's tiles", error);
    let id = |key: &str| {
        key.parse()
            .map(Whole)
            .map_err(|_| malformed("a tile set", format!("{key:?} is not a tile id")))
    };
    let mut tiles = Vec::new();
    if let Some(by_id) = set.tiles.as_object() {
        for (key, tile) in by_id {
            tiles.push(Tile { id: id(key)?, ..convert(tile).map_err(in_tiles)? });
        }
    } else if !set.tiles.is_null() {
        tiles = convert(&set.tiles).map_err(in_tiles)?;
    }
    for (key, properties) in &set.tileproperties {
        tiles.push(Tile {
            id: id(key)?,
            properties: Properties(properties.clone()),
            ..Tile::default()
        });
    }
    Ok(tiles)
}

fn anchor(alignment: &str) -> Result<DVec2, ReadError> {
    const NAMES: [&str; 9] = [
        "topleft",
        "top",
        "topright",
        "left",
        "center",
        "right",
        "bottomleft",
        "bottom",
        "bottomright",
    ];
    let name = if matches!(alignment, "" | "unspecified") { "bottomleft" } else { alignment };
    let index = NAMES.iter().position(|&known| known == name);
    let index =
        index.ok_or_else(|| ReadError::Unsupported(format!("the object alignment {name:?}")))?;
    Ok(DVec2::new((index % 3) as f64, (index / 3) as f64) / 2.0)
}
