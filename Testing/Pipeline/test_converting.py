"""sluice convert stores all of its input or says why not, and sluice info knows other formats."""

import sys

import numpy as np
import pytest
import servers
from harness import BUILD, real_data
from inputs import SWIRL, source, spec
from outputs import image, pieces
from paraview import simple

# The parts that need no ParaView of their own are tested in this process.
sys.path.append(str(BUILD / "lib/sluice/python"))
from sluice import formats, series, urls

AMR = """<VTKFile type="vtkOverlappingAMR" version="1.1">
<vtkOverlappingAMR origin="0 0 0" grid_description="XYZ">
<Block level="0" spacing="1 1 1"><DataSet index="0" amr_box="0 3 0 3 0 3" file="0.vti"/></Block>
<Block level="1" spacing=".5 .5 .5"><DataSet index="0" amr_box="0 3 0 3 0 3" file="1.vti"/></Block>
</vtkOverlappingAMR></VTKFile>"""


@pytest.fixture
def sluice(sluice):
    """Returns all that the command prints."""

    def run(*arguments, status=0):
        done = sluice(*arguments, status=status)
        return done.stdout + done.stderr

    return run


def save_image(path, **field):
    given = source(spec((5, 5, 5), **field))
    simple.SaveData(str(path.with_name("new.vti")), given, DataMode="Binary")
    return path.with_name("new.vti").rename(path)


def test_a_series_is_sorted_joined_cropped_and_appended_to(tmp_path, sluice):
    files = [
        save_image(
            tmp_path / f"u_{n}.nc",  # The name is misleading.
            origin=[-1, 0, 0],
            point={"u": f"(x * 0 + {n}).astype(float32)", "v": "where(j, y, nan).astype(float32)"},
        )
        for n in (0, 1, 10, 2)
    ]
    arguments = [*files, "a.blocklets", "--vector", "u,v", "--bounds", "-0.6,-0.3,0,1"]
    sluice("convert", *arguments)
    said = sluice("convert", *arguments, "--append", status=1)
    assert "ReplaceSteps" in said and "TimeOffset" in said
    sluice("convert", *arguments, "--append", "--set", "TimeOffset=4")
    reader = simple.OpenDataFile(str(tmp_path / "a.blocklets"))
    assert list(reader.TimestepValues) == list(range(8))
    for time, speed in enumerate([0, 1, 2, 10] * 2):
        (piece,) = pieces(reader, time)
        velocity = piece["point"]["Velocity"]
        assert list(piece["extent"]) == [1, 3, 0, 4, 0, 4] and velocity.dtype == np.float32
        assert velocity[-1].tolist() == [speed, 1, 0] and np.isnan(velocity[0, 1])


@pytest.mark.parametrize(
    "ordered",
    [
        ["u_2.vti", "u_10.vti"],
        ["t_-1.5.vti", "t_1e-05.vti", "t_0.25.vti", "t_0.5.vti"],
        ["run.1.1.vti", "run.1.2.vti", "run.1.10.vti"],
        ["run-9/u.vti", "run-10/u.vti"],
    ],
)
def test_names_are_put_in_numeric_order(ordered):
    assert series.in_numeric_order(sorted(ordered)) == ordered
    assert series.in_numeric_order(["start.vti", *ordered]) == ["start.vti", *ordered]


def test_every_level_is_stored(tmp_path, sluice):
    for level in (0, 1):
        save_image(tmp_path / f"{level}.vti", spacing=[0.5**level] * 3, cell={"a": "i"})
    (tmp_path / "amr.vthb").write_text(AMR)
    sluice("convert", "amr.vthb", "a.blocklets")
    reader = simple.OpenDataFile(str(tmp_path / "a.blocklets"))
    reader.UpdatePipeline()
    assert reader.GetDataInformation().GetNumberOfCells() == 2 * 4**3
    assert "a" in reader.CellData.keys()  # noqa: SIM118 (it is not a dict)


