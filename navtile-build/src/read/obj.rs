//! Wavefront OBJ.
//!
//! `tobj` sees only the positions and the faces. Given the rest, it would take polylines for faces,
//! divide positions by their weight, and refuse a file for its colours, normals or materials.

use std::path::Path;

use earcut::Earcut;
use navtile_core::DVec3;
use tobj::{LoadError, LoadOptions};

use super::model::{Choice, Model, NO_AREA, malformed};
use super::{ReadError, ReadOptions};
use crate::Level;

const FREE_FORM: &str = "left out a free-form surface: export it as polygons";

/// Splitting a concave face can take the square of its corners.
const MAX_CORNERS: usize = 1 << 16;

pub(super) fn read_file(path: &Path, options: &ReadOptions) -> Result<Level, ReadError> {
    let mut model = Model::new(options)?;
    let text = geometry(&encoding_rs::UTF_8.decode(&std::fs::read(path)?).0, &mut model)?;
    for part in parse(&text)? {
        add_faces(&part.mesh, &mut model);
    }
    model.finish()
}

/// The file's positions and the faces of its chosen parts, each on the line where it ended.
fn geometry(text: &str, model: &mut Model) -> Result<String, ReadError> {
    let mut kept = String::with_capacity(text.len());
    let mut statement = String::new();
    let mut object = model.outermost();
    let mut group = object;
    let lines = text.lines().flat_map(|line| line.split('\r')).chain([""]);
    for (number, line) in (1usize..).zip(lines) {
        let line = line.trim();
        if let Some(start) = line.strip_suffix('\\').filter(|start| can_continue(&statement, start))
        {
            statement.extend([start, " "]);
            kept.push('\n');
            continue;
        }
        statement.push_str(line);
        let (keyword, rest) = statement.split_once(char::is_whitespace).unwrap_or((&statement, ""));
        let words = rest.split('#').next().unwrap_or_default().split_whitespace();
        let place = || format!("line {number}");
        match keyword {
            "v" => {
                kept.push('v');
                kept.extend(words.take(3).flat_map(|word| [" ", word]));
            }
            "o" => {
                object = model.choose(model.outermost(), Some(rest.trim()));
                group = object;
            }
            // Names are parted by spaces, but exporters also write one name with spaces in it.
            "g" => {
                let names = words.chain([rest.trim()]);
                group = names.fold(object, |choice, name| model.choose(choice, Some(name)));
            }
            _ if group != Choice::Taken => {}
            "f" if rest.len() > MAX_CORNERS && words.clone().count() > MAX_CORNERS => {
                let problem = format!("the face has over {MAX_CORNERS} corners: export triangles");
                return Err(malformed(place(), problem));
            }
            "f" if words.clone().nth(2).is_some() => {
                kept.push('f');
                let positions = words.map(|word| word.split('/').next().unwrap_or_default());
                kept.extend(positions.flat_map(|at| [" ", if at.is_empty() { "0" } else { at }]));
            }
            "f" | "l" | "p" => model.warn(NO_AREA, place),
            "surf" => model.warn(FREE_FORM, place),
            _ => {}
        }
        kept.push('\n');
        statement.clear();
    }
    Ok(kept)
}

/// A comment or a file's name may end in a backslash without swallowing the next line.
fn can_continue(statement: &str, line: &str) -> bool {
    let keyword = line.split_whitespace().next();
    !line.contains('#') && (!statement.is_empty() || matches!(keyword, Some("v" | "f" | "l" | "p")))
}

fn parse(text: &str) -> Result<Vec<tobj::Model>, ReadError> {
    let options = LoadOptions { single_index: true, ..LoadOptions::default() };
    let mut unread = text.as_bytes();
    let result = tobj::load_obj_buf(&mut unread, &options, |_| Ok(Default::default()));
    let is_finite = |part: &tobj::Model| part.mesh.positions.iter().all(|x| x.is_finite());
    let (line, problem) = match result {
        Ok((parts, _)) if parts.iter().all(is_finite) => return Ok(parts),
        Ok(_) => (not_finite(text), "a position is not a finite number".to_owned()),
        Err(LoadError::FaceVertexOutOfBounds) => missing_vertex(text),
        Err(error) => {
            let problem = match error {
                LoadError::PositionParseError => "a vertex must have three numbers, as in 1.5 0 -2",
                _ => "a face's corners must be whole numbers",
            };
            (text[..text.len() - unread.len()].lines().count(), problem.to_owned())
        }
    };
    Err(malformed(format_args!("line {line}"), problem))
}

