//! Measures Shingle against published results, and draws the comparison.
//!
//!     cargo run --release --example validate -- STUDY [--cpu] [--plots FOLDER]
//!
//! The exit status is 1 when a result is out of tolerance, and 2 after wrong usage.

mod bagnold;
mod beverloo;
mod biaxial;
mod car;
mod cooling;
mod crowd;
mod gas;
mod grains;
mod heap;
mod hopper;
mod islands;
mod janssen;
mod plot;
mod pressure;
mod pyramid;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use shingle::{Backend, World};

const USAGE: &str = "usage: validate STUDY [--cpu] [--plots FOLDER]\n\
                     STUDY is pressure, cooling, hopper, heap, pyramid, islands, car, crowd, \
                     hertz-heap, janssen, bagnold or biaxial";

/// What a study found.
struct Finding {
    /// `None` for a study that only measures.
    within_tolerance: Option<bool>,
    plot: Option<plot::Plot>,
}

type Study = fn(Backend) -> shingle::Result<Finding>;

const STUDIES: [(&str, Study); 12] = [
    ("pressure", pressure::study),
    ("cooling", cooling::study),
    ("hopper", hopper::study),
    ("heap", heap::study),
    ("pyramid", pyramid::study),
    ("islands", islands::study),
    ("car", car::study),
    ("crowd", crowd::study),
    ("hertz-heap", heap::hertz_study),
    ("janssen", janssen::study),
    ("bagnold", bagnold::study),
    ("biaxial", biaxial::study),
];

struct Request {
    name: &'static str,
    study: Study,
    backend: Backend,
    plots: Option<PathBuf>,
}

fn parse(mut arguments: impl Iterator<Item = String>) -> Option<Request> {
    let asked = arguments.next()?;
    let (name, study) = STUDIES.into_iter().find(|(name, _)| *name == asked)?;
    let mut request = Request { name, study, backend: Backend::Gpu, plots: None };
    while let Some(flag) = arguments.next() {
        match flag.as_str() {
            "--cpu" => request.backend = Backend::Cpu,
            "--plots" => request.plots = Some(arguments.next()?.into()),
            _ => return None,
        }
    }
    Some(request)
}

fn run(request: &Request) -> Result<ExitCode, Box<dyn Error>> {
    let stepper = match World::builder().backend(request.backend).build()?.adapter() {
        Some(adapter) => format!("WGSL on {}", adapter.name()),
        None => "CPU backend".to_owned(),
    };
    println!("{stepper}");
    if let Some(folder) = &request.plots {
        std::fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    }
    let finding = (request.study)(request.backend)?;
    if let (Some(folder), Some(plot)) = (&request.plots, &finding.plot) {
        let path = folder.join(request.name).with_extension("svg");
        plot.draw(&stepper, &path).map_err(|error| format!("{}: {error}", path.display()))?;
        println!("wrote {}", path.display());
    }
    let Some(within_tolerance) = finding.within_tolerance else { return Ok(ExitCode::SUCCESS) };
    let (verdict, status) =
        if within_tolerance { ("within", ExitCode::SUCCESS) } else { ("OUT OF", ExitCode::FAILURE) };
    println!("{verdict} tolerance");
    Ok(status)
}

fn main() -> ExitCode {
    let Some(request) = parse(std::env::args().skip(1)) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    run(&request).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}
