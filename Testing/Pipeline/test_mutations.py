"""Text that users write, mangled at random, gives a result or an error and nothing worse."""

import random
import sys

import numpy as np
from harness import BUILD, STRESS
from inputs import SWIRL, spec
from on_ranks import part_of
from test_calculator import FUNCTIONS

sys.path.append(str(BUILD / "lib/sluice/python"))
import sluice
from sluice.algorithms import Algorithm
from sluice.running import run
from sluice.seed_lists import read_seed_list

TRIALS = 20000 if STRESS else 300
LISTS = [
    'Buoys\nLon (°E);Lat;depth;time;site\n"1,5";2,25;10;2020-03-01 06:00;a b\n3;4;0;2020-03-02;c',
    "# two seeds\r\nx,y,z,weight\r\n1e-3,2,3,0.5\r\n\r\n-4,5,6,7\r\n",
    "x\ty\n1\t2\n3\t4\n",
]


def mangled(texts, marks):
    chance = random.Random(1)
    for _ in range(TRIALS):
        text = chance.choice(texts)
        for _ in range(chance.randint(1, 3)):
            other, at = chance.choice(texts), chance.randrange(len(text) + 1)
            start = chance.randrange(len(other))
            part = chance.choice(["", chance.choice(marks), other[start : start + 6]])
            text = text[:at] + part + text[at + chance.randrange(3) :]
        yield text


def test_lists_of_seeds(tmp_path):
    path, accepted = tmp_path / "seeds.csv", 0
    for text in mangled(LISTS, [*'\0\n\r\t ,;|."#-:°\ufeff', "nan", "1e999"]):
        path.write_bytes(text.encode())
        try:
            points = read_seed_list(str(path)).points
        except sluice.Error as failure:
            assert "seeds.csv" in str(failure), text
            continue
        assert len(points) > 0 and np.isfinite(points).all(), text
        accepted += 1
    assert TRIALS / 20 < accepted < TRIALS


def test_functions_of_the_calculator():
    field, accepted = part_of(spec((3, 3, 3), point={"U": SWIRL, "f": "x"}), 0, 1, 0), 0
    for text in mangled(FUNCTIONS, [*'()"^*/,.-e_ [{;', "cross(", "1e999", "iHat"]):
        calculator = Algorithm("SluiceCalculator")
        calculator.take({"Function": text})
        calculator.vtk.SetInputDataObject(field)
        try:
            run(calculator.vtk, "Calculating", False)
        except sluice.Error as failure:
            assert "Function" in str(failure), text
            continue
        result = calculator.vtk.GetOutputDataObject(0).GetPointData().GetArray("Result")
        assert result.GetNumberOfTuples() == 27, text
        accepted += 1
    assert TRIALS / 50 < accepted < TRIALS
