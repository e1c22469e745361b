//! Rapier, with rotation locked, sleep off and its default four substeps.

use anyhow::Result;
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Vector};
use shingle::glam::{Vec2, vec2};
use shingle::{Kind, Shape};

use crate::Engine;
use crate::scenes::Setup;

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

fn vector(value: Vec2) -> Vector {
    Vector::new(value.x, value.y)
}

impl Rapier {
    pub fn new(scene: &Setup) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = vector(scene.settings.get_gravity());
        world.integration_parameters.dt = scene.settings.get_dt();
        let add = |body: &shingle::Body| {
            let rigid =
                if body.get_kind() == Kind::Dynamic { RigidBodyBuilder::dynamic() } else { RigidBodyBuilder::fixed() };
            let rigid = rigid.translation(vector(body.get_position())).linvel(vector(body.get_velocity()));
            let half = body.get_shape().half_extent();
            let collider = match body.get_shape() {
                Shape::Circle { radius } => ColliderBuilder::ball(radius),
                _ => ColliderBuilder::cuboid(half.x, half.y),
            };
            let collider =
                collider.mass(body.get_mass()).friction(body.get_friction()).restitution(body.get_restitution());
            world.insert(rigid.lock_rotations().can_sleep(false), collider).0
        };
        let bodies = scene.bodies.iter().map(add).collect();
        Self { world, bodies }
    }
}

impl Engine for Rapier {
    fn label(&self) -> String {
        "Rapier".to_owned()
    }

    fn run(&mut self, steps: usize) -> Result<()> {
        (0..steps).for_each(|_| self.world.step());
        Ok(())
    }

    fn motion(&mut self) -> Result<Vec<(Vec2, Vec2)>> {
        let bodies = self.bodies.iter().map(|&handle| &self.world.bodies[handle]);
        Ok(bodies
            .map(|body| (vec2(body.translation().x, body.translation().y), vec2(body.linvel().x, body.linvel().y)))
            .collect())
    }
}
