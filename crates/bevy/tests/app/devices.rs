//! Choosing a device, and losing it.

use bevy_ecs::system::RunSystemOnce;
use bevy_shingle::PhysicsDevice;
use bevy_shingle::shingle::{Backend, Settings, wgpu};

use crate::game::*;
use crate::refusals::assert_refused;

#[test]
fn each_backend_has_its_default_latency() {
    for (backend, latency) in [(Backend::Cpu, Latency::Zero), (Backend::Gpu, Latency::OneStep)] {
        let game = Game::new(ShinglePlugin::default().backend(backend));
        assert_eq!((game.simulation().world().backend(), game.simulation().latency()), (backend, latency));
    }
}

#[test]
fn a_given_device_is_the_one_that_steps() {
    let (device, queue) = open_device(Default::default());
    let game = Game::new(ShinglePlugin::default().device(device.clone(), queue));
    assert_eq!(bevy_shingle::shingle::interop::device(game.simulation().world()).unwrap().device(), &device);
}

#[test]
fn a_device_can_be_handed_over_at_startup() {
    let (device, queue) = open_device(Default::default());
    let shared = device.clone();
    let share =
        move |mut commands: Commands| commands.insert_resource(PhysicsDevice::new(shared.clone(), queue.clone()));
    let mut app = App::new();
    app.insert_resource(Gravity(Vector::ZERO));
    app.add_plugins(ShinglePlugin::default()).add_systems(PreStartup, share.before(PhysicsSystems::Start)).update();
    let ball = app.world_mut().spawn((ball(), moving(64.0, 0.0))).id();
    (0..3).for_each(|_| app.world_mut().run_schedule(FixedUpdate));
    assert_near!(**app.world().get::<Position>(ball).unwrap(), xy(2.0, 0.0), 1e-4);
    let world = app.world().resource::<Simulation>().world();
    assert_eq!(bevy_shingle::shingle::interop::device(world).unwrap().device(), &device);
}

#[test]
fn a_plugin_that_cannot_start_says_why() {
    let (device, queue) = open_device(wgpu::Limits::downlevel_defaults());
    let weak_device = ShinglePlugin::default().device(device, queue);
    let bad_settings = ShinglePlugin::default().settings(Settings::default().substeps(0));
    for (plugin, words) in [(weak_device, "max_storage_buffers"), (bad_settings, "substeps is 0")] {
        let mut game = Game::new(plugin);
        let ball = game.spawn(ball());
        assert_refused(&mut game, None, words);
        game.entity(ball).despawn();
        let ask = |mut space: SpatialQuery| space.overlap(Region::point(Vector::ZERO)).unwrap_err().to_string();
        assert!(game.app.world_mut().run_system_once(ask).unwrap().contains(words));
    }
}

#[test]
fn a_lost_device_is_reported_once_and_the_game_goes_on() {
    for latency in [Latency::Zero, Latency::OneStep] {
        let (device, queue) = open_device(wgpu::Limits::default());
        let mut game = Game::new(ShinglePlugin::default().device(device.clone(), queue).latency(latency));
        let steered = game.spawn(ball());
        game.see(2);
        device.destroy();
        assert_refused(&mut game, None, "the GPU device failed");

        game.spawn(ball());
        game.edit::<Velocity>(steered).set(Vector::X);
        game.run(3);
        assert!(game.take::<PhysicsError>().is_empty());
        let ask = |mut space: SpatialQuery| space.overlap(Region::point(Vector::ZERO)).unwrap_err().to_string();
        assert!(game.app.world_mut().run_system_once(ask).unwrap().contains("the GPU device failed"));
    }
}
