"""Reads a list of seeds, as a spreadsheet or a script saves it."""

import csv
import io
import math
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sluice.raising import Error

MOST_BYTES = 1 << 30
MOST_TITLE_LINES = 100
DELIMITERS = ",;\t| "
ALIASES = {"longitude": "lon", "long": "lon", "lng": "lon", "latitude": "lat"}
# The units that a heading may give, as in "depth (m)".
DEGREES = "(deg(rees?)?|°)"
UNITS = {
    "lon": rf"{DEGREES}?[ _]?(e|east)?",
    "lat": rf"{DEGREES}?[ _]?(n|north)?",
    "depth": "m|met(er|re)s?",
    "time": "utc",
    **dict.fromkeys("xyz", ""),
}
HEADING = re.compile(r"[#\s]*([a-z]+)\s*(?:[(\[](.*)[)\]])?")
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0#]+[!?]?")
NUMBER = r"[-+]?(\d+{0}?\d*|{0}\d+)([eE][-+]?\d+)?"
GROUPED = r"[-+]?[1-9]\d{{0,2}}({0}\d{{3}})+({1}\d*)?"


@dataclass
class SeedList:
    points: NDArray[np.float64]  # Two or three columns.
    coordinates: str = "Grid"  # As SeedCoordinates has it.
    arrays: dict[str, NDArray[np.generic]] = field(default_factory=dict)
    texts: dict[str, list[str]] = field(default_factory=dict)
    times: list[tuple[str, str | float]] | None = None  # Each with its place in the file.


def role_of(heading: str) -> tuple[str, str]:
    """The column's meaning and its unit, or nothing if it is only carried along."""
    parts = HEADING.fullmatch(heading.lower())
    role = ALIASES.get(parts[1], parts[1]) if parts else ""
    return (role, (parts[2] or "").strip()) if parts and role in UNITS else ("", "")


def as_number(text: str, point: str) -> float | None:
    """`point` is the decimal mark."""
    text, mark = text.replace("\N{MINUS SIGN}", "-"), re.escape(point)
    group = rf"[{',' if point == '.' else '.'}'\s]"
    if re.fullmatch(GROUPED.format(group, mark), text):
        text = re.sub(group, "", text)
    if not re.fullmatch(NUMBER.format(mark), text, re.ASCII):
        return None
    number = float(text.replace(point, "."))
    return number if math.isfinite(number) else None


