//! Bodies as the user describes them.

mod getters;
mod kind;
mod material;
mod rotation;
mod validate;

pub use kind::{Kind, Oscillation};

use crate::Shape;
use crate::layout::Rolling;
use crate::material::{DEFAULT_POISSON_RATIO, MaterialName};
use crate::space::{AngVector, NO_SPIN, Orientation, UPRIGHT, Vector, vector_setters};

/// The description of a body. Start from [`Body::new`] or a shape's own constructor, and chain what differs from the
/// defaults: dynamic, at rest at the origin, mass 1, friction 0.1, no restitution, layer 1, meeting every layer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Body {
    pub(crate) shape: Shape,
    pub(crate) position: Vector,
    pub(crate) velocity: Vector,
    pub(crate) kind: Option<Kind>,
    pub(crate) mass: Option<f32>,
    pub(crate) density: Option<f32>,
    pub(crate) friction: f32,
    pub(crate) restitution: f32,
    pub(crate) layer: u32,
    pub(crate) mask: u32,
    pub(crate) static_for: u32,
    pub(crate) sensor: bool,
    pub(crate) senses_all: bool,
    pub(crate) listens: bool,
    pub(crate) tag: u64,
    pub(crate) acceleration: Vector,
    pub(crate) gravity_scale: f32,
    pub(crate) damping: f32,
    pub(crate) max_speed: Option<f32>,
    pub(crate) oscillation: Option<Oscillation>,
    pub(crate) one_way: Vector,
    pub(crate) surface_speed: f32,
    pub(crate) group: u32,
    pub(crate) stays_awake: bool,
    pub(crate) orientation: Orientation,
    pub(crate) omega: AngVector,
    pub(crate) inertia: Option<f32>,
    pub(crate) rotation_locked: bool,
    pub(crate) angular_damping: f32,
    pub(crate) rolling_friction: Rolling,
    pub(crate) target_velocity: Vector,
    pub(crate) max_acceleration: f32,
    pub(crate) youngs_modulus: Option<f32>,
    pub(crate) poisson_ratio: f32,
    pub(crate) cohesion: f32,
    pub(crate) material: Option<MaterialName>,
    pub(crate) hold: Vector,
}

