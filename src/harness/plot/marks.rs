//! Drawing one series between the axes.

use std::collections::HashSet;

use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::axis::Fitted;

use super::{Ink, Point, Series, Shape, Spread};

/// Plotters rounds to whole units, so a pixel is made of several to keep curves smooth.
pub(super) const PIXEL: i32 = 4;
/// A longer line has markers on only some of its points.
const MOST_MARKERS: usize = 12;
/// Of the dots in a square of this side, one is drawn. That bounds the size of the file.
const DOT_SPACING: i32 = 3 * PIXEL;
const THIN: u32 = 3 * PIXEL as u32 / 2;

pub(super) type Drawn = DrawResult<(), SVGBackend<'static>>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Fitted, Fitted>>;

pub(super) fn draw(chart: &Chart, &Series { ink, ref shape, .. }: &Series) -> Drawn {
    let (across, area) = (chart.x_range(), chart.plotting_area());
    match shape {
        Shape::Curve(spreads) => curve(chart, spreads, ink),
        Shape::Steps { line, band } => steps(chart, line, band, ink),
        &Shape::Interval { point, reach } => {
            area.draw(&PathElement::new(reach.map(|x| (x, point.1)), stroke(ink)))?;
            markers(chart, &[point], ink)
        }
        Shape::Dots(points) => {
            let mut taken = HashSet::new();
            let mut shown = points.iter().filter(|point| {
                let (x, y) = area.map_coordinate(point);
                taken.insert((x / DOT_SPACING, y / DOT_SPACING))
            });
            shown.try_for_each(|&point| area.draw(&dot(point, ink)))
        }
        &Shape::Level(y) => {
            area.draw(&dashed([(across.start, y), (across.end, y)], ink))?;
            markers(chart, &[(across.end, y)], ink)
        }
        Shape::Diagonal => area.draw(&dashed([across.start, across.end].map(|x| (x, x)), ink)),
        Shape::Bars { ends, thickness } => {
            for &(x, y) in ends {
                let corners = [(0.0, y + thickness / 2.0), (x, y - thickness / 2.0)];
                area.draw(&Rectangle::new(corners, ink.colour().mix(0.6).filled()))?;
            }
            markers(chart, ends, ink)
        }
    }
}

fn curve(chart: &Chart, spreads: &[Spread], ink: Ink) -> Drawn {
    let area = chart.plotting_area();
    if spreads.iter().any(|at| at.least < at.most) {
        let upper = spreads.iter().map(|at| (at.x, at.most));
        let band: Vec<_> = upper.chain(spreads.iter().rev().map(|at| (at.x, at.least))).collect();
        area.draw(&Polygon::new(band, ink.colour().mix(0.2)))?;
    }
    let means: Vec<_> = spreads.iter().map(|at| (at.x, at.mean)).collect();
    area.draw(&PathElement::new(means.clone(), stroke(ink)))?;
    markers(chart, &means, ink)
}

fn steps(chart: &Chart, line: &[Point], [lower, upper]: &[Vec<Point>; 2], ink: Ink) -> Drawn {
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
        chart
            .plotting_area()
            .draw(&Polygon::new(outline.collect::<Vec<_>>(), ink.colour().mix(0.2)))?;
    }
    chart.plotting_area().draw(&PathElement::new(stairs(line), ink.colour().stroke_width(THIN)))?;
    markers(chart, line, ink)
}

/// Both ends of a line have one, and some points between.
fn markers(chart: &Chart, points: &[Point], ink: Ink) -> Drawn {
    let corners = ink.marker(7 * PIXEL / 2);
    let marker =
        |&point| EmptyElement::at(point) + Polygon::new(corners.clone(), ink.colour().filled());
    let stride = points.len().div_ceil(MOST_MARKERS).max(1);
    let marked = points.iter().skip(1).rev().step_by(stride).chain(points.first());
    marked
        .filter(|_| !corners.is_empty())
        .try_for_each(|at| chart.plotting_area().draw(&marker(at)))
}

pub(super) fn dot<P>(centre: P, ink: Ink) -> Circle<P, i32> {
    Circle::new(centre, 3 * PIXEL, ink.colour().mix(0.55).filled())
}

pub(super) fn stroke(ink: Ink) -> ShapeStyle {
    ink.colour().stroke_width(2 * PIXEL as u32)
}

pub(super) fn dashed<P: Clone>(
    ends: [P; 2],
    ink: Ink,
) -> DashedPathElement<std::array::IntoIter<P, 2>, i32> {
    DashedPathElement::new(ends, 7 * PIXEL, 4 * PIXEL, ink.colour().stroke_width(THIN))
}
