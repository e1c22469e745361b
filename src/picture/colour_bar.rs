//! The key to the ramp: a bar with round numbers and the quantity's name, at the right of a picture.

use glam::{UVec2, Vec2, vec2};

use super::lettering::Lettering;
use super::scale::Scale;
use super::{KINEMATIC, Picture, ramp};

/// A digit is this share of the picture's longer side high, but has at least this many pixels.
const DIGIT_SHARE: f32 = 1.0 / 60.0;
const LEAST_DIGIT: f32 = 9.0;
/// In digits' heights: a picture's shorter side at the least, the bar's width and greatest length, and the room that a
/// number has along it.
const LEAST_SIDE: f32 = 13.0;
const BAR_WIDTH: f32 = 1.3;
const LONGEST_BAR: f32 = 32.0;
const NUMBER_ROOM: f32 = 2.0;
const MOST_INTERVALS: f32 = 8.0;

pub(super) struct ColourBar {
    /// A digit's height in pixels.
    unit: f32,
    length: f32,
    name: Lettering,
    /// Each with its share of the way up.
    numbers: Vec<(f32, Lettering)>,
}

impl ColourBar {
    /// For a picture of this size.
    pub fn new(name: &str, scale: Scale, size: UVec2) -> Self {
        let size = size.as_vec2();
        let unit = (DIGIT_SHARE * size.max_element()).min(size.min_element() / LEAST_SIDE).max(LEAST_DIGIT).round();
        let length = (size.y - 3.0 * unit).min(LONGEST_BAR * unit);
        let numbers = round_numbers(scale, (length / (NUMBER_ROOM * unit)).min(MOST_INTERVALS));
        let letter = |(value, text): (f64, String)| (scale.share(value as f32), Lettering::new(&text, unit));
        Self { unit, length, name: Lettering::new(name, unit), numbers: numbers.into_iter().map(letter).collect() }
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        let widest = self.numbers.iter().map(|(_, number)| number.width).fold(0.0, f32::max);
        (widest + (BAR_WIDTH + 5.0) * self.unit).ceil() as u32
    }

    /// The picture, made this wide with the bar at its right.
    pub fn beside(&self, scene: &Picture, width: u32) -> Picture {
        let mut picture = scene.extended_to(width);
        let (unit, middle) = (self.unit, 0.5 * scene.height() as f32);
        let low = vec2(scene.width() as f32 + unit, middle - 0.5 * self.length).round();
        let high = (low + vec2(BAR_WIDTH * unit, self.length)).round();
        picture.blend_within([low, high], |point| (ramp((point.y - low.y) / (high.y - low.y)), 1.0));

        let thickness = (0.1 * unit).round();
        for (share, number) in &self.numbers {
            let tick = vec2(high.x, low.y + share * (high.y - low.y - thickness)).round();
            picture.blend_within([tick, tick + vec2(0.35 * unit, thickness)], |_| (KINEMATIC, 1.0));
            // Strokes along the middles of pixels are sharp.
            let foot = (tick + vec2(0.8 * unit, 0.5 * (thickness - unit))).floor() + 0.5;
            number.write(&mut picture, foot + 0.5 * unit * Vec2::Y, Vec2::X);
        }
        self.name.write(&mut picture, vec2(width as f32 - 1.5 * unit, middle - 0.5 * self.name.width), Vec2::Y);
        picture
    }
}

/// The multiples within a scale of 1, 2 or 5 times a power of ten, with their texts.
fn round_numbers(Scale { low, high }: Scale, most_intervals: f32) -> Vec<(f64, String)> {
    let (low, high) = (f64::from(low), f64::from(high));
    let least_step = (high - low) / f64::from(most_intervals);
    let exponent = least_step.log10().floor() as i32;
    let power = 10_f64.powi(exponent);
    let factor = [1, 2, 5].into_iter().find(|&factor| factor as f64 * power >= least_step).unwrap_or(10_i64);
    // An end such as 0.7 is a little off in `f32`, and should still get its number.
    let [first, last] = [(low, -1e-4), (high, 1e-4)].map(|(end, slack)| end / (factor as f64 * power) + slack);
    let is_plain = (0.005..1e5).contains(&low.abs().max(high.abs()));
    let number = |multiple: i64| {
        // By way of its digits, since 3 × 0.1 has a long tail.
        let value: f64 = format!("{}e{exponent}", multiple * factor).parse().ok()?;
        Some((value, if is_plain || multiple == 0 { value.to_string() } else { format!("{value:e}") }))
    };
    (first.ceil() as i64..=last.floor() as i64).filter_map(number).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_round_and_reach_the_ends() {
        for (low, high, expected) in [
            (0.0, 0.7, "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7"),
            (0.0, 37.0, "0 5 10 15 20 25 30 35"),
            (250.0, 1100.0, "400 600 800 1000"),
            (0.0, 2e-4, "0 5e-5 1e-4 1.5e-4 2e-4"),
            (0.0, 3e38, "0 5e37 1e38 1.5e38 2e38 2.5e38 3e38"),
        ] {
            let texts: Vec<_> = round_numbers(Scale { low, high }, 8.0).into_iter().map(|(_, text)| text).collect();
            assert_eq!(texts.join(" "), expected);
        }
    }
}
