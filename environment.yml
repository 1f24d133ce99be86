# What `pip install .` needs, to give the Python package and the command without ParaView:
#   conda env create -f environment.yml && conda activate sluice && pip install .
name: sluice
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  - scikit-build-core
  - cxx-compiler
  - cmake
  - ninja
  - pkg-config
  - vtk
  - tbb-devel
  - numpy
  - blosc
  - expat
  - hdf5
  - jsoncpp
  - libcurl
  - libhiredis
  - libhwy
  - liblzma-devel
  - libnetcdf
  - libprotobuf
  - proj
  - udunits2
  - xxhash
  - zfp
  - zlib
  - zstd
  # For to_xarray.
  - xarray
  - netcdf4
