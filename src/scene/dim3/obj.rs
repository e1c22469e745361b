//! Wavefront OBJ files. Only their vertices and faces count.

use std::path::Path;

use glam::Vec3;

use super::mesh_file::{COMMA, lines};
use crate::{Error, Geometry, Result};

/// A triangle of a face may be wound backward by this share of the face's area, which is rounding.
const ROUNDING: f64 = 1e-6;
/// A face's corners that are tried as the hub of its fan.
const MOST_HUBS: usize = 16;

pub fn parse(path: &Path, bytes: &[u8]) -> Result<Geometry> {
    let plain = plain_text(path, bytes)?;
    let mut unread = plain.as_bytes();
    let loaded = tobj::load_obj_buf(&mut unread, &tobj::LoadOptions::default(), |_| Ok(Default::default()));
    let (models, _) = loaded.map_err(|error| {
        let line = Some(plain[..plain.len() - unread.len()].lines().count() as u64);
        match error {
            tobj::LoadError::FaceVertexOutOfBounds => {
                Error::file(path, None, "a face names a vertex that is not there")
            }
            tobj::LoadError::FaceParseError => Error::file(path, line, "a face must be the numbers of its vertices"),
            _ => Error::file(path, line, "a vertex must be three numbers with decimal points; is the file cut off?"),
        }
    })?;
    let Some(tobj::Model { mesh, .. }) = models.first().filter(|model| !model.mesh.indices.is_empty()) else {
        return Err(Error::file(
            path,
            None,
            "it has no faces; the file is cut off, or was exported as curves or points",
        ));
    };
    let vertices: Vec<Vec3> = mesh.positions.as_chunks().0.iter().copied().map(Vec3::from_array).collect();
    if looks_cut(bytes, &plain, vertices.len()) {
        let problem = "its last line has no line ending, so the file seems cut off; if it is whole, end that line";
        return Err(Error::file(path, Some(lines(bytes).count() as u64), problem));
    }
    let (mut triangles, mut rest) = (Vec::new(), &mesh.indices[..]);
    // There are no arities when every face is a triangle.
    for (number, &corners) in (1..).zip(mesh.face_arities.iter().chain(std::iter::repeat(&3))) {
        let Some(face) = rest.split_off(..corners as usize) else { break };
        let concave = || Error::file(path, None, format!("face {number} is concave; export the mesh as triangles"));
        triangles.extend(fan(face, &vertices).ok_or_else(concave)?);
    }
    Ok(Geometry::Mesh { vertices, triangles })
}

/// The vertices and the faces on their own lines, with no textures or normals. `tobj` would take a polyline for a face.
fn plain_text(path: &Path, bytes: &[u8]) -> Result<String> {
    let (mut plain, mut statement) = (String::new(), String::new());
    for (number, line) in (1..).zip(lines(bytes).chain([&[][..]])) {
        statement += String::from_utf8_lossy(line).split('#').next().unwrap_or_default();
        if statement.ends_with('\\') {
            statement.replace_range(statement.len() - 1.., " ");
        } else {
            statement.make_ascii_lowercase();
            let words = statement.split_whitespace().map(|word| word.split('/').next().unwrap_or_default());
            let kept = match words.clone().next() {
                Some("f") if words.clone().count() < 4 => {
                    return Err(Error::file(path, Some(number), "a face needs three vertices; is the file cut off?"));
                }
                Some("surf") => {
                    return Err(Error::file(path, Some(number), "this is a free-form surface; export as polygons"));
                }
                Some("f") => usize::MAX,
                Some("v") if words.clone().take(4).any(|word| word.contains(',')) => {
                    return Err(Error::file(path, Some(number), COMMA));
                }
                Some("v") => 4,
                _ => 0,
            };
            plain.extend(words.take(kept).flat_map(|word| [word, " "]));
            statement.clear();
        }
        plain.push('\n');
    }
    Ok(plain)
}

/// Whether the file stops within a vertex or a face, with a sign that more was to come. A missing line ending alone is
/// none, since files that are typed or joined from lines often lack it.
fn looks_cut(bytes: &[u8], plain: &str, used_vertices: usize) -> bool {
    let Some(line @ [b'f' | b'F' | b'v' | b'V' | b'-' | b'0'..=b'9', ..]) = lines(bytes).next_back() else {
        return false;
    };
    let vertices = plain.lines().filter(|line| line.starts_with("v ")).count();
    let mut faces = plain.lines().rev().filter_map(|line| line.strip_prefix("f ")).map(str::split_whitespace);
    let last = faces.next().into_iter().flatten();
    let lacks_corners = faces.next().is_some_and(|before| last.clone().count() < before.count());
    let index = last.last().and_then(|index| index.trim_start_matches('-').parse::<usize>().ok());
    let may_lack_digits = index.is_some_and(|index| index <= vertices / 10);
    used_vertices < vertices || lacks_corners || may_lack_digits || line.ends_with(b"\\") || line.ends_with(b"/")
}

/// Triangles from a corner that sees the whole face, if one is found. From any other they would cover what is open.
fn fan<'a>(face: &'a [u32], vertices: &[Vec3]) -> Option<impl Iterator<Item = [u32; 3]> + use<'a>> {
    let from = move |hub: usize| (1..face.len() - 1).map(move |k| [0, k, k + 1].map(|k| face[(hub + k) % face.len()]));
    let area = |triangle: [u32; 3]| {
        let [a, b, c] = triangle.map(|index| vertices[index as usize].as_dvec3());
        (b - a).cross(c - a)
    };
    let whole: glam::DVec3 = from(0).map(area).sum();
    let is_backward = |triangle| area(triangle).dot(whole) < -ROUNDING * whole.length_squared();
    (0..face.len().min(MOST_HUBS)).find(|&hub| !from(hub).any(is_backward)).map(from)
}
