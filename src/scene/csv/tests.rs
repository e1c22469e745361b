use glam::vec2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::write_bodies;
use crate::scene::Scene;
use crate::scene::draft::Draft;
use crate::scene::text::Text;
use crate::{Body, Kind, Oscillation, Shape};

const CLEAN: &str = "x,y,radius,vx\n0,1.5,0.5,2\n3,1.5,0.25,-1\n";

fn read(text: &str) -> Vec<Body> {
    Scene::from_csv(text, "bodies.csv").unwrap_or_else(|error| panic!("{error} in {text:?}")).bodies
}

fn written(bodies: &[Body]) -> String {
    let mut bytes = Vec::new();
    write_bodies(&mut bytes, &(0..).zip(bodies.iter().copied()).collect::<Vec<_>>()).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn ordinary_spellings_read_alike() {
    let expected =
        [Body::circle(0.5).at(0.0, 1.5).velocity(2.0, 0.0), Body::circle(0.25).at(3.0, 1.5).velocity(-1.0, 0.0)];
    for text in [
        CLEAN,
        CLEAN.trim_end(),
        &format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        &CLEAN.replace('\n', "\r"),
        &CLEAN.replace(',', "\t"),
        &CLEAN.replace(',', ";").replace('.', ","),
        &CLEAN.replace(',', " , "),
        &CLEAN.replace('-', "\u{2212}"),
        &CLEAN.replace('\n', ",,\n"),
        &CLEAN.replace("x,y,radius,vx", "\"X\", \"Y\",Radius,VX"),
        &format!(
            "Grains, run 4\nTaken 25 12 2026\nx and y in metres\nmass,12\n\n{}\n\n",
            CLEAN.replace("\n3", "\n,,,\n3")
        ),
        &format!("sep=;\n{}", CLEAN.replace(',', ";")),
        &format!("# {}# the end\n", CLEAN.replace(',', "  ")),
        "# x,y,radius,vx,layer,mask,sensor\n0e0,1.5e0,5e-1,2e0,1.0e+00,4294967295.0,0e0\n3,1.5,.25,-1,1,4.294967295e+09,FALSE",
        ",Unnamed: 0,id,x,y,radius,vx\n0,0,a,0,1.5,0.5,2\n1,1,b,3,1.5,0.25,-1\n",
        "x,y,radius,width,height,vx,amplitude_x,frequency\n0,1.5,0.5,0,0,2,0,0\n3,1.5,0.25,,,-1,,\n",
    ] {
        assert_eq!(read(text), expected, "{text:?}");
    }
}

#[test]
fn tables_from_r_numpy_and_pandas_read_alike() {
    let expected = [Body::circle(0.5).at(1.5, 0.0).max_speed(2.0), Body::rect(2.0, 1.0).layer(100_000).listen()];
    let r_header = r#""x","radius","width","height","layer","listen","max_speed""#;
    let r_rows = "\"1\",1.5,0.5,NA,NA,1,FALSE,2\n\"2\",0,NA,2,1,1e+05,TRUE,Inf\n";
    let header = r_header.replace('"', "");
    let numpy_rows =
        "1.5e+00 5.0e-01 nan nan 1.0e+00 0.0e+00 2.0e+00\n0.0e+00 nan 2.0e+00 1.0e+00 1.0e+05 1.0e+00 inf\n";
    let write_csv = format!("\"\",{r_header}\n{r_rows}");
    let write_table = format!("{r_header}\n{r_rows}");
    for text in [
        &write_csv,
        &write_csv.replace(',', ";").replace('.', ","),
        &write_csv.replace("NA", "").replace("Inf", "NA"),
        &format!("\"\",\"X.1\",\"X\",{r_header}\n{}", r_rows.replace("\",", "\",7,7,")),
        &format!("...1,{header}\n{r_rows}"),
        &write_table,
        &write_table.replace(',', " "),
        &write_table.replace(',', "\t"),
        &format!("# {}\n{numpy_rows}", header.replace(',', " ")),
        &format!("# {header}\n{numpy_rows}"),
        &format!("{header}\n{numpy_rows}"),
        &format!("# {}\n# in metres\n{numpy_rows}", header.replace(',', ", ")),
        &format!("# {}\n{}", header.replace(',', " "), numpy_rows.replace(' ', ",")),
        &format!(",{header}\n0,1.5,0.5,,,1.0,False,2.0\n1,0.0,,2.0,1.0,100000.0,True,inf\n"),
        &format!(",{header}\n0,1.5,0.5,<NA>,NaN,1,False,2.0\n1,0.0,<NA>,2.0,1.0,100000,True,NaN\n"),
    ] {
        assert_eq!(read(text), expected, "{text:?}");
    }
}

#[test]
fn missing_value_is_an_empty_cell_only_where_the_default_is_no_number() {
    let optional = "width height density kind sensor senses_all listen max_speed amplitude_x amplitude_y frequency \
                    phase stay_awake inertia lock_rotation length points chain closed parts material youngs_modulus";
    for name in crate::scene::fields::names().filter(|name| *name != "radius") {
        for word in ["NA", "nan", "NaN"] {
            match Scene::from_csv(&format!("radius,{name}\n1,{word}"), "bodies.csv") {
                Ok(scene) => {
                    assert!(optional.split(' ').any(|known| known == name) && scene.bodies == read("radius\n1"))
                }
                Err(error) => {
                    assert!(optional.split(' ').all(|known| known != name), "{error}");
                    assert!(error.to_string().contains(&format!("line 2: {name} is \"{word}\"")), "{error}");
                }
            }
        }
    }
    let by_either = read("radius,mass,density\n1,NA,2\n1,3,NA");
    assert_eq!(by_either, [Body::circle(1.0).density(2.0), Body::circle(1.0).mass(3.0)]);
}

#[test]
fn missing_amplitude_or_phase_beside_a_frequency_is_refused() {
    for (name, other) in [("amplitude_x", "amplitude_y"), ("phase", "amplitude_x")] {
        let text = format!("radius,kind,{name},{other},frequency\n1,kinematic,nan,1,2");
        assert!(Scene::from_csv(&text, "bodies.csv").unwrap_err().to_string().contains(&format!("{name} is \"nan\"")));
    }
}

#[test]
fn trailing_separator_after_a_quoted_id_is_no_sign_of_row_names() {
    let expected = [Body::circle(0.5).at(1.0, 2.0).mass(3.0)];
    let text = "\"id\",\"x\",\"y\",\"radius\",\"mass\"\n\"1\",1,2,0.5,3,\n";
    assert_eq!((read(text), read(&text.replace(',', ";"))), (expected.into(), expected.into()));
}

#[test]
fn zeros_give_a_kinematic_body_no_oscillation() {
    assert_eq!(read("radius,kind,amplitude_x,frequency,phase\n1,kinematic,0,0,0"), [Body::circle(1.0).kinematic()]);
}

#[test]
fn header_alone_is_an_empty_scene() {
    assert_eq!(read("x,y,radius"), []);
    assert_eq!(read(&written(&[])), []);
}

#[test]
fn zero_radius_beside_a_size_is_a_box() {
    assert_eq!(read("radius,width,height\n0,2,3"), [Body::rect(2.0, 3.0)]);
}

#[test]
fn ignored_columns_pass_in_any_letter_case() {
    let text = Text::new("bodies.csv".as_ref(), "Grain Name,radius\n\"a,\nb\",2\n");
    assert_eq!(Scene::from_table(text, &["grain name"]).unwrap().bodies, [Body::circle(2.0)]);
}

#[test]
fn faults_are_named_with_their_line() {
    for (text, expected) in [
        ("x,radius\r\n\r\n0,1\r\n\r\n0,-0.5\r\n", "bodies.csv, line 5: radius is -0.5; it must be greater than 0"),
        ("x,radius\nnan,1", "line 2: x is \"nan\"; it must be a finite number"),
        ("radius,width,height\nNA,NA,NA", "line 2: radius is missing"),
        ("radius,width,height\nNA,2,NA", "line 2: height is missing"),
        ("radius,max_speed\n1,-inf", "line 2: max_speed is \"-inf\""),
        ("radius,max_speed\n1,1e60", "line 2: max_speed is \"1e60\""),
        ("x;radius\n1,5", "line 2: the row ends after 1"),
        ("radius,vx\n1,inf", "line 2: vx is \"inf\""),
        ("\"x\",\"radius\"\n\"0\",\"1\",\"5\"", "line 2: cell 3 holds \"5\""),
        ("x,radius\n1e60,1", "line 2: x is \"1e60\""),
        ("x,radius\n#N/A,1", "line 2: x is \"#N/A\"; it must be a number"),
        ("title\nx,raduis\n0,1", "line 2: unknown column \"raduis\" (did you mean radius?)"),
        ("x,vz,radius\n0,0,1", "line 1: vz is a column of 3D tables, which have a z column"),
        ("x,radius,X\n0,1,2", "line 1: the column x comes twice"),
        ("x,y,radius\n0,0,1\n4,", "line 3: the row ends after 2 of the header's 3 cells"),
        ("x,radius\n0,1,5", "line 2: cell 3 holds \"5\""),
        ("x,,radius\n0,7,1", "line 2: cell 2 holds \"7\""),
        ("radius,id\n1,\"a\n2,b\n", "line 2: a quotation mark is opened here"),
        ("x;radius\n1,250;1", "line 2: x is 1,250, where the comma could mark decimals or thousands"),
        ("x;radius\n1.250;0,5", "line 2: radius is 0,5, but elsewhere x is 1.250"),
        ("x,y\n0,0", "line 2: radius is missing"),
        ("width\n1", "line 2: height is missing"),
        ("radius,width,height\n1,2,2", "line 2: radius is 1; it must be left out"),
        ("radius,mass,density\n1,2,2", "line 2: density is 2"),
        ("radius,kind\n1,floaty", "line 2: kind is \"floaty\""),
        ("radius,sensor\n1,2", "line 2: sensor is \"2\"; it must be true or false"),
        ("radius,mask\n1,4294967296", "it must be a whole number from 0 to 4294967295"),
        ("radius,layer\n1,1.5", "it must be a whole number"),
        ("radius,tag\n1,9.007199254740993e15", "may have been rounded"),
        ("radius,kind,amplitude_y\n1,kinematic,2", "line 2: frequency is missing"),
        ("radius,amplitude_y,frequency\n1,2,3", "line 2: kind is dynamic"),
        ("radius,inertia\n1,-2", "line 2: inertia is -2"),
        ("radius,inertia\n1,0", "line 2: inertia is 0"),
        ("radius,rolling_friction\n1,-0.1", "line 2: rolling_friction is -0.1"),
        ("radius,angle\n1,30°", "line 2: angle is \"30°\"; it must be a number"),
        ("radius,omega,lock_rotation\n1,2,true", "lock_rotation"),
        ("0,0,1\nx,y,radius\n0,0,1", "line 1: this row of numbers is above the header"),
        ("0,0,1\n2,0,1", "bodies.csv: found no header"),
        ("", "bodies.csv: found no header"),
    ] {
        let message = Scene::from_csv(text, "bodies.csv").unwrap_err().to_string();
        assert!(message.contains(expected), "{text:?} gave: {message}");
    }
}

#[test]
fn output_has_the_usual_columns_and_those_in_use() {
    assert_eq!(
        written(&[Body::rect(2.0, 3.0).density(0.5).tag(u64::MAX)]),
        "id,x,y,vx,vy,radius,width,height,mass,kind,friction,restitution,layer,mask,sensor,tag\n\
         0,0.0,0.0,0.0,0.0,,2.0,3.0,3.0,dynamic,0.1,0.0,1,4294967295,false,18446744073709551615\n"
    );
}

#[test]
fn angle_and_omega_come_last_and_together() {
    let header = |table: String| table.lines().next().unwrap().split_once("sensor").unwrap().1.to_owned();
    assert_eq!(header(written(&[Body::circle(1.0).angle(1.0).inertia(2.0).tag(1)])), ",tag,inertia,angle,omega");
    assert_eq!(header(written(&[Body::circle(1.0).omega(1.0)])), ",angle,omega");
    assert_eq!(header(written(&[Body::circle(1.0).rolling_friction(0.1)])), ",rolling_friction");
    let mut bytes = Vec::new();
    super::write_bodies_with_angles(&mut bytes, &[]).unwrap();
    assert_eq!(header(String::from_utf8(bytes).unwrap()), ",angle,omega");
}

#[test]
fn own_column_named_as_a_field_can_still_be_ignored() {
    let text = Text::new("bodies.csv".as_ref(), "radius,angle\n2,north\n");
    assert_eq!(Scene::from_table(text, &["angle"]).unwrap().bodies, [Body::circle(2.0)]);
}

#[test]
fn manual_describes_every_field() {
    let manual = include_str!("../../../docs/files-and-flags.md");
    let table = manual.split_once("## A body's fields").unwrap().1.split_once("\n## ").unwrap().0;
    for name in crate::scene::fields::names() {
        assert!(table.contains(&format!("`{name}`")), "{name}");
    }
}

#[test]
fn static_body_too_heavy_to_state_keeps_its_density() {
    let ground = Body::rect(1e9, 1e9).density(1e3).fixed();
    assert_eq!(read(&written(&[ground])), [ground]);
}

prop_compose! {
    fn any_body()(
        signed in prop::array::uniform9(prop_oneof![-1e3_f32..1e3, -1e-30_f32..1e-30, Just(0.0)]),
        positive in prop::array::uniform7(1e-3_f32..1.0),
        bits in any::<[u32; 3]>(),
        tag in any::<u64>(),
        is in any::<[bool; 9]>(),
        kind in prop::sample::select(&[Kind::Dynamic, Kind::Kinematic, Kind::Static]),
    ) -> Body {
        let shaking = Oscillation::new(vec2(signed[6], signed[7]), positive[6]).phase(signed[8]);
        Body {
            shape: if is[0] { Shape::circle(positive[0]) } else { Shape::rect(positive[0], positive[1]) },
            position: vec2(signed[0], signed[1]),
            velocity: vec2(signed[2], signed[3]),
            kind: Some(kind),
            mass: is[1].then_some(positive[2]),
            density: (!is[1]).then_some(positive[2]),
            friction: positive[3],
            restitution: positive[4],
            layer: bits[0],
            mask: bits[1],
            static_for: bits[2],
            sensor: is[2],
            senses_all: is[2] && is[3],
            listens: is[4],
            tag,
            acceleration: vec2(signed[4], signed[5]),
            gravity_scale: signed[0],
            damping: positive[5],
            max_speed: is[5].then_some(positive[1]),
            oscillation: (is[6] && kind == Kind::Kinematic).then_some(shaking),
            one_way: vec2(signed[3], signed[1]),
            surface_speed: signed[5],
            group: (tag % 1000) as u32,
            stays_awake: tag % 5 == 0,
            orientation: signed[6],
            omega: if is[7] || kind == Kind::Static { 0.0 } else { signed[7] },
            inertia: is[8].then_some(positive[3]),
            rotation_locked: is[7],
            angular_damping: positive[4],
            rolling_friction: crate::space::Each([positive[6]]),
            target_velocity: vec2(signed[8], signed[2]),
            max_acceleration: positive[0],
            youngs_modulus: is[3].then_some(1e9 * positive[1]),
            poisson_ratio: 0.5 * positive[2],
            cohesion: positive[5],
            material: is[4].then(|| crate::material::MaterialName::new("glass, 1,5 mm").unwrap()),
            hold: if is[7] { vec2(signed[1], signed[4]) } else { vec2(0.0, 0.0) },
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn output_reads_back_exactly(bodies in prop::collection::vec(any_body(), 0..5)) {
        let by_mass: Vec<_> = bodies.iter().map(|body| Body { mass: Some(body.get_mass()), density: None, ..*body }).collect();
        prop_assert_eq!(read(&written(&bodies)), by_mass);
    }

    #[test]
    fn arrays_read_back_as_a_table_does(bodies in prop::collection::vec(any_body(), 0..5)) {
        let arrays = crate::scene::write_columns(&bodies);
        prop_assert_eq!(crate::scene::read_columns(bodies.len(), &arrays).unwrap(), read(&written(&bodies)));
    }

    #[test]
    fn toml_reads_every_field_as_csv_does(body in any_body()) {
        let mut draft = Draft::spelling_out(&body);
        let values = crate::scene::fields::FIELDS.iter().map(|field| (field.name, field.get(&mut draft).to_string()));
        let keys: String = values.filter(|(_, value)| !value.is_empty()).map(|(name, value)| match name {
            "kind" | "material" => format!("{name} = {value:?}\n"),
            _ => format!("{name} = {value}\n"),
        }).collect();
        let is_rigid = body.youngs_modulus.is_none() && !body.is_wall();
        let world = format!("world.contact = '{}'\nmaterial.name = 'glass, 1,5 mm'", if is_rigid { "rigid" } else { "hertz" });
        let scene = Scene::from_toml(&format!("{world}\n[[body]]\n{keys}"), "scene.toml").unwrap();
        prop_assert_eq!(scene.bodies, read(&written(&[body])));
    }

    #[test]
    fn any_text_gives_valid_bodies_or_an_error_with_the_files_name(
        text in "(x,radius\n|radius;tag\r\n)?[-0-9.,;\"# \t\r\né\u{feff}]{0,30}",
    ) {
        match Scene::from_csv(&text, "bodies.csv") {
            Ok(scene) => prop_assert!(scene.bodies.iter().all(|body| body.validate().is_ok())),
            Err(error) => prop_assert!(error.to_string().starts_with("bodies.csv")),
        }
    }
}

#[test]
fn every_shape_reads_back_exactly_and_as_a_spreadsheet_saves_it() {
    let scene = "[[body]]\nradius = 0.5\nlength = 2\n[[body]]\npoints = [[0, 0], [1.5, 0], [0, 1e-1]]\nradius = 0.25\n\
                 [[body]]\nchain = [[0, 0], [1, 0], [1, 1]]\nclosed = true\n\
                 [[body]]\n[[body.parts]]\nradius = 1\nx = -2\n[[body.parts]]\npoints = [[0, 0], [1, 0], [0, 1]]\nangle = 0.5\n";
    let shapes = |scene: &Scene| scene.bodies().iter().map(Body::get_shape).collect::<Vec<_>>();
    let (scene, mut table) = (Scene::from_toml(scene, "shapes").unwrap(), Vec::new());
    super::write_bodies(&mut table, &(0..).zip(scene.bodies().iter().copied()).collect::<Vec<_>>()).unwrap();
    assert_eq!(shapes(&Scene::from_csv(str::from_utf8(&table).unwrap(), "out").unwrap()), shapes(&scene));
    let german = "Radius;Length;Points\n0,5;2;NA\n0,25;;[[0, 0], [1.5, 0], [0, 0.1]]\n";
    assert_eq!(shapes(&Scene::from_csv(german, "german").unwrap()), shapes(&scene)[..2]);
    for (row, cause) in [
        ("1,\"[[0, 0], [1, 0]\",", "spelled as in TOML"),
        (",\"[[0, 0], [1], [1, 1]]\",", "point 2"),
        (",,\"[{ radius = 1, mass = 2 }]\"", "mass"),
        ("1,,[{ radius = 1 }]", "left out when parts is given"),
    ] {
        let message = Scene::from_csv(&format!("radius,points,parts\n{row}\n"), "bad").unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
