"""What live tracing costs a running simulation."""

import json
import os
import re

from context import HERE, Context, at_most, note
from machine import MIB

STEPS = 1000


def particles(context: Context) -> None:
    """10,000 live particles in the example solver, on 2 ranks, for 1,000 steps."""
    build = context.folder / "solver"
    context.output("cmake", "-G", "Ninja", "-S", HERE.parents[1] / "Examples/Catalyst", "-B", build)
    context.output("cmake", "--build", build)
    os.environ["PYTHONPATH"] = context.tools["build"] + "/lib/sluice/python"

    def simulate(method: str, steps: int, cells: int = 32) -> tuple[float, float, str]:
        os.environ["SLUICE_BENCH_METHOD"] = method
        solver = context.tools["mpiexec"], "-n", 2, build / "vortex_street"
        said = context.output(*solver, HERE / "live_script.py", steps, cells)
        ((solving, in_situ),) = re.findall(r"solving: (\S+); in situ: (\S+)", said)
        return float(solving) / steps, float(in_situ) / steps, said

    idle = simulate("nothing", STEPS // 10)[1]
    updating = simulate("UpdatePipeline", STEPS // 10)[1]
    solving, in_situ, said = simulate("advance", STEPS)
    reports = [json.loads(text) for text in re.findall(r"{.*?}", said)]

    def total(name: str, step: int) -> int:
        return sum(report[name] for report in reports if report["step"] == step)

    note(f"A step: solving {1e3 * solving:.1f} ms, in situ {1e3 * in_situ:.2f} ms")
    note(f"Of that, Catalyst and the adaptor take {1e3 * idle:.2f} ms with no tracer")
    note(f"With UpdatePipeline in place of sluice.advance, in situ takes {1e3 * updating:.2f} ms")
    note(f"Still moving at the end: {total('moving', STEPS)} particles")
    at_most("Time added to the solver's", 100 * in_situ / solving, 10, "%")
    solving, in_situ, _ = simulate("advance", STEPS // 20, 64)
    note(f"At twice the resolution: solving {1e3 * solving:.0f} ms, in situ {1e3 * in_situ:.1f} ms")
    growth = total("resident", STEPS) - total("resident", STEPS // 2)
    resident = [f"{total('resident', step) / MIB:.0f}" for step in range(100, STEPS + 1, 100)]
    note(f"MiB resident on both ranks, every 100 steps: {', '.join(resident)}")
    at_most("Growth over the second half", growth / MIB, 4, " MiB")
