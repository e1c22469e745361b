//! Stages, measurements and dumps.

use std::fs;

use crate::folder::Folder;

/// A grain of weight 20 rests on the floor. Another falls into a sink once its shelf is gone.
const SCENE: &str = r#"
world = { gravity = [0, -10] }
body = [
    { y = 0.5, radius = 0.5, mass = 2 },
    { x = 9, y = 0.5, radius = 0.5, mass = 3 },
    { y = -0.5, width = 4, height = 1, kind = "static" },
    { x = 9, y = -0.5, width = 4, height = 1, kind = "static" },
]
sink = [{ from = [20, 0], to = [21, 1] }, { from = [8, -1], to = [10, 0] }]
probe = [{ name = "left, low", from = [-1, 0], to = [1, 2] }, { name = "=1+1", from = [4, 0], to = [5, 1] }]
stage = [{ steps = 10 }, { steps = 30, remove = [3] }]
"#;

const SPACE: &str = r#"
world = { dimensions = 3, contact = "hertz", gravity = [0, 0, 0], dt = 0.01 }
body = [
    { radius = 0.5, vz = 3, youngs_modulus = 1e6 },
    { x = 3, width = 1, height = 1, depth = 1, youngs_modulus = 1e6 },
]
probe = [{ name = "ball", from = [-1, -1, -1], to = [1, 1, 1] }]
"#;

fn noted(folder: &Folder, arguments: &str) -> (Option<i32>, String) {
    let output = folder.try_run(arguments);
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn steps_default_to_the_rest_of_the_stages() {
    let folder = Folder::with(&[("a.toml", SCENE)]);
    assert_eq!(folder.run("a.toml --save end.shingle")["steps"], 40);
    folder.run("a.toml --steps 15 --save half.shingle");
    assert_eq!(folder.run("half.shingle")["steps"], 25);
    assert!(noted(&folder, "end.shingle").1.contains("the stages have ended"));
    assert_eq!(folder.run("end.shingle --steps 2")["steps"], 2);
}

#[test]
fn probes_totals_and_sinks_have_the_steps_that_every_picks() {
    let folder = Folder::with(&[("a.toml", SCENE)]);
    folder.run("a.toml --every 20 --probes probes.csv --totals totals.csv --sinks sinks.csv");
    assert!(folder.read("probes.csv").starts_with("step,name,count,mass,packing,vx,vy,sxx,sxy,syy\n"));
    let probes = folder.rows("probes.csv");
    assert_eq!(folder.column("probes.csv", "step"), [20.0, 20.0, 40.0, 40.0]);
    assert_eq!([probes[2].text("name"), probes[3].text("name")], ["left, low", "'=1+1"]);
    assert_eq!([probes[2].number("mass"), probes[3].number("count")], [2.0, 0.0]);
    // Its weight times its radius, over the probe's area.
    assert!((probes[2].number("syy") - 2.5).abs() < 0.05 && probes[2].number("sxx").abs() < 1e-3);

    assert_eq!(folder.read("sinks.csv"), "step,sink,count,mass\n20,0,0,0.0\n20,1,0,0.0\n40,0,0,0.0\n40,1,1,3.0\n");
    assert_eq!(folder.column("totals.csv", "mass"), [5.0, 2.0]);
    assert_eq!(folder.column("totals.csv", "coordination"), [0.5, 1.0]);
    assert!((folder.column("totals.csv", "potential_energy")[1] - 10.0).abs() < 0.1);
}

#[test]
fn probe_in_3d_has_each_axis() {
    let folder = Folder::with(&[("a.toml", SPACE)]);
    folder.run("a.toml --steps 1 --probes probes.csv");
    assert!(folder.read("probes.csv").starts_with("step,name,count,mass,packing,vx,vy,vz,sxx,sxy,sxz,syy,syz,szz\n"));
    assert!((folder.column("probes.csv", "vz")[0] - 3.0).abs() < 1e-5);
}

#[test]
fn dump_has_the_last_step_or_those_picked_and_is_never_replaced_by_a_table() {
    let folder = Folder::with(&[("a.toml", SPACE)]);
    let steps = |flags: &str| {
        let (status, message) = noted(&folder, &format!("a.toml --steps 5 --dump a.dump {flags}"));
        assert_eq!((status, message.matches("leaves out 1 of the grains").count()), (Some(0), 1), "{message}");
        let dump = folder.read("a.dump");
        Vec::from_iter(dump.split("ITEM: TIMESTEP\n").skip(1).map(|frame| frame.lines().next().unwrap().to_owned()))
    };
    assert_eq!(steps("--every 2"), ["2", "4"]);
    assert_eq!(steps(""), ["5"]);

    let before = folder.read("a.dump");
    assert_eq!(noted(&folder, "a.toml --steps 5 --every 9 --dump a.dump").0, Some(2));
    for flag in ["--out", "--dump"] {
        assert_eq!(noted(&folder, &format!("a.dump --steps 0 {flag} a.dump")).0, Some(2));
    }
    folder.run("a.dump --steps 0 --out a.csv");
    assert!(folder.read("a.dump") == before && (folder.column("a.csv", "z")[0] - 0.15).abs() < 1e-5);
}

#[test]
fn field_is_around_the_last_steps_grains_and_a_series_keeps_its_first_grid() {
    let folder = Folder::with(&[("a.toml", SCENE)]);
    let head = |name: &str| String::from_utf8_lossy(&fs::read(folder.path(name)).unwrap()).into_owned();
    folder.run("a.toml --steps 0 --fields a.vti --cells 5,2");
    assert!(head("a.vti").contains(r#"WholeExtent="0 5 0 2 0 1" Origin="-0.5 0 0" Spacing="2 0.5 2""#));
    folder.run("a.toml --fields a.vti --cells 1,1");
    assert!(head("a.vti").contains(r#"Spacing="1 "#));
    folder.run("a.toml --steps 0 --fields a.vti --cells 1,1 --field-region 4,8,-3,0");
    assert!(head("a.vti").contains(r#"Origin="-3 0 0" Spacing="7 8 7""#));

    folder.run("a.toml --fields series --cells 5,2 --every 30");
    let index = folder.read("series/series.pvd");
    let names: Vec<_> = index.split('"').filter(|part| part.ends_with(".vti")).collect();
    assert_eq!(names, ["step-000000.vti", "step-000030.vti", "step-000040.vti"]);
    assert!(head("series/step-000040.vti").contains(r#"Spacing="2 0.5 2""#));
}

#[test]
fn hertz_run_reports_its_substeps_and_refuses_too_few() {
    let folder = Folder::with(&[("a.toml", SPACE)]);
    let needed = folder.run("a.toml --steps 0")["substeps"].as_u64().unwrap();
    assert_eq!(folder.run("a.toml --steps 1 --substeps 300")["substeps"], 300);
    let (status, message) = noted(&folder, &format!("a.toml --substeps {}", needed - 1));
    assert!(status == Some(1) && message.contains(&format!("at least {needed}")), "{message}");
}
