//! Seeded tiles to stand in for a re-bake, on worlds whose level is not at hand.

use fastrand::Rng;
use navtile::{Area, DVec2, Heights, Mesh, Obstacle, OffMeshLink, Tile, TileCoord, World};

use super::tile;

/// A tile for any place: an empty one, the world's own, the world's with a hole, or level floor
/// over some or all of the place. One in three brings generated links.
pub fn rebaked_tile(world: &World, coord: TileCoord, rng: &mut Rng) -> Tile {
    let settings = world.settings();
    let (origin, size) = (settings.to_world(settings.origin(coord)), settings.tile_size());
    let spot = |rng: &mut Rng| origin + (DVec2::new(rng.f64(), rng.f64()) * 0.9 + 0.05) * size;
    let rebaked = match (rng.u8(..6), world.read_tile(coord).unwrap()) {
        (0, _) => Tile::empty(settings, coord),
        (1, Some(own)) => own,
        (2..5, Some(own)) => {
            let mut alone = Mesh::from_tiles_without_index(settings, [own]).unwrap();
            alone.add_obstacle(&Obstacle::circle(spot(rng), size / 6.0)).unwrap();
            alone.tile(coord).unwrap().clone()
        }
        _ => {
            let depth = if rng.bool() { settings.span() } else { rng.u8(1..=settings.span()) };
            let floor = [[0, 0, settings.span(), depth]];
            tile(settings, [coord.x, coord.z], &[(Heights::level(0), &floor)])
        }
    };
    if rng.u8(..3) > 0 {
        return rebaked;
    }
    let jumps = (0..rng.u8(..3)).map(|_| {
        let [from, to] = [spot(rng), spot(rng)].map(|end| [end.x, 0.0, end.y]);
        OffMeshLink { area: Area::JUMP, user: OffMeshLink::GENERATED, ..OffMeshLink::new(from, to) }
    });
    rebaked.with_generated_links(jumps.collect())
}
