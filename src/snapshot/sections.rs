//! The content of format 3: sections in any order, each a tag of four letters, a length of eight bytes, and a value in
//! postcard's encoding.
//!
//! A feature adds a section and leaves the others as they are. A section with nothing to say is left out, so a file that
//! uses no new feature opens in the versions before it. One that is not known is refused, since it would be lost.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::base::Base;

type Tag = [u8; 4];

/// The type of a section is frozen: users' files depend on the order and type of every field. So it is apart from the
/// library's own types, which can change.
pub(super) trait Section: Serialize + DeserializeOwned + Default + PartialEq {
    const TAG: Tag;

    /// Checks what a checksum cannot: that it describes a possible part of that world.
    fn validate(&self, base: &Base) -> Result<(), String>;
}

/// A value for each slot that has anything to store, in order.
pub(crate) type BySlot<T> = Vec<(u32, T)>;

/// Leaves out the values that are the default.
pub(crate) fn by_slot<T: Default + PartialEq>(values: impl IntoIterator<Item = (u32, T)>) -> BySlot<T> {
    values.into_iter().filter(|(_, value)| *value != T::default()).collect()
}

pub(super) fn require(holds: bool, what: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("its {what} are inconsistent")) }
}

/// How many bytes [`write`] adds.
pub(super) fn size<S: Section>(section: &S) -> usize {
    if *section == S::default() {
        return 0;
    }
    let value: usize =
        postcard::serialize_with_flavor(section, postcard::ser_flavors::Size::default()).expect("counting cannot fail");
    size_of::<Tag>() + size_of::<u64>() + value
}

pub(super) fn write<S: Section>(mut bytes: Vec<u8>, section: &S) -> Vec<u8> {
    if *section == S::default() {
        return bytes;
    }
    bytes.extend(S::TAG);
    bytes.extend(0_u64.to_le_bytes());
    let start = bytes.len();
    let mut bytes = postcard::to_extend(section, bytes).expect("plain data of known lengths always serialises");
    let length = (bytes.len() - start) as u64;
    bytes[start - size_of::<u64>()..start].copy_from_slice(&length.to_le_bytes());
    bytes
}

/// The sections of a file that have yet to be opened.
pub(super) struct Unopened<'a>(BTreeMap<Tag, &'a [u8]>);

impl<'a> Unopened<'a> {
    pub fn split(mut content: &'a [u8]) -> Result<Self, String> {
        let mut sections = BTreeMap::new();
        while !content.is_empty() {
            let (tag, value, rest) = split_first(content).ok_or("a section is cut off")?;
            require(sections.insert(tag, value).is_none(), "sections")?;
            content = rest;
        }
        Ok(Self(sections))
    }

    pub fn open<S: Section>(&mut self) -> Result<S, String> {
        let Some(bytes) = self.0.remove(&S::TAG) else { return Ok(S::default()) };
        match postcard::take_from_bytes(bytes) {
            Ok((section, [])) => Ok(section),
            _ => Err(format!("its section {} is damaged", S::TAG.escape_ascii())),
        }
    }

    pub fn finish(self) -> Result<(), String> {
        let Some(tag) = self.0.keys().next() else { return Ok(()) };
        Err(format!("its section {} needs a later version of Shingle", tag.escape_ascii()))
    }
}

fn split_first(content: &[u8]) -> Option<(Tag, &[u8], &[u8])> {
    let (tag, rest) = content.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (value, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    Some((*tag, value, rest))
}
