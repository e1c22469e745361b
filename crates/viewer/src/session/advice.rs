//! The simulation's warnings, in terms of what the panel can change.

use shingle::scene::Simulation;
use shingle::{Backend, Result, Settings, World};

use super::{described, is_loose, is_rigid};

/// The values that are advised. The last is the end of the panel's slider.
const SUBSTEPS: [u32; 4] = [8, 16, 32, 64];

/// The library cures a step that is too long by a shorter `dt`, which the panel lacks. Where more substeps do as well,
/// this advises those instead.
pub fn warnings(simulation: &Simulation) -> Result<Vec<String>> {
    let (mut warnings, world) = (simulation.warnings(), simulation.world());
    let first_curable = warnings.first().filter(|_| is_rigid(world.settings()));
    let Some(radius) = first_curable.and_then(|_| median_radius(world)) else { return Ok(warnings) };
    let (settings, substeps) = (world.settings(), world.substeps());
    let present = about_one_disc(radius, settings.clone())?;
    for enough in SUBSTEPS.into_iter().filter(|&more| more > substeps) {
        let remaining = about_one_disc(radius, settings.clone().substeps(enough))?;
        for cured in warnings.iter_mut().filter(|warning| present.contains(warning) && remaining.is_empty()) {
            *cured = format!("With so few substeps, bodies will sink into each other. Raise Substeps to {enough}.");
        }
    }
    Ok(warnings)
}

/// The size by which the library judges a step.
fn median_radius(world: &World) -> Option<f32> {
    let loose = described(world).filter(|(_, body)| is_loose(body));
    let mut radii: Vec<f32> = loose.map(|(_, body)| body.get_shape().size()).collect();
    let middle = radii.len() / 2;
    (!radii.is_empty()).then(|| *radii.select_nth_unstable_by(middle, f32::total_cmp).1)
}

/// Tries settings on a world of their own, since changing the scene's would wake its sleepers.
fn about_one_disc(radius: f32, settings: Settings) -> Result<Vec<String>> {
    let mut world = World::builder().backend(Backend::Cpu).settings(settings).build()?;
    world.add(crate::space::ball(radius))?;
    Ok(world.warnings())
}

#[cfg(test)]
mod tests {
    use shingle::glam::vec2;
    use shingle::scene::Scene;

    use super::*;

    fn advice(mut scene: Scene, tune: impl Fn(Settings) -> Settings) -> Vec<String> {
        scene.set_settings(tune(scene.settings().clone())).unwrap();
        warnings(&Simulation::new(&scene, World::builder().backend(Backend::Cpu)).unwrap()).unwrap()
    }

    #[test]
    fn advice_on_one_substep_names_the_slider_and_following_it_ends_the_warning() {
        for name in Scene::builtin_names() {
            let at = |substeps| {
                let scene = Scene::builtin(name, Some(200)).unwrap();
                advice(scene, |settings| settings.gravity(vec2(30.0, -30.0)).substeps(substeps))
            };
            let [warning] = &at(1)[..] else { panic!("{name}: {:?}", at(1)) };
            let (_, advised) = warning.split_once("Raise Substeps to ").expect(warning);
            assert_eq!(at(advised.trim_end_matches('.').parse().unwrap()), [""; 0], "{name}");
        }
    }

    #[test]
    fn file_that_no_substeps_can_cure_keeps_the_advice_about_its_step() {
        let dust = Scene::from_csv("x,y,radius\n0,0,0.0001", "dust").unwrap();
        assert!(advice(dust, |settings| settings)[0].contains("dt"));
    }
}
