//! Finds the heights at which to cut a mesh open, so that every floor shows from above.

use std::fmt;

use navtile::{Fine, Mesh, Polygon, Tile, Vertex};

use crate::output::Rounded;

/// More panels than this would each be too small to read.
const MAX_CUTS: usize = 8;
/// A cut must uncover this share of the floor to be worth a panel.
const WORTHWHILE: f64 = 0.005;
/// The floor is sampled on a grid of about this many points along a tile.
const SAMPLES_ACROSS: u8 = 48;

/// Leaves out the polygons that lie above a height, in world units.
#[derive(Clone, Copy)]
pub struct Cut(pub f64);

impl Cut {
    /// Leaves everything.
    pub const NONE: Self = Self(f64::INFINITY);

    /// A few cuts, rising, that uncover most hidden floor. The last is [`Self::NONE`].
    pub fn between_storeys(mesh: &Mesh) -> Vec<Self> {
        let mut gaps: Vec<_> = mesh.tiles().flat_map(gaps).collect();
        let settings = mesh.settings();
        let spacing = settings.step() * f64::from(stride(settings.span()));
        let least = WORTHWHILE * mesh.stats().area / (spacing * spacing);
        let mut cuts = vec![Self::NONE];
        while let Some((y, _)) = busiest(&gaps).filter(|&(_, count)| count as f64 >= least) {
            gaps.retain(|&[floor, ceiling]| !(floor..ceiling).contains(&y));
            cuts.push(Self(y));
            if cuts.len() > MAX_CUTS {
                break;
            }
        }
        cuts.sort_by(|a, b| a.0.total_cmp(&b.0));
        cuts
    }

    /// Leaves out what is over the head of an agent at height `y`, if any floor hides another.
    pub fn over_head(mesh: &Mesh, y: f64) -> Self {
        let is_stacked = mesh.tiles().any(|tile| !gaps(tile).is_empty());
        if is_stacked { Self(y + mesh.settings().agent().height) } else { Self::NONE }
    }

    pub fn keeps(self, height: f64) -> bool {
        height <= self.0
    }
}

impl fmt::Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            f64::INFINITY => f.write_str("everything"),
            y => write!(f, "up to y = {}", Rounded((y * 1e3).round() / 1e3)),
        }
    }
}

/// The mean height of a polygon's corners, in world units.
pub fn height(tile: &Tile, polygon: &Polygon) -> f64 {
    let heights = tile.vertices(polygon).map(|vertex| tile.heights(polygon).at(vertex.into()));
    let count = heights.len() as i64;
    tile.settings().height_to_world(heights.sum::<i64>() / count)
}

fn stride(span: u8) -> u8 {
    span.div_ceil(SAMPLES_ACROSS)
}

/// For each sample of floor that another hides, the heights of the two polygons.
fn gaps(tile: &Tile) -> Vec<[f64; 2]> {
    if tile.layers().len() < 2 {
        return Vec::new();
    }
    let stride = stride(tile.settings().span());
    let mut samples = Vec::new();
    for polygon in tile.polygons() {
        let y = height(tile, polygon);
        let ring: Vec<_> = tile.vertices(polygon).map(Fine::from).collect();
        let [low, high] = polygon.bounds;
        for z in (low.z / stride..high.z.div_ceil(stride)).map(|row| row * stride) {
            for x in (low.x / stride..high.x.div_ceil(stride)).map(|column| column * stride) {
                // Off the lattice, so that hardly any sample lies on an edge.
                let point = Fine::from(Vertex::new(x, z)) + Fine::new(101, 157);
                samples.extend(holds(&ring, point).then_some(([x, z], y)));
            }
        }
    }
    samples.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let stacked = samples.windows(2).filter(|two| two[0].0 == two[1].0 && two[0].1 < two[1].1);
    stacked.map(|two| [two[0].1, two[1].1]).collect()
}

fn holds(ring: &[Fine], point: Fine) -> bool {
    let mut sides = ring.iter().zip(ring.iter().cycle().skip(1));
    sides.all(|(&a, &b)| (b - a).x * (point - a).z > (b - a).z * (point - a).x)
}

/// The height that lies within the most gaps, and their number.
fn busiest(gaps: &[[f64; 2]]) -> Option<(f64, i64)> {
    let mut ends: Vec<_> = gaps.iter().flat_map(|&[low, high]| [(low, 1), (high, -1)]).collect();
    ends.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let counts = ends.windows(2).scan(0, |open, two| {
        *open += two[0].1;
        Some((two[0].0.midpoint(two[1].0), *open))
    });
    counts.max_by_key(|&(_, open)| open)
}
