//! The buildings that rise and fall round a marching army, and the doors that change before it.

use std::collections::VecDeque;

use anyhow::{Context, Result};
use navtile::{Crowd, DVec2, DVec3, DoorId, DoorState, Mesh, Obstacle, ObstacleId, Query};

use super::{GridMap, Pair, random};
use crate::plan::plan;
use crate::rounds::Round;

/// The frames from one edit to the next.
const INTERVAL: usize = 5;
/// No building falls while fewer stand.
const MIN_BUILDINGS: usize = 6;

/// In metres.
const BUILDING_WIDTH: f64 = 5.0;
const DOOR_WIDTH: f64 = 8.0;
/// How far before a unit a building rises.
const AHEAD: f64 = 20.0;
/// How far along each way its doors stand.
const DOOR_PLACES: [f64; 4] = [40.0, 70.0, 150.0, 400.0];

#[derive(Clone, Copy)]
enum Edit {
    RaiseAhead,
    RaiseOnUnit,
    RaiseAnywhere,
    Raze,
    SwitchDoor,
}

/// The edits come in this order, over and over.
const CYCLE: [Edit; 10] = {
    use Edit::*;
    [
        RaiseAhead,
        SwitchDoor,
        RaiseAnywhere,
        Raze,
        RaiseAhead,
        Raze,
        SwitchDoor,
        RaiseOnUnit,
        Raze,
        Raze,
    ]
};

pub struct Works {
    /// The oldest is first.
    buildings: VecDeque<ObstacleId>,
    doors: Vec<DoorId>,
    random: fastrand::Rng,
    frame: usize,
}

impl Works {
    /// Puts open doors across the shortest path of each way.
    pub fn new(mesh: &mut Mesh, ways: &[Pair]) -> Result<Self> {
        let (mut query, mut doors) = (Query::new(), Vec::new());
        for &[from, to] in ways {
            let corners = query.path(mesh, from, to)?.path().context("there is no way")?.points();
            for length in DOOR_PLACES {
                let [middle, next] = [length, length + 1.0].map(|it| along(corners, it));
                let Some(heading) = (next - middle).try_normalize() else { continue };
                let half = heading.perp() * DOOR_WIDTH / 2.0;
                let shape = Obstacle::wall(middle - half, middle + half, 0.5);
                doors.push(mesh.add_door(&shape, DoorState::Open)?);
            }
        }
        Ok(Self { buildings: VecDeque::new(), doors, random: random(), frame: 0 })
    }

    /// Makes this frame's edit, if it has one. It times the edit and gives its name.
    pub fn advance(
        &mut self,
        mesh: &mut Mesh,
        crowd: &Crowd,
        map: &GridMap,
        round: &mut Round,
    ) -> Result<Option<&'static str>> {
        self.frame += 1;
        if !self.frame.is_multiple_of(INTERVAL) {
            return Ok(None);
        }
        let unit = self.random.usize(..crowd.agents().count());
        let unit = crowd.agents().nth(unit).context("there is no such unit")?;
        let (name, site) = match CYCLE[(self.frame / INTERVAL - 1) % CYCLE.len()] {
            Edit::RaiseAhead => {
                let way = [unit.position].into_iter().chain(crowd.corners(unit.id)?);
                ("building across the way", along(&Vec::from_iter(way), AHEAD))
            }
            Edit::RaiseOnUnit => ("building on units", plan(unit.position)),
            Edit::RaiseAnywhere => {
                ("building anywhere", plan(map.places[self.random.usize(..map.places.len())]))
            }
            Edit::Raze => return self.raze(mesh, round),
            Edit::SwitchDoor => return self.switch_door(mesh, round).map(Some),
        };
        let shape = Obstacle::rotated_box(site, DVec2::splat(BUILDING_WIDTH / 2.0), 0.0);
        self.buildings.push_back(round.time(|| mesh.add_obstacle(&shape))?);
        Ok(Some(name))
    }

    fn raze(&mut self, mesh: &mut Mesh, round: &mut Round) -> Result<Option<&'static str>> {
        if self.buildings.len() < MIN_BUILDINGS {
            return Ok(None);
        }
        let oldest = self.buildings.pop_front().context("no building stands")?;
        round.time(|| mesh.remove_obstacle(oldest))?;
        Ok(Some("building falls"))
    }

    fn switch_door(&mut self, mesh: &mut Mesh, round: &mut Round) -> Result<&'static str> {
        let door = self.doors[self.random.usize(..self.doors.len())];
        let (name, state) = match mesh.door_state(door)? {
            DoorState::Open => ("door shuts", DoorState::Shut),
            _ => ("door opens", DoorState::Open),
        };
        round.time(|| mesh.set_door(door, state))?;
        Ok(name)
    }
}

/// The point at a length along a path, or the path's end.
fn along(corners: &[DVec3], mut length: f64) -> DVec2 {
    let mut at = plan(corners[0]);
    for &corner in corners {
        let leg = at.distance(plan(corner));
        if leg > length {
            return at.lerp(plan(corner), length / leg);
        }
        length -= leg;
        at = plan(corner);
    }
    at
}
