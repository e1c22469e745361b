//! The fields whose values are lists, such as `points` and `parts`. Every kind of file spells them as TOML does.

use std::borrow::Cow;
use std::fmt::{self, Formatter};

use toml::de::DeValue;

use super::cell::Cell;
use super::dimension::shapes::{self, PART_KEYS};
use super::draft::Draft;
use super::fields;
use super::spelling::{quote, unknown};
use crate::space::{DIMENSIONS, Vector};
use crate::{Body, Error, Geometry, LayerNames, Part, Result};

/// A single value, as the CSV cell that says the same.
pub(super) fn as_cell<'a>(value: &'a DeValue<'_>) -> Option<Cow<'a, str>> {
    Some(match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Float(float) => float.as_str().into(),
        DeValue::Boolean(flag) => flag.to_string().into(),
        DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
            .map_or_else(|_| integer.to_string(), |integer| integer.to_string())
            .into(),
        _ => return None,
    })
}

pub(super) fn parse<'a>(Cell { field, text }: Cell<'a>) -> Result<DeValue<'a>> {
    let requirement = "a list spelled as in TOML; in a table, put it between quotation marks";
    DeValue::parse(text).map(toml::Spanned::into_inner).map_err(|_| Error::invalid(field, quote(text), requirement))
}

/// A list of lists of `N` single values. `refuse` is given the number of one that is anything else, or `None` for no list.
pub(super) fn rows<T: Copy + Default, const N: usize>(
    field: &'static str,
    value: &DeValue<'_>,
    read: fn(Cell<'_>) -> Result<T>,
    refuse: &dyn Fn(Option<usize>) -> Error,
) -> Result<Vec<[T; N]>> {
    let row = |(number, row): (usize, &toml::Spanned<DeValue<'_>>)| {
        let items = row.get_ref().as_array().filter(|items| items.len() == N).ok_or_else(|| refuse(Some(number)))?;
        let mut row = [T::default(); N];
        for (place, item) in row.iter_mut().zip(items.iter()) {
            *place = read(Cell { field, text: &as_cell(item.get_ref()).ok_or_else(|| refuse(Some(number)))? })?;
        }
        Ok(row)
    };
    (1..).zip(value.as_array().ok_or_else(|| refuse(None))?.iter()).map(row).collect()
}

pub(super) fn points(field: &'static str, value: &DeValue<'_>) -> Result<Vec<Vector>> {
    let (count, example) =
        [("two", "[[0, 0], [2, 0], [0, 1.5]]"), ("three", "[[0, 0, 0], [2, 0, 0], [0, 1.5, 0]]")][DIMENSIONS - 2];
    let refuse = |number: Option<usize>| {
        let what = number.map_or("no list".to_owned(), |number| format!("not {count} numbers at point {number}"));
        Error::invalid(field, what, format!("a list of points, such as {example}"))
    };
    Ok(rows(field, value, |cell| cell.number(), &refuse)?.into_iter().map(Vector::from_array).collect())
}

pub(super) fn compound(value: &DeValue<'_>) -> Result<Geometry> {
    let refuse = |what: &str| Error::invalid("parts", what, "a list of shapes, such as [{ radius = 0.5, x = 1 }]");
    let part = |value: &DeValue<'_>| {
        let mut draft = Draft::default();
        for (key, value) in value.as_table().ok_or_else(|| refuse("not in braces"))? {
            let key = key.get_ref().as_ref();
            let stranger = || format!("shapes and their places: {}", unknown("key", key, PART_KEYS));
            let field = fields::keys().find(|field| field.name == key && PART_KEYS.contains(&key));
            let field = field.ok_or_else(|| Error::invalid("parts", format!("given {}", quote(key)), stranger()))?;
            field.set_from_toml(&mut draft, value.get_ref(), &LayerNames::default())?;
        }
        Ok(Part { shape: draft.shape()?, position: draft.body.position, orientation: draft.orientation()? })
    };
    let parts = value.as_array().ok_or_else(|| refuse("no list"))?.iter().enumerate();
    let parts = parts.map(|(index, value)| part(value.get_ref()).map_err(|error: Error| error.in_item(index)));
    Ok(Geometry::Compound { parts: parts.collect::<Result<_>>()? })
}

/// Writes the list alone, as text that reads back exactly.
pub(super) fn write(formatter: &mut Formatter<'_>, geometry: &Geometry) -> fmt::Result {
    let Geometry::Compound { parts } = geometry else { return shapes::write_outline(formatter, geometry) };
    let spell = |&Part { shape, position, orientation }: &Part| {
        let mut draft = Draft::spelling_out(&Body { position, orientation, ..Body::new(shape) });
        let pairs = PART_KEYS.into_iter().filter_map(fields::named).filter_map(|field| {
            let value = field.get(&mut draft);
            (value != field.get(&mut Draft::default())).then(|| format!("{} = {value}", field.name))
        });
        format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
    };
    write!(formatter, "[{}]", parts.iter().map(spell).collect::<Vec<_>>().join(", "))
}

pub(super) fn write_points(formatter: &mut Formatter<'_>, points: &[Vector]) -> fmt::Result {
    formatter.debug_list().entries(points.iter().map(Vector::to_array)).finish()
}
