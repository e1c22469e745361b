//! The values that the user has put in place of the scene's.

use shingle::Vector;
use shingle::scene::Simulation;
use shingle::{Edit, Result, Settings};

use super::{described, is_rigid};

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
        let mut settings = self.rotation.into_iter().fold(settings, Settings::rotation);
        // Choices outlast a reset, at which an edited file may bring another law.
        if is_rigid(&settings) {
            settings = self.sleep.into_iter().fold(settings, Settings::sleep);
            settings = self.passes.into_iter().fold(settings, Settings::passes);
            settings = self.substeps.into_iter().fold(settings, Settings::substeps);
        }
        simulation.set_settings(settings)?;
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

#[cfg(test)]
mod tests {
    use shingle::scene::Scene;
    use shingle::{Backend, World};

    use super::*;

    #[test]
    fn hertz_world_keeps_its_substeps_and_gets_only_the_librarys_advice() {
        let text = "world = { contact = 'hertz' }\nbody = [{ radius = 0.001, youngs_modulus = 1e13 }]";
        let scene = Scene::from_toml(text, "dust.toml").unwrap();
        let mut simulation = Simulation::new(&scene, World::builder().backend(Backend::Cpu)).unwrap();
        let (substeps, warnings) = (simulation.world().substeps(), simulation.warnings());
        assert!(substeps > 64 && !warnings.is_empty());
        let tuning = Tuning { substeps: Some(4), passes: Some(2), sleep: Some(true), ..Tuning::default() };
        tuning.apply(&mut simulation).unwrap();
        assert_eq!(simulation.world().substeps(), substeps);
        assert_eq!(super::super::advice::warnings(&simulation).unwrap(), warnings);
    }
}
