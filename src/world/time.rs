//! Fixed steps, and an accumulator that fits them to a frame rate.

use super::World;
use super::slots::PROPERTIES;
use crate::backend::Task;
use crate::{Error, Result, StageTime};

/// Steps that are handed to the backend at once.
const STEPS_PER_BATCH: u32 = 64;
/// A frame this much shorter than a step still takes it, so that rounding does not skip one.
const STEP_TOLERANCE: f64 = 1e-5;

impl World {
    /// Takes one step. On the GPU this is one submit, and waits for no result.
    pub fn step(&mut self) -> Result<()> {
        self.step_by(1)
    }

    /// Takes several steps, which share submits on the GPU. Forces and torques act on the first.
    ///
    /// If a step needs more pairs or memory than the backend has, it and the steps queued after it are not taken, and
    /// this call or a later one returns [`Error::Limit`] or [`Error::OutOfMemory`]. The world stays usable.
    pub fn step_by(&mut self, steps: u32) -> Result<()> {
        self.run(steps, 1)
    }

    /// Takes one step, waits for it, and returns how long each stage took. The GPU backend needs a device with
    /// timestamp queries.
    pub fn timed_step(&mut self) -> Result<Vec<StageTime>> {
        self.start_timing()?;
        let stepped = self.step();
        self.stop_timing(stepped)
    }

    pub(crate) fn start_timing(&mut self) -> Result<()> {
        self.wait()?;
        self.engine.get_mut().start_timing()
    }

    pub(crate) fn stop_timing(&mut self, stepped: Result<()>) -> Result<Vec<StageTime>> {
        let stepped = stepped.and_then(|()| self.wait());
        let times = self.engine.get_mut().stop_timing();
        stepped.and(times)
    }

    /// Takes as many steps as fit in `elapsed` seconds and what earlier calls left over, and returns their number.
    /// Time beyond the settings' `max_catch_up` steps is dropped.
    ///
    /// Forces and torques act on every one of these steps. If there is none they wait for the next call, and a new
    /// force on a body replaces its waiting one, so a force applied once a frame moves a body alike at any frame rate.
    pub fn advance(&mut self, elapsed: impl Into<f64>) -> Result<u32> {
        let steps = self.steps_due(elapsed)?;
        if steps == 0 {
            for &slot in &self.forced {
                let found = &mut self.slots.all[slot as usize];
                found.force.hold();
                found.torque.hold();
            }
        }
        self.run(steps, steps).map(|()| steps)
    }

    /// Keeps time as [`advance`](Self::advance) does, and leaves the steps to you, so that you can act before each.
    pub fn steps_due(&mut self, elapsed: impl Into<f64>) -> Result<u32> {
        let elapsed = elapsed.into();
        if !(elapsed >= 0.0 && elapsed.is_finite()) {
            return Err(Error::invalid("elapsed", elapsed, "a finite number of seconds, 0 or more"));
        }
        let dt = f64::from(self.settings.get_dt());
        let due = ((self.backlog + elapsed) / dt).min(u32::MAX.into());
        let whole = (due + STEP_TOLERANCE).floor();
        self.backlog = (due - whole).max(0.0) * dt;
        Ok((whole as u32).min(self.settings.get_max_catch_up()))
    }

    /// How far [`advance`](Self::advance) is between two steps, from 0 to 1: the weight for interpolating positions.
    pub fn alpha(&self) -> f32 {
        (self.backlog / f64::from(self.settings.get_dt())).min(1.0) as f32
    }

    /// The number of steps taken or queued.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The number of steps known to have run. Events so far are those up to this step.
    pub fn steps_so_far(&self) -> u64 {
        self.tracker.step
    }

    /// Takes `steps` steps, with forces acting on the first `forced_steps`.
    fn run(&mut self, steps: u32, forced_steps: u32) -> Result<()> {
        let mut jobs = Vec::new();
        for taken in 1..=steps {
            let substeps = self.substeps();
            self.oscillators.drive(&self.settings, substeps, &mut self.slots);
            jobs.extend(self.jobs_for(Task::Step { number: self.steps + 1 }));
            self.oscillators.follow(&self.settings, &mut self.slots);
            self.steps += 1;
            self.slots.clock += 1;
            self.stepped_dt = self.settings.dt;
            (self.sleep.wake_all, self.sleep.just_restored) = (false, false);
            self.slots.clear_edits();
            self.slots.release_pending();
            if taken == forced_steps {
                for slot in self.forced.drain(..) {
                    if self.slots.all[slot as usize].is_forced() {
                        self.slots.change(slot, PROPERTIES).clear_forces();
                    }
                }
            }
            if taken % STEPS_PER_BATCH == 0 || taken == steps {
                self.submit(std::mem::take(&mut jobs))?;
            }
        }
        Ok(())
    }
}
