//! The kinds of entry in a scene file.

use std::path::Path;

use super::bodies::{draft, finish, keys_beside, own_fields, template};
use super::table::{Item, Table};
use crate::scene::defaults::Defaults;
use crate::scene::dimension::shapes::OTHER_SHAPES;
use crate::scene::lattice::Area;
use crate::scene::probe::Probe;
use crate::scene::sink::{Drained, Sink};
use crate::scene::source::Source;
use crate::scene::text::{self, Text};
use crate::scene::{Scene, check_room, csv, dump, fields, fill, materials};
use crate::space::OMEGA_FIELDS;
use crate::world::measure::MOST_GRIDS;
use crate::{Body, Error, Kind, Result, Shape, range};

/// A scene as far as it has been read.
pub(super) struct Reading<'a> {
    pub scene: Scene,
    pub ignored_columns: &'a [&'a str],
    /// What a sweep adds to each entry's seed.
    pub seed: u64,
}

type Reader = fn(&mut Reading<'_>, Table<'_>) -> Result<()>;

pub(super) const ENTRIES: [(&str, Reader); 7] = [
    ("body", body),
    ("import", import),
    ("fill", fill),
    ("wall", wall),
    ("source", source),
    ("sink", sink),
    ("probe", probe),
];

fn body(Reading { scene, .. }: &mut Reading<'_>, table: Table<'_>) -> Result<()> {
    table.allow("key", fields::keys().map(|field| field.name))?;
    let draft = &mut draft(table, scene, &[])?;
    #[cfg(dim3)]
    scene.mesh_files.load(draft, table.text.path, &mut scene.imports).map_err(|error| table.locate(error))?;
    check_room(scene.bodies.len(), 1).map_err(|error| table.locate(error))?;
    let body = finish(draft, table, scene)?;
    note_spin(scene, &body, table);
    scene.bodies.push(body);
    Ok(())
}

fn import(Reading { scene, ignored_columns, .. }: &mut Reading<'_>, table: Table<'_>) -> Result<()> {
    table.allow("key", ["file", "ignore_columns"].into_iter().chain(fields::keys().map(|field| field.name)))?;
    let defaults = defaults(scene, table)?;
    let file = table.require("file")?;
    let path = table.text.path.parent().unwrap_or(Path::new("")).join(file.string()?);
    let mut ignored = ignored_columns.to_vec();
    for column in table.get("ignore_columns").map(Item::one_or_many).unwrap_or_default() {
        ignored.push(column.string()?);
    }
    let content = text::read(&path).map_err(|error| file.error(error))?;
    let text = Text::new(&path, &content);
    let read = if dump::is_dump(text) { dump::read_bodies } else { csv::read_bodies };
    read(text, &ignored, &defaults, scene)?;
    scene.imports.push(path);
    Ok(())
}

fn defaults(scene: &mut Scene, table: Table<'_>) -> Result<Defaults> {
    let draft = &mut own_fields(table, scene.settings.get_layers(), &[])?;
    #[cfg(dim3)]
    scene.mesh_files.load(draft, table.text.path, &mut scene.imports).map_err(|error| table.locate(error))?;
    // A bad value of the import's own is cited here, and not at the first row that takes it.
    let mut sample = Body { inertia: None, ..draft.body.shape(Shape::ball(1.0)) };
    let checked =
        materials::apply(&scene.materials, &mut sample, |key| table.has(key)).and_then(|()| sample.validate());
    checked.map_err(|error| table.locate(error))?;
    let keys = fields::keys().map(|field| field.name).filter(|key| table.has(key));
    Ok(Defaults::of_import(draft.clone(), keys.collect()))
}

