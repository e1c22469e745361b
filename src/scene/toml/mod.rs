//! Scene files: a `[world]` table, and entries that each add something to the scene.

mod bodies;
mod distributions;
mod entries;
mod joint;
mod link;
mod materials;
mod stages;
mod table;
#[cfg(all(test, dim2))]
mod tests;
mod world;

use toml::Spanned;
use toml::de::DeTable;

use self::entries::{ENTRIES, Reading};
use self::table::Table;
use super::Scene;
use super::sweep::Seeding;
use super::text::Text;
use crate::dynamics::Connection;
use crate::world::settings::check_links;
use crate::{BodyId, DIMENSIONS, Error, Kind, Result};

fn parse(text: Text<'_>) -> Result<Spanned<DeTable<'_>>> {
    DeTable::parse(text.content)
        .map_err(|error| text.error_at(error.span().map_or(0, |span| span.start), error.message()))
}

pub(super) fn dimensions(text: Text<'_>) -> Result<usize> {
    // A long 2D scene need not be parsed twice.
    if !text.content.contains("dimensions") {
        return Ok(2);
    }
    world::dimensions(Table::root(text, parse(text)?.get_ref()))
}

pub(super) fn read_scene(text: Text<'_>, ignored_columns: &[&str]) -> Result<Scene> {
    read_into(Scene::default(), text, ignored_columns, 0)
}

/// `blank` may have meshes that need no loading. `seed` is added to each entry's own.
pub(super) fn read_into(blank: Scene, text: Text<'_>, ignored_columns: &[&str], seed: u64) -> Result<Scene> {
    let document = parse(text)?;
    if document.get_ref().is_empty() {
        return Err(Error::file(text.path, None, "the scene is empty; it needs a table such as [world] or [[body]]"));
    }
    let root = Table::root(text, document.get_ref());
    root.allow(
        "table",
        ENTRIES.iter().map(|(name, _)| *name).chain(["link", "joint", "material", "pair", "stage", "world"]),
    )?;
    if world::dimensions(root)? != DIMENSIONS {
        let problem = [
            "this is a 3D scene, and this is Shingle's 2D library; the 3D one is shingle3d",
            "this is a 2D scene, and this is Shingle's 3D library; a 3D scene has dimensions = 3 in [world]",
        ];
        return Err(Error::file(text.path, None, problem[DIMENSIONS - 2]));
    }

    let mut reading = Reading { scene: blank, ignored_columns, seed };
    if let Some(world) = root.get("world") {
        reading.scene.settings = world::settings(world.table()?)?;
    }
    // Materials come first, so that a body may name one further down.
    reading.scene.materials = materials::materials(root)?;
    reading.scene.settings.pairs = materials::pairs(root, &reading.scene.materials)?;
    let mut entries = Vec::new();
    for (name, read) in ENTRIES {
        for entry in root.get(name).map(|item| item.one_or_many()).unwrap_or_default() {
            entries.push((entry.table()?, read));
        }
    }
    // Ids follow the file from top to bottom, however its kinds of entry are mixed.
    entries.sort_by_key(|(table, _)| table.offset);
    for (table, read) in entries {
        read(&mut reading, table)?;
    }
    // Links, joints and stages come last, so that one may name a body further down.
    let mut scene = reading.scene;
    for entry in root.get("link").map(|item| item.one_or_many()).unwrap_or_default() {
        let link = link::link(&scene, entry.table()?)?;
        check_connection(&mut scene, Connection::Link(link), entry.table()?)?;
        scene.links.push(link);
    }
    for entry in root.get("joint").map(|item| item.one_or_many()).unwrap_or_default() {
        let joint = joint::joint(&scene, entry.table()?)?;
        let pose_of = |body: BodyId| (scene.bodies[body.slot()].position, scene.bodies[body.slot()].orientation);
        let placed = joint.placed(scene.settings.get_periodic(), pose_of);
        check_connection(&mut scene, Connection::Joint(placed), entry.table()?)?;
        scene.joints.push(joint);
    }
    stages::read(root, &mut scene)?;
    if root.get("fill").or(root.get("source")).is_some() {
        scene.seeding = Some(Seeding::new(text, ignored_columns).into());
    }
    Ok(scene)
}

/// Refuses one that is fixed too far from its body, and notes where one needs rotation, which a caller may yet turn on.
fn check_connection(scene: &mut Scene, connection: Connection, table: Table<'_>) -> Result<()> {
    check_links(&scene.settings, 1).map_err(|error| table.text.error_at(table.offset, error))?;
    if let Some(need) = connection.need_of_rotation(|body| scene.bodies[body.slot()].get_kind() == Kind::Dynamic) {
        let offset = table.offset_of(need.0);
        scene.first_spin.note_connection(need, table.text, offset);
    }
    connection.check_arms(|body| &scene.bodies[body.slot()]).map_err(|error| table.locate(error))
}
