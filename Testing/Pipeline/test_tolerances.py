"""Lossy writers keep each array's own accuracy, its sign and its ratio."""

import fields
import numpy as np
import paged
import pytest
from cuts import leaves
from harness import error
from inputs import source, spec
from mesh_inputs import mesh, mesh_source
from outputs import image, joined, pieces
from paraview import simple

WAVES = "(sin(9 * x) * cos(7 * y) + z * z)"
CASE = {"p": f"1e5 + 300 * {WAVES}", "nut": f"1e-6 * {WAVES}", "k": f"maximum({WAVES}, 0) ** 4"}
WRITERS = {
    "blocklets": ("blocklets", {"Compression": "ZFP"}),
    "wavelets": ("patches", {"Codec": "WaveletZFP"}),
    "predictive": ("patches", {"Codec": "Predictive"}),
}


@pytest.fixture(params=WRITERS)
def save(request, tmp_path_factory):
    """Gives the point arrays that come back, and the bytes that they took."""
    kind, lossy = WRITERS[request.param]

    def run(field, **options):
        path = tmp_path_factory.mktemp("saved") / f"a.{kind}"
        simple.SaveData(str(path), source(field), **lossy, **options)
        if not path.exists():
            return None
        return image(pieces(simple.OpenDataFile(str(path), Resolution="Full"))), paged.bytes_in(
            path.parent
        )

    return run


def errors(field, found):
    """Each array's largest, as a share of its range."""
    wanted = {name: fields.evaluate(field, "point", name) for name in field["point"]}
    return {
        name: abs(found[name] - values).max() / np.ptp(values) for name, values in wanted.items()
    }


@pytest.mark.ranks
def test_each_array_gets_its_own_share(save):
    field = spec((33, 33, 33), point=CASE)
    found, size = save(field, RelativeTolerance=1e-3)
    assert all(0 < share <= 1e-3 for share in errors(field, found).values())
    assert size < 3 * 8 * 33**3 / 4
    assert found["k"].min() == 0


def test_an_absolute_tolerance_makes_nothing_negative(save):
    assert save(spec((33, 33, 33), point={"k": CASE["k"]}), Tolerance=0.05)[0]["k"].min() >= 0


def test_the_least_tolerance_counts_and_an_array_may_have_its_own(save):
    field = spec((33, 33, 33), point=CASE)
    found = errors(
        field,
        save(field, Tolerance=1e-3, RelativeTolerance=1e-2, ArrayTolerances=["k", "0.001%"])[0],
    )
    assert found["p"] * 900 <= 1e-3
    assert found["nut"] <= 1e-2
    assert found["k"] <= 1e-5


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_the_ratio_does_not_depend_on_the_unit(save, dtype):
    sizes = []
    for scale in (1, 1e-31, 1e12):
        field = spec((49, 49, 49), point={"f": f"({scale} * {WAVES}).astype({dtype})"})
        found, size = save(field, Tolerance=1e-3 * scale)
        assert (
            abs(found["f"].astype(float) - fields.evaluate(field, "point", "f")).max()
            <= 1e-3 * scale
        )
        sizes.append(size)
    assert max(sizes) < 1.25 * min(sizes)


def test_fill_values_are_not_part_of_the_range(save):
    field = spec((17, 17, 17), point={"f": f"where(x > 0.8, 1e20, {WAVES})", "same": "3 + 0 * x"})
    found = save(field, RelativeTolerance=1e-3)[0]
    assert abs(found["f"] - fields.evaluate(field, "point", "f")).max() <= 3e-3
    assert (found["same"] == 3).all()


@pytest.mark.parametrize("value", [-1, np.nan])
def test_a_bad_share_is_refused(save, value):
    with error("RelativeTolerance"):
        assert save(spec(point=CASE), RelativeTolerance=value) is None


@pytest.mark.ranks
def test_a_mesh(path):
    field = mesh("hexahedra", counts=[8, 8, 8], point=CASE)
    simple.SaveData(str(path), mesh_source(field), Compression="ZFP", RelativeTolerance=1e-3)
    parts = leaves(simple.OpenDataFile(str(path)))
    x, y, z = np.concatenate([part["points"] for part in parts]).T
    found = joined(parts, "point")
    for name, expression in CASE.items():
        wanted = eval(expression, {**vars(np), "x": x, "y": y, "z": z})
        assert 0 < abs(found[name] - wanted).max() <= 1e-3 * np.ptp(wanted)
    assert found["k"].min() >= 0
