"""Sets up a tracer from a source, seeds and properties, for the functions and the command."""

import os
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkPolyData

from sluice.algorithms import Algorithm, check_all_taken, plain, properties_of
from sluice.clock import Clock, iso_date, number_in
from sluice.raising import Error
from sluice.seed_lists import SeedList, read_seed_list
from sluice.sources import Source, open_source

# An array of shape (n, 2) or (n, 3), the path of a list of seeds, or a VTK data set.
Seeds: TypeAlias = ArrayLike | str | os.PathLike[str] | vtkDataObject
# It takes the reader's properties out of the settings.
Opener = Callable[[dict[str, Any]], Source]

DURATIONS = (
    "duration",
    "recordinterval",
    "releaseinterval",
    "startoffset",
    "stepsize",
    "timeperiod",
)
SEED_PORT, DRIFT_PORT, BOUNDARIES_PORT = 1, 3, 4
RELEASE_TIMES = "ReleaseTime"
# The outputs' own arrays, which would hide a seed's of the same name.
TAKEN = (
    "BoundaryId IntegrationTime LonLat ParticleId ReasonForTermination ReleaseTime SeedIds"
    " SeedPosition Steps Velocity"
)


def seed_list_of(seeds: Seeds, arrays: Mapping[str, ArrayLike]) -> SeedList:
    if isinstance(seeds, str | os.PathLike):
        listed = read_seed_list(os.fspath(seeds))
    else:
        try:
            listed = SeedList(np.array(seeds, float, ndmin=2))
        except (TypeError, ValueError) as failure:
            raise Error(f"Give the seeds as an array of numbers: {failure}.") from None
    if listed.points.ndim != 2 or listed.points.shape[1] not in (2, 3):
        raise Error(f"Give the seeds the shape (n, 2) or (n, 3), not {listed.points.shape}.")
    for name, given in arrays.items():
        values = np.asarray(given)
        if values.shape[:1] != (len(listed.points),) or values.ndim > 2:
            raise Error(
                f'Give "{name}" a value for each of the {len(listed.points)} seeds: its shape is'
                f" {values.shape}."
            )
        if values.dtype.kind in "biuf":
            listed.arrays[name] = values.astype(np.uint8) if values.dtype.kind == "b" else values
        else:
            listed.texts[name] = [str(value) for value in values]
    return listed


class Tracer:
    """A tracer that is connected to a source. It takes its own properties out of `settings`."""

    def __init__(self, name: str, source: Source, settings: dict[str, Any]) -> None:
        self.algorithm, self.clock = Algorithm(name), Clock(source.vtk)
        self.vtk = self.algorithm.vtk
        self.seed_texts: dict[str, list[str]] = {}
        self.vtk.SetInputConnection(source.vtk.GetOutputPort())
        for key in [key for key in settings if plain(key) in ("drift", "boundaries")]:
            given, is_drift = settings.pop(key), plain(key) == "drift"
            for each in given if is_drift and isinstance(given, list | tuple) else [given]:
                other = open_source(each, {})
                self.vtk.AddInputConnection(
                    DRIFT_PORT if is_drift else BOUNDARIES_PORT, other.vtk.GetOutputPort()
                )
        durations = {
            key: settings.pop(key)
            for key in list(settings)
            if plain(key) in DURATIONS and self.algorithm.has(key)
        }
        settings.update(
            {key: iso_date(value) for key, value in settings.items() if plain(key) == "startdate"}
        )
        self.algorithm.take(settings)
        for key, value in durations.items():
            self.algorithm.set(
                key, self.clock.duration(key, value, self.vtk.GetSecondsPerTimeUnit())
            )

    def start_at(self, name: str, value: Any) -> None:
        """A date, or a time in the data's own unit."""
        time = number_in(value)
        if time is None:
            return self.algorithm.set("StartDate", iso_date(value))
        times = self.clock.times or [0]
        if len(times) > 1 and not (times[0] <= time <= times[-1] or self.vtk.GetTimePeriod()):
            raise Error(f"{name} is {value}, but the data runs from {times[0]:g} to {times[-1]:g}.")
        is_backward = self.vtk.GetDirection() == self.vtk.BACKWARD
        self.algorithm.set("StartOffset", times[-1] - time if is_backward else time - times[0])

    def seed(self, seeds: Seeds, arrays: Mapping[str, ArrayLike], has_share: bool = True) -> None:
        """Connects the seeds. Of several ranks, only the one with `has_share` passes a list on."""
        if isinstance(seeds, vtkDataObject):
            if arrays:
                raise Error("Put seed_arrays in the point data of the seeds.")
            return self._connect(seeds)
        listed = seed_list_of(seeds, arrays)
        named = {
            f"{name}_seed" if name in TAKEN.split() else name: values
            for name, values in listed.arrays.items()
        }
        if listed.times is not None:
            named[RELEASE_TIMES] = self._release_times(listed.times)
        count = len(listed.points) if has_share else 0
        cloud = vtkPolyData()
        cloud.SetPoints(vtkPoints())
        places = np.pad(listed.points[:count], [(0, 0), (0, 3 - listed.points.shape[1])])
        cloud.GetPoints().SetData(numpy_to_vtk(places, deep=True))
        for name, values in named.items():
            array = numpy_to_vtk(np.ascontiguousarray(values[:count]), deep=True)
            array.SetName(name)
            cloud.GetPointData().AddArray(array)
        if listed.coordinates != "Grid":
            self.algorithm.set("SeedCoordinates", listed.coordinates)
        self.vtk.SetMoveSeedsIntoPlane(listed.points.shape[1] == 2)
        self.seed_texts = listed.texts
        self._connect(cloud)

    def _connect(self, seeds: vtkDataObject) -> None:
        self.vtk.SetInputDataObject(SEED_PORT, seeds)

    def _release_times(self, given: list[tuple[str, str | float]]) -> Any:
        if not self.algorithm.has("ReleaseTimeArray"):
            raise Error(f"{given[0][0]} is for pathlines. Rename that column.")
        self.algorithm.set("ReleaseTimeArray", ["POINTS", RELEASE_TIMES])
        known: dict[str | float, float] = {}
        stored = self.clock.times if not self.vtk.GetTimePeriod() else []
        for place, value in given:
            if value in known:
                continue
            known[value] = self.clock.time(place, value)
            # A spreadsheet may save a date as its own count of days.
            if (
                isinstance(value, float)
                and len(stored) > 1
                and not stored[0] <= value <= stored[-1]
            ):
                raise Error(
                    f"{place} is {value:g}, but the data runs from {stored[0]:g} to"
                    f" {stored[-1]:g}. Write dates as 2020-03-01T06:00."
                )
        return np.array([known[value] for _, value in given])


def tracer_on(name: str, open_input: Opener, settings: dict[str, Any]) -> Tracer:
    """A property that the reader has too is the tracer's, but both get the memory budget."""
    own = {plain(key) for key in properties_of(name)} | {"drift", "boundaries"}
    of_tracer = {key: value for key, value in settings.items() if plain(key) in own}
    of_reader = {
        key: value for key, value in settings.items() if plain(key) not in own - {"memorybudget"}
    }
    source = open_input(of_reader)
    unknown = {key: value for key, value in of_reader.items() if key not in of_tracer}
    tracer = Tracer(name, source, of_tracer)
    check_all_taken(unknown, tracer.algorithm, source.reader)
    return tracer
