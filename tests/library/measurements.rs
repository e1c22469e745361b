//! Probes, fields and walls' loads, against sums over every body and contact.

use shingle::{Backend, Body, DIMENSIONS, Grid, Kind, Measurement, Part, Result, Settings, Shape, World};

use crate::dimension::*;
use crate::worlds::*;

fn volume_of(body: &Body) -> f32 {
    Body::new(body.get_shape()).density(1.0).get_mass()
}

/// Balls that are still landing on a plate and a post.
fn landing(backend: Backend, settings: Settings) -> Result<World> {
    let (mut world, mut draw) = (world_with(backend, settings)?, Draw::new(5));
    world.add_all([Body::block(40.0, 1.0).at_xy(1.0, -0.5).fixed(), Body::ball(1.0).at_xy(-0.8, 0.5).kinematic()])?;
    for k in 0..40u8 {
        let ball =
            soft_ball().shape(Shape::ball(draw.between(0.45, 0.5))).mass(draw.between(1.0, 2.0)).rolling_friction(0.1);
        world.add(
            ball.placed(xy(f32::from(k % 8) + 0.7, f32::from(k / 8) + 0.5) + draw.vector(0.01))
                .moving(draw.vector(0.5)),
        )?;
    }
    world.step_by(20)?;
    Ok(world)
}

fn assert_matches(world: &mut World, got: &Measurement, low: Vector, size: Vector) -> Result<()> {
    let is_inside = |body: &Body| body.get_position().cmpge(low).all() && body.get_position().cmplt(low + size).all();
    let inside: Vec<_> =
        world.bodies()?.into_iter().filter(|(_, body)| body.get_kind() == Kind::Dynamic && is_inside(body)).collect();
    let sum = |of: &dyn Fn(&Body) -> f32| inside.iter().map(|(_, body)| of(body)).sum::<f32>();
    let (mass, mut stress) = (sum(&Body::get_mass), [Vector::ZERO; DIMENSIONS]);
    for contact in world.contacts()? {
        for (id, sign) in [(contact.a, 1.0), (contact.b, -1.0)] {
            if let Some((_, body)) = inside.iter().find(|(found, _)| *found == id) {
                let (arm, force) = (sign * body.get_shape().size() * contact.normal, sign * contact.force);
                (0..DIMENSIONS)
                    .for_each(|k| stress[k] += 0.5 * (arm[k] * force + force[k] * arm) / size.element_product());
            }
        }
    }
    assert_eq!(got.count, inside.len() as u64);
    assert_near!(got.mass as f32, mass, 1e-4);
    assert_near!(got.packing as f32, sum(&|body| volume_of(body)) / size.element_product(), 1e-5);
    assert_near!(
        got.velocity * mass,
        inside.iter().map(|(_, body)| body.get_velocity() * body.get_mass()).sum::<Vector>(),
        1e-4
    );
    let energy = |body: &Body| {
        0.5 * (body.get_mass() * body.get_velocity().length_squared() + spin_dot(body.get_omega(), spin_momentum(body)))
    };
    assert_near!(got.kinetic_energy as f32, sum(&energy), 1e-4);
    assert_near!(got.potential_energy as f32, sum(&|body| G * body.get_mass() * body.get_position().y), 1e-2);
    for (row, expected) in got.stress.iter().zip(stress) {
        assert_near!(Vector::from(row.map(|entry| entry as f32)), expected, 1e-2);
    }
    Ok(())
}

