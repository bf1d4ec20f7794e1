//! Checks that a live tile saves work and never changes the result.

use super::*;
use crate::{Agent, Area, Obstacle, Outline, Settings, TileBuilder, TileCoord};

/// The same polygons, with their neighbours found by matching edges.
fn reassembled(tile: &Tile) -> Tile {
    let mut builder = TileBuilder::default();
    builder.begin(tile.settings(), tile.coord());
    builder.add_layer(tile.layers()[0].heights().clone());
    for polygon in tile.polygons() {
        builder.add_polygon(polygon.area, &Vec::from_iter(tile.vertices(polygon)));
    }
    builder.finish().unwrap()
}

#[test]
fn a_carved_tile_does_not_depend_on_earlier_carves() {
    let base = open_tile();
    let settings = *base.settings();
    let mut rng = fastrand::Rng::with_seed(5);
    let (mut carver, mut live) = (Carver::default(), LiveTile::default());
    let mut present = Vec::new();
    for _ in 0..1500 {
        if rng.usize(..40) < present.len() {
            present.swap_remove(rng.usize(..present.len()));
        } else {
            let centre = [rng.f64(), rng.f64()].map(|part| part * settings.tile_size());
            let obstacle = if rng.bool() {
                Obstacle::circle(centre, 0.1 + rng.f64())
            } else {
                Obstacle::rotated_box(centre, [0.1 + 4.0 * rng.f64(), 0.2], rng.u8(..4).into())
            };
            present.push(Footprint::new(&settings, &obstacle).unwrap());
        }
        let carved = carver.carve(&base, present.iter(), &mut live);
        let fresh = carver.carve(&base, present.iter().rev(), &mut LiveTile::default());
        assert_eq!(carved, fresh);
        assert_eq!(carved, reassembled(&carved));
    }
}

fn open_tile() -> Tile {
    let settings = Settings::new(16.0, 120, 0.01, Agent::PERSON).unwrap();
    let mut builder = TileBuilder::default();
    builder.begin(&settings, TileCoord::default());
    let open = Outline { boundaries: Vec::new(), fill: Some(Area::GROUND) };
    builder.add_outline(Heights::level(0), &open);
    builder.finish().unwrap()
}

#[test]
fn an_edit_to_a_live_tile_inserts_only_its_own_points() {
    let (base, mut live) = (open_tile(), LiveTile::default());
    let centre = |k: u32| [k % 6, k / 6].map(|at| 1.5 + 2.5 * f64::from(at));
    let square = |k| Obstacle::rotated_box(centre(k), [0.2, 0.2], 0.0);
    let all = Vec::from_iter((0..36).map(|k| Footprint::new(base.settings(), &square(k)).unwrap()));
    let mut points_added = |footprints: &[Footprint]| {
        Carver::default().carve(&base, footprints.iter(), &mut live);
        crate::cdt::POINTS_ADDED.take()
    };
    assert!(points_added(&all[1..]) >= 4 * 35);
    // The squares are alike and apart, and one inflated square has at most eight corners.
    let added = points_added(&all);
    assert!((4..=8).contains(&added), "one more obstacle inserted {added} points");
    assert_eq!(points_added(&all[..35]), 0);
}
