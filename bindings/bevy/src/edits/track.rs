//! Keeps the mesh in step with one kind of component.

use bevy_ecs::entity::{EntityHashMap, EntityIndexSet};
use bevy_ecs::prelude::*;
use bevy_math::Affine3A;
use bevy_transform::components::GlobalTransform;
use navtile::{MeshError, MeshSet, TileCoord};

use crate::navmesh::{NavMesh, NavMeshChanged, tile_list};
use crate::settings::NavPlane;
use crate::touched::{Changes, Touched};
use crate::warning::{Warnings, require_finite};

/// A component that stands for an edit of the mesh.
pub trait Edit: Component + Sized {
    /// The edit as the mesh takes it.
    type Placed: Clone + PartialEq + Send + Sync;
    type Id: Copy + Send + Sync;

    fn place(&self, entity: Entity, affine: &Affine3A, plane: NavPlane) -> Self::Placed;

    /// Makes the changes, and adds the tiles that they rebuilt. It gives each one's handle, which
    /// is none after a removal, or the reason why that one changed nothing.
    fn apply(
        meshes: &mut MeshSet,
        changes: &[Change<Self::Placed, Self::Id>],
        rebuilt: &mut Vec<TileCoord>,
    ) -> Vec<Result<Option<Self::Id>, MeshError>>;
}

pub enum Change<P, Id> {
    Add(P),
    Update { id: Id, old: P, new: P },
    Remove(Id),
}

/// The edits of one kind that the mesh has.
#[derive(Resource)]
pub struct Applied<E: Edit> {
    edits: EntityHashMap<(E::Id, E::Placed)>,
    /// The entities to look at when the mesh can next be edited.
    waiting: EntityIndexSet,
    /// The [generation](NavMesh::generation) that the handles belong to.
    generation: u64,
}

impl<E: Edit> Applied<E> {
    pub fn id(&self, entity: Entity) -> Option<E::Id> {
        self.edits.get(&entity).map(|&(id, _)| id)
    }

    fn change_to(
        &self,
        entity: Entity,
        new: Option<E::Placed>,
    ) -> Option<Change<E::Placed, E::Id>> {
        match (self.edits.get(&entity), new) {
            (None, new) => new.map(Change::Add),
            (Some(&(id, _)), None) => Some(Change::Remove(id)),
            (Some((id, old)), Some(new)) => {
                (*old != new).then(|| Change::Update { id: *id, old: old.clone(), new })
            }
        }
    }
}

impl<E: Edit> Default for Applied<E> {
    fn default() -> Self {
        Self { edits: EntityHashMap::new(), waiting: EntityIndexSet::new(), generation: 0 }
    }
}

pub fn track<E: Edit>(
    mut touched: Touched<E>,
    moved: Changes<GlobalTransform, With<E>>,
    components: Query<(Entity, &E, &GlobalTransform)>,
    mut applied: ResMut<Applied<E>>,
    mut navmesh: ResMut<NavMesh>,
    mut warnings: ResMut<Warnings>,
    mut messages: MessageWriter<NavMeshChanged>,
) {
    touched.for_each(|entity| _ = applied.waiting.insert(entity));
    moved.for_each(|entity| _ = applied.waiting.insert(entity));
    if applied.generation != navmesh.generation || !navmesh.is_ready() {
        *applied = Applied { generation: navmesh.generation, ..Applied::default() };
        let all = components.iter().take_while(|_| navmesh.is_ready());
        applied.waiting.extend(all.map(|(entity, ..)| entity));
    }
    if applied.waiting.is_empty() || navmesh.is_lent {
        return;
    }

    let waiting = std::mem::take(&mut applied.waiting);
    let changes = waiting.into_iter().filter_map(|entity| {
        let mut new = None;
        if let Ok((_, component, transform)) = components.get(entity) {
            warnings.check(entity, require_finite(transform))?;
            new = Some(component.place(entity, &transform.affine(), navmesh.plane));
        }
        Some((entity, applied.change_to(entity, new)?))
    });
    let (entities, changes): (Vec<_>, Vec<_>) = changes.unzip();
    if changes.is_empty() {
        return;
    }
    let Some(meshes) = &mut navmesh.meshes else { return };

    let mut rebuilt = Vec::new();
    let results = E::apply(meshes, &changes, &mut rebuilt);
    for ((entity, change), result) in entities.into_iter().zip(changes).zip(results) {
        match (change, warnings.check(entity, result).flatten()) {
            (Change::Remove(_), _) => _ = applied.edits.remove(&entity),
            (Change::Add(new) | Change::Update { new, .. }, Some(id)) => {
                applied.edits.insert(entity, (id, new));
            }
            (_, None) => {}
        }
    }
    if !rebuilt.is_empty() {
        rebuilt.sort_unstable();
        rebuilt.dedup();
        messages.write(NavMeshChanged::Carved(tile_list(&rebuilt)));
    }
}
