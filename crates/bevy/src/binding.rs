//! What ties an entity to its body, and the hooks that undo it.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::components::Transform;
use shingle::{BodyId, Vector};

use crate::space::{Axes, differs, position_of, with_position};
use crate::turning::Turning;
use crate::{Collider, Simulation, Velocity};

/// Which side decides where an entity is.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Lead {
    #[default]
    Transform,
    Physics,
}

/// An entity's body, and the values that the two last agreed on. The game's writes are whatever differs from those,
/// so the plugin's own writes never count, and neither does a new scale, or in 2D a new z.
///
/// It is not `Clone`, so a cloned entity gets a body of its own.
#[derive(Component, Default)]
pub(crate) struct Binding {
    pub body: Option<BodyId>,
    pub lead: Lead,
    pub parent: Option<Entity>,
    /// The position in the parent's space that the `Transform` has.
    pub shown: Vector,
    pub velocity: Vector,
    /// In the world: where interpolation starts if the physics leads, and else where the `Transform` last was.
    pub previous: Vector,
    /// What the game wrote for the step under way. An earlier step's results must not replace it.
    pub teleported: bool,
    pub steered: Axes,
    pub turning: Option<Turning>,
}

impl Binding {
    /// Whether the game has moved the entity, or given it another parent, since the last upload.
    #[inline(always)]
    pub fn is_displaced(&self, transform: &Transform, parent: Option<Entity>) -> bool {
        differs(position_of(transform.translation), self.shown).any() || parent != self.parent
    }

    /// Whether the physics says where the entity is.
    #[inline(always)]
    pub fn leads_position(&self, transform: &Transform, parent: Option<Entity>) -> bool {
        self.lead == Lead::Physics && !self.is_displaced(transform, parent)
    }

    /// The angular part, if the physics says how the entity is turned.
    #[inline(always)]
    pub fn led_turning(&self, transform: &Transform, parent: Option<Entity>) -> Option<&Turning> {
        let leads = self.lead == Lead::Physics && parent == self.parent;
        self.turning.as_ref().filter(|turning| leads && !turning.is_rotated(transform))
    }

    /// The axes that the game has written since the last upload. Comparing catches a copy of another's component.
    #[inline(always)]
    pub fn written_axes(&self, velocity: &Velocity) -> Axes {
        velocity.written | differs(velocity.value, self.velocity)
    }

    /// Moves the `Transform` to a position in its parent's space, and marks it as changed only if it is.
    #[inline(always)]
    pub fn show(&mut self, transform: &mut Mut<Transform>, local: Vector) {
        if differs(local, self.shown).any() {
            self.shown = local;
            transform.translation = with_position(transform.translation, local);
        }
    }
}

pub(crate) fn remove_body(world: DeferredWorld, context: HookContext) {
    unbind(world, context.entity);
}

/// Change detection does not see a component go.
pub(crate) fn describe_again(world: DeferredWorld, context: HookContext) {
    touch_collider(world, context.entity);
}

pub(crate) fn on_disabled(event: On<Add<Disabled>>, world: DeferredWorld) {
    unbind(world, event.entity);
}

pub(crate) fn on_enabled(event: On<Remove<Disabled>>, world: DeferredWorld) {
    touch_collider(world, event.entity);
}

fn unbind(mut world: DeferredWorld, entity: Entity) {
    if let Some(body) = world.get_mut::<Binding>(entity).and_then(|mut binding| std::mem::take(&mut *binding).body)
        && let Some(mut simulation) = world.get_resource_mut::<Simulation>()
    {
        let removed = simulation.world.remove(body);
        simulation.check(entity, removed);
    }
}

fn touch_collider(mut world: DeferredWorld, entity: Entity) {
    if let Some(mut collider) = world.get_mut::<Collider>(entity) {
        collider.set_changed();
    }
}
