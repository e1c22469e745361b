//! The object behind a `shingle.Batch`.

use std::path::PathBuf;

use numpy::IntoPyArray;
use pyo3::prelude::*;

use super::engine::{Array, Dict};
use super::fields::Fields;
use super::joints::{self, Drives};
use super::library::scene::{self, Batch};
use super::library::{self, BodyId, DIMENSIONS, Material, State};
use super::measurements::{self, Boxes};
use super::opening::{self, Options};
use super::pushes::Push;
use super::queries::{self, Rays};
use super::worlds::{self, Survey, Worlds};
use super::{edits, orientation_of, reports, settings, stepping};
use crate::columns::{Table, Values};
use crate::components::Components;
use crate::failure::Result;
use crate::guarded::Guarded;
use crate::source::Source;
use crate::{fork, hook};

const IN_A_FORK: &str =
    "this batch was made before the process forked, and its threads did not come along; make it in the worker";
/// In place of the handle of what a world lacks.
const ABSENT: u64 = u64::MAX;

struct Stepped(Batch);

impl AsMut<Batch> for Stepped {
    fn as_mut(&mut self) -> &mut Batch {
        &mut self.0
    }
}

#[pyclass(frozen, module = "shingle._native")]
pub struct BatchEngine {
    batch: Guarded<Stepped>,
    /// One list for all the worlds, or one for each.
    materials: Vec<Vec<Material>>,
    /// The number of worlds, and the most bodies and joints that a scene has.
    #[pyo3(get)]
    counts: (usize, usize, usize),
}

impl BatchEngine {
    fn with<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut Batch) -> Result<T> + Send) -> Result<T> {
        self.batch.with(py, |stepped| work(&mut stepped.0))
    }

    /// What `find` gives for each of the places in each of the worlds.
    fn locate<'py>(
        &self,
        py: Python<'py>,
        [worlds, places]: [Values<u64>; 2],
        find: fn(&Batch, usize, u64) -> Option<u64>,
    ) -> Result<Array<'py, u64>> {
        let cells = worlds.0.iter().flat_map(|&world| places.0.iter().map(move |&place| (world as usize, place)));
        let all =
            |batch: &mut Batch| Ok(cells.map(|(world, place)| find(batch, world, place).unwrap_or(ABSENT)).collect());
        Ok(self.with::<Vec<_>>(py, all)?.into_pyarray(py))
    }

    /// Some numbers of these bodies in every world, and NaN where one is absent.
    fn read<'py, V: Components>(
        &self,
        py: Python<'py>,
        ids: Values<u64>,
        value: fn(&State) -> V,
    ) -> Result<Array<'py, f32>> {
        let numbers = self.with(py, |batch| {
            let (states, worlds) = (batch.states()?, batch.world_count());
            let mut numbers = vec![f32::NAN; worlds * ids.0.len() * V::COUNT];
            let cells = (0..worlds).flat_map(|world| ids.0.iter().map(move |&id| (world, id)));
            for ((world, id), cell) in cells.zip(numbers.chunks_exact_mut(V::COUNT)) {
                if let Some(state) = batch.handle(world, id).and_then(|handle| states.get(handle)) {
                    cell.copy_from_slice(value(&state).components());
                }
            }
            Ok(numbers)
        })?;
        Ok(numbers.into_pyarray(py))
    }

    /// One table of all the worlds' rows, with the column `world`.
    fn table<'py, T: Send>(
        &self,
        py: Python<'py>,
        read: impl FnOnce(&mut Batch) -> Result<Vec<Vec<T>>> + Send,
        tabulate: impl FnOnce(Python<'py>, &[T]) -> PyResult<Table<'py>>,
    ) -> Result<Dict<'py>> {
        let by_world = self.with(py, read)?;
        let table = Table::new(py);
        table
            .put_ids("world", (0..).zip(&by_world).flat_map(|(world, rows)| std::iter::repeat_n(world, rows.len())))?;
        table.0.update(tabulate(py, &Vec::from_iter(by_world.into_iter().flatten()))?.0.as_mapping())?;
        Ok(table.0)
    }
}

fn bodies_of(handles: Values<u64>) -> Vec<BodyId> {
    handles.0.into_iter().map(BodyId::from_bits).collect()
}

