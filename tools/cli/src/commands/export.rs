//! `navtile export`

use std::collections::HashMap;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};
use navtile::{Area, DVec3, debug};

use crate::input::SizeChoice;
use crate::output::{Destination, print};

/// Write a world's walkable surface as OBJ, for Blender or an engine
#[derive(clap::Args)]
pub struct Export {
    /// The world file
    world: PathBuf,
    #[command(flatten)]
    agent: SizeChoice,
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
        let mesh = self.agent.load(&self.world)?;
        let mut obj = Obj::default();
        for tile in mesh.tiles() {
            for polygon in tile.polygons() {
                for face in debug::faces(tile, polygon) {
                    obj.add_face(polygon.area, &face)?;
                }
            }
        }
        destination.write(format!("o navmesh\n{}{}", obj.vertices, obj.faces).as_bytes())?;
        print(format_args!("wrote {}, {} faces", self.output.display(), obj.face_count))
    }
}

/// The two halves of the file. Faces share a vertex wherever they have one in the same place.
#[derive(Default)]
struct Obj {
    vertices: String,
    faces: String,
    numbers: HashMap<[u64; 3], usize>,
    face_count: usize,
    area: Option<Area>,
}

impl Obj {
    fn add_face(&mut self, area: Area, corners: &[DVec3]) -> Result<()> {
        if self.area.replace(area) != Some(area) {
            writeln!(self.faces, "g area_{}", area.0)?;
        }
        self.faces.push('f');
        for &DVec3 { x, y, z } in corners {
            let next = self.numbers.len() + 1;
            let number = *self.numbers.entry([x, y, z].map(f64::to_bits)).or_insert(next);
            if number == next {
                writeln!(self.vertices, "v {x} {y} {z}")?;
            }
            write!(self.faces, " {number}")?;
        }
        self.faces.push('\n');
        self.face_count += 1;
        Ok(())
    }
}
