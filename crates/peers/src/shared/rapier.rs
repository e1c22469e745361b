//! Rapier, with sleep off and its default four substeps.

use anyhow::Result;

use super::super::library::Kind;
use super::super::rapier::prelude::*;
use super::super::{motion_of, rapier_joint, rapier_shape, spin_of};
use super::{Engine, Motion, Setup};

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

/// Keeps the bodies of a group from meeting. Rapier's own groups are only 32.
struct Groups;

impl PhysicsHooks for Groups {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|handle| pair.colliders[handle].user_data);
        (a != b).then(SolverFlags::default)
    }
}

impl Rapier {
    pub fn new(scene: &Setup) -> Result<Self> {
        let (mut world, mut bodies) = (PhysicsWorld::new(), Vec::new());
        world.gravity = scene.settings.get_gravity().to_array().into();
        world.integration_parameters.dt = scene.settings.get_dt();
        for body in &scene.bodies {
            let rigid = match body.get_kind() {
                Kind::Static => RigidBodyBuilder::fixed(),
                Kind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
                _ if scene.settings.get_rotation() => RigidBodyBuilder::dynamic(),
                _ => RigidBodyBuilder::dynamic().lock_rotations(),
            };
            let Motion { pose, velocity } = motion_of(body);
            let collider = ColliderBuilder::new(rapier_shape(body.get_shape())?)
                .mass(if body.get_kind() == Kind::Dynamic { body.get_mass() } else { 0.0 })
                .friction(body.get_friction())
                .friction_combine_rule(CoefficientCombineRule::Min)
                .restitution(body.get_restitution())
                .user_data(body.get_group().into())
                .active_hooks(if body.get_group() == 0 {
                    ActiveHooks::empty()
                } else {
                    ActiveHooks::FILTER_CONTACT_PAIRS
                });
            bodies.push(
                world.insert(rigid.pose(pose).linvel(velocity).angvel(spin_of(body)).can_sleep(false), collider).0,
            );
        }
        for joint in &scene.joints {
            let ([a, b], joint) = rapier_joint(joint)?;
            world.insert_impulse_joint(bodies[a], bodies[b], joint);
        }
        Ok(Self { world, bodies })
    }
}

impl Engine for Rapier {
    fn label(&self) -> String {
        "Rapier".to_owned()
    }

    fn run(&mut self, steps: u32) -> Result<()> {
        (0..steps).for_each(|_| self.world.step_with_events(&Groups, &()));
        Ok(())
    }

    fn motion(&mut self) -> Result<Vec<Motion>> {
        let bodies = self.bodies.iter().map(|&handle| &self.world.bodies[handle]);
        Ok(bodies.map(|body| Motion { pose: *body.position(), velocity: body.linvel() }).collect())
    }
}
