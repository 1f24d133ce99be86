"""The manual's snippets run, its links lead somewhere, and its reference is the plugin's."""

import os
import re
import runpy
import shutil
from pathlib import Path

import foam
import numpy as np
import pytest
import servers
from currents import write_currents
from harness import BUILD, ROOT, real_data
from inputs import SWIRL, save_series, source, spec
from own_files import write_netcdf
from paraview import simple
from pictures import coloured_pixels
from processes import XVFB, leave_mpi, run, run_script

PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
NAVY = Path("/usr/share/ferret-vis/data/monthly_navy_winds.cdf")
ENDING = """
for proxy in GetSources().values():
    proxy.UpdatePipeline()
    assert proxy.GetDataInformation().GetNumberOfPoints() > 0
assert not messages.errors + messages.warnings
"""


def snippets(page, language):
    """Blocks with ./dev, cmake or mpiexec have tests of their own."""
    found = re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text(), re.S)
    return [block for block in found if language == "python" or block.startswith("sluice ")]


def provide_inputs(folder, text):
    field = spec(velocity=SWIRL, times=[0, 1])
    save_series(folder, field)
    simple.SaveData(str(folder / "run.blocklets"), source(field))
    for name in "uv":
        variables = {
            axis: (axis, np.arange(4.0), {"units": "m", "axis": axis.upper()}) for axis in "xy"
        }
        write_netcdf(
            folder / f"{name}.nc", {name: ("y x", np.ones((4, 4)), {"units": "m/s"}), **variables}
        )
    write_currents(folder / "currents.nc")
    listed = re.search(r"```csv\n(.*?)```", PAGES["trajectories.md"].read_text(), re.S)
    (folder / "seeds.csv").write_text(listed[1])
    (folder / "lofoten.csv").write_text("lon,lat,depth\n13.5,67.4,2\n")
    if "winds" in text and not NAVY.exists():
        pytest.skip("Debian's ferret-datasets is not installed")
    (folder / "winds.nc").symlink_to(NAVY)
    if "case.foam" in text:
        shutil.copytree(foam.solve_pitz_daily(folder / "solved", 40), folder, dirs_exist_ok=True)
    if "Nordic_subset" in text:
        (folder / "Nordic_subset.nc").symlink_to(real_data("models/Nordic_subset.nc"))
    if "disk_out_ref" in text:
        (folder / "disk_out_ref.ex2").symlink_to(real_data("meshes/disk_out_ref.ex2"))


@pytest.mark.parametrize("page", [p for p in PAGES if snippets(p, "python") + snippets(p, "sh")])
def test_the_snippets_run(tmp_path, page, monkeypatch):
    commands, script = "".join(snippets(page, "sh")), "".join(snippets(page, "python"))
    provide_inputs(tmp_path, commands + script)
    leave_mpi()
    monkeypatch.setenv("PATH", f"{BUILD}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONPATH", f"{BUILD}/lib/sluice/python")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    run(["sh", "-ec", commands], tmp_path)
    if not script:
        return
    with servers.nginx(tmp_path) as server:
        script = script.replace("https://example.org/run.blocklets", server.url("run.blocklets"))
        said = run_script(tmp_path, script + ENDING, prefix=XVFB if "Render" in script else ())
    if page == "openfoam.md":
        assert coloured_pixels(tmp_path / "step.png") > 10000
    if page == "roms.md":
        assert coloured_pixels(tmp_path / "lofoten.png") > 10000
    if page == "clusters.md":
        assert coloured_pixels(tmp_path / "paths.png") > 3000
    if page == "large-store.md":
        assert all(
            0 < float(read) < 15 for read in re.search(r"MB read: (.*)", said.stdout)[1].split()
        )
        assert coloured_pixels(tmp_path / "vortices.png") > 10000
    if page == "tutorial.md":
        size = sum(file.stat().st_size for file in tmp_path.glob("winds_blocklets/*"))
        assert float(said.stdout.split()[0]) < size / 100
        assert coloured_pixels(tmp_path / "coast.png") > 3000


def test_the_reference_is_current():
    made = runpy.run_path(ROOT / "Tools/reference.py")["page"]()
    assert PAGES["reference.md"].read_text() == made, "Run ./dev lint --fix"


@pytest.mark.parametrize("page", PAGES)
def test_tables_name_real_properties_and_links_lead_somewhere(page):
    text, reference = PAGES[page].read_text(), PAGES["reference.md"].read_text()
    for table in re.findall(r"^\| Property .*?(?:\n\n|\Z)", text, re.S | re.M):
        for row in table.strip().splitlines():
            for name in re.findall(r"`(\w+)`", row.split("|")[1]):
                assert f"| `{name}` |" in reference
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
