//! The data that both backends work on.
//!
//! A *slot* is a body's place in the arrays that last: `Properties`, `Motion` and `Extent`. A *mover* is a body that
//! is not in the tree of statics. Each step sorts the movers by grid cell; their place in that order is their *index*
//! into the scratch arrays, `Proxy` and `State`.

pub(crate) mod constants;
#[cfg_attr(dim2, path = "dim2/motion.rs")]
#[cfg_attr(dim3, path = "dim3/motion.rs")]
pub(crate) mod motion;
#[cfg_attr(dim2, path = "dim2/stored.rs")]
#[cfg_attr(dim3, path = "dim3/stored.rs")]
pub(crate) mod stored;
pub(crate) mod worlds;

pub(crate) use constants::*;
#[cfg(dim3)]
pub(crate) use motion::SpinEdit;
pub(crate) use motion::{Motion, Turn};
pub(crate) use stored::StoredContact;

use crate::space::{AngVector, Each, JOINT_ROWS, OTHER_POINTS, Orientation, Rotation, TANGENTS, Vector};
use crate::wgsl::{Atomic, Wgsl, shared_structs};

/// A number along each of a contact's or a link's tangents.
pub(crate) type Tangential<R = f32> = Each<R, TANGENTS>;
/// A number for rolling friction, and in 3D another for twisting friction.
// With a named constant for the length, rustc 1.95 crashes on a closure that takes `..body`.
#[cfg(dim2)]
pub(crate) type Rolling<R = f32> = Each<R, 1>;
#[cfg(dim3)]
pub(crate) type Rolling<R = f32> = Each<R, 2>;

