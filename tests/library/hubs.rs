//! A GPU shares out the contacts of a body that has hundreds, and comes to what the CPU does with one thread.

use shingle::{
    Backend, Body, BodyId, ContactHook, Link, Material, MaterialPair, Part, Result, Settings, Shape, Snapshot, World,
};

use crate::dimension::*;
use crate::worlds::*;

const PITCH: f32 = 1.25;

/// Places at y = 0 around the origin, in a row or a square, and a size that takes them all in.
fn lattice(count: usize) -> (Vec<Vector>, Vector) {
    let side = if cfg!(dim3) { count.isqrt() } else { count };
    let along = |k: usize| PITCH * (k as f32 - 0.5 * (side - 1) as f32);
    let depth = |k: usize| Vector::AXES[2..].iter().map(|&axis| axis * along(k / side)).sum::<Vector>();
    ((0..count).map(|k| xy(along(k % side), 0.0) + depth(k)).collect(), Vector::splat(PITCH * side as f32))
}

/// A slab from y = 0 to 1, and then the balls that lie on it.
fn laden_slab(count: usize, slab: Body, ball: Body) -> Vec<Body> {
    let (places, size) = lattice(count);
    let slab = slab.shape(box_of(size.with_y(1.0))).at_xy(0.0, 0.5).mass(count as f32);
    [slab].into_iter().chain(places.into_iter().map(|place| ball.placed(place.with_y(1.499)))).collect()
}

fn wide_floor() -> Body {
    Body::block(20_000.0, 1.0).at_xy(0.0, -0.499).fixed()
}

/// Steps what `build` makes on both backends, and gives the GPU's world.
#[track_caller]
fn assert_agree(settings: Settings, steps: u32, build: impl Fn(&mut World) -> Result<Vec<BodyId>>) -> Result<World> {
    let run = |backend| {
        let mut world = world_with(backend, settings.clone())?;
        build(&mut world)?;
        world.step_by(steps)?;
        Ok::<_, shingle::Error>(world)
    };
    let (mut cpu, mut gpu) = (run(Backend::Cpu)?, run(Backend::Gpu)?);
    for ((id, want), (_, got)) in cpu.states()?.iter().zip(gpu.states()?.iter()) {
        assert_near!(got.position, want.position, 2e-4, "for {id}");
        assert_near!(got.velocity, want.velocity, 2e-3, "for {id}");
    }
    let (want, got) = (cpu.contacts()?, gpu.contacts()?);
    assert!(want.iter().map(|contact| (contact.a, contact.b)).eq(got.iter().map(|contact| (contact.a, contact.b))));
    for (want, got) in want.iter().zip(&got) {
        assert_near!(got.impulse, want.impulse, 2e-3 * (1.0 + want.impulse), "for {} and {}", want.a, want.b);
    }
    assert_eq!(cpu.events()?.len(), gpu.events()?.len());
    Ok(gpu)
}

#[test]
#[cfg_attr(dim3, ignore = "slow on a software adapter; scripts/full-core runs it")]
fn gpu_slab_bears_ten_thousand_balls() -> Result<()> {
    let bodies = laden_slab(10_000, Body::ball(0.5), Body::ball(0.5));
    let mut world =
        assert_agree(Settings::default(), 3, |world| world.add_all(bodies.iter().copied().chain([wide_floor()])))?;
    assert_eq!(world.contacts()?.len(), 10_001);
    Ok(())
}

#[test]
#[cfg_attr(dim3, ignore = "slow on a software adapter; scripts/full-core runs it")]
fn gpu_hubs_come_and_go() -> Result<()> {
    let tray = |level: f32| {
        let raised = move |body: Body| body.placed(body.get_position() + xy(0.0, level));
        laden_slab(289, Body::ball(0.5), Body::ball(0.5)).into_iter().chain([wide_floor()]).map(raised)
    };
    assert_agree(Settings::default(), 2, |world| {
        let first = world.add_all(tray(0.0))?;
        world.step_by(2)?;
        let more = world.add_all([10.0, 20.0, 30.0, 40.0].into_iter().flat_map(tray))?;
        world.step_by(2)?;
        world.remove_all(&first[1..100])?;
        Ok(more)
    })
    .map(drop)
}

#[test]
#[cfg_attr(dim3, ignore = "slow on a software adapter; scripts/full-core runs it")]
fn gpu_hub_has_materials_cohesion_and_a_belt() -> Result<()> {
    let (steel, sand) = (Material::new("steel")?, Material::new("sand")?);
    let settings = Settings::default().pairs([MaterialPair::new(&steel, &sand).friction(0.2)]);
    let belt = Body::ball(0.5).material(&steel).cohesion(3.0).surface_speed(2.0);
    let bodies = laden_slab(400, belt, Body::ball(0.5).material(&sand).cohesion(3.0));
    let mut world = assert_agree(settings, 6, |world| world.add_all(bodies.iter().copied().chain([wide_floor()])))?;
    let (_, carried) = world.states()?.iter().nth(200).unwrap();
    assert!(carried.velocity.length() > 0.1, "{carried:?}");
    Ok(())
}

