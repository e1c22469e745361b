//! The table that `--joints` writes.

use anyhow::Result;

use super::super::OWN_JOINT;
use super::library::scene::Batch;
use super::library::{JointId, JointKind, JointState};
use crate::table::Rows;

pub const HEADER: &str = "a,b,kind,position,force,torque,broken";

type Row = (Option<u64>, Option<u64>, &'static str, f32, f32, f32, bool);

/// Every joint, broken ones too, ordered by `a` and then `b`. The two keep their roles, which the position follows.
pub fn write(table: Rows<'_>, batch: &mut Batch) -> Result<()> {
    let rows = batch.joint_states()?.into_iter().map(|states| rows(batch, states)).collect::<Result<Vec<_>>>()?;
    table.write(&rows, |&row| row)
}

fn rows(batch: &Batch, states: Vec<(JointId, JointState)>) -> Result<Vec<Row>> {
    let id_of = |body| batch.id_of(body).map(|(_, id)| id);
    let mut rows = Vec::new();
    for (handle, state) in states {
        let joint = batch.world().joint(handle)?;
        let (a, b) = (id_of(joint.get_a()), joint.get_b().and_then(id_of));
        let kind = match joint.get_kind() {
            JointKind::Hinge => "hinge",
            JointKind::Slider => "slider",
            JointKind::Weld => "weld",
            kind if kind == OWN_JOINT.0 => OWN_JOINT.1,
            _ => "other",
        };
        rows.push((a, b, kind, state.position, state.force, state.torque, state.broken));
    }
    rows.sort_by_key(|&(a, b, ..)| (a, b));
    Ok(rows)
}
