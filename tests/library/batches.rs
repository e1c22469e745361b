//! Batches of worlds and sweeps. The scenes are written for the plane, and `~0]` ends a vector that has a z in 3D.

use shingle::scene::{Batch, Scene, Simulation, Sweep};
use shingle::{Backend, Body, DIMENSIONS, Edit, Grid, MAX_WORLDS, Ray, Region, Result, Shape};

use crate::dimension::*;
use crate::worlds::builder;

/// Grains that pour through a bin with a sink, past a chain and a hinge, until a stage changes gravity.
const BUSY: &str = "world.rotation = true\nworld.sleep = true\nworld.passes = 1\n\
    body = [\n\
      { y = -50, radius = 50, kind = 'static', friction = 0.4 },\n\
      { x = 3, y = 2, radius = 0.3, listen = true }, { x = 4, y = 2, radius = 0.3 }, { x = 5, y = 2, radius = 0.3 },\n\
      { x = -9, y = 1, radius = 0.2 }, { x = -9, y = 1, radius = 0.2 },\n\
    ]\n\
    link = [{ a = 1, anchor = [3, 3~0] }, { a = 1, b = 2 }, { a = 2, b = 3 }, { a = 1, b = 3, kind = 'rope' }]\n\
    fill = [{ from = [-2, 0.2~-0.5], to = [2, 4~0.5], count = 12, radius = [0.2, 0.3], seed = 7 }]\n\
    source = [{ from = [-1, 5~-0.5], to = [1, 6~0.5], rate = 40, radius = [0.1, 0.2], vy = -8, listen = true }]\n\
    sink = [{ from = [-1, 0~-9], to = [0, 0.6~9] }]\n\
    probe = [{ name = 'bin', from = [-2, 0~-2], to = [2, 2~2] }]\n\
    stage = [{ steps = 20 }, { steps = 20, gravity = [2, -9~0], remove = [6] }]\n";
const ROWS: &str =
    "friction,restitution,rolling_friction,gravity_y,seed\n0.5,0,0,-10,0\n0,0.8,0,-1,1\n0.9,0.2,0.1,-300,5\n";

fn read(text: &str) -> Result<Scene> {
    let spell =
        |piece: &str| if cfg!(dim3) { format!(", {piece}") } else { piece[piece.find(']').unwrap()..].to_owned() };
    let (start, rest) = text
        .split_once('~')
        .map_or((text, String::new()), |(start, rest)| (start, rest.split('~').map(spell).collect()));
    Scene::from_toml(&format!("world.dimensions = {DIMENSIONS}\n{start}{rest}"), "scene.toml")
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, expected: &str) {
    let message = result.err().map(|error| error.to_string()).unwrap_or_default();
    assert!(message.contains(expected), "expected {expected:?}, and got {message:?}");
}

fn swept(scene: &str, rows: &str) -> Result<Vec<Scene>> {
    Sweep::from_csv(rows, "rows.csv", &[])?.scenes(&read(scene)?)
}

/// All that can be read of each world, as text that tells any two floats apart. Handles are left out.
fn readings(batch: &mut Batch) -> Result<Vec<String>> {
    let rays = |world| {
        (0..9).map(move |k| (world, Ray::new(Vector::X * (k as f32 - 4.0) + 9.0 * Vector::Y, -Vector::Y, 20.0)))
    };
    let worlds = 0..batch.world_count();
    let hits = batch.cast_rays(&worlds.clone().flat_map(rays).collect::<Vec<_>>())?;
    let everywhere = |world| (world, Region::shape(Vector::ZERO, Shape::ball(30.0)));
    let found = batch.overlaps(&worlds.clone().map(everywhere).collect::<Vec<_>>())?;
    let fields = batch.measure(&[Grid::new(Vector::splat(-3.0), Vector::splat(3.0)).cells([2; DIMENSIONS])])?;
    let (bodies, contacts, loads, events) = (batch.bodies()?, batch.contacts()?, batch.loads()?, batch.events()?);
    let (probes, totals, drained, links) = (batch.probes()?, batch.totals()?, batch.drained(), batch.link_states()?);
    let of = |world: usize| {
        let id = |body| batch.id_of(body).filter(|found| found.0 == world).expect("a body of this world").1;
        let hits: Vec<_> =
            hits[9 * world..][..9].iter().map(|hit| hit.map(|hit| (id(hit.body), hit.distance))).collect();
        let found: Vec<_> = found[world].iter().map(|&body| id(body)).collect();
        let links: Vec<_> = links[world].iter().map(|(_, state)| state).collect();
        let sums = (&probes[world], totals[world], &fields[world], &drained[world]);
        format!("{:?}", (&bodies[world], &contacts[world], &loads[world], sums, links, hits, found, &events[world]))
    };
    Ok(worlds.map(of).collect())
}

