//! A row of tiles is as smooth as one box.

use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Body, Edit, Kind, Result, Settings};

use crate::worlds::{both_shapes, builder, space, world_with};

fn tile(place: Vec2) -> Body {
    Body::rect(1.0, 1.0).at(place.x, place.y).fixed().friction(0.0)
}

on_both_backends!(
    fn body_buried_in_the_top_row_of_tiles_surfaces(backend: Backend) -> Result<()> {
        let mut world = crate::worlds::builder(backend).build()?;
        world
            .add_all((0..60).map(|k| Body::rect(1.0, 1.0).at((k % 12) as f32 + 0.5, -0.5 - (k / 12) as f32).fixed()))?;
        let buried = world.add_all([Body::circle(0.5).at(3.3, -0.6), Body::rect(1.0, 1.0).at(7.3, -0.8)])?;
        world.step_by(240)?;
        for state in world.states_of(&buried)? {
            assert_near!(state.position.y, 0.5, 0.02);
        }
        Ok(())
    }

    fn loaded_sliders_cross_seams_on_floors_walls_and_ceilings(backend: Backend) -> Result<()> {
        let (mut world, mut sliders) = (space(backend)?, Vec::new());
        for normal in [Vec2::Y, Vec2::X, -Vec2::Y, -Vec2::X] {
            for (shape, load) in both_shapes(0.8).into_iter().flat_map(|shape| [(shape, 10.0), (shape, 1000.0)]) {
                let (origin, along) = (Vec2::splat(20.0 * sliders.len() as f32), normal.perp());
                world.add_all((-1..9).map(|k| tile(origin + k as f32 * along - 0.5 * normal)))?;
                let (place, velocity, pull) = (origin + 0.4 * normal, 6.0 * along, -load * normal);
                let slider = shape.at(place.x, place.y).velocity(velocity.x, velocity.y).acceleration(pull.x, pull.y);
                sliders.push((world.add(slider)?, place + velocity, velocity, load));
            }
        }
        world.step_by(60)?;
        for (slider, place, velocity, load) in sliders {
            assert_near!(world.position(slider)?, place, 0.03, "under {load}");
            assert_near!(world.velocity(slider)?, velocity, 0.03, "under {load}");
        }
        Ok(())
    }

    fn slider_crosses_the_periodic_seam_with_a_heavy_rider(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, Settings::default().periodic(vec2(6.0, 0.0)))?;
        world.add_all((0..6).map(|k| tile(vec2(0.5 + k as f32, -0.5))))?;
        let block = Body::rect(1.0, 1.0).velocity(5.0, 0.0);
        let slider = world.add(block.at(1.0, 0.5))?;
        world.add(block.at(1.0, 1.5).mass(100.0))?;
        world.step_by(120)?;
        assert_near!(world.position(slider)?.x, 5.0, 0.02);
        Ok(())
    }

    fn bounce_on_or_beside_a_seam_is_straight(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        world.add_all((0..30).map(|k| tile(vec2(0.5 + k as f32, -0.5))))?;
        let shots = [2.0, 6.01, 9.9, 14.2].map(|x| [0, 1].map(|k| both_shapes(0.5)[k].at(x + 2.0 * k as f32, 1.0)));
        let ids = world.add_all(shots.concat().into_iter().map(|shot| shot.velocity(3.0, -40.0).restitution(1.0)))?;
        world.step_by(5)?;
        for state in world.states_of(&ids)? {
            assert_near!(state.velocity, vec2(3.0, 40.0), 0.05);
        }
        Ok(())
    }

    fn removing_a_tile_uncovers_its_neighbours_face(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let tiles = world.add_all([tile(Vec2::ZERO), tile(Vec2::X)])?;
        world.step()?;
        world.remove(tiles[0])?;
        let ball = world.add(Body::circle(0.2).velocity(3.0, 0.0))?;
        world.step_by(30)?;
        assert_near!(world.position(ball)?, vec2(0.3, 0.0), 0.01);
        Ok(())
    }

    fn tiles_that_were_made_static_by_an_edit_do_not_snag(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        let tiles = world.add_all((0..10).map(|k| tile(vec2(k as f32, -0.5)).kinematic()))?;
        world.step()?;
        tiles.iter().try_for_each(|&tile| world.edit(tile, Edit::Kind(Kind::Static)))?;
        let slider = world.add(Body::rect(0.8, 0.8).at(0.0, 0.4).velocity(6.0, 0.0))?;
        world.step_by(60)?;
        assert_near!(world.position(slider)?, vec2(6.0, 0.4), 0.02);
        Ok(())
    }
);
