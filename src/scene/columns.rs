//! Bodies as arrays, one for each of the fields that scene files have.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use super::cell::Cell;
use super::draft::Draft;
use super::fields::{self, FIELDS, Field, Place};
use super::spelling::{quote, unknown};
use super::{check_room, lists};
use crate::material::MaterialName;
use crate::{Body, Error, Kind, Result};

/// The values of one field.
///
/// An array has no empty cells. So other shapes' sizes are 0, a body with no top speed has an infinite `max_speed`,
/// and one that does not oscillate has a `frequency` of 0. A body that was given no `inertia` has its shape's, which 0
/// also asks for. One with no `youngs_modulus` has 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Column {
    /// Any field that is not named below.
    Numbers(Vec<f32>),
    /// `layer`, `mask` or `static_for`.
    Layers(Vec<u32>),
    /// `tag` or `group`.
    Wholes(Vec<u64>),
    /// `sensor`, `senses_all`, `listen`, `stay_awake`, `lock_rotation` or `closed`.
    Flags(Vec<bool>),
    /// `kind`.
    Kinds(Vec<Kind>),
    /// `points`, `chain`, `mesh` or `parts`, each spelled as in a scene file, or the name of a `material`. Each may be empty.
    Lists(Vec<String>),
}

/// Makes `rows` bodies from named columns, as a CSV table would. A column of one value gives it to every body. A
/// `material` is only a name here: [`Body::material`] gives a body its values.
///
#[cfg_attr(
    dim2,
    doc = r##"```
use shingle::Body;
use shingle::scene::{Column, read_columns};

