//! A body as a pair sees it, at the start of a substep.

#[cfg(dim3)]
use glam::Mat3;

#[cfg(dim3)]
use super::hull::own_anisotropy;
use super::placed::Placed;
use crate::cpu::math::dimension::{InvMass, NO_TURN, Twist, Vector, after_turn, further};
use crate::cpu::math::motion::starting_twist;
use crate::layout::{
    ASLEEP, CIRCLE, DYNAMIC, HAS_HULLS, HAS_ROTATION, Motion, NO_NOMINEE, PARTNER_INDEX, PARTNER_STATIC, Params,
    Properties, Proxy, Report, ShapeVector, State,
};
use crate::space::{NO_SPIN, Rotation, UNTURNED};

/// The state of every static.
pub(crate) const STILL: State = State {
    offset: Vector::<f32>::ZERO,
    velocity: Vector::<f32>::ZERO,
    turn: NO_TURN,
    omega: NO_SPIN,
    status: NO_NOMINEE,
    inv_share: 0.0,
};

impl State {
    #[inline(always)]
    pub(crate) fn twist(&self) -> Twist {
        Twist { linear: self.velocity, angular: self.omega }
    }

    #[inline(always)]
    pub(crate) fn with_twist(self, twist: Twist) -> Self {
        Self { velocity: twist.linear, omega: twist.angular, ..self }
    }
}

impl Proxy {
    /// The host knows a torque only over the mean inertia, since it does not know how the body is turned.
    #[inline(always)]
    pub(crate) fn accelerations(&self, masses: InvMass) -> Twist {
        let (mean, is_uneven) = (self.angular_acceleration, cfg!(dim3) && self.flags & CIRCLE == 0);
        let tumbles = is_uneven && self.inv_unit_inertia > 0.0;
        let angular = if tumbles { masses.unit_inertia * (1.0 / self.inv_unit_inertia) * mean } else { mean };
        Twist { linear: self.acceleration, angular }
    }

    /// Whether the solver decides its motion in this step.
    #[inline(always)]
    pub(crate) fn is_solved(&self) -> bool {
        self.flags & (DYNAMIC | ASLEEP) == DYNAMIC
    }
}

/// What a sweep reads.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub params: &'a Params,
    pub properties: &'a [Properties],
    pub motions: &'a [Motion],
    pub shapes: &'a [ShapeVector],
    pub materials: &'a [ShapeVector],
    pub proxies: &'a [Proxy],
    pub states: &'a [State],
    /// In a small island, each mover's place in `states`. Otherwise it is empty, and that place is its index.
    pub places: &'a [u32],
    /// How many substeps of this step are over.
    pub substep: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Collider {
    pub proxy: Proxy,
    pub state: State,
    /// Of the shape itself.
    pub half: Vector,
    pub rotation: Rotation,
    /// As `Properties::anisotropy`, whole and along the world's axes.
    #[cfg(dim3)]
    pub anisotropy: Mat3,
}

impl Collider {
    /// Its inverse mass matrix as it is turned now.
    #[inline(always)]
    pub fn inv_masses(&self) -> InvMass {
        #[cfg(dim2)]
        let unit_inertia = self.proxy.inv_unit_inertia;
        #[cfg(dim3)]
        let unit_inertia = self.anisotropy * self.proxy.inv_unit_inertia;
        InvMass { linear: self.proxy.inv_mass, unit_inertia }
    }

    #[inline(always)]
    pub fn is_circle(&self) -> bool {
        self.proxy.flags & CIRCLE != 0
    }

    /// The largest circle in a box that may be turning, or in the box that stands for a shape with hulls.
    /// No turn takes that into anything, as it may a corner.
    pub fn inscribed(&self, params: &Params) -> Option<Self> {
        let (proxy, half) =
            (Proxy { flags: self.proxy.flags | CIRCLE, ..self.proxy }, Vector::<f32>::splat(self.proxy.size));
        (params.has(HAS_ROTATION | HAS_HULLS) && !self.is_circle()).then_some(Self {
            proxy,
            half,
            rotation: UNTURNED,
            ..*self
        })
    }
}

impl<'a> Scene<'a> {
    #[inline(always)]
    pub fn place_of(&self, index: u32) -> usize {
        self.places.get(index as usize).map_or(index, |&place| place) as usize
    }

