//! Every pair of shapes, and every query, against `parry2d` or `parry3d`, which share no code with the library.

use shingle::{Backend, Body, BodyId, Nearest, Ray, Region, Result, ShapeCast, World};

use crate::dimension::*;
use crate::only::catalogue::parry::math::Pose;
use crate::only::catalogue::parry::query::{self, ShapeCastOptions};
use crate::only::catalogue::parry::shape::SharedShape;
use crate::only::catalogue::{KINDS_OF_SHAPE, pieces_of, shape_of_kind};
use crate::worlds::{Draw, no_gravity, world_with};

const SLACK: f64 = 1e-3;
/// In 3D a face wins over two crossed edges unless those are shallower by 0.004 sizes, which keeps a resting normal steady.
const DEPTH_SLACK: f64 = if cfg!(dim3) { 4e-3 } else { SLACK };
/// Four points that move smoothly may miss the deepest corner of a patch by a little.
const OVERLAP_LEFT: f64 = if cfg!(dim3) { SLACK } else { 1e-4 };

pub type Piece = (Pose, SharedShape);

/// What `measure` finds for each pair of two bodies' pieces.
fn each_pair<T>(a: &Body, b: &Body, measure: impl Fn(&Piece, &Piece) -> Option<T>) -> Vec<T> {
    let others = pieces_of(b);
    pieces_of(a).iter().flat_map(|own| others.iter().filter_map(|other| measure(own, other))).collect()
}

/// The gap between each two pieces, and the normal toward the first.
fn gaps(a: &Body, b: &Body) -> Vec<(f64, DVector)> {
    each_pair(a, b, |a, b| query::contact(&a.0, &*a.1, &b.0, &*b.1, f64::MAX).unwrap().map(|at| (at.dist, at.normal2)))
}

fn least_gap(a: &Body, b: &Body) -> (f64, DVector) {
    gaps(a, b).into_iter().min_by(|x, y| x.0.total_cmp(&y.0)).expect("the two are near")
}

/// The distance between two bodies, or less the depth of their deepest two pieces.
pub fn gap(a: &Body, b: &Body) -> f64 {
    least_gap(a, b).0
}

fn placed(draw: &mut Draw, kind: usize, around: Vector, reach: f32) -> Body {
    let place = around + draw.vector(reach);
    Body::new(shape_of_kind(draw, kind, 1.0)).placed(place).turned(draw.orientation())
}

/// Statics of every kind, far enough apart for a query to meet only one.
fn targets(backend: Backend, draw: &mut Draw, count: usize) -> Result<(World, Vec<(BodyId, Body)>)> {
    let mut world = world_with(backend, no_gravity().rotation(true))?;
    let target = |k: usize| {
        placed(draw, k % KINDS_OF_SHAPE, 24.0 * xy((k % 40) as f32 - 20.0, (k / 40) as f32 - 20.0), 0.0).fixed()
    };
    let bodies: Vec<_> = (0..count).map(target).collect();
    let ids = world.add_all(bodies.iter().copied())?;
    Ok((world, ids.into_iter().zip(bodies).collect()))
}

/// Each kind of solid shape against each kind of target, many times.
const PAIRS: usize = 40 * KINDS_OF_SHAPE * (KINDS_OF_SHAPE - 1);

fn visitors(draw: &mut Draw, targets: &[(BodyId, Body)], reach: f32) -> Vec<Body> {
    let kind = |k| k / KINDS_OF_SHAPE % (KINDS_OF_SHAPE - 1);
    targets.iter().enumerate().map(|(k, (_, target))| placed(draw, kind(k), target.get_position(), reach)).collect()
}

/// Moves a body along the normal of its least gap until that is about `wanted`.
fn brought_to(body: Body, target: &Body, wanted: f64) -> Body {
    (0..6).fold(body, |body, _| {
        let (gap, normal) = least_gap(&body, target);
        let place = body.get_position() + ((wanted - gap) * normal).narrow();
        body.placed(place)
    })
}

