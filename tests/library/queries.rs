//! Rays and regions.

use shingle::{Backend, Body, BodyId, Part, Ray, Region, Result, Shape, World};

use crate::dimension::*;
use crate::oracle;
use crate::worlds::{Draw, both_shapes, no_gravity, space};

/// Rounding that a query may have, for bodies within about 100 of the origin.
const SLACK: f64 = 1e-3;

/// Asserts that random rays find what the oracle does. Returns the number of hits.
pub fn check_rays(world: &mut World, draw: &mut Draw, count: usize, reach: f32) -> Result<usize> {
    let mut aim = |k: usize| {
        let direction = [Vector::X, -Vector::Y].get(k % 6).copied().unwrap_or_else(|| draw.vector(1.0));
        (draw.vector(reach), direction, draw.between(0.0, 2.0 * reach), [!0, 1, 2][draw.below(3)])
    };
    let aims: Vec<_> = (0..count).map(&mut aim).collect();
    let rays: Vec<_> =
        aims.iter().map(|&(from, along, length, mask)| Ray::new(from, along, length).mask(mask)).collect();
    let (hits, bodies) = (world.cast_rays(&rays)?, world.bodies()?);
    for (&(from, along, length, mask), hit) in aims.iter().zip(&hits) {
        let visible = || bodies.iter().filter(|(_, body)| !body.is_sensor() && body.get_layer() & mask != 0);
        let reached = f64::from(hit.map_or(length, |hit| hit.distance));
        for (id, body) in visible() {
            let surely = oracle::entry(from, along, body, SLACK).and(oracle::entry(from, along, body, -SLACK));
            assert!(surely.is_none_or(|at| at >= reached - SLACK), "{from} along {along} missed {id}: {body:?}");
        }
        let Some(hit) = hit else { continue };
        let (_, body) = visible().find(|(id, _)| *id == hit.body).expect("the hit is on a visible body");
        let gap_at = |point: Vector| oracle::gap(body, &Body::ball(0.0).placed(point), Vector::ZERO) as f32;
        assert!(hit.distance <= length && hit.normal.dot(along) <= 0.0, "{hit:?}");
        assert_near!(hit.point, from + hit.distance * along.normalize(), SLACK as f32);
        assert_near!(gap_at(hit.point), 0.0, SLACK as f32);
        assert_near!(gap_at(hit.point + hit.normal), 1.0, 2.0 * SLACK as f32);
    }
    Ok(hits.iter().flatten().count())
}

/// Asserts that random regions find what the oracle does. Returns the number of finds.
pub fn check_regions(world: &mut World, draw: &mut Draw, count: usize, reach: f32) -> Result<usize> {
    let mut region = |k: usize| {
        let (centre, size, mask) = (draw.vector(reach), draw.vector(0.3 * reach).abs(), [!0, 1, 2][draw.below(3)]);
        let (region, outline) = match k % 3 {
            0 => (Region::point(centre), Body::ball(0.0)),
            1 => (ball_region(centre, size.x), Body::ball(size.x)),
            _ => (box_region(centre, size), Body::new(box_of(size))),
        };
        (region.mask(mask), outline.placed(centre).mask(mask))
    };
    let (regions, outlines): (Vec<_>, Vec<_>) = (0..count).map(&mut region).unzip();
    let (found, bodies) = (world.overlaps(&regions)?, world.bodies()?);
    for (found, outline) in found.iter().zip(&outlines) {
        assert!(found.is_sorted_by(|a, b| a < b) && found.iter().all(|&id| world.contains(id)), "{found:?}");
        for (id, body) in &bodies {
            let gap = oracle::gap(body, outline, world.settings().get_periodic());
            let expected = gap < 0.0 && !body.is_sensor() && body.get_layer() & outline.get_mask() != 0;
            assert!(gap.abs() < SLACK || found.contains(id) == expected, "{body:?} is {gap} from {outline:?}");
        }
    }
    Ok(found.concat().len())
}

fn struck(world: &mut World, ray: Ray) -> Result<Option<(BodyId, f32)>> {
    Ok(world.cast_ray(ray)?.map(|hit| (hit.body, hit.distance)))
}

