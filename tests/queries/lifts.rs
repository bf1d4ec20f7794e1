//! Off-mesh links between storeys, and obstacles on their ends.

use navtile::{BakeOptions, DVec3, Grid, Mesh, Obstacle, OffMeshLink, OffMeshState, Query};
use navtile_testing::bake::bake_mesh;
use navtile_testing::scene::Soup;

fn storeys(count: u32, apart: f64) -> Mesh {
    let floors = (0..count).fold(Soup::default(), |soup, k| {
        soup.floor([0.0, 22.0], [0.0, 22.0], apart * f64::from(k))
    });
    bake_mesh(floors.level(), &BakeOptions::default())
}

#[test]
fn a_link_from_a_true_edge_is_attached_and_costs_its_length_in_3d() {
    let mut mesh = storeys(2, 12.0);
    let ladder =
        mesh.add_off_mesh_link(&OffMeshLink::new([22.0, 0.0, 22.0], [22.0, 12.0, 22.0])).unwrap();
    assert_eq!(mesh.off_mesh_state(ladder), Ok(OffMeshState::Attached));
    let mut query = Query::new();
    let path = query.path(&mesh, [11.0, 0.0, 11.0], [11.0, 12.0, 11.0]).unwrap().path().unwrap();
    assert!((path.cost() - path.length() - 12.0).abs() < 0.05, "{path:?}");
}

#[test]
fn a_lift_stops_at_its_storey_whatever_it_costs() {
    let (mut query, mut rng) = (Query::new(), fastrand::Rng::with_seed(1));
    for (cost, shaft) in
        [None, Some(0.0)].into_iter().flat_map(|cost| [7.3, 16.0].map(|x| (cost, x)))
    {
        let mut mesh = storeys(5, 3.0);
        for k in [2.0, 0.0, 3.0, 1.0] {
            let lift = OffMeshLink::new([shaft, 3.0 * k, shaft], [shaft, 3.0 * k + 3.0, shaft]);
            mesh.add_off_mesh_link(&OffMeshLink { two_way: true, cost, ..lift }).unwrap();
        }
        for (from, to) in
            (0..5_u32).flat_map(|from| (0..5).map(move |to| (from, to))).cycle().take(200)
        {
            let ends = [from, to]
                .map(|k| [f64::from(rng.u8(1..22)), 3.0 * f64::from(k), f64::from(rng.u8(1..22))]);
            let path = query.path(&mesh, ends[0], ends[1]).unwrap().path().unwrap();
            assert_eq!(
                path.crossings().len() as u32,
                from.abs_diff(to),
                "{ends:?}: {:?}",
                path.points()
            );
        }
    }
}

#[test]
fn an_obstacle_never_pushes_a_link_over_a_wall_or_makes_it_cheaper() {
    let options = BakeOptions { radius: Some(0.5), ..BakeOptions::default() };
    let rooms = bake_mesh(Grid::new(160, 80, |x, _| x != 40 && x != 100).unwrap(), &options);
    let (mut query, mut rng, mut states) = (Query::new(), fastrand::Rng::with_seed(2), [0; 2]);
    for _ in 0..100 {
        let mut mesh = rooms.clone();
        let foot = DVec3::new(39.0 + rng.f64(), 0.0, 20.0 + 40.0 * rng.f64());
        mesh.add_off_mesh_link(&OffMeshLink::new([120.0, 0.0, 40.0], foot)).unwrap();
        let mut cost = |mesh: &Mesh, x| {
            Some(query.path(mesh, [130.0, 0.0, 40.0], [x, 0.0, 5.0]).unwrap().path()?.cost())
        };
        let before = cost(&mesh, 5.0).unwrap();
        mesh.add_obstacle(&Obstacle::circle(
            [foot.x - rng.f64(), foot.z + 2.0 * rng.f64() - 1.0],
            0.1 + rng.f64(),
        ))
        .unwrap();
        assert_eq!(cost(&mesh, 70.0), None);
        assert!(cost(&mesh, 5.0).is_none_or(|after| after >= before - 1e-9));
        states[usize::from(cost(&mesh, 5.0).is_some())] += 1;
    }
    assert!(states[0] > 10 && states[1] > 10, "{states:?}");
}
