//! Finds materials and settings under which a granular result means nothing.

use super::{Names, is_loose};
use crate::geometry::Bounds;
use crate::space::{Vector, Widen};
use crate::{Body, BodyId, World};

/// In kilograms for a cubic metre, four times that of any metal.
const UNHEARD_OF_DENSITY: f32 = 1e5;
/// The overlap, in sizes, at which Hertz's law for small overlaps has long stopped holding.
const DEEPEST: f32 = 0.3;
/// The travel in a step, in sizes, at which most of a body's partners are ones that it never touches.
const FARTHEST: f32 = 8.0;
/// Cohesion times dt² over mass, in sizes, at which a pull that is steady through a step keeps rigid grains from resting.
const FARTHEST_PULL: f32 = 0.25;
/// With fewer bodies than this, a world is a test of one contact and no bulk.
const BULK: usize = 16;

impl World {
    pub(super) fn material_warnings(&self, name: Names<'_>) -> Vec<String> {
        let settings = &self.settings;
        let all = || self.ids().map(|id| (id, &self.slots.all[id.slot()].body));
        let grains = || all().filter(|(_, body)| is_loose(body) && !body.is_wall());
        let worst = |measure: &dyn Fn(&Body) -> f32| {
            grains().map(|(id, body)| (id, body, measure(body))).max_by(|a, b| a.2.total_cmp(&b.2))
        };
        let mut warnings = Vec::new();
        let is_too_dense = |(_, body): &(BodyId, &Body)| {
            let size = body.shape.bounding_radius() / settings.get_units_per_metre();
            let feels_its_mass = settings.is_hertz() || body.cohesion > 0.0;
            feels_its_mass && body.get_mass() == 1.0 && 4.0 * size.powi(3) * UNHEARD_OF_DENSITY < 1.0
        };
        warnings.extend(grains().find(is_too_dense).map(|(id, body)| {
            let across = 2.0 * body.shape.bounding_radius();
            format!("{} is {across:.1e} across and has a mass of 1, which no material has; give it a density", name(id))
        }));
        if !settings.is_hertz() {
            let stiff = grains().find(|(_, body)| body.youngs_modulus.is_some());
            let unused = |(id, _)| format!("the youngs_modulus of {} has no effect; try contact = \"hertz\"", name(id));
            warnings.extend(stiff.map(unused));
            let pulled = |body: &Body| body.cohesion * settings.dt.powi(2) / (body.get_mass() * body.shape.size());
            if let Some((id, _, sizes)) = worst(&pulled).filter(|found| found.2 > FARTHEST_PULL) {
                warnings.push(format!(
                    "the cohesion of {} is too strong for one pull a step, and will shake it; try dt = {:.0e}, or contact = \"hertz\"",
                    name(id),
                    settings.dt * (0.4 * FARTHEST_PULL / sizes).sqrt()
                ));
            }
            return warnings;
        }
        if !settings.rotation && grains().filter(|(_, body)| body.friction > 0.0).nth(BULK).is_some() {
            warnings.push("grains that cannot roll are far stronger than real ones; try rotation = true".to_owned());
        }
        let given = [
            ("restitution_threshold", settings.restitution_threshold.is_some()),
            ("passes", settings.passes.is_some()),
        ];
        let ignored = given.into_iter().filter(|(_, is_given)| *is_given);
        warnings.extend(ignored.map(|(key, _)| format!("{key} has no effect under contact = \"hertz\"")));

        // A body may fall as far as the lowest of them, or the top of the lowest wall.
        let around = |body: &Body| Bounds { low: body.position.widened(), high: body.position.widened() };
        let (extent, gravity) = (all().map(|(_, body)| around(body)).collect::<Bounds>(), settings.get_gravity());
        let bottom =
            Vector::from(std::array::from_fn(|k| if gravity[k] < 0.0 { extent.low[k] } else { extent.high[k] } as f32));
        let speed = |body: &Body| {
            let fall = (body.gravity_scale * gravity.dot(bottom - body.position)).max(0.0);
            (body.velocity.length_squared() + 2.0 * fall).sqrt().min(body.max_speed.unwrap_or(f32::INFINITY))
        };
        if let Some((id, body, depth)) =
            worst(&|body| depth_of_impact(body, speed(body))).filter(|found| found.2 > DEEPEST)
        {
            warnings.push(format!(
                "{} is too soft: a landing at {:.1e} would press it {:.0}% of its size in; try a youngs_modulus {:.0e} times as great",
                name(id),
                speed(body),
                100.0 * depth,
                (depth / 0.1).powf(2.5)
            ));
        }
        let travel = |body: &Body| speed(body) * settings.dt / body.shape.size();
        if let Some((id, _, sizes)) = worst(&travel).filter(|found| found.2 > FARTHEST && grains().nth(BULK).is_some())
        {
            warnings.push(format!(
                "{} may travel {sizes:.0} times its size in a step, which makes the search for contacts slow; try dt = {:.0e}",
                name(id),
                settings.dt / sizes
            ));
        }
        warnings
    }
}

/// How deep a body sinks into a rigid wall, in sizes. At the turn, m v² / 2 = 2/5 k δ^2.5.
fn depth_of_impact(body: &Body, speed: f32) -> f32 {
    let (size, compliance) = (f64::from(body.shape.size()), body.elasticity().unwrap_or_default().compliance);
    let energy = 0.5 * f64::from(body.get_mass()) * f64::from(speed).powi(2);
    ((1.875 * energy * f64::from(compliance) / size.sqrt()).powf(0.4) / size) as f32
}
