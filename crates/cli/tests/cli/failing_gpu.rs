//! Runs on a GPU whose driver resets, or refuses a pass.

use std::fs::File;
use std::process::Command;

use crate::driver::{self, Fault};
use crate::folder::Folder;

/// The file that takes the program's standard error.
pub const MESSAGES: &str = "messages";

pub fn on_faulty_driver(folder: &Folder, arguments: &str) -> Command {
    let mut command = folder.command(arguments);
    driver::install(&folder.path(""), &mut command);
    command.stderr(File::create(folder.path(MESSAGES)).unwrap());
    command
}

#[test]
fn driver_reset_ends_a_run_with_an_error_and_leaves_its_checkpoint() {
    let folder = Folder::with(&[]);
    let arguments = "run gas --bodies 100 --steps 100000000 --save last.shingle --checkpoint 5";
    let mut run = on_faulty_driver(&folder, arguments).spawn().unwrap();
    while !folder.path("last.shingle").exists() && run.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let _reset = Fault::new(folder.path(""), "reset-at-vkGetSemaphoreCounterValue");
    assert_eq!(run.wait().unwrap().code(), Some(1));
    assert!(folder.read(MESSAGES).contains("error: the GPU device failed: it was lost"), "{}", folder.read(MESSAGES));
    assert_eq!(folder.run("last.shingle --steps 1")["bodies"], 104);
}

#[test]
fn run_takes_the_cpu_and_says_so_when_the_gpu_refuses_a_pass() {
    let folder = Folder::with(&[]);
    let mut run = on_faulty_driver(&folder, "run gas --bodies 100 --steps 3 --json");
    let _refusal = Fault::new(folder.path(""), "refuse-solve");
    let summary: serde_json::Value = serde_json::from_slice(&run.output().unwrap().stdout).unwrap();
    assert_eq!(summary["backend"], "cpu");
    assert!(folder.read(MESSAGES).contains("warning: the CPU steps this world"), "{}", folder.read(MESSAGES));
}