#[pymethods]
impl BatchEngine {
    #[classattr]
    const DIMENSIONS: usize = DIMENSIONS;

    #[staticmethod]
    fn open(py: Python<'_>, sources: Vec<Py<Source>>, worlds: Worlds, options: Options) -> Result<Self> {
        hook::refuse_inside()?;
        let (batch, materials, counts) = py.detach(|| {
            let (scenes, materials) = fork::with_threads(|| worlds.scenes(&sources, &options))?;
            let (worlds, bodies) = (scenes.len(), scenes.iter().map(|scene| scene.bodies().len()).max());
            let batch = Batch::new(scenes, options.builder()?)?;
            let joints = (0..worlds).map(|world| batch.joints(world).map_or(0, <[_]>::len)).max();
            Result::Ok((batch, materials, (worlds, bodies.unwrap_or(0), joints.unwrap_or(0))))
        })?;
        opening::warn_of_fallback(py, batch.world())?;
        Ok(Self { batch: Guarded::new(Stepped(batch), IN_A_FORK), materials, counts })
    }

    #[staticmethod]
    fn survey(py: Python<'_>, source: &Source, table: worlds::Table, options: Options) -> Result<Survey> {
        worlds::survey(py, source, &table, &options)
    }

    #[staticmethod]
    fn imports(py: Python<'_>, source: &Source, options: Options) -> Result<Vec<PathBuf>> {
        py.detach(|| fork::with_threads(|| Ok(options.scene(&source.content)?.0.imports().to_vec())))
    }

    fn adapter(&self, py: Python<'_>) -> Result<Option<String>> {
        self.with(py, |batch| Ok(batch.world().adapter().map(|adapter| adapter.name().to_owned())))
    }