on_both_backends!(
    fn random_queries_match_the_oracle(backend: Backend) -> Result<()> {
        // In space they miss more often.
        const RAYS: usize = if cfg!(dim3) { 4000 } else { 1000 };
        const REGIONS: usize = if cfg!(dim3) { 1500 } else { 600 };
        let (mut world, mut draw) = (space(backend)?, Draw::new(11));
        world.add_all((0..500).map(|k| {
            let (place, size) =
                (draw.vector(30.0 * ROOM), 0.05 * if k < 8 { 400f32 } else { 30.0 }.powf(draw.between(0.0, 1.0)));
            let body = both_shapes(size)[k % 2].placed(place).layer(1 << draw.below(2)).velocity_xy(50.0, 0.0);
            [body, body, body.fixed(), body.kinematic(), body.sensor()][k % 5]
        }))?;
        assert!(check_rays(&mut world, &mut draw, RAYS, 40.0 * ROOM)? > 200);
        assert!(check_regions(&mut world, &mut draw, REGIONS, 40.0 * ROOM)? > 600);
        world.set_settings(no_gravity().periodic(xy(70.0, 0.0)))?;
        world.step()?;
        assert!(check_rays(&mut world, &mut draw, RAYS, 60.0 * ROOM)? > 50);
        assert!(check_regions(&mut world, &mut draw, REGIONS, 40.0 * ROOM)? > 600);
        Ok(())
    }

    fn rays_match_the_oracle_in_small_worlds_of_mixed_sizes(backend: Backend) -> Result<()> {
        let (mut world, mut draw) = (space(backend)?, Draw::new(12));
        for count in (10..90).step_by(if cfg!(dim3) { 8 } else { 2 }) {
            let ids = world.add_all((0..count).map(|k| {
                let (place, size) = (draw.vector(6.0), 0.1 * 40f32.powf(draw.between(0.0, 1.0)));
                both_shapes(size)[k % 2].placed(place)
            }))?;
            assert!(check_rays(&mut world, &mut draw, 3000, 8.0)? > 0);
            world.remove_all(&ids)?;
        }
        Ok(())
    }

    fn ray_passes_out_of_the_body_that_it_starts_in(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let beyond = world.add(Body::block(2.0, 2.0).at_xy(6.0, 0.0))?;
        for body in both_shapes(2.0).into_iter().flat_map(|shape| [shape, shape.fixed()]) {
            let id = world.add(body)?;
            assert_eq!(struck(&mut world, Ray::new(xy(-0.5, 0.0), Vector::X, 9.0))?, Some((beyond, 5.5)));
            assert_eq!(struck(&mut world, Ray::new(-Vector::X, Vector::X, 9.0))?, Some((id, 0.0)));
            assert_eq!(struck(&mut world, Ray::new(Vector::X, Vector::X, 9.0))?, Some((beyond, 4.0)));
            world.remove(id)?;
        }
        Ok(())
    }

    fn ray_down_a_seam_or_a_cell_border_hits_the_surface(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let half = |side: f32, size: f32| Part::new(Shape::block(0.5 * size, size)).at_xy(0.25 * side * size, 0.0);
        let halved = |size| Body::new(Shape::compound(&[half(-1.0, size), half(1.0, size)]).unwrap());
        for (size, body) in [1.0, 0.3]
            .into_iter()
            .flat_map(|s| [(s, Body::block(s, s)), (s, Body::block(s, s).fixed()), (s, halved(s))])
        {
            let tiles = world.add_all((-20..20).map(|k| body.at_xy((k as f32 + 0.5) * size, -0.5 * size)))?;
            let rays: Vec<_> = (-76..76).map(|k| Ray::new(xy(0.25 * k as f32 * size, 3.0), -Vector::Y, 9.0)).collect();
            for (ray, hit) in rays.iter().zip(world.cast_rays(&rays)?) {
                let hit = hit.unwrap_or_else(|| panic!("{ray:?} slipped through tiles of {size}"));
                assert_eq!(hit.normal, Vector::Y);
                assert_near!(hit.distance, 3.0, 1e-5);
            }
            world.remove_all(&tiles)?;
        }
        Ok(())
    }

    fn degenerate_rays_miss_or_are_refused_and_endless_ones_end(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        assert_eq!((world.cast_rays(&[])?, world.overlaps(&[])?), (vec![], vec![]));
        assert_eq!(struck(&mut world, Ray::new(Vector::ZERO, Vector::X, 1e30))?, None);
        let far = world.add_all([Body::ball(0.5).at_xy(0.0, 5.0), Body::ball(0.5).at_xy(1e6, 0.0)])?[1];
        assert_eq!(struck(&mut world, Ray::between(xy(0.0, 4.5), xy(0.0, 4.5)))?, None);
        for (direction, length) in [(Vector::ZERO, 1.0), (Vector::NAN, 1.0), (Vector::X, f32::NAN), (Vector::X, -1.0)] {
            assert!(world.cast_ray(Ray::new(Vector::ZERO, direction, length)).is_err());
        }
        assert!(world.overlaps(&[ball_region(Vector::ZERO, -1.0)]).is_err());
        for length in [1e30, f32::INFINITY] {
            assert_eq!(struck(&mut world, Ray::new(Vector::ZERO, 1e-30 * Vector::X, length))?, Some((far, 1e6 - 0.5)));
            assert_eq!(struck(&mut world, Ray::new(Vector::ZERO, xy(-1.0, 0.7), length))?, None);
        }
        assert_eq!(world.overlaps(&[ball_region(Vector::ZERO, 1e8)])?[0].len(), 2);
        Ok(())
    }

    fn queries_see_edits_made_since_the_last_step(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let ray = Ray::new(Vector::ZERO, Vector::X, 100.0);
        for body in [Body::ball(1.0), Body::ball(1.0).fixed()] {
            let id = world.add(body.at_xy(10.0, 0.0))?;
            assert_eq!(struck(&mut world, ray)?, Some((id, 9.0)));
            world.step()?;
            world.teleport(id, xy(50.0, 0.0))?;
            assert_eq!(struck(&mut world, ray)?, Some((id, 49.0)));
            world.remove(id)?;
            assert_eq!(struck(&mut world, ray)?, None);
        }
        Ok(())
    }

    fn sensors_are_found_only_on_request(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let sensor = world.add(Body::block(2.0, 2.0).sensor())?;
        let (ray, edge) = (Ray::between(xy(-3.0, 0.0), Vector::ZERO), Region::point(Vector::X));
        assert_eq!([struck(&mut world, ray)?, struck(&mut world, ray.with_sensors())?], [None, Some((sensor, 2.0))]);
        assert_eq!(world.overlaps(&[edge, edge.with_sensors()])?, [vec![], vec![sensor]]);
        Ok(())
    }
);
