//! The table that `--joints` writes.

use anyhow::Result;

use super::super::OWN_JOINT;
use super::library::JointKind;
use super::library::scene::Simulation;

pub const HEADER: &str = "a,b,kind,position,force,torque,broken";

type Row = (Option<u64>, Option<u64>, &'static str, f32, f32, f32, bool);

/// Every joint, broken ones too, ordered by `a` and then `b`. The two keep their roles, which the position follows.
pub fn rows(simulation: &mut Simulation) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (handle, state) in simulation.joint_states()? {
        let joint = simulation.world().joint(handle)?;
        let (a, b) = (simulation.id_of(joint.get_a()), joint.get_b().and_then(|b| simulation.id_of(b)));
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
