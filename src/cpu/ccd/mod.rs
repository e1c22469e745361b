//! Continuous collision: nothing passes through anything, whatever the impulses have left undone.

pub(crate) mod motion_clamp;
pub(crate) mod sensors;
pub(crate) mod static_sweep;
pub(crate) mod swept_bound;
