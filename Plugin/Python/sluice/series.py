"""The order of the files in a series."""

import re
from decimal import Decimal

# A dash is a sign only where it cannot be what parts a name from its number.
NUMBER = re.compile(r"((?:(?<=[_=])-)?\d+(?:\.\d+)?(?:[eE][-+]\d{1,3}(?!\d))?)")
DIGITS = re.compile(r"(\d+)")


def in_numeric_order(files: list[str]) -> list[str]:
    """Sorts names that differ only in their numbers, which a shell puts as 1, 10, 2.

    Other names stay in the order that they were given in.
    """
    # Where decimals tie, as in run.1.1 and run.1.10, the point only parts two counters.
    for pattern in (NUMBER, DIGITS):
        parts = {file: pattern.split(file) for file in files}
        if len({tuple(each[::2]) for each in parts.values()}) > 1:
            continue
        numbers = {file: tuple(map(Decimal, each[1::2])) for file, each in parts.items()}
        if len(set(numbers.values())) == len(numbers):
            return sorted(files, key=numbers.__getitem__)
    return files
