"""What was saved with a release keeps working. Never change its files in Testing/Formats."""

import json
import shutil

import pytest
from harness import ROOT
from paraview import servermanager
from processes import XVFB, run_script

RELEASES = sorted(ROOT.glob("Testing/Formats/state-*"))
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
