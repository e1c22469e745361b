//! Cuts what a kernel cannot reach out of its text. Some compilers inline every call before they drop dead code, which
//! would make a lean kernel as slow to compile as a full one.

use crate::layout::{HAS_GENERIC_JOINTS, HAS_HULLS};

/// How the `if` statements start that only a feature enters.
const GUARDS: [(u32, &str); 3] = [
    (HAS_HULLS, "if has_hulls(pair) {"),
    (HAS_HULLS, "if has(COMPILED_FEATURES, HAS_HULLS) && "),
    (HAS_GENERIC_JOINTS, "if is_generic {"),
];

pub(super) fn pruned(source: &str, features: u32) -> String {
    let is_dead =
        |line: &str| GUARDS.iter().any(|&(feature, guard)| features & feature == 0 && line.starts_with(guard));
    let (mut kept, mut lines) = (String::new(), source.lines());
    while let Some(line) = lines.next() {
        if is_dead(line.trim_start()) {
            let end = line.replace(line.trim_start(), "}");
            lines.find(|line| *line == end);
        } else {
            kept.extend([line, "\n"]);
        }
    }
    if features & HAS_HULLS != 0 || !kept.contains("pair.hulls") {
        return kept;
    }
    // Every copy of a pair would carry its two empty hulls.
    let kept = kept.replace("    hulls: HullPair,\n    ", "    ").replace("other, HullPair(), ", "other, ");
    kept.replace("pair.hulls", "no_hulls") + "var<private> no_hulls: HullPair;\n"
}
