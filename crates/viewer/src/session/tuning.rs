//! The values that the user has put in place of the scene's.

use shingle::glam::Vec2;
use shingle::scene::Simulation;
use shingle::{Edit, Result, Settings};

use super::described;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tuning {
    pub gravity: Option<Vec2>,
    pub substeps: Option<u32>,
    pub sleep: Option<bool>,
    pub friction: Option<f32>,
    pub restitution: Option<f32>,
}

impl Tuning {
    /// Changes whatever differs, which includes the bodies that have been poured since the last turn.
    pub(super) fn apply(&self, simulation: &mut Simulation) -> Result<()> {
        let settings = self.gravity.into_iter().fold(simulation.world().settings().clone(), Settings::gravity);
        let settings = self.sleep.into_iter().fold(settings, Settings::sleep);
        simulation.set_settings(self.substeps.into_iter().fold(settings, Settings::substeps))?;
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
