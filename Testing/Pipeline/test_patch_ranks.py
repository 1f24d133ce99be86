"""Patches from other numbers of ranks, and the program that compares ways of writing them."""

import subprocess

import numpy as np
from harness import BUILD, STRESS
from inputs import source, spec
from outputs import image, pieces
from paraview import simple
from processes import launcher, run_script

UNEVEN = spec((70, 66, 50), point={"f": "x + sin(i * j * k) * exp(-9 * (x + y + z))"})

WRITE = """
for codec, split in (("WaveletZFP", "ghosts"), ("Predictive", "pieces")):
    options = dict(Codec=codec, Tolerance=1e-4, PatchSize=[8, 8, 8], FileCount=RANKS)
    SaveData(f"{{codec}}{{RANKS}}.patches", source({{**{field!r}, "split": split}}), **options)
assert not messages.errors
"""


def test_values_do_not_depend_on_the_ranks_and_files_are_even(tmp_path):
    counts = 1, 3, 16 if STRESS else 5
    for ranks in counts:
        run_script(tmp_path, WRITE.format(field=UNEVEN), ranks)
    for codec in ("WaveletZFP", "Predictive"):
        found = [
            image(pieces(simple.OpenDataFile(str(tmp_path / f"{codec}{ranks}.patches"))))["f"]
            for ranks in counts
        ]
        assert found[0].tobytes() == found[1].tobytes() == found[2].tobytes()
        sizes = [
            file.stat().st_size for file in tmp_path.glob(f"{codec}{counts[-1]}_patches/*.levels")
        ]
        assert len(sizes) == counts[-1] and abs(sizes / np.mean(sizes) - 1).max() < len(sizes) / 80


def test_the_micro_benchmark_balances_a_measured_load_and_cleans_up(tmp_path):
    simple.SaveData(
        str(tmp_path / "run.patches"), source(UNEVEN), Tolerance=1e-4, PatchSize=[16] * 3
    )
    program = BUILD / "bin/sluice-iobench"
    command = [*launcher(4)[:-1], program, "run.patches", "out", "--mib", "1", "--files"]
    done = subprocess.run(
        [*command, "2"], cwd=tmp_path, text=True, capture_output=True, timeout=120
    )
    lines = done.stdout.splitlines()
    assert len(lines) == 6 and done.returncode == 0, done.stderr
    unbalanced, balanced = (float(line.split()[-2]) for line in lines[-2:])
    assert 2 <= balanced < min(unbalanced, 2.2)
    assert list((tmp_path / "out").iterdir()) == []
    done = subprocess.run(
        [*command, "5"], cwd=tmp_path, text=True, capture_output=True, timeout=120
    )
    assert done.returncode != 0 and "--files must be a whole number from 1 to 4" in done.stderr
