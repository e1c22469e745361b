//! The viewer's options in the query of the page's address.

use std::sync::Arc;

use super::library::Backend;
use super::viewer::{Options, Origin};
use crate::pairs;

const KEYS: [&str; 4] = ["scene", "bodies", "backend", "paused"];
const DEFAULT_SCENE: &str = "avalanche";
/// As in the panel. A module has at most 4 GiB, and running out of that cannot be caught.
const MOST_BODIES: usize = 1_000_000;

pub fn options(query: &str) -> Result<Options, String> {
    let (mut name, mut bodies, mut backend, mut paused) = (DEFAULT_SCENE.to_owned(), None, Backend::Auto, false);
    for (key, value) in pairs(query) {
        let refusal = |requirement: &str| format!("{key} is \"{value}\"; it must be {requirement}");
        match (&*key, &*value.to_ascii_lowercase()) {
            ("scene", scene) => name = scene.to_owned(),
            ("bodies", count) => {
                let count = count.parse().ok().filter(|count| (1..=MOST_BODIES).contains(count));
                bodies = Some(count.ok_or_else(|| refusal(&format!("a whole number from 1 to {MOST_BODIES}")))?);
            }
            ("backend", "auto") => backend = Backend::Auto,
            ("backend", "gpu") => backend = Backend::Gpu,
            ("backend", "cpu") => backend = Backend::Cpu,
            ("backend", _) => return Err(refusal("auto, gpu or cpu")),
            ("paused", "" | "true" | "1") => paused = true,
            ("paused", "false" | "0") => paused = false,
            ("paused", _) => return Err(refusal("true or false")),
            // Sites add keys of their own to the links that people share.
            _ => {}
        }
    }
    Ok(Options { origin: Origin::Builtin { name, bodies }, backend, paused, overrides: Arc::new(|settings| settings) })
}

/// The query that gives these options. It keeps the keys of `present` that are not Shingle's.
pub fn query(options: &Options, present: &str) -> String {
    let mut query = form_urlencoded::Serializer::new(String::new());
    if let Origin::Builtin { name, bodies } = &options.origin {
        query.append_pair("scene", name).extend_pairs(bodies.map(|bodies| ("bodies", bodies.to_string())));
    }
    if options.backend != Backend::Auto {
        query.append_pair("backend", if options.backend == Backend::Gpu { "gpu" } else { "cpu" });
    }
    if options.paused {
        query.append_key_only("paused");
    }
    query.extend_pairs(pairs(present).filter(|(key, _)| !KEYS.contains(&&**key))).finish()
}
