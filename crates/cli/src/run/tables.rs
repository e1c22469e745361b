//! The columns and rows of a run's tables.

use std::io::Write;

use anyhow::Result;
use shingle::scene::{self, ContactRow, ForceRow, LoadRow, Simulation, StateRow};
use shingle::{Body, picture};

use crate::output_file::write_rows;

pub const LOADS_HEADER: &str = "step,id,fx,fy,torque";

/// What outputs say of a body's motion. It is chosen before the first step, so that all of a run's outputs agree.
#[derive(Clone, Copy)]
pub enum Motion {
    Linear,
    WithAngles,
}

impl Motion {
    pub fn of(simulation: &Simulation) -> Self {
        if simulation.has_rotation() { Self::WithAngles } else { Self::Linear }
    }

    pub fn trace_header(self) -> &'static str {
        match self {
            Self::Linear => "step,id,x,y,vx,vy",
            Self::WithAngles => "step,id,x,y,vx,vy,angle,omega",
        }
    }

    pub fn write_trace(self, file: impl Write, step: u64, rows: &[StateRow]) -> Result<()> {
        let linear = |row: &StateRow| (step, row.id, row.position, row.velocity);
        match self {
            Self::Linear => write_rows(file, rows.iter().map(linear)),
            Self::WithAngles => write_rows(file, rows.iter().map(|row| (linear(row), row.angle, row.omega))),
        }
    }

    pub fn write_bodies(self, file: impl Write, bodies: &[(u64, Body)]) -> std::io::Result<()> {
        match self {
            Self::Linear => scene::write_bodies(file, bodies),
            Self::WithAngles => scene::write_bodies_with_angles(file, bodies),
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
    writeln!(file, "a,b,nx,ny,depth,impulse")?;
    write_rows(file, rows.iter().map(|row| (row.a, row.b, row.normal, row.depth, row.impulse)))
}

pub fn write_forces(mut file: impl Write, rows: &[ForceRow]) -> Result<()> {
    writeln!(file, "a,b,px,py,fx,fy")?;
    write_rows(file, rows.iter().map(|row| (row.a, row.b, row.position, row.force)))
}

pub fn write_loads(file: impl Write, step: u64, rows: &[LoadRow]) -> Result<()> {
    write_rows(file, rows.iter().map(|row| (step, row.id, row.force, row.torque)))
}
