# What find_package(Sluice) reads, and the Debian package.

include(CMakePackageConfigHelpers)
set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Sluice")
configure_package_config_file(cmake/SluiceConfig.cmake.in package/SluiceConfig.cmake
  INSTALL_DESTINATION "${config_dir}"
  PATH_VARS SLUICE_PLUGIN_DIR SLUICE_HEADER_DIR)
write_basic_package_version_file(package/SluiceConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION "${config_dir}")
install(FILES README.md LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/sluice")
install(DIRECTORY docs Examples DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/sluice"
  PATTERN __pycache__ EXCLUDE)
# ParaView's macros install these, though they are linked into the plugin and of no other use.
install(CODE "
  file(GLOB unused \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_LIBDIR}/libvtkSluice*CS.a\")
  file(REMOVE \${unused})")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME sluice)
set(CPACK_PACKAGE_CONTACT "The Sluice developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "ParaView plugin for flow and particle data too big for memory")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Stores fields as small blocklets, and traces them on demand.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# A plugin loads only in the ParaView version that it was built for.
string(REGEX MATCH "^([0-9]+)\\.([0-9]+)" built_for "${ParaView_VERSION}")
math(EXPR next_minor "${CMAKE_MATCH_2} + 1")
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "paraview (>= ${built_for}), paraview (<< ${CMAKE_MATCH_1}.${next_minor}), python3-paraview")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "paraview-dev, openmpi-bin")
set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/cmake/DebianLinks.cmake")
set(CPACK_SLUICE_PLUGIN_DIR "${SLUICE_PLUGIN_DIR}")
set(CPACK_STRIP_FILES ON)
include(CPack)
