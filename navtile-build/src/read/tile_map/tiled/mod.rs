//! Maps of the Tiled editor, as XML or JSON.

mod data;
mod files;
mod object;
mod schema;
mod tileset;
mod xml;

use std::path::Path;
use std::rc::Rc;

use navtile_core::DVec2;

use self::files::{Files, TilesetLink};
use self::schema::{Data, Layer, Map, Object};
use self::tileset::{Gid, Tileset};
use super::canvas::{Canvas, Figure, Purpose};
use super::cells::Cells;
use super::json::{Whole, has_key};
use crate::Level;
use crate::read::flag::truth;
use crate::read::level_file::read_self_contained;
use crate::read::{Input, ReadError, ReadOptions, malformed};

/// The most cells in all layers of a map.
const MAX_CELLS: i64 = 1 << 28;

/// Reads a Tiled map, as TMX or JSON, that needs no other file. It gives [`Level::Outlines`].
///
/// [`LevelFile::from_bytes`](crate::LevelFile::from_bytes) also fetches tile sets and templates.
pub fn read_tiled(bytes: &[u8], options: &ReadOptions) -> Result<Level, ReadError> {
    read_self_contained("level.tmx", bytes, options)
}

/// Tells a `.json` file of Tiled from GeoJSON.
pub(in crate::read) fn recognises(bytes: &[u8]) -> bool {
    has_key(bytes, "tileheight") || has_key(bytes, "tilesets")
}

pub(in crate::read) fn read(input: &Input) -> Result<Level, ReadError> {
    let map: Map = files::parse(input.bytes, "map")?;
    if let Some(other) = map.orientation.filter(|it| it != "orthogonal") {
        return Err(ReadError::Unsupported(format!("{other} maps, only orthogonal ones")));
    }
    let (mut canvas, mut files, path) =
        (Canvas::new(input)?, Files::new(input), input.files.origin);
    for Whole(side) in [map.tilewidth, map.tileheight] {
        if side < 1 {
            return Err(malformed("the map", "`tilewidth` and `tileheight` must be at least 1"));
        }
        canvas.add_cell_side(side);
    }
    let links = map.tilesets.into_iter().map(|set| files.link(path, set));
    let mut tilesets = links.collect::<Result<Vec<_>, _>>()?;
    tilesets.sort_by_key(|link| link.first_id);
    let mut reader = MapReader {
        canvas,
        files,
        path,
        tilesets,
        size: [map.width, map.height],
        cell: vector([map.tilewidth.0, map.tileheight.0]),
        painted: None,
        cell_count: 0,
    };
    reader.layers(&map.layers, Purpose::default(), DVec2::ZERO)?;

    // The size of an infinite map means nothing.
    let painted = reader.painted.filter(|_| truth(&map.infinite) == Some(true));
    let [low, high] = painted.unwrap_or([DVec2::ZERO, vector([map.width.0, map.height.0])]);
    if !low.cmplt(high).all() {
        return Err(malformed("the map", "its `width` and `height` must be at least 1"));
    }
    reader.canvas.add_floor(low * reader.cell, high * reader.cell, "the map")?;
    reader.canvas.finish().map(Level::from)
}

struct MapReader<'a> {
    canvas: Canvas<'a>,
    files: Files<'a>,
    path: &'a Path,
    /// Sorted by their first ids.
    tilesets: Vec<TilesetLink>,
    /// The map's width and height, in cells.
    size: [Whole; 2],
    /// The size of a cell, in pixels.
    cell: DVec2,
    /// The corners of the box round all tiles so far, in cells.
    painted: Option<[DVec2; 2]>,
    cell_count: i64,
}

/// A rectangle of a layer's tiles. Its corner and its size are in cells.
struct Block<'a> {
    low: [Whole; 2],
    size: [Whole; 2],
    data: &'a Data,
}

