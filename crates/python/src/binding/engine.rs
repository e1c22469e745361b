//! The object behind a `shingle.World`.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit};

use super::characters::{self, Characters};
use super::fields::Fields;
use super::joints::{self, Drives, NewJoints};
use super::library::scene;
use super::library::{self, DIMENSIONS};
use super::links::{self, NewLinks};
use super::materials;
use super::measurements::{self, Boxes};
use super::opening::{self, Options};
use super::picture::Look;
use super::pushes::Push;
use super::queries::{self, Rays, Regions};
use super::run::Run;
use super::settings::{self, Overrides};
use super::{edits, hooking, orientation_of, reports, stepping};
use crate::columns::Values;
use crate::failure::{Failure, Result};
use crate::files;
use crate::guarded::Guarded;
use crate::hook::{self, Hook};
use crate::source::Source;

pub type Array<'py, T> = Bound<'py, PyArray1<T>>;
pub type Dict<'py> = Bound<'py, PyDict>;

const IN_A_FORK: &str = "this world was made before the process forked, and its threads did not come along; \
    start the worker from multiprocessing.get_context(\"spawn\"), or pass it world.snapshot() and call \
    World.restore(snapshot, backend=\"cpu\") there";

#[pyclass(frozen, module = "shingle._native")]
pub struct Engine {
    run: Guarded<Run>,
    hook: Hook,
}

impl Engine {
    fn with<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut Run) -> Result<T> + Send) -> Result<T> {
        self.run.with(py, work)
    }
}

#[pymethods]
impl Engine {
    #[classattr]
    const DIMENSIONS: usize = DIMENSIONS;

    #[staticmethod]
    fn open(py: Python<'_>, source: &Source, options: Options) -> Result<Self> {
        hook::refuse_inside()?;
        let run = py.detach(|| options.open(&source.content))?;
        opening::warn_of_fallback(py, run.simulation.world())?;
        Ok(Self { run: Guarded::new(run, IN_A_FORK), hook: Hook::default() })
    }

