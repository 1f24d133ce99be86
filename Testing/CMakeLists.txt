# Labels: unit, pipeline, mpi, gui, example, install, layout.
add_subdirectory(Unit)
add_subdirectory(Fuzz)
add_subdirectory(Stress)

add_test(NAME layering
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/CheckLayering.cmake")
set_tests_properties(layering PROPERTIES LABELS layout)

if (TARGET ParaView::pvpython)
  add_subdirectory(Pipeline)
else ()
  message(WARNING "This ParaView has no pvpython, so only the unit tests can run.")
endif ()
