# What the C++ tests, the fuzzers and the benchmarks share.
add_library(SluiceTestSupport STATIC EXCLUDE_FROM_ALL FakeFileSystem.cxx SampleBlobs.cxx SampleData.cxx
  SampleMesh.cxx SimulatedRanks.cxx)
target_link_libraries(SluiceTestSupport PUBLIC Sluice::Core)
sluice_compile_as_test(SluiceTestSupport)
