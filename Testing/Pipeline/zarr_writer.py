"""Writes NetCDF files as Zarr with xarray, in its own Python: zarr_writer.py FOLDER FILE..."""

import sys
import warnings
from pathlib import Path

import numcodecs
import xarray
from zarr import codecs

KINDS = {
    "2": (2, True, {}),
    "2-zstd": (2, False, {"compressors": [numcodecs.Zstd()]}),
    "2-gzip": (2, True, {"compressors": [numcodecs.GZip()]}),
    "2-zlib": (2, True, {"compressors": [numcodecs.Zlib()]}),
    "2-shuffle": (2, True, {"filters": [numcodecs.Shuffle(2)], "compressors": [numcodecs.Zlib()]}),
    "2-lzma": (2, True, {"compressors": [numcodecs.LZMA()]}),
    "3": (3, True, {}),
    "3-raw": (3, False, {"compressors": None}),
    "3-gzip": (3, True, {"compressors": [codecs.GzipCodec()]}),
    "3-blosc": (3, True, {"compressors": [codecs.BloscCodec(shuffle="bitshuffle")]}),
    "3-shards": (3, True, {"shards": (2, 2, 16, 24)}),
}

warnings.simplefilter("ignore")
for number, file in enumerate(map(Path, sys.argv[2:])):
    data = xarray.open_dataset(file)
    for kind, (version, consolidated, encoding) in (
        KINDS.items() if number == 0 else [("3", KINDS["3"])]
    ):
        for name in [name for name in data.data_vars if data[name].ndim == 4]:
            kept = ("dtype", "scale_factor", "add_offset", "_FillValue")
            packing = {key: value for key, value in data[name].encoding.items() if key in kept}
            data[name].encoding = {"chunks": (1, 2, 8, 8), **packing, **encoding}
        store = Path(sys.argv[1], f"{file.stem}-{kind}.zarr")
        data.to_zarr(store, zarr_format=version, consolidated=consolidated)
