//! The program while it runs.

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::folder::Folder;

/// It only turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(300);
pub const ENDLESS: &str = "--steps 1000000000000";

/// A process that ends with the test, even a failed one.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Running {
    pub fn start(folder: &Folder, arguments: &str) -> Self {
        Self::of(&mut folder.command(arguments))
    }

    pub fn of(command: &mut Command) -> Self {
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    pub fn wait_until(&mut self, is_ready: impl Fn() -> bool) {
        let start = Instant::now();
        while !is_ready() {
            assert!(self.0.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE, "it ended early, or hangs");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// The exit status, stdout and stderr.
    pub fn finish(mut self) -> (Option<i32>, String, String) {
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

#[test]
fn what_is_past_the_solver_is_warned_of_once_by_id() {
    let boxes = "body = [{ radius = 1, kind = 'static' }, { x = 5, width = 1, height = 1 }, \
        { x = 5, y = 1, width = 1, height = 1, mass = 1e4 }]";
    let spring = "link = [{ a = 1, b = 0, kind = 'spring', frequency = 100 }]";
    let output = Folder::with(&[("a.toml", &format!("{boxes}\n{spring}"))]).try_run("a.toml --steps 2");
    let stderr = String::from_utf8_lossy(&output.stderr);
    let [weight, spring] = stderr.lines().collect::<Vec<_>>()[..] else { panic!("{stderr}") };
    assert!(weight.contains("warning: body 2 has 10000 times the mass of body 1") && weight.contains("try substeps"));
    assert!(spring.contains("warning: the spring from body 1 to body 0") && output.status.success());
}
