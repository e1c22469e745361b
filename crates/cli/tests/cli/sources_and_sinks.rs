use std::collections::HashSet;

use crate::folder::Folder;

const WEIGHTLESS: &str = "[world]\ngravity = [0, 0]\n";
const SOURCE: &str = "[[source]]\nfrom = [0, 0]\nto = [6, 3]\nradius = [0.3, 0.4]\n";

/// Grains land on a belt that carries them into a sink, so they leave while in contact and their slots are reused.
const BELT: &str = "
body = [{ y = -0.5, width = 1000, height = 1, kind = 'kinematic', vx = 5, friction = 1 }]
source = [{ from = [0, 1], to = [5, 3], rate = 15, radius = [0.2, 0.3], vy = -3, friction = 1 }]
sink = [{ from = [8, 0], to = [9, 9] }]
";

#[test]
fn source_keeps_its_rate_until_its_count() {
    let scene = format!("{WEIGHTLESS}{SOURCE}rate = 25\ncount = 40\nvy = 20");
    let folder = Folder::with(&[("a.toml", &scene)]);
    assert_eq!(folder.run("a.toml --steps 60")["bodies"], 25);
    assert_eq!(folder.run("a.toml --steps 200")["bodies"], 40);
}

#[test]
fn crowded_sources_warn_and_never_pour_into_a_body() {
    let sensor = "[[body]]\nradius = 50\nsensor = true\n";
    let scene = format!("{WEIGHTLESS}{sensor}{SOURCE}rate = 500\n{SOURCE}rate = 500\nseed = 1");
    let folder = Folder::with(&[("a.toml", &scene)]);
    let output = folder.try_run("a.toml --steps 60 --out out.csv --events events.csv --event-kinds started");
    assert!(String::from_utf8_lossy(&output.stderr).contains("behind its rate"));
    assert!(folder.rows("out.csv").len() > 10);
    assert_eq!(folder.rows("events.csv").len(), 0);
}

#[test]
fn sink_takes_fast_bodies_on_its_layers_and_no_others() {
    let scene = "
        sink = [{ from = [10, -9], to = [10.01, 9], mask = 1 }]
        body = [
            { radius = 0.1, vx = 1000, mask = 0 },
            { radius = 0.1, vx = 1000, y = 2, layer = 2 },
            { radius = 0.1, vx = 1000, y = 8, vy = 200 },
            { radius = 0.1, x = 10, y = -5, kind = 'static' },
        ]";
    let folder = Folder::with(&[("a.toml", scene)]);
    folder.run("a.toml --steps 3 --gravity 0,0 --out out.csv");
    assert_eq!(folder.column("out.csv", "id"), [1.0, 2.0, 3.0]);
}

#[test]
fn wrapping_round_does_not_cross_a_sink_in_the_middle() {
    let scene = "sink = [{ from = [9, 0], to = [11, 1] }]\nbody = [{ radius = 0.1, x = 19, y = 0.5, vx = 6 }]";
    let folder = Folder::with(&[("a.toml", scene)]);
    assert_eq!(folder.run("a.toml --steps 60 --gravity 0,0 --periodic 20,0")["bodies"], 1);
    assert_eq!(folder.run("a.toml --steps 120 --gravity 0,0 --periodic 20,0")["bodies"], 0);
}

#[test]
fn events_keep_their_order_and_pairing_as_slots_are_reused() {
    let folder = Folder::with(&[("a.toml", BELT)]);
    let summary = folder.run("a.toml --steps 600 --events events.csv --contacts contacts.csv");
    assert!(summary["bodies"].as_u64().unwrap() < 60);
    let rows = folder.rows("events.csv");
    let keys: Vec<_> = rows.iter().map(|row| ["step", "a", "b"].map(|column| row.number(column) as u64)).collect();
    assert!(keys.is_sorted() && keys.iter().all(|[_, a, b]| a < b) && keys.iter().any(|[.., b]| *b > 120));

    let mut touching = HashSet::new();
    for (row, [_, a, b]) in rows.iter().zip(keys) {
        let is_in_turn =
            if row.text("event") == "started" { touching.insert((a, b)) } else { touching.remove(&(a, b)) };
        assert!(is_in_turn, "{a} and {b}");
    }
    let contacts = folder.rows("contacts.csv");
    assert_eq!(touching, contacts.iter().map(|row| (row.number("a") as u64, row.number("b") as u64)).collect());
}

#[test]
fn run_in_pieces_gives_the_same_files_as_one_run() {
    let folder = Folder::with(&[("a.toml", BELT)]);
    let outputs = "--out out.csv --events events.csv --trace trace.csv --every 7 --save a.shingle";
    let rows = |name| folder.read(name).split_once('\n').unwrap().1.to_owned();
    folder.run(&format!("a.toml --steps 240 {outputs}"));
    let whole = ["out.csv", "events.csv", "trace.csv"].map(rows);

    // Many short pieces, so that some end on a step in which a body is poured or taken.
    let (mut events, mut trace) = (String::new(), String::new());
    for (scene, steps) in [("a.toml", 150)].into_iter().chain([("a.shingle", 3); 30]) {
        folder.run(&format!("{scene} --steps {steps} {outputs}"));
        events += &rows("events.csv");
        trace += &rows("trace.csv");
    }
    assert_eq!([rows("out.csv"), events, trace], whole);
}
