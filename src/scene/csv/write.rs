//! Writing bodies as a table that reads back exactly.

use std::io::{self, Write};

use crate::Body;
use crate::scene::draft::Draft;
use crate::scene::fields::{FIELDS, Field, Value, Written};
use crate::scene::spin::is_turned;

/// Writes bodies with their ids as CSV that [`Scene::load`](crate::scene::Scene::load) reads back exactly.
///
/// The columns from `id` to `sensor` are always there, and the others when some body uses them. `angle` and
/// `omega` come together, at the end. A density is written as the mass that it gives. The writes are small, so give
/// this a buffered writer.
pub fn write_bodies(writer: impl Write, bodies: &[(u64, Body)]) -> io::Result<()> {
    if bodies.iter().any(|(_, body)| is_turned(body)) {
        write_bodies_with_angles(writer, bodies)
    } else {
        write_table(writer, &columns_in_use(bodies).collect::<Vec<_>>(), bodies)
    }
}

/// As [`write_bodies`], with `angle` and `omega` even if they are all 0. This suits a simulation that
/// [has rotation](crate::scene::Simulation::has_rotation).
pub fn write_bodies_with_angles(writer: impl Write, bodies: &[(u64, Body)]) -> io::Result<()> {
    let angles = FIELDS.iter().filter(|field| field.written == Written::WithRotation);
    write_table(writer, &columns_in_use(bodies).chain(angles).collect::<Vec<_>>(), bodies)
}

fn write_table(mut writer: impl Write, columns: &[&Field], bodies: &[(u64, Body)]) -> io::Result<()> {
    write!(writer, "id")?;
    columns.iter().try_for_each(|field| write!(writer, ",{}", field.name))?;
    writeln!(writer)?;
    for (id, body) in bodies {
        let mut draft = Draft::spelling_out(body);
        write!(writer, "{id}")?;
        // Only a list has commas, and no cell has a quotation mark.
        columns.iter().try_for_each(|field| match field.get(&mut draft) {
            list @ Value::List(_) => write!(writer, ",\"{list}\""),
            value => write!(writer, ",{value}"),
        })?;
        writeln!(writer)?;
    }
    writer.flush()
}

fn columns_in_use(bodies: &[(u64, Body)]) -> impl Iterator<Item = &'static Field> {
    let is_used = |field: &Field| {
        let default = field.get(&mut Draft::default());
        bodies.iter().any(|(_, body)| field.get(&mut Draft::spelling_out(body)) != default)
    };
    FIELDS.iter().filter(move |field| match field.written {
        Written::Always => true,
        Written::InUse => is_used(field),
        Written::WithRotation => false,
    })
}
