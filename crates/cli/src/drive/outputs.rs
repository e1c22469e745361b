//! The files of a run. Each is checked before the first step, and replaced only when the new one is whole.

use std::io::Write;

use anyhow::{Result, anyhow};

use super::super::Meshes;
use super::failures::Failures;
use super::fields::Fields;
use super::histories::Histories;
use super::library::Body;
use super::library::picture::Colouring;
use super::library::scene::{Batch, ContactRow};
use super::pictures::Pictures;
use super::start::Subject;
use super::tables::{self, Motion};
use super::{dump, joints, links};
use crate::output_file::OutputFile;
use crate::run::Flags;
use crate::table::{Rows, Table};

type Writer<'a> = &'a dyn Fn(Rows<'_>, &mut Batch) -> Result<()>;

pub struct Outputs<'a> {
    flags: &'a Flags,
    motion: Motion,
    meshes: Meshes,
    first_step: u64,
    histories: Histories,
    events: Option<Table>,
    /// A sweep has none.
    views: Option<(Pictures<'a>, Fields<'a>)>,
    failures: Failures,
}

/// Each world after the last step.
pub struct Ending {
    pub bodies: Vec<Vec<(u64, Body)>>,
    pub contacts: Vec<Vec<ContactRow>>,
}

impl<'a> Outputs<'a> {
    pub(super) fn open(flags: &'a Flags, subject: &mut Subject, colouring: Colouring, meshes: Meshes) -> Result<Self> {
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
        if let Some(simulation) = subject.lone().filter(|_| flags.dump.is_some()) {
            dump::warn_of_other_shapes(&simulation.bodies()?);
        }
        let (worlds, motion, first_step) =
            (subject.worlds(), Motion::of(subject.batch()), subject.batch().world().steps());
        let histories = Histories::open(flags, subject, motion)?;
        let events =
            flags.events.as_deref().map(|path| Table::create(path, &tables::events_header(), worlds)).transpose()?;
        let views = match subject.lone() {
            Some(simulation) => {
                Some((Pictures::open(flags, simulation, colouring, motion)?, Fields::open(flags, simulation)?))
            }
            None => None,
        };
        Ok(Self { flags, motion, meshes, first_step, histories, events, views, failures: Failures::default() })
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
        let of_views = self.views.iter().flat_map(|(pictures, fields)| pictures.intervals().chain(fields.interval()));
        let intervals = [self.histories.interval(), self.flags.checkpoint].into_iter().flatten().chain(of_views);
        intervals.map(|every| every.get() - step % every).min().unwrap_or(u64::MAX)
    }

    /// Writes what the steps since the last call have produced.
    pub fn record(&mut self, subject: &mut Subject) -> Result<()> {
        let step = subject.batch().world().steps();
        self.histories.record(subject, &mut self.failures);
        if let (Some((pictures, fields)), Some(simulation)) = (&mut self.views, subject.lone()) {
            pictures.record(simulation, &mut self.failures, |every| step % every == 0);
            fields.record(simulation, &mut self.failures, |every| step % every == 0);
        }

        // Taken even when unwanted, or a sensor's events would pile up for the whole run.
        let (events, kinds) = (subject.batch().events()?, &self.flags.event_kinds);
        self.failures
            .append_to(&mut self.events, |table| table.append(|rows| tables::write_events(rows, events, kinds)));

        // After the events, so that a run that goes on from here does not report them again.
        if self.flags.checkpoint.is_some_and(|every| step % every == 0) {
            self.save_snapshot(subject);
        }
        Ok(())
    }

    /// Puts every output that can be written in its place. The error names those that cannot.
    pub fn finish(mut self, subject: &mut Subject) -> Result<Ending> {
        // First, since the rest can be made again from it.
        self.save_snapshot(subject);
        let Self { flags, motion, meshes, first_step, histories, events, views, mut failures } = self;
        histories.finish(&mut failures);
        failures.note(events.map_or(Ok(()), Table::commit));
        let (worlds, batch) = (subject.worlds(), subject.batch());
        let step = batch.world().steps();

        let ending = match batch.bodies().and_then(|bodies| Ok(Ending { bodies, contacts: batch.contacts()? })) {
            Ok(ending) => ending,
            Err(error) => {
                failures.note(Err(anyhow!(
                    "{error}, so only a snapshot and the tables that grow with the run could be written"
                )));
                return Err(failures.into_error(step));
            }
        };
        if let Some(path) = &flags.out {
            failures.note(OutputFile::save(path, |file| match worlds {
                Some(_) => motion.write_worlds(file, &ending.bodies, &meshes, path),
                None => Ok(motion.write_bodies(file, &ending.bodies[0], &meshes, path)?),
            }));
        }
        let last_tables: [(_, String, Writer<'_>); 4] = [
            (&flags.contacts, tables::contacts_header(), &|rows, _| tables::write_contacts(rows, &ending.contacts)),
            (&flags.forces, tables::forces_header(), &tables::write_forces),
            (&flags.links, links::HEADER.to_owned(), &links::write),
            (&flags.joints, joints::HEADER.to_owned(), &joints::write),
        ];
        for (path, header, writer) in last_tables {
            let save = |path| Table::save(path, &header, worlds, |rows| writer(rows, batch));
            failures.note(path.as_deref().map_or(Ok(()), save));
        }
        if let (Some((mut pictures, mut fields)), Some(simulation)) = (views, subject.lone()) {
            if let (Some(path), None) = (&flags.dump, flags.every) {
                failures.note(OutputFile::save(path, |file| dump::write_frame(file, simulation)));
            }
            // A film and a series end with the last step, also where it is not yet a frame.
            if step != first_step {
                pictures.record(simulation, &mut failures, |every| step % every != 0);
                fields.record(simulation, &mut failures, |every| step % every != 0);
            }
            pictures.finish(simulation, &mut failures);
            fields.finish(simulation, &mut failures);
        }
        if failures.is_empty() { Ok(ending) } else { Err(failures.into_error(step)) }
    }

    fn save_snapshot(&mut self, subject: &mut Subject) {
        if let (Some(path), Some(simulation)) = (&self.flags.save, subject.lone()) {
            self.failures.note(OutputFile::save(path, |file| Ok(file.write_all(&simulation.snapshot()?.to_bytes())?)));
        }
    }
}
