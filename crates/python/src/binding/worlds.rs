//! The scenes of a batch or of a study, from sources and a count or a table.

use std::path::PathBuf;

use pyo3::prelude::*;
use rayon::prelude::*;

use super::library::scene::{Batch, Scene, Sweep};
use super::library::{Error, Material};
use super::opening::Options;
use crate::failure::{Failure, Result};
use crate::fork;
use crate::source::Source;

/// What errors call a table that was not a file.
const TABLE_NAME: &str = "table";
/// A survey looks at about this many bodies at a time, to bound its memory and the wait for Ctrl-C.
const SURVEYED_BODIES: usize = 100_000;

#[derive(FromPyObject)]
pub enum Table {
    /// With the columns to pass over.
    File(PathBuf, Vec<String>),
    /// CSV that the Python half has written.
    Text(String),
}

impl Table {
    fn read(&self) -> Result<Sweep> {
        let sweep = match self {
            Self::File(path, ignored) => Sweep::load(path, &Vec::from_iter(ignored.iter().map(String::as_str))),
            Self::Text(text) => Sweep::from_csv(text, TABLE_NAME, &[]),
        };
        sweep.map_err(|error| self.refuse(error))
    }

    /// The lines of text that the user never saw would only mislead.
    fn refuse(&self, error: Error) -> Failure {
        match (self, error) {
            (Self::Text(_), Error::File { problem, .. }) => Failure::value(format!("{TABLE_NAME}: {problem}")),
            (_, error) => error.into(),
        }
    }
}

#[derive(FromPyObject)]
pub enum Worlds {
    Count(usize),
    /// All of a table, or its rows from the one number up to the other.
    Rows(Table, Option<(usize, usize)>),
}

impl Worlds {
    /// A scene for each world, and the materials of each source. There is one source, or one for each world.
    pub fn scenes(&self, sources: &[Py<Source>], options: &Options) -> Result<(Vec<Scene>, Vec<Vec<Material>>)> {
        let read = sources.iter().map(|source| options.scene(&source.get().content));
        let (scenes, materials): (Vec<_>, Vec<_>) = read.collect::<Result<_>>()?;
        let mismatch = |count| Failure::value(format!("there are {} scenes, but {count} worlds", scenes.len()));
        let scenes = match (self, &scenes[..]) {
            (&Self::Count(count), [scene]) => scene.copies(count)?,
            (&Self::Count(count), _) if count != scenes.len() => return Err(mismatch(count)),
            (Self::Count(_), _) => scenes,
            (Self::Rows(table, part), _) => {
                let sweep = table.read()?;
                let (first, end) = part.unwrap_or((0, sweep.world_count()));
                let varied = match &scenes[..] {
                    [scene] => sweep.scenes_in(scene, first..end),
                    _ if end - first != scenes.len() => return Err(mismatch(end - first)),
                    _ => (first..end)
                        .zip(&scenes)
                        .map(|(row, scene)| Ok(sweep.scenes_in(scene, row..row + 1)?.remove(0)))
                        .collect(),
                };
                varied.map_err(|error| table.refuse(error))?
            }
        };
        Ok((scenes, materials))
    }
}

/// What a study has to know before its first row runs.
#[derive(IntoPyObject)]
pub struct Survey {
    csv: String,
    rows: usize,
    bodies: usize,
    stage_steps: Option<u64>,
    imports: Vec<PathBuf>,
    substeps: u32,
    passes: u32,
}

/// Checks every row, and finds the substeps and passes that suit them all.
pub fn survey(py: Python<'_>, source: &Source, table: &Table, options: &Options) -> Result<Survey> {
    let _ = options.builder()?;
    let read = || Ok((options.scene(&source.content)?.0, table.read()?));
    let (scene, sweep) = py.detach(|| fork::with_threads(read))?;
    let (rows, bodies) = (sweep.world_count(), scene.bodies().len());
    let (stride, mut most) = (SURVEYED_BODIES.div_ceil(bodies.max(1)), (0, 0));
    let larger = |a: (u32, u32), b: (u32, u32)| (a.0.max(b.0), a.1.max(b.1));
    for first in (0..rows).step_by(stride) {
        let part = || {
            let scenes =
                sweep.scenes_in(&scene, first..rows.min(first + stride)).map_err(|error| table.refuse(error))?;
            Ok(scenes.par_iter().map(Batch::most_substeps_and_passes).try_reduce(|| (0, 0), |a, b| Ok(larger(a, b)))?)
        };
        most = larger(most, py.detach(|| fork::with_threads(part))?);
        py.check_signals()?;
    }
    let (csv, stage_steps, imports) = (sweep.to_csv(), scene.stage_steps(), scene.imports().to_vec());
    Ok(Survey { csv, rows, bodies, stage_steps, imports, substeps: most.0, passes: most.1 })
}
