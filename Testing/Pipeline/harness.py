"""What the pipeline tests share. Everything here works on any number of ranks."""

import json
import os
import pickle
import resource
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import fields
import numpy as np
import pytest
from paraview import servermanager, simple
from vtkmodules.util.misc import calldata_type
from vtkmodules.vtkCommonCore import VTK_STRING, vtkOutputWindow

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
BUILD = Path(os.environ.get("PV_PLUGIN_PATH", "/lib/sluice/Sluice")).parents[2]
RANKS = servermanager.ActiveConnection.GetNumberOfDataPartitions()
# ./dev stress tries more, and on more ranks.
STRESS = bool(os.environ.get("SLUICE_STRESS"))

# Without -noreset, the server restarts between two of ParaView's connections.
XVFB = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24 -noreset"]

# Divergence-free and tangent to the walls of the unit cube.
SWIRL = (
    "vec((1 + sin(3 * t) / 2) * sin(pi * x) * cos(pi * y) * cos(pi * z),"
    " -0.4 * cos(pi * x) * sin(pi * y) * cos(pi * z),"
    " -(0.6 + sin(3 * t) / 2) * cos(pi * x) * cos(pi * y) * sin(pi * z), dtype=float32)"
)
# The same, while it drifts along the cube's diagonal.
DRIFT = f"{SWIRL} / 4 + float32(0.25)"


class Messages:
    """The errors and warnings that rank 0 has shown."""

    def __init__(self):
        self.errors, self.warnings = [], []
        for event, to in (("ErrorEvent", self.errors), ("WarningEvent", self.warnings)):
            note = calldata_type(VTK_STRING)(lambda _, __, text, to=to: to.append(text))
            vtkOutputWindow.GetInstance().AddObserver(event, note)


messages = Messages()


def call_on_ranks(function, argument):
    return (
        f"import sys; sys.path.insert(0, {str(HERE)!r}); import on_ranks; sys.path.pop(0)\n"
        f"on_ranks.{function}(self, {json.dumps(argument)!r})"
    )


@contextmanager
def expect(shown, *parts):
    """Expects a message with all of `parts` among `messages.errors` or `messages.warnings`."""
    assert not shown
    yield
    found, shown[:] = list(shown), []
    assert any(all(str(part) in text for part in parts) for text in found), found


def error(*parts):
    return expect(messages.errors, *parts)


def warning(*parts):
    return expect(messages.warnings, *parts)


@contextmanager
def one_warning(*parts):
    with warning(*parts):
        yield
        assert len(messages.warnings) == 1, messages.warnings


def spec(points=(17, 17, 17), velocity=None, **options):
    """A field on the unit cube, unless `options` say otherwise; see fields.py."""
    extent = options.get("extent") or [bound for n in points for bound in (0, n - 1)]
    return {
        "extent": extent,
        "origin": [0, 0, 0],
        "spacing": [1 / max(extent[2 * a + 1] - extent[2 * a], 1) for a in range(3)],
        "direction": np.eye(3).tolist(),
        "times": [],
        "split": "extent",
        "point": {"Velocity": velocity} if velocity else {},
        "cell": {},
        **options,
    }


def zones(**named):
    """A multiblock input of fields, which have the same times."""
    return {"zones": named}


def source(field):
    if "zones" in field:
        times = next(iter(field["zones"].values()))["times"]
        return simple.ProgrammableSource(
            OutputDataSetType="vtkMultiblockDataSet",
            ScriptRequestInformation=call_on_ranks("advertise_times", times),
            Script=call_on_ranks("compute_zones", field["zones"]),
        )
    return simple.ProgrammableSource(
        OutputDataSetType=fields.kind(field),
        ScriptRequestInformation=call_on_ranks("describe_field", field),
        Script=call_on_ranks("compute_field", field),
    )


def seeds(points):
    return simple.ProgrammableSource(
        Script=call_on_ranks("list_seeds", np.asarray(points, float).tolist())
    )


def scattered(count):
    return np.random.default_rng(7).random((count, 3))


def set_properties(proxy, properties):
    for name, value in properties.items():
        setattr(proxy, name, value)


def stored(path, proxy, reader=None, **options):
    """Saves `proxy` and opens what was saved."""
    simple.SaveData(str(path), proxy, **options)
    return simple.SluiceBlockletReader(FileName=str(path), **(reader or {}))


def pieces(proxy, time=None, port=0):
    """What each rank holds of an output."""
    with tempfile.TemporaryDirectory() as folder:
        dump = simple.ProgrammableFilter(
            Input=simple.OutputPort(proxy, port), Script=call_on_ranks("dump", folder)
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


def real_data(name):
    path = Path(os.environ.get("SLUICE_TEST_DATA", "/nonexistent"), name)
    if not path.exists():
        pytest.skip("SLUICE_TEST_DATA does not hold the public test data")
    return str(path)


def leave_mpi():
    """pvpython has started MPI, and its settings would stop a new job from starting."""
    for name in list(os.environ):
        if name.startswith(("PMIX_", "OMPI_APP", "OMPI_MCA_ess", "OMPI_MCA_orte", "OMPI_MCA_pmix")):
            del os.environ[name]


def mpi(ranks):
    leave_mpi()
    if "SLUICE_MPIEXEC" not in os.environ:
        pytest.skip("this ParaView has no MPI")
    return [os.environ["SLUICE_MPIEXEC"], "-n", str(ranks)]


def launcher(ranks=1, symmetric=False):
    leave_mpi()
    if symmetric:
        return [*(mpi(ranks) if ranks > 1 else []), os.environ["SLUICE_PVBATCH"], "--sym"]
    if ranks == 1:
        return [os.environ["SLUICE_PVPYTHON"]]
    return [*mpi(ranks), os.environ["SLUICE_PVBATCH"]]


def complaints(text):
    """All lines but the two warnings that ParaView gives in any Catalyst run of pvbatch."""
    usual = ("ParaView has been initialized before", "New time step is not after last")
    return "\n".join(line for line in text.splitlines() if not any(part in line for part in usual))


def run(command, folder, quiet=False, **options):
    """Returns what a command prints. It must succeed, and if `quiet` complain of nothing."""
    command = [str(part) for part in command]
    done = subprocess.run(
        command, cwd=folder, text=True, capture_output=True, timeout=600, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert not quiet or not complaints(done.stderr), done.stderr
    return done.stdout


def build_example(name, folder, *options):
    paraview = f"-DParaView_DIR={os.environ['SLUICE_PARAVIEW_DIR']}"
    run(["cmake", "-G", "Ninja", paraview, *options, ROOT / "Examples" / name], folder)
    run(["cmake", "--build", "."], folder)
    return folder


def limit_file_size():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**23, 2**23))


def run_script(folder, text, ranks=1, check=True, prefix=(), **options):
    """Runs a script with this harness in other processes, and returns them once they end."""
    script = Path(folder, "script.py")
    # It gets a namespace of its own, because programmable sources fill the main one from NumPy.
    body = f"from harness import *\nfrom paraview.simple import *\n{text}"
    script.write_text(f"import sys; sys.path.insert(0, {str(HERE)!r}); exec({body!r}, {{}})")
    command = [*prefix, *launcher(ranks), str(script)]
    done = subprocess.run(
        command, cwd=folder, text=True, capture_output=True, timeout=300, **options
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done
