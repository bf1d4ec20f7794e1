//! The importer. The input is a set, or a `.mmap` and its `.mmtile` files with a separator between them.

#![no_main]

use navtile::{BakeError, DetourImport, Mesh, Tile};
use navtile_fuzz::split_files;

/// A few bytes can describe a wide floor, so only so many of its tiles are made.
const MAX_TILES: usize = 24;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(import) = DetourImport::from_bytes(&split_files(input)) else { return };
    let (mut coords, mut mesh) = (import.coords(), Mesh::new(import.settings()));
    coords.truncate(MAX_TILES);
    let baked = import.bake_each(&coords, |tile| {
        assert_eq!(Tile::from_bytes(&tile.to_bytes()).as_ref(), Ok(&tile));
        let is_listed = |area| import.areas().iter().any(|it| it.id == area);
        assert!(tile.polygons().iter().all(|polygon| is_listed(polygon.area)));
        mesh.insert_tile(tile).unwrap();
        Ok::<(), BakeError>(())
    });
    if baked.is_ok() {
        for link in import.off_mesh_links() {
            mesh.add_off_mesh_link(link).unwrap();
        }
        mesh.validate().unwrap();
    }
});
