"""Particles that any rank can compute alike, and each rank's share of them."""

import numpy as np

FIRST_ID = 2**53 + 1


def whole(cloud, time=0):
    """Positions are an expression in `u`, uniform in the unit cube; arrays also in `p` and `i`."""
    count = eval(str(cloud["count"]), {"t": time})
    names = {**vars(np), "t": time, "i": np.arange(count), "rng": np.random.default_rng(3)}
    names["u"] = names["rng"].random((count, 3))
    names["p"] = eval(cloud["points"], names)
    arrays = {name: eval(text, names) for name, text in cloud["arrays"].items()}
    return {"points": names["p"], "id": names["i"] + FIRST_ID, **arrays}


def share(cloud, time, rank, ranks):
    """`split` is "last", "scattered", or how many ranks lie along x, y and z; 0 for the rest."""
    particles, split = whole(cloud, time), cloud["split"]
    owners = np.arange(len(particles["id"])) % ranks
    if split == "last":
        owners[:] = ranks - 1
    elif split != "scattered":
        grid = [along or ranks for along in split]
        places = np.nan_to_num(particles["points"]).clip(0, 0.999) * grid
        owners = np.ravel_multi_index(places.astype(int).T, grid)
    return {name: values[owners == rank] for name, values in particles.items()}
