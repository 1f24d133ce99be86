# Everything here but Pipeline, which is a VTK module, builds without VTK.
add_library(SluiceCore SHARED
  Base/Descriptor.cxx
  Base/Environment.cxx
  Base/Error.cxx
  Base/Hash.cxx
  Base/LocalFileSystem.cxx
  Base/Memory.cxx
  Base/SealedFile.cxx
  Base/ThreadTeam.cxx
  Base/Words.cxx
  Base/Zstd.cxx
  Parallel/Communicator.cxx
  Parallel/Job.cxx
  Remote/ContentRange.cxx
  Remote/Origin.cxx
  Remote/Url.cxx
  Grid/Bounds.cxx
  Grid/BoundsTree.cxx
  Grid/Box.cxx
  Grid/Catalog.cxx
  Grid/ChunkPlan.cxx
  Grid/Conventions.cxx
  Grid/Globe.cxx
  Grid/Grid.cxx
  Grid/Hexahedron.cxx
  Grid/Join.cxx
  Grid/Lattice.cxx
  Grid/MissingValues.cxx
  Grid/Tiling.cxx
  Grid/Times.cxx
  Codec/BoundedZfp.cxx
  Codec/ExactLevels.cxx
  Codec/PageCodec.cxx
  Codec/PatchCodec.cxx
  Codec/PredictiveLevels.cxx
  Codec/VectorLoops.cxx
  Codec/WaveletLevels.cxx
  Codec/ZfpStream.cxx
  Store/Compaction.cxx
  Store/Layout.cxx
  Store/Lookup.cxx
  Store/StoreFiles.cxx
  Store/StoreReader.cxx
  Store/StoreWriter.cxx
  Store/TableReader.cxx
  Store/TableWriter.cxx
  Store/Transaction.cxx
  Tiers/GuardedTier.cxx
  Tiers/LocalTier.cxx
  Tiers/RedisAddress.cxx
  Tiers/RingIndex.cxx
  Tiers/TierChain.cxx
  Paging/BoxExchange.cxx
  Paging/FrameArena.cxx
  Paging/GridSurvey.cxx
  Paging/HeldSteps.cxx
  Paging/HintFile.cxx
  Paging/HintGraph.cxx
  Paging/HintedPages.cxx
  Paging/Pace.cxx
  Paging/PageCache.cxx
  Paging/PageWindow.cxx
  Paging/Pager.cxx
  Paging/PagerFrames.cxx
  Paging/PagerReaders.cxx
  Paging/PieceSource.cxx
  Paging/ReadBox.cxx
  Paging/Site.cxx
  Paging/Tiles.cxx
  Paging/WishList.cxx
  Hierarchy/Hierarchy.cxx
  Hierarchy/HierarchyOptions.cxx
  Hierarchy/PageOwner.cxx
  Hierarchy/PeerCache.cxx
  Hierarchy/Staging.cxx
  Hierarchy/TieredSource.cxx
  Blocklets/BlockletStore.cxx
  Blocklets/FieldSeries.cxx
  Blocklets/FieldWriter.cxx
  Blocklets/Messages.cxx
  Blocklets/Preview.cxx
  Blocklets/Schema.cxx
  Blocklets/SeriesSchema.cxx
  Blocklets/StepPreviews.cxx
  Blocklets/StoredField.cxx
  Blocklets/WriteOptions.cxx
  Particles/Aggregation.cxx
  Particles/DataFileReader.cxx
  Particles/DataFileWriter.cxx
  Particles/FileIndex.cxx
  Particles/FileOrder.cxx
  Particles/H5PartHeader.cxx
  Particles/LocalParticles.cxx
  Particles/PartSample.cxx
  Particles/ParticleExchange.cxx
  Particles/ParticleFilter.cxx
  Particles/ParticleReader.cxx
  Particles/ParticleSchema.cxx
  Particles/ParticleStore.cxx
  Particles/ParticleWriter.cxx
  Particles/Partition.cxx
  Particles/ProcessGrid.cxx
  Particles/RegionSample.cxx
  Particles/Regions.cxx
  Particles/SampleOrder.cxx
  Patches/ChunkReader.cxx
  Patches/PatchAggregation.cxx
  Patches/PatchPlans.cxx
  Patches/PatchSchema.cxx
  Patches/PatchStore.cxx
  Patches/PatchWriter.cxx
  Patches/Pyramid.cxx
  Formats/Bov.cxx
  Formats/BovHeader.cxx
  Formats/Hdf5Arrays.cxx
  Formats/Hdf5File.cxx
  Formats/LazyArray.cxx
  Formats/Plot3d.cxx
  Formats/Plot3dLayout.cxx
  Formats/RawBrick.cxx
  Formats/Series.cxx
  Formats/SourceFiles.cxx
  Formats/VariableView.cxx
  Formats/Velocity.cxx
  Formats/VtkHdf.cxx
  Cf/Calendar.cxx
  Cf/CfAxes.cxx
  Cf/CfDataSet.cxx
  Cf/CfFile.cxx
  Cf/CfGrid.cxx
  Cf/CfTimes.cxx
  Cf/CfVelocity.cxx
  Cf/CfVertical.cxx
  Cf/Units.cxx
  InPlace/InPlaceField.cxx
  InPlace/Interpret.cxx
  Inspection/Description.cxx
  Inspection/Verification.cxx
  Domain/Columns.cxx
  Domain/Domain.cxx
  Domain/HeightRange.cxx
  Domain/Mesh.cxx
  Domain/MeshSearch.cxx
  Domain/MeshView.cxx
  Domain/MeshWalk.cxx
  Domain/Periods.cxx
  Domain/PointSampler.cxx
  Domain/Retiling.cxx
  Domain/VelocityForm.cxx
  Tracing/Advector.cxx
  Tracing/ArrayChoice.cxx
  Tracing/Batch.cxx
  Tracing/ChordCheck.cxx
  Tracing/CurveLog.cxx
  Tracing/FlowField.cxx
  Tracing/KernelLattice.cxx
  Tracing/KernelMesh.cxx
  Tracing/LayerLanes.cxx
  Tracing/Loans.cxx
  Tracing/MeshLanes.cxx
  Tracing/Sampler.cxx
  Tracing/Scout.cxx
  Tracing/Seeds.cxx
  Tracing/StepRules.cxx
  Tracing/Sweep.cxx
  Tracing/Timeline.cxx
  Tracing/TraceOptions.cxx
  Analyses/CurveAssembly.cxx
  Analyses/CurveHandover.cxx
  Analyses/CurveSweep.cxx
  Analyses/CurveTrace.cxx
  Analyses/FlowMap.cxx
  Analyses/Ftle.cxx
  Analyses/FtlePlan.cxx
  Analyses/LiveCurves.cxx
  Analyses/LiveFtle.cxx
  Analyses/SeedCurves.cxx
  Analyses/StreakMesh.cxx
  Analyses/StreakParticles.cxx)
