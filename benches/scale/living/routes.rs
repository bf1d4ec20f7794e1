//! Routes of 10 km over a world of 100,000 tiles, with and without a filter.

use std::sync::Arc;

use navtile::{BakeOptions, DVec3, Filter, Mesh, Planned, Planner, Query, Route};
use navtile_testing::scene::countryside::Countryside;

use crate::{store, time, verdict};

const LENGTH: f64 = 10_000.0;
const ROUTES: usize = 12;

pub fn run() {
    // Cells are 4 m wide, so roads are 512 m apart and rivers 1,024 m.
    let grid =
        Countryside { cells: 2560, spacing: 128, seed: 1 }.grid().with_cell_size(4.0).unwrap();
    let world = Arc::new(store(grid, &BakeOptions { tile_size: Some(32.0), ..Default::default() }));
    let (empty, whole) = (Mesh::for_world(&world), Mesh::load(&world).unwrap());
    let (mut query, mut rng) = (Query::new(), fastrand::Rng::with_seed(1));
    query.set_filter(&Countryside::dry());
    let mut pairs = Vec::new();
    while pairs.len() < ROUTES {
        let near = [(); 2].map(|()| DVec3::new(rng.f64(), 0.0, rng.f64()) * 10_240.0);
        let [from, to] =
            near.map(|it| query.nearest(&whole, it, 200.0).unwrap().unwrap().position());
        if (from.distance(to) / LENGTH - 1.0).abs() < 0.01
            && query.path(&whole, from, to).unwrap().path().is_some()
        {
            pairs.push([from, to]);
        }
    }

    let mut plain = None;
    let filters = [
        ("no filter", Filter::new()),
        ("no rivers", Countryside::dry()),
        ("roads too", Countryside::walker()),
    ];
    for (name, filter) in filters {
        query.set_filter(&filter);
        let (mut micros, mut excess) = ([0.0; 2], Vec::new());
        for &[from, to] in &pairs {
            let (mut planner, mut route) = (Planner::new(Arc::clone(&world)), Route::new(to));
            planner.set_filter(&filter);
            // The first planning reads the file, and the second finds all in the planner's caches.
            for sum in &mut micros {
                let (planned, spent) = time(|| planner.plan(&empty, &mut route, from).unwrap());
                assert_eq!(planned, Planned::Found);
                *sum += spent / ROUTES as f64;
            }
            let best = query.path(&whole, from, to).unwrap().path().unwrap().cost();
            excess.push(100.0 * (route.cost().unwrap() / best - 1.0));
        }
        let plain = *plain.get_or_insert(micros);
        let ([cold, warm], ratios) =
            (micros.map(|it| it / 1e3), [0, 1].map(|i| micros[i] / plain[i]));
        let mean = excess.iter().sum::<f64>() / ROUTES as f64;
        let worst = excess.iter().copied().fold(f64::MIN, f64::max);
        println!(
            "  route, {name}: {cold:.1} ms cold and {warm:.1} warm, {:.1} and {:.1} times no filter \
             (3: {}); {mean:.2}% dearer than the path, {worst:.2}% at worst",
            ratios[0],
            ratios[1],
            verdict(ratios.iter().all(|&it| it <= 3.0)),
        );
    }
}
