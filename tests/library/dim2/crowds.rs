//! Many bodies in one place, or on one body, cost no more than their pairs.

use shingle::glam::vec2;
use shingle::{Backend, Body, Result, Settings};

use crate::worlds::{Draw, builder, no_gravity, space, world_with};

on_both_backends!(
    fn crowd_in_one_place_gets_a_warning_and_all_its_pairs(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        world.add_all(
            (0..2000).map(|k| Body::circle(0.5).at(10.0 + 0.9 * (k % 50) as f32, 0.9 * (k / 50) as f32).mask(0)),
        )?;
        world.add_all(std::iter::repeat_n(Body::circle(0.5).at(-9.0, 0.0).mask(0), 300))?;
        assert_eq!(world.warnings(), Vec::<String>::new());
        let crowd = world.add_all(std::iter::repeat_n(Body::circle(0.5).at(3.0, 4.0), 400))?;
        assert!(
            world.warnings()[0].contains("400 bodies start on top of each other at [3, 4]"),
            "{:?}",
            world.warnings()
        );
        world.step()?;
        let pairs = crowd.iter().enumerate().flat_map(|(k, &a)| crowd[k + 1..].iter().map(move |&b| (a, b)));
        assert!(world.contacts()?.iter().map(|contact| (contact.a, contact.b)).eq(pairs));
        assert_eq!(world.warnings(), Vec::<String>::new());
        Ok(())
    }

    fn crowd_takes_the_memory_for_a_pair_that_the_manual_gives(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, no_gravity().substeps(1))?;
        world.add_all(std::iter::repeat_n(Body::circle(0.5), 600))?;
        world.step()?;
        world.wait()?;
        let per_pair = world.usage().bytes / (600 * 599 / 2);
        assert!(per_pair <= if backend == Backend::Gpu { 129 } else { 330 }, "{per_pair}");
        Ok(())
    }

    fn plank_on_thousands_of_tiles_in_any_order_rests_on_each(backend: Backend) -> Result<()> {
        let (mut world, mut draw) = (builder(backend).build()?, Draw::new(3));
        let mut places: Vec<_> = (0..3000).collect();
        (1..places.len()).for_each(|k| places.swap(k, draw.below(k + 1)));
        world.add_all(places.iter().map(|&k| Body::rect(1.0, 1.0).at(k as f32 + 0.5, -0.5).fixed()))?;
        let plank = world.add(Body::rect(3000.0, 1.0).at(1500.0, 0.4995))?;
        world.step_by(20)?;
        let contacts = world.contacts()?;
        assert_eq!(contacts.len(), 3000);
        assert_near!(contacts.iter().map(|contact| contact.impulse).sum::<f32>(), 9.8 / 60.0, 0.01);
        assert_near!(world.position(plank)?.y, 0.5, 0.01);
        Ok(())
    }

    fn twenty_thousand_statics_in_one_place_are_one_obstacle(backend: Backend) -> Result<()> {
        let (mut world, mut draw) = (builder(backend).build()?, Draw::new(5));
        let jitter = |k| if k % 2 == 0 { 0.0 } else { draw.between(-0.5, 0.5) };
        world.add_all((0..20_000).map(jitter).map(|x| Body::rect(2.0, 2.0).at(x, 0.0).fixed()))?;
        world.step()?;
        let hit = world.cast_ray(shingle::Ray::new(vec2(0.0, 5.0), vec2(0.0, -1.0), 10.0))?.unwrap();
        assert_near!(hit.distance, 4.0, 1e-4);
        Ok(())
    }
);

#[test]
fn gpu_submits_fewer_steps_at_once_where_there_are_more_contacts() -> Result<()> {
    let submits = |pair_capacity, steps| {
        let settings = Settings::default().substeps(256);
        let mut world = builder(Backend::Gpu).settings(settings).pair_capacity(pair_capacity).build()?;
        let body = world.add(Body::circle(0.5))?;
        world.step_by(steps)?;
        let submits = world.usage().submits;
        assert_near!(world.velocity(body)?.y, -9.8 * steps as f32 / 60.0, 1e-3);
        Ok::<_, shingle::Error>(submits)
    };
    assert_eq!((submits(10, 4)?, submits(200_000, 4)?), (1, 2));
    assert_eq!(submits(1_200_000, 1)?, 3, "one step that is too much for a submit");
    Ok(())
}
