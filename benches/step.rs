//! The time of a step on each backend: by scene and size, by stage, and with each costly feature added.
//! GPU times include waiting for the work to finish. Each scene is timed with rotation off, and as `turning_<scene>`
//! with it on. Name a group to run it alone: `cargo bench --bench step -- features/cpu`.

use std::cell::LazyCell;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use shingle::glam::{Vec2, vec2};
use shingle::scene::Scene;
use shingle::{Backend, Body, BodyId, Edit, Ray, Settings, Shape, Snapshot, World};

const BACKENDS: [(&str, Backend); 2] = [("cpu", Backend::Cpu), ("gpu", Backend::Gpu)];
/// Each scene, with the steps after which it is as it will stay.
const SCENES: [(&str, u32); 3] = [("bed", 600), ("gas", 60), ("heap", 300)];

/// A change to a scene's settings.
type Variant = fn(Settings) -> Settings;

const UPRIGHT: Variant = |settings| settings.rotation(false);
const TURNING: Variant = |settings| settings.rotation(true);

fn warmed_up(name: &str, variant: Variant, bodies: usize, steps: u32) -> Snapshot {
    let scene = Scene::builtin(name, Some(bodies)).unwrap();
    let mut world = World::builder().settings(variant(scene.settings().clone())).build().unwrap();
    world.add_all(scene.bodies().iter().copied()).unwrap();
    world.step_by(steps).unwrap();
    world.snapshot().unwrap()
}

fn restored(snapshot: &Snapshot, backend: Backend) -> World {
    World::builder().backend(backend).restore(snapshot).unwrap()
}

fn step(world: &mut World) {
    world.step().unwrap();
    world.wait().unwrap();
}

fn scenes(criterion: &mut Criterion) {
    let cases = SCENES.into_iter().flat_map(|scene| [(scene, "", UPRIGHT), (scene, "turning_", TURNING)]);
    for ((name, steps), prefix, variant) in cases {
        let mut group = criterion.benchmark_group(format!("{prefix}{name}"));
        for bodies in [1_000, 10_000, 100_000, 1_000_000] {
            // Lazy, so that the benchmarks that a filter leaves out cost nothing.
            let snapshot = LazyCell::new(|| warmed_up(name, variant, bodies, steps));
            for (label, backend) in BACKENDS {
                let mut world = LazyCell::new(|| restored(&snapshot, backend));
                group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(bodies as u64));
                group.bench_function(BenchmarkId::new(label, bodies), |bencher| {
                    let world = &mut *world;
                    bencher.iter(|| step(world));
                });
            }
        }
    }
}

fn stages(criterion: &mut Criterion) {
    let snapshot = LazyCell::new(|| warmed_up("bed", UPRIGHT, 10_000, 600));
    let mut group = criterion.benchmark_group("stages");
    group.sampling_mode(SamplingMode::Flat);
    for (label, backend) in BACKENDS {
        let mut world = LazyCell::new(|| restored(&snapshot, backend));
        for stage in
            World::builder().backend(backend).build().unwrap().timed_step().unwrap().iter().map(|time| time.stage)
        {
            group.bench_function(BenchmarkId::new(label, stage), |bencher| {
                let mut time = || world.timed_step().unwrap().iter().find(|time| time.stage == stage).unwrap().time;
                bencher.iter_custom(|steps| (0..steps).map(|_| time()).sum());
            });
        }
    }
}

/// Sets a feature up in a settled bed of this width, and returns what to do before each step.
type Feature = fn(&mut World, f32) -> Box<dyn FnMut(&mut World)>;

fn with(world: &mut World, bodies: impl IntoIterator<Item = Body>) -> Box<dyn FnMut(&mut World)> {
    world.add_all(bodies).unwrap();
    Box::new(|_| {})
}

/// A square of tiles under the bed, whose top row it rests on.
fn tiles(world: &mut World, width: f32) -> Box<dyn FnMut(&mut World)> {
    let place = |k: u32| vec2((k % 316) as f32 - 158.0 + width / 2.0, (k / 316) as f32 - 316.0);
    with(world, (0..100_000).map(place).map(|at| Body::rect(1.0, 1.0).at(at.x, at.y + 0.5).fixed().friction(0.3)))
}

