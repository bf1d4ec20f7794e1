//! Hands each [`NavGeometry`] down the hierarchy, to the entities that have something to bake.

use bevy_app::App;
use bevy_ecs::entity::{EntityHashMap, EntityIndexSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_mesh::{Mesh2d, Mesh3d};

use super::NavGeometry;
use crate::prelude::{NavAgent, NavBody, NavDoor, NavObstacle, NavShape};
use crate::touched::Changes;

/// Marks an entity that is baked, and as what. Only these are watched from frame to frame.
#[derive(Component, PartialEq)]
pub struct Baked(pub NavGeometry);

/// The components that bear on the marks of their entity or of its descendants.
type Deciding = (
    NavGeometry,
    ChildOf,
    Disabled,
    Mesh3d,
    Mesh2d,
    NavShape,
    NavAgent,
    NavBody,
    NavObstacle,
    NavDoor,
);

/// The entities whose marks, and whose descendants' marks, may be out of date.
#[derive(Resource, Default)]
pub struct Unsettled(EntityIndexSet);

pub fn plugin(app: &mut App) {
    app.init_resource::<Unsettled>()
        .add_observer(|event: On<Insert<Deciding>>, mut unsettled: ResMut<Unsettled>| {
            unsettled.0.insert(event.entity);
        })
        .add_observer(|event: On<Remove<Deciding>>, mut unsettled: ResMut<Unsettled>| {
            unsettled.0.insert(event.entity);
        });
}

type Nodes<'w, 's> = Query<
    'w,
    's,
    (Option<&'static NavGeometry>, Option<&'static ChildOf>, Option<&'static Children>),
    Allow<Disabled>,
>;
type Movers<'w, 's> = Query<
    'w,
    's,
    (),
    (Or<(With<NavAgent>, With<NavBody>, With<NavObstacle>, With<NavDoor>)>, Allow<Disabled>),
>;

pub fn spread_marks(
    mut commands: Commands,
    mut unsettled: ResMut<Unsettled>,
    edited: Changes<NavGeometry>,
    nodes: Nodes,
    movers: Movers,
    forms: Query<(), (Or<(With<Mesh3d>, With<Mesh2d>, With<NavShape>)>, Allow<Disabled>)>,
    marks: Query<&Baked, Allow<Disabled>>,
) {
    edited.for_each(|entity| _ = unsettled.0.insert(entity));
    // The role that an entity sets for itself, whatever its parent's is.
    let own_role = |entity: Entity| {
        let given = nodes.get(entity).ok().and_then(|(given, ..)| given.copied());
        given.or(movers.contains(entity).then_some(NavGeometry::Ignored))
    };
    let parent = |&entity: &Entity| nodes.get(entity).ok()?.1.map(ChildOf::parent);

    let (mut roles, mut stack) = (EntityHashMap::new(), Vec::new());
    for top in std::mem::take(&mut unsettled.0) {
        // An ancestor's role is known if it was visited, which keeps a deep hierarchy linear.
        let known = |entity: Entity| roles.get(&entity).copied().or_else(|| own_role(entity));
        let role = std::iter::successors(Some(top), parent).find_map(known);
        stack.push((top, role.unwrap_or(NavGeometry::Ignored)));
        while let Some((entity, role)) = stack.pop() {
            let Ok((.., children)) = nodes.get(entity) else { continue };
            if roles.insert(entity, role).is_some() {
                continue;
            }
            let is_baked = role != NavGeometry::Ignored && forms.contains(entity);
            match (is_baked.then_some(Baked(role)), marks.get(entity).ok()) {
                (Some(new), old) if old != Some(&new) => {
                    _ = commands.entity(entity).try_insert(new)
                }
                (None, Some(_)) => _ = commands.entity(entity).try_remove::<Baked>(),
                _ => {}
            }
            let children = children.into_iter().flatten();
            stack.extend(children.map(|&child| (child, own_role(child).unwrap_or(role))));
        }
    }
}
