//! Reads a PNG picture as a heightmap.

use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, DecodingError, Transformations};

use super::level_file::read_self_contained;
use super::warnings::Warnings;
use super::{Input, ReadError, ReadOptions, malformed};
use crate::{BakeError, Heightmap, Level, Triangles};

/// No deflate stream grows by more than this factor.
const MAX_INFLATION: usize = 1032;

/// The shares of red and of blue in a colour's brightness, as in sRGB. Green has the rest.
const RED_SHARE: f64 = 0.2126;
const BLUE_SHARE: f64 = 0.0722;

const COLOUR: &str = "the pixel is not grey, so its brightness is taken for its height";
const TRANSPARENT: &str = "the pixel is transparent, so it leaves a hole in the ground";
const TRANSLUCENT: &str = "the pixel is partly transparent, which plays no part in its height";

/// Reads the bytes of a PNG picture as a 3D level that holds one [`Heightmap`].
///
/// `options` must give the [`spacing`](ReadOptions::spacing) and the
/// [`heights`](ReadOptions::heights). The pixel in column `c` and row `r` stands at
/// x = `c * spacing` and z = `r * spacing`.
pub fn read_png(bytes: &[u8], options: &ReadOptions) -> Result<Level, ReadError> {
    read_self_contained("level.png", bytes, options)
}

pub(super) fn read(&Input { bytes, options, .. }: &Input) -> Result<Level, ReadError> {
    let (spacing, heights) = measures(options)?;
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(undecodable)?;
    let info = reader.info();
    let (columns, rows) = (info.width as usize, info.height as usize);
    // A damaged header must not claim gigabytes.
    if info.raw_row_length().saturating_mul(rows) / MAX_INFLATION > bytes.len() {
        let problem = format!("the file is too short for {columns} by {rows} pixels");
        return Err(malformed("the picture", problem));
    }
    let mut picture = Picture {
        format: reader.output_color_type(),
        heights,
        samples: Heightmap::reserve(columns, rows).map_err(unusable)?,
        holes: Vec::new(),
        warnings: Warnings::default(),
    };
    if info.interlaced {
        // No row is whole until the last passes, so these pictures are decoded at once.
        let size = reader.output_buffer_size().ok_or(DecodingError::LimitsExceeded);
        let mut pixels = vec![0; size.map_err(undecodable)?];
        let frame = reader.next_frame(&mut pixels).map_err(undecodable)?;
        pixels.chunks_exact(frame.line_size).for_each(|row| picture.add_row(row));
    } else {
        while let Some(row) = reader.next_row().map_err(undecodable)? {
            picture.add_row(row.data());
        }
    }
    let Picture { samples, holes, warnings, .. } = picture;
    if samples.len() != columns * rows {
        return Err(malformed("the picture", "its first frame does not fill it"));
    }
    let mut heightmap = Heightmap::from_samples(columns, spacing, samples).map_err(unusable)?;
    if !holes.is_empty() {
        heightmap = heightmap.with_holes(|c, r| holes.get(r * columns + c) == Some(&true));
        if heightmap.triangles().next().is_none() {
            return Err(ReadError::NoTriangles("too much of the picture is transparent".into()));
        }
    }
    let mut level = Triangles::from(heightmap);
    level.warnings = warnings.sentences();
    Ok(level.into())
}

/// The spacing, and the heights of black and of white. A picture holds neither.
fn measures(options: &ReadOptions) -> Result<(f64, [f64; 2]), ReadError> {
    let refuse = |problem: &str| Err(ReadError::Options(problem.to_owned()));
    let (Some(spacing), Some(heights)) = (options.spacing, options.heights) else {
        return refuse(
            "a heightmap needs the options `spacing`, between its pixels, and `heights`, of black \
             and of white",
        );
    };
    if !heights.iter().all(|&height| (height as f32).is_finite()) {
        return refuse("the heights of black and white must be finite");
    }
    Ok((spacing, heights))
}

fn undecodable(error: DecodingError) -> ReadError {
    match error {
        DecodingError::IoError(_) => malformed("the picture", "the file ends too soon"),
        other => malformed("the picture", other),
    }
}

fn unusable(cause: BakeError) -> ReadError {
    ReadError::Geometry { place: "the picture".to_owned(), cause }
}

/// The rows of a picture that have been decoded so far.
struct Picture {
    /// The decoder expands palettes and small depths, so a channel has 8 or 16 bits.
    format: (ColorType, BitDepth),
    /// The heights of black and of white.
    heights: [f64; 2],
    samples: Vec<f32>,
    /// For each sample up to the last hole, whether it is one.
    holes: Vec<bool>,
    warnings: Warnings,
}

impl Picture {
    fn add_row(&mut self, bytes: &[u8]) {
        let (colour, depth) = self.format;
        let channel_bytes = if depth == BitDepth::Sixteen { 2 } else { 1 };
        let pixels = bytes.chunks_exact(colour.samples() * channel_bytes);
        let row = self.samples.len() / pixels.len();
        for (column, pixel) in pixels.enumerate() {
            // Repeating a single byte widens it to 16 bits exactly.
            let channel = |index: usize| {
                let first = index * channel_bytes;
                u16::from_be_bytes([pixel[first], pixel[first + channel_bytes - 1]])
            };
            let [red, green, blue, alpha] = match colour {
                ColorType::Rgba => [0, 1, 2, 3].map(channel),
                ColorType::Rgb => [channel(0), channel(1), channel(2), u16::MAX],
                ColorType::GrayscaleAlpha => [0, 0, 0, 1].map(channel),
                _ => [channel(0), channel(0), channel(0), u16::MAX],
            };
            let place = || format!("pixel ({column}, {row})");
            if alpha == 0 {
                self.warnings.add(TRANSPARENT, place);
                self.holes.resize(self.samples.len(), false);
                self.holes.push(true);
            } else if red != green || blue != green {
                self.warnings.add(COLOUR, place);
            } else if alpha != u16::MAX {
                self.warnings.add(TRANSLUCENT, place);
            }
            // Measuring from green keeps the brightness of a grey exact.
            let [red, green, blue] = [red, green, blue].map(f64::from);
            let brightness = green + RED_SHARE * (red - green) + BLUE_SHARE * (blue - green);
            let [black, white] = self.heights;
            let height = black + (white - black) * (brightness / f64::from(u16::MAX));
            self.samples.push(height as f32);
        }
    }
}
