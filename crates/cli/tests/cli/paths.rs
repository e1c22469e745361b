//! Outputs whose paths lead to input, through links, or to files that must not be written.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::folder::Folder;
use crate::running::{ENDLESS, Running};

const TABLE: &str = "radius\n1\n";
const FLAGS: [&str; 10] =
    ["--out", "--trace", "--contacts", "--forces", "--loads", "--links", "--events", "--save", "--png", "--gif"];

fn assert_refused(folder: &Folder, arguments: &str, status: i32, expected: &str) {
    let before = folder.names();
    // A refusal that came after the run would never come.
    let (code, _, message) = Running::start(folder, &format!("run {arguments} {ENDLESS} --backend cpu")).finish();
    assert!(code == Some(status) && message.contains(expected), "{arguments} gave: {message}");
    assert_eq!(folder.names(), before, "{arguments}");
}

#[test]
fn no_output_replaces_an_import_however_its_path_is_spelled() {
    let folder = Folder::with(&[("first.csv", TABLE), ("grains.shingle", TABLE)]);
    for name in ["model", "series"] {
        fs::create_dir(folder.path(name)).unwrap();
    }
    let scene = "import = [{ file = '../first.csv' }, { file = 'linked.csv' }]";
    fs::write(folder.path("model/a.toml"), scene).unwrap();
    symlink("../grains.shingle", folder.path("model/linked.csv")).unwrap();
    symlink("model/linked.csv", folder.path("soft.shingle")).unwrap();
    symlink(".", folder.path("here")).unwrap();
    fs::hard_link(folder.path("grains.shingle"), folder.path("hard.shingle")).unwrap();
    fs::hard_link(folder.path("grains.shingle"), folder.path("series/step-000000.vtu")).unwrap();

    for path in ["grains.shingle", "model/../grains.shingle", "here/grains.shingle", "soft.shingle", "hard.shingle"] {
        for flag in FLAGS {
            assert_refused(&folder, &format!("model/a.toml {flag} {path}"), 2, "linked.csv, which the scene imports");
        }
    }
    assert_refused(&folder, "model/a.toml --vtk series", 2, "--vtk could replace model/linked.csv");
    assert_eq!(folder.read("grains.shingle"), TABLE);
    assert_eq!(folder.run("model/a.toml --steps 1 --out model/grains.csv")["bodies"], 2);
}

#[test]
fn read_only_output_is_refused_before_the_run() {
    let folder = Folder::with(&[("kept.shingle", "earlier results"), ("series.pvd", "earlier series")]);
    for name in folder.names() {
        fs::set_permissions(folder.path(&name), fs::Permissions::from_mode(0o444)).unwrap();
    }
    for flag in FLAGS {
        let expected = "kept.shingle: cannot write: it is read-only";
        assert_refused(&folder, &format!("gas --bodies 9 {flag} kept.shingle"), 1, expected);
    }
    assert_refused(&folder, "gas --bodies 9 --vtk .", 1, "series.pvd: cannot write: it is read-only");
    assert_eq!(folder.read("kept.shingle"), "earlier results");
}

#[test]
fn dangling_link_is_followed() {
    let folder = Folder::with(&[]);
    for (link, target) in [("latest.csv", "run-7.csv"), ("latest", "run-7")] {
        symlink(target, folder.path(link)).unwrap();
    }
    assert_refused(&folder, "gas --out latest.csv --trace run-7.csv", 2, "--out and --trace are both");
    assert_refused(&folder, "gas --out run-7/series.pvd --vtk latest", 2, "--vtk and --out are both");
    folder.run("gas --bodies 9 --steps 1 --out latest.csv --vtk latest");
    assert!(folder.path("latest.csv").is_symlink() && folder.path("latest").is_symlink());
    assert!(folder.rows("run-7.csv").len() == 13 && folder.path("run-7/series.pvd").is_file());
}
