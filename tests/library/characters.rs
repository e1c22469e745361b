//! The character controller.

use std::f32::consts::FRAC_PI_2;

use shingle::{Backend, Body, BodyId, Character, Movement, Result, Settings, World};

use crate::dimension::*;
use crate::worlds::{DT, Draw, G, effort, floor, world_with};

/// From a walker's centre to its sole.
const HEIGHT: f32 = 0.8;

struct Walker {
    world: World,
    body: BodyId,
    velocity: Vector,
}

fn chain(points: &[[f32; 2]]) -> Result<Body> {
    terrain(&points.iter().map(|&[x, y]| xy(x, y)).collect::<Vec<_>>()).map(Body::new)
}

fn figure(x: f32, ground: f32) -> Body {
    Body::capsule(0.3, 1.0).turned(about_z(FRAC_PI_2)).kinematic().mass(70.0).at_xy(x, ground + HEIGHT + 0.005)
}

impl Walker {
    fn among(backend: Backend, level: &[Body], body: Body) -> Result<(Self, Vec<BodyId>)> {
        let mut world = world_with(backend, Settings::default().rotation(true))?;
        let (level, body) = (world.add_all(level.iter().copied())?, world.add(body)?);
        Ok((Self { world, body, velocity: Vector::ZERO }, level))
    }

    fn go_as(&mut self, speed: f32, steps: u32, dress: fn(Character) -> Character) -> Result<Vec<Movement>> {
        let mut step = || {
            let character = dress(Character::new(self.body, xy(speed, self.velocity.y - G * DT)));
            let movement = self.world.move_characters(&[character])?.remove(0);
            self.velocity = movement.velocity;
            self.world.step()?;
            assert_near!(self.world.position(self.body)?, movement.position, 1e-4);
            Ok(movement)
        };
        (0..steps).map(|_| step()).collect()
    }

    fn go(&mut self, speed: f32, steps: u32) -> Result<Vec<Movement>> {
        self.go_as(speed, steps, |character| character)
    }

    fn place(&mut self) -> Result<Vector> {
        Ok(self.world.position(self.body)? - HEIGHT * Vector::Y)
    }
}

