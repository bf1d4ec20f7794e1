//! Counts the areas that the mesh has, so that a cost for an area that is nowhere changes no search.

use navtile_core::{Area, AreaSet, Tile};
use smallvec::SmallVec;

use super::{FilteredGraph, OffMeshLink};

/// The areas that occur, in ascending order, each with how often it does.
#[derive(Clone, Default)]
struct Tally(SmallVec<[(Area, isize); 4]>);

impl Tally {
    fn add(&mut self, area: Area, count: isize) {
        let position = self.0.partition_point(|&(other, _)| other < area);
        match self.0.get_mut(position).filter(|(other, _)| *other == area) {
            None => self.0.insert(position, (area, count)),
            Some((_, total)) if *total + count != 0 => *total += count,
            Some(_) => _ = self.0.remove(position),
        }
    }
}

/// What the loaded polygons and the off-mesh links are made of.
#[derive(Clone, Default)]
pub struct AreaCounts {
    polygons: Tally,
    /// The loaded tiles that have any polygon.
    pub tiles_with_floor: isize,
    links: Tally,
    one_way_links: isize,
}

impl AreaCounts {
    /// The counts of the links alone.
    pub fn of_links(&self) -> Self {
        Self { polygons: Tally::default(), tiles_with_floor: 0, ..self.clone() }
    }

    /// Counts a tile in if `sign` is 1, and out if it is -1.
    #[inline]
    pub fn count_tile(&mut self, tile: &Tile, sign: isize) {
        let polygons = tile.polygons();
        self.tiles_with_floor += if polygons.is_empty() { 0 } else { sign };
        if tile.has_many_areas() {
            for run in polygons.chunk_by(|a, b| a.area == b.area) {
                self.polygons.add(run[0].area, sign * run.len() as isize);
            }
        } else if let Some(first) = polygons.first() {
            self.polygons.add(first.area, sign * polygons.len() as isize);
        }
    }

    /// Counts a link in if `sign` is 1, and out if it is -1.
    pub fn count_link(&mut self, link: &OffMeshLink, sign: isize) {
        self.links.add(link.area, sign);
        self.one_way_links += if link.two_way { 0 } else { sign };
    }
}

/// The costs that a filter gives to what is present and allowed.
#[derive(Clone, Copy)]
pub struct Costs {
    /// The least cost of any ground or link.
    pub least: f64,
    /// The least cost of any ground.
    pub least_ground: f64,
    /// The mean cost of the polygons.
    pub mean_ground: f64,
    /// The areas that cost more than `least`.
    pub dear: AreaSet,
    /// The share of the polygons that have such an area.
    pub dear_share: f64,
}

impl Costs {
    /// Whether everything costs the same, so that the shortest path is the cheapest.
    pub fn are_uniform(&self) -> bool {
        self.dear.is_empty()
    }
}

impl Default for Costs {
    fn default() -> Self {
        Self {
            least: 1.0,
            least_ground: 1.0,
            mean_ground: 1.0,
            dear: AreaSet::EMPTY,
            dear_share: 0.0,
        }
    }
}

impl FilteredGraph<'_> {
    /// Sums up the filter's costs on this mesh.
    #[inline]
    pub fn costs(self) -> Costs {
        let filter = self.filter;
        if !filter.has_costs() {
            return Costs::default();
        }
        let [ground, links] = [&self.areas.polygons, &self.areas.links]
            .map(|tally| tally.0.iter().copied().filter(|&(area, _)| filter.allows(area)));
        let cost = |(area, _)| filter.cost(area);
        let least_ground = ground.clone().map(cost).reduce(f64::min).unwrap_or(1.0);
        let least = links.clone().map(cost).fold(least_ground, f64::min);
        let all = ground.clone().chain(links).map(|(area, _)| area);
        let dear = AreaSet::from_iter(all.filter(|&area| filter.cost(area) > least));
        let (mut dear_polygons, mut polygons, mut sum) = (0, 0, 0.0);
        for (area, count) in ground {
            polygons += count;
            sum += count as f64 * filter.cost(area);
            dear_polygons += if dear.contains(area) { count } else { 0 };
        }
        let dear_share = dear_polygons as f64 / polygons.max(1) as f64;
        Costs { least, least_ground, mean_ground: sum / polygons.max(1) as f64, dear, dear_share }
    }

    /// Whether there is a path between any two polygons of one island. Islands know nothing of the
    /// filter or of doors, nor of which way a link leads.
    #[inline]
    pub fn are_islands_exact(self) -> bool {
        self.allows_all()
            && self.off_mesh.links.admits_all(self.filter)
            && self.areas.one_way_links == 0
    }
}
