//! Messages about names that the program does not know.

/// The most characters of the user's text that a message repeats.
const LONGEST_QUOTE: usize = 60;
/// The least Jaro-Winkler similarity at which one name passes for a slip of another.
const LIKENESS: f64 = 0.75;

/// Names of 2D scenes, each with a 3D name that must be known for the advice to hold, and the advice.
const FROM_2D: [(&str, &str, &str); 5] = [
    ("omega", "wx", "use wx, wy and wz"),
    ("angle", "qx", "use the quaternion qx, qy, qz and qw"),
    ("chain", "mesh", "use mesh"),
    ("closed", "mesh", "use mesh"),
    ("points", "depth", "there are no convex hulls, so use a box, parts or a mesh"),
];

/// The user's text in quotes, cut short and with control characters escaped.
pub(super) fn quote(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Says that `given` is no known `what`, with the nearest name, or all of them when none is near.
pub(super) fn unknown<'a>(what: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let typed: String = given.chars().take(LONGEST_QUOTE).flat_map(char::to_lowercase).collect();
    let from_2d = FROM_2D.iter().find(|(name, needed, _)| cfg!(dim3) && *name == typed && known.contains(needed));
    if let Some((.., advice)) = from_2d.filter(|(name, ..)| !known.contains(name)) {
        return format!("unknown {what} {} (in 3D, {advice})", quote(given));
    }
    let nearest =
        known.iter().map(|name| (strsim::jaro_winkler(&typed, name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((likeness, name)) if likeness >= LIKENESS => {
            format!("unknown {what} {} (did you mean {name}?)", quote(given))
        }
        _ => format!("unknown {what} {} (known: {})", quote(given), known.join(", ")),
    }
}
