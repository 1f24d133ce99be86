# Everything here but Pipeline, which is a VTK module, builds without VTK.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cxx)
# Those that depend on an optional library are added below.
list(FILTER sources EXCLUDE REGEX
  "^Pipeline/|/(MpiCommunicator|Curl[A-Za-z]+|RedisTier|Netcdf(File|Trajectories)|No(Curl|Redis|Netcdf[A-Za-z]*))\\.cxx$")
add_library(SluiceCore SHARED ${sources})
add_library(Sluice::Core ALIAS SluiceCore)

add_library(SluiceMessages OBJECT)
foreach (proto IN ITEMS Core/Store/Store Core/Caching/Hints Core/Caching/Peers Core/Sources/Blocklets/Field
                       Core/ParticleFiles/Particles Core/Sources/Patches/Patches)
  add_custom_command(
    OUTPUT "${PROJECT_BINARY_DIR}/generated/${proto}.pb.cc" "${PROJECT_BINARY_DIR}/generated/${proto}.pb.h"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${PROJECT_BINARY_DIR}/generated"
    COMMAND protobuf::protoc "--cpp_out=${PROJECT_BINARY_DIR}/generated" "${proto}.proto"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    DEPENDS "${PROJECT_SOURCE_DIR}/${proto}.proto"
    VERBATIM)
  target_sources(SluiceMessages PRIVATE "${PROJECT_BINARY_DIR}/generated/${proto}.pb.cc")
endforeach ()
target_include_directories(SluiceMessages SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/generated")
target_link_libraries(SluiceMessages PUBLIC protobuf::libprotobuf-lite)
set_target_properties(SluiceMessages PROPERTIES POSITION_INDEPENDENT_CODE ON)

target_include_directories(SluiceCore PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_link_libraries(SluiceCore
  PUBLIC Threads::Threads
  PRIVATE SluiceMessages hwy::hwy zfp::zfp hdf5::hdf5 PkgConfig::zstd PkgConfig::xxhash
          PkgConfig::proj "${udunits_LIBRARY}" PkgConfig::blosc PkgConfig::jsoncpp PkgConfig::zlib
          ${CMAKE_DL_LIBS})
target_include_directories(SluiceCore SYSTEM PRIVATE "${udunits_INCLUDE_DIR}")
target_compile_definitions(SluiceCore PRIVATE
  $<$<BOOL:${SLUICE_HAVE_XXH_DISPATCH}>:SLUICE_HAVE_XXH_DISPATCH>)
# If the compiler fused multiplies and adds as it liked, two copies of a loop could round differently.
target_compile_options(SluiceCore PRIVATE -ffp-contract=off -fno-math-errno)
sluice_enable_warnings(SluiceCore)

if (PARAVIEW_USE_MPI)
  target_sources(SluiceCore PRIVATE Parallel/MpiCommunicator.cxx)
  target_link_libraries(SluiceCore PRIVATE MPI::MPI_C)
  target_compile_definitions(SluiceCore PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif ()

if (SLUICE_HAVE_CURL)
  target_sources(SluiceCore PRIVATE Remote/CurlClient.cxx Remote/CurlTransfer.cxx)
  target_link_libraries(SluiceCore PRIVATE PkgConfig::CURL)
else ()
  target_sources(SluiceCore PRIVATE Remote/NoCurl.cxx)
endif ()

if (SLUICE_HAVE_HIREDIS)
  target_sources(SluiceCore PRIVATE Caching/RedisTier.cxx)
  target_link_libraries(SluiceCore PRIVATE PkgConfig::HIREDIS)
else ()
  target_sources(SluiceCore PRIVATE Caching/NoRedis.cxx)
endif ()

if (SLUICE_HAVE_NETCDF)
  target_sources(SluiceCore PRIVATE Sources/InPlace/Netcdf/NetcdfFile.cxx
    Trajectories/NetcdfTrajectories.cxx)
  target_link_libraries(SluiceCore PRIVATE PkgConfig::NETCDF)
else ()
  target_sources(SluiceCore PRIVATE Sources/InPlace/Netcdf/NoNetcdf.cxx
    Trajectories/NoNetcdfTrajectories.cxx)
endif ()

if (CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_compile_options(SluiceCore PRIVATE -fno-semantic-interposition)
  target_link_options(SluiceCore PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:-Bsymbolic-functions)
endif ()

# Highway includes a kernel's file in itself.
set(kernels Geometry/Lattice/LatticeStepping.cxx Geometry/Curvilinear/CurvilinearStepping.cxx
  Geometry/Staggered/StaggeredStepping.cxx Geometry/Unstructured/MeshStepping.cxx
  Kernel/Physics/BodyStepping.cxx)
set_source_files_properties(Codec/VectorLoops.cxx ${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# With a fuzzer's instruments, optimizing them for every instruction set would take many minutes each.
if (CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS "-O0;-DHWY_COMPILE_ONLY_STATIC")
endif ()
sluice_join_sources(SluiceCore)

set_target_properties(SluiceCore PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${SLUICE_PLUGIN_DIR}")
install(TARGETS SluiceCore LIBRARY DESTINATION "${SLUICE_PLUGIN_DIR}")
