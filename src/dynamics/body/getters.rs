//! Reading a description back.

use super::{Body, Kind, Oscillation};
use crate::Shape;
use crate::space::Vector;

impl Body {
    /// The shape.
    pub fn get_shape(&self) -> Shape {
        self.shape
    }

    /// Where its own origin is.
    pub fn get_position(&self) -> Vector {
        self.position
    }

    /// The velocity, without that of an oscillation.
    pub fn get_velocity(&self) -> Vector {
        self.velocity
    }

    /// The kind, given or implied.
    pub fn get_kind(&self) -> Kind {
        let is_static = || self.sensor || self.mass.or(self.density) == Some(0.0) || self.shape.is_chain();
        self.kind.unwrap_or_else(|| if is_static() { Kind::Static } else { Kind::Dynamic })
    }

    /// The point of its own frame that it turns about: a dynamic body's centre of mass, and any other's origin.
    pub(crate) fn centre(&self) -> Vector {
        match self.shape {
            Shape::Shared(_) if self.get_kind() == Kind::Dynamic => self.shape.centroid(),
            _ => Vector::ZERO,
        }
    }

    /// The mass, given or worked out from the density.
    pub fn get_mass(&self) -> f32 {
        self.mass.or(self.density.map(|density| density * self.shape.measure())).unwrap_or(1.0)
    }

    /// The density, if the mass follows from one.
    pub fn get_density(&self) -> Option<f32> {
        self.density
    }

    /// Coulomb's coefficient.
    pub fn get_friction(&self) -> f32 {
        self.friction
    }

    /// The restitution.
    pub fn get_restitution(&self) -> f32 {
        self.restitution
    }

    /// The layers that the body is on.
    pub fn get_layer(&self) -> u32 {
        self.layer
    }

    /// The layers that the body meets.
    pub fn get_mask(&self) -> u32 {
        self.mask
    }

    /// The layers that cannot move the body.
    pub fn get_static_for(&self) -> u32 {
        self.static_for
    }

    /// Whether the body is a sensor.
    pub fn is_sensor(&self) -> bool {
        self.sensor
    }

    /// Whether the body is a sensor that reports static bodies and other sensors too.
    pub fn is_sensing_all(&self) -> bool {
        self.senses_all
    }

    /// Whether the body asks for events about its contacts.
    pub fn is_listening(&self) -> bool {
        self.listens
    }

    /// The user's number.
    pub fn get_tag(&self) -> u64 {
        self.tag
    }

    /// The standing acceleration.
    pub fn get_acceleration(&self) -> Vector {
        self.acceleration
    }

    /// The factor on the world's gravity.
    pub fn get_gravity_scale(&self) -> f32 {
        self.gravity_scale
    }

    /// The linear damping, per second.
    pub fn get_damping(&self) -> f32 {
        self.damping
    }

    /// The top speed, if there is one.
    pub fn get_max_speed(&self) -> Option<f32> {
        self.max_speed
    }

    /// The greatest acceleration with which it steers, or 0.
    pub fn get_max_acceleration(&self) -> f32 {
        self.max_acceleration
    }

    /// The velocity that it steers toward.
    pub fn get_target_velocity(&self) -> Vector {
        self.target_velocity
    }

    /// The side on which the body is solid, or zero if it is solid all round.
    pub fn get_one_way(&self) -> Vector {
        self.one_way
    }

    /// The clockwise speed of its surface.
    pub fn get_surface_speed(&self) -> f32 {
        self.surface_speed
    }

    /// Its group, or 0.
    pub fn get_group(&self) -> u32 {
        self.group
    }

    /// Whether it never sleeps.
    pub fn is_staying_awake(&self) -> bool {
        self.stays_awake
    }

    /// The oscillation, if there is one.
    pub fn get_oscillation(&self) -> Option<Oscillation> {
        self.oscillation
    }
}
