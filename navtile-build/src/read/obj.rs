//! Wavefront OBJ. Only positions, faces and the names of parts and materials are read, so a fault
//! in a colour, a normal or a material library is no obstacle.

use std::collections::BTreeMap;
use std::ops::Range;

use earcut::Earcut;
use navtile_core::{Area, DVec3};

use super::level_file::read_self_contained;
use super::model::{Choice, Model, NO_AREA, Part};
use super::{Input, ReadError, ReadOptions, malformed};
use crate::Level;

const FREE_FORM: &str = "left out a free-form surface: export it as polygons";
const OTHER_FILE: &str = "left out the file that `call` names: export the level as one file";

/// Splitting a concave face can take the square of its corners.
const MAX_CORNERS: usize = 1 << 16;

/// Reads the text of a Wavefront OBJ file, as [`Level::read_with`] reads the file.
pub fn read_obj(bytes: &[u8], options: &ReadOptions) -> Result<Level, ReadError> {
    read_self_contained("level.obj", bytes, options)
}

pub(super) fn read(input: &Input) -> Result<Level, ReadError> {
    let (text, ..) = encoding_rs::UTF_8.decode(input.bytes);
    let mut reader = ObjReader::new(Model::new(input)?);
    let mut continued = String::new();
    let lines = text.lines().flat_map(|line| line.split('\r')).chain([""]);
    for (number, line) in (1..).zip(lines) {
        // Files that were joined end to end each bring their byte order mark.
        let line = line.trim_start_matches('\u{feff}').trim();
        match line.strip_suffix('\\').filter(|start| can_continue(&continued, start)) {
            Some(start) => continued.extend([start, " "]),
            None if continued.is_empty() => reader.statement(line, number)?,
            None => reader.statement(&(std::mem::take(&mut continued) + line), number)?,
        }
    }
    reader.finish()
}

/// A comment or a file's name may end in a backslash without swallowing the next line.
fn can_continue(continued: &str, line: &str) -> bool {
    let keyword = line.split_whitespace().next();
    !line.contains('#')
        && (!continued.is_empty() || matches!(keyword, Some("v" | "f" | "g" | "l" | "p")))
}

fn malformed_line(line: usize, problem: impl ToString) -> ReadError {
    malformed(format_args!("line {line}"), problem)
}

/// A face of a chosen part. It is split at the end, as it may come before its vertices.
struct Face {
    line: usize,
    /// Its stretch of [`ObjReader::corners`].
    corners: Range<usize>,
    area: Option<Area>,
}

struct ObjReader<'a> {
    model: Model<'a>,
    /// The object, which lasts until the next `o`.
    object: Part,
    /// The groups, as one, which last until the next `g`.
    groups: Part,
    /// The area of the material, which lasts until the next `usemtl`.
    material: Option<Area>,
    positions: Vec<DVec3>,
    /// The line of each position that is not finite. It is an error only if a face uses it.
    not_finite: BTreeMap<usize, usize>,
    faces: Vec<Face>,
    /// Indices into `positions`, from 0, and not yet checked against its length.
    corners: Vec<usize>,
}

impl<'a> ObjReader<'a> {
    fn new(model: Model<'a>) -> Self {
        Self {
            object: model.outermost(),
            groups: model.outermost(),
            material: None,
            model,
            positions: Vec::new(),
            not_finite: BTreeMap::new(),
            faces: Vec::new(),
            corners: Vec::new(),
        }
    }

