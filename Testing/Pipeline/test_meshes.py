"""Tracing in unstructured meshes that do not change."""

import numpy as np
import pytest
from harness import STRESS, error
from inputs import scattered, seeds, source, spec, stored
from mesh_inputs import CLOSED, HELIX, SMALL_PAGES, mesh, mesh_source, on_helices
from meshes import SURFACES, VOLUMES, build
from numpy.testing import assert_allclose
from outputs import assert_empty, image, pathlines, pieces, result, streamlines, triangles
from paraview import simple
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import vtk_to_numpy

LEFT, MISSING, OUTSIDE, DURATION = 1, 9, 10, 7
FINE = {"Duration": 3, "StepSize": 0.01}
HIGHER_ORDER = [
    model.VTK_QUADRATIC_TETRA,
    model.VTK_QUADRATIC_HEXAHEDRON,
    model.VTK_QUADRATIC_WEDGE,
    model.VTK_TRIQUADRATIC_HEXAHEDRON,
    model.VTK_QUADRATIC_TRIANGLE,
    model.VTK_BIQUADRATIC_QUAD,
]


def reasons(traced):
    return set(traced.ends["ReasonForTermination"])


def assert_helices(flow, flat=False, atol=1e-9, **options):
    start, at = on_helices(flat=flat)
    traced = streamlines(flow, start, **{**FINE, **options})
    assert reasons(traced) == {DURATION}
    assert_allclose(traced.ends["points"], at(3), atol=atol, rtol=0)
    return traced


@pytest.mark.parametrize("kind", [*VOLUMES, "voxels", "collapsed", *SURFACES, "strips"])
def test_a_linear_field_is_exact_in_every_kind_of_cell(meshed, kind):
    described = mesh(kind, point={"Velocity": HELIX, "height": "x + 2 * y - z"})
    traced = assert_helices(meshed(described), described["counts"][2] == 0, SampleArrays=["height"])
    for curve in traced.curves:
        assert_allclose(curve["height"], curve["points"] @ [1, 2, -1], atol=1e-12)


@pytest.mark.parametrize("kind", HIGHER_ORDER)
def test_a_cell_of_higher_order_uses_all_its_nodes(kind):
    flat = kind in HIGHER_ORDER[-2:]
    described = mesh(kind, counts=[3, 3, 0 if flat else 2], jitter=0.2)
    described["point"] = {"Velocity": HELIX, "bowl": "x * x + y * y"}
    flow = mesh_source(described)
    assert_helices(flow, flat)
    nodes = vtk_to_numpy(build(described).GetPoints().GetData())
    at_nodes = streamlines(flow, nodes, Duration=1e-12, SampleArrays=["bowl"])
    assert_allclose(at_nodes.ends["bowl"], (nodes[:, :2] ** 2).sum(axis=1), atol=1e-9)


@pytest.mark.parametrize("integrator", ["RK2", "RK4", "RK45"])
def test_the_default_step_follows_cells_of_any_thickness(integrator):
    """The thinnest are 10^5 times as wide as they are high, and are bent far more than that."""
    warp = "vec(x, y, z ** 6 + 0.05 * (x - 0.5) * (y - 0.5))"
    velocity = "vec(1, 0.5, 0.05 * (y - 0.5 + 0.5 * (x - 0.5)))"
    layers = mesh("hexahedra", velocity, counts=[6, 6, 8], jitter=0, warp=warp)
    start = np.column_stack([np.full(6, 0.1), np.full(6, 0.5), np.geomspace(1e-3, 0.5, 6)])
    traced = streamlines(mesh_source(layers), start, Duration=0.8, Integrator=integrator)
    assert_allclose(traced.ends["points"], start + [0.8, 0.4, 0.05 * 0.4 * 0.4], atol=1e-9)
    assert traced.stats["Steps"] < 20000