    #[staticmethod]
    fn joint_kinds() -> Vec<&'static str> {
        joints::KINDS.map(|(name, _)| name).to_vec()
    }

    fn snapshot(&self, py: Python<'_>) -> Result<Vec<u8>> {
        self.with(py, |run| Ok(run.simulation.snapshot()?.to_bytes()))
    }

    fn save_table(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        let (bodies, turns) = self.with(py, |run| Ok((run.simulation.bodies()?, run.simulation.has_rotation())))?;
        py.detach(|| {
            files::write_whole(&path, |file| {
                if turns { scene::write_bodies_with_angles(file, &bodies) } else { scene::write_bodies(file, &bodies) }
            })
        })
    }

    /// One frame, and the number of grains that it cannot hold.
    fn dump(&self, py: Python<'_>) -> Result<(Vec<u8>, usize)> {
        self.with(py, |run| {
            let (bodies, world, mut frame) = (run.simulation.bodies()?, run.simulation.world(), Vec::new());
            let periodic = world.settings().get_periodic();
            scene::write_dump(&mut frame, world.steps(), periodic, &bodies).map_err(Failure::system)?;
            Ok((frame, scene::left_out_of_dump(&bodies)))
        })
    }

    fn imports(&self, py: Python<'_>) -> Result<Vec<PathBuf>> {
        self.with(py, |run| Ok(run.imports.clone()))
    }

    fn adapter(&self, py: Python<'_>) -> Result<Option<String>> {
        self.with(py, |run| Ok(run.simulation.world().adapter().map(|adapter| adapter.name().to_owned())))
    }

    fn count(&self, py: Python<'_>) -> Result<usize> {
        self.with(py, |run| Ok(run.simulation.world().len()))
    }

    fn steps(&self, py: Python<'_>) -> Result<u64> {
        self.with(py, |run| Ok(run.simulation.world().steps()))
    }

    fn steps_left(&self, py: Python<'_>) -> Result<u64> {
        self.with(py, |run| Ok(run.simulation.steps_left_in_stages().unwrap_or(0)))
    }

    fn substeps(&self, py: Python<'_>) -> Result<u32> {
        self.with(py, |run| Ok(run.simulation.world().substeps()))
    }

    fn passes(&self, py: Python<'_>) -> Result<u32> {
        self.with(py, |run| Ok(run.simulation.world().passes()))
    }

    fn warnings(&self, py: Python<'_>) -> Result<Vec<String>> {
        self.with(py, |run| Ok(run.simulation.warnings()))
    }

    fn settings<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        let (settings, materials) =
            self.with(py, |run| Ok((run.simulation.world().settings().clone(), run.simulation.materials().to_vec())))?;
        Ok(settings::describe(py, &settings, &materials)?)
    }

    fn configure(&self, py: Python<'_>, overrides: Overrides) -> Result<()> {
        self.with(py, |run| overrides.apply(&mut run.simulation))
    }

    fn define_layer(&self, py: Python<'_>, name: &str) -> Result<u32> {
        self.with(py, |run| {
            let settings = run.simulation.world().settings().clone();
            let mut layers = settings.get_layers().clone();
            let bit = layers.define(name)?;
            run.simulation.set_settings(settings.layers(layers))?;
            Ok(bit)
        })
    }

    fn layer(&self, py: Python<'_>, name: &str) -> Result<Option<u32>> {
        self.with(py, |run| Ok(run.simulation.world().settings().get_layers().get(name)))
    }

    fn listen_to_all(&self, py: Python<'_>, listening: bool) -> Result<()> {
        self.with(py, |run| {
            run.simulation.listen_to_all(listening);
            Ok(())
        })
    }

    fn step(&self, py: Python<'_>, steps: u64, report: Option<&Bound<'_, PyAny>>) -> Result<()> {
        stepping::step(py, &self.run, Some(&self.hook), steps, report)
    }

    fn wait(&self, py: Python<'_>) -> Result<()> {
        self.with(py, |run| Ok(run.simulation.wait()?))
    }

    fn add<'py>(&self, py: Python<'py>, rows: usize, fields: Fields) -> Result<Array<'py, u64>> {
        let ids = self.with(py, |run| {
            let bodies = materials::bodies(run.simulation.materials(), &fields, rows)?;
            let handles = run.simulation.add_all(&bodies)?;
            Ok(run.directory.enter(&run.simulation, &handles))
        })?;
        Ok(ids.into_pyarray(py))
    }

    fn edit(&self, py: Python<'_>, ids: Values<u64>, fields: Fields) -> Result<()> {
        self.with(py, |run| {
            let handles = run.handles(&ids.0)?;
            let materials = run.simulation.materials().to_vec();
            edits::apply(run.as_mut(), &handles, &fields, |_| &materials)
        })
    }

    fn remove(&self, py: Python<'_>, ids: Values<u64>) -> Result<()> {
        self.with(py, |run| {
            let handles = run.handles(&ids.0)?;
            run.simulation.remove_all(&handles).map_err(|error| match error {
                // Every handle is live, so the one refused is a repeat.
                library::Error::Item { index, .. } => {
                    Failure::value(format!("ids, row {index}: body {} comes twice", ids.0[index]))
                }
                _ => error.into(),
            })
        })
    }

    fn push(&self, py: Python<'_>, ids: Values<u64>, push: Push) -> Result<()> {
        self.with(py, |run| {
            let handles = run.handles(&ids.0)?;
            push.apply(run.as_mut(), &handles)
        })
    }

    fn add_links<'py>(&self, py: Python<'py>, links: NewLinks) -> Result<Array<'py, u64>> {
        Ok(self.with(py, |run| links.add(run))?.into_pyarray(py))
    }

    fn remove_links(&self, py: Python<'_>, ids: Values<u64>) -> Result<()> {
        self.with(py, |run| links::remove(run, &ids.0))
    }

    fn links<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        Ok(links::table(py, &self.with(py, links::read)?)?.0)
    }

    fn add_joints<'py>(&self, py: Python<'py>, joints: NewJoints) -> Result<Array<'py, u64>> {
        Ok(self.with(py, |run| joints.add(run))?.into_pyarray(py))
    }

    fn edit_joints(&self, py: Python<'_>, ids: Values<u64>, changes: Drives) -> Result<()> {
        self.with(py, |run| changes.apply(run.as_mut(), &ids.0))
    }

    fn remove_joints(&self, py: Python<'_>, ids: Values<u64>) -> Result<()> {
        self.with(py, |run| joints::remove(run, &ids.0))
    }

    fn joints<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        Ok(joints::table(py, &self.with(py, joints::read)?)?.0)
    }

    fn sleepers<'py>(&self, py: Python<'py>) -> Result<Array<'py, u64>> {
        Ok(self.with(py, Run::sleepers)?.into_pyarray(py))
    }

    fn set_contact_hook(&self, py: Python<'_>, function: Option<Py<PyAny>>, wgsl: Option<&str>) -> Result<()> {
        self.with(py, |run| hooking::set(run, &self.hook, function, wgsl))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        self.hook.traverse(&visit)
    }

    fn ids<'py>(&self, py: Python<'py>) -> Result<Array<'py, u64>> {
        let all = |run: &mut Run| Ok(run.directory.all(&run.simulation).iter().map(|&(id, _)| id).collect());
        Ok(self.with::<Vec<_>>(py, all)?.into_pyarray(py))
    }

    fn positions<'py>(&self, py: Python<'py>, ids: Option<Values<u64>>) -> Result<Array<'py, f32>> {
        Ok(self.with(py, |run| run.read(ids, |state| state.position))?.into_pyarray(py))
    }

    fn velocities<'py>(&self, py: Python<'py>, ids: Option<Values<u64>>) -> Result<Array<'py, f32>> {
        Ok(self.with(py, |run| run.read(ids, |state| state.velocity))?.into_pyarray(py))
    }

    fn orientations<'py>(&self, py: Python<'py>, ids: Option<Values<u64>>) -> Result<Array<'py, f32>> {
        Ok(self.with(py, |run| run.read(ids, orientation_of))?.into_pyarray(py))
    }

    fn omegas<'py>(&self, py: Python<'py>, ids: Option<Values<u64>>) -> Result<Array<'py, f32>> {
        Ok(self.with(py, |run| run.read(ids, |state| state.omega))?.into_pyarray(py))
    }

    fn bodies<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        let (ids, columns) = self.with(py, |run| {
            let (ids, bodies): (_, Vec<_>) = run.simulation.bodies()?.into_iter().unzip();
            Ok((ids, scene::write_columns(&bodies)))
        })?;
        Ok(reports::bodies(py, ids, columns)?.0)
    }

    fn contacts<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        Ok(reports::contacts(py, &self.with(py, |run| Ok(run.simulation.contacts()?))?)?.0)
    }

    fn forces<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        Ok(reports::forces(py, &self.with(py, |run| Ok(run.simulation.forces()?))?)?.0)
    }

    fn loads<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        Ok(reports::loads(py, &self.with(py, |run| Ok(run.simulation.loads()?))?)?.0)
    }

    fn probe<'py>(&self, py: Python<'py>, boxes: Boxes) -> Result<Dict<'py>> {
        Ok(measurements::cells(py, &self.with(py, |run| boxes.measure(&mut run.simulation))?)?.0)
    }

    /// The cells of one box, and their VTK file.
    fn grid<'py>(&self, py: Python<'py>, boxes: Boxes) -> Result<(Dict<'py>, Vec<u8>)> {
        let (fields, mut vti) = (self.with(py, |run| boxes.measure(&mut run.simulation))?, Vec::new());
        py.detach(|| fields.iter().try_for_each(|field| library::picture::write_vti(&mut vti, field)))
            .map_err(Failure::system)?;
        Ok((measurements::cells(py, &fields)?.0, vti))
    }

    fn probes<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        Ok(measurements::probes(py, &self.with(py, |run| Ok(run.simulation.probes()?))?)?.0)
    }

    fn totals<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        Ok(measurements::totals(py, &[self.with(py, |run| Ok(run.simulation.totals()?))?])?.0)
    }

    fn sinks<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        Ok(measurements::sinks(py, &self.with(py, |run| Ok(run.simulation.drained()))?)?.0)
    }

    fn events<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        Ok(reports::events(py, &self.with(py, |run| Ok(run.simulation.events()?))?)?.0)
    }

    fn occupants<'py>(&self, py: Python<'py>, sensor: u64) -> Result<Array<'py, u64>> {
        let ids = self.with(py, |run| {
            let handle = run.directory.handles(&run.simulation, "sensor", &[sensor])?[0];
            if !run.simulation.world().description(handle)?.is_sensor() {
                return Err(Failure::value(format!("sensor is {sensor}, but that body is not a sensor")));
            }
            let inside = run.simulation.occupants(handle)?;
            Ok(queries::sorted_ids(&run.simulation, &inside))
        })?;
        Ok(ids.into_pyarray(py))
    }

    fn cast_rays<'py>(&self, py: Python<'py>, rays: Rays) -> Result<Dict<'py>> {
        Ok(queries::hit_table(py, &self.with(py, |run| rays.cast(&mut run.simulation))?)?.0)
    }

    fn overlaps<'py>(&self, py: Python<'py>, regions: Regions) -> Result<Dict<'py>> {
        Ok(queries::overlap_table(py, self.with(py, |run| regions.search(&mut run.simulation))?)?.0)
    }

    fn nearest_points<'py>(&self, py: Python<'py>, regions: Regions) -> Result<Dict<'py>> {
        Ok(queries::hit_table(py, &self.with(py, |run| regions.nearest(&mut run.simulation))?)?.0)
    }

    fn move_characters<'py>(&self, py: Python<'py>, ids: Values<u64>, characters: Characters) -> Result<Dict<'py>> {
        Ok(characters::table(py, &self.with(py, |run| characters.walk(run, &ids.0))?)?.0)
    }

    /// The width, the pixels and the PNG file.
    fn picture<'py>(&self, py: Python<'py>, look: Look) -> Result<(u32, Array<'py, u8>, Vec<u8>)> {
        let picture = self.with(py, |run| look.paint(run))?;
        let mut png = Vec::new();
        py.detach(|| picture.write_png(&mut png)).map_err(Failure::system)?;
        Ok((picture.width(), PyArray1::from_slice(py, picture.pixels().as_flattened()), png))
    }
}
