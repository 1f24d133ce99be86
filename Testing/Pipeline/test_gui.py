"""The real GUI, under Xvfb: open a store, add a tracer, press Apply."""

import os
import subprocess
from pathlib import Path

from harness import SWIRL, XVFB, source, spec
from paraview import simple

PANEL = "pqClientMainWindow/propertiesDock/propertiesPanel"
EVENTS = """<pqevents>
  <pqevent object="pqClientMainWindow/menubar" command="activate" arguments="menu_File"/>
  <pqevent object="pqClientMainWindow/menubar/menu_File" command="activate"
           arguments="actionFileOpen"/>
  <pqevent object="pqClientMainWindow/FileOpenDialog" command="filesSelected" arguments="{path}"/>
  <pqevent object="{panel}/Accept" command="activate" arguments=""/>
  <pqevent object="pqClientMainWindow/menubar" command="activate" arguments="menuFilters"/>
  <pqevent object="pqClientMainWindow/menubar/menuFilters/Alphabetical" command="activate"
           arguments="SluicePathlines"/>
  <pqevent object="{panel}/Accept" command="activate" arguments=""/>
  <pqevent object="pqClientMainWindow/menubar" command="activate" arguments="menu_File"/>
  <pqevent object="pqClientMainWindow/menubar/menu_File" command="activate"
           arguments="actionFileSaveServerState"/>
  <pqevent object="pqClientMainWindow/FileSaveServerStateDialog" command="filesSelected"
           arguments="{state}"/>
</pqevents>"""


def test_open_trace_and_save_a_state_that_loads(path):
    simple.SaveData(str(path), source(spec(velocity=SWIRL, times=[0, 1, 2])))
    state, script = path.with_name("state.pvsm"), path.with_name("events.xml")
    script.write_text(EVENTS.format(path=path, panel=PANEL, state=state))
    paraview = Path(os.environ["SLUICE_PVPYTHON"]).with_name("paraview")
    command = [*XVFB, paraview, "--dr", f"--test-script={script}", "--exit"]
    done = subprocess.run(command, text=True, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "ERR|" not in done.stderr

    said = subprocess.run(
        [
            *(*XVFB, os.environ["SLUICE_PVPYTHON"], "-c"),
            "import sys; from paraview.simple import *\n"
            f"LoadState({str(state)!r})\n"
            "paths = FindSource('SluicePathlines1'); paths.UpdatePipeline()\n"
            "print(paths.GetDataInformation().GetNumberOfCells(), paths.SampleArrays)",
        ],
        text=True,
        capture_output=True,
        timeout=300,
    )
    assert said.stdout.split() == ["1001", "[]"], said.stderr
