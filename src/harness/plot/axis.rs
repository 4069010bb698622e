//! Axes: their scales, their ranges and their ticks.

use std::ops::Range;

use plotters::coord::combinators::{IntoLogRange, LogCoord};
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use crate::harness::numbers::grouped;

pub(super) const MOST_TICKS: usize = 8;
/// The part of an axis that stays empty at each end.
const PADDING: f64 = 0.04;
/// The least ratio of its ends that makes a logarithmic axis worth reading.
const WIDE: f64 = 10.0;

pub(crate) struct Axis {
    pub label: String,
    pub scale: Scale,
}

#[derive(Clone)]
pub(crate) enum Scale {
    Linear,
    /// Linear, with ticks at whole numbers only.
    Whole,
    /// From 0 to 1, shown as a percentage.
    Share,
    /// For values of at least 1. Values that lie close together get a linear axis instead.
    Log,
    /// A name at each of 0, -1, -2 and so on, so that they read from the top.
    Names(Vec<String>),
}

/// A scale with its range, as plotters needs it.
#[derive(Clone)]
pub(super) struct Fitted {
    pub scale: Scale,
    range: Range<f64>,
    most_ticks: usize,
}

impl Axis {
    /// The characters of users' text that fit along an axis, or beside one as a name.
    pub(crate) const LONGEST_LABEL: usize = 28;

    pub(crate) fn new(label: impl Into<String>, scale: Scale) -> Self {
        Self { label: label.into(), scale }
    }
}

impl Scale {
    pub(super) fn fit(&self, values: &[f64], most_ticks: usize) -> Fitted {
        let least = values.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let most = values.iter().copied().reduce(f64::max).unwrap_or(1.0);
        let padded =
            |low: f64, high: f64| low - PADDING * (high - low)..high + PADDING * (high - low);
        let range = match self {
            Self::Names(names) => padded(0.6 - names.len() as f64, 0.4),
            Self::Share => padded(0.0, 1.0),
            Self::Log if most < WIDE * least.max(1.0) => {
                return Self::Linear.fit(values, most_ticks);
            }
            Self::Log => {
                let powers = padded(least.max(1.0).log10(), most.log10());
                10_f64.powf(powers.start)..10_f64.powf(powers.end)
            }
            _ if most - least < 1e-6 => padded((least - 1.0).max(0.0), most + 1.0),
            _ => padded(least, most),
        };
        Fitted { scale: self.clone(), range, most_ticks }
    }

    pub(super) const fn is_log(&self) -> bool {
        matches!(self, Self::Log)
    }
}

impl Fitted {
    fn linear(&self) -> RangedCoordf64 {
        self.range.clone().into()
    }

    fn logarithmic(&self) -> LogCoord<f64> {
        self.range.clone().log_scale().into()
    }

    fn ticks(&self) -> Vec<f64> {
        let linear = || self.linear().key_points(self.most_ticks);

        match &self.scale {
            Scale::Linear | Scale::Share => linear(),
            Scale::Whole => linear().into_iter().filter(|t| (t - t.round()).abs() < 1e-6).collect(),
            Scale::Log => {
                let within = |steps: &[f64]| -> Vec<f64> {
                    let all = (0..20)
                        .flat_map(|power| steps.iter().map(move |at| at * 10_f64.powi(power)));
                    all.filter(|tick| self.range.contains(tick)).collect()
                };
                let fine = within(&[1.0, 2.0, 5.0]);
                if fine.len() <= self.most_ticks { fine } else { within(&[1.0]) }
            }
            Scale::Names(names) => (0..names.len()).map(|index| -(index as f64)).collect(),
        }
    }

    /// Whether its ticks would crowd each other if they were written in full.
    fn is_large(&self) -> bool {
        self.scale.is_log() || self.range.end >= 1e5
    }

    /// The characters in its longest tick label.
    pub(super) fn label_length(&self) -> usize {
        self.ticks().iter().map(|tick| self.format_ext(tick).chars().count()).max().unwrap_or(0)
    }
}

impl Ranged for Fitted {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        if self.scale.is_log() {
            self.logarithmic().map(&value.max(self.range.start), pixels)
        } else {
            self.linear().map(value, pixels)
        }
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks() }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Fitted {
    fn format_ext(&self, &tick: &f64) -> String {
        // Ticks come from sums of steps, and adding zero turns -0 into 0.
        let plain = |value: f64| ((value * 1e6).round() / 1e6 + 0.0).to_string();
        match &self.scale {
            Scale::Names(names) => names.get(-tick as usize).cloned().unwrap_or_default(),
            Scale::Share => format!("{}%", plain(100.0 * tick)),
            _ if tick >= 1e6 => format!("{}M", plain(tick / 1e6)),
            _ if tick >= 1e4 && self.is_large() => format!("{}k", plain(tick / 1e3)),
            _ if tick >= 1e3 && (tick - tick.round()).abs() < 1e-6 => grouped(tick.round() as u64),
            _ => plain(tick),
        }
    }
}
