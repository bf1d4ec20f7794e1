//! Paths, rays, slides and points, for one size of agent under one filter.

use std::rc::Rc;

use navtile::{Goal, Hit, Location, Outcome, PathOptions};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::edits::{obstacle_id, user_number};
use crate::mesh::{Mesh, Shared};
use crate::numbers::{area, groups, whole};
use crate::reply::{Address, reply};

#[wasm_bindgen]
extern "C" {
    /// A function that gives numbers from 0 to 1.
    #[wasm_bindgen(typescript_type = "() => number")]
    pub type Random;

    #[wasm_bindgen(method, catch)]
    fn call(this: &Random) -> std::result::Result<f64, JsValue>;
}

#[wasm_bindgen]
pub struct Filter(pub(crate) navtile::Filter);

#[wasm_bindgen]
impl Filter {
    /// `costs` has each area, followed by its cost.
    #[wasm_bindgen(constructor)]
    pub fn new(excluded: &[f64], costs: &[f64], keys: &[f64]) -> Result<Filter> {
        let mut filter = navtile::Filter::new();
        for &[id, cost] in groups("costs", costs)? {
            filter = filter.costing(area(id)?, cost)?;
        }
        for &id in excluded {
            filter = filter.excluding(area(id)?);
        }
        for &key in keys {
            filter = filter.with_key(whole("key", key)?)?;
        }
        Ok(Self(filter))
    }
}

#[wasm_bindgen]
pub struct PathSettings(pub(crate) PathOptions);

#[wasm_bindgen]
impl PathSettings {
    #[wasm_bindgen(constructor)]
    pub fn new(
        limit: Option<f64>,
        slack: f64,
        closest: bool,
        clearance: f64,
        variation: f64,
        seed: f64,
    ) -> Result<PathSettings> {
        Ok(Self(PathOptions {
            limit,
            slack,
            closest,
            clearance,
            variation,
            seed: whole("seed", seed)?,
        }))
    }
}

/// A goal is five numbers: its kind, a position or an obstacle's id, and a distance.
pub fn to_goal([kind, x, y, z, distance]: [f64; 5]) -> Result<Goal> {
    Ok(match kind {
        0.0 => [x, y, z].into(),
        1.0 => Goal::within([x, y, z], distance),
        _ => Goal::beside(obstacle_id(x)?, distance),
    })
}

/// The outcome's place in `STATUSES` of `query.ts`.
pub fn status(outcome: Outcome) -> f64 {
    match outcome {
        Outcome::Complete(_) => 0.0,
        Outcome::Partial(_) => 1.0,
        Outcome::OverLimit => 2.0,
        Outcome::NeedsTiles => 3.0,
        Outcome::OffMesh => 4.0,
        _ => 5.0,
    }
}

#[wasm_bindgen]
pub struct Query {
    meshes: Shared,
    size: usize,
    query: navtile::Query,
}

#[wasm_bindgen]
impl Query {
    #[wasm_bindgen(constructor)]
    pub fn new(mesh: &Mesh, size: f64) -> Result<Query> {
        Ok(Self {
            meshes: Rc::clone(&mesh.0),
            size: mesh.size(size)?,
            query: navtile::Query::new(),
        })
    }

    pub fn set_filter(&mut self, filter: Filter) {
        self.query.set_filter(&filter.0);
    }

    pub fn path(
        &mut self,
        x: f64,
        y: f64,
        z: f64,
        to_x: f64,
        to_y: f64,
        to_z: f64,
    ) -> Result<Address> {
        self.find_path([x, y, z], &[[to_x, to_y, to_z].into()], &PathOptions::default(), false)
    }

    pub fn path_with(
        &mut self,
        x: f64,
        y: f64,
        z: f64,
        goals: &[f64],
        settings: PathSettings,
        is_draped: bool,
    ) -> Result<Address> {
        let goals = groups("goals", goals)?.iter().map(|&goal| to_goal(goal));
        self.find_path([x, y, z], &goals.collect::<Result<Vec<_>>>()?, &settings.0, is_draped)
    }

    /// Gives the share that was clear, and then what a slide does.
    pub fn raycast(
        &mut self,
        x: f64,
        y: f64,
        z: f64,
        to_x: f64,
        to_y: f64,
        to_z: f64,
    ) -> Result<Address> {
        let mesh = &self.meshes.borrow()[self.size];
        let ray = self.query.raycast(mesh, [x, y, z], [to_x, to_y, to_z])?;
        Ok(ray.map_or(0, |ray| reply_move(Some(ray.share), ray.end(), ray.hit)))
    }

