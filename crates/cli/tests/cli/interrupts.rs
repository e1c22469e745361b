//! Runs that are signalled or killed.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Command;
use std::time::{Duration, Instant};

use shingle::scene::Simulation;
use shingle::{Backend, Snapshot, World};

use crate::folder::Folder;
use crate::running::{ENDLESS, PATIENCE, Running};

pub fn step_of(folder: &Folder, snapshot: &str) -> u64 {
    let snapshot = Snapshot::load(folder.path(snapshot)).unwrap();
    Simulation::restore(&snapshot, World::builder().backend(Backend::Cpu)).unwrap().world().steps()
}

#[test]
fn interrupted_run_writes_the_files_of_a_run_of_that_many_steps() {
    let run = "net --bodies 30 --out out.csv --trace trace.csv --contacts contacts.csv --links links.csv \
               --forces forces.csv --loads loads.csv --totals totals.csv --fields a.vti --cells 2,2 \
               --events events.csv --save a.shingle --png a.png --gif a.gif --size 40,30 --vtk series --every 97";
    for (backend, signal, status) in [("cpu", "INT", 130), ("cpu", "TERM", 143), ("gpu", "INT", 130)] {
        let (cut, whole) = (Folder::with(&[]), Folder::with(&[]));
        let mut running =
            Running::start(&cut, &format!("run {run} {ENDLESS} --checkpoint 50 --backend {backend} --json"));
        running.wait_until(|| cut.path("a.shingle").exists());
        running.signal(signal);
        let (code, printed, noted) = running.finish();

        let step = step_of(&cut, "a.shingle");
        assert_eq!(code, Some(status), "{noted}");
        assert!(noted.contains(&format!("interrupted after step {step};")), "{noted}");
        assert_eq!(serde_json::from_str::<serde_json::Value>(&printed).unwrap()["steps"], step);
        whole.run_on(backend, &format!("{run} --steps {step}"));
        assert_eq!(cut.names(), whole.names());
        let files = whole.names().into_iter().filter(|name| name != "series");
        for name in files.chain(["series/series.pvd".to_owned(), format!("series/step-{step:06}.vtu")]) {
            assert!(fs::read(cut.path(&name)).unwrap() == fs::read(whole.path(&name)).unwrap(), "{name} on {backend}");
        }
    }
}

#[test]
fn killed_run_goes_on_from_its_checkpoint_to_the_same_bits() {
    for backend in ["cpu", "gpu"] {
        let folder = Folder::with(&[]);
        let run = format!("run pile --bodies 300 {ENDLESS} --save a.shingle --checkpoint 23 --backend {backend}");
        let mut running = Running::start(&folder, &run);
        running.wait_until(|| folder.path("a.shingle").exists());
        drop(running);

        let step = step_of(&folder, "a.shingle");
        assert!(step > 0 && step.is_multiple_of(23), "{step}");
        folder.run_on(backend, "a.shingle --steps 40 --out resumed.csv");
        folder.run_on(backend, &format!("pile --bodies 300 --steps {} --out whole.csv", step + 40));
        assert!(folder.read("resumed.csv") == folder.read("whole.csv"), "{backend}");
    }
}

#[test]
fn second_signal_ends_the_run_at_once_and_leaves_no_draft() {
    for (second, status) in [("INT", 130), ("TERM", 143)] {
        let folder = Folder::with(&[("a.png", "earlier picture")]);
        // So large a picture keeps the run busy for seconds after the first signal, with the series still a draft.
        let run = format!("run gas --bodies 30 {ENDLESS} --backend cpu --png a.png --size 8192,8192 --vtk series");
        let mut running = Running::start(&folder, &format!("{run} --save a.shingle --checkpoint 5"));
        running.wait_until(|| folder.path("a.shingle").exists());
        running.signal("INT");
        let mut line = String::new();
        BufReader::new(running.0.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(line.contains("interrupt again"), "{line}");
        running.signal(second);
        assert_eq!(running.finish().0, Some(status));
        assert_eq!(folder.names(), ["a.png", "a.shingle"]);
        assert_eq!(folder.read("a.png"), "earlier picture");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn run_whose_terminal_closes_writes_its_outputs() {
    let folder = Folder::with(&[]);
    let run = format!(
        "exec \"$SHINGLE\" run gas --bodies 30 {ENDLESS} --backend cpu --save a.shingle --checkpoint 5 --out out.csv"
    );
    let mut terminal = Command::new("script");
    terminal.args(["-qc", &run, "/dev/null"]).env("SHINGLE", env!("CARGO_BIN_EXE_shingle")).env("SHELL", "/bin/sh");
    Running::of(terminal.current_dir(folder.path(""))).wait_until(|| folder.path("a.shingle").exists());
    let start = Instant::now();
    while folder.names() != ["a.shingle", "out.csv"] {
        assert!(start.elapsed() < PATIENCE, "{:?}", folder.names());
        std::thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(folder.rows("out.csv").len(), 34);
}

#[test]
fn signal_while_the_scene_loads_leaves_earlier_results() {
    let folder = Folder::with(&[("out.csv", "earlier results")]);
    assert!(Command::new("mkfifo").arg(folder.path("slow.csv")).status().unwrap().success());
    let running = Running::start(&folder, "run slow.csv --out out.csv --backend cpu");
    // This returns once the program reads the pipe.
    let _writer = fs::File::options().write(true).open(folder.path("slow.csv")).unwrap();
    running.signal("INT");
    assert_eq!(running.finish().0, Some(130));
    assert_eq!((folder.file_count(), folder.read("out.csv").as_str()), (2, "earlier results"));
}

#[test]
fn interrupted_bench_leaves_nothing() {
    let folder = Folder::with(&[]);
    let mut running = Running::start(&folder, "bench --bodies 100,200,300");
    BufReader::new(running.0.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    running.signal("INT");
    assert_eq!((running.finish().0, folder.names()), (Some(130), Vec::new()));
}
