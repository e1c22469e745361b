//! Finding a table's header, and with it the separator and the meaning of each column.

use std::iter;

use crate::scene::fields::{self, Field, ONLY_IN_3D};
use crate::scene::spelling::unknown;
use crate::scene::text::{Text, lines};
use crate::{Error, Result};

/// In order of preference. Spaces are what NumPy's `savetxt` writes unless told otherwise.
const SEPARATORS: [u8; 5] = *b",;\t| ";
/// The most lines of titles and notes above a header.
const LONGEST_PREAMBLE: usize = 1000;

pub(super) enum Column {
    Field(&'static Field),
    /// An id, an index, or a column of the user's own.
    Ignored,
    /// Left by a spreadsheet or a trailing separator. Its cells must be empty too.
    Unnamed,
}

pub(super) struct Header {
    pub separator: Separator,
    pub columns: Vec<Column>,
    /// The byte at which the rows start.
    pub end: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Separator(u8);

impl Separator {
    pub fn reader(self, text: &str) -> csv::Reader<&[u8]> {
        csv::ReaderBuilder::new().delimiter(self.0).has_headers(false).flexible(true).from_reader(text.as_bytes())
    }

    /// A record's cells, trimmed. A run of spaces separates only once.
    pub fn cells(self, record: &csv::StringRecord) -> impl Iterator<Item = &str> {
        record.iter().map(str::trim).filter(move |cell| self.0 != b' ' || !cell.is_empty())
    }

    fn split(self, line: &str) -> Vec<String> {
        let record = self.reader(line).records().next().and_then(Result::ok).unwrap_or_default();
        self.cells(&record).map(|cell| cell.trim_matches('"').to_owned()).collect()
    }
}

/// Whether a table has a `z` column that is not ignored.
pub(in crate::scene) fn has_z(text: Text<'_>, ignored: &[&str]) -> bool {
    let ignored = ignored_names(ignored);
    let names = Header::locate(text, &ignored).map(|(.., names)| names).unwrap_or_default();
    names.iter().map(|name| normalise(name)).any(|name| name == "z" && !ignored.contains(&name))
}

fn ignored_names(ignored: &[&str]) -> Vec<String> {
    ignored.iter().copied().chain(iter::once("id")).map(normalise).collect()
}

impl Header {
    /// The header is the line that names the most columns, since a title may mention some too. These are its first
    /// byte, its end, its separator and its cells.
    fn locate(text: Text<'_>, ignored: &[String]) -> Option<(usize, usize, Separator, Vec<String>)> {
        let is_known = |cell: &&String| {
            let name = normalise(cell);
            fields::named(&name).is_some() || ignored.contains(&name) || ONLY_IN_3D.contains(&name.as_str())
        };
        let mut best = None;
        let mut most_known = 0;
        for (start, line) in lines(text.content).take(LONGEST_PREAMBLE) {
            let readings = SEPARATORS.map(Separator).map(|by| (by, by.split(line.trim_start_matches(['#', ' ']))));
            if best.is_some() && readings.iter().any(|(_, cells)| is_row(cells)) {
                break;
            }
            for (separator, cells) in readings {
                let known = cells.iter().filter(is_known).count();
                let is_prose = separator.0 == b' ' && (2 * known <= cells.len() || line.contains([',', ';', '\t']));
                if known > most_known && !is_prose {
                    most_known = known;
                    best = Some((start, start + line.len(), separator, cells));
                }
            }
        }
        best
    }

    pub fn find(text: Text<'_>, ignored: &[&str]) -> Result<Self> {
        let ignored = ignored_names(ignored);
        let Some((start, end, separator, names)) = Self::locate(text, &ignored) else {
            let problem = "found no header; a line above the bodies must name the columns, such as x,y,radius";
            return Err(Error::file(text.path, None, problem));
        };
        let is_body = |cells: Vec<String>| cells.len() == names.len() && is_row(&cells);
        if let Some((above, _)) = lines(&text.content[..start]).find(|(_, line)| is_body(separator.split(line))) {
            return Err(text.error_at(above, "this row of numbers is above the header; move it below"));
        }
        let columns = columns(&names, &ignored).map_err(|problem| text.error_at(start, problem))?;
        let mut header = Self { separator, columns, end };
        let rows = lines(&text.content[end..]).map(|(_, line)| line).filter(|line| !line.starts_with("# "));
        header.fit_to_rows(&text.content[start..end], rows);
        Ok(header)
    }

