use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::scene::outline;

const ROOMY: &str = "[[fill]]\nfrom = [0, 0~0]\nto = [900, 900~900]\ncount = 40000\n";

/// The share of the mass that is finer than each of these radii.
fn passing<const N: usize>(radius: &str, sieves: [f32; N]) -> Result<[f32; N]> {
    let bodies = read(&format!("{ROOMY}density = 2\nradius = {radius}"))?.bodies;
    let finer = |sieve| bodies.iter().filter(|body| body.shape.size() < sieve).map(Body::get_mass).sum::<f32>();
    Ok(sieves.map(|sieve| finer(sieve) / finer(f32::MAX)))
}

#[test]
fn sizes_by_mass_have_those_shares_of_the_mass() -> Result<()> {
    let [fine] = passing("{ values = [1, 2], masses = [1, 3] }", [1.5])?;
    assert!((fine - 0.25).abs() < 0.01, "{fine}");
    let found = passing("{ values = [2, 1, 0.5, 0.25], passing = [100, 40, 0, 0] }", [0.5, 0.707, 1.0, 1.414])?;
    assert!(found.iter().zip([0.0, 0.2, 0.4, 0.7]).all(|(found, share)| (found - share).abs() < 0.02), "{found:?}");
    Ok(())
}

#[test]
fn faults_of_sizes_by_mass_are_named() {
    for (keys, expected) in [
        ("radius = { values = [1, 2], masses = [1, 1] }", "spheres that have a density"),
        ("density = 1\nradius = 1\nvx = { values = [1, 2], masses = [1, 1] }", "line 8: masses is"),
        ("density = 1\nradius = { values = [0, 2], masses = [1, 1] }", "values is 0"),
        ("density = 1\nradius = { values = [1, 2], masses = [1, 1], weights = [1, 1] }", "key beside values"),
        ("density = 1\nradius = { values = [1, 2], passing = [5, 100] }", "0 for the least value"),
        ("density = 1\nradius = { values = [1, 2], passing = [0, 90] }", "100 or 1 for the greatest"),
        ("density = 1\nradius = { values = [1, 2, 3], passing = [0, 100, 1] }", "cannot fall"),
    ] {
        assert_refused(read(&format!("{ROOMY}{keys}")), expected);
    }
}

const AVOIDING: &str = "[[fill]]\nfrom = [0, 0~0]\nto = [12, 12~3]\nradius = [0.3, 0.5]\navoid = true\n";

#[test]
fn fill_avoids_only_what_its_bodies_would_meet() -> Result<()> {
    let count = |other: &str, keys: &str| {
        read(&format!("[[body]]\n{other}\n{AVOIDING}{keys}")).map(|scene| scene.bodies.len() - 1)
    };
    let all = count("x = 99\nradius = 1", "")?;
    assert_eq!(count("y = -100\nradius = 100", "")?, all, "it may lie on a floor");
    assert_eq!(count("radius = 50\nsensor = true", "")?, all);
    assert_eq!(count("radius = 50\nlayer = 2", "mask = 1")?, all);
    assert_refused(count("radius = 50", ""), "the region is full");
    assert_refused(count("radius = 50", "count = 5"), "count is 5; it must be at most 0");
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 32, ..ProptestConfig::default() })]

    #[test]
    fn fill_gives_its_count_clear_of_earlier_bodies(x in 0..12, y in 0..12, count in 1..40_usize, period in 0..2) {
        let world = format!("world.periodic = [{}, 0~0]\n", 12 * period);
        let earlier = format!("[[body]]\nx = {x}\ny = {y}\nradius = 1\nlength = 3\n{AVOIDING}count = 1\n");
        let scene = read(&format!("{world}{earlier}{AVOIDING}count = {count}\nseed = 1")).unwrap();
        prop_assert_eq!(scene.bodies.len(), 2 + count);
        for (index, body) in scene.bodies.iter().enumerate() {
            let offset = |other: &Body| crate::geometry::shortest(other.position - body.position, scene.settings.get_periodic());
            prop_assert!(!scene.bodies[..index].iter().any(|other| outline::meet(body, other, offset(other))));
        }
    }
}
