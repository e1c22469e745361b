//! Outputs that run out of room. A limit on a file's size stands in for a full disk, which takes privileges to make.

use std::process::Command;

use crate::folder::Folder;
use crate::interrupts::step_of;

/// The error of a run that must fail, in which no file may pass this many blocks of 512 bytes.
fn error_within(blocks: u32, folder: &Folder, arguments: &str) -> String {
    let script = format!("ulimit -f {blocks} && exec \"$0\" run {arguments}");
    let mut command = Command::new("sh");
    let output = command.args(["-c", &script, env!("CARGO_BIN_EXE_shingle")]).current_dir(folder.path("")).output();
    let output = output.unwrap();
    let error = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(1), "{error}");
    error
}

#[test]
fn table_that_does_not_fit_is_named_and_the_snapshot_is_written() {
    // Long numbers make the table larger than the snapshot.
    let fields = ["vx", "vy", "ax", "ay", "friction", "restitution", "damping", "gravity_scale", "mass", "max_speed"];
    let fields = fields.map(|field| format!("{field} = 1.2345678e-4\n")).concat();
    let scene = format!("[[fill]]\nfrom = [0, 0]\nto = [900, 900]\ncount = 1000\nradius = [0.1, 0.2]\n{fields}");
    let folder = Folder::with(&[("a.toml", &scene), ("out.csv", "earlier results")]);
    let error = error_within(320, &folder, "a.toml --steps 3 --backend cpu --out out.csv --save a.shingle");
    assert!(error.contains("out.csv: cannot write") && !error.contains("a.shingle"), "{error}");
    assert_eq!((step_of(&folder, "a.shingle"), folder.read("out.csv").as_str()), (3, "earlier results"));
    assert_eq!(folder.names(), ["a.shingle", "a.toml", "out.csv"]);
}

#[test]
fn output_that_fills_the_disk_stops_the_run_and_the_others_are_kept() {
    for (backend, growing) in [
        ("cpu", "--trace"),
        ("gpu", "--trace"),
        ("cpu", "--event-kinds active --events"),
        ("cpu", "--gif"),
        ("cpu", "--loads"),
    ] {
        let folder = Folder::with(&[("grows", "earlier results")]);
        let scene = "mixer --bodies 100";
        let run = format!("{scene} --steps 1000000 --backend {backend} --out out.csv --save a.shingle {growing} grows");
        let error = error_within(400, &folder, &run);
        let step = step_of(&folder, "a.shingle");
        assert!(error.contains("grows: cannot write") && error.contains(&format!("after step {step},")), "{error}");
        assert_eq!(folder.names(), ["a.shingle", "grows", "out.csv"]);
        assert!(step < 1_000_000 && folder.read("grows") == "earlier results");
        folder.run_on(backend, &format!("{scene} --steps {step} --out whole.csv"));
        assert_eq!(folder.read("out.csv"), folder.read("whole.csv"));
    }
}

#[test]
fn checkpoint_that_does_not_fit_leaves_the_one_before() {
    let scene = "[[source]]\nfrom = [0, 0]\nto = [90, 9]\nradius = 0.1\nrate = 600";
    let folder = Folder::with(&[("a.toml", scene)]);
    let error = error_within(100, &folder, "a.toml --backend cpu --save a.shingle --checkpoint 10");
    let step = step_of(&folder, "a.shingle");
    assert!(error.matches("a.shingle: cannot write").count() == 1, "{error}");
    assert!(step > 0 && error.contains(&format!("after step {},", step + 10)), "{error}");
    assert_eq!(folder.names(), ["a.shingle", "a.toml"]);
}
