//! The `[[stage]]` entries, each checked against the bodies as the earlier ones leave them.

use std::collections::{HashMap, HashSet};

use super::entries::note_spin;
use super::table::{Item, Table};
use crate::scene::change::{self, Change};
use crate::scene::stage::Stage;
use crate::scene::{Scene, fields};
use crate::{LayerNames, Result};

/// In all stages together. It keeps step counts exact in an `f64`, and so in JSON.
const MOST_STEPS: u64 = 1 << 53;

pub(super) fn read(root: Table<'_>, scene: &mut Scene) -> Result<()> {
    // A caller may yet turn rotation on, so a need for it is only noted.
    let settings = scene.settings.clone().rotation(true);
    let (mut removed, mut changed) = (HashMap::new(), HashMap::new());
    for (number, table) in (1..).zip(root.tables("stage")?) {
        table.allow("key", ["steps", "remove", "set", "gravity"])?;
        let (start, steps) = (scene.schedule.end, table.require("steps")?);
        scene.schedule.end = start.saturating_add(steps.whole()?);
        if scene.schedule.end > MOST_STEPS {
            return Err(steps.refuse(&format!("smaller, for all stages to have at most {MOST_STEPS} steps")));
        }
        let gravity = table.optional("gravity", Item::vector)?;
        let mut stage = Stage { start, remove: Vec::new(), set: Vec::new(), gravity };
        for item in table.get("remove").map(Item::one_or_many).unwrap_or_default() {
            let id = present_id(item, scene, &removed)?;
            removed.insert(id, number);
            stage.remove.push(id);
        }
        let mut seen = HashSet::new();
        for entry in table.tables("set")? {
            let values = values(entry, settings.get_layers())?;
            let item = entry.require("id")?;
            let change = Change { id: present_id(item, scene, &removed)?, values };
            if !seen.insert(change.id) {
                return Err(item.refuse("set once in a stage; put all of its keys in one pair of braces"));
            }
            let body = changed.entry(change.id).or_insert(scene.bodies[change.id as usize]);
            let passed = change.rehearse(*body, &settings).map_err(|error| entry.locate(error))?;
            *body = *passed.last().ok_or_else(|| item.error("this sets nothing; give a key beside id, such as vy"))?;
            if change.sets_spin() {
                note_spin(scene, body, entry);
            }
            stage.set.push(change);
        }
        scene.schedule.stages.push(stage);
    }
    Ok(())
}

/// `removed` has the number of the stage that removed each id.
fn present_id(item: Item<'_>, scene: &Scene, removed: &HashMap<u64, u64>) -> Result<u64> {
    let (id, count) = (item.whole()?, scene.bodies.len() as u64);
    if id >= count {
        return Err(item.refuse(&format!("the id of one of the scene's {count} bodies, which count from 0")));
    }
    match removed.get(&id) {
        Some(stage) => Err(item.refuse(&format!("a body that is still there, but stage {stage} removes this one"))),
        None => Ok(id),
    }
}

fn values(entry: Table<'_>, layers: &LayerNames) -> Result<Vec<(String, String)>> {
    let given = || fields::keys().filter_map(|field| Some((field, entry.get(field.name)?)));
    let keys: Vec<_> = change::keys().collect();
    if let Some((field, item)) = given().find(|(field, _)| !keys.contains(&field.name)) {
        return Err(item.error(format!("a stage cannot change a body's {}", field.name)));
    }
    entry.allow("key", keys.into_iter().chain(["id"]))?;
    let mut values = Vec::new();
    for (field, item) in given() {
        let text = match field.name {
            "axis" => format!("{:?}", item.vector()?.to_array()),
            _ if field.takes_layers() => item.layers(layers)?.to_string(),
            _ => item.cell(|cell| Ok(cell.text.to_owned()))?,
        };
        values.push((field.name.to_owned(), text));
    }
    Ok(values)
}
