//! Links and sleep.

use crate::folder::Folder;

/// Body 1 hangs from a point and carries body 0. Body 2 is too heavy for its rope.
const HANGING: &str = "
link = [
    { a = 1, b = 0 },
    { a = 1, anchor = [0, 0], kind = 'rope' },
    { a = 2, anchor = [5, 0], kind = 'rope', break_force = 5 },
]
body = [{ y = -4, radius = 0.5 }, { y = -2, radius = 0.5 }, { x = 5, y = -2, radius = 0.5 }]
";

fn run_on(folder: &Folder, backend: &str, arguments: &str) -> String {
    let output = folder.command(&format!("run {arguments} --backend {backend}")).output().unwrap();
    let notes = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{notes}");
    notes
}

#[test]
fn links_are_written_with_their_forces_and_breaks_and_survive_a_snapshot() {
    for backend in ["cpu", "gpu"] {
        let folder = Folder::with(&[("hanging.toml", HANGING)]);
        let notes = run_on(&folder, backend, "hanging.toml --steps 60 --events e.csv --save s.shingle --out o.csv");
        assert!(notes.contains("--out cannot hold links"), "{notes}");
        let events = folder.rows("e.csv");
        let events: Vec<_> = events.iter().map(|row| ["event", "a", "b"].map(|column| row.text(column))).collect();
        assert_eq!(events, [["broke", "2", "2"]]);

        assert!(!run_on(&folder, backend, "s.shingle --steps 60 --links l.csv").contains("cannot hold"));
        let rows = folder.rows("l.csv");
        let links: Vec<_> = rows.iter().map(|row| ["a", "b", "kind", "broken"].map(|key| row.text(key))).collect();
        assert_eq!(links, [["0", "1", "rod", "false"], ["1", "", "rope", "false"], ["2", "", "rope", "true"]]);
        for (row, force) in rows.iter().zip([9.8, 19.6, 0.0]) {
            assert!((row.number("force") - force).abs() < 0.1, "{backend}: {} for {force}", row.number("force"));
            assert_eq!(row.number("length"), 2.0);
        }
    }
}

#[test]
fn bodies_sleep_only_when_asked_to() {
    let folder = Folder::with(&[("rest.csv", "y,radius,mass\n1,0.5,1\n0,0.5,0")]);
    for backend in ["cpu", "gpu"] {
        for (flag, sleeps) in [("", 0), ("--sleep", 1)] {
            run_on(&folder, backend, &format!("rest.csv --steps 90 --events e.csv {flag}"));
            assert_eq!(folder.read("e.csv").matches(",slept,0,0,").count(), sleeps, "{backend}");
        }
    }
}

#[test]
fn pictures_and_films_show_links() {
    let bodies = &HANGING[HANGING.find("body =").unwrap()..];
    let folder = Folder::with(&[("with.toml", HANGING), ("without.toml", bodies)]);
    for name in ["with", "without"] {
        folder.run(&format!("{name}.toml --steps 0 --size 60,60 --png {name}.png --gif {name}.gif"));
    }
    for format in ["png", "gif"] {
        let read = |name| std::fs::read(folder.path(&format!("{name}.{format}"))).unwrap();
        assert_ne!(read("with"), read("without"));
    }
}
