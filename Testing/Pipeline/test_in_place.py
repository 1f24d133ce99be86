"""HDF5, BOV and PLOT3D files are paged in place, and give what a store gives."""

import fields
import h5py
import numpy as np
import pytest
from harness import error, warning
from inputs import SWIRL, scattered, source, spec, zones
from outputs import assert_empty, assert_holds, image, pathlines, pieces
from own_files import in_place, summary, write_bov, write_plot3d
from paraview import simple

FIELD = spec((21, 17, 9), SWIRL, times=[0, 0.5, 1])
STEPS = np.array([fields.evaluate(FIELD, "point", "Velocity", t=t) for t in FIELD["times"]])
SEEDS = scattered(12)


def assert_traces_as_the_field(reader):
    pathlines(reader, SEEDS).assert_identical(pathlines(source(FIELD), SEEDS))


def bov_series(folder, order="<"):
    return [
        write_bov(folder / f"é {t}.bov", STEPS[n].astype(order + "f4"), TIME=t)
        for n, t in enumerate(FIELD["times"])
    ]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.ranks
def test_a_series_of_bricks_in_any_order_within_a_small_budget(tmp_path, order):
    reader = in_place(*bov_series(tmp_path, order)[::-1], MemoryBudget=0.1)
    assert_holds(reader, FIELD, 0.5)
    assert_traces_as_the_field(reader)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r").rstrip(),
        lambda text: text.lower().replace("velocity", "Velocity"),
        lambda text: "# A note: here\n\n"
        + text.replace(": ", " \t:\t").replace("\n", "  # why\n  "),
        lambda text: text.replace(": ", ":").replace("1.0 1.0 1.0", "1., +1e0, 1.0D0"),
    ],
)
def test_a_header_as_people_type_it(tmp_path, change):
    header = write_bov(tmp_path / "a.bov", STEPS[0])
    header.write_bytes(change(header.read_text()).encode())
    assert_holds(in_place(header), FIELD)


def test_zonal_components_in_separate_bricks_after_an_offset(tmp_path):
    files = [
        write_bov(
            tmp_path / f"{name}.bov",
            np.full((2, 3, 4), n + 1, "i2"),
            VARIABLE=name,
            CENTERING="Zonal",
            BRICK_ORIGIN="1 2 3",
            BRICK_SIZE="8 6 4",
            BYTE_OFFSET=4,
        )
        for n, name in enumerate(["vx", "vy"])
    ]
    for file in tmp_path.glob("*.raw"):
        file.write_bytes(b"skip" + file.read_bytes())
    assert pathlines(in_place(*files), [[1, 2, 4]]).ends["points"][0] == pytest.approx([4, 8, 4])


@pytest.mark.parametrize(
    "keywords, part",
    [
        ({"DATA_SIZE": "21 17 10"}, "DATA_SIZE"),
        ({"DATA_COMPONENTS": 1}, "BYTE_OFFSET"),
        ({"BRICK_SIZE": "1,5 1 1"}, "decimal point"),
        ({"DATA_FORMAT": "HALF"}, "DATA_FORMAT"),
        ({"DATA_FILE": "gone.raw"}, "gone.raw"),
    ],
)
def test_a_wrong_header_says_what_is_wrong(tmp_path, keywords, part):
    with error(part):
        assert_empty(in_place(write_bov(tmp_path / "a.bov", STEPS[0], **keywords)))


@pytest.mark.ranks
def test_a_preview_has_the_bounds_and_the_nearest_samples(tmp_path):
    values = np.indices((66, 70, 131), "f4")[2]
    reader = in_place(write_bov(tmp_path / "a.bov", values), Resolution="Preview")
    shown = image(pieces(reader))["Velocity"]
    assert shown.size <= 65**3 and reader.GetDataInformation().GetBounds() == pytest.approx(
        [0, 1] * 3
    )
    assert abs(shown - np.linspace(0, 130, shown.shape[2])).max() <= 0.5


