//! Box2D 3, with sleep off and its default four substeps.

use anyhow::{Result, bail};
use boxdd::{
    BodyBuilder, BodyId, BodyType, ChainDef, Filter, Foundation, MotionLocks, Position, ShapeDef, SurfaceMaterial,
    WorkerCount, WorldBuilder, shapes,
};
use shingle::{Body, Geometry, Kind, Shape};

use super::{Engine, Hinge, Motion, Pose, Setup, Vector, motion_of, vector};

const SUBSTEPS: i32 = 4;

pub struct Box2d {
    world: boxdd::World,
    bodies: Vec<BodyId>,
    dt: f32,
}

fn add_shape(mut owner: boxdd::Body, body: &Body) -> Result<()> {
    let material =
        SurfaceMaterial::default().with_friction(body.get_friction())?.with_restitution(body.get_restitution())?;
    let (shape, geometry) = (body.get_shape(), body.get_shape().geometry());
    if let Some(Geometry::Chain { points, closed: true, .. }) = geometry.as_deref() {
        let chain = ChainDef::builder().points(points.iter().map(|point| point.to_array())).is_loop(true);
        return Ok(owner.create_chain(&chain.single_material(&material).build()?).map(drop)?);
    }
    let filter = Filter { group_index: -body.get_group().cast_signed(), ..Filter::default() };
    let made = ShapeDef::builder().density(body.get_mass() / shape.area()).material(material).filter(filter).build()?;
    match (shape, geometry.as_deref()) {
        (Shape::Circle { radius }, _) => owner.create_circle(&made, &shapes::circle([0.0; 2], radius)?)?,
        (Shape::Rect { width, height }, _) => {
            owner.create_polygon(&made, &shapes::box_polygon(0.5 * width, 0.5 * height)?)?
        }
        (Shape::Capsule { radius, length }, _) => {
            owner.create_capsule(&made, &shapes::capsule([-0.5 * length, 0.0], [0.5 * length, 0.0], radius)?)?
        }
        (_, Some(Geometry::Polygon { points, radius, .. })) => owner
            .create_polygon(&made, &shapes::polygon_from_points(points.iter().map(|at| at.to_array()), *radius)?)?,
        _ => bail!("Box2D is given no open chain or compound"),
    };
    Ok(())
}

impl Box2d {
    pub fn new(scene: &Setup, threads: usize) -> Result<Self> {
        let foundation = Foundation::initialize_default()?;
        let definition = WorldBuilder::from(foundation.world_def())
            .gravity(scene.settings.get_gravity().to_array())
            .restitution_threshold(scene.settings.get_restitution_threshold())
            .enable_sleep(false)
            .worker_count(WorkerCount::new(threads as u32)?);
        let (mut world, mut bodies) = (foundation.create_world(definition.build()?)?, Vec::new());
        for body in &scene.bodies {
            let kind = match body.get_kind() {
                Kind::Static => BodyType::Static,
                Kind::Kinematic => BodyType::Kinematic,
                _ => BodyType::Dynamic,
            };
            let definition = BodyBuilder::from(foundation.body_def())
                .body_type(kind)
                .position(Position::new(body.get_position().x, body.get_position().y))
                .angle(body.get_angle())
                .linear_velocity(body.get_velocity().to_array())
                .angular_velocity(body.get_omega())
                .motion_locks(MotionLocks::new(false, false, !scene.settings.get_rotation()));
            let id = world.create_body(definition.build()?)?;
            add_shape(world.body(id)?, body)?;
            bodies.push(id);
        }
        for joint in &scene.joints {
            let Hinge { ends: [(a, at), (b, _)], limits: [low, high], friction } = Hinge::of(joint)?;
            let pivot = motion_of(&scene.bodies[a]).pose * vector(at);
            let hinge = world.revolute(bodies[b], bodies[a]).anchor_world(Position::new(pivot.x, pivot.y));
            hinge.limit(low, high).motor(friction, 0.0).build()?;
        }
        Ok(Self { world, bodies, dt: scene.settings.get_dt() })
    }
}

impl Engine for Box2d {
    fn label(&self) -> String {
        "Box2D".to_owned()
    }

    fn run(&mut self, steps: u32) -> Result<()> {
        Ok((0..steps).try_for_each(|_| self.world.step(self.dt, SUBSTEPS).map(drop))?)
    }

    fn motion(&mut self) -> Result<Vec<Motion>> {
        let read = |&id| {
            let body = self.world.body(id)?;
            let (position, velocity) = (body.position()?, body.linear_velocity()?);
            let pose = Pose::new(Vector::new(position.x, position.y), body.rotation()?.angle());
            Ok(Motion { pose, velocity: Vector::new(velocity.x, velocity.y) })
        };
        self.bodies.iter().map(read).collect()
    }
}
