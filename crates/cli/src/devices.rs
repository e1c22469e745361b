//! `shingle devices`: what each backend would run on.

use shingle::{Adapter, Error, MAX_BODIES};

pub fn list() -> String {
    let mut lines: Vec<String> = shingle::adapters().iter().enumerate().map(describe).collect();
    if lines.is_empty() {
        lines.push(format!("gpu  {}", Error::NoAdapter));
    }
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    lines.push(format!("cpu  {threads} threads, up to {MAX_BODIES} bodies"));
    lines.join("\n")
}

fn describe((index, adapter): (usize, &Adapter)) -> String {
    let kind = if adapter.is_software() { "software (only when asked for)" } else { "hardware" };
    format!(
        "gpu  {}: {}, {kind}, up to {} bodies, --adapter {index}",
        adapter.name(),
        adapter.api(),
        adapter.max_bodies()
    )
}
