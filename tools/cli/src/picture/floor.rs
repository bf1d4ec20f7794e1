//! Draws the mesh itself, leaving out the detail that is too small to see.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use navtile::{DVec2, Exit, IslandId, Link, Mesh, Polygon, Tile, debug};

use super::drawing::{Colour, Drawing, Figures, Pen};
use super::frame::{Bounds, Frame, plan};
use super::storeys::{Cut, height};

/// The island with the most polygons in view has the first colour; the others share the rest.
const ISLANDS: [Colour; 8] = [
    Colour(0x3a7ca5ff),
    Colour(0x5fad76ff),
    Colour(0xc9845aff),
    Colour(0x9a7bc8ff),
    Colour(0xc8698fff),
    Colour(0x4fb8b0ff),
    Colour(0xa9b358ff),
    Colour(0x9aa5b8ff),
];
const EDGE: Colour = Colour(0x0b1a2a70);
const BRINK: Colour = Colour(0x05090eff);
const TILE_BORDER: Colour = Colour(0xffffff24);
const PORTAL: Colour = Colour(0xffd166d0);

/// Tiles narrower than this many pixels are drawn as solid blocks.
const POLYGONS_FROM: f64 = 3.0;
/// Tiles narrower than this many pixels would vanish under their own lines.
const LINES_FROM: f64 = 8.0;
/// The least width of a block in pixels, so that a lone tile in a vast world still shows.
const BLOCK: f64 = 1.5;

/// The most bands of height in one picture.
const BANDS: f64 = 256.0;

/// The polygons within one band of height. Bands are painted upward, so high floors hide low ones.
#[derive(Default)]
struct Band {
    fills: [Figures; ISLANDS.len()],
    edges: Figures,
    brinks: Figures,
    portals: Figures,
}

/// The part of a mesh that lies in a frame.
pub struct Floor<'a> {
    mesh: &'a Mesh,
    frame: &'a Frame,
    tiles: Vec<&'a Tile>,
    tile_pixels: f64,
    /// The lowest and the highest polygon in view, in world units.
    heights: [f64; 2],
}

impl<'a> Floor<'a> {
    pub fn new(mesh: &'a Mesh, frame: &'a Frame) -> Self {
        let size = mesh.settings().tile_size();
        let in_view = |tile: &&Tile| {
            let low = mesh.settings().to_world(mesh.settings().origin(tile.coord()));
            frame.view.intersection(Bounds { low, high: low + size }).is_some()
        };
        let tiles = mesh.tiles().filter(in_view).collect();
        let floor = Self { mesh, frame, tiles, tile_pixels: size * frame.scale, heights: [0.0; 2] };
        let heights = [f64::min, f64::max].map(|pick| {
            floor.polygons().map(|(tile, p)| height(tile, p)).reduce(pick).unwrap_or_default()
        });
        Self { heights, ..floor }
    }

    /// Draws what `cut` leaves.
    pub fn draw(&self, cut: Cut, drawing: &mut Drawing) -> Result<()> {
        let shades = self.shades();
        if self.tile_pixels < POLYGONS_FROM {
            for (colour, figures) in ISLANDS.into_iter().zip(self.blocks(&shades, cut)) {
                drawing.add("islands", Pen::Fill, colour, figures);
            }
            return Ok(());
        }
        // Lines thin out as polygons crowd, so that the floor's shape stays the subject.
        let crowding = (self.tiles.len() as f64 / shades.len().max(1) as f64).sqrt();
        let width = (self.tile_pixels * crowding / 40.0).clamp(0.2, 1.0) as f32;
        let has_lines = self.tile_pixels >= LINES_FROM;
        let bands = self.bands(&shades, cut)?;
        let highest = bands.keys().last().copied().unwrap_or_default();
        for (number, band) in bands {
            let light =
                if highest == 0 { 0.0 } else { 0.8 * number as f32 / highest as f32 - 0.35 };
            for (colour, figures) in ISLANDS.into_iter().zip(band.fills) {
                drawing.add("islands", Pen::Fill, colour.lit(light), figures);
            }
            if has_lines {
                drawing.add("polygons", Pen::Line(width), EDGE, band.edges);
                drawing.add("brinks", Pen::Line(2.0 * width), BRINK, band.brinks);
                drawing.add("portals", Pen::Line(1.3 * width), PORTAL, band.portals);
            }
        }
        if has_lines {
            drawing.add("tile-borders", Pen::Line(width.max(0.5)), TILE_BORDER, self.borders());
        }
        Ok(())
    }

    /// The band that a polygon is painted in, from 0, unless `cut` removes it.
    fn band(&self, tile: &Tile, polygon: &Polygon, cut: Cut) -> Option<u32> {
        let ([low, high], height) = (self.heights, height(tile, polygon));
        let thickness = ((high - low) / BANDS).max(self.mesh.settings().agent().height / 4.0);
        cut.keeps(height).then_some(((height - low) / thickness) as u32)
    }

