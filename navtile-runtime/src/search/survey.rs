//! Chooses landmarks, each as far as can be from those before, and measures the way to them.

use navtile_core::{Corner, Fine, TileCoord};
use rustc_hash::FxHashMap;

use super::Search;
use crate::graph::{LANDMARKS, Landmarks, Measured, PolygonView, TileGraph};

/// The most polygons that a whole survey enters, so that it takes a fraction of a second.
const BUDGET: usize = 1_000_000;

/// Searches on an island with fewer polygons are quick enough unguided.
const MIN_POLYGONS: usize = 1_000;

/// On a mesh with more polygons the budget would buy too few landmarks to be of use.
const MAX_POLYGONS: usize = BUDGET / 4;

struct Surveyor<'a> {
    mesh: &'a TileGraph,
    search: Search,
    budget: usize,
    tiles: FxHashMap<TileCoord, Measured>,
    /// In sub-steps. Zero throughout an island for a landmark that it does not have.
    distances: Vec<[f32; LANDMARKS]>,
}

/// Measures a mesh that has no obstacles, if that is worth it. `island` tells its parts apart.
pub fn survey<I: std::hash::Hash + Eq>(
    mesh: &TileGraph,
    island: impl Fn(&PolygonView) -> I,
) -> Option<Landmarks> {
    if mesh.tiles.len() > MAX_POLYGONS {
        return None;
    }
    let slots = mesh.tiles.sorted();
    let polygons: usize = slots.iter().map(|(_, slot)| slot.tile.polygons().len()).sum();
    if !(MIN_POLYGONS..=MAX_POLYGONS).contains(&polygons) {
        return None;
    }
    let (mut tiles, mut fans, mut bytes) = (FxHashMap::default(), 0, Vec::new());
    let mut islands: FxHashMap<I, Vec<PolygonView>> = FxHashMap::default();
    for (coord, slot) in slots {
        tiles.insert(coord, Measured::new(&slot.tile, fans, &mut bytes));
        fans += u32::from(slot.tile.fans());
        mesh.faces(slot).for_each(|face| islands.entry(island(&face)).or_default().push(face));
    }
    let mut islands = Vec::from_iter(islands.into_values().filter(|it| it.len() >= MIN_POLYGONS));
    islands.sort_unstable_by_key(|faces| (usize::MAX - faces.len(), faces[0].place));

    let distances = vec![[0.0; LANDMARKS]; fans as usize];
    let mut surveyor =
        Surveyor { mesh, search: Search::default(), budget: BUDGET, tiles, distances };
    islands.iter().for_each(|faces| _ = surveyor.measure_island(faces));
    let Surveyor { tiles, distances, .. } = surveyor;
    let longest = distances.as_flattened().iter().copied().fold(0.0, f32::max);
    let unit = f64::from(longest) / f64::from(u16::MAX - 1);
    let round = |row: &[f32; LANDMARKS]| row.map(|distance| (f64::from(distance) / unit) as u16);
    (longest > 0.0).then(|| Landmarks {
        tiles,
        distances: distances.iter().map(round).collect(),
        unit,
    })
}

impl Surveyor<'_> {
    fn measure_island(&mut self, faces: &[PolygonView]) -> Option<()> {
        let mark = |face: &PolygonView| {
            let fan = face.edges.iter().find_map(|edge| match edge.corner() {
                Corner::Wall(fan) => Some(fan),
                _ => None,
            })?;
            Some(self.tiles[&face.place.coord].first as usize + usize::from(fan))
        };
        let sites = faces.iter().filter_map(|face| Some((face, face.middle()?, mark(face)?)));
        let sites: Vec<(&PolygonView, Fine, usize)> = sites.collect();
        let mut remoteness = vec![f32::INFINITY; sites.len()];
        let mut column = vec![f32::INFINITY; self.distances.len()];
        for landmark in 0..LANDMARKS {
            let next =
                (0..sites.len()).rev().max_by(|&a, &b| remoteness[a].total_cmp(&remoteness[b]));
            let (face, point, _) = sites[next?];
            self.search.begin_flood(self.mesh, point, &[face.place]);
            let is_whole = self.search.advance(self.mesh, self.budget);
            self.budget = self.budget.saturating_sub(self.search.steps.len());
            is_whole.then_some(())?;

            column.fill(f32::INFINITY);
            let mut tile = (face.place.coord, self.tiles[&face.place.coord].first);
            self.search.corners_seen(self.mesh, |face, fan, distance| {
                if tile.0 != face.place.coord {
                    tile = (face.place.coord, self.tiles[&face.place.coord].first);
                }
                let least = &mut column[tile.1 as usize + usize::from(fan)];
                *least = least.min(distance as f32);
            });
            for (row, &distance) in self.distances.iter_mut().zip(&column) {
                if distance.is_finite() {
                    row[landmark] = distance;
                }
            }
            for (least, &(.., mark)) in remoteness.iter_mut().zip(&sites) {
                *least = least.min(column[mark]);
            }
        }
        Some(())
    }
}
