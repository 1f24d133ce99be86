"""The sluice command."""

import json
import os
import pty
import subprocess
import time

import numpy as np
import pytest
from harness import BUILD, real_data
from inputs import SWIRL, save_series, source, spec
from outputs import assert_holds, image, pieces
from own_files import write_bov
from paraview import simple
from processes import mpi

FIELD = spec(velocity=SWIRL, times=[0, 0.5, 1])


@pytest.mark.parametrize(
    "kind, data", [("blocklets", "table"), ("patches", "levels"), ("lodparticles", "h5part")]
)
def test_convert_info_verify_and_compact(tmp_path, sluice, kind, data):
    save_series(tmp_path, FIELD)
    name = f"-é 'a'.{kind}"
    assert sluice("convert", "--", "run.pvd", name).stderr == ""
    info = json.loads(sluice("info", "--json", f"./{name}").stdout)
    assert (info["format"], info["times"], info["arrays"][0]["name"]) == (
        kind,
        [0, 0.5, 1],
        "Velocity",
    )
    sluice("compact", f"./{name}")
    assert "is whole" in sluice("verify", f"./{name}").stdout

    files = sorted(tmp_path.glob(f"*_{kind}/*.{data}"), key=lambda file: file.name)
    files[1].write_bytes(files[1].read_bytes()[:5000] + b"damaged" + files[1].read_bytes()[5007:])
    files[2].unlink()
    done = sluice("verify", "--json", f"./{name}", status=1)
    damaged = json.loads(done.stdout)["damaged"]
    assert [(one["file"], one["times"]) for one in damaged] == [
        (str(files[1]), [0.5]),
        (str(files[2]), [1]),
    ]
    assert files[1].name in done.stderr and "at times 0.5" in done.stderr


def test_help_exit_codes_and_no_overwriting(tmp_path, sluice):
    assert "--resume" in sluice("convert", "--help").stdout
    sluice("convert", "--ranks", "0", "a", "b.patches", status=2)
    (tmp_path / "a.blocklets").write_text("mine")
    assert "--force" in sluice("convert", "run.pvd", "a.blocklets", status=1).stderr
    assert (
        'no file "run.pvd"'
        in sluice("convert", "run.pvd", "a.blocklets", "--force", status=1).stderr
    )
    assert (tmp_path / "a.blocklets").read_text() == "mine"
    sluice("verify", "a.blocklets", status=1)


def test_components_are_joined_on_several_ranks_with_a_bar_on_a_terminal(tmp_path):
    mpi(2)
    save_series(tmp_path, spec(point={"a b": "x + t", "c": "y"}, times=[0, 1]))
    reader, terminal = pty.openpty()
    command = [BUILD / "bin/sluice", "convert", "run.pvd", "a.patches", "--vector", "a b,c"]
    command += ["--ranks", "2", "--set", "PatchSize=8,8,8", "--set", "Codec=Predictive"]
    subprocess.run(command, cwd=tmp_path, timeout=200, stderr=terminal, check=True)
    assert b"Converting [" in os.read(reader, 9999)
    found = image(pieces(simple.OpenDataFile(str(tmp_path / "a.patches")), 1))
    assert (found["Velocity"] == np.stack([found["a b"], found["c"], found["c"] * 0], -1)).all()


def test_a_file_that_paraview_fails_on_makes_no_store(tmp_path, sluice):
    simple.SaveData(
        str(tmp_path / "a.vti"),
        source(spec(velocity=SWIRL)),
        DataMode="Appended",
        EncodeAppendedData=0,
    )
    done = subprocess.run(
        [BUILD / "bin/sluice", "convert", "a.vti", "a.blocklets"],
        cwd=tmp_path,
        text=True,
        capture_output=True,
    )
    if done.returncode == 0:
        assert_holds(simple.OpenDataFile(str(tmp_path / "a.blocklets")), spec(velocity=SWIRL))
    else:
        assert 'DataMode="Binary"' in done.stderr and list(tmp_path.glob("a?blocklets")) == []


def test_metadata_is_kept_and_unstructured_data_is_resampled(sluice):
    file = real_data("unsteady/Arctic20_1to5Feb_2016.nc")
    sluice("convert", file, "a.blocklets", "--arrays", "Velocity")
    before, after = (
        json.loads(sluice("info", "--json", name).stdout) for name in (file, "a.blocklets")
    )
    for key in ("times", "time_units", "zones", "meters_per_length_unit"):
        assert before[key] == after[key]
    assert after["meters_per_length_unit"] == 1000 and len(after["arrays"]) == 1
    sluice("convert", real_data("meshes/disk_out_ref.ex2"), "b.patches", "--resample", "9,9,9")
    assert "Array: V (" in sluice("info", "b.patches").stdout


def test_an_interrupted_overwrite_keeps_the_old_data_and_resumes(tmp_path, sluice):
    values = np.random.default_rng(0).random((40, 64, 64, 3), np.float32)
    files = [write_bov(tmp_path / f"{t}.bov", values + t, TIME=t) for t in range(40)]
    sluice("convert", files[5], "a.patches")
    arguments = ["convert", *files, "a.patches", "--tolerance", "1e-4", "--force"]
    draft = tmp_path / "a_patches/draft"
    with subprocess.Popen([BUILD / "bin/sluice", *arguments], cwd=tmp_path) as first:
        while first.poll() is None and not (draft.exists() and draft.stat().st_size > 200):
            time.sleep(0.002)
        first.kill()
    assert json.loads(sluice("info", "--json", "a.patches").stdout)["times"] == [5]
    done = min(tmp_path.glob("a_patches/*-0-0.levels"), key=lambda file: -file.stat().st_mtime_ns)
    assert (
        "other input or options"
        in sluice(*arguments, "--resume", "--tolerance", "1", status=1).stderr
    )
    sluice(*arguments, "--resume")
    assert (
        done.exists()
        and len(list(tmp_path.glob("a_patches/*.levels"))) == 40
        and not draft.exists()
    )
    reader = simple.OpenDataFile(str(tmp_path / "a.patches"))
    for t in (0, 39):
        assert abs(image(pieces(reader, t))["Velocity"] - (values + t)).max() <= 1e-4
