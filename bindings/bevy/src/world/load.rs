//! Makes a navmesh of the world that [`NavSource`] names, and again whenever either changes.

use std::sync::Arc;

use bevy_asset::{AssetLoadFailedEvent, AssetServer, Assets};
use bevy_ecs::prelude::*;
use bevy_tasks::Task;
use navtile::{MeshSet, StreamOptions, Streamer, WorldError, WorldSet};

use super::{NavWorld, Streaming};
use crate::background::{spawn, take_finished};
use crate::navmesh::{NavMesh, NavMeshChanged, set_settled};
use crate::settings::{NavPlane, NavSettings, NavSource};
use crate::warning::Warnings;

/// All that decides what a load gives.
#[derive(Clone)]
struct Request {
    worlds: Arc<WorldSet>,
    plane: NavPlane,
    /// The budget, if it is streamed.
    memory: Option<usize>,
}

#[derive(Default)]
pub struct Loader {
    latest: Option<Request>,
    task: Option<Task<Result<(MeshSet, Option<Streamer>), WorldError>>>,
}

pub fn load(
    source: Res<NavSource>,
    settings: Res<NavSettings>,
    assets: Option<Res<Assets<NavWorld>>>,
    server: Option<Res<AssetServer>>,
    mut failures: MessageReader<AssetLoadFailedEvent<NavWorld>>,
    mut loader: Local<Loader>,
    mut streaming: ResMut<Streaming>,
    mut navmesh: ResMut<NavMesh>,
    mut warnings: ResMut<Warnings>,
    mut messages: MessageWriter<NavMeshChanged>,
) {
    failures.read().for_each(|failure| warnings.add(None, &failure.error));
    let (handle, memory) = match &*source {
        NavSource::Geometry => return *loader = Loader::default(),
        NavSource::Loaded(world) => (world, None),
        NavSource::Streamed { world, memory } => (world, Some(*memory)),
    };
    if let Some(NavWorld(worlds)) = assets.as_ref().and_then(|assets| assets.get(handle)) {
        let is_latest = |it: &Request| {
            Arc::ptr_eq(&it.worlds, worlds) && (it.plane, it.memory) == (settings.plane, memory)
        };
        if !loader.latest.as_ref().is_some_and(is_latest) {
            let request = Request { worlds: Arc::clone(worlds), plane: settings.plane, memory };
            loader.latest = Some(request.clone());
            loader.task = Some(spawn(move || request.run()));
        }
    }

    if let (Some(result), Some(request)) = (take_finished(&mut loader.task), &loader.latest) {
        match result {
            Ok((meshes, streamer)) => {
                messages.write(navmesh.replace(Some(meshes), request.plane));
                streaming.begin(streamer, &request.worlds, &navmesh);
            }
            Err(error) => warnings.add(None, format!("the world cannot be loaded: {error}")),
        }
    }
    let is_reading = server.is_some_and(|server| server.load_state(handle).is_loading());
    streaming.is_loading = is_reading || loader.task.is_some();
    if streaming.is_loading || streaming.worlds(&navmesh).is_none() {
        set_settled(&mut navmesh, !streaming.is_loading);
    }
}

impl Request {
    fn run(self) -> Result<(MeshSet, Option<Streamer>), WorldError> {
        let Some(memory) = self.memory else { return Ok((MeshSet::load(&self.worlds)?, None)) };
        let options = StreamOptions { memory, ..StreamOptions::default() };
        let streamer = Streamer::for_sizes(&*self.worlds, &options)?;
        Ok((MeshSet::for_worlds(&self.worlds), Some(streamer)))
    }
}