fn fill(Reading { scene, seed, .. }: &mut Reading<'_>, table: Table<'_>) -> Result<()> {
    table.allow("key", keys_beside(&["from", "to", "count", "seed", "avoid"]))?;
    let template = template(table, scene)?;
    note_spin(scene, &template.fastest_spinning(), table);
    let count = table.optional("count", Item::whole)?;
    let fill = fill::Fill { template, area: area(table)?, count, seed: seed_of(table, *seed)? };
    let spread = match table.optional("avoid", |item| item.cell(|cell| cell.flag()))? {
        Some(true) => fill.spread_between(&mut scene.bodies, scene.settings.get_periodic()),
        _ => fill.spread(&mut scene.bodies),
    };
    spread.map_err(|error| table.locate(error))
}

fn wall(Reading { scene, .. }: &mut Reading<'_>, table: Table<'_>) -> Result<()> {
    table.allow("key", keys_beside(&["from", "to", "spacing"]).filter(|key| !OTHER_SHAPES.contains(key)))?;
    let ends = [table.require("from")?.vector()?, table.require("to")?.vector()?];
    let radius = table.require("radius")?.number()?;
    let mut draft = draft(table, scene, &[])?;
    draft.body.kind.get_or_insert(Kind::Static);
    let body = finish(&draft, table, scene)?;
    note_spin(scene, &body, table);
    // By default each circle reaches its neighbours' centres, which leaves no crack for a small grain to wedge in.
    let spacing = table.optional("spacing", |item| item.number_in(range::positive))?.unwrap_or(radius);
    fill::line(&mut scene.bodies, body, ends, spacing).map_err(|error| table.locate(error))
}

fn source(Reading { scene, seed, .. }: &mut Reading<'_>, table: Table<'_>) -> Result<()> {
    table.allow("key", keys_beside(&["from", "to", "rate", "count", "seed"]))?;
    let template = template(table, scene)?;
    note_spin(scene, &template.fastest_spinning(), table);
    let rate = table.require("rate")?.number_in(range::not_negative)?;
    let count = table.optional("count", Item::whole)?;
    let source = Source::new(template, area(table)?, rate, count, seed_of(table, *seed)?);
    scene.sources.push(source.map_err(|error| table.locate(error))?);
    Ok(())
}

fn sink(Reading { scene, .. }: &mut Reading<'_>, table: Table<'_>) -> Result<()> {
    table.allow("key", ["from", "to", "mask"])?;
    let mask = table.optional("mask", |item| item.layers(scene.settings.get_layers()))?;
    scene.sinks.push(Sink { area: area(table)?, mask, drained: Drained::default() });
    Ok(())
}

fn probe(Reading { scene, .. }: &mut Reading<'_>, table: Table<'_>) -> Result<()> {
    table.allow("key", ["name", "from", "to"])?;
    let item = table.require("name")?;
    let name = item.string()?.to_owned();
    if name.is_empty() || name.trim() != name || name.contains(char::is_control) {
        return Err(item.refuse("one line of text, with no space at either end"));
    }
    if scene.probes.iter().any(|probe| probe.name == name) {
        return Err(item.refuse("a name that no other [[probe]] has"));
    }
    if scene.probes.len() == MOST_GRIDS {
        return Err(table.locate(Error::Limit {
            what: "probes",
            needed: MOST_GRIDS as u64 + 1,
            limit: MOST_GRIDS as u64,
        }));
    }
    let probe = Probe { name, corners: [table.require("from")?.vector()?, table.require("to")?.vector()?] };
    probe.grid().validate().map_err(|error| table.locate(error))?;
    scene.probes.push(probe);
    Ok(())
}

pub(super) fn note_spin(scene: &mut Scene, body: &Body, table: Table<'_>) {
    scene.first_spin.note(
        body,
        table.text,
        OMEGA_FIELDS.map(|key| table.offset_of(key)).into_iter().max().unwrap_or_default(),
    );
}

fn area(table: Table<'_>) -> Result<Area> {
    Ok(Area::between(table.require("from")?.vector()?, table.require("to")?.vector()?))
}

fn seed_of(table: Table<'_>, added: u64) -> Result<u64> {
    Ok(table.optional("seed", Item::whole)?.unwrap_or(0).wrapping_add(added))
}
