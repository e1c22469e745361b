//! Puts the `Transform`s of moving bodies at their true poses for a step, and between two steps for a frame.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use shingle::glam::{Affine3A, Vec3};
use shingle::{Orientation, Vector};

use crate::Position;
use crate::binding::Binding;
use crate::hierarchy::{Ancestors, Frames, MAX_DEPTH};
use crate::space::{Facing, blend, local_orientation, local_position};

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

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Pose {
    transform: &'static mut Transform,
    binding: &'static mut Binding,
    position: &'static Position,
    facing: &'static Facing,
    exact: Has<NoInterpolation>,
}

type Leaves<'w, 's> = Query<'w, 's, (Pose, &'static ChildOf), Without<Children>>;
type Branches<'w, 's> = Query<'w, 's, (Entity, Pose, &'static ChildOf), With<Children>>;

/// Where to show a body. It lacks what the game decides, or has written since the last upload.
#[derive(Clone, Copy, Default, PartialEq)]
struct Target {
    position: Option<Vector>,
    orientation: Option<Orientation>,
}

impl Target {
    /// From the world to the parent's space, for a child that is at `translation` there.
    fn localise(self, frame: Affine3A, translation: Vec3) -> Self {
        Self {
            position: self.position.and_then(|position| local_position(frame, position, translation)),
            orientation: self.orientation.and_then(|orientation| local_orientation(frame, orientation)),
        }
    }
}

impl PoseItem<'_, '_> {
    /// In the world.
    #[inline]
    fn target(&self, parent: Option<Entity>, alpha: Alpha) -> Target {
        let (Self { transform, binding, position, facing, .. }, alpha) = (self, alpha.filter(|_| !self.exact));
        let place = || alpha.map_or(position.0, |alpha| binding.previous + alpha * (position.0 - binding.previous));
        let turn = |previous| alpha.map_or(facing.0, |alpha| blend(previous, facing.0, alpha));
        Target {
            position: binding.leads_position(transform, parent).then(place),
            orientation: binding.led_turning(transform, parent).map(|turning| turn(turning.previous)),
        }
    }

    #[inline]
    fn show(&mut self, local: Target) {
        let binding = self.binding.bypass_change_detection();
        if let Some(position) = local.position {
            binding.show(&mut self.transform, position);
        }
        if let (Some(orientation), Some(turning)) = (local.orientation, &mut binding.turning) {
            turning.show(&mut self.transform, orientation);
        }
    }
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
        for (entity, pose, child_of) in &mut self.inner.p1() {
            let target = pose.target(Some(child_of.parent()), alpha);
            if target != Target::default() {
                let depth = self.parents.iter_ancestors(entity).take(MAX_DEPTH).count();
                branches.push((depth, entity, child_of.parent(), target, pose.transform.translation));
            }
        }
        branches.sort_unstable_by_key(|&(depth, ..)| depth);
        let mut frames = Frames::default();
        for (_, entity, parent, target, translation) in branches {
            let local = target.localise(frames.of(parent, &self.inner.p0()), translation);
            if let Ok((_, mut pose, _)) = self.inner.p1().get_mut(entity) {
                pose.show(local);
            }
        }
    }

    fn show(&mut self, alpha: Alpha) {
        self.show_branches(alpha);
        let (mut frames, ancestors) = (Frames::default(), self.inner.p0());
        for (mut pose, child_of) in &mut self.leaves {
            let target = pose.target(Some(child_of.parent()), alpha);
            if target != Target::default() {
                pose.show(target.localise(frames.of(child_of.parent(), &ancestors), pose.transform.translation));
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
        self.sets.p0().par_iter_mut().for_each(|mut pose| pose.show(pose.target(None, alpha)));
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
