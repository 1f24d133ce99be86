cmake_minimum_required(VERSION 3.21)
project(Sluice VERSION 0.1.0 LANGUAGES C CXX)

option(BUILD_TESTING "Build Sluice's tests" ON)
option(SLUICE_WARNINGS_AS_ERRORS "Stop the build at a compiler warning" OFF)
option(SLUICE_JOIN_SOURCES "Compile each folder's files as one" OFF)
option(SLUICE_USE_CURL "Open URLs, if libcurl is found" ON)
option(SLUICE_USE_HIREDIS "Cache pages in Redis, if hiredis is found" ON)
option(SLUICE_USE_NETCDF "Read NetCDF in place, if netCDF-C is found" ON)

if (NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif ()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(BUILD_SHARED_LIBS ON)

include(GNUInstallDirs)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")
# The plugin and all its libraries share one folder, so it can be moved as a whole.
set(SLUICE_PLUGIN_DIR "${CMAKE_INSTALL_LIBDIR}/sluice/Sluice")
set(SLUICE_HEADER_DIR "${CMAKE_INSTALL_INCLUDEDIR}/sluice")
set(CMAKE_INSTALL_RPATH "$ORIGIN")

include(cmake/Dependencies.cmake)
include(cmake/Compiling.cmake)

add_subdirectory(Core)
include(cmake/Plugin.cmake)

# All that is installed.
add_custom_target(SluiceProduct DEPENDS Sluice)
add_subdirectory(Tools)
if (TARGET ParaView::pvpython)
  add_subdirectory(Plugin/Python)
else ()
  message(WARNING "This ParaView has no pvpython, so there is no sluice command.")
endif ()
include(cmake/Packaging.cmake)

add_subdirectory(Testing/Support)
add_subdirectory(Testing/Benchmarks)
if (BUILD_TESTING)
  enable_testing()
  add_subdirectory(Testing)
endif ()
