//! Joints and their edits from columns, and back into a table.

use pyo3::prelude::*;

use super::errors::in_rows;
use super::library::glam::Vec2;
use super::library::scene::Batch;
use super::library::{Joint, JointEdit, JointId, JointKind, JointState};
use super::links::not_removed;
use super::run::Run;
use super::{OWN_JOINT, with_pivot};
use crate::columns::{Table, Values, at};
use crate::failure::{Failure, Result};

/// A kind crosses as its index here.
pub const KINDS: [(&str, JointKind); 4] =
    [("hinge", JointKind::Hinge), ("slider", JointKind::Slider), ("weld", JointKind::Weld), OWN_JOINT];
/// Stands for no limits.
const FREE: Vec2 = Vec2::new(f32::NEG_INFINITY, f32::INFINITY);
/// Stands for a limit on one side alone.
const FARTHEST: f32 = 1e9;

/// What can be given to a new joint, and changed afterwards.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Drives {
    limits: Option<Values<f32>>,
    motor_speed: Option<Values<f32>>,
    motor_max: Option<Values<f32>>,
    frequency: Option<Values<f32>>,
    damping_ratio: Option<Values<f32>>,
    target: Option<Values<f32>>,
}

impl Drives {
    fn limits_at(&self, row: usize) -> Option<Option<[f32; 2]>> {
        let limits: Vec2 = self.limits.as_ref()?.vector_at(row);
        Some((limits != FREE).then(|| Vec2::select(limits.cmpeq(FREE), FARTHEST * FREE.signum(), limits).into()))
    }

    fn edits_at(&self, row: usize) -> impl Iterator<Item = JointEdit> {
        let edit = |values: &Option<Values<f32>>, edit: fn(f32) -> JointEdit| Some(edit(values.as_ref()?.at(row)));
        let edits = [
            self.limits_at(row).map(JointEdit::Limits),
            edit(&self.motor_speed, JointEdit::MotorSpeed),
            edit(&self.motor_max, JointEdit::MotorMax),
            edit(&self.frequency, JointEdit::Frequency),
            edit(&self.damping_ratio, JointEdit::DampingRatio),
            edit(&self.target, JointEdit::Target),
        ];
        edits.into_iter().flatten()
    }

    pub fn apply(&self, batch: &mut Batch, ids: &[u64]) -> Result<()> {
        let edits_of = |(row, &id)| self.edits_at(row).map(move |edit| (JointId::from_bits(id), edit));
        let edits: Vec<_> = ids.iter().enumerate().flat_map(edits_of).collect();
        batch.edit_joints(&edits).map_err(|error| in_rows(error, |item| item / (edits.len() / ids.len())))
    }

    fn dress(&self, joint: Joint, row: usize) -> Joint {
        let number = |values: &Option<Values<f32>>| values.as_ref().map_or(0.0, |values| values.at(row));
        let joint = self.limits_at(row).flatten().map_or(joint, |[low, high]| joint.limits(low, high));
        let joint = joint.motor(number(&self.motor_speed), number(&self.motor_max));
        joint.spring(number(&self.frequency), number(&self.damping_ratio)).target(number(&self.target))
    }
}

/// The arguments of `add_joints`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct NewJoints {
    rows: usize,
    kind: Values<u8>,
    a: Values<u64>,
    b: Option<Values<u64>>,
    at: Option<Values<f32>>,
    axis: Values<f32>,
    drives: Drives,
    break_force: Values<f32>,
    break_torque: Values<f32>,
    collide: Values<bool>,
}

impl NewJoints {
    pub fn add(&self, run: &mut Run) -> Result<Vec<u64>> {
        let a = run.directory.handles(&run.simulation, "a", &self.a.0)?;
        let b = self.b.as_ref().map(|b| run.directory.handles(&run.simulation, "b", &b.0)).transpose()?;
        let joint = |row| {
            let kind = KINDS.get(usize::from(self.kind.at(row)));
            let &(_, kind) = kind.ok_or_else(|| Failure::value("no kind of joint has this code".to_owned()))?;
            let joint = Joint::new(kind, at(&a, row), b.as_ref().map(|b| at(b, row))).axis(self.axis.vector_at(row));
            let joint = self.at.as_ref().map_or(joint, |pivots| with_pivot(joint, pivots.vector_at(row)));
            let joint = if self.collide.at(row) { joint.collide() } else { joint };
            let (force, torque) = (self.break_force.at(row), self.break_torque.at(row));
            let joint = if force == f32::INFINITY { joint } else { joint.break_force(force) };
            Ok(self.drives.dress(if torque == f32::INFINITY { joint } else { joint.break_torque(torque) }, row))
        };
        let joints = (0..self.rows).map(joint).collect::<Result<Vec<_>>>()?;
        Ok(run.simulation.add_joints(&joints)?.into_iter().map(JointId::to_bits).collect())
    }
}

