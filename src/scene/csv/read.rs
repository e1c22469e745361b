//! Reading the rows under a header.

use super::decimal_mark::DecimalMarks;
use super::header::{Column, Header};
use super::missing::{is_missing, is_optional};
use crate::scene::draft::Draft;
use crate::scene::spelling::quote;
use crate::scene::text::Text;
use crate::scene::{Scene, check_room};
use crate::{Result, memory};

/// Appends a table's bodies to the scene's.
pub(in crate::scene) fn read_bodies(text: Text<'_>, ignored: &[&str], scene: &mut Scene) -> Result<()> {
    let (layers, bodies) = (scene.settings.get_layers(), &mut scene.bodies);
    let header = Header::find(text, ignored)?;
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
        let mut read_body = || {
            check_room(bodies.len(), 1)?;
            let mut draft = Draft::default();
            let filled = header.columns.iter().zip(&cells).filter_map(|(column, &cell)| match column {
                Column::Field(field) if !cell.is_empty() => Some((field, cell)),
                _ => None,
            });
            for (field, cell) in filled.clone().filter(|(_, cell)| !is_missing(cell)) {
                // To a spreadsheet a list is text, so it keeps its decimal points in any locale.
                let cell = if field.is_list() { cell.into() } else { marks.normalise(field.name, cell, start) };
                field.set(&mut draft, &cell, layers)?;
            }
            for (field, cell) in filled.filter(|(_, cell)| is_missing(cell)) {
                // This refuses the word, unless it is the name of a layer.
                if !is_optional(field, &draft) {
                    field.set(&mut draft, cell, layers)?;
                }
            }
            #[cfg(dim3)]
            scene.mesh_files.load(&mut draft, text.path, &mut scene.imports)?;
            draft.finish()
        };
        let body = read_body().map_err(|error| text.error_at(start, error))?;
        memory::reserve("the scene's bodies", bodies, bodies.len() + 1)?;
        scene.first_spin.note(&body, text, start);
        bodies.push(body);
    }
}

fn check_length(columns: &[Column], cells: &[&str]) -> Result<(), String> {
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
