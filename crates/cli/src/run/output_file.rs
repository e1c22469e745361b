//! An output file that names itself in errors, and the rows of those that are tables.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use shingle::WholeFile;

pub struct OutputFile {
    path: PathBuf,
    file: WholeFile,
}

impl OutputFile {
    pub fn new(path: PathBuf, file: WholeFile) -> Self {
        Self { path, file }
    }

    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self::new(path.to_owned(), WholeFile::create(path)?))
    }

    /// A table, with its header written.
    pub fn table(path: &Path, header: &str) -> Result<Self> {
        let mut output = Self::create(path)?;
        output.write(|file| writeln!(file, "{header}"))?;
        Ok(output)
    }

    pub fn write(&mut self, write: impl FnOnce(&mut WholeFile) -> io::Result<()>) -> Result<()> {
        write(&mut self.file).with_context(|| cannot_write(&self.path))
    }

    pub fn write_rows(&mut self, rows: impl IntoIterator<Item = impl Serialize>) -> Result<()> {
        self.write(|file| {
            let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(file);
            rows.into_iter().try_for_each(|row| table.serialize(row))?;
            table.flush()
        })
    }

    /// Puts the files in their places. A full disk shows in the flushes, before any file is replaced.
    pub fn commit_all(mut outputs: Vec<Self>) -> Result<()> {
        outputs.iter_mut().try_for_each(|output| output.write(WholeFile::flush))?;
        outputs.into_iter().try_for_each(|output| Ok(output.file.commit()?))
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("{}: cannot write", path.display())
}
