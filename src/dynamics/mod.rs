//! Bodies, links and changes to them, as the user describes them.

mod body;
mod edit;
mod link;

pub use body::{Body, Kind, Oscillation};
pub use edit::Edit;
pub use link::{Anchor, Link, LinkKind, LinkState};
