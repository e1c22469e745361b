use super::*;
use crate::scene::Drained;
use crate::{Kind, Vector};

const STAGED: &str = "world.gravity = [0, 0~0]\nworld.dt = 0.125\n\
    [[body]]\nradius = 0.5\nvx = 1\n[[body]]\nradius = 0.5\ny = 50\nmass = 0\n[[body]]\nradius = 0.5\ny = 90\n\
    [[probe]]\nname = 'low'\nfrom = [-20, -20~-1]\nto = [20, 20~1]\n[[probe]]\nname = 'high'\nfrom = [-9, 99~-1]\nto = [9, 40~1]\n\
    [[stage]]\nsteps = 8\n\
    [[stage]]\nsteps = 0\nremove = [2]\n\
    [[stage]]\nsteps = 8\nset = [{ id = 0, y = 3, friction = 0.75 }, { vy = -1, id = 1, kind = 'kinematic' }]\n\
    [[stage]]\nsteps = 4\ngravity = [0, -2~0]\n";

#[test]
fn stage_changes_only_what_it_names_just_before_its_first_step() -> Result<()> {
    assert_eq!((read(STAGED)?.stage_steps(), read("")?.stage_steps()), (Some(20), None));
    let mut simulation = start(STAGED)?;
    simulation.step_by(8).and(simulation.step_by(0))?;
    assert_eq!((simulation.world().len(), simulation.steps_left_in_stages()), (3, Some(12)));
    simulation.step_by(8)?;
    let [(0, ball), (1, piston)] = simulation.bodies()?[..] else { panic!("body 2 is still there") };
    assert!(ball.position.abs_diff_eq(2.0 * Vector::X + 3.0 * Vector::Y, 1e-4) && ball.friction == 0.75, "{ball:?}");
    assert!(piston.get_kind() == Kind::Kinematic && (piston.position.y - 49.0).abs() < 1e-3, "{piston:?}");
    simulation.step_by(8)?;
    assert!((simulation.bodies()?[0].1.velocity.y + 2.0).abs() < 1e-4);
    assert_eq!(simulation.steps_left_in_stages(), Some(0));
    Ok(())
}

#[test]
fn stages_and_probes_are_the_same_by_any_strides_and_through_snapshots() -> Result<()> {
    let (mut at_once, mut one_by_one) = (start(STAGED)?, start(STAGED)?);
    at_once.step_by(22)?;
    for _ in 0..22 {
        one_by_one = restored(&mut one_by_one)?;
        one_by_one.step_by(1)?;
    }
    assert_eq!(one_by_one.motion()?, at_once.motion()?);
    let probes = one_by_one.probes()?;
    assert_eq!(probes, at_once.probes()?);
    assert_eq!(
        probes.iter().map(|(name, found)| (&name[..], found.count)).collect::<Vec<_>>(),
        [("low", 1), ("high", 0)]
    );
    Ok(())
}

#[test]
fn wall_becomes_held_and_free_again_whatever_the_order_of_keys() -> Result<()> {
    let mut simulation = start(
        "world.contact = 'hertz'\n[[body]]\nradius = 1\nmass = 0\n\
        [[sink]]\nfrom = [-9, -9~-9]\nto = [9, 9~9]\n\
        [[stage]]\nsteps = 3\nset = { id = 0, kind = 'dynamic', hold_x = 4, mass = 2 }\n\
        [[stage]]\nsteps = 1\nset = { id = 0, hold_x = 0, kind = 'static' }",
    )?;
    simulation.step_by(3)?;
    assert!(simulation.bodies()?[0].1.velocity.x > 0.0, "the sink must leave it, and its force move it");
    simulation.step_by(1)?;
    assert!(simulation.motion()?.is_empty() && simulation.world().len() == 1);
    Ok(())
}

#[test]
fn sinks_count_each_body_once_and_keep_their_totals() -> Result<()> {
    let sink = |x: i32| format!("[[sink]]\nfrom = [{x}, -9~-1]\nto = [9, -1~1]\n");
    let bodies =
        "[[body]]\nradius = 0.1\nx = 5\nmass = 2\n[[body]]\nradius = 0.1\nmass = 3\n[[body]]\nradius = 0.1\ny = 2\n";
    let stages = "[[stage]]\nsteps = 30\n[[stage]]\nsteps = 30\nset = { id = 0, vy = 1 }";
    let mut simulation = start(&format!("{bodies}{}{}{stages}", sink(4), sink(-9)))?;
    simulation.step_by(30)?;
    simulation = restored(&mut simulation)?;
    simulation.step_by(30)?;
    assert_eq!(simulation.drained(), [Drained { count: 1, mass: 2.0 }, Drained { count: 2, mass: 4.0 }]);
    assert_eq!(simulation.warnings(), ["stage 2 could not set body 0, which had already left the world"]);
    Ok(())
}

#[test]
fn faults_of_stages_and_probes_are_named_with_their_line() {
    let probe = "[[probe]]\nname = 'a'\nfrom = [0, 0~0]\nto = [1, 1~1]\n";
    for (text, expected) in [
        ("remove = [1]", "line 7: remove is 1; it must be the id of one of the scene's 1 bodies"),
        ("remove = [0, 0]", "line 7: remove is 0; it must be a body that is still there, but stage 1"),
        ("remove = 0\n[[stage]]\nsteps = 1\nset = { id = 0, x = 1 }", "line 10: id is 0"),
        ("set = [{ id = 0, vy = 1 }]", "line 7: kind is static"),
        ("set = [{ id = 0, restitution = 2 }]", "line 7: restitution is 2"),
        ("set = [{ id = 0, x = 'far' }]", "line 7: x is \"far\""),
        ("set = [{ id = 0, sensor = true }]", "line 7: a stage cannot change a body's sensor"),
        ("set = [{ id = 0, fricton = 1 }]", "(did you mean friction?)"),
        ("set = [{ id = 0 }]", "line 7: this sets nothing"),
        ("set = [{ id = 0, x = 1 }, { id = 0, y = 1 }]", "line 7: id is 0; it must be set once"),
        ("set = [{ id = 0, kind = 'dynamic', hold_y = 1 }]", "line 7: hold is"),
        ("[[stage]]\nsteps = 18000000000000000000", "line 8: "),
        ("[[stage]]\nremove = 0", "line 7: steps is missing"),
        (&probe.repeat(2), "line 12: name is 'a'; it must be a name that no other"),
        (&probe.replace("[1, 1", "[1, 0"), "line 7: the extent along y is 0"),
    ] {
        assert_refused(read(&format!("[[body]]\nradius = 1\nkind = 'static'\n[[stage]]\nsteps = 1\n{text}")), expected);
    }
}
