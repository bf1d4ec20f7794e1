//! `.nav` files as assets.

use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext};
use bevy_reflect::TypePath;
use navtile::{WorldError, WorldSet};

/// A baked world of one size of agent or several, for [`NavSource`](crate::NavSource). When the asset
/// changes, the navmesh is loaded again, and gets its obstacles, areas, doors, links and agents back.
///
/// The asset server holds the whole file in memory, compressed. To read tiles from the disk as they
/// are needed, add `NavWorld::from(WorldSet::open(path)?)` to the assets yourself.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct NavWorld(pub Arc<WorldSet>);

impl From<WorldSet> for NavWorld {
    fn from(worlds: WorldSet) -> Self {
        Self(Arc::new(worlds))
    }
}

#[derive(TypePath)]
pub struct NavWorldLoader;

impl AssetLoader for NavWorldLoader {
    type Asset = NavWorld;
    type Settings = ();
    type Error = WorldError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> Result<NavWorld, WorldError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        WorldSet::from_bytes(bytes).map(NavWorld::from)
    }

    fn extensions(&self) -> &[&str] {
        &["nav", "NAV"]
    }
}
