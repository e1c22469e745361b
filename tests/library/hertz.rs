//! Hertz-Mindlin contacts against their closed forms, and one backend against the other.

use shingle::{
    Backend, Body, ContactLaw, Edit, EventKind, Link, LinkKind, Material, MaterialPair, Part, Result, Settings, Shape,
    Snapshot, World,
};

use crate::dimension::*;
use crate::worlds::*;

const MODULUS: f32 = 1e5;
/// k in F = k δ^1.5, for a soft ball on a rigid wall.
const STIFFNESS: f32 = 4.0 / 3.0 * MODULUS / 0.91 * std::f32::consts::FRAC_1_SQRT_2;

fn sinking(force: f32) -> f32 {
    (force / STIFFNESS).powf(2.0 / 3.0)
}

fn plate() -> Body {
    Body::block(40.0, 1.0).at_xy(0.0, -0.5).fixed().friction(0.5)
}

fn weightless() -> Settings {
    hertz().gravity(Vector::ZERO)
}

/// Balls of many sizes about to fall on a plate, and among them these others.
fn jumble(backend: Backend, settings: Settings, others: &[Shape]) -> Result<World> {
    let (mut world, mut draw) = (world_with(backend, settings)?, Draw::new(3));
    world.add(plate().cohesion(2.0))?;
    for k in 0..30 {
        let shape = others.get(k % 5).copied().unwrap_or(Shape::ball(draw.between(0.35, 0.5)));
        let body = soft_ball().shape(shape).rolling_friction(0.1 * (k % 2) as f32).cohesion((k % 3) as f32);
        let place = xy(1.02 * (k % 6) as f32 + 0.5, 1.02 * (k / 6) as f32 + 0.51) + draw.depth(0.1);
        world.add(body.placed(place).moving(draw.vector(3.0)).omega(draw.spin(3.0)))?;
    }
    Ok(world)
}

fn assert_backends_agree(settings: &Settings, others: &[Shape]) -> Result<()> {
    let [cpu, gpu] = [Backend::Cpu, Backend::Gpu].map(|backend| {
        let mut world = jumble(backend, settings.clone(), others)?;
        world.step_by(12)?;
        Ok::<_, shingle::Error>((world.states()?, world.contacts()?, world.loads()?))
    });
    let ((ours, contacts, loads), (theirs, their_contacts, their_loads)) = (cpu?, gpu?);
    for ((id, ours), (_, theirs)) in ours.iter().zip(theirs.iter()) {
        assert_near!(theirs.position, ours.position, 5e-4, "{id}");
        assert_near!(theirs.velocity, ours.velocity, 1e-2, "{id}");
        assert_near!(theirs.omega, ours.omega, 5e-2, "{id}");
    }
    assert!(contacts.len() >= 5 && contacts.len().abs_diff(their_contacts.len()) <= 1);
    assert_near!(their_loads[0].force, loads[0].force, 0.01 * loads[0].force.length() + 0.1);
    Ok(())
}

fn clump() -> Result<Shape> {
    Shape::compound(&[-0.2, 0.2].map(|x| Part::new(Shape::ball(0.3)).at_xy(x, 0.0)))
}

#[test]
fn backends_agree_on_balls() -> Result<()> {
    assert_backends_agree(&hertz().periodic(xy(6.12, 0.0)), &[])
}

#[test]
#[cfg_attr(dim3, ignore = "slow to compile on a software adapter; scripts/full-core runs it")]
fn backends_agree_on_every_shape() -> Result<()> {
    assert_backends_agree(&hertz(), &[clump()?, Shape::block(0.8, 0.7), Shape::capsule(0.25, 0.4)])
}

