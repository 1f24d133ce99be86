# The Python package, with the wrapped VTK classes, and the sluice command that runs it.
set(python_dir "${CMAKE_INSTALL_LIBDIR}/sluice/python")
set(CMAKE_INSTALL_RPATH "$ORIGIN/../../Sluice")
sluice_add_python_package("${python_dir}")
add_dependencies(SluiceProduct vtkSluiceReadersPython vtkSluiceFiltersPython
  vtkSluiceFieldFiltersPython vtkSluiceWritersPython)

file(RELATIVE_PATH to_python "/${CMAKE_INSTALL_BINDIR}" "/${python_dir}")
if (PARAVIEW_USE_MPI)
  set(launcher "${MPIEXEC_EXECUTABLE}")
endif ()
configure_file(sluice.in sluice.in @ONLY)
file(GENERATE OUTPUT "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sluice" INPUT "${CMAKE_CURRENT_BINARY_DIR}/sluice.in"
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
install(PROGRAMS "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sluice" TYPE BIN)
