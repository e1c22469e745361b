//! Links shaders that are written with WESL's imports into plain WGSL.
//!
//! It knows as much of WESL as the shaders use: `import package::path::{names};`, and `@if(entry_point)` before an
//! import. `preprocess.rs` has the rest. Names are kept as they are, so that a driver's messages can be read, and so
//! must not clash within a pass.

use std::collections::{BTreeMap, BTreeSet};

struct Import {
    /// The only entry point for which it holds.
    condition: Option<String>,
    module: String,
    name: String,
}

#[derive(Default)]
struct Module {
    imports: Vec<Import>,
    /// Each declaration's text, by its name.
    items: BTreeMap<String, String>,
}

/// Modules by their paths, such as `math::vector`.
pub(super) struct Package(BTreeMap<String, Module>);

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// The words of a text, but for those that name a member or an attribute.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let paths = text.split(|letter| !is_in_word(letter) && !matches!(letter, '.' | '@'));
    paths.filter_map(|path| path.split(['.', '@']).next()).filter(|word| !word.is_empty())
}

/// A module's imports and declarations.
fn statements(source: &str) -> Vec<String> {
    let (mut all, mut text, mut depth) = (Vec::new(), String::new(), 0);
    for line in source.lines() {
        text.extend([line, "\n"]);
        depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
        if depth == 0 && line.ends_with([';', '}']) {
            all.push(std::mem::take(&mut text));
        }
    }
    all
}

impl Module {
    fn parse(source: &str) -> Self {
        let mut module = Self::default();
        for text in statements(source) {
            if let Some((before, path)) = text.split_once("import package::") {
                let (path, names) = path.rsplit_once("::").expect("an import names a module");
                let condition = words(before).next().map(str::to_owned);
                let import =
                    |name: &str| Import { condition: condition.clone(), module: path.into(), name: name.into() };
                module.imports.extend(words(names).map(import));
            } else {
                let is_keyword = |word: &&str| matches!(*word, "fn" | "struct" | "const" | "alias" | "var");
                let is_qualifier =
                    |word: &&str| matches!(*word, "storage" | "read_write" | "uniform" | "private" | "workgroup");
                let name = words(&text).skip_while(|word| !is_keyword(word)).skip(1).find(|word| !is_qualifier(word));
                module.items.insert(name.expect("a declaration has a name").to_owned(), text);
            }
        }
        module
    }
}

impl Package {
    pub fn new<'a>(sources: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self(sources.into_iter().map(|(path, source)| (path.replace('/', "::"), Module::parse(source))).collect())
    }

    /// The module that declares what a word means in the module at `path`.
    fn home<'a>(&'a self, path: &'a str, word: &str, entry: &str) -> Option<&'a str> {
        let module = &self.0[path];
        let holds =
            |import: &&Import| import.name == word && import.condition.as_ref().is_none_or(|only| only == entry);
        let imported = || module.imports.iter().find(holds).map(|import| import.module.as_str());
        module.items.contains_key(word).then_some(path).or_else(imported)
    }

    #[cfg(test)]
    pub fn declaration(&self, path: &str, name: &str) -> &str {
        &self.0[path].items[name]
    }

    /// An entry point, and every declaration that it needs.
    pub fn link(&self, entry: &str) -> String {
        let declares = |module: &Module| module.items.get(entry).is_some_and(|text| text.starts_with("@compute"));
        let (root, _) = self.0.iter().find(|(_, module)| declares(module)).expect("the entry point exists");
        let (mut needed, mut unread) = (BTreeSet::new(), vec![(root.as_str(), entry)]);
        while let Some((path, name)) = unread.pop() {
            if needed.insert((path, name)) {
                let used = words(&self.0[path].items[name]);
                unread.extend(used.filter_map(|word| Some((self.home(path, word, entry)?, word))));
            }
        }
        needed.into_iter().map(|(path, name)| self.0[path].items[name].as_str()).collect()
    }
}