on_both_backends! {
    fn ball_sinks_by_hertzs_law_and_loads_the_floor(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, hertz())?;
        let ball = world.add_all([soft_ball().at_xy(3.0, 0.5).mass(2.0), plate()])?[0];
        world.step_by(60)?;
        let (depth, load) = (sinking(2.0 * G), world.loads()?[0]);
        assert_near!(0.5 - world.position(ball)?.y, depth, 1e-3 * depth);
        assert_near!(world.contacts()?[0].depth, depth, 1e-3 * depth);
        assert_near!(load.force, xy(0.0, -2.0 * G), 0.01);
        assert_near!(load.torque, spin_z(-6.0 * G), 0.03);
        assert_near!(world.totals()?.elastic_energy as f32, 0.8 * G * depth, 0.01 * G * depth);
        Ok(())
    }

    fn pairs_part_at_their_restitution_at_any_speed(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, weightless().dt(0.004).substeps(40))?;
        let cases: Vec<_> = [0.0, 0.3, 0.7, 1.0].into_iter().flat_map(|bounce| [(bounce, 0.2), (bounce, 5.0)]).collect();
        for (row, &(bounce, speed)) in (0u8..).zip(&cases) {
            let ball = soft_ball().restitution(bounce);
            world.add_all([ball.at_xy(0.0, 2.0 * f32::from(row)).velocity_xy(speed, 0.0), ball.at_xy(1.001, 2.0 * f32::from(row)).mass(3.0)])?;
        }
        world.step_by(40)?;
        let speeds: Vec<_> = world.states()?.iter().map(|(_, state)| state.velocity.x).collect();
        for (pair, (bounce, speed)) in speeds.chunks(2).zip(cases) {
            assert_near!((pair[1] - pair[0]) / speed, f32::max(bounce, 0.01), 0.01, "at {speed}");
            assert_near!(pair[0] + 3.0 * pair[1], speed, 1e-5 * speed);
        }
        Ok(())
    }

    fn sliding_ball_comes_to_roll(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, hertz())?;
        let body = soft_ball().at_xy(-5.0, 0.5 - sinking(G)).velocity_xy(3.0, 0.0);
        let ball = world.add_all([body, plate()])?[0];
        world.step_by(6)?;
        assert_near!(world.velocity(ball)?.x, 3.0 - 0.05 * G, 0.01);
        world.step_by(40)?;
        assert_near!(world.velocity(ball)?.x, 3.0 / (1.0 + 4.0 * body.get_inertia()), 0.02);
        Ok(())
    }

    fn rolling_friction_holds_a_ball_still_up_to_its_slope(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, hertz().gravity(xy(1.0, -10.0)))?;
        let ball = |x, friction| soft_ball().at_xy(x, 0.5 - sinking(10.0)).rolling_friction(friction);
        let ids = world.add_all([ball(-5.0, 0.2), ball(0.0, 0.05), plate()])?;
        world.step_by(50)?;
        let before = world.states_of(&ids)?;
        world.step_by(30)?;
        let after = world.states_of(&ids)?;
        assert_near!(after[0].position, before[0].position, 1e-5);
        let acceleration = 0.5 / (1.0 + 4.0 * soft_ball().get_inertia());
        assert_near!(after[1].velocity.x - before[1].velocity.x, 0.5 * acceleration, 0.01 * acceleration);
        Ok(())
    }

    fn ball_that_is_struck_meets_what_lies_beyond_its_margin(backend: Backend) -> Result<()> {
        // Within one step the blow passes down a row whose gaps are far wider than a resting ball is searched for.
        let mut world = world_with(backend, weightless().dt(0.25).substeps(600))?;
        let ball = soft_ball().restitution(1.0).friction(0.0);
        let row = world.add_all((0..4u8).map(|k| ball.at_xy(1.4 * f32::from(k), 0.0).velocity_xy(if k == 0 { 10.0 } else { 0.0 }, 0.0)))?;
        world.step()?;
        for (state, speed) in world.states_of(&row)?.iter().zip([0.0, 0.0, 0.0, 10.0]) {
            assert_near!(state.velocity.x, speed, 0.02);
        }
        let impulses: Vec<_> = world.contacts()?.iter().map(|contact| contact.impulse.round()).collect();
        assert_eq!(impulses, [10.0; 3]);
        Ok(())
    }

    fn restored_world_goes_on_bit_for_bit_with_a_fresh_skin(backend: Backend) -> Result<()> {
        let mut world = jumble(backend, hertz().substeps(300).dt(0.1), &[])?;
        world.step_by(2)?;
        let mut restored = builder(backend).restore(&Snapshot::from_bytes(&world.snapshot()?.to_bytes())?)?;
        assert_eq!(restored.settings(), world.settings());
        world.step_by(2)?;
        restored.step_by(2)?;
        assert!(restored.states()?.iter().eq(world.states()?.iter()));
        assert_eq!(restored.contacts()?, world.contacts()?);
        Ok(())
    }

    fn contacts_hits_and_sensors_are_reported(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, weightless().hit_speed(1.0))?;
        let ball = soft_ball().at_xy(0.0, 2.0).velocity_xy(0.0, -6.0).restitution(1.0).listen();
        world.add_all([ball, plate(), Body::ball(0.1).at_xy(0.0, 1.35).sensor()])?;
        world.step_by(35)?;
        let events = world.events()?;
        let kinds: Vec<_> = events.iter().map(|event| event.kind).filter(|kind| *kind != EventKind::Active).collect();
        let count = |kind| kinds.iter().filter(|found| **found == kind).count();
        assert_eq!([EventKind::Started, EventKind::Hit, EventKind::Stopped, EventKind::Entered, EventKind::Left].map(count), [1, 1, 1, 2, 2]);
        assert_near!(events.iter().map(|event| event.speed).fold(0.0, f32::max), 6.0, 1e-3);
        Ok(())
    }

    fn conveyor_carries_and_one_way_wall_lets_pass(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, hertz())?;
        let (carried, thrown) = (soft_ball().at_xy(-8.0, 0.5).lock_rotation(), soft_ball().at_xy(8.0, -2.0).velocity_xy(0.0, 8.0));
        let ids = world.add_all([carried, thrown, plate().surface_speed(1.5).one_way_xy(0.0, 1.0)])?;
        world.step_by(49)?;
        assert_near!(world.position(ids[1])?.y, 32.0 / G - 2.0, 0.02, "it passes with no push");
        world.step_by(81)?;
        assert_near!(world.velocity(ids[0])?, xy(1.5, 0.0), 0.01);
        assert_near!(world.position(ids[1])?.y, 0.5, 0.02);
        Ok(())
    }

    #[long]
    fn clump_and_box_rest_on_all_their_points(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, hertz())?;
        let bodies = [soft_ball().shape(clump()?).at_xy(0.0, 0.3), soft_ball().shape(Shape::block(1.0, 1.0)).at_xy(3.0, 0.5), plate()];
        let ids = world.add_all(bodies)?;
        world.step_by(60)?;
        let (states, corners) = (world.states_of(&ids)?, if cfg!(dim3) { 4.0 } else { 2.0 });
        assert_near!(0.3 - states[0].position.y, sinking(0.5 * G * (0.5f32 / 0.3).sqrt()), 2e-5);
        assert_near!(0.5 - states[1].position.y, sinking(G / corners), 2e-5);
        assert_near!(world.loads()?[0].torque, spin_z(-3.0 * G), 0.1);
        Ok(())
    }

    #[long]
    fn bounce_is_the_same_on_many_points_and_on_many_pieces_of_one_surface(backend: Backend) -> Result<()> {
        let raft: Vec<_> = (0..6u8).map(|k| Part::new(Shape::ball(0.3)).at_xy(0.3 * f32::from(k) - 0.75, 0.0)).collect();
        let shapes = [Shape::ball(0.3), Shape::block(1.1, 0.6), Shape::compound(&raft)?];
        let mut world = world_with(backend, weightless())?;
        world.add(Body::new(finely_cut_floor()?))?;
        let falling = |(k, shape)| soft_ball().shape(shape).restitution(0.5).at_xy(2.0 * f32::from(k), 0.31).velocity_xy(0.0, -1.0);
        let ids = world.add_all((-1i8..).zip(shapes).map(falling))?;
        world.step_by(6)?;
        for state in world.states_of(&ids)? {
            assert_near!(state.velocity, xy(0.0, 0.5), 0.07);
        }
        Ok(())
    }

    #[long]
    fn held_wall_presses_with_its_force_and_only_along_it(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, weightless())?;
        // It is far lighter than the balls, off centre, and partly inside a post.
        let lid = Body::block(12.0, 1.0).at_xy(3.0, 1.6).hold_xy(0.0, -120.0).mass(0.01).max_speed(1.0).velocity_xy(1.0, 0.0);
        let lid = world.add_all([lid, plate(), Body::block(1.0, 4.0).at_xy(8.0, 2.0).fixed()])?[0];
        world.add_all((0..3u8).map(|k| soft_ball().at_xy(1.5 * f32::from(k), 0.5)))?;
        for force in [120.0, 30.0] {
            world.edit(lid, Edit::Hold(xy(0.0, -force)))?;
            world.step_by(45)?;
            assert_near!(world.position(lid)?, xy(3.0, 1.5 - 2.0 * sinking(force / 3.0)), 1e-4);
            let loads = world.loads()?;
            assert_eq!((loads.len(), world.totals()?.count), (2, 3));
            assert_near!(loads[0].force, xy(0.0, force), 0.005 * force);
            assert_near!(loads[1].force, xy(0.0, -force), 0.005 * force);
        }
        Ok(())
    }
}

