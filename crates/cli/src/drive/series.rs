//! A folder of VTK files. They gather in a hidden folder, and take their places when the run ends.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::super::Meshes;
use super::library::{Body, Field, WholeFile, World, picture};
use super::tables::Motion;
use crate::drafts::{self, Listing};
use crate::output_file::{OutputFile, cannot_write};
use crate::run::paths::{SERIES_INDEX, series_files_in};

/// Steps between frames, unless `--every` says.
pub const DEFAULT_INTERVAL: NonZeroU64 = NonZeroU64::new(10).unwrap();

pub struct Series {
    folder: PathBuf,
    drafts: TempDir,
    _listing: Listing,
    /// Each file's time and name.
    moments: Vec<(f64, String)>,
    /// The meshes that were last written, and their file. It serves until they move.
    meshes: (Vec<(u64, Body)>, String),
}

impl Series {
    pub fn create(folder: &Path) -> Result<Self> {
        if let Some(path) =
            series_files_in(folder).find(|path| path.metadata().is_ok_and(|found| found.permissions().readonly()))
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
        Ok(Self { folder: folder.to_owned(), drafts, _listing, moments: Vec::new(), meshes: Default::default() })
    }

    pub fn add_bodies(&mut self, world: &World, bodies: &[(u64, Body)], motion: Motion) -> Result<()> {
        let name = format!("step-{:06}.vtu", world.steps());
        self.draft(&name, |file| motion.write_vtu(file, bodies))?;
        let (time, meshes) = (time_of(world), Meshes::among(bodies));
        self.moments.push((time, name));
        if meshes != self.meshes.0 {
            let name = format!("step-{:06}-meshes.vtu", world.steps());
            self.draft(&name, |file| Meshes::write_vtu(file, &meshes))?;
            self.meshes = (meshes, name);
        }
        if !self.meshes.0.is_empty() {
            self.moments.push((time, self.meshes.1.clone()));
        }
        Ok(())
    }

    pub fn add_field(&mut self, world: &World, field: &Field) -> Result<()> {
        let name = format!("step-{:06}.vti", world.steps());
        self.draft(&name, |file| picture::write_vti(file, field))?;
        self.moments.push((time_of(world), name));
        Ok(())
    }

    /// The index goes last, so that it never names a file that is not there.
    pub fn commit(self) -> Result<()> {
        let destination = WholeFile::destination(&self.folder);
        let mut names = self.moments.iter().map(|(_, name)| name.as_str()).collect::<BTreeSet<_>>().into_iter();
        let place = |name| fs::rename(self.drafts.path().join(name), WholeFile::destination(destination.join(name)));
        let placed = drafts::undisturbed(|| fs::create_dir_all(&destination).and_then(|()| names.try_for_each(place)));
        placed.with_context(|| cannot_write(&self.folder))?;
        // This also syncs the folder, with the names of the rest.
        OutputFile::save(&self.folder.join(SERIES_INDEX), |file| Ok(picture::write_pvd(file, &self.moments)?))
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

fn time_of(world: &World) -> f64 {
    world.steps() as f64 * f64::from(world.settings().get_dt())
}
