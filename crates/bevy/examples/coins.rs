//! A headless game: a player runs along the ground, jumps a wall that a ray has seen, and collects coins.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_shingle::prelude::*;
use bevy_shingle::shingle::glam::Vec2;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

const RUN_SPEED: f32 = 4.0;
const JUMP_SPEED: f32 = 6.0;

#[derive(Component)]
struct Player;

#[derive(Resource, Default)]
struct Score(u32);

fn build_level(mut commands: Commands) {
    commands.spawn((Player, RigidBody::dynamic(), Collider::rect(0.6, 1.0), Transform::from_xyz(0.0, 0.5, 1.0)));
    commands.spawn((RigidBody::fixed(), Collider::rect(100.0, 1.0), Transform::from_xyz(0.0, -0.5, 0.0)));
    commands.spawn((RigidBody::fixed(), Collider::rect(0.5, 1.0), Transform::from_xyz(6.0, 0.5, 0.0)));
    for x in [2.0, 11.0, 13.0] {
        commands
            .spawn((RigidBody::fixed(), Sensor, Collider::circle(0.2), Transform::from_xyz(x, 0.5, 0.0)))
            .observe(collect);
    }
}

fn run_and_jump(player: Single<(&Position, &mut Velocity), With<Player>>, mut space: SpatialQuery) -> Result {
    let (position, mut velocity) = player.into_inner();
    let hits = space.cast_rays(&[Ray::new(**position, Vec2::NEG_Y, 0.55), Ray::new(**position, Vec2::X, 2.0)])?;
    velocity.set_x(RUN_SPEED);
    if let [Some(_ground), Some(_wall)] = hits[..] {
        velocity.set_y(JUMP_SPEED);
    }
    Ok(())
}

fn collect(entered: On<SensorEntered>, mut score: ResMut<Score>, mut commands: Commands) {
    score.0 += 1;
    commands.entity(entered.sensor).despawn();
}

/// Plays four seconds, as fast as it can.
fn play() -> u32 {
    let mut app = App::new();
    app.add_plugins((TimePlugin, ShinglePlugin::default()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .init_resource::<Score>()
        .add_systems(Startup, build_level)
        .add_systems(FixedUpdate, run_and_jump.before(PhysicsSystems::Upload));
    (0..256).for_each(|_| app.update());
    app.world().resource::<Score>().0
}

fn main() {
    println!("collected {} coins", play());
}

#[test]
fn the_player_collects_every_coin() {
    assert_eq!(play(), 3);
}
