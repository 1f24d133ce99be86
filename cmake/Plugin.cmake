# Builds the VTK modules and the ParaView plugin over them.

list(APPEND SLUICE_MODULE_FILES "${PROJECT_SOURCE_DIR}/Plugin/Proxies/vtk.module")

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

# ParaView opens every *.so in a plugin's folder, and puts it and all that it links in the process's
# global scope. So only the loader has such a name; see Plugin/Loader.cxx.
set(SLUICE_LIBRARY_SUFFIX "${CMAKE_SHARED_LIBRARY_SUFFIX}.0")
set(private_libraries SluiceCore Sluice)
foreach (module IN ITEMS Pipeline Readers Filters FieldFilters Writers Proxies)
  _vtk_module_real_target(target Sluice::${module})
  list(APPEND private_libraries ${target})
endforeach ()
set_target_properties(${private_libraries} PROPERTIES SUFFIX "${SLUICE_LIBRARY_SUFFIX}")
set_target_properties(Sluice PROPERTIES PREFIX lib OUTPUT_NAME SluicePlugin)

add_library(SluiceLoader MODULE Plugin/Loader.cxx)
target_link_libraries(SluiceLoader PRIVATE ParaView::RemotingCore ${CMAKE_DL_LIBS})
target_compile_definitions(SluiceLoader PRIVATE
  "SLUICE_PLUGIN_LIBRARY=\"libSluicePlugin${SLUICE_LIBRARY_SUFFIX}\"")
sluice_enable_warnings(SluiceLoader)
set_target_properties(SluiceLoader PROPERTIES PREFIX "" OUTPUT_NAME Sluice
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${SLUICE_PLUGIN_DIR}")
add_dependencies(Sluice SluiceLoader)
install(TARGETS SluiceLoader LIBRARY DESTINATION "${SLUICE_PLUGIN_DIR}")

# ParaView would open the libraries that an earlier release left in the same folder.
set(earlier_libraries "${SLUICE_PLUGIN_DIR}/lib*Sluice*${CMAKE_SHARED_LIBRARY_SUFFIX}")
file(GLOB stale "${PROJECT_BINARY_DIR}/${earlier_libraries}")
foreach (library IN LISTS stale)
  file(REMOVE "${library}")
endforeach ()
install(CODE "
  file(GLOB stale \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${earlier_libraries}\")
  foreach (library IN LISTS stale)
    file(REMOVE \"\${library}\")
  endforeach ()")

# Tells ./dev where the tools of this ParaView are.
set(tools "mpiexec=${MPIEXEC_EXECUTABLE}\n")
foreach (tool IN ITEMS pvpython pvbatch)
  if (TARGET ParaView::${tool})
    string(APPEND tools "${tool}=$<TARGET_FILE:ParaView::${tool}>\n")
  endif ()
endforeach ()
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/tools.txt" CONTENT "${tools}")
