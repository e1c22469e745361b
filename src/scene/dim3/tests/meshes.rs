use std::fs;
use std::path::Path;

use glam::{Vec3, vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::super::{obj, stl};
use super::numbered;
use crate::scene::{Column, Scene, read_columns};
use crate::{Geometry, Result, Shape};

const CORNERS: [Vec3; 4] = [vec3(0.0, 0.0, 0.0), vec3(2.0, 0.0, 0.0), vec3(2.0, 1.5, 3.0), vec3(0.0, 1.5, 3.0)];
const RAMP: [[Vec3; 3]; 2] = [[CORNERS[0], CORNERS[1], CORNERS[2]], [CORNERS[0], CORNERS[2], CORNERS[3]]];
const VERTICES: &str = "v 0 0 0\nv 2 0 0\nv 2 1.5 3\nv 0 1.5 3\n";

fn ascii(triangles: &[[Vec3; 3]]) -> String {
    let vertex = |at: Vec3| format!("   vertex {:e} {:e} {:e}\n", at.x, at.y, at.z);
    let facet = |corners: &[Vec3; 3]| {
        format!(" facet normal 0 -1 0\n  outer loop\n{}  endloop\n endfacet\n", corners.map(vertex).concat())
    };
    format!("solid ramp\n{}endsolid ramp\n", triangles.iter().map(facet).collect::<String>())
}

fn binary(header: &str) -> Vec<u8> {
    let facet = |corners: &[Vec3; 3]| [&[0xff; 12], bytemuck::bytes_of(corners), &[7, 7]].concat();
    [format!("{header:80}").into_bytes(), 2_u32.to_le_bytes().to_vec(), RAMP.iter().flat_map(facet).collect()].concat()
}

fn triangles(name: &str, bytes: &[u8]) -> Result<Vec<[Vec3; 3]>> {
    let parse = if name.ends_with("stl") { stl::parse } else { obj::parse };
    let Geometry::Mesh { vertices, triangles } = parse(Path::new(name), bytes)? else { panic!("no mesh") };
    Ok(triangles.iter().map(|triangle| triangle.map(|index| vertices[index as usize])).collect())
}

#[test]
fn stl_reads_alike_however_it_was_saved() {
    let plain = ascii(&RAMP);
    let texts = [
        plain.replace('\n', "\r\n"),
        plain.replace('\n', "\r"),
        plain.to_uppercase(),
        plain.replace(" ramp", "").trim_end().to_owned(),
        plain.replace("0 -1 0", "nan -1.#IND 0").replace("  ", "\t"),
        format!("\u{feff}\n{plain}\n\n"),
        ascii(&RAMP[..1]) + &ascii(&RAMP[1..]),
        format!("{plain}\0\0\0"),
        format!("{plain}\x1a"),
        format!("{plain}# exported, with care\n"),
        plain.replacen("ramp\n", "ramp\n color 0.5 0.5 0.5\n", 1),
    ];
    let latin_1 = [b"solid tr\xe9mie", &plain.as_bytes()[10..]].concat();
    let padded = [binary(""), vec![0; 328]].concat();
    for file in texts.map(String::into_bytes).into_iter().chain([latin_1, padded, binary(""), binary("solid ramp\n")]) {
        assert_eq!(triangles("a.stl", &file).unwrap(), RAMP, "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn obj_reads_alike_however_it_was_saved() {
    for file in [
        format!("{VERTICES}f 1 2 3\nf 1 3 4"),
        format!("\u{feff}{VERTICES}f -4 -3 -2 -1 # a quad\n").replace('\n', "\r\n"),
        format!(
            "mtllib absent.mtl\n{VERTICES}vt 0.5\ng one\nusemtl steel\nf 1/1/1 2//1 3/1\no two\nf 1 3 \\\n 4\nl 2 3 4\n"
        ),
        VERTICES.replace('\n', " 0.5 0.5 0.5 1\n") + "f 1 2 3 4\n",
        format!("{VERTICES}f 1 2 3 4\n\x1a").to_uppercase(),
    ] {
        assert_eq!(triangles("a.obj", file.as_bytes()).unwrap(), RAMP, "{file}");
    }
}

#[test]
fn concave_face_never_covers_its_notch() {
    let dart = triangles("a.obj", b"v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf 1 2 3 4").unwrap();
    assert_eq!(dart.iter().map(|&[a, b, c]| 0.5 * (b - a).cross(c - a).length()).sum::<f32>(), 4.0);
    let channel = "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nf 1 2 3 4 5 6 7 8";
    assert!(triangles("a.obj", channel.as_bytes()).unwrap_err().to_string().contains("face 1 is concave"));
}

#[test]
fn stl_that_is_cut_anywhere_says_so() {
    let text = ascii(&RAMP).replace("endsolid ramp\n", "endsolid").into_bytes();
    for file in [text, binary(""), binary("solid ramp")] {
        for length in 0..file.len() {
            let message = triangles("a.stl", &file[..length]).unwrap_err().to_string();
            assert!(message.starts_with("a.stl") && message.contains("cut off"), "at {length}: {message}");
        }
    }
}

#[test]
fn obj_that_is_cut_within_any_face_says_so() {
    let file = include_str!("../../../../scenes/funnel.obj");
    let (first_face, whole) = (file.find("\nf ").unwrap() + 1, triangles("a.obj", file.as_bytes()).unwrap());
    for cut in (first_face..file.len()).map(|length| &file[..length]).filter(|cut| !cut.ends_with('\n')) {
        match triangles("a.obj", cut.as_bytes()) {
            // Only a cut between two faces cannot be told.
            Ok(read) => assert!(file[cut.len()..].starts_with('\n') && whole.starts_with(&read), "{cut}"),
            Err(error) => assert!(error.to_string().contains("cut off"), "{cut}: {error}"),
        }
    }
}

#[test]
fn damaged_file_names_the_cause() {
    for (name, file, expected) in [
        ("a.obj", format!("{VERTICES}f 1 2 3\nf 1 3"), "line 6: a face needs three vertices; is the file cut off?"),
        ("a.obj", "# ramp\nv 0 0 0\nv 2 0".to_owned(), "line 3: a vertex must be three numbers"),
        ("a.obj", format!("{VERTICES}f 1 2 3"), "line 5: its last line has no line ending"),
        ("a.obj", format!("{VERTICES}f 1 2 3 4\nv 1 2 3"), "seems cut off; if it is whole, end that line"),
        ("a.obj", VERTICES.to_owned(), "it has no faces; the file is cut off"),
        ("a.obj", format!("{VERTICES}f 1 2 5"), "a vertex that is not there"),
        ("a.obj", format!("{VERTICES}f 0 1 2"), "a vertex that is not there"),
        ("a.stl", ascii(&RAMP).replace("1.5", "1,5"), "line 6: this vertex has a comma"),
        ("a.obj", VERTICES.replace('.', ",") + "f 1 2 3\n", "line 3: this vertex has a comma"),
        ("a.stl", ascii(&RAMP).replace("1.5", "1;5"), "triangle 1: "),
        ("a.stl", ascii(&RAMP).replace('\n', " "), "line 1: this ASCII STL has whole facets on one line"),
        ("a.stl", ascii(&RAMP) + "sol", "cut off"),
        (
            "a.obj",
            format!("{VERTICES}f 1 2 3\nsurf 0 1 0 1 1 2 3 4\n"),
            "line 6: this is a free-form surface; export as",
        ),
        ("a.stl", VERTICES.repeat(9), "neither a binary STL nor an ASCII one"),
    ] {
        let message = triangles(name, file.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn utf_16_is_refused_by_name() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    for (name, text) in [("a.stl", ascii(&RAMP)), ("a.obj", format!("{VERTICES}f 1 2 3\n"))] {
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let path = folder.path().join(name);
            fs::write(&path, Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(bytes)))?;
            assert!(Shape::load_mesh(path, 1.0).unwrap_err().to_string().contains("this is UTF-16 text"));
        }
    }
    Ok(())
}

#[test]
fn arrays_make_each_mesh_once_for_each_scale() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("a.obj");
    fs::write(&file, "v 0 0 0\nv 7.25 0 0\nv 0 0 1\nf 1 2 3\n")?;
    let spelled = "{ vertices = [[0, 0, 0], [7.25, 0, 0], [0, 1, 0]], triangles = [[0, 1, 2]] }";
    let meshes = [file.to_str().unwrap(), spelled].repeat(3).into_iter().map(String::from).collect();
    let scales = vec![1.0, 1.0, 1.0, 1.0, 2.0, 2.0];
    let bodies = read_columns(6, &[("mesh", Column::Lists(meshes)), ("scale", Column::Numbers(scales.clone()))])?;
    assert!(bodies.iter().zip(scales).all(|(body, scale)| body.shape.half_extent().x == 3.625 * scale));
    // Each making is one claim.
    for body in &bodies[..2] {
        body.shape.release();
        assert!(body.shape.geometry().is_none());
    }
    Ok(())
}

#[test]
fn table_names_a_meshs_file_from_wherever_it_is_written() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let path = |name| folder.path().join(name);
    fs::create_dir(path("results"))?;
    fs::write(path("ramp, mm.STL"), ascii(&RAMP.map(|corners| corners.map(|at| 1000.0 * at))))?;
    fs::write(path("in.csv"), "z,mesh,scale\n1,\"ramp, mm.STL\",0.001\n2,\"ramp, mm.STL\",0.001\n")?;
    let scene = Scene::load(path("in.csv"))?;
    assert!(scene.bodies[0].shape.half_extent().abs_diff_eq(0.5 * CORNERS[2], 1e-6));
    assert_eq!(scene.imports(), [path("ramp, mm.STL")]);
    for (table, cell) in [("out.csv", ",\"ramp, mm.STL\",0.001,"), ("results/out.csv", "ramp, mm.STL\",0.001,")] {
        let table = path(table);
        scene.mesh_files().write_bodies(fs::File::create(&table)?, &numbered(&scene.bodies), &table)?;
        assert!(fs::read_to_string(&table)?.contains(cell));
        assert_eq!(Scene::load(&table)?.bodies[1].shape, scene.bodies[1].shape);
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn any_damage_gives_triangles_or_an_error_with_the_files_name(
        format in 0..3_usize,
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(b"\0\n \\/#-.019efv\xff")), 1..5),
    ) {
        let obj = format!("{VERTICES}f 1 2 3 4\nf -1 -2 -3").into_bytes();
        let (name, mut file) = [("a.stl", ascii(&RAMP).into_bytes()), ("a.stl", binary("")), ("a.obj", obj)][format].clone();
        damage.iter().for_each(|(place, byte)| *place.get_mut(&mut file) = *byte);
        match triangles(name, &file) {
            Ok(triangles) => prop_assert!(!triangles.is_empty()),
            Err(error) => prop_assert!(error.to_string().starts_with(name)),
        }
    }
}
