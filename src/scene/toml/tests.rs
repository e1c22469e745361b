use std::path::Path;

use glam::{Vec2, vec2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::scene::{Scene, outline};
use crate::{Body, LayerNames, Oscillation, Settings};

const REGION: &str = "[[fill]]\nfrom = [0, 0]\nto = [100, 100]\n";

fn read(text: &str) -> Vec<Body> {
    Scene::from_toml(text, "scene.toml").unwrap().bodies
}

fn radii(distribution: &str) -> Vec<f32> {
    let bodies = read(&format!("{REGION}count = 2000\nradius = {distribution}"));
    bodies.iter().map(|body| body.shape.half_extent().x).collect()
}

#[test]
fn first_format_still_reads_the_same() {
    let scene = Scene::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/every-key.toml")).unwrap();
    let mut layers = LayerNames::default();
    let [player, crates] = ["player", "crate"].map(|name| layers.define(name).unwrap());
    let settings = Settings::default().gravity(vec2(0.5, -9.0)).dt(0.01).substeps(6).restitution_threshold(0.5);
    let settings = settings.units_per_metre(2.0).periodic(vec2(200.0, 0.0)).hit_speed(3.0).max_catch_up(5);
    assert_eq!(scene.settings, settings.layers(layers));

    let ball = Body::circle(0.5).at(10.0, 2.0).velocity(1.0, -1.0).mass(3.0).kind(crate::Kind::Dynamic);
    let ball = ball.friction(0.4).restitution(0.2).layer(crates).mask(1 | player).static_for(player).listen();
    let shaking = Oscillation::new(vec2(0.1, 0.2), 2.0).phase(1.5);
    let expected = [
        ball.tag((1 << 53) + 1).acceleration(0.25, 0.5).gravity_scale(2.0).damping(0.1).max_speed(30.0),
        Body::circle(0.25).at(15.0, 1.0).layer(player | crates),
        Body::rect(50.0, 2.0).at(30.0, -1.0).density(4.0).kinematic().oscillation(shaking),
        Body::circle(3.0).at(10.0, 1.0).senses_all().mask(255),
        Body::circle(1.0).at(20.0, 5.0).fixed(),
        Body::circle(1.0).at(21.5, 7.0).fixed(),
        Body::circle(1.0).at(23.0, 9.0).fixed(),
        // What seed 7 drew when the format was fixed.
        Body::rect(0.657_471_24, 1.0).at(31.318_808, 1.900_402_8).velocity(1.028_544_9, 0.0),
        Body::rect(0.945_707_56, 0.5).at(32.518_19, 2.228_344_4).velocity(0.962_562_8, 0.0),
        Body::rect(0.653_784_5, 1.0).at(31.078_022, 3.526_999_7).velocity(1.380_898_5, 0.0),
    ];
    assert_eq!(scene.bodies, expected);
    assert_eq!((scene.sources.len(), scene.sinks.len()), (1, 1));
}

#[test]
fn sizes_follow_their_distribution() {
    let moments = |values: Vec<f32>| {
        let mean = values.iter().sum::<f32>() / values.len() as f32;
        vec2(mean, (values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / values.len() as f32).sqrt())
    };
    for (distribution, expected) in [
        ("[0.2, 0.8]", vec2(0.5, 0.6 / 12_f32.sqrt())),
        ("{ mean = 0.5, deviation = 0.1 }", vec2(0.5, 0.1)),
        ("{ values = [0.2, 0.7], weights = [4, 1] }", vec2(0.3, 0.2)),
    ] {
        let found = moments(radii(distribution));
        assert!(found.abs_diff_eq(expected, 0.01), "{distribution} has the mean and deviation {found}");
    }
}

#[test]
fn every_entry_takes_the_fields_of_rotation() {
    let keys = "radius = 0.5\nangle = 0.25\nomega = 2\ninertia = 3\nangular_damping = 0.5\nrolling_friction = 0.1";
    let expected = Body::circle(0.5).angle(0.25).omega(2.0).inertia(3.0).angular_damping(0.5).rolling_friction(0.1);
    let region = "from = [-0.5, -0.5]\nto = [0.5, 0.5]";
    assert_eq!(read(&format!("[[body]]\n{keys}")), [expected]);
    assert_eq!(read(&format!("[[fill]]\n{region}\n{keys}")), [expected]);
    assert_eq!(
        read(&format!("[[wall]]\nfrom = [0, 0]\nto = [0, 0]\nkind = 'kinematic'\n{keys}")),
        [expected.kinematic()]
    );
    let mut scene = Scene::from_toml(&format!("[[source]]\nrate = 1\n{region}\n{keys}"), "scene.toml").unwrap();
    assert_eq!(scene.sources[0].candidates(1), [expected]);
    assert_eq!(read("[[body]]\nradius = 1\nlock_rotation = true"), [Body::circle(1.0).lock_rotation()]);
}

#[test]
fn world_takes_the_settings_of_the_solver() {
    let scene = Scene::from_toml("[world]\nrotation = true\npasses = 4\nislands = false", "scene.toml").unwrap();
    assert_eq!(scene.settings, Settings::default().rotation(true).passes(4).islands(false));
}

#[test]
fn angles_and_omegas_follow_their_distributions() {
    let keys = "count = 1000\nwidth = 2\nheight = 1\nangle = [1, 2]\nomega = { values = [-3, 3] }";
    let bodies = read(&format!("{REGION}{keys}"));
    let mean = |value: fn(&Body) -> f32| bodies.iter().map(value).sum::<f32>() / 1000.0;
    assert!(bodies.iter().all(|body| (1.0..=2.0).contains(&body.orientation) && body.omega.abs() == 3.0));
    assert!((mean(|body| body.orientation) - 1.5).abs() < 0.03 && mean(|body| body.omega).abs() < 0.3);
    assert!((mean(|body| (body.orientation - 1.5).abs()) - 0.25).abs() < 0.02);
}

#[test]
fn turned_boxes_get_only_the_room_that_their_angles_need() {
    let count =
        |angle| read(&format!("[[fill]]\nfrom = [0, 0]\nto = [4.5, 23]\nwidth = 4\nheight = 1\nangle = {angle}")).len();
    assert_eq!(["0", "1.5708", "{ values = [0, 3.1416] }", "[0, 3.1416]"].map(count), [20, 20, 20, 5]);
}

#[test]
fn exact_fit_is_not_lost_to_rounding() {
    assert_eq!(read("[[fill]]\nfrom = [0, 0]\nto = [1, 1]\nradius = 0.05\ncount = 100").len(), 100);
    assert_eq!(read("[[wall]]\nfrom = [0, 0]\nto = [2.1, 0]\nradius = 0.7").len(), 4);
}

#[test]
fn faults_are_named_with_their_line() {
    for (text, expected) in [
        ("[[body]]\nx = 1\nradius = -0.5", "scene.toml, line 3: radius is -0.5; it must be greater than 0"),
        ("[[body]]\nradius = 1\n\n[[body]]\nx = 1", "line 4: radius is missing"),
        ("[[body]]\nraduis = 1", "line 2: unknown key \"raduis\" (did you mean radius?)"),
        (
            "world.gravity = [0, -9, 0]",
            "gravity is a list of 3; it must be two numbers in brackets, unless [world] has dim",
        ),
        ("[[bodies]]\nradius = 1", "line 1: unknown table \"bodies\" (did you mean body?)"),
        ("[[body]]\nradius = [1, 2]", "line 2: radius is a list of 2"),
        ("[[body]]\nradius = nan", "line 2: radius is \"nan\""),
        ("[[body]]\nradius = 1\nx =", "line 3: "),
        ("[world]\n\ngravity = -9.8", "line 3: gravity is -9.8; it must be two numbers"),
        ("[world]\n\npasses = 0", "line 3: passes is 0"),
        ("[world]\n\npasses = 33", "line 3: passes is 33"),
        ("[world]\n\nrotation = 'on'", "line 3: rotation is \"on\"; it must be true or false"),
        ("[[body]]\nradius = 1\nangle = [0, 1]", "line 3: angle is a list of 2"),
        (&format!("{REGION}radius = 1\nomega = [-1, 0]\nlock_rotation = true"), "line 5: omega is -1"),
        (&format!("{REGION}radius = 1\nangle = {{ mean = 0, deviation = 1e9 }}"), "line 5: angle is -3e9"),
        (&format!("{REGION}width = 90\nheight = 90\nangle = [0, 1]"), "line 1: the region is 100 by 100"),
        ("[world]\n\ndt = 0", "line 3: dt is 0; it must be greater than 0"),
        ("[world]\n\nperiodic = [-1, 0]", "line 3: periodic's width is -1"),
        ("[world]\nlayers = [\"player\"]\n[[body]]\nradius = 1\nmask = [\"playr\"]", "(did you mean player?)"),
        ("[[import]]\nfile = \"absent.csv\"", "line 2: absent.csv: cannot read"),
        ("# nothing yet", "scene.toml: the scene is empty"),
        ("[[sink]]\nfrom = [0, 0]", "line 1: to is missing; sink needs it"),
        ("[[wall]]\nfrom = [0, 0]\nto = [1e9, 0]\nradius = 1e-9", "bodies are needed, but the limit is 16777215"),
        (&format!("{REGION}radius = 1e-9"), "bodies are needed, but the limit is 16777215"),
        (&format!("{REGION}radius = 1e-9\ncount = 1e15"), "bodies are needed, but the limit is 16777215"),
        (&format!("{REGION}radius = 10\ncount = 26"), "line 5: count is 26; it must be at most 25"),
        (&format!("{REGION}radius = 60"), "line 1: the region is 100 by 100; it must be at least 120 by 120"),
        (&format!("{REGION}radius = [0, 1]"), "line 4: radius is 0"),
        (&format!("{REGION}radius = {{ mean = 1, deviation = 1 }}"), "line 4: radius is -2"),
        (&format!("{REGION}radius = {{ values = [1, 2], weights = [1] }}"), "line 4: weights is a list of 1"),
        (&format!("{REGION}radius = 1\nx = 3"), "line 5: unknown key \"x\""),
    ] {
        let message = Scene::from_toml(text, "scene.toml").unwrap_err().to_string();
        assert!(message.contains(expected), "{text:?} gave: {message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn filled_boxes_are_inside_and_apart_at_any_angle(low in -7.0..7.0_f32, span in 0.0..2.0_f32, seed: u32) {
        let keys = format!("width = [1, 3]\nheight = 0.5\nangle = [{low}, {}]\nseed = {seed}", low + span);
        let bodies = read(&format!("[[fill]]\nfrom = [-6, -6]\nto = [6, 6]\n{keys}"));
        prop_assert!(bodies.len() >= 9);
        for (index, body) in bodies.iter().enumerate() {
            let corner = |side| Vec2::from_angle(body.orientation).rotate(vec2(1.0, side) * body.shape.half_extent());
            prop_assert!([1.0, -1.0].iter().all(|&side| (body.position.abs() + corner(side).abs()).max_element() < 6.0001));
            prop_assert!(!bodies[..index].iter().any(|other| outline::meet(body, other, body.position - other.position)));
        }
    }

    #[test]
    fn filled_bodies_are_inside_and_apart(width in 1..12_u32, height in 1..12_u32, share in 0.0..=1.0_f64, seed: u32) {
        let count = (share * f64::from(width * height)).round() as usize;
        let bodies = read(&format!(
            "[[fill]]\nfrom = [{width}, 0]\nto = [0, {height}]\nradius = [0.3, 0.5]\ncount = {count}\nseed = {seed}"
        ));
        prop_assert_eq!(bodies.len(), count);
        let radius = |body: &Body| body.shape.half_extent().x - 1e-5;
        for (index, body) in bodies.iter().enumerate() {
            let margin = Vec2::min(body.position, vec2(width as f32, height as f32) - body.position);
            prop_assert!(margin.min_element() >= radius(body));
            for other in &bodies[..index] {
                prop_assert!(body.position.distance(other.position) >= radius(body) + radius(other));
            }
        }
    }
}
