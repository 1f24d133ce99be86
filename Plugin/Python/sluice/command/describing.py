"""sluice info."""

import argparse
import json
from typing import Any

from vtkmodules.util.numpy_support import get_numpy_array_type
from vtkmodules.vtkCommonCore import VTK_BIT

from sluice.command import opening
from sluice.command.terminal import Failure, Messages
from sluice.raising import Proxy
from sluice.running import text_of
from sluice.vtkSluiceReaders import vtkSluicePagedReader

CONVERT = "Tracers take it as it is. To page through it, store it: sluice convert IN OUT.blocklets"
PARTICLES = "If it holds particles, store them: sluice convert IN OUT.lodparticles"
NO_POINTS = "It has no points at its first time."


def type_name(array: Any) -> str:
    try:
        kind = array.GetDataType()
        return "bit" if kind == VTK_BIT else str(get_numpy_array_type(kind)(0).dtype)
    except KeyError:
        return "text"


def describe_other(reader: Proxy, name: str) -> dict[str, Any]:
    """What one of ParaView's readers gives at its first time."""
    data = reader.GetDataInformation().DataInformation
    arrays = [
        {
            "name": text_of(array.GetName()),
            "on": on,
            "type": type_name(array),
            "components": array.GetNumberOfComponents(),
        }
        for on, attributes in (
            ("points", data.GetPointDataInformation()),
            ("cells", data.GetCellDataInformation()),
        )
        for array in map(attributes.GetArrayInformation, range(attributes.GetNumberOfArrays()))
    ]
    times = reader.SMProxy.GetProperty("TimestepValues")
    has_points = data.GetNumberOfPoints() > 0
    has_no_mesh = data.GetNumberOfCells() in (0, 1, data.GetNumberOfPoints())
    advice = [PARTICLES] if has_no_mesh else [CONVERT]
    return {
        "format": name,
        "times": list(map(times.GetElement, range(times.GetNumberOfElements()))) if times else [],
        "blocks": data.GetNumberOfDataSets(),
        "levels": data.GetNumberOfAMRLevels(),
        "points": data.GetNumberOfPoints(),
        "cells": data.GetNumberOfCells(),
        "bounds": list(data.GetBounds()) if has_points else None,
        "arrays": arrays,
        "notes": advice if has_points else [NO_POINTS],
    }


def as_lines(found: dict[str, Any]) -> list[str]:
    times, bounds = found["times"], found["bounds"]
    size = f"Size: {found['points']} points, {found['cells']} cells"
    if bounds:
        sides = zip("xyz", bounds[::2], bounds[1::2], strict=True)
        size += "; " + ", ".join(f"{axis} {low:.4g} to {high:.4g}" for axis, low, high in sides)
    lines = [
        f"Format: {found['format']}",
        f"Times: {len(times)}, from {times[0]:g} to {times[-1]:g}" if times else "Times: none",
        *(f"{key.title()}: {found[key]}" for key in ("blocks", "levels") if found[key] > 1),
        size,
    ]
    for array in found["arrays"]:
        count = f" x {array['components']}" if array["components"] > 1 else ""
        where = ", on cells" if array["on"] == "cells" else ""
        lines.append(f"Array: {array['name']} ({array['type']}{count}{where})")
    return [*lines, *found["notes"]]


def info(options: argparse.Namespace, messages: Messages) -> int:
    settings = dict(options.set)
    proxy, format_name = opening.open_files(options, settings, messages)
    opening.check_all_used(settings)
    if options.vector and proxy.GetXMLName() != "SluiceInPlaceReader":
        raise Failure("--vector applies only to files that are read in place.")
    if not proxy.GetXMLName().startswith("Sluice"):
        opening.update(proxy, messages)
        found = describe_other(proxy, format_name)
        print(json.dumps(found, indent=2) if options.json else "\n".join(as_lines(found)))
        return 0
    reader: vtkSluicePagedReader = proxy.GetClientSideObject()
    # Where the files do not say what ranges they have, the first step that is shown does.
    if "Ranges in " not in text_of(reader.GetSummary()) and reader.GetErrorCode() == 0:
        opening.update(proxy, messages)
    summary = text_of(reader.GetSummaryAsJson() if options.json else reader.GetSummary())
    if reader.GetErrorCode() != 0:
        raise Failure(summary)
    print(json.dumps(json.loads(summary), indent=2) if options.json else summary.rstrip())
    return 0
