//! The flags and codes that both backends work with.

use crate::space::{self, TANGENTS};
use crate::wgsl::shared_constants;

shared_constants! {
    const NONE: u32 = u32::MAX;
    /// The most points in a contact.
    const POINTS: u32 = 1 + space::OTHER_POINTS as u32;

    // Bits of `Properties::flags`. A live body that is neither dynamic nor static is kinematic.
    const ALIVE: u32 = 1;
    /// A circle, or a sphere.
    const CIRCLE: u32 = 1 << 1;
    const DYNAMIC: u32 = 1 << 2;
    const STATIC: u32 = 1 << 3;
    const SENSOR: u32 = 1 << 4;
    const SENSES_ALL: u32 = 1 << 5;
    const LISTENS: u32 = 1 << 6;
    /// It has damping or a top speed, or is held.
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
    /// Some body has a bit of `SHAPE_HULLS`.
    const HAS_HULLS: u32 = 1 << 15;
    /// Contacts follow Hertz's law.
    const HERTZ: u32 = 1 << 16;
    const HAS_COHESION: u32 = 1 << 17;
    /// Every pair's surface is decided, starting from what the table of materials says.
    const HAS_MATERIAL_PAIRS: u32 = 1 << 18;

    // Bits of `Properties::shape`.
    /// A polygon, a chain, a mesh or a compound, which is in the array of shapes at `SHAPE_PLACE`.
    const SHAPE_PARTS: u32 = 1 << 31;
    const SHAPE_CAPSULE: u32 = 1 << 30;
    /// A chain, or a mesh.
    const SHAPE_CHAIN: u32 = 1 << 29;
    /// In 3D, a box that is not in the tree of statics. Two boxes meet as hulls there.
    const SHAPE_MOVING_BOX: u32 = if cfg!(dim3) { 1 << 28 } else { 0 };
    const SHAPE_HULLS: u32 = SHAPE_PARTS | SHAPE_CAPSULE | SHAPE_MOVING_BOX;
    const SHAPE_PLACE: u32 = (1 << 28) - 1;

    /// The low bits of a pair's `parts` number the *minor* body's part, and the rest the *major* one's. A chain is the
    /// major one, or else the body in the later slot.
    const PART_BITS: u32 = 10;
    const MOST_CORNERS: u32 = 8;
    /// Vectors for each part of a shape, and before its tree's node 0.
    const HULL_VECTORS: u32 = if cfg!(dim3) { 3 } else { 2 + MOST_CORNERS / 2 };
    const TREE_START: u32 = if cfg!(dim3) { 4 } else { 0 };
    // First bits of the groups in a mesh's triangle that say which of its corners and edges no earlier triangle has.
    const OWNS_CORNER: u32 = 1;
    const OWNS_EDGE: u32 = 1 << 3;
    /// A segment or a triangle has no thickness, so its size is this share of half its length.
    const SEGMENT_SIZE: f32 = 0.05;

    // Bits of `Joint::flags`. A live joint that is neither a rope nor a spring is a rod.
    const JOINT_ALIVE: u32 = 1;
    const JOINT_ROPE: u32 = 1 << 1;
    const JOINT_SPRING: u32 = 1 << 2;
    const JOINT_COLLIDES: u32 = 1 << 3;
    /// It has a `GenericJoint`, which stands for the rope's and the spring's bits. With neither of the next two it is a link.
    const JOINT_GENERIC: u32 = 1 << 4;
    /// A hinge, a ball or a weld. Its rows are the moves and then the turns. The others end with the move along their axis.
    const JOINT_PIVOTS: u32 = 1 << 5;
    /// A slider or a wheel, whose axis turns with the second body.
    const JOINT_SLIDES: u32 = 1 << 6;
    /// A wheel, whose turn is free and has the motor.
    const JOINT_ROLLS: u32 = 1 << 7;
    /// A ball, all of whose turns are free.
    const JOINT_SWIVELS: u32 = 1 << 8;

    /// In `Proxy::flags`: the solver of small islands moves it.
    const IN_SMALL_ISLAND: u32 = 1 << 12;
    // Where `Proxy::flags` keeps the grid level (4 bits) and the low bits of the row.
    const LEVEL_SHIFT: u32 = 13;
    const ROW_SHIFT: u32 = 17;
    /// Those bits are shared among the axes after x.
    const ROW_BITS: u32 = (32 - ROW_SHIFT) / TANGENTS as u32;
    const LEVELS: u32 = 16;

    // Bits of the word that names a partner: its index, or its slot with `PARTNER_STATIC`.
    const PARTNER_INDEX: u32 = (1 << 24) - 1;
    const PARTNER_STATIC: u32 = 1 << 24;
    const PARTNER_NAME: u32 = PARTNER_INDEX | PARTNER_STATIC;
    /// The partner does not yield, and has no half of the pair. Such halves always own their pair.
    const PARTNER_FIXED: u32 = 1 << 25;
    /// The pair is watched but exchanges no impulse.
    const PARTNER_PASSIVE: u32 = 1 << 26;
    /// One of the two has a bit of `SHAPE_HULLS`. They have a pair for each two parts that may touch.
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
    /// Under Hertz's law, `PART_BITS` bits from here on number the body's own part.
    const CONTACT_PART_SHIFT: u32 = 15;
    const CONTACT_PART: u32 = ((1 << PART_BITS) - 1) << CONTACT_PART_SHIFT;
    /// In 3D, three bits name the signed axis from which its tangents are turned.
    const CONTACT_POLE_SHIFT: u32 = 26;
    const CONTACT_POLE: u32 = if cfg!(dim3) { 7 << CONTACT_POLE_SHIFT } else { 0 };
    /// Three bits count the substeps for which its impact has been put off.
    const CONTACT_WAIT_SHIFT: u32 = 29;
    const CONTACT_WAIT: u32 = 7 << CONTACT_WAIT_SHIFT;
    /// In a `StoredContact`, that it has a second half.
    const CONTACT_HAS_REST: u32 = 1 << 24;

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
    /// For `FIND_MOTIONS`. The point is a body's centre. Its rotation is the normal, and in 3D the depth.
    const REPORT_POSE: u32 = 16;
    /// The same. The point is its velocity, and the normal starts with its omega.
    const REPORT_TWIST: u32 = 17;

    // Values of `Probe::purpose`: what to report of the bodies in a region.
    const FIND_ALL: u32 = 0;
    const FIND_NEAREST: u32 = 1;
    const FIND_MOTIONS: u32 = 2;

    /// Where `Probe::scope` has its world.
    const WORLD_SHIFT: u32 = 16;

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
    const PATCH_SPIN: u32 = 12;
    const PATCH_MATERIALS: u32 = 13;

    /// Vectors of four words in the array of materials. It has a `PairMaterial` for each two numbers, as a triangle, and then
    /// each slot's `BodyMaterial`.
    const PAIR_MATERIAL_VECTORS: u32 = 2;
    const BODY_MATERIAL_VECTORS: u32 = space::DIMENSIONS as u32;

    // The sums that a survey has for each cell.
    const SUM_COUNT: u32 = 0;
    const SUM_CONTACTS: u32 = 1;
    const SUM_MASS: u32 = 2;
    const SUM_VOLUME: u32 = 3;
    const SUM_KINETIC: u32 = 4;
    const SUM_POTENTIAL: u32 = 5;
    const SUM_ELASTIC: u32 = 6;
    const SUM_MOMENTUM: u32 = 7;
    /// Arms times impulses: along each axis, and then across each axis and the next.
    const SUM_STRESS: u32 = SUM_MOMENTUM + space::DIMENSIONS as u32;
    const CELL_SUMS: u32 = SUM_STRESS + (space::DIMENSIONS + space::SPIN_AXES) as u32;
    // And for each wall, after `SUM_COUNT`.
    const SUM_IMPULSE: u32 = 1;
    const SUM_MOMENT: u32 = SUM_IMPULSE + space::DIMENSIONS as u32;
    const WALL_SUMS: u32 = SUM_MOMENT + space::SPIN_AXES as u32;
}

/// An element of the array of shapes. `geometry/dim3/baked.rs` has the layout in 3D. In 2D, with n parts, and L the least power of two that is no less, a shape is:
///
/// - a header: n, L and the centroid;
/// - nodes 1 to 2L − 1 of a binary tree, each the centre and half extents of a box. Node k has the children 2k and
///   2k + 1, and node L + i is around part i;
/// - for a chain, each two neighbours among its points, with a ghost vertex before and after them;
/// - for any other, `HULL_VECTORS` for each part: its centre and the half extents of its corners; its radius, size and
///   number of corners; and those corners, anticlockwise and from its centre.
pub(crate) type ShapeVector = [u32; 4];
