//! The stages of an experiment, and how a [`Simulation`] goes through them.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::Simulation;
use super::change::Change;
use crate::space::Vector;
use crate::{Body, BodyId, Result, Settings};

/// Snapshots hold this type and `Schedule`, so they are frozen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Stage {
    /// The world's step count when it starts.
    pub start: u64,
    pub remove: Vec<u64>,
    pub set: Vec<Change>,
    pub gravity: Option<Vector>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Schedule {
    pub stages: Vec<Stage>,
    /// The step count when the last stage ends.
    pub end: u64,
    /// How many stages have started.
    started: usize,
    /// The stages, from 1, that could not set a body because it had gone, each with its id.
    missed: Vec<(usize, u64)>,
}

impl Schedule {
    pub fn steps(&self) -> Option<u64> {
        (!self.stages.is_empty()).then_some(self.end)
    }

    fn next(&self) -> Option<&Stage> {
        self.stages.get(self.started)
    }

    /// Checks every change for a world with these settings, and returns each description that a body passes through.
    pub fn rehearse(&self, bodies: &[Body], settings: &Settings) -> Result<Vec<Body>> {
        let (mut changed, mut passed) = (HashMap::new(), Vec::new());
        for change in self.stages.iter().flat_map(|stage| &stage.set) {
            let body = changed.entry(change.id).or_insert(bodies[change.id as usize]);
            let descriptions = change.rehearse(*body, settings)?;
            *body = descriptions.last().copied().unwrap_or(*body);
            passed.extend(descriptions);
        }
        Ok(passed)
    }

    pub fn warning(&self) -> Option<String> {
        let (stage, id) = self.missed.first()?;
        let others = match self.missed.len() - 1 {
            0 => String::new(),
            more => format!(", and {more} more changes found no body either"),
        };
        Some(format!("stage {stage} could not set body {id}, which had already left the world{others}"))
    }
}

impl Simulation {
    /// The steps until the last `[[stage]]` ends, if the scene has stages. After that the world simply goes on.
    pub fn steps_left_in_stages(&self) -> Option<u64> {
        self.schedule.steps().map(|end| end.saturating_sub(self.world.steps()))
    }

    /// Starts the stages that the next step belongs to, and returns the steps until another starts. A stage waits for
    /// its first step, so that what is read after a step never shows the next stage.
    pub(super) fn start_due_stages(&mut self) -> Result<u64> {
        while let Some(stage) = self.schedule.next() {
            if stage.start > self.world.steps() {
                return Ok(stage.start - self.world.steps());
            }
            self.start(&stage.clone())?;
            self.schedule.started += 1;
        }
        Ok(u64::MAX)
    }

    fn start(&mut self, stage: &Stage) -> Result<()> {
        let (mut edits, mut missed) = (Vec::new(), Vec::new());
        for change in &stage.set {
            let Some(handle) = self.ids.of_scene_body(change.id) else {
                missed.push((self.schedule.started + 1, change.id));
                continue;
            };
            let body = if change.needs_state() { self.world.body(handle)? } else { *self.world.description(handle)? };
            edits.extend(change.edits(&body)?.into_iter().map(|edit| (handle, edit)));
        }
        self.edit_all(&edits)?;
        let removed: Vec<BodyId> = stage.remove.iter().filter_map(|&id| self.ids.of_scene_body(id)).collect();
        self.remove_all(&removed)?;
        self.schedule.missed.extend(missed);
        stage.gravity.map_or(Ok(()), |gravity| self.world.set_gravity(gravity))
    }
}
