//! Reads the viewer's options from the query of the page's address.

use std::sync::Arc;

use shingle::Backend;
use shingle_viewer::{Options, Origin};

const DEFAULT_SCENE: &str = "mixer";
/// As in the panel. A module has at most 4 GiB, and running out of that cannot be caught.
const MOST_BODIES: usize = 1_000_000;

pub fn options(query: &str) -> Result<Options, String> {
    let (mut name, mut bodies, mut backend, mut paused) = (DEFAULT_SCENE.to_owned(), None, Backend::Auto, false);
    for (key, value) in form_urlencoded::parse(query.trim_start_matches('?').as_bytes()) {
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
