//! The one command on 3D scenes.

use std::fs;

use crate::folder::Folder;

const FLOOR: &str = "v -9 0 -9\nv 9 0 -9\nv 9 0 9\nv -9 0 9\nf 1 2 3 4\n";
const ROLLING: &str = "world = { dimensions = 3, gravity = [0, -10, 0] }\n\
    body = [{ y = 0.5, radius = 0.5, mass = 2, vz = 1, wx = 2 }, { mesh = 'floor.obj' }]";

fn folder() -> Folder {
    Folder::with(&[("floor.obj", FLOOR), ("roll.toml", ROLLING), ("flat.csv", "x,y,radius\n0,0,1")])
}

#[test]
fn tables_have_the_columns_of_space() {
    let folder = folder();
    let summary = folder.run("roll.toml --steps 60 --trace t --contacts c --forces f --loads l --events e --out o");
    for (table, header) in [
        ("t", "step,id,x,y,z,vx,vy,vz,qx,qy,qz,qw,wx,wy,wz"),
        ("c", "a,b,nx,ny,nz,depth,impulse"),
        ("f", "a,b,px,py,pz,fx,fy,fz"),
        ("l", "step,id,fx,fy,fz,tx,ty,tz"),
        ("e", "step,event,a,b,nx,ny,nz,depth"),
    ] {
        assert!(folder.read(table).lines().next() == Some(header) && !folder.rows(table).is_empty(), "{table}");
    }
    // It has rolled 1 along z, and so turned by 2 about x, and its weight of 20 is that far from the floor's origin.
    assert!((folder.column("o", "qx")[0] - 1_f64.sin()).abs() < 0.01);
    assert!((folder.column("l", "tx")[59] - 20.0).abs() < 0.6);
    assert!((summary["kinetic_energy"].as_f64().unwrap() - 1.4).abs() < 0.02);
}

#[test]
fn run_goes_on_from_its_table_and_from_its_snapshot() {
    let folder = folder();
    folder.run("roll.toml --steps 20 --out whole.csv");
    folder.run("roll.toml --steps 10 --out half.csv --save half.shingle");
    folder.run("half.csv --steps 0 --out again.csv");
    assert!(
        folder.read("again.csv") == folder.read("half.csv") && folder.rows("half.csv")[1].text("mesh") == "floor.obj"
    );

    // A snapshot holds the mesh itself, and so does a table that is made from it.
    fs::remove_file(folder.path("floor.obj")).unwrap();
    folder.run("half.shingle --steps 10 --out resumed.csv");
    assert!(
        ["y", "z", "qx"]
            .iter()
            .all(|column| folder.column("resumed.csv", column) == folder.column("whole.csv", column))
    );
    assert_eq!(folder.run("resumed.csv --steps 5")["contacts"], 1);
}

#[cfg(unix)]
#[test]
fn table_that_is_written_through_a_link_finds_its_mesh_from_either_folder() {
    let folder = folder();
    fs::create_dir(folder.path("results")).unwrap();
    for (link, target, file) in [("results/a.csv", "../a.csv", "a.csv"), ("b.csv", "results/b.csv", "results/b.csv")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
        folder.run(&format!("roll.toml --steps 1 --out {link}"));
        assert!([link, file].iter().all(|table| folder.run(&format!("{table} --steps 1"))["contacts"] == 1));
    }
}

#[test]
fn table_with_the_name_of_a_3d_scene_is_what_runs_but_a_folder_is_not() {
    let folder = Folder::with(&[("wall", "x,y,radius\n0,0,1")]);
    fs::create_dir(folder.path("silo")).unwrap();
    assert_eq!(folder.run("wall --steps 0")["bodies"], 1);
    folder.run("silo --bodies 5 --steps 0");
}

#[test]
fn series_has_a_still_mesh_once_and_a_moving_one_in_every_frame() {
    let folder = folder();
    for (scene, files) in [("roll.toml", 1), ("mill --bodies 10", 3)] {
        folder.run(&format!("{scene} --steps 20 --vtk {files} --gif film.gif --size 40,30 --camera 1,1,0 --cut z=0"));
        assert_eq!(folder.read(&format!("{files}/series.pvd")).matches("-meshes.vtu").count(), 3);
        assert_eq!(fs::read_dir(folder.path(&files.to_string())).unwrap().count(), 4 + files);
    }
}

#[test]
fn flags_of_the_other_dimension_and_an_output_over_a_mesh_are_wrong_usage() {
    let folder = folder();
    for (arguments, expected) in [
        ("roll.toml --gravity 0,-1", "--gravity has 2 numbers, and this scene is 3D; give 3"),
        ("flat.csv --periodic 9,9,9", "--periodic has 3 numbers, and this scene is 2D; give 2"),
        ("roll.toml --png a.png --region 0,0,1,1", "--region has 4 numbers, and this scene is 3D; give 6"),
        ("flat.csv --png a.png --cut z=0", "--camera and --cut are for 3D scenes"),
        ("roll.toml --out floor.obj", "would replace floor.obj"),
    ] {
        let output = folder.try_run(arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(expected), "{arguments}: {message}");
    }
    assert!(folder.file_count() == 3 && folder.read("floor.obj") == FLOOR);
}
