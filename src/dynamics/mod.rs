//! Bodies, links, joints and changes to them, as the user describes them.

mod body;
mod connection;
mod edit;
mod joint;
mod link;

pub use body::{Body, Kind, Oscillation};
pub(crate) use connection::Connection;
pub use edit::Edit;
pub(crate) use joint::Placement;
pub use joint::{Joint, JointEdit, JointKind, JointState};
pub use link::{Anchor, Link, LinkKind, LinkState};
