//! Lines and triangles to draw a mesh with.

use navtile::{DoorState, Exit, debug};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::mesh::Mesh;
use crate::numbers::tile;
use crate::reply::{Address, reply};

#[wasm_bindgen]
impl Mesh {
    /// A list of each loaded tile's x, z and stamp.
    pub fn tiles(&self, size: f64) -> Result<Address> {
        let mesh = &self.0.borrow()[self.size(size)?];
        let row = |coord: navtile::TileCoord| {
            let stamp = debug::stamp(mesh, coord).map_or(0, debug::Stamp::to_bits);
            [coord.x.into(), coord.z.into(), stamp as f64]
        };
        Ok(reply(|out| out.list(|out| mesh.tiles().for_each(|it| out.numbers(row(it.coord()))))))
    }

    /// Lists of the floor's triangles, their areas, the walls, the other edges, the triangles under
    /// doors, and their doors.
    pub fn tile_geometry(&self, size: f64, x: f64, z: f64) -> Result<Address> {
        let (mesh, coord) = (&self.0.borrow()[self.size(size)?], tile(x, z)?);
        let Some(tile) = mesh.tile(coord) else { return Ok(0) };
        let (mut floor, mut areas, mut walls, mut edges) = (vec![], vec![], vec![], vec![]);
        for polygon in tile.polygons() {
            floor.extend(debug::triangles(tile, polygon).flatten());
            areas.resize(floor.len() / 3, f64::from(polygon.area.0));
            for (line, exit) in debug::edges(tile, polygon) {
                if exit == Exit::Wall { &mut walls } else { &mut edges }.extend(line);
            }
        }
        let doors = Vec::from_iter(debug::doors(mesh, coord));
        Ok(reply(|out| {
            out.points(floor);
            out.list(|out| areas.into_iter().for_each(|area| out.numbers([area])));
            out.points(walls);
            out.points(edges);
            out.points(Vec::from_iter(doors.iter().flat_map(|&(corners, _)| corners)));
            out.list(|out| doors.iter().for_each(|(_, id)| out.numbers([id.to_bits() as f64])));
        }))
    }

    /// Lists of the lines of the links that are open, and of the others.
    pub fn link_geometry(&self, size: f64) -> Result<Address> {
        let mesh = &self.0.borrow()[self.size(size)?];
        let mut lines = [Vec::new(), Vec::new()];
        for (id, link) in mesh.off_mesh_links() {
            let is_barred = mesh.off_mesh_door_state(id)? != DoorState::Open;
            lines[usize::from(is_barred)].extend(debug::off_mesh_link(link).as_flattened());
        }
        Ok(reply(|out| lines.into_iter().for_each(|lines| out.points(lines))))
    }
}
