//! The words that R, NumPy and pandas write for a missing value, and the columns in which they mean an empty cell.

use crate::scene::draft::Draft;
use crate::scene::fields::{Field, Place};

/// C's `printf` writes the last for some NaNs.
const WORDS: [&str; 4] = ["NA", "nan", "<NA>", "-nan"];

pub(in crate::scene) fn is_missing(cell: &str) -> bool {
    WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// An array of numbers has no empty cells, so a table that was made from one has 0 for a body with no modulus.
pub(super) fn is_no_modulus(field: &Field, cell: &str) -> bool {
    field.name == "youngs_modulus" && cell.replace(',', ".").parse() == Ok(0.0_f64)
}

/// Whether the body, as the row's other cells describe it, can do without this field. Where the default is a number it
/// cannot: a value that a calculation has lost must not turn into 0 unseen.
pub(super) fn is_optional(field: &Field, draft: &Draft) -> bool {
    match field.place {
        Place::Optional(_) if field.name == "mass" => draft.body.density.is_some(),
        Place::Optional(_) | Place::Limit(_) | Place::Flag(_) | Place::Kind(_) | Place::List(..) => true,
        Place::Material => true,
        #[cfg(dim3)]
        Place::Mesh(_) | Place::Axis => true,
        #[cfg(dim3)]
        Place::Number(_) if field.name == "scale" => draft.lists.mesh.is_none(),
        Place::Number(_) => {
            (field.name.starts_with("amplitude_") || field.name == "phase") && draft.frequency.unwrap_or(0.0) == 0.0
        }
        Place::Layers(_) | Place::Whole(_) => false,
    }
}