    fn statement(&mut self, text: &str, line: usize) -> Result<(), ReadError> {
        let (keyword, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let words = rest.split('#').next().unwrap_or_default().split_whitespace();
        let place = || format!("line {line}");
        match keyword {
            "v" | "V" => self.position(words, line)?,
            "o" | "O" => self.object = self.model.part(self.model.outermost(), Some(rest.trim())),
            // Names are parted by spaces, but exporters also write one name with spaces in it.
            "g" | "G" => {
                let names = rest.split_whitespace().take_while(|word| !word.starts_with('#'));
                self.groups = self.groups_named(names.chain([rest.trim()]));
            }
            "usemtl" => self.material = self.model.material(rest.trim()),
            _ if self.object.choice.combined(self.groups.choice) != Choice::Taken => {}
            "f" | "F" | "fo" => self.face(words, line)?,
            "l" | "L" | "p" | "P" | "curv" => self.model.warn(NO_AREA, place),
            "surf" => self.model.warn(FREE_FORM, place),
            "call" => self.model.warn(OTHER_FILE, place),
            _ => {}
        }
        Ok(())
    }

    /// The groups of one statement have no order, so the highest of their areas wins.
    fn groups_named<'t>(&self, names: impl Iterator<Item = &'t str>) -> Part {
        let outermost = self.model.outermost();
        let groups = names.map(|name| self.model.part(outermost, Some(name)));
        groups.fold(outermost, |all, group| Part {
            choice: all.choice.combined(group.choice),
            area: all.area.max(group.area),
        })
    }

    fn position<'t>(
        &mut self,
        mut words: impl Iterator<Item = &'t str>,
        line: usize,
    ) -> Result<(), ReadError> {
        let mut number = || words.next()?.parse().ok();
        let (Some(x), Some(y), Some(z)) = (number(), number(), number()) else {
            return Err(malformed_line(line, "a vertex must have three numbers, as in 1.5 0 -2"));
        };
        let position = DVec3::new(x, y, z);
        if !position.is_finite() {
            self.not_finite.insert(self.positions.len(), line);
        }
        self.positions.push(position);
        Ok(())
    }

    fn face<'t>(
        &mut self,
        words: impl Iterator<Item = &'t str>,
        line: usize,
    ) -> Result<(), ReadError> {
        let start = self.corners.len();
        for word in words {
            let corner = self.corner(word).map_err(|problem| malformed_line(line, problem))?;
            self.corners.push(corner);
        }
        let corners = start..self.corners.len();
        let area = self.material.or(self.groups.area).or(self.object.area);
        match corners.len() {
            0..3 => self.model.warn(NO_AREA, || format!("line {line}")),
            3..=MAX_CORNERS => self.faces.push(Face { line, corners, area }),
            _ => {
                let problem = format!("the face has over {MAX_CORNERS} corners: export triangles");
                return Err(malformed_line(line, problem));
            }
        }
        Ok(())
    }

    /// The position that a corner such as `7/2/3` names. A negative one counts back from the latest.
    fn corner(&self, word: &str) -> Result<usize, String> {
        let number = word.split('/').next().unwrap_or_default().parse::<isize>();
        let number = number.map_err(|_| "a face's corners must be whole numbers")?;
        let earlier = self.positions.len();
        match number {
            1.. => Ok(number as usize - 1),
            0 => Err("the face uses vertex 0, but vertices count from 1".to_owned()),
            _ => earlier.checked_add_signed(number).ok_or_else(|| {
                format!("the face uses vertex {number}, but only {earlier} come before it")
            }),
        }
    }

    /// Splits the faces. The level gets only the positions that they use.
    fn finish(self) -> Result<Level, ReadError> {
        let Self { mut model, positions, not_finite, faces, corners, .. } = self;
        let mut vertex_of_position = vec![None; positions.len()];
        let mut splitter = Splitter::default();
        let mut vertices = Vec::new();
        for face in faces {
            vertices.clear();
            for &corner in &corners[face.corners] {
                let Some(vertex) = vertex_of_position.get_mut(corner) else {
                    let (number, all) = (corner + 1, positions.len());
                    let problem = format!("the face uses vertex {number}, but the file has {all}");
                    return Err(malformed_line(face.line, problem));
                };
                if let Some(&line) = not_finite.get(&corner) {
                    return Err(malformed_line(line, "a position is not a finite number"));
                }
                vertices.push(*vertex.get_or_insert_with(|| {
                    model.vertices.push(positions[corner]);
                    model.vertices.len() as u32 - 1
                }));
            }
            let triangles = splitter.split(&vertices, &model.vertices);
            model.add(triangles.map(|places| places.map(|at| vertices[at])), face.area);
        }
        model.finish()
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
    fn split<'a>(
        &'a mut self,
        face: &[u32],
        vertices: &[DVec3],
    ) -> impl Iterator<Item = [usize; 3]> + use<'a> {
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
