//! Tiles written out polygon by polygon.

use navtile::{Agent, Area, Heights, Mesh, Obstacle, Settings, Tile, TileBuilder, Vertex};

/// A layer: its heights, and its rectangles as `[x0, z0, x1, z1]` in steps.
pub type Slab<'a> = (Heights, &'a [[u8; 4]]);

/// Steps of one world unit, height steps of 1/8, and a person's height and climb (1.8 and 0.5).
pub fn lattice(span: u8, radius: f64) -> Settings {
    Settings::new(span.into(), span, 0.125, Agent { radius, ..Agent::PERSON }).unwrap()
}

/// The counter-clockwise corners of `[x0, z0, x1, z1]`.
pub fn rectangle<T: Copy>([x0, z0, x1, z1]: [T; 4]) -> [[T; 2]; 4] {
    [[x0, z0], [x1, z0], [x1, z1], [x0, z1]]
}

/// An obstacle over `[x0, z0, x1, z1]`.
pub fn block(bounds: [f64; 4]) -> Obstacle {
    Obstacle::polygon(rectangle(bounds))
}

pub fn tile(settings: &Settings, coord: [i32; 2], slabs: &[Slab]) -> Tile {
    let mut builder = TileBuilder::default();
    builder.begin(settings, coord.into());
    for (heights, rectangles) in slabs {
        builder.add_layer(heights.clone());
        for &bounds in *rectangles {
            builder.add_polygon(Area::GROUND, &rectangle(bounds).map(|[x, z]| Vertex::new(x, z)));
        }
    }
    builder.finish().unwrap()
}

/// A square of bare tiles at height zero, whose coordinates both run over `range`.
pub fn open_floor(settings: &Settings, range: std::ops::Range<i32>) -> Mesh {
    let whole = [[0, 0, settings.span(), settings.span()]];
    let coords = range.clone().flat_map(|z| range.clone().map(move |x| [x, z]));
    let tiles = coords.map(|coord| tile(settings, coord, &[(Heights::level(0), &whole)]));
    Mesh::from_tiles(settings, tiles).unwrap()
}
