//! Small, sound and awkward data of our own making.

use std::ops::Range;

use fastrand::Rng;
use navtile::{Agent, Area, OffMeshLink, Settings, Tile, WorldWriter};
use navtile_core::{Heights, TileBuilder, Vertex};

/// Steps of one world unit, and a climb of four height steps.
pub fn settings(span: u8, radius: f64) -> Settings {
    Settings::new(span.into(), span, 0.125, Agent { radius, ..Agent::PERSON }).unwrap()
}

/// Up to three layers that cross and touch each other, each a grid of `cells` a side with holes.
pub fn tile(settings: &Settings, coord: [i32; 2], cells: u8, rng: &mut Rng) -> Tile {
    let (span, mut builder) = (settings.span(), TileBuilder::default());
    builder.begin(settings, coord.into());
    for _ in 0..rng.u8(1..4) {
        builder.add_layer(heights(span, rng));
        let mut lines = Vec::from_iter((1..cells).map(|_| rng.u8(..span)).chain([0, span]));
        lines.sort_unstable();
        lines.dedup();
        let rows = || lines.windows(2);
        for (x, z) in rows().flat_map(|x| rows().map(move |z| (x, z))) {
            let mut ring = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(i, j)| Vertex::new(x[i], z[j]));
            ring.rotate_left(rng.usize(..4));
            let [a, b, c, d] = ring;
            let rings: &[&[Vertex]] = match rng.u8(..8) {
                0 | 1 => &[],
                2 => &[&[a, b, c]],
                3 => &[&[a, b, c], &[a, c, d]],
                _ => &[&ring],
            };
            rings.iter().for_each(|ring| builder.add_polygon(Area(rng.u8(..8) / 6), ring));
        }
    }
    builder.finish().unwrap()
}

fn heights(span: u8, rng: &mut Rng) -> Heights {
    let (kind, storey) = (rng.u8(..4), [0, 0, 0, 20][rng.usize(..4)]);
    let mut y = || storey + rng.i32(-4..5);
    let lines = [0, span / 2, span];
    let places = lines.map(|x| lines.map(|z| Vertex::new(x, z)));
    match kind {
        0 | 1 => Heights::level(y()),
        2 => Heights::plane(span, y(), y(), y()),
        _ => {
            let samples = Vec::from_iter(places.as_flattened().iter().map(|&at| (at, y())));
            Heights::triangulated(span, &samples, &[[places[0][0], places[2][1]]]).unwrap()
        }
    }
}

/// A world file of such tiles, whose coordinates both run over `range`, with two off-mesh links.
pub fn world(settings: &Settings, range: Range<i32>, cells: u8, rng: &mut Rng) -> Vec<u8> {
    let mut writer = WorldWriter::new(Vec::new(), settings).unwrap();
    for coord in range.clone().flat_map(|z| range.clone().map(move |x| [x, z])) {
        writer.add(&tile(settings, coord, cells, rng)).unwrap();
    }
    for cost in [None, Some(1.0)] {
        let mut across = || (f64::from(rng.i32(range.clone())) + rng.f64()) * settings.tile_size();
        let link = OffMeshLink::new([across(), 0.0, across()], [across(), 0.0, across()]);
        writer.add_off_mesh_link(&OffMeshLink { cost, two_way: cost.is_some(), ..link }).unwrap();
    }
    writer.finish().unwrap()
}

/// The world file that `edits` and `run` work on. It reaches from -12 to 24 each way.
pub fn stage() -> Vec<u8> {
    world(&settings(12, 0.5), -1..2, 3, &mut Rng::with_seed(1))
}
