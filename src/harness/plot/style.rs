//! What tells series apart: a colour, and a marker for those who cannot rely on colour.

use std::f64::consts::TAU;

use plotters::style::RGBColor;

/// Okabe and Ito's palette for all kinds of colour vision, without its yellow, which is too faint.
const COLOURS: [RGBColor; Style::ARMS] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x00, 0x00, 0x00),
];
/// Regular polygons, each by its corners and by how far it is turned, in steps between corners.
const MARKERS: [(u32, f64); Style::ARMS] =
    [(10, 0.0), (4, 0.5), (3, 0.0), (4, 0.0), (3, 0.5), (5, 0.0), (3, 0.25)];

#[derive(Clone, Copy)]
pub(crate) enum Style {
    /// By its index, which is below [`Self::ARMS`].
    Arm(usize),
    /// For a line that the data is measured by.
    Guide,
}

impl Style {
    /// The arms that one plot can tell apart.
    pub(crate) const ARMS: usize = 7;

    pub(crate) const fn colour(self) -> RGBColor {
        match self {
            Self::Arm(index) => COLOURS[index],
            Self::Guide => RGBColor(0x66, 0x70, 0x7a),
        }
    }

    /// The colour as a style sheet has it.
    pub(crate) fn css(self) -> String {
        let RGBColor(red, green, blue) = self.colour();
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// The corners of its marker, around the origin.
    pub(crate) fn marker(self, radius: i32) -> Vec<(i32, i32)> {
        let Self::Arm(index) = self else { return Vec::new() };
        let (corners, turn) = MARKERS[index];
        // With fewer corners, a polygon has to reach further to look as large.
        let reach = f64::from(radius) * (0.85 + 1.5 / f64::from(corners));
        let corner = |corner| {
            let (sine, cosine) = (TAU * (f64::from(corner) + turn) / f64::from(corners)).sin_cos();
            ((reach * sine).round() as i32, (-reach * cosine).round() as i32)
        };
        (0..corners).map(corner).collect()
    }
}
