//! The `.map` format of the Moving AI Lab's benchmarks.

use super::ReadError;
use crate::Grid;

/// A line's number, from 1, and its text without the space round it.
type NumberedLine<'a> = (usize, &'a str);

/// Reads a Moving AI map: the lines `type`, `height`, `width` and `map`, then the rows of cells.
///
/// A column is x and a row is z. `.`, `G` and `S` are floor; `@`, `O`, `T`, `W` and `#` are
/// blocked.
pub fn read_grid(bytes: &[u8]) -> Result<Grid, ReadError> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut lines = (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty());
    let [width, depth] = read_header(&mut lines)?;
    let (mut cells, mut rows) = (Vec::new(), 0);
    for line in lines {
        if rows == depth {
            return Err(malformed(line, format!("a row too many for the height of {depth}")));
        }
        read_row(line, width, &mut cells)?;
        rows += 1;
    }
    if rows < depth {
        return Err(cut_short(format!("the height is {depth}, but there are only {rows} rows")));
    }
    Grid::new(width, depth, |x, z| cells[z * width + x])
        .map_err(|cause| ReadError::Geometry { place: "the header".to_owned(), cause })
}

/// Reads up to the line `map`, and gives the width and the height.
fn read_header<'a>(lines: impl Iterator<Item = NumberedLine<'a>>) -> Result<[usize; 2], ReadError> {
    let (mut width, mut height) = (None, None);
    for line in lines {
        let (key, value) = line.1.split_once(char::is_whitespace).unwrap_or((line.1, ""));
        let key = key.to_ascii_lowercase();
        let size = match key.as_str() {
            "type" => continue,
            "width" => &mut width,
            "height" => &mut height,
            "map" if value.is_empty() => {
                let missing = || malformed(line, "`width` and `height` must come before `map`");
                return width.zip(height).map(Into::into).ok_or_else(missing);
            }
            _ => return Err(malformed(line, "expected `type`, `height`, `width` or `map`")),
        };
        let Some(cells) = value.trim().parse().ok().filter(|&cells: &usize| cells > 0) else {
            return Err(malformed(line, format!("the {key} must be a whole number above 0")));
        };
        if size.replace(cells).is_some_and(|earlier| earlier != cells) {
            return Err(malformed(line, format!("the {key} was given before, differently")));
        }
    }
    Err(cut_short("there is no line `map`".to_owned()))
}

fn read_row(line: NumberedLine, width: usize, cells: &mut Vec<bool>) -> Result<(), ReadError> {
    for (x, symbol) in line.1.chars().enumerate() {
        cells.push(match symbol.to_ascii_uppercase() {
            '.' | 'G' | 'S' => true,
            '@' | 'O' | 'T' | 'W' | '#' => false,
            _ => {
                let known = "floor is one of `.GS`, and blocked one of `@OTW#`";
                return Err(malformed(line, format!("cell {} is {symbol:?}, but {known}", x + 1)));
            }
        });
    }
    let found = line.1.len();
    let problem = || format!("the row has {found} cells, but the width is {width}");
    if found == width { Ok(()) } else { Err(malformed(line, problem())) }
}

fn malformed((number, _): NumberedLine, problem: impl Into<String>) -> ReadError {
    ReadError::Malformed { place: format!("line {number}"), problem: problem.into() }
}

fn cut_short(problem: String) -> ReadError {
    ReadError::Malformed { place: "the map ends early".to_owned(), problem }
}
