use super::colour::DIMMED;
use super::{BACKGROUND, KINEMATIC, Painter, Picture, ramp};
use crate::scene::{Scene, Simulation};
use crate::{Backend, Body, Settings, Shape, Vector, World};

fn ball(position: Vector) -> Body {
    Body { position, ..Body::new(Shape::ball(1.0)) }
}

/// From the front, with 20 pixels to a unit.
fn painter(settings: &Settings) -> Painter {
    let painter = Painter::new(&[], settings).size(120, 120).unwrap();
    let painter = painter.region(Vector::splat(-1.0), Vector::splat(5.0)).unwrap();
    #[cfg(dim3)]
    let painter = painter.seen_from(Vector::Z).unwrap();
    painter
}

fn settled(bodies: &[Body], settings: Settings) -> Simulation {
    let mut scene = Scene::default();
    scene.set_settings(settings).unwrap();
    let mut simulation = Simulation::new(&scene, World::builder().backend(Backend::Cpu)).unwrap();
    simulation.add_all(bodies).unwrap();
    simulation.step_by(20).unwrap();
    simulation
}

/// The pixels of a row that are clearly lighter than a dimmed grain.
fn bright_in_row(picture: &Picture, row: usize) -> usize {
    let pixels = &picture.pixels()[row * picture.width() as usize..][..picture.width() as usize];
    pixels.iter().filter(|pixel| pixel[0] > 2 * DIMMED[0]).count()
}

#[test]
fn chain_is_as_wide_as_its_load_and_shows_through_its_grain() {
    let at = |height: f32| ball(Vector::splat(2.0).with_y(height));
    let mut column = settled(&[at(-1.0).fixed(), at(1.0), at(3.0)], Settings::default());
    let chains = painter(column.world().settings()).force_chains(&mut column).unwrap();
    let picture = chains.paint_simulation(&mut column).unwrap();
    // Above the upper centre, below it, and below the lower centre.
    let [free, one, two] = [25, 50, 92].map(|row| bright_in_row(&picture, row));
    assert!(free == 0 && one >= 4 && two.abs_diff(2 * one) <= 3, "{free} {one} {two}");

    let strong = chains.colour_range(15.0, 20.0).unwrap().paint_simulation(&mut column).unwrap();
    assert!(bright_in_row(&strong, 50) == 0 && bright_in_row(&strong, 92) > one);
}

#[test]
fn chain_takes_the_short_way_across_a_periodic_edge() {
    let at = |height: f32| ball(Vector::splat(2.0).with_y(height));
    let mut pair = settled(&[at(8.5).fixed(), at(0.5)], Settings::default().periodic(10.0 * Vector::Y));
    let chains = painter(pair.world().settings()).force_chains(&mut pair).unwrap();
    let picture = chains.paint_simulation(&mut pair).unwrap();
    assert!(bright_in_row(&picture, 97) > 4 && bright_in_row(&picture, 40) == 0);
}

#[test]
fn bar_is_beside_an_unchanged_scene_and_has_the_ramp_and_its_numbers() {
    let bodies = [(0, ball(Vector::splat(2.0)))];
    let plain = painter(&Settings::default()).paint(&bodies, &[]);
    let with_bar = painter(&Settings::default()).size(300, 120).unwrap().colour_bar().unwrap().paint(&bodies, &[]);
    let lit = |picture: &Picture, columns: std::ops::Range<usize>| -> Vec<[u8; 3]> {
        let rows = picture.pixels().chunks(picture.width() as usize);
        rows.flat_map(|row| &row[columns.clone()]).copied().filter(|pixel| *pixel != BACKGROUND).collect()
    };
    assert!(with_bar.width() == 300 && lit(&with_bar, 0..200).len().abs_diff(lit(&plain, 0..120).len()) < 40);
    let is_near = |one: [u8; 3], other: [u8; 3]| (0..3).all(|channel| one[channel].abs_diff(other[channel]) < 6);
    for colour in [ramp(0.0), ramp(0.5), ramp(1.0), KINEMATIC] {
        assert!(lit(&with_bar, 200..300).into_iter().any(|pixel| is_near(pixel, colour)), "{colour:?}");
    }
    assert!(painter(&Settings::default()).colour_bar().is_err());
}

#[test]
fn range_sets_the_ends_of_the_ramp() {
    let paint = |speed: f32, low, high| {
        let body = Body { velocity: speed * Vector::X, ..ball(Vector::splat(2.0)) };
        painter(&Settings::default()).colour_range(low, high).unwrap().paint(&[(0, body)], &[])
    };
    assert!(paint(5.0, 4.0, 6.0) == paint(1.0, 0.0, 2.0) && paint(5.0, 4.0, 6.0) != paint(5.0, 0.0, 6.0));
    for (low, high) in [(1.0, 1.0), (2.0, 1.0), (0.0, f32::INFINITY), (f32::NAN, 1.0), (f32::MIN, f32::MAX)] {
        assert!(painter(&Settings::default()).colour_range(low, high).is_err());
    }
}
