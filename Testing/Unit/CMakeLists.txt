file(GLOB sources CONFIGURE_DEPENDS *.cxx)
add_executable(SluiceUnitTests ${sources})
target_link_libraries(SluiceUnitTests PRIVATE SluiceTestSupport GTest::gmock_main rapidcheck hwy::hwy)
target_compile_definitions(SluiceUnitTests PRIVATE
  "SLUICE_FORMATS=\"${PROJECT_SOURCE_DIR}/Testing/Formats\"")
sluice_compile_as_test(SluiceUnitTests)

foreach (suite IN ITEMS Base Blocklets Codec Crash Curvilinear Damage Grid Kernel Mesh Pager Particle
                       Patch Prefetch Ranks Store Tier Tracing)
  add_test(NAME unit.${suite} COMMAND SluiceUnitTests "--gtest_filter=${suite}*")
  set_tests_properties(unit.${suite} PROPERTIES
    LABELS unit
    TIMEOUT 600
    ENVIRONMENT "RC_PARAMS=seed=1"
    FAIL_REGULAR_EXPRESSION "Running 0 tests")
endforeach ()