    /// Gives the end, whether a wall was met, and if so its normal.
    pub fn slide(
        &mut self,
        x: f64,
        y: f64,
        z: f64,
        to_x: f64,
        to_y: f64,
        to_z: f64,
    ) -> Result<Address> {
        let mesh = &self.meshes.borrow()[self.size];
        let slide = self.query.slide(mesh, [x, y, z], [to_x, to_y, to_z])?;
        Ok(slide.map_or(0, |slide| reply_move(None, slide.end, slide.hit)))
    }

    pub fn locate(&self, x: f64, y: f64, z: f64) -> Result<Address> {
        Ok(reply_location(self.query.locate(&self.meshes.borrow()[self.size], [x, y, z])?))
    }

    pub fn nearest(&self, x: f64, y: f64, z: f64, range: f64) -> Result<Address> {
        Ok(reply_location(self.query.nearest(
            &self.meshes.borrow()[self.size],
            [x, y, z],
            range,
        )?))
    }

    /// Gives the wall's point, its normal and its distance.
    pub fn nearest_wall(&mut self, x: f64, y: f64, z: f64, radius: f64) -> Result<Address> {
        let wall = self.query.nearest_wall(&self.meshes.borrow()[self.size], [x, y, z], radius)?;
        Ok(wall.map_or(0, |wall| {
            reply(|out| {
                out.point(wall.position);
                out.point(wall.normal);
                out.numbers([wall.distance]);
            })
        }))
    }

    pub fn random_point(&mut self, random: &Random) -> Result<Address> {
        let mesh = self.snapshot();
        Ok(reply_location(self.query.random_point(&mesh, draws(random))?))
    }

    /// Within `radius` of a point, or with no radius, anywhere that a path from it leads.
    pub fn random_point_from(
        &mut self,
        x: f64,
        y: f64,
        z: f64,
        radius: Option<f64>,
        random: &Random,
    ) -> Result<Address> {
        let mesh = self.snapshot();
        Ok(reply_location(match radius {
            Some(radius) => {
                self.query.random_point_around(&mesh, [x, y, z], radius, draws(random))?
            }
            None => self.query.random_reachable_point(&mesh, [x, y, z], draws(random))?,
        }))
    }
}

impl Query {
    /// The caller's random numbers could edit the mesh, which must not be borrowed then.
    fn snapshot(&self) -> navtile::Snapshot {
        self.meshes.borrow()[self.size].snapshot()
    }

    /// Gives the status, and with a path its length, cost and goal, its points, and for each link
    /// the point that it starts at, its id and its user number. Its draped points may follow.
    fn find_path(
        &mut self,
        from: [f64; 3],
        goals: &[Goal],
        options: &PathOptions,
        is_draped: bool,
    ) -> Result<Address> {
        let mesh = &self.meshes.borrow()[self.size];
        let outcome = self.query.path_with(mesh, from, goals.iter().copied(), options)?;
        let mut draped = Vec::new();
        if let Some(path) = outcome.path().filter(|_| is_draped) {
            mesh.drape(path, &mut draped)?;
        }
        Ok(reply(|out| {
            out.numbers([status(outcome)]);
            let Some(path) = outcome.path() else { return };
            out.numbers([path.length(), path.cost(), path.goal() as f64]);
            out.points(path.points().iter().copied());
            out.list(|out| {
                for it in path.crossings() {
                    out.numbers([it.point as f64, it.link.to_bits() as f64, user_number(it.user)]);
                }
            });
            out.points(draped);
        }))
    }
}

/// A function that throws gives NaN, which the library refuses.
fn draws(random: &Random) -> impl FnMut() -> f64 {
    || random.call().unwrap_or(f64::NAN)
}

fn reply_location(location: Option<Location>) -> Address {
    location.map_or(0, |location| reply(|out| out.point(location.position())))
}

fn reply_move(share: Option<f64>, end: Location, hit: Option<Hit>) -> Address {
    reply(|out| {
        share.into_iter().for_each(|share| out.numbers([share]));
        out.point(end.position());
        out.numbers([hit.is_some().into()]);
        hit.into_iter().for_each(|hit| out.point(hit.normal));
    })
}
