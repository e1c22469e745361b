//! Advice about settings that do not suit the bodies.

mod crowd;
mod materials;
mod paddles;
mod springs;
mod weights;

use super::World;
use crate::settings::MAX_SUBSTEPS;
use crate::space::Vector;
use crate::{Body, BodyId, Kind, Settings};

/// Free fall in a step, in sizes, above which piles overlap visibly at eight substeps.
const FALL_PER_STEP: f32 = 0.1;
/// The fall in a step, in sizes, that is suggested instead. It is that of the standard scenes.
const ADVISED_FALL: f32 = 0.005;
/// Height, in sizes, from which a dropped body should be able to bounce.
const DEAD_DROP: f32 = 20.0;
const STEPS_PER_SWING: f32 = 10.0;

/// Gives the words by which the user knows a body.
type Names<'a> = &'a dyn Fn(BodyId) -> String;

fn is_loose(body: &Body) -> bool {
    body.get_kind() == Kind::Dynamic && !body.sensor
}

/// The setting that makes a substep at least this many times shorter.
fn shorter_substep(settings: &Settings, factor: f32) -> String {
    let substeps = (settings.get_substeps() as f32 * factor).floor() + 1.0;
    if substeps <= MAX_SUBSTEPS as f32 {
        format!("substeps = {substeps}")
    } else {
        // Rounding to two digits may add a twentieth.
        format!("dt = {:.1e}", 0.95 * settings.dt / factor)
    }
}

impl World {
    /// Says what is past the solver, and what to try: a step, a restitution threshold or a period that does not suit the
    /// bodies, a body that is too heavy for those that may bear it, a spring that is too stiff, a paddle that turns too
    /// fast, a crowd that starts in one place, or a material that means nothing. It also says why a GPU was passed over. It looks at every body, so call
    /// it after building a scene, not each frame.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings_with_names(&|body| body.to_string())
    }

    /// The [`warnings`](Self::warnings), with each body called by a name of your own.
    pub fn warnings_with_names(&self, name: &dyn Fn(BodyId) -> String) -> Vec<String> {
        let settings = &self.settings;
        let bodies = || self.ids().map(|id| &self.slots.all[id.slot()].body);
        let movers = || bodies().filter(|body| is_loose(body));
        let (dt, gravity) = (settings.get_dt(), settings.get_gravity().length());
        let mut warnings = Vec::from_iter(self.fallback.clone());

        let mut sizes: Vec<f32> = movers().map(|body| body.shape.size()).collect();
        warnings.extend(self.material_warnings(name));
        if !sizes.is_empty() && !settings.is_hertz() {
            let middle = sizes.len() / 2;
            let size = *sizes.select_nth_unstable_by(middle, f32::total_cmp).1;
            let step_at_eight_substeps = 8.0 * dt / settings.get_substeps() as f32;
            if gravity * step_at_eight_substeps.powi(2) > FALL_PER_STEP * size {
                let advised = (ADVISED_FALL * size / gravity).sqrt() * (dt / step_at_eight_substeps).min(1.0);
                warnings.push(format!(
                    "a step (dt) of {dt:.2e} s is too long for bodies {:.2e} across: they will sink into each other; \
                     try dt = {advised:.1e}",
                    2.0 * size
                ));
            } else {
                // A step that is too long for every body would only be found again in these.
                warnings.extend(self.weight_warnings(name).chain(self.spring_warning(name)));
            }
            let (threshold, pull) =
                (settings.get_restitution_threshold(), gravity.max(9.8 * settings.get_units_per_metre()));
            if threshold * threshold > 2.0 * pull * DEAD_DROP * size && bodies().any(|body| body.restitution > 0.0) {
                warnings.push(format!(
                    "a restitution threshold of {threshold} is too high for bodies {:.2e} across: few will bounce; \
                     try restitution_threshold = {:.1e}",
                    2.0 * size,
                    (0.2 * pull * size).sqrt()
                ));
            }
        }

        let frequency = bodies().filter_map(Body::get_oscillation).map(|shake| shake.frequency).fold(0.0, f32::max);
        if frequency * dt * STEPS_PER_SWING > 1.001 {
            let advised = 0.5 / (frequency * STEPS_PER_SWING);
            warnings.push(format!(
                "a step (dt) of {dt:.2e} s is too long to follow a frequency of {frequency} Hz; try dt = {advised:.1e}"
            ));
        }
        let period = settings.get_periodic();
        if movers().any(|body| (period.cmpgt(Vector::ZERO) & period.cmplt(4.0 * body.shape.half_extent())).any()) {
            warnings.push(
                "a body is over half a period across: it meets only the nearest image of each other body".to_owned(),
            );
        }
        warnings
            .extend(self.paddle_warning(name).into_iter().filter(|_| !settings.is_hertz()).chain(self.crowd_warning()));
        warnings
    }
}
