use std::f64::consts::PI;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use navtile_build::{BakeOptions, ReadOptions};
use navtile_core::{Area, DVec2};
use serde_json::{Value, json};

use super::*;
use crate::baked::heading;

/// The size of the maps of [`tmx`], in square pixels.
const WHOLE: f64 = 160.0 * 160.0;
const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;

/// Tile 0 is plain, 1 is solid, 2 has a box by its top left corner, and 3 is a slope.
const TILESET: &str = r#"name="set" tilewidth="16" tileheight="16">
    <image source="absent.png"/>
    <tile id="0"><properties><property name="collides" type="bool" value="false"/></properties></tile>
    <tile id="1"><properties><property name="Solid" type="bool" value="true"/></properties></tile>
    <tile id="2"><objectgroup><object id="1" x="1" y="2" width="6" height="3"/></objectgroup></tile>
    <tile id="3"><objectgroup><object x="0" y="0"><polygon points="0,0 16,16 0,16"/></object></objectgroup></tile>
    </tileset>"#;

/// A map of 10 by 10 cells of 16 pixels.
fn tmx(content: &str) -> String {
    format!(
        r#"<?xml version="1.0"?>
        <map orientation="orthogonal" width="10" height="10" tilewidth="16" tileheight="16">{content}</map>"#
    )
}

