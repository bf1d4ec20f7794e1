//! Builds the search's index again after a re-bake, which weakens it.

use bevy_ecs::prelude::*;
use bevy_tasks::Task;
use navtile::MeshSet;

use crate::background::{spawn, take_finished};
use crate::navmesh::{NavMesh, NavMeshChanged};

/// A survey is wasted if another re-bake comes first, so it waits for this many frames without one.
const QUIET_FRAMES: u32 = 30;

#[derive(Default)]
pub struct Surveyor {
    /// The frames since the latest re-bake, if the index is older than that.
    quiet_frames: Option<u32>,
    survey: Option<Task<MeshSet>>,
}

pub fn renew_index(
    mut surveyor: Local<Surveyor>,
    mut changes: MessageReader<NavMeshChanged>,
    mut navmesh: ResMut<NavMesh>,
) {
    for change in changes.read() {
        match change {
            NavMeshChanged::Replaced => *surveyor = Surveyor::default(),
            NavMeshChanged::Rebaked(_) => surveyor.quiet_frames = Some(0),
            _ => {}
        }
    }
    // The index changes no answer, so the resource does not count as changed.
    let Some(meshes) = &mut navmesh.bypass_change_detection().meshes else { return };
    if let Some(surveyed) = take_finished(&mut surveyor.survey) {
        meshes.adopt_index(&surveyed);
    }
    surveyor.quiet_frames = surveyor.quiet_frames.map(|frames| frames.saturating_add(1));
    if surveyor.quiet_frames > Some(QUIET_FRAMES) && surveyor.survey.is_none() {
        let mut clone = meshes.clone();
        surveyor.quiet_frames = None;
        surveyor.survey = Some(spawn(move || {
            clone.survey();
            clone
        }));
    }
}
