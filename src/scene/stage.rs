//! The stages of an experiment, and how a [`Batch`] goes through them.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::Batch;
use super::change::Change;
use crate::space::Vector;
use crate::{Body, BodyId, Result, Settings};

/// Snapshots hold this type and `Schedule`, so they are frozen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Stage {
    /// Its world's step count when it starts.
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

impl Batch {
    /// The steps until the last `[[stage]]` of any world ends, if there are stages. After that the worlds simply go on.
    pub fn steps_left_in_stages(&self) -> Option<u64> {
        let ends = self.runs.iter().filter_map(|run| Some(run.schedule.steps()?.saturating_add(run.started)));
        ends.max().map(|end| end.saturating_sub(self.world.steps()))
    }

    /// Starts the stages that the next step belongs to, and returns the steps until another starts. A stage waits for
    /// its first step, so that what is read after a step never shows the next stage.
    pub(super) fn start_due_stages(&mut self) -> Result<u64> {
        loop {
            let coming = self.runs.iter().enumerate().filter_map(|(world, run)| {
                let stage = run.schedule.next()?;
                Some((stage.start.saturating_sub(self.world.steps() - run.started), world, stage))
            });
            let due: Vec<_> = coming
                .clone()
                .filter(|(wait, ..)| *wait == 0)
                .map(|(_, world, stage)| (world, stage.clone()))
                .collect();
            if due.is_empty() {
                return Ok(coming.map(|(wait, ..)| wait).min().unwrap_or(u64::MAX));
            }
            let stepped = self.stepped_bodies(&due)?;
            for (world, stage) in due {
                self.start(world, &stage, &stepped)?;
                self.runs[world].schedule.started += 1;
            }
        }
    }

    /// The bodies whose changes need their states, from one read for all the worlds.
    fn stepped_bodies(&mut self, due: &[(usize, Stage)]) -> Result<HashMap<BodyId, Body>> {
        let changes = due.iter().flat_map(|(world, stage)| stage.set.iter().map(move |change| (*world, change)));
        let needy = changes.filter(|(_, change)| change.needs_state());
        let handles: Vec<_> = needy.filter_map(|(world, change)| self.handle(world, change.id)).collect();
        if handles.is_empty() {
            return Ok(HashMap::new());
        }
        let pending = self.world.request_bodies_of(&handles, |bodies| bodies)?;
        Ok(handles.into_iter().zip(self.world.wait_for(pending)?).collect())
    }

    fn start(&mut self, world: usize, stage: &Stage, stepped: &HashMap<BodyId, Body>) -> Result<()> {
        let (mut edits, mut missed) = (Vec::new(), Vec::new());
        for change in &stage.set {
            let Some(handle) = self.handle(world, change.id) else {
                missed.push((self.runs[world].schedule.started + 1, change.id));
                continue;
            };
            let body = if change.needs_state() { stepped[&handle] } else { *self.world.description(handle)? };
            edits.extend(change.edits(&body)?.into_iter().map(|edit| (handle, edit)));
        }
        self.edit_all(&edits)?;
        let removed: Vec<BodyId> = stage.remove.iter().filter_map(|&id| self.handle(world, id)).collect();
        self.remove_all(&removed)?;
        self.runs[world].schedule.missed.extend(missed);
        stage.gravity.map_or(Ok(()), |gravity| self.set_gravity(world, gravity))
    }
}
