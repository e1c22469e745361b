use shingle::{Backend, Body, World};

use crate::folder::Folder;

#[test]
#[cfg(target_os = "linux")]
fn bare_command_without_a_display_runs_a_scene_and_draws_it() {
    let folder = Folder::with(&[]);
    let output = folder.command("").output().unwrap();
    assert!(output.status.success());
    assert!(std::fs::read(folder.path("shingle.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(String::from_utf8_lossy(&output.stdout).starts_with("2504 bodies, 600 steps"));
}

#[test]
fn devices_always_lists_the_cpu() {
    let output = Folder::with(&[]).command("devices").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).lines().last().unwrap().starts_with("cpu"));
}

#[test]
fn closed_stdout_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Folder::with(&[]).command("run gas --steps 0 --backend cpu").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()), (Some(0), ""));
}

#[test]
fn summary_covers_dynamic_bodies_only() {
    let table = "x,radius,vy,mass,kind\n0,1,0,1,\n1.5,1,0,1,\n-1.25,1,0,,static\n9,1,3,2,\n20,1,7,,kinematic";
    let summary = Folder::with(&[("a.csv", table)]).run("a.csv --steps 1 --gravity 0,0 --dt 1e-6");
    for (key, expected) in [("bodies", 5.0), ("contacts", 2.0), ("overlap_mean", 0.5), ("overlap_max", 0.5)] {
        assert_eq!(summary[key].as_f64(), Some(expected), "{key}");
    }
    let summary = Folder::with(&[("a.csv", table)]).run("a.csv --steps 0");
    assert_eq!(summary["kinetic_energy"], 9.0);
    assert!((summary["rms_speed"].as_f64().unwrap() - 3_f64.sqrt()).abs() < 1e-12);
}

#[test]
fn empty_scene_reports_zeros() {
    let summary = Folder::with(&[("a.csv", "x,y,radius\n")]).run("a.csv --steps 0");
    for key in ["ms_per_step", "kinetic_energy", "rms_speed", "overlap_mean", "bytes_per_body"] {
        assert_eq!(summary[key], 0.0, "{key}");
    }
}

#[test]
fn flags_override_the_scene_and_take_negative_numbers() {
    let folder = Folder::with(&[("a.toml", "[world]\ngravity = [0, 5]\n[[body]]\nradius = 1")]);
    folder.run("a.toml --steps 4 --gravity -2,0 --dt 0.25 --out out.csv");
    assert_eq!((folder.column("out.csv", "vx"), folder.column("out.csv", "vy")), (vec![-2.0], vec![0.0]));
}

#[test]
fn trace_has_moving_bodies_at_every_nth_step() {
    let folder = Folder::with(&[("a.csv", "x,radius,kind,note\n0,1,static,a\n5,1,,b\n9,1,kinematic,c")]);
    folder.run("a.csv --ignore-columns note --steps 25 --trace trace.csv --every 10");
    assert_eq!(folder.column("trace.csv", "step"), [10.0, 10.0, 20.0, 20.0]);
    assert_eq!(folder.column("trace.csv", "id"), [1.0, 2.0, 1.0, 2.0]);
}

#[test]
fn events_put_the_sensor_first_and_have_only_the_kinds_asked_for() {
    let table = "x,radius,vx,sensor\n0,0.5,6,\n2,0.25,,true\n5,0.5,,";
    let folder = Folder::with(&[("a.csv", table)]);
    let story = |flags: &str| {
        folder.run(&format!("a.csv --steps 60 --gravity 0,0 --events events.csv {flags}"));
        let rows = folder.rows("events.csv");
        rows.iter().map(|row| ["event", "a", "b"].map(|column| row.text(column)).join(" ")).collect::<Vec<_>>()
    };
    assert_eq!(story("")[..3], ["entered 1 0", "left 1 0", "started 0 2"]);
    assert_eq!(story("--event-kinds hit,left --hit-speed 1"), ["left 1 0", "hit 0 2"]);
}

#[test]
fn table_can_be_replaced_by_its_own_later_state() {
    let folder = Folder::with(&[]);
    folder.run("gas --bodies 30 --steps 20 --out a.csv");
    let first = folder.read("a.csv");
    folder.run("a.csv --steps 0 --out a.csv");
    assert_eq!((first.lines().count(), folder.read("a.csv")), (35, first));
}

#[test]
fn plain_worlds_snapshot_opens() {
    let folder = Folder::with(&[]);
    let mut world = World::builder().backend(Backend::Cpu).build().unwrap();
    let handles = world.add_all([0.0, 5.0, 9.0].map(|x| Body::circle(1.0).at(x, 0.0))).unwrap();
    world.step_by(3).unwrap();
    world.remove(handles[1]).unwrap();
    world.snapshot().unwrap().save(folder.path("a.shingle")).unwrap();
    folder.run("a.shingle --steps 1 --trace trace.csv");
    for (column, expected) in [("step", [4.0, 4.0]), ("id", [0.0, 1.0]), ("x", [0.0, 9.0])] {
        assert_eq!(folder.column("trace.csv", column), expected);
    }
}

#[test]
fn sample_scenes_run_without_a_warning() {
    let samples = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenes")).unwrap();
    let is_scene = |path: &std::path::PathBuf| path.extension().is_some_and(|extension| extension != "obj");
    let paths: Vec<_> = samples.map(|entry| entry.unwrap().path()).filter(is_scene).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let output = Folder::with(&[]).command("run --steps 120 --backend cpu").arg(&path).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        // A slow machine also tells of its progress.
        let is_progress = |line: &str| line.starts_with("step ") && line.ends_with(" left");
        assert!(output.status.success() && said.lines().all(is_progress), "{path:?}: {said}");
    }
}
