//! The bytes of a layer's heights.

use super::{DecodeError, Reader, write_signed, write_varint};
use crate::Heights;
use crate::heights::{Form, Surface};

const LEVEL: u8 = 0;
const PLANE: u8 = 1;
const SURFACE: u8 = 2;

pub(super) fn write_heights(out: &mut Vec<u8>, heights: &Heights) {
    match &heights.0 {
        Form::Level(y) => {
            out.push(LEVEL);
            write_signed(out, (*y).into());
        }
        Form::Plane { heights, .. } => {
            out.push(PLANE);
            let [origin, x_end, z_end] = heights.map(i64::from);
            for value in [origin, x_end - origin, z_end - origin] {
                write_signed(out, value);
            }
        }
        Form::Surface(surface) => {
            out.push(SURFACE);
            write_surface(out, surface);
        }
    }
}

pub(super) fn read_heights(reader: &mut Reader, span: u8) -> Result<Heights, DecodeError> {
    match reader.array()? {
        [LEVEL] => Ok(Heights::level(reader.offset(0, "height")?)),
        [PLANE] => {
            let origin = reader.offset(0, "height")?;
            let x_end = reader.offset(origin, "height")?;
            Ok(Heights::plane(span, origin, x_end, reader.offset(origin, "height")?))
        }
        [SURFACE] => read_surface(reader, span),
        _ => Err(DecodeError::Invalid("kind of heights")),
    }
}

fn write_surface(out: &mut Vec<u8>, surface: &Surface) {
    write_varint(out, surface.samples.len() as u64);
    out.extend(surface.samples.iter().flat_map(|sample| bytemuck::bytes_of(&sample.vertex)));
    let mut previous = 0;
    for sample in &surface.samples {
        let y = i64::from(surface.range[0]) + i64::from(sample.rise);
        write_signed(out, y - previous);
        previous = y;
    }
    write_varint(out, surface.creases.len() as u64);
    let mut previous = 0;
    for &[from, to] in &surface.creases {
        write_varint(out, (from - previous).into());
        write_varint(out, (to - from).into());
        previous = from;
    }
}

fn read_surface(reader: &mut Reader, span: u8) -> Result<Heights, DecodeError> {
    let count = reader.at_most((usize::from(span) + 1).pow(2), "count of height samples")?;
    let vertices = reader.vertices(count)?;
    let (mut samples, mut y) = (Vec::with_capacity(count), 0);
    for &vertex in vertices {
        y = reader.offset(y, "height")?;
        samples.push((vertex, y));
    }
    let (mut creases, mut from) = (Vec::new(), 0);
    for _ in 0..reader.at_most(3 * count, "count of creases")? {
        from += reader.at_most(count - 1 - from, "start of a crease")?;
        let to = from + reader.at_most(count - 1 - from, "end of a crease")?;
        creases.push([vertices[from], vertices[to]]);
    }
    Ok(Heights::triangulated(span, &samples, &creases)?)
}