    /// NumPy and R each write, by default, a header that does not match its rows.
    fn fit_to_rows<'a>(&mut self, header: &str, mut rows: impl Iterator<Item = &'a str>) {
        let Some(row) = rows.next() else { return };
        let (cells, count) = (self.separator.split(row), self.columns.len());
        if cells.len() == 1 && (header.starts_with('#') || !row.contains(',')) {
            // `savetxt` copies the header as the user typed it, whatever separates the numbers. Without its mark,
            // a comma could be a decimal one in a row that is cut off.
            let fits = |by: &Separator| by.split(row).len() == count;
            self.separator = SEPARATORS.map(Separator).into_iter().find(fits).unwrap_or(self.separator);
        } else if header.starts_with('"') && row.starts_with('"') && cells.len() == count + 1 {
            // `write.table` has no heading over its row names. It quotes them, as it does all text, and no number.
            let has_bare_cell = row.matches('"').count() / 2 < cells.iter().filter(|cell| !cell.is_empty()).count();
            // Unless some row fills the extra cell, that is only a trailing separator.
            let overhangs = |row| self.separator.split(row).get(count).is_some_and(|cell| !cell.is_empty());
            if has_bare_cell && [row].into_iter().chain(rows).any(overhangs) {
                self.columns.insert(0, Column::Ignored);
            }
        }
    }
}

fn is_row(cells: &[String]) -> bool {
    let numbers = cells.iter().filter(|cell| cell.replace(',', ".").parse::<f64>().is_ok()).count();
    numbers >= 2 && 2 * numbers > cells.iter().filter(|cell| !cell.is_empty()).count()
}

fn normalise(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-', '\u{a0}'], "_")
}

fn columns(names: &[String], ignored: &[String]) -> Result<Vec<Column>, String> {
    let mut columns = Vec::new();
    for given in names {
        let name = normalise(given);
        // pandas leaves its index unnamed, and calls it "Unnamed: 0" when it saves the file a second time.
        let is_index = (name.is_empty() && columns.is_empty()) || name.starts_with("unnamed:_");
        // R renames that column "X", then "X.1", and readr "...1". Only a later "x" shows that "X" is not the position.
        let is_renamed_index = columns.iter().all(|column| matches!(column, Column::Ignored))
            && match given.trim_end_matches(|letter: char| letter.is_ascii_digit()) {
                "X" => given == "X" && names.iter().any(|other| other == "x"),
                stem => stem == "X." || stem == "...",
            };
        columns.push(if is_index || is_renamed_index || ignored.contains(&name) {
            Column::Ignored
        } else if name.is_empty() {
            Column::Unnamed
        } else if let Some(field) = fields::named(&name) {
            if columns.iter().any(|column| matches!(column, Column::Field(earlier) if earlier.name == name)) {
                return Err(format!("the column {name} comes twice; remove one of them"));
            }
            Column::Field(field)
        } else if name == "z" {
            let cure = "for a 2D world, name it in --ignore-columns";
            return Err(format!("the column z makes this a 3D table, which needs dimensions = 3 in a scene that imports it, and shingle3d in Rust; {cure}"));
        } else if ONLY_IN_3D.contains(&name.as_str()) {
            let cure = "if it is one of your own, name it in --ignore-columns";
            return Err(format!("{name} is a column of 3D tables, which have a z column; {cure}"));
        } else {
            let unknown = unknown("column", given, fields::names());
            return Err(format!("{unknown}; if it is one of your own, name it in --ignore-columns"));
        });
    }
    if !columns.iter().any(|column| matches!(column, Column::Field(_))) {
        return Err("the header names no column of a body, such as x, y or radius".to_owned());
    }
    Ok(columns)
}
