//! Finds the dynamic bodies whose origins may have met a box in the last step.

use rayon::prelude::*;

use super::probe::{found, shape_in};
use crate::cpu::arrays::{Arrays, CHUNK};
use crate::cpu::math::periodic::nearest_image;
use crate::layout::{DYNAMIC, NONE, Params, Probe, Report, SHAPE_PARTS};
use crate::space::{Vector, rotate};
use crate::tuning::ROUNDING;

fn crossing(params: &Params, arrays: &Arrays, boxes: &[Probe], slot: u32) -> Option<Report> {
    let (body, motion) = (&arrays.properties[slot as usize], &arrays.motions[slot as usize]);
    if body.flags & DYNAMIC == 0 {
        return None;
    }
    let (mut start, mut end) = (motion.previous, motion.position);
    if body.shape & SHAPE_PARTS != 0 {
        let arm = shape_in(arrays, slot).arm_to(Vector::ZERO);
        (start, end) = (start + rotate(motion.turn_back(1.0), arm), end + arm);
    }
    let travel = nearest_image::<f32, _>(params, end - start).abs();
    let each = boxes.len() / params.world_count as usize;
    let first = each * params.dealing().world_of(slot) as usize;
    let query = (first..first + each).find(|&query| {
        let (probe, reach) = (&boxes[query], boxes[query].core + travel);
        let slack = 4.0 * ROUNDING * (reach + end.abs() + probe.origin.abs() + params.period);
        let is_near = nearest_image::<f32, _>(params, end - probe.origin).abs().cmple(reach + slack).all();
        is_near && (probe.mask == NONE || body.layer & probe.mask != 0)
    })?;
    Some(Report { normal: start, point: end, ..found(params, arrays, slot, query) })
}

pub(crate) fn find_crossings(params: &Params, arrays: &Arrays, boxes: &[Probe]) -> Vec<Report> {
    let crossing = |&slot: &u32| crossing(params, arrays, boxes, slot);
    arrays.movers.par_iter().with_min_len(CHUNK).filter_map(crossing).collect()
}
