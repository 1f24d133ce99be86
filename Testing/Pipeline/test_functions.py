"""sluice.pathlines, streamlines and ftle, in pvpython."""

import argparse
import datetime
import os
import signal
import sys
import threading

import numpy as np
import pytest
from currents import DEGREES_PER_DAY, read_trajectories, write_currents
from grids import SPIRAL, central, spiral
from harness import BUILD, RANKS, error
from inputs import SWIRL, save_series, source, spec
from on_ranks import part_of
from outputs import image, pathlines, pieces
from own_files import in_place
from paraview import simple
from pytest import approx

sys.path.append(str(BUILD / "lib/sluice/python"))
import sluice
from sluice.command.writing import checkpoint_key

ENDLESS = {"step_size": 1e-9, "duration": 100, "record_every": 0}
WHOLE_FILES = pytest.mark.skipif(RANKS > 1, reason="ranks save each step in several files")


def in_memory(velocity=SPIRAL, **options):
    return part_of(spec(velocity=velocity, **options), 0, 1, 0)


@pytest.mark.ranks
def test_a_pattern_of_files_gives_what_the_proxies_do(tmp_path):
    files = [write_currents(tmp_path / f"currents{at}.nc", [2 * at, 2 * at + 1]) for at in (0, 1)]
    paths = sluice.pathlines(
        tmp_path / "currents*.nc",
        [[0, 0], [30, 0]],
        duration="1.5d",
        record_interval=datetime.timedelta(hours=6),
        start_date=np.datetime64("2020-02-29"),
    )
    same = pathlines(in_place(*files), [[0, 0, 0], [30, 0, 0]], Duration=1.5, StartOffset=1)
    assert paths.end_points.tolist() == same.ends["points"].tolist()
    assert paths.end_points[0, 0] == approx(1.5 * DEGREES_PER_DAY)
    assert paths.fates == {"reached the duration": 1, "started outside the domain": 1}
    assert paths.to_vtk().GetNumberOfPoints() == 7
    paths.save(tmp_path / "paths.nc")
    assert read_trajectories(tmp_path / "paths.nc")["time"][0, -1] == 2.5 * 86400


def test_a_data_set_with_properties_of_every_kind():
    paths = sluice.streamlines(
        in_memory(),
        central(5),
        duration=2,
        direction="Backward",
        vectors="Velocity",
        period=(-1, -1, -1),
        compute_vorticity=True,
        seed_arrays={"size": np.arange(5)},
    )
    assert paths.end_points == approx(spiral(central(5), -2), abs=1e-6)
    assert paths.reasons.tolist() == [7] * 5
    assert paths.end_arrays["size"].tolist() == list(range(5))


def test_an_array_does_not_replace_a_column_of_its_name(tmp_path):
    paths = sluice.streamlines(in_memory(), central(1), duration=0.1, seed_arrays={"x": [77]})
    paths.save(tmp_path / "paths.csv")
    first = np.genfromtxt(tmp_path / "paths.csv", delimiter=",", names=True)[0]
    assert (first["x"], first["x_"]) == approx((central(1)[0, 0], 77))


@pytest.mark.ranks
def test_a_draft_is_not_resumed_once_a_part_of_its_input_has_changed(tmp_path):
    save_series(tmp_path, spec(velocity=SWIRL, times=[0, 1]))
    names = ("vector", "arrays", "tolerance", "resample", "bounds", "reader", "append", "set")
    choices = dict.fromkeys(names)
    options = argparse.Namespace(inputs=[str(tmp_path / "run.pvd")], output="a.patches", **choices)
    before = checkpoint_key(options)
    assert checkpoint_key(options) == before
    os.utime(next(tmp_path.glob("run/**/*.vti")), (0, 0))
    assert checkpoint_key(options) != before


@pytest.mark.parametrize(
    "name", ["run.pvd", pytest.param("run/*.vti", marks=WHOLE_FILES), "run.blocklets"]
)
def test_a_series_in_any_form(tmp_path, name):
    field = spec(velocity=SWIRL, times=[0, 1, 2])
    save_series(tmp_path, field)
    simple.SaveData(str(tmp_path / "run.blocklets"), source(field))
    wanted = pathlines(source(field), central(4)).ends["points"]
    assert sluice.pathlines(str(tmp_path / name), central(4), memory_budget=8).end_points == approx(
        wanted
    )


def test_ftle_is_the_filters():
    found = sluice.ftle(in_memory(SWIRL), duration=0.5, sample_dimensions=(9, 8, 7))
    wanted = simple.SluiceFTLE(
        Input=source(spec(velocity=SWIRL)), Duration=0.5, SampleDimensions=[9, 8, 7]
    )
    np.testing.assert_equal(found.values, image(pieces(wanted))["FTLE"])
    assert found.x == approx(np.linspace(0, 1, 9))
    assert np.isfinite(sluice.ftle(in_memory(SWIRL)).values).any()


def test_two_coordinates_are_in_a_flat_grids_plane():
    flat = in_memory("vec(0.1, 0, 0)", points=(9, 9, 1), origin=[0, 0, 7])
    assert sluice.streamlines(flat, [[0.1, 0.5]], duration=1).end_points[0] == approx([0.2, 0.5, 7])


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"durration": 1}, "no property durration.*Duration"),
        ({"duration": "10d"}, "plain number"),
        ({"duration": "ten"}, "as in 6h"),
        ({"integrator": "Euler"}, "RK2, RK4"),
        ({"period": (1, 2)}, "3 values"),
        ({"step_size": -1}, "StepSize"),
        ({"vectors": "U"}, '"Velocity"'),
        ({"seeds": [[1, 2, 3, 4]]}, "shape"),
        ({"source": "none*.nc"}, r"no file .none\*"),
        ({"source": 3}, "VTK data set"),
    ],
)
def test_a_failure_raises(given, words):
    with pytest.raises(sluice.Error, match=words):
        sluice.streamlines(**{"source": in_memory(), "seeds": central(2), **given})


@WHOLE_FILES
def test_a_readers_failure_raises_and_reaches_observers(tmp_path):
    save_series(tmp_path, spec(velocity=SWIRL, times=[0, 1, 2]))
    last = max(tmp_path.glob("run/*.vti"))
    last.write_bytes(
        last.read_bytes().replace(b'Extent="0 16 0 16 0 16"', b'Extent="0 26 0 16 0 16"')
    )
    with error(""), pytest.raises(sluice.Error):
        sluice.pathlines(tmp_path / "run.pvd", central(2))


def test_a_warning_is_pythons():
    with pytest.warns(UserWarning, match="seed"):
        sluice.streamlines(in_memory(), [[5, 5, 5]])


def test_other_threads_run_and_ctrl_c_stops_it():
    """The thread can only send the signal if the lock is free."""
    started = threading.Event()

    def interrupt():
        started.wait()
        sum(range(10**7))
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        sluice.streamlines(in_memory(), central(4), progress=lambda _: started.set(), **ENDLESS)
    shares = []
    assert len(sluice.streamlines(in_memory(), central(4), duration=1, progress=shares.append)) == 4
    assert shares[-1] == 1
