# Fails if an include points the wrong way. Run as: cmake -DROOT=<checkout> -P CheckLayering.cmake
cmake_minimum_required(VERSION 3.21)

# Each may include itself and those before it. The four modules may not include each other.
set(layers Base Parallel Remote Grid Mesh Codec Store Paging Caching Sources ParticleFiles Trajectories
  Inspection Kernel Geometry Scheduling Analyses Pipeline)
# A library's headers stay behind one component.
set(private_libraries "mpi.h=Core/Parallel/Mpi" "zfp.h=Core/Codec/" "zstd.h=Core/Base/Zstd"
  "hwy/=Core/((Kernel|Geometry)/.*(-inl|Stepping)|Codec/VectorLoops)" "xxh=Core/Base/Hash" "curl/=Core/Remote/Curl"
  "hiredis=Core/Caching/RedisTier" "hdf5.h=Core/Base/Hdf5Id" "netcdf=Core/(Sources/InPlace|Trajectories)/Netcdf"
  "proj=Core/Sources/InPlace/Cf/Projection" "udunits=Core/Base/Units"
  "blosc=Core/Sources/InPlace/Zarr/ZarrCodecs" "zlib=Core/Sources/InPlace/Zarr/ZarrCodecs"
  "json/=Core/Sources/InPlace/Zarr/ZarrMetadata")

file(GLOB_RECURSE files RELATIVE "${ROOT}"
  "${ROOT}/Core/*.h" "${ROOT}/Core/*.cxx" "${ROOT}/Readers/*.h" "${ROOT}/Readers/*.cxx"
  "${ROOT}/Filters/*.h" "${ROOT}/Filters/*.cxx" "${ROOT}/Writers/*.h" "${ROOT}/Writers/*.cxx"
  "${ROOT}/FieldFilters/*.h" "${ROOT}/FieldFilters/*.cxx")
if (NOT files)
  message(FATAL_ERROR "No sources under ${ROOT}")
endif ()

foreach (file IN LISTS files)
  string(REGEX MATCH "^(Core/)?([A-Za-z]+)/" unused "${file}")
  set(folder "${CMAKE_MATCH_2}")
  list(FIND layers "${folder}" level)
  if (level EQUAL -1 AND file MATCHES "^Core/")
    message(SEND_ERROR "${file} is in a folder that has no place among the layers")
  endif ()
  file(STRINGS "${ROOT}/${file}" includes REGEX "^#include")
  foreach (line IN LISTS includes)
    set(allowed TRUE)
    if (line MATCHES "\"Core/([A-Za-z]+)/")
      list(FIND layers "${CMAKE_MATCH_1}" included_level)
      if (level GREATER -1 AND included_level GREATER level)
        set(allowed FALSE)
      endif ()
    elseif (line MATCHES "\"(Readers|Filters|FieldFilters|Writers)/")
      string(COMPARE EQUAL "${CMAKE_MATCH_1}" "${folder}" allowed)
    elseif (line MATCHES "[<\"]vtk" AND level GREATER -1)
      string(COMPARE EQUAL "${folder}" Pipeline allowed)
    endif ()
    # Nothing outside a geometry knows which kind it is.
    if (line MATCHES "Core/Geometry/" AND NOT line MATCHES "Core/Geometry/Geometry.h"
        AND NOT folder STREQUAL Geometry)
      set(allowed FALSE)
    endif ()
    foreach (rule IN LISTS private_libraries)
      string(REPLACE "=" ";" rule "${rule}")
      list(GET rule 0 header)
      list(GET rule 1 owner)
      if (line MATCHES "<${header}" AND NOT file MATCHES "^${owner}")
        set(allowed FALSE)
      endif ()
    endforeach ()
    if (NOT allowed)
      message(SEND_ERROR "${file} may not have: ${line}")
    endif ()
  endforeach ()
endforeach ()
