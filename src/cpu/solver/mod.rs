//! Mass-split Jacobi on impulses. `docs/solver.md` has the derivation.

pub(crate) mod body_sweep;
pub(crate) mod cache;
pub(crate) mod chebyshev;
mod chunk_rows;
pub(crate) mod cohesion;
pub(crate) mod commit;
pub(crate) mod contact;
mod generic_joint;
pub(crate) mod impact;
pub(crate) mod integrate;
pub(crate) mod joint;
pub(crate) mod joint_ends;
pub(crate) mod joint_laws;
pub(crate) mod joint_rows;
mod joint_setup;
pub(crate) mod large_islands;
pub(crate) mod mass_split;
pub(crate) mod prepare;
pub(crate) mod restart;
pub(crate) mod small_islands;

#[cfg(dim3)]
#[path = "dim3/flat_landing.rs"]
mod flat_landing;
#[cfg_attr(dim2, path = "dim2/joint_pose.rs")]
#[cfg_attr(dim3, path = "dim3/joint_pose.rs")]
mod joint_pose;
#[cfg_attr(dim2, path = "dim2/stiffness.rs")]
#[cfg_attr(dim3, path = "dim3/stiffness.rs")]
pub(crate) mod stiffness;
