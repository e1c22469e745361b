//! A physics stepper that runs on the GPU, with a CPU twin. The crate `shingle` is 2D, and `shingle3d` is 3D.
//!
//! Build a [`World`], add each [`Body`], step it, and read what you need. [`scene`] reads worlds from files, [`picture`]
//! draws them, and [`interop`] shares the GPU's device and buffers with your own code.

mod backend;
mod cpu;
mod dynamics;
mod error;
mod events;
mod geometry;
mod gpu;
mod handles;
mod hook;
pub mod interop;
mod layers;
mod layout;
mod material;
mod memory;
#[cfg(feature = "picture")]
pub mod picture;
mod range;
#[cfg(feature = "scene")]
pub mod scene;
mod settings;
mod snapshot;
mod space;
mod tuning;
mod wgsl;
mod whole_file;
mod world;

pub use backend::{StageTime, Usage};
pub use dynamics::{
    Anchor, Body, Edit, Joint, JointEdit, JointKind, JointState, Kind, Link, LinkKind, LinkState, Oscillation,
};
pub use error::{Error, Result};
pub use events::{Event, EventKind};
pub use geometry::{Geometry, GeometryId, Part, Shape};
pub use glam;
pub use gpu::{Adapter, adapters};
pub use handles::{BodyId, JointId, LinkId};
pub use hook::{ContactHook, HookContact};
pub use layers::LayerNames;
pub use material::{ContactLaw, Material, MaterialPair};
pub use range::{MAX_BODIES, MAX_WORLDS};
pub use settings::Settings;
pub use snapshot::Snapshot;
pub use space::{AngVector, DIMENSIONS, Orientation, Vector};
pub use wgpu;
pub use whole_file::WholeFile;
pub use world::{
    Backend, Character, Contact, ContactPoint, Field, Grid, Load, Measurement, Movement, Nearest, Pending, Ray, RayHit,
    Region, ShapeCast, State, States, Surroundings, World, WorldBuilder,
};

#[cfg(all(doctest, dim2))]
#[doc = include_str!("../docs/guide.md")]
struct Guide;

#[cfg(all(doctest, dim2))]
#[doc = include_str!("../docs/links-sleep-and-hooks.md")]
struct LinksSleepAndHooks;

#[cfg(all(doctest, dim2))]
#[doc = include_str!("../docs/joints.md")]
struct Joints;

#[cfg(all(doctest, dim2))]
#[doc = include_str!("../docs/shapes.md")]
struct Shapes;

#[cfg(all(doctest, dim2))]
#[doc = include_str!("../docs/characters.md")]
struct Characters;

#[cfg(all(doctest, dim2))]
#[doc = include_str!("../docs/many-worlds.md")]
struct ManyWorlds;

#[cfg(all(doctest, dim2))]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(all(doctest, dim3))]
#[doc = include_str!("../docs/three-dimensions.md")]
struct ThreeDimensions;

#[cfg(all(doctest, dim3))]
#[doc = include_str!("../docs/materials.md")]
struct Materials;
