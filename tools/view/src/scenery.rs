//! The mesh on the graphics card, a batch for each tile, refilled only when the tile changes.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use eframe::egui::Color32;
use navtile::debug::{self, Stamp};
use navtile::{Area, DVec3, Exit, IslandId, Mesh, Side, Tile, TileCoord};

use crate::camera::Bounds;
use crate::document::Document;
use crate::gpu::{Batch, Gpu, Pass, Shapes};
use crate::palette;

const FLASH_SECONDS: f32 = 0.6;
/// A large world comes in over several frames, each of which spends this long on it.
const TIME_PER_FRAME: Duration = Duration::from_millis(100);

/// What goes into a tile's batch.
#[derive(Clone, Copy, PartialEq)]
pub struct Layers {
    pub polygons: bool,
    pub triangulation: bool,
    pub borders: bool,
    pub portals: bool,
    pub islands: bool,
    pub areas: bool,
}

impl Default for Layers {
    fn default() -> Self {
        let (triangulation, portals) = (false, false);
        Self { polygons: true, borders: true, islands: true, areas: true, triangulation, portals }
    }
}

/// What a tile's batch was made from.
#[derive(PartialEq)]
struct Recipe {
    stamp: Option<Stamp>,
    layers: Layers,
    /// For each of the tile's components, if islands are shown.
    colours: Vec<Color32>,
}

#[derive(Default)]
struct Drawn {
    recipe: Option<Recipe>,
    batch: Option<Batch>,
    /// Of the tile and the two neighbours that its links are with.
    overlap_stamps: [Option<Stamp>; 3],
    links: Option<Batch>,
    changed: Option<Instant>,
}

#[derive(Default)]
pub struct Scenery {
    tiles: HashMap<TileCoord, Drawn>,
    /// The layers and the links that the batches are complete for.
    complete: Option<(Layers, usize)>,
}

impl Scenery {
    pub fn is_complete(&self) -> bool {
        self.complete.is_some()
    }

    /// Brings the batches up to date, and says how many tiles it drew again.
    pub fn update(&mut self, gpu: &Gpu, document: &Document, layers: Layers) -> Result<usize> {
        let mesh = &document.mesh;
        let state = Some((layers, mesh.off_mesh_links().count()));
        let is_current = |(coord, drawn): (&TileCoord, &Drawn)| {
            drawn.recipe.as_ref().is_some_and(|it| it.stamp == debug::stamp(mesh, *coord))
        };
        if self.complete == state && self.tiles.iter().all(is_current) {
            return Ok(0);
        }
        let mut colours = if layers.islands { island_colours(mesh) } else { HashMap::new() };
        let (start, mut count) = (Instant::now(), 0);
        self.complete = None;
        for &(coord, _) in &document.baked.tile_bounds {
            let (drawn, stamp) = (self.tiles.entry(coord).or_default(), debug::stamp(mesh, coord));
            let stamps = [coord, coord.neighbour(Side::PosX), coord.neighbour(Side::PosZ)]
                .map(|coord| debug::stamp(mesh, coord).filter(|_| layers.portals));
            if std::mem::replace(&mut drawn.overlap_stamps, stamps) != stamps {
                drawn.links = layers.portals.then(|| gpu.upload(&links(mesh, coord))).flatten();
            }
            let recipe =
                Recipe { stamp, layers, colours: colours.remove(&coord).unwrap_or_default() };
            if drawn.recipe.as_ref() == Some(&recipe) {
                continue;
            }
            let mut shapes = Shapes::default();
            if layers.borders || mesh.tile(coord).is_none() {
                // One grid, just below the lowest floor, so that the seams drawn on that win.
                let y = document.baked.bounds.low.y - mesh.settings().agent().height / 30.0;
                for line in debug::border(mesh, coord, y) {
                    shapes.line(line, 1.0, palette::BORDER);
                }
            }
            mesh.tile(coord)
                .into_iter()
                .try_for_each(|tile| fill(tile, &recipe, document.baked.bounds, &mut shapes))?;
            if drawn.recipe.replace(recipe).is_some_and(|old| old.stamp != stamp) {
                drawn.changed = Some(Instant::now());
            }
            drawn.batch = gpu.upload(&shapes);
            count += 1;
            if start.elapsed() > TIME_PER_FRAME {
                return Ok(count);
            }
        }
        self.complete = state;
        Ok(count)
    }

