# rattler-build build --recipe packaging/conda -c conda-forge
package:
  name: sluice
  version: 0.1.0

source:
  path: ../..

build:
  number: 0
  # The generator is otherwise Make, on one core.
  script: CMAKE_GENERATOR=Ninja CMAKE_PREFIX_PATH=$PREFIX python -m pip install . --no-deps --no-build-isolation
  python:
    entry_points:
      - sluice = sluice.command.main:start

requirements:
  build:
    - cxx-compiler
    - cmake
    - ninja
    - pkg-config
  host:
    - python
    - pip
    - scikit-build-core
    - vtk
    - vtk-base
    - tbb-devel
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
  run:
    - python
    - numpy
    - libstdcxx
    - ${{ pin_compatible("vtk-base", upper_bound="x.x.x") }}
    - ${{ pin_compatible("udunits2") }}

tests:
  - python:
      imports:
        - sluice.tracing
  - script:
      - sluice --version

about:
  summary: Traces flow data that is too big for memory
  license: BSD-3-Clause
  license_file: LICENSE
