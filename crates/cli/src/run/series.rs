//! A folder of VTK files. They gather in a hidden folder, and take their places when the run ends.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use shingle::{Body, WholeFile, World, picture};
use tempfile::TempDir;

use super::tables::Motion;
use crate::drafts::{self, Listing};
use crate::output_file::{OutputFile, cannot_write};

const INDEX: &str = "series.pvd";

pub struct Series {
    folder: PathBuf,
    motion: Motion,
    drafts: TempDir,
    _listing: Listing,
    /// Each file's time and name.
    moments: Vec<(f64, String)>,
}

impl Series {
    pub fn create(folder: &Path, motion: Motion) -> Result<Self> {
        if let Some(path) =
            files_in(folder).find(|path| path.metadata().is_ok_and(|found| found.permissions().readonly()))
        {
            bail!("{}: it is read-only", cannot_write(&path));
        }
        // The drafts must be on the folder's file system, and a failed run must not leave a new folder behind.
        let destination = WholeFile::destination(folder);
        let nearest = destination.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(Path::new("."));
        if !nearest.is_dir() {
            bail!("{}: cannot write a series here: {} is not a folder", folder.display(), nearest.display());
        }
        let make = || TempDir::with_prefix_in(".shingle", nearest).with_context(|| cannot_write(folder));
        let (drafts, _listing) = drafts::list(make, TempDir::path)?;
        Ok(Self { folder: folder.to_owned(), motion, drafts, _listing, moments: Vec::new() })
    }

    pub fn add(&mut self, world: &World, bodies: &[(u64, Body)]) -> Result<()> {
        let name = format!("step-{:06}.vtu", world.steps());
        self.draft(&name, |file| self.motion.write_vtu(file, bodies))?;
        self.moments.push((world.steps() as f64 * f64::from(world.settings().get_dt()), name));
        Ok(())
    }

    /// The index goes last, so that it never names a file that is not there.
    pub fn commit(self) -> Result<()> {
        let destination = WholeFile::destination(&self.folder);
        let mut names = self.moments.iter().map(|(_, name)| name.as_str());
        let place = |name| fs::rename(self.drafts.path().join(name), WholeFile::destination(destination.join(name)));
        let placed = drafts::undisturbed(|| fs::create_dir_all(&destination).and_then(|()| names.try_for_each(place)));
        placed.with_context(|| cannot_write(&self.folder))?;
        // This also syncs the folder, with the names of the rest.
        OutputFile::save(&self.folder.join(INDEX), |file| Ok(picture::write_pvd(file, &self.moments)?))
    }

    fn draft(&self, name: &str, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
        let file = drafts::undisturbed(|| File::create(self.drafts.path().join(name)));
        let written = file.map(BufWriter::new).and_then(|mut file| {
            write(&mut file)?;
            file.into_inner()?.sync_all()
        });
        written.with_context(|| cannot_write(&self.folder))
    }
}

/// The files now in a folder that a series there could replace.
pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).filter(|path| has_series_name(path))
}

/// Whether a series in `folder` could write to this [destination](WholeFile::destination).
pub fn may_write(folder: &Path, destination: &Path) -> bool {
    has_series_name(destination) && destination.parent() == Some(&WholeFile::destination(folder))
}

fn has_series_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name == INDEX || (name.starts_with("step-") && name.ends_with(".vtu"))
}
