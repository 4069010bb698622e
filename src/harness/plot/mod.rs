//! Plots as plain data, and as SVG.

mod axis;
mod draw;
mod marks;
mod style;

use itertools::Itertools;

use axis::MOST_TICKS;
pub(crate) use axis::{Axis, Scale};
pub(crate) use style::Style;

pub(crate) type Point = (f64, f64);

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

impl Shape {
    /// A learning curve. One that has only its start is a level for the others to beat.
    pub(crate) fn progress(spreads: Vec<Spread>) -> Self {
        match spreads[..] {
            [start] if start.x == 0.0 => Self::Level(start.mean),
            _ => Self::Curve(spreads),
        }
    }

    /// The `x` and the `y` values that the axes must reach.
    fn extent(&self) -> (Vec<f64>, Vec<f64>) {
        match self {
            Self::Curve(spreads) => {
                spreads.iter().flat_map(|at| [(at.x, at.least), (at.x, at.most)]).unzip()
            }
            Self::Steps { line, band } => band.iter().flatten().chain(line).copied().unzip(),
            Self::Dots(points) => points.iter().copied().unzip(),
            Self::Level(y) => (Vec::new(), vec![*y]),
            Self::Diagonal => (Vec::new(), Vec::new()),
            Self::Bars { ends, .. } => ends.iter().flat_map(|&(x, y)| [(0.0, y), (x, y)]).unzip(),
        }
    }
}

impl Plot {
    /// Drops the stretch of a logarithmic `x` axis on which no curve has yet moved. That may be
    /// most of the axis, and would squeeze all that happens into a corner.
    fn trim(&mut self) {
        /// A curve has moved once it is this part of the whole height from its start.
        const MOVED: f64 = 0.03;
        let curves = self.series.iter_mut().filter_map(|series| match &mut series.shape {
            Shape::Curve(spreads) if self.x.scale.is_log() => Some(spreads),
            _ => None,
        });
        let curves: Vec<_> = curves.collect();
        let means = curves.iter().flat_map(|curve| curve.iter().map(|at| at.mean));
        let Some((low, high)) = means.minmax().into_option() else { return };
        let last_still = |curve: &[Spread]| {
            let has_moved = |at: &Spread| (at.mean - curve[0].mean).abs() > MOVED * (high - low);
            Some(curve[curve.iter().position(has_moved)? - 1].x)
        };
        let start = curves.iter().filter_map(|curve| last_still(curve)).reduce(f64::min);
        for curve in curves {
            let before = curve.partition_point(|at| Some(at.x) < start);
            curve.drain(..before.min(curve.len().saturating_sub(1)));
        }
    }

    /// Makes a logarithmic `x` axis linear if the curves then move nearer to its middle. They move
    /// at its very end when a search gains most in its last stretch.
    fn centre(&mut self) {
        let curves = self.series.iter().filter_map(|series| match &series.shape {
            Shape::Curve(spreads) if self.x.scale.is_log() => Some(spreads),
            _ => None,
        });
        let xs = curves.clone().flatten().map(|at| at.x.max(1.0));
        let Some((first, last)) = xs.minmax().into_option() else { return };
        let steps = curves.flat_map(|curve| curve.iter().tuple_windows());
        let moves = steps.map(|(from, to)| (to.x.max(1.0), (to.mean - from.mean).abs()));
        // How far from the middle the curves move, on an axis that is even in `scale`.
        let offset = |scale: fn(f64) -> f64| {
            let place = |x| (scale(x) - scale(first)) / (scale(last) - scale(first));
            moves.clone().map(|(x, size)| size * (place(x) - 0.5)).sum::<f64>().abs()
        };
        if offset(|x| x) < offset(f64::ln) {
            self.x.scale = Scale::Whole;
        }
    }

    /// Axes that hold every series. With a diagonal, both cover the same values.
    fn fitted_axes(&self) -> (axis::Fitted, axis::Fitted) {
        let (xs, ys): (Vec<_>, Vec<_>) = self.series.iter().map(|s| s.shape.extent()).unzip();
        let (mut xs, mut ys) = (xs.concat(), ys.concat());
        if self.series.iter().any(|series| matches!(series.shape, Shape::Diagonal)) {
            xs.append(&mut ys);
            ys.clone_from(&xs);
        }
        // Names take room from the other axis.
        let across = if matches!(self.y.scale, Scale::Names(_)) { 5 } else { MOST_TICKS };
        (self.x.scale.fit(&xs, across), self.y.scale.fit(&ys, MOST_TICKS))
    }
}

/// Pictures under a heading.
pub(crate) struct Gallery {
    pub heading: &'static str,
    pub introduction: String,
    pub pictures: Vec<Picture>,
}

/// A plot or a board.
pub(crate) struct Picture {
    /// Distinct within a report, and free of users' text.
    pub file_name: String,
    pub svg: String,
    pub caption: String,
}

impl Picture {
    /// There is none of a plot without data.
    pub(crate) fn of(name: &str, mut plot: Plot, caption: impl Into<String>) -> Option<Self> {
        plot.trim();
        plot.centre();
        let has_data = plot.series.iter().any(|series| !series.shape.extent().0.is_empty());
        has_data.then(|| Self::new(name, plot.to_svg(), caption))
    }

    pub(crate) fn new(name: &str, svg: String, caption: impl Into<String>) -> Self {
        Self { file_name: format!("{name}.svg"), svg, caption: caption.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a curve over 1 to 2²⁰ keeps its logarithmic axis, and where that then starts.
    fn axis_of(height: fn(f64) -> f64) -> (bool, f64) {
        let xs = (0..=80).map(|step| (f64::from(step) / 4.0).exp2());
        let shape = Shape::Curve(xs.filter_map(|x| Spread::of(x, [height(x)])).collect());
        let mut plot = Plot {
            title: String::new(),
            x: Axis::new("x", Scale::Log),
            y: Axis::new("y", Scale::Linear),
            series: vec![Series { label: String::new(), style: Style::Guide, shape }],
        };
        plot.trim();
        plot.centre();
        (plot.x.scale.is_log(), plot.series[0].shape.extent().0[0])
    }

    #[test]
    fn a_logarithmic_axis_squeezes_no_curve_into_a_corner() {
        assert!(matches!(axis_of(f64::ln), (true, ..2.0)));
        assert!(matches!(axis_of(|x| x.max(1000.0).ln()), (true, 1000.0..1300.0)));
        assert!(!axis_of(|x| x.ln() + if x > 400_000.0 { 100.0 } else { 0.0 }).0);
    }
}
