//! Finds a body that is too heavy for the light ones that may have to bear it, through contacts or through links.
//!
//! A light body gives way as a spring does whose stiffness follows its own mass. So its *strain* goes as
//! (load / mass) h² / size, whatever the units. The descriptions do not say what will rest on what, so this takes the worst.

use std::collections::BTreeMap;

use super::{Names, is_loose, shorter_substep};
use crate::cpu::islands::union_find::UnionFind;
use crate::space::TANGENTS;
use crate::tuning::SMALL_ISLAND;
use crate::{Anchor, Body, BodyId, Kind, Link, LinkKind, World};

/// Small islands are right up to this ratio of masses, at any step that suits their bodies.
const EXACT_RATIO: f32 = 1001.0;
/// The strain at which a box that is dropped on another sinks about a twentieth of its size into it, in a small island.
const BEARABLE: f32 = 0.2;
/// The strain at which one that rests sinks a quarter of a size in a large island, for each pass squared.
const BEARABLE_PER_PASS: f32 = 0.035;
/// A body that is this many times wider than a crowd's rests on the crowd as a whole.
const WIDE: f32 = 4.0;
/// The kinds of heavy body that are held against every other body.
const MOST_SUSPECTS: usize = 8;

struct Overload {
    heavy: BodyId,
    light: BodyId,
    /// The strain over what can be borne.
    excess: f32,
}

/// Dynamic bodies that rods, ropes and joints join.
struct Mechanism {
    bodies: u32,
    weight: f32,
    heaviest: BodyId,
    is_branched: bool,
    is_anchored: bool,
}

fn worst(overloads: impl Iterator<Item = Overload>) -> Option<Overload> {
    overloads.filter(|found| found.excess > 1.0).reduce(|a, b| if b.excess > a.excess { b } else { a })
}

fn can_bear(light: &Body, heavy: &Body) -> bool {
    let sees = |a: &Body, b: &Body| a.mask & b.layer != 0 && a.static_for & b.layer == 0;
    sees(light, heavy) && sees(heavy, light) && (light.group == 0 || light.group != heavy.group)
}

impl World {
    pub(super) fn weight_warnings(&self, name: Names<'_>) -> impl Iterator<Item = String> + use<> {
        let hanging = self.overloaded_link();
        let resting =
            self.overloaded_contact().filter(|found| hanging.as_ref().is_none_or(|known| known.heavy != found.heavy));
        let mass = |id| self.described(id).get_mass();
        let cure = |excess: f32| {
            let islands = if self.settings.islands { "" } else { "islands = true, or " };
            format!("try {islands}{}, or bring the masses closer", shorter_substep(&self.settings, excess.sqrt()))
        };
        let hanging = hanging.map(|Overload { heavy, light, excess }| {
            let load = if mass(heavy) > mass(light) {
                format!("{}, which has {:.0} times its mass", name(heavy), mass(heavy) / mass(light))
            } else {
                "so long a chain".to_owned()
            };
            format!("the links of {} may stretch under {load}; {}", name(light), cure(excess))
        });
        let resting = resting.map(|Overload { heavy, light, excess }| {
            let (ratio, heavy, light) = (mass(heavy) / mass(light), name(heavy), name(light));
            format!(
                "{heavy} has {ratio:.0} times the mass of {light}, and may sink into it and its like; {}",
                cure(excess)
            )
        });
        hanging.into_iter().chain(resting)
    }

    fn described(&self, id: BodyId) -> &Body {
        &self.slots.all[id.slot()].body
    }

    fn weight_of(&self, body: &Body) -> f32 {
        body.get_mass() * (body.gravity_scale * self.settings.get_gravity() + body.acceleration).length()
    }

    /// The strain over what can be borne, where an island of this many bodies has this ratio of masses.
    fn excess(&self, acceleration_per_size: f32, ratio: f32, bodies: u32) -> f32 {
        let strain = acceleration_per_size * self.settings.substep().powi(2);
        if !self.settings.islands || bodies > SMALL_ISLAND {
            strain / BEARABLE.min(BEARABLE_PER_PASS * self.passes().pow(2) as f32)
        } else if ratio > EXACT_RATIO {
            strain / BEARABLE
        } else {
            0.0
        }
    }

