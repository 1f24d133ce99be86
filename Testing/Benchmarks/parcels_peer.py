"""Times Parcels in its compiled mode, from opening the files. It takes JSON and prints JSON."""

import json
import logging
import sys
import time
import warnings
from typing import Any

import netCDF4
import numpy as np
import parcels

Json = dict[str, Any]


def regular(work: Json) -> Any:
    fields = parcels.FieldSet.from_netcdf(
        work["files"],
        dict(zip("UV", work["components"], strict=True)),
        {"lon": "lon", "lat": "lat", "time": "time"},
    )
    if work.get("is_global"):
        fields.add_periodic_halo(zonal=True)
    return fields


def nemo(work: Json) -> Any:
    (grid,) = (file for file in work["files"] if file.endswith("coordinates.nc"))
    files = {
        name: {"lon": grid, "lat": grid, "data": [f for f in work["files"] if f[-4] == name]}
        for name in "UV"
    }
    dimensions = {"lon": "glamf", "lat": "gphif", "time": "time_counter"}
    # These are the top layer of uo and vo, which it fails to open from just two files each.
    return parcels.FieldSet.from_nemo(files, {"U": "uos", "V": "vos"}, dimensions)


def croco(work: Json) -> Any:
    (file,) = work["files"]
    names = {"U": "u", "V": "v", "W": "w", "H": "h", "Zeta": "zeta", "Cs_w": "Cs_w"}
    plane = {"lon": "x_rho", "lat": "y_rho"}
    dimensions = {name: {**plane, "depth": "s_w", "time": "time"} for name in "UVW"}
    dimensions |= {"H": plane, "Zeta": {**plane, "time": "time"}, "Cs_w": {"depth": "s_w"}}
    with netCDF4.Dataset(file) as opened:
        hc = float(opened["hc"][...])
    return parcels.FieldSet.from_croco(
        file, names, dimensions, allow_time_extrapolation=True, mesh="flat", hc=hc
    )


def peninsula(work: Json) -> Any:
    return parcels.FieldSet.from_parcels(
        work["files"][0][:-4], mesh="flat", allow_time_extrapolation=True
    )


def drop_those_that_leave(particle: Any, fieldset: Any, time: float) -> None:
    if particle.state >= 50:
        particle.delete()


def main() -> None:
    work = json.loads(sys.argv[1])
    warnings.simplefilter("ignore")
    logging.disable(logging.INFO)
    lon, lat, z = np.fromfile(work["seeds"]).reshape(-1, 3).T
    start = time.perf_counter()
    opener = {"regular": regular, "nemo": nemo, "croco": croco, "peninsula": peninsula}
    fields = opener[work["model"]](work)
    kernels = [drop_those_that_leave]
    if "diffusivity" in work:
        for name in ("Kh_zonal", "Kh_meridional"):
            fields.add_constant_field(name, work["diffusivity"], mesh="spherical")
        kernels.insert(0, parcels.DiffusionUniformKh)
    is_deep = work["model"] == "croco"
    particles = parcels.ParticleSet(
        fields,
        parcels.JITParticle,
        lon=lon,
        lat=lat,
        depth=z if is_deep else None,
        lonlatdepth_dtype=np.float64,
    )
    first = particles.id[0]
    motion = parcels.AdvectionRK4_3D if is_deep else parcels.AdvectionRK4
    # Compiling is left out of its time.
    compiling = 0.0
    compile_kernel = parcels.kernel.Kernel.compile

    def timed_compile(*arguments: Any, **options: Any) -> None:
        nonlocal compiling
        before = time.perf_counter()
        compile_kernel(*arguments, **options)
        compiling += time.perf_counter() - before

    parcels.kernel.Kernel.compile = timed_compile
    particles.execute(
        [motion, *kernels], runtime=work["duration"], dt=work["step"], verbose_progress=False
    )
    seconds = time.perf_counter() - start - compiling
    ends = np.full((len(lon), 3), np.nan)
    depth = particles.depth_nextloop if is_deep else z[particles.id - first]
    ends[particles.id - first] = np.stack(
        [particles.lon_nextloop, particles.lat_nextloop, depth], -1
    )
    ends.tofile(work["ends"])
    print(json.dumps({"seconds": seconds}))


if __name__ == "__main__":
    main()
