//! Chooses landmarks, each as far as can be from those before, and measures every corner's
//! distance to them.

use navtile_core::{Corner, Fine, TileCoord};
use rustc_hash::FxHashMap;

use super::flood::VisibilityFlood;
use crate::graph::{LANDMARKS, Landmarks, Measured, PolygonView, TileGraph};

/// The most polygons that a whole survey enters, so that it takes a fraction of a second.
const BUDGET: usize = 1_000_000;

/// Searches on an island with fewer polygons are quick enough without landmarks.
const MIN_POLYGONS: usize = 1_000;

/// On a mesh with more polygons the budget would buy too few landmarks to be of use.
const MAX_POLYGONS: usize = BUDGET / 4;

struct Survey<'a> {
    graph: &'a TileGraph,
    flood: VisibilityFlood,
    budget: usize,
    tiles: FxHashMap<TileCoord, Measured>,
    /// These are in sub-steps. An island with fewer landmarks has zeros in the other columns.
    distances: Vec<[f32; LANDMARKS]>,
}

/// Measures a mesh that has no obstacles, if that is worth it. `island` tells its parts apart.
pub fn survey<I: std::hash::Hash + Eq>(
    graph: &TileGraph,
    island: impl Fn(&PolygonView) -> I,
) -> Option<Landmarks> {
    if graph.tiles.len() > MAX_POLYGONS {
        return None;
    }
    let slots = graph.tiles.sorted();
    let polygons: usize = slots.iter().map(|(_, loaded)| loaded.tile.polygons().len()).sum();
    if !(MIN_POLYGONS..=MAX_POLYGONS).contains(&polygons) {
        return None;
    }
    let (mut tiles, mut fans, mut bytes) = (FxHashMap::default(), 0, Vec::new());
    let mut islands: FxHashMap<I, Vec<PolygonView>> = FxHashMap::default();
    for (coord, loaded) in slots {
        tiles.insert(coord, Measured::new(&loaded.tile, fans, &mut bytes));
        fans += u32::from(loaded.tile.fans());
        graph
            .polygons(loaded)
            .for_each(|polygon| islands.entry(island(&polygon)).or_default().push(polygon));
    }
    let mut islands = Vec::from_iter(islands.into_values().filter(|it| it.len() >= MIN_POLYGONS));
    islands.sort_unstable_by_key(|polygons| (usize::MAX - polygons.len(), polygons[0].index));

    let distances = vec![[0.0; LANDMARKS]; fans as usize];
    let mut survey =
        Survey { graph, flood: VisibilityFlood::default(), budget: BUDGET, tiles, distances };
    islands.iter().for_each(|polygons| _ = survey.measure_island(polygons));
    let Survey { tiles, distances, .. } = survey;
    let longest = distances.as_flattened().iter().copied().fold(0.0, f32::max);
    let unit = f64::from(longest) / f64::from(u16::MAX - 1);
    let round = |row: &[f32; LANDMARKS]| row.map(|distance| (f64::from(distance) / unit) as u16);
    (longest > 0.0).then(|| Landmarks {
        tiles,
        distances: distances.iter().map(round).collect(),
        unit,
    })
}

impl Survey<'_> {
    fn measure_island(&mut self, polygons: &[PolygonView]) -> Option<()> {
        let row_of = |polygon: &PolygonView| {
            let fan = polygon.edges.iter().find_map(|edge| match edge.corner() {
                Corner::Wall(fan) => Some(fan),
                _ => None,
            })?;
            Some(self.tiles[&polygon.index.coord].first as usize + usize::from(fan))
        };
        let sites = polygons
            .iter()
            .filter_map(|polygon| Some((polygon, polygon.middle()?, row_of(polygon)?)));
        let sites: Vec<(&PolygonView, Fine, usize)> = sites.collect();
        let mut remoteness = vec![f32::INFINITY; sites.len()];
        let mut column = vec![f32::INFINITY; self.distances.len()];
        for landmark in 0..LANDMARKS {
            let next =
                (0..sites.len()).rev().max_by(|&a, &b| remoteness[a].total_cmp(&remoteness[b]));
            let (polygon, point, _) = sites[next?];
            self.flood.begin(self.graph.unfiltered(), point, &[polygon.index], f64::INFINITY);
            let steps = self.flood.run(self.graph.unfiltered(), self.budget);
            self.budget = self.budget.saturating_sub(steps.unwrap_or(usize::MAX));
            steps?;

            column.fill(f32::INFINITY);
            let mut tile = (polygon.index.coord, self.tiles[&polygon.index.coord].first);
            self.flood.corners_seen(self.graph, |polygon, fan, distance| {
                if tile.0 != polygon.index.coord {
                    tile = (polygon.index.coord, self.tiles[&polygon.index.coord].first);
                }
                let least = &mut column[tile.1 as usize + usize::from(fan)];
                *least = least.min(distance as f32);
            });
            for (row, &distance) in self.distances.iter_mut().zip(&column) {
                if distance.is_finite() {
                    row[landmark] = distance;
                }
            }
            for (least, &(.., row)) in remoteness.iter_mut().zip(&sites) {
                *least = least.min(column[row]);
            }
        }
        Some(())
    }
}
