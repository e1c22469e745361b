//! The data that both backends work on.
//!
//! A *slot* is a body's place in the arrays that last: `Properties`, `Motion` and `Extent`. A *mover* is a body that
//! is not in the tree of statics. Each step sorts the movers by grid cell; their place in that order is their *index*
//! into the scratch arrays, `Proxy` and `State`.

use glam::Vec2;

use crate::wgsl::{Atomic, Wgsl, shared_constants, shared_structs};

shared_structs! {
    /// What a body is. Only edits write it, but for `ASLEEP` and a steered body's acceleration.
    struct Properties {
        /// Of the box around its shape, in its own frame and about its centre.
        half: Vec2,
        /// Its standing acceleration, with this step's force folded in.
        acceleration: Vec2,
        flags: u32,
        generation: u32,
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
        /// Mass over inertia. 0 unless contacts can turn it.
        inv_unit_inertia: f32,
        rolling_friction: f32,
        /// From this step's torque.
        angular_acceleration: f32,
        angular_retained: f32,
        /// The radius of the circle that fits in its thinnest part, which tolerances are measured in.
        size: f32,
        /// The first of its ends of links and joints, or 0.
        first_joint_end: u32,
    }

    /// Where a body's *centre* is: a dynamic body's centre of mass, and any other's origin. Only edits and the commit
    /// write it.
    struct Motion {
        position: Vec2,
        previous: Vec2,
        velocity: Vec2,
        /// Travel too small for `position` to hold, carried to the next step.
        remainder: Vec2,
        /// The cosine and sine of `angle`, kept apart since a large angle has lost the digits that they need.
        rotation: Vec2,
        angle: f32,
        previous_angle: f32,
        /// Turn too small for `angle` to hold.
        angle_remainder: f32,
        omega: f32,
    }

    /// What only worlds with links, surfaces or sleep keep of a slot.
    struct OptionalState {
        /// The side on which a one-way body is solid, or zero. Edits write this and the next.
        one_way: Vec2,
        surface_speed: f32,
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
    }

    /// A joint as one of its bodies sees it during a step. Impulses are per substep, and positive ones pull.
    struct JointEnd {
        /// From the partner's origin to the body's.
        apart: Vec2,
        /// As a half contact names it, or `NONE` for the anchor.
        partner: u32,
        /// The job that filled this in.
        job: u32,
        /// The sum over the bodies that yield.
        inv_mass: f32,
        /// A spring's impulse for each unit of stretch.
        stiffness: f32,
        /// Along the joint. For a spring it is the damping alone.
        impulse: f32,
        /// Across it.
        sway_impulse: f32,
        /// What the last pass added to those two.
        step: f32,
        sway_step: f32,
        /// The running mean of `impulse`, and the whole pull so far.
        mean_impulse: f32,
        total_impulse: f32,
        /// How fast a sideways move lengthens it in this substep.
        drift: f32,
        /// The sideways stiffness that its tension gives it, times h².
        sway_stiffness: f32,
        snapped: u32,
        unused: u32,
    }

    /// A link between centres, or the start of a `GenericJoint`. Its ends are numbered `2 × place + side + 1`, and 0 is
    /// no end.
    struct Joint {
        anchor: Vec2,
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
        ends: [JointEnd; 2],
    }

    /// The rest of a joint, or of a link with an end off centre. It has three rows, of which the last is along its
    /// *position*. Only worlds with such a one have these, by the same places as `Joint`.
    struct GenericJoint {
        /// Where it is fixed, and a unit axis in the second body's frame.
        at_a: Vec2,
        at_b: Vec2,
        axis: Vec2,
        /// The first body's angle less the second's, where the joint has not turned.
        rest_angle: f32,
        /// The bounds of its position.
        low: f32,
        high: f32,
        /// A spring's ω² and 2ζω, and the position that it draws toward.
        stiffness: f32,
        damping: f32,
        rest_position: f32,
        motor_speed: f32,
        motor_max: f32,
        /// The torque that breaks it.
        torque_strength: f32,
        /// Steps write the rest. These are each row's force in the last substep, and its running mean.
        loads: [f32; 3],
        mean_loads: [f32; 3],
        /// Magnitudes of the means over the step.
        force: f32,
        torque: f32,
        position: f32,
    }

    /// What only worlds with steering keep of a slot.
    struct Steering {
        target_velocity: Vec2,
        /// `Properties::acceleration` without the steering, which each step adds to it.
        standing: Vec2,
        /// 0 for a body that does not steer.
        max_acceleration: f32,
        unused: u32,
    }

    /// A mover as this step sees it.
    struct Proxy {
        origin: Vec2,
        /// Of the box around its shape, as that is turned.
        half: Vec2,
        /// Its displacement over the step, if it meets nothing.
        travel: Vec2,
        acceleration: Vec2,
        inv_mass: f32,
        /// Distance around its path that is searched for partners.
        margin: f32,
        friction_root: f32,
        restitution: f32,
        slot: u32,
        /// The body's flags, with its grid level and row above them.
        flags: u32,
        /// Its list of half contacts.
        first: u32,
        count: u32,
        size: f32,
        inv_unit_inertia: f32,
        rolling_friction: f32,
        angular_acceleration: f32,
    }

    /// A mover between two sweeps of the solver.
    struct State {
        /// Displacement from the proxy's origin.
        offset: Vec2,
        velocity: Vec2,
        /// The angle turned since the step began.
        turn: f32,
        omega: f32,
        /// The partner of its earliest coming impact, or `NO_NOMINEE`, under `MAY_STOP`, `STRAYED` and `LOADED`.
        status: u32,
        /// Inverse of the share of its mass that each row gets.
        inv_share: f32,
    }

    /// A contact of the last step, kept by the pair's owner.
    struct CachedContact {
        /// The partner's slot, under the `CONTACT_WAIT` bits.
        partner: u32,
        /// Impulses as the relative accelerations that they give, so that they survive a change of mass or step.
        normal_load: f32,
        tangent_load: f32,
        total_impulse: f32,
        depth: f32,
        /// Toward the owner, as two signed 16-bit fractions.
        normal: u32,
        /// A second point's load, and that of rolling friction on the owner.
        second_load: f32,
        rolling_load: f32,
        /// The running mean of the two normal loads together.
        mean_load: f32,
        /// Friction's impulse on the owner over the step, along the normal turned anticlockwise.
        friction_impulse: f32,
        /// The moment of its normal and rolling impulses over the step: about the centre of the pair's circle, or else its own.
        moment: f32,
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
        centre: Vec2,
        half: Vec2,
        /// The next node outside this one.
        skip: u32,
        /// A leaf's body, or `NONE`.
        slot: u32,
    }

    /// Something that the host is told: a contact, hit, sensor overlap or query result.
    struct Report {
        normal: Vec2,
        point: Vec2,
        job: u32,
        kind: u32,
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

    /// A shape to cast, or to look for bodies in. A ray's is a point.
    struct Probe {
        origin: Vec2,
        rotation: Vec2,
        /// A cast's unit direction.
        direction: Vec2,
        /// As a `Placed` has these three.
        core: Vec2,
        radius: f32,
        shape: u32,
        /// How far a cast goes, or how far around a region to look.
        reach: f32,
        mask: u32,
        /// `SENSOR` if sensors are left out, else 0.
        ignored: u32,
        /// A `FIND_*` constant.
        purpose: u32,
        /// The slot of a body from whose centre `origin` is measured, or `NONE`.
        follows: u32,
        unused: u32,
    }

    /// The words of a `PATCH_POSE`, which moves a body whose centre is off its origin.
    struct PoseEdit {
        /// Its centre in its own frame, before and after.
        old_centre: Vec2,
        new_centre: Vec2,
        origin: Vec2,
        rotation: Vec2,
        /// Whether to take those two, or else keep the body's.
        sets_origin: u32,
        sets_rotation: u32,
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
        gravity: Vec2,
        /// Both are 0 on an open axis.
        period: Vec2,
        inv_period: Vec2,
        dt: f32,
        /// Length of a substep.
        h: f32,
        inv_h: f32,
        bounce_speed: f32,
        /// Approach speeds under this are what gravity gives a resting body, and no impact.
        rest_speed: f32,
        hit_speed: f32,
        /// Width of the finest grid level's cells, and its inverse.
        cell: f32,
        inv_cell: f32,
        /// The cell table has `1 << table_bits` buckets.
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
    }
}

shared_constants! {
    const NONE: u32 = u32::MAX;

    // Bits of `Properties::flags`. A live body that is neither dynamic nor static is kinematic.
    const ALIVE: u32 = 1;
    const CIRCLE: u32 = 1 << 1;
    const DYNAMIC: u32 = 1 << 2;
    const STATIC: u32 = 1 << 3;
    const SENSOR: u32 = 1 << 4;
    const SENSES_ALL: u32 = 1 << 5;
    const LISTENS: u32 = 1 << 6;
    /// It has damping or a top speed.
    const LIMITED: u32 = 1 << 7;
    const LINKED: u32 = 1 << 8;
    /// It is one-way or a conveyor.
    const SURFACED: u32 = 1 << 9;
    const ASLEEP: u32 = 1 << 10;
    /// In this step it does not sleep, and wakes what it is near.
    const RESTLESS: u32 = 1 << 11;
    /// Above those bits, `Properties::flags` has the group.
    const GROUP_SHIFT: u32 = 12;
    const BODY_FLAGS: u32 = (1 << GROUP_SHIFT) - 1;

    // Bits of `Params::features`.
    const HAS_LINKS: u32 = 1;
    const HAS_SURFACES: u32 = 1 << 1;
    const HAS_HOOK: u32 = 1 << 2;
    const HAS_SENSORS: u32 = 1 << 3;
    const HAS_LISTENERS: u32 = 1 << 4;
    /// The world has an `OptionalState` for each slot.
    const HAS_OPTIONAL_STATE: u32 = 1 << 5;
    /// Bodies may be asleep, or fall asleep.
    const SLEEPS: u32 = 1 << 6;
    /// An edit has made some body `RESTLESS`.
    const DISTURBED: u32 = 1 << 7;
    /// Every body is as if it were.
    const WAKE_ALL: u32 = 1 << 8;
    /// The solver finds islands.
    const ISLANDS: u32 = 1 << 9;
    /// Some body can turn, or has an angle or an angular velocity.
    const HAS_ROTATION: u32 = 1 << 10;
    /// Some mover is no circle.
    const HAS_BOXES: u32 = 1 << 11;
    const HAS_ROLLING_FRICTION: u32 = 1 << 12;
    const HAS_GENERIC_JOINTS: u32 = 1 << 13;
    const HAS_STEERING: u32 = 1 << 14;
    /// Some body is neither a circle nor a box.
    const HAS_HULLS: u32 = 1 << 15;

    // Bits of `Properties::shape`.
    /// A polygon, a chain or a compound, which is in the array of shapes at `SHAPE_PLACE`.
    const SHAPE_PARTS: u32 = 1 << 31;
    const SHAPE_CAPSULE: u32 = 1 << 30;
    const SHAPE_HULLS: u32 = SHAPE_PARTS | SHAPE_CAPSULE;
    const SHAPE_CHAIN: u32 = 1 << 29;
    const SHAPE_PLACE: u32 = SHAPE_CHAIN - 1;

    /// The low bits of a pair's `parts` number the *minor* body's part, and the rest the *major* one's. A chain is the
    /// major one, or else the body in the later slot.
    const PART_BITS: u32 = 10;
    const MOST_CORNERS: u32 = 8;
    const HULL_VECTORS: u32 = 2 + MOST_CORNERS / 2;
    /// A segment has no thickness, so its size is this share of half its length.
    const SEGMENT_SIZE: f32 = 0.05;

    // Bits of `Joint::flags`. A live joint that is neither a rope nor a spring is a rod.
    const JOINT_ALIVE: u32 = 1;
    const JOINT_ROPE: u32 = 1 << 1;
    const JOINT_SPRING: u32 = 1 << 2;
    const JOINT_COLLIDES: u32 = 1 << 3;
    /// It has a `GenericJoint`, which stands for the rope's and the spring's bits. With neither of the next two it is a link.
    const JOINT_GENERIC: u32 = 1 << 4;
    /// A hinge or a weld. Its rows are y, x and the turn, where those of the others are across, the turn and along.
    const JOINT_PIVOTS: u32 = 1 << 5;
    /// A slider or a wheel, whose axis turns with the second body.
    const JOINT_SLIDES: u32 = 1 << 6;
    /// A wheel, whose turn is free and has the motor.
    const JOINT_ROLLS: u32 = 1 << 7;

    /// In `Proxy::flags`: the solver of small islands moves it.
    const IN_SMALL_ISLAND: u32 = 1 << 12;
    // Where `Proxy::flags` keeps the grid level (4 bits) and the low bits of the row.
    const LEVEL_SHIFT: u32 = 13;
    const ROW_SHIFT: u32 = 17;
    const LEVELS: u32 = 16;

    // Bits of the word that names a partner: its index, or its slot with `PARTNER_STATIC`.
    const PARTNER_INDEX: u32 = (1 << 24) - 1;
    const PARTNER_STATIC: u32 = 1 << 24;
    const PARTNER_NAME: u32 = PARTNER_INDEX | PARTNER_STATIC;
    /// The partner does not yield, and has no half of the pair. Such halves always own their pair.
    const PARTNER_FIXED: u32 = 1 << 25;
    /// The pair is watched but exchanges no impulse.
    const PARTNER_PASSIVE: u32 = 1 << 26;
    /// One of the two is neither a circle nor a box. They have a pair for each two parts that may touch.
    const PARTNER_HULLS: u32 = 1 << 27;

    // Bits of a half contact's flags.
    /// Its stiffness, in 255ths of a full one.
    const CONTACT_WEIGHT: u32 = 255;
    /// The pair was in contact in the last step.
    const CONTACT_TOUCHED: u32 = 1 << 8;
    /// A hit has been reported in this step.
    const CONTACT_HIT: u32 = 1 << 9;
    /// A one-way body or the hook lets the pair pass, which makes it passive.
    const CONTACT_REFUSED: u32 = 1 << 10;
    /// A sensor's pair has overlapped in this step.
    const CONTACT_SENSED: u32 = 1 << 11;
    /// In this substep it is an impact or waits to be one, so the passes leave it alone.
    const CONTACT_HELD: u32 = 1 << 12;
    /// And the impact takes place.
    const CONTACT_STRIKES: u32 = 1 << 13;
    /// Of a large island's pairs of parts, the one whose impact its body has nominated.
    const CONTACT_NOMINATED: u32 = 1 << 14;
    /// Three bits count the substeps for which its impact has been put off.
    const CONTACT_WAIT_SHIFT: u32 = 29;
    const CONTACT_WAIT: u32 = 7 << CONTACT_WAIT_SHIFT;

    // Values in `State::status`.
    const NO_NOMINEE: u32 = PARTNER_NAME;
    /// It may stop short in the coming substep, so fast followers keep their distance.
    const MAY_STOP: u32 = 1 << 31;
    /// It has left its swept bound in this step.
    const STRAYED: u32 = 1 << 30;
    /// One of its contacts bears a load.
    const LOADED: u32 = 1 << 29;

    // First bits of the groups in a tile's internal edges. Faces count −, +; corners count x + 2y, with 1 for +.
    const EDGE_FACE_X: u32 = 1;
    const EDGE_FACE_Y: u32 = 1 << 2;
    const EDGE_CORNER_X: u32 = 1 << 4;
    const EDGE_CORNER_Y: u32 = 1 << 8;
    // Each side's face with its two corners.
    const EDGES_LEFT: u32 = EDGE_FACE_X | (0b0101 * EDGE_CORNER_X);
    const EDGES_RIGHT: u32 = EDGES_LEFT << 1;
    const EDGES_BOTTOM: u32 = EDGE_FACE_Y | (0b0011 * EDGE_CORNER_Y);
    const EDGES_TOP: u32 = (EDGE_FACE_Y << 1) | (0b1100 * EDGE_CORNER_Y);

    // Values of `Report::kind`.
    const REPORT_CONTACT: u32 = 0;
    const REPORT_HIT: u32 = 1;
    const REPORT_FOUND: u32 = 2;
    /// With either or both of the next two bits.
    const REPORT_SENSOR: u32 = 4;
    /// The pair overlapped at some time in the step.
    const SENSED_OVERLAP: u32 = 1;
    /// The pair ended the step within the contact tolerance.
    const SENSED_NEAR: u32 = 2;
    const REPORT_BROKE: u32 = 8;
    const REPORT_WOKE: u32 = 9;
    const REPORT_SLEPT: u32 = 10;
    const REPORT_JOINT_BROKE: u32 = 11;
    /// For `FIND_MOTIONS`. The point is a body's centre, and the normal its rotation.
    const REPORT_POSE: u32 = 16;
    /// The same. The point is its velocity, and the strength its omega.
    const REPORT_TWIST: u32 = 17;

    // Values of `Probe::purpose`: what to report of the bodies in a region.
    const FIND_ALL: u32 = 0;
    const FIND_NEAREST: u32 = 1;
    const FIND_MOTIONS: u32 = 2;

    // Values of `Patch::action`.
    const PATCH_PROPERTIES: u32 = 0;
    const PATCH_MOTIONS: u32 = 1;
    const PATCH_ADD_TO_MOTIONS: u32 = 2;
    const PATCH_MOVERS: u32 = 3;
    const PATCH_NODES: u32 = 4;
    const PATCH_EXTENTS: u32 = 5;
    const PATCH_OPTIONAL_STATES: u32 = 6;
    const PATCH_JOINTS: u32 = 7;
    const PATCH_GENERIC_JOINTS: u32 = 8;
    const PATCH_STEERINGS: u32 = 9;
    const PATCH_SHAPES: u32 = 10;
    const PATCH_POSE: u32 = 11;
}

/// An element of the array of shapes. With n parts, and L the least power of two that is no less, a shape is:
///
/// - a header: n, L and the centroid;
/// - nodes 1 to 2L − 1 of a binary tree, each the centre and half extents of a box. Node k has the children 2k and
///   2k + 1, and node L + i is around part i;
/// - for a chain, each two neighbours among its points, with a ghost vertex before and after them;
/// - for any other, `HULL_VECTORS` for each part: its centre and the half extents of its corners; its radius, size and
///   number of corners; and those corners, anticlockwise and from its centre.
pub(crate) type ShapeVector = [u32; 4];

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