fn alone(scene: &Scene, backend: Backend, steps: u32) -> Result<String> {
    let mut simulation = Simulation::new(scene, builder(backend))?;
    simulation.step_by(steps)?;
    Ok(readings(simulation.as_mut())?.remove(0))
}

#[track_caller]
fn assert_same(got: &str, expected: &str, context: impl std::fmt::Debug) {
    let same = got.bytes().zip(expected.bytes()).take_while(|(a, b)| a == b).count();
    let around = |text: &str| text.chars().skip(same.saturating_sub(200)).take(260).collect::<String>();
    assert!(got == expected, "{context:?}:\n{}\n{}", around(got), around(expected));
}

#[test]
fn each_world_has_the_bits_of_its_solo_run_and_again_after_a_reset() -> Result<()> {
    let scenes = swept(BUSY, ROWS)?;
    for backend in [Backend::Cpu, Backend::Gpu] {
        let solo = scenes.iter().map(|scene| alone(scene, backend, 50)).collect::<Result<Vec<_>>>()?;
        assert!(solo[0] != solo[1] && solo[0].contains("Started") && !solo[0].contains("Drained { count: 0"));
        let mut batch = Batch::new(scenes.clone(), builder(backend))?;
        batch.step_by(23)?;
        batch.reset(&[1])?;
        batch.step_by(27)?;
        let found = readings(&mut batch)?;
        [0, 2].into_iter().for_each(|world| assert_same(&found[world], &solo[world], (backend, world)));
        assert_eq!(batch.steps(), [50, 27, 50]);
        // Its events from before the reset come too.
        let [got, expected] =
            [&found[1], &alone(&scenes[1], backend, 27)?].map(|text| text.split("EventRow").next().unwrap().to_owned());
        assert_same(&got, &expected, (backend, "after a reset"));

        batch.reset(&[2, 0, 1, 0])?;
        batch.step_by(50)?;
        readings(&mut batch)?.iter().zip(&solo).for_each(|(got, solo)| assert_same(got, solo, (backend, "again")));
    }
    Ok(())
}

#[test]
fn hertz_worlds_with_a_period_have_the_bits_of_their_solo_runs() -> Result<()> {
    let scene = "world.contact = 'hertz'\nworld.substeps = 24\nworld.rotation = true\nworld.periodic = [3, 0~3]\n\
        body = [{ y = -1, radius = 1.2, kind = 'static' }]\n\
        fill = [{ from = [0, 0.3~0], to = [3, 6~3], count = 10, radius = 0.4, density = 1, youngs_modulus = 1e4, restitution = 0.5 }]";
    let scenes = swept(scene, "cohesion,rolling_friction,seed\n0,0,0\n2,0,0\n0,0.1,3")?;
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut batch = Batch::new(scenes.clone(), builder(backend))?;
        batch.step_by(40)?;
        for (world, got) in readings(&mut batch)?.iter().enumerate() {
            assert!(got.contains("ContactRow"));
            assert_same(got, &alone(&scenes[world], backend, 40)?, (backend, world));
        }
    }
    Ok(())
}

