//! Runs that are signalled or killed.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use shingle::scene::Simulation;
use shingle::{Backend, Snapshot, World};

use crate::folder::Folder;

/// It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(300);
const ENDLESS: &str = "--steps 1000000000000";

/// A process that ends with the test, even a failed one.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Running {
    fn start(folder: &Folder, arguments: &str) -> Self {
        Self(folder.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    fn wait_until(&mut self, is_ready: impl Fn() -> bool) {
        let start = Instant::now();
        while !is_ready() {
            assert!(self.0.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE, "it ended early, or hangs");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// The exit status, stdout and stderr.
    fn finish(mut self) -> (Option<i32>, String, String) {
        let start = Instant::now();
        while self.0.try_wait().unwrap().is_none() {
            assert!(start.elapsed() < PATIENCE, "it did not stop");
            std::thread::sleep(Duration::from_millis(2));
        }
        let (mut printed, mut noted) = (String::new(), String::new());
        self.0.stdout.as_mut().unwrap().read_to_string(&mut printed).unwrap();
        self.0.stderr.as_mut().unwrap().read_to_string(&mut noted).unwrap();
        (self.0.wait().unwrap().code(), printed, noted)
    }
}

pub fn step_of(folder: &Folder, snapshot: &str) -> u64 {
    let snapshot = Snapshot::load(folder.path(snapshot)).unwrap();
    Simulation::restore(&snapshot, World::builder().backend(Backend::Cpu)).unwrap().world().steps()
}

#[test]
fn interrupted_run_writes_the_files_of_a_run_of_that_many_steps() {
    let run = "net --bodies 30 --out out.csv --trace trace.csv --contacts contacts.csv --links links.csv \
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
        let mut running = Running::start(&folder, &run);
        running.wait_until(|| folder.file_count() > 1);
        running.signal("INT");
        let mut line = String::new();
        BufReader::new(running.0.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(line.contains("interrupt again"), "{line}");
        running.signal(second);
        assert_eq!(running.finish().0, Some(status));
        assert_eq!((folder.names(), folder.read("a.png")), (vec!["a.png".to_owned()], "earlier picture".to_owned()));
    }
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
