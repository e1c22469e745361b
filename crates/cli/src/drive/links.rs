//! The table that `--links` writes.

use anyhow::Result;

use super::library::scene::Simulation;
use super::library::{Anchor, LinkKind};

pub const HEADER: &str = "a,b,kind,length,force,broken";

type Row = (Option<u64>, Option<u64>, &'static str, f32, f32, bool);

/// Every link, broken ones too, ordered by `a` and then `b`.
pub fn rows(simulation: &mut Simulation) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (handle, state) in simulation.link_states()? {
        let link = simulation.world().link(handle)?;
        let first = simulation.id_of(link.get_a());
        let second = if let Anchor::Body(body) = link.get_b() { simulation.id_of(body) } else { None };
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
