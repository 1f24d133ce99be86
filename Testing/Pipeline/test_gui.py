"""The real GUI, under Xvfb, and what it saves."""

import numpy as np
import pytest
import simulated
from currents import write_currents
from gui import PANEL, PROPERTIES, Gui
from inputs import DRIFT, source, spec
from outputs import assert_holds
from own_files import in_place, write_bov
from paraview import simple
from particles import cloud, cloud_source, default_paths, shown
from pictures import changed_pixels, coloured_pixels
from processes import XVFB, complaints, launcher, run

FIELD = spec(velocity=DRIFT, times=[0, 1, 2])
COUNT = """
from paraview.simple import *
{load}
for (name, _), proxy in sorted(GetSources().items()):
    proxy.UpdatePipeline(2)
    print(name, proxy.GetDataInformation().GetNumberOfPoints(), file=open({to!r}, "a"))
"""
TRACERS = ["Streamlines", "Pathlines", "SourceDestination", "StreakSurface", "FTLE"]
DRAWN = [*TRACERS, "FSLE", "Residence"]


@pytest.fixture
def gui(tmp_path):
    simple.SaveData(str(tmp_path / "run.blocklets"), source(FIELD))
    return Gui(tmp_path)


def test_each_tracer_makes_a_picture_with_no_typing(gui):
    gui.open("run.blocklets")
    gui.go_to_last_time()
    for name in DRAWN:
        gui.add(f"Sluice{name}")
        gui.save_picture(f"{name}.png")
        gui.do(f"{PANEL}/Delete")
    gui.save_picture("none.png")
    gui.play()
    for name in DRAWN:
        picture = gui.folder / f"{name}.png"
        assert changed_pixels(picture, gui.folder / "none.png") > 5000, name
        assert coloured_pixels(picture) > 1000, name


def test_a_panel_shows_physics_once_it_is_in_use(gui):
    """Typing into a hidden field fails the playback."""
    gui.open("run.blocklets")
    gui.choose("menuFilters/Sluice", "SluiceParticleTracer")
    gui.type("Diffusivity/DoubleLineEdit0", 1e-4)
    gui.type("RandomSeed/LineEdit0", 7)
    gui.do(f"{PROPERTIES}/ProxyPanel/Motion/ComboBox", "activated", "Inertial")
    drops = {
        "ParticleDiameter": 1e-4,
        "ParticleDensity": 900,
        "FluidDensity": 1,
        "FluidViscosity": 1e-5,
    }
    for name, value in drops.items():
        gui.type(f"{name}/DoubleLineEdit0", value)
    gui.apply()
    gui.do("VCRToolbar/actionVCRNextFrame")
    gui.python("from paraview.simple import *; made = GetActiveSource()")
    gui.python("print(made.RandomSeed, *made.PointData.keys(), file=open('made', 'w'))")
    gui.select([0])
    gui.add("SluicePoincare")
    gui.python("print(GetActiveSource().PointData.keys(), file=open('made', 'a'))")
    gui.play()
    made = (gui.folder / "made").read_text()
    assert made.startswith("7 ") and "ParticleVelocity" in made and "Crossing" in made


def test_each_field_filter_works_with_no_typing(gui):
    simple.SaveData(
        str(gui.folder / "field.blocklets"),
        source(spec(velocity=DRIFT, point={"Velocity": DRIFT, "f": "x * y + z"})),
    )
    gui.open("field.blocklets")
    gui.python("from paraview.simple import *")
    count = (
        "made = GetActiveSource(); print(made.GetDataInformation().GetNumberOfPoints(),"
        " *sorted(made.PointData.keys()), file=open('made', 'a'))"
    )
    for name in ("Slice", "Contour", "Probe", "Gradient"):
        gui.add(f"Sluice{name}")
        gui.python(count)
        gui.save_picture(f"{name}.png")
        gui.do(f"{PANEL}/Delete")
    gui.choose("menuFilters/Sluice", "SluiceCalculator")
    gui.type("Function/Function", "mag(Velocity)")
    gui.apply()
    gui.add("SluiceProbe")
    gui.python(count)
    gui.do(f"{PROPERTIES}/ProxyPanel/OverTime/CheckBox", "set_boolean", "true")
    gui.apply()
    gui.python("Show(GetActiveSource(), CreateView('SpreadSheetView')); Render()")
    gui.python(
        "print(GetActiveSource().GetDataInformation().GetNumberOfRows(), file=open('made', 'a'))"
    )
    gui.play()
    cut, surface, line, gradient, derived, table = (gui.folder / "made").read_text().splitlines()
    assert cut == "289 Velocity f"
    assert int(surface.split()[0]) > 100
    assert line.startswith("1001 Velocity")
    assert "Gradient" in gradient and "Result" in derived
    assert table == "1001"


