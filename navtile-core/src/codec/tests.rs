use fastrand::Rng;

use super::record::checksum;
use super::*;
use crate::{Agent, Area, Heights, Settings, TileBuilder, Vertex};

const HOME: TileCoord = TileCoord::new(0, 0);

fn settings(span: u8) -> Settings {
    Settings::new(16.0, span, 0.01, Agent::PERSON).unwrap()
}

fn random_heights(rng: &mut Rng, span: u8) -> Heights {
    match rng.u8(..3) {
        0 => Heights::level(rng.i32(..)),
        1 => Heights::plane(span, rng.i32(..), rng.i32(..), rng.i32(..)),
        _ => {
            let lines = [0, span / 3, span / 2, span];
            let (vertices, base) = (lines.map(|x| lines.map(|z| Vertex::new(x, z))), rng.i32(..0));
            let samples = vertices.as_flattened().iter().map(|&v| (v, base + rng.i32(0..65_536)));
            let creases = [[vertices[0][0], vertices[3][1]], [vertices[1][3], vertices[3][2]]];
            let samples: Vec<_> = samples.collect();
            Heights::triangulated(span, &samples, &creases[..rng.usize(..=2)]).unwrap()
        }
    }
}

/// The square with its least corner at `(x, z)`, whole or as two triangles.
fn square(x: u8, z: u8, size: u8, split: bool) -> Vec<Vec<Vertex>> {
    let [a, b, c, d] =
        [(0, 0), (size, 0), (size, size), (0, size)].map(|(dx, dz)| Vertex::new(x + dx, z + dz));
    if split { vec![vec![a, b, c], vec![a, c, d]] } else { vec![vec![a, b, c, d]] }
}

/// Layers of scattered polygons in no order, each starting at any of its vertices.
fn random_tile(rng: &mut Rng) -> Tile {
    let (cells, size) = (rng.u8(2..=10), rng.u8(6..=25));
    let (span, reach) = (cells * size, -TileCoord::LIMIT..=TileCoord::LIMIT);
    let mut builder = TileBuilder::default();
    builder.begin(&settings(span), TileCoord::new(rng.i32(reach.clone()), rng.i32(reach)));
    for _ in 0..rng.u8(..4) {
        builder.add_layer(random_heights(rng, span));
        let mut rings: Vec<_> = (0..cells * cells)
            .flat_map(|cell| square(cell % cells * size, cell / cells * size, size, rng.bool()))
            .collect();
        rng.shuffle(&mut rings);
        rings.truncate(rng.usize(1..=rings.len()));
        for mut ring in rings {
            ring.rotate_left(rng.usize(..3));
            builder.add_polygon(Area(*rng.choice(&[0, 0, 1, 255]).unwrap()), &ring);
        }
    }
    builder.finish().unwrap()
}

/// Decodes the body of a record as if its checksum had been right.
fn read_sealed(body: &[u8], settings: &Settings) -> Result<Tile, DecodeError> {
    read_record(&[body, &checksum(settings, HOME, body)].concat(), settings, HOME)
}

#[test]
fn decoding_gives_back_the_tile() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let tile = random_tile(&mut rng);
        assert_eq!(Tile::from_bytes(&tile.to_bytes()).unwrap(), tile);
    }
}

#[test]
fn the_example_in_the_specification_holds() {
    let mut builder = TileBuilder::default();
    builder.begin(&settings(240), HOME);
    builder.add_layer(Heights::level(-2));
    for (area, ring) in [0, 7].into_iter().zip(square(0, 0, 240, true)) {
        builder.add_polygon(Area(area), &ring);
    }
    let mut record = Vec::new();
    write_record(&mut record, &builder.finish().unwrap());
    let body = [0, 1, 0, 3, 6, 0x27, 0, 0, 0xf0, 0, 0xf0, 0xf0, 0, 0xf0, 6, 7, 7, 2, 0];
    assert_eq!(record[..record.len() - 4], body);
}

#[test]
fn the_most_crowded_layer_is_read_back() {
    let mut builder = TileBuilder::default();
    builder.begin(&settings(255), HOME);
    builder.add_layer(Heights::level(0));
    for ring in (0..255).flat_map(|x| (0..255).flat_map(move |z| square(x, z, 1, true))) {
        builder.add_polygon(Area::GROUND, &ring);
    }
    let tile = builder.finish().unwrap();
    let bytes = tile.to_bytes();
    assert!(bytes.len() < 2 * tile.polygons().len(), "{} bytes", bytes.len());
    assert!(Tile::from_bytes(&bytes).unwrap() == tile);
}

