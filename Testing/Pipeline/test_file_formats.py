"""Files in place give the values that they mean, or an error that says what they are."""

import gzip

import h5py
import numpy as np
import pytest
from harness import error, real_data
from outputs import assert_empty, image, pathlines, pieces
from own_files import in_place, write_bov, write_netcdf
from paraview import simple

ONES = np.ones((5, 5, 5), "f4")


def write_hdf5(path, **objects):
    with h5py.File(path, "w") as file:
        for name, value in objects.items():
            file[name] = value
    return path


def velocity(*files, **properties):
    return image(pieces(in_place(*files, **properties)))["Velocity"]


def test_unsigned_values_are_not_taken_for_the_signed_fill(tmp_path):
    packing = {"_Unsigned": "true", "scale_factor": 0.01, "add_offset": -327.68}
    stored = np.uint16([[32769, 32868, 65534]] * 2).view("i2")
    field = {
        "y": ("y", [0.0, 1], {}),
        "x": ("x", [0.0, 1, 2], {}),
        "s": ("y x", stored, {**packing, "_FillValue": np.int16(-2)}),
        "t": ("y x", stored, packing),
    }
    found = image(pieces(in_place(write_netcdf(tmp_path / "a.nc", field, "NETCDF3_CLASSIC"))))
    np.testing.assert_allclose(found["s"][0, 0], [0.01, 1, np.nan])
    np.testing.assert_allclose(found["t"][0, 0], [0.01, 1, 327.66])


def test_packed_hdf5_is_unpacked(tmp_path):
    stored = np.full((5, 5, 5, 3), 50, "i2")
    stored[0, 0, 0] = 32767
    with h5py.File(write_hdf5(tmp_path / "a.h5", Velocity=stored), "a") as file:
        file["Velocity"].attrs.update(scale_factor=0.01, add_offset=0.5, _FillValue=32767)
    np.testing.assert_equal(velocity(tmp_path / "a.h5"), np.where(stored == 50, 1, np.nan))


def test_bytes_of_a_brick_span_its_range(tmp_path):
    header = write_bov(
        tmp_path / "a.bov", np.zeros((2, 2, 2, 3), "f4"), VARIABLE_MIN=-1, VARIABLE_MAX=1
    )
    assert (velocity(header) == 0).all()
    header.write_text(header.read_text().replace("FLOAT", "BYTE"))
    header.with_suffix(".raw").write_bytes(bytes([255, 0, 51] * 8))
    assert velocity(header)[1, 1, 1] == pytest.approx([1, -1, -0.6])


def write_virtual(path, sources, shape=(5, 5, 5, 3)):
    """Each source, a file and a data set, gives one plane."""
    layout = h5py.VirtualLayout(shape, "f4")
    for plane, source in enumerate(sources):
        layout[plane] = h5py.VirtualSource(*source, shape=shape[1:])
    with h5py.File(path, "w") as file:
        file.create_virtual_dataset("Velocity", layout)
    return path


def test_a_virtual_data_set_follows_its_sources_and_needs_them_all(tmp_path):
    for k in range(5):
        write_hdf5(tmp_path / f"part{k}.h5", v=np.full((5, 5, 3), k + 1, "f4"))
    file = write_virtual(tmp_path / "all.h5", [(f"part{k}.h5", "v") for k in range(5)])
    reader = in_place(file)
    assert pathlines(reader, [[0, 0, 3]], Duration=1e-4).ends["points"][0, 0] > 0
    assert velocity(file)[:, 0, 0, 0].tolist() == [1, 2, 3, 4, 5]
    write_hdf5(tmp_path / "part3.h5", v=np.zeros((5, 5, 3), "f4"))
    assert pathlines(reader, [[0, 0, 3]], Duration=1e-4).ends["points"][0, 0] == 0

    write_hdf5(tmp_path / "part3.h5", other=ONES)
    with error('"Velocity"', "part3.h5", "no such data set"):
        assert_empty(in_place(file))
    (tmp_path / "part3.h5").unlink()
    with error('"Velocity"', "part3.h5", "missing"):
        assert_empty(in_place(file))


def test_a_raw_file_of_a_data_set_must_be_whole(tmp_path):
    raw = tmp_path / "values.raw"
    np.ones((5, 5, 5, 3), "f4").tofile(raw)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("Velocity", (5, 5, 5, 3), "f4", external=[(str(raw), 0, 1500)])
    assert (velocity(tmp_path / "a.h5") == 1).all()
    raw.write_bytes(raw.read_bytes()[:-4])
    with error("values.raw", "too short"):
        assert_empty(in_place(tmp_path / "a.h5"))


@pytest.mark.parametrize(
    "name, link",
    [
        ("PointData/Velocity", h5py.ExternalLink("part.h5", "data/Velocity")),
        ("PointData", h5py.ExternalLink("part.h5", "data")),
        ("PointData/Velocity", h5py.SoftLink("/part/data/Velocity")),
    ],
)
def test_links_are_followed_and_a_broken_one_is_an_error(tmp_path, name, link):
    part = write_hdf5(tmp_path / "part.h5", **{"data/Velocity": np.ones((5, 5, 5, 3))})
    with h5py.File(tmp_path / "a.vtkhdf", "w") as file:
        root = file.create_group("VTKHDF")
        root.attrs.update(WholeExtent=[0, 4] * 3, Origin=[0] * 3, Spacing=[1] * 3)
        root[name], root["loop"] = link, h5py.SoftLink("/")
        file["part"] = h5py.ExternalLink("part.h5", "/")
    assert (velocity(tmp_path / "a.vtkhdf") == 1).all()
    part.unlink()
    with error(name, "link", "missing"):
        assert_empty(in_place(tmp_path / "a.vtkhdf"))