add_library(Sluice::Core ALIAS SluiceCore)

add_library(SluiceMessages OBJECT)
foreach (proto IN ITEMS Core/Store/Store Core/Paging/Hints Core/Hierarchy/Peers Core/Blocklets/Field
                       Core/Particles/Particles Core/Patches/Patches)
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
          ${CMAKE_DL_LIBS})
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
  target_sources(SluiceCore PRIVATE Tiers/RedisTier.cxx)
  target_link_libraries(SluiceCore PRIVATE PkgConfig::HIREDIS)
else ()
  target_sources(SluiceCore PRIVATE Tiers/NoRedis.cxx)
endif ()

if (SLUICE_HAVE_NETCDF)
  target_sources(SluiceCore PRIVATE Formats/NetcdfFile.cxx)
  target_link_libraries(SluiceCore PRIVATE PkgConfig::NETCDF)
else ()
  target_sources(SluiceCore PRIVATE Formats/NoNetcdf.cxx)
endif ()

if (CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_compile_options(SluiceCore PRIVATE -fno-semantic-interposition)
  target_link_options(SluiceCore PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:-Bsymbolic-functions)
endif ()

# Highway includes a kernel's file in itself.
set_source_files_properties(Codec/VectorLoops.cxx Tracing/KernelLattice.cxx Tracing/KernelMesh.cxx
  PROPERTIES  SKIP_UNITY_BUILD_INCLUSION ON)
sluice_join_sources(SluiceCore)

set_target_properties(SluiceCore PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${SLUICE_PLUGIN_DIR}")
install(TARGETS SluiceCore LIBRARY DESTINATION "${SLUICE_PLUGIN_DIR}")
