"""Dates and durations, as times of a source."""

import datetime
import math
import re
from typing import Any

import numpy as np

from sluice.raising import Error
from sluice.running import run, text_of
from sluice.vtk_readers import times_of
from sluice.vtkSluiceWriters import vtkSluiceClock

SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86400}
WITH_UNIT = re.compile(r"\s*(.*?)\s*(s|min|h|d)\s*")
# The year comes first, so the order of the month and the day is not in doubt.
DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]+(\d\d?)(:\d\d.*)?)?")


def number_in(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError):
        return None


def iso_date(value: Any) -> str:
    """A date as ISO 8601 text. Any other value is returned as text, unchanged."""
    text = (value.isoformat() if hasattr(value, "isoformat") else str(value)).strip()
    if not (parts := DATE.fullmatch(text)):
        return text
    year, month, day, hour, rest = parts.groups()
    return f"{year}-{month:0>2}-{day:0>2}" + (f"T{hour:0>2}{rest or ':00'}" if hour else "")


class Clock:
    """A source that is not paged is read once, and only if its units are needed."""

    def __init__(self, source: Any) -> None:
        self.source, self.times = source, times_of(source)
        self._stated: Any = None

    @property
    def stated(self) -> Any:
        if self._stated is None:
            if not self.source.IsA("vtkSluicePagedReader"):
                run(self.source, "Reading", False, self.times[0] if self.times else None)
            self._stated = vtkSluiceClock()
            self._stated.Read(self.source)
        return self._stated

    def duration(self, name: str, value: Any, seconds_per_unit: float = 0) -> float:
        """A plain number is in the source's own unit."""
        seconds: float | None
        if isinstance(value, datetime.timedelta | np.timedelta64):
            seconds = float(np.timedelta64(value) / np.timedelta64(1, "s"))
        elif (number := number_in(value)) is not None:
            return number
        elif (parts := WITH_UNIT.fullmatch(str(value))) and (
            count := number_in(parts[1])
        ) is not None:
            seconds = count * SECONDS[parts[2]]
        else:
            raise Error(
                f"Write {name} as a number, with s, min, h or d if the data has a unit of time,"
                f" as in 6h: it is {value!r}."
            )
        seconds_per_unit = seconds_per_unit or self.stated.GetSecondsPerTimeUnit()
        if not seconds_per_unit:
            raise Error(
                f"Give {name} as a plain number, or set SecondsPerTimeUnit: it is {value}, but"
                " the data's times have no known unit."
            )
        return float(seconds / seconds_per_unit)

    def time(self, name: str, value: Any) -> float:
        """The source's time at a date. A number is taken to be such a time already."""
        if not isinstance(value, np.datetime64) and (number := number_in(value)) is not None:
            return number
        time = float(self.stated.TimeOfDate(iso_date(value)))
        if not math.isnan(time):
            return time
        if " since " not in text_of(self.stated.GetUnits()):
            raise Error(
                f"{name} is {value!r}. Give it as a number, as the data's times count from no date."
            )
        calendar = text_of(self.stated.GetCalendar()) or "standard"
        raise Error(
            f"{name} is {value!r}. Write it as 2020-03-01 or 2020-03-01T06:00, in the {calendar}"
            " calendar."
        )
