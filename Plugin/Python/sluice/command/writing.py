"""What the options of sluice convert mean for its writer."""

import argparse
import hashlib
import os
import re
from pathlib import Path
from typing import Any

from sluice.command.terminal import Failure
from sluice.raising import WRITERS

# Stands for the z that --bounds leaves out.
UNBOUNDED = [-1e300, 1e300]


def check_output(options: argparse.Namespace) -> None:
    if Path(options.output).suffix not in WRITERS:
        raise Failure(f'"{options.output}" must end in .blocklets, .lodparticles or .patches.')
    appends = options.append or dict(options.set).get("Append", "0") != "0"
    if os.path.lexists(options.output) and not (options.force or options.resume or appends):
        raise Failure(
            f'"{options.output}" exists. Give --force to replace it, or --append to add to it.'
        )


def files_of(given: Path, lists: tuple[Path, ...] = ()) -> list[Path]:
    """With those within a folder or an OpenFOAM case, and those that VTK's index files list."""
    is_index = re.fullmatch(r"\.(pvd|pvt.|vtm|vtp[cd]|vthb|series)", given.suffix.lower())
    if is_index and given.is_file() and given.resolve() not in lists:
        names = re.findall(
            rb"""(?:\bfile=|\bSource=|"name"\s*:\s*)["']([^"']*)""", given.read_bytes()
        )
        parts = [given.parent / os.fsdecode(name) for name in names if name]
        within = (*lists, given.resolve())
        return [given, *(file for part in parts for file in files_of(part, within))]
    folders = [given]
    if given.suffix.lower() in (".foam", ".openfoam"):
        of_case = re.compile(r"constant|processor.*|[0-9.e+-]+")
        folders = [each for each in given.parent.iterdir() if of_case.fullmatch(each.name)]
    return [given, *sorted(file for folder in folders for file in folder.rglob("*"))]


def checkpoint_key(options: argparse.Namespace) -> str:
    """A hash of the options, and of the size and date of each file of the inputs."""
    output = Path(options.output).resolve()
    draft = output.with_name(f"{output.stem}_{output.suffix[1:]}")
    given = [Path(name) for name in options.inputs if Path(name).exists()]
    files = [file.resolve() for each in given for file in files_of(each) if file.is_file()]
    files = [file for file in files if file != output and draft not in file.parents]
    stamps = [(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    choices = [
        getattr(options, name)
        for name in (
            "vector",
            "arrays",
            "tolerance",
            "resample",
            "bounds",
            "reader",
            "append",
            "set",
        )
    ]
    addresses = [os.path.expandvars(name) for name in options.inputs]
    return hashlib.sha256(ascii([stamps or addresses, choices]).encode()).hexdigest()


def writer_settings(options: argparse.Namespace) -> dict[str, Any]:
    ending = Path(options.output).suffix
    settings = {
        "Overwrite": options.force,
        "Append": options.append,
        "Resume": options.resume,
        "AllowEmpty": False,
        "CheckpointKey": checkpoint_key(options),
        "Arrays": options.arrays or [],
    }
    if options.bounds and not options.resample:
        settings["Bounds"] = (options.bounds + UNBOUNDED)[:6]
    if options.tolerance is not None:
        if ending == ".lodparticles":
            raise Failure("--tolerance does not apply to particles, which are always exact.")
        settings.update([options.tolerance])
        if ending == ".blocklets":
            settings["Compression"] = "ZFP"
    return settings
