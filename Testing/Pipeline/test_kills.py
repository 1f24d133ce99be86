"""Writers that are killed at random moments, on the real disk."""

import os
import random
import signal
import subprocess
import time
from collections import Counter
from itertools import product
from pathlib import Path

import pytest
from harness import BUILD, STRESS
from processes import mpi, run

PROGRAM = BUILD / "bin/SluiceWriteLoop"
KILLS = 200 if STRESS else 4
OPERATIONS = ["create 1 0 1", "append 2 1 2", "compact", "overwrite 3 5 6"]
STATES = [{}, {0: 1, 1: 1}, {0: 1, 1: 2, 2: 2}, {0: 1, 1: 2, 2: 2}, {5: 3, 6: 3}]


def start(ranks, *arguments):
    """Returns it once it is ready, with the ids of its ranks."""
    launch = [] if ranks == 1 else [*mpi(ranks), "env", "SLUICE_ON_RANKS=1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    job = subprocess.Popen([*launch, PROGRAM, *arguments], text=True, **pipes)
    assert job.stdout.readline() == "ready\n"
    tasks = Path(f"/proc/{job.pid}/task").glob("*/children")
    children = [int(child) for task in tasks for child in task.read_text().split()]
    return job, [job.pid] if ranks == 1 else children


def has_ended(process):
    try:
        status = Path(f"/proc/{process}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return True
    return "(zombie)" in status and "Threads:\t1\n" in status


def kill(job, ranks, chance):
    """One rank goes first, and the others soon after, as in a real job. Returns what it printed."""
    for rank in chance.sample(ranks, len(ranks)):
        try:
            os.kill(rank, signal.SIGKILL)
        except ProcessLookupError:
            continue
        time.sleep(chance.random() * 1e-3)
    job.kill()
    # A rank that is killed while it syncs a file keeps its lock until the disk has answered.
    deadline = time.monotonic() + 60
    while not all(map(has_ended, ranks)):
        assert time.monotonic() < deadline
        time.sleep(1e-3)
    return job.communicate(timeout=60)[0]


def stored(folder, kind):
    return dict(
        map(int, line.split()) for line in run([PROGRAM, folder, kind], folder).splitlines()
    )


def seconds_of_each(folder, kind, ranks):
    job, _ = start(ranks, folder, kind, *OPERATIONS)
    seconds = []
    for _ in OPERATIONS:
        begun = time.monotonic()
        assert job.stdout.readline() == "done\n"
        seconds.append(time.monotonic() - begun)
    job.communicate(timeout=60)
    assert stored(folder, kind) == STATES[-1]
    return seconds


@pytest.mark.parametrize(
    ("kind", "ranks"), [*product(["blocklets", "lodparticles", "patches"], [1, 4]), ("mesh", 1)]
)
def test_what_opens_afterwards_is_the_old_data_or_the_new(tmp_path, kind, ranks):
    chance, outcomes = random.Random(1), Counter()
    seconds = seconds_of_each(tmp_path, kind, ranks)
    while outcomes["cut short"] < KILLS:
        trial, victim = outcomes.total(), outcomes["cut short"] % len(OPERATIONS)
        folder = tmp_path / str(trial)
        folder.mkdir()
        job, processes = start(ranks, folder, kind, *OPERATIONS[: victim + 1])
        for _ in range(victim):
            assert job.stdout.readline() == "done\n"
        time.sleep(chance.random() * seconds[victim])
        finished = "done" in kill(job, processes, chance)
        found = stored(folder, kind)
        assert found in STATES[victim + finished : victim + 2], (trial, OPERATIONS[victim])
        outcomes["finished" if finished else "cut short"] += 1
        # This keeps the moments spread over all of the operation, whatever the machine's load.
        seconds[victim] *= 0.7 if finished else 1.05

        run([PROGRAM, folder, kind, "append 4 9"], folder)
        assert stored(folder, kind) == {**found, 9: 4}
    print(kind, ranks, dict(outcomes))


@pytest.mark.parametrize("ranks", [1, 4])
def test_a_tier_gives_no_wrong_page_afterwards(tmp_path, ranks):
    chance = random.Random(1)
    for _ in range(KILLS):
        job, processes = start(ranks, tmp_path, "tier", "fill")
        time.sleep(chance.random() * 0.02)
        assert "wrong" not in kill(job, processes, chance)
        right, wrong = map(int, run([PROGRAM, tmp_path, "tier"], tmp_path).split())
        assert right > 0 and wrong == 0
