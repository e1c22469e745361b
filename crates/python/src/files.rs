//! Writing files whole.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use shingle::WholeFile;

use crate::failure::{Failure, Result};

#[pyfunction]
pub fn write_file(py: Python<'_>, path: PathBuf, content: &[u8]) -> Result<()> {
    py.detach(|| write_whole(&path, |file| file.write_all(content)))
}

/// Until the new file is whole, one that is already there stays as it was.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut WholeFile) -> io::Result<()>) -> Result<()> {
    let mut file = WholeFile::create(path).map_err(Failure::system)?;
    write(&mut file).map_err(|error| Failure::system(format!("{}: cannot write: {error}", path.display())))?;
    file.commit().map_err(Failure::system)
}
