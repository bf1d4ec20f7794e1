//! Wavefront OBJ. Only positions, faces and the names of parts and materials are read, so a fault
//! in a colour, a normal or a material library is no obstacle.

mod blocks;
mod faces;
mod plain;
mod split;

use navtile_core::{Area, DVec3};

use self::blocks::{after_line_ending, for_each_block};
use self::faces::{Face, Faces};
use self::plain::Plain;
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
    let mut reader = ObjReader::new(Model::new(input)?);
    for_each_block(input.stream(), |block| reader.block(block))?;
    // An empty line ends a statement that the file left unfinished.
    reader.line("", reader.lines_read + 1)?;
    reader.faces.finish(&mut reader.model)?;
    reader.model.finish()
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

struct ObjReader<'a> {
    model: Model<'a>,
    /// The object, which lasts until the next `o`.
    object: Part,
    /// The groups, as one, which last until the next `g`.
    groups: Part,
    /// The area of the material, which lasts until the next `usemtl`.
    material: Option<Area>,
    lines_read: usize,
    /// The start of a statement, from lines that ended in a backslash.
    continued: String,
    faces: Faces,
    /// The positions of the face that is being read, from 0.
    corners: Vec<usize>,
}

impl<'a> ObjReader<'a> {
    fn new(model: Model<'a>) -> Self {
        Self {
            object: model.outermost(),
            groups: model.outermost(),
            material: None,
            model,
            lines_read: 0,
            continued: String::new(),
            faces: Faces::default(),
            corners: Vec::new(),
        }
    }

    fn block(&mut self, mut text: &[u8]) -> Result<(), ReadError> {
        while !text.is_empty() {
            self.lines_read += 1;
            let length = match self.plain_statement(text, self.lines_read)? {
                Some(length) => length,
                None => {
                    let length = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
                    self.line(&String::from_utf8_lossy(&text[..length]), self.lines_read)?;
                    length
                }
            };
            text = after_line_ending(&text[length..]);
        }
        Ok(())
    }

    /// Reads the first line of `text` if it has a plain form, and then gives its length.
    fn plain_statement(&mut self, text: &[u8], line: usize) -> Result<Option<usize>, ReadError> {
        if !self.continued.is_empty() {
            return Ok(None);
        }
        let parsed = plain::parse(text, self.faces.position_count(), &mut self.corners);
        let Some((statement, length)) = parsed else { return Ok(None) };
        match statement {
            Plain::Position(position) => self.faces.add_position(position, line),
            Plain::Face if self.is_chosen() => self.add_face(line)?,
            Plain::Face | Plain::Ignored => {}
        }
        Ok(Some(length))
    }

    /// Reads a line of any form.
    fn line(&mut self, text: &str, line: usize) -> Result<(), ReadError> {
        // Files that were joined end to end each bring their byte order mark.
        let text = text.trim_start_matches('\u{feff}').trim();
        let continued = &mut self.continued;
        match text.strip_suffix('\\').filter(|start| can_continue(continued, start)) {
            Some(start) => continued.extend([start, " "]),
            None if continued.is_empty() => self.statement(text, line)?,
            None => {
                let whole = std::mem::take(continued) + text;
                self.statement(&whole, line)?;
            }
        }
        Ok(())
    }

    fn is_chosen(&self) -> bool {
        self.object.choice.combined(self.groups.choice) == Choice::Taken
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
            _ if !self.is_chosen() => {}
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
        self.faces.add_position(DVec3::new(x, y, z), line);
        Ok(())
    }

    fn face<'t>(
        &mut self,
        words: impl Iterator<Item = &'t str>,
        line: usize,
    ) -> Result<(), ReadError> {
        self.corners.clear();
        for word in words {
            let corner = self.corner(word).map_err(|problem| malformed_line(line, problem))?;
            self.corners.push(corner);
        }
        self.add_face(line)
    }

    fn add_face(&mut self, line: usize) -> Result<(), ReadError> {
        let area = self.material.or(self.groups.area).or(self.object.area);
        match self.corners.len() {
            0..3 => self.model.warn(NO_AREA, || format!("line {line}")),
            3..=MAX_CORNERS => self.faces.add(Face { line, area }, &self.corners, &mut self.model),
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
        let earlier = self.faces.position_count();
        match number {
            1.. => Ok(number as usize - 1),
            0 => Err("the face uses vertex 0, but vertices count from 1".to_owned()),
            _ => earlier.checked_add_signed(number).ok_or_else(|| {
                format!("the face uses vertex {number}, but only {earlier} come before it")
            }),
        }
    }
}