def test_a_grid_with_nothing_but_masks_makes_no_store(tmp_path, sluice):
    save_image(tmp_path / "a.vti", point={"vtkValidPointMask": "i"})
    assert "nothing to store" in sluice("convert", "a.vti", "a.patches", status=1)
    assert not list(tmp_path.glob("a?patches"))


def test_unstructured_data_is_described_and_sampled_within_bounds(tmp_path, sluice):
    mesh = simple.Tetrahedralize(Input=source(spec((3, 3, 3), point={"a": "x"})))
    simple.SaveData(str(tmp_path / "a.pvtu"), mesh, DataMode="Binary")
    said = sluice("info", "a.pvtu")
    assert all(part in said for part in ("27 points", "Array: a (float64)", "OUT.blocklets"))
    sluice("convert", "a.pvtu", "a.patches", "--resample", "3,2,2", "--bounds", "0.2,0.6,0.1,0.9")
    found = image(pieces(simple.OpenDataFile(str(tmp_path / "a.patches"))))
    assert found["a"][0, 0] == pytest.approx([0.2, 0.4, 0.6])


HDF5 = b"\x89HDF\r\n\x1a\n"


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"\xc0\xa8\xa3\xa9ADF Database Version", "CGNS"),
        (HDF5 + b"CGNSLibraryVersion", "CGNS"),
        (HDF5 + b"meshes\0settings\0faces\0", "Fluent CFF"),
        (bytes(512) + HDF5, "NetCDF or HDF5"),
        (b"CDF\x02 num_nodes num_el_blk", "Exodus"),
        (b"# a case\nFORMAT\ntype:  ensight gold\n", "EnSight"),
        (b"SLUICEPH", "patches"),
    ],
)
def test_a_format_is_told_by_its_content(tmp_path, content, name):
    (tmp_path / "a.nc").write_bytes(content)
    assert formats.format_of(str(tmp_path / "a.nc")).name == name


def test_info_says_what_to_do_with_grib(tmp_path, sluice):
    (tmp_path / "winds").write_bytes(b"GRIB\0\0\0\2" + bytes(99) + b"7777")
    assert "is GRIB" in (said := sluice("info", "winds", status=1)) and "NetCDF" in said


def test_a_urls_query_is_in_no_message_and_no_file(tmp_path, sluice):
    simple.SaveData(str(tmp_path / "a.blocklets"), source(spec(velocity=SWIRL)))
    with servers.nginx(tmp_path) as server:
        url = server.url("a.blocklets") + "?token=hush"
        said = sluice("convert", url, "b.blocklets") + sluice("verify", url)
        said += sluice("convert", url, url, "c.blocklets", status=1)
    assert "is whole" in said and "only input" in said and "hush" not in said
    assert not any(b"hush" in file.read_bytes() for file in tmp_path.glob("b_blocklets/*"))


@pytest.mark.parametrize("url", ["http://me:hush@host/a", "http://me:hu/s?h@host/a"])
def test_a_password_is_found_and_never_shown(url):
    assert urls.has_password(url) and not urls.has_password("http://host:80/a@b?c=d@e")
    assert urls.without_secrets(f'"{url}?key=hush" is wrong') == '"http://host/a" is wrong'


@pytest.mark.parametrize(
    ("name", "zones", "array"), [("sqnz_s.adf.cgns", 12, "Momentum"), ("enzo", 10, "x-velocity")]
)
def test_real_cases_keep_their_zones_and_arrays(tmp_path, sluice, name, zones, array):
    sluice("convert", real_data(f"meshes/{name}"), "a.blocklets")
    reader = simple.OpenDataFile(str(tmp_path / "a.blocklets"))
    reader.UpdatePipelineInformation()
    summary = reader.GetPropertyValue("Summary")
    assert f"Zones: {zones}\n" in summary and f"Array: {array} (" in summary
