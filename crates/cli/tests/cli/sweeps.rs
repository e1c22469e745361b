//! `--sweep` and `--adapter`.

use crate::folder::Folder;

fn scene(friction: f32, seed: u32, gravity: f32) -> String {
    format!(
        "world = {{ rotation = true, gravity = [0, {gravity}] }}\n\
         body = [{{ y = -0.5, width = 30, height = 1, kind = 'static' }}, {{ x = 6, y = 2, radius = 0.3, friction = {friction} }},\n\
         {{ x = 8, y = 2, width = 1, height = 0.2, friction = {friction} }}]\n\
         link = [{{ a = 1, anchor = [5, 2] }}]\n\
         joint = [{{ kind = 'hinge', a = 2, at = [8.4, 2] }}]\n\
         fill = [{{ from = [0, 0], to = [3, 3], count = 9, radius = [0.3, 0.4], friction = {friction}, seed = {seed} }}]\n\
         source = [{{ from = [-3, 1], to = [-1, 2], rate = 30, radius = 0.2, friction = {friction}, seed = {seed} }}]\n\
         sink = [{{ from = [-3, 0], to = [-2, 0.5] }}]\n\
         probe = [{{ name = '=bin', from = [0, 0], to = [3, 1] }}]"
    )
}

const TABLES: [&str; 11] =
    ["out", "trace", "contacts", "forces", "loads", "probes", "totals", "sinks", "links", "joints", "events"];

#[test]
fn every_table_of_a_sweep_is_the_solo_runs_tables_in_the_order_of_worlds() {
    let rows = [(0.1, 0, -9.0), (0.8, 3, -30.0)];
    let solo = rows.map(|(friction, seed, gravity)| scene(friction, 1 + seed, gravity));
    let sweep: String = rows.iter().map(|(friction, seed, gravity)| format!("{friction},{seed},{gravity}\n")).collect();
    let folder = Folder::with(&[
        ("all.toml", &scene(0.5, 1, -1.0)),
        ("0.toml", &solo[0]),
        ("1.toml", &solo[1]),
        ("rows.csv", &format!("friction,seed,gravity_y\n{sweep}")),
    ]);
    let run = |name: &str, more: &str| {
        let tables = TABLES.map(|table| format!("--{table} {name}-{table}.csv")).join(" ");
        folder.run(&format!("{name}.toml --steps 50 --every 10 {tables} {more}"))
    };
    let (all, alone) = (run("all", "--sweep rows.csv"), [run("0", ""), run("1", "")]);
    assert_eq!((all["worlds"].as_u64(), alone[0].get("worlds")), (Some(2), None));
    assert_eq!(all["contacts"], alone.iter().map(|one| one["contacts"].as_u64().unwrap()).sum::<u64>());
    for table in TABLES {
        let texts = ["0", "1"].map(|name| folder.read(&format!("{name}-{table}.csv")));
        let mut expected = vec![format!("world,{}", texts[0].lines().next().unwrap())];
        for (world, text) in texts.iter().enumerate() {
            assert!(text.lines().count() > 1, "{table}");
            expected.extend(text.lines().skip(1).map(|line| format!("{world},{line}")));
        }
        assert_eq!(Vec::from_iter(folder.read(&format!("all-{table}.csv")).lines()), expected, "{table}");
    }
}

#[test]
fn a_bad_sweep_or_adapter_is_refused_before_anything_is_written() {
    let files = [("a.csv", "x,radius\n0,1\n"), ("bad.csv", "friction\n0\n-1\n"), ("rows.csv", "friction\n0\n")];
    let folder = Folder::with(&files);
    folder.run("a.csv --steps 0 --save a.shingle");
    for (arguments, message) in [
        ("a.csv --sweep bad.csv --out b.csv", "bad.csv, line 3: world 1: friction is -1"),
        ("a.csv --sweep missing.csv", "missing.csv: cannot read"),
        ("a.csv --sweep rows.csv --out rows.csv", "--sweep and --out are both"),
        ("a.csv --sweep rows.csv --out a.csv", "the scene and --out are both"),
        ("a.csv --sweep rows.csv --png b.png", "cannot be used with"),
        ("a.csv --sweep rows.csv --checkpoint 3", "cannot be used with"),
        ("a.csv --sweep rows.csv --chains", "cannot be used with"),
        ("a.csv --backend cpu --adapter 0", "--backend cpu uses none"),
        ("a.shingle --sweep rows.csv", "is a snapshot"),
        ("a.csv --adapter 99 --out b.csv", "adapter is 99; it must be at most"),
    ] {
        let output = folder.command(&format!("run {arguments}")).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(message), "{arguments}: {said}");
    }
    assert_eq!(folder.file_count(), 4);
    files.iter().for_each(|(name, content)| assert_eq!(folder.read(name), *content));
}

#[test]
fn the_adapter_that_devices_lists_under_a_number_is_the_one_that_runs() {
    let folder = Folder::with(&[]);
    let listed = String::from_utf8(folder.command("devices").output().unwrap().stdout).unwrap();
    let (index, line) = listed.lines().enumerate().filter(|(_, line)| line.starts_with("gpu")).last().unwrap();
    assert!(line.ends_with(&format!("--adapter {index}")), "{line}");
    let output = folder.command(&format!("run pile --bodies 4 --steps 0 --json --adapter {index}")).output().unwrap();
    let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(line.contains(summary["adapter"].as_str().unwrap()));
}
