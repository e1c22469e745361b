//! Contacts with a material's own stiffness: explicit forces on the lists of one search, over many short substeps.
//! `docs/materials.md` has the law.

pub(crate) mod cache;
pub(crate) mod law;
pub(crate) mod motion;
pub(crate) mod prepare;
mod shaped;
mod sharing;
pub(crate) mod springs;
pub(crate) mod substep;
