# Builds the VTK modules and their Python package against a VTK that is not ParaView's, for pip.

vtk_module_scan(
  MODULE_FILES ${SLUICE_MODULE_FILES}
  REQUEST_MODULES Sluice::Readers Sluice::Filters Sluice::FieldFilters Sluice::Writers
  PROVIDES_MODULES modules
  HIDE_MODULES_FROM_CACHE ON
  ENABLE_TESTS OFF)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${SLUICE_PLUGIN_DIR}")
vtk_module_build(
  MODULES ${modules}
  INSTALL_HEADERS OFF
  LIBRARY_DESTINATION "${SLUICE_PLUGIN_DIR}"
  # Neither is of use in a package, and pyproject.toml leaves them out.
  HIERARCHY_DESTINATION "${CMAKE_INSTALL_LIBDIR}/hierarchy"
  ARCHIVE_DESTINATION "${CMAKE_INSTALL_LIBDIR}")
sluice_add_python_package(.)
