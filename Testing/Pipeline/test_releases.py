"""What was saved with a release keeps working. Never change its files in Testing/Formats."""

import hashlib
import json
import shutil

import numpy as np
import pytest
from harness import ROOT
from inputs import set_properties, source
from outputs import assert_holds, pieces, streamlines
from paraview import servermanager, simple
from processes import XVFB, run_script

RELEASES = sorted(ROOT.glob("Testing/Formats/state-*"))
RECORDS = sorted(ROOT.glob("Testing/Formats/*/*.record"))
LOAD = """
LoadState("every_proxy.pvsm")
counts = {}
for (name, _), proxy in GetSources().items():
    proxy.UpdatePipeline(1)
    counts[name] = proxy.GetDataInformation().GetNumberOfPoints()
for (name, _), extractor in servermanager.ProxyManager().GetProxiesInGroup("extractors").items():
    counts[name] = str(extractor.Writer.FileName)
assert not messages.errors + messages.warnings
print(json.dumps(counts))
"""


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_state_with_every_proxy_loads_and_gives_the_same(tmp_path, release):
    folder = shutil.copytree(release.parent, tmp_path / "formats") / release.name
    found = json.loads(run_script(folder, LOAD, prefix=XVFB).stdout)
    assert found == json.loads((folder / "outputs.json").read_text())


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_every_property_is_still_there(release):
    """A state would load without a word if one were not, and has no writers."""
    for kind, properties in json.loads((release / "properties.json").read_text()).items():
        proxy = servermanager.ProxyManager().GetPrototypeProxy(*kind.split("/"))
        assert [name for name in properties.split() if not proxy.GetProperty(name)] == [], kind


def fingerprint(reader, time):
    (piece,) = pieces(reader, time)
    vectors = reader.GetClientSideObject().GetOutputDataObject(0).GetPointData().GetVectors()
    digests = {
        f"{where} {name}": hashlib.sha256(values.tobytes()).hexdigest()[:16]
        for where in ("point", "cell")
        for name, values in piece[where].items()
    }
    return {
        "extent": piece["extent"],
        "bounds": list(piece["bounds"]),
        "vectors": [vectors.GetName(), vectors.GetComponentName(1)],
        **digests,
    }


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_previews_levels_and_lossy_values_decode_to_the_same_bits(record):
    """A record has the field that was saved, and what each view of it gave on release."""
    recorded = json.loads(record.read_text())
    reader = simple.OpenDataFile(str(record.with_suffix("")))
    for view in recorded["views"]:
        set_properties(reader, view["properties"])
        assert fingerprint(reader, view["time"]) == view["gives"], view["properties"]
    field = recorded["field"]
    reader = simple.OpenDataFile(str(record.with_suffix("")), Resolution="Full")
    for time in field["times"]:
        assert_holds(reader, field, time, tolerance=recorded["tolerance"])


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_step_can_be_appended_to_every_version(tmp_path, record):
    recorded = json.loads(record.read_text())
    path = shutil.copytree(record.parent, tmp_path / "copy") / record.stem
    field = recorded["field"]
    simple.SaveData(str(path), source({**field, "times": [99]}), Append=1)
    assert path.read_bytes()[8:12] == (2).to_bytes(4, "little")
    reader = simple.OpenDataFile(str(path))
    assert list(reader.TimestepValues) == [*field["times"], 99]
    for time in reader.TimestepValues:
        assert_holds(reader, field, time, tolerance=recorded["tolerance"])


@pytest.mark.parametrize("kind", ["blocklets", "patches"])
def test_version_2_keeps_its_ranges_and_its_map(kind):
    """The peak is between the preview's points. The map is twice the size of the ground."""
    reader = simple.OpenDataFile(str(ROOT / f"Testing/Formats/{kind}-2/peak.{kind}"))
    reader.UpdatePipeline()
    assert reader.GetDataInformation().GetNumberOfPoints() <= 65**3
    assert reader.PointData["f"].GetRange() == (0, 1000)
    assert reader.PointData["Velocity"].GetRange(-1) == (1, 1)
    traced = streamlines(reader, [[1, 1, 0]], Duration=10)
    assert traced.ends["points"][0] == pytest.approx([21, 1, 0])


@pytest.mark.parametrize("kind", ["blocklets", "patches"])
def test_version_2_keeps_tiny_values_in_zones_and_the_ranges_of_its_pages(kind):
    """The array is 1e-31 times the distance from a line, to 1% of its range."""
    reader = simple.OpenDataFile(str(ROOT / f"Testing/Formats/{kind}-2/ranged.{kind}"))
    for values in (0.3, 2):
        surface = simple.SluiceContour(Input=reader, ContourBy="f", Isosurfaces=[values * 1e-31])
        points = pieces(surface)[0]["points"]
        assert np.hypot(*(points[:, :2] - 0.5).T) == pytest.approx(values, abs=0.04)
