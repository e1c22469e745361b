//! STL files, ASCII and binary.
//!
//! `stl_io` takes any file that starts with "solid " for ASCII, stops at the first "endsolid", and refuses normals that
//! are not numbers. So it is given each file in its plainest form.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;

use glam::Vec3;

use super::mesh_file::{COMMA, lines};
use crate::{Error, Geometry, Result};

const HEADER: usize = 80;
const BYTES_PER_TRIANGLE: u64 = 50;
const START_OF_TRIANGLES: u64 = 84;

pub fn parse(path: &Path, bytes: &[u8]) -> Result<Geometry> {
    let refuse = |problem: String| Error::file(path, None, problem);
    let starts_as_text = lines(bytes).find(|line| !line.is_empty()).is_some_and(|line| starts_with(line, "solid"));
    // A binary file may start with "solid" too, but the highest byte of its count is 0.
    let is_text = starts_as_text && bytes.get(HEADER + 3) != Some(&0);
    let mut plain =
        Cursor::new(if is_text { plain_text(path, bytes)? } else { plain_binary(bytes).map_err(refuse)? });

    let (mut vertices, mut triangles, mut places) = (Vec::new(), Vec::new(), HashMap::new());
    for triangle in stl_io::create_stl_reader(&mut plain).map_err(|error| refuse(error.to_string()))? {
        let triangle = triangle.map_err(|error| refuse(format!("triangle {}: {error:.200}", triangles.len() + 1)))?;
        triangles.push(triangle.vertices.map(|vertex| {
            *places.entry(vertex.0.map(f32::to_bits)).or_insert_with(|| {
                vertices.push(Vec3::from(vertex.0));
                vertices.len() as u32 - 1
            })
        }));
    }
    Ok(Geometry::Mesh { vertices, triangles })
}

fn starts_with(line: &[u8], word: &str) -> bool {
    line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

/// One solid, in lower case, with no names, normals or colours, and nothing that lay outside the solids.
fn plain_text(path: &Path, bytes: &[u8]) -> Result<Vec<u8>> {
    let (mut plain, mut is_open) = (b"solid all\n".to_vec(), false);
    for (number, line) in (1..).zip(lines(bytes)).filter(|(_, line)| !line.is_empty()) {
        // A cut may leave only the start of the word.
        let (is_solid, is_facet) = (starts_with(line, &"solid"[..line.len().min(5)]), starts_with(line, "facet"));
        if is_solid || is_facet {
            if line.windows("endloop".len()).any(|word| starts_with(word, "endloop")) {
                let problem = "this ASCII STL has whole facets on one line; export it with line breaks, or as binary";
                return Err(Error::file(path, Some(number), problem));
            }
            is_open = true;
            plain.extend(if is_facet { &b"facet normal 0 0 0\n"[..] } else { &[] });
        } else if starts_with(line, "endsolid") || starts_with(line, "end solid") {
            is_open = false;
        } else if is_open && !starts_with(line, "color") {
            if starts_with(line, "vertex") && line.contains(&b',') {
                return Err(Error::file(path, Some(number), COMMA));
            }
            plain.extend(line.iter().map(u8::to_ascii_lowercase).chain([b'\n']));
        }
    }
    if is_open {
        return Err(Error::file(path, None, "this ASCII STL does not end with \"endsolid\"; the file is cut off"));
    }
    plain.extend(b"endsolid\n");
    Ok(plain)
}

fn plain_binary(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let Some(count) = bytes.get(HEADER..).and_then(<[u8]>::first_chunk).copied().map(u32::from_le_bytes) else {
        return Err(format!("it has {} bytes, too few for an STL; the file is cut off", bytes.len()));
    };
    let present = (bytes.len() as u64 - START_OF_TRIANGLES) / BYTES_PER_TRIANGLE;
    let end = START_OF_TRIANGLES + BYTES_PER_TRIANGLE * u64::from(count);
    // Some programs fill the last block with zeros.
    let is_padded = present > count.into() && bytes[end as usize..].iter().all(|&byte| byte == 0);
    if present != u64::from(count) && !is_padded {
        return Err(match (bytes[HEADER + 3], present < count.into()) {
            (0, true) => format!("this binary STL has {present} of its {count} triangles; the file is cut off"),
            (0, false) => format!("this binary STL counts {count} triangles but holds {present}; export it again"),
            _ => "this is neither a binary STL nor an ASCII one, which starts with \"solid\"".to_owned(),
        });
    }
    Ok([&[0; HEADER], &bytes[HEADER..end as usize]].concat())
}
