"""What a store of a mesh gives back, and how it is written and cached."""

import json
import shutil

import numpy as np
import pytest
import servers
from harness import RANKS, ROOT, error
from inputs import scattered, stored
from mesh_inputs import CLOSED, HELIX, SMALL_PAGES, mesh, mesh_source
from outputs import assert_empty, pathlines, pieces
from paged import bytes_in
from paraview import simple
from vtkmodules import vtkCommonDataModel as model

ARRAYS = {
    "point": {"Velocity": CLOSED, "label": "int16(100 * x)"},
    "cell": {
        "U": f"float32({CLOSED})",
        "peak": "where(hypot(x - 0.5, hypot(y - 0.5, z - 0.5)) < 0.2, 7.0, 0)",
    },
}
SERIES = mesh(times=[0, 0.5, 1], **ARRAYS)


def cells_of(parts):
    """Each cell's type, values and points with theirs, in an order that no division changes."""
    found = []
    for part in parts:
        for at, (kind, ids) in enumerate(part.get("cells", [])):
            if "vtkGhostType" in part["cell"] and part["cell"]["vtkGhostType"][at]:
                continue
            values = {
                name: part["cell"][name][at] for name in part["cell"] if name != "vtkGhostType"
            }
            values |= {name: array[ids] for name, array in part["point"].items()}
            values["points"] = part["points"][ids]
            found.append((kind, sorted((k, v.dtype.str, v.tobytes()) for k, v in values.items())))
    return sorted(found)


def shown(reader, time=None):
    reader.UpdatePipeline(time)
    return reader.GetDataInformation()


@pytest.mark.ranks
@pytest.mark.parametrize(
    "described",
    [
        {**SERIES, "split": "ghosts"},
        {**SERIES, "counts": "[3 + int(2 * t), 3, 3]", "dtype": "float32"},
        mesh("polygons", polygonal=True, **ARRAYS),
        mesh(model.VTK_QUADRATIC_HEXAHEDRON, counts=[3, 3, 2], **ARRAYS),
    ],
    ids=["mixed", "remeshed", "polygonal", "quadratic"],
)
def test_the_full_output_has_the_inputs_cells_and_values(path, described):
    given = mesh_source(described)
    reader = stored(path, given, Compression="Zstd", **SMALL_PAGES)
    for time in described["times"] or [None]:
        wanted, found = pieces(given, time), pieces(reader, time)
        assert cells_of(found) == cells_of(wanted) != []
        assert found[0]["kind"] == wanted[0]["kind"]
        for key in ("points", "cells", "point", "cell") if RANKS == 1 else ():
            np.testing.assert_equal(found[0][key], wanted[0][key])


@pytest.mark.ranks
def test_blocks_keep_their_names_kinds_and_own_arrays(path):
    volume = mesh_source(mesh(velocity=HELIX, keep="x < 0.8", split="root"))
    patch = mesh_source(mesh("triangles", polygonal=True, cell={"shear": "x"}))
    both = simple.GroupDatasets(Input=[volume, patch])
    both.BlockNames = ["fluid", "floor"]
    wanted, found = pieces(both), pieces(stored(path, both))
    for name in both.BlockNames:
        given, read = (
            [p["blocks"][name] for p in of if name in p["blocks"]] for of in (wanted, found)
        )
        assert cells_of(read) == cells_of(given) != [] and read[0]["kind"] == given[0]["kind"]


@pytest.mark.ranks
def test_a_view_gets_the_outer_surface_with_the_ranges_of_the_whole(path):
    reader = stored(path, mesh_source(mesh("hexahedra", **ARRAYS)), **SMALL_PAGES)
    assert shown(reader).GetNumberOfCells() == 2 * (6 * 5 + 6 * 4 + 5 * 4)
    assert reader.CellData["peak"].GetRange() == (0, 7)
    assert sum(len(part.get("cells", [])) for part in pieces(reader)) == 120
    reader.Resolution = "Preview"
    for part in pieces(reader):
        assert (np.abs(part["points"] - 0.5).max(axis=1) > 0.5 - 1e-12).all()
        np.testing.assert_equal(part["point"]["label"], np.int16(100 * part["points"][:, 0]))
    reader.UpdatePipelineInformation()
    assert "an unstructured mesh of 120 cells; x 0 to 1" in reader.GetPropertyValue("Summary")
    with error("Region", "unstructured"):
        reader.Region = [0, 1] * 3
        assert_empty(reader)