    /// Says whether any tile is still flashing.
    pub fn draw(&self, pass: &Pass, pull: f64) -> bool {
        let mut is_flashing = false;
        for drawn in self.tiles.values() {
            let age = drawn.changed.map_or(1.0, |at| at.elapsed().as_secs_f32() / FLASH_SECONDS);
            is_flashing |= age < 1.0;
            pass.draw(&drawn.batch, pull, 0.55 * (1.0 - age).max(0.0));
            pass.draw(&drawn.links, pull * 1.2, 0.0);
        }
        is_flashing
    }
}

fn fill(tile: &Tile, recipe: &Recipe, world: Bounds, shapes: &mut Shapes) -> Result<()> {
    let layers = recipe.layers;
    let rise = (world.high.y - world.low.y).max(3.0 * tile.settings().agent().height);
    for polygon in tile.polygons() {
        let colour = match recipe.colours.get(polygon.component as usize) {
            _ if layers.areas && polygon.area != Area::GROUND => palette::area(polygon.area),
            island => island.copied().unwrap_or(palette::floor(0)),
        };
        for triangle in debug::triangles(tile, polygon) {
            // Higher floors are paler, so that storeys stand apart.
            let pale = |at: DVec3| 0.4 * ((at.y - world.low.y) / rise) as f32;
            shapes.blended(
                triangle,
                triangle.map(|at| colour.lerp_to_gamma(Color32::WHITE, pale(at))),
            );
        }
        for (line @ [a, b], exit) in debug::edges(tile, polygon) {
            match exit {
                Exit::Portal(_) if layers.portals => shapes.line(line, 2.0, palette::PORTAL),
                Exit::Portal(_) if layers.borders => shapes.line(line, 1.0, palette::SEAM),
                _ if !layers.polygons && !layers.triangulation => {}
                Exit::Wall => shapes.line(line, 1.4, palette::WALL),
                // The polygon beyond draws this one.
                Exit::Polygon if (a.x, a.z) > (b.x, b.z) => {}
                _ => shapes.line(line, 1.0, palette::EDGE),
            }
        }
        if layers.triangulation {
            for line in debug::diagonals(tile, polygon)? {
                shapes.line(line, 1.0, palette::DIAGONAL);
            }
        }
    }
    Ok(())
}

fn links(mesh: &Mesh, coord: TileCoord) -> Shapes {
    let mut shapes = Shapes::default();
    for ([a, b], _) in debug::links(mesh, coord) {
        // Shortened, so that each stands apart.
        shapes.line([a.lerp(b, 0.06), b.lerp(a, 0.06)], 3.0, palette::OVERLAP);
    }
    shapes
}

/// For each tile, the colour of each component. The island that spans the most has the first
/// colour. Another's follows from where it starts, so an edit elsewhere leaves it alone.
fn island_colours(mesh: &Mesh) -> HashMap<TileCoord, Vec<Color32>> {
    let mut islands = HashMap::<IslandId, (usize, Reverse<usize>)>::new();
    let tiles = Vec::from_iter(mesh.tiles().map(|tile| {
        let (coord, mut parts) = (tile.coord(), vec![None; tile.components() as usize]);
        for (polygon, id) in tile.polygons().iter().zip(mesh.polygon_ids(coord)) {
            let part = &mut parts[polygon.component as usize];
            *part = part.or_else(|| mesh.island(id).ok());
        }
        for (index, &island) in parts.iter().flatten().enumerate() {
            let place = coord.x.rem_euclid(7) + 3 * coord.z.rem_euclid(7);
            islands.entry(island).or_insert((0, Reverse(1 + place as usize + index))).0 += 1;
        }
        (coord, parts)
    }));
    let largest = tiles.iter().flat_map(|(_, parts)| parts).flatten().max_by_key(|it| islands[it]);
    let colour = |part: &Option<IslandId>| {
        palette::floor(part.filter(|it| Some(it) != largest).map_or(0, |it| islands[&it].1.0))
    };
    tiles.iter().map(|(coord, parts)| (*coord, parts.iter().map(colour).collect())).collect()
}
