//! Sources and sinks as a snapshot keeps them, in postcard's encoding.
//!
//! These types are frozen: users' files depend on the order and type of every field. They are apart from the scene's
//! own types so that those can change.

use serde::{Deserialize, Serialize};

use super::distribution::Distribution;
use super::lattice::{Area, Lattice};
use super::sink::{Drained, Sink};
use super::source::Source;
use super::template::{Sizes, Template};
use crate::snapshot::base::StoredBody;
use crate::snapshot::rotation::AngularProperties;
use crate::snapshot::shapes::{ShapeReader, ShapeWriter};
use crate::space::{DIMENSIONS, SPIN_AXES};

/// The low and the high corner.
type StoredArea = [[f64; DIMENSIONS]; 2];

#[derive(Serialize, Deserialize)]
enum StoredDistribution {
    Fixed(f32),
    /// Low and high.
    Uniform(f32, f32),
    /// Mean and deviation.
    Normal(f32, f32),
    Choice(Vec<(f32, f32)>),
}

#[derive(Serialize, Deserialize)]
enum StoredSizes {
    Balls(StoredDistribution),
    Boxes([StoredDistribution; DIMENSIONS]),
    /// These two came with version 4 of the attachment.
    Capsules(StoredDistribution, StoredDistribution),
    Alike,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSource {
    body: StoredBody,
    sizes: StoredSizes,
    velocity: [StoredDistribution; DIMENSIONS],
    area: StoredArea,
    /// The lattice's cells along each axis.
    counts: [u64; DIMENSIONS],
    rate: f32,
    remaining: Option<u64>,
    backlog: f64,
    held_back: f64,
    random: (u64, u64),
}

/// What a source's bodies have had since version 3 of the attachment.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredRotation {
    angle: StoredDistribution,
    omega: [StoredDistribution; SPIN_AXES],
    properties: AngularProperties,
    /// The axis, and the orientation of bodies that draw no angle.
    #[cfg(dim3)]
    turn: (Option<glam::Vec3>, glam::Quat),
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSink {
    area: StoredArea,
    mask: Option<u32>,
}

fn store_area(Area { low, high }: Area) -> StoredArea {
    [low.into(), high.into()]
}

fn open_area([low, high]: StoredArea) -> Area {
    Area { low: low.into(), high: high.into() }
}

impl StoredDistribution {
    fn new(distribution: &Distribution) -> Self {
        match *distribution {
            Distribution::Fixed(value) => Self::Fixed(value),
            Distribution::Uniform { low, high } => Self::Uniform(low, high),
            Distribution::Normal { mean, deviation } => Self::Normal(mean, deviation),
            Distribution::Choice(ref choices) => Self::Choice(choices.clone()),
        }
    }

    fn open(self) -> Distribution {
        match self {
            Self::Fixed(value) => Distribution::Fixed(value),
            Self::Uniform(low, high) => Distribution::Uniform { low, high },
            Self::Normal(mean, deviation) => Distribution::Normal { mean, deviation },
            Self::Choice(choices) => Distribution::Choice(choices),
        }
    }
}

impl StoredSource {
    pub fn new(source: &Source, shapes: &mut ShapeWriter) -> Self {
        let Source { ref template, lattice, rate, remaining, backlog, held_back, random } = *source;
        let mut body = StoredBody::new(&template.body, shapes);
        body.phase = template.body.oscillation.map(|oscillation| oscillation.phase.into());
        let store = StoredDistribution::new;
        let sizes = match &template.sizes {
            Sizes::Balls { radius } => StoredSizes::Balls(store(radius)),
            Sizes::Boxes { sides } => StoredSizes::Boxes(sides.each_ref().map(store)),
            Sizes::Capsules { radius, length } => StoredSizes::Capsules(store(radius), store(length)),
            Sizes::Alike => StoredSizes::Alike,
        };
        let velocity = template.velocity.each_ref().map(store);
        let (area, counts) = (store_area(lattice.area), lattice.counts);
        Self { body, sizes, velocity, area, counts, rate, remaining, backlog, held_back, random }
    }

    pub fn open(self, shapes: &ShapeReader) -> Source {
        let Self { body, sizes, velocity, area, counts, rate, remaining, backlog, held_back, random } = self;
        let sizes = match sizes {
            StoredSizes::Balls(radius) => Sizes::Balls { radius: radius.open() },
            StoredSizes::Boxes(sides) => Sizes::Boxes { sides: sides.map(StoredDistribution::open) },
            StoredSizes::Capsules(radius, length) => Sizes::Capsules { radius: radius.open(), length: length.open() },
            StoredSizes::Alike => Sizes::Alike,
        };
        let template = Template {
            body: body.body(shapes),
            sizes,
            velocity: velocity.map(StoredDistribution::open),
            angle: Distribution::Fixed(0.0),
            #[cfg(dim3)]
            axis: None,
            omega: [const { Distribution::Fixed(0.0) }; SPIN_AXES],
        };
        let lattice = Lattice { area: open_area(area), counts };
        Source { template, lattice, rate, remaining, backlog, held_back, random }
    }
}

impl StoredRotation {
    pub fn new(template: &Template) -> Self {
        Self {
            angle: StoredDistribution::new(&template.angle),
            omega: template.omega.each_ref().map(StoredDistribution::new),
            properties: AngularProperties::new(&template.body),
            #[cfg(dim3)]
            turn: (template.axis, template.body.orientation),
        }
    }

    pub fn open_into(self, template: &mut Template) {
        (template.angle, template.omega) = (self.angle.open(), self.omega.map(StoredDistribution::open));
        #[cfg(dim3)]
        {
            (template.axis, template.body.orientation) = self.turn;
        }
        template.body = self.properties.over(template.body);
    }
}

impl StoredSink {
    pub fn new(&Sink { area, mask, .. }: &Sink) -> Self {
        Self { area: store_area(area), mask }
    }

    pub fn open(self) -> Sink {
        Sink { area: open_area(self.area), mask: self.mask, drained: Drained::default() }
    }
}