impl MapReader<'_> {
    /// Reads the layers of the map or of a group, which has this purpose and offset in pixels.
    fn layers(&mut self, layers: &[Layer], outer: Purpose, offset: DVec2) -> Result<(), ReadError> {
        for layer in layers {
            let purpose = self.canvas.layer(&layer.name, outer);
            let offset = offset + DVec2::new(layer.offsetx, layer.offsety);
            let place = format!("layer {:?}", layer.name);
            match layer.kind.as_str() {
                "group" => self.layers(&layer.layers, purpose, offset)?,
                "tilelayer" => self.tiles(layer, purpose, offset, &place)?,
                "objectgroup" if purpose.is_none() && !self.canvas.follows_map() => {}
                "objectgroup" => {
                    for object in &layer.objects {
                        self.object(
                            object,
                            purpose,
                            offset,
                            &format!("{place}, object {}", object.id.0),
                        )?;
                    }
                }
                "imagelayer" => {
                    layer.image.iter().for_each(|image| _ = self.files.mention(self.path, image));
                    if !purpose.is_none() {
                        self.canvas
                            .warnings
                            .add("left out a picture, as it has no shape", || place);
                    }
                }
                other => {
                    return Err(ReadError::Unsupported(format!(
                        "layers of type {other:?}, such as {place}"
                    )));
                }
            }
        }
        Ok(())
    }

    fn tiles(
        &mut self,
        layer: &Layer,
        purpose: Purpose,
        offset: DVec2,
        place: &str,
    ) -> Result<(), ReadError> {
        let size = [layer.width.unwrap_or(self.size[0]), layer.height.unwrap_or(self.size[1])];
        let whole = layer.data.as_ref().map(|data| Block { low: [Whole(0); 2], size, data });
        let chunks = layer.chunks.iter().map(|it| Block {
            low: [it.x, it.y],
            size: [it.width, it.height],
            data: &it.data,
        });
        let (mut used, mut solid) = (Cells::default(), Cells::default());
        for Block { low, size: [Whole(width), Whole(height)], data } in
            whole.into_iter().chain(chunks)
        {
            let count = width.max(0).saturating_mul(height.max(0));
            self.cell_count = self.cell_count.saturating_add(count);
            if self.cell_count > MAX_CELLS {
                return Err(ReadError::Unsupported(format!(
                    "maps with over {MAX_CELLS} cells in all layers"
                )));
            }
            let gids = data::decode(layer, data, count as usize, place)?.into_iter().map(Gid);
            for (index, gid) in (0..).zip(gids).filter(|(_, gid)| gid.id() != 0) {
                let cell = [low[0].0 + index % width, low[1].0 + index / width];
                let at = vector(cell);
                let [low, high] = self.painted.unwrap_or([at; 2]);
                self.painted = Some([low.min(at), high.max(at + 1.0)]);
                if !purpose.is_none() {
                    used.add(cell);
                }
                if self.canvas.follows_map() && self.tile(gid, offset + at * self.cell, place)? {
                    solid.add(cell);
                }
            }
        }
        let size = self.cell;
        self.canvas.add_cells(used, |at| offset + at * size, purpose, place)?;
        self.canvas.add_cells(solid, |at| offset + at * size, Purpose::WALL, place)
    }

    /// Adds the collision shapes of a tile in the cell at `corner`, and tells whether the whole cell
    /// blocks. A shape that is the cell is left to the caller, who merges cells.
    fn tile(&mut self, gid: Gid, corner: DVec2, place: &str) -> Result<bool, ReadError> {
        let (set, id) = self.find(gid, None, place)?;
        let tile = set.tile(id);
        let mut is_solid = tile.is_solid;
        for shape in &tile.shapes {
            let shape = shape.map(set.in_cell(tile, gid, self.cell));
            let corners = Figure::rectangle(DVec2::ZERO, self.cell).points;
            if shape.is_closed
                && shape.points.len() == 4
                && corners.iter().all(|it| shape.points.contains(it))
            {
                is_solid = true;
            } else {
                let place = format!("{place}, a collision shape of tile {id}");
                self.canvas.add(&shape.map(|at| at + corner), Purpose::WALL, &place)?;
            }
        }
        Ok(is_solid)
    }

    fn object(
        &mut self,
        object: &Object,
        purpose: Purpose,
        offset: DVec2,
        place: &str,
    ) -> Result<(), ReadError> {
        let (object, link) = self.files.complete(self.path, object)?;
        let mut flag = object.properties.blocks();
        let gid = object.gid.map(|gid| Gid(gid.0 as u32)).filter(|gid| gid.id() != 0);
        let (outline, shapes) = if let Some(gid) = gid {
            let (set, id) = self.find(gid, link, place)?;
            let (tile, placement) = (set.tile(id), object.placement());
            let in_object = set.in_object(tile, gid, &object);
            let placed = |figure: &Figure| figure.map(|at| placement(in_object(at)));
            flag = flag.or(Some(tile.is_solid));
            (
                placed(&Figure::rectangle(DVec2::ZERO, set.size_of(tile))),
                tile.shapes.iter().map(placed).collect(),
            )
        } else {
            (object.figure(), Vec::new())
        };
        if object.text.is_some() {
            if !purpose.is_none() {
                self.canvas.warnings.add("left out a text", || place.to_owned());
            }
            return Ok(());
        }
        let follows_map = self.canvas.follows_map();
        let blocks = purpose.blocks || (follows_map && flag == Some(true));
        self.canvas.add(&outline.map(|at| at + offset), Purpose { blocks, ..purpose }, place)?;
        let mut shapes = shapes.iter().filter(|_| follows_map);
        shapes.try_for_each(|shape| {
            self.canvas.add(&shape.map(|at| at + offset), Purpose::WALL, place)
        })
    }

    /// The set of a tile and its id there. It is in the map's sets unless a template has its `own`.
    fn find(
        &mut self,
        gid: Gid,
        mut own: Option<TilesetLink>,
        place: &str,
    ) -> Result<(Rc<Tileset>, i64), ReadError> {
        let count = self.tilesets.partition_point(|link| link.first_id <= gid.id());
        let link = own.as_mut().or(self.tilesets[..count].last_mut());
        let link =
            link.ok_or_else(|| malformed(place, format!("tile {} is in no tile set", gid.id())))?;
        Ok((self.files.tileset(link)?, gid.id() - link.first_id))
    }
}

fn vector(whole: [i64; 2]) -> DVec2 {
    whole.map(|it| it as f64).into()
}
