//! TOML tables and values that know their place in the file, so that every error has a line.

use std::fmt::Display;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::scene::cell::Cell;
use crate::scene::fields::ONLY_IN_3D;
use crate::scene::lists::as_cell;
use crate::scene::spelling::unknown;
use crate::scene::text::Text;
use crate::space::Vector;
use crate::{Error, LayerNames, Result};

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub text: Text<'a>,
    pub offset: usize,
    name: &'static str,
    entries: &'a DeTable<'a>,
}

impl<'a> Table<'a> {
    pub fn root(text: Text<'a>, entries: &'a DeTable<'a>) -> Self {
        Self { text, offset: 0, name: "the file", entries }
    }

    /// Refuses any other key. Call it before reading, so that a misspelt key is not reported as a missing one.
    pub fn allow(self, what: &str, known: impl IntoIterator<Item = &'static str>) -> Result<()> {
        let known: Vec<&str> = known.into_iter().collect();
        let strangers = self.entries.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        match strangers.min_by_key(|key| key.span().start) {
            Some(key) if cfg!(dim2) && ONLY_IN_3D.contains(&key.get_ref().as_ref()) => {
                let problem = format!("{} is a key of 3D scenes, which have dimensions = 3 in [world]", key.get_ref());
                Err(self.text.error_at(key.span().start, problem))
            }
            Some(key) => Err(self.text.error_at(key.span().start, unknown(what, key.get_ref(), known))),
            None => Ok(()),
        }
    }

    pub fn get(self, key: &'static str) -> Option<Item<'a>> {
        self.entries.get(key).map(|value| Item { text: self.text, key, value })
    }

    pub fn has(self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    pub fn require(self, key: &'static str) -> Result<Item<'a>> {
        self.get(key)
            .ok_or_else(|| self.text.error_at(self.offset, format!("{key} is missing; {} needs it", self.name)))
    }

    /// The tables under a key, if it is there.
    pub fn tables(self, key: &'static str) -> Result<Vec<Self>> {
        self.get(key).map(Item::one_or_many).unwrap_or_default().into_iter().map(Item::table).collect()
    }

    /// Reads a key if it is there.
    pub fn optional<T>(self, key: &'static str, read: impl FnOnce(Item<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Puts an error on the line of the key that it is about, or else on the table's first line.
    pub fn locate(self, error: Error) -> Error {
        let key = match &error {
            Error::Invalid { field, .. } => field.split(|c: char| !c.is_alphabetic() && c != '_').next(),
            // In a scene's own table, only a mesh's file can be at fault.
            Error::File { .. } => Some("mesh"),
            _ => None,
        };
        self.text.error_at(key.map_or(self.offset, |key| self.offset_of(key)), error)
    }

    /// The byte at which a key's value starts, or else the table.
    pub fn offset_of(self, key: &str) -> usize {
        self.entries.get(key).map_or(self.offset, |value| value.span().start)
    }
}

/// The value of a key, or one element of it.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    text: Text<'a>,
    key: &'static str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Item<'a> {
    pub fn error(self, problem: impl Display) -> Error {
        self.text.error_at(self.value.span().start, problem)
    }

    pub fn refuse(self, requirement: &str) -> Error {
        let found = match self.value.get_ref() {
            DeValue::Array(items) => format!("a list of {}", items.len()),
            DeValue::Table(_) => "a table".to_owned(),
            _ => self.text.content[self.value.span()].to_owned(),
        };
        self.error(Error::invalid(self.key, found, requirement))
    }

    pub fn table(self) -> Result<Table<'a>> {
        let entries = self.value.get_ref().as_table().ok_or_else(|| self.refuse("a table"))?;
        Ok(Table { text: self.text, offset: self.value.span().start, name: self.key, entries })
    }

    pub fn list(self) -> Option<Vec<Self>> {
        Some(self.value.get_ref().as_array()?.iter().map(|value| Self { value, ..self }).collect())
    }

    pub fn one_or_many(self) -> Vec<Self> {
        self.list().unwrap_or_else(|| vec![self])
    }

    pub fn value(self) -> &'a DeValue<'a> {
        self.value.get_ref()
    }

    pub fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn string(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.refuse("text in quotes"))
    }

    /// Reads a single value as the CSV cell with the same text is read.
    pub fn cell<T>(self, read: impl FnOnce(Cell<'_>) -> Result<T>) -> Result<T> {
        let text = as_cell(self.value.get_ref()).ok_or_else(|| self.refuse("a single number or word"))?;
        read(Cell { field: self.key, text: &text }).map_err(|error| self.error(error))
    }

    pub fn number(self) -> Result<f32> {
        self.cell(|cell| cell.number())
    }

    /// A number that passes one of the checks in [`crate::range`].
    pub fn number_in(self, range: fn(&'static str, f32) -> Result<()>) -> Result<f32> {
        self.cell(|cell| cell.number().and_then(|number| range(cell.field, number).map(|()| number)))
    }

    pub fn whole(self) -> Result<u64> {
        self.cell(|cell| cell.whole(u64::MAX))
    }

    pub fn numbers<const N: usize>(self) -> Result<[f32; N]> {
        let needed =
            ["two numbers in brackets, such as [0, 1.5]", "three numbers in brackets, such as [0, 1.5, 0]"][N - 2];
        let mut numbers = [0.0; N];
        let items = self.list().filter(|items| items.len() == N).ok_or_else(|| self.refuse(needed))?;
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = item.number_in(crate::range::signed)?;
        }
        Ok(numbers)
    }

    pub fn vector(self) -> Result<Vector> {
        if cfg!(dim2) && self.list().is_some_and(|items| items.len() == 3) {
            return Err(self.refuse("two numbers in brackets, unless [world] has dimensions = 3"));
        }
        self.numbers().map(Vector::from_array)
    }

    pub fn layers(self, names: &LayerNames) -> Result<u32> {
        self.one_or_many().iter().try_fold(0, |bits, item| Ok(bits | item.cell(|cell| cell.layers(names))?))
    }
}
