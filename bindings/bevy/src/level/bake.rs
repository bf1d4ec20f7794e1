//! Starts a bake whenever the level has changed and none runs, and swaps its tiles in.

use bevy_asset::AssetServer;
use bevy_ecs::prelude::*;
use bevy_tasks::Task;
use navtile::{MeshSet, Tile, TileCoord};

use super::baker::{LevelBaker, Product};
use super::gather::Level;
use crate::background::{on_spare_cores, spawn, take_finished};
use crate::navmesh::{NavMesh, NavMeshChanged, set_settled, tile_list};
use crate::settings::{NavSettings, NavSource};
use crate::warning::Warnings;

/// More tiles than this, counting each size, are linked on another thread too.
const MAX_TILES_IN_A_FRAME: usize = 16;

#[derive(Resource, Default)]
pub struct Bakery {
    /// Those of the baker. There are none while the navmesh has another source.
    settings: Option<NavSettings>,
    /// It is away while it bakes, and there is none if its settings were refused.
    baker: Option<LevelBaker>,
    baking: Option<Task<(LevelBaker, Product)>>,
    linking: Option<Task<(Vec<TileCoord>, MeshSet)>>,
}

pub fn bake(
    settings: Res<NavSettings>,
    source: Res<NavSource>,
    server: Option<Res<AssetServer>>,
    mut level: ResMut<Level>,
    mut bakery: ResMut<Bakery>,
    mut navmesh: ResMut<NavMesh>,
    mut warnings: ResMut<Warnings>,
    mut messages: MessageWriter<NavMeshChanged>,
) {
    let (level, bakery) = (&mut *level, &mut *bakery);
    let wanted = (*source == NavSource::Geometry).then_some(&*settings);
    // Settings with a NaN differ from themselves, so the change ticks decide first.
    let is_new =
        (settings.is_changed() || source.is_changed()) && bakery.settings.as_ref() != wanted;
    if is_new {
        match wanted.map(LevelBaker::new).transpose() {
            // The old baker goes on, unless the new settings are sound.
            Err(error) => warnings.add(None, format!("NavSettings: {error}")),
            Ok(baker) => {
                *bakery = Bakery { settings: wanted.cloned(), baker, ..Bakery::default() };
                navmesh.is_lent = false;
                level.changed = level.pieces.keys().copied().collect();
                bakery.start(level);
            }
        }
    }
    let Some(plane) = bakery.settings.as_ref().map(|it| it.plane) else {
        if let Some(&entity) = level.changed.first().filter(|_| wanted.is_none() && !is_new) {
            let problem = "level geometry is not baked while `NavSource` is a world";
            level.pieces.contains_key(&entity).then(|| warnings.add(entity, problem));
        }
        level.changed.clear();
        return;
    };

    if let Some((mut baker, product)) = take_finished(&mut bakery.baking) {
        baker.problems.drain(..).for_each(|(entity, problem)| warnings.add(entity, problem));
        bakery.baker = Some(baker);
        messages.write_batch(match product {
            Product::Nothing => navmesh.is_ready().then(|| navmesh.replace(None, plane)),
            Product::Whole(meshes) => Some(navmesh.replace(Some(meshes), plane)),
            Product::Tiles(coords, _) if coords.is_empty() => None,
            Product::Tiles(coords, tiles) => bakery.swap_in(&mut navmesh, coords, tiles),
        });
    }
    if let Some((coords, meshes)) = take_finished(&mut bakery.linking) {
        navmesh.meshes = Some(meshes);
        navmesh.is_lent = false;
        messages.write(NavMeshChanged::Rebaked(tile_list(&coords)));
    }
    if !level.changed.is_empty() && bakery.linking.is_none() {
        bakery.start(level);
    }
    let is_busy = bakery.baking.is_some() || bakery.linking.is_some();
    set_settled(&mut navmesh, !is_busy && !level.is_loading(server.as_deref()));
}

impl Bakery {
    /// Gives the baker all that has changed, unless it is away.
    fn start(&mut self, level: &mut Level) {
        let Some(mut baker) = self.baker.take() else { return };
        let with_piece = |entity| (entity, level.pieces.get(&entity).cloned());
        let changes =
            Vec::from_iter(std::mem::take(&mut level.changed).into_iter().map(with_piece));
        self.baking = Some(spawn(move || {
            let product = on_spare_cores(|| baker.bake(changes));
            (baker, product)
        }));
    }

    /// Puts a few tiles in at once. Many go into a clone, which then takes the mesh's place.
    fn swap_in(
        &mut self,
        navmesh: &mut NavMesh,
        coords: Vec<TileCoord>,
        tiles: Vec<Vec<Tile>>,
    ) -> Option<NavMeshChanged> {
        const FITS: &str = "the mesh came from this baker";
        let meshes = navmesh.meshes.as_mut().expect(FITS);
        if coords.len() * tiles.len() <= MAX_TILES_IN_A_FRAME {
            meshes.rebake_tiles(tiles).expect(FITS);
            return Some(NavMeshChanged::Rebaked(tile_list(&coords)));
        }
        let mut clone = meshes.clone();
        navmesh.is_lent = true;
        self.linking = Some(spawn(move || {
            clone.rebake_tiles(tiles).expect(FITS);
            (coords, clone)
        }));
        None
    }
}
