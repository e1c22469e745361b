//! Links from columns, and back into a table.

use pyo3::prelude::*;

use super::library::glam::Vec2;
use super::library::{Anchor, BodyId, Error, Link, LinkId, LinkKind, LinkState, State, Vector};
use super::run::Run;
use super::{orientation_of, rotate, with_ends};
use crate::columns::{Table, Values, at};
use crate::failure::{Failure, Result};

/// A kind crosses as its index here. A spring's numbers cross in columns of their own.
pub const KINDS: [(&str, LinkKind); 3] = [("rod", LinkKind::Rod), ("rope", LinkKind::Rope), ("spring", SPRING)];
const SPRING: LinkKind = LinkKind::spring(0.0, 0.0);

/// The arguments of `add_links`. `anchor` counts only where there is no `b`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct NewLinks {
    rows: usize,
    a: Values<u64>,
    b: Option<Values<u64>>,
    anchor: Values<f32>,
    at_a: Values<f32>,
    at_b: Values<f32>,
    kind: Values<u8>,
    length: Option<Values<f32>>,
    frequency: Values<f32>,
    damping_ratio: Values<f32>,
    break_force: Values<f32>,
    collide: Values<bool>,
}

impl NewLinks {
    pub fn add(&self, run: &mut Run) -> Result<Vec<u64>> {
        let a = run.directory.handles(&run.simulation, "a", &self.a.0)?;
        let b = self.b.as_ref().map(|b| run.directory.handles(&run.simulation, "b", &b.0)).transpose()?;
        let lengths = match &self.length {
            Some(Values(lengths)) => lengths,
            None => &self.distances(run, &a, b.as_deref())?,
        };
        let link = |row| {
            let end = b.as_ref().map_or_else(|| Anchor::Point(self.anchor.vector_at(row)), |b| at(b, row).into());
            let link = Link::new(self.kind_at(row)?, at(&a, row), end, at(lengths, row));
            let link = with_ends(link, self.at_a.vector_at(row), self.at_b.vector_at(row));
            let link = if self.collide.at(row) { link.collide() } else { link };
            let force = self.break_force.at(row);
            Ok(if force == f32::INFINITY { link } else { link.break_force(force) })
        };
        let links = (0..self.rows).map(link).collect::<Result<Vec<_>>>()?;
        Ok(run.simulation.add_links(&links)?.into_iter().map(LinkId::to_bits).collect())
    }

    fn kind_at(&self, row: usize) -> Result<LinkKind> {
        match KINDS.get(usize::from(self.kind.at(row))) {
            Some((_, LinkKind::Spring { .. })) => {
                Ok(LinkKind::spring(self.frequency.at(row), self.damping_ratio.at(row)))
            }
            Some(&(_, kind)) => Ok(kind),
            None => Err(Failure::value("no kind of link has this code".to_owned())),
        }
    }

    /// In a periodic world a link takes the shorter way round.
    fn distances(&self, run: &mut Run, a: &[BodyId], b: Option<&[BodyId]>) -> Result<Vec<f32>> {
        let period = run.simulation.world().settings().get_periodic();
        let states = run.simulation.states_of(&[a, b.unwrap_or_default()].concat())?;
        let (of_a, of_b) = states.split_at(a.len());
        let place = |state: State, point: Vector| state.position + rotate(orientation_of(&state), point);
        let distance = |row| {
            let end =
                if b.is_some() { place(at(of_b, row), self.at_b.vector_at(row)) } else { self.anchor.vector_at(row) };
            let delta = end - place(at(of_a, row), self.at_a.vector_at(row));
            Vector::select(period.cmpgt(Vector::ZERO), delta - period * (delta / period).round(), delta).length()
        };
        Ok((0..self.rows).map(distance).collect())
    }
}

pub fn remove(run: &mut Run, ids: &[u64]) -> Result<()> {
    let handles: Vec<_> = ids.iter().copied().map(LinkId::from_bits).collect();
    let removed = run.simulation.remove_links(&handles);
    removed.map_err(|error| not_removed(error, "link", ids, |row| run.simulation.world().link(handles[row]).is_ok()))
}

/// Why these ids could not be removed, given whether the one in a row is there.
pub fn not_removed(error: Error, what: &str, ids: &[u64], is_there: impl Fn(usize) -> bool) -> Failure {
    let Error::Item { index, .. } = error else { return error.into() };
    let problem = if is_there(index) { "comes twice" } else { "is not in this world; it may have been removed" };
    Failure::value(format!("ids, row {index}: {what} {} {problem}", ids[index]))
}

pub struct Row {
    id: u64,
    a: Option<u64>,
    b: Option<u64>,
    anchor: Vector,
    link: Link,
    state: LinkState,
}

/// Every link, in order of id.
pub fn read(run: &mut Run) -> Result<Vec<Row>> {
    let simulation = &mut run.simulation;
    let mut rows = Vec::new();
    for (id, state) in simulation.link_states()? {
        let link = *simulation.world().link(id)?;
        let b = if let Anchor::Body(b) = link.get_b() { simulation.id_of(b) } else { None };
        let anchor = if let Anchor::Point(point) = link.get_b() { point } else { Vector::ZERO };
        rows.push(Row { id: id.to_bits(), a: simulation.id_of(link.get_a()), b, anchor, link, state });
    }
    rows.sort_unstable_by_key(|row| row.id);
    Ok(rows)
}

pub fn table<'py>(py: Python<'py>, rows: &[Row]) -> PyResult<Table<'py>> {
    let kinds = rows.iter().map(|row| match row.link.get_kind() {
        LinkKind::Spring { frequency, damping_ratio, .. } => (SPRING, Vec2::new(frequency, damping_ratio)),
        kind => (kind, Vec2::ZERO),
    });
    let table = Table::new(py);
    table.put_ids("id", rows.iter().map(|row| row.id))?;
    table.put_optional_ids("a", rows.iter().map(|row| row.a))?;
    table.put_optional_ids("b", rows.iter().map(|row| row.b))?;
    table.put_vectors("anchor_", rows.iter().map(|row| row.anchor))?;
    table.put_codes("kind", &KINDS, kinds.clone().map(|(kind, _)| kind))?;
    table.put("length", rows.iter().map(|row| row.link.get_length()))?;
    table.put_components(&["frequency", "damping_ratio"], kinds.map(|(_, numbers)| numbers))?;
    table.put("break_force", rows.iter().map(|row| row.link.get_break_force().unwrap_or(f32::INFINITY)))?;
    table.put("collide", rows.iter().map(|row| row.link.is_colliding()))?;
    table.put("force", rows.iter().map(|row| row.state.force))?;
    table.put("broken", rows.iter().map(|row| row.state.broken))?;
    // Only where they are used, so that a row of a world without them keeps its length.
    if rows.iter().any(|row| [row.link.get_at_a(), row.link.get_at_b()] != [Vector::ZERO; 2]) {
        table.put_vectors("at_a_", rows.iter().map(|row| row.link.get_at_a()))?;
        table.put_vectors("at_b_", rows.iter().map(|row| row.link.get_at_b()))?;
    }
    Ok(table)
}