@pytest.mark.parametrize("where", ["point", "cell"])
def test_the_velocity_is_continuous_across_faces(meshed, where):
    flow = meshed(
        mesh(**{where: {"Velocity": "vec(1 + sin(9 * y) / 2, cos(7 * x) / 4, x * y / 4)"}})
    )
    start = scattered(5) * [0, 0.3, 0.5] + [0, 0.3, 0]
    for curve in streamlines(flow, start, StepSize=1e-4, Duration=0.5).curves:
        assert np.abs(np.diff(curve["Velocity"], axis=0)).max() < 5e-3


def test_cell_vectors_are_exact_within_a_linear_field_or_else_constant(meshed):
    flow = meshed(mesh("tetrahedra", counts=[7, 7, 7], jitter=0.1, cell={"Velocity": HELIX}))
    start, at = on_helices()
    inner = (np.linalg.norm(start[:, :2] - 0.5, axis=1) < 0.3) & (abs(start[:, 2] - 0.35) < 0.15)
    assert_allclose(streamlines(flow, start[inner], **FINE).ends["points"], at(3)[inner], atol=1e-6)
    (curve,) = streamlines(flow, [[0.5, 0.8, 0.3]], Interpolation="Constant", **FINE).curves
    assert 10 < len(np.unique(curve["Velocity"], axis=0)) < len(curve["points"]) / 3


def test_linear_makes_the_cell_vectors_of_an_image_continuous(flow):
    cells = spec((19, 19, 19), cell={"Velocity": "vec(8.5 - j, i - 8.5, 1.8) / 18"})
    start, at = on_helices()
    high = start[:, 2] > 0.06
    traced = streamlines(flow(cells), start[high], Interpolation="Linear", **FINE)
    assert_allclose(traced.ends["points"], at(3)[high], atol=1e-9)
    holed = spec((19, 19, 19), cell={"Velocity": "vec(where(i == 8, nan, 1), 0, 0)"})
    traced = streamlines(flow(holed), scattered(5) * [0.2, 1, 1], Interpolation="Linear")
    assert reasons(traced) == {MISSING}
    assert_allclose(traced.ends["points"][:, 0], 8 / 18, atol=1e-4)


def test_constant_needs_cell_vectors(meshed):
    flow = meshed(mesh(velocity=HELIX))
    with error("Interpolation", "Velocity"):
        assert_empty(simple.SluiceStreamlines(Input=flow, Interpolation="Constant"))


@pytest.mark.parametrize("seed", range(30 if STRESS else 7))
def test_no_particle_is_lost_in_a_closed_flow(seed):
    """Some seeds are at the mesh's points, and so on its edges, faces and walls."""
    random = np.random.default_rng(seed)
    described = mesh(VOLUMES[seed % len(VOLUMES)], CLOSED, seed=seed)
    described.update(counts=random.integers(2, 7, 3).tolist(), jitter=random.choice([0, 0.2, 0.3]))
    described["dtype"] = random.choice(["float32", "float64"])
    nodes = vtk_to_numpy(build(described).GetPoints().GetData())
    start = np.concatenate([random.random((200, 3)), nodes[:100]])
    traced = streamlines(mesh_source(described), start, Duration=5, RecordEvery=0)
    assert reasons(traced) == {DURATION}


@pytest.mark.parametrize("kind", VOLUMES)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_seeds_on_the_inlet_start_and_end_on_the_outlet(kind, dtype):
    turned = "vec(0.8 * x - 0.6 * y + 5, 0.6 * x + 0.8 * y, z)"
    flow = mesh_source(mesh(kind, "vec(0.8, 0.6, 0)", warp=turned, dtype=dtype))
    _, y, z = scattered(40).T
    start = np.float32(np.column_stack([5 - 0.6 * y, 0.8 * y, z]))
    traced = streamlines(flow, [*start, [4.9, 0, 0.5]])
    assert traced.ends["ReasonForTermination"].tolist() == [LEFT] * 40 + [OUTSIDE]
    assert_allclose(traced.ends["points"][:40], start + [0.8, 0.6, 0], atol=3e-6)


