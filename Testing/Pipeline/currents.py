"""A small ocean model's file, whose paths are known, and a way to read trajectories."""

import netCDF4
import numpy as np
from own_files import write_netcdf

EAST = 0.5
DEGREES_PER_DAY = np.degrees(EAST * 86400 / 6371e3)


def write_currents(path, days=(0, 1, 2, 3), calendar="standard"):
    """Water flows east, twice as fast at a depth of 100 m. Days count from 2020-02-28."""
    lon, lat, depth = np.arange(-10.0, 11), np.arange(-5.0, 6), np.array([0.0, 100])
    u = np.zeros((len(days), 2, 11, 21)) + EAST * (1 + depth / 100)[:, None, None]
    speed = {"units": "m/s"}
    variables = {
        "time": (
            "time",
            np.array(days, float),
            {"units": "days since 2020-02-28", "calendar": calendar},
        ),
        "depth": ("depth", depth, {"units": "m", "positive": "down"}),
        "lat": ("lat", lat, {"units": "degrees_north"}),
        "lon": ("lon", lon, {"units": "degrees_east"}),
        "uo": ("time depth lat lon", u, {**speed, "standard_name": "eastward_sea_water_velocity"}),
        "vo": (
            "time depth lat lon",
            0 * u,
            {**speed, "standard_name": "northward_sea_water_velocity"},
        ),
    }
    return write_netcdf(path, variables)


def read_trajectories(path):
    with netCDF4.Dataset(path) as file:
        file.set_auto_mask(False)
        return {name: variable[...] for name, variable in file.variables.items()}


def attributes_of(path, name):
    with netCDF4.Dataset(path) as file:
        return vars(file[name]) if name else vars(file)
