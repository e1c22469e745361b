//! Angles, spin, and the forces that a run reports.

use std::fs;

use shingle::{Settings, Snapshot};

use crate::folder::Folder;

const BACKENDS: [&str; 2] = ["cpu", "gpu"];

fn header(folder: &Folder, table: &str) -> String {
    folder.read(table).lines().next().unwrap().to_owned()
}

fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

#[test]
fn flags_set_rotation_passes_and_islands() {
    let folder = Folder::with(&[("a.csv", "radius\n1")]);
    folder.run("a.csv --steps 1 --rotation --passes 5 --no-islands --save a.shingle");
    let settings = Snapshot::load(folder.path("a.shingle")).unwrap().settings();
    assert_eq!(settings, Settings::default().rotation(true).passes(5).islands(false));

    folder.run("a.shingle --steps 1 --islands --save a.shingle");
    assert_eq!(Snapshot::load(folder.path("a.shingle")).unwrap().settings(), settings.islands(true));
    assert_eq!(folder.try_run("a.csv --islands --no-islands").status.code(), Some(2));
}

#[test]
fn warning_names_bodies_by_their_ids_once_and_its_advice_ends_it() {
    let table = "y,width,height,mass,kind\n-0.5,9,1,,static\n0.5,1,1,1,\n1.5,1,1,10000,";
    let folder = Folder::with(&[("a.csv", table)]);
    let warned = |flags| String::from_utf8(folder.try_run(&format!("a.csv --steps 5 {flags}")).stderr).unwrap();
    let warning = warned(String::new());
    assert_eq!(warning.matches("body 2 has 10000 times the mass of body 1").count(), 1, "{warning}");
    let advised = warning.split_once("substeps = ").and_then(|(_, rest)| rest.split(',').next()).unwrap();
    assert!(!warned(format!("--substeps {advised}")).contains("warning"));
}

#[test]
fn every_output_has_angles_or_none_does() {
    let source = "[[source]]\nfrom = [0, 0]\nto = [3, 3]\nrate = 1\nwidth = 1\nheight = 1\nangle = [0, 1]";
    let slope = "radius,width,height,angle,kind\n,9,1,0.1,static";
    let folder = Folder::with(&[("plain.csv", "radius\n1"), ("slope.csv", slope), ("later.toml", source)]);
    for (scene, has_angles) in
        [("plain.csv", false), ("plain.csv --rotation", true), ("slope.csv", true), ("later.toml", true)]
    {
        folder.run(&format!("{scene} --steps 1 --out out.csv --trace trace.csv --vtk series"));
        let ending = if has_angles { ",angle,omega" } else { "" };
        assert_eq!(header(&folder, "trace.csv"), format!("step,id,x,y,vx,vy{ending}"), "{scene}");
        assert!(header(&folder, "out.csv").ends_with(&format!("sensor{ending}")), "{scene}");
        let first_frame = fs::read(folder.path("series/step-000000.vtu")).unwrap();
        assert_eq!(String::from_utf8_lossy(&first_frame).contains("Name=\"omega\""), has_angles, "{scene}");
    }
}

#[test]
fn imported_omega_needs_rotation_and_the_error_says_where() {
    let folder = Folder::with(&[("a.toml", "[[import]]\nfile = 'b.csv'"), ("b.csv", "radius,omega\n1,0\n1,2")]);
    let output = folder.try_run("a.toml --out out.csv");
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("b.csv, line 3: omega is 2") && message.contains("--rotation"), "{message}");
    assert_eq!((output.status.code(), folder.file_count()), (Some(1), 2));
    assert_eq!(folder.run("a.toml --steps 1 --rotation")["bodies"], 2);
}

#[test]
fn kinetic_energy_includes_the_spin_of_dynamic_bodies() {
    let table = "x,vx,radius,mass,inertia,omega,kind\n0,1,0.5,4,,2,\n5,0,1,1,3,-2,\n9,0,1,1,,7,kinematic";
    let summary = Folder::with(&[("a.csv", table)]).run("a.csv --steps 0 --rotation");
    assert_eq!(summary["kinetic_energy"], 2.0 + 1.0 + 6.0);
}

