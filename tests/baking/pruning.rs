//! Pruning, and points that are held to what a start reaches. Both are judged by path searches.

use fastrand::Rng;
use navtile::{
    BakeOptions, DVec3, Mesh, Pruning, Query, Settings, Tile, World, WorldError, WorldWriter,
};
use navtile_testing::bake::bake_tiles;
use navtile_testing::scene::Soup;

use crate::links::leaps;

fn prune(
    (settings, tiles): &(Settings, Vec<Tile>),
    pruning: &Pruning,
) -> Result<World, WorldError> {
    let mut writer = WorldWriter::new(Vec::new(), settings)?.pruned(pruning)?;
    tiles.iter().try_for_each(|tile| writer.add(tile))?;
    World::from_bytes(writer.finish()?)
}

/// A point inside each polygon, and the polygon's area.
fn polygons(mesh: &Mesh) -> Vec<(DVec3, f64)> {
    let ids = mesh.tiles().flat_map(|tile| mesh.polygon_ids(tile.coord()));
    Vec::from_iter(ids.map(|id| {
        let ring = Vec::from_iter(mesh.corners(id).unwrap());
        let doubled: f64 =
            ring.windows(2).map(|it| (it[1] - ring[0]).cross(it[0] - ring[0]).y).sum();
        (
            mesh.closest_on(id, ring.iter().sum::<DVec3>() / ring.len() as f64).unwrap().position(),
            doubled / 2.0,
        )
    }))
}

fn leads(query: &mut Query, mesh: &Mesh, from: DVec3, to: DVec3) -> bool {
    query.path(mesh, from, to).unwrap().path().is_some()
}

fn random_level(seed: u64) -> (Settings, Vec<Tile>) {
    let tile_size = Some([1.0, 5.0, 16.0][seed as usize % 3]);
    let options = if seed.is_multiple_of(3) { BakeOptions::default() } else { leaps(2.0, 1.5) };
    bake_tiles(
        Soup::random(&mut Rng::with_seed(seed)).level(),
        &BakeOptions { tile_size, ..options },
    )
}

#[test]
fn exactly_the_floor_that_paths_reach_is_kept() {
    let (mut query, mut pruned_area) = (Query::new(), 0.0);
    for seed in 0..6 {
        let level = random_level(seed);
        let whole = Mesh::from_tiles(&level.0, level.1.clone()).unwrap();
        let all = polygons(&whole);
        let start = all[Rng::with_seed(seed).usize(..all.len())].0;
        let world = prune(&level, &Pruning { keep: vec![start], min_area: None }).unwrap();
        world.check().unwrap();
        let kept = Mesh::load(&world).unwrap();
        kept.validate().unwrap();
        let reached: f64 =
            all.iter().filter(|it| leads(&mut query, &whole, start, it.0)).map(|it| it.1).sum();
        assert!(
            (kept.stats().area - reached).abs() < 1e-6,
            "seed {seed}: {:?}, {reached}",
            kept.stats()
        );
        assert!(
            polygons(&kept).iter().all(|it| leads(&mut query, &kept, start, it.0)),
            "seed {seed}"
        );
        let links = whole.off_mesh_links().filter(|it| leads(&mut query, &whole, start, it.1.from));
        assert_eq!(links.count(), world.off_mesh_links().len(), "seed {seed}");
        pruned_area += whole.stats().area - reached;
    }
    assert!(pruned_area > 20.0);
}

#[test]
fn large_islands_keep_their_stepping_stones_and_not_the_roofs_above_them() {
    let soup = Soup::default()
        .floor([0.0, 30.0], [0.0, 10.0], 0.0)
        .floor([31.0, 33.0], [4.0, 6.0], 0.0)
        .floor([5.0, 8.0], [3.0, 6.0], 2.5);
    let level = bake_tiles(soup.level(), &leaps(3.0, 1.5));
    let by_area = |area| prune(&level, &Pruning { keep: Vec::new(), min_area: Some(area) });
    let mesh = Mesh::load(&by_area(200.0).unwrap()).unwrap();
    let height_at = |at: [f64; 3]| mesh.locate(at).unwrap().map(|it| it.position().y.round());
    assert_eq!([[32.0, 0.0, 5.0], [6.5, 2.5, 4.5]].map(height_at), [Some(0.0); 2]);

    assert!(by_area(300.0).unwrap_err().to_string().contains("largest island"));
    assert!(by_area(f64::NAN).unwrap_err().to_string().contains("least area"));
    for x in [50.0, f64::NAN] {
        let refusal =
            prune(&level, &Pruning { keep: vec![DVec3::new(x, 0.0, 5.0)], min_area: None });
        assert!(
            refusal.unwrap_err().to_string().contains(&format!("no floor to keep at {x}, 0, 5"))
        );
    }
}

#[test]
fn nearest_and_random_points_can_be_held_to_what_a_start_reaches() {
    let mut query = Query::new();
    for seed in 3..6 {
        let ((settings, tiles), mut rng) = (random_level(seed), Rng::with_seed(seed));
        let mesh = Mesh::from_tiles(&settings, tiles).unwrap();
        let all = polygons(&mesh);
        let highest = all.iter().map(|it| it.0).max_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
        for start in [all[0].0, highest] {
            let world = prune(&random_level(seed), &Pruning { keep: vec![start], min_area: None });
            let kept = Mesh::load(&world.unwrap()).unwrap();
            let (mut held, mut free) = (DVec3::ZERO, DVec3::ZERO);
            for _ in 0..600 {
                let position = DVec3::new(rng.f64() * 24.0, rng.f64() * 6.0, rng.f64() * 24.0);
                let found = query.nearest_reachable(&mesh, start, position, 5.0).unwrap();
                let expected = kept.nearest(position, 5.0).unwrap();
                let [found, expected] = [found, expected]
                    .map(|it| it.map_or(-1.0, |it| it.position().distance(position)));
                assert!((found - expected).abs() < 1e-6, "seed {seed}: {position}");
                let drawn = query
                    .random_reachable_point(&mesh, start, || rng.f64())
                    .unwrap()
                    .unwrap()
                    .position();
                assert!(kept.nearest(drawn, 0.01).unwrap().is_some(), "seed {seed}: {drawn}");
                held += drawn;
                free += query.random_point(&kept, || rng.f64()).unwrap().unwrap().position();
            }
            assert!(held.distance(free) / 600.0 < 1.2, "seed {seed}: {held}, {free}");
        }
        assert_eq!(query.random_reachable_point(&mesh, [99.0; 3], || 0.5), Ok(None));
    }
}
