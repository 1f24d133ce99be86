# The VTK modules, which are built in the plugin or against plain VTK.

# Called by each module's CMakeLists.txt. The vtk* classes are public; the rest is the module's own.
function(sluice_add_module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cxx)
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

set(SLUICE_MODULE_FILES Core/Pipeline Readers Filters FieldFilters Writers)
list(TRANSFORM SLUICE_MODULE_FILES PREPEND "${PROJECT_SOURCE_DIR}/")
list(TRANSFORM SLUICE_MODULE_FILES APPEND "/vtk.module")

# The Python package in that folder of the build and the prefix: the wrapped classes, the scripts,
# and the proxies' XML, from which the scripts learn the classes' properties.
function(sluice_add_python_package folder)
  vtk_module_wrap_python(
    MODULES Sluice::Readers Sluice::Filters Sluice::FieldFilters Sluice::Writers
    TARGET SluicePython
    PYTHON_PACKAGE sluice
    MODULE_DESTINATION "${folder}"
    LIBRARY_DESTINATION "${SLUICE_PLUGIN_DIR}"
    CMAKE_DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/Sluice"
    BUILD_STATIC OFF
    INSTALL_HEADERS OFF)

  set(source "${PROJECT_SOURCE_DIR}/Plugin/Python")
  file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE "${source}" "${source}/sluice/*.py" "${source}/sluice/py.typed")
  foreach (script IN LISTS scripts)
    configure_file("${source}/${script}" "${PROJECT_BINARY_DIR}/${folder}/${script}" COPYONLY)
  endforeach ()
  install(DIRECTORY "${source}/sluice" DESTINATION "${folder}"
    FILES_MATCHING PATTERN "*.py" PATTERN py.typed PATTERN __pycache__ EXCLUDE)
  file(GLOB proxies CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/Plugin/*.xml")
  foreach (proxy IN LISTS proxies)
    get_filename_component(name "${proxy}" NAME)
    configure_file("${proxy}" "${PROJECT_BINARY_DIR}/${folder}/sluice/proxies/${name}" COPYONLY)
  endforeach ()
  install(FILES ${proxies} DESTINATION "${folder}/sluice/proxies")
endfunction()
