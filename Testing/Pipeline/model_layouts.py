"""Writes a Basin as each model would. Each returns its files."""

import numpy as np
from own_files import write_netcdf

SPEED = {"units": "m s-1"}
METRES = {"units": "m"}
SINCE = {"units": "seconds since 2020-01-01"}


def padded(values, rows, columns, fill=0.0):
    """With that many more before and after, along the last two axes."""
    return np.pad(values, [(0, 0)] * (values.ndim - 2) + [rows, columns], constant_values=fill)


def positions(sea, names, dimensions, first, shape):
    """Longitudes and latitudes from the place `first`, in indices of the corners."""
    places = np.meshgrid(first[0] + np.arange(shape[-1]), first[1] + np.arange(shape[-2]))
    parts = zip(names.split(), sea.place(*places), ("degrees_east", "degrees_north"), strict=True)
    return {name: (dimensions, values, {"units": units}) for name, values, units in parts}


def dry_as(fill, values):
    return np.where(values == 0, fill, values)


def roms_variables(sea):
    grid, s_w = sea.grid, sea.LEVELS / 100
    s_rho = (s_w[1:] + s_w[:-1]) / 2
    wet = padded(sea.wet * 1.0, (1, 1), (1, 1))
    # Packing leaves such a value on land.
    u = np.where(wet[:, 1:] * wet[:, :-1], padded(grid.u, (1, 1), (0, 0)), 0.34)
    v = np.where(wet[1:] * wet[:-1], padded(grid.v, (0, 0), (1, 1)), 0.34)
    return {
        "ocean_time": ("ocean_time", sea.SECONDS, SINCE),
        "s_rho": ("s_rho", s_rho, {}),
        "s_w": ("s_w", s_w, {}),
        "Cs_r": ("s_rho", s_rho, {}),
        "Cs_w": ("s_w", s_w, {}),
        "hc": ("", 10.0, METRES),
        "Vtransform": ("", 2, {}),
        "h": ("eta_rho xi_rho", 100 + 0 * wet, METRES),
        "zeta": ("ocean_time eta_rho xi_rho", np.zeros((3, *wet.shape)), METRES),
        "mask_rho": ("eta_rho xi_rho", wet, {}),
        "u": ("ocean_time s_rho eta_u xi_u", u, SPEED),
        "v": ("ocean_time s_rho eta_v xi_v", v, SPEED),
        "w": ("ocean_time s_w eta_rho xi_rho", padded(grid.w, (1, 1), (1, 1)), SPEED),
        **positions(sea, "lon_rho lat_rho", "eta_rho xi_rho", (-0.5, -0.5), wet.shape),
        **positions(sea, "lon_psi lat_psi", "eta_psi xi_psi", (0, 0), grid.x.shape),
    }


def roms(folder, sea):
    return [write_netcdf(folder / "his.nc", roms_variables(sea))]


def roms_cut_out(folder, sea):
    """All its dimensions are as long as those of the centres."""
    variables = roms_variables(sea)
    for name, rows, columns in (("u", 0, 1), ("v", 1, 0)):
        dimensions, values, attributes = variables[name]
        variables[name] = (dimensions, padded(values, (0, rows), (0, columns), 0.34), attributes)
    shape = variables["h"][1].shape
    variables |= positions(sea, "lon_psi lat_psi", "eta_psi xi_psi", (0, 0), shape)
    return [write_netcdf(folder / "cut.nc", variables)]


def croco(folder, sea):
    """It has omega and no corners, and its grid is in another file."""
    variables = {
        name: (dimensions.replace("eta_u", "eta_rho").replace("xi_v", "xi_rho"), *rest)
        for name, (dimensions, *rest) in roms_variables(sea).items()
        if "psi" not in name
    }
    variables["omega"] = variables.pop("w")
    grid = {name: variables.pop(name) for name in ("h", "mask_rho", "lon_rho", "lat_rho")}
    return [write_netcdf(folder / "his.nc", variables), write_netcdf(folder / "grd.nc", grid)]


def nemo(folder, sea):
    """A file for each component, from the top down, with a row of land before the first."""
    grid, depths = sea.grid, np.append(-sea.LEVELS[::-1], 130)
    centres = (depths[1:] + depths[:-1]) / 2
    down = {"units": "m", "positive": "down"}
    spare = [(0, 0), (0, 1), (0, 0), (0, 0)]
    parts = {
        "U": ("uo", "depthu", centres, np.pad(padded(grid.u[:, ::-1], (1, 0), (0, 0)), spare)),
        "V": ("vo", "depthv", centres, np.pad(padded(grid.v[:, ::-1], (0, 0), (1, 0)), spare)),
        "W": ("wo", "depthw", depths[:-1], padded(grid.w[:, ::-1], (1, 0), (1, 0))),
    }
    files = []
    for point, (name, depth, levels, values) in parts.items():
        first = (0 if point == "U" else -0.5, 0 if point == "V" else -0.5)
        variables = {
            "time_counter": ("time_counter", sea.SECONDS, SINCE),
            depth: (depth, levels, down),
            name: (f"time_counter {depth} y x", values, SPEED),
            **positions(sea, "nav_lon nav_lat", "y x", first, values.shape),
        }
        files.append(write_netcdf(folder / f"grid_{point}.nc", variables))
    corners = positions(sea, "glamf gphif", "y x", (0, 0), grid.x.shape)
    return [*files, write_netcdf(folder / "coordinates.nc", corners)]


