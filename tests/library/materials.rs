//! Cohesion and pairs of materials, which both contact laws have.

use shingle::{Backend, Body, Material, MaterialPair, Result, Settings, Shape, Snapshot};

use crate::dimension::*;
use crate::worlds::*;

fn both_laws() -> [Settings; 2] {
    [Settings::default().rotation(true), hertz()].map(|settings| settings.gravity(xy(0.0, -10.0)))
}

on_both_backends! {
    fn cohesion_holds_up_to_its_force_and_adds_to_friction(backend: Backend) -> Result<()> {
        for settings in both_laws() {
            let mut world = world_with(backend, settings)?;
            let ball = soft_ball().cohesion(4.0).lock_rotation();
            let wall = |body: Body| body.fixed().cohesion(25.0).friction(0.5);
            let ids = world.add_all([
                ball.at_xy(0.0, -0.4999).mass(0.95),
                ball.at_xy(2.0, -0.4999).mass(1.05),
                ball.at_xy(10.5, -5.0).mass(0.4),
                ball.at_xy(10.5, -8.0).mass(0.6),
                wall(Body::block(8.0, 1.0).at_xy(0.0, 0.5)),
                wall(Body::block(1.0, 40.0).at_xy(9.5, -8.0)),
            ])?;
            world.step_by(40)?;
            let speeds: Vec<_> = world.states_of(&ids)?.iter().map(|state| -state.velocity.y).collect();
            assert!(speeds[0].abs() < 1e-3 && speeds[1] > 3.0 && speeds[2].abs() < 0.02, "{speeds:?}");
            assert_near!(speeds[3], 40.0 * DT * (10.0 - 5.0 / 0.6), 0.1);
            assert_near!(world.loads()?[0].force, xy(0.0, -9.5), 0.05);
        }
        Ok(())
    }

    fn cohesion_gives_a_whirling_pair_no_energy(backend: Backend) -> Result<()> {
        for settings in both_laws() {
            let mut world = world_with(backend, settings.gravity(Vector::ZERO))?;
            let ball = |side: f32| soft_ball().friction(0.0).cohesion(98.0).at_xy(0.5 * side, 0.0).velocity_xy(0.0, 2.1 * side);
            world.add_all([ball(-1.0), ball(1.0)])?;
            world.step_by(120)?;
            assert_near!(world.totals()?.kinetic_energy as f32, 4.4, 0.3);
        }
        Ok(())
    }

    #[longest]
    fn surface_of_many_pieces_holds_with_one_cohesion(backend: Backend) -> Result<()> {
        for settings in both_laws() {
            let mut world = world_with(backend, settings)?;
            world.add(Body::new(finely_cut_floor()?).cohesion(10.0))?;
            let shapes = [Shape::ball(0.3), Shape::block(1.1, 0.6)].into_iter().flat_map(|shape| [(shape, 0.8), (shape, 1.2)]);
            let hanging = |(k, (shape, mass))| soft_ball().shape(shape).mass(mass).cohesion(10.0).lock_rotation().at_xy(1.5 * f32::from(k), -0.3);
            let ids = world.add_all((-2i8..).zip(shapes).map(hanging))?;
            world.step_by(40)?;
            let have_fallen: Vec<_> = world.states_of(&ids)?.iter().map(|state| state.position.y < -0.4).collect();
            assert_eq!(have_fallen, [false, true, false, true]);
        }
        Ok(())
    }

    fn pair_of_materials_replaces_the_rules_for_itself_alone(backend: Backend) -> Result<()> {
        let [steel, sand, clay, salt, wax] = ["steel", "sand", "clay", "salt", "wax"].map(|name| Material::new(name).unwrap().friction(0.5));
        let pairs = [
            MaterialPair::new(&steel, &sand).friction(0.1),
            MaterialPair::new(&salt, &steel).rolling_friction(0.2),
            MaterialPair::new(&wax, &steel).restitution(0.8),
            MaterialPair::new(&clay, &clay).friction(0.0),
        ];
        // Without islands, the CPU sweeps them in its vector code.
        for settings in both_laws().into_iter().chain([both_laws()[0].clone().islands(false)]) {
            let mut world = world_with(backend, settings.clone().substeps(32))?;
            let slider = soft_ball().lock_rotation().velocity_xy(4.0, 0.0);
            let ids = world.add_all([
                slider.material(&sand).at_xy(-15.0, 0.498),
                slider.material(&clay).at_xy(-10.0, 0.498),
                soft_ball().material(&salt).at_xy(-5.0, 0.498).velocity_xy(4.0, 0.0).omega(spin_z(-8.0)),
                soft_ball().material(&wax).at_xy(5.0, 0.6).velocity_xy(0.0, -5.0).gravity_scale(0.0),
                Body::block(40.0, 1.0).at_xy(0.0, -0.5).fixed().material(&steel),
            ])?;
            // After the bodies have been sent, and then through a snapshot.
            world.states()?;
            world.set_settings(settings.substeps(32).pairs(pairs))?;
            world.step_by(10)?;
            let mut world = builder(backend).restore(&Snapshot::from_bytes(&world.snapshot()?.to_bytes())?)?;
            assert_eq!(world.settings().get_pairs(), pairs);
            world.step_by(20)?;
            let states = world.states_of(&ids)?;
            assert_near!(states[0].velocity.x, 3.5, 0.03);
            assert_near!(states[1].velocity.x, 1.5, 0.05);
            assert_near!(states[2].velocity.x, 4.0 - 1.0 / (1.0 + 4.0 * soft_ball().get_inertia()), 0.03);
            assert_near!(states[3].velocity.y, 4.0, 0.1);
        }
        Ok(())
    }
}

#[test]
fn pairs_modulus_sets_the_substeps_of_its_bodies() -> Result<()> {
    let (sand, steel) = (Material::new("sand")?, Material::new("steel")?);
    let mut world = world_with(Backend::Cpu, hertz().pairs([MaterialPair::new(&sand, &steel).youngs_modulus(1e7)]))?;
    world.add(soft_ball())?;
    let alone = world.substeps();
    world.add(soft_ball().material(&sand).at_xy(2.0, 0.0))?;
    assert_near!(world.substeps() as f32, 10.0 * alone as f32, 2.0);
    Ok(())
}

#[test]
fn bad_names_and_pairs_are_refused() -> Result<()> {
    assert!(["", " sand", "=sand", "a\nb", &"x".repeat(65)].iter().all(|name| Material::new(name).is_err()));
    let (sand, steel) = (Material::new("sand")?, Material::new("steel")?);
    let pair = MaterialPair::new(&sand, &steel);
    for (pairs, word) in [
        (vec![pair, MaterialPair::new(&steel, &sand)], "sand and steel again"),
        (vec![pair.restitution(1.5)], "restitution"),
        (vec![pair.poisson_ratio(0.2)], "youngs_modulus"),
    ] {
        assert!(Settings::default().pairs(pairs).validate().unwrap_err().to_string().contains(word), "{word}");
    }
    Ok(())
}
