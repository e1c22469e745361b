//! An output file that names itself in errors and whose draft is listed.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shingle::WholeFile;

use crate::drafts::{self, Listing};

pub struct OutputFile {
    path: PathBuf,
    file: WholeFile,
    _listing: Listing,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self> {
        let (file, _listing) = drafts::list(|| Ok(WholeFile::create(path)?), WholeFile::draft_path)?;
        Ok(Self { path: path.to_owned(), file, _listing })
    }

    /// Refuses a path now that is written later. Until then it has no draft for a kill to leave behind.
    pub fn check(path: &Path) -> Result<()> {
        Self::create(path).map(drop)
    }

    /// Writes a file in one go.
    pub fn save(path: &Path, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let mut output = Self::create(path)?;
        output.append(write)?;
        output.commit()
    }

    pub fn append(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        write(self).with_context(|| cannot_write(&self.path))
    }

    pub fn commit(self) -> Result<()> {
        Ok(self.file.commit()?)
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("{}: cannot write", path.display())
}
