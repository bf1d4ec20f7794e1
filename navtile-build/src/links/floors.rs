//! Finds the baked floor along a ray, in a tile and its neighbours.

use navtile_core::geometry::ring_edges;
use navtile_core::{DVec2, DVec3, Fine, Polygon, Tile, TileCoord};

use super::reach::Reach;
use super::takeoffs::{Ray, Takeoff};

/// A connected part of one tile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Floor {
    coord: TileCoord,
    component: u32,
}

impl Floor {
    pub fn of(tile: &Tile, polygon: &Polygon) -> Self {
        Self { coord: tile.coord(), component: polygon.component }
    }
}

/// A point where a ray comes over a polygon.
#[derive(Clone, Copy)]
pub struct Landing {
    pub position: DVec3,
    pub floor: Floor,
}

/// The stretch of a ray that lies over one polygon.
struct Passage<'a> {
    /// Distances along the ray.
    from: f64,
    to: f64,
    tile: &'a Tile,
    polygon: &'a Polygon,
}

pub struct Floors<'a> {
    tiles: Vec<&'a Tile>,
    /// Those of the latest ray, in its order.
    passages: Vec<Passage<'a>>,
}

fn origin(tile: &Tile) -> DVec2 {
    tile.settings().to_world(tile.settings().origin(tile.coord()))
}

/// A polygon's corners in plan.
pub fn corners(tile: &Tile, polygon: &Polygon) -> impl Iterator<Item = DVec2> {
    let (settings, origin) = (tile.settings(), tile.settings().origin(tile.coord()));
    tile.vertices(polygon).map(move |vertex| settings.to_world(origin + vertex.into()))
}

/// A point of a polygon, with its height.
pub fn position_on(tile: &Tile, polygon: &Polygon, point: DVec2) -> DVec3 {
    let settings = tile.settings();
    let local = (point - origin(tile)).clamp(DVec2::ZERO, DVec2::splat(settings.tile_size()));
    let local = Fine::round(settings.length_to_fine(local.x), settings.length_to_fine(local.y));
    DVec3::new(point.x, settings.height_to_world(tile.height(polygon, local)), point.y)
}

impl Passage<'_> {
    fn at(&self, ray: &Ray, distance: f64) -> DVec3 {
        position_on(self.tile, self.polygon, ray.start() + ray.direction * distance)
    }
}

impl<'a> Floors<'a> {
    pub fn new(tiles: impl Iterator<Item = &'a Tile>) -> Self {
        Self { tiles: tiles.filter(|tile| !tile.is_empty()).collect(), passages: Vec::new() }
    }

    /// Clips the first `length` of a ray to each polygon.
    fn cast(&mut self, ray: &Ray, length: f64) {
        self.passages.clear();
        for &tile in &self.tiles {
            // The ray is measured in the tile's steps from here on.
            let step = tile.settings().step();
            let start = (ray.start() - origin(tile)) / step;
            let end = start + ray.direction * (length / step);
            let (low, high) = (start.min(end), start.max(end));
            if high.min_element() < 0.0 || low.max_element() > f64::from(tile.settings().span()) {
                continue;
            }
            let point = |it: navtile_core::Vertex| DVec2::new(it.x.into(), it.z.into());
            let is_near = |it: &&Polygon| {
                point(it.bounds[0]).cmple(high).all() && point(it.bounds[1]).cmpge(low).all()
            };
            for polygon in tile.polygons().iter().filter(is_near) {
                let (mut from, mut to) = (0.0, length / step);
                for (a, b) in ring_edges(tile.edges(polygon)) {
                    let run = point(b.from) - point(a.from);
                    let (depth, rate) =
                        (run.perp_dot(start - point(a.from)), run.perp_dot(ray.direction));
                    if rate > 0.0 {
                        from = f64::max(from, -depth / rate);
                    } else if rate < 0.0 {
                        to = to.min(-depth / rate);
                    } else if depth < 0.0 {
                        to = -1.0;
                    }
                }
                self.passages.extend((from < to).then_some(Passage {
                    from: from * step,
                    to: to * step,
                    tile,
                    polygon,
                }));
            }
        }
        self.passages.sort_by(|a, b| a.from.total_cmp(&b.from));
    }

    /// How far the latest ray can be walked, and the height there.
    fn walk(&self, ray: &Ray, reach: &Reach) -> (f64, f64) {
        let (mut distance, mut height) = (0.0, ray.origin.y);
        for passage in &self.passages {
            if passage.from <= distance + reach.step / 64.0
                && passage.to > distance
                && (passage.at(ray, distance).y - height).abs() <= reach.same_floor()
            {
                distance = passage.to;
                height = passage.at(ray, distance).y;
            }
        }
        (distance, height)
    }

    /// The points that a link from a takeoff might end at, nearest first. There are none if the
    /// floor goes on.
    pub fn landings(&mut self, Takeoff { ray, .. }: &Takeoff, reach: &Reach) -> Vec<Landing> {
        self.cast(ray, reach.length);
        let (walked, _) = self.walk(ray, reach);
        if walked > 2.0 * reach.step {
            return Vec::new();
        }
        let rise = reach.same_floor() + 2.0 * reach.margin * reach.gradient;
        let heights = ray.origin.y - reach.drop - rise..=ray.origin.y + rise;
        let mut found = Vec::new();
        for passage in &self.passages {
            // Floor that runs on under the ledge is tried further and further out, until the body clears that.
            let entry = passage.from.max(walked + reach.radius);
            let first = entry + (passage.to - entry).clamp(0.0, reach.step) / 2.0;
            let interval = reach.radius.max(reach.step);
            let count = if passage.from < reach.margin + interval {
                (reach.margin / interval) as i32 + 1
            } else {
                0
            };
            let distances = (0..=count).map(|it| first + f64::from(it) * interval);
            for distance in distances.take_while(|&it| it < passage.to) {
                let (position, floor) =
                    (passage.at(ray, distance), Floor::of(passage.tile, passage.polygon));
                found.extend(
                    heights
                        .contains(&position.y)
                        .then_some((distance, Landing { position, floor })),
                );
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|it| it.1).collect()
    }

    /// Whether two legs, which bend aside by at most half the distance, lead from one end to the other.
    pub fn is_short_walk(&mut self, [from, to]: [DVec3; 2], reach: &Reach) -> bool {
        let [start, end] = [from, to].map(|it| DVec2::new(it.x, it.z));
        [0.25, -0.25, 0.5, -0.5].into_iter().any(|aside| {
            let bend = start.midpoint(end) + (end - start).perp() * aside;
            let arrival = [bend, end].into_iter().try_fold(from, |origin, target| {
                let (direction, length) =
                    (target - DVec2::new(origin.x, origin.z)).normalize_and_length();
                let ray = Ray { origin, direction };
                self.cast(&ray, length);
                let (walked, height) = self.walk(&ray, reach);
                (walked > length - reach.step / 64.0)
                    .then_some(DVec3::new(target.x, height, target.y))
            });
            arrival.is_some_and(|it| (it.y - to.y).abs() <= reach.height_error)
        })
    }
}
