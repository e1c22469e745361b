//! Times the plugin's own work apart from the engine's step, with every entity's velocity set in every step.
//!
//!     cargo run --release --example steering -- [ENTITIES] [cpu|gpu]

use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_shingle::Simulation;
use bevy_shingle::prelude::*;
use bevy_shingle::shingle::Backend;
use bevy_shingle::shingle::glam::Vec2;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

const WARM_UP: usize = 10;
const STEPS: usize = 101;
const SETS: [PhysicsSystems; 5] = {
    use PhysicsSystems::{Interpolate, Restore, Step, Upload, WriteBack};
    [Restore, Upload, Step, WriteBack, Interpolate]
};

/// Each set's time in the latest frame.
#[derive(Resource)]
struct Stopwatch {
    started: Instant,
    laps: [Duration; SETS.len()],
}

#[derive(Resource)]
struct Steering;

/// Turns the whole flock, so that each velocity is new and the engine's work stays the same.
fn steer(time: Res<Time>, mut flock: Query<&mut Velocity>) {
    let heading = Vec2::from_angle(time.elapsed_secs());
    flock.iter_mut().for_each(|mut velocity| velocity.set(heading));
}

fn time_sets(app: &mut App) {
    let start = || |mut watch: ResMut<Stopwatch>| watch.started = Instant::now();
    let lap = |index: usize| {
        move |mut watch: ResMut<Stopwatch>| {
            watch.laps[index] = watch.started.elapsed();
            watch.started = Instant::now();
        }
    };
    let [restore, upload, step, write_back, interpolate] = SETS;
    let around_interpolation = (start().before(interpolate), lap(4).after(interpolate));
    app.insert_resource(Stopwatch { started: Instant::now(), laps: Default::default() })
        .add_systems(FixedFirst, (start().before(restore), lap(0).after(restore)))
        .add_systems(FixedUpdate, (steer.run_if(resource_exists::<Steering>), start()).chain().before(upload))
        .add_systems(FixedUpdate, (lap(1).after(upload).before(step), lap(2).after(step).before(write_back)))
        .add_systems(FixedUpdate, lap(3).after(write_back))
        .add_systems(RunFixedMainLoop, around_interpolation.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
}

/// The median and the least milliseconds of each set, and then of all but the step together.
fn measure(app: &mut App) -> [[f64; 2]; SETS.len() + 1] {
    let frame = |_| {
        app.update();
        let [restore, upload, step, write_back, interpolate] = app.world().resource::<Stopwatch>().laps;
        [restore, upload, step, write_back, interpolate, restore + upload + write_back + interpolate]
    };
    let mut frames = (0..WARM_UP + STEPS).map(frame).collect::<Vec<_>>().split_off(WARM_UP);
    std::array::from_fn(|column| {
        frames.sort_by_key(|frame| frame[column]);
        [STEPS / 2, 0].map(|rank| 1e3 * frames[rank][column].as_secs_f64())
    })
}

fn main() -> Result {
    let mut arguments = std::env::args().skip(1);
    let count: u32 = arguments.next().map_or(Ok(100_000), |count| count.parse())?;
    let backend = match arguments.next().as_deref() {
        None | Some("cpu") => Backend::Cpu,
        Some("gpu") => Backend::Gpu,
        Some(other) => return Err(format!("the backend is {other}; it must be cpu or gpu").into()),
    };

    let mut app = App::new();
    app.add_plugins((TimePlugin, ShinglePlugin::default().backend(backend)))
        .insert_resource(Gravity(Vec2::ZERO))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    time_sets(&mut app);
    // Frames end half-way through a step, so that every Transform is interpolated.
    let mut time = app.world_mut().resource_mut::<Time<Fixed>>();
    let half_a_step = time.timestep() / 2;
    time.accumulate_overstep(half_a_step);
    let side = count.isqrt().max(1);
    let place = move |index| Transform::from_xyz(1.5 * (index % side) as f32, 1.5 * (index / side) as f32, 0.0);
    app.world_mut()
        .spawn_batch((0..count).map(move |index| (RigidBody::dynamic(), Collider::circle(0.5), place(index))));

    app.insert_resource(Steering);
    let steered = measure(&mut app);
    app.world_mut().remove_resource::<Steering>();
    let coasting = measure(&mut app);

    let world = app.world().get_resource::<Simulation>().ok_or("the plugin could not start")?.world();
    println!("{} entities on {}", world.len(), world.adapter().map_or("the CPU", |adapter| adapter.name()));
    println!("{:<24}{:>16}{:>16}", "ms: median, then least", "steered", "coasting");
    let names = SETS.iter().map(|set| format!("{set:?}")).chain(["The plugin: all but Step".to_owned()]);
    for (name, (steered, coasting)) in names.zip(steered.into_iter().zip(coasting)) {
        println!("{name:<24}{:>9.2}{:>7.2}{:>9.2}{:>7.2}", steered[0], steered[1], coasting[0], coasting[1]);
    }
    Ok(())
}