#[test]
fn unlike_worlds_grow_sleep_and_wake_as_they_do_alone() -> Result<()> {
    let scene = |balls: usize, stones: usize| {
        let ball = |k| format!("[[body]]\nx = {k}\ny = 0.95\nradius = 0.45\nlisten = true\n");
        let stone = |k| format!("[[body]]\nx = {k}\nradius = 0.5\nkind = 'static'\n");
        read(&format!("world.sleep = true\n{}", (0..balls).map(ball).chain((0..stones).map(stone)).collect::<String>()))
    };
    let scenes = vec![scene(2, 2)?, scene(0, 1)?, scene(5, 9)?, scene(1, 1)?];
    let stones: Vec<_> = (1..30).map(|k| Body::ball(0.5).at_xy(k as f32, 0.0).fixed()).collect();
    let play = |batch: &mut Batch, worlds: &[usize]| -> Result<()> {
        batch.step_by(45)?;
        for (number, &world) in worlds.iter().enumerate() {
            match world {
                0 => batch.set_gravity(number, Vector::X - Vector::Y)?,
                1 => drop(batch.add_all(number, &[&stones[..], &scenes[2].bodies()[..3]].concat())?),
                2 => batch.edit_all(&[(batch.handle(number, 4).unwrap(), Edit::Impulse(Vector::Y))])?,
                _ => {}
            }
        }
        batch.step_by(10)
    };
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut batch = Batch::new(scenes.clone(), builder(backend))?;
        play(&mut batch, &[0, 1, 2, 3])?;
        for (world, got) in readings(&mut batch)?.iter().enumerate() {
            let mut solo = Batch::new(vec![scenes[world].clone()], builder(backend))?;
            play(&mut solo, &[world])?;
            assert_same(got, &readings(&mut solo)?[0], (backend, world));
            assert_eq!(got.contains("Woke"), world % 2 == 0, "{world}");
        }
        // It was asleep.
        batch.reset(&[3])?;
        batch.step_by(40)?;
        assert_same(&readings(&mut batch)?[3], &alone(&scenes[3], backend, 40)?, backend);
    }
    Ok(())
}

#[test]
fn the_most_worlds_keep_apart_and_one_more_is_refused() -> Result<()> {
    let probe = |k| format!("\n[[probe]]\nname = '{k}'\nfrom = [-{k}00, -1~-1]\nto = [{k}, 1~1]");
    let scene = &format!("body = [{{ radius = 0.5 }}]{}", (1..10).map(probe).collect::<String>());
    let rows: String = (0..MAX_WORLDS).map(|world| format!("{world}\n")).collect();
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut batch = Batch::new(
            swept(&format!("world.islands = false\n{scene}"), &format!("gravity_x\n{rows}"))?,
            builder(backend),
        )?;
        batch.step_by(1)?;
        assert!(batch.contacts()?.iter().all(Vec::is_empty));
        if backend == Backend::Cpu {
            // More than one measurement holds. The ball has moved by 7.8.
            let counts: Vec<_> = batch.probes()?[50_000].iter().map(|(_, found)| found.count).collect();
            assert_eq!(counts, [0, 0, 0, 0, 0, 0, 0, 1, 1]);
        }
        for (world, rows) in batch.motion()?.iter().enumerate() {
            assert!((60.0 * rows[0].velocity.x - world as f32).abs() < 0.1, "{world}: {rows:?}");
        }
    }
    assert_refused(
        swept(scene, &format!("seed\n{rows}0")),
        "line 65538: 65537 worlds are needed, but the limit is 65536",
    );
    Ok(())
}

