# How Sluice's own targets are compiled.

function(sluice_enable_warnings target)
  if (CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wshadow -Wno-missing-field-initializers
      $<$<BOOL:${SLUICE_WARNINGS_AS_ERRORS}>:-Werror>)
  endif ()
endfunction()

# A test's own code is not what takes the time, and builds much sooner this way.
function(sluice_compile_as_test target)
  target_compile_options(${target} PRIVATE -O1)
  sluice_enable_warnings(${target})
  sluice_join_sources(${target})
endfunction()

# With SLUICE_JOIN_SOURCES, compiles each folder's files as one. Most of the time that the compiler
# and clang-tidy take goes to the standard headers, which they then read once a folder.
function(sluice_join_sources target)
  if (NOT SLUICE_JOIN_SOURCES)
    return()
  endif ()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes a joined file for a header, whose unnamed namespaces would differ from use to use.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cxx$")
  foreach (source IN LISTS sources)
    get_filename_component(folder "${source}" ABSOLUTE)
    get_filename_component(folder "${folder}" DIRECTORY)
    # Small folders go with their parents.
    string(REGEX REPLACE "/(Lattice|Curvilinear|Layered|InMemory|Netcdf|Hdf5|Bov|Plot3d)$" "" folder "${folder}")
    get_filename_component(folder "${folder}" NAME)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${folder}")
  endforeach ()
endfunction()
