//! The `[world]` table.

use super::table::{Item, Table};
use crate::{ContactLaw, LayerNames, Result, Settings};

type Setter = fn(Settings, Item<'_>) -> Result<Settings>;

const KEYS: [(&str, Setter); 14] = [
    ("gravity", |settings, item| Ok(settings.gravity(item.vector()?))),
    ("dt", |settings, item| Ok(settings.dt(item.number()?))),
    ("substeps", |settings, item| Ok(settings.substeps(item.cell(|cell| cell.whole_u32())?))),
    ("restitution_threshold", |settings, item| Ok(settings.restitution_threshold(item.number()?))),
    ("units_per_metre", |settings, item| Ok(settings.units_per_metre(item.number()?))),
    ("periodic", |settings, item| Ok(settings.periodic(item.vector()?))),
    ("hit_speed", |settings, item| Ok(settings.hit_speed(item.number()?))),
    ("max_catch_up", |settings, item| Ok(settings.max_catch_up(item.cell(|cell| cell.whole_u32())?))),
    ("sleep", |settings, item| Ok(settings.sleep(item.cell(|cell| cell.flag())?))),
    ("rotation", |settings, item| Ok(settings.rotation(item.cell(|cell| cell.flag())?))),
    ("passes", |settings, item| Ok(settings.passes(item.cell(|cell| cell.whole_u32())?))),
    ("islands", |settings, item| Ok(settings.islands(item.cell(|cell| cell.flag())?))),
    ("contact", |settings, item| Ok(settings.contact(law(item)?))),
    ("layers", |settings, item| Ok(settings.layers(layer_names(item)?))),
];

pub(super) fn settings(table: Table<'_>) -> Result<Settings> {
    table.allow("key", KEYS.map(|(key, _)| key).into_iter().chain(["dimensions"]))?;
    let mut settings = Settings::default();
    for (key, set) in KEYS {
        if let Some(item) = table.get(key) {
            settings = set(settings, item)?;
        }
    }
    settings.validate().map_err(|error| table.locate(error))?;
    Ok(settings)
}

pub(super) fn dimensions(root: Table<'_>) -> Result<usize> {
    let given = root.optional("world", Item::table)?.and_then(|world| world.get("dimensions"));
    given.map_or(Ok(2), |item| match item.whole() {
        Ok(count @ (2 | 3)) => Ok(count as usize),
        _ => Err(item.refuse("2 or 3")),
    })
}

fn law(item: Item<'_>) -> Result<ContactLaw> {
    match item.string()?.to_lowercase().as_str() {
        "rigid" => Ok(ContactLaw::Rigid),
        "hertz" => Ok(ContactLaw::Hertz),
        _ => Err(item.refuse("\"rigid\" or \"hertz\"")),
    }
}

fn layer_names(list: Item<'_>) -> Result<LayerNames> {
    let mut names = LayerNames::default();
    for item in list.one_or_many() {
        let name = item.string()?;
        // Any other name could not be told from a bit set, or from two names.
        if !name.starts_with(char::is_alphabetic) || name.contains('|') || name.trim() != name {
            return Err(item.refuse("names that start with a letter, with no | in them and no space at the end"));
        }
        names.define(name).map_err(|error| item.error(error))?;
    }
    Ok(names)
}