#[cfg(dim3)]
on_both_backends! {
    fn twisting_friction_stops_a_spin_about_the_normal(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, hertz())?;
        let ball = soft_ball().at_xy(0.0, 0.5 - sinking(G)).omega(4.0 * Vector::Y);
        let ids = world.add_all([ball.twisting_friction(0.1), ball.at_xy(2.0, 0.5).rolling_friction(0.1), plate()])?;
        world.step_by(30)?;
        assert_near!(world.omega(ids[0])?.y, 4.0 - 0.5 * 0.05 * G / ball.get_inertia(), 0.02);
        world.step_by(60)?;
        assert_near!(world.omega(ids[0])?.y, 0.0, 1e-3);
        assert_near!(world.omega(ids[1])?.y, 4.0, 1e-3);
        Ok(())
    }
}

#[test]
fn dead_grains_that_are_pressed_together_come_to_rest() -> Result<()> {
    // Close packing has the most dampers on a grain, and a restitution of 0 the strongest.
    let (pitch, across) = (0.97, if cfg!(dim3) { 4 } else { 1 });
    let cell = if cfg!(dim3) { Vector::splat(0.5_f32.sqrt()) } else { xy(0.5, 0.75_f32.sqrt()) } * pitch;
    let counts = Vector::from_slice(&[8.0, 4.0, 4.0]);
    let (mut world, mut draw) = (world_with(Backend::Cpu, weightless().periodic(cell * counts))?, Draw::new(1));
    let sites =
        (0..32 * across).map(|k: u8| [k % 8, k / 8 % 4, k / 32]).filter(|site| site.iter().sum::<u8>() % 2 == 0);
    let grain = |site: [u8; 3]| soft_ball().restitution(0.0).placed(cell * Vector::from_slice(&site.map(f32::from)));
    world.add_all(sites.map(|site| grain(site).moving(draw.vector(0.01)).omega(draw.spin(0.01))))?;
    world.step_by(30)?;
    let speeds: Vec<_> = world.states()?.iter().map(|(_, state)| state.velocity).collect();
    assert!(speeds.iter().all(|speed| speed.distance(speeds[0]) < 1e-3), "{speeds:?}");
    Ok(())
}

