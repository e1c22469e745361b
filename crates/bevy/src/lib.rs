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
mod motion;
mod plugin;
mod pose;
mod query;
mod simulation;
mod upload;
mod write_back;

pub use body::{Mass, RigidBody};
pub use collider::{Collider, ContactEvents, Layers, Occupants, Sensor};
pub use error::PhysicsError;
pub use events::{ContactActive, ContactHit, ContactStarted, ContactStopped, SensorEntered, SensorLeft};
pub use motion::{Force, Impulse, Position, Velocity};
pub use plugin::{PhysicsDevice, PhysicsSystems, ShinglePlugin};
pub use pose::{Interpolation, NoInterpolation};
pub use query::{RayHit, SpatialQuery};
pub use shingle;
pub use simulation::{Gravity, Latency, Simulation};

/// What most games need. No name here is also in Bevy's prelude.
pub mod prelude {
    pub use shingle::{Ray, Region};

    pub use crate::{
        Collider, ContactActive, ContactEvents, ContactHit, ContactStarted, ContactStopped, Force, Gravity, Impulse,
        Interpolation, Layers, NoInterpolation, Occupants, PhysicsError, PhysicsSystems, Position, RigidBody, Sensor,
        SensorEntered, SensorLeft, ShinglePlugin, SpatialQuery, Velocity,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
