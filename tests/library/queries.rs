//! Rays and regions.

use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Body, BodyId, Ray, Region, Result, World};

use crate::oracle;
use crate::worlds::{Draw, both_shapes, no_gravity, space};

/// Rounding that a query may have, for bodies within about 100 of the origin.
const SLACK: f64 = 1e-3;

/// Asserts that random rays find what the oracle does. Returns the number of hits.
pub fn check_rays(world: &mut World, draw: &mut Draw, count: usize, reach: f32) -> Result<usize> {
    let mut aim = |k: usize| {
        let direction = [Vec2::X, -Vec2::Y].get(k % 6).copied().unwrap_or_else(|| draw.vector(1.0));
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
        let gap_at = |point: Vec2| oracle::gap(body, &Body::circle(0.0).at(point.x, point.y), Vec2::ZERO) as f32;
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
            0 => (Region::point(centre), Body::circle(0.0)),
            1 => (Region::circle(centre, size.x), Body::circle(size.x)),
            _ => (Region::rect(centre, size), Body::rect(size.x, size.y)),
        };
        (region.mask(mask), outline.at(centre.x, centre.y).mask(mask))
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
        let (mut world, mut draw) = (space(backend)?, Draw::new(11));
        world.add_all((0..500).map(|k| {
            let (place, size) =
                (draw.vector(30.0), 0.05 * if k < 8 { 400f32 } else { 30.0 }.powf(draw.between(0.0, 1.0)));
            let body = both_shapes(size)[k % 2].at(place.x, place.y).layer(1 << draw.below(2)).velocity(50.0, 0.0);
            [body, body, body.fixed(), body.kinematic(), body.sensor()][k % 5]
        }))?;
        assert!(check_rays(&mut world, &mut draw, 1000, 40.0)? > 200);
        assert!(check_regions(&mut world, &mut draw, 600, 40.0)? > 600);
        world.set_settings(no_gravity().periodic(vec2(70.0, 0.0)))?;
        world.step()?;
        assert!(check_rays(&mut world, &mut draw, 1000, 60.0)? > 50);
        assert!(check_regions(&mut world, &mut draw, 600, 40.0)? > 600);
        Ok(())
    }

    fn rays_match_the_oracle_in_small_worlds_of_mixed_sizes(backend: Backend) -> Result<()> {
        let (mut world, mut draw) = (space(backend)?, Draw::new(12));
        for count in (10..90).step_by(2) {
            let ids = world.add_all((0..count).map(|k| {
                let (place, size) = (draw.vector(6.0), 0.1 * 40f32.powf(draw.between(0.0, 1.0)));
                both_shapes(size)[k % 2].at(place.x, place.y)
            }))?;
            assert!(check_rays(&mut world, &mut draw, 3000, 8.0)? > 0);
            world.remove_all(&ids)?;
        }
        Ok(())
    }

    fn ray_passes_out_of_the_body_that_it_starts_in(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let beyond = world.add(Body::rect(2.0, 2.0).at(6.0, 0.0))?;
        for body in both_shapes(2.0).into_iter().flat_map(|shape| [shape, shape.fixed()]) {
            let id = world.add(body)?;
            assert_eq!(struck(&mut world, Ray::new(vec2(-0.5, 0.0), Vec2::X, 9.0))?, Some((beyond, 5.5)));
            assert_eq!(struck(&mut world, Ray::new(-Vec2::X, Vec2::X, 9.0))?, Some((id, 0.0)));
            assert_eq!(struck(&mut world, Ray::new(Vec2::X, Vec2::X, 9.0))?, Some((beyond, 4.0)));
            world.remove(id)?;
        }
        Ok(())
    }

    fn ray_down_a_seam_or_a_cell_border_hits_the_surface(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        for (size, body) in [1.0, 0.3].into_iter().flat_map(|s| [(s, Body::rect(s, s)), (s, Body::rect(s, s).fixed())])
        {
            let tiles = world.add_all((-20..20).map(|k| body.at((k as f32 + 0.5) * size, -0.5 * size)))?;
            let rays: Vec<_> = (-76..76).map(|k| Ray::new(vec2(0.25 * k as f32 * size, 3.0), -Vec2::Y, 9.0)).collect();
            for (ray, hit) in rays.iter().zip(world.cast_rays(&rays)?) {
                let hit = hit.unwrap_or_else(|| panic!("{ray:?} slipped through tiles of {size}"));
                assert_eq!(hit.normal, Vec2::Y);
                assert_near!(hit.distance, 3.0, 1e-5);
            }
            world.remove_all(&tiles)?;
        }
        Ok(())
    }

    fn degenerate_rays_miss_or_are_refused_and_endless_ones_end(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        assert_eq!((world.cast_rays(&[])?, world.overlaps(&[])?), (vec![], vec![]));
        assert_eq!(struck(&mut world, Ray::new(Vec2::ZERO, Vec2::X, 1e30))?, None);
        let far = world.add_all([Body::circle(0.5).at(0.0, 5.0), Body::circle(0.5).at(1e6, 0.0)])?[1];
        assert_eq!(struck(&mut world, Ray::between(vec2(0.0, 4.5), vec2(0.0, 4.5)))?, None);
        for (direction, length) in [(Vec2::ZERO, 1.0), (Vec2::NAN, 1.0), (Vec2::X, f32::NAN), (Vec2::X, -1.0)] {
            assert!(world.cast_ray(Ray::new(Vec2::ZERO, direction, length)).is_err());
        }
        assert!(world.overlaps(&[Region::circle(Vec2::ZERO, -1.0)]).is_err());
        for length in [1e30, f32::INFINITY] {
            assert_eq!(struck(&mut world, Ray::new(Vec2::ZERO, 1e-30 * Vec2::X, length))?, Some((far, 1e6 - 0.5)));
            assert_eq!(struck(&mut world, Ray::new(Vec2::ZERO, vec2(-1.0, 0.7), length))?, None);
        }
        assert_eq!(world.overlaps(&[Region::circle(Vec2::ZERO, 1e8)])?[0].len(), 2);
        Ok(())
    }

    fn queries_see_edits_made_since_the_last_step(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let ray = Ray::new(Vec2::ZERO, Vec2::X, 100.0);
        for body in [Body::circle(1.0), Body::circle(1.0).fixed()] {
            let id = world.add(body.at(10.0, 0.0))?;
            assert_eq!(struck(&mut world, ray)?, Some((id, 9.0)));
            world.step()?;
            world.teleport(id, vec2(50.0, 0.0))?;
            assert_eq!(struck(&mut world, ray)?, Some((id, 49.0)));
            world.remove(id)?;
            assert_eq!(struck(&mut world, ray)?, None);
        }
        Ok(())
    }

    fn sensors_are_found_only_on_request(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let sensor = world.add(Body::rect(2.0, 2.0).sensor())?;
        let (ray, edge) = (Ray::between(vec2(-3.0, 0.0), Vec2::ZERO), Region::point(Vec2::X));
        assert_eq!([struck(&mut world, ray)?, struck(&mut world, ray.with_sensors())?], [None, Some((sensor, 2.0))]);
        assert_eq!(world.overlaps(&[edge, edge.with_sensors()])?, [vec![], vec![sensor]]);
        Ok(())
    }
);
