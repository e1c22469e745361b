//! The table that `--links` writes.

use anyhow::Result;

use super::library::scene::Batch;
use super::library::{Anchor, LinkId, LinkKind, LinkState};
use crate::table::Rows;

pub const HEADER: &str = "a,b,kind,length,force,broken";

type Row = (Option<u64>, Option<u64>, &'static str, f32, f32, bool);

/// Every link, broken ones too, ordered by `a` and then `b`.
pub fn write(table: Rows<'_>, batch: &mut Batch) -> Result<()> {
    let rows = batch.link_states()?.into_iter().map(|states| rows(batch, states)).collect::<Result<Vec<_>>>()?;
    table.write(&rows, |&row| row)
}

fn rows(batch: &Batch, states: Vec<(LinkId, LinkState)>) -> Result<Vec<Row>> {
    let id_of = |body| batch.id_of(body).map(|(_, id)| id);
    let mut rows = Vec::new();
    for (handle, state) in states {
        let link = batch.world().link(handle)?;
        let first = id_of(link.get_a());
        let second = if let Anchor::Body(body) = link.get_b() { id_of(body) } else { None };
        let (a, b) = if second.is_some() && second < first { (second, first) } else { (first, second) };
        let kind = match link.get_kind() {
            LinkKind::Rod => "rod",
            LinkKind::Rope => "rope",
            LinkKind::Spring { .. } => "spring",
            _ => "other",
        };
        rows.push((a, b, kind, link.get_length(), state.force, state.broken));
    }
    rows.sort_by_key(|&(a, b, ..)| (a, b));
    Ok(rows)
}