on_both_backends!(
    fn every_pair_touches_as_deeply_and_along_a_shortest_way_out(backend: Backend) -> Result<()> {
        for moves in [false, true] {
            let mut draw = Draw::new(11 + u64::from(moves));
            let (mut world, targets) = targets(backend, &mut draw, PAIRS)?;
            let mut bodies = visitors(&mut draw, &targets, 4.0);
            for (body, (id, target)) in bodies.iter_mut().zip(&targets) {
                *body = brought_to(*body, target, draw.between(-0.04, 0.02).into());
                let is_chain = is_thin(target.get_shape());
                let kind = [shingle::Kind::Dynamic, shingle::Kind::Kinematic][usize::from(is_chain)];
                moves.then(|| world.edit(*id, shingle::Edit::Kind(kind))).transpose()?;
            }
            let ids = world.add_all(bodies.iter().copied())?;
            world.step()?;
            let (contacts, mut compared) = (world.contacts()?, 0);
            for ((id, body), (target_id, target)) in ids.iter().zip(&bodies).zip(&targets) {
                let (gap, found) =
                    (gap(body, target), contacts.iter().filter(|contact| (contact.a, contact.b) == (*target_id, *id)));
                let deepest = found.max_by(|x, y| x.depth.total_cmp(&y.depth));
                let (depth, case) = (
                    deepest.map_or(0.0, |contact| contact.depth),
                    format!("{deepest:?} at {gap}: {body:?} on {target:?}"),
                );
                // A chain or a mesh is one surface: at its joins the way out is not the nearest out of each piece.
                let is_at_join =
                    is_thin(target.get_shape()) && gaps(body, target).iter().filter(|near| near.0 < 0.05).count() > 1;
                if is_at_join || gap < -0.05 {
                    continue;
                }
                assert!((f64::from(depth) - (-gap).max(0.0)).abs() < DEPTH_SLACK, "{case}");
                // Between two corners either face will do, so a normal is right if going that far along it parts the pieces.
                let Some(contact) = deepest.filter(|_| gap < -5.0 * SLACK) else { continue };
                let place = body.get_position() - depth * contact.normal;
                let mut both = gaps(body, target).into_iter().zip(gaps(&body.placed(place), target));
                assert!(both.any(|(before, after)| before.0 < gap + DEPTH_SLACK && after.0 > -OVERLAP_LEFT), "{case}");
                compared += 1;
            }
            assert!(compared > PAIRS / 3, "{compared}");
        }
        Ok(())
    }

    fn regions_and_sensors_find_what_overlaps(backend: Backend) -> Result<()> {
        let mut draw = Draw::new(13);
        let (mut world, targets) = targets(backend, &mut draw, PAIRS)?;
        let bodies = visitors(&mut draw, &targets, if cfg!(dim3) { 1.5 } else { 2.5 });
        let region = |body: &Body| Region::shape(body.get_position(), body.get_shape()).turned(orientation_of(body));
        let found = world.overlaps(&bodies.iter().map(region).collect::<Vec<_>>())?;
        world.remove_all(&world.ids().collect::<Vec<_>>())?;
        let sensors = world.add_all(targets.iter().map(|(_, target)| target.sensor()))?;
        world.add_all(bodies.iter().copied())?;
        world.step()?;
        for (((body, (_, target)), found), sensor) in bodies.iter().zip(&targets).zip(&found).zip(sensors) {
            let (gap, sensed) = (gap(body, target), world.occupants(sensor)?.len());
            let expected = usize::from(gap < 0.0);
            assert!(gap.abs() < SLACK || found.len() == expected, "{body:?} is {gap} from {target:?}");
            assert!(
                (-SLACK..0.03).contains(&gap) || sensed == expected,
                "{body:?} is {gap} from the sensor {target:?}"
            );
        }
        assert!((PAIRS / 5..4 * PAIRS / 5).contains(&found.concat().len()));
        Ok(())
    }

    fn casts_stop_at_the_same_distance(backend: Backend) -> Result<()> {
        let mut draw = Draw::new(14);
        let (mut world, targets) = targets(backend, &mut draw, PAIRS)?;
        let bodies = visitors(&mut draw, &targets, 6.0);
        let aim = |(body, (_, target)): (&Body, &(_, Body))| {
            (target.get_position() + draw.vector(if cfg!(dim3) { 1.5 } else { 3.0 }) - body.get_position()).normalize()
        };
        let aims: Vec<Vector> = bodies.iter().zip(&targets).map(aim).collect();
        let cast = |(body, &aim): (&Body, _)| {
            ShapeCast::new(body.get_shape(), Ray::new(body.get_position(), aim, 9.0)).turned(orientation_of(body))
        };
        let hits = world.cast_shapes(&bodies.iter().zip(&aims).map(cast).collect::<Vec<_>>())?;
        for (((body, (_, target)), aim), hit) in bodies.iter().zip(&targets).zip(aims).zip(&hits) {
            if gap(body, target) < SLACK {
                continue;
            }
            let options = ShapeCastOptions::with_max_time_of_impact(9.0);
            let sweep = |a: &Piece, b: &Piece| {
                query::cast_shapes(&a.0, aim.wide(), &*a.1, &b.0, DVector::ZERO, &*b.1, options).unwrap()
            };
            let expected =
                each_pair(body, target, sweep).into_iter().min_by(|x, y| x.time_of_impact.total_cmp(&y.time_of_impact));
            let case = format!("{hit:?}, expected {expected:?}: {body:?} along {aim} at {target:?}");
            assert_eq!(hit.is_some(), expected.is_some(), "{case}");
            let (Some(hit), Some(expected)) = (hit, expected) else { continue };
            let (place, point) = (body.get_position() + hit.distance * aim, Body::ball(1e-6).placed(hit.point));
            assert!(
                ((f64::from(hit.distance) - expected.time_of_impact) * f64::from(hit.normal.dot(aim))).abs() < SLACK,
                "{case}"
            );
            assert!(
                gap(&point, target).abs() < 2.0 * SLACK && gap(&point, &body.placed(place)).abs() < 2.0 * SLACK,
                "{case}"
            );
        }
        assert!(hits.iter().flatten().count() > PAIRS / 3);
        Ok(())
    }

    fn rays_and_nearest_points_agree(backend: Backend) -> Result<()> {
        let mut draw = Draw::new(15);
        let (mut world, targets) = targets(backend, &mut draw, PAIRS)?;
        let starts: Vec<_> = targets.iter().map(|(_, target)| target.get_position() + draw.vector(3.0)).collect();
        let aims: Vec<_> = targets
            .iter()
            .zip(&starts)
            .map(|((_, target), start)| (target.get_position() + draw.vector(1.0) - start).normalize())
            .collect();
        let hits = world
            .cast_rays(&starts.iter().zip(&aims).map(|(&start, &aim)| Ray::new(start, aim, 9.0)).collect::<Vec<_>>())?;
        let nearest =
            world.nearest_points(&starts.iter().map(|&start| Nearest::new(start, 9.0)).collect::<Vec<_>>())?;
        for (k, (id, target)) in targets.iter().enumerate() {
            let (start, pieces, case) =
                (starts[k].wide(), pieces_of(target), format!("from {} at {target:?}", starts[k]));
            let (gap, found) = (gap(&Body::ball(1e-6).placed(starts[k]), target), nearest[k].expect("it is near"));
            assert!(
                found.body == *id && (f64::from(found.distance) - gap).abs() < SLACK,
                "{found:?}, expected {gap}, {case}"
            );
            assert_near!(found.point + found.distance * found.normal, starts[k], SLACK as f32, "{case}");
            if gap < SLACK {
                continue;
            }
            let ray = query::Ray::new(start, aims[k].wide());
            let entries =
                pieces.iter().filter_map(|(place, shape)| shape.cast_ray_and_get_normal(place, &ray, 9.0, true));
            let expected = entries.min_by(|x, y| x.time_of_impact.total_cmp(&y.time_of_impact));
            assert_eq!(hits[k].is_some(), expected.is_some(), "{case}");
            let (Some(hit), Some(expected)) = (hits[k], expected) else { continue };
            let error = (f64::from(hit.distance) - expected.time_of_impact) * expected.normal.dot(ray.dir);
            assert!(
                error.abs() < SLACK && hit.normal.wide().dot(expected.normal) > 0.999,
                "{hit:?}, expected {expected:?}, {case}"
            );
        }
        assert!(hits.iter().flatten().count() > PAIRS / 3);
        Ok(())
    }
);
