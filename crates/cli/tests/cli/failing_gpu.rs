//! Runs on a GPU whose driver resets, or refuses a pass or memory.

use std::fs::File;
use std::process::Command;

use crate::driver::{self, Fault};
use crate::folder::Folder;
use crate::interrupts::step_of;
use crate::running::{ENDLESS, Running};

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
    let arguments = format!("run gas --bodies 100 {ENDLESS} --save last.shingle --checkpoint 5");
    let mut running = Running::of(&mut on_faulty_driver(&folder, &arguments));
    running.wait_until(|| folder.path("last.shingle").exists());
    let _reset = Fault::new(folder.path(""), "reset-at-vkGetSemaphoreCounterValue");
    let (status, _, noted) = running.finish();
    assert!(status == Some(1) && noted.contains("the GPU device failed: it was lost"), "{noted}");
    assert_eq!(folder.run("last.shingle --steps 1")["bodies"], 104);
}

#[test]
fn run_takes_the_cpu_and_says_so_when_the_gpu_refuses_a_pass() {
    let folder = Folder::with(&[]);
    let mut run = on_faulty_driver(&folder, "run gas --bodies 100 --steps 3 --json");
    let _refusal = Fault::new(folder.path(""), "refuse-solve");
    let summary: serde_json::Value = serde_json::from_slice(&run.output().unwrap().stdout).unwrap();
    assert_eq!(summary["backend"], "cpu");
    let noted = folder.read(MESSAGES);
    assert!(noted.contains("warning: the CPU steps this world") && !noted.contains("no hardware"), "{noted}");
}

#[test]
fn run_that_runs_out_of_memory_writes_its_outputs_as_of_the_last_step() {
    // Two crowds that ignore themselves, and meet after about fifty steps.
    let crowds = ["0,0,0,1,2\n".repeat(1400), "-6,0,1,2,1\n".repeat(1400)].concat().replace('\n', ",0.5\n");
    let folder = Folder::with(&[("crowds.csv", &format!("x,y,vx,layer,mask,radius\n{crowds}"))]);
    let arguments =
        "run crowds.csv --gravity 0,0 --dt 0.1 --substeps 1 --steps 90 --save a.shingle --checkpoint 2 --out out.csv";
    let mut running = Running::of(&mut on_faulty_driver(&folder, arguments));
    running.wait_until(|| folder.path("a.shingle").exists());
    let _shortage = Fault::new(folder.path(""), "no-memory");
    let (status, _, noted) = running.finish();
    let step = step_of(&folder, "a.shingle");
    assert!(
        status == Some(1) && noted.contains("out of GPU memory") && noted.contains(&format!("step {step},")),
        "{noted}"
    );
    assert!((folder.column("out.csv", "x")[2799] - (0.1 * step as f64 - 6.0)).abs() < 1e-3 && step > 40, "{step}");
}
