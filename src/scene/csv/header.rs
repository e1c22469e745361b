//! Finding a table's header, and with it the separator and the meaning of each column.

use crate::scene::fields::{self, Field, ONLY_IN_3D};
use crate::scene::spelling::unknown;
use crate::scene::text::{Text, lines};
use crate::{Error, Result};

/// In order of preference. Spaces are what NumPy's `savetxt` writes unless told otherwise.
const SEPARATORS: [u8; 5] = *b",;\t| ";
/// The most lines of titles and notes above a header.
const LONGEST_PREAMBLE: usize = 1000;

/// What the columns of one kind of table can be.
pub(in crate::scene) trait Key: Copy {
    /// What a row is, and some names of columns.
    const ABOUT: [&'static str; 2];
    /// Columns that are passed over.
    const INDICES: &'static [&'static str];

    fn named(name: &str) -> Option<Self>;

    fn names() -> impl Iterator<Item = &'static str>;

    /// Why a name that is known elsewhere is refused here.
    fn refusal(name: &str) -> Option<String>;
}

impl Key for &'static Field {
    const ABOUT: [&'static str; 2] = ["body", "x,y,radius"];
    const INDICES: &'static [&'static str] = &["id"];

    fn named(name: &str) -> Option<Self> {
        fields::named(name)
    }

    fn names() -> impl Iterator<Item = &'static str> {
        fields::names()
    }

    fn refusal(name: &str) -> Option<String> {
        if name == "z" {
            let cure = "for a 2D world, name it in --ignore-columns";
            return Some(format!(
                "the column z makes this a 3D table, which needs dimensions = 3 in a scene that imports it, and shingle3d in Rust; {cure}"
            ));
        }
        let cure = "if it is one of your own, name it in --ignore-columns";
        ONLY_IN_3D.contains(&name).then(|| format!("{name} is a column of 3D tables, which have a z column; {cure}"))
    }
}

pub(super) enum Column<K> {
    Field(K),
    /// An id, an index, or a column of the user's own.
    Ignored,
    /// Left by a spreadsheet or a trailing separator. Its cells must be empty too.
    Unnamed,
}

pub(in crate::scene) struct Header<K> {
    pub(super) separator: Separator,
    pub(super) columns: Vec<Column<K>>,
    /// The byte at which the rows start.
    pub(super) end: usize,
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
    let ignored = ignored_names::<&Field>(ignored);
    let names = Header::<&Field>::locate(text, &ignored).map(|(.., names)| names).unwrap_or_default();
    names.iter().map(|name| normalise(name)).any(|name| name == "z" && !ignored.contains(&name))
}

fn ignored_names<K: Key>(ignored: &[&str]) -> Vec<String> {
    ignored.iter().chain(K::INDICES).copied().map(normalise).collect()
}

impl<K: Key> Header<K> {
    /// The header is the line that names the most columns, since a title may mention some too. These are its first
    /// byte, its end, its separator and its cells.
    fn locate(text: Text<'_>, ignored: &[String]) -> Option<(usize, usize, Separator, Vec<String>)> {
        let is_known = |cell: &&String| {
            let name = normalise(cell);
            K::named(&name).is_some() || ignored.contains(&name) || K::refusal(&name).is_some()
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
        let ignored = ignored_names::<K>(ignored);
        let Some((start, end, separator, names)) = Self::locate(text, &ignored) else {
            let mut problem =
                format!("found no header; a line above the rows must name the columns, such as {}", K::ABOUT[1]);
            let is_name = |line: &&str| line.starts_with(char::is_alphabetic) && !line.contains([' ', ',', ';', '\t']);
            if let Some(name) = lines(text.content).next().map(|(_, line)| line.trim()).filter(is_name) {
                problem += &format!("; the first line has an {}", unknown("column", name, K::names()));
            }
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

    /// Nothing separates the cells of a single column, so a comma there is a decimal one.
    pub fn with_decimal_commas_if_alone(self) -> Self {
        Self { separator: if self.columns.len() == 1 { Separator(b';') } else { self.separator }, ..self }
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

fn columns<K: Key>(names: &[String], ignored: &[String]) -> Result<Vec<Column<K>>, String> {
    let mut columns = Vec::new();
    for given in names {
        let name = normalise(given);
        // pandas leaves its index unnamed, and calls it "Unnamed: 0" when it saves the file a second time.
        let is_index = (name.is_empty() && columns.is_empty()) || name.starts_with("unnamed:_");
        // R renames that column "X", then "X.1", and readr "...1". Only a later "x" shows that "X" is not the position.
        let is_renamed_index = columns.iter().all(|column| matches!(column, Column::Ignored))
            && match given.trim_end_matches(|letter: char| letter.is_ascii_digit()) {
                "X" => given == "X" && (K::named("x").is_none() || names.iter().any(|other| other == "x")),
                stem => stem == "X." || stem == "...",
            };
        columns.push(if is_index || is_renamed_index || ignored.contains(&name) {
            Column::Ignored
        } else if name.is_empty() {
            Column::Unnamed
        } else if let Some(field) = K::named(&name) {
            if columns
                .iter()
                .zip(names)
                .any(|(column, earlier)| matches!(column, Column::Field(_)) && normalise(earlier) == name)
            {
                return Err(format!("the column {name} comes twice; remove one of them"));
            }
            Column::Field(field)
        } else if let Some(refusal) = K::refusal(&name) {
            return Err(refusal);
        } else {
            let unknown = unknown("column", given, K::names());
            return Err(format!("{unknown}; if it is one of your own, name it in --ignore-columns"));
        });
    }
    if !columns.iter().any(|column| matches!(column, Column::Field(_))) {
        return Err(format!("the header names no column of a {}, such as {}", K::ABOUT[0], K::ABOUT[1]));
    }
    Ok(columns)
}
