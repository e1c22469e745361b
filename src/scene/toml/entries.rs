//! The kinds of entry in a scene file.

use std::path::Path;

use super::bodies::{draft, keys_beside, template};
use super::table::{Item, Table};
use crate::scene::dimension::shapes::OTHER_SHAPES;
use crate::scene::lattice::Area;
use crate::scene::sink::Sink;
use crate::scene::source::Source;
use crate::scene::text::{self, Text};
use crate::scene::{Scene, check_room, csv, fields, fill};
use crate::space::OMEGA_FIELDS;
use crate::{Body, Kind, Result, range};

/// A scene as far as it has been read.
pub(super) struct Reading<'a> {
    pub scene: Scene,
    pub ignored_columns: &'a [&'a str],
}

type Reader = fn(&mut Reading<'_>, Table<'_>) -> Result<()>;

pub(super) const ENTRIES: [(&str, Reader); 6] =
    [("body", body), ("import", import), ("fill", fill), ("wall", wall), ("source", source), ("sink", sink)];

fn body(Reading { scene, .. }: &mut Reading<'_>, table: Table<'_>) -> Result<()> {
    table.allow("key", fields::keys().map(|field| field.name))?;
    let draft = &mut draft(table, scene.settings.get_layers(), &[])?;
    #[cfg(dim3)]
    scene.mesh_files.load(draft, table.text.path, &mut scene.imports).map_err(|error| table.locate(error))?;
    let body = check_room(scene.bodies.len(), 1).and(draft.finish()).map_err(|error| table.locate(error))?;
    note_spin(scene, &body, table);
    scene.bodies.push(body);
    Ok(())
}

fn import(Reading { scene, ignored_columns }: &mut Reading<'_>, table: Table<'_>) -> Result<()> {
    table.allow("key", ["file", "ignore_columns"])?;
    let file = table.require("file")?;
    let path = table.text.path.parent().unwrap_or(Path::new("")).join(file.string()?);
    let mut ignored = ignored_columns.to_vec();
    for column in table.get("ignore_columns").map(Item::one_or_many).unwrap_or_default() {
        ignored.push(column.string()?);
    }
    let content = text::read(&path).map_err(|error| file.error(error))?;
    csv::read_bodies(Text::new(&path, &content), &ignored, scene)?;
    scene.imports.push(path);
    Ok(())
}

fn fill(Reading { scene, .. }: &mut Reading<'_>, table: Table<'_>) -> Result<()> {
    table.allow("key", keys_beside(&["from", "to", "count", "seed"]))?;
    let template = template(table, scene.settings.get_layers())?;
    note_spin(scene, &template.fastest_spinning(), table);
    let count = table.optional("count", Item::whole)?;
    fill::region(&mut scene.bodies, &template, area(table)?, count, seed(table)?).map_err(|error| table.locate(error))
}

fn wall(Reading { scene, .. }: &mut Reading<'_>, table: Table<'_>) -> Result<()> {
    table.allow("key", keys_beside(&["from", "to", "spacing"]).filter(|key| !OTHER_SHAPES.contains(key)))?;
    let ends = [table.require("from")?.vector()?, table.require("to")?.vector()?];
    let radius = table.require("radius")?.number()?;
    let mut draft = draft(table, scene.settings.get_layers(), &[])?;
    draft.body.kind.get_or_insert(Kind::Static);
    let body = draft.finish().map_err(|error| table.locate(error))?;
    note_spin(scene, &body, table);
    // By default each circle reaches its neighbours' centres, which leaves no crack for a small grain to wedge in.
    let spacing = table.optional("spacing", |item| item.number_in(range::positive))?.unwrap_or(radius);
    fill::line(&mut scene.bodies, body, ends, spacing).map_err(|error| table.locate(error))
}

fn source(Reading { scene, .. }: &mut Reading<'_>, table: Table<'_>) -> Result<()> {
    table.allow("key", keys_beside(&["from", "to", "rate", "count", "seed"]))?;
    let template = template(table, scene.settings.get_layers())?;
    note_spin(scene, &template.fastest_spinning(), table);
    let rate = table.require("rate")?.number_in(range::not_negative)?;
    let count = table.optional("count", Item::whole)?;
    let source = Source::new(template, area(table)?, rate, count, seed(table)?);
    scene.sources.push(source.map_err(|error| table.locate(error))?);
    Ok(())
}

fn sink(Reading { scene, .. }: &mut Reading<'_>, table: Table<'_>) -> Result<()> {
    table.allow("key", ["from", "to", "mask"])?;
    let mask = table.optional("mask", |item| item.layers(scene.settings.get_layers()))?;
    scene.sinks.push(Sink { area: area(table)?, mask });
    Ok(())
}

fn note_spin(scene: &mut Scene, body: &Body, table: Table<'_>) {
    scene.first_spin.note(
        body,
        table.text,
        OMEGA_FIELDS.map(|key| table.offset_of(key)).into_iter().max().unwrap_or_default(),
    );
}

fn area(table: Table<'_>) -> Result<Area> {
    Ok(Area::between(table.require("from")?.vector()?, table.require("to")?.vector()?))
}

fn seed(table: Table<'_>) -> Result<u64> {
    Ok(table.optional("seed", Item::whole)?.unwrap_or(0))
}
