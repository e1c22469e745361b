//! The files that grow by some rows after each step that `--every` picks.

use std::io::Write;
use std::num::NonZeroU64;

use anyhow::{Result, ensure};

use super::failures::Failures;
use super::library::scene::Simulation;
use super::tables::{self, Motion};
use super::{dump, measurements};
use crate::output_file::OutputFile;
use crate::run::Flags;

/// Writes the rows of the step that has just been taken.
type Rows = Box<dyn Fn(&mut OutputFile, &mut Simulation) -> Result<()>>;

pub struct Histories {
    every: NonZeroU64,
    /// A file that has failed is `None`.
    files: Vec<(Option<OutputFile>, Rows)>,
}

impl Histories {
    pub fn open(flags: &Flags, simulation: &Simulation, motion: Motion) -> Result<Self> {
        ensure!(
            flags.probes.is_none() || simulation.has_probes(),
            "--probes has nothing to write: the scene has no [[probe]]; --totals measures the whole world"
        );
        ensure!(
            flags.sinks.is_none() || !simulation.drained().is_empty(),
            "--sinks has nothing to write: the scene has no [[sink]]"
        );
        let wanted: [(_, String, Rows); 6] = [
            (flags.trace.as_ref(), motion.trace_header(), Box::new(move |file, from| motion.write_trace(file, from))),
            (flags.loads.as_ref(), tables::loads_header(), Box::new(tables::write_loads)),
            (flags.probes.as_ref(), measurements::probes_header(), Box::new(measurements::write_probes)),
            (flags.totals.as_ref(), measurements::TOTALS_HEADER.to_owned(), Box::new(measurements::write_totals)),
            (flags.sinks.as_ref(), measurements::SINKS_HEADER.to_owned(), Box::new(measurements::write_sinks)),
            (flags.every.and(flags.dump.as_ref()), String::new(), Box::new(dump::write_frame)),
        ];
        let mut files = Vec::new();
        for (path, header, rows) in wanted {
            let Some(path) = path else { continue };
            let mut file = OutputFile::create(path)?;
            file.append(|file| Ok(header.lines().try_for_each(|line| writeln!(file, "{line}"))?))?;
            files.push((Some(file), rows));
        }
        Ok(Self { every: flags.every.unwrap_or(NonZeroU64::MIN), files })
    }

    /// The steps between rows, if there is any file.
    pub fn interval(&self) -> Option<NonZeroU64> {
        self.files.first().map(|_| self.every)
    }

    /// A read that runs out of memory fails only the file that needed it.
    pub fn record(&mut self, simulation: &mut Simulation, failures: &mut Failures) {
        if simulation.world().steps() % self.every == 0 {
            for (file, rows) in &mut self.files {
                failures.append_to(file, |file| file.append(|file| rows(file, simulation)));
            }
        }
    }

    pub fn finish(self, failures: &mut Failures) {
        self.files.into_iter().filter_map(|(file, _)| file).for_each(|file| failures.note(file.commit()));
    }
}