on_both_backends! {
    fn each_cell_has_the_sums_of_its_bodies_and_each_wall_of_its_contacts(backend: Backend) -> Result<()> {
        for settings in [Settings::default().rotation(true), hertz()] {
            let mut world = landing(backend, settings)?;
            let (low, size) = (Vector::splat(-1.0), Vector::splat(2.5));
            let counts = std::array::from_fn(|axis| [4, 3, 2][axis]);
            let fine = Grid::new(low + size * Vector::from(counts.map(|count| count as f32)), low).cells(counts);
            let fields = world.measure(&[Grid::new(low, low + size), fine])?;
            assert_matches(&mut world, &fields[0].cells[0], low, size)?;
            assert!(fields[1].cells[1].pressure() > 1.0 && fields[1].cells[1].coordination > 0.5);
            for (k, cell) in fields[1].cells.iter().enumerate() {
                let place = Vector::from_slice(&[k % 4, k / 4 % 3, k / 12].map(|number| number as f32));
                assert_matches(&mut world, cell, low + size * place, size)?;
            }
            let (contacts, loads) = (world.contacts()?, world.loads()?);
            assert!(!loads.is_empty());
            for load in loads {
                let on_it = || contacts.iter().filter(|contact| contact.a == load.body).flat_map(|contact| contact.points());
                assert_near!(load.force, on_it().map(|point| point.force).sum::<Vector>(), 1e-3);
            }
            assert_eq!(world.totals()?.count, 40);
        }
        Ok(())
    }

    fn every_shape_counts_with_its_own_volume_and_inertia(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, no_gravity().rotation(true))?;
        let parts = [Part::new(Shape::ball(0.3)).at_xy(-0.3, 0.1), Part::new(Shape::block(0.5, 0.2)).at_xy(0.3, 0.0)];
        let shapes = [Shape::ball(0.4), Shape::block(1.0, 0.5), Shape::capsule(0.2, 0.7), Shape::compound(&parts)?];
        let mut draw = Draw::new(1);
        world.add_all((0u8..).zip(shapes).map(|(k, shape)| {
            Body::new(shape).at_xy(2.0 * f32::from(k), 0.0).turned(draw.orientation()).omega(draw.spin(2.0)).gravity_scale(0.0)
        }))?;
        let (low, size) = (Vector::splat(-1.0), Vector::splat(10.0));
        let whole = world.probe(low, low + size)?;
        let bodies = world.bodies()?;
        let volume: f32 = bodies.iter().map(|(_, body)| volume_of(body)).sum();
        assert_near!(whole.packing as f32 * size.element_product(), volume, 1e-5);
        let spin: f32 = bodies.iter().map(|(_, body)| 0.5 * spin_dot(body.get_omega(), spin_momentum(body))).sum();
        assert_near!(whole.kinetic_energy as f32, spin, 1e-5);
        assert_eq!(world.probe(low - size, low)?, Measurement::default());
        Ok(())
    }

    fn elastic_bounce_keeps_the_sum_of_its_energies(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, hertz().dt(0.002).substeps(20))?;
        world.add_all([soft_ball().restitution(1.0).at_xy(0.0, 0.51).velocity_xy(0.0, -3.0), floor()])?;
        let (start, mut most_stored) = (4.5 + 0.51 * f64::from(G), 0.0);
        for _ in 0..15 {
            world.step()?;
            let Measurement { kinetic_energy, potential_energy, elastic_energy, .. } = world.totals()?;
            assert!((kinetic_energy + potential_energy + elastic_energy - start).abs() < 0.1);
            most_stored = elastic_energy.max(most_stored);
        }
        assert!(most_stored > 4.0);
        Ok(())
    }

    fn probe_may_lie_across_a_periodic_edge(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, no_gravity().periodic(xy(10.0, 0.0)))?;
        world.add_all([0.5, 5.0, 9.0, 9.6].map(|x| Body::ball(0.1).at_xy(x, 0.0)))?;
        let halves = Grid::new(Vector::splat(-2.0), Vector::splat(2.0)).cells(std::array::from_fn(|axis| [2, 1, 1][axis]));
        let counts: Vec<_> = world.measure(&[halves])?[0].cells.iter().map(|cell| cell.count).collect();
        assert_eq!((counts, world.totals()?.count), (vec![2, 1], 4));
        Ok(())
    }

    fn empty_world_measures_nothing_and_bad_grids_are_refused(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        assert_eq!((world.totals()?, world.measure(&[])?, world.loads()?), Default::default());
        let unit = Grid::new(Vector::ZERO, Vector::ONE);
        for (grids, word) in [
            (vec![Grid::new(Vector::ZERO, Vector::X)], "extent along y"),
            (vec![Grid::new(Vector::NAN, Vector::ONE)], "finite"),
            (vec![unit.cells([0; DIMENSIONS])], "cells"),
            (vec![unit.cells([u32::MAX; DIMENSIONS])], "limit"),
            (vec![unit; 1025], "limit"),
        ] {
            assert!(world.measure(&grids).unwrap_err().to_string().contains(word), "{word}");
        }
        Ok(())
    }
}