@pytest.mark.parametrize("kind", ["hexahedra", "tetrahedra"])
@pytest.mark.parametrize("step", [0, 0.4])
def test_no_step_jumps_a_thin_wall(meshed, kind, step):
    """The middle layer of cells is squeezed to a thickness of 10^-5, and left out."""
    squeezed = "vec(interp(x, [0, 0.4, 0.6, 1], [0, 0.5, 0.50001, 1]), y, z)"
    wall = mesh(kind, "vec(1, 0.1, 0)", counts=[5, 4, 4], jitter=0, warp=squeezed)
    flow = meshed({**wall, "keep": "abs(x - 0.5) > 0.1"})
    traced = streamlines(flow, scattered(20) * [0.4, 0.9, 1], StepSize=step)
    assert reasons(traced) == {LEFT}
    assert_allclose(traced.ends["points"][:, 0], 0.5, atol=1e-8, rtol=0)


def test_a_particle_stops_before_missing_data(meshed):
    for where in ("point", "cell"):
        holed = {where: {"Velocity": "vec(where(abs(x - 0.5) < 0.1, nan, 1), 0, 0)"}}
        flow = meshed(mesh("hexahedra", counts=[10, 2, 2], jitter=0, **holed))
        traced = streamlines(flow, scattered(9) * [0.2, 1, 1], StepSize=0.6)
        assert reasons(traced) == {MISSING}
        assert_allclose(traced.ends["points"][:, 0], 0.35, atol=0.0502)


@pytest.mark.parametrize("kind", ["mixed", "triangles"])
def test_periodic_pairs(meshed, kind):
    flat = kind == "triangles"
    flow = meshed(mesh(kind, "vec(1, 0.3, 0)"))
    start = scattered(20) * [1, 1, 0 if flat else 1]
    traced = streamlines(flow, start, Period=[1, 1, 0], Duration=3.3)
    assert reasons(traced) == {DURATION}
    assert_allclose(traced.ends["points"], (start + [3.3, 0.99, 0]) % 1, atol=1e-9)


def test_a_surface_in_space(meshed):
    """A band round a cylinder, with the flow round it."""
    rolled = "vec(cos(5 * x), sin(5 * x), y)"
    band = mesh("triangles", "vec(-y, x, 0.1)", counts=[120, 3, 0], warp=rolled, polygonal=True)
    angles, heights = 0.2 + scattered(10)[:, 0], scattered(10)[:, 1] / 2
    start = np.column_stack([np.cos(angles), np.sin(angles), heights])
    traced = streamlines(meshed(band), start, Duration=3)
    assert reasons(traced) == {DURATION}
    wanted = np.column_stack([np.cos(angles + 3), np.sin(angles + 3), heights + 0.3])
    assert_allclose(traced.ends["points"], wanted, atol=3e-3)


def test_a_slice_of_a_volume_is_traced_in_its_plane():
    cut = simple.Slice(Input=mesh_source(mesh("tetrahedra", HELIX)))
    cut.SliceType.Origin, cut.SliceType.Normal = [0, 0, 0.4], [0, 0, 1]
    start, at = on_helices(flat=True)
    traced = streamlines(cut, start + [0, 0, 0.4], **FINE)
    assert_allclose(traced.ends["points"], at(3) + [0, 0, 0.4], atol=1e-6)


@pytest.mark.parametrize("counts", [[6, 5, 1], [6, 5, 0]], ids=["one cell thick", "flat"])
def test_a_flat_flow_has_the_ftle_of_its_plane(meshed, counts):
    """It contracts both ways, which a stretch of 1 across the plane would hide."""
    sink = "vec(0.5 - x, 1 - 2 * y, 0.3)"
    flow = meshed(mesh("hexahedra" if counts[2] else "triangles", sink, counts=counts))
    ftle = image(pieces(simple.SluiceFTLE(Input=flow, Duration=1)))
    assert ftle["FTLE"].shape[0] == 1 and ftle["Valid"].all()
    assert_allclose(ftle["FTLE"], -1, atol=1e-2)


@pytest.mark.ranks
def test_blocks_of_all_kinds_are_one_mesh_and_patches_are_not_traced(meshed):
    left = mesh_source(mesh(velocity=HELIX, warp="vec(x / 2, y, z)"))
    right = source(spec((4, 8, 3), HELIX, origin=[0.5, 0, 0], spacing=[1 / 6, 1 / 7, 1 / 2]))
    patch = mesh_source(mesh("triangles", "vec(9, 9, 9)", warp="vec(x, y, 0.3)", polygonal=True))
    assert_helices(meshed(simple.GroupDatasets(Input=[left, patch, right])))