fn with_tileset(content: &str) -> String {
    tmx(&format!(r#"<tileset firstgid="1" {TILESET}{content}"#))
}

fn csv(gids: &[u32]) -> String {
    Vec::from_iter(gids.iter().map(u32::to_string)).join(",")
}

/// A layer whose tiles are given as a column, a row and an id.
fn layer(attributes: &str, tiles: &[(usize, usize, u32)]) -> String {
    let mut gids = [0; 100];
    tiles.iter().for_each(|&(column, row, gid)| gids[row * 10 + column] = gid);
    format!(r#"<layer {attributes}><data encoding="csv">{}</data></layer>"#, csv(&gids))
}

fn bake_objects(objects: &str, options: &ReadOptions) -> Baked {
    bake(
        &[("a.tmx", &with_tileset(&format!(r#"<objectgroup name="o">{objects}</objectgroup>"#)))],
        options,
    )
}

fn packed(gids: &[u32], compression: &str) -> String {
    let bytes = Vec::from_iter(gids.iter().flat_map(|gid| gid.to_le_bytes()));
    let mut packed = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut packed, Compression::best()).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut packed, Compression::best()).write_all(&bytes).unwrap(),
        "zstd" => ruzstd::encoding::compress(
            &bytes[..],
            &mut packed,
            ruzstd::encoding::CompressionLevel::Fastest,
        ),
        _ => packed = bytes,
    }
    BASE64_STANDARD.encode(packed)
}

#[test]
fn every_way_to_save_a_map_reads_the_same() {
    let mut rng = fastrand::Rng::with_seed(1);
    let gids = Vec::from_iter((0..100).map(|_| rng.u32(1..=4) | rng.u32(..16) << 28));
    let tiles = |data: String| format!(r#"<layer name="t" width="10" height="10">{data}</layer>"#);
    let plain = tiles(format!(r#"<data encoding="csv">{}</data>"#, csv(&gids)));
    let tileset = json!({
        "firstgid": 1, "tilewidth": 16, "tileheight": 16.0,
        "tiles": [
            { "id": 1, "properties": [{ "name": "solid", "type": "bool", "value": true }] },
            { "id": 2, "objectgroup": { "objects": [{ "x": 1, "y": 2, "width": 6, "height": 3 }] } },
            { "id": 3, "objectgroup": { "objects": [{ "polygon": [{}, { "x": 16, "y": 16 }, { "y": 16 }] }] } },
        ],
    });
    let tmj = |tileset: &Value, mut layer: Value| {
        layer["type"] = "tilelayer".into();
        layer["name"] = "t".into();
        json!({ "width": 10, "height": 10, "tilewidth": 16, "tileheight": 16, "tilesets": [tileset], "layers": [layer] })
            .to_string()
    };
    let old_tileset = json!({
        "firstgid": 1, "tilewidth": 16, "tileheight": 16,
        "tiles": { "2": tileset["tiles"][1], "3": tileset["tiles"][2] },
        "tileproperties": { "1": { "collides": "true" } },
    });
    let elements = String::from_iter(gids.iter().map(|gid| format!(r#"<tile gid="{gid}"/>"#)));
    let chunks = String::from_iter([0, 5].map(|y| {
        format!(
            r#"<chunk x="0" y="{y}" width="10" height="5">{}</chunk>"#,
            csv(&gids[10 * y..][..50])
        )
    }));
    let infinite = with_tileset(&tiles(format!(r#"<data encoding="csv">{chunks}</data>"#)));
    let mut saved = vec![
        ("maps/a.tmx", with_tileset(&tiles(format!("<data>{elements}</data>")))),
        ("maps/a.TMX", format!("\u{feff}{}", with_tileset(&plain).replace('\n', "\r\n"))),
        ("maps/a.tmx", infinite.replacen(r#"width="10""#, r#"infinite="1" width="3""#, 1)),
        ("maps/a.tmj", tmj(&tileset, json!({ "data": gids }))),
        ("maps/a.json", tmj(&old_tileset, json!({ "data": gids }))),
    ];
    for source in ["../sets/set.tsx", "..\\sets\\set.tsj"] {
        saved.push((
            "maps/a.tmx",
            tmx(&format!(r#"<tileset firstgid="1" source="{source}"/>{plain}"#)),
        ));
        saved.push((
            "maps/a.tmj",
            tmj(&json!({ "firstgid": 1, "source": source }), json!({ "data": gids })),
        ));
    }
    for compression in ["", "zlib", "gzip", "zstd"] {
        let text = packed(&gids, compression);
        let data =
            format!("<data encoding=\"base64\" compression=\"{compression}\">\n  {text}\n</data>");
        saved.push(("maps/a.tmx", with_tileset(&tiles(data))));
        let layer = json!({ "encoding": "base64", "compression": compression, "data": text });
        saved.push(("maps/a.json", tmj(&tileset, layer)));
    }

    let first = read(&[("a.tmx", &with_tileset(&plain))], &walls(&[])).unwrap();
    let (tsx, tsj) = (format!("<tileset {TILESET}"), tileset.to_string());
    for (name, text) in &saved {
        let files = [(*name, text.as_str()), ("sets/set.tsx", &tsx), ("sets/set.tsj", &tsj)];
        assert!(read(&files, &walls(&[])).unwrap() == first, "{text}");
    }
    let blocked: f64 =
        gids.iter().map(|gid| [0.0, 256.0, 18.0, 128.0][(gid & 7) as usize - 1]).sum();
    assert_floor(&Baked::new(first, &BakeOptions::default()), WHOLE - blocked, &[]);
}

#[test]
fn collision_shapes_follow_each_flip_of_their_tile() {
    // The box's centre is at (4, 3.5) in its tile.
    for (flags, [x, z]) in [
        (0, [4.0, 3.5]),
        (FLIP_X, [12.0, 3.5]),
        (FLIP_Y, [4.0, 12.5]),
        (FLIP_X | FLIP_Y, [12.0, 12.5]),
        (FLIP_DIAGONAL, [3.5, 4.0]),
        (FLIP_DIAGONAL | FLIP_X, [12.5, 4.0]),
        (FLIP_DIAGONAL | FLIP_Y, [3.5, 12.0]),
        (FLIP_DIAGONAL | FLIP_X | FLIP_Y, [12.5, 12.0]),
    ] {
        let map = with_tileset(&layer("", &[(2, 5, 3 | flags)]));
        let [dx, dz] = if flags & FLIP_DIAGONAL == 0 { [2.9, 1.4] } else { [1.4, 2.9] };
        let corners = [-1.0, 1.0].map(|side| [32.0 + x + side * dx, 80.0 + z + side * dz]);
        assert_floor(&bake(&[("a.tmx", &map)], &walls(&[])), WHOLE - 18.0, &corners);
    }
}

#[test]
fn a_large_tile_stands_on_its_cells_bottom_left_corner_or_is_fitted_to_the_cell() {
    let bake_tree = |attributes: &str, gid| {
        let set = format!(
            r#"<tileset firstgid="5" tilewidth="64" tileheight="64" {attributes}><tileoffset x="2" y="-4"/>
            <tile id="7"><image source="tree.png" width="32" height="64"/>
            <objectgroup><object x="8" y="48" width="8" height="16"/></objectgroup></tile></tileset>"#
        );
        bake(&[("a.tmx", &with_tileset(&(set + &layer("", &[(2, 5, gid)]))))], &walls(&[]))
    };
    assert_floor(&bake_tree("", 12), WHOLE - 128.0, &[[42.1, 76.1], [49.9, 91.9]]);
    assert_floor(&bake_tree("", 12 | FLIP_DIAGONAL), WHOLE - 128.0, &[[82.1, 68.1], [97.9, 75.9]]);
    assert_floor(
        &bake_tree(r#"tilerendersize="grid""#, 12),
        WHOLE - 16.0,
        &[[37.1, 91.1], [40.9, 94.9]],
    );
    let fitted = bake_tree(r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#, 12);
    assert_floor(&fitted, WHOLE - 8.0, &[[38.6, 91.1], [40.4, 94.9]]);
}

#[test]
fn named_layers_block_whole_cells_and_give_areas_through_groups_and_offsets() {
    let inner = layer(r#"name="rocks" offsetx="2.5" visible="0""#, &[(1, 1, 1), (2, 1, 3)]);
    let mud = layer(r#"name="mud""#, &[(7, 7, 1), (8, 7, 2)]);
    let map = tmx(&format!(
        r#"<tileset firstgid="1" source="absent.tsx"/>
        <group name="cliffs &amp; walls" offsetx="1" offsety="3">{inner}</group>
        <group name="ground">{mud}
        <objectgroup name="road"><object x="0" y="120" width="160" height="20"/></objectgroup></group>"#
    ));
    for (name, scale) in [("rocks", 1.0), ("cliffs & walls", 0.0625), ("rocks", 0.01)] {
        let options =
            with_areas(ReadOptions { scale, ..walls(&[name]) }, &[("ground", 4), ("road", 1)]);
        let baked = bake(&[("a.tmx", &map)], &options);
        let blocked = [[19.6, 19.1], [51.4, 34.9]].map(|at| at.map(|it| it * scale));
        assert_floor(&baked, (WHOLE - 512.0) * scale * scale, &blocked);
        assert_near(baked.size_of(Area(4)), 512.0 * scale * scale, 1e-6);
        assert_near(baked.size_of(Area(1)), (3200.0 - 256.0) * scale * scale, 1e-6);
    }
    assert_refused(&[("a.tmx", &map)], &walls(&[]), "absent.tsx");
}

#[test]
fn objects_block_in_their_own_shapes_at_any_angle() {
    for degrees in [0.0_f64, 90.0, -90.0, 30.0, 217.3] {
        let at = |x, y| heading(degrees.to_radians()).rotate(DVec2::new(x, y)) + 80.0;
        for (shape, size, inside, outside) in [
            ("", 1200.0, at(59.0, 19.0), at(30.0, -1.0)),
            ("<ellipse/>", PI * 300.0, at(58.0, 10.0), at(55.0, 18.0)),
            ("<capsule/>", 800.0 + PI * 100.0, at(50.0, 19.0), at(58.0, 18.0)),
            (
                r#"<polygon points="0,0 40,0 40,40 30,40 30,10 0,10"/>"#,
                700.0,
                at(35.0, 39.0),
                at(20.0, 20.0),
            ),
        ] {
            let object = format!(
                r#"<object x="80" y="80" width="60" height="20" rotation="{degrees}">{shape}</object>"#
            );
            let baked = bake_objects(&object, &walls(&["o"]));
            assert_near(WHOLE - baked.area(), size, 0.01 * size);
            assert!(!baked.contains(inside) && baked.contains(outside), "{object}");
        }
    }
}

#[test]
fn lines_and_thin_objects_block_and_points_and_texts_are_left_out() {
    for object in [
        r#"<object x="70"><polyline points="0,0 30,90 0,160"/></object>"#,
        r#"<object x="70" width="0" height="160"/>"#,
        r#"<object x="70.02" y="-9" width="0.05" height="190" rotation="7"/>"#,
    ] {
        let baked = bake_objects(object, &walls(&["o"]));
        assert!(!baked.joins(DVec2::splat(9.0), DVec2::splat(150.0)), "{object}");
    }
    let objects = r#"<object id="4" x="9"><point/></object><object id="5" width="9" height="9"><text>Hi</text></object>"#;
    let map = tmx(&format!(r#"<objectgroup name="o">{objects}</objectgroup>"#));
    let warnings = read(&[("a.tmx", &map)], &walls(&["o"])).unwrap().warnings().concat();
    for part in [
        "object 4: left out a point",
        "object 5: left out a text",
        "nothing in these layers blocks",
    ] {
        assert!(warnings.contains(part), "{warnings}");
    }
}

#[test]
fn tile_objects_are_scaled_flipped_and_turned_round_their_anchor() {
    let object = |gid: u32, more| {
        format!(r#"<object gid="{gid}" x="80" y="80" width="32" height="64" {more}/>"#)
    };
    let whole = bake_objects(&object(3, ""), &walls(&["o"]));
    assert_floor(&whole, WHOLE - 2048.0, &[[80.1, 16.1], [111.9, 79.9]]);
    assert_eq!(bake_objects(&object(2, ""), &walls(&[])).tiles, whole.tiles);
    for (object, corners) in [
        (object(3, ""), [[82.1, 24.1], [93.9, 35.9]]),
        (object(3 | FLIP_X, ""), [[98.1, 24.1], [109.9, 35.9]]),
        (object(3, r#"rotation="90""#), [[124.1, 82.1], [135.9, 93.9]]),
    ] {
        assert_floor(&bake_objects(&object, &walls(&[])), WHOLE - 144.0, &corners);
    }
    let centred = with_tileset(&format!("<objectgroup>{}</objectgroup>", object(2, "")))
        .replace(r#"name="set""#, r#"objectalignment="center""#);
    assert_floor(
        &bake(&[("a.tmx", &centred)], &walls(&[])),
        WHOLE - 2048.0,
        &[[64.1, 48.1], [95.9, 111.9]],
    );
}

#[test]
fn templates_fill_in_objects_and_bring_their_own_tile_sets() {
    let map = tmx(r#"<objectgroup><object template="t/crate.tx" x="10" y="10" width="5"/>
        <object template="t/post.tj" x="100" y="100"/>
        <object template="t/crate.tx" x="50" y="50">
        <properties><property name="collides" value="false"/></properties></object></objectgroup>"#);
    let box_template = r#"<template><object width="20" height="30">
        <properties><property name="collides" value="true"/></properties></object></template>"#;
    let post = r#"{"tileset": {"firstgid": 11, "source": "../set.tsx"}, "object": {"gid": 13}}"#;
    let set = format!("<tileset {TILESET}");
    let files =
        [("a.tmx", &*map), ("t/crate.tx", box_template), ("t/post.tj", post), ("set.tsx", &set)];
    assert_floor(&bake(&files, &walls(&[])), WHOLE - 150.0 - 18.0, &[[14.9, 39.9], [106.9, 88.9]]);
}

#[test]
fn an_infinite_map_is_the_rectangle_round_its_tiles() {
    let chunk = |x, y, data| json!({ "x": x, "y": y, "width": 2, "height": 2, "data": data });
    let map = json!({
        "infinite": true, "width": 99, "height": 99, "tilewidth": 10, "tileheight": 25,
        "layers": [
            { "type": "tilelayer", "name": "grass", "chunks": [chunk(-4, -2, [0, 1, 0, 0]), chunk(2, 2, [1, 0, 0, 0])] },
            { "type": "tilelayer", "name": "w", "chunks": [chunk(-2, 0, [0, 0, 0, 1])] },
            { "type": "tilelayer", "name": "empty", "chunks": [] },
        ],
    });
    let baked = bake(&[("a.tmj", &map.to_string())], &walls(&["w"]));
    assert_floor(&baked, (6.0 * 5.0 - 1.0) * 250.0, &[[-5.0, 30.0], [-31.0, 0.0]]);
    assert!(baked.contains(DVec2::new(-29.0, -49.0)));
}

#[test]
fn a_door_of_one_cell_is_open_and_a_given_tile_size_keeps_cells_whole() {
    let wall = Vec::from_iter((0..10).filter(|&row| row != 4).map(|row| (5, row, 2)));
    for cell in [3, 8, 16, 18, 25, 100] {
        let map = with_tileset(&layer("", &wall)).replace("\"16\"", &format!("\"{cell}\""));
        let (level, cell) = (read(&[("a.tmx", &map)], &walls(&[])).unwrap(), f64::from(cell));
        let options = BakeOptions { radius: Some(0.45 * cell), ..BakeOptions::default() };
        assert!(
            Baked::new(level.clone(), &options)
                .joins(DVec2::splat(1.1 * cell), DVec2::splat(8.9 * cell))
        );
        let options = BakeOptions { tile_size: Some(7.0 * cell), ..BakeOptions::default() };
        assert_floor(&Baked::new(level, &options), 91.0 * cell * cell, &[]);
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let good = with_tileset(&layer(r#"name="Walls""#, &[(0, 0, 2)]));
    let data = |attributes: &str, text: &str| {
        tmx(&format!("<layer><data {attributes}>{text}</data></layer>"))
    };
    let zlib = r#"encoding="base64" compression="zlib""#;
    let bow = r#"<objectgroup name="Walls"><object id="7"><polygon points="0,0 9,9 9,0 0,8"/></object></objectgroup>"#;
    for (map, cause) in [
        (good.replace("orthogonal", "hexagonal"), "does not read hexagonal maps"),
        (good.replace("orthogonal", "isometric"), "does not read isometric maps"),
        (good.replace("csv", "hex"), "the encoding \"hex\""),
        (good.replace(">2,", ">x,"), "`x` is not a tile id"),
        (good.replace(">2,", ">"), "100 cells, but its data has 99"),
        (good.replace("</map>", ""), "ends with no </map>"),
        (good.replace("width=\"10\"", "width=\"ten\""), "width: invalid type"),
        (good.replace("=\"10\"", "=\"4000000000\""), "cells in all layers"),
        (good.replace("tilewidth=\"16\"", "tilewidth=\"0\""), "at least 1"),
        (good.replace("Walls", "walls"), "no layer is named \"Walls\": the level has \"walls\""),
        (data(r#"encoding="base64" compression="lzma""#, "AAAA"), "compressed with \"lzma\""),
        (data(zlib, "AAAA"), "not zlib"),
        (data(zlib, &packed(&[0; 99_999], "zlib")), "its data has more"),
        (tmx(bow), "layer \"Walls\", object 7: outer ring"),
        (tmx(&"<group>".repeat(100_000)), "nest over 127"),
        (format!("<tileset {TILESET}"), "expected <map>"),
    ] {
        assert_refused(&[("a.tmx", &map)], &walls(&["Walls"]), cause);
    }
    let open = good.replace(">2,", ">1,");
    assert_refused(&[("a.tmx", &open)], &walls(&[]), "the level has \"Walls\"");
    assert_refused(
        &[("a.tmx", &tmx(&layer("", &[(0, 0, 9)])))],
        &walls(&[]),
        "tile 9 is in no tile set",
    );
    assert_refused(
        &[("a.tmx", &good)],
        &ReadOptions { scale: 0.0, ..walls(&[]) },
        "the scale is 0",
    );
    assert_refused(&[("a.json", r#"{"tileheight": 16, "layers": ["#)], &walls(&["w"]), "EOF");
}

#[cfg(feature = "geojson")]
#[test]
fn geojson_that_mentions_tiles_is_still_geojson() {
    let text = r#"{"type": "Feature", "properties": {"tileheight": 1, "jsonVersion": 1},
        "geometry": {"type": "Polygon", "coordinates": [[[0, 0], [400, 0], [400, 10], [0, 10]]]}}"#;
    assert_floor(&bake(&[("a.json", text)], &walls(&[])), 4000.0, &[]);
    assert_refused(&[("a.json", text)], &walls(&["w"]), "`walls` is not for flat GeoJSON");
}
