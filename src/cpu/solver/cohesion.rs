//! Cohesion under the rigid law: a steady pull, through the step, between bodies that begin it within reach. The contacts
//! bear it as they do a weight. Rewrites: proxies' accelerations, half contacts' sums.

use rayon::prelude::*;

use crate::cpu::arrays::Arrays;
use crate::cpu::broad_phase::lists::Chunk;
use crate::cpu::math::dimension::{Spin, Twist};
use crate::cpu::narrow_phase::collider::{Collider, Scene};
use crate::cpu::narrow_phase::half_contact::HalfContact;
use crate::layout::{PARTNER_FIXED, Params};
use crate::space::{Each, Vector};
use crate::tuning::{CONTACT_TOLERANCE, SAME_SURFACE};

/// What a contact that is in reach would pull with, if it were alone.
struct Pull {
    place: usize,
    normal: Vector,
    /// On the body, for a unit of cohesion.
    unit: Twist,
    cohesion: f32,
    /// 1 if it has several points, and else 0.
    several: f32,
    /// The body's part, if the partner is fixed.
    part: Option<u32>,
}

fn pull_of(scene: &Scene, own: &Collider, place: usize, contact: &HalfContact) -> Option<Pull> {
    let is_in_reach = contact.start.gap < CONTACT_TOLERANCE * contact.start.size && !contact.is_passive();
    let pair = is_in_reach.then(|| contact.pair(scene, own))?;
    let manifold = Some(pair.manifold()).filter(|manifold| manifold.solid)?;
    // The substeps' mean normal. Along that of the step's start, it would speed up a pair that turns.
    let midway =
        (manifold.normal + 0.5 * (scene.params.dt - scene.params.h) * pair.turning_of(manifold.normal)).normalize();
    Some(Pull {
        place,
        normal: manifold.normal,
        unit: Twist { linear: midway, angular: manifold.middle(pair.size).0.normal_levers.own },
        cohesion: scene.mixture(&own.proxy, &pair.other.proxy).cohesion,
        several: manifold.if_several(1.0),
        part: (contact.partner & PARTNER_FIXED != 0).then(|| pair.own_part_in(scene, contact.parts)),
    })
}

/// The body's accelerations with its pulls. Each contact's sums start with its pull, so that they are the whole force.
fn attracted(scene: &Scene, index: u32, list: &mut [HalfContact]) -> Twist {
    let (own, dt, mut pulls) = (scene.mover(index), scene.params.dt, Twist::ZERO);
    let all: Vec<_> =
        list.iter().enumerate().filter_map(|(place, contact)| pull_of(scene, &own, place, contact)).collect();
    for pull in &all {
        // The triangles, segments or tiles of one surface pull as one.
        let is_copy = |other: &&Pull| other.part == pull.part && other.normal.dot(pull.normal) > SAME_SURFACE;
        let cohesion = pull.cohesion / pull.part.map_or(1, |_| all.iter().filter(is_copy).count().max(1)) as f32;
        pulls = pulls - pull.unit * cohesion;
        list[pull.place].total_normal -= cohesion * dt;
        list[pull.place].total_moment -= pull.unit.angular * (pull.several * cohesion * dt);
    }
    let gained = Twist { angular: pulls.angular * own.proxy.inv_unit_inertia, ..pulls } * own.proxy.inv_mass;
    (Twist { linear: own.proxy.acceleration, angular: own.proxy.angular_acceleration } + gained).bounded()
}

pub(crate) fn attract(params: &Params, arrays: &mut Arrays, chunks: &mut [Chunk]) {
    let scene = arrays.scene(params, 0);
    let of_chunk = |chunk: &mut Chunk| {
        let (mut changed, mut list) = (Vec::new(), Vec::new());
        for number in 0..chunk.packs.len() {
            for lane in 0..chunk.packs[number].movers as usize {
                let index = chunk.packs[number].index[lane];
                if !scene.proxies[index as usize].is_solved() {
                    continue;
                }
                list.clear();
                list.extend(chunk.list_of(index));
                let accelerations = attracted(&scene, index, &mut list);
                chunk.set_list(index, &list);
                chunk.packs[number].acceleration.set(lane, Each(accelerations.linear.to_array()));
                chunk.packs[number].angular_acceleration.set(lane, accelerations.angular.parts());
                changed.push((index, accelerations));
            }
        }
        changed
    };
    for (index, Twist { linear, angular }) in chunks.par_iter_mut().flat_map_iter(of_chunk).collect::<Vec<_>>() {
        let proxy = &mut arrays.proxies[index as usize];
        (proxy.acceleration, proxy.angular_acceleration) = (linear, angular);
    }
}