@pytest.mark.ranks
@pytest.mark.parametrize("split", ["pieces", "ghosts", "scattered", "root", "copies"])
def test_results_do_not_depend_on_pieces_pages_budget_or_threads(path, split):
    described = mesh(cell={"Velocity": CLOSED}, point={"p": "x * y + t"}, times=[0, 0.5, 1])
    options = {"SampleArrays": ["p"], "Integrator": "RK45" if split == "ghosts" else "RK4"}
    start = np.concatenate([scattered(60), [[0.5, 0.5, 0], [0, 0, 0]]])
    wanted = pathlines(mesh_source({**described, "split": "root"}), start, **options)
    assert wanted.stats["Steps"] > 1000
    flow = mesh_source({**described, "split": split})
    pathlines(flow, start, Threads=3, **options).assert_identical(wanted)
    paged = stored(path, flow, {"MemoryBudget": 0.02}, **SMALL_PAGES)
    pathlines(paged, start, Threads=2, **options).assert_identical(wanted)


@pytest.mark.ranks
def test_the_other_analyses(meshed):
    flow = meshed(mesh(velocity=HELIX, times=[0, 1, 3]))
    start, at = on_helices(3)
    sheet = simple.SluiceStreakSurface(Input=flow, SeedSource=seeds(start), ReleaseInterval=0.25)
    corners = triangles(pieces(sheet, 3)).reshape(-1, 3)
    for end in at(3):
        assert np.linalg.norm(corners - end, axis=1).min() < 1e-5
    query = simple.SluiceSourceDestination(Input=flow, SeedSource=seeds([[0.7, 0.5, 0]]))
    query.DestinationBounds = [0, 1, 0, 1, 0.2, 1]
    assert_allclose(result(query).ends["IntegrationTime"], [2], atol=1e-6)
    ftle = simple.SluiceFTLE(Input=flow, Duration=1, SampleDimensions=[4, 4, 4])
    ftle.SampleBounds = [0.3, 0.7] * 3
    assert_allclose(image(pieces(ftle))["FTLE"], 0, atol=2e-4)


def test_inverted_and_flattened_cells_give_the_right_answer(meshed):
    for kind in ("tetrahedra", "hexahedra"):
        assert_helices(meshed(mesh(kind, HELIX, counts=[7, 7, 7], jitter=0.8)))
        flattened = "vec(where(abs(x - 0.5) < 0.2, 0.5, x), y, z)"
        assert_helices(meshed(mesh(kind, HELIX, jitter=0, warp=flattened)))


@pytest.mark.ranks
@pytest.mark.parametrize(
    ("damage", "parts"),
    [
        ("grid.InsertNextCell(10, 4, [0, 1, 2, 5000])", ["cell 120", "point 5000"]),
        ("grid.InsertNextCell(10, 4, [0, 1, 2, -1])", ["cell 120", "point -1"]),
        ("grid.InsertNextCell(12, 4, [0, 1, 2, 3])", ["cell 120", "4 points"]),
        ("grid.InsertNextCell(24, 4, [0, 1, 2, 3])", ["cell 120", "4 points"]),
        ("grid.InsertNextCell(42, id_list([2, 3, 0, 1, 7, 2, 0, 1]))", ["cell 120", "polyhedron"]),
        ("grid.GetPoints().SetPoint(7, 0, np.nan, 0)", ["cell ", "nan"]),
    ],
)
def test_a_bad_cell_is_named(path, damage, parts):
    flow = mesh_source(
        mesh("hexahedra", HELIX, split="root", then=f"if grid.GetNumberOfCells(): {damage}")
    )
    with error(*parts):
        assert_empty(
            simple.SluiceStreamlines(Input=flow, Vectors="Velocity", SeedSource=seeds(scattered(3)))
        )
    with error(*parts):
        simple.SaveData(str(path), flow)
    assert not path.exists()
