"""Drives the real GUI under Xvfb, with the events that ParaView's own tests play back."""

import os
import re
from pathlib import Path
from xml.etree import ElementTree

from processes import XVFB, leave_mpi, run

WINDOW = "pqClientMainWindow"
PANEL = "propertiesDock/propertiesPanel"
PROPERTIES = f"{PANEL}/scrollArea/qt_scrollarea_viewport/scrollAreaWidgetContents/PropertiesFrame"


class Gui:
    """Collects what a user does, and then plays it."""

    def __init__(self, folder):
        self.folder, self.events = folder, ElementTree.Element("pqevents")
        self.has_shell = False

    def do(self, where, command="activate", arguments=""):
        attributes = {
            "object": f"{WINDOW}/{where}".rstrip("/"),
            "command": command,
            "arguments": str(arguments),
        }
        ElementTree.SubElement(self.events, "pqevent", attributes)

    def choose(self, menu, item):
        self.do("menubar", arguments=menu.split("/")[0])
        self.do(f"menubar/{menu}", arguments=item)

    def pick_file(self, action, dialog, name):
        self.choose("menu_File", action)
        self.do(dialog, "filesSelected", self.folder / name)

    def type(self, where, text):
        self.do(f"{PROPERTIES}/ProxyPanel/{where}", "set_string", text)

    def apply(self):
        self.do(f"{PANEL}/Accept")

    def open(self, name):
        self.pick_file("actionFileOpen", "FileOpenDialog", name)
        self.apply()

    def add(self, name):
        self.choose("menuFilters/Sluice", name)
        self.apply()

    def select(self, index):
        """`index` is the path of rows to a source in the pipeline browser."""
        rows = "".join(f"/{row}:0" for row in (0, *index))
        self.do("pipelineBrowserDock/pipelineBrowser", "mousePress", f"1,1,0,40,8,{rows}")
        self.do("pipelineBrowserDock/pipelineBrowser", "mouseRelease", f"1,0,0,40,8,{rows}")

    def go_to_last_time(self):
        self.do("VCRToolbar/actionVCRLastFrame")

    def save_data(self, name):
        self.pick_file("actionFileSaveData", "FileSaveDialog", name)
        self.do("WriterSettingsDialog/widget/OKButton")

    def save_state(self, name):
        self.pick_file("actionFileSaveServerState", "FileSaveServerStateDialog", name)

    def save_picture(self, name):
        self.choose("menu_File", "actionFileSaveScreenshot")
        self.do("SaveScreenshotFileDialog", "filesSelected", self.folder / name)
        self.do("SaveScreenshotDialog/widget/OKButton")

    def python(self, line):
        if not self.has_shell:
            self.choose("menu_View", "Python Shell")
            self.has_shell = True
        self.do("pythonShellDock/pythonShell/consoleWidget", "executeCommand", line)

    def command(self):
        ElementTree.ElementTree(self.events).write(self.folder / "events.xml")
        paraview = Path(os.environ["SLUICE_PVPYTHON"]).with_name("paraview")
        return [paraview, "--dr", f"--test-script={self.folder / 'events.xml'}", "--exit"]

    def play(self):
        """Fails on any message from ParaView, which after a failed event may wait in a dialog."""
        leave_mpi()
        said = run(
            ["sh", "-c", '"$@" 2>&1', "sh", *XVFB, "timeout", 100, *self.command()], self.folder
        )
        assert not re.search(r"ERR\||WARN\||critical:|Traceback", said), said
