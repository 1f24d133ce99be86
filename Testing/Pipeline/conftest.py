import gc
import json
import os
import subprocess
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness", "outputs", "processes", "particles", "own_files", "cuts")

from cuts import given  # noqa: E402
from harness import BUILD, HERE, call_on_ranks, messages  # noqa: E402
from inputs import source, stored  # noqa: E402
from mesh_inputs import SMALL_PAGES, mesh_source  # noqa: E402
from paged import copy_store  # noqa: E402
from paraview import simple  # noqa: E402
from processes import launcher  # noqa: E402

# Collecting a proxy calls the other ranks, which hangs if it happens within a programmable source.
gc.disable()


def pytest_collection_finish():
    """Each programmable source runs the collector, which would walk all modules every time."""
    gc.freeze()


@pytest.fixture(autouse=True)
def quiet_and_tidy():
    """A message that a test did not expect fails it."""
    yield
    for proxy in sorted(simple.GetSources().values(), key=lambda p: -p.SMProxy.GetGlobalID()):
        simple.Delete(proxy)
    gc.collect()
    gc.freeze()  # A failure's traceback still holds proxies, and is dropped during the next test.
    shown = messages.errors + messages.warnings
    messages.errors.clear()
    messages.warnings.clear()
    assert shown == []


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.blocklets"


@pytest.fixture
def store(tmp_path):
    """A copy of the one in paged.py."""
    return copy_store(tmp_path)


@pytest.fixture
def setenv():
    """Sets environment variables on all ranks until the test ends."""
    before = {}

    def apply(values):
        setter = simple.ProgrammableSource(Script=call_on_ranks("set_variables", values))
        setter.UpdatePipeline()
        simple.Delete(setter)

    def change(**values):
        before.update({name: before.get(name, os.environ.get(name)) for name in values})
        apply(values)

    yield change
    apply(before)


@pytest.fixture(params=["ordinary", "paged"])
def flow(request, tmp_path):
    """Makes a tracer's input from a field, in both of the ways that one can come."""
    made = []

    def make(field):
        made.append(source(field))
        if request.param == "ordinary":
            return made[-1]
        return stored(tmp_path / f"flow{len(made)}.blocklets", made[-1])

    return make


@pytest.fixture(params=["in memory", "stored"])
def meshed(request, tmp_path):
    """Makes a tracer's input from a mesh or a source, in both of the ways that one can come."""
    made = []

    def make(given):
        made.append(mesh_source(given) if isinstance(given, dict) else given)
        if request.param == "in memory":
            return made[-1]
        return stored(tmp_path / f"mesh{len(made)}.blocklets", made[-1], **SMALL_PAGES)

    return make


@pytest.fixture(params=["in memory", "stored"])
def field_of(request, tmp_path):
    """Makes the input of a slice, a probe or a derived field, from a field of any kind."""
    return lambda field, **options: given(request.param, tmp_path, field, **options)


@pytest.fixture(scope="session")
def forked_command():
    script = [HERE / "forked_command.py", BUILD / "lib/sluice/python"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*launcher(), "--verbosity=OFF", "--no-mpi", *script], **pipes) as server:
        yield server


@pytest.fixture
def sluice(forked_command, tmp_path, tmp_path_factory):
    """Runs the sluice command in `tmp_path`, and checks its exit status."""
    folder = tmp_path_factory.mktemp("said")
    outputs = [folder / "stdout", folder / "stderr"]

    def run(*arguments, status=0):
        request = json.dumps([tmp_path, list(map(str, arguments)), outputs], default=str)
        print(request, file=forked_command.stdin, flush=True)
        code = int(forked_command.stdout.readline())
        done = subprocess.CompletedProcess(arguments, code, *map(Path.read_text, outputs))
        assert code == status, done.stderr
        return done

    return run
