//! A table of a run. That of a sweep starts with the column `world`, and is ordered by it.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::output_file::OutputFile;
use crate::spool::Spool;

/// The bytes of a sweep's table that are held in memory.
const ROOM: usize = 32 << 20;

pub struct Table {
    file: OutputFile,
    spool: Option<Spool>,
}

/// Where rows go.
pub struct Rows<'a> {
    file: &'a mut OutputFile,
    spool: Option<&'a mut Spool>,
}

impl Table {
    /// `worlds` is their number in a sweep.
    pub fn create(path: &Path, header: &str, worlds: Option<usize>) -> Result<Self> {
        let mut file = OutputFile::create(path)?;
        file.append(|file| Ok(writeln!(file, "{}{header}", worlds.map_or("", |_| "world,"))?))?;
        Ok(Self { file, spool: worlds.map(|worlds| Spool::new(worlds, ROOM)) })
    }

    /// Writes one in one go.
    pub fn save(
        path: &Path,
        header: &str,
        worlds: Option<usize>,
        write: impl FnOnce(Rows<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut table = Self::create(path, header, worlds)?;
        table.append(write)?;
        table.commit()
    }

    pub fn append(&mut self, write: impl FnOnce(Rows<'_>) -> Result<()>) -> Result<()> {
        self.file.append(|file| write(Rows { file, spool: self.spool.as_mut() }))
    }

    pub fn commit(mut self) -> Result<()> {
        if let Some(spool) = self.spool {
            self.file.append(|file| Ok(spool.write_to(file)?))?;
        }
        self.file.commit()
    }
}

impl Rows<'_> {
    /// Writes a row for each of each world's items.
    pub fn write<T, R: Serialize>(self, by_world: &[Vec<T>], row: impl Fn(&T) -> R) -> Result<()> {
        let Some(spool) = self.spool else { return write_rows(self.file, by_world.iter().flatten().map(row)) };
        for (world, items) in by_world.iter().enumerate().filter(|(_, items)| !items.is_empty()) {
            write_rows(spool.of(world), items.iter().map(|item| (world, row(item))))?;
        }
        spool.spill_if_full().with_context(|| format!("its rows have to wait in {}", std::env::temp_dir().display()))
    }
}

fn write_rows(file: impl Write, rows: impl IntoIterator<Item = impl Serialize>) -> Result<()> {
    let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(file);
    rows.into_iter().try_for_each(|row| table.serialize(row))?;
    Ok(table.flush()?)
}

/// Copies a table that has a header, and puts these worlds before its rows.
pub fn copy_with_worlds(table: &[u8], worlds: impl Iterator<Item = usize>, file: impl Write) -> Result<()> {
    let mut writer = csv::Writer::from_writer(file);
    let first_cells = ["world".to_owned()].into_iter().chain(worlds.map(|world| world.to_string()));
    for (first, record) in first_cells.zip(csv::ReaderBuilder::new().has_headers(false).from_reader(table).records()) {
        writer.write_record([&*first].into_iter().chain(&record?))?;
    }
    Ok(writer.flush()?)
}

/// A user's name as a cell. A spreadsheet would take `=a`, `-x` or `007` for a formula or a number, but for an apostrophe.
pub fn as_text(name: &str) -> String {
    if name.starts_with(char::is_alphabetic) { name.to_owned() } else { format!("'{name}") }
}
