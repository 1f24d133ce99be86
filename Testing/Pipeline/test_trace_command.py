"""sluice trace, and its lists of seeds."""

import csv
import sys

import numpy as np
import pytest
from currents import DEGREES_PER_DAY, read_trajectories, write_currents
from harness import BUILD
from inputs import SWIRL, save_series, spec
from paraview import simple
from processes import mpi, run
from pytest import approx

sys.path.append(str(BUILD / "lib/sluice/python"))
from sluice import Error
from sluice.seed_lists import read_seed_list

SEEDS = """name,lon,lat,depth,time,mass
Tromsø,0,0,0,2020-02-29,1.5
007,359,0,100,2020-02-29 12:00,2
far,40,0,0,2020-02-29,3
"""
JOB = ["trace", "currents*.nc", "--seeds", "seeds.csv", "--duration", "1d", "--every", "6h"]


@pytest.fixture
def sea(tmp_path):
    for at in (0, 1):
        write_currents(tmp_path / f"currents{at}.nc", [2 * at, 2 * at + 1])
    (tmp_path / "seeds.csv").write_text(SEEDS, encoding="utf-8")
    return tmp_path


def test_from_files_and_seeds_to_trajectories(sea, sluice):
    said = sluice(*JOB, "--out", "paths.nc").stdout
    assert said.split("\n")[1:3] == [
        "       2 reached the duration",
        "       1 started outside the domain",
    ]
    found = read_trajectories(sea / "paths.nc")
    assert found["lon"][:2, -1] == approx([DEGREES_PER_DAY, 2 * DEGREES_PER_DAY - 1])
    assert found["z"][:2, 0].tolist() == [0, -100]
    assert found["time"][1].tolist() == [3600 * hour for hour in (36, 42, 48, 54, 60)]
    assert found["name"].tolist() == ["Tromsø", "007", "far"]
    assert found["mass"].tolist() == [1.5, 2, 3]
    assert "--force" in sluice(*JOB, "--out", "paths.nc", status=1).stderr
    assert "inputs" in sluice(*JOB, "--out", "currents0.nc", "--force", status=1).stderr


@pytest.mark.parametrize("ending", ["nc", "csv"])
def test_ranks_give_the_same(sea, sluice, ending):
    mpi(3)
    sluice(*JOB, "--out", f"one.{ending}")
    said = run([BUILD / "bin/sluice", *JOB, "--out", f"three.{ending}", "--ranks", 3], sea)
    assert said.count("reached the duration") == 1
    read = read_trajectories if ending == "nc" else lambda path: path.read_bytes()
    np.testing.assert_equal(read(sea / f"one.{ending}"), read(sea / f"three.{ending}"))


def test_a_start_a_setting_and_a_table(sea, sluice):
    (sea / "seeds.csv").write_text("lon,lat\n0,0\n")
    sluice(*JOB, "--start", "2020-03-01", "--set", "Direction=Backward", "--out", "paths.csv")
    rows = list(csv.DictReader((sea / "paths.csv").open()))
    assert [(row["ParticleId"], float(row["time"])) for row in rows] == [
        ("0", 2 - at / 4) for at in range(5)
    ]
    assert float(rows[-1]["lon"]) == approx(-DEGREES_PER_DAY)


@pytest.mark.parametrize("ending", ["vtp", "vtk", "lodparticles"])
def test_other_formats_from_paraviews_readers(tmp_path, sluice, ending):
    save_series(tmp_path, spec(velocity=SWIRL, times=[0, 1]))
    (tmp_path / "seeds.csv").write_text("x,y,z\n0.3,0.4,0.3\n")
    sluice("trace", "run.pvd", "--seeds", "seeds.csv", "--every", "0.25", "--out", f"a.{ending}")
    written = simple.OpenDataFile(str(tmp_path / f"a.{ending}"))
    written.UpdatePipeline()
    assert written.GetDataInformation().GetNumberOfPoints() == 5


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (["--set", "Diffusivty=1,1,1"], "Diffusivity"),
        (["--every", "0"], "--every"),
        (["--duration", "3 weeks"], "--duration"),
        (["--out", "a.txt"], ".nc"),
        (["--out", "no/a.nc"], "folder"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(sea, sluice, more, words):
    assert words in sluice(*JOB, "--out", "a.nc", *more, status=1).stderr
    assert not (sea / "a.nc").exists()


@pytest.mark.parametrize(
    ("time", "words"),
    [("03/01/2020", "Write it as"), ("43891", "Write dates as"), ("", "Write it as")],
)
def test_a_time_that_is_in_doubt_names_its_line(sea, sluice, time, words):
    (sea / "seeds.csv").write_text(f"lon,lat,time\n0,0,2020-03-01\n0,1,{time}\n")
    said = sluice(*JOB, "--out", "a.nc", status=1).stderr
    assert "line 3" in said and words in said


def seed_list(folder, text):
    (folder / "seeds.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_seed_list(str(folder / "seeds.csv"))


@pytest.mark.parametrize(
    "text",
    [
        "lon,lat\n-1.5,2.125\n3,4",
        "\ufeffLongitude;Latitude;;\r\n-1,5;2,125;;\r\n;;;\r\n3;4;;\r\n",
        "Release sites, spring\n\nlat (°N)\tlon [deg]\n2.125\t\N{MINUS SIGN}1.5\n4\t3\n",
        'sep=,\r"lon","lat"\r"-1,5","2,125"\r"3","4"\r',
        "# lon lat\n-1.5e0   2.125\n# the second\n3 +4\n",
    ],
)
def test_a_list_as_people_save_it(tmp_path, text):
    seeds = seed_list(tmp_path, text)
    assert (seeds.points.tolist(), seeds.coordinates) == ([[-1.5, 2.125], [3, 4]], "LonLat")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1,2\n3,4\n", "line 1: there is no header"),
        ("x,y\n", "line 1: no seed"),
        ("x,y\n1,2\n3,\n", "line 3: y is empty"),
        ("x,y\n1,2\n3,nan\n", 'line 3: y is "nan"'),
        ("x,y\n1,2\n#DIV/0!,4\n", "line 3: x is"),
        ("x,y\n1,5,2,5\n", "line 2: it has 4 values"),
        ("x;y\n1,234;2\n", "line 2: .*decimals or thousands"),
        ("lon,lat\n0,91\n", "line 2: .*off the Earth"),
        ("lon,lat,depth (ft)\n0,0,1\n", "line 1: .*unit"),
        ("lon,lat,x,y\n0,0,1,1\n", "line 1: .*both"),
        ("x,y,X\n0,0,1\n", "line 1: two columns"),
        ('x,y,name\n0,0,"a\n', "line 2: .*quotes"),
        (b"x,y,name\n0,0,Troms\xf8\n", "line 2: .*UTF-8"),
    ],
)
def test_a_list_that_is_in_doubt_names_the_line(tmp_path, text, words):
    with pytest.raises(Error, match=words):
        seed_list(tmp_path, text)