    fn steps<'py>(&self, py: Python<'py>) -> Result<Array<'py, u64>> {
        Ok(self.with(py, |batch| Ok(batch.steps()))?.into_pyarray(py))
    }

    fn steps_left(&self, py: Python<'_>) -> Result<u64> {
        self.with(py, |batch| Ok(batch.steps_left_in_stages().unwrap_or(0)))
    }

    fn substeps(&self, py: Python<'_>) -> Result<u32> {
        self.with(py, |batch| Ok(batch.world().substeps()))
    }

    fn passes(&self, py: Python<'_>) -> Result<u32> {
        self.with(py, |batch| Ok(batch.world().passes()))
    }

    fn warnings(&self, py: Python<'_>) -> Result<Vec<String>> {
        self.with(py, |batch| fork::with_threads(|| Ok(batch.warnings())))
    }

    fn settings<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        let settings = self.with(py, |batch| Ok(batch.world().settings().clone()))?;
        Ok(settings::describe(py, &settings, &self.materials[0])?)
    }

    fn layer(&self, py: Python<'_>, name: &str) -> Result<Option<u32>> {
        self.with(py, |batch| Ok(batch.world().settings().get_layers().get(name)))
    }

    fn listen_to_all(&self, py: Python<'_>, listening: bool) -> Result<()> {
        self.with(py, |batch| {
            batch.listen_to_all(listening);
            Ok(())
        })
    }

    fn step(&self, py: Python<'_>, steps: u64, report: Option<&Bound<'_, PyAny>>) -> Result<()> {
        stepping::step(py, &self.batch, None, steps, report)
    }

    fn wait(&self, py: Python<'_>) -> Result<()> {
        self.with(py, |batch| Ok(batch.wait()?))
    }

    fn reset(&self, py: Python<'_>, worlds: Values<u64>) -> Result<()> {
        self.with(py, |batch| Ok(batch.reset(&Vec::from_iter(worlds.0.iter().map(|&world| world as usize)))?))
    }

    fn gravities<'py>(&self, py: Python<'py>) -> Result<Array<'py, f32>> {
        let of_each = |batch: &mut Batch| {
            Ok((0..batch.world_count())
                .map(|world| Ok(batch.gravity(world)?.to_array()))
                .collect::<library::Result<Vec<_>>>()?)
        };
        Ok(self.with(py, of_each)?.into_flattened().into_pyarray(py))
    }

    /// The Python half has checked both, so none is refused half way.
    fn set_gravity(&self, py: Python<'_>, worlds: Values<u64>, gravity: Values<f32>) -> Result<()> {
        let mut rows = worlds.0.iter().enumerate();
        self.with(py, |batch| {
            Ok(rows.try_for_each(|(row, &world)| batch.set_gravity(world as usize, gravity.vector_at(row)))?)
        })
    }

    fn body_handles<'py>(&self, py: Python<'py>, worlds: Values<u64>, ids: Values<u64>) -> Result<Array<'py, u64>> {
        self.locate(py, [worlds, ids], |batch, world, id| batch.handle(world, id).map(BodyId::to_bits))
    }

    fn joint_handles<'py>(&self, py: Python<'py>, worlds: Values<u64>, ids: Values<u64>) -> Result<Array<'py, u64>> {
        self.locate(py, [worlds, ids], |batch, world, id| {
            let joint = *batch.joints(world).ok()?.get(id as usize)?;
            batch.world().joint(joint).is_ok().then(|| joint.to_bits())
        })
    }

    fn edit(&self, py: Python<'_>, handles: Values<u64>, fields: Fields) -> Result<()> {
        let of_world = |world: usize| &self.materials.get(world).unwrap_or(&self.materials[0])[..];
        self.with(py, |batch| edits::apply(batch, &bodies_of(handles), &fields, of_world))
    }

    fn push(&self, py: Python<'_>, handles: Values<u64>, push: Push) -> Result<()> {
        self.with(py, |batch| push.apply(batch, &bodies_of(handles)))
    }

    fn edit_joints(&self, py: Python<'_>, handles: Values<u64>, changes: Drives) -> Result<()> {
        self.with(py, |batch| changes.apply(batch, &handles.0))
    }

    fn positions<'py>(&self, py: Python<'py>, ids: Values<u64>) -> Result<Array<'py, f32>> {
        self.read(py, ids, |state| state.position)
    }

    fn velocities<'py>(&self, py: Python<'py>, ids: Values<u64>) -> Result<Array<'py, f32>> {
        self.read(py, ids, |state| state.velocity)
    }

    fn orientations<'py>(&self, py: Python<'py>, ids: Values<u64>) -> Result<Array<'py, f32>> {
        self.read(py, ids, orientation_of)
    }

    fn omegas<'py>(&self, py: Python<'py>, ids: Values<u64>) -> Result<Array<'py, f32>> {
        self.read(py, ids, |state| state.omega)
    }

    fn bodies<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        self.table(
            py,
            |batch| Ok(batch.bodies()?),
            |py, rows| {
                let (ids, bodies): (_, Vec<_>) = rows.iter().copied().unzip();
                reports::bodies(py, ids, py.detach(|| scene::write_columns(&bodies)))
            },
        )
    }

    fn joints<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        self.table(py, joints::read_each, joints::table)
    }

    fn contacts<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        self.table(py, |batch| Ok(batch.contacts()?), reports::contacts)
    }

    fn forces<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        self.table(py, |batch| Ok(batch.forces()?), reports::forces)
    }

    fn loads<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        self.table(py, |batch| Ok(batch.loads()?), reports::loads)
    }

    fn events<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        self.table(py, |batch| Ok(batch.events()?), reports::events)
    }

    fn probe<'py>(&self, py: Python<'py>, boxes: Boxes) -> Result<Dict<'py>> {
        self.table(py, |batch| Ok(batch.measure(&boxes.grids()?)?), measurements::cells)
    }

    fn probes<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        self.table(py, |batch| Ok(batch.probes()?), measurements::probes)
    }

    fn sinks<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        self.table(py, |batch| Ok(batch.drained()), measurements::sinks)
    }

    fn totals<'py>(&self, py: Python<'py>) -> Result<Dict<'py>> {
        Ok(measurements::totals(py, &self.with(py, |batch| Ok(batch.totals()?))?)?.0)
    }

    fn cast_rays<'py>(&self, py: Python<'py>, rays: Rays) -> Result<Dict<'py>> {
        Ok(queries::hit_table(py, &self.with(py, |batch| rays.cast_in_each(batch))?)?.0)
    }
}
