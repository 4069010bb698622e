//! Drawing one series between the axes.

use std::collections::HashSet;

use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::axis::Fitted;
use super::{Point, Series, Shape, Spread, Style};

/// Plotters rounds to whole units, so a pixel is made of several to keep curves smooth.
pub(super) const PIXEL: i32 = 4;
/// A longer line has markers on only some of its points.
const MOST_MARKERS: usize = 12;
/// Of the dots in a square of this side, one is drawn. That bounds the size of the file.
const DOT_SPACING: i32 = 3 * PIXEL;
const THIN: u32 = 3 * PIXEL as u32 / 2;

pub(super) type Drawn = DrawResult<(), SVGBackend<'static>>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Fitted, Fitted>>;

pub(super) fn draw(chart: &Chart, &Series { style, ref shape, .. }: &Series) -> Drawn {
    let (across, area) = (chart.x_range(), chart.plotting_area());
    match shape {
        Shape::Curve(spreads) => curve(chart, spreads, style),
        Shape::Steps { line, band } => steps(chart, line, band, style),
        Shape::Dots(points) => {
            let mut taken = HashSet::new();
            let mut shown = points.iter().filter(|point| {
                let (x, y) = area.map_coordinate(point);
                taken.insert((x / DOT_SPACING, y / DOT_SPACING))
            });
            shown.try_for_each(|&point| area.draw(&dot(point, style)))
        }
        &Shape::Level(y) => {
            area.draw(&dashed([(across.start, y), (across.end, y)], style))?;
            markers(chart, &[(across.end, y)], style)
        }
        Shape::Diagonal => area.draw(&dashed([across.start, across.end].map(|x| (x, x)), style)),
        Shape::Bars { ends, thickness } => {
            for &(x, y) in ends {
                let corners = [(0.0, y + thickness / 2.0), (x, y - thickness / 2.0)];
                area.draw(&Rectangle::new(corners, style.colour().mix(0.6).filled()))?;
            }
            markers(chart, ends, style)
        }
    }
}

fn curve(chart: &Chart, spreads: &[Spread], style: Style) -> Drawn {
    let area = chart.plotting_area();
    if spreads.iter().any(|at| at.least < at.most) {
        let upper = spreads.iter().map(|at| (at.x, at.most));
        let band: Vec<_> = upper.chain(spreads.iter().rev().map(|at| (at.x, at.least))).collect();
        area.draw(&Polygon::new(band, style.colour().mix(0.2)))?;
    }
    let means: Vec<_> = spreads.iter().map(|at| (at.x, at.mean)).collect();
    area.draw(&PathElement::new(means.clone(), stroke(style)))?;
    markers(chart, &means, style)
}

fn steps(chart: &Chart, line: &[Point], [lower, upper]: &[Vec<Point>; 2], style: Style) -> Drawn {
    let area = chart.plotting_area();
    let end = [line, lower, upper].into_iter().flatten().map(|point| point.0).fold(0.0, f64::max);
    let stairs = |points: &[Point]| -> Vec<Point> {
        let ends = points.iter().skip(1).map(|next| next.0).chain([end]);
        points.iter().zip(ends).flat_map(|(&(x, y), until)| [(x, y), (until, y)]).collect()
    };
    if let (Some(low), Some(high)) = (lower.first(), upper.first())
        && lower != upper
    {
        let floor = [low.0, high.0].map(|x| (x, low.1.min(high.1)));
        let outline = stairs(upper).into_iter().chain(stairs(lower).into_iter().rev()).chain(floor);
        area.draw(&Polygon::new(outline.collect::<Vec<_>>(), style.colour().mix(0.2)))?;
    }
    area.draw(&PathElement::new(stairs(line), style.colour().stroke_width(THIN)))?;
    markers(chart, line, style)
}

/// Both ends of a line have one, and some points between.
fn markers(chart: &Chart, points: &[Point], style: Style) -> Drawn {
    let corners = style.marker(7 * PIXEL / 2);
    let marker =
        |&point| EmptyElement::at(point) + Polygon::new(corners.clone(), style.colour().filled());
    let stride = points.len().div_ceil(MOST_MARKERS).max(1);
    let marked = points.iter().skip(1).rev().step_by(stride).chain(points.first());
    marked
        .filter(|_| !corners.is_empty())
        .try_for_each(|at| chart.plotting_area().draw(&marker(at)))
}

pub(super) fn dot<P>(centre: P, style: Style) -> Circle<P, i32> {
    Circle::new(centre, 3 * PIXEL, style.colour().mix(0.55).filled())
}

pub(super) fn stroke(style: Style) -> ShapeStyle {
    style.colour().stroke_width(2 * PIXEL as u32)
}

pub(super) fn dashed<P: Clone>(
    ends: [P; 2],
    style: Style,
) -> DashedPathElement<std::array::IntoIter<P, 2>, i32> {
    DashedPathElement::new(ends, 7 * PIXEL, 4 * PIXEL, style.colour().stroke_width(THIN))
}
