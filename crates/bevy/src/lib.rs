//! A Bevy plugin for [Shingle](shingle), a physics stepper for rigid bodies. The crate `bevy_shingle` is 2D, and
//! `bevy_shingle3d` is 3D. A [`Vector`](shingle::Vector) is a `Vec2` in one and a `Vec3` in the other.
//!
//! Add [`ShinglePlugin`], and spawn entities with a [`Collider`] and a [`RigidBody`]. Order your own systems around
//! [`PhysicsSystems`].

mod advice;
mod binding;
mod body;
mod character;
mod collider;
mod contacts;
mod describe;
mod error;
mod events;
mod hierarchy;
mod hook;
mod joint;
mod link;
mod motion;
mod plugin;
mod pose;
mod query;
mod rotation;
mod simulation;
mod space;
mod tether;
mod turning;
mod upload;
mod write_back;

pub use body::{Mass, RigidBody};
pub use character::{CharacterController, Footing};
pub use collider::{Collider, ContactEvents, Layers, Occupants, Sensor};
pub use contacts::{Contact, ContactPoint, Contacts, Load};
pub use error::PhysicsError;
pub use events::{
    ContactActive, ContactHit, ContactStarted, ContactStopped, JointBroke, LinkBroke, SensorEntered, SensorLeft, Slept,
    Woke,
};
pub use hook::PhysicsHook;
pub use joint::{Joint, JointState};
pub use link::{Link, LinkEnd, LinkState};
pub use motion::{Force, Impulse, Position, Velocity};
pub use plugin::{PhysicsDevice, PhysicsSystems, ShinglePlugin};
pub use pose::{Interpolation, NoInterpolation};
pub use query::{RayHit, SpatialQuery};
#[cfg(dim2)]
pub use rotation::Angle;
#[cfg(dim3)]
pub use rotation::Rotation;
pub use rotation::{AngularImpulse, AngularVelocity, Oriented, Torque};
pub use shingle;
pub use simulation::{Gravity, Latency, Simulation};

/// What most games need. No name here is also in Bevy's prelude.
pub mod prelude {
    pub use shingle::{ContactHook, Ray, Region};

    #[cfg(dim2)]
    pub use crate::Angle;
    #[cfg(dim3)]
    pub use crate::Rotation;
    pub use crate::{
        AngularImpulse, AngularVelocity, CharacterController, Collider, ContactActive, ContactEvents, ContactHit,
        ContactStarted, ContactStopped, Contacts, Footing, Force, Gravity, Impulse, Interpolation, Joint, JointBroke,
        JointState, Layers, Link, LinkBroke, LinkState, Load, NoInterpolation, Occupants, Oriented, PhysicsError,
        PhysicsHook, PhysicsSystems, Position, RigidBody, Sensor, SensorEntered, SensorLeft, ShinglePlugin, Slept,
        SpatialQuery, Torque, Velocity, Woke,
    };
}

// Its examples use both crates, and the tests of the 3D one have both.
#[cfg(all(doctest, dim3))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
