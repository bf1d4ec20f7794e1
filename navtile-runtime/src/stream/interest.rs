//! Points of interest, and the tiles that each claims.

use glam::{DVec3, Vec3Swizzles};
use navtile_core::{Position, Settings, TileCoord};

use super::priority::Priority;
use crate::error::MeshError;

/// A place round which tiles are wanted: a player, a camera, an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interest {
    /// Where it is. Its height plays no part.
    pub position: DVec3,
    /// In world units, up to 128 tiles. The tile that holds the position is wanted, and every tile
    /// that is nearer than this to that one.
    pub radius: f64,
}

impl Interest {
    /// An interest in the tiles within `radius` of `position`.
    pub fn new(position: impl Into<Position>, radius: f64) -> Self {
        Self { position: position.into().0, radius }
    }

    /// Fails as an update with this interest would, so that one bad interest can be left out.
    pub fn check(&self, settings: &Settings) -> Result<(), MeshError> {
        Disc::new(self, settings, 0).map(drop)
    }
}

/// An interest rounded to whole tiles, so that it changes only when it crosses into another tile.
#[derive(Clone, Copy, PartialEq)]
pub struct Disc {
    centre: TileCoord,
    /// A tile is wanted if its squared gap to the centre tile, edge to edge, is below this.
    wanted: i32,
    /// The same for a tile to stay loaded.
    kept: i32,
}

impl Disc {
    pub fn new(it: &Interest, settings: &Settings, hysteresis: u8) -> Result<Self, MeshError> {
        let tiles = it.radius / settings.tile_size();
        if !(0.0..=128.0).contains(&tiles) {
            let rule = "from 0 to the width of 128 tiles";
            return Err(MeshError::Measure { name: "interest's radius", value: it.radius, rule });
        }
        let centre = settings.tile_of(settings.to_fine(it.position.xz())?);
        let [wanted, kept] = [tiles, tiles + f64::from(hysteresis)].map(|r| (r * r).ceil() as i32);
        Ok(Self { centre, wanted, kept })
    }

    /// The lowest and the highest tile of a box round all that it claims.
    pub fn corners(self) -> [TileCoord; 2] {
        let reach = if self.kept > 0 { (self.kept - 1).isqrt() + 1 } else { 0 };
        let limit = |index: i32| index.clamp(-TileCoord::LIMIT, TileCoord::LIMIT);
        let TileCoord { x, z } = self.centre;
        [-reach, reach].map(|reach| TileCoord::new(limit(x + reach), limit(z + reach)))
    }

    /// Adds its claims to the priorities of a square of tiles that starts at `origin`, row by row.
    pub fn claim_square(self, origin: TileCoord, width: i32, priorities: &mut [Priority]) {
        let [low, high] = self.corners();
        for z in low.z.max(origin.z)..high.z.min(origin.z + width - 1) + 1 {
            for x in low.x.max(origin.x)..high.x.min(origin.x + width - 1) + 1 {
                let best = &mut priorities[((z - origin.z) * width + (x - origin.x)) as usize];
                *best = self.priority(x - self.centre.x, z - self.centre.z).min(*best);
            }
        }
    }

    fn priority(self, x: i32, z: i32) -> Priority {
        let gap = (x.abs() - 1).max(0).pow(2) + (z.abs() - 1).max(0).pow(2);
        match (x * x + z * z).unsigned_abs() {
            distance if gap < self.wanted || distance == 0 => Priority::near(distance),
            distance if gap < self.kept => Priority::kept(distance),
            _ => Priority::UNWANTED,
        }
    }
}
