//! Bakes a level to tiles, to a mesh or to the bytes of a world file.

use navtile::{BakeOptions, Baker, Level, Mesh, OffMeshLink, Settings, Tile, WorldWriter};

/// The default options, but for the tile size.
pub fn tiles_of(size: f64) -> BakeOptions {
    BakeOptions { tile_size: Some(size), ..BakeOptions::default() }
}

pub fn bake_tiles(level: impl Into<Level>, options: &BakeOptions) -> (Settings, Vec<Tile>) {
    let baker = Baker::new(level, options).unwrap();
    (*baker.settings(), baker.bake().unwrap())
}

pub fn bake_mesh(level: impl Into<Level>, options: &BakeOptions) -> Mesh {
    let (settings, tiles) = bake_tiles(level, options);
    Mesh::from_tiles(&settings, tiles).unwrap()
}

/// Also validates the mesh, for tests of the bake itself.
pub fn bake_valid_mesh(level: impl Into<Level>, options: &BakeOptions) -> Mesh {
    let mesh = bake_mesh(level, options);
    mesh.validate().unwrap();
    mesh
}

pub fn bake_world(level: impl Into<Level>, options: &BakeOptions) -> Vec<u8> {
    let (settings, tiles) = bake_tiles(level, options);
    write_world(&settings, &tiles, &[])
}

/// The bytes of a world file. The tiles must be in order of their coordinates.
pub fn write_world<'a>(
    settings: &Settings,
    tiles: impl IntoIterator<Item = &'a Tile>,
    links: &[OffMeshLink],
) -> Vec<u8> {
    let mut writer = WorldWriter::new(Vec::new(), settings).unwrap();
    tiles.into_iter().for_each(|tile| writer.add(tile).unwrap());
    links.iter().for_each(|link| writer.add_off_mesh_link(link).unwrap());
    writer.finish().unwrap()
}
