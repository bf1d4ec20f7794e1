//! One tile's summary and its bytes: the tile's entrances, and the detours between them.
//!
//! A summary is all that a long route needs of a tile that is not loaded. `hierarchy/summarise.rs`
//! computes it.

use glam::DVec3;
use navtile_core::codec::{Reader, write_varint};
use navtile_core::{DecodeError, Fine, Settings, Side, Tile, TileCoord};

/// Detours are measured in this many parts of a tile's width.
pub const DETOUR_UNITS: f64 = 32.0;
/// A component with more entrances than this stores no detours, since its pairs grow quadratically.
const MAX_MEASURED_ENTRANCES: usize = 24;

/// A maximal stretch of a tile's border that joins one component and layer to one of the neighbour.
/// A component is a connected part of one tile.
///
/// Both tiles list the entrances of their border in the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entrance {
    pub side: Side,
    pub layer: u16,
    pub component: u32,
    /// Its ends along the side, in steps.
    pub low: u8,
    pub high: u8,
}

impl Entrance {
    /// The point that is `along` sub-steps along its side of the tile `coord`.
    pub fn point(&self, settings: &Settings, coord: TileCoord, along: i64) -> Fine {
        let across = settings.fine_span() * i64::from(matches!(self.side, Side::PosX | Side::PosZ));
        let (x, z) = if self.side.runs_along_z() { (across, along) } else { (along, across) };
        settings.origin(coord) + Fine::new(x, z)
    }

    /// How far its midpoint is along the side, in sub-steps.
    pub fn middle(&self) -> i64 {
        (i64::from(self.low) + i64::from(self.high)) * Fine::PER_STEP / 2
    }

    /// As [`Self::point`], in world units and at the height of the floor.
    pub fn position(&self, tile: &Tile, along: i64) -> Option<DVec3> {
        let (settings, coord) = (tile.settings(), tile.coord());
        let point = self.point(settings, coord, along);
        let heights = tile.layers().get(usize::from(self.layer))?.heights();
        let y = settings.height_to_world(heights.at(point - settings.origin(coord)));
        let plan = settings.to_world(point);
        Some(DVec3::new(plan.x, y, plan.y))
    }
}

/// The entrances of one tile, and how far paths between them bend.
#[derive(Debug, Default, PartialEq)]
pub struct Summary {
    /// Sorted by side.
    pub entrances: Vec<Entrance>,
    /// One for each of the [`pairs`] of entrances, in order.
    pub detours: Vec<Detour>,
}

/// How much longer than a straight line the path between two entrances' midpoints is.
#[derive(Debug, PartialEq)]
pub struct Detour {
    pub pair: [u32; 2],
    /// See [`DETOUR_UNITS`].
    pub units: u32,
}

impl Summary {
    /// A summary in which every detour is zero.
    pub fn unmeasured(entrances: Vec<Entrance>) -> Self {
        let detours = pairs(&entrances).into_iter().map(|pair| Detour { pair, units: 0 }).collect();
        Self { entrances, detours }
    }

    /// The detour between two entrances, in widths of a tile.
    pub fn detour(&self, a: usize, b: usize) -> f64 {
        let pair = [a.min(b) as u32, a.max(b) as u32];
        let index = self.detours.binary_search_by_key(&pair, |it| it.pair);
        index.map_or(0.0, |index| f64::from(self.detours[index].units) / DETOUR_UNITS)
    }

    /// The index of the first entrance on a side.
    pub fn first_on(&self, side: Side) -> usize {
        self.entrances.partition_point(|entrance| entrance.side < side)
    }

    /// Appends the bytes that `docs/format.md` specifies, for a tile `span` steps wide.
    pub fn write(&self, out: &mut Vec<u8>, span: u8) {
        write_varint(out, self.entrances.len() as u64);
        let mut layer = 0;
        for entrance in &self.entrances {
            let flags = [entrance.low > 0, entrance.high < span, entrance.layer != layer];
            let head =
                flags.iter().rfold(u64::from(entrance.component), |head, &it| 2 * head + it as u64);
            write_varint(out, 4 * head + entrance.side as u64);
            out.extend(flags[0].then_some(entrance.low));
            out.extend(flags[1].then_some(entrance.high));
            if flags[2] {
                layer = entrance.layer;
                write_varint(out, layer.into());
            }
        }
        // Most detours are zero, so a byte first says which of the next eight are not.
        for eight in self.detours.chunks(8) {
            out.push(eight.iter().rfold(0, |bits, it| 2 * bits + u8::from(it.units > 0)));
            eight
                .iter()
                .filter(|it| it.units > 0)
                .for_each(|it| write_varint(out, it.units.into()));
        }
    }

    pub fn read(reader: &mut Reader, span: u8) -> Result<Self, DecodeError> {
        let invalid = || DecodeError::Invalid("entrance");
        let (mut entrances, mut layer) = (Vec::<Entrance>::new(), 0);
        for _ in 0..reader.varint()? {
            let head = reader.varint()?;
            let [low] = if head & 4 != 0 { reader.array()? } else { [0] };
            let [high] = if head & 8 != 0 { reader.array()? } else { [span] };
            if head & 16 != 0 {
                layer = reader.varint()?.try_into().map_err(|_| invalid())?;
            }
            let side = Side::ALL[(head % 4) as usize];
            if low >= high || high > span || entrances.last().is_some_and(|last| last.side > side) {
                return Err(invalid());
            }
            let component = (head >> 5).try_into().map_err(|_| invalid())?;
            entrances.push(Entrance { side, layer, component, low, high });
        }
        let Self { entrances, mut detours } = Self::unmeasured(entrances);
        for eight in detours.chunks_mut(8) {
            let [bits] = reader.array()?;
            for (_, it) in eight.iter_mut().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1) {
                it.units =
                    reader.varint()?.try_into().map_err(|_| DecodeError::Invalid("detour"))?;
            }
        }
        Ok(Self { entrances, detours })
    }
}

/// The pairs of entrances that have a detour, in ascending order.
fn pairs(entrances: &[Entrance]) -> Vec<[u32; 2]> {
    let mut sorted = Vec::from_iter(entrances.iter().map(|entrance| entrance.component).zip(0..));
    sorted.sort_unstable();
    let mut pairs = Vec::new();
    for group in sorted.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() <= MAX_MEASURED_ENTRANCES)
    {
        for (i, a) in group.iter().enumerate() {
            pairs.extend(group[i + 1..].iter().map(|b| [a.1, b.1]));
        }
    }
    pairs.sort_unstable();
    pairs
}
