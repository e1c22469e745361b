//! Reading the rows under a header.

use super::decimal_mark::DecimalMarks;
use super::header::{Column, Header, Key};
use super::missing::{is_missing, is_no_modulus, is_optional};
use crate::Result;
use crate::scene::Scene;
use crate::scene::defaults::Defaults;
use crate::scene::fields::Field;
use crate::scene::spelling::quote;
use crate::scene::text::Text;

/// Hands `take` each row's first byte, and its cells that are not empty.
pub(in crate::scene) fn read_rows<K: Key>(
    text: Text<'_>,
    header: &Header<K>,
    mut take: impl FnMut(usize, &[(K, &str)], &mut DecimalMarks) -> Result<()>,
) -> Result<()> {
    let mut reader = header.separator.reader(&text.content[header.end..]);
    let mut record = csv::StringRecord::new();
    let mut marks = DecimalMarks::default();
    let mut end = header.end;
    loop {
        // The reader passes over empty lines, so its own count of them is not where a row starts.
        let start = text.content.len() - text.content[end..].trim_start_matches(['\r', '\n']).len();
        if !reader.read_record(&mut record).map_err(|error| text.error_at(start, error))? {
            return marks.check(text);
        }
        end = header.end + reader.position().byte() as usize;
        let line = &text.content[start..end];
        let cells: Vec<&str> = header.separator.cells(&record).collect();
        if record.as_slice().contains(['\r', '\n']) && line.matches('"').count() % 2 == 1 {
            return Err(text.error_at(start, "a quotation mark is opened here and never closed"));
        }
        // A remark needs its space: `#N/A` and `#REF!` are a spreadsheet's broken cells.
        if line.starts_with("# ") || cells.iter().all(|cell| cell.is_empty()) {
            continue;
        }
        check_length(&header.columns, &cells).map_err(|problem| text.error_at(start, problem))?;
        let filled = header.columns.iter().zip(cells).filter_map(|(column, cell)| match column {
            Column::Field(key) if !cell.is_empty() => Some((*key, cell)),
            _ => None,
        });
        take(start, &filled.collect::<Vec<_>>(), &mut marks).map_err(|error| text.error_at(start, error))?;
    }
}

/// Appends a table's bodies to the scene's.
pub(in crate::scene) fn read_bodies(
    text: Text<'_>,
    ignored: &[&str],
    defaults: &Defaults,
    scene: &mut Scene,
) -> Result<()> {
    read_rows::<&Field>(text, &Header::find(text, ignored)?, |start, cells, marks| {
        let (layers, mut draft) = (scene.settings.get_layers(), defaults.blank_row());
        let filled = cells.iter().copied();
        let given = filled.clone().filter(|(field, cell)| !is_missing(cell) && !is_no_modulus(field, cell));
        for (field, cell) in given.clone() {
            // To a spreadsheet a list or a name is text, so it keeps its decimal points in any locale.
            let cell = if field.is_text() { cell.into() } else { marks.normalise(field.name, cell, start) };
            field.set(&mut draft, &cell, layers)?;
        }
        defaults.complete(&mut draft, scene, |key| given.clone().any(|(field, _)| field.name == key))?;
        for (field, cell) in filled.filter(|(_, cell)| is_missing(cell)) {
            // This refuses the word, unless it is the name of a layer.
            if !is_optional(field, &draft) {
                field.set(&mut draft, cell, layers)?;
            }
        }
        #[cfg(dim3)]
        scene.mesh_files.load(&mut draft, text.path, &mut scene.imports)?;
        let body = defaults.add(&draft, scene)?;
        scene.first_spin.note(&body, text, start);
        Ok(())
    })
}

fn check_length<K>(columns: &[Column<K>], cells: &[&str]) -> Result<(), String> {
    let named = columns.iter().rposition(|column| !matches!(column, Column::Unnamed)).map_or(0, |last| last + 1);
    if cells.len() < named {
        return Err(format!("the row ends after {} of the header's {named} cells; is the file cut off?", cells.len()));
    }
    let is_stray =
        |index: usize| !cells[index].is_empty() && matches!(columns.get(index), None | Some(Column::Unnamed));
    match (0..cells.len()).find(|&index| is_stray(index)) {
        Some(index) => Err(format!(
            "cell {} holds {}, but the header has no name for it; look for a missing name, row names or an extra separator",
            index + 1,
            quote(cells[index])
        )),
        None => Ok(()),
    }
}
