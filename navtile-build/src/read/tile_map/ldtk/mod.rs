//! Projects of the LDtk editor.

mod layout;
mod schema;

use std::collections::{BTreeMap, BTreeSet};

use navtile_core::DVec2;
use serde_json::Value;

use self::layout::{Placed, chosen_levels};
use self::schema::{Definitions, Entity, Layer, Project, Tileset, World};
use super::canvas::{Canvas, Figure, Purpose};
use super::cells::Cells;
use super::json::{self, Whole};
use super::{blocks, is_wall_flag, path_from, read_other};
use crate::Level;
use crate::read::level_file::read_self_contained;
use crate::read::{Input, ReadError, ReadOptions, malformed};

/// Reads an LDtk project that holds its own levels. It gives [`Level::Outlines`].
///
/// [`LevelFile::from_bytes`](crate::LevelFile::from_bytes) also fetches levels that are saved apart.
pub fn read_ldtk(bytes: &[u8], options: &ReadOptions) -> Result<Level, ReadError> {
    read_self_contained("level.ldtk", bytes, options)
}

/// Tells a `.json` file of LDtk from GeoJSON.
pub(in crate::read) fn recognises(bytes: &[u8]) -> bool {
    json::has_key(bytes, "jsonVersion")
}

pub(in crate::read) fn read(input: &Input) -> Result<Level, ReadError> {
    let Project { defs, world_layout, levels, mut worlds } = json::parse(input.bytes)?;
    worlds.push(World { identifier: String::new(), world_layout, levels });
    let path_of = |relative: &str| path_from(input.files.origin, relative);
    let pictures = defs.tilesets.iter().map(|set| &set.rel_path);
    let level_files = worlds.iter().flat_map(|world| &world.levels).map(|it| &it.external_rel_path);
    pictures.chain(level_files).flatten().for_each(|it| input.files.mention(&path_of(it)));

    let mut reader = ProjectReader::new(Canvas::new(input)?, &defs);
    let levels = chosen_levels(&worlds, input)?;
    if levels.is_empty() {
        input.names.require(input.options)?;
        return Err(malformed("the project", "it has no level, or none was chosen"));
    }
    for placed in &levels {
        let place = format!("level {:?}", placed.level.identifier);
        let external;
        let layers = match (&placed.level.layer_instances, &placed.level.external_rel_path) {
            (None, Some(path)) => {
                external = read_other(input, &path_of(path), json::parse::<schema::Level>)?;
                &external.layer_instances
            }
            (own, _) => own,
        };
        reader.canvas.add_floor(placed.low, placed.high, &place)?;
        for layer in
            layers.as_ref().ok_or_else(|| malformed(&place, "it has no `layerInstances`"))?
        {
            reader.layer(layer, placed, &format!("{place}, layer {:?}", layer.name))?;
        }
    }
    reader.canvas.finish().map(Level::from)
}

struct ProjectReader<'a> {
    canvas: Canvas<'a>,
    /// The purpose of each named value, by its layer's name and its number.
    values: BTreeMap<(&'a str, Whole), Purpose>,
    /// The tiles that block by themselves, as their set's id and their own.
    solid_tiles: BTreeSet<(Whole, Whole)>,
}

impl<'a> ProjectReader<'a> {
    fn new(mut canvas: Canvas<'a>, definitions: &'a Definitions) -> Self {
        let mut values = BTreeMap::new();
        for layer in &definitions.layers {
            let outer = canvas.layer(&layer.identifier, Purpose::default());
            for named in &layer.int_grid_values {
                let Some(value) = named.value else { continue };
                let name = named.identifier.clone().unwrap_or_else(|| value.0.to_string());
                let purpose = canvas.layer(&format!("{}/{name}", layer.identifier), outer);
                values.insert((layer.identifier.as_str(), value), purpose);
            }
        }
        let sets = definitions.tilesets.iter().filter(|_| canvas.follows_map());
        let solid_tiles = sets.flat_map(|set| solid_tiles(set).map(|id| (set.uid, id))).collect();
        Self { canvas, values, solid_tiles }
    }