/// Linked WGSL with each alias written out. naga 30 takes an alias for a type of its own, and then gives Metal arrays that do
/// not convert, and HLSL the same helper twice.
pub(super) fn without_aliases(linked: &str) -> String {
    fn definition(line: &str) -> Option<(&str, &str)> {
        line.strip_prefix("alias ")?.strip_suffix(';')?.split_once(" = ")
    }
    fn write_out(text: &str, aliases: &BTreeMap<&str, &str>, plain: &mut String) {
        for piece in text.split_inclusive(|letter| !is_in_word(letter)) {
            let word = piece.trim_end_matches(|letter| !is_in_word(letter));
            match aliases.get(word) {
                Some(meaning) => write_out(meaning, aliases, plain),
                None => plain.push_str(word),
            }
            plain.push_str(&piece[word.len()..]);
        }
    }
    let (aliases, mut plain) = (linked.lines().filter_map(definition).collect(), String::new());
    let others = linked.split_inclusive('\n').filter(|line| !line.starts_with("alias "));
    others.for_each(|line| write_out(line, &aliases, &mut plain));
    plain
}

#[cfg(test)]
mod tests {
    use super::super::passes::Pass;
    use super::super::sources::{PACKAGE, files};
    use super::*;

    fn modules() -> impl Iterator<Item = (&'static String, &'static Module)> {
        PACKAGE.0.iter().filter(|(path, _)| files().any(|(file, _)| file.replace('/', "::") == **path))
    }

    #[test]
    fn linking_follows_imports_and_leaves_out_the_rest() {
        let root = "import package::math::a::{one,\n two};\n@if(other) import package::b::three;\n\
                    @if(main) import package::math::a::three;\n@compute\nfn main() {\n x.two = one(three);\n}";
        let a = "fn one() {}\nfn two() {}\nconst three = four;\nvar<private> four: u32;";
        let linked = Package::new([("root", root), ("math/a", a), ("b", "const three = 3;")]).link("main");
        let expected = "var<private> four: u32;\nfn one() {}\nconst three = four;\n@compute\nfn main() {\n x.two = one(three);\n}\n";
        assert_eq!(linked, expected);
    }

    #[test]
    fn an_alias_is_written_out_through_others_and_in_whole_words() {
        let linked = "alias Rows = array<Row, 2>;\nalias Row = vec2f;\nfn f(a: Rows) -> RowCount { Row(); }\n";
        assert_eq!(without_aliases(linked), "fn f(a: array<vec2f, 2>) -> RowCount { vec2f(); }\n");
    }

    #[test]
    fn each_shader_imports_just_what_it_uses() {
        let is_shared = |word: &str| {
            PACKAGE.0.values().any(|module| module.items.get(word).is_some_and(|text| !text.starts_with("@compute")))
        };
        for (path, module) in modules() {
            let mut foreign = BTreeSet::new();
            for text in module.items.values() {
                let declarations = |word| {
                    [format!("let {word} "), format!("var {word} "), format!("const {word} "), format!("{word}: ")]
                };
                let starts_word =
                    |(at, _): (usize, &str)| !text[..at].ends_with(is_in_word) && !text[..at].ends_with("case ");
                let is_local = |word| declarations(word).iter().any(|form| text.match_indices(form).any(starts_word));
                let is_foreign = |&word: &_| is_shared(word) && !module.items.contains_key(word) && !is_local(word);
                foreign.extend(words(text).filter(is_foreign));
            }
            assert_eq!(foreign, module.imports.iter().map(|import| import.name.as_str()).collect(), "{path}");
            for Import { module, name, .. } in &module.imports {
                assert!(PACKAGE.0[module].items.contains_key(name), "{path} imports {module}::{name}");
            }
        }
    }

    #[test]
    fn just_the_passes_that_take_stints_get_workgroups_for_hubs() {
        for pass in Pass::ALL {
            assert_eq!(pass.takes_hubs(), PACKAGE.link(pass.entry()).contains("fn stint_of("), "{}", pass.entry());
        }
    }

    #[test]
    fn every_declaration_is_part_of_some_pass() {
        let linked: String = Pass::ALL.iter().map(|pass| PACKAGE.link(pass.entry())).collect();
        for (path, module) in modules() {
            module.items.iter().for_each(|(name, text)| assert!(linked.contains(text), "{path}::{name} is unused"));
        }
    }
}
