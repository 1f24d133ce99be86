# Builds the VTK modules and the ParaView plugin over them.

# Called by each module's CMakeLists.txt. The vtk* classes are public; the rest is the module's own.
function(sluice_add_module name)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cxx)
  set(classes ${sources})
  list(FILTER classes INCLUDE REGEX "^vtk")
  list(TRANSFORM classes REPLACE "\\.cxx$" "")
  list(FILTER sources EXCLUDE REGEX "^vtk")
  vtk_module_add_module(${name} CLASSES ${classes} SOURCES ${sources})
  vtk_module_link(${name} PRIVATE Sluice::Core)
  _vtk_module_real_target(target ${name})
  sluice_enable_warnings(${target})
  sluice_join_sources(${target})
endfunction()

set(SLUICE_MODULE_FILES Core/Pipeline Readers Filters Writers)
list(TRANSFORM SLUICE_MODULE_FILES PREPEND "${PROJECT_SOURCE_DIR}/")
list(TRANSFORM SLUICE_MODULE_FILES APPEND "/vtk.module")

paraview_plugin_scan(
  PLUGIN_FILES "${PROJECT_SOURCE_DIR}/Plugin/paraview.plugin"
  PROVIDES_PLUGINS plugins
  ENABLE_BY_DEFAULT ON
  HIDE_PLUGINS_FROM_CACHE ON)
paraview_plugin_build(
  RUNTIME_DESTINATION "${CMAKE_INSTALL_BINDIR}"
  LIBRARY_DESTINATION "${CMAKE_INSTALL_LIBDIR}"
  HEADERS_DESTINATION "${SLUICE_HEADER_DIR}"
  LIBRARY_SUBDIRECTORY sluice
  ADD_INSTALL_RPATHS ON
  PLUGINS ${plugins})

# Tells ./dev where the tools of this ParaView are.
set(tools "mpiexec=${MPIEXEC_EXECUTABLE}\n")
foreach (tool IN ITEMS pvpython pvbatch)
  if (TARGET ParaView::${tool})
    string(APPEND tools "${tool}=$<TARGET_FILE:ParaView::${tool}>\n")
  endif ()
endforeach ()
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/tools.txt" CONTENT "${tools}")
