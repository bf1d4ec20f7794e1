//! The distance from each corner to a few far points, the landmarks, on the tiles as baked.
//!
//! Two points are at least as far apart as their distances to any landmark differ. Obstacles,
//! filters and unloading only lengthen paths, so that bound outlasts them. A tile or a link that was
//! not measured may shorten paths, and the search's estimate allows for each of those.

use std::array::from_fn;
use std::sync::{Arc, Weak};

use navtile_core::codec::write_payload;
use navtile_core::{Fine, Tile, TileCoord};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{LoadedTile, OffMeshId, PolygonView};

/// The most landmarks on one island. Their distances fill two vector registers.
pub const LANDMARKS: usize = 16;

/// A distance to each landmark of the island, in [`Landmarks::unit`]s, rounded down.
pub type Distances = [u16; LANDMARKS];

/// Bounds on the distances from a point, or from all points of a place, to each landmark.
#[derive(Clone, Copy, PartialEq)]
pub struct DistanceRange {
    pub least: Distances,
    pub most: Distances,
}

impl DistanceRange {
    pub const UNKNOWN: Self = Self { least: [0; LANDMARKS], most: [u16::MAX; LANDMARKS] };
    pub const EMPTY: Self = Self { least: [u16::MAX; LANDMARKS], most: [0; LANDMARKS] };

    /// The range of a point that is at most `units` from this one.
    #[inline]
    pub fn widened(&self, units: u16) -> Self {
        Self {
            least: self.least.map(|it| it.saturating_sub(units)),
            most: self.most.map(|it| it.saturating_add(units)),
        }
    }

    /// What two ranges of the same point say together.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Self {
        Self {
            least: from_fn(|i| self.least[i].max(other.least[i])),
            most: from_fn(|i| self.most[i].min(other.most[i])),
        }
    }

    /// The range of a point that is in either place.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            least: from_fn(|i| self.least[i].min(other.least[i])),
            most: from_fn(|i| self.most[i].max(other.most[i])),
        }
    }

    /// No path between the two places is shorter than this many units.
    #[inline(always)]
    pub fn gap(&self, other: &Self) -> u16 {
        greatest(from_fn(|i| {
            self.least[i].saturating_sub(other.most[i])
                | other.least[i].saturating_sub(self.most[i])
        }))
    }

    /// The greatest gap from any one point of this place to the other.
    pub fn widest_gap(&self, other: &Self) -> u16 {
        greatest(from_fn(|i| {
            self.most[i]
                .saturating_sub(other.most[i])
                .max(other.least[i].saturating_sub(self.least[i]))
        }))
    }
}

#[inline(always)]
fn greatest(values: Distances) -> u16 {
    values.into_iter().fold(0, u16::max)
}

/// What all the measured tiles of a graph share.
#[derive(Clone)]
pub struct Landmarks {
    /// Differs between any two surveys that differ.
    pub id: u64,
    /// The unit of the distances, in sub-steps.
    pub unit: f64,
    /// The links up to this [stamp](super::RegisteredLink::stamp) were measured. Stamps count upwards.
    pub last_link: OffMeshId,
    /// Lets a tile that was surveyed in this process get its distances back when it is reloaded.
    /// It is empty for a stored survey, whose tiles carry their own.
    pub surveyed: Arc<FxHashMap<TileCoord, Measured>>,
}

impl Landmarks {
    /// Whether they came from a file, which may have been forged.
    pub fn is_stored(&self) -> bool {
        self.surveyed.is_empty()
    }

    /// A length in sub-steps as units, rounded up.
    #[inline]
    pub fn units(&self, length: f64) -> u16 {
        (length / self.unit + 0.999) as u16
    }
}

/// A tile's distances, and enough to recognise the tile without keeping it in memory.
pub struct Measured {
    tile: Weak<Tile>,
    hash: u64,
    /// One row for each of its fans.
    pub rows: Arc<[Distances]>,
}

impl Measured {
    pub fn new(tile: &Arc<Tile>, rows: Arc<[Distances]>, bytes: &mut Vec<u8>) -> Self {
        Self { tile: Arc::downgrade(tile), hash: hash(tile, bytes), rows }
    }

