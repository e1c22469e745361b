//! What the user has chosen, by panel, key, mouse or finger.

use std::collections::VecDeque;

use shingle::picture::Colouring;

use crate::Origin;
use crate::camera::Camera;
use crate::session::{Chore, Gesture, Outlook, Tool, Tuning};

pub struct Controls {
    pub paused: bool,
    pub quitting: bool,
    /// Single steps that have been asked for and not yet taken.
    pub single_steps: u32,
    pub chores: VecDeque<Chore>,
    pub tuning: Tuning,
    /// The size of the built-in scenes, if not their default.
    pub bodies: Option<usize>,
    pub tool: Tool,
    /// The brush's radius, in points.
    pub brush: f32,
    /// The tool's use since the session's last turn. It waits here for the next, so that no click or stroke is lost.
    pub gesture: Option<Gesture>,
    pub camera: Camera,
    pub colouring: Colouring,
    /// Multiplies the value at the top of the colour ramp.
    pub colour_range: f32,
    pub shows_contacts: bool,
    pub shows_sensors: bool,
    pub shows_panel: bool,
}

impl Controls {
    pub const BRUSHES: std::ops::RangeInclusive<f32> = 8.0..=200.0;

    pub fn new(outlook: &Outlook) -> Self {
        Self {
            paused: false,
            quitting: false,
            single_steps: 0,
            chores: VecDeque::new(),
            tuning: Tuning::default(),
            bodies: if let Origin::Builtin { bodies, .. } = outlook.origin { bodies } else { None },
            tool: crate::space::FIRST_TOOL,
            brush: 40.0,
            gesture: None,
            camera: Camera::new(outlook.frame),
            colouring: outlook.colouring,
            colour_range: 1.0,
            shows_contacts: false,
            shows_sensors: true,
            shows_panel: true,
        }
    }

    /// Follows a load. A reset keeps every choice, a new size all but the camera, and a new scene starts afresh.
    pub fn follow(&mut self, before: &Outlook, now: &Outlook) {
        if now.origin == before.origin {
            self.camera.suggest(now.frame);
        } else {
            self.camera.fit(now.frame);
        }
        if now.origin.name() != before.origin.name() {
            (self.tuning, self.colouring, self.colour_range) = (Tuning::default(), now.colouring, 1.0);
            self.camera.sight = Default::default();
        }
    }

    pub fn step_once(&mut self) {
        self.paused = true;
        self.single_steps += 1;
    }

    /// Queues a chore in place of any waiting one of its kind, so that a held key does not pile them up.
    pub fn order(&mut self, chore: Chore) {
        self.chores.retain(|waiting| std::mem::discriminant(waiting) != std::mem::discriminant(&chore));
        self.chores.push_back(chore);
    }

    pub fn load_builtin(&mut self, name: &str) {
        self.order(Chore::Load(Origin::Builtin { name: name.to_owned(), bodies: self.bodies }));
    }

    /// The speed or pressure at the top of the ramp.
    pub fn top(&self, outlook: &Outlook) -> f32 {
        self.colour_range * if self.colouring == Colouring::Pressure { outlook.top_pressure } else { outlook.top_speed }
    }
}
