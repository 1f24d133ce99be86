"""Fields of every kind to cut, probe and derive from, and comparisons with ParaView's filters."""

from collections import Counter

import numpy as np
from grids import WARP
from inputs import source, spec, stored, zones
from mesh_inputs import SMALL_PAGES, mesh, mesh_source
from outputs import joined, pieces, triangles

ARRAYS = {
    "point": {
        "f": "sin(5 * x + 0.3) * cos(4 * y + t) + z * z",
        "U": "vec(sin(3 * y) + z, x * z - y * y, cos(2 * x + y) * z)",
    },
    "cell": {"c": "x * x + sin(3 * y) - z", "W": "vec(y * z, x * x, z - x * y)"},
}
POINTS = (12, 10, 9)
TURN = [[0.8, -0.6, 0], [0.6, 0.8, 0], [0, 0, 1]]
BULGE = "vec(x + 0.03 * sin(2 * pi * x) * sin(6 * y), y + 0.05 * sin(2 * pi * x) * sin(pi * y), z)"
HALF = {"spacing": [0.5 / 11, 1 / 9, 1 / 8], **ARRAYS}
STRUCTURED = {
    "image": spec(POINTS, **ARRAYS),
    "rectilinear": spec(
        POINTS, coordinates=[(np.linspace(0, 1, n) ** 1.5).tolist() for n in POINTS], **ARRAYS
    ),
    "curvilinear": spec(POINTS, warp=WARP, **ARRAYS),
    "zones": zones(
        left=spec(POINTS, **HALF), right=spec(POINTS, origin=[0.5, 0, 0], warp=BULGE, **HALF)
    ),
}
FIELDS = {
    **STRUCTURED,
    "tetrahedra": mesh("tetrahedra", **ARRAYS),
    "hexahedra": mesh("hexahedra", split="ghosts", **ARRAYS),
}


def source_of(field):
    return mesh_source(field) if "kind" in field else source(field)


def on_one_rank(field):
    """For ParaView's filters, whose results at the edges of pieces depend on ghost cells."""
    return source_of(field if "zones" in field else {**field, "split": "root"})


def given(way, folder, field, **options):
    """In memory, or stored in pages of a few cells."""
    if way == "in memory":
        return source_of(field)
    path = folder / f"{len(list(folder.iterdir()))}.blocklets"
    return stored(path, source_of(field), **{**SMALL_PAGES, **options})


def leaves(proxy, time=None):
    """What the ranks hold of an output, block by block."""
    parts = [
        leaf for part in pieces(proxy, time) for leaf in part.get("blocks", {0: part}).values()
    ]
    return [part for part in parts if part["count"]]


def points_of(parts):
    return np.concatenate([part["points"] for part in parts]).astype(float)


def nearest(points, others):
    """For each point, the place of the nearest of the others, and how far that is."""
    distances = np.linalg.norm(points[:, None] - others, axis=2)
    return distances.argmin(1), distances.min(1)


def area(parts):
    """Polygons count as fans."""
    fans = np.array(
        [
            part["points"][ids[[0, at - 1, at]]]
            for part in parts
            for ids in part["polys"]
            for at in range(2, len(ids))
        ],
        float,
    )
    return (
        np.linalg.norm(np.cross(fans[:, 1] - fans[:, 0], fans[:, 2] - fans[:, 0]), axis=1).sum() / 2
    )


def assert_same_surface(found, wanted, names, share=1e-5):
    """The same points with the same values. Triangles may differ where a cell leaves a choice."""
    match, distances = nearest(points_of(found), points_of(wanted))
    assert distances.max() < 1e-6
    assert nearest(points_of(wanted), points_of(found))[1].max() < 1e-6
    for name in names:
        values = joined(wanted, "point")[name][match]
        np.testing.assert_allclose(joined(found, "point")[name], values, atol=1e-5, err_msg=name)
    np.testing.assert_allclose(area(found), area(wanted), rtol=share)


def open_edges(parts):
    """The edges that only one triangle has. Points match only if they do to the bit."""
    faces = [[tuple(corner) for corner in face] for face in triangles(parts) + 0.0]
    assert all(len(set(face)) == 3 for face in faces)
    assert len({frozenset(face) for face in faces}) == len(faces)
    edges = Counter(frozenset(pair) for a, b, c in faces for pair in ((a, b), (b, c), (c, a)))
    return np.array([list(edge) for edge, uses in edges.items() if uses % 2]).reshape(-1, 2, 3)


def assert_ends_only_at_the_cube(parts):
    ends = open_edges(parts)
    assert ((abs(ends) < 1e-9).all(1) | (abs(ends - 1) < 1e-9).all(1)).any(1).all()
