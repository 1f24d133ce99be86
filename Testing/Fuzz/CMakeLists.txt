# With libFuzzer in the fuzz preset, and in any other build with a driver that replays its findings.
add_library(SluiceFuzzTargets OBJECT ArrayListings.cxx ArrayTarget.cxx BrickTarget.cxx
  DataSetTargets.cxx ParserTargets.cxx ReadInPlace.cxx Targets.cxx ZarrTarget.cxx)
target_link_libraries(SluiceFuzzTargets PUBLIC SluiceTestSupport)
sluice_compile_as_test(SluiceFuzzTargets)

if (CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(SluiceFuzzer LibFuzzer.cxx)
  target_link_libraries(SluiceFuzzer PRIVATE SluiceFuzzTargets -fsanitize=fuzzer)
endif ()

add_executable(SluiceFuzzReplay Replay.cxx)
target_link_libraries(SluiceFuzzReplay PRIVATE SluiceFuzzTargets)
sluice_compile_as_test(SluiceFuzzReplay)
foreach (target IN ITEMS blocklets meshes lodparticles patches codecs caches bricks arrays zarr text)
  add_test(NAME fuzz.${target} COMMAND SluiceFuzzReplay ${target} "${CMAKE_CURRENT_SOURCE_DIR}/Findings")
  set_tests_properties(fuzz.${target} PROPERTIES LABELS unit TIMEOUT 600)
endforeach ()
