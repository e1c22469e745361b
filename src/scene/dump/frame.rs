//! Finding a dump's last frame, and checking that it is whole.

use glam::{DMat3, DVec3, dvec3};

use crate::scene::check_room;
use crate::scene::spelling::quote;
use crate::scene::text::{self, Text};
use crate::{Error, Result};

const ITEM: &str = "ITEM:";

/// A line, trimmed, and the byte at which it starts.
pub(super) type Line<'a> = (usize, &'a str);

pub(in crate::scene) fn is_dump(text: Text<'_>) -> bool {
    text::lines(text.content)
        .map(|(_, line)| line.trim())
        .find(|line| !line.starts_with('#'))
        .is_some_and(|line| item(line).is_some())
}

/// The words after `ITEM:`, in lower case, if the line is a heading.
fn item(line: &str) -> Option<Vec<String>> {
    let (mark, words) = line.split_at_checked(ITEM.len())?;
    mark.eq_ignore_ascii_case(ITEM).then(|| words.split_whitespace().map(str::to_lowercase).collect())
}

pub(super) struct Frame<'a> {
    /// The box's low corner and its edges, which scaled positions are shares of.
    pub cell: Option<(DVec3, DMat3)>,
    /// The columns' names in lower case, and the byte at which their line starts.
    pub columns: (usize, Vec<String>),
    pub rows: Vec<Line<'a>>,
}

impl<'a> Frame<'a> {
    pub fn last(text: Text<'a>) -> Result<Self> {
        let lines = || {
            text::lines(text.content)
                .map(|(start, line)| (start, line.trim()))
                .filter(|(_, line)| !line.starts_with('#'))
        };
        let cut = |what: &str| {
            let problem = format!("the last frame is cut off {what}; remove it to start from the one before");
            text.error_at(text.content.trim_end().len(), problem)
        };
        let starts_frame = |(_, line): &Line<'_>| item(line).is_some_and(|words| words == ["timestep"]);
        let first = lines().filter(starts_frame).last().map_or(0, |(start, _)| start);
        let mut lines = lines().skip_while(|(start, _)| *start < first).peekable();
        let (mut count, mut cell) = (None, None);
        let (columns, rows) = loop {
            let (start, heading) = lines.next().ok_or_else(|| cut("before its atoms"))?;
            let words = item(heading).unwrap_or_default();
            let body: Vec<Line<'_>> = std::iter::from_fn(|| lines.next_if(|(_, line)| item(line).is_none())).collect();
            match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["atoms", ..] => break ((start, words[1..].to_vec()), body),
                ["number", "of", "entries"] => {
                    return Err(text.error_at(start, "this dump holds no atoms; write one with dump custom"));
                }
                _ if lines.peek().is_none() => return Err(cut("before its atoms")),
                ["number", "of", "atoms"] => count = Some(atom_count(text, start, &body)?),
                ["box", "bounds", ..] => cell = read_cell(&body),
                _ => {}
            }
        };
        let count = count.ok_or_else(|| text.error_at(columns.0, "this frame has no ITEM: NUMBER OF ATOMS"))?;
        if lines.next().is_some() || rows.last().is_some_and(|(_, row)| ITEM.starts_with(row)) {
            return Err(cut("before its atoms"));
        }
        if rows.len() < count {
            return Err(cut(&format!("after {} of its {count} atoms", rows.len())));
        }
        if let Some((start, _)) = rows.get(count) {
            return Err(text.error_at(*start, format!("this row is beyond the {count} atoms that the frame declares")));
        }
        // A number that has lost its last digits would still read.
        if !text.content.trim_end_matches([' ', '\t']).ends_with(['\n', '\r']) {
            return Err(cut("in its last line, or lacks the line break that ends a dump"));
        }
        Ok(Self { cell, columns, rows })
    }
}

fn atom_count(text: Text<'_>, heading: usize, body: &[Line<'_>]) -> Result<usize> {
    let (start, given) = body.first().copied().unwrap_or((heading, ""));
    let count = given.parse().map_err(|_| Error::invalid("the number of atoms", quote(given), "a whole number"));
    let count = count.and_then(|count| check_room(0, count).map(|()| count as usize));
    count.map_err(|error| text.error_at(start, error))
}

/// A row for each axis has an upright box's bounds, those and a tilt, or an edge and the origin's coordinate.
fn read_cell(body: &[Line<'_>]) -> Option<(DVec3, DMat3)> {
    let numbers = |(_, line): &Line<'_>| line.split_whitespace().map(|word| word.parse().ok()).collect();
    let rows: Vec<Vec<f64>> = body.iter().map(numbers).collect::<Option<_>>()?;
    let [x, y, z] = &rows[..] else { return None };
    let column = |place: usize| Some(dvec3(*x.get(place)?, *y.get(place)?, *z.get(place)?));
    if let Some(origin) = column(3) {
        return Some((origin, DMat3::from_cols(column(0)?, column(1)?, column(2)?).transpose()));
    }
    // A tilted box's bounds are those of the upright box around it.
    let [xy, xz, yz] = column(2).unwrap_or_default().to_array();
    let low = column(0)? - dvec3(xy.min(0.0) + xz.min(0.0), yz.min(0.0), 0.0);
    let size = column(1)? - dvec3(xy.max(0.0) + xz.max(0.0), yz.max(0.0), 0.0) - low;
    Some((low, DMat3::from_cols(size.x * DVec3::X, dvec3(xy, size.y, 0.0), dvec3(xz, yz, size.z))))
}
