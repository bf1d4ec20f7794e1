//! The dynamic constrained Delaunay triangulation, alone.

use navtile::Point;
use navtile::cdt::Cdt;
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::numbers::whole;
use crate::reply::{Address, reply};

#[wasm_bindgen]
pub struct Triangulation(Cdt);

fn point(x: f64, z: f64) -> Result<Point> {
    Ok(Point::new(whole("point's x", x)?, whole("point's z", z)?))
}

#[wasm_bindgen]
impl Triangulation {
    #[wasm_bindgen(constructor)]
    pub fn new(x: f64, z: f64, max_x: f64, max_z: f64) -> Result<Triangulation> {
        Ok(Self(Cdt::new(point(x, z)?, point(max_x, max_z)?)?))
    }

    pub fn insert(&mut self, x: f64, z: f64) -> Result<()> {
        Ok(self.0.insert(point(x, z)?)?)
    }

    pub fn remove(&mut self, x: f64, z: f64) -> Result<()> {
        Ok(self.0.remove(point(x, z)?)?)
    }

    pub fn enforce(&mut self, x: f64, z: f64, to_x: f64, to_z: f64) -> Result<()> {
        Ok(self.0.enforce(point(x, z)?, point(to_x, to_z)?)?)
    }

    pub fn release(&mut self, x: f64, z: f64, to_x: f64, to_z: f64) -> Result<()> {
        Ok(self.0.release(point(x, z)?, point(to_x, to_z)?)?)
    }

    /// Lists of each triangle's corners, and of whether the edge from each corner is constrained.
    pub fn triangles(&self) -> Address {
        let edges = || self.0.faces().flat_map(|edge| [edge, edge.next(), edge.prev()]);
        let corners = edges().map(|edge| self.0.origin(edge));
        reply(|out| {
            out.list(|out| corners.for_each(|at| out.numbers([at.x.into(), at.z.into()])));
            out.list(|out| edges().for_each(|it| out.numbers([self.0.is_constrained(it).into()])));
        })
    }
}
