//! Which bodies' paths came near some boxes, so that a sink need not read every body.

use super::{body_in, point_probe};
use crate::backend::Read;
use crate::layout::{Probe, Report};
use crate::space::Vector;
use crate::{BodyId, Pending, Result, World};

/// An upright box. A mask of every bit also finds the bodies that are on no layer.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gate {
    pub centre: Vector,
    pub half: Vector,
    pub mask: u32,
}

/// A dynamic body's origin, before and after the last step.
pub(crate) struct Crossing {
    pub body: BodyId,
    pub from: Vector,
    pub to: Vector,
}

impl World {
    /// Queues a read of every dynamic body that met one of its world's gates, and of some that came near, in slot order.
    /// Each body is tested against each gate of its world, so those should be few.
    pub(crate) fn request_crossings(&mut self, gates_by_world: &[Vec<Gate>]) -> Result<Pending<Vec<Crossing>>> {
        let each = gates_by_world.iter().map(Vec::len).max().unwrap_or(0);
        let gates = (gates_by_world.iter())
            .flat_map(|own| own.iter().copied().chain(std::iter::repeat(Gate::default())).take(each));
        let probes = gates.map(|gate| Probe { core: gate.half, ..point_probe(gate.centre, gate.mask, 0) });
        self.request(Read::Crossings(probes.collect()), |answer, _| {
            let crossing = |report: &Report| Crossing { body: body_in(report), from: report.normal, to: report.point };
            let mut crossings: Vec<_> = answer.reports.iter().map(crossing).collect();
            crossings.sort_unstable_by_key(|crossing| crossing.body.slot);
            crossings
        })
    }
}
