//! What a long route needs to know of one tile: its doors, and the detours between them.

use std::sync::Arc;

use glam::DVec3;
use navtile_core::codec::{Reader, write_varint};
use navtile_core::{DecodeError, Fine, Settings, Side, Tile, TileCoord};

use crate::query::Query;
use crate::snapshot::Snapshot;

/// Detours are measured in this many parts of a tile's width.
const DETOUR_UNITS: f64 = 32.0;
/// Pairs grow with the square, so a component with more doors than this has no detours.
const MAX_MEASURED_DOORS: usize = 24;

/// A longest stretch of a border that joins one component and layer to one beyond.
///
/// Both tiles list the doors of their border in the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Door {
    pub side: Side,
    pub layer: u16,
    pub component: u32,
    pub low: u8,
    pub high: u8,
}

impl Door {
    /// The point that is `along` sub-steps along its side of the tile `coord`.
    pub fn point(&self, settings: &Settings, coord: TileCoord, along: i64) -> Fine {
        let across = settings.fine_span() * i64::from(matches!(self.side, Side::PosX | Side::PosZ));
        let (x, z) = if self.side.runs_along_z() { (across, along) } else { (along, across) };
        settings.origin(coord) + Fine::new(x, z)
    }

    pub fn middle(&self) -> i64 {
        (i64::from(self.low) + i64::from(self.high)) * Fine::PER_STEP / 2
    }

    /// That point, at the height of the floor.
    pub fn position(&self, tile: &Tile, along: i64) -> Option<DVec3> {
        let (settings, coord) = (tile.settings(), tile.coord());
        let point = self.point(settings, coord, along);
        let heights = tile.layers().get(usize::from(self.layer))?.heights();
        let y = settings.height_to_world(heights.at(point - settings.origin(coord)));
        let plan = settings.to_world(point);
        Some(DVec3::new(plan.x, y, plan.y))
    }

    /// How much longer than a straight line the way from `from` to its middle is, in sub-steps.
    pub fn detour(&self, mesh: &Snapshot, query: &mut Query, tile: &Tile, from: DVec3) -> f64 {
        let mut measure = || {
            let to = self.position(tile, self.middle())?;
            let length = query.path(mesh, from, to).ok()?.path()?.length();
            Some(length - (to - from).with_y(0.0).length())
        };
        mesh.settings().length_to_fine(measure().unwrap_or(0.0).max(0.0))
    }
}

/// The doors from `tile` into `other`, which lies beyond `side`, each with its twin.
pub fn doors(tile: &Tile, side: Side, other: &Tile) -> Vec<[Door; 2]> {
    if matches!(side, Side::NegX | Side::NegZ) {
        return doors(other, side.opposite(), tile).into_iter().map(|[a, b]| [b, a]).collect();
    }
    let mut doors = Vec::new();
    tile.link(side, other, |near, far| {
        let door = |tile: &Tile, side, polygon: u32| {
            let polygon = &tile.polygons()[polygon as usize];
            let (layer, component) = (polygon.layer, polygon.component);
            Door { side, layer, component, low: near.low, high: near.high }
        };
        doors.push([door(tile, side, far.polygon), door(other, side.opposite(), near.polygon)]);
    });
    let ends = |pair: &[Door; 2]| pair.map(|door| (door.layer, door.component));
    doors.sort_unstable_by_key(|pair| (ends(pair), pair[0].low));
    doors.dedup_by(|next, last| {
        let continues = ends(next) == ends(last) && next[0].low == last[0].high;
        if continues {
            last.iter_mut().for_each(|door| door.high = next[0].high);
        }
        continues
    });
    doors
}

#[derive(Debug, Default, PartialEq)]
pub struct Summary {
    /// By side.
    pub doors: Vec<Door>,
    /// For each of the [`pairs`] of doors, in order.
    detours: Vec<([u32; 2], u32)>,
}

impl Summary {
    /// With no detour between any two of the doors.
    pub fn unmeasured(doors: Vec<Door>) -> Self {
        Self { detours: pairs(&doors).into_iter().map(|pair| (pair, 0)).collect(), doors }
    }