impl Body {
    /// A body of this shape, with the defaults.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            position: Vector::ZERO,
            velocity: Vector::ZERO,
            kind: None,
            mass: None,
            density: None,
            friction: 0.1,
            restitution: 0.0,
            layer: 1,
            mask: u32::MAX,
            static_for: 0,
            sensor: false,
            senses_all: false,
            listens: false,
            tag: 0,
            acceleration: Vector::ZERO,
            gravity_scale: 1.0,
            damping: 0.0,
            max_speed: None,
            oscillation: None,
            one_way: Vector::ZERO,
            surface_speed: 0.0,
            group: 0,
            stays_awake: false,
            orientation: UPRIGHT,
            omega: NO_SPIN,
            inertia: None,
            rotation_locked: false,
            angular_damping: 0.0,
            rolling_friction: Rolling::default(),
            target_velocity: Vector::ZERO,
            max_acceleration: 0.0,
            youngs_modulus: None,
            poisson_ratio: DEFAULT_POISSON_RATIO,
            cohesion: 0.0,
            material: None,
            hold: Vector::ZERO,
        }
    }

    /// A disc.
    #[cfg(dim2)]
    pub fn circle(radius: f32) -> Self {
        Self::new(Shape::circle(radius))
    }

    /// A box of this full width and height.
    #[cfg(dim2)]
    pub fn rect(width: f32, height: f32) -> Self {
        Self::new(Shape::rect(width, height))
    }

    /// A ball.
    #[cfg(dim3)]
    pub fn sphere(radius: f32) -> Self {
        Self::new(Shape::sphere(radius))
    }

    /// A box of these full extents along x, y and z.
    #[cfg(dim3)]
    pub fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        Self::new(Shape::cuboid(width, height, depth))
    }

    /// A capsule whose two centres are `length` apart, along its own x axis.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::new(Shape::capsule(radius, length))
    }

    /// Replaces the shape.
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    vector_setters! {
        /// Places its own origin, which is the centre of a circle, a sphere, a box or a capsule.
        at(x, y, z) => |body, position| Self { position, ..body };

        /// Sets the velocity of its centre of mass. A static body has none.
        velocity(vx, vy, vz) => |body, velocity| Self { velocity, ..body };

        /// Sets a standing acceleration, which kinematic bodies follow too.
        acceleration(ax, ay, az) => |body, acceleration| Self { acceleration, ..body };

        /// Sets the velocity that a body with a [`max_acceleration`](Self::max_acceleration) steers toward.
        target_velocity(vx, vy, vz) => |body, target_velocity| Self { target_velocity, ..body };

        /// Makes the body solid only on the side that this direction points to: up for a platform to jump up through.
        /// Zero makes it solid all round.
        one_way(x, y, z) => |body, one_way| Self { one_way, ..body };
    }

    /// Sets the kind. Without one, sensors, chains, meshes and bodies of mass 0 are static, and the rest dynamic.
    pub fn kind(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Makes the body static.
    pub fn fixed(self) -> Self {
        self.kind(Kind::Static)
    }

    /// Makes the body kinematic.
    pub fn kinematic(self) -> Self {
        self.kind(Kind::Kinematic)
    }

    /// Sets the mass. Giving a density too is an error.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Sets the mass per unit of area, or in 3D of volume. Giving a mass too is an error.
    pub fn density(self, density: f32) -> Self {
        Self { density: Some(density), ..self }
    }

    /// Sets Coulomb's coefficient. A pair uses the geometric mean of its two.
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Sets the share of the approach speed that a bounce returns, from 0 to 1. A pair uses the greater of its two.
    pub fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// Sets the layers that the body is on, one bit each.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// Sets the layers that the body meets. Two bodies interact when each one's mask has a layer of the other.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Makes a dynamic body immovable for bodies on these layers.
    pub fn static_for(self, layers: u32) -> Self {
        Self { static_for: layers, ..self }
    }

    /// Makes the body a sensor: it pushes nothing, and reports the moving bodies that overlap it.
    pub fn sensor(self) -> Self {
        Self { sensor: true, ..self }
    }

    /// Makes the body a sensor that reports static bodies and other sensors too.
    pub fn senses_all(self) -> Self {
        Self { senses_all: true, ..self.sensor() }
    }

    /// Asks for events about this body's contacts.
    pub fn listen(self) -> Self {
        Self { listens: true, ..self }
    }

    /// Attaches a number of the user's. Shingle only carries it.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// Multiplies the world's gravity for this body.
    pub fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Slows a dynamic body: alone, its speed falls as `exp(−damping × t)`.
    pub fn damping(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// Sets a top speed.
    pub fn max_speed(self, max_speed: f32) -> Self {
        Self { max_speed: Some(max_speed), ..self }
    }

    /// Steers a dynamic body: in each step it gets the acceleration that would take it to its
    /// [`target_velocity`](Self::target_velocity), gravity included, but no more than this. At 0 it does not steer.
    pub fn max_acceleration(self, max_acceleration: f32) -> Self {
        Self { max_acceleration, ..self }
    }

    /// Shakes a kinematic body.
    pub fn oscillation(self, oscillation: Oscillation) -> Self {
        Self { oscillation: Some(oscillation), ..self }
    }

    /// Makes the body a conveyor: its surface runs clockwise at this speed, so its top carries things toward +x. In 3D
    /// that is about its own z axis.
    pub fn surface_speed(self, surface_speed: f32) -> Self {
        Self { surface_speed, ..self }
    }

    /// Puts the body in a group, from 1 to 1,048,575, whose members ignore each other. 0 is no group.
    pub fn group(self, group: u32) -> Self {
        Self { group, ..self }
    }

    /// Keeps a dynamic body from sleeping, and with it those that it is near or linked to.
    pub fn stay_awake(self) -> Self {
        Self { stays_awake: true, ..self }
    }
}