    fn overloaded_contact(&self) -> Option<Overload> {
        let loose = || self.ids().map(|id| (id, self.described(id))).filter(|(_, body)| is_loose(body));
        let mut heaviest = BTreeMap::new();
        for (id, body) in loose() {
            let weight = self.weight_of(body);
            let known = heaviest.entry([body.layer, body.mask, body.static_for, body.group]).or_insert((weight, id));
            *known = if weight > known.0 { (weight, id) } else { *known };
        }
        let mut suspects: Vec<_> = heaviest.into_values().collect();
        suspects.sort_by(|a, b| b.0.total_cmp(&a.0));
        worst(suspects.into_iter().take(MOST_SUSPECTS).flat_map(|(weight, heavy)| {
            let body = self.described(heavy);
            let lighter =
                move || loose().filter(move |(_, other)| other.get_mass() < body.get_mass() && can_bear(other, body));
            let count = lighter().count() as u32;
            lighter().map(move |(light, other)| {
                // As many share the load as fit under it.
                let [size, width] = [other.shape.size(), other.shape.half_extent().max_element()];
                let abreast =
                    (body.shape.half_extent().max_element() / width).powi(TANGENTS as i32).clamp(1.0, count as f32);
                let (mass, bodies) =
                    (abreast * other.get_mass(), if abreast < WIDE.powi(TANGENTS as i32) { 2 } else { count + 1 });
                Overload { heavy, light, excess: self.excess(weight / mass / size, body.get_mass() / mass, bodies) }
            })
        }))
    }

    fn overloaded_link(&self) -> Option<Overload> {
        let is_dynamic = |id: &BodyId| self.described(*id).get_kind() == Kind::Dynamic;
        let mut sets = UnionFind::default();
        sets.reset(self.slots.all.len());
        // Each body's number of links, the longest of them, and whether one is to something fixed.
        let mut members = BTreeMap::<BodyId, (u32, f32, bool)>::new();
        for (_, _, connection) in self.links.iter() {
            let (a, b) = connection.ends();
            let length = match connection.as_link() {
                Some(Link { kind: LinkKind::Spring { .. }, .. }) => continue,
                Some(link) => link.length,
                None => 2.0 * self.described(a).shape.half_extent().max_element(),
            };
            let ends =
                [Some(a).filter(is_dynamic), if let Anchor::Body(b) = b { Some(b).filter(is_dynamic) } else { None }];
            for id in ends.into_iter().flatten() {
                let (links, longest, is_anchored) = members.entry(id).or_default();
                (*links, *longest, *is_anchored) =
                    (*links + 1, longest.max(length), *is_anchored || ends.contains(&None));
            }
            if let [Some(a), Some(b)] = ends {
                sets.unite(a.slot, b.slot);
            }
        }

        let mut mechanisms = BTreeMap::new();
        for (&id, &(links, _, is_anchored)) in &members {
            let empty = Mechanism { bodies: 0, weight: 0.0, heaviest: id, is_branched: false, is_anchored: false };
            let (found, weight) =
                (mechanisms.entry(sets.root(id.slot)).or_insert(empty), self.weight_of(self.described(id)));
            found.heaviest = if weight > self.weight_of(self.described(found.heaviest)) { id } else { found.heaviest };
            (found.bodies, found.weight) = (found.bodies + 1, found.weight + weight);
            (found.is_branched, found.is_anchored) = (found.is_branched || links > 2, found.is_anchored || is_anchored);
        }
        // A body with one link bears only itself.
        worst(members.iter().filter(|(_, (links, ..))| *links > 1).map(|(&light, &(_, length, _))| {
            let Mechanism { bodies, weight, heaviest: heavy, is_branched, is_anchored } =
                mechanisms[&sets.root(light.slot)];
            // A chain that hangs bears all of itself in one link. A net or a truss spreads its weight.
            let load = if is_anchored && !is_branched { weight } else { self.weight_of(self.described(heavy)) };
            let mass = self.described(light).get_mass();
            Overload {
                heavy,
                light,
                excess: self.excess(load / mass / length, self.described(heavy).get_mass() / mass, bodies),
            }
        }))
    }
}
