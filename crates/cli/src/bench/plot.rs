//! The results as a plot of time against size.

use anyhow::Result;
use plotters::prelude::*;

use super::Results;

const COLOURS: [RGBColor; 3] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115)];

/// The text of an SVG file.
pub fn draw(results: &Results) -> Result<String> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (760, 480)).into_drawing_area();
    area.fill(&WHITE)?;
    let range = |value: fn(&super::Measurement) -> f64| {
        let (low, high) = results
            .measurements
            .iter()
            .map(value)
            .fold((f64::MAX, 0.0f64), |(low, high), at| (low.min(at), high.max(at)));
        (low.max(1e-4) / 1.5..high.max(1e-4) * 1.5).log_scale()
    };
    let mut chart = ChartBuilder::on(&area)
        .caption(format!("cpu: {} threads.  gpu: {}", results.threads, results.gpu_label()), ("sans-serif", 17))
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(60)
        .build_cartesian_2d(range(|found| found.bodies as f64), range(|found| found.ms_per_step))?;
    let plain = |value: &f64| format!("{}", *value as f32);
    (chart.configure_mesh().x_desc("bodies").y_desc("ms a step").label_style(("sans-serif", 14)))
        .x_label_formatter(&plain)
        .y_label_formatter(&plain)
        .light_line_style(BLACK.mix(0.04))
        .draw()?;

    for (crossing, colour) in results.crossings.iter().zip(COLOURS.iter().cycle()) {
        for (backend, style) in [("cpu", colour.stroke_width(2)), ("gpu", colour.mix(0.45).stroke_width(5))] {
            let curve = results.curve(&crossing.scene, backend);
            if !curve.is_empty() {
                (chart.draw_series(LineSeries::new(curve, style.filled()).point_size(3))?)
                    .label(format!("{}, {backend}", crossing.scene))
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
            }
        }
        let (bottom, top) = (chart.y_range().start, chart.y_range().end);
        chart.draw_series(crossing.bodies.map(|bodies| PathElement::new([(bodies, bottom), (bodies, top)], colour)))?;
    }
    (chart.configure_series_labels().position(SeriesLabelPosition::UpperLeft))
        .label_font(("sans-serif", 14))
        .background_style(WHITE.mix(0.85))
        .draw()?;
    area.present()?;
    drop((chart, area));
    Ok(svg)
}