    fn polygons(&self) -> impl Iterator<Item = (&Tile, &Polygon)> {
        self.tiles.iter().flat_map(|&tile| tile.polygons().iter().map(move |p| (tile, p)))
    }

    /// For each of [`Self::polygons`], its index into [`ISLANDS`].
    fn shades(&self) -> Vec<usize> {
        // Numbering islands as they are met keeps their ids and hash order out of the picture.
        let mut numbers: HashMap<IslandId, usize> = HashMap::new();
        let mut islands = Vec::new();
        for island in self.tiles.iter().flat_map(|tile| debug::islands(self.mesh, tile.coord())) {
            let next = numbers.len();
            islands.push(*numbers.entry(island).or_insert(next));
        }
        let mut sizes = vec![0_usize; numbers.len()];
        islands.iter().for_each(|&island| sizes[island] += 1);
        let largest = (0..sizes.len()).min_by_key(|&island| Reverse(sizes[island]));
        let shade = |n| if Some(n) == largest { 0 } else { 1 + n % (ISLANDS.len() - 1) };
        islands.into_iter().map(shade).collect()
    }

    fn bands(&self, shades: &[usize], cut: Cut) -> Result<BTreeMap<u32, Band>> {
        let mut bands: BTreeMap<u32, Band> = BTreeMap::new();
        let is_flat = self.heights[0] == self.heights[1];
        for ((tile, polygon), &shade) in self.polygons().zip(shades) {
            let Some(number) = self.band(tile, polygon, cut) else { continue };
            let band = bands.entry(number).or_default();
            let mut ring: Vec<_> =
                debug::corners(tile, polygon).map(|at| self.frame.pixel(plan(at))).collect();
            band.fills[shade].push(ring.iter().copied());
            ring.push(ring[0]);
            for (edge, ends) in tile.edges(polygon).iter().zip(ring.windows(2)) {
                if edge.exit() == Exit::Wall && !is_flat {
                    band.brinks.push(ends.iter().copied());
                }
            }
            band.edges.push(ring);
        }
        self.add_portals(&mut bands, cut)?;
        Ok(bands)
    }

    /// Squares of whole tiles that hold any floor, joined into runs along x.
    fn blocks(&self, shades: &[usize], cut: Cut) -> Vec<Figures> {
        let tiles_across = (BLOCK / self.tile_pixels).ceil();
        let index = |coord: i32| i64::from(coord).div_euclid(tiles_across as i64);
        let mut blocks = BTreeMap::new();
        let kept = self.polygons().zip(shades).filter(|((tile, p), _)| cut.keeps(height(tile, p)));
        for ((tile, _), &shade) in kept {
            let block = blocks.entry((index(tile.coord().z), index(tile.coord().x)));
            block.and_modify(|other| *other = shade.min(*other)).or_insert(shade);
        }

        let width = tiles_across * self.mesh.settings().tile_size();
        let corner = |(x, z): (i64, i64)| self.frame.pixel(DVec2::new(x as f64, z as f64) * width);
        let blocks: Vec<_> = blocks.into_iter().collect();
        let mut fills = vec![Figures::default(); ISLANDS.len()];
        for run in blocks.chunk_by(|&((z, x), shade), &next| next == ((z, x + 1), shade)) {
            let ((z, x), shade) = run[0];
            let end = x + run.len() as i64;
            fills[shade].push([(x, z), (end, z), (end, z + 1), (x, z + 1)].map(corner));
        }
        fills
    }

    fn borders(&self) -> Figures {
        let size = self.mesh.settings().tile_size();
        let Bounds { low, high } = self.frame.view;
        let mut borders = Figures::default();
        for axis in 0..2 {
            for index in (low[axis] / size).ceil() as i64..=(high[axis] / size).floor() as i64 {
                borders.push([low, high].map(|mut end| {
                    end[axis] = index as f64 * size;
                    self.frame.pixel(end)
                }));
            }
        }
        borders
    }

    /// The stretches of tile borders that lead somewhere, shortened so that each stands apart.
    fn add_portals(&self, bands: &mut BTreeMap<u32, Band>, cut: Cut) -> Result<()> {
        for tile in &self.tiles {
            for (line, Link { from, to, .. }) in debug::links(self.mesh, tile.coord()) {
                let band = |id| self.mesh.polygon(id).map(|(tile, p)| self.band(tile, p, cut));
                let Some(number) = band(from)?.max(band(to)?) else { continue };
                let portals = &mut bands.entry(number).or_default().portals;
                let [from, to] = line.map(plan);
                let gap = ((to - from) * 0.15).clamp_length_max(2.5 / self.frame.scale);
                portals.push([from + gap, to - gap].map(|end| self.frame.pixel(end)));
            }
        }
        Ok(())
    }
}