def test_transient_vtkhdf(tmp_path):
    with h5py.File(tmp_path / "a.vtkhdf", "w") as file:
        root = file.create_group("VTKHDF")
        root.attrs.update(
            Version=[2, 0],
            Type=np.bytes_("ImageData"),
            WholeExtent=FIELD["extent"],
            Origin=[0, 0, 0],
            Spacing=FIELD["spacing"],
            Direction=np.eye(3).ravel(),
        )
        root.create_dataset(
            "PointData/Velocity", data=STEPS[::-1], chunks=(2, 4, 5, 6, 1), compression="gzip"
        )
        root["Steps/Values"], root["Steps/PointDataOffsets/Velocity"] = FIELD["times"], [2, 1, 0]
    assert_traces_as_the_field(in_place(tmp_path / "a.vtkhdf"))


def test_vtkhdf_has_the_values_that_paraview_reads(tmp_path):
    with h5py.File(tmp_path / "a.hdf", "w") as file:
        root = file.create_group("VTKHDF")
        root.attrs.update(
            Version=[1, 0],
            WholeExtent=[0, 20, 0, 16, 0, 8],
            Origin=[1.0, 2, 3],
            Spacing=[0.5, 1, 2],
            Direction=np.eye(3).ravel(),
        )
        root["PointData/v"] = STEPS[0]
        root.attrs["Type"] = np.bytes_("ImageData")
    ours, theirs = in_place(tmp_path / "a.hdf"), simple.OpenDataFile(str(tmp_path / "a.hdf"))
    assert "Sluice" not in theirs.GetXMLName()
    np.testing.assert_equal(image(pieces(ours)), image(pieces(theirs)))
    assert ours.GetDataInformation().GetBounds() == theirs.GetDataInformation().GetBounds()


def test_plain_data_sets_by_name(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        for at, name in enumerate(["a", "b", "c"]):
            file[f"flow/{name}"] = STEPS[..., at].transpose(3, 0, 1, 2).astype(">f4")
    with error('"flow/a"', "AxisOrder"):
        assert_empty(in_place(tmp_path / "a.h5"))
    given = {
        "AxisOrder": "xtzy",
        "Spacing": FIELD["spacing"],
        "VectorComponents": ["/flow/a", "flow/b", "flow/c"],
    }
    with warning("no times", "Times"):
        assert "from 0 to 2" in summary(in_place(tmp_path / "a.h5", **given))
    assert_traces_as_the_field(in_place(tmp_path / "a.h5", Times=FIELD["times"], **given))


@pytest.mark.parametrize(
    "flat, kind, iblank, form",
    [
        (False, "f4", False, {"multi": False, "order": ">"}),
        (False, "f8", True, {"markers": True}),
        (True, "f4", True, {"multi": False, "markers": True, "order": ">"}),
        (True, "f8", False, {}),
    ],
)
def test_plot3d_in_its_variants(tmp_path, flat, kind, iblank, form):
    size, count = (9, 8, 1 if flat else 7), 2 if form.get("multi", True) else 1
    parts = [
        spec(
            size,
            f"vec(1 + t, y, 0, dtype='{kind}')",
            warp=f"vec(x + y / 4 + {n}, y, z, dtype='{kind}')",
            times=[0, 2],
        )
        for n in range(count)
    ]
    sizes = [size[: 2 if flat else 3]] * count

    def planes(field, name, t=0):
        return np.moveaxis(fields.evaluate(field, "point", name, t=t), -1, 0)[: len(sizes[0])]

    ones = np.ones(size[::-1], kind)
    grid = [[planes(part, None), *([ones.astype("i4")] if iblank else [])] for part in parts]
    files = [write_plot3d(tmp_path / "grid", sizes, grid, **form)]
    for t in (2, 0):
        records = [
            r
            for part in parts
            for r in (
                [np.array([0.5, 0, 1e6, t], kind)],
                [2 * ones, 2 * planes(part, "Velocity", t), ones],
            )
        ]
        files.insert(0, write_plot3d(tmp_path / f"q{t}", sizes, records, **form))
    wanted = pathlines(source(zones(**dict(zip("ab", parts, strict=False)))), [[0.3, 0.1, 0]])
    pathlines(in_place(*files), [[0.3, 0.1, 0]]).assert_identical(wanted)
    with error("no grid"):
        assert_empty(in_place(*files[:2]))
    files[0].write_bytes(files[0].read_bytes()[:-4])
    with error("q0", "truncated"):
        assert_empty(in_place(*files))
