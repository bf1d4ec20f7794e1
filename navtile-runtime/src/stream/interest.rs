//! Points of interest, and the tiles that each claims.

use glam::{DVec3, Vec3Swizzles};
use navtile_core::{Settings, TileCoord};

use super::ledger::Rank;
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
    pub fn new(position: impl Into<DVec3>, radius: f64) -> Self {
        Self { position: position.into(), radius }
    }
}

/// An interest in whole tiles, so that most frames leave it as it was.
#[derive(Clone, Copy, PartialEq)]
pub struct Disc {
    centre: TileCoord,
    /// A tile is wanted if the square of its gap to the centre is below this.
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

    pub fn claims(self) -> impl Iterator<Item = (TileCoord, Rank)> {
        let reach = self.kept.isqrt() + 1;
        let offsets = (-reach..=reach).flat_map(move |z| (-reach..=reach).map(move |x| (x, z)));
        offsets.filter_map(move |(x, z)| {
            let gap = (x.abs() - 1).max(0).pow(2) + (z.abs() - 1).max(0).pow(2);
            let distance = (x * x + z * z).unsigned_abs();
            let rank = match gap < self.wanted || distance == 0 {
                true => Rank::Near(distance),
                false => (gap < self.kept).then_some(Rank::Kept(distance))?,
            };
            let coord = TileCoord::new(self.centre.x + x, self.centre.z + z);
            coord.in_range().then_some((coord, rank))
        })
    }
}
