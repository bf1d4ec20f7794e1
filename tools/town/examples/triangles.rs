//! Writes the corners of the town's triangles to standard output, as little-endian `f32`s. The web
//! playground opens on them.

use std::io::Write;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let town = navtile_town::level()?;
    let numbers = town.all_corners().flatten().flat_map(|corner| corner.as_vec3().to_array());
    Ok(std::io::stdout().write_all(&Vec::from_iter(numbers.flat_map(f32::to_le_bytes)))?)
}
