//! Keeps the tiles round the points of interest loaded.

use std::sync::{Arc, Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};
use navtile::{Interest, Streamer, WorldSet};

use crate::navmesh::{NavMesh, NavMeshChanged, set_settled, tile_list};
use crate::settings::NavSource;
use crate::warning::Warnings;

/// Keeps the tiles round an entity loaded, while the navmesh is [streamed](NavSource::Streamed). Put
/// it on players, cameras, and the agents that must walk where no player is.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone, Debug, PartialEq)]
#[require(Transform)]
pub struct NavInterest {
    /// How far round the entity's tile. The default is 32.
    pub radius: f32,
}

impl Default for NavInterest {
    fn default() -> Self {
        Self { radius: 32.0 }
    }
}

#[derive(Resource, Default)]
pub struct Streaming {
    /// Whether another world is on its way.
    pub(super) is_loading: bool,
    stream: Option<Stream>,
}

struct Stream {
    /// A resource must be `Sync`. The lock is never taken.
    streamer: Mutex<Streamer>,
    worlds: Arc<WorldSet>,
    /// The [generation](NavMesh::generation) of the mesh that it serves.
    generation: u64,
}

impl Streaming {
    pub(super) fn begin(
        &mut self,
        streamer: Option<Streamer>,
        worlds: &Arc<WorldSet>,
        navmesh: &NavMesh,
    ) {
        let (worlds, generation) = (Arc::clone(worlds), navmesh.generation);
        self.stream = streamer.map(|it| Stream { streamer: it.into(), worlds, generation });
    }

    /// The world of the present mesh, if that is streamed.
    pub fn worlds(&self, navmesh: &NavMesh) -> Option<&WorldSet> {
        self.stream.as_ref().filter(|it| it.generation == navmesh.generation).map(|it| &*it.worlds)
    }
}

pub fn stream(
    entities: Query<(Entity, &NavInterest, &GlobalTransform)>,
    source: Res<NavSource>,
    mut streaming: ResMut<Streaming>,
    mut navmesh: ResMut<NavMesh>,
    mut warnings: ResMut<Warnings>,
    mut messages: MessageWriter<NavMeshChanged>,
) {
    streaming.stream.take_if(|stream| stream.generation != navmesh.generation);
    let is_current = !streaming.is_loading && *source != NavSource::Geometry;
    let NavMesh { meshes, plane, .. } = navmesh.bypass_change_detection();
    let (Some(stream), Some(meshes)) = (&mut streaming.stream, meshes) else { return };

    let interests = entities.iter().filter_map(|(entity, interest, transform)| {
        let interest =
            Interest::new(plane.to_mesh(transform.translation()), interest.radius.into());
        warnings.check(entity, interest.check(meshes[0].settings())).map(|()| interest)
    });
    let interests = Vec::from_iter(interests);
    let streamer = stream.streamer.get_mut().unwrap_or_else(PoisonError::into_inner);
    let report = match streamer.update_sizes(meshes, &interests) {
        Ok(report) => report,
        Err(error) => return warnings.add(None, error),
    };
    for (coord, error) in &report.failed {
        warnings.add(None, format!("tile {coord} cannot be loaded: {error}"));
    }
    if report.is_full {
        warnings
            .add(None, "the tiles round the interests need more memory than `NavSource` allows");
    }
    if report.loaded.len() + report.unloaded.len() > 0 {
        navmesh.set_changed();
        let [loaded, unloaded] = [&report.loaded, &report.unloaded].map(|it| tile_list(it));
        messages.write(NavMeshChanged::Streamed { loaded, unloaded });
    }
    if is_current {
        set_settled(&mut navmesh, report.pending == 0 || report.is_full);
    }
}
