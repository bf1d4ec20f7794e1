//! The plugin, and the order of its systems.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_asset::AssetEventSystems;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_transform::{TransformPlugin, TransformSystems};

use crate::prelude::*;
use crate::{agent, edits, level, warning, world};

/// Adds navigation to an app. The default is for a 3D game in metres, with agents of a person's size.
#[derive(Clone, Debug)]
pub struct NavtilePlugin {
    /// The first value of the resource.
    pub settings: NavSettings,
    /// Where agents move. The default is `PostUpdate`. `FixedUpdate` suits a game that must repeat
    /// exactly, or whose physics runs there.
    pub crowd_schedule: InternedScheduleLabel,
}

impl NavtilePlugin {
    /// The plugin with these settings.
    pub fn new(settings: NavSettings) -> Self {
        Self { settings, crowd_schedule: PostUpdate.intern() }
    }

    /// The plugin for a 2D game, whose agents have this radius in its own units.
    pub fn flat(radius: f32) -> Self {
        let sizes = vec![NavSize::with_radius(radius)];
        Self::new(NavSettings { plane: NavPlane::Xy, sizes, ..NavSettings::default() })
    }

    /// Moves the agents in another schedule.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { crowd_schedule: schedule.intern(), ..self }
    }
}

impl Default for NavtilePlugin {
    fn default() -> Self {
        Self::new(NavSettings::default())
    }
}

/// The plugin's systems. In `PostUpdate` they run in this order, and Bevy propagates transforms
/// after the first.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NavSystems {
    /// Reads the goals and moves the agents, in [`NavtilePlugin::crowd_schedule`].
    MoveAgents,
    /// Starts bakes and loads, takes their results, and streams tiles.
    Tiles,
    /// Applies obstacles, areas, doors and links.
    Edits,
    /// Adds agents to the crowd and removes them, and plans routes over unloaded tiles.
    Roster,
    /// Sends the warnings, and draws the gizmos.
    Report,
}

impl Plugin for NavtilePlugin {
    fn build(&self, app: &mut App) {
        use NavSystems::*;
        app.insert_resource(self.settings.clone())
            .init_resource::<NavSource>()
            .init_resource::<NavMesh>()
            .add_message::<NavMeshChanged>()
            .register_type::<(NavSettings, NavSource, NavShape, NavFilter, NavMeshChanged)>()
            .configure_sets(
                PostUpdate,
                (
                    MoveAgents.before(TransformSystems::Propagate),
                    (Tiles, Edits, Roster, Report)
                        .chain()
                        .after(TransformSystems::Propagate)
                        .after(AssetEventSystems)
                        .after(MoveAgents),
                ),
            )
            .add_systems(PostUpdate, (level::systems(), world::systems()).chain().in_set(Tiles))
            .add_plugins((warning::plugin, level::plugin, world::plugin, edits::plugin));
        agent::add_to(app, self.crowd_schedule);
    }

    fn finish(&self, app: &mut App) {
        world::register_asset(app);
        assert!(
            app.is_plugin_added::<TransformPlugin>(),
            "NavtilePlugin needs TransformPlugin, which is in DefaultPlugins but not in MinimalPlugins"
        );
    }
}
