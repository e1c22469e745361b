//! A folder of VTK files. They gather in a hidden folder, and take their places when the run has succeeded.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use shingle::{Body, World, picture};
use tempfile::TempDir;

use super::output_file::cannot_write;

const INDEX: &str = "series.pvd";

pub struct Series {
    folder: PathBuf,
    drafts: TempDir,
    /// Each file's time and name.
    moments: Vec<(f64, String)>,
}

impl Series {
    pub fn create(folder: &Path) -> Result<Self> {
        // The drafts must be on the folder's file system, and a failed run must not leave a new folder behind.
        let nearest = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
        if !nearest.is_dir() {
            bail!("{}: cannot write a series here: {} is not a folder", folder.display(), nearest.display());
        }
        let drafts = TempDir::with_prefix_in(".shingle", nearest).with_context(|| cannot_write(folder))?;
        Ok(Self { folder: folder.to_owned(), drafts, moments: Vec::new() })
    }

    pub fn add(&mut self, world: &World, bodies: &[(u64, Body)]) -> Result<()> {
        let name = format!("step-{:06}.vtu", world.steps());
        self.draft(&name, |file| picture::write_vtu(file, bodies))?;
        self.moments.push((world.steps() as f64 * f64::from(world.settings().get_dt()), name));
        Ok(())
    }

    pub fn draft_index(&self) -> Result<()> {
        self.draft(INDEX, |file| picture::write_pvd(file, &self.moments))
    }

    /// The index goes last, so that it never names a file that is not there.
    pub fn commit(self) -> Result<()> {
        let mut names = self.moments.iter().map(|(_, name)| name.as_str()).chain([INDEX]);
        let place = |name| fs::rename(self.drafts.path().join(name), self.folder.join(name));
        let placed = fs::create_dir_all(&self.folder).and_then(|()| names.try_for_each(place));
        placed.with_context(|| cannot_write(&self.folder))
    }

    fn draft(&self, name: &str, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
        let written = File::create(self.drafts.path().join(name)).map(BufWriter::new).and_then(|mut file| {
            write(&mut file)?;
            file.flush()
        });
        written.with_context(|| cannot_write(&self.folder))
    }
}
