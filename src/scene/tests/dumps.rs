use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::scene::{left_out_of_dump, write_dump};
use crate::space::SPIN_AXES;
use crate::{Part, Shape, Vector};

const IMPORT: &str = "[[import]]\nfile = 'data'\n";

fn frame(bounds: &str, columns: &str, rows: &[&str]) -> String {
    let head = format!("ITEM: TIMESTEP\n7\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS {bounds}\n", rows.len());
    format!("{head}ITEM: ATOMS {columns}\n{}\n", rows.join("\n"))
}

fn upright(columns: &str, rows: &[&str]) -> String {
    frame("pp ff ff\n2 6\n0 8\n-1 1", columns, rows)
}

fn dumped(periodic: Vector, bodies: &[Body]) -> String {
    let mut text = Vec::new();
    write_dump(&mut text, 3, periodic, &numbered(bodies)).unwrap();
    String::from_utf8(text).unwrap()
}

fn ball_at(x: f32, y: f32) -> Body {
    Body { position: x * Vector::X + y * Vector::Y, ..Body::new(Shape::ball(0.25)) }
}

#[test]
fn last_frame_is_read_in_the_order_of_ids_however_it_was_saved() -> Result<()> {
    let last = upright("id type x y z c_ke diameter", &["9 2 3 4 0 -nan 0.5 ", "4 1 5 6 0 1e-3 0.5"]);
    let dump = format!("ITEM: UNITS\nsi\n{}ITEM: TIME\n0.5\n{last}", upright("id x y z radius", &["1 0 0 0 9"]));
    let windows = format!("\u{feff}\r\n{}", dump.replace('\n', "\r\n\r\n"));
    for text in [&dump, &windows, &dump.to_uppercase(), &dump.to_lowercase(), &dump.replace(' ', "\t")] {
        assert_eq!(read_beside(IMPORT, text)?.bodies, [ball_at(5.0, 6.0).tag(1), ball_at(3.0, 4.0).tag(2)]);
        assert_eq!(Scene::dimensions_of(text, "any.toml", &[])?, 3);
        assert_eq!(Scene::from_text(text, "any.csv", &[]).is_ok(), cfg!(dim3));
    }
    Ok(())
}

#[test]
fn scaled_and_unwrapped_positions_and_the_imports_fields_are_taken() -> Result<()> {
    for dump in [
        upright("xu yu zu", &["3 4 0"]),
        upright("xs ys zs", &["0.25 0.5 0.5"]),
        frame("xy xz yz pp pp pp\n0 6 -2\n0 8 0\n-1 1 0", "xs ys zs", &["0.5 0.5 0.5"]),
        frame("abc origin pp pp pp\n4 0 0 2\n-2 8 0 0\n0 0 2 -1", "xsu ysu zsu", &["0.5 0.5 0.5"]),
    ] {
        let scene = read_beside(&format!("{IMPORT}radius = 0.25\nfriction = 0.5\ndensity = 2"), &dump)?;
        assert_eq!(scene.bodies, [ball_at(3.0, 4.0).friction(0.5).density(2.0)], "{dump}");
    }
    Ok(())
}

#[test]
fn dump_that_is_cut_within_its_last_frame_is_refused() {
    let one = upright("id x y z radius", &["1 0 0 0 0.25", "2 1 0 0 0.25"]);
    let two = one.repeat(2);
    for end in one.len() + 1..two.len() {
        assert_refused(read_beside(IMPORT, &two[..end]), "the last frame is cut off");
    }
}

#[test]
fn faults_of_a_dump_are_named_with_their_line() {
    for (dump, expected) in [
        (upright("id x y z", &["1 0 0 0"]), "line 9: the atoms have no radius or diameter"),
        (upright("id radius", &["1 1"]), "line 9: the atoms have no positions"),
        (upright("id x y radius", &["1 0 0 1", "1 0 0 1"]), "line 11: atom 1 comes twice"),
        (upright("id x y radius", &["1 0 0"]), "line 10: this row has 3 values"),
        (upright("id x y radius", &["1 nan 0 1"]), "line 10: x is \"nan\""),
        (upright("id x y radius", &["1 0 0 -1"]), "line 10: radius is -1"),
        (upright("id x y radius", &["1 0 0 1"]) + "2 0 0 1\n", "line 11: this row is beyond the 1 atoms"),
        (upright("x y radius", &["0 0 1"]).replace("ATOMS\n1", "ATOMS\n99999999999"), "line 4: 99999999999 bodies"),
        #[cfg(dim2)]
        (upright("x y z radius", &["0 0 0.5 1"]), "line 10: z is 0.5; it must be 0 in a 2D world"),
    ] {
        assert_refused(read_beside(IMPORT, &dump), expected);
    }
}

#[test]
fn dump_has_the_balls_and_counts_the_grains_that_it_lacks() -> Result<()> {
    let (ball, block) = (ball_at(1.0, 2.0), Body::new(Shape::block(Vector::ONE)));
    let clump = Body::new(Shape::compound(&[Part::new(ball.shape)])?);
    let bodies = [block, block.fixed(), clump, ball.sensor(), ball];
    assert_eq!(left_out_of_dump(&numbered(&bodies)), 2);
    let expected = "ITEM: TIMESTEP\n3\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS pp ff ff\n0.0 4.0\n1.75 2.25\n-0.25 0.25\n\
        ITEM: ATOMS id type x y z vx vy vz radius mass omegax omegay omegaz\n5 1 1.0 2.0 0.0 0.0 0.0 0.0 0.25 1.0 0.0 0.0 0.0\n";
    assert_eq!(dumped(4.0 * Vector::X, &bodies), expected);
    Ok(())
}

fn any_ball() -> impl Strategy<Value = Body> {
    let number = || (-1.0..1.0_f32, -12..8).prop_map(|(digits, power)| digits * 10_f32.powi(power));
    let vector = move || prop::array::uniform(number()).prop_map(Vector::from_array);
    let spin = prop::array::uniform::<_, SPIN_AXES>(number()).prop_map(bytemuck::cast);
    (vector(), vector(), spin, 1e-6..10_f32, 1e-9..1e3_f32, 1..99_u64).prop_map(
        |(position, velocity, omega, radius, mass, tag)| Body {
            position,
            velocity,
            ..Body::new(Shape::ball(radius)).omega(omega).mass(mass).tag(tag)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn dump_reads_back_exactly(frames in prop::collection::vec(prop::collection::vec(any_ball(), 0..6), 1..3)) {
        let text: String = frames.iter().map(|bodies| dumped(Vector::ZERO, bodies)).collect();
        prop_assert_eq!(&read_beside(IMPORT, &text).unwrap().bodies, frames.last().unwrap());
    }
}
