//! The library's modules import one way.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. A module imports only those before it.
const MODULES: &str = "space wgsl layout tuning handles error range memory whole_file layers material settings geometry dynamics \
    events hook backend cpu gpu snapshot world interop scene picture";
/// The same, within `cpu`.
const CPU_MODULES: &str =
    "math narrow_phase arrays broad_phase ccd islands solver hertz edit steering query pipeline wide mod";

fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.to_owned()] };
    entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// Each file under a folder, by its path from there, with its code but for comments and tests.
fn sources(folder: &Path) -> impl Iterator<Item = (String, String)> {
    files_under(folder).into_iter().filter_map(move |file| {
        let (path, text) = (file.strip_prefix(folder).unwrap().to_str().unwrap(), fs::read_to_string(&file).unwrap());
        // Tests may build whole worlds, in files of their own or at the end of one.
        let lines = text.lines().take_while(|line| !["mod tests {", "#[test]"].contains(line));
        let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        words(path).all(|word| !["tests", "twins"].contains(&word)).then(|| (path.to_owned(), code))
    })
}

/// The first name after each `prefix`, or each name between its braces.
fn imports<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(prefix).skip(1).flat_map(|path| {
        let paths = path
            .strip_prefix('{')
            .map_or(vec![path], |list| list.split('}').take(1).flat_map(|list| list.split(',')).collect());
        paths.into_iter().filter_map(|path| words(path).next())
    })
}

#[test]
fn no_module_imports_one_above_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let exporter = |name: &str| {
        let mut exports =
            root.split("pub use ").skip(1).filter_map(|export| export.split_once(';')?.0.split_once("::"));
        exports.find(|(_, names)| words(names).any(|word| word == name)).map(|(module, _)| module)
    };
    let height = |name: &str| {
        let place = words(MODULES).position(|module| module == exporter(name).unwrap_or(name));
        place.unwrap_or_else(|| panic!("give {name} a place in MODULES"))
    };
    let mut upward = Vec::new();
    for (path, code) in sources(&source).filter(|(path, _)| path != "lib.rs") {
        let own = height(words(&path).next().unwrap());
        let above = imports(&code, "crate::").filter(|name| height(name) > own);
        upward.extend(above.map(|name| format!("{path} imports {name}")));
    }
    assert_eq!(upward, [""; 0]);
}

#[test]
fn no_stage_of_the_cpu_imports_one_above_it() {
    let height = |name: &str| {
        let place = words(CPU_MODULES).position(|module| module == name);
        place.unwrap_or_else(|| panic!("give {name} a place in CPU_MODULES"))
    };
    let mut upward = Vec::new();
    for (path, code) in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/cpu")) {
        let (own, is_at_top) = (height(words(&path).next().unwrap()), Path::new(&path).iter().count() == 1);
        let siblings = imports(&code, if is_at_top { "super::" } else { "super::super::" });
        let above = imports(&code, "crate::cpu::").chain(siblings).filter(|name| height(name) > own);
        upward.extend(above.map(|name| format!("{path} imports {name}")));
    }
    assert_eq!(upward, [""; 0]);
}
