//! Bodies, contacts, forces and events as tables, with the columns that files have.

use pyo3::prelude::*;

use super::library::scene::{Column, ContactRow, EventRow, ForceRow, LoadRow};
use super::library::{EventKind, JointId, LinkId};
use super::{TORQUE_COLUMNS, fields};
use crate::columns::Table;

/// An event's kind crosses as its index here.
pub const EVENTS: [(&str, EventKind); 9] = [
    ("started", EventKind::Started),
    ("active", EventKind::Active),
    ("hit", EventKind::Hit),
    ("stopped", EventKind::Stopped),
    ("entered", EventKind::Entered),
    ("left", EventKind::Left),
    ("broke", EventKind::Broke),
    ("woke", EventKind::Woke),
    ("slept", EventKind::Slept),
];

pub fn bodies<'py>(py: Python<'py>, ids: Vec<u64>, columns: Vec<(&str, Column)>) -> PyResult<Table<'py>> {
    let table = Table::new(py);
    table.put_ids("id", ids)?;
    columns.into_iter().try_for_each(|(name, column)| fields::put(&table, name, column))?;
    Ok(table)
}

pub fn contacts<'py>(py: Python<'py>, rows: &[ContactRow]) -> PyResult<Table<'py>> {
    let table = Table::new(py);
    table.put_ids("a", rows.iter().map(|row| row.a))?;
    table.put_ids("b", rows.iter().map(|row| row.b))?;
    table.put_vectors("n", rows.iter().map(|row| row.normal))?;
    table.put("depth", rows.iter().map(|row| row.depth))?;
    table.put("impulse", rows.iter().map(|row| row.impulse))?;
    Ok(table)
}

pub fn forces<'py>(py: Python<'py>, rows: &[ForceRow]) -> PyResult<Table<'py>> {
    let table = Table::new(py);
    table.put_ids("a", rows.iter().map(|row| row.a))?;
    table.put_ids("b", rows.iter().map(|row| row.b))?;
    table.put_vectors("p", rows.iter().map(|row| row.position))?;
    table.put_vectors("f", rows.iter().map(|row| row.force))?;
    Ok(table)
}

pub fn loads<'py>(py: Python<'py>, rows: &[LoadRow]) -> PyResult<Table<'py>> {
    let table = Table::new(py);
    table.put_ids("id", rows.iter().map(|row| row.id))?;
    table.put_vectors("f", rows.iter().map(|row| row.force))?;
    table.put_components(TORQUE_COLUMNS, rows.iter().map(|row| row.torque))?;
    Ok(table)
}

pub fn events<'py>(py: Python<'py>, rows: &[EventRow]) -> PyResult<Table<'py>> {
    let table = Table::new(py);
    table.put("step", rows.iter().map(|row| row.step.cast_signed()))?;
    table.put_codes("event", &EVENTS, rows.iter().map(|row| row.kind))?;
    table.put_ids("a", rows.iter().map(|row| row.a))?;
    table.put_ids("b", rows.iter().map(|row| row.b))?;
    table.put_vectors("n", rows.iter().map(|row| row.normal))?;
    table.put("depth", rows.iter().map(|row| row.depth))?;
    table.put("impulse", rows.iter().map(|row| row.impulse))?;
    table.put_vectors("", rows.iter().map(|row| row.point))?;
    table.put("speed", rows.iter().map(|row| row.speed))?;
    table.put_optional_ids("link", rows.iter().map(|row| row.link.map(LinkId::to_bits)))?;
    table.put_optional_ids("joint", rows.iter().map(|row| row.joint.map(JointId::to_bits)))?;
    Ok(table)
}
