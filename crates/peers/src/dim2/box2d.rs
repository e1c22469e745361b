//! Box2D 3, with rotation locked, sleep off and its default four substeps.

use anyhow::Result;
use boxdd::{
    BodyBuilder, BodyId, BodyType, Foundation, MotionLocks, Position, ShapeDef, SurfaceMaterial, WorkerCount,
    WorldBuilder, shapes,
};
use shingle::glam::{Vec2, vec2};
use shingle::{Kind, Shape};

use crate::Engine;
use crate::scenes::Setup;

const SUBSTEPS: i32 = 4;

pub struct Box2d {
    world: boxdd::World,
    bodies: Vec<BodyId>,
    dt: f32,
}

fn vector(value: Vec2) -> boxdd::Vec2 {
    boxdd::Vec2::new(value.x, value.y)
}

impl Box2d {
    pub fn new(scene: &Setup, threads: usize) -> Result<Self> {
        let foundation = Foundation::initialize_default()?;
        let definition = WorldBuilder::from(foundation.world_def())
            .gravity(vector(scene.settings.get_gravity()))
            .restitution_threshold(scene.settings.get_restitution_threshold())
            .enable_sleep(false)
            .worker_count(WorkerCount::new(threads as u32)?);
        let mut world = foundation.create_world(definition.build()?)?;
        let mut bodies = Vec::new();
        for body in &scene.bodies {
            let definition = BodyBuilder::from(foundation.body_def())
                .body_type(if body.get_kind() == Kind::Dynamic { BodyType::Dynamic } else { BodyType::Static })
                .position(Position::new(body.get_position().x, body.get_position().y))
                .linear_velocity(vector(body.get_velocity()))
                .motion_locks(MotionLocks::new(false, false, true));
            let id = world.create_body(definition.build()?)?;
            let material = SurfaceMaterial::default()
                .with_friction(body.get_friction())?
                .with_restitution(body.get_restitution())?;
            let shape =
                ShapeDef::builder().density(body.get_mass() / body.get_shape().area()).material(material).build()?;
            let half = body.get_shape().half_extent();
            match body.get_shape() {
                Shape::Circle { radius } => {
                    world.body(id)?.create_circle(&shape, &shapes::circle(vector(Vec2::ZERO), radius)?)?
                }
                _ => world.body(id)?.create_polygon(&shape, &shapes::box_polygon(half.x, half.y)?)?,
            };
            bodies.push(id);
        }
        Ok(Self { world, bodies, dt: scene.settings.get_dt() })
    }
}

impl Engine for Box2d {
    fn label(&self) -> String {
        "Box2D".to_owned()
    }

    fn run(&mut self, steps: usize) -> Result<()> {
        for _ in 0..steps {
            let _ = self.world.step(self.dt, SUBSTEPS)?;
        }
        Ok(())
    }

    fn motion(&mut self) -> Result<Vec<(Vec2, Vec2)>> {
        let read = |&id| {
            let body = self.world.body(id)?;
            let (position, velocity) = (body.position()?, body.linear_velocity()?);
            Ok((vec2(position.x, position.y), vec2(velocity.x, velocity.y)))
        };
        self.bodies.iter().map(read).collect()
    }
}
