# The Python package, with the wrapped VTK classes, and the sluice command that runs it.
set(python_dir "${CMAKE_INSTALL_LIBDIR}/sluice/python")
set(CMAKE_INSTALL_RPATH "$ORIGIN/../../Sluice")
vtk_module_wrap_python(
  MODULES Sluice::Readers Sluice::Filters Sluice::FieldFilters Sluice::Writers
  TARGET SluicePython
  PYTHON_PACKAGE sluice
  MODULE_DESTINATION "${python_dir}"
  LIBRARY_DESTINATION "${SLUICE_PLUGIN_DIR}"
  CMAKE_DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/Sluice"
  BUILD_STATIC OFF
  INSTALL_HEADERS OFF)
add_dependencies(SluiceProduct vtkSluiceReadersPython vtkSluiceFiltersPython
  vtkSluiceFieldFiltersPython vtkSluiceWritersPython)

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" sluice/*.py)
foreach (script IN LISTS scripts)
  configure_file("${script}" "${PROJECT_BINARY_DIR}/${python_dir}/${script}" COPYONLY)
endforeach ()
install(DIRECTORY sluice DESTINATION "${python_dir}" FILES_MATCHING PATTERN "*.py" PATTERN __pycache__ EXCLUDE)

file(RELATIVE_PATH to_python "/${CMAKE_INSTALL_BINDIR}" "/${python_dir}")
if (PARAVIEW_USE_MPI)
  set(launcher "${MPIEXEC_EXECUTABLE}")
endif ()
configure_file(sluice.in sluice.in @ONLY)
file(GENERATE OUTPUT "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sluice" INPUT "${CMAKE_CURRENT_BINARY_DIR}/sluice.in"
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
install(PROGRAMS "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sluice" TYPE BIN)
