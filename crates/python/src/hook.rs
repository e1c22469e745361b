//! A Python function as the CPU backend's contact hook.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};
use shingle::ContactHook;

use crate::failure::{Failure, Result};
use crate::run::Run;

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

/// A pair that may touch in the coming step. A hook may set `enabled`, `friction`, `restitution` and `surface_speed`.
#[pyclass(module = "shingle")]
pub struct HookContact {
    /// One body's tag. Either body may be `a`.
    #[pyo3(get)]
    tag_a: u64,
    /// The other body's tag.
    #[pyo3(get)]
    tag_b: u64,
    /// (x, y), from `b` toward `a`.
    #[pyo3(get)]
    normal: (f32, f32),
    /// Overlap at the start of the step.
    #[pyo3(get)]
    depth: f32,
    /// Whether the pair was in contact in the last step.
    #[pyo3(get)]
    ongoing: bool,
    /// Whether it collides in this one. It starts as any one-way body has decided.
    #[pyo3(get, set)]
    enabled: bool,
    /// Coulomb's coefficient.
    #[pyo3(get, set)]
    friction: f32,
    /// From 0 to 1.
    #[pyo3(get, set)]
    restitution: f32,
    /// The speed at which friction drives each body clockwise around the other.
    #[pyo3(get, set)]
    surface_speed: f32,
}

/// The user's function, and the first exception that it has raised in this step.
pub struct Caller {
    function: Py<PyAny>,
    raised: Mutex<Option<PyErr>>,
    interrupted: AtomicBool,
}

impl Caller {
    /// A step cannot stop halfway, so an exception waits for its end.
    pub fn step(&self, run: &mut Run) -> Result<()> {
        let stepped = run.simulation.step_by(1).and_then(|()| run.simulation.wait());
        self.interrupted.store(false, Ordering::Relaxed);
        self.raised.lock().take().map_or(Ok(()), Err)?;
        Ok(stepped?)
    }

    /// Calls go on after an error, so that both bodies of each pair get the same answer. Ctrl-C does not wait for that.
    fn call(&self, contact: &mut shingle::HookContact) {
        if self.interrupted.load(Ordering::Relaxed) {
            return;
        }
        IN_HOOK.set(true);
        Python::try_attach(|py| {
            let Err(error) = self.ask(py, contact) else { return };
            let interrupts = !error.is_instance_of::<PyException>(py);
            self.interrupted.fetch_or(interrupts, Ordering::Relaxed);
            let mut raised = self.raised.lock();
            let spare = if interrupts || raised.is_none() { raised.replace(error) } else { Some(error) };
            // Dropping an exception can run Python, which may hand the GIL to a thread that wants the lock.
            drop(raised);
            drop(spare);
        });
        IN_HOOK.set(false);
    }

    fn ask(&self, py: Python<'_>, contact: &mut shingle::HookContact) -> PyResult<()> {
        let shingle::HookContact {
            tag_a, tag_b, depth, ongoing, enabled, friction, restitution, surface_speed, ..
        } = *contact;
        let normal = contact.normal.into();
        let shown = HookContact { tag_a, tag_b, normal, depth, ongoing, enabled, friction, restitution, surface_speed };
        let shown = Bound::new(py, shown)?;
        if !self.function.call1(py, (&shown,))?.is_none(py) {
            return Err(PyTypeError::new_err(
                "a contact hook must return None; to let a pair pass, set contact.enabled = False",
            ));
        }
        let answer = shown.try_borrow()?;
        contact.enabled = answer.enabled;
        contact.friction = answer.friction;
        contact.restitution = answer.restitution;
        contact.surface_speed = answer.surface_speed;
        Ok(())
    }
}

/// The function that a world's steps call. It is outside the run's lock, so that the garbage collector can see it.
#[derive(Default)]
pub struct Hook(Mutex<Option<Arc<Caller>>>);

impl Hook {
    pub fn set(&self, run: &mut Run, function: Option<Py<PyAny>>, wgsl: Option<&str>) -> Result<()> {
        let caller =
            function.map(|function| Arc::new(Caller { function, raised: Mutex::default(), interrupted: false.into() }));
        let mut hook = wgsl.map(|source| ContactHook::new().wgsl(source));
        if let Some(caller) = &caller {
            // The backend keeps its last hook until its next job, which must not keep the function alive.
            let caller = Arc::downgrade(caller);
            hook = Some(hook.unwrap_or_default().closure(move |contact| {
                if let Some(caller) = caller.upgrade() {
                    caller.call(contact);
                }
            }));
        }
        run.simulation.set_contact_hook(hook)?;
        let on_cpu = run.simulation.world().adapter().is_none();
        *self.0.lock() = caller.filter(|_| on_cpu);
        Ok(())
    }

    pub fn caller(&self) -> Option<Arc<Caller>> {
        self.0.lock().clone()
    }

    pub fn traverse(&self, visit: &PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        visit.call(self.0.lock().as_ref().map(|caller| &caller.function))
    }
}
