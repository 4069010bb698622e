//! Drawing a plot: its title, its axes and its legend.

use std::collections::HashSet;

use maud::{PreEscaped, html};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::marks::{self, Drawn, PIXEL};
use super::{Axis, Plot, Series, Shape};
use crate::input::printable;

const WIDTH: i32 = 520;
const CHART_HEIGHT: i32 = 350;
const LEGEND_ROW: i32 = 22;
/// The length of a line's sample in the legend.
const SAMPLE: i32 = 28;
/// An upper estimate of a character's mean width, as no font is at hand to measure.
const CHARACTER: i32 = 8;
const LONGEST_LABEL: usize = 54;
const TEXT: RGBColor = RGBColor(0x1d, 0x27, 0x33);
const GRID: RGBColor = RGBColor(0xe6, 0xe9, 0xed);
const FRAME: RGBColor = RGBColor(0x8a, 0x94, 0x9e);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

impl Plot {
    /// An `<svg>` element that is a whole file too.
    pub(crate) fn to_svg(&self) -> String {
        let legend = self.legend();
        let height = CHART_HEIGHT + legend.last().map_or(0, |(_, (_, y))| y + LEGEND_ROW);
        let size = ((WIDTH * PIXEL) as u32, (height * PIXEL) as u32);
        let mut drawing = String::new();
        self.draw(&SVGBackend::with_string(&mut drawing, size).into_drawing_area(), &legend)
            .expect("memory takes every write");
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" role="img" width=(WIDTH) height=(height)
                viewBox={ "0 0 " (size.0) " " (size.1) }
            {
                title { (label(&self.title)) }
                (PreEscaped(drawing))
            }
        };
        svg.into_string()
    }

    fn draw(&self, page: &Area, legend: &[(&Series, (i32, i32))]) -> Drawn {
        page.fill(&WHITE)?;
        let title = font(16, FontStyle::Bold).pos(Pos::new(HPos::Left, VPos::Center));
        page.draw_text(&label(&self.title), &title, (12 * PIXEL, 20 * PIXEL))?;
        let (top, bottom) = page.split_vertically(CHART_HEIGHT * PIXEL);

        let (x, y) = self.fitted_axes();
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
            .x_desc(description(&self.x))
            .y_desc(description(&self.y))
            .draw()?;
        self.series.iter().try_for_each(|series| marks::draw(&chart, series))?;
        legend.iter().try_for_each(|&(series, corner)| draw_entry(&bottom, series, corner))?;
        page.present()
    }

    /// A series for each label, with its place. They flow in rows like words.
    fn legend(&self) -> Vec<(&Series, (i32, i32))> {
        const START: i32 = 16;
        let (mut seen, mut entries) = (HashSet::new(), Vec::new());
        let (mut x, mut y) = (START, LEGEND_ROW);
        for series in self.series.iter().filter(|series| seen.insert(&series.label)) {
            let width = SAMPLE + 18 + label(&series.label).chars().count() as i32 * CHARACTER;
            if x > START && x + width > WIDTH {
                (x, y) = (START, y + LEGEND_ROW);
            }
            entries.push((series, (x, y)));
            x += width;
        }
        entries
    }
}

fn draw_entry(area: &Area, series: &Series, (x, y): (i32, i32)) -> Drawn {
    let at = |along: i32| ((x + along) * PIXEL, y * PIXEL);
    let (line, stroke) = ([at(0), at(SAMPLE)], marks::stroke(series.ink));
    match series.shape {
        Shape::Curve(_) | Shape::Steps(_) => area.draw(&PathElement::new(line, stroke))?,
        Shape::Level(_) | Shape::Diagonal => area.draw(&marks::dashed(line, series.ink))?,
        Shape::Dots(_) => area.draw(&marks::dot(at(SAMPLE / 2), series.ink))?,
        Shape::Bars { .. } => {}
    }
    let corners = series.ink.marker(4 * PIXEL);
    if !corners.is_empty() && !matches!(series.shape, Shape::Dots(_)) {
        area.draw(&(EmptyElement::at(at(SAMPLE / 2)) + Polygon::new(corners, stroke.filled())))?;
    }
    let text = font(14, FontStyle::Normal).pos(Pos::new(HPos::Left, VPos::Center));
    area.draw_text(&label(&series.label), &text, at(SAMPLE + 6))
}

fn description(axis: &Axis) -> String {
    label(&axis.label) + if axis.scale.is_log() { " (log)" } else { "" }
}

/// Users' text, short enough to fit. Paths and settings differ at their ends, so the middle goes.
fn label(text: &str) -> String {
    let characters: Vec<_> = printable(text).chars().collect();
    if characters.len() <= LONGEST_LABEL {
        return characters.into_iter().collect();
    }
    let (head, tail) = (LONGEST_LABEL / 3, characters.len() - LONGEST_LABEL * 2 / 3 + 1);
    characters[..head].iter().chain(&['…']).chain(&characters[tail..]).collect()
}

fn font(pixels: i32, style: FontStyle) -> TextStyle<'static> {
    // The SVG back end divides a size by this.
    const LINE_HEIGHT: f64 = 1.24;
    FontDesc::new(FontFamily::SansSerif, f64::from(pixels * PIXEL) * LINE_HEIGHT, style)
        .color(&TEXT)
}
