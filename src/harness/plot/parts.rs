//! What pictures are drawn from: a page, text, each row's style, and axes. Lengths are in pixels.

use itertools::Itertools;
use maud::{Markup, html};

use crate::harness::numbers::grouped;
use crate::input::printable;

pub(crate) type Point = (f64, f64);

pub(crate) const INK: &str = "#1d2733";
pub(crate) const FAINT: &str = "#56626f";
/// The room at the left of a page.
pub(crate) const MARGIN: f64 = 16.0;
/// From one line of text to the next.
pub(crate) const LINE: f64 = 18.0;

/// An `<svg>` element that is a whole file too. It has no ids or style sheet, so that a report may
/// hold many, and any program can convert it.
pub(crate) fn page(title: &str, width: f64, height: f64, contents: &Markup) -> String {
    let title = printable(title);
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } font-family="sans-serif" font-size="14" fill=(INK)
        {
            title { (title) }
            rect width="100%" height="100%" fill="#fff" {}
            text x=(MARGIN) y="26" font-size="16" font-weight="bold" { (title) }
            "\n"
            (contents)
        }
    };
    svg.into_string()
}

/// Users' `text` in lines of up to `columns` characters, and the baseline of the last. It is never
/// cut short, as labels may differ anywhere.
pub(crate) fn paragraph(text: &str, columns: usize, (x, y): Point) -> (Markup, f64) {
    let text = printable(text);
    let lines = textwrap::wrap(&text, columns);
    let markup = html! {
        @for (number, line) in lines.iter().enumerate() {
            text x=(x) y=(y + number as f64 * LINE) { (line) }
        }
    };
    (markup, y + (lines.len() - 1) as f64 * LINE)
}

/// An upper estimate, as no font is at hand to measure.
pub(super) fn width_of(text: &str) -> f64 {
    8.0 * textwrap::core::display_width(&printable(text)) as f64
}

/// A length to the precision that is worth writing.
pub(crate) fn rounded(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

/// Points as a `polyline` or a `polygon` takes them.
pub(super) fn outline(points: &[Point]) -> String {
    points.iter().map(|&(x, y)| format!("{},{}", rounded(x), rounded(y))).dedup().join(" ")
}

/// What tells series apart: a colour, and a marker for those who cannot rely on colour.
#[derive(Clone, Copy)]
pub(crate) enum Style {
    /// By its index, which is below [`Self::ARMS`].
    Arm(usize),
    /// For a line that the data is measured by.
    Guide,
}

/// Okabe and Ito's palette for all kinds of colour vision, without its yellow, which is too faint.
/// A marker is a path from its centre.
const COLOURS_AND_MARKERS: [(&str, &str); Style::ARMS] = [
    ("#0072b2", "m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0"),
    ("#d55e00", "m-3.2-3.2h6.4v6.4h-6.4z"),
    ("#009e73", "m0-4.8 4.2 7.2h-8.4z"),
    ("#cc79a7", "m0-4.5 4.5 4.5-4.5 4.5-4.5-4.5z"),
    ("#e69f00", "m0 4.8 4.2-7.2h-8.4z"),
    ("#56b4e9", "m-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z"),
    ("#000000", "m4.8 0-7.2 4.2v-8.4z"),
];

impl Style {
    /// The arms that one plot can tell apart.
    pub(crate) const ARMS: usize = 7;

    const fn colour(self) -> &'static str {
        match self {
            Self::Arm(index) => COLOURS_AND_MARKERS[index].0,
            Self::Guide => "#66707a",
        }
    }

    pub(super) fn line(self, points: &[Point], width: f64) -> Markup {
        html! {
            polyline points=(outline(points)) fill="none" stroke=(self.colour()) stroke-width=(width)
                stroke-linejoin="round" {}
        }
    }

    pub(super) fn dashed(self, from: Point, to: Point) -> Markup {
        html! { g stroke-dasharray="7 4" { (self.line(&[from, to], 1.5)) } }
    }

    pub(super) fn band(self, points: &[Point]) -> Markup {
        html! { polygon points=(outline(points)) fill=(self.colour()) fill-opacity=".2" {} }
    }

    /// From the middle of its left side to the right.
    pub(crate) fn bar(self, (x, y): Point, length: f64, thickness: f64) -> Markup {
        html! {
            rect x=(rounded(x)) y=(rounded(y - thickness / 2.0)) width=(rounded(length))
                height=(rounded(thickness)) fill=(self.colour()) {}
        }
    }

    pub(super) fn dots(self, points: &[Point]) -> Markup {
        html! {
            g fill=(self.colour()) fill-opacity=".55" {
                @for &(x, y) in points { circle cx=(rounded(x)) cy=(rounded(y)) r="3" {} }
            }
        }
    }

    /// A guide has none.
    pub(super) fn marker(self, (x, y): Point) -> Markup {
        let Self::Arm(index) = self else { return html! {} };
        let (colour, shape) = COLOURS_AND_MARKERS[index];
        html! { path.marker d={ "M" (rounded(x)) " " (rounded(y)) (shape) } fill=(colour) {} }
    }
}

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
    /// For positive values. A zero among them lies at the axis' end.
    Log,
    /// Linear from 0 to this power of ten, and logarithmic beyond.
    LogAbove(f64),
    /// A name at each of 0, -1, -2 and so on, so that they read from the top.
    Names(Vec<String>),
}

