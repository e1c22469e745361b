//! A Bevy plugin for [Shingle](shingle), a 2D physics stepper for rigid bodies.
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
mod orientation;
mod plugin;
mod pose;
mod query;
mod rotation;
mod simulation;
mod tether;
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
pub use rotation::{Angle, AngularImpulse, AngularVelocity, Oriented, Torque};
pub use shingle;
pub use simulation::{Gravity, Latency, Simulation};

/// What most games need. No name here is also in Bevy's prelude.
pub mod prelude {
    pub use shingle::{ContactHook, Ray, Region};

    pub use crate::{
        Angle, AngularImpulse, AngularVelocity, CharacterController, Collider, ContactActive, ContactEvents,
        ContactHit, ContactStarted, ContactStopped, Contacts, Footing, Force, Gravity, Impulse, Interpolation, Joint,
        JointBroke, JointState, Layers, Link, LinkBroke, LinkState, Load, NoInterpolation, Occupants, Oriented,
        PhysicsError, PhysicsHook, PhysicsSystems, Position, RigidBody, Sensor, SensorEntered, SensorLeft,
        ShinglePlugin, Slept, SpatialQuery, Torque, Velocity, Woke,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
