//! How a GPU keeps its cached contacts in the plane: whole.

use std::borrow::Cow;

use super::{CachedContact, Extent};

pub(crate) type StoredContact = CachedContact;

pub(crate) fn wgsl_structs() -> String {
    "alias StoredContact = CachedContact;\n".to_owned()
}

pub(crate) fn stored(_extents: &mut [Extent], records: Vec<CachedContact>) -> Vec<StoredContact> {
    records
}

pub(crate) fn for_drawing(records: &[CachedContact]) -> Cow<'_, [StoredContact]> {
    records.into()
}

pub(crate) fn whole(_extents: &mut [Extent], stored: Vec<StoredContact>) -> Vec<CachedContact> {
    stored
}
