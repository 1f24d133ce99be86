"""The command line."""

import argparse
import math
import os
from typing import NoReturn

from sluice.urls import without_secrets

EXIT_CODES = (
    "The exit code is 0 on success, 1 on a failure or damage, and 2 for a wrong command line."
)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(without_secrets(message))


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def size(text: str) -> list[int]:
    if len(names(text)) != 3:
        raise argparse.ArgumentTypeError(f"{text!r} is not three numbers, as in 64,64,32")
    return [positive(part) for part in names(text)]


def bounds(text: str) -> list[float]:
    wanted = f"{text!r} is not XMIN,XMAX,YMIN,YMAX and perhaps ZMIN,ZMAX"
    try:
        numbers = [float(part) for part in names(text)]
    except ValueError:
        raise argparse.ArgumentTypeError(wanted) from None
    if len(numbers) not in (4, 6) or not all(map(math.isfinite, numbers)):
        raise argparse.ArgumentTypeError(wanted)
    if any(low > high for low, high in zip(numbers[::2], numbers[1::2], strict=True)):
        raise argparse.ArgumentTypeError(f"{wanted}: a minimum is above its maximum")
    return numbers


def tolerance(text: str) -> tuple[str, float]:
    """The writer's property and its value."""
    try:
        number = float(text.strip().removesuffix("%"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 0.01 or 0.1%") from None
    is_share = text.strip().endswith("%")
    return ("RelativeTolerance", number / 100) if is_share else ("Tolerance", number)


def setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name.strip(), value


def add_reader_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--vector", type=names, metavar="U,V[,W]", help="join these arrays as Velocity")
    add("--reader", choices=["in-place", "paraview"], help="the default follows the files' content")
    add(
        "--set",
        type=setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="set a property of the reader, tracer or writer; lists have commas, as Spacing=1,1,2",
    )


def add_convert(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="IN", help="a file, a series, or a PLOT3D grid and solutions")
    add("output", metavar="OUT", help="ending in .blocklets, .lodparticles or .patches")
    add_reader_options(parser)
    add("--arrays", type=names, metavar="A,B", help="write only these")
    add(
        "--tolerance",
        type=tolerance,
        metavar="E[%]",
        help="the error allowed, or with %% its share of each array's range",
    )
    add("--resample", type=size, metavar="NX,NY,NZ", help="sample any data on an image first")
    add("--bounds", type=bounds, metavar="X0,X1,Y0,Y1[,Z0,Z1]", help="write only this box")
    add("--ranks", type=positive, default=1, metavar="N", help="run under MPI")
    existing = parser.add_mutually_exclusive_group().add_argument
    existing("--force", action="store_true", help="replace OUT, once the new data is complete")
    existing("--append", action="store_true", help="add the steps after those that OUT has")
    add("--resume", action="store_true", help="go on after an interruption")


def add_trace(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="IN", help="a file, a series, a pattern or a case")
    add(
        "--seeds",
        required=True,
        metavar="CSV",
        help="with x, y, z or lon, lat, depth, and perhaps time",
    )
    add(
        "--out",
        required=True,
        metavar="OUT",
        help="ending in .nc, .csv, .vtp, .vtk or .lodparticles",
    )
    add("--start", metavar="DATE", help="as 2020-03-01T06:00, or a time; the default is the first")
    add("--duration", metavar="SPAN", help="as 10d, 6h, 30min, 5s or a number; the default is all")
    add("--every", metavar="SPAN", help="record at this interval; the default is every step")
    add("--backward", action="store_true", help="trace back in time, from the last by default")
    add_reader_options(parser)
    add("--ranks", type=positive, default=1, metavar="N", help="run under MPI")
    add("--force", action="store_true", help="replace OUT, once the new file is complete")


def with_bounds_attached(arguments: list[str]) -> list[str]:
    """Numbers that start with a minus sign would otherwise be taken for an option."""
    attached: list[str] = []
    for argument in arguments:
        if attached[-1:] == ["--bounds"] and "--" not in attached:
            attached[-1] += f"={argument}"
        else:
            attached.append(argument)
    return attached


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(
        "sluice",
        description="Traces particles, and converts, describes and checks Sluice's data sets.",
        epilog=EXIT_CODES,
    )
    parser.add_argument("--version", action="version", version=os.environ.get("SLUICE_VERSION", ""))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, does: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=does, description=does, epilog=EXIT_CODES)

    add_trace(
        command("trace", "Follow particles from a list of seeds, and write their trajectories")
    )
    add_convert(command("convert", "Write any file that ParaView opens in one of Sluice's formats"))
    info = command("info", "Describe a data set or any other files, as Sluice understands them")
    info.add_argument("inputs", nargs="+", metavar="FILE")
    add_reader_options(info)
    verify = command("verify", "Check every checksum, and name each damaged file and its times")
    compact = command("compact", "Merge a store's tables, and remove what interrupted writes left")
    for each in (verify, compact):
        each.add_argument("file", metavar="FILE")
    for each in (info, verify):
        each.add_argument("--json", action="store_true", help="print JSON")
    return parser.parse_args(with_bounds_attached(arguments))
