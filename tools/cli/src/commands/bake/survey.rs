//! Looks over a 3D level before it is baked, for signs that it was read with the wrong options.

use navtile::{DVec3, Heightmap, Level, ReadOptions, Triangles, UpAxis};

/// How a 3D level was read, as rows of a table. Its size shows a wrong scale or axis at once.
pub fn rows(level: &Level, options: &ReadOptions) -> Vec<(&'static str, String)> {
    let (Level::Triangles(triangles) | Level::Walkable(triangles)) = level else {
        return Vec::new();
    };
    let DVec3 { x, y, z } = extent(triangles);
    let kind = if options.walkable { ", taken as walkable" } else { "" };
    let heightmaps = triangles.heightmaps().iter().map(|heightmap| {
        let (columns, rows) = (heightmap.columns(), heightmap.rows());
        ("heightmap", format!("{columns} by {rows} samples, {} apart", heightmap.spacing()))
    });
    let rows = [
        ("triangles", format!("{}{kind}", triangles.len())),
        ("extent", format!("{x:.2} by {z:.2}, and {y:.2} high")),
        ("scale", options.scale.to_string()),
        ("up", format!("{:?}", options.up).to_lowercase()),
    ];
    heightmaps.chain(rows).collect()
}

/// What seems wrong with the level, each with its remedy.
pub fn doubts(level: &Level, options: &ReadOptions) -> impl Iterator<Item = String> {
    let up = doubt_about_up(level, options.up)
        .map(|advice| format!("the level seems to lie on its side: {advice}"));
    let walkable = doubt_about_walkable(level)
        .map(|advice| format!("it has too much wall for a navmesh: {advice}"));
    up.into_iter().chain(walkable)
}

/// A level that lies on its side can still bake, with its walls for floor. It is then thin
/// along Z, and more of it faces where the other axis would be up than faces up.
fn doubt_about_up(level: &Level, up: UpAxis) -> Option<&'static str> {
    let (Level::Triangles(triangles) | Level::Walkable(triangles)) = level else { return None };
    if !triangles.heightmaps().is_empty() {
        // Props on terrain need no floor of their own.
        return None;
    }
    let (other_up, advice) = match up {
        UpAxis::Y => (DVec3::Z, "if Z is up in the file, add --up z"),
        _ => (DVec3::NEG_Z, "if Y is up in the file, leave out --up z"),
    };
    let facing = |way: DVec3| -> f64 {
        normals(triangles).filter(|it| it.dot(way) > 0.7 * it.length()).map(DVec3::length).sum()
    };
    let DVec3 { x, y, z } = extent(triangles);
    (1.5 * z < x.min(y) && facing(other_up) > facing(DVec3::Y)).then_some(advice)
}

/// A whole level can be taken as walkable, but its floors then overlap and searches are very slow.
fn doubt_about_walkable(level: &Level) -> Option<&'static str> {
    let Level::Walkable(triangles) = level else { return None };
    let walls = normals(triangles).filter(|it| it.y.abs() < 0.2 * it.length());
    let all: f64 = normals(triangles).map(DVec3::length).sum();
    (walls.map(DVec3::length).sum::<f64>() > all / 4.0)
        .then_some("leave out --walkable, or choose the navmesh with --only")
}

/// Each is as long as twice its triangle's area.
fn normals(triangles: &Triangles) -> impl Iterator<Item = DVec3> {
    let corners = (0..triangles.len()).map(|index| triangles.corners(index));
    corners.map(|[a, b, c]| (b - a).cross(c - a))
}

fn extent(triangles: &Triangles) -> DVec3 {
    let terrain = triangles.heightmaps().iter().flat_map(Heightmap::bounds);
    let points = triangles.vertices().iter().copied().chain(terrain);
    let [low, high] =
        [DVec3::min, DVec3::max].map(|pick| points.clone().reduce(pick).unwrap_or_default());
    high - low
}