shared_structs! {
    /// What a body is. Only edits write it, but for `ASLEEP` and a steered body's acceleration.
    struct Properties {
        [
            /// Of the box around its shape, in its own frame and about its centre.
            half: Vector,
            flags: u32
        ],
        [
            /// Its standing acceleration, with this step's force folded in.
            acceleration: Vector,
            generation: u32
        ],
        tag_low: u32,
        tag_high: u32,
        layer: u32,
        mask: u32,
        static_for: u32,
        /// What `half` does not say of its outline: `SHAPE_*` bits, or else a tile's `EDGE_*` bits.
        shape: u32,
        /// 0 unless dynamic.
        inv_mass: f32,
        /// Square root of the friction, so that a pair's is a product.
        friction_root: f32,
        restitution: f32,
        gravity_scale: f32,
        /// Share of the velocity that damping leaves after one substep.
        retained: f32,
        max_speed: f32,
        /// Mass over inertia, which in 3D is the mean of the principal moments. 0 unless contacts can turn it.
        inv_unit_inertia: f32,
        /// The radius of the circle that fits in its thinnest part, which tolerances are measured in.
        size: f32,
        rolling_friction: Rolling,
        /// This step's torque over that inertia.
        angular_acceleration: AngVector,
        angular_retained: f32,
        /// The diagonal of its inverse inertia in its own frame, times that mean. A compound's shape has the rest.
        #[cfg(dim3)]
        anisotropy: Vector,
        /// The first of its ends of links and joints, or 0.
        first_joint_end: u32,
    }

    /// What only worlds with links, surfaces or sleep keep of a slot.
    struct OptionalState {
        [
            /// The side on which a one-way body is solid, or zero. Edits write this and the next.
            one_way: Vector,
            surface_speed: f32
        ],
        /// While it sleeps, one more than the slot of a body that it fell asleep with. Otherwise 0.
        island: u32,
        /// Seconds for which it has been at rest.
        quiet: f32,
        /// The next four are scratch. This is the job that woke the island that is named after this slot.
        woken_in: Atomic,
        /// Its index, if it is a mover.
        index: u32,
        /// What `island` and `quiet` become if the step is committed.
        next_island: u32,
        next_quiet: f32,
        /// How many links and joints it has, broken ones too. Edits write it.
        joint_count: u32,
        #[cfg(dim3)]
        unused: u32,
    }

    /// A joint as one of its bodies sees it during a step. Impulses are per substep, and positive ones pull.
    struct JointEnd {
        [
            /// From the partner's origin to the body's.
            apart: Vector,
            /// As a half contact names it, or `NONE` for the anchor.
            partner: u32
        ],
        /// The job that filled this in.
        job: u32,
        /// The sum over the bodies that yield.
        inv_mass: f32,
        /// A spring's impulse for each unit of stretch.
        stiffness: f32,
        /// Along the joint. For a spring it is the damping alone.
        impulse: f32,
        /// Across it.
        sway_impulse: Tangential,
        /// What the last pass added to those two.
        sway_step: Tangential,
        step: f32,
        /// The running mean of `impulse`, and the whole pull so far.
        mean_impulse: f32,
        total_impulse: f32,
        /// How fast a sideways move lengthens it in this substep.
        drift: f32,
        /// The sideways stiffness that its tension gives it, times h².
        sway_stiffness: f32,
        snapped: u32,
        unused: [u32; TANGENTS],
    }

    /// A link between centres, or the start of a `GenericJoint`. Its ends are numbered `2 × place + side + 1`, and 0 is
    /// no end.
    struct Joint {
        anchor: Vector,
        /// Two slots. The second is `NONE` for the anchor.
        bodies: [u32; 2],
        /// For each body, its next end.
        next: [u32; 2],
        /// `JOINT_*` bits.
        flags: u32,
        generation: u32,
        length: f32,
        /// A spring's ω² and 2ζω.
        stiffness: f32,
        damping: f32,
        /// The force that breaks it.
        strength: f32,
        /// Steps write the rest. These are the force in the last substep, and its mean over the step.
        tension: f32,
        force: f32,
        /// The running mean of `tension`.
        mean_tension: f32,
        broken: u32,
        #[cfg(dim3)]
        unused: [f32; 3],
        ends: [JointEnd; 2],
    }

    /// The rest of a joint, or of a link with an end off centre. It has `JOINT_ROWS` rows, of which the last is along its
    /// *position*. Only worlds with such a one have these, by the same places as `Joint`.
    struct GenericJoint {
        [
            /// Where it is fixed on each body, with the bounds of its position.
            at_a: Vector,
            low: f32
        ],
        [at_b: Vector, high: f32],
        [
            /// A unit vector in the second body's frame.
            axis: Vector,
            /// A spring's ω².
            stiffness: f32
        ],
        /// The first body's orientation from within the second's, where the joint has not turned.
        rest_orientation: Orientation,
        /// The spring's 2ζω, and the position that it draws toward.
        damping: f32,
        rest_position: f32,
        motor_speed: f32,
        motor_max: f32,
        /// The torque that breaks it.
        torque_strength: f32,
        /// Steps write the rest. These are each row's force in the last substep, and its running mean.
        loads: [f32; JOINT_ROWS],
        mean_loads: [f32; JOINT_ROWS],
        /// Magnitudes of the means over the step.
        force: f32,
        torque: f32,
        position: f32,
        /// The direction of its first row across the axis. It is carried along, so that the loads keep their meaning.
        #[cfg(dim3)]
        across: Vector,
        #[cfg(dim3)]
        unused: u32,
    }

    /// What only worlds with steering keep of a slot.
    struct Steering {
        [
            target_velocity: Vector,
            /// 0 for a body that does not steer.
            max_acceleration: f32
        ],
        [
            /// `Properties::acceleration` without the steering, which each step adds to it.
            standing: Vector,
            unused: u32
        ],
    }

    /// What only worlds with Hertz's law, cohesion or pairs of materials keep of a slot.
    struct BodyMaterial {
        [
            /// The force that it is held at, or zero.
            hold: Vector,
            /// Its material's place in the table of pairs, from 1, or 0.
            number: u32
        ],
        [
            #[cfg(dim3)]
            unused: Vector,
            /// Square root of the cohesion, so that a pair's is a product.
            cohesion_root: f32
        ],
        /// As `Elasticity` has them. Both are 0 for a rigid wall.
        compliance: f32,
        shear_compliance: f32,
        /// Per second, since what one of Hertz's substeps leaves would round to 1.
        damping: f32,
        angular_damping: f32,
    }

    /// The values with which two bodies meet. In the table of pairs, a negative one is left to the rules.
    struct PairMaterial {
        friction: f32,
        restitution: f32,
        rolling_friction: Rolling,
        cohesion: f32,
        /// 1 / E* and 1 / G*.
        compliance: f32,
        shear_compliance: f32,
        unused: u32,
        #[cfg(dim2)]
        spare: u32,
    }

    /// A mover as this step sees it.
    struct Proxy {
        [origin: Vector, inv_mass: f32],
        [
            /// Of the box around its shape, as that is turned.
            half: Vector,
            /// Distance around its path that is searched for partners.
            margin: f32
        ],
        [
            /// Its displacement over the step, if it meets nothing.
            travel: Vector,
            friction_root: f32
        ],
        [acceleration: Vector, restitution: f32],
        slot: u32,
        /// The body's flags, with its grid level and row above them.
        flags: u32,
        /// Its list of half contacts.
        first: u32,
        count: u32,
        size: f32,
        inv_unit_inertia: f32,
        rolling_friction: Rolling,
        angular_acceleration: AngVector,
        #[cfg(dim3)]
        unused: u32,
    }

    /// A mover between two sweeps of the solver. Shaders read it as words.
    struct State {
        /// Displacement from the proxy's origin.
        offset: Vector,
        velocity: Vector,
        /// How it has turned since the step began.
        turn: Turn,
        omega: AngVector,
        /// The partner of its earliest coming impact, or `NO_NOMINEE`, under `MAY_STOP`, `STRAYED` and `LOADED`.
        status: u32,
        /// Inverse of the share of its mass that each row gets.
        inv_share: f32,
    }

    /// A contact of the last step, kept by the pair's owner.
    struct CachedContact {
        /// Impulses are kept as *loads*, the relative accelerations that they give, so that they survive a change of mass or step.
        /// Under Hertz's law the normal, tangent and rolling loads are instead a `Memory`'s overlap, slip and roll.
        other_loads: Each<f32, OTHER_POINTS>,
        /// The partner's slot, under the `CONTACT_POLE` and `CONTACT_WAIT` bits.
        partner: u32,
        /// On the owner.
        rolling_load: AngVector,
        normal_load: f32,
        /// The moment of its normal and rolling impulses over the step: about the centre of the pair's circle, or else its own.
        moment: AngVector,
        total_impulse: f32,
        tangent_load: Tangential,
        /// Friction's impulse on the owner over the step.
        friction_impulse: Tangential,
        depth: f32,
        /// Toward the owner, as two signed 16-bit fractions.
        normal: u32,
        /// The running mean of the normal loads together.
        mean_load: f32,
        /// Which two parts of the bodies touch: see `PART_BITS`.
        parts: u32,
    }

    /// The cached contacts that a slot owns, in order of partner and then of parts.
    struct Extent {
        first: u32,
        count: u32,
    }

    /// A box in the tree of statics. Nodes are in depth-first order, so a walk needs no stack.
    struct Node {
        [
            centre: Vector,
            /// The next node outside this one.
            skip: u32
        ],
        [
            half: Vector,
            /// A leaf's body, or `NONE`.
            slot: u32
        ],
    }

    /// Something that the host is told: a contact, hit, sensor overlap or query result.
    struct Report {
        [normal: Vector, job: u32],
        [point: Vector, kind: u32],
        a: u32,
        a_generation: u32,
        /// For a query, its place in the batch.
        b: u32,
        b_generation: u32,
        /// For a ray, the distance.
        depth: f32,
        /// A contact's impulse, or a hit's speed.
        strength: f32,
        /// For a break, the link or joint.
        joint: u32,
        joint_generation: u32,
    }

    /// A shape to cast, or to look for bodies in. A ray's is a point. Shaders read it as words.
    struct Probe {
        rotation: Rotation,
        origin: Vector,
        /// A cast's unit direction.
        direction: Vector,
        /// As a `Placed` has these three.
        core: Vector,
        radius: f32,
        shape: u32,
        /// How far a cast goes, or how far around a region to look.
        reach: f32,
        mask: u32,
        /// `SENSOR` if sensors are left out, and from `WORLD_SHIFT` on the world to look in.
        scope: u32,
        /// A `FIND_*` constant.
        purpose: u32,
        /// The slot of a body from whose centre `origin` is measured, or `NONE`.
        follows: u32,
    }

    /// The words of a `PATCH_POSE`, which moves a body whose centre is off its origin.
    struct PoseEdit {
        rotation: Rotation,
        /// Its centre in its own frame, before and after.
        old_centre: Vector,
        new_centre: Vector,
        origin: Vector,
        /// Whether to take the origin and the rotation, or else keep the body's.
        sets_origin: u32,
        sets_rotation: u32,
        #[cfg(dim3)]
        unused: u32,
    }

    /// Words to write into one of the lasting arrays. The patches of a job never overlap.
    struct Patch {
        /// A `PATCH_*` constant.
        action: u32,
        /// Word offsets into the array and into the job's words.
        destination: u32,
        source: u32,
        length: u32,
    }

    /// Everything that is constant during a job.
    struct Params {
        [gravity: Vector, dt: f32],
        [
            /// This and its inverse are 0 on an open axis.
            period: Vector,
            /// Length of a substep.
            h: f32
        ],
        [inv_period: Vector, inv_h: f32],
        bounce_speed: f32,
        /// Approach speeds under this are what gravity gives a resting body, and no impact.
        rest_speed: f32,
        hit_speed: f32,
        /// Width of the finest grid level's cells, and its inverse.
        cell: f32,
        inv_cell: f32,
        /// Each world has `1 << table_bits` buckets of the cell table.
        table_bits: u32,
        mover_count: u32,
        node_count: u32,
        /// `LISTENS` when every body listens, else 0.
        listen_all: u32,
        job: u32,
        /// What this job has to look out for: `HAS_*` bits and those that follow them.
        features: u32,
        slot_count: u32,
        joint_count: u32,
        /// Slower than this, a body is at rest.
        sleep_speed: f32,
        /// Solver passes in a substep of a large island.
        passes: u32,
        substeps: u32,
        /// Length of the array of shapes.
        shape_vectors: u32,
        /// Length of the array of materials, and of the table of pairs that it starts with.
        material_vectors: u32,
        pair_vectors: u32,
        /// What every margin grows by. A backend sets it: see `Skin`.
        skin: f32,
        /// As `Dealing` has them. With several worlds, each has its own gravity, rest speed and nodes.
        world_count: u32,
        block: u32,
    }

    /// What each world of a batch has for itself.
    struct WorldParams {
        [gravity: Vector, rest_speed: f32],
        /// Its tree of statics, whose `Node::skip`s count from its first node.
        first_node: u32,
        node_count: u32,
        #[cfg(dim2)]
        unused: u32,
        #[cfg(dim3)]
        unused: [u32; 2],
    }
}

impl Wgsl for [JointEnd; 2] {
    const NAME: &'static str = "array<JointEnd, 2>";
}

impl Params {
    /// Whether it has any of these features.
    #[inline(always)]
    pub(crate) fn has(&self, features: u32) -> bool {
        self.features & features != 0
    }
}
