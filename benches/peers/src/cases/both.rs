//! A level as both sides bake it, for the cases that only query.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use navtile::{DVec3, Mesh};

use super::common::{distance, narrow, random};
use crate::level::{AGENT, Level, Surface};
use crate::peers::detour::Detour;
use crate::peers::recast::Recast;
use crate::scene::{Pair, pairs_among};
use crate::trial::Trial;

/// The two meshes.
pub struct Both {
    pub mesh: Mesh,
    pub detour: Detour,
}

impl Both {
    /// Bakes the level of that name.
    pub fn bake(trial: Trial, name: &'static str) -> Result<Self> {
        Self::of_level(trial, &Level::read(name)?)
    }

    /// Bakes any level.
    pub fn of_level(trial: Trial, level: &Level) -> Result<Self> {
        let detour = Detour::bake(&Recast::new(level, trial.peer_tile))?;
        Ok(Self { mesh: level.bake()?.mesh()?, detour })
    }

    /// Of `tries` random places on Detour's largest island, those that navtile has too.
    pub fn places(&self, tries: usize) -> Result<Vec<DVec3>> {
        let island = Surface::largest(self.detour.islands())?;
        let mut random = random();
        let mut places = Vec::new();
        for _ in 0..tries {
            let at = island.place(&mut random);
            let Some(ours) = self.mesh.locate(at)?.map(|floor| floor.position()) else { continue };
            let theirs = self.detour.nearest(narrow(ours.into()), AGENT.radius as f32)?;
            let is_here = |found: [f64; 3]| distance(found, at.into()) < 0.01;
            if is_here(ours.into()) && theirs.is_some_and(|to| is_here(to.position.map(f64::from)))
            {
                places.push(ours);
            }
        }
        ensure!(2 * places.len() > tries, "the meshes share only {} places", places.len());
        Ok(places)
    }

    /// Pairs of shared places whose distance in plan is within `reach`, in metres.
    pub fn pairs(&self, count: usize, reach: RangeInclusive<f64>) -> Result<Vec<Pair>> {
        const PLACES: usize = 5000;
        let places = Vec::from_iter(self.places(PLACES)?.iter().map(DVec3::to_array));
        Ok(pairs_among(&places, reach).take(count).collect())
    }
}
