//! The components that describe a link, and say how it fares.

use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use shingle::{Anchor, BodyId, LinkId, LinkKind, Vector, World};

use crate::space::by_axis;
use crate::tether::{Connector, LinkResults, Outcome, Status, Tether, untether};

/// A rod, rope or spring from one entity to another, or to a fixed point. It goes on an entity of its own, and holds
/// whenever its ends have bodies. By default it joins their centres, never breaks, and its two bodies do not collide.
///
/// Changing it replaces the link, and writing it at all mends a broken one.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(on_remove = untether::<Link>)]
#[require(LinkState, Tether<Link>)]
#[non_exhaustive]
#[must_use]
pub struct Link {
    /// How it holds its length.
    pub kind: LinkKind,
    /// The entity at the first end.
    #[entities]
    pub a: Entity,
    /// What is at the second end.
    #[entities]
    pub b: LinkEnd,
    /// Where the first end is, in its body's own frame.
    pub at_a: Vector,
    /// The same of the second, if that is an entity.
    pub at_b: Vector,
    /// The length.
    pub length: f32,
    /// The pull or push above which it breaks.
    pub break_force: Option<f32>,
    /// Whether the two bodies collide with each other.
    pub collide: bool,
}

/// What a [`Link`]'s or a [`Joint`](crate::Joint)'s second end is tied to. An `Entity` and a `Vector` both convert to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LinkEnd {
    /// An entity.
    Entity(Entity),
    /// A fixed point in the world.
    Point(Vector),
}

impl From<Entity> for LinkEnd {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

impl From<Vector> for LinkEnd {
    fn from(point: Vector) -> Self {
        Self::Point(point)
    }
}

impl MapEntities for LinkEnd {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Self::Entity(entity) = self {
            entity.map_entities(mapper);
        }
    }
}

impl Link {
    /// A link of this kind.
    pub fn new(kind: LinkKind, a: Entity, b: impl Into<LinkEnd>, length: f32) -> Self {
        Self { kind, a, b: b.into(), at_a: Vector::ZERO, at_b: Vector::ZERO, length, break_force: None, collide: false }
    }

    /// Keeps its ends this far apart.
    pub fn rod(a: Entity, b: impl Into<LinkEnd>, length: f32) -> Self {
        Self::new(LinkKind::Rod, a, b, length)
    }

    /// Keeps its ends at most this far apart.
    pub fn rope(a: Entity, b: impl Into<LinkEnd>, length: f32) -> Self {
        Self::new(LinkKind::Rope, a, b, length)
    }

    /// Draws its ends toward this length, with a frequency in hertz that does not depend on their masses.
    pub fn spring(a: Entity, b: impl Into<LinkEnd>, length: f32, frequency: f32, damping_ratio: f32) -> Self {
        Self::new(LinkKind::spring(frequency, damping_ratio), a, b, length)
    }

    /// Ties the ends to these points of the bodies' own frames.
    pub const fn at(self, at_a: Vector, at_b: Vector) -> Self {
        Self { at_a, at_b, ..self }
    }

    /// Breaks the link when it would pull or push harder than this.
    pub const fn break_force(self, force: f32) -> Self {
        Self { break_force: Some(force), ..self }
    }

    /// Lets the two bodies collide with each other.
    pub const fn collide(self) -> Self {
        Self { collide: true, ..self }
    }
}

impl Connector for Link {
    type Id = LinkId;
    type Described = shingle::Link;
    type Reading = f32;
    type State = LinkState;

    fn describe(&self, body_of: impl Fn(Entity) -> Option<BodyId>) -> Option<shingle::Link> {
        let b = match self.b {
            LinkEnd::Entity(entity) => Anchor::Body(body_of(entity)?),
            LinkEnd::Point(point) => Anchor::Point(point),
        };
        let link = shingle::Link::new(self.kind, body_of(self.a)?, b, self.length);
        let link = by_axis!(link.at_a(self.at_a));
        let link = by_axis!(link.at_b(self.at_b));
        let link = self.break_force.map_or(link, |force| link.break_force(force));
        Some(if self.collide { link.collide() } else { link })
    }

    fn validate(link: &shingle::Link) -> shingle::Result<()> {
        link.validate()
    }

    fn add(world: &mut World, link: shingle::Link) -> shingle::Result<(LinkId, usize)> {
        world.add_link(link).map(|id| (id, id.slot()))
    }

    fn is_in(world: &World, id: LinkId) -> bool {
        world.link(id).is_ok()
    }

    fn remove(world: &mut World, id: LinkId) -> shingle::Result<()> {
        world.remove_link(id)
    }

    fn outcome(results: &LinkResults) -> &Outcome<Self> {
        &results.links
    }

    fn status(&LinkState { force, attached, broken }: &LinkState) -> Status<f32> {
        Status { reading: force, attached, broken }
    }

    fn state(Status { reading, attached, broken }: Status<f32>) -> LinkState {
        LinkState { force: reading, attached, broken }
    }
}

/// How a [`Link`] fares. The plugin updates it.
#[derive(Component, Debug, Default, PartialEq)]
pub struct LinkState {
    pub(crate) force: f32,
    pub(crate) attached: bool,
    pub(crate) broken: bool,
}

impl LinkState {
    /// Its mean pull over the latest step, which is negative for a push. It is 0 unless the link is attached.
    pub fn force(&self) -> f32 {
        self.force
    }

    /// Whether it holds: both ends have bodies, and it is neither broken nor disabled.
    pub fn is_attached(&self) -> bool {
        self.attached
    }

    /// Whether it has broken since its `Link` was last written.
    pub fn is_broken(&self) -> bool {
        self.broken
    }
}
