"""What filters give, collected from all ranks."""

import pickle
import tempfile
from dataclasses import dataclass
from pathlib import Path

import fields
import numpy as np
from harness import RANKS, call_on_ranks
from inputs import seeds
from paraview import simple


def pieces(proxy, time=None, port=0):
    """What each rank holds of an output."""
    with tempfile.TemporaryDirectory() as folder:
        dump = simple.ProgrammableFilter(
            Input=simple.OutputPort(proxy, port), Script=call_on_ranks("dump", folder, "sink")
        )
        dump.UpdatePipeline(time)
        simple.Delete(dump)
        found = [pickle.loads(path.read_bytes()) for path in sorted(Path(folder).iterdir())]
    assert len(found) == RANKS
    return found


def assert_empty(proxy, time=None):
    for port in range(proxy.SMProxy.GetNumberOfOutputPorts()):
        assert [piece["count"] for piece in pieces(proxy, time, port)] == [0] * RANKS


def joined(parts, where):
    names = {name for part in parts for name in part[where]}
    return {name: np.concatenate([part[where][name] for part in parts]) for name in names}


def statistics(parts):
    values = [{name: array[0] for name, array in part["field"].items()} for part in parts]
    assert all(value == values[0] for value in values)
    return values[0]


@dataclass
class Traced:
    """Both outputs of a tracer, from all ranks, in an order that does not depend on them."""

    ends: dict
    curves: list
    stats: dict

    def assert_identical(self, other):
        np.testing.assert_equal(self.ends, other.ends)
        np.testing.assert_equal(self.curves, other.curves)


def result(tracer, time=None):
    lines, vertices = pieces(tracer, time), pieces(tracer, time, 1)
    ends = {**joined(vertices, "point"), "points": np.concatenate([v["points"] for v in vertices])}
    order = np.argsort(ends["SeedIds"], kind="stable")
    curves = [
        {
            "points": part["points"][ids],
            **{name: values[ids] for name, values in part["point"].items()},
            **{name: values[at] for name, values in part["cell"].items()},
        }
        for part in lines
        for at, ids in enumerate(part["lines"])
    ]
    return Traced(
        {name: values[order] for name, values in ends.items()},
        sorted(curves, key=lambda curve: curve["SeedIds"]),
        statistics(lines),
    )


def streamlines(flow, points, time=None, **options):
    return result(simple.SluiceStreamlines(Input=flow, SeedSource=seeds(points), **options), time)


def pathlines(flow, points, **options):
    return result(simple.SluicePathlines(Input=flow, SeedSource=seeds(points), **options))


def triangles(parts):
    """The corners of all ranks' triangles, indexed [triangle, corner, axis]."""
    return np.array([part["points"][ids] for part in parts for ids in part["polys"]])


def image(parts):
    """The point arrays of a grid whose extent starts at 0. Pieces must agree where they meet."""
    parts = [part for part in parts if part["count"]]
    size = np.max([part["extent"][5::-2] for part in parts], axis=0) + 1
    whole = {
        name: np.zeros((*size, *a.shape[1:]), a.dtype) for name, a in parts[0]["point"].items()
    }
    for filling in (True, False):
        for part in parts:
            box = tuple(slice(part["extent"][a], part["extent"][a + 1] + 1) for a in (4, 2, 0))
            for name, values in part["point"].items():
                if filling:
                    whole[name][box] = values.reshape(whole[name][box].shape)
                else:
                    np.testing.assert_equal(whole[name][box].ravel(), values.ravel())
    return whole


def assert_holds(reader, field, time=None, extent=None, tolerance=0.0):
    """The ranks' pieces make up the field, bit for bit or within the tolerance."""
    extent = extent or field["extent"]
    covered = np.zeros([extent[a + 1] - extent[a] + 1 for a in (4, 2, 0)], bool)
    for piece in pieces(reader, time):
        if piece["count"] == 0:
            continue
        box = piece["extent"]
        covered[tuple(slice(box[a] - extent[a], box[a + 1] - extent[a] + 1) for a in (4, 2, 0))] = 1
        for where in ("point", "cell"):
            wanted = {
                name: fields.evaluate(field, where, name, box, time or 0.0) for name in field[where]
            }
            wanted = {name: values for name, values in wanted.items() if values is not None}
            if where == "point" and "warp" in field:
                points = fields.evaluate(field, where, None, box, time or 0.0)
                assert_close(piece["points"].reshape(points.shape), points, 0)
            assert list(piece[where]) == list(wanted)
            for name, values in wanted.items():
                assert_close(piece[where][name].reshape(values.shape), values, tolerance)
    assert covered.all()


def assert_close(found, wanted, tolerance):
    assert found.dtype == wanted.dtype
    if tolerance == 0 or wanted.dtype.kind != "f":
        assert found.tobytes() == wanted.tobytes()
    else:
        np.testing.assert_allclose(
            found.astype(float), wanted.astype(float), rtol=0, atol=tolerance
        )
