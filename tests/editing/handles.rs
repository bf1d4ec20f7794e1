//! Which meshes a handle fits, and loading tiles as one change.

use navtile::{Grid, Mesh, MeshError, Obstacle, OffMeshLink, Query, Tile};
use navtile_testing::bake::{bake_mesh, bake_tiles, tiles_of};

fn yard() -> Grid {
    Grid::new(24, 24, |_, _| true).unwrap()
}

#[test]
fn a_handle_fits_its_own_mesh_and_later_clones_only() {
    let (barrel, jump) =
        (Obstacle::circle([5.0, 5.0], 1.0), OffMeshLink::new([1.0, 0.0, 1.0], [9.0, 0.0, 9.0]));
    let add = |mesh: &mut Mesh| {
        (mesh.add_obstacle(&barrel).unwrap(), mesh.add_off_mesh_link(&jump).unwrap())
    };
    let mut mesh = bake_mesh(yard(), &tiles_of(8.0));
    let (mut unrelated, mut early) = (bake_mesh(yard(), &tiles_of(8.0)), mesh.clone());
    let (obstacle, link) = add(&mut mesh);
    for other in [&mut unrelated, &mut early] {
        add(other);
        assert_eq!(other.move_obstacle(obstacle, &barrel), Err(MeshError::StaleObstacle));
        assert_eq!(other.remove_obstacle(obstacle), Err(MeshError::StaleObstacle));
        assert_eq!(other.remove_off_mesh_link(link), Err(MeshError::StaleOffMeshLink));
        assert_eq!((other.obstacles().count(), other.off_mesh_links().count()), (1, 1));
    }
    let mut late = mesh.clone();
    assert_eq!((late.remove_obstacle(obstacle), late.remove_off_mesh_link(link)), (Ok(()), Ok(())));
}

#[test]
fn tiles_are_inserted_all_or_none_and_equal_ones_change_nothing() {
    let mut mesh = bake_mesh(yard(), &tiles_of(8.0));
    let mut query = Query::new();
    let path = query.path(&mesh, [1.0, 0.0, 1.0], [23.0, 0.0, 22.0]).unwrap().path().unwrap();
    mesh.insert_tiles(bake_tiles(yard(), &tiles_of(8.0)).1).unwrap();
    assert!(mesh.holds(path));

    let walled = bake_tiles(Grid::new(24, 24, |x, _| x != 12).unwrap(), &tiles_of(8.0)).1;
    let misfit: Tile = bake_tiles(yard(), &tiles_of(12.0)).1.remove(0);
    assert!(mesh.insert_tiles(walled.iter().cloned().chain([misfit])).is_err() && mesh.holds(path));
    mesh.insert_tiles(walled).unwrap();
    assert_eq!(mesh.island_count(), 2);
}
