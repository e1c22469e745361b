//! The columns and rows of a run's tables.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::super::{AXES, Meshes, TORQUE_COLUMNS, TURN_COLUMNS, turn_of};
use super::library::scene::{self, Batch, ContactRow, EventRow, StateRow};
use super::library::{Body, DIMENSIONS, EventKind, picture};
use crate::run::EventKindName;
use crate::table::{Rows, copy_with_worlds};

/// The columns of a vector.
pub fn columns(prefix: &str) -> String {
    AXES.iter().map(|axis| format!("{prefix}{axis}")).collect::<Vec<_>>().join(",")
}

pub fn contacts_header() -> String {
    format!("a,b,{},depth,impulse", columns("n"))
}

pub fn forces_header() -> String {
    format!("a,b,{},{}", columns("p"), columns("f"))
}

pub fn loads_header() -> String {
    format!("step,id,{},{TORQUE_COLUMNS}", columns("f"))
}

pub fn events_header() -> String {
    format!("step,event,a,b,{},depth", columns("n"))
}

/// What outputs say of a body's motion. It is chosen before the first step, so that all of a run's outputs agree.
#[derive(Clone, Copy)]
pub enum Motion {
    Linear,
    WithAngles,
}

impl Motion {
    pub fn of(batch: &Batch) -> Self {
        if DIMENSIONS == 3 || batch.has_rotation() { Self::WithAngles } else { Self::Linear }
    }

    pub fn trace_header(self) -> String {
        let linear = format!("step,id,{},{}", columns(""), columns("v"));
        match self {
            Self::Linear => linear,
            Self::WithAngles => format!("{linear},{TURN_COLUMNS}"),
        }
    }

    pub fn write_trace(self, table: Rows<'_>, batch: &mut Batch) -> Result<()> {
        let (step, rows) = (batch.world().steps(), batch.motion()?);
        let linear = |row: &StateRow| (step, row.id, row.position, row.velocity);
        match self {
            Self::Linear => table.write(&rows, linear),
            Self::WithAngles => table.write(&rows, |row| (linear(row), turn_of(row))),
        }
    }

    pub(super) fn write_bodies(
        self,
        file: impl Write,
        bodies: &[(u64, Body)],
        meshes: &Meshes,
        path: &Path,
    ) -> std::io::Result<()> {
        match self {
            Self::Linear => scene::write_bodies(file, bodies),
            Self::WithAngles => meshes.write_bodies(file, bodies, path),
        }
    }

    /// As one table, so that all worlds have the same columns.
    pub(super) fn write_worlds(
        self,
        file: impl Write,
        bodies: &[Vec<(u64, Body)>],
        meshes: &Meshes,
        path: &Path,
    ) -> Result<()> {
        let mut table = Vec::new();
        self.write_bodies(&mut table, &bodies.concat(), meshes, path)?;
        let worlds = bodies.iter().enumerate().flat_map(|(world, own)| std::iter::repeat_n(world, own.len()));
        copy_with_worlds(&table, worlds, file)
    }

    pub fn write_vtu(self, file: impl Write, bodies: &[(u64, Body)]) -> std::io::Result<()> {
        match self {
            Self::Linear => picture::write_vtu(file, bodies),
            Self::WithAngles => picture::write_vtu_with_angles(file, bodies),
        }
    }
}

pub fn write_contacts(table: Rows<'_>, rows: &[Vec<ContactRow>]) -> Result<()> {
    table.write(rows, |row| (row.a, row.b, row.normal, row.depth, row.impulse))
}

pub fn write_forces(table: Rows<'_>, batch: &mut Batch) -> Result<()> {
    table.write(&batch.forces()?, |row| (row.a, row.b, row.position, row.force))
}

pub fn write_loads(table: Rows<'_>, batch: &mut Batch) -> Result<()> {
    let (step, rows) = (batch.world().steps(), batch.loads()?);
    table.write(&rows, |row| (step, row.id, row.force, row.torque))
}

pub fn write_events(table: Rows<'_>, mut rows: Vec<Vec<EventRow>>, wanted: &[EventKindName]) -> Result<()> {
    let kind_of = |name| match name {
        EventKindName::Started => EventKind::Started,
        EventKindName::Active => EventKind::Active,
        EventKindName::Stopped => EventKind::Stopped,
        EventKindName::Hit => EventKind::Hit,
        EventKindName::Entered => EventKind::Entered,
        EventKindName::Left => EventKind::Left,
        EventKindName::Broke => EventKind::Broke,
        EventKindName::Woke => EventKind::Woke,
        EventKindName::Slept => EventKind::Slept,
    };
    let name_of = |row: &EventRow| wanted.iter().find(|&&name| kind_of(name) == row.kind);
    rows.iter_mut().for_each(|rows| rows.retain(|row| name_of(row).is_some()));
    table.write(&rows, |row| (row.step, name_of(row), row.a, row.b, row.normal, row.depth))
}
