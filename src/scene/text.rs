//! A scene file's text, and errors that point into it.

use std::fmt::Display;
use std::io::ErrorKind;
use std::path::Path;

use crate::{Error, Result};

pub(super) fn read(path: &Path) -> Result<String> {
    if path.extension().is_some_and(|found| ["stl", "obj"].iter().any(|mesh| found.eq_ignore_ascii_case(mesh))) {
        let cure = "name it as a body's mesh in a .toml scene with dimensions = 3";
        return Err(Error::file(path, None, format!("this is a mesh, and no scene; {cure}")));
    }
    std::fs::read_to_string(path).map_err(|error| match error.kind() {
        ErrorKind::InvalidData => Error::file(path, None, not_text(path)),
        _ => Error::file(path, None, format!("cannot read: {error}")),
    })
}

/// What Shingle takes, and how to get it from the kind of file that the name suggests.
fn not_text(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (what, cure) = match extension.as_str() {
        "csv" | "tsv" | "txt" | "toml" => return "this is not UTF-8 text; save it with the encoding UTF-8".to_owned(),
        "xlsx" | "xlsm" | "xls" | "ods" => ("a workbook", "export the sheet as CSV"),
        "npy" | "npz" => ("a NumPy file", "write the array with numpy.savetxt, and name its columns in header="),
        "gz" | "tgz" | "bz2" | "xz" | "zst" | "zip" => ("a compressed file", "unpack it first"),
        _ => ("not UTF-8 text", "save it as one of those, with text in UTF-8"),
    };
    format!("this is {what}, and Shingle takes a CSV table, a .toml scene or a .shingle snapshot; {cure}")
}

/// The lines that hold anything, each with the byte at which it starts.
pub(super) fn lines(content: &str) -> impl Iterator<Item = (usize, &str)> {
    let with_start = |next: &mut usize, line| Some((std::mem::replace(next, *next + str::len(line) + 1), line));
    content.split(['\n', '\r']).scan(0, with_start).filter(|(_, line)| !line.trim().is_empty())
}

#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub path: &'a Path,
    pub content: &'a str,
}

impl<'a> Text<'a> {
    pub fn new(path: &'a Path, content: &'a str) -> Self {
        Self { path, content: content.trim_start_matches('\u{feff}') }
    }

    pub fn is_toml(self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    /// An error on the line that holds this byte.
    pub fn error_at(self, offset: usize, problem: impl Display) -> Error {
        Error::file(self.path, Some(self.line_at(offset)), problem)
    }

    /// The line that holds this byte, from 1. Lines end in LF, CRLF or CR.
    pub fn line_at(self, offset: usize) -> u64 {
        let bytes = self.content.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        1 + (0..offset.min(bytes.len())).filter(ends_line).count() as u64
    }
}
