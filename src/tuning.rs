//! The solver's constants. Lengths are in *sizes*, the radius of the circle that fits in a body, and rates are per step or substep,
//! so a scene behaves alike in any units. `docs/solver.md` derives them.

use crate::wgsl::shared_constants;

shared_constants! {
    /// Greatest gain of a plain Jacobi pass. The accelerated passes are stable below 1.
    const RELAXATION: f32 = 0.94;
    /// Friction's stiffness as a share of the normal stiffness.
    const FRICTION_WEIGHT: f32 = 0.35;
    /// The same for a contact that is not expected to close within the step.
    const FAR_WEIGHT: f32 = 0.25;
    /// Share of its impulse that a row sheds each substep. This damps swings that take about 2π / LEAK substeps.
    const LEAK: f32 = 0.004;
    /// A resting contact's stiffness as a share of its instant stiffness. The difference is what damps.
    const REST_STIFFNESS: f32 = 0.55;

    /// Steps over which a row's mean impulse is taken. A restart cuts what is above that mean.
    const MEMORY: f32 = 60.0;
    /// An island's sums count in its greatest m (size / h)² over this, which leaves 64 bits room for any speed.
    const SUM_SCALE: f32 = 4.398_046_5e12;

    /// The most bodies in a small island, and the most partners that one of them may have.
    const SMALL_ISLAND: u32 = 256;
    /// Passes in a substep of a small island: this many for each body, times the root of its greatest ratio of masses,
    const PASSES_PER_BODY: f32 = 6.0;
    /// up to this many.
    const MOST_PASSES: u32 = 32;
    /// Plain passes that follow those. Chebyshev's leave a few percent of a sudden stop as a bounce.
    const PLAIN_PASSES: u32 = 3;
    /// A small island stops after one pass if all of them would change no speed by this many sizes a step.
    const CONVERGED: f32 = 2e-5;
    /// It takes another cycle of twice the passes while a row's speed is wrong by this many sizes a step.
    const UNSETTLED: f32 = 4e-4;
    /// The longest cycle is 2 √(ratio of masses) times as long as the first, up to this many times,
    const LONGEST_CYCLE: u32 = 16;
    /// and takes no thread through more contacts than this.
    const VISITS_PER_CYCLE: u32 = 8192;

    /// Overlap, in sizes, that is rounding error and no contact.
    const TOUCH_SLOP: f32 = 1e-4;
    /// Gap, in sizes, up to which a contact that has begun lasts.
    const CONTACT_TOLERANCE: f32 = 0.02;
    /// Boxes whose corners overlap by less than this many sizes slide past each other.
    const CORNER_SLOP: f32 = 0.02;
    /// A chain that bends by fewer radians than this goes straight on.
    const STRAIGHT_JOIN: f32 = 2e-4;
    /// The steepest that a hull's edge counts as, against the plane of its contact. Heights on a steeper one are noise.
    const STEEPEST: f32 = 4.0;
    /// The sine of the least angle by which a normal leans toward one end of a segment.
    const LEAN: f32 = 1e-4;
    /// The square of the least sine between two edges whose cross product is tried as an axis.
    const CROSSING: f32 = 1e-6;
    /// The most steps in a sweep of two hulls. Flat ones need a few, and round ones double their digits with each.
    const SWEEP_STEPS: u32 = 20;
    /// Gap or step between two tiles, in sizes, that counts as flush.
    const FLUSH: f32 = 2e-3;
    /// Overlap, in sizes, beyond what its load explains, that a pair keeps without being pushed apart.
    const PUSH_SLOP: f32 = 0.02;
    /// A contact's spring presses on that much of it too, which is what frees a light body from between heavy ones.
    /// With fewer substeps than this it presses on more, so as to take no longer.
    const PRESSING_SUBSTEPS: f32 = 8.0;
    /// Speed at which the rest is removed, in sizes per step. Faster reads as an explosion.
    const PUSH_SPEED: f32 = 0.1;
    /// Share of a very deep overlap that is removed per step, so that a buried grain surfaces soon.
    const PUSH_SHARE: f32 = 0.05;

    /// Least cosine between a pair's normals in two steps, for its impulses to carry over.
    const SAME_NORMAL: f32 = 0.8;

    /// Substeps that an impact waits for its turn before it is solved as a soft contact.
    const MAX_WAIT: u32 = 7;
    /// Restitution from which an impact waits even beside a load.
    const ELASTIC: f32 = 0.99;
    /// Impacts fewer substeps apart than this are simultaneous.
    const SIMULTANEOUS: f32 = 0.01;
    /// Rounds in which a body's mass is shared out among simultaneous impacts.
    const SHARING_ROUNDS: u32 = 8;
    /// They have settled once no share changes by more than this part of itself, which bounds the error of the energy.
    const SHARED: f32 = 1e-3;
    /// Speed of approach, in sizes per substep, that is rounding error and no impact.
    const CREEP: f32 = 1e-6;

    /// Distance, in sizes, around a body's path that is searched for partners.
    const MARGIN: f32 = 0.05;
    /// A moving body's margin grows by this share of its travel, since it may be deflected, up to a limit in sizes.
    const MARGIN_PER_TRAVEL: f32 = 0.5;
    const MARGIN_OF_TRAVEL_LIMIT: f32 = 0.25;
    /// Deepest, in sizes, that a body may sink into another or stray from its searched path. Under 1, so that its
    /// centre never crosses a surface.
    const SINK: f32 = 0.5;
    /// Deepest, in sizes, that sliding along one static may take a body into another.
    const SINK_LIMIT: f32 = 0.75;
    /// A move at less than this angle to a surface was turned along it, and passes.
    const GLANCE: f32 = 1e-3;
    /// Speed, in sizes per substep, above which dynamic pairs are guarded against passing through each other.
    const FAST: f32 = 0.1;
    /// A body this many times larger, and its square times heavier, carries a small one before it as a wall would.
    const CARRY_RATIO: f32 = 4.0;

    /// Stretch, as a share of a joint's length, that is not pushed out.
    const JOINT_SLOP: f32 = 1e-3;
    /// Share of the stretch that no load explains, as after a teleport, that is removed per substep.
    const JOINT_PUSH: f32 = 0.25;
    /// Sideways stiffness of a taut joint, in m / h², that may stay explicit.
    const SAFE_SWAY: f32 = 0.25;
    /// The spin, in radians a substep, that a joint's warm start may give in error in a large island.
    const SAFE_KICK: f32 = 0.05;
    /// The stiffest spring, in m / h², where each body's mass is divided among its joints.
    const SPRING_LIMIT: f32 = 0.25;
    /// The most, in radians a substep, that a joint turns a body to close a gap. Its rows hold only for small turns.
    const PUSH_TURN: f32 = 0.25;
    /// Share of its strength at which a joint breaks. Its load is cut to that strength, give or take rounding.
    const BREAKING: f32 = 0.9999;
    /// Stands for no limit on a joint's position, and is still finite over a substep.
    const NO_LIMIT: f32 = 1e18;
    /// A joint's stiffest spring, in impulse for a unit of position. It stays finite times any position.
    const STIFFEST: f32 = 1e28;

    /// Least cosine between a one-way body's direction and a normal that it stops.
    const ONE_WAY_COSINE: f32 = 0.7;
    /// Overlap, in sizes, beyond which a body is on its way through a one-way body, and not landing on it. Under Hertz's
    /// law any overlap is, since it would throw the body out.
    const ONE_WAY_DEPTH: f32 = 0.25;

    /// Seconds that all of an island has to be at rest before it sleeps.
    const SLEEP_TIME: f32 = 0.5;
    /// At rest is slower than this many sizes a second, and than `Params::sleep_speed`.
    const SLEEP_SPEED: f32 = 0.1;
    /// A linked body is at rest only if it would take this many seconds to gain that speed, or a slow swing would freeze.
    const LINKED_PATIENCE: f32 = 5.0;

    /// The restitution that Hertz's law takes for any less. No damping gives 0.
    const LEAST_RESTITUTION: f32 = 0.01;
    /// A contact's damping along its tangents, over that along its normal. That gives a sphere about the same ratio in both.
    const SLIP_DAMPING: f32 = 0.5;
    /// The damping of its springs against rolling and twisting, over √(stiffness × mass).
    const ROLL_DAMPING: f32 = 0.3;
    /// The cosine between two normals of one surface.
    const SAME_SURFACE: f32 = 0.9999;
    /// The overlap of a pair that is too far apart to have a memory.
    const APART: f32 = -1e30;

    /// Two units in the last place of an `f32`.
    const ROUNDING: f32 = 2.4e-7;
    /// Bounds on speed and position that keep every product finite.
    const SPEED_BOUND: f32 = 1e9;
    const POSITION_BOUND: f32 = 1e9;
    /// Stands for "never" or "no limit", since shaders cannot rely on infinity.
    const HUGE: f32 = 1e30;
    /// Stands in for zero as a divisor.
    const TINY: f32 = 1e-18;

    /// A body goes in the finest grid level whose cell is at least its half extent over this.
    const CELL_FILL: f32 = 0.9;
    /// A search of more rows than this reads every mover instead.
    const MAX_ROWS: u32 = 4096;
    /// A search of this many rows along an axis can tell them apart, even across a periodic edge.
    const FEWEST_KEYS: u32 = 8;
    /// 2³² over the golden ratio, or in 3D over the plastic number and its square, which spread rows the most evenly.
    const ROW_TURN: u32 = if cfg!(dim3) { 0xC13F_A9A9 } else { 0x9E37_79B9 };
    const LAYER_TURN: u32 = 0x91E1_0DA5;
}
