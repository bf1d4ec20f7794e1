//! Chooses landmarks, each as far as can be from those before, and measures every corner's
//! distance to them.

use navtile_core::{Fine, TileCoord};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::cone::View;
use super::engine::{ConeSearch, Objective};
use crate::graph::tile_map::TileMap;
use crate::graph::{LANDMARKS, Landmarks, Measured, OffMeshId, PolygonView, TileGraph};
use crate::path::goals::{Rays, sees};

/// The most polygons that a whole survey enters. A very large world gets fewer landmarks.
const BUDGET: usize = 24_000_000;

/// Searches on an island with fewer polygons are quick enough without landmarks.
const MIN_POLYGONS: usize = 1_000;

/// On a mesh with more polygons the budget would buy too few landmarks to be of use.
const MAX_POLYGONS: usize = 2_000_000;

/// The objective of measuring the distance to every fan.
#[derive(Default)]
struct Measurer {
    /// Where each tile's fans start in `column`.
    first_rows: TileMap<u32>,
    /// The distances from the present landmark, in sub-steps.
    column: Vec<f32>,
}

impl Measurer {
    #[inline]
    fn first_row(&self, coord: TileCoord) -> usize {
        self.first_rows.get(coord).map_or(0, |&first| first as usize)
    }
}

impl Objective for Measurer {
    fn visit(search: &mut ConeSearch<Self>, view: View, rays: Option<Rays>) -> bool {
        let (polygon, cost) = (view.polygon(), search.tree.root(view.tile.root).cost);
        let first = search.objective.first_row(polygon.index.coord);
        for edge in polygon.edges {
            let to = view.offset(edge.from);
            if let Some(fan) = edge.corner().fan().filter(|_| sees(rays, to)) {
                let least = &mut search.objective.column[first + usize::from(fan)];
                *least = least.min((cost + to.as_dvec2().length()) as f32);
            }
        }
        false
    }
}

struct Survey<'a> {
    graph: &'a TileGraph,
    flood: ConeSearch<Measurer>,
    budget: usize,
    /// These are in sub-steps. An island with fewer landmarks has zeros in the other columns.
    distances: Vec<[f32; LANDMARKS]>,
}

/// Measures a graph that has no obstacles and only two-way links, if that is worth it. `island`
/// tells its parts apart.
pub fn survey<I: std::hash::Hash + Eq>(
    graph: &TileGraph,
    last_link: OffMeshId,
    island: impl Fn(&PolygonView) -> I,
) -> Option<Landmarks> {
    let tiles = graph.tiles.sorted();
    let polygons: usize = tiles.iter().map(|(_, loaded)| loaded.tile.polygons().len()).sum();
    if !(MIN_POLYGONS..=MAX_POLYGONS).contains(&polygons) {
        return None;
    }
    let (mut flood, mut fans) = (ConeSearch::<Measurer>::default(), 0);
    let mut islands: FxHashMap<I, Vec<PolygonView>> = FxHashMap::default();
    for &(coord, loaded) in &tiles {
        flood.objective.first_rows.insert(coord, fans);
        fans += u32::from(loaded.tile.fans());
        graph.polygons(loaded).for_each(|it| islands.entry(island(&it)).or_default().push(it));
    }
    let mut islands = Vec::from_iter(islands.into_values().filter(|it| it.len() >= MIN_POLYGONS));
    islands.sort_unstable_by_key(|polygons| (usize::MAX - polygons.len(), polygons[0].index));

    flood.objective.column.resize(fans as usize, f32::INFINITY);
    let mut survey =
        Survey { graph, flood, budget: BUDGET, distances: vec![[0.0; LANDMARKS]; fans as usize] };
    islands.iter().for_each(|polygons| _ = survey.measure_island(polygons));
    let longest = survey.distances.as_flattened().iter().copied().fold(0.0, f32::max);
    let unit = f64::from(longest) / f64::from(u16::MAX - 1);
    let round = |row: &[f32; LANDMARKS]| row.map(|distance| (f64::from(distance) / unit) as u16);
    let (mut id, mut bytes) = (Xxh3::new(), Vec::new());
    let surveyed = tiles.iter().map(|&(coord, loaded)| {
        let rows = &survey.distances[survey.flood.objective.first_row(coord)..]
            [..loaded.tile.fans().into()];
        rows.as_flattened().iter().for_each(|distance| id.update(&distance.to_le_bytes()));
        (coord, Measured::new(&loaded.tile, rows.iter().map(round).collect(), &mut bytes))
    });
    let surveyed = (longest > 0.0).then(|| FxHashMap::from_iter(surveyed))?.into();
    Some(Landmarks { id: id.digest(), unit, last_link, surveyed })
}

impl Survey<'_> {
    fn measure_island(&mut self, polygons: &[PolygonView]) -> Option<()> {
        let rows_of = |polygon: &PolygonView| {
            let first = self.flood.objective.first_row(polygon.index.coord);
            Vec::from_iter(
                polygon
                    .edges
                    .iter()
                    .filter_map(|edge| Some(first + usize::from(edge.corner().fan()?))),
            )
        };
        let mut rows = Vec::from_iter(polygons.iter().flat_map(rows_of));
        rows.sort_unstable();
        rows.dedup();
        let sites =
            polygons.iter().filter_map(|it| Some((it, it.middle()?, *rows_of(it).first()?)));
        let sites: Vec<(&PolygonView, Fine, usize)> = sites.collect();
        let mut remoteness = vec![f32::INFINITY; sites.len()];
        for landmark in 0..LANDMARKS {
            let next =
                (0..sites.len()).rev().max_by(|&a, &b| remoteness[a].total_cmp(&remoteness[b]));
            let (polygon, point, _) = sites[next?];
            rows.iter().for_each(|&row| self.flood.objective.column[row] = f32::INFINITY);
            self.flood.begin(self.graph.unfiltered(), point, &[polygon.index], 0.0);
            let is_whole = self.flood.advance(self.graph.unfiltered(), self.budget);
            self.budget = self.budget.saturating_sub(self.flood.steps);
            let column = &self.flood.objective.column;
            (is_whole && rows.iter().all(|&row| column[row].is_finite())).then_some(())?;
            rows.iter().for_each(|&row| self.distances[row][landmark] = column[row]);
            for (least, &(.., row)) in remoteness.iter_mut().zip(&sites) {
                *least = least.min(column[row]);
            }
        }
        Some(())
    }
}
