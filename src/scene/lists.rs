//! The fields whose values are lists: `points`, `chain` and `parts`. Every kind of file spells them as TOML does.

use std::borrow::Cow;
use std::fmt::{self, Formatter};

use glam::{Vec2, vec2};
use toml::de::DeValue;

use super::cell::Cell;
use super::draft::Draft;
use super::fields;
use super::spelling::{quote, unknown};
use crate::{Body, Error, Geometry, LayerNames, Part, Result};

const PART_KEYS: [&str; 8] = ["radius", "width", "height", "length", "points", "x", "y", "angle"];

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

fn points(field: &'static str, value: &DeValue<'_>) -> Result<Vec<Vec2>> {
    let refuse = |what: String| Error::invalid(field, what, "a list of points, such as [[0, 0], [2, 0], [0, 1.5]]");
    let point = |(number, point): (usize, &toml::Spanned<DeValue<'_>>)| {
        let cells: Vec<_> = point.get_ref().as_array().into_iter().flatten().map(|x| as_cell(x.get_ref())).collect();
        let [Some(x), Some(y)] = &cells[..] else { return Err(refuse(format!("not two numbers at point {number}"))) };
        Ok(vec2(Cell { field, text: x }.number()?, Cell { field, text: y }.number()?))
    };
    (1..).zip(value.as_array().ok_or_else(|| refuse("no list".to_owned()))?.iter()).map(point).collect()
}

pub(super) fn polygon(value: &DeValue<'_>) -> Result<Geometry> {
    Ok(Geometry::Polygon { points: points("points", value)?, radius: 0.0 })
}

pub(super) fn chain(value: &DeValue<'_>) -> Result<Geometry> {
    Ok(Geometry::Chain { points: points("chain", value)?, closed: false })
}

pub(super) fn compound(value: &DeValue<'_>) -> Result<Geometry> {
    let refuse = |what: &str| Error::invalid("parts", what, "a list of shapes, such as [{ radius = 0.5, x = 1 }]");
    let part = |value: &DeValue<'_>| {
        let mut draft = Draft::default();
        for (key, value) in value.as_table().ok_or_else(|| refuse("not in braces"))? {
            let key = key.get_ref().as_ref();
            let stranger = || format!("shapes and their places: {}", unknown("key", key, PART_KEYS));
            let field = fields::named(key).filter(|_| PART_KEYS.contains(&key));
            let field = field.ok_or_else(|| Error::invalid("parts", format!("given {}", quote(key)), stranger()))?;
            field.set_from_toml(&mut draft, value.get_ref(), &LayerNames::default())?;
        }
        Ok(Part::new(draft.shape()?).at(draft.body.position.x, draft.body.position.y).angle(draft.body.orientation))
    };
    let parts = value.as_array().ok_or_else(|| refuse("no list"))?.iter().enumerate();
    let parts = parts.map(|(index, value)| part(value.get_ref()).map_err(|error: Error| error.in_item(index)));
    Ok(Geometry::Compound { parts: parts.collect::<Result<_>>()? })
}

/// Writes the list alone, as text that reads back exactly.
pub(super) fn write(formatter: &mut Formatter<'_>, geometry: &Geometry) -> fmt::Result {
    let spell = |part: &Part| {
        let mut draft =
            Draft::spelling_out(&Body::new(part.shape).at(part.position.x, part.position.y).angle(part.orientation));
        let pairs = PART_KEYS.into_iter().filter_map(fields::named).filter_map(|field| {
            let value = field.get(&mut draft);
            (value != field.get(&mut Draft::default())).then(|| format!("{} = {value}", field.name))
        });
        format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
    };
    let items: Vec<String> = match geometry {
        Geometry::Polygon { points, .. } | Geometry::Chain { points, .. } => {
            points.iter().map(|point| format!("[{:?}, {:?}]", point.x, point.y)).collect()
        }
        Geometry::Compound { parts } => parts.iter().map(spell).collect(),
    };
    write!(formatter, "[{}]", items.join(", "))
}
