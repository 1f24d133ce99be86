"""Fields and seeds to test with."""

import fields
import numpy as np
from harness import call_on_ranks
from paraview import simple

# Divergence-free and tangent to the walls of the unit cube.
SWIRL = (
    "vec((1 + sin(3 * t) / 2) * sin(pi * x) * cos(pi * y) * cos(pi * z),"
    " -0.4 * cos(pi * x) * sin(pi * y) * cos(pi * z),"
    " -(0.6 + sin(3 * t) / 2) * cos(pi * x) * cos(pi * y) * sin(pi * z), dtype=float32)"
)
# The same, while it drifts along the cube's diagonal.
DRIFT = f"{SWIRL} / 4 + float32(0.25)"


def spec(points=(17, 17, 17), velocity=None, **options):
    """A field on the unit cube, unless `options` say otherwise; see fields.py."""
    extent = options.get("extent") or [bound for n in points for bound in (0, n - 1)]
    return {
        "extent": extent,
        "origin": [0, 0, 0],
        "spacing": [1 / max(extent[2 * a + 1] - extent[2 * a], 1) for a in range(3)],
        "direction": np.eye(3).tolist(),
        "times": [],
        "split": "extent",
        "point": {"Velocity": velocity} if velocity else {},
        "cell": {},
        **options,
    }


def zones(**named):
    """A multiblock input of fields, which have the same times."""
    return {"zones": named}


def source(field):
    if "zones" in field:
        times = next(iter(field["zones"].values()))["times"]
        return simple.ProgrammableSource(
            OutputDataSetType="vtkMultiblockDataSet",
            ScriptRequestInformation=call_on_ranks("advertise_times", times),
            Script=call_on_ranks("compute_zones", field["zones"]),
        )
    return simple.ProgrammableSource(
        OutputDataSetType=fields.kind(field),
        ScriptRequestInformation=call_on_ranks("describe_field", field),
        Script=call_on_ranks("compute_field", field),
    )


def seeds(points, **arrays):
    listed = {name: np.asarray(values).tolist() for name, values in arrays.items()}
    return simple.ProgrammableSource(
        Script=call_on_ranks("list_seeds", [np.asarray(points, float).tolist(), listed])
    )


def scattered(count):
    return np.random.default_rng(7).random((count, 3))


def set_properties(proxy, properties):
    for name, value in properties.items():
        setattr(proxy, name, value)


def stored(path, proxy, reader=None, **options):
    """Saves `proxy` and opens what was saved."""
    simple.SaveData(str(path), proxy, **options)
    return simple.SluiceBlockletReader(FileName=str(path), **(reader or {}))


def save_series(folder, field):
    """As run.pvd, in a mode that every ParaView reads."""
    simple.SaveData(str(folder / "run.pvd"), source(field), WriteTimeSteps=1, DataMode="Binary")