#[test]
fn gpu_hub_hangs_turns_and_is_sensed() -> Result<()> {
    let bodies = laden_slab(400, Body::ball(0.5), Body::ball(0.5));
    let mut world = assert_agree(Settings::default().rotation(true), 4, |world| {
        world.listen_to_all(true);
        let ids = world.add_all(bodies.iter().copied().chain([Body::ball(2.0).at_xy(0.0, -1.8).sensor()]))?;
        world.add_link(with_ends(Link::rod(ids[0], xy(3.0, -4.5), 5.0), xy(3.0, 0.0), Vector::ZERO))?;
        Ok(ids)
    })?;
    let ids: Vec<_> = world.ids().collect();
    assert_eq!(world.occupants(ids[401])?, [ids[0]]);
    assert!(world.link_states()?[0].1.force.abs() > 100.0);
    Ok(())
}

#[test]
#[cfg_attr(dim3, ignore = "slow on a software adapter; scripts/full-core runs it")]
fn gpu_hub_of_several_parts_rests_on_tiles_that_a_hook_thins_out() -> Result<()> {
    let (places, size) = lattice(400);
    let half = box_of(size.with_x(0.5 * size.x).with_y(1.0));
    let plank = Shape::compound(&[-0.25, 0.25].map(|x| Part::new(half).at_xy(x * size.x, 0.0)))?;
    let tile = |(k, place): (usize, &Vector)| {
        Body::block(PITCH, 1.0).placed(place.with_y(-0.5)).fixed().tag(u64::from(k % 7 == 0))
    };
    let mut world = assert_agree(Settings::default(), 4, |world| {
        let hook = ContactHook::new().closure(|contact| contact.enabled = contact.tag_a == 0);
        let wgsl =
            "fn contact_hook(contact: ptr<function, ShingleHookContact>) { contact.enabled = contact.tag_a.x == 0u; }";
        world.set_contact_hook(Some(hook.wgsl(wgsl)))?;
        world.add_all(places.iter().enumerate().map(tile).chain([Body::new(plank).at_xy(0.0, 0.499).mass(400.0)]))
    })?;
    assert_eq!(world.contacts()?.len(), 400 - 400_usize.div_ceil(7));
    Ok(())
}

#[test]
#[cfg_attr(dim3, ignore = "slow on a software adapter; scripts/full-core runs it")]
fn gpu_hub_that_is_thrown_or_hammered_stops_at_the_highest_of_its_pegs() -> Result<()> {
    let (places, size) = lattice(400);
    let peg = |k: usize| Body::ball(0.3).placed(places[k].with_y(-0.3 - 2e-5 * k.abs_diff(250) as f32)).fixed();
    let slab = Body::new(box_of(size.with_y(0.2)));
    let hammer = Body::ball(0.5).at_xy(0.0, 1.0).mass(1e4).velocity_xy(0.0, -100.0);
    for movers in [vec![slab.at_xy(0.0, 1.0).velocity_xy(0.0, -200.0)], vec![slab.at_xy(0.0, 0.1), hammer]] {
        let bodies = || movers.iter().copied().chain((0..400).map(peg));
        let mut world = assert_agree(no_gravity().rotation(false), 2, |world| world.add_all(bodies()))?;
        let slab = world.ids().next().unwrap();
        assert_near!(world.position(slab)?.y, 0.06, 0.045);
    }
    Ok(())
}

#[test]
#[cfg_attr(dim3, ignore = "slow on a software adapter; scripts/full-core runs it")]
fn gpu_hub_falls_asleep_with_its_load_and_wakes_with_it() -> Result<()> {
    let bodies = laden_slab(289, Body::ball(0.5), Body::ball(0.5));
    let mut world = assert_agree(Settings::default().sleep(true), 60, |world| {
        world.add_all(bodies.iter().copied().chain([wide_floor()]))
    })?;
    let sleepers = world.sleepers()?;
    assert_eq!(sleepers.len(), 290);
    world.set_velocity(sleepers[289], Vector::X)?;
    world.step()?;
    assert_eq!((world.sleepers()?.len(), world.contacts()?.len()), (0, 290));
    Ok(())
}

#[test]
fn gpu_hub_under_hertzs_law_goes_on_bit_for_bit_with_a_fresh_skin() -> Result<()> {
    let mut bodies = laden_slab(400, soft_ball(), soft_ball());
    // These come into the slab's list as the skin grows, and do not touch it.
    let (places, _) = lattice(400);
    bodies.extend(places.iter().step_by(9).map(|place| soft_ball().placed(place.with_y(2.8)).velocity_xy(0.0, 30.0)));
    bodies.push(wide_floor().youngs_modulus(1e5));
    let mut world = assert_agree(hertz(), 3, |world| world.add_all(bodies.iter().copied()))?;
    assert_eq!(world.contacts()?.len(), 401);
    let mut copy = builder(Backend::Gpu).restore(&Snapshot::from_bytes(&world.snapshot()?.to_bytes())?)?;
    world.step_by(2)?;
    copy.step_by(2)?;
    assert!(world.states()?.iter().eq(copy.states()?.iter()));
    Ok(())
}
