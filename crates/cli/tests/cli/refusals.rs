use crate::folder::Folder;

#[test]
fn refused_run_names_the_cause_and_leaves_every_file() {
    let folder = Folder::with(&[
        ("kept.csv", "earlier results"),
        ("good.csv", "radius\n1"),
        ("bad.csv", "radius\n1\n-1"),
        ("bad.shingle", "no snapshot"),
    ]);
    std::fs::write(folder.path("latin.csv"), b"Gr\xf6\xdfe\nradius\n1").unwrap();
    for (arguments, status, expected) in [
        ("bad.csv", 1, "bad.csv, line 3: radius is -1"),
        ("latin.csv", 1, "latin.csv: this is not UTF-8"),
        ("absent.csv", 1, "absent.csv: cannot read"),
        ("bad.shingle", 1, "bad.shingle"),
        ("piles", 1, "pile, gas, bed, heap"),
        ("pile --bodies 1000000000000", 1, "the limit is 16777215"),
        ("good.csv --dt -1", 1, "dt is -1"),
        ("good.csv --gravity nan,0", 1, "gravity's x is NaN"),
        ("good.csv --trace absent/trace.csv", 1, "trace.csv: cannot write"),
        ("good.csv --png new.png --size 9000,10", 1, "size is 9000 by 10"),
        ("good.csv --gif new.gif --region 0,0,0,1", 1, "region is 0 by 1"),
        ("good.csv --gif new.gif --vtk bad.csv", 1, "bad.csv is not a folder"),
        ("good.csv --png new.png --gif new.png", 2, "--png and --gif are both"),
        ("good.csv --passes 0", 1, "passes is 0"),
        ("good.csv --loads absent/loads.csv", 1, "loads.csv: cannot write"),
        ("good.csv --forces absent/forces.csv", 1, "forces.csv: cannot write"),
        ("good.csv --forces new.csv --loads new.csv", 2, "--forces and --loads are both"),
        ("good.csv --loads good.csv", 2, "the scene and --loads are both"),
        ("good.csv --forces new.csv --every 2", 2, "--loads"),
        ("good.csv --colour speed", 2, "--png"),
        ("good.csv --png new.png --colour-range 2,1", 1, "range is 2.0 to 1.0"),
        ("good.csv --png new.png --colour-bar --size 100,100", 1, "at least 200 by 120"),
        ("good.csv --png new.png --colour-bar --colour layer", 2, "no bar or range"),
        ("good.csv --probes new.csv", 1, "no [[probe]]"),
        ("good.csv --sinks new.csv", 1, "no [[sink]]"),
        ("good.csv --totals new.csv --dump new.csv", 2, "--totals and --dump are both"),
        ("good.csv --fields new.vtk --cells 2,2", 2, "ends in .vti"),
        ("good.csv --fields new.vti --cells 2,2,2", 2, "--cells has 3 numbers"),
        ("good.csv --fields new.vti --cells 9000,9000", 1, "the limit is 524288"),
        ("good.csv --fields new --cells 2,2 --field-region 0,0,0,1", 1, "extent along x is 0"),
        ("good.csv --fields new --cells 2,2 --vtk new", 2, "--fields and --vtk are both"),
        ("good.csv --fields new --cells 2,2 --trace new/series.pvd", 2, "--fields and --trace are both"),
        ("good.csv --gravity 5", 2, "two numbers"),
        ("good.csv --bodies 5", 2, "--bodies sizes a built-in scene"),
        ("good.csv --trace ./kept.csv", 2, "--out and --trace are both"),
        ("good.csv --trace new.csv --events ./new.csv", 2, "--trace and --events are both"),
        ("good.csv --contacts good.csv", 2, "the scene and --contacts are both"),
        ("kept.csv --ignore-columns note", 2, "the scene and --out are both"),
        ("good.csv --save state.bin", 2, "must end in .shingle"),
        ("good.csv --checkpoint 5", 2, "--save"),
        ("good.csv --save new.shingle --checkpoint 0", 2, "--checkpoint"),
        ("good.csv --trace new.csv --every 0", 2, "--every"),
        ("good.csv --events new.csv --event-kinds hit", 2, "--hit-speed"),
    ] {
        let output = folder.try_run(&format!("{arguments} --out kept.csv"));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains(expected), "{arguments} gave: {message}");
        assert_eq!(output.status.code(), Some(status), "{arguments}");
        assert_eq!((folder.read("kept.csv").as_str(), folder.file_count()), ("earlier results", 5), "{arguments}");
    }
}

#[test]
fn file_that_is_not_text_is_told_what_shingle_takes() {
    let folder = Folder::with(&[]);
    for (name, start, cure) in [
        ("a.XLSX", &b"PK\x03\x04\x14\0\x06\0\x08\0\xa4\x9b"[..], "export the sheet as CSV"),
        ("a.npy", b"\x93NUMPY\x01\0", "numpy.savetxt"),
        ("a.csv.gz", b"\x1f\x8b\x08\0", "unpack it"),
        ("a.h5", b"\x89HDF\r\n", "save it as one of those"),
    ] {
        std::fs::write(folder.path(name), start).unwrap();
        let output = folder.try_run(name);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains(name) && message.contains("takes a CSV table") && message.contains(cure), "{message}");
        assert_eq!(output.status.code(), Some(1));
    }
}