    /// `doors` are all those of `tile`, by side.
    pub fn new(tile: &Arc<Tile>, doors: Vec<Door>, query: &mut Query) -> Self {
        let Self { doors, mut detours } = Self::unmeasured(doors);
        let may_bend = tile.polygons().len() > 1 && !detours.is_empty();
        if may_bend {
            let mesh = Snapshot::of_tile(Arc::clone(tile));
            let unit = tile.settings().fine_span() as f64 / DETOUR_UNITS;
            for (pair, detour) in &mut detours {
                let [from, to] = pair.map(|door| doors[door as usize]);
                let from = from.position(tile, from.middle());
                let measured = from.map_or(0.0, |from| to.detour(&mesh, query, tile, from));
                *detour = (measured / unit).round() as u32;
            }
        }
        Self { doors, detours }
    }

    /// The detour between two doors, in widths of a tile.
    pub fn detour(&self, a: usize, b: usize) -> f64 {
        let pair = [a.min(b) as u32, a.max(b) as u32];
        let place = self.detours.binary_search_by_key(&pair, |it| it.0);
        place.map_or(0.0, |place| f64::from(self.detours[place].1) / DETOUR_UNITS)
    }

    /// Where the doors of a side start.
    pub fn first(&self, side: Side) -> usize {
        self.doors.partition_point(|door| door.side < side)
    }

    pub fn write(&self, out: &mut Vec<u8>, span: u8) {
        write_varint(out, self.doors.len() as u64);
        let mut layer = 0;
        for door in &self.doors {
            let flags = [door.low > 0, door.high < span, door.layer != layer];
            let head =
                flags.iter().rfold(u64::from(door.component), |head, &it| 2 * head + it as u64);
            write_varint(out, 4 * head + door.side as u64);
            out.extend(flags[0].then_some(door.low));
            out.extend(flags[1].then_some(door.high));
            if flags[2] {
                layer = door.layer;
                write_varint(out, layer.into());
            }
        }
        // Most detours are zero, so a bit for each comes first.
        for eight in self.detours.chunks(8) {
            out.push(eight.iter().rfold(0, |bits, it| 2 * bits + u8::from(it.1 > 0)));
            eight.iter().filter(|it| it.1 > 0).for_each(|it| write_varint(out, it.1.into()));
        }
    }

    pub fn read(reader: &mut Reader, span: u8) -> Result<Self, DecodeError> {
        let invalid = || DecodeError::Invalid("door");
        let (mut doors, mut layer) = (Vec::<Door>::new(), 0);
        for _ in 0..reader.varint()? {
            let head = reader.varint()?;
            let [low] = if head & 4 != 0 { reader.array()? } else { [0] };
            let [high] = if head & 8 != 0 { reader.array()? } else { [span] };
            if head & 16 != 0 {
                layer = reader.varint()?.try_into().map_err(|_| invalid())?;
            }
            let side = Side::ALL[(head % 4) as usize];
            if low >= high || high > span || doors.last().is_some_and(|last| last.side > side) {
                return Err(invalid());
            }
            let component = (head >> 5).try_into().map_err(|_| invalid())?;
            doors.push(Door { side, layer, component, low, high });
        }
        let Self { doors, mut detours } = Self::unmeasured(doors);
        for eight in detours.chunks_mut(8) {
            let [bits] = reader.array()?;
            for (_, it) in eight.iter_mut().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1) {
                it.1 = reader.varint()?.try_into().map_err(|_| DecodeError::Invalid("detour"))?;
            }
        }
        Ok(Self { doors, detours })
    }
}

/// The pairs of doors that have a detour, in ascending order.
fn pairs(doors: &[Door]) -> Vec<[u32; 2]> {
    let mut sorted = Vec::from_iter(doors.iter().map(|door| door.component).zip(0..));
    sorted.sort_unstable();
    let mut pairs = Vec::new();
    for group in sorted.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() <= MAX_MEASURED_DOORS) {
        for (i, a) in group.iter().enumerate() {
            pairs.extend(group[i + 1..].iter().map(|b| [a.1, b.1]));
        }
    }
    pairs.sort_unstable();
    pairs
}