impl Axis {
    /// The characters of users' text that fit along an axis, or beside one as a name.
    pub(crate) const LONGEST_LABEL: usize = 28;

    pub(crate) fn new(label: impl Into<String>, scale: Scale) -> Self {
        Self { label: label.into(), scale }
    }
}

/// An axis that is fitted to some values, and laid on the page.
pub(super) struct Ruler {
    scale: Scale,
    /// The values at its two ends.
    low: f64,
    high: f64,
    /// Where those are on the page.
    pub start: f64,
    pub end: f64,
    pub label: String,
    /// Each by its place on the page, and its text.
    pub ticks: Vec<(f64, String)>,
}

impl Ruler {
    /// The part of an axis that stays empty at each end.
    const PADDING: f64 = 0.04;
    /// The least ratio of its ends at which a logarithmic axis has enough ticks of its own kind.
    const WIDE: f64 = 10.0;

    /// It gets as many ticks as fit, each taking the `room` that its text needs along the axis.
    pub(super) fn new(
        axis: &Axis,
        values: &[f64],
        [start, end]: [f64; 2],
        room: fn(&str) -> f64,
    ) -> Self {
        let (least, most) = values.iter().copied().minmax().into_option().unwrap_or((0.0, 1.0));
        let scale = axis.scale.clone();
        let padded = |low: f64, high: f64| {
            [low - Self::PADDING * (high - low), high + Self::PADDING * (high - low)]
        };
        let [low, high] = match &scale {
            Scale::Names(names) => padded(0.6 - names.len() as f64, 0.4),
            Scale::Share => padded(0.0, 1.0),
            Scale::Log => {
                let least = values.iter().map(|&value| if value > 0.0 { value } else { 1.0 });
                let least = least.reduce(f64::min).unwrap_or(1.0);
                let spare = if most < least * (1.0 + 1e-6) { 0.2 } else { 0.0 };
                padded(least.ln() - spare, most.max(least).ln() + spare).map(f64::exp)
            }
            &Scale::LogAbove(knee) => {
                let [low, high] = padded(0.0, bent(most.max(knee) / knee));
                [knee * low, knee * (high - 1.0).exp()]
            }
            // Counts and costs have no negative values to show.
            _ if most - least < 1e-6 && (0.0..1.0).contains(&least) => padded(0.0, most + 1.0),
            _ if most - least < 1e-6 => padded(least - 1.0, most + 1.0),
            _ => padded(least, most),
        };
        let label = printable(&axis.label).into_owned();

        let mut ruler = Self { scale, low, high, start, end, label, ticks: Vec::new() };
        let suffix = match ruler.scale {
            Scale::Log => " (log)".to_owned(),
            Scale::LogAbove(knee) => format!(" (log above {})", ruler.text(knee)),
            _ => String::new(),
        };
        ruler.label += &suffix;
        for values in ruler.choices_of_ticks() {
            ruler.ticks = values.iter().map(|&at| (ruler.place(at), ruler.text(at))).collect();
            let widest = ruler.ticks.iter().map(|(_, text)| room(text)).fold(0.0, f64::max);
            if values.len() as f64 * widest <= (end - start).abs() {
                break;
            }
        }
        if matches!(ruler.scale, Scale::LogAbove(_)) {
            // Its ticks are uneven, so some may touch although all of them fit.
            ruler.ticks.dedup_by(|next, last| {
                next.0 - last.0 < width_of(&next.1).midpoint(width_of(&last.1)) + 4.0
            });
        }
        ruler
    }

    /// Where `value` lies on the page.
    pub(super) fn place(&self, value: f64) -> f64 {
        let share = match self.scale {
            Scale::Log => (value.max(self.low) / self.low).log(self.high / self.low),
            Scale::LogAbove(knee) => {
                let [value, low, high] = [value, self.low, self.high].map(|each| bent(each / knee));
                (value - low) / (high - low)
            }
            _ => (value - self.low) / (self.high - self.low),
        };
        self.start + share * (self.end - self.start)
    }

    /// The values that could have ticks, from the most to the fewest.
    fn choices_of_ticks(&self) -> Vec<Vec<f64>> {
        let (low, high) = (self.low, self.high);
        let mut choices = Vec::new();
        match &self.scale {
            Scale::Names(names) => choices.push((0..names.len()).map(|at| -(at as f64)).collect()),
            Scale::Log if high >= Self::WIDE * low => {
                choices.extend(logarithmic_ticks(-6, low, high));
            }
            &Scale::LogAbove(knee) => {
                let above = logarithmic_ticks(knee.log10().round() as i32, knee, high);
                choices.extend(above.map(|ticks| [vec![0.0], ticks].concat()));
            }
            Scale::Linear | Scale::Whole | Scale::Share | Scale::Log => {
                let finest = (high - low).log10().floor() as i32 - 1;
                let is_whole = matches!(self.scale, Scale::Whole);
                for step in round_numbers(if is_whole { finest.max(0) } else { finest }).take(6) {
                    let steps = (low / step).ceil() as i64..=(high / step).floor() as i64;
                    choices.push(steps.map(|count| count as f64 * step).collect());
                }
            }
        }
        choices
    }

