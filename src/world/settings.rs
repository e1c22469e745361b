//! Changing a world's settings, and the defaults that follow from what is in it.

use std::sync::Arc;

use super::World;
use super::slots::{HOME, Home, PROPERTIES, live_ids};
use crate::settings::MAX_HERTZ_SUBSTEPS;
use crate::space::{NO_SPIN, Vector};
use crate::{BodyId, Error, LayerNames, Result, Settings};

/// The default passes a substep with links, turning boxes or steering. Chains, stacks and crowds need stiffer contacts than
/// grains.
const PASSES_FOR_STRUCTURES: u32 = 3;

/// The settings under which a body at rest stays so.
fn equilibrium(settings: &Settings) -> impl PartialEq + use<> {
    let Settings { dt, substeps, periodic, sleep, rotation, passes, islands, .. } = *settings;
    (settings.get_gravity(), dt, substeps, periodic, sleep, rotation, passes, islands, settings.pairs.clone())
}

pub(crate) fn check_links(settings: &Settings, links: usize) -> Result<()> {
    if settings.is_hertz() && links > 0 {
        let needed =
            "\"rigid\" in a world with links or joints; a compound makes a clump, and hold a wall at a set force";
        return Err(Error::invalid("contact", "\"hertz\"", needed));
    }
    Ok(())
}

impl World {
    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Replaces the settings, from the next step on. The layers keep their names unless these give some. A change of
    /// gravity, step, substeps, passes, islands, rotation or period wakes every body.
    pub fn set_settings(&mut self, mut settings: Settings) -> Result<()> {
        settings.validate()?;
        self.check_law(&settings)?;
        if settings.layers == LayerNames::default() {
            settings.layers = self.settings.layers.clone();
        }
        let before = std::mem::replace(&mut self.settings, settings);
        self.sleep.used |= self.settings.sleep;
        if equilibrium(&before) != equilibrium(&self.settings) {
            self.wake_all();
        }
        let after = &self.settings;
        if before.rotation != after.rotation {
            self.slots.switch_rotation(&before, after);
        }
        let has_new_materials = (before.contact, &before.pairs) != (after.contact, &after.pairs);
        self.sleep.wake_all &= !after.is_hertz();
        if has_new_materials || (before.substep(), before.periodic) != (after.substep(), after.periodic) {
            // Damping is stored per substep, and a tile's neighbours may lie across a periodic edge.
            let generations = Arc::clone(&self.slots.generations);
            for BodyId { slot, .. } in live_ids(&generations) {
                let found = &self.slots.all[slot as usize];
                if found.home == Home::Tree && before.periodic != after.periodic {
                    self.slots.change(slot, PROPERTIES | HOME);
                } else if has_new_materials || found.body.damping > 0.0 || found.body.angular_damping > 0.0 {
                    self.slots.change(slot, PROPERTIES);
                }
            }
        }
        Ok(())
    }

    /// Refuses settings whose law the bodies or the world's past do not allow.
    fn check_law(&self, settings: &Settings) -> Result<()> {
        let bodies = || self.ids().map(|id| &self.slots.all[id.slot()].body);
        if settings.contact != self.settings.contact {
            if self.steps > 0 {
                return Err(Error::invalid("contact", "another law", "the same once the world has taken a step"));
            }
            check_links(settings, self.links.all.len())?;
            bodies().try_for_each(|body| body.omega(NO_SPIN).validate_among_others(settings))?;
        }
        let needed = settings.substeps_of(self.slots.census.longest_substep(settings));
        // Only a refusal has to look at every body.
        if needed > settings.substeps.0.unwrap_or(MAX_HERTZ_SUBSTEPS) {
            settings.check_substeps(bodies())
        } else {
            Ok(())
        }
    }

    /// The substeps in a step: those of [`Settings::substeps`], or the default. Under
    /// [`ContactLaw::Hertz`](crate::ContactLaw::Hertz) that follows from the bodies that are in the world now.
    pub fn substeps(&self) -> u32 {
        match self.settings.substeps.0 {
            None if self.settings.is_hertz() => {
                self.settings.substeps_of(self.slots.census.longest_substep(&self.settings))
            }
            _ => self.settings.get_substeps(),
        }
    }

    /// Changes gravity, from the next step on.
    pub fn set_gravity(&mut self, gravity: Vector) -> Result<()> {
        self.set_settings(self.settings.clone().gravity(gravity))
    }

    /// The solver's passes a substep in large islands: those of [`Settings::passes`], or the default for what is in
    /// the world now.
    pub fn passes(&self) -> u32 {
        let turning_boxes = self.settings.rotation && self.slots.census.free_boxes > 0;
        let is_structure = turning_boxes || self.links.live > 0 || self.slots.census.steered > 0;
        self.settings.passes.unwrap_or(if is_structure { PASSES_FOR_STRUCTURES } else { 1 })
    }

    /// Whether rotation is on, or some body has an angle or an omega. This needs no read, so a body that steps may have
    /// turned counts until its angle is set to 0.
    pub fn has_rotation(&self) -> bool {
        self.settings.rotation || self.slots.census.turned > 0
    }
}
