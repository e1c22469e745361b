//! A scene that starts where a [`Simulation`] now is.

use super::linking::{joint_with_handles, stand_in, with_handles};
use super::sink::{Drained, Sink};
use super::{Scene, Simulation};
use crate::{Error, Result};

impl Simulation {
    /// A scene with the bodies, the unbroken links and joints, and the sources, sinks and probes as they are now. This is how
    /// a world that a program has built gets into a [`Batch`](super::Batch). Its ids are in the same order, without gaps, and
    /// it keeps no contacts. A run that is part way through its stages is refused.
    pub fn to_scene(&mut self) -> Result<Scene> {
        let (mut bodies, batch) = (self.batch.world.bodies()?, &mut self.batch);
        bodies.sort_by_cached_key(|&(handle, _)| batch.ids.id(handle));
        let is_whole = (0..).zip(&bodies).all(|(id, &(handle, _))| batch.ids.id(handle) == id);
        let has_stages = batch.steps_left_in_stages().is_some_and(|steps| steps > 0);
        if has_stages && !(is_whole && batch.world.steps() == 0) {
            return Err(Error::invalid(
                "the run",
                "part way through its stages",
                "before or after them, to become a scene",
            ));
        }
        let mut stand_ins = vec![stand_in(0); batch.world.slot_count()];
        bodies.iter().enumerate().for_each(|(id, (handle, _))| stand_ins[handle.slot()] = stand_in(id));
        let (links, joints) = (batch.world.link_states()?, batch.world.joint_states()?);
        let links = batch.world.links().zip(links).filter(|(_, (_, state))| !state.broken);
        let joints = batch.world.joints().zip(joints).filter(|(_, (_, state))| !state.broken);
        let run = &batch.runs[0];
        Ok(Scene {
            settings: batch.world.settings().clone(),
            bodies: bodies.into_iter().map(|(_, body)| body).collect(),
            links: links.map(|((_, &link), _)| with_handles(link, &stand_ins)).collect(),
            joints: joints.map(|((_, &joint), _)| joint_with_handles(joint, &stand_ins)).collect(),
            sources: run.sources.clone(),
            sinks: run.sinks.iter().map(|&sink| Sink { drained: Drained::default(), ..sink }).collect(),
            materials: self.materials.clone(),
            schedule: if has_stages { run.schedule.clone() } else { Default::default() },
            probes: run.probes.clone(),
            ..Scene::default()
        })
    }
}
