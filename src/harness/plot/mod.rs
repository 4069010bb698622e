//! Plots as plain data, and how they are drawn as SVG.

pub(crate) mod parts;

use itertools::Itertools;
use maud::{Markup, html};

pub(crate) use self::parts::{Axis, Scale, Style};
use self::parts::{MARGIN, Point, Ruler, outline, page, paragraph, rounded, width_of};

const WIDTH: f64 = 520.0;
/// Three sides of the frame. Its left side makes room for the ticks' text.
const TOP: f64 = 42.0;
const BOTTOM: f64 = 302.0;
const RIGHT: f64 = WIDTH - 22.0;
/// The baseline of the legend's first row, and the step to the next.
const LEGEND: f64 = BOTTOM + 74.0;
const LEGEND_ROW: f64 = 22.0;
const LEGEND_COLUMNS: usize = 54;
/// The length of a series' sample in the legend.
const SAMPLE: f64 = 28.0;
/// A longer line has markers on only some of its points.
const MOST_MARKERS: usize = 12;
/// Of the dots in a square of this side, one is drawn. That bounds the size of the file.
const DOT_SPACING: f64 = 3.0;

/// Pictures under a heading.
pub(crate) struct Gallery {
    pub heading: &'static str,
    pub introduction: String,
    pub pictures: Vec<Picture>,
}

/// A plot or a board.
#[derive(Default)]
pub(crate) struct Picture {
    /// Distinct within a report, and free of users' text.
    pub file_name: String,
    pub svg: String,
    pub caption: String,
}

pub(crate) struct Plot {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

/// Series with the same label share a line of the legend. One with an empty label has none.
pub(crate) struct Series {
    pub label: String,
    pub style: Style,
    pub shape: Shape,
}

pub(crate) enum Shape {
    /// A line through the means, in a band from the least to the most.
    Curve(Vec<Spread>),
    /// A rising line that holds each `y` until the next `x`, in a band between two such lines.
    Steps {
        line: Vec<Point>,
        band: [Vec<Point>; 2],
    },
    Dots(Vec<Point>),
    /// A dashed line across the plot at some `y`.
    Level(f64),
    /// A dashed line where `x` equals `y`.
    Diagonal,
    /// Bars from zero to each `x`, centred on its `y`.
    Bars {
        ends: Vec<Point>,
        thickness: f64,
    },
}

/// The values that several seeds have at one `x`.
#[derive(Clone, Copy)]
pub(crate) struct Spread {
    x: f64,
    least: f64,
    mean: f64,
    most: f64,
}

impl Spread {
    pub(crate) const EXPLANATION: &str = "A line is the mean of a row's seeds, and the band around \
                                          it reaches from the worst seed to the best.";

    pub(crate) fn of(x: f64, values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values: Vec<_> = values.into_iter().collect();
        let least = values.iter().copied().reduce(f64::min)?;
        let most = values.iter().copied().reduce(f64::max)?;
        Some(Self { x, least, mean: values.iter().sum::<f64>() / values.len() as f64, most })
    }
}

impl Picture {
    /// There is none of a plot without data.
    pub(crate) fn of(name: &str, plot: &Plot, caption: impl Into<String>) -> Option<Self> {
        let has_data = plot.series.iter().any(|series| !series.shape.points().is_empty());
        has_data.then(|| Self::new(name, plot.draw(), caption))
    }

    pub(crate) fn new(name: &str, svg: String, caption: impl Into<String>) -> Self {
        Self { file_name: format!("{name}.svg"), svg, caption: caption.into() }
    }
}

impl Scale {
    /// The axis of every plot against cost. It turns logarithmic early enough that the cheapest of
    /// the curves in `series` has room, but not before they have left their start.
    pub(crate) fn of_costs(series: &[Series]) -> Self {
        let (mut first, mut cheapest) = (f64::INFINITY, f64::INFINITY);
        for own in series {
            let costs = own.shape.points().into_iter().map(|(x, _)| x).filter(|&x| x > 0.0);
            if let Some((least, most)) = costs.minmax().into_option() {
                (first, cheapest) = (first.min(least), cheapest.min(most));
            }
        }
        let cost = if first.is_finite() { first.max(cheapest / 10.0) } else { 1.0 };
        Self::LogAbove(10_f64.powi(cost.log10().floor().max(0.0) as i32))
    }
}

impl Shape {
    /// A learning curve. One that has only its start is a level for the others to beat.
    pub(crate) fn progress(spreads: Vec<Spread>) -> Self {
        match spreads[..] {
            [start] if start.x == 0.0 => Self::Level(start.mean),
            _ => Self::Curve(spreads),
        }
    }