#[test]
fn a_sweep_sets_dynamic_bodies_and_sources_and_adds_its_seed() -> Result<()> {
    let scene = |friction: f32, seed: u32, gravity: f32| {
        format!(
            "world.gravity = [1, {gravity}~0]\nbody = [{{ radius = 1, kind = 'static', friction = 0.1 }}]\n\
             fill = [{{ from = [0, 2~0], to = [4, 6~4], radius = [0.3, 0.5], friction = {friction}, seed = {seed} }}]\n\
             source = [{{ from = [0, 8~0], to = [4, 9~4], radius = 0.2, rate = 1, friction = {friction}, seed = {seed} }}]"
        )
    };
    let scenes = swept(&scene(0.3, 2, -9.0), "friction,seed,gravity_y\n0.8,5,-2\n,0,")?;
    assert_eq!(scenes, [read(&scene(0.8, 7, -2.0))?, read(&scene(0.3, 2, -9.0))?]);
    Ok(())
}

#[test]
fn a_sweep_warns_of_what_it_may_not_do_as_meant() -> Result<()> {
    let (ball, locked) = ("body = [{ y = 9, radius = 1 }]\n", "world.rotation = false\nbody = [{ radius = 1 }]");
    let drained =
        format!("{ball}link = [{{ a = 0, anchor = [0, 0~0] }}]\nsink = [{{ from = [0, 0~0], to = [1, 1~1] }}]");
    let soft = "world.contact = 'hertz'\nbody = [{ y = 9, radius = 1, youngs_modulus = 1e7, restitution = 0.5 }, { radius = 1, kind = 'static' }]";
    for (scene, rows, expected) in [
        (ball, "seed\n0\n1", "the seeds change nothing"),
        (locked, "rolling_friction\n0\n1", "while rotation is off"),
        (ball, "friction,seed\n0,0\n,\n1,0", "a row of empty cells is no world"),
        (ball, "gravity_y\n-1\n-1e5\n-1", "in world 1, a step (dt)"),
        (soft, "youngs_modulus\n1e7\n1e7\n10", "in world 2, "),
        (&drained, "friction\n0\n1", "give passes"),
    ] {
        let warnings = Batch::new(swept(scene, rows)?, builder(Backend::Cpu))?.warnings();
        assert!(warnings.len() == 1 && warnings[0].contains(expected), "{expected}: {warnings:?}");
    }
    assert!(Batch::new(swept(ball, "friction,seed\n0,0\n\n1,0\n,\n")?, builder(Backend::Cpu))?.warnings().is_empty());
    Ok(())
}

#[test]
fn loads_and_stages_do_not_depend_on_the_shapes_in_other_worlds() -> Result<()> {
    let grains = "world.passes = 1\nbody = [{ y = -9, radius = 9, kind = 'static' }]\n\
        fill = [{ from = [-1, 0~-1], to = [1, 4~1], count = 8, radius = [0.3, 0.4] }]\n\
        stage = [{ steps = 9 }, { steps = 9, set = [{ id = 2, y = 5 }] }]\n";
    let depth = if cfg!(dim3) { ", depth = 1" } else { "" };
    let with_box = grains.replace("'static' }", &format!("'static' }}, {{ y = 7, width = 1, height = 1{depth} }}"));
    let scenes = vec![read(&with_box)?, read(grains)?];
    let mut batch = Batch::new(scenes.clone(), builder(Backend::Cpu))?;
    batch.step_by(45)?;
    for (world, got) in readings(&mut batch)?.iter().enumerate() {
        assert!(got.contains("LoadRow"));
        assert_same(got, &alone(&scenes[world], Backend::Cpu, 45)?, world);
    }
    Ok(())
}

