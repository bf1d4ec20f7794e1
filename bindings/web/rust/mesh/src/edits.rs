//! Obstacles, doors and off-mesh links.

use navtile::{DoorId, DoorState, Obstacle, ObstacleId, OffMeshId, OffMeshLink};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::mesh::Mesh;
use crate::numbers::{area, groups, whole};
use crate::reply::{Address, reply};

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum ShapeKind {
    Cylinder,
    Box,
    Circle,
    Rectangle,
    Wall,
    Polygon,
}

#[wasm_bindgen]
pub struct Shape(Obstacle);

#[wasm_bindgen]
impl Shape {
    /// `numbers` are the arguments of the library's constructor, end to end.
    #[wasm_bindgen(constructor)]
    pub fn new(
        kind: ShapeKind,
        numbers: &[f64],
        low: Option<f64>,
        high: Option<f64>,
        paint: Option<f64>,
        user: f64,
    ) -> Result<Shape> {
        let mut shape = match (kind, numbers) {
            (ShapeKind::Cylinder, &[x, y, z, radius, height]) => {
                Obstacle::cylinder([x, y, z], radius, height)
            }
            (ShapeKind::Box, &[x, y, z, width, height, depth, angle]) => {
                Obstacle::upright_box([x, y, z], [width, height, depth], angle)
            }
            (ShapeKind::Circle, &[x, z, radius]) => Obstacle::circle([x, z], radius),
            (ShapeKind::Rectangle, &[x, z, half_x, half_z, angle]) => {
                Obstacle::rotated_box([x, z], [half_x, half_z], angle)
            }
            (ShapeKind::Wall, &[x, z, to_x, to_z, thickness]) => {
                Obstacle::wall([x, z], [to_x, to_z], thickness)
            }
            (ShapeKind::Polygon, points) => {
                Obstacle::polygon(groups::<_, 2>("the polygon", points)?.iter().copied())
            }
            _ => return Err(JsError::new("the shape has too few numbers")),
        };
        if low.or(high).is_some() {
            shape = shape.between(low.unwrap_or(f64::NAN), high.unwrap_or(f64::NAN));
        }
        if let Some(paint) = paint {
            shape = shape.painting(area(paint)?);
        }
        Ok(Self(shape.with_user(whole("user number", user)?)))
    }
}

enum Change {
    Add(Obstacle),
    Move(ObstacleId, Obstacle),
    Remove(ObstacleId),
}

/// Changes to obstacles, which are made all together or not at all.
#[wasm_bindgen]
#[derive(Default)]
pub struct Batch(Vec<Change>);

#[wasm_bindgen]
impl Batch {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, shape: Shape) {
        self.0.push(Change::Add(shape.0));
    }

    pub fn relocate(&mut self, id: f64, shape: Shape) -> Result<()> {
        self.0.push(Change::Move(obstacle_id(id)?, shape.0));
        Ok(())
    }

    pub fn remove(&mut self, id: f64) -> Result<()> {
        self.0.push(Change::Remove(obstacle_id(id)?));
        Ok(())
    }
}

#[wasm_bindgen]
pub struct Link(pub(crate) OffMeshLink);

#[wasm_bindgen]
impl Link {
    #[wasm_bindgen(constructor)]
    pub fn new(
        x: f64,
        y: f64,
        z: f64,
        to_x: f64,
        to_y: f64,
        to_z: f64,
        two_way: bool,
        cost: Option<f64>,
        link_area: f64,
        user: f64,
    ) -> Result<Link> {
        let (area, user) = (area(link_area)?, whole("user number", user)?);
        Ok(Self(OffMeshLink {
            two_way,
            cost,
            area,
            user,
            ..OffMeshLink::new([x, y, z], [to_x, to_y, to_z])
        }))
    }
}

pub fn obstacle_id(id: f64) -> Result<ObstacleId> {
    whole("obstacle's id", id).map(ObstacleId::from_bits)
}

fn door_id(id: f64) -> Result<DoorId> {
    whole("door's id", id).map(DoorId::from_bits)
}

fn link_id(id: f64) -> Result<OffMeshId> {
    whole("link's id", id).map(OffMeshId::from_bits)
}

