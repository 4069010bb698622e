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
    /// Whether anything in it spans the `x` axis.
    pub(crate) fn has_data(&self) -> bool {
        self.series.iter().any(|series| !series.shape.extent().0.is_empty())
    }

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
        plot.has_data().then(|| Self::new(name, plot.to_svg(), caption))
    }

    pub(crate) fn new(name: &str, svg: String, caption: impl Into<String>) -> Self {
        Self { file_name: format!("{name}.svg"), svg, caption: caption.into() }
    }
}
