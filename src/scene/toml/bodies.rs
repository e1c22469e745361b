//! A body's fields as the keys of a table, and the distributions that may stand for some of them.

use super::table::{Item, Table};
use crate::scene::distribution::Distribution;
use crate::scene::draft::Draft;
use crate::scene::fields::{self, FIELDS};
use crate::scene::template::{Sizes, Template};
use crate::{Body, LayerNames, Result, Shape, range};

/// The fields that differ between the bodies of a fill or a source.
const DRAWN: [&str; 8] = ["radius", "width", "height", "length", "vx", "vy", "angle", "omega"];

/// The keys of an entry that places its bodies by itself.
pub(super) fn keys_beside(own: &[&'static str]) -> impl Iterator<Item = &'static str> {
    own.iter().copied().chain(fields::names().filter(|name| !["x", "y"].contains(name)))
}

/// Reads the fields that the table has, but for those that are `left_out`.
pub(super) fn draft(table: Table<'_>, layers: &LayerNames, left_out: &[&str]) -> Result<Draft> {
    let mut draft = Draft::default();
    for field in FIELDS.iter().filter(|field| !left_out.contains(&field.name)) {
        match table.get(field.name) {
            Some(item) if field.takes_layers() => field.set(&mut draft, &item.layers(layers)?.to_string(), layers)?,
            Some(item) if field.is_list() => {
                field.set_from_toml(&mut draft, item.value(), layers).map_err(|error| item.error(error))?;
            }
            Some(item) => item.cell(|cell| field.set(&mut draft, cell.text, layers))?,
            None => {}
        }
    }
    Ok(draft)
}

pub(super) fn template(table: Table<'_>, layers: &LayerNames) -> Result<Template> {
    let draft = draft(table, layers, &DRAWN)?;
    if let Some(chain) = table.get("chain") {
        return Err(chain.refuse("in a [[body]] of its own, since chains are neither filled in nor poured"));
    }
    let [radius, width, height, length, vx, vy, angle, omega] = DRAWN.map(|key| table.optional(key, distribution));
    let sizes = [radius?, width?, height?, length?];
    let or_zero = |given: Option<Distribution>| given.unwrap_or(Distribution::Fixed(0.0));
    let velocity = [vx?, vy?].map(or_zero);
    let [angle, omega] = [angle?, omega?].map(or_zero);

    // Every range that a body must lie in is an interval, so the two extremes vouch for all that are drawn.
    let extreme = |pick: fn(&Distribution) -> f32| {
        let mut draft = draft.clone();
        [draft.radius, draft.width, draft.height, draft.length] = sizes.each_ref().map(|size| size.as_ref().map(pick));
        draft.body.velocity = velocity.each_ref().map(pick).into();
        (draft.body.orientation, draft.body.omega) = (pick(&angle), pick(&omega));
        draft.finish().map_err(|error| table.locate(error))
    };
    let body = extreme(Distribution::least).and(extreme(Distribution::greatest))?;

    let [radius, width, height, length] = sizes.map(or_zero);
    let sizes = match body.shape {
        Shape::Circle { .. } => Sizes::Circles { radius },
        Shape::Rect { .. } => Sizes::Rects { width, height },
        Shape::Capsule { .. } => Sizes::Capsules { radius, length },
        Shape::Shared(_) if radius.least() == radius.greatest() => Sizes::Alike,
        Shape::Shared(_) => return Err(table.require("radius")?.refuse("one number, for a polygon")),
    };
    let body = Body { inertia: draft.body.inertia, orientation: 0.0, omega: 0.0, ..body };
    Ok(Template { body, sizes, velocity, angle, omega })
}

fn distribution(item: Item<'_>) -> Result<Distribution> {
    if item.list().is_some() {
        let [low, high] = item.pair()?.into();
        return Ok(Distribution::Uniform { low: low.min(high), high: low.max(high) });
    }
    if !item.is_table() {
        return item.number().map(Distribution::Fixed);
    }
    let table = item.table()?;
    table.allow("key", ["mean", "deviation", "values", "weights"])?;
    if let Some(values) = table.get("values") {
        table.allow("key beside values:", ["values", "weights"])?;
        return choice(values, table.get("weights"));
    }
    table.allow("key without values:", ["mean", "deviation"])?;
    let mean = table.require("mean")?.number()?;
    Ok(Distribution::Normal { mean, deviation: table.require("deviation")?.number_in(range::not_negative)? })
}

fn choice(values: Item<'_>, weights: Option<Item<'_>>) -> Result<Distribution> {
    let mut choices = Vec::new();
    for value in values.one_or_many() {
        choices.push((value.number()?, 1.0));
    }
    if choices.is_empty() {
        return Err(values.refuse("at least one number"));
    }
    if let Some(weights) = weights {
        let items = weights.one_or_many();
        if items.len() != choices.len() {
            return Err(weights.refuse(&format!("a list of {}, one for each value", choices.len())));
        }
        for ((_, weight), item) in choices.iter_mut().zip(items) {
            *weight = item.number_in(range::positive)?;
        }
    }
    Ok(Distribution::Choice(choices))
}
