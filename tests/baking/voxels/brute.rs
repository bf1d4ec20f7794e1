//! Checks a mesh by clipping every triangle of its level. It knows nothing of voxels but their size.

use navtile::{Agent, DVec2, DVec3, Fine, Mesh, Polygon, Query, Tile, Triangles};
use navtile_testing::scene::Soup;

/// Whether the box round a triangle meets another.
fn meets(&[a, b, c]: &[DVec3; 3], low: DVec3, high: DVec3) -> bool {
    a.min(b).min(c).cmple(high).all() && a.max(b).max(c).cmpge(low).all()
}

/// The parts of the triangles that lie in a box.
fn clipped(level: &Triangles, low: DVec3, high: DVec3) -> impl Iterator<Item = Vec<DVec3>> {
    let clip = move |corners: [DVec3; 3]| {
        (0..6).fold(corners.to_vec(), |ring, face| {
            let axis = face / 2;
            let depth = |p: DVec3| [p[axis] - low[axis], high[axis] - p[axis]][face % 2];
            let mut kept = Vec::new();
            for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                kept.extend((depth(a) >= 0.0).then_some(a));
                let crosses = (depth(a) >= 0.0) != (depth(b) >= 0.0);
                kept.extend(crosses.then(|| a.lerp(b, depth(a) / (depth(a) - depth(b)))));
            }
            kept
        })
    };
    (0..level.len())
        .map(|at| level.corners(at))
        .filter(move |corners| meets(corners, low, high))
        .map(clip)
}

/// The distance in plan from `point` to the nearest side of `ring`.
fn distance(ring: &[DVec3], point: DVec3) -> f64 {
    let plan = |p: &DVec3| DVec2::new(p.x - point.x, p.z - point.z);
    let sides = ring.iter().map(plan).zip(ring.iter().map(plan).cycle().skip(1));
    let nearest = |(a, b): (DVec2, DVec2)| {
        a.lerp(b, (a.dot(a - b) / a.distance_squared(b).max(1e-18)).clamp(0.0, 1.0)).length()
    };
    sides.map(nearest).fold(f64::INFINITY, f64::min)
}

/// What is wrong with standing at `point`.
fn fault(level: &Triangles, mesh: &Mesh, voxel: f64, point: DVec3) -> Option<String> {
    let agent = mesh.settings().agent();
    let around = |plan: f64, low: f64, high: f64| {
        clipped(level, point + DVec3::new(-plan, low, -plan), point + DVec3::new(plan, high, plan))
    };
    let near = around(2.0 * voxel, -2.0 * agent.climb - voxel, 2.0 * agent.climb + voxel).flatten();
    let (low, high) =
        near.fold((f64::MAX, f64::MIN), |(low, high), p| (low.min(p.y), high.max(p.y)));
    let error = voxel;
    if !(low - error..=high + error).contains(&point.y) {
        return Some(format!("the floor near {point} is from {low} to {high}"));
    }
    let (feet, head) = (high - point.y + 1e-6, low - point.y + agent.height - error);
    if feet < head && around(1e-3, feet, head).any(|ring| !ring.is_empty()) {
        return Some(format!("there is no headroom at {point}"));
    }
    let room = room(level, mesh, point);
    let least = agent.radius - (0.75 * voxel).min(0.25 * agent.radius);
    (room < least).then(|| format!("a wall is {room} from {point}"))
}

/// The distance from `point` to the nearest wall, if that is within the radius.
fn room(level: &Triangles, mesh: &Mesh, point: DVec3) -> f64 {
    let Agent { radius, height, .. } = *mesh.settings().agent();
    // The ground may rise and fall under the agent, so only its middle must be clear all round.
    let waist = point + DVec3::new(-radius, 0.62 * height, -radius);
    let chest = point + DVec3::new(radius, 0.7 * height, radius);
    clipped(level, waist, chest).map(|ring| distance(&ring, point)).fold(f64::INFINITY, f64::min)
}

/// Whether a ray up from `point` meets a face from behind first, and leaves more than it enters.
pub fn is_inside_solid(level: &Triangles, point: DVec3) -> bool {
    let hits = (0..level.len()).filter_map(|at| {
        let [a, b, c] = level.corners(at).map(|corner| corner - point);
        let weights = DVec3::new(b.cross(c).y, c.cross(a).y, a.cross(b).y);
        let rise = weights.dot(DVec3::new(a.y, b.y, c.y)) / weights.element_sum();
        let is_hit = weights.min_element() > 0.0 || weights.max_element() < 0.0;
        is_hit.then_some((rise, weights.x.signum()))
    });
    let hits = hits.filter(|&(rise, _)| rise > 0.5);
    let first = |side: f64| {
        hits.clone().filter(|hit| hit.1 == side).fold(f64::MAX, |low, hit| low.min(hit.0))
    };
    first(1.0) <= first(-1.0) + 0.01 && hits.clone().map(|hit| hit.1).sum::<f64>() > 0.0
}

