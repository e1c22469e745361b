//! One value as text. CSV cells and TOML values are both read here, so that they cannot disagree.

use super::spelling::{quote, unknown};
use crate::{Error, Kind, LayerNames, Result};

/// From here up, an `f64` no longer holds every whole number.
const EXACT_IN_F64: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

pub(super) const KINDS: [(&str, Kind); 3] =
    [("dynamic", Kind::Dynamic), ("kinematic", Kind::Kinematic), ("static", Kind::Static)];

#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub field: &'static str,
    pub text: &'a str,
}

impl Cell<'_> {
    pub fn number(self) -> Result<f32> {
        // Typeset tables, and some locales, have a minus sign of their own.
        match self.text.parse::<f32>().or_else(|_| self.text.replace('\u{2212}', "-").parse()) {
            Ok(number) if number.is_finite() => Ok(number),
            Ok(_) => Err(self.refuse("a finite number that fits a 32-bit float")),
            Err(_) => Err(self.refuse("a number")),
        }
    }

    /// An upper limit. A column of numbers can say that there is none only as infinity.
    pub fn limit(self) -> Result<Option<f32>> {
        let word = self.text.strip_prefix('+').unwrap_or(self.text);
        let is_infinite = ["inf", "infinity"].iter().any(|infinity| word.eq_ignore_ascii_case(infinity));
        if is_infinite { Ok(None) } else { self.number().map(Some) }
    }

    /// A whole number up to `largest`. NumPy and pandas write those as floats, which pass while they are exact.
    pub fn whole(self, largest: u64) -> Result<u64> {
        let in_radix = |prefix, radix| u64::from_str_radix(self.text.strip_prefix(prefix)?, radix).ok();
        let digits = self.text.strip_suffix(".0").unwrap_or(self.text);
        let integer = digits.parse().ok().or_else(|| in_radix("0x", 16)).or_else(|| in_radix("0b", 2));
        let float = || self.text.parse::<f64>().ok().filter(|float| *float >= 0.0 && float.fract() == 0.0);
        match integer.map(Ok).or_else(|| float().map(Err)) {
            Some(Ok(integer)) if integer <= largest => Ok(integer),
            Some(Err(float)) if float <= largest as f64 && float < EXACT_IN_F64 => Ok(float as u64),
            Some(Err(float)) if float <= largest as f64 => {
                Err(self.refuse("written out in digits, since a float this large may have been rounded"))
            }
            _ => Err(self.refuse(&format!("a whole number from 0 to {largest}"))),
        }
    }

    pub fn whole_u32(self) -> Result<u32> {
        self.whole(u32::MAX.into()).map(|whole| whole as u32)
    }

    pub fn flag(self) -> Result<bool> {
        let is = |word| self.text.eq_ignore_ascii_case(word);
        match self.whole(1) {
            Ok(bit) => Ok(bit == 1),
            Err(_) if is("true") || is("yes") => Ok(true),
            Err(_) if is("false") || is("no") => Ok(false),
            Err(_) => Err(self.refuse("true or false")),
        }
    }

    pub fn kind(self) -> Result<Kind> {
        let found = KINDS.iter().find(|(name, _)| self.text.eq_ignore_ascii_case(name));
        found.map(|&(_, kind)| kind).ok_or_else(|| self.refuse("dynamic, kinematic or static"))
    }

    /// A set of layers: bit sets and names, joined by `|`.
    pub fn layers(self, names: &LayerNames) -> Result<u32> {
        self.text.split('|').map(str::trim).try_fold(0, |bits, text| {
            if !text.starts_with(char::is_alphabetic) {
                return Ok(bits | Self { text, ..self }.whole_u32()?);
            }
            names.get(text).map(|bit| bits | bit).ok_or_else(|| {
                let hint = unknown("layer", text, names.iter().map(|(name, _)| name));
                self.refuse(&format!("a bit set, or names from the layers of [world]: {hint}"))
            })
        })
    }

    fn refuse(self, requirement: &str) -> Error {
        Error::invalid(self.field, quote(self.text), requirement)
    }
}
