//! The calls to the mesh that each kind of component stands for.

use bevy_ecs::entity::Entity;
use bevy_math::Affine3A;
use navtile::{
    Area, Batch, DoorId, DoorState, MeshError, MeshSet, Obstacle, ObstacleId, OffMeshId,
    OffMeshLink, TileCoord,
};

use super::track::{Applied, Change, Edit};
use super::{NavArea, NavDoor, NavLink, NavObstacle};
use crate::settings::NavPlane;

type Results<Id> = Vec<Result<Option<Id>, MeshError>>;
type ShapeChange = Change<Obstacle, ObstacleId>;

impl Edit for NavObstacle {
    type Placed = Obstacle;
    type Id = ObstacleId;

    fn place(&self, entity: Entity, affine: &Affine3A, plane: NavPlane) -> Obstacle {
        self.shape.obstacle(affine, plane).with_user(entity.to_bits())
    }

    /// One batch rebuilds each tile once. If a shape is refused, halving the batch finds it.
    fn apply(
        meshes: &mut MeshSet,
        changes: &[ShapeChange],
        rebuilt: &mut Vec<TileCoord>,
    ) -> Results<ObstacleId> {
        let apply_one = |batch: &mut Batch, change: &ShapeChange| match change {
            Change::Add(new) => batch.add_obstacle(new).map(Some),
            Change::Update { id, new, .. } => batch.move_obstacle(*id, new).map(|()| Some(*id)),
            Change::Remove(id) => batch.remove_obstacle(*id).map(|()| None),
        };
        let apply_all =
            |batch: &mut Batch| changes.iter().map(|it| apply_one(batch, it).map(Ok)).collect();
        match meshes.batch(apply_all) {
            Ok(results) => {
                rebuilt.extend(meshes.rebuilt());
                results
            }
            Err(error) if changes.len() == 1 => vec![Err(error)],
            Err(_) => {
                let halves = changes.chunks(changes.len().div_ceil(2));
                halves.flat_map(|half| Self::apply(meshes, half, rebuilt)).collect()
            }
        }
    }
}

impl Edit for NavArea {
    type Placed = Obstacle;
    type Id = ObstacleId;

    fn place(&self, entity: Entity, affine: &Affine3A, plane: NavPlane) -> Obstacle {
        self.shape.obstacle(affine, plane).painting(Area(self.area)).with_user(entity.to_bits())
    }

    fn apply(
        meshes: &mut MeshSet,
        changes: &[ShapeChange],
        rebuilt: &mut Vec<TileCoord>,
    ) -> Results<ObstacleId> {
        NavObstacle::apply(meshes, changes, rebuilt)
    }
}

impl Edit for NavDoor {
    type Placed = (Obstacle, DoorState);
    type Id = DoorId;

    fn place(&self, entity: Entity, affine: &Affine3A, plane: NavPlane) -> Self::Placed {
        (self.shape.obstacle(affine, plane).with_user(entity.to_bits()), self.access.into())
    }

    fn apply(
        meshes: &mut MeshSet,
        changes: &[Change<Self::Placed, DoorId>],
        rebuilt: &mut Vec<TileCoord>,
    ) -> Results<DoorId> {
        let apply_one = |change: &Change<Self::Placed, DoorId>| {
            let id = match change {
                Change::Add((shape, state)) => Some(meshes.add_door(shape, *state)?),
                Change::Update { id, old: (old_shape, _), new: (shape, state) } => {
                    if shape == old_shape {
                        return meshes.set_door(*id, *state).map(|()| Some(*id));
                    }
                    meshes.move_door(*id, shape)?;
                    meshes.set_door(*id, *state).map(|()| Some(*id))?
                }
                Change::Remove(id) => meshes.remove_door(*id).map(|()| None)?,
            };
            rebuilt.extend(meshes.rebuilt());
            Ok(id)
        };
        changes.iter().map(apply_one).collect()
    }
}

impl Edit for NavLink {
    type Placed = (OffMeshLink, DoorState);
    type Id = OffMeshId;

    fn place(&self, entity: Entity, affine: &Affine3A, plane: NavPlane) -> Self::Placed {
        let [from, to] =
            [self.from, self.to].map(|end| plane.to_mesh(affine.transform_point3(end)));
        let (cost, area, user) = (self.cost.map(f64::from), Area(self.area), entity.to_bits());
        (OffMeshLink { from, to, two_way: self.two_way, cost, area, user }, self.access.into())
    }

    fn apply(
        meshes: &mut MeshSet,
        changes: &[Change<Self::Placed, OffMeshId>],
        _: &mut Vec<TileCoord>,
    ) -> Results<OffMeshId> {
        let apply_one = |change: &Change<Self::Placed, OffMeshId>| {
            let (id, state) = match change {
                Change::Add((link, state)) => (meshes.add_off_mesh_link(link)?, state),
                Change::Update { id, old: (old_link, _), new: (link, state) } => {
                    if link != old_link {
                        meshes.move_off_mesh_link(*id, link)?;
                    }
                    (*id, state)
                }
                Change::Remove(id) => return meshes.remove_off_mesh_link(*id).map(|()| None),
            };
            meshes.set_off_mesh_link(id, *state).map(|()| Some(id))
        };
        changes.iter().map(apply_one).collect()
    }
}

impl Applied<NavLink> {
    /// The entity of a link. The user number of a baked link may look like one, so the handle decides.
    pub fn entity(&self, link: OffMeshId, user: u64) -> Option<Entity> {
        Entity::try_from_bits(user).filter(|&entity| self.id(entity) == Some(link))
    }
}
