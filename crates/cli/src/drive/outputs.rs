//! The files of a run. Each is checked before the first step, and replaced only when the new one is whole.

use std::io::Write;
use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::super::Meshes;
use super::failures::Failures;
use super::library::Body;
use super::library::picture::Colouring;
use super::library::scene::{ContactRow, Simulation};
use super::pictures::Pictures;
use super::tables::{self, Motion};
use super::{joints, links};
use crate::output_file::{OutputFile, write_rows};
use crate::run::Flags;

pub struct Outputs<'a> {
    flags: &'a Flags,
    motion: Motion,
    meshes: Meshes,
    trace: Option<OutputFile>,
    loads: Option<OutputFile>,
    events: Option<OutputFile>,
    pictures: Pictures<'a>,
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
        let written_last =
            [&flags.out, &flags.contacts, &flags.forces, &flags.links, &flags.joints, &flags.save, &flags.png];
        written_last.into_iter().flatten().try_for_each(|path| OutputFile::check(path))?;
        let table = |path: &Option<PathBuf>, header: String| {
            path.as_deref().map(|at| OutputFile::table(at, &header)).transpose()
        };
        let motion = Motion::of(simulation);
        Ok(Self {
            flags,
            motion,
            meshes,
            trace: table(&flags.trace, motion.trace_header())?,
            loads: table(&flags.loads, tables::loads_header())?,
            events: table(&flags.events, tables::events_header())?,
            pictures: Pictures::open(flags, simulation, colouring, motion)?,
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
        let tables = self.trace.iter().chain(&self.loads).map(|_| self.table_interval());
        let intervals = tables.chain(self.flags.checkpoint).chain(self.pictures.intervals());
        intervals.map(|every| every.get() - step % every).min().unwrap_or(u64::MAX)
    }

    /// Writes what the steps since the last call have produced.
    pub fn record(&mut self, simulation: &mut Simulation) -> Result<()> {
        let step = simulation.world().steps();
        let is_due = step % self.table_interval() == 0;
        if is_due && self.trace.is_some() {
            let (motion, rows) = (self.motion, simulation.motion()?);
            self.failures
                .append_to(&mut self.trace, |trace| trace.append(|file| motion.write_trace(file, step, &rows)));
        }
        if is_due {
            // This reads every contact, so it can run out of memory where the other outputs would not.
            let write = |file: &mut OutputFile| tables::write_loads(file, step, &simulation.loads()?);
            self.failures.append_to(&mut self.loads, |loads| loads.append(write));
        }
        self.pictures.record(simulation, &mut self.failures, |every| step % every == 0);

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
        let Self { flags, motion, meshes, trace, loads, events, pictures, mut failures } = self;
        [trace, loads, events].into_iter().flatten().for_each(|table| failures.note(table.commit()));

        let ending =
            match simulation.bodies().and_then(|bodies| Ok(Ending { bodies, contacts: simulation.contacts()? })) {
                Ok(ending) => ending,
                Err(error) => {
                    let step = simulation.world().steps();
                    failures
                        .note(Err(anyhow!("{error}, so only a snapshot, a trace, loads and events could be written")));
                    return Err(failures.into_error(step));
                }
            };
        if let Some(path) = &flags.out {
            failures
                .note(OutputFile::save(path, |file| Ok(motion.write_bodies(file, &ending.bodies, &meshes, path)?)));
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
        pictures.finish(simulation, &mut failures);
        if failures.is_empty() { Ok(ending) } else { Err(failures.into_error(simulation.world().steps())) }
    }

    fn table_interval(&self) -> NonZeroU64 {
        self.flags.every.unwrap_or(NonZeroU64::MIN)
    }

    fn save_snapshot(&mut self, simulation: &mut Simulation) {
        if let Some(path) = &self.flags.save {
            self.failures.note(OutputFile::save(path, |file| Ok(file.write_all(&simulation.snapshot()?.to_bytes())?)));
        }
    }
}
