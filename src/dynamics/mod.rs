//! Bodies, links and changes to them, as the user describes them.

mod body;
mod edit;
mod link;

pub use body::{Body, BodyId, Kind, Oscillation};
pub use edit::Edit;
pub use link::{Anchor, Link, LinkId, LinkKind, LinkState};