def test_lossy_values_are_within_the_tolerance_and_the_points_exact(tmp_path):
    given = mesh_source(mesh("hexahedra", CLOSED, counts=[12, 12, 12], split="root"))
    stored(tmp_path / "exact.blocklets", given, Compression="Zstd")
    lossy = stored(tmp_path / "lossy.blocklets", given, Compression="ZFP", Tolerance=1e-3)
    assert bytes_in(tmp_path / "lossy_blocklets") < 0.8 * bytes_in(tmp_path / "exact_blocklets")
    if RANKS == 1:
        (wanted,), (found,) = pieces(given), pieces(lossy)
        np.testing.assert_equal(found["points"], wanted["points"])
        assert 0 < np.abs(found["point"]["Velocity"] - wanted["point"]["Velocity"]).max() <= 1e-3


@pytest.mark.ranks
def test_appending_copying_and_cropping(tmp_path):
    start, whole = scattered(20), mesh_source(SERIES)
    wanted = pathlines(whole, start, Vectors=["CELLS", "U"])
    path = tmp_path / "run.blocklets"
    simple.SaveData(str(path), mesh_source({**SERIES, "times": [0]}))
    first = bytes_in(tmp_path)
    appended = stored(path, mesh_source({**SERIES, "times": [0.5, 1]}), Append=True)
    assert bytes_in(tmp_path) < 2.4 * first
    copy = stored(tmp_path / "copy.blocklets", appended, Arrays=["U"], Compression="Zstd")
    for flow in (appended, copy):
        pathlines(flow, start, Vectors=["CELLS", "U"]).assert_identical(wanted)
    bricks = mesh_source(mesh("hexahedra", HELIX, jitter=0))
    cropped = stored(tmp_path / "part.blocklets", bricks, Bounds=[0, 0.4, 0, 1, 0, 1])
    assert shown(cropped).GetBounds() == pytest.approx([0, 0.5, 0, 1, 0, 1])
    with error("unstructured", "Resample To Image"):
        simple.SaveData(str(tmp_path / "run.patches"), copy)
    with error("unstructured", "Convert To Point Cloud"):
        simple.SaveData(str(tmp_path / "run.lodparticles"), copy)


@pytest.mark.ranks
def test_a_failed_step_leaves_the_old_store_whole(path):
    before = cells_of(pieces(stored(path, mesh_source(SERIES)), 1))
    spoiled = "if t == 1 and grid.GetNumberOfPoints(): grid.GetPoints().SetPoint(0, np.inf, 0, 0)"
    with error("cell ", "inf"):
        simple.SaveData(str(path), mesh_source({**SERIES, "seed": 2, "then": spoiled}))
    assert cells_of(pieces(simple.OpenDataFile(str(path)), 1)) == before


@pytest.mark.ranks
@pytest.mark.parametrize("counts", [[6, 5, 4], "[6 - int(t), 5, 4]"], ids=["fixed", "remeshed"])
def test_tiers_peers_prefetching_and_urls(path, tmp_path, counts):
    def traced(name=path, **options):
        reader = simple.SluiceBlockletReader(FileName=str(name), MemoryBudget=0.3, **options)
        found = pathlines(reader, scattered(4), Vectors=["CELLS", "U"])
        found.assert_identical(wanted)
        return found.stats

    given = mesh_source({**SERIES, "counts": counts})
    wanted = pathlines(given, scattered(4), Vectors=["CELLS", "U"])
    simple.SaveData(str(path), given, **SMALL_PAGES)
    staged = {"SSDCacheDirectory": str(tmp_path / "tier"), "StageAll": 1}
    assert traced(**staged)["OriginPages"] > traced()["OriginPages"] / RANKS
    assert traced(**staged)["OriginPages"] == 0
    assert traced(PrefetchDepth=4)["PrefetchedPages"] > 0
    traced(PeerCache=1, PrefetchDepth=4)
    with servers.nginx(tmp_path) as server:
        traced(server.url(path.name))


def test_verify_finds_damage_to_the_mesh_in_every_step_that_shares_it(path, sluice):
    simple.SaveData(str(path), mesh_source(SERIES))
    sluice("verify", path)
    largest = max(path.parent.glob("run_blocklets/*"), key=lambda file: file.stat().st_size)
    damaged = bytearray(largest.read_bytes())
    damaged[len(damaged) // 3] ^= 1
    largest.write_bytes(damaged)
    found = json.loads(sluice("verify", path, "--json", status=1).stdout)
    assert found["damaged"][0]["steps"] == [0, 1, 2]


def test_a_mesh_of_this_format_version_opens_whole(tmp_path):
    folder = shutil.copytree(ROOT / "Testing/Formats/blocklets-2", tmp_path / "kept")
    described = json.loads((folder / "mesh.json").read_text())
    reader, given = simple.OpenDataFile(str(folder / "mesh.blocklets")), mesh_source(described)
    for time in described["times"]:
        assert cells_of(pieces(reader, time)) == cells_of(pieces(given, time))
    found, wanted = (
        pathlines(flow, scattered(9) / 2, Vectors=["CELLS", "U"]) for flow in (reader, given)
    )
    np.testing.assert_allclose(found.ends["points"], wanted.ends["points"], atol=1e-6)
