//! The `[[link]]` entry.

use super::table::{Item, Table};
use crate::geometry::shortest;
use crate::scene::Scene;
use crate::scene::linking::stand_in;
use crate::space::{Vector, rotate, rotation_of};
use crate::{Anchor, Body, BodyId, Link, LinkKind, Result};

const KEYS: [&str; 9] = ["a", "b", "anchor", "at_a", "at_b", "kind", "length", "break_force", "collide"];
const SPRING_KEYS: [&str; 2] = ["frequency", "damping_ratio"];
const DEFAULT_FREQUENCY: f32 = 5.0;
const DEFAULT_DAMPING_RATIO: f32 = 0.0;

/// Reads a link, once the scene has all its bodies.
pub(super) fn link(scene: &Scene, table: Table<'_>) -> Result<Link> {
    table.allow("key", KEYS.into_iter().chain(SPRING_KEYS))?;
    let kind = kind(table)?;
    let [at_a, at_b] = ["at_a", "at_b"].map(|key| table.optional(key, Item::vector).map(Option::unwrap_or_default));
    let (at_a, at_b) = (at_a?, at_b?);
    let end = |item, at: Vector| {
        body(scene, item).map(|(id, body)| (id, body.position + rotate(rotation_of(body.orientation), at)))
    };
    let (a, here) = end(table.require("a")?, at_a)?;
    let (b, there) = match (table.get("b"), table.get("anchor")) {
        (Some(b), None) => end(b, at_b).map(|(b, there)| (Anchor::Body(b), there))?,
        (None, Some(anchor)) => anchor.vector().map(|point| (Anchor::Point(point), point))?,
        (Some(_), Some(anchor)) => return Err(anchor.error("a link takes b or anchor, not both")),
        (None, None) => return Err(table.text.error_at(table.offset, "b is missing; link needs it, or an anchor")),
    };
    let apart = shortest(there - here, scene.settings.get_periodic()).length();
    let link = Link {
        at_a,
        at_b,
        break_force: table.optional("break_force", Item::number)?,
        collides: table.optional("collide", |item| item.cell(|cell| cell.flag()))?.unwrap_or(false),
        ..Link::new(kind, a, b, table.optional("length", Item::number)?.unwrap_or(apart))
    };
    link.validate().map_err(|error| table.locate(error))?;
    Ok(link)
}

fn kind(table: Table<'_>) -> Result<LinkKind> {
    let kind = match table.get("kind") {
        None => LinkKind::Rod,
        Some(item) => match item.string()?.to_ascii_lowercase().as_str() {
            "rod" => LinkKind::Rod,
            "rope" => LinkKind::Rope,
            "spring" => {
                let [frequency, damping_ratio] = SPRING_KEYS.map(|key| table.optional(key, Item::number));
                let frequency = frequency?.unwrap_or(DEFAULT_FREQUENCY);
                return Ok(LinkKind::spring(frequency, damping_ratio?.unwrap_or(DEFAULT_DAMPING_RATIO)));
            }
            _ => return Err(item.refuse("rod, rope or spring")),
        },
    };
    match SPRING_KEYS.into_iter().find_map(|key| Some((key, table.get(key)?))) {
        Some((key, item)) => Err(item.error(format!("{key} is only for a link of kind \"spring\""))),
        None => Ok(kind),
    }
}

/// The body that an id names.
pub(super) fn body<'a>(scene: &'a Scene, item: Item<'_>) -> Result<(BodyId, &'a Body)> {
    let id = usize::try_from(item.whole()?).unwrap_or(usize::MAX);
    let Some(body) = scene.bodies.get(id) else {
        return Err(item.refuse(&match scene.bodies.len() {
            0 => "the id of a body, and the scene starts with none".to_owned(),
            count => format!("the id of a body, from 0 to {}", count - 1),
        }));
    };
    Ok((stand_in(id), body))
}

#[cfg(all(test, dim2))]
mod tests {
    use glam::vec2;

    use super::*;

    const BODIES: &str = "[[body]]\nx = 1\nradius = 1\n[[body]]\nx = 9\nradius = 1\n";

    fn read(link: &str) -> Result<Link> {
        Scene::from_toml(&format!("[[link]]\n{link}\n{BODIES}"), "scene.toml").map(|scene| scene.links[0])
    }

    #[test]
    fn link_may_come_before_its_bodies_and_has_defaults() {
        let [a, b] = [0, 1].map(stand_in);
        for (text, expected) in [
            ("a = 0\nb = 1", Link::rod(a, b, 8.0)),
            ("a = 0\nb = 1\n[world]\nperiodic = [10, 0]", Link::rod(a, b, 2.0)),
            ("a = 0\nb = 1\nat_a = [1, 0]\nat_b = [-4, 4]", Link::rod(a, b, 5.0).at_a(1.0, 0.0).at_b(-4.0, 4.0)),
            ("a = 1\nanchor = [6, 4]\nkind = 'ROPE'", Link::rope(b, vec2(6.0, 4.0), 5.0)),
            ("a = 0\nb = 1\nkind = 'spring'\nlength = 0", Link::spring(a, b, 0.0, 5.0, 0.0)),
            (
                "a = 0\nb = 1\nkind = 'Spring'\nfrequency = 2\ndamping_ratio = 0.5\nbreak_force = 7\ncollide = true",
                Link::spring(a, b, 8.0, 2.0, 0.5).break_force(7.0).collide(),
            ),
        ] {
            assert_eq!(read(text).unwrap(), expected);
        }
    }

    #[test]
    fn bad_link_is_refused_on_its_line() {
        for (text, expected) in [
            ("a = 0\nb = 2", "line 3: b is 2; it must be the id of a body, from 0 to 1"),
            ("a = -1\nb = 1", "line 2: a is"),
            ("a = 1\nb = 1", "line 3: b is the same body as a"),
            ("a = 0", "line 1: b is missing"),
            ("b = 0", "line 1: a is missing"),
            ("a = 0\nb = 1\nanchor = [0, 0]", "line 4: a link takes b or anchor"),
            ("a = 0\nb = 1\nfrequency = 2", "line 4: frequency is only for"),
            ("a = 0\nb = 1\nkind = 'chain'", "line 4: kind is 'chain'"),
            ("a = 0\nb = 1\nlength = -1", "line 4: length is -1"),
            ("a = 0\nanchor = [1, 0]", "line 1: length is 0"),
            ("a = 0\nb = 1\nbreak_force = 0", "line 4: break_force is 0"),
            ("a = 0\nb = 1\nlenght = 1", "line 4: "),
        ] {
            let message = read(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