class Table:
    def __init__(self, path: str) -> None:
        self.path = path
        lines = io.StringIO(self._read(), newline="").readlines()
        self.header_line, self.delimiter = self._find_header(lines)
        body = lines[self.header_line - 1 :]
        if self.delimiter == " ":
            body = [
                line.strip().removeprefix("# " if at == 0 else "").expandtabs(1)
                for at, line in enumerate(body)
            ]
        reader = csv.reader(body, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        self.rows: dict[int, list[str]] = {}
        try:
            self.headings = [cell.strip() for cell in next(reader)]
            for row in reader:
                self._add(self.header_line - 1 + reader.line_num, [cell.strip() for cell in row])
        except csv.Error as failure:
            raise self.fault(
                self.header_line - 1 + reader.line_num, f"{failure}. Check its quotes"
            ) from None
        if not self.rows:
            raise self.fault(self.header_line, "no seed follows the header")

    def fault(self, line: int, cause: str) -> Error:
        return Error(f"{self.place(line)}: {cause}.")

    def place(self, line: int) -> str:
        return f'"{self.path}", line {line}'

    def column(self, at: int) -> dict[int, str]:
        return {line: row[at] if at < len(row) else "" for line, row in self.rows.items()}

    def _read(self) -> str:
        try:
            with Path(self.path).open("rb") as file:
                data = file.read(MOST_BYTES + 1)
            if len(data) > MOST_BYTES:
                raise Error(
                    f'"{self.path}" has over 1 GiB, which is the limit for a list of seeds.'
                )
            return data.decode("utf-8-sig")
        except OSError as failure:
            raise Error(f'Cannot read "{self.path}": {failure.strerror}.') from None
        except UnicodeDecodeError as failure:
            line = len((data[: failure.start] + b".").splitlines())
            raise self.fault(line, 'it is not UTF-8 text. Save it as "CSV UTF-8"') from None

    def _find_header(self, lines: list[str]) -> tuple[int, str]:
        for number, line in enumerate(lines[:MOST_TITLE_LINES], 1):
            for delimiter in DELIMITERS:
                cells = [cell.strip().strip("\"'") for cell in line.split(delimiter)]
                roles = {role_of(cell)[0] for cell in cells}
                is_prose = delimiter == " " and any(
                    mark in "".join(lines[number - 1 : number + 1]) for mark in ",;"
                )
                if (roles >= {"x", "y"} or roles >= {"lon", "lat"}) and not is_prose:
                    return number, delimiter
        raise self.fault(1, "there is no header. Name the columns x, y, z or lon, lat, depth")

    def _add(self, line: int, row: list[str]) -> None:
        # A comment starts with #, but so may a seed's first cell: a name, or a spreadsheet's error.
        is_number = role_of(self.headings[0])[0] and not SPREADSHEET_ERROR.fullmatch(
            "".join(row[:1])
        )
        is_comment = "".join(row[:1]).startswith("#") and (
            is_number or len(row) != len(self.headings)
        )
        if not any(row) or is_comment or row == self.headings:
            return
        if any(row[len(self.headings) :]):
            raise self.fault(
                line,
                f"it has {len(row)} values, and the header has {len(self.headings)}. Put quotes"
                f" round any that holds a {self.delimiter!r}",
            )
        self.rows[line] = row


class SeedReader:
    def __init__(self, path: str) -> None:
        self.table = Table(path)
        self.places: dict[str, int] = {}
        for at, heading in enumerate(self.table.headings):
            role, unit = role_of(heading)
            if role in self.places or (heading and self.table.headings.index(heading) < at):
                raise self._fault(f"two columns are {role or heading}")
            if unit and not re.fullmatch(UNITS[role], unit):
                raise self._fault(
                    f'"{heading}" has a unit that is not converted. Give degrees, depths in'
                    f" metres or the grid's own units, and name it {role}"
                )
            if role:
                self.places[role] = at
        roles = set(self.places)
        if roles & {"x", "y"} and roles & {"lon", "lat"}:
            raise self._fault(
                "it has both x or y and lon or lat. Rename those that are not the seeds' places"
            )
        if "depth" in roles and roles & {"x", "z"}:
            raise self._fault(
                "depth goes with lon and lat alone. Give z, which points up, and rename depth"
            )
        self.axes = [role for role in ("x", "y", "lon", "lat", "z", "depth") if role in roles]
        self.point = self._decimal_mark()

    def _fault(self, cause: str) -> Error:
        return self.table.fault(self.table.header_line, cause)

    def _decimal_mark(self) -> str:
        """1,234 is a thousand or is one, and only other numbers can tell which."""
        doubt = None
        for role in self.axes:
            for line, text in self.table.column(self.places[role]).items():
                readings = {mark: as_number(text, mark) for mark in ".,"}
                fits = [
                    mark
                    for mark, number in readings.items()
                    if number is not None and (role not in ("lon", "lat") or abs(number) < 1000)
                ]
                if len(fits) == 1:
                    return fits[0]
                if (
                    len(set(readings.values())) > 1
                    and fits
                    and ("," in text or self.table.delimiter == ";")
                ):
                    doubt = doubt or self.table.fault(
                        line,
                        f'{role} is "{text}", which may have decimals or thousands. Save the'
                        " numbers with no mark for thousands, and four decimals",
                    )
        if doubt:
            raise doubt
        return "."

    def _coordinate(self, role: str) -> list[float]:
        numbers = []
        for line, text in self.table.column(self.places[role]).items():
            number = as_number(text, self.point)
            if number is None:
                example = f"-12{self.point}5"
                raise self.table.fault(
                    line,
                    f'{role} is "{text}", which is no number like {example}'
                    if text
                    else f"{role} is empty",
                )
            if abs(number) > {"lat": 90, "lon": 720}.get(role, math.inf):
                raise self.table.fault(
                    line,
                    f'{role} is "{text}", which is off the Earth. Check the order of the columns',
                )
            numbers.append(number)
        return numbers

    def _carry(self, name: str, texts: list[str], seeds: SeedList) -> None:
        numbers = [as_number(text, self.point) if text else math.nan for text in texts]
        if None in numbers or any(re.match(r"0\d|\d{19}", text) for text in texts):
            seeds.texts[name] = texts
        elif all(re.fullmatch(r"-?\d+", text, re.ASCII) for text in texts):
            seeds.arrays[name] = np.array([int(text) for text in texts], np.int64)
        else:
            seeds.arrays[name] = np.array(numbers, float)

    def read(self) -> SeedList:
        seeds = SeedList(np.column_stack([self._coordinate(role) for role in self.axes]))
        if "lon" in self.axes:
            seeds.coordinates = "LonLatDepth" if "depth" in self.axes else "LonLat"
        for at, name in enumerate(self.table.headings):
            column = self.table.column(at)
            if at == self.places.get("time"):
                numbers = {line: as_number(text, self.point) for line, text in column.items()}
                seeds.times = [
                    (f"{self.table.place(line)}: time", column[line] if number is None else number)
                    for line, number in numbers.items()
                ]
            elif at not in self.places.values() and any(column.values()):
                self._carry(name or f"column_{at + 1}", list(column.values()), seeds)
        return seeds


def read_seed_list(path: str) -> SeedList:
    """Raises Error, naming the line and the cause."""
    return SeedReader(path).read()