/// A state crosses the boundary as its key, or as one of these.
const OPEN: f64 = f64::INFINITY;
const SHUT: f64 = f64::NEG_INFINITY;

fn to_state(state: f64) -> Result<DoorState> {
    match state {
        OPEN => Ok(DoorState::Open),
        SHUT => Ok(DoorState::Shut),
        key => whole::<u8>("key", key).map(|key| DoorState::Locked(key.into())),
    }
}

fn from_state(state: DoorState) -> f64 {
    match state {
        DoorState::Open => OPEN,
        DoorState::Locked(key) => key.into(),
        _ => SHUT,
    }
}

#[wasm_bindgen]
impl Mesh {
    /// Gives a list of the ids of the obstacles that were added.
    pub fn edit_obstacles(&self, changes: Batch) -> Result<Address> {
        let mut added = Vec::new();
        self.0.borrow_mut().batch(|batch| {
            changes.0.iter().try_for_each(|change| match change {
                Change::Add(shape) => batch.add_obstacle(shape).map(|id| added.push(id)),
                Change::Move(id, shape) => batch.move_obstacle(*id, shape),
                Change::Remove(id) => batch.remove_obstacle(*id),
            })
        })?;
        Ok(reply(|out| {
            out.list(|out| added.iter().for_each(|id| out.numbers([id.to_bits() as f64])))
        }))
    }

    pub fn rebuilt(&self) -> Address {
        reply(|out| out.tiles(&self.0.borrow().rebuilt()))
    }

    pub fn add_door(&self, state: f64, shape: Shape) -> Result<f64> {
        Ok(self.0.borrow_mut().add_door(&shape.0, to_state(state)?)?.to_bits() as f64)
    }

    pub fn set_door(&self, id: f64, state: f64) -> Result<()> {
        Ok(self.0.borrow_mut().set_door(door_id(id)?, to_state(state)?)?)
    }

    pub fn door_state(&self, id: f64) -> Result<f64> {
        Ok(from_state(self.0.borrow()[0].door_state(door_id(id)?)?))
    }

    pub fn move_door(&self, id: f64, shape: Shape) -> Result<()> {
        Ok(self.0.borrow_mut().move_door(door_id(id)?, &shape.0)?)
    }

    pub fn remove_door(&self, id: f64) -> Result<()> {
        Ok(self.0.borrow_mut().remove_door(door_id(id)?)?)
    }

    pub fn add_link(&self, link: Link) -> Result<f64> {
        Ok(self.0.borrow_mut().add_off_mesh_link(&link.0)?.to_bits() as f64)
    }

    pub fn set_link(&self, id: f64, state: f64) -> Result<()> {
        Ok(self.0.borrow_mut().set_off_mesh_link(link_id(id)?, to_state(state)?)?)
    }

    pub fn move_link(&self, id: f64, link: Link) -> Result<()> {
        Ok(self.0.borrow_mut().move_off_mesh_link(link_id(id)?, &link.0)?)
    }

    pub fn remove_link(&self, id: f64) -> Result<()> {
        Ok(self.0.borrow_mut().remove_off_mesh_link(link_id(id)?)?)
    }

    /// Three lists, of the id and the user number of each obstacle, door and link.
    pub fn list_edits(&self, size: f64) -> Result<Address> {
        let mesh = &self.0.borrow()[self.size(size)?];
        let pair = |id: u64, user: u64| [id as f64, user_number(user)];
        Ok(reply(|out| {
            out.list(|out| {
                mesh.obstacles().for_each(|(id, it)| out.numbers(pair(id.to_bits(), it.user())))
            });
            out.list(|out| {
                mesh.doors().for_each(|(id, it, _)| out.numbers(pair(id.to_bits(), it.user())))
            });
            out.list(|out| {
                mesh.off_mesh_links().for_each(|(id, it)| out.numbers(pair(id.to_bits(), it.user)))
            });
        }))
    }
}

/// The number of a generated link has no `f64`, and becomes -1.
pub fn user_number(user: u64) -> f64 {
    if user == OffMeshLink::GENERATED { -1.0 } else { user as f64 }
}
