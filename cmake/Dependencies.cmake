# Finds every library, and names all that are missing at once.

# Without this, CMake picks a different HDF5 from the one ParaView was built with.
set(HDF5_PREFER_PARALLEL ON)

# With no components, ParaView would demand Qt, GDAL and FFmpeg.
find_package(ParaView QUIET COMPONENTS RemotingCore)
find_package(Threads REQUIRED)
find_package(Protobuf QUIET)
find_package(HDF5 QUIET COMPONENTS C)
find_package(hwy CONFIG QUIET)
find_package(zfp CONFIG QUIET)
find_package(PkgConfig QUIET)
if (PkgConfig_FOUND)
  pkg_check_modules(zstd QUIET IMPORTED_TARGET libzstd)
  pkg_check_modules(xxhash QUIET IMPORTED_TARGET libxxhash>=0.8)
endif ()

set(missing "")
macro(sluice_require found what)
  if (NOT ${found})
    string(APPEND missing "  ${what}\n")
  endif ()
endmacro()

sluice_require(ParaView_FOUND
  "ParaView 5.11 or later with its headers; set ParaView_DIR (Debian: paraview-dev). ${ParaView_NOT_FOUND_MESSAGE}")
sluice_require(Protobuf_LITE_LIBRARY "Protocol Buffers (Debian: libprotobuf-dev)")
sluice_require(Protobuf_PROTOC_EXECUTABLE "protoc (Debian: protobuf-compiler)")
sluice_require(HDF5_FOUND "the HDF5 that ParaView uses (Debian: libhdf5-openmpi-dev)")
sluice_require(hwy_FOUND "Highway (Debian: libhwy-dev)")
sluice_require(zfp_FOUND "ZFP (Debian: libzfp-dev)")
sluice_require(PkgConfig_FOUND "pkg-config (Debian: pkg-config)")
sluice_require(zstd_FOUND "zstd (Debian: libzstd-dev)")
sluice_require(xxhash_FOUND "xxHash 0.8 or later (Debian: libxxhash-dev)")
if (PARAVIEW_USE_MPI)
  find_package(MPI QUIET COMPONENTS C)
  sluice_require(MPI_C_FOUND "the MPI that ParaView uses (Debian: libopenmpi-dev)")
endif ()
if (BUILD_TESTING)
  find_package(GTest CONFIG QUIET)
  find_package(rapidcheck CONFIG QUIET)
  sluice_require("TARGET;GTest::gmock"
    "GoogleTest, or -DBUILD_TESTING=OFF (Debian: libgtest-dev libgmock-dev)")
  sluice_require(rapidcheck_FOUND "RapidCheck, or -DBUILD_TESTING=OFF (Debian: librapidcheck-dev)")
endif ()
if (missing)
  message(FATAL_ERROR "Sluice needs these, and they were not found:\n${missing}")
endif ()

# Sets SLUICE_HAVE_<name>, and makes the target PkgConfig::<name>.
function(sluice_find_optional name module otherwise)
  set(SLUICE_HAVE_${name} OFF PARENT_SCOPE)
  if (NOT SLUICE_USE_${name})
    return()
  endif ()
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module})
  set(SLUICE_HAVE_${name} ${${name}_FOUND} PARENT_SCOPE)
  if (NOT ${name}_FOUND)
    message(WARNING "Without ${module} ${otherwise}")
  endif ()
endfunction()

sluice_find_optional(CURL libcurl>=7.68 "(Debian: libcurl4-openssl-dev), URLs cannot be opened.")
sluice_find_optional(HIREDIS hiredis "(Debian: libhiredis-dev), CacheService only gives a warning.")
sluice_find_optional(NETCDF netcdf>=4.8 "(Debian: libnetcdf-dev), NetCDF cannot be read in place.")

# Some builds of xxHash can choose their vector instructions at run time.
include(CheckSymbolExists)
include(CMakePushCheckState)
cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::xxhash)
check_symbol_exists(XXH3_64bits_withSeed_dispatch "xxh_x86dispatch.h" SLUICE_HAVE_XXH_DISPATCH)
cmake_pop_check_state()
