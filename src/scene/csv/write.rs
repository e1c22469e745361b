//! Writing bodies as a table that reads back exactly.

use std::io::{self, Write};

use crate::Body;
use crate::scene::fields::{Draft, FIELDS, Field};

/// Writes bodies with their ids as CSV that [`Scene::load`](crate::scene::Scene::load) reads back exactly.
///
/// The columns from `id` to `sensor` are always there, and the others when some body uses them. A density is
/// written as the mass that it gives. The writes are small, so give this a buffered writer.
pub fn write_bodies(mut writer: impl Write, bodies: &[(u64, Body)]) -> io::Result<()> {
    let columns = columns_in_use(bodies);
    // Every cell is a number or a fixed word, so none needs quoting.
    write!(writer, "id")?;
    columns.iter().try_for_each(|field| write!(writer, ",{}", field.name))?;
    writeln!(writer)?;
    for (id, body) in bodies {
        let mut draft = Draft::spelling_out(body);
        write!(writer, "{id}")?;
        columns.iter().try_for_each(|field| write!(writer, ",{}", field.get(&mut draft)))?;
        writeln!(writer)?;
    }
    writer.flush()
}

fn columns_in_use(bodies: &[(u64, Body)]) -> Vec<&'static Field> {
    let is_used = |field: &Field| {
        let default = field.get(&mut Draft::default());
        bodies.iter().any(|(_, body)| field.get(&mut Draft::spelling_out(body)) != default)
    };
    FIELDS.iter().filter(|field| field.always_written || is_used(field)).collect()
}
