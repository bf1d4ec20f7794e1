//! Finds the entities whose part in navigation may have changed.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::ArchetypeFilter;
use bevy_ecs::system::SystemParam;

/// The entities that pass the filter `F` and whose `C` has changed.
#[derive(SystemParam)]
pub struct Changes<'w, 's, C: Component, F: ArchetypeFilter + 'static = ()>(
    Query<'w, 's, (Entity, Ref<'static, C>), F>,
);

impl<C: Component, F: ArchetypeFilter> Changes<'_, '_, C, F> {
    /// It passes over whole tables at a time, which is several times as fast as `Changed`.
    pub fn for_each(&self, mut each: impl FnMut(Entity)) {
        let Ok(tables) = self.0.contiguous_iter() else {
            // A game may disable entities with a component that is not stored in tables.
            return self.0.iter().filter(|it| it.1.is_changed()).for_each(|it| each(it.0));
        };
        for (entities, column) in tables {
            let (last_run, this_run) = (column.last_run_tick(), column.this_run_tick());
            let ticks = column.changed_ticks_slice();
            // Bevy clamps old ticks, so an age cannot wrap round. With no branch, this vectorises.
            let age = |tick: Tick| this_run.get().wrapping_sub(tick.get());
            if ticks.iter().fold(false, |any, &tick| any | (age(tick) < age(last_run))) {
                let changed =
                    entities.iter().zip(ticks).filter(|it| it.1.is_newer_than(last_run, this_run));
                changed.for_each(|(&entity, _)| each(entity));
            }
        }
    }
}

/// The entities whose `C` has changed or gone, and those that have been despawned, disabled or
/// enabled. The caller looks each up to learn which it is.
#[derive(SystemParam)]
pub struct Touched<'w, 's, C: Component> {
    changed: Changes<'w, 's, C>,
    disabled: Query<'w, 's, Entity, (With<C>, With<Disabled>, Added<Disabled>)>,
    removed: RemovedComponents<'w, 's, C>,
    enabled: RemovedComponents<'w, 's, Disabled>,
}

impl<C: Component> Touched<'_, '_, C> {
    /// An entity may come more than once.
    pub fn for_each(&mut self, mut each: impl FnMut(Entity)) {
        self.changed.for_each(&mut each);
        self.disabled.iter().chain(self.removed.read()).chain(self.enabled.read()).for_each(each);
    }
}
