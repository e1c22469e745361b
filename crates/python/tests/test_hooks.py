import copy
import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_allclose

import shingle

WGSL = """
fn contact_hook(contact: ptr<function, ShingleHookContact>) {
    let tag = contact.tag_b.x;
    if tag == 1u { contact.enabled = false; }
    if tag == 2u { contact.surface_speed = 1.0; contact.friction = 1.0; }
    if tag == 3u { contact.restitution = 1.0; }
}
"""


def by_tag(contact):
    if contact.tag_b == 1:
        contact.enabled = False
    if contact.tag_b == 2:
        contact.surface_speed, contact.friction = 1, 1
    if contact.tag_b == 3:
        contact.restitution = 1


def on_the_ground(count, **options):
    world = shingle.World(**{"backend": "cpu", **options})
    world.add(y=-0.5, width=10_000, height=1, kind="static", friction=0, tag=2**64 - 1)
    world.add(x=range(0, 3 * count, 3), y=0.5, radius=0.5, friction=0, tag=range(count))
    return world


def test_a_hook_changes_contacts_and_goes_with_a_copy(backend):
    original = on_the_ground(4, backend=backend)
    original.edit(4, y=1, vy=-5)
    original.set_contact_hook(by_tag, WGSL)
    for world in (copy.copy(original), original):
        world.step(20)
        plain, ghost, carried, bounced = world.velocities([1, 2, 3, 4])
        assert_allclose([plain, ghost, carried], [[0, 0], [0, -9.8 / 3], [1, 0]], atol=0.02)
        assert bounced[1] > 2
    original.set_contact_hook()
    original.edit(2, y=0.5, vy=0)
    original.step(10)
    assert original.positions(2)[1] == pytest.approx(0.5, abs=0.01)


def test_a_function_sees_the_pair():
    world, seen = on_the_ground(1), []
    world.edit(1, y=0.49)
    world.set_contact_hook(seen.append)
    world.step(2)
    first, last = seen[0], seen[-1]
    assert (first.tag_a, first.tag_b, first.normal, first.ongoing, last.ongoing) == (2**64 - 1, 0, (0, -1), False, True)
    assert first.depth == pytest.approx(0.01, abs=1e-4)


@pytest.mark.parametrize("count", [1, 1500])
@pytest.mark.parametrize("kind", [ZeroDivisionError, KeyboardInterrupt])
def test_an_exception_comes_out_of_its_step_and_the_world_goes_on(count, kind):
    world, errors = on_the_ground(count, threads=2), []

    def fragile(contact):
        if errors:
            contact.enabled = False
            raise errors[0]

    world.set_contact_hook(fragile)
    world.step(2)
    errors.append(kind("mine"))
    with pytest.raises(kind) as caught:
        world.step(100)
    assert caught.value is errors.pop()
    assert caught.traceback[-1].name == "fragile"
    assert (world.steps, len(world.contacts())) == (3, count)
    world.step(2)
    assert world.steps == 5


@pytest.mark.parametrize("count", [1, 1500])
def test_a_hook_that_uses_a_world_raises_instead_of_hanging(count, trio):
    world = on_the_ground(count)
    for use in (world.step, world.set_contact_hook, trio.step, shingle.World):
        world.set_contact_hook(lambda _, use=use: use())
        with pytest.raises(RuntimeError, match="a contact hook cannot use a world"):
            world.step()
    assert world.steps == 4


def test_threads_share_a_hooked_world():
    world = on_the_ground(1500)

    def work(_):
        world.set_contact_hook(by_tag)
        world.step(2)
        gc.collect()
        return len(world.positions())

    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(work, range(6))) == {1501}
    assert world.steps == 12


def test_mistakes_in_a_function_are_named():
    world = on_the_ground(1)
    for function, error, message in [
        (lambda contact: False, TypeError, "must return None"),
        (lambda contact: setattr(contact, "depth", 0), AttributeError, "depth"),
        (lambda contact: setattr(contact, "frition", 0), AttributeError, "frition"),
    ]:
        world.set_contact_hook(function)
        with pytest.raises(error, match=message):
            world.step()


def test_a_refused_hook_leaves_the_one_before(backend):
    world = on_the_ground(2, backend=backend)
    world.set_contact_hook(by_tag, WGSL)
    with pytest.raises(ValueError, match=r"line 4: .*enabeld"):
        world.set_contact_hook(print, WGSL.replace("enabled", "enabeld"))
    missing, half = ("function", {"wgsl": WGSL}) if backend == "cpu" else ("wgsl", {"function": print})
    with pytest.raises(ValueError, match=f"{missing} is missing"):
        world.set_contact_hook(**half)
    with pytest.raises(TypeError, match="it must be callable"):
        world.set_contact_hook(WGSL)
    world.step(20)
    assert world.positions(2)[1] < 0


def test_a_world_whose_hook_refers_to_it_is_collected():
    world = on_the_ground(1)
    world.set_contact_hook(lambda _, world=world: None)
    world.step()
    watched = weakref.ref(world)
    del world
    gc.collect()
    assert watched() is None
