//! A drawing as SVG.

use svg::Document;
use svg::node::element::{Group, Path, Rectangle};

use super::drawing::{Colour, Drawing, Mark, Pen, Pixel};

/// XML parsers refuse attributes of many megabytes.
const FIGURES_PER_PATH: usize = 10_000;

impl Drawing {
    pub fn to_svg(&self) -> String {
        let [width, height] = self.size;
        let background = Rectangle::new()
            .set("width", width)
            .set("height", height)
            .set("fill", hex(self.background));
        let document = Document::new()
            .set("width", width)
            .set("height", height)
            .set("viewBox", (0, 0, width, height))
            .set("stroke-linecap", "round")
            .set("stroke-linejoin", "round")
            .add(background);
        self.marks.iter().map(group).fold(document, Document::add).to_string()
    }
}

fn group(mark: &Mark) -> Group {
    let opacity = (f32::from(mark.colour.channels()[3]) / 2.55).round() / 100.0;
    let group = Group::new().set("class", mark.name);
    let line = |group: Group, width: f32| {
        group
            .set("fill", "none")
            .set("stroke", hex(mark.colour))
            .set("stroke-opacity", opacity)
            .set("stroke-width", width)
    };
    let group = match mark.pen {
        Pen::Fill => group.set("fill", hex(mark.colour)).set("fill-opacity", opacity),
        Pen::Line(width) => line(group, width),
        Pen::Dashed(width) => line(group, width).set("stroke-dasharray", Pen::DASH * width),
    };

    let figures: Vec<_> = mark.figures.iter().collect();
    figures.chunks(FIGURES_PER_PATH).fold(group, |group, figures| {
        let mut data = String::new();
        for &(first, rest) in figures {
            data += &command('M', first);
            data.extend(rest.iter().map(|point| command('L', point)));
        }
        group.add(Path::new().set("d", data))
    })
}

/// Hundredths of a pixel leave room to zoom in and keep the file small.
fn command(letter: char, point: &Pixel) -> String {
    let [x, y] = point.map(|value| (value * 100.0).round() / 100.0);
    format!("{letter}{x} {y}")
}

fn hex(colour: Colour) -> String {
    format!("#{:06x}", colour.0 >> 8)
}
