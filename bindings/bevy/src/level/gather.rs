//! Notes the level's entities that have changed, with all that another thread needs to bake them.

use std::sync::Arc;

use bevy_asset::{AssetEvent, AssetId, AssetServer, Assets};
use bevy_ecs::entity::{EntityHashMap, EntityIndexSet};
use bevy_ecs::prelude::*;
use bevy_mesh::{Mesh, Mesh2d, Mesh3d};
use bevy_platform::collections::{HashMap, HashSet};
use bevy_transform::components::GlobalTransform;

use super::marks::Baked;
use super::piece::{Form, MeshData, Piece};
use crate::shape::NavShape;
use crate::touched::{Changes, Touched};
use crate::warning::{Warnings, require_finite};

#[derive(Resource, Default)]
pub struct Level {
    /// The latest sound state of each entity.
    pub pieces: EntityHashMap<Piece>,
    /// The entities whose pieces the baker has not been given yet, or which have gone.
    pub changed: EntityIndexSet,
    /// The meshes that an entity wanted before they were loaded.
    missing: HashSet<AssetId<Mesh>>,
    /// A copy of each mesh that has been used, which all its entities share.
    copies: HashMap<AssetId<Mesh>, MeshCopy>,
}

/// The triangles of a mesh, or why it has none.
type MeshCopy = Result<Arc<MeshData>, &'static str>;

type Edits<'w, 's, C> = Changes<'w, 's, C, With<Baked>>;

pub fn gather(
    mut touched: Touched<Baked>,
    edits: (Edits<GlobalTransform>, Edits<NavShape>, Edits<Mesh3d>, Edits<Mesh2d>),
    mut lost_forms: (RemovedComponents<NavShape>, RemovedComponents<Mesh3d>),
    mut asset_events: MessageReader<AssetEvent<Mesh>>,
    entities: Query<(
        Entity,
        &Baked,
        &GlobalTransform,
        Option<&NavShape>,
        Option<&Mesh3d>,
        Option<&Mesh2d>,
    )>,
    assets: Option<Res<Assets<Mesh>>>,
    mut level: ResMut<Level>,
    mut warnings: ResMut<Warnings>,
) {
    let mesh_of = |solid: Option<&Mesh3d>, flat: Option<&Mesh2d>| {
        solid.map(|mesh| mesh.id()).or(flat.map(|mesh| mesh.id()))
    };
    let mut due = Vec::from_iter(lost_forms.0.read().chain(lost_forms.1.read()));
    let mut add = |entity| due.push(entity);
    touched.for_each(&mut add);
    edits.0.for_each(&mut add);
    edits.1.for_each(&mut add);
    edits.2.for_each(&mut add);
    edits.3.for_each(&mut add);

    let changed_assets = level.forget_changed(&mut asset_events);
    if !changed_assets.is_empty() {
        let users = entities.iter().filter(|&(.., solid, flat)| {
            mesh_of(solid, flat).is_some_and(|id| changed_assets.contains(&id))
        });
        due.extend(users.map(|(entity, ..)| entity));
    }

    for entity in due {
        let Ok((_, &Baked(role), transform, shape, solid, flat)) = entities.get(entity) else {
            if level.pieces.remove(&entity).is_some() {
                level.changed.insert(entity);
            }
            continue;
        };
        let form = match (shape, mesh_of(solid, flat)) {
            (Some(shape), _) => Ok(Form::Shape(shape.clone())),
            (None, Some(id)) => level.copy_of(id, assets.as_deref()).map(Form::Mesh),
            (None, None) => continue,
        };
        let form = require_finite(transform).and(form);
        let Some(form) = warnings.check(entity, form) else { continue };
        let piece = Piece { form, affine: transform.affine(), role };
        if level.pieces.get(&entity) != Some(&piece) {
            level.pieces.insert(entity, piece);
            level.changed.insert(entity);
        }
    }
}

impl Level {
    /// Whether an entity waits for a mesh that the asset server is loading.
    pub fn is_loading(&self, server: Option<&AssetServer>) -> bool {
        server.is_some_and(|it| self.missing.iter().any(|&id| it.load_state(id).is_loading()))
    }

    /// Forgets the meshes that have changed, and gives those that the level has used. Many games
    /// change some other mesh every frame, which must not cost a pass over the level.
    fn forget_changed(
        &mut self,
        events: &mut MessageReader<AssetEvent<Mesh>>,
    ) -> HashSet<AssetId<Mesh>> {
        let mut changed = HashSet::new();
        for event in events.read() {
            let (AssetEvent::Added { id }
            | AssetEvent::Modified { id }
            | AssetEvent::Unused { id }) = *event
            else {
                continue;
            };
            let was_used = self.copies.remove(&id).is_some() | self.missing.remove(&id);
            if was_used && !event.is_unused(id) {
                changed.insert(id);
            }
        }
        changed
    }

    fn copy_of(&mut self, id: AssetId<Mesh>, assets: Option<&Assets<Mesh>>) -> MeshCopy {
        if let Some(copy) = self.copies.get(&id) {
            return copy.clone();
        }
        let Some(mesh) = assets.and_then(|assets| assets.get(id)) else {
            self.missing.insert(id);
            return Err("its mesh is not loaded yet, and will be baked when it is");
        };
        self.copies.entry(id).or_insert(MeshData::new(mesh).map(Arc::new)).clone()
    }
}
