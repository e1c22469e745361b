//! The columns and rows of a run's tables.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::super::{AXES, Meshes, TORQUE_COLUMNS, TURN_COLUMNS, turn_of};
use super::library::scene::{self, ContactRow, EventRow, ForceRow, Simulation, StateRow};
use super::library::{Body, DIMENSIONS, EventKind, picture};
use crate::output_file::{OutputFile, write_rows};
use crate::run::EventKindName;

/// The columns of a vector.
pub fn columns(prefix: &str) -> String {
    AXES.iter().map(|axis| format!("{prefix}{axis}")).collect::<Vec<_>>().join(",")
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
    pub fn of(simulation: &Simulation) -> Self {
        if DIMENSIONS == 3 || simulation.has_rotation() { Self::WithAngles } else { Self::Linear }
    }

    pub fn trace_header(self) -> String {
        let linear = format!("step,id,{},{}", columns(""), columns("v"));
        match self {
            Self::Linear => linear,
            Self::WithAngles => format!("{linear},{TURN_COLUMNS}"),
        }
    }

    pub fn write_trace(self, file: &mut OutputFile, simulation: &mut Simulation) -> Result<()> {
        let (step, rows) = (simulation.world().steps(), simulation.motion()?);
        let linear = |row: &StateRow| (step, row.id, row.position, row.velocity);
        match self {
            Self::Linear => write_rows(file, rows.iter().map(linear)),
            Self::WithAngles => write_rows(file, rows.iter().map(|row| (linear(row), turn_of(row)))),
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

    pub fn write_vtu(self, file: impl Write, bodies: &[(u64, Body)]) -> std::io::Result<()> {
        match self {
            Self::Linear => picture::write_vtu(file, bodies),
            Self::WithAngles => picture::write_vtu_with_angles(file, bodies),
        }
    }
}

pub fn write_contacts(mut file: impl Write, rows: &[ContactRow]) -> Result<()> {
    writeln!(file, "a,b,{},depth,impulse", columns("n"))?;
    write_rows(file, rows.iter().map(|row| (row.a, row.b, row.normal, row.depth, row.impulse)))
}

pub fn write_forces(mut file: impl Write, rows: &[ForceRow]) -> Result<()> {
    writeln!(file, "a,b,{},{}", columns("p"), columns("f"))?;
    write_rows(file, rows.iter().map(|row| (row.a, row.b, row.position, row.force)))
}

pub fn write_loads(file: &mut OutputFile, simulation: &mut Simulation) -> Result<()> {
    let (step, rows) = (simulation.world().steps(), simulation.loads()?);
    write_rows(file, rows.iter().map(|row| (step, row.id, row.force, row.torque)))
}

pub fn write_events(file: impl Write, rows: &[EventRow], wanted: &[EventKindName]) -> Result<()> {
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
    let named = rows.iter().filter_map(|row| Some((row, wanted.iter().find(|&&name| kind_of(name) == row.kind)?)));
    write_rows(file, named.map(|(row, name)| (row.step, name, row.a, row.b, row.normal, row.depth)))
}