    /// The points that the axes must reach.
    fn points(&self) -> Vec<Point> {
        match self {
            Self::Curve(spreads) => {
                spreads.iter().flat_map(|at| [(at.x, at.least), (at.x, at.most)]).collect()
            }
            Self::Steps { line, band } => band.iter().flatten().chain(line).copied().collect(),
            Self::Dots(points) => points.clone(),
            Self::Level(_) | Self::Diagonal => Vec::new(),
            Self::Bars { ends, .. } => ends.iter().flat_map(|&(x, y)| [(0.0, y), (x, y)]).collect(),
        }
    }
}

impl Plot {
    fn draw(&self) -> String {
        let frame = self.frame();
        let (legend, bottom) = self.legend();
        let contents = html! {
            (frame.axes()) "\n"
            @for series in &self.series { (frame.series(series)) "\n" }
            (legend)
        };
        page(&self.title, WIDTH, bottom + MARGIN, &contents)
    }

    /// Axes that hold every series. With a diagonal, both cover the same values.
    fn frame(&self) -> Frame {
        let (mut xs, mut ys): (Vec<_>, Vec<_>) =
            self.series.iter().flat_map(|series| series.shape.points()).unzip();
        for series in &self.series {
            match series.shape {
                Shape::Level(y) => ys.push(y),
                Shape::Diagonal => {
                    xs.append(&mut ys);
                    ys.clone_from(&xs);
                }
                _ => {}
            }
        }
        let y = Ruler::new(&self.y, &ys, [BOTTOM, TOP], |_| 32.0);
        let left = 46.0 + y.ticks.iter().map(|(_, text)| width_of(text)).fold(0.0, f64::max);
        let x = Ruler::new(&self.x, &xs, [left, RIGHT], |text| width_of(text).max(40.0) + 10.0);
        Frame { x, y }
    }

    /// A key for each label, flowing in rows like words, and the baseline of the last.
    fn legend(&self) -> (Markup, f64) {
        let mut keys = Vec::new();
        let (mut x, mut y, mut bottom) = (WIDTH, 0.0, LEGEND - LEGEND_ROW);
        let labelled = self.series.iter().filter(|series| !series.label.is_empty());
        for series in labelled.unique_by(|series| &series.label) {
            let width = SAMPLE + 18.0 + width_of(&series.label);
            if x + width > WIDTH {
                (x, y) = (MARGIN, bottom + LEGEND_ROW);
            }
            let (label, last_line) =
                paragraph(&series.label, LEGEND_COLUMNS, (x + SAMPLE + 6.0, y));
            keys.push(html! { (sample(series, (x, y - 5.0))) (label) });
            (x, bottom) = (x + width, last_line);
        }
        (html! { @for key in keys { (key) "\n" } }, bottom)
    }
}

/// How a series looks, from `(x, y)` to the right.
fn sample(&Series { style, ref shape, .. }: &Series, (x, y): Point) -> Markup {
    let (start, middle, end) = ((x, y), (x + SAMPLE / 2.0, y), (x + SAMPLE, y));
    match shape {
        Shape::Curve(_) | Shape::Steps { .. } => {
            html! { (style.line(&[start, end], 2.0)) (style.marker(middle)) }
        }
        Shape::Level(_) | Shape::Diagonal => {
            html! { (style.dashed(start, end)) (style.marker(middle)) }
        }
        Shape::Dots(_) => style.dots(&[middle]),
        Shape::Bars { .. } => marked_bar(style, start, SAMPLE - 4.0, 10.0),
    }
}

/// The two axes of a plot, which place its data on the page.
struct Frame {
    x: Ruler,
    y: Ruler,
}

impl Frame {
    fn place(&self, points: impl IntoIterator<Item = Point>) -> Vec<Point> {
        points.into_iter().map(|(x, y)| (self.x.place(x), self.y.place(y))).collect()
    }

    fn axes(&self) -> Markup {
        let left = self.x.start;
        let [across, up] = [&self.x, &self.y].map(|ruler| {
            ruler.ticks.iter().map(|(place, text)| (rounded(*place), text)).collect_vec()
        });
        html! {
            path fill="none" stroke="#e6e9ed" d={
                @for (x, _) in &across { "M" (x) " " (TOP) "V" (BOTTOM) }
                @for (y, _) in &up { "M" (left) " " (y) "H" (RIGHT) }
            } {}
            path fill="none" stroke="#8a949e" d={
                "M" (outline(&[(left, TOP), (left, BOTTOM), (RIGHT, BOTTOM)]))
                @for (x, _) in &across { "M" (x) " " (BOTTOM) "v4" }
                @for (y, _) in &up { "M" (left) " " (y) "h-4" }
            } {}
            g font-size="13" text-anchor="middle" {
                @for (x, text) in &across { text x=(x) y=(BOTTOM + 19.0) { (text) } }
            }
            g font-size="13" text-anchor="end" {
                @for (y, text) in &up { text x=(left - 8.0) y=(y) dy="4.5" { (text) } }
            }
            g text-anchor="middle" {
                text x=(left.midpoint(RIGHT)) y=(BOTTOM + 44.0) { (self.x.label) }
                text transform="rotate(-90)" x=(-TOP.midpoint(BOTTOM)) y="26" { (self.y.label) }
            }
        }
    }