    fn text(&self, tick: f64) -> String {
        // A tick is a product of fractions, and so not exact.
        let plain = |value: f64| ((value * 1e9).round() / 1e9).to_string();
        let is_log = matches!(self.scale, Scale::Log | Scale::LogAbove(_));
        let is_long = self.high >= if is_log { 1e4 } else { 1e5 };
        match &self.scale {
            Scale::Names(names) => shortened(&names[-tick as usize], Axis::LONGEST_LABEL),
            Scale::Share => format!("{}%", plain(100.0 * tick)),
            _ if tick >= 1e6 => format!("{}M", plain(tick / 1e6)),
            _ if tick >= 1e3 && is_long => format!("{}k", plain(tick / 1e3)),
            _ if tick >= 1e3 && (tick - tick.round()).abs() < 1e-6 => grouped(tick.round() as u64),
            _ => plain(tick),
        }
    }
}

/// Itself up to 1, and from there a logarithm that begins with the same slope.
fn bent(value: f64) -> f64 {
    if value <= 1.0 { value } else { 1.0 + value.ln() }
}

/// Ever fewer of the round numbers from ten to the power of `first` that lie from `low` to `high`.
fn logarithmic_ticks(first: i32, low: f64, high: f64) -> [Vec<f64>; 4] {
    // Every third round number is a power of ten.
    [1, 3, 6, 9].map(|stride| {
        round_numbers(first).step_by(stride).filter(|tick| (low..=high).contains(tick)).collect()
    })
}

/// 1, 2, 5, 10, 20, 50 and so on, from ten to the power of `first`.
fn round_numbers(first: i32) -> impl Iterator<Item = f64> {
    (first..20).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)))
}

/// Users' text, with an ellipsis for what follows its first `most` characters.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    let text = printable(text);
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ruler(scale: Scale, values: [f64; 2]) -> Ruler {
        Ruler::new(&Axis::new("", scale), &values, [0.0, 432.0], |text| width_of(text).max(50.0))
    }

    #[test]
    fn ticks_are_round_numbers_and_as_many_as_fit() {
        for (scale, values, expected) in [
            (Scale::Linear, [0.1, 0.7], "0.1 0.2 0.3 0.4 0.5 0.6 0.7"),
            (Scale::Linear, [0.0, 3300.0], "0 500 1,000 1,500 2,000 2,500 3,000"),
            (Scale::Linear, [3.0, 3.0], "2 2.5 3 3.5 4"),
            (Scale::Whole, [0.0, 2.0], "0 1 2"),
            (Scale::Whole, [0.0, 1.2e6], "0 200k 400k 600k 800k 1M 1.2M"),
            (Scale::Whole, [1_000_001.0, 1_000_008.0], "1.000002M 1.000004M 1.000006M 1.000008M"),
            (Scale::Share, [0.4, 0.5], "0% 20% 40% 60% 80% 100%"),
            (Scale::Log, [20.0, 60.0], "20 30 40 50 60"),
            (Scale::Log, [0.0, 100.0], "1 2 5 10 20 50 100"),
            (Scale::Log, [1.0, 2e4], "1 10 100 1k 10k"),
            (Scale::Log, [1.0, 1e9], "1 100 10k 1M 100M"),
            (Scale::Linear, [-3.0, -3.0], "-4 -3.5 -3 -2.5 -2"),
            (Scale::Log, [0.001, 2.0], "0.001 0.01 0.1 1"),
            (Scale::Log, [50.0, 50.0], "45 50 55 60"),
            (Scale::LogAbove(1e5), [0.0, 3e5], "0 100k 200k"),
            (Scale::LogAbove(1e3), [5e3, 2e6], "0 1k 10k 100k 1M"),
        ] {
            let ticks = ruler(scale, values).ticks;
            assert_eq!(ticks.iter().map(|(_, text)| text).join(" "), expected);
        }
    }

    #[test]
    fn values_lie_between_the_paddings() {
        let places = |ruler: Ruler| [1.0, 10.0, 100.0].map(|value| rounded(ruler.place(value)));
        assert_eq!(places(ruler(Scale::Log, [1.0, 100.0]))[..], [16.0, 216.0, 416.0]);
        assert_eq!(places(ruler(Scale::Linear, [0.0, 100.0]))[..], [20.0, 56.0, 416.0]);
        // The stretch up to 10 is as long as a factor of e: 400 / (1 + ln 10) = 121.1.
        assert_eq!(places(ruler(Scale::LogAbove(10.0), [0.0, 100.0]))[..], [28.1, 137.1, 416.0]);
    }
}
