//! Decimal commas, which are accepted only where they cannot be thousands separators.

use std::borrow::Cow;

use crate::Result;
use crate::scene::text::Text;

/// What a file's numbers have shown so far.
#[derive(Default)]
pub(in crate::scene) struct DecimalMarks {
    point: Option<Sighting>,
    comma: Option<Sighting>,
    comma_is_certain: bool,
}

struct Sighting {
    offset: usize,
    cell: String,
}

impl DecimalMarks {
    /// The cell with a decimal point, if it is a number with a decimal comma, and otherwise as it is.
    pub fn normalise<'a>(&mut self, field: &str, cell: &'a str, offset: usize) -> Cow<'a, str> {
        let sighting = || Sighting { offset, cell: format!("{field} is {cell}") };
        if self.point.is_none() && cell.contains('.') {
            self.point = Some(sighting());
        }
        let Some((whole, fraction)) = cell.split_once(',') else { return cell.into() };
        let number = format!("{whole}.{fraction}").replace('\u{2212}', "-");
        if number.parse::<f64>().is_err() {
            return cell.into();
        }
        let whole = whole.trim_start_matches(['-', '+', '\u{2212}']);
        let could_be_thousands = (1..=3).contains(&whole.len()) && !whole.starts_with('0') && fraction.len() == 3;
        self.comma_is_certain |= !could_be_thousands;
        self.comma.get_or_insert_with(sighting);
        number.into()
    }

    /// Judges the whole file, once every cell has been seen.
    pub fn check(self, text: Text<'_>) -> Result<()> {
        let Some(Sighting { offset, cell }) = self.comma else { return Ok(()) };
        let doubt = match self.point {
            Some(point) => format!("but elsewhere {}", point.cell),
            None if self.comma_is_certain => return Ok(()),
            None => "where the comma could mark decimals or thousands".to_owned(),
        };
        Err(text.error_at(offset, format!("{cell}, {doubt}; use decimal points, and no thousands separators")))
    }
}