/// How near the polygons of some meshes come to walls.
#[derive(Debug, Default)]
pub struct Rooms {
    /// For each polygon, the least distance from its edges to a wall, in radii.
    of_polygons: Vec<f64>,
}

impl Rooms {
    pub fn measure(&mut self, level: &Triangles, mesh: &Mesh) {
        let Agent { radius, height, .. } = *mesh.settings().agent();
        for tile in mesh.tiles() {
            for polygon in tile.polygons() {
                let ring =
                    Vec::from_iter(tile.vertices(polygon).map(|at| Fine::from(at).as_dvec2()));
                let place = |at: DVec2| place(mesh, tile, polygon, at);
                let mut points = Vec::new();
                for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                    let parts = (12.0 * place(a).distance(place(b)) / radius).ceil();
                    points
                        .extend((0..parts as u32).map(|k| place(a.lerp(b, f64::from(k) / parts))));
                }
                let low = points.iter().copied().fold(DVec3::INFINITY, DVec3::min) - radius;
                let high = points.iter().copied().fold(DVec3::NEG_INFINITY, DVec3::max) + height;
                let all = (0..level.len()).map(|at| level.corners(at));
                let near = Soup(all.filter(|corners| meets(corners, low, high)).collect()).level();
                let rooms = points.iter().map(|&point| room(&near, mesh, point) / radius);
                self.of_polygons.push(rooms.fold(1.0, f64::min));
            }
        }
    }

    /// For a radius of 0.4, all polygons must keep 0.30 from walls and 99% must keep 0.34.
    #[track_caller]
    pub fn check(&self) {
        let least = self.of_polygons.iter().copied().fold(1.0, f64::min);
        let tight = self.of_polygons.iter().filter(|&&room| room < 0.85).count();
        let all = self.of_polygons.len();
        assert!(least >= 0.75 && 100 * tight <= all, "{least} radii; {tight} of {all} are tight");
    }
}

/// The point of a polygon that is at `at` in its tile.
fn place(mesh: &Mesh, tile: &Tile, polygon: &Polygon, at: DVec2) -> DVec3 {
    let (settings, local) = (mesh.settings(), Fine::round(at.x, at.y));
    let plan = settings.to_world(settings.origin(tile.coord()) + local);
    DVec3::new(plan.x, settings.height_to_world(tile.heights(polygon).at(local)), plan.y)
}

/// Corners, points on the edges and points inside, of polygons chosen at random.
pub fn sample(mesh: &Mesh, count: usize, rng: &mut fastrand::Rng) -> Vec<DVec3> {
    let all = mesh.tiles().flat_map(|tile| tile.polygons().iter().map(move |p| (tile, p)));
    let polygons = Vec::from_iter(all);
    let point = |_| {
        let (tile, polygon) = polygons[rng.usize(..polygons.len())];
        let ring: Vec<_> = tile.vertices(polygon).map(|at| Fine::from(at).as_dvec2()).collect();
        let mut at = ring[rng.usize(..ring.len())];
        for _ in 0..rng.usize(..4) {
            at = at.lerp(ring[rng.usize(..ring.len())], rng.f64());
        }
        place(mesh, tile, polygon, at)
    };
    (0..count).map(point).collect()
}

/// Checks `count` points of the mesh, and every step along paths between some of them.
#[track_caller]
pub fn check(level: &Triangles, mesh: &Mesh, voxel: f64, count: usize) {
    let mut points = sample(mesh, count, &mut fastrand::Rng::with_seed(1));
    let (mut query, stride) = (Query::new(), mesh.settings().agent().radius.max(voxel) / 2.0);
    let mut paths_left = count / 100;
    for ends in points.clone().chunks_exact(2) {
        if paths_left == 0 {
            break;
        }
        let Some(path) = query.path(mesh, ends[0], ends[1]).unwrap().path() else { continue };
        paths_left -= 1;
        for leg in path.points().windows(2) {
            let (mut y, strides) = (leg[0].y, (leg[0].distance(leg[1]) / stride).ceil());
            for along in 0..strides as u32 {
                let at = leg[0].lerp(leg[1], f64::from(along) / strides).with_y(y);
                let found = mesh.locate(at).unwrap().expect("a path stays on the mesh").position();
                y = found.y;
                points.push(found);
            }
        }
    }
    assert_eq!(paths_left, 0, "too few of the points are joined by paths");
    let faults: Vec<_> = points.iter().filter_map(|&at| fault(level, mesh, voxel, at)).collect();
    assert!(
        faults.is_empty(),
        "{} of {}: {:#?}",
        faults.len(),
        points.len(),
        &faults[..faults.len().min(6)]
    );
}
