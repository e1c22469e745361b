//! The files of a run. Each is checked before the first step, and replaced only when the new one is whole.

use std::io::Write;
use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use shingle::Body;
use shingle::picture::Colouring;
use shingle::scene::{self, ContactRow, Simulation};

use super::failures::Failures;
use super::flags::Flags;
use super::links;
use super::pictures::Pictures;
use crate::output_file::{OutputFile, write_rows};

pub struct Outputs<'a> {
    flags: &'a Flags,
    trace: Option<OutputFile>,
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
    pub fn open(flags: &'a Flags, simulation: &mut Simulation, colouring: Colouring) -> Result<Self> {
        let written_last = [&flags.out, &flags.contacts, &flags.links, &flags.save, &flags.png];
        written_last.into_iter().flatten().try_for_each(|path| OutputFile::check(path))?;
        let table =
            |path: &Option<PathBuf>, header| path.as_deref().map(|at| OutputFile::table(at, header)).transpose();
        Ok(Self {
            flags,
            trace: table(&flags.trace, "step,id,x,y,vx,vy")?,
            events: table(&flags.events, "step,event,a,b,nx,ny,depth")?,
            pictures: Pictures::open(flags, simulation, colouring)?,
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
        let trace = self.trace.iter().map(|_| self.trace_interval());
        let intervals = trace.chain(self.flags.checkpoint).chain(self.pictures.intervals());
        intervals.map(|every| every.get() - step % every).min().unwrap_or(u64::MAX)
    }

    /// Writes what the steps since the last call have produced.
    pub fn record(&mut self, simulation: &mut Simulation) -> Result<()> {
        let step = simulation.world().steps();
        if self.trace.is_some() && step % self.trace_interval() == 0 {
            let motion = simulation.motion()?;
            let rows = motion.iter().map(|row| (step, row.id, row.position, row.velocity));
            self.failures.append_to(&mut self.trace, |trace| trace.append(|file| write_rows(file, rows)));
        }
        self.pictures.record(simulation, &mut self.failures, |every| step % every == 0);

        // Taken even when unwanted, or a sensor's events would pile up for the whole run.
        let events = simulation.events()?;
        let rows = events.iter().filter_map(|row| {
            let wanted = self.flags.event_kinds.iter().find(|named| named.kind == row.kind)?;
            Some((row.step, wanted.name, row.a, row.b, row.normal, row.depth))
        });
        self.failures.append_to(&mut self.events, |events| events.append(|file| write_rows(file, rows)));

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
        let Self { flags, trace, events, pictures, mut failures } = self;
        [trace, events].into_iter().flatten().for_each(|table| failures.note(table.commit()));

        let ending =
            match simulation.bodies().and_then(|bodies| Ok(Ending { bodies, contacts: simulation.contacts()? })) {
                Ok(ending) => ending,
                Err(error) => {
                    let step = simulation.world().steps();
                    failures.note(Err(anyhow!("{error}, so only a snapshot, a trace and events could be written")));
                    return Err(failures.into_error(step));
                }
            };
        if let Some(path) = &flags.out {
            failures.note(OutputFile::save(path, |file| Ok(scene::write_bodies(file, &ending.bodies)?)));
        }
        if let Some(path) = &flags.contacts {
            failures.note(OutputFile::save(path, |file| {
                writeln!(file, "a,b,nx,ny,depth,impulse")?;
                write_rows(file, ending.contacts.iter().map(|row| (row.a, row.b, row.normal, row.depth, row.impulse)))
            }));
        }
        if let Some(path) = &flags.links {
            failures.note(OutputFile::save(path, |file| {
                writeln!(file, "{}", links::HEADER)?;
                write_rows(file, links::rows(simulation)?)
            }));
        }
        pictures.finish(simulation, &ending, &mut failures);
        if failures.is_empty() { Ok(ending) } else { Err(failures.into_error(simulation.world().steps())) }
    }

    fn trace_interval(&self) -> NonZeroU64 {
        self.flags.every.unwrap_or(NonZeroU64::MIN)
    }

    fn save_snapshot(&mut self, simulation: &mut Simulation) {
        if let Some(path) = &self.flags.save {
            self.failures.note(OutputFile::save(path, |file| Ok(file.write_all(&simulation.snapshot()?.to_bytes())?)));
        }
    }
}
