//! Axes: their scales, their ranges and their ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use crate::harness::numbers::grouped;

const MOST_TICKS: usize = 8;
/// The part of an axis that stays empty at each end.
const PADDING: f64 = 0.04;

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
    /// For values of at least 1.
    Log,
    /// A name at each of 0, -1, -2 and so on, so that they read from the top.
    Names(Vec<String>),
}

/// A scale with its range, as plotters needs it.
#[derive(Clone)]
pub(super) struct Fitted {
    scale: Scale,
    range: Range<f64>,
}

impl Axis {
    pub(crate) fn new(label: impl Into<String>, scale: Scale) -> Self {
        Self { label: label.into(), scale }
    }
}

impl Scale {
    pub(super) fn fit(&self, values: &[f64]) -> Fitted {
        let placed = || values.iter().map(|&value| self.place(value));
        let least = placed().reduce(f64::min).unwrap_or(0.0);
        let most = placed().reduce(f64::max).unwrap_or(1.0);
        let (low, high) = match self {
            Self::Names(names) => (0.6 - names.len() as f64, 0.4),
            Self::Share => (0.0, 1.0),
            // Any factor of three holds at least one tick.
            Self::Log if most - least < 0.5 => ((least - 0.25).max(0.0), most + 0.25),
            _ if most - least < 1e-6 => ((least - 1.0).max(0.0), most + 1.0),
            _ => (least, most),
        };
        let padding = PADDING * (high - low);
        let ends = [low - padding, high + padding];
        let [start, end] = if self.is_log() { ends.map(|end| 10_f64.powf(end)) } else { ends };
        Fitted { scale: self.clone(), range: start..end }
    }

    pub(super) const fn is_log(&self) -> bool {
        matches!(self, Self::Log)
    }

    /// Where a value lies, on a line that is drawn evenly.
    fn place(&self, value: f64) -> f64 {
        if self.is_log() { value.max(0.1).log10() } else { value }
    }
}

impl Fitted {
    fn ticks(&self) -> Vec<f64> {
        let linear = || RangedCoordf64::from(self.range.clone()).key_points(MOST_TICKS);
        let log = |steps: &[f64]| -> Vec<f64> {
            let all = (0..20).flat_map(|power| steps.iter().map(move |s| s * 10_f64.powi(power)));
            all.filter(|tick| self.range.contains(tick)).collect()
        };
        match &self.scale {
            Scale::Linear | Scale::Share => linear(),
            Scale::Whole => linear().into_iter().filter(|t| (t - t.round()).abs() < 1e-6).collect(),
            Scale::Log => [log(&[1.0, 2.0, 5.0]), log(&[1.0, 3.0])]
                .into_iter()
                .find(|ticks| ticks.len() <= MOST_TICKS)
                .unwrap_or_else(|| log(&[1.0])),
            Scale::Names(names) => (0..names.len()).map(|index| -(index as f64)).collect(),
        }
    }

    /// The characters in its longest tick label.
    pub(super) fn label_length(&self) -> usize {
        self.ticks().iter().map(|tick| self.format_ext(tick).chars().count()).max().unwrap_or(0)
    }
}

impl Ranged for Fitted {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, &value: &f64, (first, last): (i32, i32)) -> i32 {
        let [start, end, value] =
            [self.range.start, self.range.end, value].map(|value| self.scale.place(value));
        first + (f64::from(last - first) * (value - start) / (end - start)).round() as i32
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
            _ if tick >= 1e3 && (tick - tick.round()).abs() < 1e-6 => grouped(tick.round() as u64),
            _ => plain(tick),
        }
    }
}
