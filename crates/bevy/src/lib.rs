//! A Bevy plugin for [Shingle](shingle), a 2D physics stepper for circles and axis-aligned boxes.
//!
//! Add [`ShinglePlugin`], and spawn entities with a [`Collider`] and a [`RigidBody`]. Order your own systems around
//! [`PhysicsSystems`].

mod binding;
mod body;
mod collider;
mod describe;
mod error;
mod events;
mod hierarchy;
mod hook;
mod link;
mod motion;
mod plugin;
mod pose;
mod query;
mod simulation;
mod tether;
mod upload;
mod write_back;

pub use body::{Mass, RigidBody};
pub use collider::{Collider, ContactEvents, Layers, Occupants, Sensor};
pub use error::PhysicsError;
pub use events::{
    ContactActive, ContactHit, ContactStarted, ContactStopped, LinkBroke, SensorEntered, SensorLeft, Slept, Woke,
};
pub use hook::PhysicsHook;
pub use link::{Link, LinkEnd, LinkState};
pub use motion::{Force, Impulse, Position, Velocity};
pub use plugin::{PhysicsDevice, PhysicsSystems, ShinglePlugin};
pub use pose::{Interpolation, NoInterpolation};
pub use query::{RayHit, SpatialQuery};
pub use shingle;
pub use simulation::{Gravity, Latency, Simulation};

/// What most games need. No name here is also in Bevy's prelude.
pub mod prelude {
    pub use shingle::{ContactHook, Ray, Region};

    pub use crate::{
        Collider, ContactActive, ContactEvents, ContactHit, ContactStarted, ContactStopped, Force, Gravity, Impulse,
        Interpolation, Layers, Link, LinkBroke, LinkState, NoInterpolation, Occupants, PhysicsError, PhysicsHook,
        PhysicsSystems, Position, RigidBody, Sensor, SensorEntered, SensorLeft, ShinglePlugin, Slept, SpatialQuery,
        Velocity, Woke,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
