"""Writes files as users' programs do, and opens them in place."""

import netCDF4
import numpy as np
from paraview import simple


def in_place(*files, **properties):
    return simple.SluiceInPlaceReader(FileName=[str(file) for file in files], **properties)


def summary(reader):
    reader.UpdatePipelineInformation()
    return reader.GetPropertyValue("Summary")


def write_netcdf(path, variables, kind="NETCDF4", **storage):
    """Each variable is its dimensions as one string, its stored values and its attributes."""
    with netCDF4.Dataset(path, "w", format=kind) as file:
        for name, (dimensions, given, attributes) in variables.items():
            values = np.asarray(given)
            for dimension, size in zip(dimensions.split(), values.shape, strict=True):
                if dimension not in file.dimensions:
                    file.createDimension(dimension, size)
            options = storage if values.ndim == 4 else {}
            fill = attributes.get("_FillValue")
            variable = file.createVariable(
                name, values.dtype, dimensions.split(), fill_value=fill, **options
            )
            variable.set_auto_maskandscale(False)
            variable.setncatts({k: v for k, v in attributes.items() if k != "_FillValue"})
            variable[...] = values
    return path


def write_plot3d(path, zones, records, order="<", markers=False, multi=True):
    """`zones` has the sizes, and `records` lists of arrays."""

    def record(*arrays):
        body = b"".join(a.astype(a.dtype.newbyteorder(order)).tobytes() for a in arrays)
        marker = np.array(len(body), order + "i4").tobytes() if markers else b""
        return marker + body + marker

    start = record(np.array([len(zones)], "i4")) if multi else b""
    path.write_bytes(start + record(np.array(zones, "i4")) + b"".join(record(*r) for r in records))
    return path


def write_bov(path, values, **keywords):
    """`values` is indexed [k, j, i] and then by component, and fills the unit cube."""
    values.tofile(path.with_suffix(".raw"))
    header = {
        "DATA_FILE": path.with_suffix(".raw").name,
        "DATA_SIZE": " ".join(map(str, values.shape[2::-1])),
        "DATA_FORMAT": {"f4": "FLOAT", "f8": "DOUBLE", "i2": "SHORT"}[values.dtype.str[1:]],
        "DATA_ENDIAN": "BIG" if values.dtype.str[0] == ">" else "LITTLE",
        "DATA_COMPONENTS": values.shape[3] if values.ndim == 4 else 1,
        "VARIABLE": "Velocity",
        "BRICK_SIZE": "1.0 1.0 1.0",
        **keywords,
    }
    path.write_text("".join(f"{key}: {value}\n" for key, value in header.items()))
    return path