def test_the_box_starts_at_the_data_and_sets_the_region(gui):
    simple.SaveData(
        str(gui.folder / "far.blocklets"), source(spec(velocity=DRIFT, origin=[5, 6, 7]))
    )
    gui.open("far.blocklets")
    gui.python("from paraview.simple import *")
    gui.do(f"{PROPERTIES}/ProxyPanel/UseBox/ComboBox", "activated", "Region")
    gui.type("InteractiveBox/scaleX", 0.5)
    gui.apply()
    gui.python("print(*GetActiveSource().GetDataInformation().GetBounds(), file=open('made', 'w'))")
    gui.play()
    assert (gui.folder / "made").read_text() == "5.0 5.5 6.0 7.0 7.0 8.0\n"


def test_seeds_are_chosen_on_the_panel(gui):
    gui.python(
        "from paraview.simple import *; Line(Point1=[.2] * 3, Point2=[.3] * 3, Resolution=4)"
    )
    gui.open("run.blocklets")
    gui.add("SluicePathlines")
    count = (
        "ends = GetActiveSource().SMProxy.GetDataInformation(1);"
        " print(ends.GetNumberOfPoints(), file=open('made', 'a'))"
    )
    gui.do(f"{PROPERTIES}/ProxyPanel/SeedType/ProxySelectionWidget/comboBox", "activated", "Plane")
    gui.apply()
    gui.python(count)
    gui.do(f"{PROPERTIES}/ProxyPanel/SeedSource/1QComboBox0", "activated", "Line1")
    gui.apply()
    gui.python(count)
    gui.play()
    assert (gui.folder / "made").read_text().split() == ["49", "5"]


def test_a_sea_is_shown_as_a_map(gui):
    simple.SaveData(
        str(gui.folder / "sea.blocklets"), in_place(write_currents(gui.folder / "sea.nc"))
    )
    gui.open("sea.blocklets")
    gui.add("SluicePathlines")
    gui.python("from paraview.simple import *; view = GetActiveView()")
    gui.python(
        "print(view.CameraParallelProjection, view.CameraParallelScale, file=open('made', 'w'))"
    )
    gui.play()
    made = (gui.folder / "made").read_text().split()
    assert list(map(float, made)) == pytest.approx([1, np.hypot(10, 5)])


def test_each_format_is_opened_traced_and_saved(gui):
    simple.SaveData(str(gui.folder / "cloud.lodparticles"), cloud_source(cloud()))
    gui.open("run.blocklets")
    gui.save_data("copy.patches")
    gui.open("copy.patches")
    gui.save_data("copy.blocklets")
    gui.add("SluicePathlines")
    gui.save_data("paths.lodparticles")
    gui.open("cloud.lodparticles")
    gui.save_data("copy.lodparticles")
    gui.play()

    def opened(name):
        return simple.OpenDataFile(str(gui.folder / name))

    for time in FIELD["times"]:
        assert_holds(opened("copy.blocklets"), FIELD, time)
    paths = default_paths(opened("run.blocklets"))
    np.testing.assert_equal(shown(opened("paths.lodparticles"))[0]["points"], paths["points"])
    np.testing.assert_equal(*(shown(opened(f"{n}.lodparticles"))[0] for n in ("copy", "cloud")))


