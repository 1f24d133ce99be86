"""What the tests of particle files share."""

import h5py
import numpy as np
from clouds import whole
from harness import call_on_ranks
from inputs import set_properties
from outputs import pieces, statistics
from paraview import simple

MIB = 2**20


def cloud(count=5000, points="u", split=(0, 1, 1), times=(), arrays=None, **options):
    arrays = {"v": "(p * p + t).astype(float32)"} if arrays is None else arrays
    described = {"count": count, "points": points, "split": split, "arrays": arrays}
    return {**described, "times": list(times), **options}


def cloud_source(described):
    return simple.ProgrammableSource(
        ScriptRequestInformation=call_on_ranks("advertise_times", described["times"]),
        Script=call_on_ranks("compute_cloud", described),
    )


def saved(path, described, **options):
    simple.SaveData(str(path), cloud_source(described), **options)
    return simple.SluiceParticleReader(FileName=str(path))


def gathered(parts):
    """All ranks' particles, in the order of their ids if they have them."""
    full = [part for part in parts if part["count"]] or parts[:1]
    found = {name: np.concatenate([p["point"][name] for p in full]) for name in full[0]["point"]}
    found["points"] = np.concatenate([part["points"] for part in full])
    order = np.argsort(found["id"]) if "id" in found else np.lexsort(found["points"].T)
    return {name: values[order] for name, values in found.items()}


def default_paths(flow):
    """The points of the pathlines that Apply gives, once the reader is shown."""
    flow.UpdatePipeline()
    return gathered(pieces(simple.SluicePathlines(Input=flow)))


def shown(reader, time=None, **properties):
    """The particles and the field data."""
    set_properties(reader, properties)
    parts = pieces(reader, time)
    return gathered(parts), statistics(parts)


def assert_same(found, wanted, chosen=...):
    assert found.keys() == wanted.keys()
    for name, values in wanted.items():
        assert (found[name].dtype, found[name].shape) == (values.dtype, values[chosen].shape), name
        assert found[name].tobytes() == values[chosen].tobytes(), name


def assert_holds_cloud(reader, described, time=None):
    assert_same(shown(reader, time)[0], whole(described, time or 0))


def data_files(path):
    files = path.with_name(path.stem + "_lodparticles").glob("*.h5part")
    return sorted(files, key=lambda file: [int(number) for number in file.stem.split("-")[1:]])


def file_points(path):
    """Each data file's positions, as h5py reads them."""
    found = []
    for file in data_files(path):
        with h5py.File(file) as opened:
            found.append(np.stack([opened["Step#0"][axis][:] for axis in "xyz"], -1))
    return found


def assert_disjoint(groups):
    for at, one in enumerate(groups):
        for other in groups[:at]:
            assert (one.max(0) < other.min(0)).any() or (other.max(0) < one.min(0)).any()
