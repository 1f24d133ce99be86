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

    def simulate(traces: bool, steps: int) -> tuple[float, float, str]:
        os.environ["SLUICE_BENCH_TRACES"] = str(int(traces))
        solver = context.tools["mpiexec"], "-n", 2, build / "vortex_street"
        said = context.output(*solver, HERE / "live_script.py", steps)
        ((solving, in_situ),) = re.findall(r"solving: (\S+); in situ: (\S+)", said)
        return float(solving) / steps, float(in_situ) / steps, said

    idle = simulate(False, STEPS // 10)[1]
    solving, in_situ, said = simulate(True, STEPS)
    reports = [json.loads(text) for text in re.findall(r"{.*?}", said)]

    def total(name: str, step: int) -> int:
        return sum(report[name] for report in reports if report["step"] == step)

    note(f"A step: solving {1e3 * solving:.1f} ms, in situ {1e3 * in_situ:.2f} ms")
    note(f"Of that, Catalyst and the adaptor take {1e3 * idle:.2f} ms with no tracer")
    note(f"Still moving at the end: {total('moving', STEPS)} particles")
    at_most("Time added to the solver's", 100 * in_situ / solving, 10, "%")
    growth = total("resident", STEPS) - total("resident", 100)
    note(f"Resident at step 100, on both ranks: {total('resident', 100) / MIB:.0f} MiB")
    at_most("Growth from there to the end", growth / MIB, 4, " MiB")