on_both_backends!(
    #[long]
    fn it_walks_over_a_hill_and_a_step_and_is_stopped_by_a_steep_face(backend: Backend) -> Result<()> {
        let top = 3.0 * 30f32.to_radians().tan();
        let level = chain(&[
            [-9.0, 0.0],
            [1.0, 0.0],
            [4.0, top],
            [7.0, 0.0],
            [8.0, 0.0],
            [8.0, 0.2],
            [10.0, 0.2],
            [12.0, 3.664],
        ])?;
        for speed in [1.5, 4.0, 12.0] {
            let (mut walker, _) = Walker::among(backend, &[level], figure(0.0, 0.0))?;
            let there = walker.go(speed, (780.0 / speed) as u32)?;
            assert_near!(walker.place()?, xy(10.0 - 0.3 * 30f32.to_radians().tan(), 0.2), 0.015, "at {speed}");
            assert!(there[there.len() - 1].blocked_by[0].1.x < -0.86 && walker.velocity == Vector::ZERO);
            let back = walker.go(-speed, (720.0 / speed) as u32)?;
            assert!(walker.place()?.x < 0.0 && walker.place()?.y < 0.01, "at {speed}");
            assert_eq!(there.iter().chain(&back).position(|movement| !movement.is_grounded()), None, "at {speed}");
        }
        Ok(())
    }

    #[long]
    fn it_stands_on_a_slope_slides_off_a_steeper_one_and_climbs_no_high_step(backend: Backend) -> Result<()> {
        let level = [chain(&[[-9.0, 0.0], [0.0, 0.0], [9.0, 6.0]])?, Body::block(1.0, 0.8).at_xy(-4.5, 0.0).fixed()];
        let (mut walker, _) = Walker::among(backend, &level, figure(3.0, 2.5))?;
        walker.go(0.0, 90)?;
        assert_near!(walker.place()?.x, 3.0, 1e-3);
        walker.go_as(0.0, 90, |character| character.max_slope(0.5))?;
        assert_near!(walker.place()?, xy(-0.09, 0.0), 0.03);
        walker.go(-4.0, 90)?;
        assert_near!(walker.place()?, xy(-3.7, 0.0), 0.015);
        walker.go_as(-4.0, 12, |character| character.step_height(0.45))?;
        assert_near!(walker.place()?.y, 0.4, 0.015);
        Ok(())
    }

    #[long]
    fn it_rides_a_platform_that_moves_and_turns(backend: Backend) -> Result<()> {
        for velocity in [xy(3.0, 2.0), xy(-2.0, -5.0)] {
            let deck = Body::block(8.0, 1.0).kinematic().moving(velocity).omega(spin_z(0.15));
            let (mut walker, level) = Walker::among(backend, &[deck], figure(2.0, 0.5))?;
            for _ in 0..150 {
                assert_eq!(walker.go(0.0, 1)?[0].ground, Some(level[0]));
                let (deck, foot) = (walker.world.body(level[0])?, walker.place()? + 0.3 * Vector::Y);
                assert_near!(
                    into_frame(orientation_of(&deck), (foot - deck.get_position()).wide()).narrow(),
                    xy(2.0, 0.806),
                    0.003
                );
            }
        }
        Ok(())
    }

    #[long]
    fn it_pushes_a_light_crate_smoothly_and_no_heavy_one(backend: Backend) -> Result<()> {
        for (mass, least, most) in [(20.0, 3.2, 4.1), (2000.0, 0.6, 0.75)] {
            let crate_ = Body::block(1.0, 1.0).at_xy(1.5, 0.5).mass(mass).friction(0.4);
            let (mut walker, level) = Walker::among(backend, &[floor().friction(0.4), crate_], figure(0.0, 0.0))?;
            let path = walker.go(2.0, 120)?;
            let end = walker.place()?;
            assert!((least..most).contains(&end.x) && end.y < 0.01, "it is at {end} with a crate of {mass}");
            assert_near!(walker.world.position(level[1])?, xy(end.x + 0.8, 0.5), 0.05);
            let strides: Vec<_> = path[60..].windows(2).map(|pair| pair[1].position.x - pair[0].position.x).collect();
            assert!(strides.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.003), "{strides:?}");
        }
        Ok(())
    }

    fn it_jumps_up_through_a_ledge_and_drops_back(backend: Backend) -> Result<()> {
        for ledge in [chain(&[[-2.0, 2.0], [2.0, 2.0]])?, Body::block(4.0, 0.2).at_xy(0.0, 1.9).fixed()] {
            let roof = Body::block(4.0, 1.0).at_xy(0.0, 4.5).fixed();
            let (mut walker, level) =
                Walker::among(backend, &[floor(), ledge.one_way_xy(0.0, 1.0), roof], figure(0.0, 0.0))?;
            walker.velocity.y = 9.0;
            let jump = walker.go(0.0, 70)?;
            assert!(
                jump.iter()
                    .any(|movement| movement.blocked_by == [(level[2], -Vector::Y)] && movement.velocity.y == 0.0)
            );
            assert_eq!(jump[69].ground, Some(level[1]));
            walker.go_as(0.0, 20, Character::drop_through)?;
            assert_eq!(walker.go(0.0, 40)?[39].ground, Some(level[0]));
        }
        Ok(())
    }

    #[long]
    fn it_stands_in_a_steep_notch(backend: Backend) -> Result<()> {
        let (mut walker, _) =
            Walker::among(backend, &[chain(&[[-2.0, 6.0], [0.0, 0.0], [2.0, 6.0]])?], figure(0.3, 3.0))?;
        assert!(
            walker.go(0.0, 120)?[90..]
                .iter()
                .all(|movement| movement.is_grounded() && movement.velocity == Vector::ZERO)
        );
        Ok(())
    }

    #[long]
    fn two_that_walk_into_each_other_come_to_rest(backend: Backend) -> Result<()> {
        let (mut walker, level) = Walker::among(backend, &[floor(), figure(2.03, 0.0)], figure(0.0, 0.0))?;
        let both = [Character::new(walker.body, xy(4.0, -1.0)), Character::new(level[1], xy(-4.0, -1.0))];
        for step in 0..40 {
            let movements = walker.world.move_characters(&both)?;
            let apart = movements[1].position.x - movements[0].position.x;
            assert!(step < 20 || (0.6 - f32::EPSILON..0.615).contains(&apart), "{apart} at step {step}");
            walker.world.step()?;
        }
        Ok(())
    }

    #[long]
    fn a_batch_moves_as_its_characters_would_alone_and_never_through_the_level(backend: Backend) -> Result<()> {
        let mut draw = Draw::new(5);
        let hills =
            (0..=200_u8).map(|k| xy(0.5 * f32::from(k), if k % 200 == 0 { 30.0 } else { draw.between(0.0, 0.9) }));
        let (level, mut world) =
            (Body::new(terrain(&hills.collect::<Vec<_>>())?), world_with(backend, Settings::default())?);
        world.add(level)?;
        let bodies = world.add_all(
            (0..1000_u16)
                .step_by(if cfg!(dim3) { 20 } else { 1 })
                .map(|k| figure(2.0 + 0.095 * f32::from(k), 1.0).group(1)),
        )?;
        let mut velocities: Vec<_> =
            bodies.iter().map(|_| xy(draw.between(-8.0, 8.0), draw.between(-8.0, 8.0))).collect();
        for _ in 0..effort(backend, [300, 10], [100, 5]) {
            let characters: Vec<_> =
                bodies.iter().zip(&velocities).map(|(&body, &velocity)| Character::new(body, velocity)).collect();
            let (alone, movements) = (world.move_characters(&characters[7..8])?, world.move_characters(&characters)?);
            assert_eq!(alone[0], movements[7]);
            velocities
                .iter_mut()
                .zip(movements)
                .for_each(|(velocity, movement)| velocity.y = movement.velocity.y - G * DT);
            world.step()?;
        }
        for (_, body) in &world.bodies()?[1..] {
            let gap = crate::parry::gap(body, &level);
            assert!(gap > -1e-3 && body.get_position().y > HEIGHT, "{gap}: {body:?}");
        }
        Ok(())
    }
);

#[test]
fn a_refused_character_moves_nobody() -> Result<()> {
    let (mut walker, level) = Walker::among(Backend::Cpu, &[Body::ball(1.0).at_xy(9.0, 0.0)], figure(0.0, 0.0))?;
    let good = Character::new(walker.body, Vector::X);
    for (bad, cause) in [(Character::new(level[0], Vector::X), "kinematic"), (good, "once")] {
        let message = walker.world.move_characters(&[good, bad]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(walker.world.move_characters(&[good.max_slope(45.0)]).unwrap_err().to_string().contains("max_slope"));
    assert_eq!(walker.world.velocity(walker.body)?, Vector::ZERO);
    Ok(())
}