    fn layer(&mut self, layer: &Layer, level: &Placed, place: &str) -> Result<(), ReadError> {
        let Whole(size) = layer.cell_size;
        if size < 1 {
            return Err(malformed(place, "its `__gridSize` must be at least 1"));
        }
        self.canvas.add_cell_side(size);
        let purpose = self.canvas.layer(&layer.name, Purpose::default());
        let offset = level.low + DVec2::new(layer.offset_x, layer.offset_y);
        let mut cells = BTreeMap::<Purpose, Cells>::new();
        let mut add = |purpose: Purpose, cell| {
            if !purpose.is_none() {
                cells.entry(purpose).or_default().add(cell);
            }
        };
        let is_int_grid = layer.kind == "IntGrid";
        if is_int_grid {
            for (index, &value) in (0..).zip(int_grid(layer, place)?).filter(|(_, it)| it.0 != 0) {
                let own = self.values.get(&(layer.name.as_str(), value)).copied();
                add(own.unwrap_or(purpose), [index % layer.columns.0, index / layer.columns.0]);
            }
        }
        for tile in layer.grid_tiles.iter().chain(&layer.auto_layer_tiles) {
            // A rule may shift a tile a little off its cell.
            let cell = tile.px.map(|Whole(at)| (at + size / 2).div_euclid(size));
            let is_solid =
                layer.tileset.zip(tile.id).is_some_and(|it| self.solid_tiles.contains(&it));
            // The tiles of an integer grid only dress its values, and also cover cells beside them.
            let own = if is_int_grid { Purpose::default() } else { purpose };
            add(if is_solid { Purpose::WALL } else { own }, cell);
        }
        // The last cells can reach past a level, where they must not block its neighbour.
        let corner = |at: DVec2| (offset + at * size as f64).max(level.low).min(level.high);
        for (purpose, cells) in cells {
            self.canvas.add_cells(cells, corner, purpose, place)?;
        }
        layer.entity_instances.iter().try_for_each(|entity| {
            let purpose = self.canvas.layer(&format!("{}/{}", layer.name, entity.name), purpose);
            self.entity(entity, purpose, offset, &format!("{place}, entity {:?}", entity.name))
        })
    }

    fn entity(
        &mut self,
        entity: &Entity,
        purpose: Purpose,
        offset: DVec2,
        place: &str,
    ) -> Result<(), ReadError> {
        let fields = entity.field_instances.iter().map(|field| (field.name.as_str(), &field.value));
        let blocks = purpose.blocks || (self.canvas.follows_map() && blocks(fields) == Some(true));
        let size = DVec2::new(entity.width, entity.height);
        let low = offset + DVec2::from(entity.px) - DVec2::from(entity.pivot) * size;
        self.canvas.add(&Figure::rectangle(low, low + size), Purpose { blocks, ..purpose }, place)
    }
}

/// The values of an integer grid, row by row.
fn int_grid<'a>(layer: &'a Layer, place: &str) -> Result<&'a [Whole], ReadError> {
    let old = || {
        ReadError::Unsupported(
            "projects from before LDtk 0.8, which have no `intGridCsv`: save it again".into(),
        )
    };
    let values = layer.int_grid_csv.as_ref().ok_or_else(old)?;
    let (Whole(columns), Whole(rows)) = (layer.columns, layer.rows);
    if columns < 0 || columns.checked_mul(rows) != Some(values.len() as i64) {
        return Err(malformed(
            place,
            format!("it is {columns} by {rows} cells, but has {} values", values.len()),
        ));
    }
    Ok(values)
}

/// LDtk's tiles have no properties. A tag, or custom data that is a JSON object, stands for them.
fn solid_tiles(set: &Tileset) -> impl Iterator<Item = Whole> {
    let tags = set.enum_tags.iter().filter(|tag| is_wall_flag(&tag.enum_value_id));
    let says_solid = |data: &str| {
        let properties: BTreeMap<String, Value> = serde_json::from_str(data).unwrap_or_default();
        blocks(properties.iter().map(|(name, value)| (name.as_str(), value))) == Some(true)
    };
    let by_data =
        set.custom_data.iter().filter(move |it| says_solid(&it.data)).map(|it| it.tile_id);
    tags.flat_map(|tag| tag.tile_ids.iter().copied()).chain(by_data)
}
