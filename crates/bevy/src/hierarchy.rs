//! Between a child's `Transform` and the world. `GlobalTransform` is a frame old and interpolated, so it is not used.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use shingle::glam::Affine3A;
use shingle::{Orientation, Vector};

use crate::space::{orientation_of, position_of, world_orientation};

/// Ancestors that are followed. It ends the walk if the game has made a cycle.
pub(crate) const MAX_DEPTH: usize = 1024;

/// The `Transform` and parent of every entity that has children.
pub(crate) type Ancestors<'w, 's> = Query<'w, 's, (&'static Transform, Option<&'static ChildOf>), With<Children>>;

/// The map from a parent's space to the world. The last one is kept, since siblings tend to come together.
#[derive(Default)]
pub(crate) struct Frames(Option<(Entity, Affine3A)>);

impl Frames {
    pub fn of(&mut self, parent: Entity, ancestors: &Ancestors) -> Affine3A {
        if let Some((_, frame)) = self.0.filter(|&(known, _)| known == parent) {
            return frame;
        }
        let line = std::iter::successors(ancestors.get(parent).ok(), |&(_, next)| ancestors.get(next?.parent()).ok());
        let frame = line.take(MAX_DEPTH).fold(Affine3A::IDENTITY, |frame, (next, _)| next.compute_affine() * frame);
        self.0 = Some((parent, frame));
        frame
    }

    /// Where a `Transform` is in the world.
    #[inline]
    pub fn locate(&mut self, transform: &Transform, parent: Option<Entity>, ancestors: &Ancestors) -> Vector {
        let local = transform.translation;
        position_of(parent.map_or(local, |parent| self.of(parent, ancestors).transform_point3(local)))
    }

    /// A `Transform`'s orientation in the world.
    pub fn orient(&mut self, transform: &Transform, parent: Option<Entity>, ancestors: &Ancestors) -> Orientation {
        match parent {
            Some(parent) => world_orientation(self.of(parent, ancestors), transform.rotation),
            None => orientation_of(transform.rotation),
        }
    }
}
