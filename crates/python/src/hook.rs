//! A Python function as the CPU backend's contact hook.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use pyo3::exceptions::{PyAttributeError, PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pyo3::{PyTraverseError, PyVisit};

use crate::failure::{Failure, Result};

thread_local! {
    static IN_HOOK: Cell<bool> = const { Cell::new(false) };
}

/// A hook's own world is locked by the step that calls it, and any other may be waiting for the hook's thread.
pub fn refuse_inside() -> Result<()> {
    if IN_HOOK.get() {
        return Err(Failure::runtime("a contact hook cannot use a world; read what it needs before the step"));
    }
    Ok(())
}

/// A pair that may touch in the coming step. A hook may set `enabled`, `friction`, `restitution`, and
/// `surface_speed` in 2D or `surface_velocity` in 3D.
#[pyclass(module = "shingle")]
#[derive(Clone)]
pub struct HookContact {
    /// One body's tag. Either body may be `a`.
    #[pyo3(get)]
    pub tag_a: u64,
    /// The other body's tag.
    #[pyo3(get)]
    pub tag_b: u64,
    pub normal: Vec<f32>,
    /// Overlap at the start of the step.
    #[pyo3(get)]
    pub depth: f32,
    /// Whether the pair was in contact in the last step.
    #[pyo3(get)]
    pub ongoing: bool,
    /// Whether it collides in this one. It starts as any one-way body has decided.
    #[pyo3(get, set)]
    pub enabled: bool,
    /// Coulomb's coefficient.
    #[pyo3(get, set)]
    pub friction: f32,
    /// From 0 to 1.
    #[pyo3(get, set)]
    pub restitution: f32,
    /// A speed in 2D, and a velocity in 3D.
    pub surface: Vec<f32>,
}

#[pymethods]
impl HookContact {
    /// The unit vector from `b` toward `a`.
    #[getter]
    fn normal<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.normal)
    }

    /// In 2D, the speed at which friction drives each body clockwise around the other.
    #[getter]
    fn surface_speed(&self) -> PyResult<f32> {
        self.surface().map(|[speed]| speed)
    }

    #[setter]
    fn set_surface_speed(&mut self, speed: f32) -> PyResult<()> {
        self.set_surface([speed])
    }

    /// In 3D, how fast the surface of `a` runs over that of `b`, apart from the bodies' own motion.
    #[getter]
    fn surface_velocity(&self) -> PyResult<(f32, f32, f32)> {
        self.surface::<3>().map(Into::into)
    }

    #[setter]
    fn set_surface_velocity(&mut self, velocity: [f32; 3]) -> PyResult<()> {
        self.set_surface(velocity)
    }
}

impl HookContact {
    fn surface<const N: usize>(&self) -> PyResult<[f32; N]> {
        self.surface.as_slice().try_into().map_err(|_| {
            let dimensions = self.normal.len();
            PyAttributeError::new_err(format!(
                "a contact has surface_speed in 2D and surface_velocity in 3D, and this world is {dimensions}D"
            ))
        })
    }

    fn set_surface<const N: usize>(&mut self, numbers: [f32; N]) -> PyResult<()> {
        self.surface::<N>().map(|_| self.surface = numbers.to_vec())
    }
}

/// The user's function, and the first exception that it has raised in this step.
pub struct Caller {
    function: Py<PyAny>,
    raised: Mutex<Option<PyErr>>,
    interrupted: AtomicBool,
}

impl Caller {
    pub fn new(function: Py<PyAny>) -> Self {
        Self { function, raised: Mutex::default(), interrupted: false.into() }
    }

    /// A step cannot stop halfway, so an exception waits for its end.
    pub fn end_step(&self) -> PyResult<()> {
        self.interrupted.store(false, Ordering::Relaxed);
        self.raised.lock().take().map_or(Ok(()), Err)
    }

    /// Calls go on after an error, so that both bodies of each pair get the same answer. Ctrl-C does not wait for that.
    pub fn call(&self, contact: HookContact) -> Option<HookContact> {
        if self.interrupted.load(Ordering::Relaxed) {
            return None;
        }
        IN_HOOK.set(true);
        let answer = Python::try_attach(|py| self.ask(py, contact).map_err(|error| self.keep(py, error)).ok());
        IN_HOOK.set(false);
        answer.flatten()
    }

    fn ask(&self, py: Python<'_>, contact: HookContact) -> PyResult<HookContact> {
        let shown = Bound::new(py, contact)?;
        if !self.function.call1(py, (&shown,))?.is_none(py) {
            return Err(PyTypeError::new_err(
                "a contact hook must return None; to let a pair pass, set contact.enabled = False",
            ));
        }
        Ok(shown.try_borrow()?.clone())
    }

    fn keep(&self, py: Python<'_>, error: PyErr) {
        let interrupts = !error.is_instance_of::<PyException>(py);
        self.interrupted.fetch_or(interrupts, Ordering::Relaxed);
        let mut raised = self.raised.lock();
        let spare = if interrupts || raised.is_none() { raised.replace(error) } else { Some(error) };
        // Dropping an exception can run Python, which may hand the GIL to a thread that wants the lock.
        drop(raised);
        drop(spare);
    }
}

/// The function that a world's steps call. It is outside the run's lock, so that the garbage collector can see it.
#[derive(Default)]
pub struct Hook(Mutex<Option<Arc<Caller>>>);

impl Hook {
    pub fn set(&self, caller: Option<Arc<Caller>>) {
        *self.0.lock() = caller;
    }

    pub fn caller(&self) -> Option<Arc<Caller>> {
        self.0.lock().clone()
    }

    pub fn traverse(&self, visit: &PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        visit.call(self.0.lock().as_ref().map(|caller| &caller.function))
    }
}
