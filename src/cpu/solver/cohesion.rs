//! Cohesion under the rigid law: a steady pull, through the step, between bodies that begin it within reach. The contacts
//! bear it as they do a weight. Rewrites: proxies' accelerations, half contacts' sums.

use rayon::prelude::*;

use crate::cpu::arrays::Arrays;
use crate::cpu::broad_phase::lists::Chunk;
use crate::cpu::math::dimension::{Spin, Twist};
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::half_contact::HalfContact;
use crate::layout::Params;
use crate::space::Each;
use crate::tuning::CONTACT_TOLERANCE;

/// The body's accelerations with its pulls. Each contact's sums start with its pull, so that they are the whole force.
fn attracted(scene: &Scene, index: u32, list: &mut [HalfContact]) -> Twist {
    let (own, dt, mut pulls) = (scene.mover(index), scene.params.dt, Twist::ZERO);
    let is_in_reach = |contact: &&mut HalfContact| contact.start.gap < CONTACT_TOLERANCE * contact.start.size;
    for contact in list.iter_mut().filter(is_in_reach).filter(|contact| !contact.is_passive()) {
        let pair = contact.pair(scene, &own);
        let (manifold, cohesion) = (pair.manifold(), scene.mixture(&own.proxy, &pair.other.proxy).cohesion);
        if manifold.solid {
            let lever = manifold.middle(pair.size).0.normal_levers.own;
            pulls = pulls - Twist { linear: manifold.normal, angular: lever } * cohesion;
            contact.total_normal -= cohesion * dt;
            contact.total_moment -= lever * manifold.if_several(cohesion * dt);
        }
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
