//! Puts the `Transform`s of moving bodies at their true positions for a step, and between two steps for a frame.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use shingle::glam::Vec2;

use crate::Position;
use crate::binding::{Binding, Lead};
use crate::hierarchy::{Ancestors, Frames, MAX_DEPTH};

/// Whether, outside the fixed schedules, `Transform`s are blended between the last two steps.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// Motion is smooth at any frame rate, and up to a step behind [`Position`].
    #[default]
    Linear,
    /// `Transform`s stay at the last step's positions.
    Off,
}

/// Turns [`Interpolation`] off for this entity.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct NoInterpolation;

/// Whether `Transform`s are away from the true positions.
#[derive(Resource, Default)]
pub(crate) struct Blended(bool);

/// How far through the last step to show bodies. `None` is exactly at its end.
type Alpha = Option<f32>;

type Pose = (&'static mut Transform, &'static mut Binding, &'static Position, Has<NoInterpolation>);
type Leaves<'w, 's> = Query<'w, 's, (Pose, &'static ChildOf), Without<Children>>;
type Branches<'w, 's> = Query<'w, 's, (Entity, Pose, &'static ChildOf), With<Children>>;

#[inline]
fn blend(binding: &Binding, position: &Position, alpha: Alpha) -> Vec2 {
    alpha.map_or(position.0, |alpha| binding.previous + alpha * (position.0 - binding.previous))
}

#[inline]
fn is_ours(binding: &Binding, transform: &Transform, parent: Option<Entity>) -> bool {
    binding.lead == Lead::Physics && !binding.is_displaced(transform, parent)
}

/// The bodies that have a parent. They move in the world, so their `Transform`s undo what their ancestors do.
#[derive(SystemParam)]
pub(crate) struct Nested<'w, 's> {
    inner: ParamSet<'w, 's, (Ancestors<'static, 'static>, Branches<'static, 'static>)>,
    leaves: Leaves<'w, 's>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Nested<'_, '_> {
    /// Places the bodies that have children too, from the top down.
    fn show_branches(&mut self, alpha: Alpha) {
        let mut branches = Vec::new();
        for (entity, (transform, binding, position, exact), child_of) in &self.inner.p1() {
            if is_ours(binding, transform, Some(child_of.parent())) {
                let depth = self.parents.iter_ancestors(entity).take(MAX_DEPTH).count();
                let position = blend(binding, position, alpha.filter(|_| !exact));
                branches.push((depth, entity, child_of.parent(), position, transform.translation.z));
            }
        }
        branches.sort_unstable_by_key(|&(depth, ..)| depth);
        let mut frames = Frames::default();
        for (_, entity, parent, position, z) in branches {
            if let Some(local) = frames.localise(position, z, parent, &self.inner.p0())
                && let Ok((_, (mut transform, mut binding, ..), _)) = self.inner.p1().get_mut(entity)
            {
                binding.bypass_change_detection().show(&mut transform, local);
            }
        }
    }

    fn show(&mut self, alpha: Alpha) {
        self.show_branches(alpha);
        let (mut frames, ancestors) = (Frames::default(), self.inner.p0());
        for ((mut transform, mut binding, position, exact), child_of) in &mut self.leaves {
            if is_ours(&binding, &transform, Some(child_of.parent())) {
                let position = blend(&binding, position, alpha.filter(|_| !exact));
                if let Some(local) = frames.localise(position, transform.translation.z, child_of.parent(), &ancestors) {
                    binding.bypass_change_detection().show(&mut transform, local);
                }
            }
        }
    }
}

/// Every body, in two sets that may overlap as ancestors.
#[derive(SystemParam)]
pub(crate) struct Poses<'w, 's> {
    sets: ParamSet<'w, 's, (Roots<'static, 'static>, Nested<'static, 'static>)>,
}

type Roots<'w, 's> = Query<'w, 's, Pose, Without<ChildOf>>;

impl Poses<'_, '_> {
    fn show(&mut self, alpha: Alpha) {
        self.sets.p0().par_iter_mut().for_each(|(mut transform, mut binding, position, exact)| {
            if is_ours(&binding, &transform, None) {
                let position = blend(&binding, position, alpha.filter(|_| !exact));
                binding.bypass_change_detection().show(&mut transform, position);
            }
        });
        self.sets.p1().show(alpha);
    }
}

pub(crate) fn interpolate(
    mut poses: Poses,
    mut blended: ResMut<Blended>,
    interpolation: Res<Interpolation>,
    time: Res<Time<Fixed>>,
) {
    // The fraction passes 1 when the game has just shortened the step.
    let alpha = (*interpolation == Interpolation::Linear).then(|| time.overstep_fraction().min(1.0));
    if std::mem::replace(&mut blended.0, alpha.is_some()) || alpha.is_some() {
        poses.show(alpha);
    }
}

pub(crate) fn restore(mut poses: Poses, mut blended: ResMut<Blended>) {
    if std::mem::take(&mut blended.0) {
        poses.show(None);
    }
}

/// Holds bodies still under ancestors that the game has moved, before their own children are located.
pub(crate) fn hold_branches(mut nested: Nested) {
    nested.show_branches(None);
}

pub(crate) fn show_nested(mut nested: Nested) {
    nested.show(None);
}