X, Y, Z = np.array([10.0, 11, 13, 16, 20, 25]), np.linspace(0, 1, 5), np.linspace(-1, 1, 7)


@pytest.mark.parametrize("way", ["lists", "x first", "points", "attributes", "steps", "edges"])
def test_plain_hdf5_lies_where_its_coordinates_say(tmp_path, way):
    z, y, x = np.meshgrid(Z, Y, X, indexing="ij")
    u = np.ones(x.shape)
    objects = {
        "lists": {"u": u, "grid/x": X, "grid/y": Y, "grid/z": Z},
        "x first": {"u": u.T, "x": X, "y": Y, "z": Z},
        "points": {"u": u, "X": x, "Y": y, "Z": z},
        "edges": {"u": u, "x": np.linspace(8.5, 26.5, 7), "y": range(6), "z": range(-4, 4)},
        "attributes": {"u": u},
        "steps": {"u": [u, u], "x": X, "y": Y, "z": Z, "time": [5, 105]},
    }[way]
    path = write_hdf5(tmp_path / "a.h5", v=np.zeros_like(objects["u"]), **objects)
    if way == "attributes":
        with h5py.File(path, "a") as file:
            file.attrs.update(origin=[10, 0, -1], spacing=[3, 1 / 4, 1 / 3])
    end = pathlines(in_place(path), [[12, 0.5, -0.5]], Duration=100).ends
    assert end["points"][0] == pytest.approx([25, 0.5, -0.5], abs=0.013)


def test_plain_hdf5_with_one_time_in_each_file(tmp_path):
    files = [
        write_hdf5(tmp_path / f"{name}.h5", u=ONES, v=0 * ONES, x=Y, y=Y, z=Y, time=time)
        for name, time in (("a", 0.75), ("b", 0.5))
    ]
    assert list(in_place(*files).TimestepValues) == [0.5, 0.75]


def test_plain_hdf5_in_its_own_units(tmp_path):
    path = write_hdf5(tmp_path / "a.h5", u=[ONES] * 2, v=[0 * ONES] * 2, x=Y, y=Y, z=Y, t=[0, 2])
    with h5py.File(path, "a") as file:
        for name in "uvxyz":
            file[name].attrs["units"] = "cm/s" if name in "uv" else "km"
    with error("Units", "SecondsPerTimeUnit"):
        assert_empty(simple.SluicePathlines(Input=in_place(path)))
    end = pathlines(in_place(path, Units=["t", "hours"]), [[0, 0, 0]]).ends["points"][0]
    assert end == pytest.approx([0.072, 0, 0])


def test_a_format_is_told_by_its_content(tmp_path):
    write_hdf5(tmp_path / "a.bov", Velocity=np.ones((5, 5, 5, 3)))
    write_bov(tmp_path / "b.nc", np.ones((5, 5, 5, 3), "f4"))
    assert (velocity(tmp_path / "a.bov") == 1).all() and (velocity(tmp_path / "b.nc") == 1).all()


OTHER_FORMATS = {
    "GRIB": (b"GRIB\0\0\0\2" + bytes(99), "cdo"),
    "CGNS": (b"\xc0\xa8\xa3\xa9ADF Database Version A02011>" + bytes(99), "own reader"),
    "VTK XML": (b'<?xml version="1.0"?>\n<VTKFile type="PUnstructuredGrid">', "own reader"),
    "EnSight": (b"FORMAT\ntype: ensight gold\n", ".case"),
    "gzip": (gzip.compress(b"CDF\1"), "Unpack"),
    "Fluent": ({"meshes/1/nodes/coords/1": np.ones((99, 2))}, "own reader"),
    "CGNS file": ({"CGNSLibraryVersion/ data": [4.2], "Base/Zone/ data": ONES}, "own reader"),
    "table": ({"nodes": np.ones((99, 3)), "cells": np.ones((200, 8), "i4")}, "AxisOrder"),
    "rows of 3": ({"positions": np.ones((10, 99, 3))}, "AxisOrder"),
}


@pytest.mark.parametrize("what", OTHER_FORMATS)
def test_what_is_not_read_is_named_and_gives_no_grid(tmp_path, what):
    content, remedy = OTHER_FORMATS[what]
    path = tmp_path / "data.nc"
    path.write_bytes(content) if isinstance(content, bytes) else write_hdf5(path, **content)
    with error("data.nc", what, remedy):
        assert_empty(in_place(path))


@pytest.mark.parametrize(
    "name, what",
    [
        ("room.cas.h5", "Fluent"),
        ("sqnz_s.adf.cgns", "a CGNS file"),
        ("disk_out_ref.ex2", "Exodus"),
        ("cavity/case.foam", "OpenFOAM"),
    ],
)
def test_real_files_of_other_formats(name, what):
    with error(what, "own reader"):
        assert_empty(in_place(real_data(f"meshes/{name}")))
