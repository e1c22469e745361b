//! The values that vary from body to body in a fill or a source.

use super::table::{Item, Table};
use crate::scene::distribution::Distribution;
use crate::{Result, range};

/// What may stand beside `values`: each one's share of the bodies, its share of the mass, or the mass that is finer.
const SHARES: [&str; 3] = ["weights", "masses", "passing"];

pub(super) fn distributions<const N: usize>(
    table: Table<'_>,
    keys: [&'static str; N],
) -> Result<[Option<Distribution>; N]> {
    let mut given = [const { None }; N];
    for (place, key) in given.iter_mut().zip(keys) {
        *place = table.optional(key, distribution)?;
    }
    Ok(given)
}

fn distribution(item: Item<'_>) -> Result<Distribution> {
    if item.list().is_some() {
        let [low, high] = item.numbers()?;
        return Ok(Distribution::Uniform { low: low.min(high), high: low.max(high) });
    }
    if !item.is_table() {
        return item.number().map(Distribution::Fixed);
    }
    let table = item.table()?;
    table.allow("key", ["mean", "deviation", "values"].into_iter().chain(SHARES))?;
    if let Some(values) = table.get("values") {
        let shares = SHARES.into_iter().find(|key| table.has(key)).unwrap_or(SHARES[0]);
        table.allow("key beside values:", ["values", shares])?;
        return choice(values, shares, table.get(shares));
    }
    table.allow("key without values:", ["mean", "deviation"])?;
    let mean = table.require("mean")?.number()?;
    Ok(Distribution::Normal { mean, deviation: table.require("deviation")?.number_in(range::not_negative)? })
}

/// The key that makes this one a distribution by mass, if it is one.
pub(super) fn by_mass(item: Item<'_>) -> Option<Item<'_>> {
    let table = item.table().ok()?;
    SHARES[1..].iter().find_map(|key| table.get(key))
}

fn choice(values: Item<'_>, key: &str, shares: Option<Item<'_>>) -> Result<Distribution> {
    let read = |list: Item<'_>, range| list.one_or_many().into_iter().map(|item| item.number_in(range)).collect();
    let numbers: Vec<f32> = match key {
        "weights" => values.one_or_many().into_iter().map(Item::number).collect::<Result<_>>()?,
        _ => read(values, range::positive as fn(_, _) -> _)?,
    };
    if numbers.is_empty() {
        return Err(values.refuse("at least one number"));
    }
    let Some(shares) = shares else {
        return Ok(Distribution::Choice(numbers.into_iter().map(|value| (value, 1.0)).collect()));
    };
    if shares.one_or_many().len() != numbers.len() {
        return Err(shares.refuse(&format!("a list of {}, one for each value", numbers.len())));
    }
    let given: Result<Vec<f32>> = read(shares, if key == "passing" { range::not_negative } else { range::positive });
    let pairs: Vec<_> = numbers.into_iter().zip(given?).collect();
    match key {
        "weights" => Ok(Distribution::Choice(pairs)),
        "masses" => Ok(Distribution::of_radii_by_mass(pairs)),
        _ => Distribution::of_grading_curve(pairs).map_err(|needed| shares.refuse(needed)),
    }
}