#[test]
fn a_sweep_reads_tables_as_people_save_them() -> Result<()> {
    for text in [
        "friction,seed\n0.5,1\n0.25,2",
        "\u{feff}Trial of May\r\n\r\nFriction;SEED;\r\n0,5;1;\r\n;;\r\n0,25;2;\r\n",
        ",friction,seed\n0,0.5,1.0\n1,0.25,2.0\n",
        "# friction seed\n5.0e-01 1.0e+00\n2.5e-01 2.0e+00\n",
        "\"X\"\t\"seed\"\t\"friction\"\n\"1\"\t1\t0.5\n\"2\"\t2\t0.25\n",
        "world,friction,seed,note\n7,0.5,1,\"a, b\"\n8,0.25,2,\n",
    ] {
        assert_eq!(
            Sweep::from_csv(text, "rows.csv", &["note"])?.to_csv(),
            "world,friction,seed\n0,0.5,1\n1,0.25,2\n",
            "{text}"
        );
    }
    assert_eq!(Sweep::from_csv("Gravity Y\n-1,5\n-2", "rows.csv", &[])?.to_csv(), "world,gravity_y\n0,-1.5\n1,-2\n");
    Ok(())
}

#[test]
fn bad_rows_and_worlds_are_refused_by_their_numbers() -> Result<()> {
    let scene = "body = [{ radius = 1 }]";
    for (rows, message) in [
        ("friction,seed\n0.5,1\n\n-1,2", "rows.csv, line 4: world 1: friction is -1"),
        ("restitution\n0\n0\n1.5", "line 4: world 2: restitution is 1.5"),
        ("seed,gravity_y\n1,NA", "line 2: world 0: gravity_y is \"NA\""),
        ("seed\n0.5", "world 0: seed is \"0.5\""),
        ("seed,fricton\n0,1", "did you mean friction?"),
        ("seed,seed\n0,1", "comes twice"),
        ("friction\n", "no rows"),
        ("frction\n1", "did you mean friction?"),
    ] {
        assert_refused(swept(scene, rows), message);
    }
    let stiff = "world.contact = 'hertz'\nworld.substeps = 20\nbody = [{ radius = 1, youngs_modulus = 1e3, restitution = 0.5 }]";
    assert_refused(swept(stiff, "youngs_modulus\n1e3\n1e9"), "line 3: world 1: substeps is 20");

    assert_refused(Batch::new(Vec::new(), builder(Backend::Cpu)), "at least 1");
    let unlike = vec![read(scene)?, read(&format!("world.dt = 0.01\n{scene}"))?];
    assert_refused(Batch::new(unlike, builder(Backend::Cpu)), "world 1: dt is not as in world 0");
    let mut batch = Batch::new(vec![read(scene)?; 2], builder(Backend::Cpu))?;
    batch.step_by(1)?;
    assert_refused(batch.reset(&[0, 2]), "world is 2; it must be less than 2");
    assert_refused(batch.set_gravity(1, Vector::NAN), "gravity's x");
    assert_refused(batch.cast_rays(&[(2, Ray::new(Vector::ZERO, Vector::X, 1.0))]), "item 0: world is 2");
    assert_eq!(
        (batch.steps(), batch.handle(2, 0), batch.handle(1, 1), batch.handle(1, u64::MAX)),
        (vec![1; 2], None, None, None)
    );
    assert_refused(Simulation::new(&read(scene)?, builder(Backend::Cpu))?.as_mut().reset(&[0]), "made from scenes");
    Ok(())
}

#[test]
fn a_simulation_becomes_a_scene_that_runs_alike() -> Result<()> {
    let scene = read(BUSY)?;
    let mut simulation = Simulation::new(&scene, builder(Backend::Cpu))?;
    assert_same(&alone(&simulation.to_scene()?, Backend::Cpu, 30)?, &alone(&scene, Backend::Cpu, 30)?, "at the start");
    simulation.step_by(30)?;
    assert_refused(simulation.to_scene(), "part way through its stages");
    simulation.step_by(10)?;
    let (later, bodies) = (simulation.to_scene()?, simulation.bodies()?);
    assert!(later.bodies().iter().eq(bodies.iter().map(|(_, body)| body)));
    assert_eq!(Simulation::new(&later, builder(Backend::Cpu))?.world().links().count(), 4);
    Ok(())
}