    fn series(&self, &Series { style, ref shape, .. }: &Series) -> Markup {
        let Self { x, y } = self;
        match shape {
            Shape::Curve(spreads) => self.curve(spreads, style),
            Shape::Steps { line, band } => self.steps(line, band, style),
            Shape::Dots(points) => {
                let cell = |&(x, y): &Point| ((x / DOT_SPACING) as u32, (y / DOT_SPACING) as u32);
                let dots = self.place(points.iter().copied());
                style.dots(&dots.into_iter().unique_by(cell).collect_vec())
            }
            &Shape::Level(level) => {
                let (start, end) = ((x.start, y.place(level)), (x.end, y.place(level)));
                html! { (style.dashed(start, end)) (style.marker(end)) }
            }
            Shape::Diagonal => style.dashed((x.start, y.start), (x.end, y.end)),
            &Shape::Bars { ref ends, thickness } => {
                let (zero, thickness) = (x.place(0.0), y.place(0.0) - y.place(thickness));
                html! {
                    @for (end, middle) in self.place(ends.iter().copied()) {
                        (marked_bar(style, (zero, middle), end - zero, thickness))
                    }
                }
            }
        }
    }

    fn curve(&self, spreads: &[Spread], style: Style) -> Markup {
        let edge = |of: fn(&Spread) -> f64| self.place(spreads.iter().map(|at| (at.x, of(at))));
        let means = edge(|at| at.mean);
        html! {
            @if spreads.iter().any(|at| at.least < at.most) {
                @let [upper, lower] = [edge(|at| at.most), edge(|at| at.least)].map(|it| visible(&it));
                (style.band(&upper.into_iter().chain(lower.into_iter().rev()).collect_vec()))
            }
            (style.line(&visible(&means), 2.0))
            (markers(style, &means))
        }
    }

    fn steps(&self, line: &[Point], [lower, upper]: &[Vec<Point>; 2], style: Style) -> Markup {
        let end = [line, lower, upper].into_iter().flatten().map(|at| at.0).fold(0.0, f64::max);
        let mut band = Vec::new();
        if let (Some(low), Some(high)) = (lower.first(), upper.first())
            && lower != upper
        {
            band.extend(stairs(upper, end));
            band.extend(stairs(lower, end).into_iter().rev());
            let floor = low.1.min(high.1);
            band.extend([(low.0, floor), (high.0, floor)]);
        }
        html! {
            @if !band.is_empty() { (style.band(&self.place(band))) }
            (style.line(&self.place(stairs(line, end)), 1.5))
            (markers(style, &self.place(line.iter().copied())))
        }
    }
}

/// A line that looks the same, and is of bounded size. Of the points in one column of pixels, it
/// keeps the first, the last, the highest and the lowest; the others lie on the stroke between them.
fn visible(line: &[Point]) -> Vec<Point> {
    let mut kept = Vec::new();
    for column in line.chunk_by(|a, b| a.0 as i32 == b.0 as i32) {
        let extremes = column.iter().position_minmax_by(|a, b| a.1.total_cmp(&b.1));
        let (top, bottom) = extremes.into_option().unwrap_or_default();
        let indices = [0, top.min(bottom), top.max(bottom), column.len() - 1];
        kept.extend(indices.into_iter().dedup().map(|index| column[index]));
    }
    kept
}

/// The corners of a line that holds each `y` until the next `x`, and the last until `end`.
fn stairs(points: &[Point], end: f64) -> Vec<Point> {
    let mut corners = Vec::new();
    for (index, &(x, y)) in points.iter().enumerate() {
        let until = points.get(index + 1).map_or(end, |next| next.0);
        corners.extend([(x, y), (until, y)]);
    }
    corners
}

/// Both ends of a line have one, and some points between.
fn markers(style: Style, line: &[Point]) -> Markup {
    let stride = line.len().div_ceil(MOST_MARKERS).max(1);
    let marked = line.iter().skip(1).rev().step_by(stride).chain(line.first());
    html! { @for &point in marked { (style.marker(point)) } }
}

/// A pale bar, with its marker at its end.
fn marked_bar(style: Style, (x, y): Point, length: f64, thickness: f64) -> Markup {
    html! {
        g fill-opacity=".6" { (style.bar((x, y), length, thickness)) }
        (style.marker((x + length, y)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_keeps_its_ends_and_every_spike() {
        let height = |at: u32| if at % 9973 == 5000 { 90.0 } else { f64::from(at % 7) };
        let line = (0..100_000).map(|at| (f64::from(at) / 250.0, height(at))).collect_vec();
        let kept = visible(&line);
        assert!(kept.len() <= 4 * 400);
        assert_eq!([kept.first(), kept.last()], [line.first(), line.last()]);
        assert_eq!(kept.iter().filter(|point| point.1 > 7.0).count(), 10);
    }
}
