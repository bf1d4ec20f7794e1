//! Checks a mesh by clipping every triangle of its level. It knows nothing of voxels but their size.

use navtile::{DVec2, DVec3, Fine, Mesh, Query, Triangles};

/// The parts of the triangles that lie in a box.
fn clipped(level: &Triangles, low: DVec3, high: DVec3) -> impl Iterator<Item = Vec<DVec3>> {
    let meets = move |&[a, b, c]: &[DVec3; 3]| {
        a.min(b).min(c).cmple(high).all() && a.max(b).max(c).cmpge(low).all()
    };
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
    (0..level.len()).map(|at| level.corners(at)).filter(meets).map(clip)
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
    // The ground may rise and fall under the agent, so only its middle must be clear all round.
    let (waist, chest) = (0.62 * agent.height, 0.7 * agent.height);
    let room = around(agent.radius, waist, chest).map(|ring| distance(&ring, point));
    let room = room.fold(f64::INFINITY, f64::min);
    (room < agent.radius - voxel / 4.0).then(|| format!("a wall is {room} from {point}"))
}

/// Corners, points on the edges and points inside, of polygons chosen at random.
pub fn sample(mesh: &Mesh, count: usize, rng: &mut fastrand::Rng) -> Vec<DVec3> {
    let all = mesh.tiles().flat_map(|tile| tile.polygons().iter().map(move |p| (tile, p)));
    let (polygons, settings): (Vec<_>, _) = (all.collect(), mesh.settings());
    let point = |_| {
        let (tile, polygon) = polygons[rng.usize(..polygons.len())];
        let ring: Vec<_> = tile.vertices(polygon).map(|at| Fine::from(at).as_dvec2()).collect();
        let mut at = ring[rng.usize(..ring.len())];
        for _ in 0..rng.usize(..4) {
            at = at.lerp(ring[rng.usize(..ring.len())], rng.f64());
        }
        let local = Fine::round(at.x, at.y);
        let plan = settings.to_world(settings.origin(tile.coord()) + local);
        DVec3::new(plan.x, settings.height_to_world(tile.heights(polygon).at(local)), plan.y)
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
