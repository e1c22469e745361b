//! Draws measurements over the law that they should follow, with their deviations from it below.

use std::error::Error;
use std::ops::Range;
use std::path::Path;

use plotters::coord::Shift;
use plotters::prelude::*;

const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(60, 60, 60);
const GRID: RGBColor = RGBColor(232, 232, 232);
/// Blue and vermilion, which stay apart with any kind of colour blindness.
const SERIES_COLOURS: [RGBColor; 2] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0)];

type Panel<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;

#[derive(Debug)]
pub struct Point {
    pub x: f64,
    pub measured: f64,
    pub expected: f64,
}

impl Point {
    pub fn deviation(&self) -> f64 {
        self.measured / self.expected - 1.0
    }
}

pub struct Series {
    pub label: String,
    pub points: Vec<Point>,
}

pub struct Plot {
    pub title: &'static str,
    pub x_label: &'static str,
    pub y_label: &'static str,
    /// The curve's label.
    pub law: String,
    pub curve: Vec<(f64, f64)>,
    pub series: Vec<Series>,
    /// The deviation that is allowed, to be shaded.
    pub tolerance: Option<f64>,
}

impl Plot {
    pub fn draw(&self, subtitle: &str, path: &Path) -> Drawn {
        let page = SVGBackend::new(path, (720, 560)).into_drawing_area();
        page.fill(&WHITE)?;
        let body = page.margin(12, 4, 8, 24).titled(self.title, (FONT, 24))?;
        let (upper, lower) = body.titled(subtitle, (FONT, 15).into_font().color(&INK))?.split_vertically(335);
        self.draw_values(&upper)?;
        self.draw_deviations(&lower)?;
        Ok(page.present()?)
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        self.series.iter().flat_map(|series| &series.points)
    }

    fn x_range(&self) -> Range<f64> {
        0.0..1.05 * self.curve.iter().map(|&(x, _)| x).fold(0.0, f64::max)
    }

    /// Clear of a curve that is already high in the middle of the plot.
    fn legend_place(&self) -> SeriesLabelPosition {
        let top = self.curve.iter().map(|&(_, y)| y).fold(0.0, f64::max);
        let is_high = self.curve[self.curve.len() / 2].1 > 0.6 * top;
        if is_high { SeriesLabelPosition::LowerRight } else { SeriesLabelPosition::UpperMiddle }
    }

    fn draw_values(&self, panel: &Panel) -> Drawn {
        let values = self.curve.iter().map(|&(_, y)| y).chain(self.points().map(|point| point.measured));
        let mut chart = ChartBuilder::on(panel)
            .margin_top(8)
            .x_label_area_size(28)
            .y_label_area_size(64)
            .build_cartesian_2d(self.x_range(), 0.0..1.08 * values.fold(0.0, f64::max))?;
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).bold_line_style(GRID).label_style((FONT, 15)).y_desc(self.y_label).draw()?;

        chart
            .draw_series(LineSeries::new(self.curve.iter().copied(), INK))?
            .label(&self.law)
            .legend(|(x, y)| PathElement::new([(x, y), (x + 20, y)], INK));
        for (series, colour) in self.series.iter().zip(SERIES_COLOURS) {
            let dots = series.points.iter().map(|point| Circle::new((point.x, point.measured), 4, colour.filled()));
            let legend = move |(x, y)| Circle::new((x + 10, y), 4, colour.filled());
            chart.draw_series(dots)?.label(&series.label).legend(legend);
        }
        let mut legend = chart.configure_series_labels();
        Ok(legend.position(self.legend_place()).label_font((FONT, 15)).background_style(WHITE).draw()?)
    }

    fn draw_deviations(&self, panel: &Panel) -> Drawn {
        let allowed = 100.0 * self.tolerance.unwrap_or(0.0);
        let reach = 1.3 * self.points().map(|point| 100.0 * point.deviation().abs()).fold(allowed.max(1.0), f64::max);
        let Range { start, end } = self.x_range();
        let mut chart = ChartBuilder::on(panel)
            .x_label_area_size(44)
            .y_label_area_size(64)
            .build_cartesian_2d(start..end, -reach..reach)?;
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).bold_line_style(GRID).label_style((FONT, 15)).y_labels(5);
        mesh.x_desc(self.x_label).y_desc("deviation, %").draw()?;

        chart.draw_series([Rectangle::new([(start, -allowed), (end, allowed)], INK.mix(0.1).filled())])?;
        chart.draw_series(LineSeries::new([(start, 0.0), (end, 0.0)], INK))?;
        for (series, colour) in self.series.iter().zip(SERIES_COLOURS) {
            let dot = |point: &Point| Circle::new((point.x, 100.0 * point.deviation()), 4, colour.filled());
            chart.draw_series(series.points.iter().map(dot))?;
        }
        Ok(())
    }
}