#[test]
fn overlap_is_that_of_the_turned_boxes() {
    // A diamond's corner is 0.1 deep in a square. The two bars' upright bounds overlap, but the bars do not.
    let table = "x,width,height,angle\n0,2,2,0\n2.3142136,2,2,0.7853982\n20,6,0.2,0.8\n21,6,0.2,0.8";
    let summary = Folder::with(&[("a.csv", table)]).run("a.csv --steps 1 --gravity 0,0 --dt 1e-4 --rotation");
    assert_eq!(summary["contacts"], 1);
    assert_near(summary["overlap_mean"].as_f64().unwrap(), 0.1, 1e-4);
    assert_near(summary["overlap_max"].as_f64().unwrap(), 0.1, 1e-4);
}

#[test]
fn spin_is_traced_and_the_last_table_reads_back_exactly() {
    let folder = Folder::with(&[("a.csv", "x,width,height,angle,omega,inertia\n0,2,1,1,-8,0.3")]);
    for backend in BACKENDS {
        folder.run_on(backend, "a.csv --steps 60 --every 30 --rotation --trace trace.csv --out out.csv");
        assert_eq!(folder.column("trace.csv", "omega"), [-8.0, -8.0]);
        for (angle, expected) in folder.column("trace.csv", "angle").into_iter().zip([-3.0, -7.0]) {
            assert_near(angle, expected, 1e-3);
        }
        folder.run_on(backend, "out.csv --steps 0 --rotation --out again.csv");
        assert_eq!(folder.read("again.csv"), folder.read("out.csv"));
    }
}

#[test]
fn forces_and_loads_hold_a_box_on_a_slope() {
    let (sine, cosine) = 0.3_f64.sin_cos();
    let table = format!(
        "x,y,width,height,angle,mass,friction,kind\n0,0,20,1,0.3,,0.8,static\n{},{cosine},2,1,0.3,2,0.8,\n50,0,1,1,0,,,static",
        -sine
    );
    let folder = Folder::with(&[("a.csv", &table)]);
    for backend in BACKENDS {
        let flags = "--steps 70 --every 30 --gravity 0,-10 --rotation --forces forces.csv --loads loads.csv";
        folder.run_on(backend, &format!("a.csv {flags}"));
        assert_eq!(header(&folder, "forces.csv"), "a,b,px,py,fx,fy");
        assert_eq!(header(&folder, "loads.csv"), "step,id,fx,fy,torque");
        assert_eq!((folder.column("forces.csv", "a"), folder.column("forces.csv", "b")), (vec![0.0; 2], vec![1.0; 2]));
        assert_eq!(folder.column("loads.csv", "step"), [30.0, 60.0]);

        let (points, load) = (folder.rows("forces.csv"), &folder.rows("loads.csv")[1]);
        let torques =
            points.iter().map(|row| row.number("px") * row.number("fy") - row.number("py") * row.number("fx"));
        let sum = |column| folder.column("forces.csv", column).iter().sum::<f64>();
        for (column, of_points, expected) in
            [("fx", sum("fx"), 0.0), ("fy", sum("fy"), -20.0), ("torque", torques.sum(), 20.0 * sine)]
        {
            assert_near(of_points, expected, 0.2);
            assert_near(load.number(column), expected, 0.2);
        }
    }
}

#[test]
fn run_of_no_steps_has_no_forces_or_loads() {
    let folder = Folder::with(&[]);
    folder.run("pyramid --bodies 6 --steps 0 --forces forces.csv --loads loads.csv");
    assert_eq!((folder.rows("forces.csv").len(), folder.rows("loads.csv").len()), (0, 0));
}

#[test]
fn bench_times_a_batch_asleep() {
    let folder = Folder::with(&[]);
    let flags = "bench --scenes pile --bodies 1 --worlds 3 --sleep --warm-up 100 --gpu-only --json";
    let output = folder.command(flags).output().unwrap();
    let results: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let measured = &results["measurements"][0];
    assert!(results["worlds"] == 3 && results["sleep"] == true, "{results}");
    assert!(measured["substeps"] == 8 && measured["dispatches_per_step"] == 1, "{results}");
    assert!(!String::from_utf8_lossy(&output.stderr).contains("backends do not cross"), "only one was timed");
}

#[test]
fn bench_times_a_scene_with_rotation() {
    let folder = Folder::with(&[]);
    let output = folder.command("bench --scenes gas --bodies 16 --rotation --json").output().unwrap();
    let results: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(results["rotation"] == true && results["measurements"][0]["ms_per_step"].as_f64() > Some(0.0));
    let table = String::from_utf8_lossy(&output.stderr);
    assert!(table.contains("rotation: on") && table.contains("backends do not cross"), "{table}");
}
