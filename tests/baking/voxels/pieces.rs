//! Areas, pieces and several agents, and that order and threads never show.

use navtile::{
    Agent, Area, BakeError, BakeOptions, Baker, DVec3, Mesh, SizesBaker, Triangles, Volume,
};
use navtile_testing::bake::bake_valid_mesh;

use navtile_testing::scene::Soup;

const SMALL_TILES: BakeOptions = BakeOptions {
    radius: None,
    height: None,
    climb: None,
    slope: None,
    tile_size: Some(4.0),
    voxel: Some(0.2),
    drop: None,
    jump: None,
    slope_areas: navtile::SlopeAreas::NONE,
};

#[test]
fn the_order_of_triangles_and_the_number_of_threads_never_show() {
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let soup = Soup::random(&mut rng);
        let mut tagged: Vec<_> = soup.0.into_iter().map(|at| (at, Area(rng.u8(..3)))).collect();
        let [first, second] = [1, 3].map(|threads| {
            rng.shuffle(&mut tagged);
            let (corners, areas): (Vec<_>, Vec<_>) = tagged.iter().copied().unzip();
            let level = Soup(corners).level().with_areas(areas).unwrap();
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| bake_valid_mesh(level, &BakeOptions::default()).digest())
        });
        assert_eq!(first, second);
    }
}

#[test]
fn areas_come_from_tags_and_volumes_override_them_on_their_own_storey() {
    let soup =
        Soup::default().floor([0.0, 10.0], [0.0, 20.0], 0.0).floor([10.0, 20.0], [0.0, 20.0], 0.0);
    let level = soup.floor([0.0, 20.0], [0.0, 20.0], 3.0).level();
    let diamond = [[10.0, 6.0], [14.0, 10.0], [10.0, 14.0], [6.0, 10.0]];
    let level = level.with_areas([5, 5, 0, 0, 0, 0].map(Area)).unwrap();
    let level = level.with_volumes([Volume::new(diamond, [-1.0, 1.0], Area(2)).unwrap()]);
    let mesh = bake_valid_mesh(level, &BakeOptions::default());
    let area =
        |at: [f64; 3]| mesh.polygon(mesh.locate(at).unwrap().unwrap().polygon()).unwrap().1.area.0;
    let found =
        [[9.8, 0.0, 3.0], [10.2, 0.0, 3.0], [6.4, 0.0, 10.0], [5.6, 0.0, 10.0], [10.0, 3.0, 10.0]];
    assert_eq!(found.map(area), [5, 0, 2, 5, 0]);
    assert_eq!(mesh.island_count(), 2);
    assert!(Volume::new(diamond, [1.0, -1.0], Area(2)).is_err());
}

#[test]
fn rebaking_equals_a_full_bake_and_touches_few_tiles() {
    let mut rng = fastrand::Rng::with_seed(3);
    let base = Soup::random(&mut rng);
    let mut baker = Baker::new(base.level(), &SMALL_TILES).unwrap();
    let mut mesh = Mesh::from_tiles(baker.settings(), baker.bake().unwrap()).unwrap();
    let mut pieces = Vec::new();
    for _ in 0..60 {
        let place =
            DVec3::new(f64::from(rng.i8(-20..120)), rng.f64() * 9.0, f64::from(rng.i8(-20..120)))
                / 5.0;
        let new = Soup::default().block([0.0, 2.0], [0.0, 2.0], [0.0, 0.4]).map(|p| p + place);
        match rng.usize(..3).min(pieces.len()) {
            0 => pieces.push((baker.add_piece(new.level()).unwrap(), new)),
            1 => {
                baker.move_piece(pieces[0].0, new.level()).unwrap();
                pieces[0].1 = new;
            }
            _ => baker.remove_piece(pieces.swap_remove(0).0).unwrap(),
        }
        assert!(baker.stale().len() <= 18);
        for tile in baker.rebake().unwrap() {
            mesh.insert_tile(tile).unwrap();
        }
        let whole = pieces.iter().fold(base.clone(), |soup, (_, piece)| soup.and(piece));
        assert_eq!(mesh.digest(), bake_valid_mesh(whole.level(), &SMALL_TILES).digest());
    }
}

#[test]
fn a_volume_can_be_a_piece_of_its_own() {
    let floor = Soup::default().floor([0.0, 20.0], [0.0, 20.0], 0.0).level();
    let mud = Volume::new([[1.0, 1.0], [9.0, 2.0], [3.0, 7.0]], [-1.0, 1.0], Area(1)).unwrap();
    let mut baker = Baker::new(floor.clone(), &SMALL_TILES).unwrap();
    let mut mesh = Mesh::from_tiles(baker.settings(), baker.bake().unwrap()).unwrap();
    baker.add_piece(Triangles::default().with_volumes([mud.clone()])).unwrap();
    baker.rebake().unwrap().into_iter().for_each(|tile| mesh.insert_tile(tile).unwrap());
    assert_eq!(mesh.digest(), bake_valid_mesh(floor.with_volumes([mud]), &SMALL_TILES).digest());
}

#[test]
fn several_agents_get_what_each_would_alone() {
    let level = Soup::random(&mut fastrand::Rng::with_seed(8)).level();
    let agents = [Agent::PERSON, Agent { radius: 1.0, climb: 0.9, ..Agent::PERSON }];
    let meshes = SizesBaker::new(level.clone(), &agents, &SMALL_TILES).unwrap().bake().unwrap();
    for (agent, tiles) in agents.iter().zip(meshes) {
        let options =
            BakeOptions { radius: Some(agent.radius), climb: Some(agent.climb), ..SMALL_TILES };
        assert!(tiles == Baker::new(level.clone(), &options).unwrap().bake().unwrap());
    }
}

#[test]
fn only_the_shorter_of_two_agents_walks_under_a_roof() {
    let soup =
        Soup::default().floor([0.0, 20.0], [0.0, 8.0], 0.0).floor([20.0, 10.0], [0.0, 8.0], 2.0);
    let agents = [Agent { height: 2.5, ..Agent::PERSON }, Agent::PERSON];
    let meshes = SizesBaker::new(soup.level(), &agents, &SMALL_TILES).unwrap().bake().unwrap();
    let areas =
        meshes.iter().map(|tiles| tiles.iter().map(|tile| tile.area()).sum::<f64>().round());
    assert_eq!(Vec::from_iter(areas), [(9.0_f64 * 6.8).round(), (18.8_f64 * 6.8).round()]);
}

#[test]
fn an_error_from_the_caller_cancels_a_bake() {
    let land = Soup::default().floor([0.0, 8e3], [0.0, 8e3], 0.0);
    let (baker, mut done) = (Baker::new(land.level(), &BakeOptions::default()).unwrap(), 0);
    let result = baker.bake_each(&baker.coords(), |_| {
        done += 1;
        if done < 3 { Ok(()) } else { Err(BakeError::NoFloor("cancelled")) }
    });
    assert!(result.is_err() && done == 3);
}