let columns = [("x", Column::Numbers(vec![1.0, 2.0])), ("radius", Column::Numbers(vec![0.5]))];
assert_eq!(read_columns(2, &columns)?[1], Body::circle(0.5).at(2.0, 0.0));
# Ok::<(), shingle::Error>(())
```"##
)]
pub fn read_columns(rows: usize, columns: &[(impl AsRef<str>, Column)]) -> Result<Vec<Body>> {
    check_room(0, rows as u64)?;
    let mut drafts = vec![Draft::default(); rows];
    for (name, column) in columns {
        let name = name.as_ref();
        let field = fields::named(name).ok_or_else(|| {
            Error::invalid("a column", quote(name), format!("a field: {}", unknown("field", name, fields::names())))
        })?;
        read_column(field, column, &mut drafts)?;
    }
    #[cfg(dim3)]
    super::dimension::shapes::load_once(drafts.iter_mut().map(|draft| &mut draft.lists))?;
    let finish = |mut draft: Draft| {
        draft.body.max_speed.take_if(|speed| *speed == f32::INFINITY);
        draft.body.inertia.take_if(|inertia| *inertia == 0.0);
        draft.body.youngs_modulus.take_if(|modulus| *modulus == 0.0);
        draft.finish()
    };
    drafts
        .into_iter()
        .enumerate()
        .map(|(row, draft)| finish(draft).map_err(|error: Error| error.in_item(row)))
        .collect()
}

/// Every field of these bodies, in the order that files have. A density is given as the mass that follows from it,
/// and a column of lists is left out if all are empty.
pub fn write_columns(bodies: &[Body]) -> Vec<(&'static str, Column)> {
    let spell = |body: &Body| {
        let mut draft = Draft::spelling_out(body);
        draft.body.mass = Some(body.get_mass());
        draft.body.inertia = Some(body.get_inertia());
        draft.body.max_speed.get_or_insert(f32::INFINITY);
        draft
    };
    let mut drafts: Vec<Draft> = bodies.iter().map(spell).collect();
    let fields = FIELDS.iter().filter(|field| field.name != "density");
    let is_empty = |column: &Column| matches!(column, Column::Lists(lists) if lists.iter().all(String::is_empty));
    fields.map(|field| (field.name, write_column(field, &mut drafts))).filter(|(_, column)| !is_empty(column)).collect()
}

fn read_column(field: &Field, column: &Column, drafts: &mut [Draft]) -> Result<()> {
    match (&field.place, column) {
        (Place::Number(place), Column::Numbers(values)) => spread(field, values, drafts, place),
        (Place::Optional(place) | Place::Limit(place), Column::Numbers(values)) => spread(field, values, drafts, place),
        (Place::Layers(place), Column::Layers(values)) => spread(field, values, drafts, place),
        (Place::Whole(place), Column::Wholes(values)) => spread(field, values, drafts, place),
        (Place::Flag(place), Column::Flags(values)) => spread(field, values, drafts, place),
        (Place::Kind(place), Column::Kinds(values)) => spread(field, values, drafts, place),
        (Place::List(place, read), Column::Lists(texts)) => {
            let lists = read_texts(field, texts, &|cell| read(&lists::parse(cell)?).map(Arc::new))?;
            spread(field, &lists, drafts, place)
        }
        (Place::Material, Column::Lists(texts)) => {
            let names = read_texts(field, texts, &|cell| MaterialName::new(cell.text))?;
            let place: fn(&mut Draft) -> &mut Option<MaterialName> = |draft| &mut draft.body.material;
            spread(field, &names, drafts, &place)
        }
        #[cfg(dim3)]
        (Place::Mesh(place), Column::Lists(texts)) => {
            spread(field, &read_texts(field, texts, &super::dimension::shapes::Mesh::from_cell)?, drafts, place)
        }
        _ => Err(Error::invalid(field.name, "a column of another type", "of the type that `Column` gives it")),
    }
}

/// Equal texts are read once, and share their value.
fn read_texts<T: Clone>(
    field: &Field,
    texts: &[String],
    read: &dyn Fn(Cell<'_>) -> Result<T>,
) -> Result<Vec<Option<T>>> {
    let mut values = HashMap::<&str, T>::new();
    let value = |row: usize| {
        let text = texts[row].as_str();
        Ok(match values.entry(text) {
            _ if text.is_empty() => None,
            Entry::Occupied(known) => Some(known.get().clone()),
            Entry::Vacant(new) => {
                Some(new.insert(read(Cell { field: field.name, text }).map_err(|error| error.in_item(row))?).clone())
            }
        })
    };
    (0..texts.len()).map(value).collect()
}

fn spread<V: Clone, P: From<V>>(
    field: &Field,
    values: &[V],
    drafts: &mut [Draft],
    place: &fn(&mut Draft) -> &mut P,
) -> Result<()> {
    if values.len() != 1 && values.len() != drafts.len() {
        let (given, needed) = (format!("{} values", values.len()), format!("1 value or {}", drafts.len()));
        return Err(Error::invalid(field.name, given, needed));
    }
    drafts.iter_mut().zip(values.iter().cloned().cycle()).for_each(|(draft, value)| *place(draft) = value.into());
    Ok(())
}

fn write_column(field: &Field, drafts: &mut [Draft]) -> Column {
    let drafts = drafts.iter_mut();
    match field.place {
        Place::Number(place) => Column::Numbers(drafts.map(|draft| *place(draft)).collect()),
        Place::Optional(place) | Place::Limit(place) => {
            Column::Numbers(drafts.map(|draft| place(draft).unwrap_or(0.0)).collect())
        }
        Place::Layers(place) => Column::Layers(drafts.map(|draft| *place(draft)).collect()),
        Place::Whole(place) => Column::Wholes(drafts.map(|draft| *place(draft)).collect()),
        Place::Flag(place) => Column::Flags(drafts.map(|draft| *place(draft)).collect()),
        Place::Kind(_) => Column::Kinds(drafts.map(|draft| draft.body.get_kind()).collect()),
        _ => Column::Lists(drafts.map(|draft| field.get(draft).to_string()).collect()),
    }
}
