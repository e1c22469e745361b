//! Writing bodies as a table that reads back exactly.

use std::io::{self, Write};

use crate::Body;
use crate::scene::draft::Draft;
use crate::scene::fields::{FIELDS, Field, Value, Written};
use crate::scene::spin::is_turned;

/// Writes bodies with their ids as CSV that [`Scene::load`](crate::scene::Scene::load) reads back exactly.
///
/// The columns from `id` to `sensor` are always there, and the others when some body uses them. Those of the
/// orientation and the spin come together, at the end. A density is written as the mass that it gives. The writes are small, so give
/// this a buffered writer.
pub fn write_bodies(writer: impl Write, bodies: &[(u64, Body)]) -> io::Result<()> {
    if bodies.iter().any(|(_, body)| is_turned(body)) {
        write_bodies_with_angles(writer, bodies)
    } else {
        write_table(writer, &columns_in_use(bodies, &Draft::spelling_out), bodies, &Draft::spelling_out)
    }
}

/// As [`write_bodies`], with the orientation and the spin even if nothing has turned. This suits a simulation that
/// [has rotation](crate::scene::Simulation::has_rotation).
pub fn write_bodies_with_angles(writer: impl Write, bodies: &[(u64, Body)]) -> io::Result<()> {
    write_spelled(writer, bodies, &Draft::spelling_out)
}

type Speller<'a> = &'a dyn Fn(&Body) -> Draft;

pub(in crate::scene) fn write_spelled(
    writer: impl Write,
    bodies: &[(u64, Body)],
    spell: Speller<'_>,
) -> io::Result<()> {
    let mut columns = columns_in_use(bodies, spell);
    columns.extend(FIELDS.iter().filter(|field| field.written == Written::WithRotation));
    write_table(writer, &columns, bodies, spell)
}

fn write_table(
    mut writer: impl Write,
    columns: &[&Field],
    bodies: &[(u64, Body)],
    spell: Speller<'_>,
) -> io::Result<()> {
    write!(writer, "id")?;
    columns.iter().try_for_each(|field| write!(writer, ",{}", field.name))?;
    writeln!(writer)?;
    for (id, body) in bodies {
        let mut draft = spell(body);
        write!(writer, "{id}")?;
        // Only a list or a name has commas, and only the second quotation marks.
        columns.iter().try_for_each(|field| match field.get(&mut draft) {
            list @ Value::List(_) => write!(writer, ",\"{list}\""),
            Value::Name(name) => write!(writer, ",\"{}\"", name.replace('"', "\"\"")),
            value => write!(writer, ",{value}"),
        })?;
        writeln!(writer)?;
    }
    writer.flush()
}

fn columns_in_use(bodies: &[(u64, Body)], spell: Speller<'_>) -> Vec<&'static Field> {
    let is_used = |field: &Field| {
        let default = field.get(&mut Draft::default());
        bodies.iter().any(|(_, body)| field.get(&mut spell(body)) != default)
    };
    let is_written = |field: &&Field| match field.written {
        Written::Always => true,
        Written::InUse => is_used(field),
        Written::WithRotation => false,
    };
    FIELDS.iter().filter(is_written).collect()
}
