"""Runs one command."""

import argparse
import importlib.metadata
import json
import logging
import os
import signal
import sys
from pathlib import Path
from typing import Any

from sluice import load_plugin
from sluice.command import plain, trace, writing
from sluice.command.arguments import parse
from sluice.command.terminal import Failure, Messages, progress_of, say
from sluice.plugin import PLUGIN
from sluice.raising import Error
from sluice.running import text_of
from sluice.sources import Source
from sluice.urls import has_password, with_queries_hidden, without_secrets
from sluice.vtkSluiceWriters import vtkSluiceDataSetTool

UNDER_MPI = "SLUICE_UNDER_MPI"


def verify(options: argparse.Namespace, messages: Messages, shows_progress: bool) -> int:
    tool = vtkSluiceDataSetTool()
    with progress_of(tool, "Verifying", shows_progress):
        text = tool.Verify(os.fsencode(options.file))
    messages.check()
    found, name = json.loads(text_of(text)), without_secrets(options.file)
    for damage in found["damaged"]:
        times = ", ".join(map(str, damage["times"]))
        steps = ", ".join(map(str, damage["steps"]))
        affected = (
            f"steps {steps}" + (f", at times {times}" if times else "") if steps else "no step"
        )
        if damage["file"] == name:
            affected = "all steps"
        say(f"{damage['message']} Affected: {affected}.")
    if options.json:
        print(json.dumps(found, indent=2))
    elif found["ok"]:
        print(f"{name} is whole: {found['files']} files, {found['bytes']:,} bytes checked.")
    return 0 if found["ok"] else 1


def compact(options: argparse.Namespace, messages: Messages, shows_progress: bool) -> int:
    tool = vtkSluiceDataSetTool()
    with progress_of(tool, "Compacting", shows_progress):
        tool.Compact(os.fsencode(options.file))
    messages.check()
    return 0


def restart_under_mpi(ranks: int, arguments: list[str], *flags: str) -> None:
    launcher, pvbatch = os.environ.get("SLUICE_MPIEXEC"), os.environ.get("SLUICE_PVBATCH")
    if not launcher or not pvbatch:
        raise Failure("--ranks needs a ParaView with MPI. Without it, one process uses all cores.")
    os.environ[UNDER_MPI] = "terminal" if os.isatty(2) else "file"
    script = str(Path(__file__).with_name("start.py"))
    command = [launcher, "-n", str(ranks), pvbatch, "--verbosity=OFF", *flags, script]
    try:
        os.execvp(launcher, command + [f"+{argument}" for argument in arguments])
    except OSError as failure:
        raise Failure(f'Cannot run "{launcher}": {failure.strerror}. Set SLUICE_MPIEXEC.') from None


def run(options: argparse.Namespace, arguments: list[str]) -> int:
    shows_progress = os.isatty(2) or os.environ.get(UNDER_MPI) == "terminal"
    messages = Messages()
    if options.command in ("verify", "compact"):
        return (verify if options.command == "verify" else compact)(
            options, messages, shows_progress
        )
    if options.command != "info":
        (trace if options.command == "trace" else writing).check_output(options)
        if options.ranks > 1 and UNDER_MPI not in os.environ:
            restart_under_mpi(options.ranks, arguments, *["--sym"][: options.command == "trace"])
    if PLUGIN.exists():
        return run_in_paraview(options, messages, shows_progress)
    if options.command == "trace":
        return trace.trace(options, lambda given: plain.open_input(options, given), shows_progress)
    return (
        plain.info(options) if options.command == "info" else plain.convert(options, shows_progress)
    )


def run_in_paraview(options: argparse.Namespace, messages: Messages, shows_progress: bool) -> int:
    load_plugin()

    from sluice.command import convert, describing, opening

    def open_input(settings: dict[str, Any]) -> Source:
        proxy, _ = opening.open_files(options, settings, messages)
        if options.vector and proxy.GetXMLName() != "SluiceInPlaceReader":
            proxy = convert.with_velocity(proxy, options.vector, messages)
        proxy.UpdatePipelineInformation()
        return Source(proxy.GetClientSideObject())

    if options.command == "trace":
        return trace.trace(options, open_input, shows_progress)
    if options.command == "info":
        return describing.info(options, messages)
    return convert.convert(options, messages, shows_progress)


def main(arguments: list[str]) -> int:
    # ParaView would send both streams through its log. Signals may end the process at once, since
    # a write is safe whenever it ends.
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    logging.disable(logging.INFO)  # With its own log off, ParaView 5.11 turns this one up.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)
    try:
        if any(map(has_password, arguments)):
            raise Failure("A URL has a user name or password in it. Put them in ~/.netrc instead.")
        arguments = with_queries_hidden(arguments)
        return run(parse(arguments), arguments)
    except Error as failure:
        say(str(failure))
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    finally:
        print(end="", flush=True)


def start() -> int:
    """The command that pip installs."""
    os.environ["SLUICE_VERSION"] = importlib.metadata.version("sluice")
    return main(sys.argv[1:])
