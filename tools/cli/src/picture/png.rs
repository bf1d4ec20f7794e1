//! A drawing as PNG.

use anyhow::{Context, Result};
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, StrokeDash, Transform,
};

use super::drawing::{Colour, Drawing, Mark, Pen};

impl Drawing {
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let [width, height] = self.size;
        let mut pixmap = Pixmap::new(width, height).context("the picture has no pixels")?;
        pixmap.fill(convert(self.background));
        for mark in &self.marks {
            paint(&mut pixmap, mark).with_context(|| format!("cannot draw the {}", mark.name))?;
        }
        pixmap.encode_png().context("cannot encode the picture")
    }
}

fn paint(pixmap: &mut Pixmap, mark: &Mark) -> Option<()> {
    let mut builder = PathBuilder::new();
    for (&[x, y], rest) in mark.figures.iter() {
        builder.move_to(x, y);
        rest.iter().for_each(|&[x, y]| builder.line_to(x, y));
    }
    let path = builder.finish()?;
    let mut paint = Paint::default();
    paint.set_color(convert(mark.colour));

    let (width, dash) = match mark.pen {
        Pen::Fill => {
            pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
            return Some(());
        }
        Pen::Line(width) => (width, None),
        Pen::Dashed(width) => (width, StrokeDash::new(vec![Pen::DASH * width; 2], 0.0)),
    };
    let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
    let stroke = Stroke { width, dash, line_cap, line_join, ..Stroke::default() };
    pixmap.stroke_path(&path, &paint, &stroke, Transform::identity(), None);
    Some(())
}

fn convert(colour: Colour) -> Color {
    let [red, green, blue, opacity] = colour.channels();
    Color::from_rgba8(red, green, blue, opacity)
}
