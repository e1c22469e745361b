//! The quality of a result, measured from poses and velocities alone, the same way for every engine.

use anyhow::Result;

use super::super::library::Kind;
use super::super::rapier::math::Vector;
use super::super::rapier::parry::partitioning::{Bvh, BvhBuildStrategy};
use super::super::rapier::parry::query::contact;
use super::super::{joint_errors, motion_of, rapier_shape};
use super::{Motion, Setup};

/// The depth of each overlapping pair of these bodies.
fn overlaps(scene: &Setup, motion: &[Motion], loose: &[usize]) -> Result<Vec<f32>> {
    let shapes = loose.iter().map(|&k| rapier_shape(scene.bodies[k].get_shape())).collect::<Result<Vec<_>>>()?;
    let boxes = Vec::from_iter(shapes.iter().zip(loose).map(|(shape, &k)| shape.compute_aabb(&motion[k].pose)));
    let (tree, mut depths) = (Bvh::from_leaves(BvhBuildStrategy::default(), &boxes), Vec::new());
    for (a, around) in boxes.iter().enumerate() {
        let group = scene.bodies[loose[a]].get_group();
        let meets = |&b: &usize| b > a && (group == 0 || group != scene.bodies[loose[b]].get_group());
        for b in tree.intersect_aabb(around).map(|b| b as usize).filter(meets) {
            let touch = contact(&motion[loose[a]].pose, &*shapes[a], &motion[loose[b]].pose, &*shapes[b], 0.0)?;
            depths.extend(touch.map(|touch| -touch.dist).filter(|&depth| depth > 0.0));
        }
    }
    Ok(depths)
}

/// Whether a point is outside the scene's turning vessel or, if it has none, past the middle of a wall.
fn outside<'a>(scene: &'a Setup, motion: &'a [Motion]) -> impl Fn(Vector) -> bool + 'a {
    let of_kind = |kind| scene.bodies.iter().zip(motion).filter(move |(body, _)| body.get_kind() == kind);
    let vessel = of_kind(Kind::Kinematic).next();
    let walls = of_kind(Kind::Static).map(|(_, wall)| wall.pose.translation);
    let (low, high) = walls.fold((Vector::MAX, Vector::MIN), |(low, high), at| (low.min(at), high.max(at)));
    let has_sides = low.x < high.x && scene.settings.get_periodic().x == 0.0;
    move |at| match vessel {
        Some((body, now)) => {
            now.pose.inverse_transform_point(at).abs().cmpgt(body.get_shape().half_extent().to_array().into()).any()
        }
        None => at.y < low.y || (has_sides && at.clamp(low, high).with_y(at.y) != at),
    }
}

/// What only some scenes are judged by.
fn besides(scene: &Setup, motion: &[Motion], loose: &[usize]) -> Result<String> {
    let start = |k: usize| motion_of(&scene.bodies[k]);
    if !scene.joints.is_empty() {
        let [gap, past] = joint_errors(&scene.joints, motion)?;
        return Ok(format!("hinges {:.1} mm open, {past:.1}° past a limit", 1e3 * gap));
    }
    let height = |&k: &usize| start(k).pose.translation.y;
    if let Some(top) = loose.iter().copied().max_by(|a, b| height(a).total_cmp(&height(b))).filter(|_| scene.stands) {
        let moved = motion[top].pose.translation - start(top).pose.translation;
        return Ok(format!("sag {:.3}, drift {:.3}", -moved.y, moved.with_y(0.0).length()));
    }
    if scene.settings.get_gravity().length() > 0.0 {
        return Ok(String::new());
    }
    let energy = |of: &dyn Fn(usize) -> Motion| -> f64 {
        loose.iter().map(|&k| f64::from(scene.bodies[k].get_mass() * of(k).velocity.length_squared())).sum()
    };
    Ok(format!("{:.1}% of the energy", 100.0 * energy(&|k| motion[k]) / energy(&start)))
}

pub fn cells(scene: &Setup, motion: &[Motion]) -> Result<String> {
    let loose = Vec::from_iter((0..motion.len()).filter(|&k| scene.bodies[k].get_kind() == Kind::Dynamic));
    let (depths, is_out) = (overlaps(scene, motion, &loose)?, outside(scene, motion));
    let mean = depths.iter().map(|&depth| f64::from(depth)).sum::<f64>() / depths.len().max(1) as f64;
    let greatest = depths.iter().copied().fold(0.0, f32::max);
    let squares: f64 = loose.iter().map(|&k| f64::from(motion[k].velocity.length_squared())).sum();
    let escaped = loose.iter().filter(|&&k| is_out(motion[k].pose.translation)).count();
    let (speed, besides) = ((squares / loose.len() as f64).sqrt(), besides(scene, motion, &loose)?);
    Ok(format!("{mean:.4} / {greatest:.3} | {speed:.4} | {escaped} | {besides}"))
}
