//! An output file that names itself in errors and whose draft is listed, and the rows of those that are tables.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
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

    /// A table, with its header written.
    pub fn table(path: &Path, header: &str) -> Result<Self> {
        let mut output = Self::create(path)?;
        output.append(|file| Ok(writeln!(file, "{header}")?))?;
        Ok(output)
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

pub fn write_rows(file: impl Write, rows: impl IntoIterator<Item = impl Serialize>) -> Result<()> {
    let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(file);
    rows.into_iter().try_for_each(|row| table.serialize(row))?;
    Ok(table.flush()?)
}

/// A user's name as a cell. A spreadsheet would take `=a`, `-x` or `007` for a formula or a number, but for an apostrophe.
pub fn as_text(name: String) -> String {
    if name.starts_with(char::is_alphabetic) { name } else { format!("'{name}") }
}

pub fn cannot_write(path: &Path) -> String {
    format!("{}: cannot write", path.display())
}
