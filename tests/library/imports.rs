//! The library's modules import one way.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. A module imports only those before it.
const MODULES: &str = "wgsl layout tuning handles error range memory whole_file layers settings geometry dynamics \
    events hook backend cpu gpu snapshot world interop scene picture";

fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.to_owned()] };
    entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The first name after each `crate::`, or each name between its braces.
fn imports(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::").skip(1).flat_map(|path| {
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
    for file in files_under(&source).iter().filter(|file| !file.ends_with("lib.rs")) {
        let path = file.strip_prefix(&source).unwrap().to_str().unwrap();
        // Tests may build whole worlds, in files of their own or at the end of one.
        if words(path).any(|word| ["tests", "twins"].contains(&word)) {
            continue;
        }
        let text = fs::read_to_string(file).unwrap();
        let lines = text.lines().take_while(|line| !["mod tests {", "#[test]"].contains(line));
        let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        let own = height(words(path).next().unwrap());
        upward.extend(imports(&code).filter(|name| height(name) > own).map(|name| format!("{path} imports {name}")));
    }
    assert_eq!(upward, [""; 0]);
}
