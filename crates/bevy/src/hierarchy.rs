//! Between a child's `Transform` and the world. `GlobalTransform` is a frame old and interpolated, so it is not used.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use shingle::glam::{Affine3A, Mat2, Vec2, Vec3};

use crate::orientation::{angle_of, up};

/// Ancestors that are followed. It ends the walk if the game has made a cycle.
pub(crate) const MAX_DEPTH: usize = 1024;

/// The `Transform` and parent of every entity that has children.
pub(crate) type Ancestors<'w, 's> = Query<'w, 's, (&'static Transform, Option<&'static ChildOf>), With<Children>>;

/// The map from a parent's space to the world. The last one is kept, since siblings tend to come together.
#[derive(Default)]
pub(crate) struct Frames(Option<(Entity, Affine3A)>);

impl Frames {
    fn of(&mut self, parent: Entity, ancestors: &Ancestors) -> Affine3A {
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
    pub fn locate(&mut self, transform: &Transform, parent: Option<Entity>, ancestors: &Ancestors) -> Vec2 {
        let local = transform.translation;
        parent.map_or(local, |parent| self.of(parent, ancestors).transform_point3(local)).truncate()
    }

    /// A `Transform`'s angle in the world.
    pub fn orient(&mut self, transform: &Transform, parent: Option<Entity>, ancestors: &Ancestors) -> f32 {
        let local = up(transform.rotation);
        angle_of(parent.map_or(local, |parent| plane(self.of(parent, ancestors)) * local))
    }

    /// The x and y that put a child with this z at `position`. There are none if the parent is scaled to nothing.
    pub fn localise(&mut self, position: Vec2, z: f32, parent: Entity, ancestors: &Ancestors) -> Option<Vec2> {
        let frame = self.of(parent, ancestors);
        undo(plane(frame), position - frame.transform_point3(Vec3::Z * z).truncate())
    }

    /// The angle in its parent's space that gives a child this one in the world, also under a mirror.
    pub fn localise_angle(&mut self, angle: f32, parent: Entity, ancestors: &Ancestors) -> Option<f32> {
        undo(plane(self.of(parent, ancestors)), Vec2::from_angle(angle).perp()).map(angle_of)
    }
}

/// What a frame does to directions in the plane.
fn plane(frame: Affine3A) -> Mat2 {
    Mat2::from_cols(frame.matrix3.x_axis.truncate(), frame.matrix3.y_axis.truncate())
}

fn undo(plane: Mat2, vector: Vec2) -> Option<Vec2> {
    (plane.determinant().abs() > 0.0).then(|| plane.inverse() * vector).filter(|local| local.is_finite())
}
