"""What the plugin's XML promises of every proxy."""

from xml.etree import ElementTree

import pytest
from harness import ROOT
from inputs import SWIRL, source, spec
from paraview import servermanager, simple
from particles import cloud, saved
from processes import XVFB, run_script

FILES = [ElementTree.parse(path) for path in sorted(ROOT.glob("Plugin/*.xml"))]
PROXIES = [
    (group.get("name"), proxy.get("name"))
    for file in FILES
    for group in file.iter("ProxyGroup")
    if not group.get("name").startswith("sluice_")
    for proxy in group
]


@pytest.mark.parametrize(("group", "name"), PROXIES)
def test_every_property_has_help_and_its_own_name_in_python(group, name):
    proxy = servermanager.ProxyManager().GetPrototypeProxy(group, name)
    assert proxy.GetDocumentation().GetShortHelp()
    walk = proxy.NewPropertyIterator()
    walk.UnRegister(None)
    while not walk.IsAtEnd():
        found = walk.GetProperty()
        assert found.GetDocumentation().GetDescription().strip(), walk.GetKey()
        assert found.GetXMLLabel().replace(" ", "") == walk.GetKey()
        walk.Next()


def test_defaults_come_from_the_data():
    data = source(spec(velocity=SWIRL, origin=[10, 20, 30], times=[0, 100, 200, 300, 400]))
    data.UpdatePipeline()
    assert simple.SluiceFTLE(Input=data).Duration == 200
    assert list(simple.SluiceSourceDestination(Input=data).BoxPosition) == [10.5, 20.5, 30.5]
    assert list(simple.SluicePathlines(Input=data).SeedType.Point2) == [11, 21, 31]
    slow = source(spec(velocity="vec(1e-3, 0, 0)"))
    slow.UpdatePipeline()
    assert 500 < simple.SluiceStreakSurface(Input=slow).Duration < 4000


def test_the_default_vectors_are_the_inputs_and_not_the_active_sources():
    data, active = (source(spec(point={name: SWIRL})) for name in ("Wind", "Other"))
    for each in (data, active):
        each.UpdatePipeline()
    assert list(simple.SluicePathlines(Input=data).Vectors) == ["POINTS", "Wind"]


def test_a_python_state_keeps_round_values_in_place_of_those_from_the_data(tmp_path, path):
    field = spec(velocity=SWIRL, origin=[-0.25] * 3, times=[0, 1, 2, 3, 4])
    simple.SaveData(str(path), source(field))
    show = """
ftle, line, ball = (FindSource(name) for name in ("ftle", "line", "ball"))
print(ftle.Duration, *ftle.BoxPosition, *line.SeedType.Point1, *ball.SeedType.Center)
"""
    save = """
from paraview import smstate
flow = OpenDataFile("run.blocklets")
flow.UpdatePipeline()
SluiceFTLE(flow, registrationName="ftle", Duration=1, BoxPosition=[0, 0, 0])
SluicePathlines(flow, registrationName="line").SeedType.Point1 = [0, 0, 0]
SluicePathlines(flow, registrationName="ball", SeedType="Point Cloud").SeedType.Center = [0, 0, 0]
print(smstate.get_state(), file=open("state.py", "w"))
"""
    for script in (save, "exec(open('state.py').read())"):
        said = run_script(tmp_path, script + show, prefix=XVFB).stdout
        assert said.split() == ["1.0"] + ["0.0"] * 9


def test_a_level_can_be_animated(tmp_path):
    saved(tmp_path / "cloud.lodparticles", cloud())
    script = """
reader = OpenDataFile("cloud.lodparticles")
Show(reader, CreateRenderView())
scene = GetAnimationScene()
scene.PlayMode, scene.EndTime = "Sequence", 4
track = GetAnimationTrack("Level", proxy=reader)
track.KeyFrames = [CompositeKeyFrame(KeyTime=at, KeyValues=[4 * at]) for at in (0, 1)]
for time in range(5):
    scene.AnimationTime = time
    reader.UpdatePipeline()
    print(reader.GetDataInformation().GetNumberOfPoints())
"""
    said = run_script(tmp_path, script, prefix=XVFB).stdout
    assert said.split() == ["32", "96", "224", "480", "992"]