/// As many segments as there are tiles, in a line that the bed rests on.
fn chain(world: &mut World, _: f32) -> Box<dyn FnMut(&mut World)> {
    let points: Vec<Vec2> = (-50_000..=50_000).map(|x| vec2(x as f32, 0.0)).collect();
    with(world, [Body::new(Shape::chain(&points).unwrap()).friction(0.3)])
}

/// A disc 500 times the size of the bed's, resting on it. The walls let it through.
fn boulder(world: &mut World, width: f32) -> Box<dyn FnMut(&mut World)> {
    let walls: Vec<BodyId> = world.ids().skip(world.len() - 4).collect();
    world.edit_all(&walls.iter().map(|&wall| (wall, Edit::Mask(1))).collect::<Vec<_>>()).unwrap();
    world.add(Body::circle(250.0).at(width / 2.0, 330.0).mass(2_000.0).layer(2)).unwrap();
    world.step_by(300).unwrap();
    Box::new(|_| {})
}

/// One disc shot into the bed at 100 diameters a step, afresh before every step.
fn bullet(world: &mut World, width: f32) -> Box<dyn FnMut(&mut World)> {
    let bullet = world.add(Body::circle(0.5).mass(1e-4)).unwrap();
    Box::new(move |world| {
        let edits = [Edit::Teleport(vec2(width / 4.0, 120.0)), Edit::Velocity(vec2(3_600.0, -4_800.0))];
        world.edit_all(&edits.map(|edit| (bullet, edit))).unwrap();
    })
}

fn listeners(world: &mut World, _: f32) -> Box<dyn FnMut(&mut World)> {
    let listening: Vec<_> =
        world.ids().step_by(world.len() / 100).take(100).map(|id| (id, Edit::Listen(true))).collect();
    world.edit_all(&listening).unwrap();
    Box::new(|world| drop(world.events().unwrap()))
}

fn rays(_: &mut World, width: f32) -> Box<dyn FnMut(&mut World)> {
    let ray = |k: u32| {
        Ray::new(vec2(width * (k as f32 + 0.5) / 1000.0, 90.0), Vec2::from_angle(-0.5 - 0.002 * k as f32), 100.0)
    };
    let rays: Vec<Ray> = (0..1000).map(ray).collect();
    Box::new(move |world| drop(world.cast_rays(&rays).unwrap()))
}

fn churn(_: &mut World, width: f32) -> Box<dyn FnMut(&mut World)> {
    let mut added = Vec::new();
    Box::new(move |world| {
        world.remove_all(&added).unwrap();
        added = world.add_all((0..100).map(|k| Body::circle(0.5).at(width * (k as f32 + 0.5) / 100.0, 100.0))).unwrap();
    })
}

fn features(criterion: &mut Criterion) {
    let plain: (&str, Feature) = ("plain", |world, _| with(world, []));
    let ground: Feature = |world, _| with(world, [Body::rect(2e6, 10.0).at(0.0, -5.0).fixed()]);
    let cases: [(usize, &[(&str, Feature)]); 2] = [
        (
            10_000,
            &[plain, ("ground", ground), ("tiles", tiles), ("chain", chain), ("boulder", boulder), ("bullet", bullet)],
        ),
        (100_000, &[plain, ("listeners", listeners), ("rays", rays), ("churn", churn)]),
    ];
    let mut group = criterion.benchmark_group("features");
    group.sampling_mode(SamplingMode::Flat);
    for (bodies, features) in cases {
        let snapshot = LazyCell::new(|| warmed_up("bed", UPRIGHT, bodies, 600));
        for (label, backend) in BACKENDS {
            for (name, feature) in features {
                let mut set_up = LazyCell::new(|| {
                    let mut world = restored(&snapshot, backend);
                    let before_step = feature(&mut world, 1.25 * bodies as f32 / 100.0);
                    (world, before_step)
                });
                group.bench_function(format!("{label}/{bodies}/{name}"), |bencher| {
                    let (world, before_step) = &mut *set_up;
                    bencher.iter(|| {
                        before_step(world);
                        step(world);
                    });
                });
            }
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = scenes, stages, features
}
criterion_main!(benches);
