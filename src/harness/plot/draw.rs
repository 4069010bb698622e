//! Drawing a plot: its title, its axes and its legend.

use itertools::Itertools;
use maud::{PreEscaped, html};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Fitted;
use super::marks::{self, Drawn, PIXEL};
use super::{Axis, Plot, Series, Shape};
use crate::input::printable;

const WIDTH: i32 = 520;
const CHART_HEIGHT: i32 = 350;
const LEGEND_ROW: i32 = 22;
const LEGEND_LINE: i32 = 17;
/// The length of a line's sample in the legend.
const SAMPLE: i32 = 28;
/// An upper estimate of a character's mean width, as no font is at hand to measure.
const CHARACTER: i32 = 8;
const LONGEST_LABEL: usize = 54;
const TEXT: RGBColor = RGBColor(0x1d, 0x27, 0x33);
const GRID: RGBColor = RGBColor(0xe6, 0xe9, 0xed);
const FRAME: RGBColor = RGBColor(0x8a, 0x94, 0x9e);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// A series in the legend.
struct Key<'a> {
    series: &'a Series,
    /// Its whole label, as labels may differ anywhere.
    lines: Vec<String>,
    x: i32,
    y: i32,
}

impl Key<'_> {
    /// The height of its last line.
    fn bottom(&self) -> i32 {
        self.y + (self.lines.len() as i32 - 1) * LEGEND_LINE
    }
}

impl Plot {
    /// An `<svg>` element that is a whole file too.
    pub(crate) fn to_svg(&self) -> String {
        let legend = self.legend();
        let height = CHART_HEIGHT + legend.last().map_or(0, |last| last.bottom() + LEGEND_ROW);
        let size = ((WIDTH * PIXEL) as u32, (height * PIXEL) as u32);
        let mut drawing = String::new();
        self.draw(&SVGBackend::with_string(&mut drawing, size).into_drawing_area(), &legend)
            .expect("memory takes every write");
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" role="img" width=(WIDTH) height=(height)
                viewBox={ "0 0 " (size.0) " " (size.1) }
            {
                title { (printable(&self.title)) }
                (PreEscaped(drawing))
            }
        };
        svg.into_string()
    }

    fn draw(&self, page: &Area, legend: &[Key]) -> Drawn {
        page.fill(&WHITE)?;
        let title = font(16, FontStyle::Bold).pos(Pos::new(HPos::Left, VPos::Center));
        page.draw_text(&printable(&self.title), &title, (12 * PIXEL, 20 * PIXEL))?;
        let (top, bottom) = page.split_vertically(CHART_HEIGHT * PIXEL);

        let (x, y) = self.fitted_axes();
        let [across, up] = [(&self.x, &x), (&self.y, &y)].map(description);
        let tick_labels = y.label_length() as i32 * CHARACTER;
        let mut chart = ChartBuilder::on(&top)
            .margin_top(42 * PIXEL)
            .margin_right(22 * PIXEL)
            .margin_left(12 * PIXEL)
            .x_label_area_size(48 * PIXEL)
            .y_label_area_size((tick_labels + 34) * PIXEL)
            .build_cartesian_2d(x, y)?;
        chart
            .configure_mesh()
            .bold_line_style(GRID.stroke_width(PIXEL as u32))
            .axis_style(FRAME.stroke_width(PIXEL as u32))
            .set_all_tick_mark_size(4 * PIXEL)
            .label_style(font(13, FontStyle::Normal))
            .axis_desc_style(font(14, FontStyle::Normal))
            .x_desc(across)
            .y_desc(up)
            .draw()?;
        self.series.iter().try_for_each(|series| marks::draw(&chart, series))?;
        legend.iter().try_for_each(|key| draw_key(&bottom, key))?;
        page.present()
    }

    /// A series for each label, with its place. They flow in rows like words.
    fn legend(&self) -> Vec<Key<'_>> {
        const START: i32 = 16;
        let mut keys = Vec::<Key>::new();
        let (mut x, mut y) = (START, LEGEND_ROW);
        let labelled = self.series.iter().filter(|series| !series.label.is_empty());
        for series in labelled.unique_by(|series| &series.label) {
            let text = printable(&series.label);
            let lines =
                textwrap::wrap(&text, LONGEST_LABEL).into_iter().map(String::from).collect();
            let width = SAMPLE + 18 + text.chars().count() as i32 * CHARACTER;
            if let Some(last) = keys.last().filter(|_| x + width > WIDTH) {
                (x, y) = (START, last.bottom() + LEGEND_ROW);
            }
            keys.push(Key { series, lines, x, y });
            x += width;
        }
        keys
    }
}

fn draw_key(area: &Area, &Key { series, ref lines, x, y }: &Key) -> Drawn {
    let at = |along: i32| ((x + along) * PIXEL, y * PIXEL);
    let (line, stroke) = ([at(0), at(SAMPLE)], marks::stroke(series.style));
    match series.shape {
        Shape::Curve(_) | Shape::Steps { .. } => {
            area.draw(&PathElement::new(line, stroke))?;
        }
        Shape::Level(_) | Shape::Diagonal => area.draw(&marks::dashed(line, series.style))?,
        Shape::Dots(_) => area.draw(&marks::dot(at(SAMPLE / 2), series.style))?,
        Shape::Bars { .. } => {}
    }
    let corners = series.style.marker(4 * PIXEL);
    if !corners.is_empty() && !matches!(series.shape, Shape::Dots(_)) {
        area.draw(&(EmptyElement::at(at(SAMPLE / 2)) + Polygon::new(corners, stroke.filled())))?;
    }
    let text = font(14, FontStyle::Normal).pos(Pos::new(HPos::Left, VPos::Center));
    let (left, top) = at(SAMPLE + 6);
    (0..).zip(lines).try_for_each(|(row, line)| {
        area.draw_text(line, &text, (left, top + row * LEGEND_LINE * PIXEL))
    })
}

fn description((axis, fitted): (&Axis, &Fitted)) -> String {
    printable(&axis.label).to_string() + if fitted.scale.is_log() { " (log)" } else { "" }
}

fn font(pixels: i32, style: FontStyle) -> TextStyle<'static> {
    // The SVG back end divides a size by this.
    const LINE_HEIGHT: f64 = 1.24;
    FontDesc::new(FontFamily::SansSerif, f64::from(pixels * PIXEL) * LINE_HEIGHT, style)
        .color(&TEXT)
}
