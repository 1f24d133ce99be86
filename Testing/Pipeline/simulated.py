"""A Catalyst run whose steps are those of a test field. Every rank runs it: pvbatch --sym."""

import json
import subprocess
import sys
from pathlib import Path

HEADER = """# script-version: 2.0
from paraview import catalyst
from paraview.simple import *
flow = TrivialProducer(registrationName="flow")
options = catalyst.Options()
options.ExtractsOutputDirectory = "."
def extract(kind, source, **settings):
    extractor = CreateExtractor(kind, source)
    for name, value in settings.items():
        setattr(extractor.Writer, name, value)
    return extractor
"""


def start(folder, launcher, field, times, script, ghosts=0, pause=False, header=HEADER):
    """With `pause`, the run says "step" after each one, and waits for a line on its input."""
    Path(folder, "script.py").write_text(header + script)
    plan = json.dumps({"field": field, "times": times, "ghosts": ghosts, "pause": pause})
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*launcher, __file__, plan], cwd=folder, text=True, **pipes)


def own_piece(field, time, ghosts, world):
    """In the shape that Catalyst 2 delivers."""
    import on_ranks
    from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPartitionedDataSet

    part = field["extent"], world.GetLocalProcessId(), world.GetNumberOfProcesses()
    extent, image = on_ranks.piece_of(*part, ghosts), vtkImageData()
    on_ranks.fill(image, field, extent, time)
    if ghosts:
        on_ranks.spoil_ghosts(image, on_ranks.piece_of(*part))
    on_ranks.start_at_zero(image)
    pieces = vtkPartitionedDataSet()
    pieces.SetPartition(0, image)
    return pieces


def run(field, times, ghosts, pause):
    from paraview.catalyst import bridge
    from vtkmodules.vtkParallelCore import vtkMultiProcessController

    bridge.initialize()
    bridge.add_pipeline("script.py", 2)
    world = vtkMultiProcessController.GetGlobalController()
    for step, time in enumerate(times):
        bridge.coprocess(time, step, own_piece(field, time, ghosts, world), name="flow")
        if pause and world.GetLocalProcessId() == 0:
            print("step", flush=True, file=sys.__stdout__)
            sys.__stdin__.readline()
    bridge.finalize()
    if world.GetLocalProcessId() == 0:
        print("finished")


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parent))
    run(**json.loads(sys.argv[1]))