pub fn remove(run: &mut Run, ids: &[u64]) -> Result<()> {
    let handles: Vec<_> = ids.iter().copied().map(JointId::from_bits).collect();
    let removed = run.simulation.remove_joints(&handles);
    removed.map_err(|error| not_removed(error, "joint", ids, |row| run.simulation.world().joint(handles[row]).is_ok()))
}

pub struct Row {
    id: u64,
    bodies: [Option<u64>; 2],
    joint: Joint,
    state: JointState,
}

impl Row {
    fn new(batch: &Batch, id: u64, handle: JointId, state: JointState) -> Result<Self> {
        let joint = *batch.world().joint(handle)?;
        let bodies = [Some(joint.get_a()), joint.get_b()].map(|body| Some(batch.id_of(body?)?.1));
        Ok(Self { id, bodies, joint, state })
    }
}

/// Every joint, in order of id.
pub fn read(run: &mut Run) -> Result<Vec<Row>> {
    let mut states = run.simulation.joint_states()?;
    states.sort_unstable_by_key(|(handle, _)| handle.to_bits());
    states.into_iter().map(|(handle, state)| Row::new(run.as_mut(), handle.to_bits(), handle, state)).collect()
}

/// Each world's joints, whose ids are their places in its scene.
pub fn read_each(batch: &mut Batch) -> Result<Vec<Vec<Row>>> {
    let of_world = |(world, mut states): (usize, Vec<(JointId, JointState)>), batch: &Batch| {
        states.sort_unstable_by_key(|(handle, _)| handle.to_bits());
        let place_of =
            |handle: JointId| states.binary_search_by_key(&handle.to_bits(), |(known, _)| known.to_bits()).ok();
        let row = |(id, &handle)| Some(Row::new(batch, id, handle, states[place_of(handle)?].1));
        (0..).zip(batch.joints(world)?).filter_map(row).collect()
    };
    batch.joint_states()?.into_iter().enumerate().map(|states| of_world(states, batch)).collect()
}

pub fn table<'py>(py: Python<'py>, rows: &[Row]) -> PyResult<Table<'py>> {
    let (table, joints, states) = (Table::new(py), rows.iter().map(|row| &row.joint), rows.iter().map(|row| row.state));
    table.put_ids("id", rows.iter().map(|row| row.id))?;
    table.put_codes("kind", &KINDS, joints.clone().map(Joint::get_kind))?;
    table.put_optional_ids("a", rows.iter().map(|row| row.bodies[0]))?;
    table.put_optional_ids("b", rows.iter().map(|row| row.bodies[1]))?;
    table.put_components(&["low", "high"], joints.clone().map(|joint| joint.get_limits().map_or(FREE, Vec2::from)))?;
    table.put_components(&["motor_speed", "motor_max"], joints.clone().map(|joint| Vec2::from(joint.get_motor())))?;
    table
        .put_components(&["frequency", "damping_ratio"], joints.clone().map(|joint| Vec2::from(joint.get_spring())))?;
    table.put("target", joints.clone().map(Joint::get_target))?;
    table.put("break_force", joints.clone().map(|joint| joint.get_break_force().unwrap_or(f32::INFINITY)))?;
    table.put("break_torque", joints.clone().map(|joint| joint.get_break_torque().unwrap_or(f32::INFINITY)))?;
    table.put("collide", joints.map(Joint::is_colliding))?;
    table.put("position", states.clone().map(|state| state.position))?;
    table.put_components(&["force", "torque"], states.clone().map(|state| Vec2::new(state.force, state.torque)))?;
    table.put("broken", states.map(|state| state.broken))?;
    Ok(table)
}
