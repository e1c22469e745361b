//! Giving the library a hook that calls Python.

use std::sync::Arc;

use pyo3::prelude::*;

use super::library::{self, ContactHook};
use super::run::Run;
use super::surface_motion;
use crate::components::Components;
use crate::failure::Result;
use crate::hook::{Caller, Hook, HookContact};

pub fn set(run: &mut Run, kept: &Hook, function: Option<Py<PyAny>>, wgsl: Option<&str>) -> Result<()> {
    let caller = function.map(Caller::new).map(Arc::new);
    let mut hook = wgsl.map(|source| ContactHook::new().wgsl(source));
    if let Some(caller) = &caller {
        // The backend keeps its last hook until its next job, which must not keep the function alive.
        let caller = Arc::downgrade(caller);
        hook = Some(hook.unwrap_or_default().closure(move |contact| {
            if let Some(caller) = caller.upgrade() {
                ask(&caller, contact);
            }
        }));
    }
    run.simulation.set_contact_hook(hook)?;
    let on_cpu = run.simulation.world().adapter().is_none();
    kept.set(caller.filter(|_| on_cpu));
    Ok(())
}

fn ask(caller: &Caller, contact: &mut library::HookContact) {
    let library::HookContact { tag_a, tag_b, normal, depth, ongoing, enabled, friction, restitution, .. } = *contact;
    let (normal, surface) = (normal.components().to_vec(), surface_motion(contact).components().to_vec());
    let shown = HookContact { tag_a, tag_b, normal, depth, ongoing, enabled, friction, restitution, surface };
    let Some(answer) = caller.call(shown) else { return };
    contact.enabled = answer.enabled;
    contact.friction = answer.friction;
    contact.restitution = answer.restitution;
    *surface_motion(contact) = Components::from_components(&answer.surface);
}
