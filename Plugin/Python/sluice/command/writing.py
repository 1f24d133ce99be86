"""What the options of sluice convert mean for its writer."""

import argparse
import hashlib
import os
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


def checkpoint_key(options: argparse.Namespace) -> str:
    """A hash of the options, and of the size and date of each input that is named.

    It does not cover the files that an input refers to, or those within a folder.
    """
    files = [Path(name) for name in options.inputs if Path(name).exists()]
    stamps = [(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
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