    /// That of the world of the mover at an index.
    #[inline(always)]
    pub fn rest_speed(&self, index: u32) -> f32 {
        if self.params.world_count > 1 {
            return self.params.around(self.properties, self.proxies[index as usize].slot).rest_speed;
        }
        self.params.rest_speed
    }

    /// A report about the bodies in two slots.
    pub fn report_of(&self, kind: u32, a: u32, b: u32) -> Report {
        let [a_generation, b_generation] = [a, b].map(|slot| self.properties[slot as usize].generation);
        Report { job: self.params.job, kind, a, a_generation, b, b_generation, ..Report::default() }
    }

    /// A static, as if it were a mover.
    #[inline(always)]
    pub fn static_proxy(&self, slot: u32) -> Proxy {
        let Properties { half, friction_root, restitution, rolling_friction, flags, size, .. } =
            self.properties[slot as usize];
        let origin = self.motions[slot as usize].position;
        Proxy { origin, half, friction_root, restitution, rolling_friction, flags, slot, size, ..Proxy::default() }
    }

    /// The state of a mover that nothing pushes. It is a closed form, so that islands need not keep in time with it.
    #[inline]
    fn unsolved_state(&self, proxy: &Proxy) -> State {
        let (motion, h) = (&self.motions[proxy.slot as usize], self.params.h);
        let time = self.substep as f32 * h;
        let started = starting_twist(&self.properties[proxy.slot as usize], motion);
        State {
            offset: motion.remainder + time * (started.linear + 0.5 * (time + h) * proxy.acceleration),
            velocity: started.linear + (time + h) * proxy.acceleration,
            turn: further(NO_TURN, time * started.angular),
            omega: started.angular,
            ..STILL
        }
    }

    /// The state of a partner, as a half contact or a joint's end names it.
    #[inline(always)]
    pub fn state_of(&self, partner: u32) -> State {
        let index = partner & PARTNER_INDEX;
        match self.proxies.get(index as usize).filter(|_| partner & PARTNER_STATIC == 0) {
            Some(proxy) if proxy.is_solved() => self.states[self.place_of(index)],
            Some(proxy) => self.unsolved_state(proxy),
            None => STILL,
        }
    }

    #[inline(always)]
    pub fn collider(&self, proxy: Proxy, state: State) -> Collider {
        if proxy.flags & CIRCLE != 0 {
            return Collider {
                proxy,
                state,
                half: proxy.half,
                rotation: UNTURNED,
                #[cfg(dim3)]
                anisotropy: Mat3::IDENTITY,
            };
        }
        let slot = proxy.slot as usize;
        let (body, rotation) = (&self.properties[slot], after_turn(self.motions[slot].rotation, state.turn));
        Collider {
            proxy,
            state,
            half: body.half,
            rotation,
            #[cfg(dim3)]
            anisotropy: turned_inertia(own_anisotropy(self.shapes, body), rotation),
        }
    }

    #[inline(always)]
    pub fn inv_masses(&self, proxy: &Proxy, state: &State) -> InvMass {
        self.collider(*proxy, *state).inv_masses()
    }

    /// Its whole shape, as that is turned, at the place where its step began.
    pub fn shape_of(&self, body: &Collider) -> Placed<'a> {
        let properties = &self.properties[body.proxy.slot as usize];
        Placed::new(self.shapes, properties, body.proxy.origin, body.rotation)
    }

    #[inline(always)]
    pub fn mover(&self, index: u32) -> Collider {
        self.collider(self.proxies[index as usize], self.states[self.place_of(index)])
    }

    #[inline(always)]
    pub fn partner(&self, partner: u32) -> Collider {
        let index = partner & PARTNER_INDEX;
        let proxy = if partner & PARTNER_STATIC != 0 { self.static_proxy(index) } else { self.proxies[index as usize] };
        self.collider(proxy, self.state_of(partner))
    }
}

/// An inverse inertia along the world's axes, from that along a body's own.
#[cfg(dim3)]
pub(crate) fn turned_inertia(own: Mat3, rotation: Rotation) -> Mat3 {
    let axes = Mat3::from_quat(rotation);
    axes * own * axes.transpose()
}