#[test]
fn listening_changes_no_bit_and_nor_does_a_snapshot_after_a_conveyor_has_gone() -> Result<()> {
    let sand = Material::new("sand")?;
    for settings in [hertz().hit_speed(0.1), hertz().pairs([MaterialPair::new(&sand, &sand).friction(0.2)])] {
        let mut world = jumble(Backend::Cpu, settings, &[])?;
        let conveyor = world.add(plate().at_xy(90.0, 0.0).surface_speed(1.0))?;
        world.step_by(10).and(world.remove(conveyor)).and(world.step())?;
        let mut restored = builder(Backend::Cpu).restore(&world.snapshot()?)?;
        restored.edit(world.ids().nth(3).unwrap(), Edit::Listen(true))?;
        world.step_by(40).and(restored.step_by(40))?;
        assert!(restored.states()?.iter().eq(world.states()?.iter()));
    }
    Ok(())
}

#[test]
fn random_clouds_keep_their_momentum_and_gain_no_energy() -> Result<()> {
    let shapes = [Shape::ball(0.4), clump()?, Shape::block(0.7, 0.5), Shape::capsule(0.2, 0.5)];
    for seed in 0..24 {
        let (mut world, mut draw) = (world_with(Backend::Cpu, weightless())?, Draw::new(seed));
        for k in 0..12u8 {
            let place = 1.3 * xy(f32::from(k % 4) - 1.5, f32::from(k / 4) - 1.0) + draw.depth(0.1);
            let body = soft_ball().shape(shapes[usize::from(k + k / 4) % 4]).mass(draw.between(0.3, 3.0));
            let body = body.restitution(draw.between(-0.5, 0.9).max(0.0)).rolling_friction(draw.between(0.0, 0.2));
            world.add(
                body.placed(place).turned(draw.orientation()).moving(draw.vector(1.0) - place).omega(draw.spin(3.0)),
            )?;
        }
        let start = world.totals()?;
        world.step_by(60)?;
        let end = world.totals()?;
        assert_near!(end.velocity, start.velocity, 1e-4, "seed {seed}");
        assert!(end.kinetic_energy + end.elastic_energy < 0.9 * start.kinetic_energy, "seed {seed}");
    }
    Ok(())
}

