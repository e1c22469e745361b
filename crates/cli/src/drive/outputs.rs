//! The files of a run. Each is checked before the first step, and replaced only when the new one is whole.

use std::io::Write;

use anyhow::{Result, anyhow};

use super::super::Meshes;
use super::failures::Failures;
use super::fields::Fields;
use super::histories::Histories;
use super::library::Body;
use super::library::picture::Colouring;
use super::library::scene::{ContactRow, Simulation};
use super::pictures::Pictures;
use super::tables::{self, Motion};
use super::{dump, joints, links};
use crate::output_file::{OutputFile, write_rows};
use crate::run::Flags;

pub struct Outputs<'a> {
    flags: &'a Flags,
    motion: Motion,
    meshes: Meshes,
    first_step: u64,
    histories: Histories,
    events: Option<OutputFile>,
    pictures: Pictures<'a>,
    fields: Fields<'a>,
    failures: Failures,
}

/// The world after the last step.
pub struct Ending {
    pub bodies: Vec<(u64, Body)>,
    pub contacts: Vec<ContactRow>,
}

impl<'a> Outputs<'a> {
    pub(super) fn open(
        flags: &'a Flags,
        simulation: &mut Simulation,
        colouring: Colouring,
        meshes: Meshes,
    ) -> Result<Self> {
        let written_last = [
            &flags.out,
            &flags.contacts,
            &flags.forces,
            &flags.links,
            &flags.joints,
            &flags.dump,
            &flags.save,
            &flags.png,
        ];
        written_last.into_iter().flatten().try_for_each(|path| OutputFile::check(path))?;
        if flags.dump.is_some() {
            dump::warn_of_other_shapes(&simulation.bodies()?);
        }
        let motion = Motion::of(simulation);
        Ok(Self {
            flags,
            motion,
            meshes,
            first_step: simulation.world().steps(),
            histories: Histories::open(flags, simulation, motion)?,
            events: flags
                .events
                .as_deref()
                .map(|path| OutputFile::table(path, &tables::events_header()))
                .transpose()?,
            pictures: Pictures::open(flags, simulation, colouring, motion)?,
            fields: Fields::open(flags, simulation)?,
            failures: Failures::default(),
        })
    }

    /// Whether an output is lost, so that the run should stop and keep the rest.
    pub fn have_failed(&self) -> bool {
        !self.failures.is_empty()
    }

    /// Ends the run with this error, once the outputs are written.
    pub fn stop_for(&mut self, error: anyhow::Error) {
        self.failures.note(Err(error));
    }

    /// The most steps that can follow `step` before [`record`](Self::record) must see the world.
    pub fn steps_until_due(&self, step: u64) -> u64 {
        let intervals = [self.histories.interval(), self.fields.interval(), self.flags.checkpoint];
        let intervals = intervals.into_iter().flatten().chain(self.pictures.intervals());
        intervals.map(|every| every.get() - step % every).min().unwrap_or(u64::MAX)
    }

    /// Writes what the steps since the last call have produced.
    pub fn record(&mut self, simulation: &mut Simulation) -> Result<()> {
        let step = simulation.world().steps();
        self.histories.record(simulation, &mut self.failures);
        self.pictures.record(simulation, &mut self.failures, |every| step % every == 0);
        self.fields.record(simulation, &mut self.failures, |every| step % every == 0);

        // Taken even when unwanted, or a sensor's events would pile up for the whole run.
        let events = simulation.events()?;
        let write = |file: &mut OutputFile| tables::write_events(file, &events, &self.flags.event_kinds);
        self.failures.append_to(&mut self.events, |events| events.append(write));

        // After the events, so that a run that goes on from here does not report them again.
        if self.flags.checkpoint.is_some_and(|every| step % every == 0) {
            self.save_snapshot(simulation);
        }
        Ok(())
    }

    /// Puts every output that can be written in its place. The error names those that cannot.
    pub fn finish(mut self, simulation: &mut Simulation) -> Result<Ending> {
        // First, since the rest can be made again from it.
        self.save_snapshot(simulation);
        let Self { flags, motion, meshes, first_step, histories, events, mut pictures, mut fields, mut failures } =
            self;
        histories.finish(&mut failures);
        failures.note(events.map_or(Ok(()), OutputFile::commit));
        let step = simulation.world().steps();

        let ending =
            match simulation.bodies().and_then(|bodies| Ok(Ending { bodies, contacts: simulation.contacts()? })) {
                Ok(ending) => ending,
                Err(error) => {
                    failures.note(Err(anyhow!(
                        "{error}, so only a snapshot and the tables that grow with the run could be written"
                    )));
                    return Err(failures.into_error(step));
                }
            };
        if let Some(path) = &flags.out {
            failures
                .note(OutputFile::save(path, |file| Ok(motion.write_bodies(file, &ending.bodies, &meshes, path)?)));
        }
        if let (Some(path), None) = (&flags.dump, flags.every) {
            failures.note(OutputFile::save(path, |file| dump::write_frame(file, simulation)));
        }
        if let Some(path) = &flags.contacts {
            failures.note(OutputFile::save(path, |file| tables::write_contacts(file, &ending.contacts)));
        }
        if let Some(path) = &flags.forces {
            failures.note(OutputFile::save(path, |file| tables::write_forces(file, &simulation.forces()?)));
        }
        if let Some(path) = &flags.links {
            failures.note(OutputFile::save(path, |file| {
                writeln!(file, "{}", links::HEADER)?;
                write_rows(file, links::rows(simulation)?)
            }));
        }
        if let Some(path) = &flags.joints {
            failures.note(OutputFile::save(path, |file| {
                writeln!(file, "{}", joints::HEADER)?;
                write_rows(file, joints::rows(simulation)?)
            }));
        }
        // A film and a series end with the last step, also where it is not yet a frame.
        if step != first_step {
            pictures.record(simulation, &mut failures, |every| step % every != 0);
            fields.record(simulation, &mut failures, |every| step % every != 0);
        }
        pictures.finish(simulation, &mut failures);
        fields.finish(simulation, &mut failures);
        if failures.is_empty() { Ok(ending) } else { Err(failures.into_error(step)) }
    }

    fn save_snapshot(&mut self, simulation: &mut Simulation) {
        if let Some(path) = &self.flags.save {
            self.failures.note(OutputFile::save(path, |file| Ok(file.write_all(&simulation.snapshot()?.to_bytes())?)));
        }
    }
}
