//! The user's say in each contact.

mod wgsl;

use std::fmt;
use std::sync::Arc;

use crate::space::Vector;
use crate::{Error, Result};

pub(crate) use self::wgsl::NO_HOOK;

/// A pair that may touch in the coming step. A hook may change the last four fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HookContact {
    /// The tag of the body with the lesser handle.
    pub tag_a: u64,
    /// The other body's tag.
    pub tag_b: u64,
    /// Points from `b` toward `a`, where they touch or are about to.
    pub normal: Vector,
    /// Overlap at the start of the step.
    pub depth: f32,
    /// Whether the pair was in contact in the last step.
    pub ongoing: bool,
    /// Whether it collides in this one. It starts as any one-way body has decided.
    pub enabled: bool,
    /// Coulomb's coefficient.
    pub friction: f32,
    /// From 0 to 1.
    pub restitution: f32,
    /// The speed at which friction drives each body clockwise around the other.
    #[cfg(dim2)]
    pub surface_speed: f32,
    /// How fast the surface of `a` runs over that of `b`, apart from the bodies' own motion.
    #[cfg(dim3)]
    pub surface_velocity: Vector,
}

type Closure = Arc<dyn Fn(&mut HookContact) + Send + Sync>;

/// A function that sees each solid pair before it is solved: a closure for the CPU backend, WGSL for the GPU, or both.
///
/// It is called for each body of a pair, on any thread and possibly again, so its answer must follow from its argument
/// alone. Numbers that it sets are clamped to their ranges, and ignored if they are not finite.
#[derive(Clone, Default)]
#[must_use]
pub struct ContactHook {
    closure: Option<Closure>,
    wgsl: Option<String>,
}

impl fmt::Debug for ContactHook {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ContactHook").field("wgsl", &self.wgsl).finish_non_exhaustive()
    }
}

impl ContactHook {
    /// A hook with neither form yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the form that the CPU backend runs.
    pub fn closure(self, closure: impl Fn(&mut HookContact) + Send + Sync + 'static) -> Self {
        Self { closure: Some(Arc::new(closure)), ..self }
    }

    /// Gives the form that the GPU backend runs: WGSL that defines
    /// `fn contact_hook(contact: ptr<function, ShingleHookContact>)`, with any functions, constants and structs that it
    /// needs. The struct has [`HookContact`]'s fields, and each tag is a `vec2u` of its low and high halves.
    pub fn wgsl(self, source: impl Into<String>) -> Self {
        Self { wgsl: Some(source.into()), ..self }
    }

    /// The WGSL is checked here too, so that a mistake in it shows on every machine.
    pub(crate) fn for_cpu(self) -> Result<Hook> {
        self.wgsl.as_deref().map(wgsl::isolate).transpose()?;
        let missing = || Error::invalid("the hook's closure", "missing", "given, on the CPU backend");
        self.closure.map(Hook::Closure).ok_or_else(missing)
    }

    pub(crate) fn for_gpu(self) -> Result<Hook> {
        let missing = || Error::invalid("the hook's WGSL", "missing", "given, on the GPU backend");
        wgsl::isolate(&self.wgsl.ok_or_else(missing)?).map(Hook::Wgsl)
    }
}

/// The form that a world's backend runs.
pub(crate) enum Hook {
    Closure(Closure),
    Wgsl(String),
}
