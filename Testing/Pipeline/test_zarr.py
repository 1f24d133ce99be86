"""Zarr stores that xarray wrote mean what their NetCDF files do."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from c_grids import Basin
from harness import HERE, error
from inputs import seeds
from model_layouts import SPEED, roms
from outputs import assert_empty, image, pathlines, pieces
from own_files import in_place, summary, write_netcdf
from paraview import simple
from servers import nginx

START = [(2.2, 41.1, -7), (3.5, 42.5, -18)]
SEA = Basin(rising=1e-4)


def currents():
    """Its northern chunks have only land, and v is packed."""
    lon, lat, depth = np.arange(0, 35, 0.5), np.arange(40, 60, 0.5), np.array([0.0, 10, 25])
    t, z, y, x = np.meshgrid(np.arange(4), depth, lat, lon, indexing="ij")
    u = np.where(y < 55, 0.2 + 0.1 * np.sin(y + t) + z / 200, np.nan).astype("f4")
    v = np.where(y < 55, 1000 * np.cos(x), -32767).astype("i2")
    east, north = (
        {**SPEED, "standard_name": f"{way}ward_sea_water_velocity"} for way in ("east", "north")
    )
    packing = {"scale_factor": 1e-4, "add_offset": 0.01, "_FillValue": np.int16(-32767)}
    return {
        "time": ("time", np.arange(4.0), {"units": "days since 2020-02-28", "calendar": "noleap"}),
        "depth": ("depth", depth, {"units": "m", "positive": "down"}),
        "lat": ("lat", lat, {"units": "degrees_north"}),
        "lon": ("lon", lon, {"units": "degrees_east"}),
        "uo": ("time depth lat lon", u, east),
        "vo": ("time depth lat lon", v, north | packing),
    }


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    python = os.environ.get("SLUICE_XARRAY_PYTHON")
    if not python:
        pytest.skip("SLUICE_XARRAY_PYTHON names no Python with xarray and zarr")
    folder = tmp_path_factory.mktemp("zarr")
    files = [write_netcdf(folder / "sea.nc", currents()), *roms(folder, SEA)]
    subprocess.run([python, "-I", HERE / "zarr_writer.py", folder, *files], check=True)
    return folder


@pytest.mark.parametrize(
    "kind",
    ["2", "2-zstd", "2-gzip", "2-zlib", "2-shuffle", "3", "3-raw", "3-gzip", "3-blosc", "3-shards"],
)
def test_it_means_what_the_netcdf_file_does(stores, kind):
    netcdf, zarr = in_place(stores / "sea.nc"), in_place(stores / f"sea-{kind}.zarr")
    np.testing.assert_equal(image(pieces(zarr, 2)), image(pieces(netcdf, 2)))
    pathlines(zarr, START).assert_identical(pathlines(netcdf, START))
    assert "Format: Zarr" in summary(zarr)


def test_a_staggered_model_too(stores):
    start = SEA.grid.positions(SEA.seeds())
    traced = pathlines(in_place(stores / "his-3.zarr/zarr.json"), start)
    traced.assert_identical(pathlines(in_place(stores / "his.nc"), start))


@pytest.mark.ranks
@pytest.mark.parametrize("kind", ["2", "3", "3-shards"])
def test_a_url_fetches_few_chunks_and_a_tier_keeps_them(stores, tmp_path, kind):
    wanted = pathlines(in_place(stores / "sea.nc"), START)
    with nginx(stores) as server:
        url = server.url(f"sea-{kind}.zarr")
        for most in (100, 0):
            reader = in_place(url, SSDCacheDirectory=str(tmp_path / "ssd"), PrefetchDepth=0)
            pathlines(reader, START).assert_identical(wanted)
            simple.Delete(reader)
            paths = [path for *_, path in server.take_requests() if "/uo/" in path]
            assert min(most, 1) <= len(paths) <= most  # Of 360.


@pytest.mark.ranks
def test_one_rank_reads_the_metadata_for_all(stores):
    with nginx(stores) as server:
        pathlines(in_place(server.url("sea-3.zarr")), START)
        paths = [path for *_, path in server.take_requests() if "/zarr.json" in path]
    assert len(paths) == 1


def test_absent_chunks_at_a_url_are_land(stores):
    assert not (stores / "sea-2.zarr/uo/0.0.4.0").exists()
    with nginx(stores) as server:
        ends = pathlines(in_place(server.url("sea-2.zarr/")), [(5, 58, -5), START[0]]).ends
    assert list(ends["ReasonForTermination"]) == [9, 8]


def test_a_url_needs_consolidated_metadata(stores):
    with nginx(stores) as server, error("sea-2-zstd.zarr", "consolidate"):
        assert_empty(in_place(server.url("sea-2-zstd.zarr")))


def test_a_codec_that_is_not_read_is_named(stores):
    with error("lzma", "uo"):
        assert_empty(in_place(stores / "sea-2-lzma.zarr"))


@pytest.mark.parametrize(
    ("kind", "chunk"), [("2", "0.0.0.0"), ("3", "c/0/0/0/0"), ("3-shards", "c/0/0/0/0")]
)
def test_a_chunk_that_is_cut_short_is_named(stores, tmp_path, kind, chunk):
    copy = shutil.copytree(stores / f"sea-{kind}.zarr", tmp_path / "cut.zarr")
    (copy / "uo" / chunk).write_bytes((copy / "uo" / chunk).read_bytes()[:-9])
    with error("cut.zarr", f"uo/{chunk}"):
        assert_empty(simple.SluicePathlines(Input=in_place(copy), SeedSource=seeds(START)))


def test_the_command_converts_a_folder_and_a_url(stores, sluice, tmp_path):
    wanted = pathlines(in_place(stores / "sea.nc"), START)
    with nginx(stores) as server:
        for name, given in (("a", stores / "sea-2.zarr"), ("b", server.url("sea-3.zarr"))):
            sluice("convert", given, f"{name}.blocklets")
            reader = simple.SluiceBlockletReader(FileName=str(tmp_path / f"{name}.blocklets"))
            pathlines(reader, START).assert_identical(wanted)
