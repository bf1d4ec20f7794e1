//! One bake for several sizes.

use navtile::{
    Agent, Area, BakeError, BakeOptions, Baker, Grid, Heightmap, Level, Mesh, MeshSet, Outlines,
    SizesBaker,
};
use navtile_testing::bake::tiles_of;
use navtile_testing::scene::{Soup, rectangle};

use super::{RADII, agents, yard};

fn alone(level: &Level, agent: &Agent, options: &BakeOptions) -> Baker {
    let Agent { radius, height, climb, .. } = *agent;
    let (radius, height, climb) = (Some(radius), Some(height), Some(climb));
    Baker::new(level.clone(), &BakeOptions { radius, height, climb, ..*options }).unwrap()
}

fn room() -> Outlines {
    let mut room = Outlines::default();
    room.add_floor(&[[0.0, 0.0], [21.0, 1.3], [19.5, 17.0], [-2.0, 15.1]], &[]).unwrap();
    room.add_obstacle(&[[5.0, 5.0], [9.3, 6.1], [7.0, 9.9]], &[]).unwrap();
    room
}

fn crate_at(x: f64) -> Outlines {
    let mut piece = Outlines::default();
    piece.add_obstacle(&rectangle([x, 10.0, x + 1.0, 11.0]), &[]).unwrap();
    piece
}

fn terrace() -> Soup {
    Soup::default().floor([0.0, 32.0], [0.0, 14.0], 0.0).block(
        [1.0, 12.0],
        [1.0, 13.0],
        [-1.0, 1.5],
    )
}

fn leaps() -> BakeOptions {
    BakeOptions { drop: Some(2.0), jump: Some(2.0), voxel: Some(0.15), ..tiles_of(6.0) }
}

#[test]
fn each_size_of_every_kind_of_level_is_baked_as_it_would_be_alone() {
    let mut rng = fastrand::Rng::with_seed(3);
    let grid = Grid::new(40, 40, |_, _| rng.u8(..40) > 0).unwrap();
    let hills = Heightmap::new(16, 16, 1.0, (0..256).map(|at| f64::from(at % 16 % 5) / 4.0));
    let ramp = Soup::default().ramp([0.0, 15.0], [0.0, 9.0], [0.0, 3.0]);
    let mut sizes = agents(&RADII);
    sizes[1].climb = 0.7;
    let usual = BakeOptions::default();
    for (level, options) in [
        (Level::from(grid), usual),
        (room().into(), usual),
        (Level::Walkable(ramp.level()), usual),
        (hills.unwrap().into(), usual),
        (terrace().level().into(), leaps()),
    ] {
        let baker = SizesBaker::new(level.clone(), &sizes, &options).unwrap();
        let tile_size = baker.settings().next().map(|it| it.tile_size());
        let options = BakeOptions { tile_size, voxel: baker.voxel(), ..options };
        for (agent, tiles) in sizes.iter().zip(baker.bake().unwrap()) {
            let expected = alone(&level, agent, &options).bake().unwrap();
            assert!(tiles == expected, "{agent:?} with {options:?}");
            let links = tiles.iter().map(|tile| tile.generated_links());
            assert!(links.clone().eq(expected.iter().map(|tile| tile.generated_links())));
            assert_eq!(
                links.flatten().flatten().next().is_some(),
                options.drop.is_some(),
                "{agent:?}"
            );
        }
    }
}

#[test]
fn the_default_tile_of_a_grid_keeps_a_door_open_for_every_size_that_fits() {
    let rooms = Grid::new(21, 10, |x, z| x != 10 || z == 4).unwrap();
    let baker =
        SizesBaker::new(rooms, &agents(&[1.0, 0.1, 0.45]), &BakeOptions::default()).unwrap();
    let meshes = MeshSet::from_tiles(baker.settings(), baker.bake().unwrap()).unwrap();
    assert_eq!(Vec::from_iter(meshes.sizes().iter().map(|it| it.island_count())), [2, 1, 1]);
    assert!(baker.warnings().all(|warnings| warnings.is_empty()));
}

/// Makes each edit in turn, and compares the re-baked meshes with a full bake.
fn assert_rebakes(mut baker: SizesBaker, edits: &mut [&mut dyn FnMut(&mut SizesBaker)]) {
    let fresh = |it: &SizesBaker| MeshSet::from_tiles(it.settings(), it.bake().unwrap()).unwrap();
    let state = |set: &MeshSet| {
        let floor_and_links = |mesh: &Mesh| (mesh.digest(), mesh.off_mesh_links().count());
        Vec::from_iter(set.sizes().iter().map(floor_and_links))
    };
    let mut meshes = fresh(&baker);
    for edit in edits {
        let before = state(&meshes);
        edit(&mut baker);
        meshes.rebake_tiles(baker.rebake().unwrap()).unwrap();
        assert_eq!(state(&meshes), state(&fresh(&baker)));
        assert!(state(&meshes).iter().zip(before).all(|(now, before)| *now != before));
    }
}

#[test]
fn one_edit_of_the_level_is_baked_into_every_size() {
    assert_rebakes(
        yard(&RADII),
        &mut [&mut |it| it.set_cell(9, 9, false).unwrap(), &mut |it| {
            it.set_cell_area(20, 17, Area(3)).unwrap()
        }],
    );
    let block_at = |x: f64| Soup::default().block([x, x + 6.0], [3.0, 9.0], [-1.0, 1.5]).level();
    for (level, options, pieces) in [
        (Level::from(room()), tiles_of(6.0), [10.2, 13.2].map(|x| Level::from(crate_at(x)))),
        (terrace().level().into(), leaps(), [13.5, 19.0].map(|x| block_at(x).into())),
    ] {
        let piece = std::cell::Cell::new(None);
        assert_rebakes(
            SizesBaker::new(level, &agents(&RADII), &options).unwrap(),
            &mut [
                &mut |it| piece.set(it.add_piece(pieces[0].clone()).ok()),
                &mut |it| it.move_piece(piece.get().unwrap(), pieces[1].clone()).unwrap(),
                &mut |it| it.remove_piece(piece.get().unwrap()).unwrap(),
            ],
        );
    }
}

#[test]
fn a_size_that_finds_no_room_is_named_by_its_radius() {
    let lane = Grid::new(30, 3, |_, _| true).unwrap();
    let error = SizesBaker::new(lane, &agents(&RADII), &BakeOptions::default()).unwrap_err();
    assert!(matches!(error, BakeError::NoRoom { radius: 1.7, .. }), "{error}");
}
