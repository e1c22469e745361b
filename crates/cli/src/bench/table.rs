//! The results as text.

use super::Results;

pub fn of(results: &Results) -> String {
    let mut lines = vec![format!("cpu: {} threads", results.threads), format!("gpu: {}", results.gpu_label())];
    lines.extend(results.rotation.then(|| "rotation: on".to_owned()));
    lines.extend(results.sleep.then(|| "sleep: on".to_owned()));
    lines.extend((results.worlds > 1).then(|| format!("worlds: {}", results.worlds)));
    lines.push(String::new());
    lines.push(format!(
        "{:<10}{:>10}  {:<8}{:>11}{:>12}{:>12}{:>12}{:>18}",
        "scene", "bodies", "backend", "ms a step", "and a read", "bytes/body", "solve GB/s", "body-substeps/s"
    ));
    for found in &results.measurements {
        let rate =
            1e3 * found.bodies as f64 * f64::from(results.worlds) * f64::from(found.substeps) / found.ms_per_step;
        let solve = found.solve_gb_per_second.map_or(String::new(), |rate| format!("{rate:.1}"));
        lines.push(format!(
            "{:<10}{:>10}  {:<8}{:>11.3}{:>12.3}{:>12}{solve:>12}{rate:>18.2e}",
            found.scene, found.bodies, found.backend, found.ms_per_step, found.ms_with_readback, found.bytes_per_body
        ));
    }
    lines.push(String::new());
    lines.extend(results.copy_gb_per_second.map(|rate| format!("A plain copy on the adapter moves {rate:.1} GB/s.")));
    let has_both = |scene: &str| ["cpu", "gpu"].iter().all(|backend| !results.curve(scene, backend).is_empty());
    for crossing in results.crossings.iter().filter(|crossing| has_both(&crossing.scene)) {
        lines.push(match crossing.bodies {
            Some(bodies) => format!("{}: the gpu backend overtakes at about {bodies} bodies.", crossing.scene),
            None => format!("{}: the backends do not cross at these sizes.", crossing.scene),
        });
    }
    for backend in ["cpu", "gpu"] {
        let mut timed =
            results.measurements.iter().filter(|found| found.backend == backend && !found.stages.is_empty());
        if let Some(largest) = timed.rfind(|found| found.scene == results.measurements[0].scene) {
            lines.push(format!("\nms by stage on the {backend}, {} with {} bodies:", largest.scene, largest.bodies));
            lines.extend(largest.stages.iter().map(|stage| format!("  {:<20}{:>10.3}", stage.name, stage.ms)));
        }
    }
    lines.join("\n") + "\n"
}
