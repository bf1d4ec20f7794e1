//! The bytes of an off-mesh link, in a world, in saved edits and in a lone tile.

use glam::DVec3;

use super::{DecodeError, Reader, write_floats};
use crate::{Area, OffMeshLink};

const TWO_WAY: u8 = 1;
const HAS_COST: u8 = 2;

/// The bytes of one link. They also serve as its key for sorting and comparing.
pub fn link_record(link: &OffMeshLink) -> Vec<u8> {
    let OffMeshLink { from, to, two_way, cost, area, user } = *link;
    let mut record = user.to_le_bytes().to_vec();
    record.extend([area.0, u8::from(two_way) * TWO_WAY + cost.map_or(0, |_| HAS_COST)]);
    write_floats(&mut record, from.to_array().into_iter().chain(to.to_array()).chain(cost));
    record
}

/// Decodes one link. The caller must still check its ends and its cost against the settings.
pub fn read_link(reader: &mut Reader) -> Result<OffMeshLink, DecodeError> {
    let (user, [area, flags]) = (u64::from_le_bytes(reader.array()?), reader.array()?);
    if flags > TWO_WAY + HAS_COST {
        return Err(DecodeError::Invalid("kind of an off-mesh link"));
    }
    let [from, to] = [reader.floats()?, reader.floats()?].map(DVec3::from_array);
    let cost = (flags & HAS_COST != 0).then(|| reader.array().map(f64::from_le_bytes));
    let two_way = flags & TWO_WAY != 0;
    Ok(OffMeshLink { from, to, two_way, cost: cost.transpose()?, area: Area(area), user })
}
