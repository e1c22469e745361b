//! The files that grow by some rows after each step that `--every` picks.

use std::num::NonZeroU64;

use anyhow::{Result, ensure};

use super::failures::Failures;
use super::library::scene::Batch;
use super::start::Subject;
use super::tables::{self, Motion};
use super::{dump, measurements};
use crate::output_file::OutputFile;
use crate::run::Flags;
use crate::table::{Rows, Table};

/// Writes the rows of the step that has just been taken.
type Writer = Box<dyn Fn(Rows<'_>, &mut Batch) -> Result<()>>;

/// A file that has failed is `None`.
pub struct Histories {
    every: Option<NonZeroU64>,
    tables: Vec<(Option<Table>, Writer)>,
    dump: Option<OutputFile>,
}

impl Histories {
    pub fn open(flags: &Flags, subject: &mut Subject, motion: Motion) -> Result<Self> {
        let (worlds, batch) = (subject.worlds(), subject.batch());
        ensure!(
            flags.probes.is_none() || batch.has_probes(),
            "--probes has nothing to write: the scene has no [[probe]]; --totals measures the whole world"
        );
        ensure!(
            flags.sinks.is_none() || !batch.drained()[0].is_empty(),
            "--sinks has nothing to write: the scene has no [[sink]]"
        );
        let wanted: [(_, String, Writer); 5] = [
            (&flags.trace, motion.trace_header(), Box::new(move |table, from| motion.write_trace(table, from))),
            (&flags.loads, tables::loads_header(), Box::new(tables::write_loads)),
            (&flags.probes, measurements::probes_header(), Box::new(measurements::write_probes)),
            (&flags.totals, measurements::TOTALS_HEADER.to_owned(), Box::new(measurements::write_totals)),
            (&flags.sinks, measurements::SINKS_HEADER.to_owned(), Box::new(measurements::write_sinks)),
        ];
        let mut tables = Vec::new();
        for (path, header, writer) in wanted {
            let Some(path) = path else { continue };
            tables.push((Some(Table::create(path, &header, worlds)?), writer));
        }
        let dump = flags.every.and(flags.dump.as_deref()).map(OutputFile::create).transpose()?;
        let every = (!tables.is_empty() || dump.is_some()).then(|| flags.every.unwrap_or(NonZeroU64::MIN));
        Ok(Self { every, tables, dump })
    }

    /// The steps between rows, if there is any file.
    pub fn interval(&self) -> Option<NonZeroU64> {
        self.every
    }

    /// A read that runs out of memory fails only the file that needed it.
    pub fn record(&mut self, subject: &mut Subject, failures: &mut Failures) {
        if self.every.is_none_or(|every| subject.batch().world().steps() % every != 0) {
            return;
        }
        for (table, writer) in &mut self.tables {
            failures.append_to(table, |table| table.append(|rows| writer(rows, subject.batch())));
        }
        if let Some(simulation) = subject.lone() {
            failures.append_to(&mut self.dump, |file| file.append(|file| dump::write_frame(file, simulation)));
        }
    }

    pub fn finish(self, failures: &mut Failures) {
        self.tables.into_iter().filter_map(|(table, _)| table).for_each(|table| failures.note(table.commit()));
        failures.note(self.dump.map_or(Ok(()), OutputFile::commit));
    }
}
