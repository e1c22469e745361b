//! The values that the user has put in place of the scene's.

use shingle::Vector;
use shingle::scene::Simulation;
use shingle::{Edit, Result, Settings};

use super::described;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tuning {
    pub gravity: Option<Vector>,
    pub substeps: Option<u32>,
    pub passes: Option<u32>,
    pub rotation: Option<bool>,
    pub sleep: Option<bool>,
    pub friction: Option<f32>,
    pub restitution: Option<f32>,
    /// For the wheels that have motors: 1 drives toward +x, −1 back, and 0 brakes.
    #[cfg(dim2)]
    pub throttle: Option<f32>,
}

impl Tuning {
    /// Whether dynamic bodies turn: as the user has chosen, or else as the scene says.
    pub fn turns(&self, settings: &Settings) -> bool {
        self.rotation.unwrap_or(settings.get_rotation())
    }

    /// Changes whatever differs, which includes the bodies that have been poured since the last turn.
    pub(super) fn apply(&self, simulation: &mut Simulation) -> Result<()> {
        let settings = self.gravity.into_iter().fold(simulation.world().settings().clone(), Settings::gravity);
        let settings = self.sleep.into_iter().fold(settings, Settings::sleep);
        let settings = self.rotation.into_iter().fold(settings, Settings::rotation);
        let settings = self.passes.into_iter().fold(settings, Settings::passes);
        simulation.set_settings(self.substeps.into_iter().fold(settings, Settings::substeps))?;
        #[cfg(dim2)]
        self.throttle.map_or(Ok(()), |throttle| drive(simulation, throttle))?;
        if self.friction.is_none() && self.restitution.is_none() {
            return Ok(());
        }
        let edits = described(simulation.world()).flat_map(|(id, body)| {
            let friction = self.friction.filter(|&wanted| wanted != body.get_friction());
            let restitution = self.restitution.filter(|&wanted| wanted != body.get_restitution());
            friction
                .map(Edit::Friction)
                .into_iter()
                .chain(restitution.map(Edit::Restitution))
                .map(move |edit| (id, edit))
        });
        simulation.edit_all(&edits.collect::<Vec<_>>())
    }
}

/// At full throttle a wheel's rim has the speed of a fall of this many radii, which looks alike at every size.
#[cfg(dim2)]
const FALL_IN_RADII: f32 = 2.0;

#[cfg(dim2)]
fn drive(simulation: &mut Simulation, throttle: f32) -> Result<()> {
    let (world, mut edits) = (simulation.world(), Vec::new());
    let gravity = Settings::default().units_per_metre(world.settings().get_units_per_metre()).get_gravity().length();
    for (id, wheel) in world.joints().filter(|(_, joint)| joint.get_kind() == shingle::JointKind::Wheel) {
        let radius = world.description(wheel.get_a())?.get_shape().half_extent().max_element();
        edits.push((id, shingle::JointEdit::MotorSpeed(-throttle * (2.0 * FALL_IN_RADII * gravity / radius).sqrt())));
    }
    simulation.edit_joints(&edits)
}
