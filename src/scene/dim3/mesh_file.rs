//! Reading a mesh's file. Cleaning the mesh is the geometry's job.

use std::path::Path;

use super::{obj, stl};
use crate::{Error, Geometry, Result, memory};

/// About how many times its size a file takes in memory while it is read.
const GROWTH_ON_READING: usize = 4;

/// What DOS and some exporters leave after a text's end: NUL and Ctrl-Z.
const PADDING: [u8; 2] = [0, 0x1a];
pub const COMMA: &str = "this vertex has a comma; export the mesh with decimal points, and spaces between its numbers";

pub fn read(path: &Path) -> Result<Geometry> {
    let parse = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "stl" => stl::parse,
        "obj" => obj::parse,
        _ => return Err(Error::file(path, None, "a mesh is a .stl or a .obj file; export it as one of those")),
    };
    let cannot_read = |error| Error::file(path, None, format!("cannot read: {error}"));
    memory::check("a mesh's file", path.metadata().map_err(cannot_read)?.len() as usize, GROWTH_ON_READING)?;
    let bytes = std::fs::read(path).map_err(cannot_read)?;
    // A binary STL may start with these bytes too, so they only explain a failure.
    parse(path, &bytes).map_err(|error| match bytes[..] {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            Error::file(path, None, "this is UTF-16 text; save it as UTF-8 or ASCII")
        }
        _ => error,
    })
}

/// Each line of a text file, in any encoding that has ASCII in it, with no space around it.
pub fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    let bytes = &bytes[..bytes.iter().rposition(|byte| !PADDING.contains(byte)).map_or(0, |last| last + 1)];
    let ending = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    bytes
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(bytes)
        .split(move |&byte| byte == ending)
        .map(<[u8]>::trim_ascii)
}
