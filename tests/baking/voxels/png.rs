//! Heightmaps from pictures, in each form that PNG has.

use navtile::{BakeOptions, DVec3, Heightmap, Level, ReadOptions, read_png};
use navtile_testing::bake::bake_valid_mesh;
use navtile_testing::data;
use png::{BitDepth, ColorType};

const WIDTH: usize = 11;
const HEIGHT: usize = 7;

/// The first column and row of each pass of an interlaced picture, and its strides along both.
const ADAM7: [[usize; 4]; 7] = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];

/// `pixel` gives the bytes at a column and row. The palette runs from white to black.
fn encode(
    colour: ColorType,
    depth: BitDepth,
    is_interlaced: bool,
    pixel: impl Fn(usize, usize) -> Vec<u8>,
) -> Vec<u8> {
    let mut rows = Vec::new();
    for &[x, z, dx, dz] in if is_interlaced { &ADAM7[..] } else { &[[0, 0, 1, 1]] } {
        for row in (z..HEIGHT).step_by(dz) {
            rows.push(0);
            rows.extend((x..WIDTH).step_by(dx).flat_map(|column| pixel(column, row)));
        }
    }
    let mut info = png::Info::with_size(WIDTH as u32, HEIGHT as u32);
    info.color_type = colour;
    info.bit_depth = depth;
    info.interlaced = is_interlaced;
    if colour == ColorType::Indexed {
        info.palette = Some((0..=255).rev().flat_map(|grey| [grey; 3]).collect());
    }
    let mut file = Vec::new();
    let mut writer = png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&rows, 6);
    writer.write_chunk(png::chunk::IDAT, &packed).unwrap();
    drop(writer);
    file
}

fn options(spacing: f64, heights: [f64; 2]) -> ReadOptions {
    ReadOptions { spacing: Some(spacing), heights: Some(heights), ..ReadOptions::default() }
}

fn read(file: &[u8]) -> (Heightmap, Vec<String>) {
    let level = read_png(file, &options(2.0, [-5.0, 250.0])).unwrap();
    let Level::Triangles(level) = level else { panic!("{level:?}") };
    (level.heightmaps()[0].clone(), level.warnings().to_vec())
}

fn grey(column: usize, row: usize) -> u8 {
    (column * 21 + row * row) as u8
}

#[test]
fn every_form_of_a_grey_picture_gives_the_same_heights() {
    use {BitDepth::*, ColorType::*};
    let heights = (0..WIDTH * HEIGHT).map(|at| f64::from(grey(at % WIDTH, at / WIDTH)) - 5.0);
    let expected = Heightmap::new(WIDTH, HEIGHT, 2.0, heights).unwrap();
    type Form = (ColorType, BitDepth, fn(u8) -> Vec<u8>);
    let forms: [Form; 9] = [
        (Grayscale, Eight, |grey| vec![grey]),
        (Grayscale, Sixteen, |grey| vec![grey; 2]),
        (GrayscaleAlpha, Eight, |grey| vec![grey, 255]),
        (GrayscaleAlpha, Sixteen, |grey| vec![grey, grey, 255, 255]),
        (Rgb, Eight, |grey| vec![grey; 3]),
        (Rgb, Sixteen, |grey| vec![grey; 6]),
        (Rgba, Eight, |grey| vec![grey, grey, grey, 255]),
        (Rgba, Sixteen, |grey| vec![grey, grey, grey, grey, grey, grey, 255, 255]),
        (Indexed, Eight, |grey| vec![255 - grey]),
    ];
    for (colour, depth, bytes) in forms {
        for is_interlaced in [false, true] {
            let file = encode(colour, depth, is_interlaced, |c, r| bytes(grey(c, r)));
            assert_eq!(read(&file), (expected.clone(), Vec::new()), "{colour:?} {depth:?}");
        }
    }
}

#[test]
fn colour_and_transparency_are_read_with_a_warning() {
    let file = encode(ColorType::Rgba, BitDepth::Eight, false, |column, row| match (column, row) {
        (3, 1) => vec![100, 0, 0, 255],
        (4, 2) => vec![9, 9, 9, 0],
        (5, 3) => vec![9, 9, 9, 128],
        _ => vec![0, 0, 0, 255],
    });
    let (heightmap, warnings) = read(&file);
    assert!((heightmap.sample(3, 1).unwrap().y - 16.26).abs() < 1e-4);
    assert_eq!(heightmap.sample(4, 2), None);
    assert_eq!(heightmap.sample(5, 3), Some(DVec3::new(10.0, 4.0, 6.0)));
    assert_eq!(heightmap.triangles().count(), 2 * ((WIDTH - 1) * (HEIGHT - 1) - 4));
    for start in
        ["(3, 1): the pixel is not grey", "(4, 2): the pixel is tr", "(5, 3): the pixel is pa"]
    {
        assert!(warnings.iter().any(|warning| warning.contains(start)), "{warnings:?}");
    }
}

#[test]
fn damaged_pictures_and_missing_options_are_refused() {
    let file = encode(ColorType::Grayscale, BitDepth::Eight, false, |c, r| vec![grey(c, r)]);
    let sound = options(1.0, [0.0, 1.0]);
    // The last 20 bytes hold only checksums and the end mark.
    assert!((0..file.len() - 21).all(|length| read_png(&file[..length], &sound).is_err()));
    let mut vast = file.clone();
    vast[16..24].copy_from_slice([30_000_u32.to_be_bytes(); 2].as_flattened());
    let checksum = crc32fast::hash(&vast[12..29]);
    vast[29..33].copy_from_slice(&checksum.to_be_bytes());
    let clear = encode(ColorType::GrayscaleAlpha, BitDepth::Eight, false, |_, _| vec![0; 2]);
    for (file, options, cause) in [
        (&vast, sound.clone(), "too short for 30000 by 30000"),
        (&clear, sound.clone(), "transparent"),
        (&file, ReadOptions::default(), "`spacing`"),
        (&file, options(-1.0, [0.0, 1.0]), "spacing"),
        (&file, options(1.0, [0.0, f64::NAN]), "finite"),
        (&file, ReadOptions { scale: 2.0, ..sound }, "`scale` is not for a heightmap"),
    ] {
        let message = read_png(file, &options).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
#[ignore = "needs the levels in NAVTILE_DATA"]
fn real_terrain_bakes_to_its_own_area_and_heights() {
    const SIDE: usize = 253;
    let file = std::fs::read(data("terrain/heightmap_16bit.png")).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(&file)).read_info().unwrap();
    let mut pixels = vec![[0; 2]; SIDE * SIDE];
    reader.next_frame(pixels.as_flattened_mut()).unwrap();

    // At these heights no triangle is too steep, so the floor is all but the rim.
    let level = read_png(&file, &options(0.5, [-1.0, 4.0])).unwrap();
    let mesh = bake_valid_mesh(level, &BakeOptions::default());
    let area: f64 = mesh.tiles().map(|tile| tile.area()).sum();
    assert!((124.8..=125.2).contains(&area.sqrt()), "{area}");
    for (column, row) in (2..SIDE - 2).flat_map(|c| (2..SIDE - 2).map(move |r| (c, r))) {
        let y = -1.0 + 5.0 * f64::from(u16::from_be_bytes(pixels[row * SIDE + column])) / 65535.0;
        let point = DVec3::new(0.5 * column as f64, y, 0.5 * row as f64);
        let found = mesh.nearest(point, 0.5).unwrap().unwrap().position();
        assert!(found.distance(point) < 0.4 / 3.0, "{found} for {point}");
    }
}
