use std::f64::consts::TAU;

use navtile_build::{Level, ReadError, ReadOptions, Triangles, UpAxis, read_obj};
use navtile_core::DVec3;

use crate::{area, assert_refused, bounds, choosing, corners, normals, read_files};

pub const SQUARE: &str = "v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\nf 1 2 3 4\n";

fn read_with(text: &str, options: &ReadOptions) -> Result<Triangles, String> {
    read_files(&[("level.obj", text.as_bytes())], options)
}

fn read(text: &str) -> Result<Triangles, String> {
    read_with(text, &ReadOptions::default())
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let expected = read(SQUARE).unwrap();
    assert_eq!(normals(&expected), [DVec3::Y * 2.0; 2]);
    let texts = [
        format!("\u{feff}{}", SQUARE.replace('\n', " \r\n\r\n")),
        SQUARE.replace('\n', "\r"),
        SQUARE.trim_end().replace(' ', "\t"),
        SQUARE.replace('\n', " # note \\\n"),
        SQUARE.replace("1 2 3 4", "-4 -3 \\\r\n -2 -1"),
        SQUARE.replace("1 2 3 4", "1/9/9 2//9 3/9 4"),
        SQUARE.replace("2 0 2", "2 0 2 0.5").replace("0 0 2", "0 0 2 1 0 0 1"),
        SQUARE.to_uppercase(),
        SQUARE.replace("v 2 0 2", "\u{feff}v 2 0 2"),
        format!("f 1 2 3 4\n{}v nan 0 0\n", SQUARE.replace("f 1 2 3 4\n", "")),
        format!("mtllib C:\\gone\\\nusemtl\nvt 1\nvn nan\ns off\n{SQUARE}"),
    ];
    let utf16 = format!("\u{feff}{SQUARE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"# caf\xe9\n", SQUARE.as_bytes()].concat();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        let level = read_files(&[("Étage 1.OBJ", &bytes)], &ReadOptions::default());
        assert_eq!(level.as_ref(), Ok(&expected), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn concave_faces_keep_their_area_and_their_side() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let mut direction = || DVec3::from([(); 3].map(|()| random.f64() - 0.5)).normalize();
        let (normal, centre) = (direction(), direction() * 5e6);
        let (u, v) = normal.any_orthonormal_pair();
        let radii: Vec<_> = (0..random.usize(4..20)).map(|_| 1.0 + 9.0 * random.f64()).collect();
        let turn = TAU / radii.len() as f64;
        let (mut text, mut face, mut expected) = (String::new(), "f".to_owned(), 0.0);
        for (at, radius) in radii.iter().enumerate() {
            let (sin, cos) = libm::sincos(turn * at as f64);
            let DVec3 { x, y, z } = centre + (u * cos + v * sin) * radius;
            text += &format!("v {x} {y} {z}\n");
            face += &format!(" {}", at + 1);
            expected += radius * radii[(at + 1) % radii.len()] * libm::sin(turn) / 2.0;
        }
        let level = read(&(text + &face)).unwrap();
        assert!((area(&level) - expected).abs() < 1e-5);
        assert!(normals(&level).iter().all(|part| part.dot(u.cross(v)) > 0.0));
    }
}

#[test]
fn lines_are_not_faces() {
    let level = read(&format!("{SQUARE}l 1 2 3 4\np 1\n")).unwrap();
    assert_eq!(level.len(), 2);
    assert!(level.warnings()[0].starts_with("line 6 and 1 more: left out points or lines"));
}

#[test]
fn a_bad_file_is_refused_at_its_line() {
    for (from, to, message) in [
        ("v 2 0 2", "v 2 0", "line 3: a vertex must have three numbers"),
        ("v 2 0 2", "v 2,5 0 2", "line 3: a vertex must have three numbers"),
        ("v 2 0 2", "v 2 NaN 2", "line 3: a position is not a finite number"),
        ("v 2 0 2", "v 2 1e999 2", "line 3: a position is not a finite number"),
        ("3 4", "3 5", "line 5: the face uses vertex 5, but the file has 4"),
        ("3 4", "3 0", "line 5: the face uses vertex 0, but vertices count from 1"),
        ("3 4", "3 -5", "line 5: the face uses vertex -5, but only 4 come before it"),
        ("3 4", "3 x", "line 5: a face's corners must be whole numbers"),
        ("3 4", &"3 4 ".repeat(1 << 15), "line 5: the face has over 65536 corners"),
        ("f", "l", "there are no triangles: line 5: left out points or lines"),
        (SQUARE, "", "there are no triangles"),
    ] {
        assert_refused(read(&SQUARE.replace(from, to)), message);
    }
}

#[test]
fn z_up_turns_and_scale_stretches() {
    let text = "v 0 0 3\nv 4 0 3\nv 0 2 3\nf 1 2 3";
    let options = ReadOptions { scale: 0.5, up: UpAxis::Z, ..ReadOptions::default() };
    let level = read_with(text, &options).unwrap();
    assert_eq!(bounds(&level), [[0.0, 1.5, -1.0], [2.0, 1.5, 0.0]]);
    assert_eq!(normals(&level), [DVec3::Y]);
    for scale in [0.0, -1.0, f64::NAN] {
        assert_refused(read_with(text, &ReadOptions { scale, ..options.clone() }), "the scale is");
    }
    #[cfg(feature = "moving-ai")]
    assert_refused(read_files(&[("a.map", b"")], &options), "is not for a flat grid");
}

#[test]
fn objects_and_groups_are_chosen_by_name() {
    let at = |y: u8| format!("v 0 {y} 0\nv 0 {y} 1\nv 1 {y} 0\nf -3 -2 -1\n");
    let text = format!("o Big House\n{}g roof tiles\n{}g\no Tree\n{}", at(0), at(1), at(2));
    let heights = |only, exclude| {
        let level = read_with(&text, &choosing(only, exclude)).unwrap();
        corners(&level).iter().map(|corners| corners[0].y).collect::<Vec<_>>()
    };
    assert_eq!(heights(&[], &["Big House"]), [2.0]);
    assert_eq!(heights(&[], &["roof"]), [0.0, 2.0]);
    assert_eq!(heights(&["roof tiles"], &[]), [1.0]);
    assert_eq!(heights(&["Big House"], &["tiles"]), [0.0]);
    let mistyped = read_with(&text, &choosing(&[], &["tree"]));
    assert_refused(mistyped, r#"no part is named "tree": the level has "Tree", "#);
}

#[test]
fn a_group_lasts_until_the_next_g_and_an_object_until_the_next_o() {
    let mut random = fastrand::Rng::with_seed(12);
    for _ in 0..200 {
        let mut text = "o pier\no part\ng Water Water#2\ng\n".to_owned();
        let (mut object, mut groups) = ("part", "");
        let mut names_of_faces = Vec::new();
        for y in 0..8 {
            if random.bool() {
                object = ["part", "pier"][random.usize(..2)];
                text += &format!("o {object}\n");
            } else {
                groups = ["", "Water", "Land Water", "Water#2"][random.usize(..4)];
                text += &format!("g {groups}\n");
            }
            text += &format!("v 0 {y} 0\nv 0 {y} 1\nv 1 {y} 0\nf -3 -2 -1\n");
            names_of_faces.push(Vec::from_iter(groups.split(' ').chain([object])));
        }
        let choices: [[&[&str]; 2]; 4] = [
            [&[], &["Water"]],
            [&["Water"], &[]],
            [&["Water"], &["pier"]],
            [&["pier"], &["Water"]],
        ];
        for [only, exclude] in choices {
            let is_in =
                |y: usize, names: &[&str]| names_of_faces[y].iter().any(|n| names.contains(n));
            let expected =
                (0..8).filter(|&y| (only.is_empty() || is_in(y, only)) && !is_in(y, exclude));
            let level = read_obj(text.as_bytes(), &choosing(only, exclude));
            let found = match level {
                Ok(Level::Triangles(level)) => corners(&level),
                Err(ReadError::NoTriangles(_)) => Vec::new(),
                other => panic!("{other:?}"),
            };
            assert!(found.iter().map(|corners| corners[0].y as usize).eq(expected), "{text}");
        }
    }
}

#[test]
fn positions_keep_double_precision() {
    let far = 5_000_000.123456789;
    let level = read(&format!("v {far} 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3")).unwrap();
    assert_eq!(level.corners(0)[0].x, far);
}

/// A line that begins with a space is never taken for a plain one, so indenting a file sends all of
/// it through the general reader.
#[test]
fn plain_lines_read_as_any_others_do() {
    let numbers = ["0", "-0", "1", "+2.", "-.5", "3e-2", "0.1234567890123456789", "007", "1E+3"];
    let corners = ["1", "2/1", "3//7", "4/-1/2", "-1", "-3/2/", "05", "6"];
    let oddities = [
        "nan",
        "1e999",
        "1e",
        "1,5",
        "0",
        "-0",
        "-",
        "+1",
        "/1",
        "1-2",
        "1/x",
        "99",
        "-99",
        "#",
        "2#",
        "\\",
        "4294967297",
        "\u{a0}",
        "\u{b}",
        "é",
        "",
    ];
    let mut random = fastrand::Rng::with_seed(14);
    let mut read_well = 0;
    for _ in 0..3000 {
        let mut lines = Vec::new();
        for keyword in "v v v v f vt v v vn g f f".split(' ') {
            let mut line = keyword.to_owned();
            for _ in 0..random.usize(3..6) {
                let usual = if keyword == "f" { &corners[..] } else { &numbers[..] };
                let words = if random.u8(..60) == 0 { &oddities[..] } else { usual };
                line += [" ", "  ", "\t"][random.usize(..3)];
                line += words[random.usize(..words.len())];
            }
            lines.push(line + ["\n", "\r\n", "\r", " \n", "\n\n"][random.usize(..5)]);
        }
        let [plain, indented] = ["", " "].map(|indent| {
            let text = String::from_iter(lines.iter().flat_map(|line| [indent, line]));
            read_obj(text.trim_end().as_bytes(), &ReadOptions::default())
        });
        assert_eq!(format!("{plain:?}"), format!("{indented:?}"), "{lines:?}");
        read_well += usize::from(plain.is_ok());
    }
    assert!((1000..2900).contains(&read_well), "{read_well}");
}

#[test]
fn every_number_is_the_nearest_float() {
    let mut random = fastrand::Rng::with_seed(15);
    let mut number = || {
        let mut digits = String::from_iter((0..random.usize(1..22)).map(|_| random.digit(10)));
        digits.insert(random.usize(..=digits.len()), '.');
        format!("{}{}", ["", "-"][random.usize(..2)], digits.trim_end_matches('.'))
    };
    let words = Vec::from_iter((0..9000).map(|_| number()));
    let vertices = words.chunks(3).map(|words| format!("v {}\n", words.join(" ")));
    let faces =
        (1..=1000).map(|face| format!("f {} {} {}\n", 3 * face - 2, 3 * face - 1, 3 * face));
    let level = read(&String::from_iter(vertices.chain(faces))).unwrap();
    let found = Vec::from_iter(level.vertices().iter().flat_map(DVec3::to_array));
    assert_eq!(found, Vec::from_iter(words.iter().map(|word| word.parse::<f64>().unwrap())));
}

/// A file is read in blocks. The indent moves their ends across every byte of a line.
#[test]
fn a_long_file_keeps_its_statements_and_its_line_numbers() {
    for ending in ["\n", "\r\n", "\r"] {
        for indent in (0..14).chain([300_000]) {
            let faces = "f 1 2 \\\n3\n".repeat(7000);
            let text = format!("{}{SQUARE}{faces}l 1 2", " ".repeat(indent)).replace('\n', ending);
            let level = read(&text).unwrap();
            assert_eq!(level.len(), 7002);
            assert!(level.warnings()[0].starts_with("line 14006: "), "{:?}", level.warnings());
        }
    }
}