/// The line of the first position that is infinite or not a number.
fn not_finite(text: &str) -> usize {
    let is_bad = |word: &str| word.parse::<f64>().is_ok_and(|x| !x.is_finite());
    1 + text.lines().take_while(|line| !line.split(' ').any(is_bad)).count()
}

/// The line of the first face with a corner that does not exist, and what is wrong with it.
fn missing_vertex(text: &str) -> (usize, String) {
    let all = text.lines().filter(|line| line.starts_with('v')).count() as i64;
    let mut earlier = 0;
    for (number, line) in (1..).zip(text.lines()) {
        earlier += i64::from(line.starts_with('v'));
        let corners = line.strip_prefix('f').unwrap_or_default().split(' ');
        for corner in corners.filter_map(|word| word.parse::<i64>().ok()) {
            let rule = match corner {
                0 => "vertices count from 1".to_owned(),
                _ if corner > all => format!("the file has {all}"),
                _ if corner < -earlier => format!("only {earlier} come before it"),
                _ => continue,
            };
            return (number, format!("the face uses vertex {corner}, but {rule}"));
        }
    }
    (text.lines().count(), "a face uses a vertex that does not exist".to_owned())
}

fn add_faces(mesh: &tobj::Mesh, model: &mut Model) {
    let first = model.vertices.len() as u32;
    model.vertices.extend(mesh.positions.chunks_exact(3).map(DVec3::from_slice));
    let mut splitter = Splitter::default();
    // `tobj` lists no corner counts when every face is a triangle.
    let mut counts = mesh.face_arities.iter();
    let mut rest = &mesh.indices[..];
    while let Some((face, after)) = rest.split_at_checked(counts.next().map_or(3, |&n| n as usize))
    {
        let triangles = splitter.split(face, &model.vertices[first as usize..]);
        model.triangles.extend(triangles.map(|corners| corners.map(|at| first + face[at])));
        rest = after;
    }
}

/// Splits faces, convex or not, into triangles that wind as the face does.
#[derive(Default)]
struct Splitter {
    earcut: Earcut<f64>,
    corners: Vec<DVec3>,
    cuts: Vec<usize>,
}

impl Splitter {
    /// Each triangle is three places in `face`.
    fn split(&mut self, face: &[u32], vertices: &[DVec3]) -> impl Iterator<Item = [usize; 3]> {
        let Self { earcut, corners, cuts } = self;
        corners.clear();
        corners.extend(face.iter().map(|&at| vertices[at as usize] - vertices[face[0] as usize]));
        let fan = || corners[1..].windows(2).map(|pair| pair[0].cross(pair[1]));
        let normal: DVec3 = fan().sum();
        // Modelling programs show a bent quad as this fan, so it goes first where it is right.
        if face.len() == 3 || normal == DVec3::ZERO || fan().all(|part| part.dot(normal) > 0.0) {
            cuts.clear();
            cuts.extend((2..face.len()).flat_map(|at| [0, at - 1, at]));
        } else {
            let axis = normal.abs().max_position();
            let flattened = corners.iter().map(|p| [p[(axis + 1) % 3], p[(axis + 2) % 3]]);
            earcut.earcut(flattened, &[], cuts);
            for cut in cuts.chunks_exact_mut(3) {
                let [a, b, c] = [0, 1, 2].map(|at| corners[cut[at]]);
                if (b - a).cross(c - a)[axis] * normal[axis] < 0.0 {
                    cut.swap(1, 2);
                }
            }
        }
        cuts.chunks_exact(3).map(|cut| [cut[0], cut[1], cut[2]])
    }
}