#[test]
fn substeps_follow_the_stiffest_body_and_too_few_are_refused() -> Result<()> {
    let mut world = world_with(Backend::Cpu, hertz())?;
    let soft = world.add(soft_ball())?;
    assert_eq!(world.substeps(), 7);
    let stiff = soft_ball().youngs_modulus(1e4 * MODULUS).at_xy(5.0, 0.0);
    let added = world.add(stiff)?;
    let needed = world.substeps();
    assert!((690..710).contains(&needed), "{needed}");
    let refusal = world.set_settings(hertz().substeps(needed - 1)).unwrap_err().to_string();
    assert!(refusal.contains(&format!("at least {needed}")), "{refusal}");
    world.set_settings(hertz().substeps(needed))?;
    world.remove(added)?;
    world.set_settings(hertz().substeps(7))?;
    let refusal = world.add_all([soft_ball().youngs_modulus(4.0 * MODULUS), stiff]).unwrap_err().to_string();
    assert!(refusal.contains(&format!("at least {needed}")), "{refusal}");
    assert!(world.edit(soft, Edit::Mass(0.01)).is_err());
    world.set_settings(hertz())?;
    assert!(world.add(stiff.mass(1e-6)).unwrap_err().to_string().contains("try dt"));
    assert_eq!((world.len(), world.substeps()), (1, 7));
    Ok(())
}

#[test]
fn what_the_law_cannot_do_is_refused() -> Result<()> {
    let says =
        |result: Result<()>, word: &str| assert!(result.is_err_and(|error| error.to_string().contains(word)), "{word}");
    let mut world = world_with(Backend::Cpu, hertz())?;
    let ids = world.add_all([soft_ball(), soft_ball().at_xy(2.0, 0.0)])?;
    says(world.add(Body::ball(1.0)).map(drop), "youngs_modulus");
    says(world.edit(ids[0], Edit::YoungsModulus(None)), "youngs_modulus");
    says(world.edit(ids[0], Edit::PoissonRatio(0.6)), "poisson_ratio");
    says(world.edit(ids[0], Edit::MaterialName("=1")), "starts with a letter");
    says(world.edit(ids[0], Edit::Cohesion(f32::NAN)), "cohesion");
    says(world.add_link(Link::new(LinkKind::Rod, ids[0], ids[1], 2.0)).map(drop), "links or joints");
    says(world.set_settings(hertz().sleep(true)), "sleep");
    world.step()?;
    says(world.set_settings(hertz().contact(ContactLaw::Rigid)), "taken a step");
    let mut rigid = space(Backend::Cpu)?;
    says(rigid.add(plate().kind(shingle::Kind::Dynamic).hold_xy(0.0, 1.0)).map(drop), "slider");
    rigid.add(Body::ball(1.0))?;
    says(rigid.set_settings(hertz()), "youngs_modulus");
    Ok(())
}

#[test]
fn meaningless_materials_get_a_warning_and_sound_ones_none() -> Result<()> {
    let warnings = |settings: Settings, body: Body| {
        let mut world = world_with(Backend::Cpu, settings)?;
        let pitch = 2.2 * body.get_shape().size();
        world.add_all((0..20u8).map(|k| body.at_xy(0.0, pitch * f32::from(k))))?;
        Ok::<_, shingle::Error>(world.warnings().join("\n"))
    };
    let glass = Body::ball(5e-4).youngs_modulus(6e10);
    assert_eq!(warnings(hertz().dt(1e-4), glass.mass(1.3e-6))?, "");
    assert_eq!(warnings(hertz(), soft_ball().youngs_modulus(1e7))?, "");
    for (settings, body, words) in [
        (hertz().dt(1e-4), glass, "mass of 1"),
        (hertz(), soft_ball().youngs_modulus(100.0), "too soft"),
        (hertz(), glass.youngs_modulus(1e7).mass(1.3e-6), "try dt"),
        (hertz().rotation(false), soft_ball(), "cannot roll"),
        (hertz().passes(2), soft_ball(), "passes has no effect"),
        (Settings::default(), Body::ball(0.5).cohesion(3e3), "too strong"),
        (Settings::default(), soft_ball(), "contact = \"hertz\""),
    ] {
        let found = warnings(settings, body)?;
        assert!(found.contains(words), "{words}: {found}");
    }
    Ok(())
}
