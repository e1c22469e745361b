//! A static that a body may pass hides no face of its neighbours from that body.

use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Body, BodyId, ContactHook, Link, Result, World};

use crate::worlds::{Draw, G, both_shapes, builder, space};

const GHOST: u64 = 1;
const PLATFORM: u64 = 2;

fn tile(place: Vec2) -> Body {
    Body::rect(1.0, 1.0).at(place.x, place.y).fixed().friction(0.0)
}

/// Tiles are added first, so they are `a`.
fn hook() -> ContactHook {
    let hook = ContactHook::new().closure(|contact| {
        let lands = contact.normal.y < -0.7 && (contact.ongoing || contact.depth < 0.05);
        contact.enabled &= contact.tag_a != GHOST && (contact.tag_a != PLATFORM || lands);
    });
    hook.wgsl(
        "fn contact_hook(contact: ptr<function, ShingleHookContact>) {
            let lands = contact.normal.y < -0.7 && (contact.ongoing || contact.depth < 0.05);
            contact.enabled = contact.enabled && contact.tag_a.x != 1 && (contact.tag_a.x != 2 || lands);
        }",
    )
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Passage {
    OneWay,
    Hook,
    Mask,
    Layer,
    Group,
    Link,
}

impl Passage {
    const ALL: [Self; 6] = [Self::OneWay, Self::Hook, Self::Mask, Self::Layer, Self::Group, Self::Link];

    /// Adds tiles, and a body that passes through them. One-way ones are solid on the side `toward`.
    fn add(self, world: &mut World, places: &[Vec2], body: Body, toward: Vec2) -> Result<BodyId> {
        let passable = |&place: &Vec2| match self {
            Self::OneWay => tile(place).one_way(toward.x, toward.y),
            Self::Hook => tile(place).tag(GHOST),
            Self::Mask => tile(place).mask(2),
            Self::Layer => tile(place).layer(4),
            Self::Group => tile(place).group(7),
            Self::Link => tile(place),
        };
        let tiles = world.add_all(places.iter().map(passable))?;
        if self == Self::Hook {
            world.set_contact_hook(Some(hook()))?;
        }
        // So that a link comes to tiles whose seams are known.
        world.wait()?;
        let body = world.add(body.layer(1).mask(3).group(7))?;
        for &tile in tiles.iter().filter(|_| self == Self::Link) {
            world.add_link(Link::rope(body, tile, 1000.0))?;
        }
        Ok(body)
    }
}

/// Both shapes walk along a row of these tiles with another on top, and jump inside a column of them.
fn assert_stacked_platforms_hold(world: &mut World, platform: fn(Body) -> Body) -> Result<()> {
    let row = |y: f32, columns: std::ops::Range<i32>| columns.map(move |x| platform(tile(vec2(x as f32, y))));
    world.add_all(row(-0.5, 0..40).chain(row(0.5, 3..6)).chain(row(0.5, 13..16)))?;
    world.add_all((1..6).flat_map(|y| row(y as f32 + 0.5, 29..38)))?;
    let [circle, square] = both_shapes(0.8);
    let walkers = world.add_all([circle.at(0.0, 0.4), square.at(10.0, 0.4)].map(|body| body.velocity(2.0, 0.0)))?;
    let starts = [circle.at(30.0, 0.4), square.at(32.2, 0.4), circle.at(34.5, 0.4), square.at(36.5, 0.4)];
    let jumpers = world.add_all(starts.map(|body| body.velocity(0.0, (2.0 * G * 3.4).sqrt())))?;
    for _ in 0..24 {
        world.step_by(10)?;
        world.states_of(&walkers)?.iter().for_each(|state| assert_near!(state.position.y, 0.4, 0.02));
    }
    for (state, x) in world.states_of(&walkers)?.iter().zip([8.0, 18.0]) {
        assert_near!(state.position.x, x, 0.05);
    }
    for (state, start) in world.states_of(&jumpers)?.iter().zip(starts) {
        assert_near!(state.position, vec2(start.get_position().x, 3.4), 0.02);
    }
    Ok(())
}

on_both_backends!(
    fn stacked_one_way_tiles_each_keep_their_top(backend: Backend) -> Result<()> {
        assert_stacked_platforms_hold(&mut builder(backend).build()?, |tile| tile.one_way(0.0, 1.0))
    }

    fn stacked_tiles_that_a_hook_makes_one_way_each_keep_their_top(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        world.set_contact_hook(Some(hook()))?;
        assert_stacked_platforms_hold(&mut world, |tile| tile.tag(PLATFORM))
    }

    fn body_stops_at_the_wall_behind_tiles_that_it_passes(backend: Backend) -> Result<()> {
        let mut draw = Draw::new(11);
        for passage in Passage::ALL {
            let (mut world, mut expected) = (space(backend)?, Vec::new());
            for case in 0..24 {
                let (normal, origin) =
                    ([Vec2::Y, Vec2::X, -Vec2::Y, -Vec2::X][case % 4], vec2(20.0 * case as f32, 0.0));
                let row = |level: f32| (-3..4).map(move |k| origin + k as f32 * normal.perp() + level * normal);
                world.add_all(row(-0.5).map(tile))?;
                let (size, aside) = (draw.between(0.2, 1.8), origin + draw.between(-1.5, 1.5) * normal.perp());
                let (start, velocity) = (aside + 3.0 * normal, -10f32.powf(draw.between(0.7, 2.5)) * normal);
                let body = both_shapes(size)[draw.below(2)].at(start.x, start.y).velocity(velocity.x, velocity.y);
                let places: Vec<_> = row(0.5).chain(row(1.5)).collect();
                expected.push((passage.add(&mut world, &places, body, -normal)?, aside + 0.5 * size * normal));
            }
            world.step_by(45)?;
            for (case, (body, place)) in expected.into_iter().enumerate() {
                assert_near!(world.position(body)?, place, 0.03, "by {passage:?}, case {case}");
            }
        }
        Ok(())
    }

    fn floor_stays_smooth_where_a_link_that_collides_hangs_from_it(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let tiles = world.add_all((-1..9).map(|x| tile(vec2(x as f32, -0.5))))?;
        let lamp = world.add(Body::circle(0.2).at(3.0, -3.0))?;
        let links = world.add_links(&[Link::rope(lamp, tiles[4], 3.0).collide(), Link::rope(lamp, tiles[2], 9.0)])?;
        world.step()?;
        world.remove_link(links[1])?;
        let slider = world.add(Body::circle(0.4).at(0.0, 0.4).velocity(6.0, 0.0).acceleration(0.0, -1000.0))?;
        world.step_by(60)?;
        assert_near!(world.velocity(slider)?.x, 6.0, 1e-4);
        Ok(())
    }

    fn floor_stays_smooth_under_tiles_that_a_loaded_slider_passes(backend: Backend) -> Result<()> {
        for (passage, shape) in
            Passage::ALL.into_iter().flat_map(|passage| both_shapes(0.8).map(|shape| (passage, shape)))
        {
            let mut world = space(backend)?;
            world.add_all((-1..9).map(|x| tile(vec2(x as f32, -0.5))))?;
            let slider = shape.at(0.0, 0.4).velocity(6.0, 0.0).acceleration(0.0, -1000.0);
            let slider = passage.add(&mut world, &[2.0, 3.0, 4.0].map(|x| vec2(x, 0.5)), slider, Vec2::Y)?;
            world.step_by(60)?;
            assert_near!(world.position(slider)?, vec2(6.0, 0.4), 0.03, "by {passage:?}");
        }
        Ok(())
    }
);
