//! The bytes of an obstacle.

use glam::DVec2;

use super::{DecodeError, Reader, write_floats, write_varint};
use crate::shape::Plan;
use crate::{Area, Obstacle};

/// Appends an obstacle as the user gave it.
pub fn write_obstacle(out: &mut Vec<u8>, obstacle: &Obstacle) {
    let Obstacle { ref plan, heights, paint, user } = *obstacle;
    out.extend(user.to_le_bytes());
    out.push(paint.is_some().into());
    out.extend(paint.map(|area| area.0));
    write_floats(out, heights);
    match *plan {
        Plan::Polygon(ref points) => {
            out.push(0);
            write_varint(out, points.len() as u64);
            write_floats(out, points.iter().flat_map(DVec2::to_array));
        }
        Plan::Box { centre, half_extents, angle } => {
            out.push(1);
            write_floats(out, [centre.x, centre.y, half_extents.x, half_extents.y, angle]);
        }
        Plan::Circle { centre, radius } => {
            out.push(2);
            write_floats(out, [centre.x, centre.y, radius]);
        }
        Plan::Wall { from, to, thickness } => {
            out.push(3);
            write_floats(out, [from.x, from.y, to.x, to.y, thickness]);
        }
    }
}

/// Takes an obstacle. Like any other, it is checked when it is used.
pub fn read_obstacle(reader: &mut Reader) -> Result<Obstacle, DecodeError> {
    let user = u64::from_le_bytes(reader.array()?);
    let paint = match reader.array()? {
        [0] => None,
        [1] => Some(Area(u8::from_le_bytes(reader.array()?))),
        _ => return Err(DecodeError::Invalid("role of an obstacle")),
    };
    let heights = reader.floats()?;
    let shape = match reader.array()? {
        [0] => {
            let points = (0..reader.varint()?).map(|_| point(reader));
            Obstacle::polygon(points.collect::<Result<Vec<_>, _>>()?)
        }
        [1] => Obstacle::rotated_box(point(reader)?, point(reader)?, float(reader)?),
        [2] => Obstacle::circle(point(reader)?, float(reader)?),
        [3] => Obstacle::wall(point(reader)?, point(reader)?, float(reader)?),
        _ => return Err(DecodeError::Invalid("shape of an obstacle")),
    };
    Ok(Obstacle { heights, paint, user, ..shape })
}

fn point(reader: &mut Reader) -> Result<DVec2, DecodeError> {
    reader.floats().map(DVec2::from_array)
}

fn float(reader: &mut Reader) -> Result<f64, DecodeError> {
    reader.array().map(f64::from_le_bytes)
}