def mitgcm(folder, sea):
    """Each cell has its lower faces, and there is a row of land after the last."""
    grid, shape = sea.grid, sea.grid.x.shape
    wet = padded(np.broadcast_to(sea.wet * 1.0, (4, *sea.wet.shape)), (0, 1), (0, 1))
    levels = sea.LEVELS[::-1]
    variables = {
        "time": ("time", sea.SECONDS, SINCE),
        "Z": ("k", (levels[1:] + levels[:-1]) / 2, METRES),
        "Zp1": ("k_p1", levels, METRES),
        "hFacC": ("k j i", wet, {}),
        "UVEL": ("time k j i_g", padded(grid.u[:, ::-1], (0, 1), (0, 0)), SPEED),
        "VVEL": ("time k j_g i", padded(grid.v[:, ::-1], (0, 0), (0, 1)), SPEED),
        "WVEL": ("time k_l j i", padded(grid.w[:, :0:-1], (0, 1), (0, 1)), SPEED),
        **positions(sea, "XC YC", "j i", (0.5, 0.5), shape),
        **positions(sea, "XG YG", "j_g i_g", (0, 0), shape),
    }
    return [write_netcdf(folder / "state.nc", variables)]


def mom6(folder, sea):
    grid, depths = sea.grid, -sea.LEVELS[::-1]
    down, filled = {"units": "m", "positive": "down"}, {**SPEED, "_FillValue": 1e20}
    variables = {
        "time": ("time", sea.SECONDS, SINCE),
        "z_l": ("z_l", (depths[1:] + depths[:-1]) / 2, down),
        "z_i": ("z_i", depths, down),
        "uo": ("time z_l yh xq", dry_as(1e20, grid.u[:, ::-1]), filled),
        "vo": ("time z_l yq xh", dry_as(1e20, grid.v[:, ::-1]), filled),
        "wo": ("time z_i yh xh", grid.w[:, ::-1], SPEED),
    }
    static = {
        "wet": ("yh xh", sea.wet * 1.0, {}),
        **positions(sea, "geolon geolat", "yh xh", (0.5, 0.5), sea.wet.shape),
        **positions(sea, "geolon_c geolat_c", "yq xq", (0, 0), grid.x.shape),
    }
    return [
        write_netcdf(folder / "ocean.nc", variables),
        write_netcdf(folder / "static.nc", static),
    ]


def wrf_variables(u, v, w, heights, lon, lat, seconds):
    dates = np.datetime64("2020-01-01T00:00:00") + np.asarray(seconds, int).astype("m8[s]")
    texts = np.array([list(str(date).replace("T", "_")) for date in dates], "S1")
    plane, levels = "south_north west_east", "Time bottom_top_stag south_north west_east"
    geopotential = 9.81 * heights[:, None, None] + 0 * w
    return {
        "Times": ("Time DateStrLen", texts, {}),
        "XLONG": (f"Time {plane}", lon + 0 * w[:, 0], {"units": "degree_east"}),
        "XLAT": (f"Time {plane}", lat + 0 * w[:, 0], {"units": "degree_north"}),
        "U": ("Time bottom_top south_north west_east_stag", u, SPEED),
        "V": ("Time bottom_top south_north_stag west_east", v, SPEED),
        "W": (levels, w, SPEED),
        "PH": (levels, 0.25 * geopotential, {"units": "m2 s-2"}),
        "PHB": (levels, 0.75 * geopotential, {"units": "m2 s-2"}),
    }


def wrf(folder, sea):
    grid = sea.grid
    (_, lon, _), (_, lat, _) = positions(sea, "x y", "", (0.5, 0.5), sea.wet.shape).values()
    variables = wrf_variables(grid.u, grid.v, grid.w, sea.LEVELS, lon, lat, sea.SECONDS)
    return [write_netcdf(folder / "wrfout_d01", variables)]


def sgrid(folder, sea):
    """No name is a model's, and the cells have a row of padding before the first."""
    grid = sea.grid
    topology = {
        "cf_role": "grid_topology",
        "topology_dimension": 2,
        "node_dimensions": "mc nc",
        "face_dimensions": "m: mc (padding: low) n: nc (padding: low)",
        "vertical_dimensions": "layer: level (padding: none)",
        "node_coordinates": "east north",
    }

    def named(name, location):
        return {**SPEED, "standard_name": name, "grid": "mesh", "location": location}

    variables = {
        "mesh": ("", 0, topology),
        "time": ("time", sea.SECONDS, SINCE),
        "level": ("level", sea.LEVELS, {"units": "m", "positive": "up"}),
        "a": (
            "time layer n mc",
            padded(grid.u, (1, 0), (0, 0)),
            named("sea_water_x_velocity", "edge1"),
        ),
        "b": (
            "time layer nc m",
            padded(grid.v, (0, 0), (1, 0)),
            named("sea_water_y_velocity", "edge2"),
        ),
        "c": (
            "time level n m",
            padded(grid.w, (1, 0), (1, 0)),
            named("upward_sea_water_velocity", "face"),
        ),
        **positions(sea, "east north", "nc mc", (0, 0), grid.x.shape),
    }
    return [write_netcdf(folder / "flow.nc", variables)]


LAYOUTS = [roms, roms_cut_out, croco, nemo, mitgcm, mom6, wrf, sgrid]
