//! Finds the part of the world that holds the bodies now, without waiting for the device.

use shingle::Vector;
use shingle::scene::Simulation;
use shingle::{Body, Pending, Result, State, picture};

use super::described;

pub struct Survey {
    bodies: Vec<Body>,
    states: Pending<Vec<State>>,
}

impl Survey {
    pub fn begin(simulation: &mut Simulation) -> Result<Self> {
        // Without its oscillation, whose phase is that of the start.
        let outline = |body: &Body| Body::new(body.get_shape()).kind(body.get_kind());
        let (ids, bodies): (Vec<_>, _) = described(simulation.world()).map(|(id, body)| (id, outline(body))).unzip();
        Ok(Self { bodies, states: simulation.request_states_of(&ids)? })
    }

    /// The low and high corner, once the positions have arrived.
    pub fn frame(&mut self, simulation: &mut Simulation) -> Result<Option<(Vector, Vector)>> {
        let Some(states) = simulation.try_take(&mut self.states)? else { return Ok(None) };
        for (body, state) in self.bodies.iter_mut().zip(states) {
            *body = crate::space::posed(*body, &state);
        }
        Ok(Some(picture::frame(&self.bodies, simulation.world().settings())))
    }
}

#[cfg(test)]
mod tests {
    use shingle::scene::Scene;
    use shingle::{Backend, World};

    use super::*;

    #[test]
    fn heap_that_has_spread_is_framed_whole() -> Result<()> {
        for (backend, discs) in [(Backend::Cpu, 10_000), (Backend::Gpu, 300)] {
            let scene = Scene::builtin("heap", Some(discs))?;
            let mut simulation = Simulation::new(&scene, World::builder().backend(backend))?;
            simulation.step_by(700)?;
            let mut survey = Survey::begin(&mut simulation)?;
            let motion = simulation.motion()?;
            let outside = |(low, high): (Vector, Vector)| {
                motion.iter().filter(|row| row.position.clamp(low, high) != row.position).count()
            };
            assert!(outside(picture::frame(scene.bodies(), scene.settings())) > discs / 10);
            assert_eq!(survey.frame(&mut simulation)?.map(outside), Some(0));
        }
        Ok(())
    }
}