def test_a_view_keeps_its_preview_beside_a_filter_on_the_full_field(gui):
    """The one plane that is not zero lies between the preview's."""
    plane = spec((71, 71, 71), point={"f": "where(k == 27, 1000.0, 0)"})
    simple.SaveData(str(gui.folder / "large.blocklets"), source(plane))
    gui.open("large.blocklets")
    gui.python(
        "from paraview.simple import *; flow = GetActiveSource(); shown = GetRepresentation()"
    )
    gui.python("shown.SetRepresentationType('Points')")
    gui.choose("menuFilters/Common", "Contour")
    gui.apply()
    gui.python("flow.MemoryBudget = 512; Show(flow); Render()")
    gui.save_picture("contour.png")
    counts = "shown.GetRepresentedDataInformation(), GetActiveSource().GetDataInformation()"
    gui.python(f"print(*[i.GetNumberOfCells() for i in ({counts})], file=open('cells', 'w'))")
    gui.play()
    assert coloured_pixels(gui.folder / "contour.png") > 10000
    assert (gui.folder / "cells").read_text().split() == [str(6 * 35**2), str(4 * 70**2)]


def test_the_in_place_reader_waits_quietly_for_its_files(gui):
    path = write_bov(gui.folder / "flow.bov", np.full((9, 9, 9, 3), [1, 0, 0], "f4"))
    gui.choose("menuSources/Sluice", "SluiceInPlaceReader")
    gui.type("FileName/FileChooser/FileLineEdit", path)
    gui.apply()
    gui.add("SluiceStreamlines")
    gui.save_picture("lines.png")
    gui.play()
    assert coloured_pixels(gui.folder / "lines.png") > 10000


def test_states_and_traces_replay(gui):
    gui.python("from paraview import smtrace; smtrace.start_trace()")
    gui.open("run.blocklets")
    for name in TRACERS[1:]:
        gui.select([0])
        gui.choose("menuFilters/Sluice", f"Sluice{name}")
        gui.type(
            "Duration/DoubleRangeWidget/DoubleLineEdit"
            if name in TRACERS[3:]
            else "Duration/DoubleLineEdit0",
            0.5,
        )
        gui.apply()
    gui.python("print(smtrace.stop_trace(), file=open('trace.py', 'w'))")
    gui.save_state("state.pvsm")
    gui.python("from paraview import smstate")
    gui.python("print(smstate.get_state(), file=open('state.py', 'w'))")
    gui.python(f"exec({COUNT.format(load='', to='gui')!r})")
    gui.play()

    wanted = (gui.folder / "gui").read_text()
    assert len(wanted.splitlines()) == 5 and " 0\n" not in wanted
    for name in ("state.pvsm", "state.py", "trace.py"):
        load = f"LoadState({name!r})" if name == "state.pvsm" else f"exec(open({name!r}).read())"
        script = COUNT.format(load=load, to=f"{name}.txt")
        run([*XVFB, *launcher(), "-c", script], gui.folder, quiet=True)
        assert (gui.folder / f"{name}.txt").read_text() == wanted, name


def test_an_exported_catalyst_script_runs_in_a_simulation(gui):
    (gui.folder / "run.blocklets").rename(gui.folder / "flow.blocklets")
    (gui.folder / "run_blocklets").rename(gui.folder / "flow_blocklets")
    gui.open("flow.blocklets")
    gui.python("from paraview.simple import *; RenameSource('flow')")
    gui.choose("menuExtractors/Data", "SluiceBlocklets")
    gui.select([0])
    gui.add("SluicePathlines")
    gui.python("GetActiveSource().Live = 1; Hide()")
    gui.choose("menuExtractors/Data", "SluiceParticles")
    gui.pick_file("actionFileSaveCatalystState", "SaveCatalystStateFileDialog", "exported.py")
    gui.do("ProxyWidgetDialog/widget/OKButton")
    gui.play()

    script = (gui.folder / "exported.py").read_text()
    doubled = {**FIELD, "point": {"Velocity": f"2 * {DRIFT}"}}
    start = [*XVFB, *launcher(1, True)]
    with simulated.start(gui.folder, start, doubled, FIELD["times"], script, header="") as running:
        said, errors = running.communicate(timeout=300)
    assert (said, complaints(errors)) == ("finished\n", "")
    flow = simple.OpenDataFile(str(gui.folder / "datasets/flow.blocklets"))
    assert_holds(flow, doubled, 2)
    paths = simple.OpenDataFile(str(next(gui.folder.glob("datasets/*.lodparticles"))))
    wanted = default_paths(flow)
    np.testing.assert_equal(shown(paths, 2)[0]["points"], wanted["points"])
