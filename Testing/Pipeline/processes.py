"""Programs and scripts that tests start."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from harness import HERE, ROOT

# Without -noreset, the server restarts between two of ParaView's connections.
XVFB = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24 -noreset"]

SCRIPT_IMPORTS = ("harness", "inputs", "outputs", "processes", "paraview.simple")


def leave_mpi():
    """pvpython has started MPI, and its settings would stop a new job from starting."""
    for name in list(os.environ):
        if name.startswith(("PMIX_", "OMPI_APP", "OMPI_MCA_ess", "OMPI_MCA_orte", "OMPI_MCA_pmix")):
            del os.environ[name]


def mpi(ranks):
    leave_mpi()
    if "SLUICE_MPIEXEC" not in os.environ:
        pytest.skip("this ParaView has no MPI")
    return [os.environ["SLUICE_MPIEXEC"], "-n", str(ranks)]


def launcher(ranks=1, symmetric=False):
    leave_mpi()
    if symmetric:
        return [*(mpi(ranks) if ranks > 1 else []), os.environ["SLUICE_PVBATCH"], "--sym"]
    if ranks == 1:
        return [os.environ["SLUICE_PVPYTHON"]]
    return [*mpi(ranks), os.environ["SLUICE_PVBATCH"]]


def complaints(text):
    """All lines but the two warnings that ParaView gives in any Catalyst run of pvbatch."""
    usual = ("ParaView has been initialized before", "New time step is not after last")
    return "\n".join(line for line in text.splitlines() if not any(part in line for part in usual))


def run(command, folder, quiet=False, **options):
    """Returns what a command prints. It must succeed, and if `quiet` complain of nothing."""
    command = [str(part) for part in command]
    done = subprocess.run(
        command, cwd=folder, text=True, capture_output=True, **{"timeout": 600, **options}
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert not quiet or not complaints(done.stderr), done.stderr
    return done.stdout


def build_example(name, folder, *options):
    paraview = f"-DParaView_DIR={os.environ['SLUICE_PARAVIEW_DIR']}"
    run(["cmake", "-G", "Ninja", paraview, *options, ROOT / "Examples" / name], folder)
    run(["cmake", "--build", "."], folder)
    return folder


def limit_file_size():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**23, 2**23))


def run_script(folder, text, ranks=1, check=True, prefix=(), **options):
    """Runs a script with this harness in other processes, and returns them once they end."""
    script = Path(folder, "script.py")
    # It gets a namespace of its own, because programmable sources fill the main one from NumPy.
    body = "".join(f"from {module} import *\n" for module in SCRIPT_IMPORTS) + text
    script.write_text(f"import sys; sys.path.insert(0, {str(HERE)!r}); exec({body!r}, {{}})")
    command = [*prefix, *launcher(ranks), str(script)]
    done = subprocess.run(
        command, cwd=folder, text=True, capture_output=True, timeout=300, **options
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done
