//! Makes one dimension's text of a shader.
//!
//! `@if(dim2)` or `@if(dim3)` at the start of a line keeps the next import, declaration, statement, member or argument
//! for that dimension alone, as in WESL. `@unroll` is our own. It writes out each turn of a
//! `for (var k = first; k < end; k++)`, so that what `k` indexes stays in registers on every driver, and so that a software
//! adapter does not count the turns against its limit.

const OURS: &str = if cfg!(dim3) { "@if(dim3)" } else { "@if(dim2)" };
const THEIRS: &str = if cfg!(dim3) { "@if(dim2)" } else { "@if(dim3)" };

/// Takes lines up to the end of the item that starts with the next.
fn item<'a>(lines: &mut impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let (mut taken, mut depth) = (Vec::new(), 0);
    for line in lines {
        taken.push(line);
        depth += line.matches(['{', '(']).count() as isize - line.matches(['}', ')']).count() as isize;
        if depth == 0 && line.ends_with([';', '}', ',']) {
            break;
        }
    }
    taken
}

/// A bound is a literal, or a constant that `known` declares.
fn value_of(bound: &str, known: &str) -> u32 {
    let declared = known.rsplit_once(&format!("const {bound}: u32 = ")).and_then(|(_, rest)| rest.split(';').next());
    declared.unwrap_or(bound).trim_end_matches('u').parse().expect("an unrolled loop has constant bounds")
}

/// Without comments and empty lines. `known` has the constants that bound unrolled loops.
pub(super) fn preprocessed(source: &str, known: &str) -> String {
    let code = source.lines().filter_map(|line| line.split("//").next()).map(str::trim_end);
    let (mut text, mut lines) = (String::new(), code.filter(|line| !line.is_empty()).peekable());
    while let Some(&line) = lines.peek() {
        let (indent, start) = line.split_at(line.len() - line.trim_start().len());
        if start.starts_with(THEIRS) {
            item(&mut lines);
        } else if let Some(header) = start.strip_prefix("@unroll for (var ") {
            let [name, "=", first, _, "<", end, ..] = header.split(' ').collect::<Vec<_>>()[..] else {
                panic!("cannot unroll {start}");
            };
            let body = item(&mut lines)[1..].join("\n");
            let [first, end] = [first, end].map(|bound| value_of(bound.trim_end_matches(';'), known));
            for turn in first..end {
                text += &format!("{indent}{{\n{indent}    const {name} = {turn}u;\n");
                text += &preprocessed(&body, &format!("{known}const {name}: u32 = {turn};"));
            }
        } else {
            let kept = start.strip_prefix(OURS).unwrap_or(start).trim_start();
            text.extend(if kept.is_empty() { [""; 3] } else { [indent, kept, "\n"] });
            lines.next();
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_dimensions_items_are_kept() {
        let source = format!(
            "{THEIRS}\nfn a() {{\n  b();\n}}\n{OURS}\nfn c(\n  {THEIRS} d: f(1,\n 2),\n  {OURS} e: u32, // note\n) {{}}"
        );
        assert_eq!(preprocessed(&source, ""), "fn c(\n  e: u32,\n) {}\n");
    }

    #[test]
    fn an_inner_loop_may_end_at_the_outer_ones_count() {
        let source = "@unroll for (var i = 1u; i < N; i++) {\n@unroll for (var j = 0u; j < i; j++) {\nf(i, j);\n}\n}";
        let turn = |j| format!("{{const j = {j}u;f(i, j);}}");
        let expected = format!("{{const i = 1u;{}}}{{const i = 2u;{}{}}}", turn(0), turn(0), turn(1));
        assert_eq!(preprocessed(source, "const N: u32 = 3;").lines().map(str::trim).collect::<String>(), expected);
    }
}
