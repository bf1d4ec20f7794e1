//! An off-mesh link as the user or the baker describes it.

use glam::DVec3;

use crate::{Area, Position, Settings, TileCoord};

/// A connection between two points that does not follow the floor. It may have any length.
///
/// Its ends snap to the baked floor as a path's do. An obstacle may push an end aside by the agent's
/// radius, and one that covers it further shuts the link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OffMeshLink {
    /// Where it starts.
    pub from: DVec3,
    /// Where it leads.
    pub to: DVec3,
    /// Whether it also leads back.
    pub two_way: bool,
    /// What it costs, as a length in world units. `None` is the distance between its ends in 3D.
    pub cost: Option<f64>,
    /// The area by which filters know it.
    pub area: Area,
    /// Any number of the caller's, which paths report.
    pub user: u64,
}

impl OffMeshLink {
    /// The [`user`](Self::user) number of the links that the baker generates. It is reserved for them.
    pub const GENERATED: u64 = u64::MAX;

    /// A one-way link that costs its length in 3D.
    pub fn new(from: impl Into<Position>, to: impl Into<Position>) -> Self {
        let (from, to) = (from.into().0, to.into().0);
        Self { from, to, two_way: false, cost: None, area: Area::GROUND, user: 0 }
    }

    /// The tile that a generated link belongs to, which is the one that it starts in.
    #[doc(hidden)]
    pub fn generating_tile(&self, settings: &Settings) -> Option<TileCoord> {
        let is_generated =
            self.user == Self::GENERATED && [Area::DROP, Area::JUMP].contains(&self.area);
        let start = is_generated.then(|| settings.to_fine([self.from.x, self.from.z]).ok())??;
        Some(settings.tile_of(start))
    }
}
