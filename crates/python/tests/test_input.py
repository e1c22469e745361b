import re
from decimal import Decimal

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import shingle

POINTS = np.array([[1, 2], [3, 4], [5, 6]])
NAN, INF = float("nan"), float("inf")


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


FORMS = {
    **{name: lambda a, name=name: a.astype(name) for name in ("f2", "f4", "f8", "g", "i1", "i8", "u8", ">f4", "O")},
    "fortran": lambda a: np.asfortranarray(a, np.float32),
    "sliced": lambda a: np.repeat(a.astype(np.float32), 2, axis=-1)[..., ::2],
    "reversed": lambda a: a[::-1].copy()[::-1],
    "unaligned": lambda a: unaligned(a.astype(np.float32)),
    "list": lambda a: a.tolist(),
    "tuple of arrays": tuple,
    "decimals": lambda a: np.vectorize(lambda value: Decimal(int(value)), otypes=[object])(a),
    "nothing masked": np.ma.array,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_array_reads_alike(trio, form):
    ids = trio.add(position=form(POINTS), radius=form(POINTS[:, 0]), tag=form(POINTS[:, 1]), layer=form(POINTS[:, 0]))
    assert_array_equal(trio.positions(form(ids)), POINTS)
    assert trio.bodies()[ids][["radius", "tag", "layer"]].tolist() == [(1, 2, 1), (3, 4, 3), (5, 6, 5)]


def test_large_tags_in_a_list_are_exact(trio):
    trio.edit(range(3), tag=[1, 2**63 + 1, 2**64 - 1])
    assert trio.bodies()["tag"].tolist() == [1, 2**63 + 1, 2**64 - 1]


BAD_FIELDS = [
    ({"x": [0, NAN, 0]}, "x, row 1, is nan"),
    ({"x": NAN}, "x is nan"),
    ({"position": [[0, 0], [0, 0], [0, INF]]}, "position, row 2, is [0.0, inf]"),
    ({"velocity": [[0, 0], [2e9, 0], [0, 0]]}, "velocity, row 1,"),
    ({"vx": [0, 1e39, 0]}, "vx, row 1, is 1e+39"),
    ({"vx": [0, 10**400, 0]}, "vx, row 1,"),
    ({"vx": [0, 1e20, 0]}, "row 1: vx is 1e20"),
    ({"mass": [1, 1e-60, 1]}, "mass, row 1, is 1e-60"),
    ({"max_speed": [INF, 1e39, 1]}, "max_speed, row 1,"),
    ({"max_speed": [INF, 1, NAN]}, "max_speed, row 2,"),
    ({"position": np.zeros((3, 3))}, "position has shape (3, 3)"),
    ({"position": np.zeros((2, 3))}, "position has shape (2, 3)"),
    ({"position": 1}, "position has shape ()"),
    ({"x": np.zeros((3, 1))}, "x has shape (3, 1)"),
    ({"x": [1, 2, 3], "y": [1, 2]}, "y has 2 rows"),
    ({"position": [[0, 0], [0], [0, 0]]}, "position, row 1, is [0]; it must be a pair"),
    ({"x": [0, 0, [1, 2]]}, "x, row 2, is [1, 2]"),
    ({"x": [0, None, 0]}, "x, row 1, is None"),
    ({"x": None}, "x is None"),
    ({"x": [0, 0, "1"]}, "x, row 2, is '1'"),
    ({"x": [0, 1j, 0]}, "x, row 1, is 1j"),
    ({"x": np.zeros(3, complex)}, "x, row 0, is 0j; it must be a real number"),
    ({"x": np.zeros(3, "m8[ns]")}, "x, row 0,"),
    ({"x": np.ma.array([1, 2, 3], mask=[0, 1, 0])}, "x, row 1,"),
    ({"x": np.broadcast_to(0, 10**10)}, "x has 10000000000 rows, but the limit"),
    ({"x": range(10**10)}, "x has 10000000000 rows, but the limit"),
    ({"friction": 0.5, "radius": [1, 1, -0.5]}, "row 2: radius is -0.5; it must be greater than 0"),
    ({"radius": 1, "width": 1, "height": 1}, "row 0: radius"),
    ({"mass": 1, "density": 1}, "left out when mass is given"),
    ({"kind": ["static", "fixed", "static"]}, "kind, row 1, is 'fixed'"),
    ({"kind": "kinematic", "amplitude_x": [0, 1, 0]}, "row 1: frequency is missing"),
    ({"kind": 1}, "kind is 1"),
    ({"layer": ["default", "default", "rock"]}, "layer, row 2, is 'rock'"),
    ({"layer": [1, 2**32, 1]}, "layer, row 1,"),
    ({"tag": [1, -1, 1]}, "tag, row 1,"),
    ({"tag": [1, 1.5, NAN]}, "tag, row 1,"),
    ({"tag": np.array([1, 2.0**60, 1])}, "tag, row 1,"),
    ({"listen": [0, 1, 2]}, "listen, row 2,"),
    ({"omega": [0, 1, 0]}, "row 1: omega is 1; it must be 0 for a dynamic body, unless rotation is turned on"),
    ({"inertia": [1, 1, -1]}, "row 2: inertia is -1"),
    ({"inertia": [1, 1e-60, 1]}, "inertia, row 1,"),
    ({"rolling_friction": [0, -1, 0]}, "row 1: rolling_friction is -1"),
]


@pytest.mark.parametrize(("fields", "message"), BAD_FIELDS, ids=[message for _, message in BAD_FIELDS])
def test_a_bad_field_is_named_with_its_row_and_changes_nothing(trio, fields, message):
    before = trio.snapshot()
    with pytest.raises(ValueError, match=re.escape(message)):
        trio.add(**{"radius": 1, **fields})
    with pytest.raises(ValueError, match=re.escape(message)):
        trio.edit([0, 1, 2], **fields)
    assert trio.snapshot() == before


BAD_CALLS = [
    (lambda w: w.remove([0, 3]), "ids, row 1: body 3 is not in this world"),
    (lambda w: w.remove([0, 1, 0]), "ids, row 2: body 0 comes twice"),
    (lambda w: w.positions([0, -1]), "ids, row 1, is -1"),
    (lambda w: w.remove([True, False, True]), "ids holds booleans"),
    (lambda w: w.edit(0, x=[1, 2]), "x has 2 rows, but ids is a single id"),
    (lambda w: w.edit(0, width=1), "row 0: width and height must both be given"),
    (lambda w: w.add(x=1), "radius is missing"),
    (lambda w: w.apply_force([0, 1], [[0, 0], [NAN, 0]]), "force, row 1,"),
    (lambda w: w.apply_impulse([0, 1], [[1, 0], [1e30, 0]]), "row 1: the impulse's x"),
    (lambda w: w.cast_rays((0, 0), [[1, 0], [0, 0]]), "row 1: the ray's direction"),
    (lambda w: w.cast_rays((0, 0), (1, 0), [1, NAN]), "length, row 1,"),
    (lambda w: w.overlaps((0, 0), radius=[1, -1]), "row 1: the region's radius"),
    (lambda w: w.overlaps((0, 0), size=(1, 1), angle=[0, NAN]), "angle, row 1,"),
    (lambda w: w.apply_force([0, 1], (1, 0), offset=[[0, 0]] * 3), "offset has 3 rows"),
    (lambda w: w.apply_impulse([0, 1], (1, 0), offset=[[0, 0], [NAN, 0]]), "offset, row 1,"),
    (lambda w: w.apply_torque([0, 1], [0, NAN]), "torque, row 1,"),
    (lambda w: w.apply_angular_impulse(0, [1, 2]), "impulse has 2 rows, but ids is a single id"),
    (lambda w: w.configure(rotation=True, passes=0), "passes is 0"),
    (lambda w: w.occupants(0), "not a sensor"),
    (lambda w: w.step(-1), "steps is -1"),
    (lambda w: w.step(1.5), "steps is 1.5"),
    (lambda w: w.configure(gravity=-9.8), "gravity has shape ()"),
    (lambda w: w.configure(gravity=(1, 1), dt=0), "dt is 0"),
    (lambda w: w.layer("a|b"), "name is 'a|b'"),
    (lambda w: w.picture(size=(10**5, 1)), "size is 100000 by 1"),
    (lambda w: w.picture(region=(0, 1)), "region has shape (2,)"),
    (lambda w: w.picture(colour="red"), "speed, pressure or layer"),
    (lambda w: shingle.World(backend="cuda"), "auto, gpu or cpu"),
    (lambda w: shingle.World(threads=0), "threads is 0"),
    (lambda w: shingle.World.builtin("piles"), "pile"),
    (lambda w: shingle.World.builtin("pile", 10**12), "bodies is 1000000000000"),
    (lambda w: shingle.World.restore(w.snapshot()[:-1]), "damaged or cut off"),
]


@pytest.mark.parametrize(("call", "message"), BAD_CALLS, ids=[message for _, message in BAD_CALLS])
def test_a_bad_call_says_why_and_changes_nothing(trio, call, message):
    before = trio.snapshot()
    with pytest.raises(ValueError, match=re.escape(message)):
        call(trio)
    assert trio.snapshot() == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda w: w.add(radii=1), "did you mean radius"),
        (lambda w: w.add(POINTS, radius=1), "pass arrays by keyword"),
        (lambda w: w.add(position=(0, 0), x=1, radius=1), "not both"),
        (lambda w: w.edit(0, sensor=True), "sensor cannot be edited"),
        (lambda w: w.configure(backend="cpu"), "unknown setting 'backend'"),
        (lambda w: shingle.World(gravty=(0, 0)), "did you mean gravity"),
    ],
)
def test_wrong_keywords_are_type_errors(trio, call, message):
    with pytest.raises(TypeError, match=message):
        call(trio)
