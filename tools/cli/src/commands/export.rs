//! `navtile export`

use std::collections::HashMap;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};
use navtile::{Area, DVec2, Fine, Polygon, Tile, Vertex};

use crate::input::load_world;
use crate::output::{Destination, print};

/// Write a world's walkable surface as OBJ, for Blender or an engine
#[derive(clap::Args)]
pub struct Export {
    /// The world file
    world: PathBuf,
    /// The .obj file to write
    #[arg(short, long, value_name = "FILE", value_parser = obj_name())]
    output: PathBuf,
}

fn obj_name() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        let is_obj = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("obj"));
        is_obj.then_some(path).ok_or("the name must end in .obj")
    })
}

impl Export {
    pub fn execute(self) -> Result<()> {
        let destination = Destination::new(&self.output, &[&self.world])?;
        let (_, mesh) = load_world(&self.world)?;
        let mut obj = Obj::default();
        for tile in mesh.tiles() {
            for polygon in tile.polygons() {
                for piece in flat_pieces(tile, polygon) {
                    obj.add_face(tile, polygon, &piece)?;
                }
            }
        }
        destination.write(format!("o navmesh\n{}{}", obj.vertices, obj.faces).as_bytes())?;
        print(format_args!("wrote {}, {} faces", self.output.display(), obj.face_count))
    }
}

/// A polygon cut along the folds of the ground. Corners are relative to the tile.
fn flat_pieces(tile: &Tile, polygon: &Polygon) -> Vec<Vec<Fine>> {
    let heights = tile.heights(polygon);
    if heights.is_plane() {
        return vec![tile.vertices(polygon).map(Fine::from).collect()];
    }
    let plan = |vertex: Vertex| Fine::from(vertex).as_dvec2();
    let ring: Vec<_> = tile.vertices(polygon).map(plan).collect();
    let [low, high] = polygon.bounds.map(plan);
    let triangles =
        heights.triangles(tile.settings().span()).map(|ends| ends.map(|end| plan(end.0)));
    triangles
        .filter(|&[a, b, c]| a.min(b).min(c).cmplt(high).all() && a.max(b).max(c).cmpgt(low).all())
        .map(|[a, b, c]| {
            let clipped = [[a, b], [b, c], [c, a]].into_iter().fold(ring.clone(), keep_left);
            let mut piece: Vec<_> = clipped.iter().map(|at| Fine::round(at.x, at.y)).collect();
            piece.dedup();
            if piece.first() == piece.last() {
                piece.pop();
            }
            piece
        })
        .filter(|piece| sides(piece).map(|(a, b)| a.x * b.z - a.z * b.x).sum::<i64>() > 0)
        .collect()
}

/// The part of a convex ring that lies to the left of a line.
fn keep_left(ring: Vec<DVec2>, [from, to]: [DVec2; 2]) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for (&a, &b) in sides(&ring) {
        let [left_a, left_b] = [a, b].map(|end| (to - from).perp_dot(end - from));
        kept.extend((left_a >= 0.0).then_some(a));
        kept.extend((left_a * left_b < 0.0).then(|| a.lerp(b, left_a / (left_a - left_b))));
    }
    kept
}

fn sides<T>(ring: &[T]) -> impl Iterator<Item = (&T, &T)> {
    ring.iter().zip(ring.iter().cycle().skip(1))
}

/// The two halves of the file. Faces share a vertex wherever they have one in the same place.
#[derive(Default)]
struct Obj {
    vertices: String,
    faces: String,
    numbers: HashMap<[i64; 3], usize>,
    face_count: usize,
    area: Option<Area>,
}

impl Obj {
    fn add_face(&mut self, tile: &Tile, polygon: &Polygon, corners: &[Fine]) -> Result<()> {
        let settings = tile.settings();
        if self.area.replace(polygon.area) != Some(polygon.area) {
            writeln!(self.faces, "g area_{}", polygon.area.0)?;
        }
        self.faces.push('f');
        // Counter-clockwise in (x, z) is clockwise seen from above.
        for &local in corners.iter().rev() {
            let (point, y) =
                (settings.origin(tile.coord()) + local, tile.heights(polygon).at(local));
            let next = self.numbers.len() + 1;
            let number = *self.numbers.entry([point.x, y, point.z]).or_insert(next);
            if number == next {
                let (plan, y) = (settings.to_world(point), settings.height_to_world(y));
                writeln!(self.vertices, "v {} {y} {}", plan.x, plan.y)?;
            }
            write!(self.faces, " {number}")?;
        }
        self.faces.push('\n');
        self.face_count += 1;
        Ok(())
    }
}