#[test]
fn the_most_layers_are_read_back_however_well_they_compress() {
    for squares in [1, 12] {
        let mut builder = TileBuilder::default();
        builder.begin(&settings(240), HOME);
        for storey in 0..1024 {
            builder.add_layer(Heights::level(storey * 300));
            for ring in (0..squares).flat_map(|x| square(x * 10, 0, 10, true)) {
                builder.add_polygon(Area::GROUND, &ring);
            }
        }
        let tile = builder.finish().unwrap();
        assert!(Tile::from_bytes(&tile.to_bytes()).unwrap() == tile);
    }
}

#[test]
fn every_flipped_bit_and_truncation_is_refused() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..10 {
        let mut bytes = random_tile(&mut rng).to_bytes();
        for bit in 0..8 * bytes.len() {
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(Tile::from_bytes(&bytes).is_err(), "bit {bit}");
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
        for len in 0..bytes.len() {
            let error = Tile::from_bytes(&bytes[..len]).unwrap_err();
            assert!(error.to_string().contains("truncated"), "{len} bytes: {error}");
        }
        bytes.push(0);
        assert_eq!(Tile::from_bytes(&bytes), Err(DecodeError::Invalid("record length")));
    }
}

#[test]
fn other_data_and_newer_versions_are_told_apart() {
    assert_eq!(Tile::from_bytes(b"type octile\n"), Err(DecodeError::NotATile));
    let mut bytes = Tile::empty(&settings(240), HOME).to_bytes();
    bytes[8] = 3;
    assert_eq!(Tile::from_bytes(&bytes[..10]), Err(DecodeError::NewerVersion(3)));
}

#[test]
fn a_record_is_refused_in_another_place_or_world() {
    let mut record = Vec::new();
    write_record(&mut record, &Tile::empty(&settings(240), HOME));
    assert_eq!(read_record(&record, &settings(240), [0, 1].into()), Err(DecodeError::Checksum));
    assert_eq!(read_record(&record, &settings(239), HOME), Err(DecodeError::Checksum));
}

#[test]
fn nonsense_with_a_right_checksum_is_named() {
    let huge: &[u8] = &[0xff, 0xff, 0xff, 0x7f];
    let level: &[u8] = &[0, 1, 0, 0];
    let triangle: &[u8] = &[0, 0, 9, 0, 0, 9];
    let cases: [(&[&[u8]], _); 12] = [
        (&[huge, &[0x1f, 0, 1, 0], &[0xff; 4096]], "unpacked length"),
        (&[&[0xff; 12]], "length of a number"),
        (&[&[9, 0x10, 0]], "LZ4 block"),
        (&[&[0], huge], "count of layers"),
        (&[&[0, 0, 0]], "length of the payload"),
        (&[&[0, 1, 3]], "kind of heights"),
        (&[&[0, 1, 0, 0xff], huge], "height"),
        (&[&[0, 1, 2], huge], "count of height samples"),
        (&[level, huge], "count of corners"),
        (&[level, &[3, 0b111], triangle, &[8]], "size of a polygon"),
        (&[level, &[3, 0b011], &triangle[..4], &[6, 2]], "index of a vertex"),
        (&[level, &[3, 0b1111], triangle, &[9, 9, 6]], "count of vertices"),
    ];
    for (body, field) in cases {
        assert_eq!(read_sealed(&body.concat(), &settings(240)), Err(DecodeError::Invalid(field)));
    }
    let clockwise = [level, &[3, 0b111, 0, 0, 0, 9, 9, 0, 6]].concat();
    assert!(matches!(read_sealed(&clockwise, &settings(240)), Err(DecodeError::Tile(_))));
}

#[test]
fn altered_records_are_refused_or_give_tiles_that_encode() {
    let mut rng = Rng::with_seed(3);
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..200 {
        let (tile, mut record) = (random_tile(&mut rng), Vec::new());
        write_record(&mut record, &tile);
        for _ in 0..100 {
            let mut body = record[..record.len() - 4].to_vec();
            let at = rng.usize(..body.len());
            body[at] = if rng.bool() { rng.u8(..) } else { body[at] ^ 1 << rng.u8(..8) };
            match read_sealed(&body, tile.settings()) {
                Ok(altered) => {
                    assert_eq!(Tile::from_bytes(&altered.to_bytes()).unwrap(), altered);
                    accepted += 1;
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(accepted > 100 && refused > 10_000, "{accepted} accepted, {refused} refused");
}
