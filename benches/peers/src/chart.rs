//! Draws the ratios as bars, each with a tick at its target.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

use crate::cases::Case;

const MET: RGBColor = RGBColor(38, 130, 142);
const MISSED: RGBColor = RGBColor(222, 143, 5);

/// Writes an SVG file. Bars start at 1, on a logarithmic axis.
pub fn draw(path: &Path, rows: &[(&Case, f64)]) -> Result<()> {
    let count = rows.len() as i32;
    let area = SVGBackend::new(path, (760, 60 + 26 * count as u32)).into_drawing_area();
    area.fill(&WHITE)?;
    let ends = rows.iter().flat_map(|&(case, ratio)| [case.target, ratio]);
    let (least, most) = ends.fold((1.0, 1.0), |(low, high), it| (it.min(low), it.max(high)));
    // A row is four units high, and has its label in the middle.
    let middle = |row: i32| 4 * (count - row) - 2;
    let mut chart = ChartBuilder::on(&area)
        .margin(8)
        .x_label_area_size(44)
        .y_label_area_size(130)
        .build_cartesian_2d(
            (0.9 * least..3.0 * most).log_scale(),
            (0..4 * count).with_key_points((0..count).map(middle).collect()),
        )?;
    chart
        .configure_mesh()
        .disable_y_mesh()
        .max_light_lines(0)
        .label_style(("sans-serif", 16))
        .x_label_formatter(&|ratio| format!("{ratio}×"))
        .y_label_formatter(&|y| rows[(count - 1 - y / 4) as usize].0.name.into())
        .x_desc("peer ÷ navtile; a tick marks the target")
        .draw()?;
    for (&(case, ratio), y) in rows.iter().zip((0..).map(middle)) {
        let colour = if ratio < case.target { MISSED } else { MET };
        let label = format!("  {ratio:.*}", if ratio < 100.0 { 2 } else { 0 });
        let bar = Rectangle::new([(1.0, y - 1), (ratio, y + 1)], colour.filled());
        let tick =
            PathElement::new([(case.target, y - 1), (case.target, y + 1)], BLACK.stroke_width(2));
        let label =
            Text::new(label, (1.08 * ratio.max(case.target).max(1.0), y + 1), ("sans-serif", 16));
        chart.draw_series([bar.into_dyn(), tick.into_dyn(), label.into_dyn()])?;
    }
    Ok(area.present()?)
}
