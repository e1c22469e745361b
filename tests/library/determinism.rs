//! The same input gives the same bits, however the work is cut up.

use shingle::{Backend, Result, Settings, WorldBuilder};

use crate::worlds::{builder, pile};

const STEPS: u32 = if cfg!(dim3) { 45 } else { 100 };

/// A snapshot, with every event unread, of a pile as it lands.
fn bits_of_a_pile(builder: WorldBuilder, steps_per_call: u32) -> Result<Vec<u8>> {
    let mut world = builder.build()?;
    world.add_all(pile(if cfg!(dim3) { 40 } else { 70 }, 8))?;
    world.listen_to_all(true);
    (0..STEPS / steps_per_call).try_for_each(|_| world.step_by(steps_per_call))?;
    assert!(world.contacts()?.len() > if cfg!(dim3) { 250 } else { 500 });
    Ok(world.snapshot()?.to_bytes())
}

on_both_backends!(
    fn bits_do_not_depend_on_run_batching_or_first_capacity(backend: Backend) -> Result<()> {
        let ample = bits_of_a_pile(builder(backend).pair_capacity(100_000), STEPS)?;
        assert!(bits_of_a_pile(builder(backend).pair_capacity(100_000), 1)? == ample, "single steps differ");
        assert!(bits_of_a_pile(builder(backend).pair_capacity(1), STEPS)? == ample, "small buffers differ");
        Ok(())
    }
);

#[test]
fn cpu_bits_do_not_depend_on_the_thread_count() -> Result<()> {
    let alone = bits_of_a_pile(builder(Backend::Cpu).threads(1), STEPS)?;
    for threads in [2, 5] {
        assert!(bits_of_a_pile(builder(Backend::Cpu).threads(threads), STEPS)? == alone, "{threads} threads differ");
    }
    Ok(())
}

#[test]
fn steady_gpu_step_is_one_submit_of_few_dispatches_and_no_new_buffer() -> Result<()> {
    let mut world = builder(Backend::Gpu).settings(Settings::default().rotation(false)).build()?;
    world.add_all(pile(10, 3))?;
    let mut frames =
        |count| (0..count).try_for_each(|_| world.step().and_then(|()| world.wait())).map(|()| world.usage());
    let (before, after) = (frames(60)?, frames(20)?);
    assert_eq!(after.submits - before.submits, 20);
    assert_eq!(after.buffers_created, before.buffers_created);
    assert!((1..=30).contains(&after.dispatches_per_step.unwrap()), "{after:?}");
    world.step_by(20)?;
    assert_eq!(world.usage().submits - after.submits, 1);
    Ok(())
}