    #[inline]
    pub fn is(&self, tile: &Arc<Tile>, bytes: &mut Vec<u8>) -> bool {
        self.tile.as_ptr() == Arc::as_ptr(tile) || self.hash == hash(tile, bytes)
    }
}

fn hash(tile: &Tile, bytes: &mut Vec<u8>) -> u64 {
    bytes.clear();
    write_payload(bytes, tile);
    xxh3_64(bytes)
}

/// The ranges of the fans of one loaded tile.
#[derive(Clone, Copy)]
pub enum FanRanges<'a> {
    Baked(&'a [Distances]),
    Carved(&'a [DistanceRange]),
}

impl FanRanges<'_> {
    pub const NONE: Self = Self::Baked(&[]);

    #[inline(always)]
    pub fn get(self, fan: Option<u16>) -> Option<DistanceRange> {
        match self {
            Self::Baked(rows) => {
                rows.get(usize::from(fan?)).map(|&row| DistanceRange { least: row, most: row })
            }
            Self::Carved(ranges) => ranges.get(usize::from(fan?)).copied(),
        }
    }

    /// The range of a point of a polygon, from the ranges of the polygon's vertices.
    pub fn at(self, landmarks: &Landmarks, polygon: &PolygonView, point: Fine) -> DistanceRange {
        self.seen_from(landmarks, polygon, point, |_| true)
    }

    /// The range of any point, from those vertices of a polygon whose offsets from it are `seen`.
    #[inline]
    pub fn seen_from(
        self,
        landmarks: &Landmarks,
        polygon: &PolygonView,
        point: Fine,
        is_seen: impl Fn(Fine) -> bool,
    ) -> DistanceRange {
        polygon.edges.iter().fold(DistanceRange::UNKNOWN, |range, edge| {
            let to = polygon.point(edge.from) - point;
            let Some(vertex) = self.get(edge.corner().fan()).filter(|_| is_seen(to)) else {
                return range;
            };
            range.intersection(&vertex.widened(landmarks.units(to.as_dvec2().length())))
        })
    }
}

impl LoadedTile {
    /// Carving makes new fans. Their ranges are derived from the baked ones by the first search that
    /// needs them, so that an edit does not pay for it.
    #[inline]
    pub fn fan_ranges(&self, landmarks: &Landmarks) -> FanRanges<'_> {
        match (&self.rows, &self.carved_from) {
            (None, _) => FanRanges::NONE,
            (Some(rows), None) => FanRanges::Baked(rows),
            (Some(rows), Some(carved)) => {
                FanRanges::Carved(carved.ranges.get_or_init(|| self.derive_ranges(landmarks, rows)))
            }
        }
    }

    #[cold]
    fn derive_ranges(&self, landmarks: &Landmarks, rows: &[Distances]) -> Box<[DistanceRange]> {
        let (base, mut ranges) = (self.base(), vec![DistanceRange::EMPTY; self.tile.fans().into()]);
        for carved in self.tile.polygons() {
            for edge in self.tile.edges(carved) {
                let Some(fan) = edge.corner().fan().map(usize::from) else { continue };
                if ranges[fan] != DistanceRange::EMPTY {
                    continue;
                }
                // A point on a pinch has other distances on each side, so all its polygons count.
                let baked =
                    base.polygons().iter().filter(|it| it.layer == carved.layer).map(|stored| {
                        PolygonView {
                            loaded: self,
                            index: super::PolygonIndex::default(),
                            stored,
                            edges: base.edges(stored),
                            origin: Fine::default(),
                        }
                    });
                let point = edge.from.into();
                let under = baked.filter(|it| it.containment(point) != super::Containment::Outside);
                let found = under
                    .map(|it| FanRanges::Baked(rows).at(landmarks, &it, point))
                    .reduce(|a, b| a.union(&b));
                ranges[fan] = found.unwrap_or(DistanceRange::UNKNOWN);
            }
        }
        ranges.into()
    }
}
