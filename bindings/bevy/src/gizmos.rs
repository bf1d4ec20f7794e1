//! Draws the mesh, the agents and their paths.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_color::{Alpha, Color, palettes::tailwind};
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_math::{Isometry3d, Quat, Vec3};
use bevy_platform::collections::HashMap;
use bevy_reflect::prelude::*;
use navtile::{Area, DVec3, DoorState, Exit, Mesh, Tile, TileCoord, debug};

use crate::agent::{NavCrowd, NavState, Walker};
use crate::navmesh::NavMesh;
use crate::plugin::NavSystems;
use crate::settings::NavPlane;

/// In 3D the lines float by this share of the agent's height, since the mesh's heights are rough.
const LIFT: f64 = 0.04;

/// Draws what [`NavGizmos`] chooses. It needs Bevy's `GizmoPlugin`, which is in `DefaultPlugins`.
#[derive(Clone, Copy, Debug, Default)]
pub struct NavGizmosPlugin;

impl Plugin for NavGizmosPlugin {
    fn build(&self, app: &mut App) {
        let systems = (draw_mesh, draw_agents).chain().in_set(NavSystems::Report);
        app.init_gizmo_group::<NavGizmos>().add_systems(PostUpdate, systems);
    }
}

/// What is drawn. Change it, or switch the group off, in Bevy's `GizmoConfigStore`.
#[derive(GizmoConfigGroup, Reflect, Clone, Debug)]
#[reflect(Default, Clone, Debug)]
pub struct NavGizmos {
    /// The size whose mesh is drawn, if any. Walls are white, and inner edges blue or in the colour
    /// of their area. Doors and links are green while open, and otherwise red.
    pub mesh: Option<usize>,
    /// Whether each agent has a circle in the colour of its state.
    pub agents: bool,
    /// Whether each agent's path is drawn.
    pub paths: bool,
}

impl Default for NavGizmos {
    fn default() -> Self {
        Self { mesh: Some(0), agents: true, paths: true }
    }
}

/// Puts a point of the mesh where it is drawn.
fn placer(mesh: &Mesh, plane: NavPlane) -> impl Fn(DVec3) -> Vec3 + use<> {
    let lift = DVec3::Y * (LIFT * mesh.settings().agent().height);
    move |point| plane.to_game(point + lift, 0.0)
}

/// The lines of each tile, which are worked out again only when its stamp has changed.
type TileLines = HashMap<TileCoord, (Option<debug::Stamp>, Vec<(debug::Line, Color)>)>;

fn draw_mesh(mut gizmos: Gizmos<NavGizmos>, navmesh: Res<NavMesh>, mut tiles: Local<TileLines>) {
    let size = gizmos.config_ext.mesh.filter(|_| gizmos.config.enabled);
    let Some(mesh) = size.and_then(|size| navmesh.meshes()?.size(size).ok()) else { return };
    let place = placer(mesh, navmesh.plane);
    tiles.retain(|&coord, (stamp, _)| *stamp == debug::stamp(mesh, coord));
    let has_doors = mesh.doors().next().is_some();
    for tile in mesh.tiles() {
        let coord = tile.coord();
        let (_, lines) =
            tiles.entry(coord).or_insert_with(|| (debug::stamp(mesh, coord), lines_of(tile)));
        lines.iter().for_each(|&([from, to], colour)| gizmos.line(place(from), place(to), colour));
        for (corners, door) in debug::doors(mesh, coord).take_while(|_| has_doors) {
            gizmos.lineloop(corners.map(&place), access_colour(mesh.door_state(door).ok()));
        }
    }
    for (id, link) in mesh.off_mesh_links() {
        let colour = access_colour(mesh.off_mesh_door_state(id).ok());
        for [from, to] in debug::off_mesh_link(link) {
            gizmos.line(place(from), place(to), colour);
        }
    }
}

fn lines_of(tile: &Tile) -> Vec<(debug::Line, Color)> {
    let lines = tile.polygons().iter().flat_map(|polygon| {
        let inner = match polygon.area {
            Area::GROUND => Color::from(tailwind::SKY_500).with_alpha(0.4),
            // The golden angle keeps the hues of any few areas apart.
            Area(id) => Color::hsl((f32::from(id) - 0.8) * 137.5 % 360.0, 0.9, 0.55),
        };
        let colour = move |exit| if exit == Exit::Wall { Color::WHITE } else { inner };
        debug::edges(tile, polygon).map(move |(line, exit)| (line, colour(exit)))
    });
    lines.collect()
}

fn access_colour(state: Option<DoorState>) -> Color {
    if state == Some(DoorState::Open) { tailwind::GREEN_400 } else { tailwind::RED_500 }.into()
}

fn draw_agents(
    mut gizmos: Gizmos<NavGizmos>,
    agents: Query<(&Walker, &NavState)>,
    navmesh: Res<NavMesh>,
    roster: Res<NavCrowd>,
) {
    let Some(meshes) = navmesh.meshes().filter(|_| gizmos.config.enabled) else { return };
    let place = placer(&meshes[0], navmesh.plane);
    let level = match navmesh.plane {
        NavPlane::Xz => Quat::from_rotation_arc(Vec3::Z, Vec3::Y),
        NavPlane::Xy => Quat::IDENTITY,
    };
    for (walker, state) in &agents {
        let Ok(agent) = roster.crowd.agent(walker.id) else { continue };
        if gizmos.config_ext.agents {
            let colour = match state {
                NavState::Idle | NavState::Arrived => tailwind::GREEN_400,
                NavState::Moving | NavState::OnLink => tailwind::YELLOW_300,
                NavState::Waiting => tailwind::ORANGE_500,
                NavState::Lost => tailwind::RED_500,
            };
            let circle = Isometry3d::new(place(agent.position), level);
            gizmos.circle(circle, agent.radius as f32, colour).resolution(16);
        }
        if gizmos.config_ext.paths {
            let corners = roster.crowd.corners(walker.id).into_iter().flatten();
            let points = [agent.position].into_iter().chain(corners).map(&place);
            gizmos.linestrip(points, tailwind::YELLOW_300);
        }
    }
}
