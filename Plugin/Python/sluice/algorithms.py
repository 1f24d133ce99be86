"""Sluice's VTK classes, with the properties that their proxies have. It needs no ParaView."""

import importlib
import os
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from sluice.raising import Error

Element = ElementTree.Element
MODULES = ("Readers", "Filters", "FieldFilters", "Writers")
ASSOCIATIONS = {"POINTS": 0, "CELLS": 1}
POINTS_THEN_CELLS = 3


@cache
def proxy_named(name: str) -> Element:
    files = sorted(Path(__file__).with_name("proxies").glob("*.xml"))
    proxies = (proxy for file in files for proxy in ElementTree.parse(file).iterfind("*/*"))
    return next(proxy for proxy in proxies if proxy.get("name") == name)


def properties_of(name: str) -> dict[str, Element]:
    proxy = proxy_named(name)
    base = proxy.get("base_proxyname")
    own = {
        each.attrib["name"]: each
        for each in proxy
        if each.tag.endswith("VectorProperty") and not each.get("information_only")
    }
    return (properties_of(base) if base else {}) | own


def plain(name: str) -> str:
    """A key that is the same for all spellings, such as RecordInterval and record_interval."""
    return name.replace("_", "").replace(" ", "").lower()


def flattened(value: Any) -> list[Any]:
    if isinstance(value, dict):
        value = value.items()
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return [value]
    return [each for part in value for each in flattened(part)]


def converted(declared: Element, value: Any) -> Any:
    if declared.tag.startswith("String"):
        return os.fsencode(value) if isinstance(value, str | os.PathLike) else str(value)
    if declared.tag.startswith("Double"):
        return float(value)
    if entries := {
        entry.attrib["text"]: int(entry.attrib["value"]) for entry in declared.iter("Entry")
    }:
        for text, number in entries.items():
            if plain(str(value)) in (plain(text), str(number)):
                return number
        raise ValueError(f"it must be one of {', '.join(entries)}")
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return int(value.lower() == "true")
    if float(value) != int(float(value)):
        raise ValueError("it must be a whole number")
    return int(value) if isinstance(value, int | np.integer) else int(float(value))


class Algorithm:
    """One of the classes, by the name of its proxy."""

    def __init__(self, name: str) -> None:
        kind = proxy_named(name).attrib["class"]
        modules = (importlib.import_module(f"sluice.vtkSluice{part}") for part in MODULES)
        self.vtk = next(getattr(module, kind) for module in modules if hasattr(module, kind))()
        self.properties = {plain(key): each for key, each in properties_of(name).items()}

    def has(self, name: str) -> bool:
        return plain(name) in self.properties

    def set(self, name: str, value: Any) -> None:
        """A list may be given as text, with commas between its values."""
        declared = self.properties[plain(name)]
        try:
            if declared.get("command") == "SetInputArrayToProcess":
                self._choose_array(declared, value)
            else:
                self._set_values(declared, value)
        except (TypeError, ValueError, OverflowError) as failure:
            raise Error(f"{name} cannot be {value!r}: {failure}.") from None

    def take(self, settings: dict[str, Any]) -> None:
        """Sets the properties that this algorithm has, and takes them out of `settings`."""
        for name in [name for name in settings if self.has(name)]:
            self.set(name, settings.pop(name))

    def _choose_array(self, declared: Element, value: Any) -> None:
        index, port = (int(part or 0) for part in declared.attrib["default_values"].split(";")[:2])
        if isinstance(value, str) and value.partition(",")[0] in ASSOCIATIONS:
            value = value.split(",", 1)
        where, name = (None, value) if isinstance(value, str) else value
        if where is not None and where not in ASSOCIATIONS:
            raise ValueError("it must be a name, or POINTS or CELLS and a name")
        self.vtk.SetInputArrayToProcess(
            index, port, 0, ASSOCIATIONS.get(where or "", POINTS_THEN_CELLS), name
        )

    def _set_values(self, declared: Element, value: Any) -> None:
        repeats = declared.get("repeat_command") == "1"
        count = int(
            declared.get("number_of_elements_per_command" if repeats else "number_of_elements", 1)
        )
        if isinstance(value, str) and (repeats or count > 1):
            value = [word.strip() for word in value.split(",") if word.strip()]
        values = [converted(declared, each) for each in flattened(value)]
        if len(values) % count if repeats else len(values) != count:
            raise ValueError(f"it needs {'a multiple of ' if repeats else ''}{count} values")
        if repeats:
            getattr(self.vtk, declared.attrib["clean_command"])()
        for at in range(0, len(values), count):
            getattr(self.vtk, declared.attrib["command"])(*values[at : at + count])


def check_all_taken(settings: dict[str, Any], *algorithms: Algorithm | None) -> None:
    known = {
        key: each
        for algorithm in algorithms
        if algorithm
        for key, each in algorithm.properties.items()
    }
    for name in settings:
        close = [known[key].attrib["name"] for key in get_close_matches(plain(name), known, 1)]
        raise Error(
            f"There is no property {name} for this data."
            + "".join(f" Is it {each}?" for each in close)
        )
